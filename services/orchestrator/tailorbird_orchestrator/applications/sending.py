"""Marking an application as sent, which writes its files again and keeps them."""

from hashlib import sha256
from pathlib import PurePath

from tailorbird.sources import check_size
from tailorbird.v1 import applications_pb2 as api
from tailorbird.v1.applications_pb2 import SentFile
from tailorbird.v1.export_pb2 import EXPORT_FORMAT_PDF, Export, ExportOptions
from tailorbird.v1.orchestrator_pb2 import ExportRunRequest
from tailorbird.v1.progress_pb2 import Notice
from tailorbird_orchestrator.applications import records
from tailorbird_orchestrator.applications.fields import check_date
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.letters.exporting import export_letter
from tailorbird_orchestrator.runs.file_names import safe_name
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tailorbird_orchestrator.store import applications
from tailorbird_orchestrator.store.names import new_id, not_found
from tailorbird_orchestrator.store.schema import Caller


async def mark_sent(
    backend: Backend, runs: Lifecycle, caller: Caller, request: api.MarkSentRequest
) -> list[Notice]:
    """All are written out before any is stored, so a failure marks nothing."""
    application = await backend.database.read(records.read, caller, request.application_id)
    _check(request, application)
    made = []
    if request.run_id:
        options = _complete(request.options)
        export = await runs.export(caller, ExportRunRequest(run_id=request.run_id, options=options))
        resume = _describe(api.SENT_FILE_KIND_RESUME, export, request.name, options)
        run = next(run for run in application.runs if run.id == request.run_id)
        if run.HasField("score_after"):
            resume.score = run.score_after
        made.append((resume, export))
    for letter in request.letters:
        options = _complete(letter.options)
        if not letter.HasField("options"):
            options.theme, options.paper = request.options.theme, request.options.paper
        export = await export_letter(backend, caller, letter.letter_id, options)
        made.append((_describe(api.SENT_FILE_KIND_LETTER, export, letter.name, options), export))
    for export in (Export(file=file) for file in request.files):
        made.append((_describe(api.SENT_FILE_KIND_OWN, export), export))
    files = [(sent, export.file.content) for sent, export in made]
    await backend.database.write(applications.add_sent, caller, request, files)
    return [notice for _, export in made for notice in export.notices]


def _check(request: api.MarkSentRequest, application: api.Application) -> None:
    check_date("today", request.today)
    check_date("follow_up_date", request.follow_up_date)
    applications.check_file_count(bool(request.run_id) + len(request.letters) + len(request.files))
    if request.run_id and all(run.id != request.run_id for run in application.runs):
        raise not_found("run of this application", request.run_id)
    for letter in request.letters:
        if all(own.id != letter.letter_id for own in application.letters):
            raise not_found("letter of this application", letter.letter_id)
    for file in request.files:
        check_size(file)


def _complete(given: ExportOptions) -> ExportOptions:
    options = ExportOptions(format=EXPORT_FORMAT_PDF)
    options.MergeFrom(given)
    options.preview = False
    return options


def _describe(
    kind: api.SentFileKind.ValueType,
    export: Export,
    stem: str = "",
    options: ExportOptions | None = None,
) -> SentFile:
    file, suffix = export.file, PurePath(export.file.name).suffix
    sent = SentFile(
        id=new_id(),
        kind=kind,
        name=safe_name(stem.removesuffix(suffix) + suffix if stem.strip() else file.name),
        size_bytes=len(file.content),
        digest=sha256(file.content).hexdigest(),
        options=options,
    )
    sent.create_time.GetCurrentTime()
    return sent
