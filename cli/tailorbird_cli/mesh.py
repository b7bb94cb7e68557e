"""Starting services: one to a process, or all in one."""

import asyncio
import secrets
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import (
    AbstractAsyncContextManager,
    aclosing,
    asynccontextmanager,
    contextmanager,
)

from pydantic import SecretStr

from tailorbird import Reason, TailorbirdError
from tailorbird_cli.workers import worker_service
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.budget import heeding_budget
from tailorbird_common.rpc.serving import serving
from tailorbird_common.settings import Settings

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

WORKERS = ("parser", "scorer", "rewriter", "interviewer")
PRIVATE_PORT = "127.0.0.1:0"


@asynccontextmanager
async def serve_workers(
    settings: Settings, names: list[str], listen: str, *, private: bool = False
) -> AsyncIterator[str]:
    """Gives the address. A `private` port serves only this process, and has no TLS."""
    if not settings.mesh_token:
        message = "A worker needs TAILORBIRD_MESH_TOKEN, the secret that its orchestrator sends."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    async with aclosing(ModelClient(settings)) as model:
        services = [heeding_budget(worker_service(name, settings, model)) for name in names]
        async with serving(listen, services, None if private else settings.tls_files) as address:
            yield address


@asynccontextmanager
async def serve_orchestrator(
    settings: Settings, listen: str, operator_key: str = ""
) -> AsyncIterator[str]:
    """Gives the address. A worker with no target of its own runs here, on a private port."""
    from tailorbird_orchestrator.wiring import open_orchestrator

    async with (
        with_local_workers(settings) as settings,
        open_orchestrator(settings, operator_key) as services,
        serving(listen, services, None if operator_key else settings.tls_files) as address,
    ):
        yield address


@asynccontextmanager
async def with_local_workers(settings: Settings) -> AsyncIterator[Settings]:
    """Gives the settings with a target for every worker."""
    if not (local := [name for name in WORKERS if not getattr(settings, f"{name}_target")]):
        yield settings
        return
    token = settings.mesh_token or SecretStr(secrets.token_urlsafe())
    settings = settings.model_copy(update={"mesh_token": token})
    async with serve_workers(settings, local, PRIVATE_PORT, private=True) as address:
        targets = {f"{name}_target": address for name in local}
        yield settings.model_copy(update={**targets, "private_address": address})


@contextmanager
def in_thread(services: AbstractAsyncContextManager[str]) -> Iterator[str]:
    """Serve on an event loop of its own, for the length of a block that is not async."""
    started: Future[str] = Future()
    stopping: Future[None] = Future()

    async def serve() -> None:
        try:
            async with services as address:
                started.set_result(address)
                await asyncio.wrap_future(stopping)
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=run, args=(serve(),), name="services", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        stopping.set_result(None)
        thread.join()
