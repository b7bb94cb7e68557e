"""Spans, and the names of their attributes. No span holds a user's text."""

import asyncio
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any

from opentelemetry import propagate, trace
from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind, StatusCode

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.progress_pb2 import Call

RUN_ID = "tailorbird.run.id"
RUN_EPOCH = "tailorbird.run.epoch"
INTERVIEW_ID = "tailorbird.interview.id"
STEP_NAME = "tailorbird.step.name"
STEP_ROUND = "tailorbird.step.round"
ENTRY_ID = "tailorbird.entry.id"
PROMPT = "tailorbird.prompt"
ERROR_TYPE = "error.type"
RPC_SYSTEM = "rpc.system.name"
RPC_METHOD = "rpc.method"
DATABASE_SYSTEM = "db.system.name"
DATABASE_OPERATION = "db.operation.name"
MODEL_OPERATION = "gen_ai.operation.name"
MODEL_PROVIDER = "gen_ai.provider.name"
MODEL_NAME = "gen_ai.request.model"
MODEL_MAX_TOKENS = "gen_ai.request.max_tokens"
MODEL_TEMPERATURE = "gen_ai.request.temperature"
MODEL_RESPONSE_NAME = "gen_ai.response.model"
MODEL_FINISH_REASONS = "gen_ai.response.finish_reasons"
MODEL_INPUT_TOKENS = "gen_ai.usage.input_tokens"
MODEL_OUTPUT_TOKENS = "gen_ai.usage.output_tokens"

RUN_SPAN = "run"
QUEUE_SPAN = "queue"

_tracer = trace.get_tracer("tailorbird")
_call_listener: ContextVar[Callable[[Call], object] | None] = ContextVar("calls", default=None)


def otlp_setting(signal: str, name: str) -> str:
    """An OTLP setting from the environment, such as the "ENDPOINT" of "TRACES"."""
    for_signal = os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_{name}")
    return for_signal or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")


@cache
def has_backend(signal: str) -> bool:
    is_off = os.environ.get(f"OTEL_{signal}_EXPORTER") == "none"
    return bool(otlp_setting(signal, "ENDPOINT")) and not is_off


def keep_langsmith_off() -> None:
    """LANGSMITH_TRACING in the environment would send resumes to a third party."""
    import langsmith

    langsmith.configure(enabled=False)


@contextmanager
def span(
    name: str,
    attributes: Mapping[str, Any] | None = None,
    *,
    kind: SpanKind = SpanKind.INTERNAL,
    parent: Context | None = None,
) -> Iterator[Span]:
    """A span that records a failure's kind, but never its text."""
    attributes = attributes or {}
    start_nanos, failure = time.time_ns(), ""
    with _tracer.start_as_current_span(
        name, parent, kind, record_exception=False, set_status_on_exception=False
    ) as current:
        # Metrics need them, and the SDK drops those that an unsampled span starts with.
        current.set_attributes(attributes)
        try:
            yield current
        except asyncio.CancelledError:
            current.set_attribute(ERROR_TYPE, failure := Reason.CANCELLED.value)
            raise
        except Exception as error:
            failure = mark_failed(current, error)
            raise
        finally:
            is_call = RPC_METHOD in attributes or MODEL_NAME in attributes
            if is_call and kind is SpanKind.CLIENT and (listener := _call_listener.get()):
                prompt = attributes.get(PROMPT, "")
                call = Call(name=name, prompt=prompt, span_id=span_id(current), error=failure)
                call.start_time.FromNanoseconds(start_nanos)
                call.end_time.FromNanoseconds(time.time_ns())
                listener(call)


def mark_failed(failed: Span, error: Exception) -> str:
    """Returns the failure's kind."""
    kind = error.reason.value if isinstance(error, TailorbirdError) else type(error).__name__
    failed.set_attribute(ERROR_TYPE, kind)
    failed.set_status(StatusCode.ERROR)
    return kind


def rpc_span(
    method: str, kind: SpanKind, parent: Context | None = None
) -> AbstractContextManager[Span]:
    return span(method, {RPC_SYSTEM: "grpc", RPC_METHOD: method}, kind=kind, parent=parent)


def step_span(
    name: str, attributes: Mapping[str, Any] | None = None
) -> AbstractContextManager[Span]:
    return span(name, {STEP_NAME: name, **(attributes or {})})


def database_span(system: str, operation: str) -> AbstractContextManager[object]:
    """Transactions are many, so they get spans only with a backend, and only within a trace."""
    is_wanted = has_backend("TRACES") or has_backend("METRICS")
    if not (is_wanted and trace.get_current_span().is_recording()):
        return nullcontext()
    attributes = {DATABASE_SYSTEM: system, DATABASE_OPERATION: operation}
    return span(operation, attributes, kind=SpanKind.CLIENT)


def record_wait(since_nanos: int, parent: Context) -> None:
    """The span of a wait in the queue that has just ended. It began on another machine's clock."""
    _tracer.start_span(QUEUE_SPAN, parent, start_time=min(since_nanos, time.time_ns())).end()


@contextmanager
def timing_calls(listener: Callable[[Call], object]) -> Iterator[None]:
    """Tell the listener of each call to a worker or a model that the block or its tasks make."""
    token = _call_listener.set(listener)
    try:
        yield
    finally:
        _call_listener.reset(token)


def span_id(of: Span) -> str:
    return trace.format_span_id(of.get_span_context().span_id)


def current_span_id() -> str:
    return span_id(trace.get_current_span())


def current_trace_id() -> str:
    return trace.format_trace_id(trace.get_current_span().get_span_context().trace_id)


def current_trace_parent() -> str:
    """The current span as text, to be stored and continued in another process."""
    headers: dict[str, str] = {}
    propagate.inject(headers)
    return headers.get("traceparent", "")


def continue_trace(trace_parent: str) -> Context:
    return propagate.extract({"traceparent": trace_parent})
