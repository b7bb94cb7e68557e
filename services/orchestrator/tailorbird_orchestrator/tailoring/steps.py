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
from tailorbird_orchestrator.profiles import learning
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.runs.outcome import with_result
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.tailoring import answering, drawing, editing, scoring
from tailorbird_orchestrator.tailoring.gaps import analyze_gaps
from tailorbird_orchestrator.tailoring.inheritance import (
    corrected_job,
    edits_to_keep,
    has_submitted_draft,
)
from tailorbird_orchestrator.tailoring.stage import StepContext
from tailorbird_orchestrator.workers import Listener


async def parse_resume(step: StepContext) -> StepResult:
    backend, lease = step.journal.backend, step.journal.lease
    source = Source(document_id=lease.run.resume.id)
    resume = await reading.read_resume(backend, lease.caller, source, step, use_model=True)
    taken = await backend.database.write(learning.take_resume, lease, resume)
    lease.run.candidate_id, resume, count = taken
    return StepResult(resume=resume, notices=[*resume.notices, *drawing.tell_of_corrections(count)])


async def analyze_job(step: StepContext) -> StepResult:
    job, earlier = await _read_posting(step), corrected_job(step.journal.inherited)
    if earlier.corrections and earlier.text == job.text:
        workers = step.journal.backend.workers
        request = ApplyCorrectionsRequest(job=job, earlier=earlier)
        job = await workers.ask(workers.scorer.ApplyCorrections, request)
    return StepResult(job=job)


async def _read_posting(step: StepContext) -> Job:
    backend, lease = step.journal.backend, step.journal.lease
    workers = backend.workers
    source = Source(document_id=lease.run.job.id)
    request = await reading.posting_request(backend, lease.caller, source, step, use_model=True)
    scorer = await step.journal.scorer()
    if cached := await step.cached(reading.analysis_key(lease.caller, request.text, scorer)):
        return cached.job
    async with in_background(_score_meanwhile(step, request)) if scorer.model else nullcontext():
        job = (await workers.follow(workers.scorer.AnalyzeJob, request, step)).result
    if scorer.model and job.maker != MAKER_MODEL:
        step.cache_key = None
    return job


async def _score_meanwhile(step: StepContext, posting: AnalyzeJobRequest) -> None:
    """Show the code's score while the model reads the posting. The next step scores in any case."""
    journal, workers = step.journal, step.journal.backend.workers
    by_code = AnalyzeJobRequest(name=posting.name, text=posting.text)
    job = (await workers.follow(workers.scorer.AnalyzeJob, by_code, Listener())).result
    await journal.has_resume.wait()
    match = await scoring.score(journal, with_result(journal.found, StepResult(job=job)))
    step.add_event(provisional_match=match)


async def evaluate_match(step: StepContext) -> StepResult:
    journal = step.journal
    if step.place.round > 0:
        return await editing.take_stock(journal, StepResult(), step, is_reviewed=False)
    match = await scoring.score(journal, journal.found)
    scorer = await journal.scorer()
    if not scorer.model:
        if journal.lease.run.options.thorough:
            message = "A thorough run needs a model, and TAILORBIRD_MODEL is not set."
            await step.hear(Progress(notice=Notice(code="NO_MODEL", message=message)))
        return StepResult(match=match, notices=match.notices)
    step.add_event(provisional_match=match)
    result = StepResult(judgements=await _judge(step, scorer.model))
    match = await scoring.score(journal, with_result(journal.found, result))
    result.MergeFrom(StepResult(match=match, notices=match.notices))
    return result


async def _judge(step: StepContext, model: str) -> Judgements:
    """The model judges a pair once, so that the score is stable and rescoring is code alone."""
    found, caller = step.journal.found, step.journal.lease.caller
    request = JudgeMatchRequest(resume=found.resume, job=found.job)
    if cached := await step.cached(digest("judge", caller.tenant, caller.user, request, model)):
        return cached.judgements
    workers = step.journal.backend.workers
    judgements = (await workers.follow(workers.scorer.JudgeMatch, request, step)).result
    if not judgements.judgements:
        step.cache_key = None
    return judgements


async def deep_gap_analyze(step: StepContext) -> StepResult:
    found, workers = step.journal.found, step.journal.backend.workers
    analysis = await analyze_gaps(workers, found.resume, found.job, found.before, step)
    return StepResult(gap_analysis=analysis)


async def generate_suggestions(step: StepContext) -> StepResult:
    journal = step.journal
    if step.place.round > 1:
        # The last evaluation has already found what is still unmet.
        return StepResult(advice=journal.found.advice)
    make_plan = not has_submitted_draft(journal.inherited)
    result = await drawing.draw_edits(journal, step.place.key)
    found = with_result(journal.found, result)
    result.advice.CopyFrom(await editing.advise(journal, found, step, make_plan=make_plan))
    result.notices.extend(drawing.tell_of_answers(len(result.advice.outcomes)))
    return result


async def rewrite_sections(step: StepContext) -> StepResult:
    journal, place = step.journal, step.place
    edits = await editing.rewrite_entry(journal, journal.found, place.entry_id, step)
    return StepResult(edits=editing.adopt(journal, place.key, edits))


async def compose_final(step: StepContext) -> StepResult:
    journal, workers = step.journal, step.journal.backend.workers
    found = journal.found
    request = ComposeRequest(
        tailoring=await editing.describe(journal, found),
        original=await editing.original_docx(journal, found),
    )
    composed = (await workers.follow(workers.rewriter.Compose, request, step)).result
    own = edits_to_keep(journal.inherited, found)
    own_ids = {edit.id for edit in own}
    new = (edit for edit in composed.edits if edit.id not in own_ids)
    edits = editing.adopt(journal, step.place.key, new)
    edits += [edit for edit in own if not answering.is_outdated(edit, request.tailoring.answers)]
    if any(answering.is_outdated(e, request.tailoring.answers) for e in request.tailoring.edits):
        # An inherited step was done before the answer changed.
        redone = await answering.work_in(journal, StepResult(edits=edits), step)
        edits += editing.name_edits(f"{step.place.key}/answers", redone)
    is_drafted = any(edit.maker == MAKER_MODEL for edit in found.edits)
    if found.edits and not (edits or is_drafted or journal.inherited):
        # Nothing has changed since the last evaluation.
        return StepResult(match=found.after, advice=found.advice)
    return await editing.take_stock(journal, StepResult(edits=edits), step)
