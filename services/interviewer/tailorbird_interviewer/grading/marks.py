"""A grade's marks: making them, and scoring them again when the user disputes one."""

from collections.abc import Iterator, Sequence

from tailorbird.v1.interview_pb2 import Grade, Mark, PointOutcome, Turn
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.grading import Assessment, Flaw, PointResult, Trait
from tailorbird_interviewer.grading.assessment import score_points
from tailorbird_interviewer.grading.unchecked import trim_quote

MADE = PointOutcome.POINT_OUTCOME_MADE
NOT_MADE = PointOutcome.POINT_OUTCOME_NOT_MADE
CONTRADICTED = PointOutcome.POINT_OUTCOME_CONTRADICTED


def make_marks(turn: Turn, assessment: Assessment, phrases: Phrasebook) -> Iterator[Mark]:
    """A story's parts follow a mark for answering the question, which only a model can award."""
    is_off_topic = assessment.is_empty or bool(assessment.flaws & {Flaw.OFF_TOPIC, Flaw.VAGUE})
    is_by_model = assessment.maker == Maker.MAKER_MODEL
    if turn.rubric.traits and (is_off_topic or is_by_model):
        yield _mark(phrases.say("trait.topic"), not is_off_topic, assessment.quote)
    for trait in map(Trait, turn.rubric.traits):
        quote = assessment.traits.get(trait, "")
        mark = _mark(phrases.say(f"trait.{trait}"), trait not in assessment.lacks, quote)
        if is_off_topic:
            mark.outcome = NOT_MADE
        yield mark
    for each in assessment.points:
        outcome = CONTRADICTED if each.contradicted else MADE if each.hit else NOT_MADE
        yield Mark(
            point=each.point,
            outcome=outcome,
            quote=each.quote if each.contradicted else trim_quote(each),
            is_correction=each.is_correction,
            unsaid=each.unsaid,
        )


def apply_topic_dispute(turn: Turn) -> None:
    """The parts of an off-topic story count once the user disputes that it was off the topic."""
    marks, parts = turn.grade.marks, len(turn.rubric.traits)
    if _has_topic_mark(turn) and marks[0].outcome == NOT_MADE:
        for mark in marks[1 : 1 + parts]:
            mark.outcome = MADE if mark.quote and marks[0].disputed_as == MADE else NOT_MADE


def outcome_of(mark: Mark) -> PointOutcome.ValueType:
    return mark.disputed_as or mark.outcome


def list_points(grade: Grade) -> None:
    marks = _counted(grade)
    grade.points_hit[:] = [mark.point for mark in marks if outcome_of(mark) == MADE]
    grade.points_missed[:] = [mark.point for mark in marks if outcome_of(mark) != MADE]


def gain_from_disputes(turn: Turn) -> float:
    """What the disputed marks add to the score, or take from it."""
    marks, has_topic = turn.grade.marks, _has_topic_mark(turn)
    found = [_as_result(mark, mark.outcome, mark.unsaid) for mark in marks]
    disputed = [
        _as_result(mark, outcome_of(mark), "" if mark.disputed_as else mark.unsaid)
        for mark in _counted(turn.grade)
    ]
    return _worth(disputed, has_topic) - _worth(found, has_topic)


def _has_topic_mark(turn: Turn) -> bool:
    return len(turn.grade.marks) > len(turn.rubric.traits) > 0


def _counted(grade: Grade) -> list[Mark]:
    """A correction that is disputed is neither a point made nor one missed."""
    return [mark for mark in grade.marks if not (mark.is_correction and mark.disputed_as)]


def _as_result(mark: Mark, outcome: PointOutcome.ValueType, unsaid: str) -> PointResult:
    return PointResult(mark.point, outcome == MADE, "", outcome == CONTRADICTED, unsaid=unsaid)


def _worth(results: Sequence[PointResult], has_topic: bool) -> float:
    return 0 if has_topic and not results[0].hit else score_points(results)


def _mark(point: str, is_made: bool, quote: str) -> Mark:
    return (
        Mark(point=point, outcome=MADE, quote=quote)
        if is_made
        else Mark(point=point, outcome=NOT_MADE)
    )
