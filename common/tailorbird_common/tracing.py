"""Spans, and the names of their attributes. No span holds a user's text."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from opentelemetry import propagate, trace
from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind, StatusCode

from tailorbird.errors import TailorbirdError

RUN_ID = "tailorbird.run.id"
RUN_EPOCH = "tailorbird.run.epoch"
STEP_ROUND = "tailorbird.step.round"
ENTRY_ID = "tailorbird.entry.id"
PROMPT = "tailorbird.prompt"
ERROR_TYPE = "error.type"
RPC_SYSTEM = "rpc.system.name"
RPC_METHOD = "rpc.method"
MODEL_OPERATION = "gen_ai.operation.name"
MODEL_PROVIDER = "gen_ai.provider.name"
MODEL_NAME = "gen_ai.request.model"
MODEL_INPUT_TOKENS = "gen_ai.usage.input_tokens"
MODEL_OUTPUT_TOKENS = "gen_ai.usage.output_tokens"

_tracer = trace.get_tracer("tailorbird")


def start_tracing(service_name: str) -> None:
    """Give spans their ids, and export them if an OTLP endpoint is set."""
    from opentelemetry.sdk.resources import SERVICE_NAME, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    if isinstance(trace.get_tracer_provider(), TracerProvider):
        return
    name = os.environ.get("OTEL_SERVICE_NAME") or service_name
    provider = TracerProvider(resource=Resource.create({SERVICE_NAME: name}))
    trace.set_tracer_provider(provider)
    if not _otlp_setting("ENDPOINT") or os.environ.get("OTEL_TRACES_EXPORTER") == "none":
        return
    if _otlp_setting("PROTOCOL").startswith("http"):
        from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http

        provider.add_span_processor(BatchSpanProcessor(over_http.OTLPSpanExporter()))
    else:
        from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc

        provider.add_span_processor(BatchSpanProcessor(over_grpc.OTLPSpanExporter()))


def _otlp_setting(name: str) -> str:
    for_traces = os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}")
    return for_traces or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")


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
    with _tracer.start_as_current_span(
        name, parent, kind, attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            mark_failed(current, error)
            raise


def mark_failed(failed: Span, error: Exception) -> None:
    kind = error.reason.value if isinstance(error, TailorbirdError) else type(error).__name__
    failed.set_attribute(ERROR_TYPE, kind)
    failed.set_status(StatusCode.ERROR)


@contextmanager
def rpc_span(method: str, kind: SpanKind, parent: Context | None = None) -> Iterator[None]:
    with span(method, {RPC_SYSTEM: "grpc", RPC_METHOD: method}, kind=kind, parent=parent):
        yield


def current_span_id() -> str:
    return trace.format_span_id(trace.get_current_span().get_span_context().span_id)


def current_trace_id() -> str:
    return trace.format_trace_id(trace.get_current_span().get_span_context().trace_id)


def current_trace_parent() -> str:
    """The current span as text, to be stored and continued in another process."""
    headers: dict[str, str] = {}
    propagate.inject(headers)
    return headers.get("traceparent", "")


def continue_trace(trace_parent: str) -> Context:
    return propagate.extract({"traceparent": trace_parent})
