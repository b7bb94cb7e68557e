import pytest

from tailorbird.v1.progress_pb2 import MAKER_CODE, MAKER_MODEL
from tailorbird_common.model import ModelClient
from tailorbird_common.resume.walk import all_lines
from tailorbird_common.rpc.progress import Reporter
from tailorbird_parser.structure.model_pass import refine_resume
from tests.parser.structure.support import jobs, parse, texts

DOUBTFUL = """
    Ana Tester
    ana@example.com

    EXPERIENCE
    Quillon
    2019 - 2021
    - Baked bread for the whole street.
    - For a reference, please write to ana.boss@example.com at any time of the day.
    - Zephyr, dough whisperer

    EDUCATION
    BSc, Reed College, 2015
"""


def answer(*entries):
    keys = ("heading", "organization", "role")
    found = [dict(zip(keys, entry, strict=True)) for entry in entries]
    return {"sections": [{"id": "s1", "kind": "work", "entries": found}]}


async def refine(scripted_model, text):
    news = []
    model = ModelClient(scripted_model.settings())
    resume = await refine_resume(parse(text), model, Reporter(news.append))
    return resume, [each.notice.code for each in news if each.HasField("notice")]


async def test_the_model_regroups_lines_and_sees_only_the_doubtful_part(scripted_model):
    scripted_model.reply_in_turn(answer(([1, 2], [1], []), ([5], [3], [4])))
    resume, warnings = await refine(scripted_model, DOUBTFUL)
    assert jobs(resume) == [("Quillon", "", "2019", "2021"), ("Zephyr", "dough whisperer", "", "")]
    assert (resume.maker, warnings) == (MAKER_MODEL, [])
    assert texts(all_lines(resume)) == texts(all_lines(parse(DOUBTFUL)))
    (request,) = scripted_model.requests
    assert not any(word in request.text for word in ("Ana", "example.com", "reference", "Reed"))


async def test_a_description_that_runs_on_in_a_heading_becomes_its_body(scripted_model):
    scripted_model.reply_in_turn(answer(([1, 2], [1], []), ([5], [3], [4])))
    duty = "shaped and proved the loaves for three shops"
    line = f"Zephyr, dough whisperer January 2018 {duty}"
    resume, _ = await refine(scripted_model, DOUBTFUL.replace("- Zephyr, dough whisperer", line))
    entry = resume.sections[0].entries[1]
    assert texts([*entry.heading, *entry.body]) == ["Zephyr, dough whisperer January 2018", duty]


async def test_a_clear_resume_costs_no_call(scripted_model):
    resume, _ = await refine(scripted_model, "EXPERIENCE\nCook, Quillon, 2019 - 2021")
    assert (resume.maker, scripted_model.requests) == (MAKER_CODE, [])


@pytest.mark.parametrize(
    "reply",
    [answer(([9], [1], [])), answer(([1], [1, 3], [])), answer(([1], ["Google"], [])), "sorry"],
)
async def test_a_bad_reply_leaves_the_code_s_reading(scripted_model, reply):
    scripted_model.reply_in_turn(reply)
    assert await refine(scripted_model, DOUBTFUL) == (parse(DOUBTFUL), ["MODEL_FALLBACK"])
