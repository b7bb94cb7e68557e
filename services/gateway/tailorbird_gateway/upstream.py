"""The orchestrator, and those of its methods that the page may call."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import call_metadata
from tailorbird.v1 import (
    account_pb2,
    applications_pb2,
    candidates_pb2,
    interviews_pb2,
    letters_pb2,
    orchestrator_pb2,
)

# Named one by one, so that a method for operators is never reachable by oversight.
_OFFERED = """
    DescribeSetup CreateRun GetRun ListRuns WatchRun CancelRun DeleteRun ExportRun Rerun
    DecideEdits AnswerQuestions ReviseEntry GetPrompt SubmitDraft CorrectRun SettleGaps
    ListAnswers UpdateAnswer DeleteAnswer
    ReadResume ReadJob Compare FetchPosting EditResume ComposeResume
    ListCandidates GetCandidate DeleteCandidate MergeCandidates CreateFact UpdateFact DeleteFact
    CheckProfile StartInterview SubmitAnswer WatchInterview GetInterview ListInterviews
    EndInterview DeleteInterview ExportInterview ConfirmEvidence PrepareInterview
    DescribeSpeech DownloadSpeechModel Transcribe
    DisputeMark GetMemory EraseMemory
    ExportUser DeleteUser
"""
# These have no method for operators.
_OFFERED_WHOLE = (applications_pb2, letters_pb2)
METHODS: dict[str, MethodDescriptor] = {
    method.name: method
    for proto in (orchestrator_pb2, interviews_pb2, account_pb2, candidates_pb2, *_OFFERED_WHOLE)
    for service in proto.DESCRIPTOR.services_by_name.values()
    for method in service.methods
    if proto in _OFFERED_WHOLE or method.name in _OFFERED.split()
}
_HEALTH_SECONDS = 2


class Upstream:
    """One channel, shared by every user's calls."""

    def __init__(self, channel: grpc.aio.Channel, timeout: float) -> None:
        self._channel = channel
        self._timeout = timeout
        # Done when the gateway is stopping, which ends its streams.
        self.stopping: asyncio.Future[None] = asyncio.Future()

    async def call(
        self, method: MethodDescriptor, request: Message, key: str, user: str = ""
    ) -> Any:
        invoke = self._channel.unary_unary(*_wire_form(method))
        with _plain_errors():
            return await invoke(request, metadata=call_metadata(key, user), timeout=self._timeout)

    async def stream(
        self, method: MethodDescriptor, request: Message, key: str, user: str = ""
    ) -> AsyncGenerator[Message]:
        invoke = self._channel.unary_stream(*_wire_form(method))
        call = invoke(request, metadata=call_metadata(key, user))
        try:
            with _plain_errors():
                async for response in call:
                    yield response
        finally:
            call.cancel()

    async def is_healthy(self) -> bool:
        check = health_pb2_grpc.HealthStub(self._channel).Check
        try:
            health = await check(health_pb2.HealthCheckRequest(), timeout=_HEALTH_SECONDS)
        except grpc.RpcError:
            return False
        return bool(health.status == health.SERVING)


def find_method(name: str) -> MethodDescriptor:
    if name not in METHODS:
        raise TailorbirdError(Reason.NOT_FOUND, "The page has no such call.")
    return METHODS[name]


def _wire_form(method: MethodDescriptor) -> tuple[str, Any, Any]:
    return (
        f"/{method.containing_service.full_name}/{method.name}",
        GetMessageClass(method.input_type).SerializeToString,
        GetMessageClass(method.output_type).FromString,
    )


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise TailorbirdError.from_rpc(error, "The orchestrator") from None
