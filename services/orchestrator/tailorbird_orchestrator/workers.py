"""Calling the workers: with a deadline, the mesh token and a span, and again if one goes away."""

import copy
import time
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Self, TypeAlias, TypeVar
from weakref import WeakValueDictionary

import grpc
from google.protobuf.message import Message
from opentelemetry.trace import SpanKind

from tailorbird.transport import open_async_channel
from tailorbird.v1.interviewer_pb2_grpc import InterviewerServiceStub
from tailorbird.v1.parser_pb2_grpc import ParserServiceStub
from tailorbird.v1.progress_pb2 import Notice, Progress, Usage
from tailorbird.v1.rewriter_pb2_grpc import RewriterServiceStub
from tailorbird.v1.scorer_pb2_grpc import ScorerServiceStub
from tailorbird_common.observability.tracing import rpc_span
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.coordination.waiting_calls import WaitingCalls
from tailorbird_orchestrator.coordination.worker_call import Warn, WorkerCall
from tailorbird_orchestrator.runs.outcome import add_usage

Request = TypeVar("Request", bound=Message)
Response = TypeVar("Response", bound=Message)
Unary: TypeAlias = "grpc.aio.UnaryUnaryMultiCallable[Request, Response]"
Streaming: TypeAlias = "grpc.aio.UnaryStreamMultiCallable[Request, Response]"

_NAMES = ("parser", "scorer", "rewriter", "interviewer")


class Listener:
    """Keeps the warnings and the token counts that workers report."""

    def __init__(self) -> None:
        self.notices: list[Notice] = []
        self.usage = Usage()

    def call_begins(self) -> None:
        pass

    async def on_progress(self, progress: Progress) -> None:
        if progress.HasField("notice"):
            self.notices.append(progress.notice)
        add_usage(self.usage, progress.usage)


class Workers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        targets = {name: getattr(settings, f"{name}_target") for name in _NAMES}
        channels = {
            target: open_async_channel(
                target, None if target == settings.private_address else settings.tls_files
            )
            for target in set(targets.values())
        }
        self._channels = {name: channels[target] for name, target in targets.items()}
        # By worker and tenant, as a worker may be full for one tenant alone.
        self._waiting: WeakValueDictionary[tuple[str, str], WaitingCalls] = WeakValueDictionary()
        self._warn: Warn | None = None
        self._arrival: float | None = None
        self.parser = ParserServiceStub(self._channels["parser"])
        self.scorer = ScorerServiceStub(self._channels["scorer"])
        self.rewriter = RewriterServiceStub(self._channels["rewriter"])
        self.interviewer = InterviewerServiceStub(self._channels["interviewer"])

    def patient(self, warn: Warn) -> Self:
        """The same workers, for work that waits however long one is away, and says so.

        Its calls all line up as of now, so that a run that is nearly done is not behind new ones.
        """
        patient = copy.copy(self)
        patient._warn, patient._arrival = warn, time.monotonic()
        return patient

    async def close(self) -> None:
        for channel in set(self._channels.values()):
            await channel.close()

    async def ask(self, method: "Unary[Request, Response]", request: Request) -> Response:
        with self._calling(request) as call:
            while True:
                async with call.attempt() as options:
                    return await method(request, **options)

    async def follow(
        self, method: "Streaming[Request, Response]", request: Request, listener: Listener
    ) -> Response:
        """Pass a long call's progress on, and return its last message, which holds the result."""
        with self._calling(request) as call:
            while True:
                async with (
                    call.attempt() as options,
                    _reading(method, request, options) as responses,
                ):
                    listener.call_begins()
                    async for response in responses:
                        if response.HasField("progress"):
                            await listener.on_progress(response.progress)  # type: ignore[attr-defined]
                    return response

    async def collect(
        self, method: "Streaming[Request, Response]", request: Request
    ) -> list[Response]:
        with self._calling(request) as call:
            while True:
                async with (
                    call.attempt() as options,
                    _reading(method, request, options) as responses,
                ):
                    return [response async for response in responses]

    async def stream(
        self, method: "Streaming[Request, Response]", request: Request
    ) -> AsyncGenerator[Response]:
        with self._calling(request) as call:
            while True:
                async with (
                    call.attempt() as options,
                    _reading(method, request, options) as responses,
                ):
                    async for response in responses:
                        call.may_repeat = False
                        yield response
                    return

    @contextmanager
    def _calling(self, request: Message) -> Iterator[WorkerCall]:
        """One span holds all of a call's attempts, as a full worker may refuse hundreds."""
        [service] = request.DESCRIPTOR.file.services_by_name.values()
        worker = service.name.removesuffix("Service").lower()
        method = f"{service.full_name}/{request.DESCRIPTOR.name.removesuffix('Request')}"
        channel = self._channels[worker]
        waiting = self._waiting.setdefault((worker, current_tenant.get()), WaitingCalls())
        arrival = self._arrival or time.monotonic()
        with rpc_span(method, SpanKind.CLIENT):
            yield WorkerCall(self._settings, worker, channel, waiting, self._warn, arrival)


@asynccontextmanager
async def _reading(
    method: "Streaming[Request, Response]", request: Request, options: dict[str, Any]
) -> AsyncIterator[AsyncIterable[Response]]:
    responses = method(request, **options)
    try:
        yield responses
    finally:
        # Leaving the loop alone would let the worker go on.
        responses.cancel()
