"""How a code question closes."""

from tailorbird_interviewer.coding import load_code_questions
from tests.interviewer.practice import Practice, role

QUESTION = load_code_questions()[0]
WRONG, TYPO = (f"{QUESTION.signature}\n    return {value}" for value in ("10**5000", "[1,"))


async def after(*replies):
    practice = Practice(role("programmer"), 1)
    practice.pose(QUESTION.id)
    for reply in replies:
        await practice.reply(reply)
    return practice


async def test_a_huge_number_is_marked_wrong_and_reported():
    practice = await after()
    grade = await practice.settle(WRONG)
    assert grade.HasField("score") and grade.score == 0
    assert practice.finish().report.HasField("score")


async def test_a_failure_counts_when_only_typos_follow_it():
    grade = await (await after(WRONG)).settle(TYPO)
    assert grade.HasField("score") and grade.score == 0
    assert grade.quote == WRONG and "last version" in grade.comment


async def test_a_second_typo_can_be_mended():
    practice = await after(WRONG, TYPO, TYPO, QUESTION.solution)
    assert practice.turn.grade.score == 90
    assert practice.finish().report.strengths


async def test_an_aim_of_speed_that_no_case_tests_earns_no_praise():
    practice = Practice(role("programmer"), 1)
    practice.pose("code.days-until-higher")
    grade = await practice.settle(
        "def days_until_higher(r): return [next((j - i for j in range(i, len(r)) "
        "if r[j] > r[i]), 0) for i in range(len(r))]"
    )
    ending = practice.finish()
    assert grade.score == 100 and "speed was not checked" in grade.comment
    assert not ending.report.strengths and "speed" in ending.report.next_steps[0]
    assert ending.recollection.topics[0].unchecked
