"""What a user is told of a failure."""

import logging
import traceback

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.observability.tracing import current_trace_id

_log = logging.getLogger(__name__)


def explain(error: Exception) -> TailorbirdError:
    """A user's error as it is. A bug's text may quote a resume, so only its stack is logged."""
    if isinstance(error, TailorbirdError):
        return error
    trace_id = current_trace_id()
    stack = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s in trace %s", type(error).__name__, trace_id, extra={"fields": {"stack": stack}})
    message = f"Tailorbird hit a fault of its own; its log has the place, under trace {trace_id}."
    return TailorbirdError(Reason.INTERNAL, message)
