import pytest

from tailorbird.v1.progress_pb2 import MAKER_CODE, MAKER_MODEL
from tailorbird_common.model import ModelClient
from tailorbird_common.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_scorer.posting import analyze_posting, improve_with_model

POSTING = """Cook
Requirements
- Strong knife skills.
- You are Unflappable.
- Being cheerful is a plus.
- Juggling is not required.
- Under 30 years old.
Benefits
- Free yoga.
"""


async def improve(scripted_model, *quotes):
    scripted_model.reply_in_turn({"missed": [{"quote": q, "kind": "soft_skill"} for q in quotes]})
    job = analyze_posting("job.txt", POSTING)
    improved = await improve_with_model(job, ModelClient(scripted_model.settings()), Reporter())
    assert improved.maker == MAKER_MODEL
    assert improved.requirements[: len(job.requirements)] == job.requirements[:]
    return improved.requirements[len(job.requirements) :]


async def test_additions_are_worded_and_weighed_as_the_posting_has_them(scripted_model):
    added = await improve(scripted_model, "you are unflappable", "cheerful", "cheerful")
    assert [(each.quote, each.required) for each in added][-1:] == [("cheerful", False)]
    assert all(each.quote in POSTING for each in added)
    assert len({each.id for each in added}) == len(added)
    assert "yoga" not in scripted_model.requests[0].text


@pytest.mark.parametrize(
    "quote", ["Rust", "yoga", "Juggling", "30 years old", "Strong knife skills", "cheer", "a", ""]
)
async def test_what_the_posting_does_not_newly_ask_is_dropped(scripted_model, quote):
    assert await improve(scripted_model, quote) == []


async def test_a_failure_keeps_the_code_s_result_and_says_so(scripted_model):
    scripted_model.reply_in_turn("no JSON here")
    job, news = analyze_posting("job.txt", POSTING), []
    model = ModelClient(scripted_model.settings())
    assert await improve_with_model(job, model, Reporter(news.append)) == job
    assert job.maker == MAKER_CODE
    assert "MODEL_FALLBACK" in [each.notice.code for each in news]


async def test_no_model_changes_nothing():
    job = analyze_posting("job.txt", POSTING)
    assert await improve_with_model(job, ModelClient(Settings()), Reporter()) == job


async def test_the_header_a_duty_and_a_sentence_are_no_soft_skills(scripted_model):
    quotes = ["Fernhill", "Greet guests", "Fernhill brings food to many homes each day"]
    scripted_model.reply_in_turn({"missed": [{"quote": q, "kind": "soft_skill"} for q in quotes]})
    job = analyze_posting("job.txt", f"Host at Fernhill\n{quotes[2]}.\nDuties\n- Greet guests")
    improved = await improve_with_model(job, ModelClient(scripted_model.settings()), Reporter())
    assert improved.requirements == job.requirements
