"""The gateway's routes. It holds no state: each call brings its own cookie or key."""

import mimetypes
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from opentelemetry import propagate
from opentelemetry.trace import SpanKind
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.sources import MAX_FILE_BYTES
from tailorbird_common.observability import tracing
from tailorbird_common.rpc.errors import explain
from tailorbird_gateway import transcoding
from tailorbird_gateway.access import ModelChooser, Standalone, admit, owner_of
from tailorbird_gateway.guard import Guard
from tailorbird_gateway.rest import calls
from tailorbird_gateway.upstream import Upstream, find_method

Handler = Callable[[Request], Awaitable[Response]]

PAGE = Path(__file__).parent / "page"
_MAX_JSON_BYTES = 4 * 1024 * 1024
# The files, and room for the form around them.
_MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 256 * 1024
_MAX_SECRET_BYTES = 1024
_COOKIE_SECONDS = 30 * 24 * 3600
# Other methods may change something, and so are never a GET.
_DOWNLOADS = ("ExportRun", "ExportInterview", "ExportLetter", "ExportApplications", "GetSentFile")


def create_app(
    upstream: Upstream, standalone: Standalone | None, hosts: Collection[str], cookie: str
) -> Starlette:
    # Windows takes these from its registry, which often has them wrong.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("font/woff2", ".woff2")
    # An upload of over 1 MB would pass through a temporary file, and no recording may reach a disk.
    MultiPartParser.spool_max_size = _MAX_UPLOAD_BYTES
    gateway = _Gateway(upstream, standalone, cookie)
    routes = [
        _route("GET /", gateway.page),
        _route("GET /healthz", gateway.health),
        _route("GET /session", gateway.describe_session),
        _route("POST /session", gateway.sign_in, _MAX_SECRET_BYTES),
        _route("DELETE /session", gateway.sign_out),
        _route("POST /api/{method}", gateway.call),
        _route("POST /upload/{method}", gateway.upload, _MAX_UPLOAD_BYTES),
        _route("GET /download/ExportUser", gateway.download_everything),
        _route("GET /download/{method}", gateway.download),
        _route("GET,POST,PUT /model", gateway.model),
        _route("POST /model/list", gateway.list_models),
        _route("POST /model/local", gateway.find_local_servers),
        _route("GET /v1/openapi.json", calls.describe),
        # It limits a body itself, so as to refuse in JSON.
        _route("GET,POST,PUT,PATCH,DELETE /v1/{path:path}", partial(calls.answer, upstream), None),
    ]
    return Starlette(
        routes=[*routes, Mount("/page", StaticFiles(directory=PAGE))],
        middleware=[Middleware(Guard, hosts=hosts), Middleware(GZipMiddleware, compresslevel=5)],
    )


class _Gateway:
    def __init__(self, upstream: Upstream, standalone: Standalone | None, cookie: str) -> None:
        self._upstream = upstream
        self._standalone = standalone
        self._cookie = cookie

    async def page(self, request: Request) -> Response:
        token = request.query_params.get("token")
        if not (self._standalone and token):
            return FileResponse(PAGE / "index.html")
        # The token leaves the address bar. With an old one, the page says what to do.
        response = RedirectResponse("./", 303)
        with suppress(TailorbirdError):
            await self._set_cookie(self._standalone.redeem(token), request, response)
        return response

    async def health(self, request: Request) -> Response:
        return Response(status_code=200 if await self._upstream.is_healthy() else 503)

    async def describe_session(self, request: Request) -> Response:
        return JSONResponse({"standalone": bool(self._standalone), "owner": self._owner(request)})

    async def sign_in(self, request: Request) -> Response:
        secret, response = (await request.body()).decode(errors="replace"), JSONResponse({})
        await self._set_cookie(secret.strip(), request, response)
        return response

    async def sign_out(self, request: Request) -> Response:
        self._refuse_stale_tab(request)
        response = JSONResponse({})
        response.set_cookie(self._cookie, max_age=0, path=None)
        return response

    async def call(self, request: Request) -> Response:
        key, method = await self._admit(request), find_method(request.path_params["method"])
        message = transcoding.parse(method, await request.body())
        transcoding.resume_from(message, request)
        return await self._answer(method, message, key)

    async def upload(self, request: Request) -> Response:
        key, method = await self._admit(request), find_method(request.path_params["method"])
        return await self._answer(method, await transcoding.parse_upload(method, request), key)

    async def download(self, request: Request) -> Response:
        key, method = await self._admit(request), find_method(request.path_params["method"])
        if method.name not in _DOWNLOADS:
            raise TailorbirdError(Reason.NOT_FOUND, "That call gives no file.")
        message = transcoding.parse(method, request.query_params.get("request", ""))
        response = await self._upstream.call(method, message, key)
        return transcoding.attachment(response, request.query_params.get("name", ""))

    async def download_everything(self, request: Request) -> Response:
        key, method = await self._admit(request), find_method("ExportUser")
        chunks = self._upstream.stream(method, transcoding.parse(method, ""), key)
        return await transcoding.streamed_archive(chunks)

    async def model(self, request: Request) -> Response:
        """POST tests a choice, and PUT makes it."""
        models = await self._models(request)
        if act := {"POST": models.test, "PUT": models.choose}.get(request.method):
            await act(await request.body())
        return JSONResponse(models.describe())

    async def list_models(self, request: Request) -> Response:
        models = await self._models(request)
        return JSONResponse(await models.list_models(await request.body()))

    async def find_local_servers(self, request: Request) -> Response:
        models = await self._models(request)
        return JSONResponse(await models.find_local_servers())

    async def _models(self, request: Request) -> ModelChooser:
        await self._admit(request)
        if not self._standalone:
            raise TailorbirdError(Reason.NOT_ALLOWED, "The model is set by whoever runs the mesh.")
        return self._standalone.models

    async def _admit(self, request: Request) -> str:
        self._refuse_stale_tab(request)
        return await admit(request.cookies.get(self._cookie, ""), self._standalone, self._upstream)

    def _owner(self, request: Request) -> str:
        return owner_of(request.cookies.get(self._cookie, ""), self._standalone)

    def _refuse_stale_tab(self, request: Request) -> None:
        """A browser's tabs share one cookie, so each must say whom it was opened for."""
        headers, owner = request.headers, self._owner(request)
        # A download is a link, which has no headers of its own.
        claimed = headers.get("tailorbird-owner", request.query_params.get("owner"))
        is_browser = "sec-fetch-site" in headers or "origin" in headers
        if owner and claimed != owner and (is_browser or claimed is not None):
            message = "Someone else has signed in since this tab was opened; reload it."
            raise TailorbirdError(Reason.KEY_REJECTED, message)

    async def _set_cookie(self, secret: str, request: Request, response: Response) -> None:
        await admit(secret, self._standalone, self._upstream)
        headers = request.headers
        scheme = headers.get("origin") or headers.get("x-forwarded-proto", "")
        # With no path, the cookie is for the folder that a proxy serves the page under.
        response.set_cookie(
            self._cookie,
            secret,
            max_age=_COOKIE_SECONDS,
            path=None,
            secure=scheme.startswith("https"),
            httponly=True,
            samesite="strict",
        )

    async def _answer(self, method: MethodDescriptor, message: Message, key: str) -> Response:
        if method.server_streaming:
            messages = self._upstream.stream(method, message, key)
            return transcoding.event_stream(messages, self._upstream.stopping)
        try:
            response = await self._upstream.call(method, message, key)
        except TailorbirdError as error:
            # The caller was just admitted, so it is a worker that refuses: signing in won't help.
            if error.reason == Reason.KEY_REJECTED:
                raise TailorbirdError(Reason.BAD_SETTING, error.message) from None
            raise
        return JSONResponse(transcoding.to_json(response))


def _route(pattern: str, handler: Handler, max_bytes: int | None = _MAX_JSON_BYTES) -> Route:
    async def explained(request: Request) -> Response:
        attributes = {"http.request.method": request.method, "http.route": path}
        name, parent = f"{request.method} {path}", propagate.extract(request.headers)
        with tracing.span(name, attributes, kind=SpanKind.SERVER, parent=parent):
            try:
                return await handler(request)
            except HTTPException:
                raise
            except ClientDisconnect:
                return Response(status_code=400)
            except Exception as error:
                return transcoding.error_response(explain(error))

    methods, path = pattern.split()
    return Route(path, explained, methods=methods.split(","), max_body_size=max_bytes)
