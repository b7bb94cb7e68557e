"""What each step of the graph does. Each asks workers, and returns what it found."""

from contextlib import nullcontext

from tailorbird.v1.document_pb2 import Source
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import Judgements
from tailorbird.v1.progress_pb2 import MAKER_MODEL, Notice, Progress
from tailorbird.v1.rewriter_pb2 import ComposeRequest
from tailorbird.v1.run_pb2 import StepResult
from tailorbird.v1.scorer_pb2 import AnalyzeJobRequest, ApplyCorrectionsRequest, JudgeMatchRequest
from tailorbird_common.background import in_background
from tailorbird_orchestrator.profiles import updating
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.runs.outcome import with_result
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.tailoring import answering, editing, profile_edits, scoring
from tailorbird_orchestrator.tailoring.gaps import analyze_gaps
from tailorbird_orchestrator.tailoring.inheritance import (
    corrected_job,
    edits_to_keep,
    has_submitted_draft,
)
from tailorbird_orchestrator.tailoring.step_context import StepContext
from tailorbird_orchestrator.workers import Listener


async def parse_resume(step: StepContext) -> StepResult:
    backend, lease = step.context.backend, step.context.lease
    source = Source(document_id=lease.run.resume.id)
    resume = await reading.read_resume(backend, lease.caller, source, step, use_model=True)
    taken = await backend.database.write(updating.take_resume, lease, resume)
    lease.run.candidate_id, resume, count = taken
    return StepResult(
        resume=resume, notices=[*resume.notices, *profile_edits.correction_notices(count)]
    )


async def analyze_job(step: StepContext) -> StepResult:
    job, earlier = await _read_posting(step), corrected_job(step.context.inherited)
    if earlier.corrections and earlier.text == job.text:
        workers = step.context.backend.workers
        request = ApplyCorrectionsRequest(job=job, earlier=earlier)
        job = await workers.ask(workers.scorer.ApplyCorrections, request)
    return StepResult(job=job)


async def _read_posting(step: StepContext) -> Job:
    backend, lease = step.context.backend, step.context.lease
    workers = backend.workers
    source = Source(document_id=lease.run.job.id)
    request = await reading.posting_request(backend, lease.caller, source, step, use_model=True)
    scorer = await step.context.scorer()
    if cached := await step.cached(reading.analysis_key(lease.caller, request.text, scorer)):
        return cached.job
    async with in_background(_score_meanwhile(step, request)) if scorer.model else nullcontext():
        job = (await workers.follow(workers.scorer.AnalyzeJob, request, step)).result
    if scorer.model and job.maker != MAKER_MODEL:
        step.cache_key = None
    return job


async def _score_meanwhile(step: StepContext, posting: AnalyzeJobRequest) -> None:
    """Show the code's score while the model reads the posting. The next step scores in any case."""
    context, workers = step.context, step.context.backend.workers
    by_code = AnalyzeJobRequest(name=posting.name, text=posting.text)
    job = (await workers.follow(workers.scorer.AnalyzeJob, by_code, Listener())).result
    await context.has_resume.wait()
    match = await scoring.score(context, with_result(context.found, StepResult(job=job)))
    step.add_event(provisional_match=match)


async def evaluate_match(step: StepContext) -> StepResult:
    context = step.context
    if step.result_id.round > 0:
        return await editing.add_score_and_advice(context, StepResult(), step, is_reviewed=False)
    match = await scoring.score(context, context.found)
    scorer = await context.scorer()
    if not scorer.model:
        if context.lease.run.options.thorough:
            message = "A thorough run needs a model, and TAILORBIRD_MODEL is not set."
            await step.on_progress(Progress(notice=Notice(code="NO_MODEL", message=message)))
        return StepResult(match=match, notices=match.notices)
    step.add_event(provisional_match=match)
    result = StepResult(judgements=await _judge(step, scorer.model))
    match = await scoring.score(context, with_result(context.found, result))
    result.MergeFrom(StepResult(match=match, notices=match.notices))
    return result


async def _judge(step: StepContext, model: str) -> Judgements:
    """The model judges a pair once, so that the score is stable and rescoring is code alone."""
    found, caller = step.context.found, step.context.lease.caller
    request = JudgeMatchRequest(resume=found.resume, job=found.job)
    if cached := await step.cached(digest("judge", caller.tenant, caller.user, request, model)):
        return cached.judgements
    workers = step.context.backend.workers
    judgements = (await workers.follow(workers.scorer.JudgeMatch, request, step)).result
    if not judgements.judgements:
        step.cache_key = None
    return judgements


async def deep_gap_analyze(step: StepContext) -> StepResult:
    found, workers = step.context.found, step.context.backend.workers
    analysis = await analyze_gaps(workers, found.resume, found.job, found.before, step)
    return StepResult(gap_analysis=analysis)


async def generate_suggestions(step: StepContext) -> StepResult:
    context = step.context
    if step.result_id.round > 1:
        # The last evaluation has already found what is still unmet.
        return StepResult(advice=context.found.advice)
    make_plan = not has_submitted_draft(context.inherited)
    result = await profile_edits.edits_from_profile(context, step.result_id.key)
    found = with_result(context.found, result)
    result.advice.CopyFrom(await editing.advise(context, found, step, make_plan=make_plan))
    result.notices.extend(profile_edits.answer_notices(len(result.advice.outcomes)))
    return result


async def rewrite_sections(step: StepContext) -> StepResult:
    context, result_id = step.context, step.result_id
    edits = await editing.rewrite_entry(context, context.found, result_id.entry_id, step)
    return StepResult(edits=editing.assign_ids_and_decisions(context, result_id.key, edits))


async def compose_final(step: StepContext) -> StepResult:
    context, workers = step.context, step.context.backend.workers
    found = context.found
    request = ComposeRequest(
        tailoring=await editing.build_tailoring(context, found),
        original=await editing.original_docx(context, found),
    )
    composed = (await workers.follow(workers.rewriter.Compose, request, step)).result
    own = edits_to_keep(context.inherited, found)
    own_ids = {edit.id for edit in own}
    new = (edit for edit in composed.edits if edit.id not in own_ids)
    edits = editing.assign_ids_and_decisions(context, step.result_id.key, new)
    edits += [edit for edit in own if not answering.is_outdated(edit, request.tailoring.answers)]
    if any(answering.is_outdated(e, request.tailoring.answers) for e in request.tailoring.edits):
        # An inherited step was done before the answer changed.
        redone = await answering.apply_answers(context, StepResult(edits=edits), step)
        edits += editing.name_edits(f"{step.result_id.key}/answers", redone)
    is_drafted = any(edit.maker == MAKER_MODEL for edit in found.edits)
    if found.edits and not (edits or is_drafted or context.inherited):
        # Nothing has changed since the last evaluation.
        return StepResult(match=found.after, advice=found.advice)
    return await editing.add_score_and_advice(context, StepResult(edits=edits), step)
