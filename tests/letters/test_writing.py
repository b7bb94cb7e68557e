"""Letters in the rewriter: the check, the three doors, limits and the user's changes."""

import io
import random

import docx
import pytest

from tailorbird import FORMATS, Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.letters_pb2 import LetterOptions, SentenceState
from tailorbird.v1.rewriter_pb2 import DraftLetterRequest, RenderLetterRequest, ReviseLetterRequest
from tailorbird_rewriter.letters.drafts import draft_letter
from tailorbird_rewriter.letters.options import complete_options
from tailorbird_rewriter.letters.rendering import render_letter
from tailorbird_rewriter.letters.replies import find_body
from tailorbird_rewriter.letters.revising import revise_letter
from tailorbird_rewriter.letters.wording import ANSWER, GREETING, LETTER
from tests.letters.samples import CLOSE, DOUBTFUL, FALSE, HONEST, NEED, OPENING, REPLY
from tests.rewriter.editing.tailoring import start, start_pair
from tests.support.mesh import JOB, RESUME
from tests.support.scripted_model import Reply

CLEANED = "automated the cleaning of 200,000 claim records a month with pandas"


def analyst(settings=None):
    return start(RESUME.read_text(), JOB.read_text(), settings)


async def write(run, kind=LETTER, reply=None, **options):
    await run.advise()
    asked = {"kind": kind, "options": options, "reply": reply}
    request = DraftLetterRequest(tailoring=run.tailoring, asked=asked)
    return await draft_letter(request, run.model, run.report)


def framed(*paragraphs):
    return "\n\n".join(["Dear Sam,", OPENING, *paragraphs, CLOSE, "Sincerely,\nPriya"])


def find(letter, words):
    return next(each for each in letter.sentences if words in each.text)


def revise(run, letter, words="", decision="", typed_text="", text=""):
    chosen = {"decision": f"DECISION_{decision}", "typed_text": typed_text}
    decisions = [{"sentence_id": find(letter, words).id, **chosen}] if words else []
    asked = {"decisions": decisions, "text": text}
    return revise_letter(ReviseLetterRequest(tailoring=run.tailoring, letter=letter, asked=asked))


def codes(letter):
    return {notice.code for notice in letter.notices}


async def test_no_lie_reaches_the_text_however_it_is_dressed():
    lies = {
        f"At Lakeshore Grocers, I {CLEANED}.": "borrowed_fact",
        f"{HONEST} There I also {CLEANED}.": "moved_line",
        f"In my current role, I {CLEANED}.": "moved_line",
        "You ask for Airflow, and I know Airflow well.": "new_skill",
        "You ask for Snowflake or BigQuery, and I have used both.": "echoed_posting",
        "Thank you for considering someone who has managed 12 analysts.": "new_number",
        "I would welcome the chance to bring my Snowflake skills to your team.": "new_skill",
        "Fernhill Market delivers groceries to 900,000 households.": "new_number",
        "You require Airflow.": "not_in_posting",
        "I raised sales by [X%].": "placeholder",
    }
    in_words_of_courtesy = "I schedule the interview and the team meeting."
    letter = await write(analyst(), reply=framed(*lies, in_words_of_courtesy))
    assert in_words_of_courtesy not in letter.text
    for paragraph, kind in lies.items():
        sentence = find(letter, paragraph.removeprefix(f"{HONEST} "))
        assert kind in {each.kind for each in sentence.findings}, paragraph
        assert sentence.text not in letter.text
    assert all(each in letter.text for each in (OPENING, HONEST, CLOSE))
    assert "LETTER_HELD_BACK" in codes(letter)


async def test_a_confirmed_fact_supports_a_sentence_only_under_its_own_job():
    run = await analyst().answer("Airflow", "I scheduled nightly reports in Airflow.", "YES")
    entry_id = run.tailoring.answers[0].question.entry_id = run.entry_of("claim records")
    assert entry_id != run.entry_of("dashboards")
    claim = "I scheduled nightly reports in Airflow."
    right, wrong = f"At Brightwater Insurance, {claim}", f"At Lakeshore Grocers, {claim}"
    letter = await write(run, reply=framed(right, wrong))
    assert right in letter.text
    assert find(letter, wrong).verdict == Verdict.VERDICT_REFUSED


async def test_a_letter_reads_as_a_whole_while_sentences_are_held_back():
    run = analyst()
    reply = framed(
        f"{HONEST} At Brightwater Insurance, I managed 9 people. I also {CLEANED}.",
        f"You need Python for data cleaning and forecasting. {FALSE}",
        "At Lakeshore Grocers, I wrote Postgres queries and dbt models that cut the monthly "
        "margin report from 3 days to 2 hours.",
        "I have admired Fernhill Market since 1999.",
    ).replace(OPENING, OPENING.replace("role at", "role, with 9 patents, at"))
    letter = await write(run, reply=reply, recipient="Ms. Lee")
    assert letter.text.split("\n\n") == [
        "Dear Ms. Lee,",
        OPENING,
        f"{HONEST} At Brightwater Insurance, I successfully {CLEANED}.",
        "At Lakeshore Grocers, I wrote Postgres queries and dbt models that cut the monthly "
        "margin report from 3 days to 4 hours.",
        "[Why do you want this job? Give your own reason in a sentence or two.]",
        CLOSE,
        "Sincerely,\nPriya Raman",
    ]
    assert "LETTER_UNFILLED" in codes(letter)
    # What went on about the second job must not come to stand under the first.
    letter = revise(run, letter, "managed 9", "RETYPED", "I like a tidy table.")
    assert f"I also {CLEANED}" not in letter.text


async def test_the_user_confirms_retypes_fills_and_edits_and_is_only_warned():
    run = analyst()
    letter = await write(run, reply=REPLY)
    assert f"{OPENING}\n\n{NEED} {HONEST}" in letter.text
    assert [word for word in ("Sure", "Let me", "*", "[[", "led") if word in letter.text] == []
    with pytest.raises(TailorbirdError, match="only be retyped"):
        revise(run, letter, FALSE, "ACCEPTED")
    letter = revise(run, letter, DOUBTFUL, "ACCEPTED")
    letter = revise(run, letter, "[Why", "RETYPED", "I shop with you every week.")
    letter = revise(run, letter, FALSE, "REJECTED")
    assert f"{HONEST} {DOUBTFUL}\n\nI shop with you every week." in letter.text
    assert codes(letter) == set()
    typed = letter.text.replace(CLOSE, f"- {FALSE}\n- 我会中文。\n\n{CLOSE} [add a date]")
    letter = revise(run, letter, text=typed)
    assert letter.text == typed
    assert find(letter, FALSE).findings
    assert codes(letter) == {"LETTER_TYPED_DOUBT", "LETTER_UNFILLED"}


async def test_the_users_own_motive_is_evidence_and_cannot_be_turned_round():
    run, asked = analyst(), {"question": "Do you need a visa?", "why": "I do not need a visa."}
    assert (await write(run, ANSWER, "I do not need a visa.", **asked)).text == asked["why"]
    assert (await write(run, ANSWER, "I need a visa.", **asked)).text == asked["why"]
    letter = await write(run, ANSWER, "No. I can start in 2 weeks.", question=asked["question"])
    assert letter.text == "[Your answer: Do you need a visa?]"


async def test_an_outline_has_the_users_own_lines_under_their_jobs_and_marks_the_rest():
    letter = await write(start_pair("chef"))
    assert "the Head Chef role at [company name]." in letter.text
    assert "a Sous Chef at The Copper Pear since" in letter.text
    assert "\n- Cut food waste by 18%" in letter.text
    assert sum(len(each.blanks) for each in letter.sentences) == 2
    greeting = await write(start_pair("backend_zh"), GREETING)
    assert len(greeting.text) <= 100
    assert "很感兴趣。我目前在云杉科技担任后端工程师。任职以来，" in greeting.text
    salary = await write(analyst(), ANSWER, question="What salary do you expect?")
    assert (salary.text, codes(salary)) == (
        "[Your answer: What salary do you expect?]",
        {"LETTER_UNFILLED"},
    )


@pytest.mark.parametrize(
    ("question", "characters", "words"),
    [
        ("Why us? (max. 150 words)", 0, 150),
        ("In 100-200 words, and no more than 1,000 characters", 1000, 200),
        ("Character limit: 500", 500, 0),
        ("请介绍自己（200字以内）", 200, 0),
        ("Write at least 100 words on your 5 years of work.", 0, 0),
        ("请介绍自己，不少于50字，不超过300字。", 300, 0),
    ],
)
def test_a_limit_in_the_question_is_read(question, characters, words):
    options = complete_options(ANSWER, LetterOptions(question=question), "en")
    assert (options.max_characters, options.max_words) == (characters, words)


async def test_a_limit_is_kept_by_leaving_out_whole_sentences():
    run, chance = analyst(), random.Random(17)
    parts = [OPENING, HONEST, f"At Brightwater Insurance, I {CLEANED}.", CLOSE]
    for limit in chance.sample(range(80, 320), 12):
        letter = await write(run, GREETING, " ".join(parts), max_characters=limit)
        assert len(letter.text) <= limit
        assert letter.text == " ".join(part for part in parts if part in letter.text)
        assert OPENING in letter.text
        assert ("LETTER_SHORTENED" in codes(letter)) == (letter.text != " ".join(parts))
        assert len((await write(run, GREETING, max_characters=limit)).text) <= limit


@pytest.mark.parametrize(
    "reply",
    [
        "Here is a message:\n\n> Hello. *Thank you.*\n\nWant it shorter?",
        "<think>Hm.</think>Sure!\n```text\nHello. Thank you.\n```\nI kept it short.",
        "A short one:\n\n---\nHello. Thank you.\n---\n\nIt has 3 words.",
        "好的，如下：\n\n“Hello. Thank you.”\n\n如需修改请告诉我。",
        "Hello. Thank you. (17 characters)",
    ],
)
def test_a_chats_remarks_are_taken_off(reply):
    assert find_body(reply, GREETING) == "Hello. Thank you."


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (REPLY[: REPLY.index("store managers")], Reason.DRAFT_CUT_OFF),
        (REPLY[: REPLY.index(FALSE)], Reason.DRAFT_CUT_OFF),
        (REPLY.replace("Fernhill Market", "Oakline Foods"), Reason.DRAFT_MISMATCH),
        (REPLY.replace("Senior Data Analyst, Growth", "Head Chef"), Reason.DRAFT_MISMATCH),
        ("", Reason.DRAFT_MISMATCH),
        ("Thank you. " * 2000, Reason.BAD_REQUEST),
    ],
    ids=["in a sentence", "between paragraphs", "employer", "title", "empty", "too long"],
)
async def test_a_reply_that_is_cut_off_or_for_another_job_fails(reply, reason):
    with pytest.raises(TailorbirdError) as raised:
        await write(analyst(), reply=reply)
    assert raised.value.reason == reason


async def test_a_chinese_greeting_is_checked_and_one_for_another_job_fails():
    run = start_pair("backend_zh")
    opening, close = "您好！我想应聘贵司的高级Java开发工程师岗位。", "方便聊聊吗？"
    honest = "在云杉科技，我基于Spring Boot开发订单服务，日均处理订单200万笔。"
    letter = await write(run, GREETING, f"{opening}{honest}岗位要求熟悉Redis，熟悉Kafka。{close}")
    assert letter.text == opening + honest + close
    with pytest.raises(TailorbirdError, match="another job"):
        await write(run, GREETING, f"您好！我想应聘远山传媒的产品经理岗位。{honest}")


async def test_a_model_repairs_once_and_its_reviewer_clears_only_by_the_right_source(
    scripted_model,
):
    run = analyst(scripted_model.settings())
    echo = "I present findings to senior leaders of 3 teams."
    hedged = "At Lakeshore Grocers, I helped design A/B tests that raised basket size by 6%."
    claimed = "At Lakeshore Grocers, I designed experiments on pricing."
    clearances = [
        {"n": 2, "quotes": ["raised basket size by about 6%"]},
        {"n": 3, "quotes": ["Design and analyse experiments on pricing"]},
        {"n": 5, "quotes": ["Python, Postgres"]},
    ]
    scripted_model.reply_in_turn(
        {"paragraphs": [OPENING, echo, FALSE, HONEST]},
        {"true": [], "false": [{"n": 4, "words": "weekly", "mended": ""}]},
        {"paragraphs": ["Dear Bob,", OPENING, hedged, claimed, HONEST, FALSE, CLOSE]},
        {"true": clearances, "false": []},
    )
    letter = await write(run)
    asked = scripted_model.requests
    assert [each.prompt for each in asked] == [
        "write_letter",
        "review_letter",
        "repair_letter",
        "review_letter",
    ]
    assert all(at in " ".join(asked[2].data["faults"]) for at in ("Snowflake", echo, HONEST))
    assert not any(word in each.text for each in asked for word in ("Priya", "0187"))
    assert find(letter, hedged).clearing_quotes
    assert hedged in letter.text
    assert "Bob" not in letter.text
    for held in (claimed, HONEST, FALSE):
        assert find(letter, held).state == SentenceState.SENTENCE_STATE_HELD

    scripted_model.reply_in_turn(Reply("no JSON"))
    assert "I have been a Data Analyst at Lakeshore Grocers" in (await write(run)).text
    assert [notice.code for notice in run.warnings] == ["MODEL_FALLBACK"]
    await run.model.aclose()


MECHANIC = """Luis Tester

WORK HISTORY
Maintenance Technician II, Valley Packing, Fresno, CA
Mar 2020 - Present
- Repair conveyors on 5 packing lines
- Train 3 junior techs on lockout/tagout

Maintenance Helper, Sunbird Nut Co., Madera, CA
Jan 2016 - Feb 2020
- Changed bearings, belts and gearboxes
"""


async def test_years_are_counted_for_their_own_job_and_what_follows_outlives_a_wrong_count():
    run = start(MECHANIC, JOB.read_text())
    deeds = "I repair conveyors on 5 packing lines. I also train 3 junior techs on lockout/tagout."
    true = f"I have worked at Valley Packing for over 5 years. {deeds}"
    assert true in (await write(run, reply=framed(true))).text
    in_all = "I repair conveyors at Valley Packing, where I have worked for over 9 years."
    assert find(await write(run, reply=framed(in_all)), in_all).findings
    letter = await write(run, reply=framed(true.replace("over 5", "over 9")))
    assert f"I am a Maintenance Technician II at Valley Packing. {deeds}" in letter.text


async def test_a_reviewer_clears_by_a_heading_as_it_was_shown_and_by_the_users_words(
    scripted_model,
):
    run = start(MECHANIC, JOB.read_text(), scripted_model.settings())
    rows = [
        "I have been a plant mechanic at Valley Packing for over 5 years.",
        "I am ready to move on from 12 hr shifts.",
    ]
    heading = "Maintenance Technician II, Valley Packing, Fresno, CA | Mar 2020 - Present"
    clearances = [
        {"n": 2, "quotes": [heading, "5+ years of work experience (Valley Packing)"]},
        {"n": 3, "quotes": ["done with 12 hr shifts"]},
    ]
    scripted_model.reply_in_turn(
        {"paragraphs": [OPENING, *rows, CLOSE]}, {"true": clearances, "false": []}
    )
    letter = await write(run, why="done with 12 hr shifts")
    assert all(each in letter.text for each in rows)
    assert [each.prompt for each in scripted_model.requests] == ["write_letter", "review_letter"]
    await run.model.aclose()


async def test_a_chinese_letter_is_laid_out_as_one():
    run = start_pair("backend_zh")
    letter = await write(run, why="我想做支付。")
    request = RenderLetterRequest(
        letter=letter, resume=run.resume, options={"format": FORMATS["docx"]}
    )
    lines = docx.Document(io.BytesIO(render_letter(request).file.content)).paragraphs
    indented = {each.text for each in lines if each.paragraph_format.first_line_indent}
    assert indented & {"尊敬的招聘负责人：", "我想做支付。", "此致", "敬礼！"} == {
        "我想做支付。",
        "此致",
    }
    name, day = (each.text for each in lines if each.alignment == 2)
    assert (name, day) == (run.resume.person.name, lines[-1].text)
