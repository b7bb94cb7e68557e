"""Working with the rewriter, during a run and in the review after it."""

from collections.abc import Iterable

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import (
    DECISION_ACCEPTED,
    VERDICT_RETRACTED,
    VERDICT_SUPERSEDED,
    Advice,
    Answer,
    Edit,
)
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.rewriter_pb2 import RewriteEntryRequest, SuggestRequest, Tailoring
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird_common.resume.edits import awaiting_confirmation
from tailorbird_orchestrator.profiles import confirmations
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.runs.outcome import absorb, changed, with_result
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.tailoring import scoring
from tailorbird_orchestrator.tailoring.inheritance import edits_to_keep, with_inherited_decision
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.workers import Listener

_EDIT_ID_CHARACTERS = 8


async def answers_of(context: RunContext, found: RunResult) -> list[Answer]:
    return (await context.profile(found.resume)).confirmed(found.resume)


async def build_tailoring(context: RunContext, found: RunResult) -> Tailoring:
    run, edits = context.lease.run, list(found.edits)
    if not run.HasField("end_time"):
        # The user's inherited edits are added at the end, and no rewrite may replace them first.
        ids = {edit.id for edit in edits}
        kept = (edit for edit in edits_to_keep(context.inherited, found) if edit.id not in ids)
        edits = [*edits, *kept]
    return Tailoring(
        resume=found.resume,
        job=found.job,
        match=found.after,
        edits=[e for e in edits if e.verdict not in (VERDICT_RETRACTED, VERDICT_SUPERSEDED)],
        answers=await answers_of(context, found),
        thorough=run.options.thorough,
        max_pages=run.options.max_pages,
        today=context.today,
        plan=found.advice.plan if found.advice.HasField("plan") else None,
    )


async def advise(
    context: RunContext, found: RunResult, listener: Listener, *, make_plan: bool = False
) -> Advice:
    request = SuggestRequest(
        tailoring=await build_tailoring(context, found),
        gap_analysis=found.gap_analysis,
        original=await original_docx(context, found) if found.edits else None,
        make_plan=make_plan,
    )
    workers = context.backend.workers
    return (await workers.follow(workers.rewriter.Suggest, request, listener)).result


async def original_docx(context: RunContext, found: RunResult) -> File | None:
    lease = context.lease
    return await reading.editable_original(context.backend, lease.caller, lease.run, found.resume)


async def rewrite_entry(
    context: RunContext, found: RunResult, entry_id: str, listener: Listener, instruction: str = ""
) -> list[Edit]:
    request = RewriteEntryRequest(
        tailoring=await build_tailoring(context, found),
        entry_id=entry_id,
        suggestions=[s for s in found.advice.suggestions if s.supported and s.entry_id == entry_id],
        instruction=instruction,
    )
    workers = context.backend.workers
    response = await workers.follow(workers.rewriter.RewriteEntry, request, listener)
    return list(response.result.edits)


def name_edits(result_key: str, edits: Iterable[Edit]) -> list[Edit]:
    return [
        changed(edit, id=edit.id or digest(result_key, str(number))[:_EDIT_ID_CHARACTERS])
        for number, edit in enumerate(edits)
    ]


def assign_ids_and_decisions(
    context: RunContext, result_key: str, edits: Iterable[Edit]
) -> list[Edit]:
    """A step's edits, with their ids and any decision made on them in an earlier run."""
    named = name_edits(result_key, edits)
    return [with_inherited_decision(context.inherited, edit) for edit in named]


async def _confirmed_before(context: RunContext, found: RunResult) -> list[Edit]:
    """The doubts that the candidate has settled before, as accepted."""
    # In a review, a doubt that is not new may be one whose confirmation was just undone.
    seen = {at.id for at in context.found.edits if context.lease.run.HasField("end_time")}
    waiting = [at for at in awaiting_confirmation(found.edits) if at.id not in seen]
    if not waiting:
        return []
    candidate = (await context.profile(found.resume)).candidate
    edits = confirmations.confirmed_before(candidate, found.resume, waiting)
    return [changed(edit, decision=DECISION_ACCEPTED) for edit in edits]


async def add_score_and_advice(
    context: RunContext, result: StepResult, listener: Listener, *, is_reviewed: bool = True
) -> StepResult:
    """Complete a result with the score and the advice that follow from the edits so far.

    Until a draft `is_reviewed`, a proof that it lacks may be in a line that will yet be cleared.
    """
    if not result.HasField("before") and await scoring.depends_on_answers(context):
        await scoring.score_original(context, result, listener)
    found = with_result(context.found, result)
    # In a review, only new edits are withdrawn: the user has already seen the others.
    in_review = context.lease.run.HasField("end_time")
    edits = result.edits if in_review else found.edits
    confirmed = await _confirmed_before(context, found) if is_reviewed else []
    absorb(found, StepResult(edits=confirmed))
    suspects = (edit.id for edit in edits if is_reviewed or edit.maker != MAKER_MODEL)
    withdrawn, match = await scoring.withdraw_harmful(context, found, suspects)
    scored = StepResult(edits=[*confirmed, *withdrawn], match=match)
    absorb(found, scored)
    result.MergeFrom(scored)
    advice = await advise(context, found, listener)
    if scoring.met_by_answers(advice) != scoring.met_by_answers(found.advice):
        # Only the advice tells which answers count with no edit, so the score was a step behind.
        found.advice.CopyFrom(advice)
        found.after.CopyFrom(await scoring.score(context, found))
        result.match.CopyFrom(found.after)
        advice = await advise(context, found, listener)
    result.advice.CopyFrom(advice)
    return result
