"""Changing a succeeded run's resume in place, and taking a change back."""

from collections.abc import Mapping, Sequence
from functools import partial

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1.edit_pb2 import Claim, Edit
from tailorbird.v1.match_pb2 import Judgements
from tailorbird.v1.orchestrator_pb2 import EditResumeRequest
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import CheckFactsRequest
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird.v1.scorer_pb2 import JudgeMatchRequest
from tailorbird_common.resume.corrections import correct_resume
from tailorbird_common.resume.edits import NOT_ENTRIES, applied_edits, unconfirmed_edits
from tailorbird_common.resume.rebase import Rebase, superseded
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.runs.outcome import absorb, changed, sum_up, with_result
from tailorbird_orchestrator.runs.review import review_run
from tailorbird_orchestrator.store import documents, results, runs
from tailorbird_orchestrator.store.names import new_id
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.tailoring import editing, profile_edits, scoring
from tailorbird_orchestrator.tailoring.inheritance import EDITED, SYNCED, UNDONE
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.tailoring.step_context import ResultId
from tailorbird_orchestrator.workers import Listener


async def edit_resume(backend: Backend, caller: Caller, request: EditResumeRequest) -> None:
    if request.undo == bool(request.corrections):
        raise TailorbirdError(Reason.BAD_REQUEST, "Give corrections, or ask to undo, but not both.")
    run = await backend.database.read(runs.get, caller, request.run_id)
    # Runs share their document, and a change through one must not be written over by another.
    async with backend.locks.hold(run.resume.id, backend.settings.model_timeout) as is_held:
        if not is_held:
            message = "That resume is being changed elsewhere; try again."
            raise TailorbirdError(Reason.WRONG_STATE, message)
        if newer := await backend.database.read(_newer_resume, caller, run.id, run.resume.id):
            await review_run(backend, caller, run.id, SYNCED, partial(_change_to, newer))

        async def correct(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
            resume = correct_resume(context.found.resume, request.corrections)
            resume.revision = new_id()
            return await _change_to(resume, context, place, listener)

        name, act = (UNDONE, _undo) if request.undo else (EDITED, correct)
        await review_run(backend, caller, run.id, name, act)


def _newer_resume(db: Connection, caller: Caller, run_id: str, document_id: str) -> Resume | None:
    stored = documents.corrected_resume(db, caller, document_id)
    own = results.resume_of(db, run_id)
    if not (stored and own) or stored == own:
        return None
    # A run may have the same revision, and corrections from the candidate's other files as well.
    return None if stored.revision and stored.revision == own.revision else stored


async def _change_to(
    resume: Resume, context: RunContext, place: ResultId, listener: Listener
) -> StepResult:
    found, rebase = context.found, Rebase(context.found.resume, resume)
    edits = await _checked(context, rebase, rebase.edits(found.edits))
    result = StepResult(resume=resume)
    result.edits.extend(new for old, new in zip(found.edits, edits, strict=True) if new != old)
    await _rejudge(context, rebase, result, listener)
    await scoring.score_original(context, result, listener)
    await profile_edits.add_edits_from_profile(context, result, place.key)
    # A summary, or a line of an answer, is made again. The user's new words are left as they are.
    gone = {edit.id for edit in result.edits if edit.verdict == edit_pb2.VERDICT_SUPERSEDED}
    entry_ids = [
        edit.entry_id
        for edit in applied_edits(found.edits)
        if edit.id in gone and (edit.entry_id in NOT_ENTRIES or edit.HasField("answer"))
    ]
    remade = await _rewritten(context, with_result(found, result), entry_ids, listener)
    result.edits.extend(editing.name_edits(place.key, remade))
    return result


async def _checked(context: RunContext, rebase: Rebase, edits: Sequence[Edit]) -> list[Edit]:
    """What rested on a changed line is checked again. Typed words get a warning, and stay."""
    befores = {edit.id: edit.before for edit in context.found.edits}
    claims = [
        Claim(
            id=edit.id,
            source=edit.before,
            evidence=rebase.evidence(edit),
            rewrite=edit.typed_text or edit.after,
        )
        for edit in (*applied_edits(edits), *unconfirmed_edits(edits))
        if edit.after and (rebase.needs_check(edit) or edit.before != befores[edit.id])
    ]
    workers, request = context.backend.workers, CheckFactsRequest(claims=claims)
    checks = await workers.collect(workers.rewriter.CheckFacts, request) if claims else []
    by_id = {check.claim.id: check for check in checks}

    def as_checked(edit: Edit) -> Edit:
        check = by_id.get(edit.id)
        if edit.decision == edit_pb2.DECISION_RETYPED and check:
            return changed(edit, evidence=check.claim.evidence, findings=check.findings)
        if check and check.supported:
            return changed(edit, evidence=check.claim.evidence)
        return superseded(edit) if check or (edit.after and rebase.needs_check(edit)) else edit

    return list(map(as_checked, edits))


async def _rejudge(
    context: RunContext, rebase: Rebase, result: StepResult, listener: Listener
) -> None:
    """What a model said of a line does not hold for its new words."""
    found, workers = context.found, context.backend.workers
    earlier = found.judgements.judgements
    if ids := [one.requirement_id for one in earlier if rebase.is_changed(one.line_id)]:
        request = JudgeMatchRequest(resume=result.resume, job=found.job, requirement_ids=ids)
        new = (await workers.follow(workers.scorer.JudgeMatch, request, listener)).result
        kept = [one for one in earlier if one.requirement_id not in ids]
        result.judgements.CopyFrom(Judgements(judgements=[*kept, *new.judgements]))
        result.judgements.SetInParent()


async def _rewritten(
    context: RunContext, found: RunResult, entry_ids: Sequence[str], listener: Listener
) -> list[Edit]:
    if not entry_ids:
        return []
    found.after.CopyFrom(await scoring.score(context, found))
    absorb(found, StepResult(advice=await editing.advise(context, found, listener)))
    wanted = {one.entry_id for one in found.advice.suggestions if one.supported}
    return [
        edit
        for entry_id in dict.fromkeys(entry_ids)
        if entry_id in wanted
        for edit in await editing.rewrite_entry(context, found, entry_id, listener)
    ]


async def _undo(context: RunContext, place: ResultId, listener: Listener) -> StepResult:
    """The edits that the change replaced come back, unless they have been decided on since."""
    found, keys = context.found, list(context.results)
    key = _last_change(context.results)
    earlier = sum_up(context.results[one] for one in keys[: keys.index(key)])
    earlier.resume.revision = new_id()
    earlier.resume.last_added_number = found.resume.last_added_number
    rebase, was = Rebase(found.resume, earlier.resume), {edit.id: edit for edit in earlier.edits}
    made = {edit.id: edit for edit in context.results[key].edits}
    result = StepResult(resume=earlier.resume)
    if found.judgements != earlier.judgements:
        result.judgements.CopyFrom(earlier.judgements)
    checked = await _checked(context, rebase, rebase.edits(found.edits))
    for edit, rebased in zip(found.edits, checked, strict=True):
        if made.get(edit.id) == edit:
            result.edits.append(was.get(edit.id) or superseded(edit))
        elif rebased != edit:
            result.edits.append(rebased)
    await scoring.score_original(context, result, listener)
    await profile_edits.add_edits_from_profile(context, result, place.key)
    return result


def _last_change(reached: Mapping[str, StepResult]) -> str:
    changes: list[str] = []
    for key in reached:
        name = ResultId.from_key(key).name
        if name == EDITED:
            changes.append(key)
        elif name in (UNDONE, SYNCED):
            # What came before a change from elsewhere would take that back too.
            del changes[-1 if name == UNDONE else 0 :]
    if not changes:
        message = "This run has no change of the resume left to take back."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    return changes[-1]
