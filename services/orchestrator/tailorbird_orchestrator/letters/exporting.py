"""A stored letter as a file."""

from pathlib import PurePath

from sqlalchemy import Connection

from tailorbird.v1.export_pb2 import Export, ExportOptions
from tailorbird.v1.rewriter_pb2 import RenderLetterRequest
from tailorbird.v1.run_pb2 import Run
from tailorbird_common.resume.edits import apply_edits
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.runs.file_names import application_file_name
from tailorbird_orchestrator.runs.outcome import sum_up
from tailorbird_orchestrator.store import letters, results, runs
from tailorbird_orchestrator.store.schema import Caller


async def export_letter(
    backend: Backend, caller: Caller, letter_id: str, options: ExportOptions
) -> Export:
    run, request = await backend.database.read(_gather, caller, letter_id)
    request.options.CopyFrom(options)
    export = await backend.workers.ask(backend.workers.rewriter.RenderLetter, request)
    # The resume's name, and then what this is, such as Cover-Letter.pdf.
    stem = PurePath(application_file_name(run, export.file.name)).stem
    export.file.name = f"{stem}_{export.file.name}"
    return export


def _gather(db: Connection, caller: Caller, letter_id: str) -> tuple[Run, RenderLetterRequest]:
    letter = letters.get(db, caller, letter_id)
    run = runs.get(db, caller, letter.run_id)
    found = sum_up(results.reached(db, run.id).values())
    return run, RenderLetterRequest(resume=apply_edits(found.resume, found.edits), letter=letter)
