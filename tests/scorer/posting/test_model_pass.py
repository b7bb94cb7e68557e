import pytest

from tailorbird.v1.progress_pb2 import MAKER_CODE, MAKER_MODEL
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_scorer.posting import analyze_posting, improve_with_model

POSTING = """Cook at Fernhill
Requirements
- Strong knife skills.
- Experience with Excel.
- You are Unflappable.
Benefits
- Free yoga.
"""


async def improve(scripted_model, **changes):
    scripted_model.reply_in_turn({"missed": [], **changes})
    job = analyze_posting("job.txt", POSTING)
    improved = await improve_with_model(job, ModelClient(scripted_model.settings()), Reporter())
    assert improved.maker == MAKER_MODEL
    assert scripted_model.requests[0].data["posting"] == job.text
    return job, improved


def missed(*quotes):
    return [{"quote": quote, "kind": "skill"} for quote in quotes]


async def test_an_addition_is_worded_as_the_posting_has_it(scripted_model):
    job, improved = await improve(scripted_model, missed=missed("unflappable", "unflappable"))
    *kept, added = improved.requirements
    assert kept == job.requirements[:]
    assert (added.quote, added.sentence) == ("Unflappable", "You are Unflappable.")
    assert added.id not in {each.id for each in kept}


@pytest.mark.parametrize("quote", ["Rust", "knife", "flap", "Fernhill", "a", ""])
async def test_what_the_posting_does_not_newly_ask_is_dropped(scripted_model, quote):
    job, improved = await improve(scripted_model, missed=missed(quote))
    assert improved.requirements == job.requirements


async def test_it_strikes_junk_and_mends_necessity(scripted_model):
    job, improved = await improve(scripted_model, strike=[1, 99], preferred=[2])
    assert improved.struck == job.requirements[:1]
    assert [(each.id, each.required) for each in improved.requirements] == [("r2", False)]


async def test_a_header_is_taken_only_from_the_posting(scripted_model):
    job, improved = await improve(scripted_model, title="Head Chef", company="fernhill")
    assert (improved.title, improved.company) == (job.title, "Fernhill")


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
