"""HTTP requests as protobuf messages, and messages as JSON, event streams and files."""

import asyncio
import json
import math
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.export_pb2 import Export
from tailorbird_common.documents.exports import UNKNOWN_TYPE
from tailorbird_gateway.json_mistakes import explain_json

HEARTBEAT_SECONDS = 10.0
_CURSOR = re.compile("[0-9]{1,9}")
_MAX_FILES = 50
_MAX_FIELD_BYTES = 2 * 1024 * 1024
_NAME_BYTES = 240
_HTTP_STATUS = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.ABORTED: 409,
    StatusCode.CANCELLED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}
_TOO_LARGE = (Reason.FILE_TOO_LARGE, Reason.MESSAGE_TOO_LARGE)


def parse(method: MethodDescriptor, text: str | bytes) -> Message:
    text = text.strip() or "{}"
    # The library takes [] and "" for an empty object, and its own messages would quote the text.
    if text[:1] in ("{", b"{"):
        with suppress(json_format.ParseError, ValueError):
            return json_format.Parse(text, GetMessageClass(method.input_type)())
    raise TailorbirdError(Reason.BAD_REQUEST, explain_json(method.input_type, text))


async def parse_upload(method: MethodDescriptor, request: Request) -> Message:
    """The part "request" is JSON, and each file is named for its field, as in "resume.file"."""
    async with request.form(max_files=_MAX_FILES, max_part_size=_MAX_FIELD_BYTES) as form:
        message = parse(method, str(form.get("request", "")))
        for path, part in form.multi_items():
            if isinstance(part, UploadFile):
                file = File(name=part.filename or "", content=await part.read())
                _file_field(message, path).CopyFrom(file)
    return message


def resume_from(message: Any, request: Request) -> None:
    """A stream that reconnects goes on after the last event that it saw."""
    cursor = request.headers.get("last-event-id", "")
    if _CURSOR.fullmatch(cursor) and hasattr(message, "after_sequence"):
        message.after_sequence = int(cursor)


def to_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def error_response(error: TailorbirdError) -> Response:
    status = 413 if error.reason in _TOO_LARGE else _HTTP_STATUS.get(error.code, 500)
    headers = {"www-authenticate": "Bearer"} if status == 401 else {}
    if error.retry_after is not None:
        headers["retry-after"] = str(math.ceil(error.retry_after.total_seconds()))
    return JSONResponse(describe(error), status, headers)


def event_stream(messages: AsyncGenerator[Message], stopping: asyncio.Future[None]) -> Response:
    return _as_stream(_events(_read_next(messages), messages, stopping))


async def event_stream_or_refusal(
    messages: AsyncGenerator[Message], stopping: asyncio.Future[None]
) -> Response:
    """Raises a failure that comes at once, so that it can have its HTTP status."""
    first = _read_next(messages)
    await _wait_for(first, stopping)
    if first.done():
        first.result()
    return _as_stream(_events(first, messages, stopping))


def attachment(export: Export, stem: str = "") -> Response:
    """The file under the name that the user chose, with its own extension."""
    own = PurePath(export.file.name)
    safe = "".join(c if c.isprintable() and c not in '\\/:*?"<>|' else " " for c in stem)
    safe = safe.encode()[:_NAME_BYTES].decode(errors="ignore").strip(" .")
    name = (safe.removesuffix(own.suffix) or own.stem) + own.suffix
    return Response(export.file.content, headers=_saved_as(name, export.mime_type))


async def streamed_archive(pieces: AsyncGenerator[Any]) -> Response:
    # Read before the response begins, so that a refusal is not saved as a file.
    first = await anext(pieces)

    async def chunks() -> AsyncIterator[bytes]:
        yield first.chunk
        async with aclosing(pieces):
            async for piece in pieces:
                yield piece.chunk

    return StreamingResponse(chunks(), headers=_saved_as("tailorbird.zip", "application/zip"))


def _saved_as(name: str, mime_type: str) -> dict[str, str]:
    return {
        "content-type": mime_type or UNKNOWN_TYPE,
        "content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
    }


def _file_field(message: Message, path: str) -> File:
    field: Any = message
    for name in path.split("."):
        descriptor = field.DESCRIPTOR.fields_by_name.get(name)
        if descriptor is None or descriptor.message_type is None:
            break
        field = getattr(field, name).add() if descriptor.is_repeated else getattr(field, name)
    if not isinstance(field, File):
        raise TailorbirdError(Reason.BAD_REQUEST, "A file is named for a field that takes none.")
    return field


def _as_stream(events: AsyncIterator[str]) -> Response:
    # The header stops nginx from holding events back.
    headers = {"x-accel-buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=headers)


def _read_next(messages: AsyncGenerator[Message]) -> asyncio.Future[Message | None]:
    return asyncio.ensure_future(anext(messages, None))


async def _wait_for(*either: asyncio.Future[Any]) -> None:
    await asyncio.wait(either, timeout=HEARTBEAT_SECONDS, return_when="FIRST_COMPLETED")


async def _events(
    reading: asyncio.Future[Message | None],
    messages: AsyncGenerator[Message],
    stopping: asyncio.Future[None],
) -> AsyncIterator[str]:
    """Each message, and then "end" or "failure". A stream with neither was cut."""
    try:
        while not stopping.done():
            await _wait_for(reading, stopping)
            if not reading.done():
                yield ": heartbeat\n\n"
            elif (message := reading.result()) is None:
                yield "event: end\ndata: {}\n\n"
                return
            else:
                reading = _read_next(messages)
                yield _event(message)
    except TailorbirdError as error:
        yield f"event: failure\ndata: {json.dumps(describe(error))}\n\n"
    finally:
        reading.cancel()


def _event(message: Message) -> str:
    data = to_json(message)
    # A run's events are numbered, and so are an interview's remarks.
    sequence = data.get("remark", data).get("sequence")
    return (f"id: {sequence}\n" if sequence else "") + f"data: {json.dumps(data)}\n\n"


def describe(error: TailorbirdError) -> dict[str, object]:
    wait = {"retrySeconds": error.retry_after.total_seconds()} if error.retry_after else {}
    return {"reason": error.reason, "message": error.message, **wait}
