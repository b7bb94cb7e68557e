"""A request's caller, and its path, query and body as one message."""

import asyncio
import json
import re
from typing import Any

from google.protobuf.message import Message
from starlette.requests import Request

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import MAX_MESSAGE_BYTES, USER_HEADER
from tailorbird.v1.orchestrator_pb2 import DescribeSetupRequest
from tailorbird_gateway import transcoding
from tailorbird_gateway.rest.routes import Route, is_map
from tailorbird_gateway.upstream import METHODS, Upstream

# More is read only once the key is known to be good.
_UNCHECKED_BYTES = 256 * 1024
# A tiny value takes much memory once parsed. Values are counted by their brackets and commas.
_MAX_VALUES = 1_000_000
# Protobuf would skip the characters that are not base64, and the file would be blamed.
_NOT_BASE64 = re.compile(rb'"content"\s*:\s*"[\w+/=\\-]*+[^"]')
_BOOLEANS = {"true": True, "false": False}


def caller_of(request: Request) -> tuple[str, str]:
    """The key and the user. No cookie counts, so no other site can make a browser call."""
    keys, users = (request.headers.getlist(name) for name in ("authorization", USER_HEADER))
    if len(keys) > 1 or len(users) > 1:
        raise _bad(f"The call has more than one authorization or {USER_HEADER} header.")
    scheme, _, key = "".join(keys).partition(" ")
    if scheme.lower() != "bearer" or not _fits_a_header(key):
        message = "Send an API key, as the header `Authorization: Bearer KEY`."
        raise TailorbirdError(Reason.KEY_REJECTED, message)
    if users and not _fits_a_header(users[0]):
        raise _bad(f"The {USER_HEADER} header is 1 to 200 printable ASCII characters.")
    return key.strip(), "".join(users)


async def read_body(request: Request, upstream: Upstream, key: str, user: str) -> bytes:
    body, is_checked = bytearray(), False
    async for chunk in request.stream():
        body += chunk
        if len(body) > _UNCHECKED_BYTES and not is_checked:
            asking = DescribeSetupRequest(caller_only=True)
            await upstream.call(METHODS["DescribeSetup"], asking, key, user)
            is_checked = True
        if len(body) > MAX_MESSAGE_BYTES:
            message = "A request may be 32 MiB, which holds a file of 20 MB in base64."
            raise TailorbirdError(Reason.MESSAGE_TOO_LARGE, message)
    if sum(map(body.count, b",[{")) > _MAX_VALUES:
        raise TailorbirdError(Reason.MESSAGE_TOO_LARGE, "A request may hold a million values.")
    return bytes(body)


async def message_of(route: Route, ids: dict[str, str], request: Request, body: bytes) -> Message:
    """A misplaced field is refused. If it were ignored, a deletion could hit the wrong user."""
    query = _query(route, request)
    if body and not route.has_body:
        raise _bad(f"A {route.http_method} takes its fields in the query, and has no body.")
    if await asyncio.to_thread(_NOT_BASE64.search, body):
        raise _bad("A file's content must be in base64, with no `data:` before it.")
    message = await asyncio.to_thread(transcoding.parse, route.method, body or json.dumps(query))
    for name, id_ in ids.items():
        field = message.DESCRIPTOR.fields_by_camelcase_name[name].name
        if getattr(message, field) not in ("", id_):
            raise _bad(f"The field {name} differs from the id in the path.")
        setattr(message, field, id_)
    # Otherwise a client that reconnects by itself would start the work twice.
    creation = getattr(message, "run", message)
    if "last-event-id" in request.headers and getattr(creation, "request_id", None) == "":
        raise _bad("To resume this stream, send the same requestId each time, or watch instead.")
    transcoding.resume_from(message, request)
    return message


def wants_file(route: Route, request: Request) -> bool:
    return route.gives_file and request.query_params.getlist("alt") == ["media"]


def _query(route: Route, request: Request) -> dict[str, Any]:
    """The query as JSON would say it. A map's entry is written as `name[key]=value`."""
    fields = route.query_fields()
    data: dict[str, Any] = {}
    for given in request.query_params:
        if given == "alt" and wants_file(route, request):
            continue
        name, bracket, key = given.partition("[")
        if name not in fields or bool(bracket) != is_map(fields[name]):
            names = [f"{one}[NAME]" if is_map(fields[one]) else one for one in fields]
            known = ", ".join([*names, *["alt=media"] * route.gives_file]) or "none"
            raise _bad(f"The query has a parameter that this call lacks. It takes: {known}.")
        field = fields[name]
        values: list[Any] = request.query_params.getlist(given)
        # A script's unset variable would otherwise mean the caller, or everything.
        if "" in values and (route.http_method == "DELETE" or name.startswith("subject.")):
            raise _bad(f"The query's {name} is empty.")
        if field.type == field.TYPE_BOOL:
            values = [_BOOLEANS.get(value, value) for value in values]
        is_list = field.is_repeated and not bracket
        if len(values) > 1 and not is_list:
            raise _bad(f"The query has {name} more than once.")
        *parents, last = name.split(".") + [key.removesuffix("]")] * bool(bracket)
        holder = data
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[last] = values if is_list else values[0]
    return data


def _fits_a_header(text: str) -> bool:
    return 0 < len(text.strip()) <= 200 and text.isascii() and text.isprintable()


def _bad(message: str) -> TailorbirdError:
    return TailorbirdError(Reason.BAD_REQUEST, message)
