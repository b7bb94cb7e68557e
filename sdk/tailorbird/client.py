"""The client for code that blocks. async_client.py is its twin."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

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
from tailorbird.transport import open_channel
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


class Client(Connection):
    """A connection to an orchestrator. Every failure is a TailorbirdError."""

    @cached_property
    def _channel(self) -> grpc.Channel:
        return open_channel(self.target, self.tls)

    @cached_property
    def rpc(self) -> OrchestratorServiceStub:
        """Every method about runs, for `call` and `stream`."""
        return OrchestratorServiceStub(self._channel)

    @cached_property
    def interview_rpc(self) -> InterviewServiceStub:
        return InterviewServiceStub(self._channel)

    @cached_property
    def account_rpc(self) -> AccountServiceStub:
        return AccountServiceStub(self._channel)

    @cached_property
    def candidate_rpc(self) -> CandidateServiceStub:
        return CandidateServiceStub(self._channel)

    @cached_property
    def application_rpc(self) -> ApplicationServiceStub:
        return ApplicationServiceStub(self._channel)

    @cached_property
    def letter_rpc(self) -> LetterServiceStub:
        return LetterServiceStub(self._channel)

    def start(
        self,
        resume: Sourceable,
        job: Sourceable,
        *,
        options: RunOptions | None = None,
        request_id: str = "",
    ) -> "RunHandle":
        request = create_run_request(resume, job, options, request_id)
        return self.run(self.call(self.rpc.CreateRun, request).id)

    def run(self, run_id: str) -> "RunHandle":
        return RunHandle(self, run_id)

    def runs(self, page_size: int = 0, **filters: Any) -> Iterator[Run]:
        """`filters` are fields of ListRunsRequest, such as `labels`."""
        request = api.ListRunsRequest(page_size=page_size, **filters)
        for page in self.pages(self.rpc.ListRuns, request):
            yield from page.runs

    def interviews(self, page_size: int = 0) -> Iterator[Interview]:
        request = ListInterviewsRequest(page_size=page_size)
        for page in self.pages(self.interview_rpc.ListInterviews, request):
            yield from page.interviews

    def upload(self, source: Sourceable) -> Document:
        request = api.CreateDocumentRequest(source=to_source(source))
        return self.call(self.rpc.CreateDocument, request)

    def correct_job(self, job: Job, *corrections: JobCorrection) -> Job:
        """For a job that ReadJob returned, before it is compared. Nothing is stored."""
        request = api.CorrectJobRequest(job=job, corrections=corrections)
        return self.call(self.rpc.CorrectJob, request)

    def call(
        self, method: "grpc.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response:
        with self._calling() as options:
            return method(request, **options)

    def stream(
        self,
        method: "grpc.UnaryStreamMultiCallable[Request, Response]",
        request: Request,
        *,
        has_deadline: bool = True,
    ) -> Iterator[Response]:
        with self._calling(has_deadline=has_deadline) as options:
            responses = method(request, **options)
            try:
                yield from responses
            finally:
                responses.cancel()

    def close(self) -> None:
        self._channel.close()

    def pages(self, method: Any, request: Any) -> Iterator[Any]:
        """Every page of a List method."""
        while True:
            yield (page := self.call(method, request))
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@dataclass(frozen=True)
class RunHandle:
    client: Client
    id: str

    def events(self, after: int = 0) -> Iterator[Event]:
        """Each event once and in order, until the run ends. It reconnects by itself."""
        request = api.WatchRunRequest(run_id=self.id, after_sequence=after)
        backoff = Backoff(self.client.reconnect_seconds)
        while True:
            try:
                watch = self.client.stream(self.client.rpc.WatchRun, request, has_deadline=False)
                for event in watch:
                    request.after_sequence = event.sequence
                    backoff.reset()
                    yield event
                return
            except TailorbirdError as error:
                time.sleep(backoff.pause_after(error))

    def result(self) -> Run:
        """Wait for the run to succeed. One that fails or is cancelled raises its error."""
        if (run := self.get()).HasField("end_time"):
            return succeeded(run)
        for _ in self.events():
            pass
        return succeeded(self.get())

    def get(self) -> Run:
        return self.client.call(self.client.rpc.GetRun, api.GetRunRequest(run_id=self.id))

    def prompt(self) -> str:
        """One text that asks any chat to tailor the resume, with personal details masked."""
        request = api.GetPromptRequest(run_id=self.id)
        return self.client.call(self.client.rpc.GetPrompt, request).text

    def submit_draft(self, draft: Sourceable | ResumeDraft) -> Run:
        """Check a chat's reply, a rewritten resume or a ResumeDraft, and make edits of it.

        They replace the earlier edits, apart from what the user typed or answered.
        """
        return self.client.call(self.client.rpc.SubmitDraft, draft_request(self.id, draft))

    def answer(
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
        return self.client.call(self.client.rpc.AnswerQuestions, request)

    def decide(self, edit_id: str, *, accept: bool) -> Run:
        """Accepting a doubtful, offered or withdrawn edit confirms it."""
        request = api.DecideEditsRequest(run_id=self.id)
        decision = DECISION_ACCEPTED if accept else DECISION_REJECTED
        request.decisions.add(edit_id=edit_id, decision=decision)
        return self.client.call(self.client.rpc.DecideEdits, request)

    def correct(self, *corrections: JobCorrection) -> Run:
        """Correct how the posting was read. Both scores follow."""
        request = api.CorrectRunRequest(run_id=self.id, corrections=corrections)
        return self.client.call(self.client.rpc.CorrectRun, request)

    def settle(self, requirement_id: str, *, shown: bool | None) -> Run:
        """Say whether the nearest line of a perhaps shows it. None takes that back."""
        request = settle_request(self.id, requirement_id, shown)
        return self.client.call(self.client.rpc.SettleGaps, request)

    def export(self, extension: str, options: ExportOptions | None = None) -> Export:
        """As "docx", "pdf", "md", "txt" or "json"."""
        request = api.ExportRunRequest(run_id=self.id, options=export_options(extension, options))
        return self.client.call(self.client.rpc.ExportRun, request)

    def cancel(self) -> Run:
        return self.client.call(self.client.rpc.CancelRun, api.CancelRunRequest(run_id=self.id))

    def delete(self) -> None:
        self.client.call(self.client.rpc.DeleteRun, api.DeleteRunRequest(run_id=self.id))
