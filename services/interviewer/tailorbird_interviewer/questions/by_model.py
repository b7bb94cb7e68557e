"""A capable model chooses and writes a question."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from tailorbird.v1.interview_pb2 import Turn
from tailorbird.v1.interviewer_pb2 import AskQuestionRequest
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.encoder import load_encoder
from tailorbird_interviewer.dialogue.follow_ups import gives_away
from tailorbird_interviewer.dialogue.turns import (
    is_scored,
    last_exchange,
    question_of,
)
from tailorbird_interviewer.grading import Trait
from tailorbird_interviewer.memory import remembered_fingerprints
from tailorbird_interviewer.model_calls import ModelCaller, documents_of, require
from tailorbird_interviewer.questions.catalogue import kind_name
from tailorbird_interviewer.questions.choosing import Choice
from tailorbird_interviewer.questions.fingerprints import is_worded_alike, wording_fingerprint

_SAME_MEANING = 0.9


class Chosen(BaseModel):
    option: int
    reason: str = Field(min_length=1)


class Written(BaseModel):
    question: str = Field(min_length=1)
    key_points: list[str] = Field(min_length=3, max_length=5)
    hint: str = Field(min_length=1)


async def choose_with_model(
    caller: ModelCaller, request: AskQuestionRequest, choices: Sequence[Choice]
) -> tuple[Choice, str] | None:
    """One of the choices that the rules allow, and the reason for it."""
    if not caller.is_available or len(choices) == 1:
        return None

    def check(chosen: Chosen) -> None:
        require(1 <= chosen.option <= len(choices), f"the option must be 1 to {len(choices)}")
        caller.check_speech(chosen.reason)

    options = {
        str(number): [
            each.topic.area,
            each.topic.name,
            kind_name(each.stock.kind),
            each.stock.level,
        ]
        for number, each in enumerate(choices, 1)
    }
    data = {"summary": _summary(request.interview.turns), "options": options}
    chosen = await caller.ask("choose", data, Chosen, check)
    return (choices[chosen.option - 1], chosen.reason) if chosen else None


async def write_with_model(
    caller: ModelCaller, request: AskQuestionRequest, draft: Turn
) -> Turn | None:
    if not caller.is_available:
        return None
    turns = request.interview.turns

    def check(written: Written) -> None:
        caller.check_speech(written.question, written.hint, *written.key_points)
        require(not _is_repeat(written.question, request), "that question has been asked before")
        is_telling = gives_away(written.hint, written.key_points, written.question) or any(
            point.rstrip(".。") in written.question for point in written.key_points
        )
        require(not is_telling, "the question or the hint states a key point")

    data = {
        **documents_of(caller.briefing),
        "topic": draft.topic.name,
        "kind": kind_name(draft.kind),
        "difficulty": draft.difficulty,
        "draft": question_of(draft),
        "resume_line": draft.rubric.context if draft.topic.line_id else "",
        "summary": _summary(turns),
        "last_exchange": last_exchange(turns[-1]) if turns else {},
    }
    if not (written := await caller.ask("ask", data, Written, check)):
        return None
    turn = Turn()
    turn.CopyFrom(draft)
    turn.maker, turn.remarks[-1].text = Maker.MAKER_MODEL, written.question
    turn.rubric.hint = written.hint
    del turn.rubric.follow_ups[:]
    turn.rubric.key_points[:] = written.key_points
    # An account of the candidate's own work is also marked for how it is told.
    if Trait.OWN_PART not in turn.rubric.traits:
        del turn.rubric.traits[:]
    return turn


def _summary(turns: Sequence[Turn]) -> list[list[object]]:
    """The topic, kind and score of each question so far."""
    return [
        [turn.topic.name, kind_name(turn.kind), turn.grade.score if is_scored(turn) else None]
        for turn in turns
    ]


def _is_repeat(question: str, request: AskQuestionRequest) -> bool:
    asked = [question_of(turn) for turn in request.interview.turns]
    known = [*map(wording_fingerprint, asked), *remembered_fingerprints(request.memory)]
    fingerprint = wording_fingerprint(question)
    new, *old = load_encoder().encode([question, *asked])
    is_reworded = any(new @ vector >= _SAME_MEANING for vector in old)
    return is_reworded or any(is_worded_alike(fingerprint, other) for other in known)
