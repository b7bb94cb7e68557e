"""Serving gRPC: every call is authenticated and traced, and fails with a plain reason."""

import asyncio
import hmac
import secrets
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import grpc
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.tls import Tls
from tailorbird.transport import USER_HEADER, new_server
from tailorbird_common.background import in_background
from tailorbird_common.observability.tracing import rpc_span
from tailorbird_common.rpc.errors import explain

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
Headers = Mapping[str, str]
# Raises once the caller may no longer use the service.
Recheck = Callable[[], Awaitable[None]]
Admit = Callable[[Headers], Awaitable[Recheck | None]]
CheckLimits = Callable[[str, Message], Awaitable[None]]

_HEALTH_CHECK_SECONDS = 2
_RECHECK_SECONDS = 1
# Short, as a watch never ends by itself, and its client reconnects.
_STOP_GRACE_SECONDS = 1
# Longer, as a worker's call may have paid for tokens. Docker kills after 10 s.
_WORKER_STOP_GRACE_SECONDS = 8


@dataclass(frozen=True)
class Service:
    # The proto file that declares it.
    proto_file: FileDescriptor
    add_to: Callable[[grpc.aio.Server], None]
    # Raises if the caller may not use the service.
    admit: Admit
    # Whether what the service depends on is there; None if it depends on nothing.
    is_healthy: Callable[[], Awaitable[bool]] | None = None
    # Given a method's name and its request, raises if the caller has made too many.
    check_limits: CheckLimits | None = None
    # Set for a worker, which refuses any further call so that it goes to another replica.
    max_calls: int | None = None

    @cached_property
    def name(self) -> str:
        [declared] = self.proto_file.services_by_name.values()
        return str(declared.full_name)


def bearer_key(headers: Headers) -> str:
    return headers.get("authorization", "").strip().rpartition(" ")[2]


def has_key(headers: Headers, key: str) -> bool:
    return bool(key) and hmac.compare_digest(bearer_key(headers).encode(), key.encode())


def require_token(token: str) -> Admit:
    async def admit(headers: Headers) -> None:
        if not has_key(headers, token):
            message = "A worker refused the orchestrator's TAILORBIRD_MESH_TOKEN."
            raise TailorbirdError(Reason.KEY_REJECTED, message)

    return admit


@asynccontextmanager
async def serving(
    listen: str, services: Sequence[Service], tls: Tls | None = None
) -> AsyncIterator[str]:
    """Serve, with health and reflection, for the length of a block. Gives the address."""
    is_worker = any(service.max_calls for service in services)
    server = new_server([_Interceptor(services)], is_worker=is_worker)
    try:
        if tls:
            port = server.add_secure_port(listen, tls.server_credentials())
        else:
            port = server.add_insecure_port(listen)
    except RuntimeError:
        message = f"Cannot listen on {listen}: the port is taken, or that is not HOST:PORT."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None
    for service in services:
        service.add_to(server)
    status = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    names = [*(service.name for service in services), health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)
    await _check_health(services, status)
    checking = asyncio.create_task(_keep_checking_health(services, status))
    await server.start()
    try:
        yield f"{listen.rpartition(':')[0]}:{port}"
    finally:
        checking.cancel()
        await status.enter_graceful_shutdown()
        await server.stop(_WORKER_STOP_GRACE_SECONDS if is_worker else _STOP_GRACE_SECONDS)


async def _check_health(services: Sequence[Service], status: Any) -> None:
    states = health_pb2.HealthCheckResponse
    # An orchestrator's services share one check.
    checks = {one.is_healthy for one in services}
    passed = {check: not check or await check() for check in checks}
    healthy = {one.name: passed[one.is_healthy] for one in services}
    # "liveness" holds while the process answers, so that a store's outage restarts no pod.
    for name, is_up in {**healthy, "": all(healthy.values()), "liveness": True}.items():
        await status.set(name, states.SERVING if is_up else states.NOT_SERVING)


async def _keep_checking_health(services: Sequence[Service], status: Any) -> None:
    while True:
        await asyncio.sleep(_HEALTH_CHECK_SECONDS)
        await _check_health(services, status)


class _Interceptor(grpc.aio.ServerInterceptor):
    def __init__(self, services: Sequence[Service]) -> None:
        self._guards = {service.name: _ServiceGuard(service) for service in services}

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        method = handler_call_details.method.lstrip("/")
        guard = self._guards.get(method.partition("/")[0])
        # Health and reflection are open to all.
        return guard.wrap(handler, method) if handler and guard else handler


class _ServiceGuard:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._calls = 0
        # Named in WORKER_FULL, so that a caller can tell when it has tried every replica.
        self._replica = secrets.token_hex(4)

    def wrap(self, handler: Any, method: str) -> Any:
        async def guarded(content: bytes, context: Context) -> Any:
            metadata = context.invocation_metadata() or ()
            headers = {key: value for key, value in metadata if isinstance(value, str)}
            try:
                with (
                    self._counting_call(),
                    rpc_span(method, SpanKind.SERVER, propagate.extract(headers)),
                ):
                    try:
                        _require_one_caller([key for key, _ in metadata])
                        recheck = await self._service.admit(headers)
                        request = _decode(handler, content)
                        if self._service.check_limits:
                            await self._service.check_limits(method.rpartition("/")[2], request)
                        if handler.unary_unary:
                            return await handler.unary_unary(request, context)
                        writing = _write_all(handler.unary_stream(request, context), context)
                        return await (_while_allowed(writing, recheck) if recheck else writing)
                    except Exception as error:
                        raise explain(error) from None
            except TailorbirdError as error:
                await context.abort(error.code, error.message, error.trailing_metadata())

        make_handler = (
            grpc.unary_stream_rpc_method_handler
            if handler.response_streaming
            else grpc.unary_unary_rpc_method_handler
        )
        return make_handler(guarded, None, handler.response_serializer)

    @contextmanager
    def _counting_call(self) -> Iterator[None]:
        if self._calls == self._service.max_calls:
            message = f"Replica {self._replica} of {self._service.name} is full."
            raise TailorbirdError(Reason.WORKER_FULL, message)
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1


def _decode(handler: Any, content: bytes) -> Any:
    """Decoded here, since gRPC would report a malformed request as UNKNOWN."""
    try:
        return handler.request_deserializer(content)
    except DecodeError:
        message = "The request is not a valid message; its texts must be UTF-8."
        raise TailorbirdError(Reason.BAD_REQUEST, message) from None


def _require_one_caller(header_names: list[str]) -> None:
    """A proxy may add its header beside one that a client forged, and either may come last."""
    for name in ("authorization", USER_HEADER):
        if header_names.count(name) > 1:
            raise TailorbirdError(Reason.BAD_REQUEST, f"The call has more than one {name} header.")


async def _write_all(responses: Any, context: Context) -> None:
    # Closed here, so that a call that its client has left stops working at once.
    async with aclosing(responses):
        async for response in responses:
            try:
                await context.write(response)
            except grpc.aio.InternalError:
                # The client left in the middle of this message.
                raise asyncio.CancelledError from None


async def _while_allowed(work: Coroutine[None, None, None], recheck: Recheck) -> None:
    async with in_background(work) as task:
        while not (await asyncio.wait([task], timeout=_RECHECK_SECONDS))[0]:
            await recheck()
        task.result()
