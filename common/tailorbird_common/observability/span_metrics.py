"""The metrics and log lines that follow from spans, so that work is instrumented once."""

import logging
from collections.abc import Mapping
from typing import Any

from opentelemetry.context import Context
from opentelemetry.metrics import Histogram
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor
from opentelemetry.trace import SpanKind

from tailorbird_common.observability import logs, metrics, tracing

_log = logging.getLogger(__name__)

# Only attributes with few values may be labels of a metric.
_LABELS = (
    tracing.ERROR_TYPE,
    tracing.STEP_NAME,
    tracing.RPC_SYSTEM,
    tracing.RPC_METHOD,
    tracing.DATABASE_SYSTEM,
    tracing.DATABASE_OPERATION,
    tracing.MODEL_OPERATION,
    tracing.MODEL_PROVIDER,
    tracing.MODEL_NAME,
    tracing.PROMPT,
)
_TOKEN_TYPES = {"input": tracing.MODEL_INPUT_TOKENS, "output": tracing.MODEL_OUTPUT_TOKENS}


class SpanMetrics(SpanProcessor):
    def __init__(self) -> None:
        # An autoscaler must see an idle replica as 0, and not as missing.
        metrics.CALLS_IN_FLIGHT.add(0)

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        if span.kind is SpanKind.SERVER:
            metrics.CALLS_IN_FLIGHT.add(1)

    def on_end(self, span: ReadableSpan) -> None:
        if span.kind is SpanKind.SERVER:
            metrics.CALLS_IN_FLIGHT.add(-1)
        attributes: Mapping[str, Any] = span.attributes or {}
        labels = {name: attributes[name] for name in _LABELS if name in attributes}
        if timer := _timer_of(span, labels):
            timer.record(_seconds(span), labels)
        for token_type, name in _TOKEN_TYPES.items():
            if name in attributes:
                metrics.TOKENS.record(attributes[name], labels | {"gen_ai.token.type": token_type})


class SpanLog(SpanProcessor):
    """A line for each run and, for debugging, for each call that was served."""

    def on_end(self, span: ReadableSpan) -> None:
        is_run = span.name == tracing.RUN_SPAN
        level = logging.INFO if is_run else logging.DEBUG
        if (is_run or span.kind is SpanKind.SERVER) and _log.isEnabledFor(level):
            attributes = span.attributes or {}
            outcome = attributes.get(tracing.ERROR_TYPE, "OK")
            fields = {**logs.ids_of(span.context), **attributes, "seconds": _seconds(span)}
            _log.log(level, "%s ended: %s", span.name, outcome, extra={"fields": fields})


def _timer_of(span: ReadableSpan, labels: Mapping[str, Any]) -> Histogram | None:
    rpc_timer = metrics.SERVED_TIME if span.kind is SpanKind.SERVER else metrics.CALLED_TIME
    by_label = {
        tracing.RPC_METHOD: rpc_timer,
        tracing.STEP_NAME: metrics.STEP_TIME,
        tracing.DATABASE_SYSTEM: metrics.DATABASE_TIME,
        tracing.MODEL_NAME: metrics.MODEL_TIME,
    }
    by_name = {tracing.RUN_SPAN: metrics.RUN_TIME, tracing.QUEUE_SPAN: metrics.QUEUE_TIME}
    return next((by_label[name] for name in by_label if name in labels), by_name.get(span.name))


def _seconds(span: ReadableSpan) -> float:
    return ((span.end_time or 0) - (span.start_time or 0)) / 1e9
