"""Reading what was said in a turn."""

from tailorbird.v1.interview_pb2 import Grade, Intent, Remark, RemarkKind, Turn
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.dialogue.intents import is_giving_up, read_intent
from tailorbird_interviewer.grading.assessment import MISTAKE_AIM
from tailorbird_interviewer.grading.flaws import (
    FEW_WORDS,
    count_particulars,
    is_gibberish,
    parse_answer,
)


def remarks_of(turn: Turn, *kinds: RemarkKind.ValueType) -> list[Remark]:
    return [remark for remark in turn.remarks if remark.kind in kinds]


def question_of(turn: Turn) -> str:
    return _first_asked(turn).text


def last_asked(turn: Turn) -> Remark:
    """The latest follow-up, or else the question."""
    return next((remark for remark in reversed(turn.remarks) if remark.aim), _first_asked(turn))


def wants_yes_or_no(asked: Remark) -> bool:
    """Whether it asks about a mistake. A bare "no" is then an answer, and not giving up."""
    return asked.aim.startswith(MISTAKE_AIM)


def replies_of(turn: Turn) -> list[Remark]:
    """The replies that are not requests, such as for a hint."""
    replies = remarks_of(turn, RemarkKind.REMARK_KIND_REPLY)
    return [reply for reply in replies if read_intent(reply) == Intent.INTENT_ANSWER]


def exchanges_of(turn: Turn) -> list[tuple[Remark, str]]:
    """Each attempt at an answer, with the question or follow-up that it replies to."""
    exchanges, asked, replies = [], _first_asked(turn), replies_of(turn)
    for remark in turn.remarks:
        if remark.aim:
            asked = remark
        elif remark in replies and (wants_yes_or_no(asked) or not is_giving_up(remark.text)):
            exchanges.append((asked, remark.text))
    return exchanges


def graded_exchanges(turn: Turn) -> list[tuple[Remark, str]]:
    """A reply that was off the topic gives way to the answer to the question asked again."""
    exchanges = exchanges_of(turn)
    again = (at for at, (asked, _) in enumerate(exchanges) if asked.aim == "focus")
    return [each for each in exchanges[next(again, 0) :] if not _is_yes_or_no(*each)]


def answer_of(turn: Turn) -> str:
    return "\n".join(reply for _, reply in exchanges_of(turn))


def aims_of(turn: Turn) -> list[str]:
    """What each follow-up so far has asked for."""
    return [remark.aim for remark in turn.remarks if remark.aim]


def dialogue_of(turn: Turn) -> list[tuple[str, str]]:
    """Who said what, for a model to read."""
    unheard = (RemarkKind.REMARK_KIND_GREETING, RemarkKind.REMARK_KIND_FEEDBACK)
    return [
        ("candidate" if remark.kind == RemarkKind.REMARK_KIND_REPLY else "interviewer", remark.text)
        for remark in turn.remarks
        if remark.text and remark.kind not in unheard
    ]


def last_exchange(turn: Turn) -> dict[str, str]:
    replies = replies_of(turn)
    said = replies[-1].text if replies else ""
    said = "" if is_gibberish(parse_answer(said)) else said
    return {"interviewer": last_asked(turn).text, "candidate": said}


def is_scored(turn: Turn) -> bool:
    return turn.grade.HasField("score")


def is_proven(turn: Turn) -> bool:
    """Whether its score is for what the candidate knows, and is the interviewer's own."""
    return not (turn.grade.telling_only or turn.grade.HasField("undisputed_score"))


def is_speed_unchecked(turn: Turn, grade: Grade) -> bool:
    """Whether it earned credit on a code question whose aim of speed no case tests."""
    untested = (question.id for question in load_code_questions() if question.untested_speed)
    return bool(grade.points_hit) and turn.rubric.source_id in untested


def is_in_doubt(turn: Turn) -> bool:
    """Whether a high score may hide a fault. Such an answer is no strength and masters no topic."""
    grade = turn.grade
    return bool(grade.unchecked or grade.earlier_errors) or is_speed_unchecked(turn, grade)


def _is_yes_or_no(asked: Remark, reply: str) -> bool:
    """A short reply to "Would you do this?" says nothing of any key point."""
    return wants_yes_or_no(asked) and count_particulars(parse_answer(reply)) < FEW_WORDS


def _first_asked(turn: Turn) -> Remark:
    return remarks_of(turn, RemarkKind.REMARK_KIND_QUESTION)[0]
