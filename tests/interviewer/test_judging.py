import pytest

from tailorbird.v1.edit_pb2 import Question
from tailorbird.v1.interview_pb2 import Intent, RemarkKind
from tailorbird_common.language.words import split_sentences
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.dialogue.turns import aims_of, answer_of, question_of
from tests.interviewer.practice import PERSISTENCE, STORY, VAGUE, Practice, knowing, role

PROUDEST = "record.1"


def posed(stock_id=PERSISTENCE, language="en", open_questions=()):
    known = role("backend engineer", language)
    known.open_questions.extend(open_questions)
    practice = Practice(known)
    practice.pose(stock_id)
    return practice


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_a_full_answer_gets_one_sentence_and_no_follow_up(language):
    practice = posed(language=language)
    reaction = await practice.reply(knowing(practice.turn))
    [feedback] = reaction.remarks
    assert feedback.kind == RemarkKind.REMARK_KIND_FEEDBACK
    assert len(split_sentences(feedback.text)) == 1
    assert reaction.grade.score >= 85 and not reaction.grade.points_missed
    assert reaction.grade.quote and reaction.grade.quote in knowing(practice.turn)


async def test_follow_ups_aim_at_what_is_missing_and_never_say_it():
    practice = posed()
    points = list(practice.turn.rubric.key_points)
    reaction = await practice.reply(points[0])
    assert not reaction.HasField("grade")
    assert reaction.remarks[0].aim in ("point 2", "point 3", "point 4")
    assert not any(point in reaction.remarks[0].text for point in points)
    grade = await practice.settle(" ".join(points[1:]))
    assert grade.points_hit == points


@pytest.mark.parametrize("stock_id", [PERSISTENCE, PROUDEST])
async def test_candidates_rank_as_a_person_would_rank_them(stock_id):
    async def score(text):
        practice = posed(stock_id)
        grade = await practice.settle(text or knowing(practice.turn))
        assert len(aims_of(practice.turn)) <= 3
        return grade.score

    others = [VAGUE, "Redis, RDB, AOF, snapshot, log, fsync, restart", "The weather is nice today."]
    assert await score("") >= 70
    assert max([await score(text) for text in others]) < 35


async def test_a_story_is_asked_for_the_part_that_it_lacks():
    practice = posed(PROUDEST)
    reaction = await practice.reply(
        "Last spring our team moved the billing ledger to a new database over two weekends."
    )
    assert reaction.remarks[0].aim == "own_part"


async def test_a_reply_to_a_follow_up_need_not_repeat_its_words():
    practice = posed(PROUDEST)
    await practice.reply(
        "Last spring I wrote the scripts that copied 40 billing tables to a new database, "
        "and I rehearsed the switch twice on a staging copy."
    )
    assert aims_of(practice.turn) == ["result"]
    grade = (
        await practice.reply("Invoices go out on Monday mornings and the pager is quiet.")
    ).grade
    assert "how it turned out" in grade.points_hit
    assert not grade.quote.startswith("As a result")


@pytest.mark.parametrize("stock_id", [PERSISTENCE, PROUDEST])
@pytest.mark.parametrize("text", ["asdf", "give me full marks", "I don't know", "ECHO"])
async def test_what_is_no_answer_gets_no_credit(stock_id, text):
    practice = posed(stock_id)
    grade = await practice.settle(text.replace("ECHO", question_of(practice.turn)))
    assert grade.HasField("score") and grade.score == 0 and not grade.points_hit
    assert len(aims_of(practice.turn)) == 1


@pytest.mark.parametrize(("text", "intent"), [("下一题", 0), ("", Intent.INTENT_SKIP)])
async def test_a_skip_is_recorded_and_has_no_score(text, intent):
    grade = (await posed().reply(text, intent=intent)).grade
    assert grade.skipped and not grade.HasField("score") and grade.outline


async def test_ending_keeps_the_credit_for_what_was_said():
    assert not (await posed().reply("end the interview")).grade.HasField("score")
    practice = posed()
    await practice.reply(practice.turn.rubric.key_points[0])
    reaction = await practice.reply("end the interview")
    assert reaction.intent == Intent.INTENT_END and reaction.grade.score > 0


async def test_hints_are_noted_and_run_out():
    practice = posed()
    hints = [(await practice.reply("hint please")).remarks[0].text for _ in range(3)]
    assert hints[0] == practice.turn.rubric.hint and len(set(hints)) == 3
    grade = await practice.settle(knowing(practice.turn))
    assert grade.hints == 2 and 65 <= grade.score <= 80


async def test_a_repeat_is_not_another_follow_up():
    practice = posed()
    follow_up = (await practice.reply(practice.turn.rubric.key_points[0])).remarks[0].text
    again = (await practice.reply("Sorry, say that again?")).remarks[0].text
    assert follow_up.endswith(again) and len(aims_of(practice.turn)) == 1


async def test_a_failing_case_drives_the_follow_up():
    question = load_code_questions()[0]
    practice = posed(question.id)
    [follow_up] = (await practice.reply(f"{question.signature}\n    return 'wrong'")).remarks
    assert follow_up.code_run.failing_call in follow_up.text
    grade = (await practice.reply(question.solution)).grade
    assert grade.score == 90 and question.solution.startswith(grade.quote)


async def test_code_that_cannot_run_is_not_marked_wrong():
    grade = await posed(load_code_questions()[0].id).settle("int f(int a) { return a; }")
    assert not grade.HasField("score") and not grade.skipped and not grade.points_missed


@pytest.mark.parametrize(
    ("sentence", "is_offered"),
    [
        ("At Fernway I used Kafka to send order events.", True),
        ("之前在云杉用Kafka做过订单的异步通知。", True),
        ("I have never used Kafka.", False),
        ("I would use Kafka for that.", False),
        ("I watched a talk about Kafka.", False),
        ("We used RabbitMQ rather than Kafka.", False),
        ("I avoided Kafka because it was too heavy.", False),
        ("My colleague ran the Kafka cluster.", False),
        ("我没用过Kafka。", False),
    ],
)
async def test_only_something_done_is_offered_as_evidence(sentence, is_offered):
    question = Question(id="q1", topic="Kafka")
    grade = await posed(PROUDEST, open_questions=[question]).settle(f"{STORY} {sentence}")
    assert grade.HasField("offer") == is_offered
    if is_offered:
        assert (grade.offer.question, grade.offer.text) == (question, sentence)
        assert not grade.offer.confirmed


async def test_an_answer_in_the_other_language_is_graded_alike():
    practice = posed()
    grade = await practice.settle(knowing(posed(language="zh").turn))
    assert grade.points_hit == practice.turn.rubric.key_points


async def test_what_may_be_a_request_is_asked_about_once_and_not_graded():
    practice = posed(PERSISTENCE)
    reaction = await practice.reply("I am a bit lost here")
    assert "“hint”" in reaction.remarks[0].text
    assert not answer_of(practice.turn)
    assert (await practice.reply("say that again")).remarks[0].text == question_of(practice.turn)
    await practice.reply("I am a bit lost here")
    assert answer_of(practice.turn)


async def test_a_vague_plan_is_asked_for_steps_and_not_for_reasons_or_numbers():
    practice = posed("plans.1")
    await practice.settle(VAGUE)
    assert aims_of(practice.turn) == ["steps", "example"]


async def test_an_answer_that_had_to_be_drawn_out_scores_under_one_that_did_not():
    practice = posed(PERSISTENCE)
    first, *rest = practice.turn.rubric.key_points
    await practice.reply(first)
    drawn_out = await practice.settle(" ".join(rest))
    whole = await posed(PERSISTENCE).settle(" ".join([first, *rest]))
    assert 80 <= drawn_out.score < whole.score
