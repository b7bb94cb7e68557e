"""The client for asyncio. client.py is its twin."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import grpc

from tailorbird._shared import (
    Backoff,
    Connection,
    Request,
    Response,
    answer_request,
    create_run_request,
    draft_request,
    export_options,
    settle_request,
    succeeded,
)
from tailorbird.errors import TailorbirdError
from tailorbird.sources import Sourceable, to_source
from tailorbird.transport import open_async_channel
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.account_pb2_grpc import AccountServiceStub
from tailorbird.v1.applications_pb2_grpc import ApplicationServiceStub
from tailorbird.v1.candidates_pb2_grpc import CandidateServiceStub
from tailorbird.v1.document_pb2 import Document
from tailorbird.v1.draft_pb2 import ResumeDraft
from tailorbird.v1.edit_pb2 import DECISION_ACCEPTED, DECISION_REJECTED, REPLY_UNSPECIFIED, Reply
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.export_pb2 import Export, ExportOptions
from tailorbird.v1.interview_pb2 import Interview
from tailorbird.v1.interviews_pb2 import ListInterviewsRequest
from tailorbird.v1.interviews_pb2_grpc import InterviewServiceStub
from tailorbird.v1.job_pb2 import Job, JobCorrection
from tailorbird.v1.letters_pb2_grpc import LetterServiceStub
from tailorbird.v1.orchestrator_pb2_grpc import OrchestratorServiceStub
from tailorbird.v1.run_pb2 import Run, RunOptions

if TYPE_CHECKING:
    from tailorbird.v1.account_pb2_grpc import AccountServiceAsyncStub
    from tailorbird.v1.applications_pb2_grpc import ApplicationServiceAsyncStub
    from tailorbird.v1.candidates_pb2_grpc import CandidateServiceAsyncStub
    from tailorbird.v1.interviews_pb2_grpc import InterviewServiceAsyncStub
    from tailorbird.v1.letters_pb2_grpc import LetterServiceAsyncStub
    from tailorbird.v1.orchestrator_pb2_grpc import OrchestratorServiceAsyncStub


class AsyncClient(Connection):
    """A connection to an orchestrator. Every failure is a TailorbirdError."""

    @cached_property
    def _channel(self) -> grpc.aio.Channel:
        return open_async_channel(self.target, self.tls)

    @cached_property
    def rpc(self) -> "OrchestratorServiceAsyncStub":
        """Every method about runs, for `call` and `stream`."""
        return OrchestratorServiceStub(self._channel)

    @cached_property
    def interview_rpc(self) -> "InterviewServiceAsyncStub":
        return InterviewServiceStub(self._channel)

    @cached_property
    def account_rpc(self) -> "AccountServiceAsyncStub":
        return AccountServiceStub(self._channel)

    @cached_property
    def candidate_rpc(self) -> "CandidateServiceAsyncStub":
        return CandidateServiceStub(self._channel)

    @cached_property
    def application_rpc(self) -> "ApplicationServiceAsyncStub":
        return ApplicationServiceStub(self._channel)

    @cached_property
    def letter_rpc(self) -> "LetterServiceAsyncStub":
        return LetterServiceStub(self._channel)

    async def start(
        self,
        resume: Sourceable,
        job: Sourceable,
        *,
        options: RunOptions | None = None,
        request_id: str = "",
    ) -> "AsyncRunHandle":
        request = create_run_request(resume, job, options, request_id)
        return self.run((await self.call(self.rpc.CreateRun, request)).id)

    def run(self, run_id: str) -> "AsyncRunHandle":
        return AsyncRunHandle(self, run_id)

    async def runs(self, page_size: int = 0, **filters: Any) -> AsyncIterator[Run]:
        request = api.ListRunsRequest(page_size=page_size, **filters)
        async for page in self.pages(self.rpc.ListRuns, request):
            for run in page.runs:
                yield run

    async def interviews(self, page_size: int = 0) -> AsyncIterator[Interview]:
        request = ListInterviewsRequest(page_size=page_size)
        async for page in self.pages(self.interview_rpc.ListInterviews, request):
            for interview in page.interviews:
                yield interview

    async def upload(self, source: Sourceable) -> Document:
        request = api.CreateDocumentRequest(source=to_source(source))
        return await self.call(self.rpc.CreateDocument, request)

    async def correct_job(self, job: Job, *corrections: JobCorrection) -> Job:
        """For a job that ReadJob returned, before it is compared. Nothing is stored."""
        request = api.CorrectJobRequest(job=job, corrections=corrections)
        return await self.call(self.rpc.CorrectJob, request)

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response:
        with self._calling() as options:
            return await method(request, **options)

    async def stream(
        self,
        method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]",
        request: Request,
        *,
        has_deadline: bool = True,
    ) -> AsyncIterator[Response]:
        with self._calling(has_deadline=has_deadline) as options:
            responses = method(request, **options)
            try:
                async for response in responses:
                    yield response
            finally:
                responses.cancel()

    async def close(self) -> None:
        await self._channel.close()

    async def pages(self, method: Any, request: Any) -> AsyncIterator[Any]:
        """Every page of a List method."""
        while True:
            yield (page := await self.call(method, request))
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


@dataclass(frozen=True)
class AsyncRunHandle:
    client: AsyncClient
    id: str

    async def events(self, after: int = 0) -> AsyncIterator[Event]:
        """Each event once and in order, until the run ends. It reconnects by itself."""
        request = api.WatchRunRequest(run_id=self.id, after_sequence=after)
        backoff = Backoff(self.client.reconnect_seconds)
        while True:
            try:
                watch = self.client.stream(self.client.rpc.WatchRun, request, has_deadline=False)
                async for event in watch:
                    request.after_sequence = event.sequence
                    backoff.reset()
                    yield event
                return
            except TailorbirdError as error:
                await asyncio.sleep(backoff.pause_after(error))

    async def result(self) -> Run:
        """Wait for the run to succeed. One that fails or is cancelled raises its error."""
        if (run := await self.get()).HasField("end_time"):
            return succeeded(run)
        async for _ in self.events():
            pass
        return succeeded(await self.get())

    async def get(self) -> Run:
        return await self.client.call(self.client.rpc.GetRun, api.GetRunRequest(run_id=self.id))

    async def prompt(self) -> str:
        """One text that asks any chat to tailor the resume, with personal details masked."""
        request = api.GetPromptRequest(run_id=self.id)
        return (await self.client.call(self.client.rpc.GetPrompt, request)).text

    async def submit_draft(self, draft: Sourceable | ResumeDraft) -> Run:
        """Check a chat's reply, a rewritten resume or a ResumeDraft, and make edits of it.

        They replace the earlier edits, apart from what the user typed or answered.
        """
        return await self.client.call(self.client.rpc.SubmitDraft, draft_request(self.id, draft))

    async def answer(
        self,
        question_id: str,
        reply: Reply.ValueType = REPLY_UNSPECIFIED,
        text: str = "",
        *,
        entry_id: str | None = "",
        choice: str = "",
    ) -> Run:
        """It belongs to the question's entry, to `entry_id`, or with None to no entry.

        A yes to "A or B" names its `choice`.
        """
        request = answer_request(self.id, question_id, reply, text, entry_id, choice)
        return await self.client.call(self.client.rpc.AnswerQuestions, request)

    async def decide(self, edit_id: str, *, accept: bool) -> Run:
        """Accepting a doubtful, offered or withdrawn edit confirms it."""
        request = api.DecideEditsRequest(run_id=self.id)
        decision = DECISION_ACCEPTED if accept else DECISION_REJECTED
        request.decisions.add(edit_id=edit_id, decision=decision)
        return await self.client.call(self.client.rpc.DecideEdits, request)

    async def correct(self, *corrections: JobCorrection) -> Run:
        """Correct how the posting was read. Both scores follow."""
        request = api.CorrectRunRequest(run_id=self.id, corrections=corrections)
        return await self.client.call(self.client.rpc.CorrectRun, request)

    async def settle(self, requirement_id: str, *, shown: bool | None) -> Run:
        """Say whether the nearest line of a perhaps shows it. None takes that back."""
        request = settle_request(self.id, requirement_id, shown)
        return await self.client.call(self.client.rpc.SettleGaps, request)

    async def export(self, extension: str, options: ExportOptions | None = None) -> Export:
        """As "docx", "pdf", "md", "txt" or "json"."""
        request = api.ExportRunRequest(run_id=self.id, options=export_options(extension, options))
        return await self.client.call(self.client.rpc.ExportRun, request)

    async def cancel(self) -> Run:
        return await self.client.call(
            self.client.rpc.CancelRun, api.CancelRunRequest(run_id=self.id)
        )

    async def delete(self) -> None:
        await self.client.call(self.client.rpc.DeleteRun, api.DeleteRunRequest(run_id=self.id))
