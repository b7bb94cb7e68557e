"""Serving the page over HTTP."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import open_async_channel
from tailorbird_common.settings import Settings
from tailorbird_gateway.access import Standalone
from tailorbird_gateway.app import create_app
from tailorbird_gateway.upstream import Upstream

_STOP_GRACE_SECONDS = 2


@asynccontextmanager
async def serve_gateway(
    settings: Settings, listen: str, standalone: Standalone | None = None
) -> AsyncIterator[str]:
    """Serve as a client of `settings.target`, for the length of a block. Gives the address."""
    if not settings.target:
        message = "The gateway needs TAILORBIRD_TARGET, the address of its orchestrator."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    async with open_async_channel(
        settings.target, None if standalone else settings.tls_files
    ) as channel:
        with _listen_on(listen) as listener:
            port = listener.getsockname()[1]
            upstream = Upstream(channel, 2 * settings.call_timeout)
            # A browser keeps one set of cookies for all of a machine's ports.
            cookie = f"tailorbird-{port}" if standalone else "tailorbird"
            config = uvicorn.Config(
                create_app(upstream, standalone, settings.page_hosts.split(","), cookie),
                lifespan="off",
                ws="none",
                log_config=None,
                # Addresses hold the token and the names of files.
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=_STOP_GRACE_SECONDS,
            )
            server = uvicorn.Server(config)
            serving = asyncio.create_task(server.serve([listener]))
            try:
                yield f"{listen.rpartition(':')[0]}:{port}"
            finally:
                upstream.stopping.set_result(None)
                server.should_exit = True
                await serving


def _listen_on(listen: str) -> socket.socket:
    host, _, port = listen.rpartition(":")
    try:
        if not host:
            # The system would take that for every address that the machine has.
            raise ValueError
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), int(port)), family=family)
    except (OSError, ValueError, OverflowError):
        message = f"Cannot listen on {listen}: the port is taken, or that is not HOST:PORT."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None
    # Otherwise a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
