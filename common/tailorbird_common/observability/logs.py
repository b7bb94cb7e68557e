"""Logs: one JSON object a line, with the trace that it is part of, and never a user's text."""

import json
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime

from opentelemetry import trace
from opentelemetry.trace import SpanContext

# These loggers never see a document. Any other may quote one, so only its file and line are kept.
_TRUSTED_LOGGERS = ("tailorbird", "opentelemetry")

_log = logging.getLogger(__name__)


class JsonFormatter(logging.Formatter):
    """A record adds fields of its own with `extra={"fields": {…}}`."""

    def __init__(self, service_name: str) -> None:
        super().__init__()
        self._service_name = service_name

    def format(self, record: logging.LogRecord) -> str:
        withheld = (
            f"A library's message is withheld; it came from {record.pathname}:{record.lineno}."
        )
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service_name,
            "logger": record.name,
            "message": record.getMessage()
            if record.name.startswith(_TRUSTED_LOGGERS)
            else withheld,
            **ids_of(trace.get_current_span().get_span_context()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's own text is left out too.
            line["error.type"] = record.exc_info[0].__name__
            line["stack"] = "".join(traceback.format_tb(record.exc_info[2]))
        return json.dumps(line)


def ids_of(span: SpanContext | None) -> dict[str, str]:
    if not (span and span.is_valid):
        return {}
    return {
        "trace_id": trace.format_trace_id(span.trace_id),
        "span_id": trace.format_span_id(span.span_id),
    }


def start_logs(service_name: str, handler: logging.Handler, level: str) -> None:
    """`level` is that of Tailorbird's own loggers. Libraries log from warnings up."""
    own_level = logging.getLevelNamesMapping()[level.upper()]
    handler.setFormatter(JsonFormatter(service_name))
    logging.basicConfig(level=max(own_level, logging.WARNING), handlers=[handler])
    for package in ("common", "orchestrator", "gateway"):
        logging.getLogger(f"tailorbird_{package}").setLevel(own_level)
    logging.captureWarnings(True)


def log_crashes() -> None:
    """Python would print an uncaught exception's text, and not as JSON."""
    sys.excepthook = lambda kind, error, frames: _log_crash(error)
    threading.excepthook = lambda crash: _log_crash(crash.exc_value)
    sys.unraisablehook = lambda crash: _log_crash(crash.exc_value)


def _log_crash(error: BaseException | None) -> None:
    _log.error("Nothing caught an exception.", exc_info=error)
