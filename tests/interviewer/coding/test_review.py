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
