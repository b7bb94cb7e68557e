"""Starting a process's logs, traces and metrics. An exporter is loaded only if it has a backend."""

import importlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from opentelemetry import trace

from tailorbird_common.observability import logs, tracing
from tailorbird_common.settings import Settings

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

_COMMAND = "tailorbird"


def start_telemetry(service_name: str) -> None:
    """For a process that serves."""
    from opentelemetry.sdk.trace.sampling import AlwaysRecordSampler

    from tailorbird_common.observability.span_metrics import SpanLog, SpanMetrics

    level = Settings.from_environment().log_level
    logs.start_logs(_name(service_name), logging.StreamHandler(), level)
    logs.log_crashes()
    provider = start_tracing(service_name)
    # Logs and metrics see every span, however few are sampled for the backend.
    provider.sampler = AlwaysRecordSampler(provider.sampler)
    provider.add_span_processor(SpanLog())
    if tracing.has_backend("METRICS"):
        _start_metrics(provider)
        provider.add_span_processor(SpanMetrics())


@contextmanager
def tracing_command(log_file: Path | None) -> Iterator[None]:
    """For one command. It has a `log_file` if it runs the services itself, and sends no metrics."""
    handler = logging.FileHandler(log_file, delay=True) if log_file else logging.NullHandler()
    logs.start_logs(_COMMAND, handler, "error")
    is_exported = tracing.has_backend("TRACES")
    if log_file or is_exported:
        start_tracing(_COMMAND)
    with tracing.span("command") if is_exported else nullcontext():
        yield


def start_tracing(service_name: str) -> "TracerProvider":
    """Give spans their ids, and export them if an OTLP endpoint is set."""
    from opentelemetry.sdk.resources import SERVICE_NAME, Resource
    from opentelemetry.sdk.trace import TracerProvider

    if isinstance(started := trace.get_tracer_provider(), TracerProvider):
        return started
    provider = TracerProvider(resource=Resource.create({SERVICE_NAME: _name(service_name)}))
    trace.set_tracer_provider(provider)
    if tracing.has_backend("TRACES"):
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        exporter = _otlp_module("TRACES", "trace_exporter").OTLPSpanExporter()
        provider.add_span_processor(BatchSpanProcessor(exporter))
    return provider


def _start_metrics(traces: "TracerProvider") -> None:
    from opentelemetry.metrics import set_meter_provider
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader

    exporter = _otlp_module("METRICS", "metric_exporter").OTLPMetricExporter()
    set_meter_provider(MeterProvider([PeriodicExportingMetricReader(exporter)], traces.resource))


def _otlp_module(signal: str, name: str) -> Any:
    protocol = "http" if tracing.otlp_setting(signal, "PROTOCOL").startswith("http") else "grpc"
    return importlib.import_module(f"opentelemetry.exporter.otlp.proto.{protocol}.{name}")


def _name(service_name: str) -> str:
    return os.environ.get("OTEL_SERVICE_NAME") or service_name
