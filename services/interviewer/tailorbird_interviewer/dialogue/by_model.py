"""A capable model clarifies a question, and words a follow-up."""

from pydantic import BaseModel, Field

from tailorbird.v1.interview_pb2 import Turn
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.dialogue.follow_ups import FollowUp, gives_away, is_fair_follow_up
from tailorbird_interviewer.dialogue.turns import (
    dialogue_of,
)
from tailorbird_interviewer.grading import Assessment
from tailorbird_interviewer.model_calls import ModelCaller, documents_of, require


class WrittenFollowUp(BaseModel):
    question: str = Field(min_length=1)


class Clarification(BaseModel):
    reply: str = Field(min_length=1)


async def clarify_with_model(caller: ModelCaller, turn: Turn) -> str | None:
    if not caller.is_available:
        return None
    points, dialogue = list(turn.rubric.key_points), dialogue_of(turn)

    def check(clarification: Clarification) -> None:
        caller.check_speech(clarification.reply)
        known = "\n".join(text for _, text in dialogue)
        require(not gives_away(clarification.reply, points, known), "it states a key point")

    solutions = {question.id: question.solution for question in load_code_questions()}
    data = {
        **documents_of(caller.briefing),
        "key_points": points,
        "solution": solutions.get(turn.rubric.source_id, ""),
        "dialogue": dialogue,
    }
    clarification = await caller.ask("clarify", data, Clarification, check)
    return clarification.reply if clarification else None


async def follow_up_with_model(
    caller: ModelCaller, turn: Turn, assessment: Assessment, follow_up: FollowUp
) -> str | None:
    if not caller.is_available or not follow_up.lacking:
        return None

    def check(written: WrittenFollowUp) -> None:
        caller.check_speech(written.question)
        is_fair = is_fair_follow_up(written.question, turn, assessment)
        require(is_fair, "it gives the answer away, or has been asked already")

    data = {
        **documents_of(caller.briefing),
        "dialogue": dialogue_of(turn),
        "wrong_words": follow_up.wrong_words,
        "lacking": follow_up.lacking,
        "not_yet_said": [point.point for point in assessment.missed],
    }
    written = await caller.ask("follow_up", data, WrittenFollowUp, check)
    return written.question if written else None
