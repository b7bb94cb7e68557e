"""What a capable model adds to an interview, and what stands in for it."""

import re
import threading

import pytest

from tailorbird.v1.interview_pb2 import Intent, RemarkKind
from tailorbird_interviewer import model_calls
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.dialogue.turns import aims_of, answer_of
from tailorbird_interviewer.grading.grades import regrade
from tailorbird_interviewer.grading.marks import CONTRADICTED, MADE, NOT_MADE
from tests.interviewer.practice import PERSISTENCE, STORY, Practice, knowing, pair, role
from tests.interviewer.test_judging import posed
from tests.interviewer.test_marks import CAR_PARK, LETHAL, POTASSIUM, markdown_report
from tests.interviewer.test_roles import POINTS, replies
from tests.support.interviews import graded

FALSE = "An index makes every write faster"
TRUE = "Each index slows writes down."


def with_model(model, briefing=None, **by_prompt):
    usual = replies()
    model.script = lambda request: (
        by_prompt.get(request.prompt.removeprefix("interview_")) or usual(request)
    )
    return Practice(briefing or role("backend engineer"), 1, settings=model.settings())


def hits(count, words="I traced it"):
    return [{"point": number, "words": words} for number in range(1, count + 1)]


async def test_a_question_on_ones_own_work_keeps_its_key_points_and_its_traits(scripted_model):
    practice = with_model(
        scripted_model, pair("nurse"), choose={"option": 1, "reason": "It is new."}
    )
    turn = await practice.ask()
    assert turn.topic.line_id and turn.rubric.traits and turn.rubric.key_points == POINTS
    await practice.reply(STORY)
    grade = await practice.settle("skip")
    assert [mark.outcome for mark in grade.marks[-3:]] == [MADE, NOT_MADE, NOT_MADE]
    assert grade.outline == POINTS and not grade.telling_only
    for request in scripted_model.requests[1:]:
        assert turn.rubric.context in request.data["resume"] and request.data["posting"]
        assert "Okafor" not in request.text


async def test_a_false_claim_in_a_story_is_followed_up_and_is_a_next_step(scripted_model):
    errors = [{"words": FALSE, "correction": TRUE}]
    practice = with_model(scripted_model, grade=graded(hits=hits(3), errors=errors))
    practice.pose("ownership.improvement")
    [follow_up] = (await practice.reply(f"{STORY} {FALSE}.")).remarks
    assert follow_up.aim.startswith("claim")
    assert scripted_model.requests[-1].data["wrong_words"] == FALSE
    grade = await practice.settle("skip")
    mark = grade.marks[-1]
    assert (mark.point, mark.outcome, mark.quote) == (TRUE, CONTRADICTED, FALSE)
    report = practice.finish().report
    assert not grade.earlier_errors
    assert grade.score == 35 and not report.strengths and not report.feedback_prompt
    assert FALSE in report.next_steps[0] and "slows writes" in report.next_steps[0]
    mark.disputed_as = MADE
    assert regrade(practice.turn).score > 50
    assert TRUE not in [*grade.points_hit, *grade.points_missed]


async def test_a_claim_that_was_marked_wrong_earlier_stays_in_the_report(scripted_model):
    errors = [{"words": FALSE, "correction": TRUE}]
    practice = with_model(scripted_model, grade=graded(hits=hits(3), errors=errors))
    practice.pose("ownership.improvement")
    await practice.reply(f"{STORY} {FALSE}.")
    scripted_model.script = lambda request: graded(hits=hits(3))
    grade = await practice.settle(f"I was wrong. {TRUE}")
    report = practice.finish().report
    assert grade.score >= 80 and grade.earlier_errors == [FALSE] and FALSE in report.next_steps[0]
    assert "hold up" not in report.summary and not report.strengths
    assert f"marked wrong then**\n\n- {FALSE}" in markdown_report(practice)
    assert not re.search("(taken|took) back|until a follow-up", markdown_report(practice))
    assert "tailorbird interviews dispute first" in markdown_report(practice)


async def test_a_story_that_answers_another_question_earns_nothing_from_a_model(scripted_model):
    reply = graded(answers_question=False, hits=hits(3, "I waded in"))
    practice = with_model(scripted_model, grade=reply)
    practice.pose("working_with_others.leading")
    assert (await practice.reply(CAR_PARK)).remarks[0].aim == "focus"
    grade = await practice.settle("skip")
    assert grade.score <= 10 and not grade.points_hit


@pytest.mark.parametrize(("cleared", "outcome"), [([], CONTRADICTED), ([1], MADE)])
async def test_a_contradiction_stands_unless_the_model_clears_it(scripted_model, cleared, outcome):
    practice = with_model(scripted_model, grade=graded(hits=hits(1, "IV push"), cleared=cleared))
    practice.pose(POTASSIUM)
    await practice.reply(LETHAL)
    grade = await practice.settle("skip")
    assert scripted_model.requests[0].data["suspected"]["1"] == LETHAL
    assert grade.marks[0].outcome == outcome
    assert cleared or (grade.score <= 50 and "goes against" in grade.comment)


@pytest.mark.parametrize(
    "question", ["Should I handle the empty case?", "One thing. Is it sorted?", "输入可能为空吗"]
)
async def test_a_clarifying_question_costs_nothing(question):
    practice = posed(load_code_questions()[0].id)
    reaction = await practice.reply(question)
    assert reaction.intent == Intent.INTENT_CLARIFY and not answer_of(practice.turn)
    assert reaction.remarks[0].kind == RemarkKind.REMARK_KIND_CLARIFICATION
    assert (await practice.settle(knowing(practice.turn))).score == 100


@pytest.mark.parametrize(
    "text", ["RDB takes snapshots, right?", "Why both? AOF logs each write to a file."]
)
async def test_an_answer_with_a_question_mark_is_an_answer(text):
    assert (await posed(PERSISTENCE).reply(text)).intent == Intent.INTENT_ANSWER


@pytest.mark.parametrize(
    ("reply", "is_said"),
    [("Assume a single server.", True), ("AOF appends each write command to a log.", False)],
)
async def test_a_model_clarifies_and_gives_nothing_away(scripted_model, reply, is_said):
    practice = with_model(scripted_model, clarify={"reply": reply})
    practice.pose(PERSISTENCE)
    [remark] = (await practice.reply("Do you mean in a cluster?")).remarks
    assert (remark.text == reply) == is_said


async def test_the_tone_check_leaves_the_event_loop_free(scripted_model, monkeypatch):
    threads = set()
    monkeypatch.setattr(model_calls, "is_improper", lambda text: threads.add(threading.get_ident()))
    await with_model(scripted_model).ask()
    assert threads and threading.get_ident() not in threads


async def test_with_no_model_the_report_has_a_masked_prompt_for_a_chat():
    practice = Practice(pair("nurse"), 1)
    turn = await practice.ask()
    await practice.settle(f"I am Dana Okafor. {STORY}")
    prompt = practice.finish().report.feedback_prompt
    assert STORY in prompt and turn.rubric.context in prompt and "Okafor" not in prompt


@pytest.mark.parametrize(
    ("link", "topic_marks"),
    [
        ("I was wrong to order them without asking the crew.", []),
        ("It shows that the scanners were quicker.", [NOT_MADE]),
    ],
)
async def test_a_story_that_may_answer_another_question_is_asked_about(link, topic_marks):
    practice = posed("ownership.mistake")
    await practice.reply(
        "The scanners that I chose were slow at first. I ran a week's trial on one "
        "aisle and showed them the pick times, because talk had got nowhere. They voted to switch."
    )
    assert aims_of(practice.turn) == ["link"]
    await practice.reply(link)
    marks = (await practice.settle("skip")).marks
    assert [mark.outcome for mark in marks if "question" in mark.point] == topic_marks


@pytest.mark.parametrize(
    ("then", "now", "is_compared"), [(2, 2, True), (2, 5, False), (5, 2, False)]
)
async def test_a_partial_interview_is_compared_with_no_other(then, now, is_compared):
    async def answer_two_of(count, memory):
        practice = Practice(role("backend engineer"), count, memory)
        for stock_id in (PERSISTENCE, "redis.fencing"):
            await practice.settle(knowing(practice.pose(stock_id)))
        return practice.finish()

    report = (await answer_two_of(now, [(await answer_two_of(then, [])).recollection])).report
    assert report.HasField("previous_score") == ("last time" in report.summary) == is_compared
