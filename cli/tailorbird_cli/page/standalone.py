"""Starting the page together with the services that it calls."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from pydantic import SecretStr

from tailorbird_cli.mesh import PRIVATE_PORT, WORKERS, serve_workers
from tailorbird_cli.page.model_choice import ModelChoice
from tailorbird_common.rpc.serving import serving
from tailorbird_common.settings import Settings
from tailorbird_gateway.access import Standalone
from tailorbird_gateway.server import serve_gateway
from tailorbird_orchestrator.wiring import make_home, open_orchestrator

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}


@asynccontextmanager
async def serve_standalone(settings: Settings, listen: str) -> AsyncIterator[str]:
    """Gives the link that opens the page, as the user that the commands act for."""
    make_home(settings.home)
    mesh_token = settings.mesh_token or SecretStr(secrets.token_urlsafe())
    settings = settings.model_copy(update={"mesh_token": mesh_token})
    workers = _Workers([name for name in WORKERS if not getattr(settings, f"{name}_target")])
    models = ModelChoice(settings, workers.start)
    standalone = Standalone(
        token=secrets.token_urlsafe(), key=secrets.token_urlsafe(), models=models
    )
    async with workers, AsyncExitStack() as stack:
        await workers.start(models.settings)
        targets = {f"{name}_target": workers.address for name in workers.names}
        settings = settings.model_copy(update={**targets, "private_address": workers.address})
        orchestrator = open_orchestrator(settings, standalone.key, resident=True)
        services = await stack.enter_async_context(orchestrator)
        target = await stack.enter_async_context(serving(PRIVATE_PORT, services))
        gateway = serve_gateway(settings.model_copy(update={"target": target}), listen, standalone)
        host, _, port = (await stack.enter_async_context(gateway)).rpartition(":")
        yield f"http://{_EVERY_ADDRESS.get(host, host)}:{port}/?token={standalone.token}"


class _Workers(AsyncExitStack):
    """Workers hold no state, so they take new settings by starting again at the same address."""

    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.names = names
        self.address = PRIVATE_PORT
        self._starting = asyncio.Lock()

    async def start(self, settings: Settings) -> None:
        async with self._starting:
            await self.aclose()
            workers = serve_workers(settings, self.names, self.address, private=True)
            self.address = await self.enter_async_context(workers)
