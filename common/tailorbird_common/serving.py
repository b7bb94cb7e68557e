"""Serving gRPC: every call is admitted, traced, and fails with a reason and a plain sentence."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import grpc
from google.protobuf.descriptor import FileDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import new_server
from tailorbird_common.errors import explain
from tailorbird_common.tracing import rpc_span

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
Headers = Mapping[str, str]
Admit = Callable[[Headers], Awaitable[None]]

_HEALTH_CHECK_SECONDS = 2
_STOP_GRACE_SECONDS = 1


@dataclass(frozen=True)
class Service:
    # The proto file that declares it.
    contract: FileDescriptor
    add_to: Callable[[grpc.aio.Server], None]
    # Raises if the caller may not use the service.
    admit: Admit
    # Whether what the service depends on is there; None if it depends on nothing.
    is_healthy: Callable[[], Awaitable[bool]] | None = None

    @property
    def name(self) -> str:
        [declared] = self.contract.services_by_name.values()
        return str(declared.full_name)


def bearer_key(headers: Headers) -> str:
    return headers.get("authorization", "").strip().rpartition(" ")[2]


def has_key(headers: Headers, key: str) -> bool:
    return bool(key) and hmac.compare_digest(bearer_key(headers).encode(), key.encode())


def demand_token(token: str) -> Admit:
    async def admit(headers: Headers) -> None:
        if not has_key(headers, token):
            message = "A worker refused the orchestrator's TAILORBIRD_MESH_TOKEN."
            raise TailorbirdError(Reason.KEY_REJECTED, message)

    return admit


@asynccontextmanager
async def serving(listen: str, services: Sequence[Service]) -> AsyncIterator[str]:
    """Serve, with health and reflection, for the length of a block. Gives the address."""
    server = new_server([_Gate({service.name: service.admit for service in services})])
    try:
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
        await server.stop(_STOP_GRACE_SECONDS)


async def _check_health(services: Sequence[Service], status: Any) -> None:
    states = health_pb2.HealthCheckResponse
    healthy = {one.name: not one.is_healthy or await one.is_healthy() for one in services}
    for name, is_up in {**healthy, "": all(healthy.values())}.items():
        await status.set(name, states.SERVING if is_up else states.NOT_SERVING)


async def _keep_checking_health(services: Sequence[Service], status: Any) -> None:
    while True:
        await asyncio.sleep(_HEALTH_CHECK_SECONDS)
        await _check_health(services, status)


class _Gate(grpc.aio.ServerInterceptor):
    def __init__(self, admit_by_service: Mapping[str, Admit]) -> None:
        self._admit_by_service = admit_by_service

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        method = handler_call_details.method.lstrip("/")
        admit = self._admit_by_service.get(method.partition("/")[0])
        # Health and reflection are open to all.
        return _guard(handler, method, admit) if handler and admit else handler


def _guard(handler: Any, method: str, admit: Admit) -> Any:
    async def answer(request: Any, context: Context) -> Any:
        if handler.unary_unary:
            return await handler.unary_unary(request, context)
        # Closed here, so that a call that its client has left stops working at once.
        async with aclosing(handler.unary_stream(request, context)) as responses:
            async for response in responses:
                try:
                    await context.write(response)
                except grpc.aio.InternalError:
                    # The client left in the middle of this message.
                    raise asyncio.CancelledError from None
        return None

    async def guarded(request: Any, context: Context) -> Any:
        metadata = context.invocation_metadata() or ()
        headers = {key: value for key, value in metadata if isinstance(value, str)}
        try:
            with rpc_span(method, SpanKind.SERVER, propagate.extract(headers)):
                try:
                    await admit(headers)
                    return await answer(request, context)
                except Exception as error:
                    raise explain(error) from None
        except TailorbirdError as error:
            await context.abort(error.code, error.message, error.trailing_metadata())

    wrap = (
        grpc.unary_stream_rpc_method_handler
        if handler.response_streaming
        else grpc.unary_unary_rpc_method_handler
    )
    return wrap(guarded, handler.request_deserializer, handler.response_serializer)
