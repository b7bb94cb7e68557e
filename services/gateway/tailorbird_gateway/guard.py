"""Keeping other sites from calling the page, and the page from loading anything of theirs."""

from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_gateway.transcoding import error_response

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {"localhost", *map(_name_in, hosts)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Only assets have an ETag. What is about a user is never stored.
                headers["cache-control"] = "no-cache" if "etag" in headers else "no-store"
            await send(message)

        refusal = self._refusal(scope)
        app = error_response(TailorbirdError(Reason.NOT_ALLOWED, refusal))
        await (app if refusal else self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        name = _name_in(headers.get("host", ""))
        # Another site can point a name of its own at this machine, but not an address.
        if name not in self._hosts and not _is_address(name):
            return "The page is not served under this name; add it to TAILORBIRD_PAGE_HOSTS."
        is_link_to_the_page = scope["method"] == "GET" and scope["path"] == "/"
        if not (is_link_to_the_page or _is_same_origin(headers)):
            return "Only the page itself may call this."
        return ""


def _is_same_origin(headers: Headers) -> bool:
    """By Sec-Fetch-Site, or where the browser sends none, by comparing Origin with Host."""
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if origin := headers.get("origin"):
        return origin.partition("://")[2] in (headers["host"], headers.get("x-forwarded-host"))
    return True


def _name_in(host: str) -> str:
    """A Host header without its port, or an IPv6 address's brackets."""
    host = host.strip().lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
