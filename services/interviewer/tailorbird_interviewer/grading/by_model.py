"""A capable model grades an answer."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from tailorbird.v1.interview_pb2 import Turn
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.words import split_sentences
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.dialogue.turns import (
    answer_of,
    dialogue_of,
)
from tailorbird_interviewer.grading import Assessment, Flaw, PointResult, Trait
from tailorbird_interviewer.grading.assessment import MOST_WITH_AN_ERROR, NO_CREDIT
from tailorbird_interviewer.grading.flaws import penalise
from tailorbird_interviewer.model_calls import ModelCaller, documents_of, require, require_quotes

_MOST_WITHOUT_A_HIT = 34


class Hit(BaseModel):
    point: int
    words: str


class Error(BaseModel):
    words: str
    correction: str = Field(min_length=1)


class Graded(BaseModel):
    answers_question: bool
    hits: list[Hit]
    contradictions: list[Hit]
    cleared: list[int]
    errors: list[Error]
    score: int = Field(ge=0, le=100)
    comment: str


async def grade_with_model(
    caller: ModelCaller, turn: Turn, by_code: Assessment
) -> Assessment | None:
    """Credit needs the answer's own words. Gibberish, an echo or a plea never reaches the model."""
    if not caller.is_available or by_code.flaws & NO_CREDIT:
        return None
    answer, traits = answer_of(turn), [Trait(trait) for trait in turn.rubric.traits]
    phrases = Phrasebook(caller.briefing.language)
    # A stock story's key points only restate its traits.
    points = list(turn.rubric.key_points) if turn.maker == Maker.MAKER_MODEL or not traits else []
    numbered = dict(enumerate([*points, *(phrases.say(f"trait.{trait}") for trait in traits)], 1))
    local = enumerate(by_code.points[: len(points)], 1)
    suspected = {number: point.quote for number, point in local if point.contradicted}

    def check(graded: Graded) -> None:
        marked = [*graded.hits, *graded.contradictions]
        require(all(hit.point in numbered for hit in marked), "there is no such point")
        is_of_a_point = all(hit.point <= len(points) for hit in graded.contradictions)
        require(is_of_a_point, "how a story is told cannot be contradicted; use errors")
        require_quotes([hit.words for hit in marked] + [e.words for e in graded.errors], answer)
        require(len(split_sentences(graded.comment)) == 1, "the comment must be one sentence")
        caller.check_speech(graded.comment, *(error.correction for error in graded.errors))

    data = {
        **documents_of(caller.briefing),
        "key_points": numbered,
        "dialogue": dialogue_of(turn),
        "answer": answer,
        "suspected": suspected,
    }
    if not (graded := await caller.ask("grade", data, Graded, check)):
        return None
    # The small model is often wrong, but a missed error costs most: each stands unless cleared.
    uncleared = {
        number: words for number, words in suspected.items() if number not in graded.cleared
    }
    return _read_grade(graded, points, traits, uncleared)


def _read_grade(
    graded: Graded, points: Sequence[str], traits: Sequence[Trait], uncleared: dict[int, str]
) -> Assessment:
    """The marks set limits to the score, whatever the model gave."""
    made = {hit.point: hit.words for hit in graded.hits if graded.answers_question}
    denied = {hit.point: hit.words for hit in graded.contradictions}
    comment = graded.comment if uncleared.keys() <= denied.keys() else ""
    denied = uncleared | denied
    results = [
        PointResult(point, False, denied[number], contradicted=True)
        if number in denied
        else PointResult(point, number in made, made.get(number, ""))
        for number, point in enumerate(points, 1)
    ]
    results += [
        PointResult(error.correction, False, error.words, contradicted=True, is_correction=True)
        for error in graded.errors
    ]
    flaws = set() if graded.answers_question else {Flaw.OFF_TOPIC}
    score = graded.score if made else min(graded.score, _MOST_WITHOUT_A_HIT)
    if denied or graded.errors:
        flaws.add(Flaw.CONTRADICTION)
        score = min(score, MOST_WITH_AN_ERROR)
    shown = {trait: made[n] for n, trait in enumerate(traits, len(points) + 1) if n in made}
    quote = max(made.values(), key=len, default="")
    return Assessment(
        penalise(score, flaws),
        tuple(results),
        shown,
        frozenset(flaws),
        quote,
        lacks=tuple(trait for trait in traits if trait not in shown),
        maker=Maker.MAKER_MODEL,
        comment=comment,
    )
