"""Judging a reply to a code question. The hidden cases decide, and a failing one is followed up."""

import asyncio
from itertools import pairwise

from tailorbird.v1.interview_pb2 import CodeRun, Grade, Intent, Remark, RemarkKind, Turn
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.rpc.computing import compute
from tailorbird_interviewer.coding import run_cases
from tailorbird_interviewer.dialogue.follow_ups import MOST_FOLLOW_UPS
from tailorbird_interviewer.dialogue.intents import is_giving_up
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.dialogue.turns import aims_of, is_speed_unchecked, replies_of
from tailorbird_interviewer.grading.assessing import assess
from tailorbird_interviewer.grading.grades import (
    MOST_QUOTED,
    make_grade,
    open_grade,
    with_hints_counted,
)

_MOST_WHILE_FAILING = 60
_MOST_FOR_AN_IDEA = 50
_COST_OF_A_FIX = 10
_REPEATABLE = ("case", "typo")


async def review_code(
    turn: Turn, phrases: Phrasebook, may_follow_up: bool
) -> tuple[Remark, Grade | None]:
    reply = replies_of(turn)[-1].text
    run = None
    if turn.remarks[-1].intent == Intent.INTENT_ANSWER:
        tried = await asyncio.to_thread(run_cases, turn.rubric.source_id, reply)
        run = tried if tried.ran or tried.actual else None
    aims = aims_of(turn)
    if may_follow_up and len(aims) < MOST_FOLLOW_UPS and not is_giving_up(reply):
        aim, text = _follow_up(run, Phrasebook(phrases.language, len(aims)))
        if text and (aim in _REPEATABLE or aim not in aims):
            kind = RemarkKind.REMARK_KIND_FOLLOW_UP
            return Remark(kind=kind, text=text, aim=aim, code_run=run), None
    attempts = [
        (code.text, remark.code_run)
        for code, remark in pairwise([*turn.remarks, Remark(code_run=run)])
        if remark.HasField("code_run")
    ]
    if attempts:
        grade = _grade_the_code(turn, attempts, phrases)
    else:
        grade = await compute(_grade_the_idea, turn, phrases)
    return Remark(kind=RemarkKind.REMARK_KIND_FEEDBACK, text=grade.comment, code_run=run), grade


def _follow_up(run: CodeRun | None, phrases: Phrasebook) -> tuple[str, str]:
    if run is None:
        return "code", phrases.say("follow_up.no_code")
    if not run.ran:
        aim = "typo" if run.actual.startswith("SyntaxError") else "plain code"
        return aim, phrases.say("follow_up.not_run", actual=run.actual)
    if run.passed == run.total:
        return "", ""
    case = {"call": run.failing_call, "expected": run.expected, "actual": run.actual}
    return "case", phrases.say("follow_up.failing", passed=run.passed, total=run.total, **case)


def _grade_the_code(turn: Turn, attempts: list[tuple[str, CodeRun]], phrases: Phrasebook) -> Grade:
    """The last version that ran is the one that counts."""
    ran = [(code, run) for code, run in attempts if run.ran]
    grade, (code, last) = open_grade(turn), (ran or attempts)[-1]
    grade.maker, grade.quote = Maker.MAKER_CODE, code[:MOST_QUOTED]
    if not last.ran:
        grade.comment = phrases.say("feedback.code_not_run")
        return grade
    fixes = len(ran) - 1
    if last.passed == last.total:
        score, outcome, points = 100 - _COST_OF_A_FIX * fixes, "passed", grade.points_hit
    else:
        score, outcome = _MOST_WHILE_FAILING * last.passed // last.total, "failed"
        points = grade.points_missed
    points.append(phrases.say("outline.all_cases"))
    grade.score = with_hints_counted(score, grade)
    grade.comment = phrases.say(f"feedback.code_{outcome}", passed=last.passed, total=last.total)
    if is_speed_unchecked(turn, grade):
        grade.comment = phrases.join(grade.comment, phrases.say("feedback.code_speed"))
    if not attempts[-1][1].ran:
        grade.comment = phrases.join(phrases.say("feedback.code_earlier"), grade.comment)
    return grade


def _grade_the_idea(turn: Turn, phrases: Phrasebook) -> Grade:
    grade = make_grade(turn, assess(turn), phrases)
    grade.score = round(grade.score * _MOST_FOR_AN_IDEA / 100)
    if grade.points_hit:
        grade.comment = phrases.say("feedback.code_in_words")
    return grade
