"""What is stored for a user, as files that a person can open."""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

from sqlalchemy import Column, Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.applications_pb2 import Application
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.export_pb2 import EXPORT_FORMAT_PDF, Export, ExportOptions
from tailorbird.v1.interview_pb2 import INTERVIEW_STATE_ENDED, Interview
from tailorbird.v1.interviewer_pb2 import RenderPaperRequest
from tailorbird.v1.letters_pb2 import LetterKind
from tailorbird.v1.rewriter_pb2 import RenderRequest
from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED, Run
from tailorbird_orchestrator.applications.spreadsheet import every_application, to_csv
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.runs.file_names import application_file_name, name_from, safe_name
from tailorbird_orchestrator.runs.outcome import sum_up
from tailorbird_orchestrator.store import applications, interviews, letters, pages, results, schema
from tailorbird_orchestrator.store.interview_tables import interviews as interview_table
from tailorbird_orchestrator.store.schema import Caller

Files = AsyncIterator[tuple[str, bytes]]

_NOT_WRITTEN = "not-written.txt"


class ReadableFiles:
    """What a worker cannot write out is listed, so that the rest can still be taken away."""

    def __init__(self, backend: Backend, user: Caller) -> None:
        self._backend = backend
        self._database = backend.database
        self._user = user
        self._failures: list[str] = []
        self._outage = ""

    async def each(self) -> Files:
        """Each file's path and content."""
        for files in (self._applications(), self._runs(), self._interviews()):
            async for file in files:
                yield file
        if self._failures:
            heading = "These could not be written out. What they hold is in the .jsonl files."
            yield _NOT_WRITTEN, "\n".join([heading, *self._failures, ""]).encode()

    async def _applications(self) -> Files:
        found: list[Application] = []
        async for one in every_application(self._database, self._user):
            folder = f"applications/{name_from(one.company, one.title, one.id)}"
            for name, text in {"posting": one.posting_text, "notes": one.notes}.items():
                if text:
                    yield f"{folder}/{name}.txt", text.encode()
            for number, sent in enumerate(one.sent_files, 1):
                if file := await self._attempt(folder, partial(self._sent, one.id, sent.id)):
                    yield f"{folder}/sent-{number}/{file.name}", file.content
            one.ClearField("posting_text")
            found.append(one)
        if found:
            table = to_csv(found)
            yield table.name, table.content

    async def _runs(self) -> Files:
        async for run in self._every(schema.runs.c.run):
            if run.state != RUN_STATE_SUCCEEDED:
                continue
            folder = f"runs/{name_from(run.company, run.job_title, run.id)}"
            if file := await self._render(folder, partial(self._resume, run)):
                yield f"{folder}/{application_file_name(run, file.name)}", file.content
            written = await self._database.read(letters.of_run, self._user, run.id)
            for number, letter in enumerate(reversed(written), 1):
                kind = LetterKind.Name(letter.kind).removeprefix("LETTER_KIND_").lower()
                text = "\n\n".join(filter(None, (letter.options.question, letter.text)))
                yield f"{folder}/{kind}-{number}.txt", text.encode()

    async def _interviews(self) -> Files:
        async for one in self._every(interview_table.c.interview):
            if one.state == INTERVIEW_STATE_ENDED:
                folder = f"interviews/{name_from(one.company, one.title, one.id)}"
                if file := await self._render(folder, partial(self._report, one.id)):
                    yield f"{folder}/{safe_name(file.name)}", file.content

    async def _sent(self, application_id: str, file_id: str) -> Export:
        named = (self._user, application_id, file_id)
        return Export(file=await self._database.read(applications.sent_file, *named))

    async def _resume(self, run: Run) -> Export:
        run.result.CopyFrom(sum_up((await self._database.read(results.reached, run.id)).values()))
        request = RenderRequest(
            resume=run.result.resume,
            edits=run.result.edits,
            options=ExportOptions(format=EXPORT_FORMAT_PDF),
            photo=await reading.read_photo(self._backend, self._user, run),
        )
        return await self._backend.workers.ask(self._backend.workers.rewriter.Render, request)

    async def _report(self, interview_id: str) -> Export:
        def whole(db: Connection) -> Interview:
            return interviews.get(db, self._user, interview_id)

        interview, workers = await self._database.read(whole), self._backend.workers
        request = RenderPaperRequest(interview=interview, format=EXPORT_FORMAT_PDF)
        return await workers.ask(workers.interviewer.RenderPaper, request)

    async def _render(self, folder: str, make: Callable[[], Awaitable[Export]]) -> File | None:
        # Each further call to a worker that is away would wait as long.
        if self._outage:
            self._failures.append(f"{folder}: {self._outage}")
            return None
        return await self._attempt(folder, make)

    async def _attempt(self, folder: str, make: Callable[[], Awaitable[Export]]) -> File | None:
        try:
            return (await make()).file
        except TailorbirdError as error:
            self._failures.append(f"{folder}: {error.message}")
            if error.reason in (Reason.UNAVAILABLE, Reason.TIMED_OUT):
                self._outage = error.message
            return None

    async def _every(self, column: Column[Any]) -> AsyncIterator[Any]:
        token = ""
        while True:
            found, token = await self._database.read(pages.page, column, self._user, 0, token)
            for one in found:
                yield one
            if not token:
                return
