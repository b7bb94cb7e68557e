"""Keeping a run's edits in step with the candidate's answers."""

import asyncio
from collections.abc import Iterable

from tailorbird.v1.edit_pb2 import DECISION_UNSPECIFIED, VERDICT_RETRACTED, Answer, Edit
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird_orchestrator.runs.outcome import absorb, changed, with_result
from tailorbird_orchestrator.tailoring import editing, scoring
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.workers import Listener


def retract(edit: Edit) -> Edit:
    return changed(edit, verdict=VERDICT_RETRACTED, decision=DECISION_UNSPECIFIED)


def from_answers(edits: Iterable[Edit]) -> list[Edit]:
    return [e for e in edits if e.HasField("answer") and e.verdict != VERDICT_RETRACTED]


def is_outdated(edit: Edit, answers: Iterable[Answer]) -> bool:
    """Whether the question that the edit came of has another answer by now."""
    return any(
        answer.question.id == edit.answer.question.id and _content(answer) != _content(edit.answer)
        for answer in answers
    )


async def apply_answers(context: RunContext, result: StepResult, listener: Listener) -> list[Edit]:
    """The edits of changed answers, retracted, and then the edits that the answers now make."""
    found = with_result(context.found, result)
    answers = await editing.answers_of(context, found)
    retracted = [retract(e) for e in from_answers(found.edits) if is_outdated(e, answers)]
    if retracted or result.edits or result.HasField("job"):
        absorb(found, StepResult(edits=retracted))
        found.after.CopyFrom(await scoring.score(context, found))
    advice = await editing.advise(context, found, listener)
    new = [s for s in advice.suggestions if s.supported and s not in found.advice.suggestions]
    absorb(found, StepResult(advice=advice))
    rewrites = await asyncio.gather(
        *(
            editing.rewrite_entry(context, found, entry_id, listener)
            for entry_id in dict.fromkeys(suggestion.entry_id for suggestion in new)
        )
    )
    return [*retracted, *(edit for edits in rewrites for edit in edits)]


def has_outside_answer(found: RunResult, result: StepResult) -> bool:
    """Whether the result tells of an answer that was given or changed outside this run."""
    known = {_content(outcome.answer) for outcome in found.advice.outcomes}
    return any(_content(outcome.answer) not in known for outcome in result.advice.outcomes)


def _content(answer: Answer) -> tuple[str, str, int, str, str]:
    return answer.question.id, answer.question.entry_id, answer.reply, answer.text, answer.choice
