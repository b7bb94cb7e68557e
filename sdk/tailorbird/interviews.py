"""Taking an interview, for code that blocks."""

import time
import uuid
from collections.abc import Callable
from typing import Self

import grpc

from tailorbird._shared import Backoff, Request, export_options
from tailorbird.client import Client
from tailorbird.errors import TailorbirdError
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.interview_pb2 import (
    INTENT_UNSPECIFIED,
    POINT_OUTCOME_MADE,
    Intent,
    Interview,
    PointOutcome,
    Remark,
)

OnRemark = Callable[[Remark], object]


class InterviewHandle:
    """Each call returns when it is the candidate's turn, or the interview has ended.

    `on_remark` gets each remark once and in order. A dropped connection is made again.
    """

    def __init__(self, client: Client, on_remark: OnRemark | None = None) -> None:
        self.client = client
        # As it stood after the last call.
        self.interview = Interview()
        self._on_remark = on_remark
        self._last_sequence = 0

    def start(
        self, intake: api.Intake, questions: int = 0, *, candidate: str = "", request_id: str = ""
    ) -> Self:
        request = api.StartInterviewRequest(
            intake=intake,
            question_count=questions,
            candidate_id=candidate,
            request_id=request_id or uuid.uuid4().hex,
        )
        self._follow(self.client.interview_rpc.StartInterview, request)
        return self

    def take_up(self, interview_id: str) -> Self:
        request = api.WatchInterviewRequest(interview_id=interview_id)
        self._follow(self.client.interview_rpc.WatchInterview, request)
        return self

    @property
    def is_waiting(self) -> bool:
        return bool(self.interview.awaited_sequence)

    def answer(self, text: str = "", intent: Intent.ValueType = INTENT_UNSPECIFIED) -> list[Remark]:
        """The reply as it was stored, and what the interviewer said to it."""
        request = api.SubmitAnswerRequest(
            interview_id=self.interview.id,
            reply_to=self.interview.awaited_sequence,
            text=text,
            intent=intent,
        )
        return self._follow(self.client.interview_rpc.SubmitAnswer, request)

    def end(self) -> Interview:
        request = api.EndInterviewRequest(interview_id=self.interview.id)
        self.interview = self.client.call(self.client.interview_rpc.EndInterview, request)
        return self.interview

    def dispute(
        self, question: int, mark: int, outcome: PointOutcome.ValueType = POINT_OUTCOME_MADE
    ) -> Interview:
        """Overrule a mark of an ended interview. Both numbers count from 1."""
        request = api.DisputeMarkRequest(
            interview_id=self.interview.id, turn_number=question, mark_number=mark, outcome=outcome
        )
        self.interview = self.client.call(self.client.interview_rpc.DisputeMark, request)
        return self.interview

    def export(self, extension: str) -> Export:
        """The report, as "md" or "pdf"."""
        request = api.ExportInterviewRequest(
            interview_id=self.interview.id, format=export_options(extension, None).format
        )
        return self.client.call(self.client.interview_rpc.ExportInterview, request)

    def _follow(
        self,
        method: "grpc.UnaryStreamMultiCallable[Request, api.InterviewUpdate]",
        request: Request,
    ) -> list[Remark]:
        """Each of these requests is safe to send again."""
        remarks: list[Remark] = []
        backoff = Backoff(self.client.reconnect_seconds)
        while True:
            try:
                for update in self.client.stream(method, request):
                    self.interview.id = update.interview_id
                    if update.HasField("interview"):
                        self.interview = update.interview
                    elif update.remark.sequence > self._last_sequence:
                        self._last_sequence = update.remark.sequence
                        remarks.append(update.remark)
                        if self._on_remark:
                            self._on_remark(update.remark)
                return remarks
            except TailorbirdError as error:
                time.sleep(backoff.pause_after(error))
