"""Closing a question: its grade, and one sentence about the answer."""

import re

from tailorbird.v1.interview_pb2 import Grade, RemarkKind, Turn, TurnKind
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt, mid_sentence
from tailorbird_interviewer.dialogue.turns import aims_of, answer_of, graded_exchanges, remarks_of
from tailorbird_interviewer.grading import Assessment, Flaw
from tailorbird_interviewer.grading.assessment import DOUBT_AIM, MISTAKE_AIM
from tailorbird_interviewer.grading.marks import (
    apply_topic_dispute,
    gain_from_disputes,
    list_points,
    make_marks,
)
from tailorbird_interviewer.grading.mistakes import rule_against
from tailorbird_interviewer.grading.unchecked import find_unchecked, quote_unchecked
from tailorbird_interviewer.memory import WEAK_BELOW
from tailorbird_interviewer.questions.catalogue import stock_wording

MOST_HINTS = 2
MOST_QUOTED = 400

_COST_OF_A_HINT = 0.1
_COST_OF_A_FOLLOW_UP = 5
_FLAWS_BY_WEIGHT = (Flaw.OFF_TOPIC, Flaw.KEYWORD_LIST, Flaw.VAGUE)


def open_grade(turn: Turn) -> Grade:
    """What every grade holds, even that of a question which was not answered."""
    hints = min(MOST_HINTS, len(remarks_of(turn, RemarkKind.REMARK_KIND_HINT)))
    wording = stock_wording(turn)
    rules = map(rule_against, wording.mistakes if wording else ())
    return Grade(hints=hints, outline=[*turn.rubric.key_points, *rules])


def make_grade(turn: Turn, assessment: Assessment, phrases: Phrasebook) -> Grade:
    grade = open_grade(turn)
    grade.score = with_hints_counted(min(assessment.score, _ceiling(turn)), grade)
    said = "\n".join(reply for _, reply in graded_exchanges(turn))
    grade.quote = (assessment.quote or said)[:MOST_QUOTED]
    grade.maker = assessment.maker
    grade.telling_only = bool(turn.rubric.traits) and assessment.maker != Maker.MAKER_MODEL
    grade.marks.extend(make_marks(turn, assessment, phrases))
    if assessment.maker != Maker.MAKER_MODEL and not (turn.rubric.traits or assessment.is_empty):
        grade.unchecked.extend(find_unchecked(said, grade.marks))
    grade.comment = assessment.comment or _comment(turn, assessment, phrases)
    if is_provisional(grade):
        warning = phrases.say("feedback.provisional")
        grade.comment = phrases.join(grade.comment, warning, quote_unchecked(grade, phrases))
    grade.earlier_errors.extend(_find_earlier_errors(turn, assessment))
    list_points(grade)
    return grade


def is_provisional(grade: Grade) -> bool:
    """Whether it is a pass that an error among its unchecked words would take away."""
    return bool(grade.unchecked) and grade.score >= WEAK_BELOW


def _find_earlier_errors(turn: Turn, assessment: Assessment) -> list[str]:
    """Words marked wrong before a follow-up that no mark quotes now. They may still be held to.

    A model may quote one claim at different lengths, so quotes that overlap count as one.
    """
    answer, earlier = answer_of(turn), list[str]()

    def places(words: str) -> set[int]:
        found = re.finditer(re.escape(words), answer)
        return {at for match in found for at in range(*match.span())}

    listed = {at for words in assessment.wrong_words for at in places(words)}
    for words in (words for remark in turn.remarks for words in remark.wrong_words):
        if words not in earlier and listed.isdisjoint(places(words)):
            earlier.append(words)
            listed |= places(words)
    return earlier


def regrade(turn: Turn) -> Grade:
    """The turn's grade, with the score moved by as much as its disputed marks are worth."""
    apply_topic_dispute(turn)
    grade = turn.grade
    first = grade.undisputed_score if grade.HasField("undisputed_score") else grade.score
    # An idea in words earns half of what code does.
    share = 0.5 if turn.kind == TurnKind.TURN_KIND_CODE else 1
    gain = with_hints_counted(round(share * gain_from_disputes(turn)), grade)
    grade.score = max(0, min(first + gain, with_hints_counted(_ceiling(turn), grade)))
    grade.undisputed_score = first
    if not any(mark.disputed_as for mark in grade.marks):
        grade.ClearField("undisputed_score")
    list_points(grade)
    return grade


def _ceiling(turn: Turn) -> int:
    return 100 - _COST_OF_A_FOLLOW_UP * _count_follow_ups(turn)


def _count_follow_ups(turn: Turn) -> int:
    """One that only settles the grader's own doubt costs the candidate nothing."""
    return sum(not aim.startswith(("link", DOUBT_AIM, MISTAKE_AIM)) for aim in aims_of(turn))


def with_hints_counted(score: int, grade: Grade) -> int:
    return round(score * (1 - _COST_OF_A_HINT * grade.hints))


def _comment(turn: Turn, assessment: Assessment, phrases: Phrasebook) -> str:
    if not answer_of(turn):
        return phrases.say("feedback.unknown")
    if assessment.is_empty:
        return phrases.say("feedback.no_answer")
    if wrong := [point for point in assessment.missed if point.contradicted]:
        quote, point = excerpt(wrong[0].quote), mid_sentence(wrong[0].point)
        return phrases.say("feedback.wrong_words", quote=quote, point=point) or phrases.say(
            "feedback.wrong", point=point
        )
    if assessment.suspicions and (wording := stock_wording(turn)):
        rule = rule_against(wording.mistakes[assessment.suspicions[0].number - 1])
        return phrases.say("feedback.suspected", rule=mid_sentence(rule))
    if assessment.is_full:
        return _on_a_full_answer(turn, assessment, phrases)
    flaws = [flaw for flaw in _FLAWS_BY_WEIGHT if flaw in assessment.flaws]
    if flaws and assessment.score < WEAK_BELOW:
        return phrases.say(f"feedback.{flaws[0]}")
    thin = "feedback.thin_story" if turn.rubric.traits else "feedback.thin"
    return _what_was_missing(assessment, phrases) or phrases.say(thin)


def _on_a_full_answer(turn: Turn, assessment: Assessment, phrases: Phrasebook) -> str:
    if turn.rubric.traits:
        return phrases.say("feedback.told")
    if assessment.missed:
        point = assessment.missed[0]
        return phrases.say("feedback.nearly_full", point=mid_sentence(point.unsaid or point.point))
    return phrases.say("feedback.drawn_out" if _count_follow_ups(turn) else "feedback.full")


def _what_was_missing(assessment: Assessment, phrases: Phrasebook) -> str:
    if assessment.lacks:
        return phrases.say("feedback.lacking", lack=phrases.say(f"trait.{assessment.lacks[0]}"))
    if not assessment.missed:
        return ""
    # What was not said at all matters more than the rest of what was.
    point = min(assessment.missed, key=lambda each: each.may_be_made)
    if point.unsaid:
        return phrases.say("feedback.in_part", point=mid_sentence(point.unsaid))
    has_some = len(assessment.missed) < len(assessment.points)
    key = "partial" if has_some else "weak"
    return phrases.say(f"feedback.{key}", point=mid_sentence(point.point))
