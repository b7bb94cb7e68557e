"""A posting by its link, for a command and a server alike."""

import asyncio
import zlib
from collections.abc import Awaitable, Callable
from contextlib import aclosing

import httpx2
from grpc import StatusCode

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.sources import MAX_FILE_BYTES
from tailorbird.v1.document_pb2 import File, Source
from tailorbird.v1.orchestrator_pb2 import ReadJobRequest, ReadJobResponse
from tailorbird_common.limits import MAX_LINK_CHARACTERS
from tailorbird_common.web.charsets import to_utf_8
from tailorbird_common.web.guard import NotPublic

MAX_SECONDS = 20.0
MAX_REDIRECTS = 8
_FEWEST_REQUIREMENTS = 3
_HEADERS = {
    "user-agent": "Mozilla/5.0 (compatible; Tailorbird)",
    "accept": "text/html, application/pdf;q=0.9, */*;q=0.5",
    "accept-encoding": "gzip",
}
_PASTE = "Open it in your browser, and paste the posting's text."
_TOO_LARGE = "The page is over the limit of 20 MB."
_BLOCKED = "The page is behind a sign-in, or its site turns programs away."
_GONE = "The page is not there; the posting may have closed."
# 999 is LinkedIn's.
_STATUSES = dict.fromkeys((401, 403, 412, 429, 999), _BLOCKED) | dict.fromkeys((404, 410), _GONE)


async def fetch_posting(
    link: str,
    client: httpx2.AsyncClient,
    read: Callable[[ReadJobRequest], Awaitable[ReadJobResponse]],
) -> Source:
    """The page is read as a saved file is. Nobody has seen it, so a doubtful one is refused."""
    link = link.strip()
    file = File(name="The page", content=await _download(_checked(link), client))
    try:
        found = await read(ReadJobRequest(job=Source(file=file)))
    except TailorbirdError as error:
        if error.code != StatusCode.INVALID_ARGUMENT:
            raise
        advice = "" if "paste" in error.message else f" {_PASTE}"
        raise TailorbirdError(Reason.LINK_UNREADABLE, error.message + advice) from None
    if any(notice.code == "POSTING_CLOSED" for notice in found.notices):
        message = "The page says that the posting has closed. To use it anyway, paste its text."
        raise TailorbirdError(Reason.POSTING_CLOSED, message)
    if len(found.job.requirements) < _FEWEST_REQUIREMENTS:
        raise _unreadable("No posting was found on the page; it may be behind a sign-in.")
    return Source(text=found.job.text, link=link)


def _checked(link: str) -> httpx2.URL:
    try:
        url = httpx2.URL(link)
        is_web = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16
    except (httpx2.InvalidURL, ValueError):
        is_web = False
    if not is_web or len(link) > MAX_LINK_CHARACTERS:
        message = "That is not a web address; a link starts with http:// or https://."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    if url.userinfo:
        # It would be stored with the run.
        raise _unreadable("A link with a name or password in it is not fetched.")
    return url


async def _download(url: httpx2.URL, client: httpx2.AsyncClient) -> bytes:
    try:
        async with client, asyncio.timeout(MAX_SECONDS):
            request = client.build_request("GET", url, headers=_HEADERS)
            # The client's own way to follow redirects reads their bodies, however long.
            for _ in range(1 + MAX_REDIRECTS):
                async with aclosing(await client.send(request, stream=True)) as response:
                    if not response.next_request:
                        return await _content(response)
                    request = response.next_request
        problem = "The link redirects too many times."
    except NotPublic:
        problem = "The link does not lead to a site on the public internet."
    except (TimeoutError, httpx2.TimeoutException):
        problem = "The page took too long to answer."
    except httpx2.ConnectError:
        problem = "The site cannot be reached, or its certificate is not trusted."
    # A redirect's port or name may be one that no socket takes.
    except (httpx2.HTTPError, httpx2.InvalidURL, zlib.error, ValueError, ExceptionGroup):
        problem = "The site's answer was broken."
    raise _unreadable(problem)


async def _content(response: httpx2.Response) -> bytes:
    if response.status_code != 200:
        other = f"The site answered with status {response.status_code}, and no posting."
        raise _unreadable(_STATUSES.get(response.status_code, other))
    # Unpacked here, where it can be stopped at the limit.
    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        if len(received) > MAX_FILE_BYTES:
            raise _unreadable(_TOO_LARGE)
    content = bytes(received)
    if response.headers.get("content-encoding", "").lower() == "gzip":
        content = await asyncio.to_thread(_unpack, content)
    # By its content, as sites call a PDF HTML too.
    if not content.lstrip().startswith(b"<"):
        return content
    return await asyncio.to_thread(to_utf_8, content, response.charset_encoding)


def _unpack(packed: bytes) -> bytes:
    unpacker = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    content = unpacker.decompress(packed, MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise _unreadable(_TOO_LARGE)
    if not unpacker.eof:
        raise zlib.error("cut short")
    return content


def _unreadable(problem: str) -> TailorbirdError:
    return TailorbirdError(Reason.LINK_UNREADABLE, f"{problem} {_PASTE}")
