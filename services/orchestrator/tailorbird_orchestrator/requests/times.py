"""The times that callers send."""

from google.protobuf.message import Message

from tailorbird.errors import Reason, TailorbirdError


def micros_in(request: Message, field: str) -> int | None:
    """A Timestamp field as the store keeps times; None if it is unset."""
    try:
        return getattr(request, field).ToMicroseconds() if request.HasField(field) else None
    except ValueError:
        raise TailorbirdError(Reason.BAD_REQUEST, f"{field} is not a valid time.") from None
