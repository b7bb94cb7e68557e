"""Having the workers read a caller's resumes and postings."""

from collections.abc import Sequence

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File, Source
from tailorbird.v1.job_pb2 import Job, JobCorrection
from tailorbird.v1.parser_pb2 import ExtractTextRequest, ParseResumeRequest, ReadPhotoRequest
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import Run
from tailorbird.v1.scorer_pb2 import (
    AnalyzeJobRequest,
    ApplyCorrectionsRequest,
    DescribeScorerResponse,
)
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.requests.sources import check_source, files_of, name_of, resume_file
from tailorbird_orchestrator.store import documents
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.workers import Listener, Workers


async def read_resume(
    backend: Backend, caller: Caller, source: Source, listener: Listener, *, use_model: bool
) -> Resume:
    """As the user corrected it, if they have."""
    check_source(source, "resume")
    database, workers = backend.database, backend.workers
    document_id = documents.describe(caller, source).id
    if corrected := await database.read(documents.corrected_resume, caller, document_id):
        return corrected
    file = resume_file(await database.read(documents.content, caller, source))
    request = ParseResumeRequest(file=file, use_model=use_model)
    return (await workers.follow(workers.parser.ParseResume, request, listener)).result


async def posting_request(
    backend: Backend, caller: Caller, source: Source, listener: Listener, *, use_model: bool
) -> AnalyzeJobRequest:
    check_source(source, "posting")
    workers = backend.workers
    posting = await backend.database.read(documents.content, caller, source)
    request = ExtractTextRequest(files=files_of(posting))
    text = (await workers.follow(workers.parser.ExtractText, request, listener)).result
    return AnalyzeJobRequest(name=name_of(posting), text=text, use_model=use_model)


async def correct_job(workers: Workers, job: Job, corrections: Sequence[JobCorrection]) -> Job:
    if not corrections:
        raise TailorbirdError(Reason.BAD_REQUEST, "The request has no corrections.")
    request = ApplyCorrectionsRequest(job=job, corrections=corrections)
    return await workers.ask(workers.scorer.ApplyCorrections, request)


def analysis_key(caller: Caller, text: str, scorer: DescribeScorerResponse) -> str:
    return digest("job", caller.tenant, text, scorer.model, scorer.analyzer_version)


async def read_photo(backend: Backend, caller: Caller, run: Run) -> bytes:
    """It is read for each export, so that it is kept nowhere but in the user's file."""
    if not run.result.resume.picture_count:
        return b""
    source, workers = Source(document_id=run.resume.id), backend.workers
    file = resume_file(await backend.database.read(documents.content, caller, source))
    return (await workers.ask(workers.parser.ReadPhoto, ReadPhotoRequest(file=file))).photo


async def editable_original(
    backend: Backend, caller: Caller, run: Run, resume: Resume
) -> File | None:
    """The user's own file, if edits can be written into it."""
    if resume.source_format != "docx":
        return None
    source = Source(document_id=run.resume.id)
    return resume_file(await backend.database.read(documents.content, caller, source))
