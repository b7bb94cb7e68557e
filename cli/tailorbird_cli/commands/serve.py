"""Running services for others to call, and the keys that let them."""

import logging
import signal
import threading
from typing import Annotated, Literal

import typer

from tailorbird.v1.orchestrator_pb2 import CreateKeyRequest
from tailorbird_cli.connection import connect

keys_app = typer.Typer(help="Make API keys.", no_args_is_help=True)

_WAKE_SECONDS = 0.5


def serve(
    service: Annotated[
        Literal["orchestrator", "parser", "scorer", "rewriter"], typer.Argument()
    ] = "orchestrator",
    listen: Annotated[str, typer.Option(metavar="HOST:PORT")] = "127.0.0.1:50051",
) -> None:
    """Run a service. The orchestrator also runs each worker that has no target set."""
    from tailorbird_cli import mesh
    from tailorbird_common.settings import Settings
    from tailorbird_common.tracing import start_tracing

    settings = Settings.from_environment()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s %(message)s")
    start_tracing(f"tailorbird-{service}")
    stopping = threading.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: stopping.set())
    serving = (
        mesh.serve_workers(settings, [service], listen)
        if service in mesh.WORKERS
        else mesh.serve_orchestrator(settings, listen)
    )
    with mesh.in_thread(serving) as address:
        print(f"The {service} is listening on {address}", flush=True)
        # On Windows, only a wait with a timeout lets a signal in.
        while not stopping.wait(_WAKE_SECONDS):
            pass


@keys_app.command()
def create(
    tenant: Annotated[str, typer.Option(help="The tenant that the key belongs to.")],
    user: Annotated[str, typer.Option(help="Bind the key to this one user.")] = "",
) -> None:
    """Print a new API key. It cannot be shown again."""
    with connect() as client:
        print(client.call(client.rpc.CreateKey, CreateKeyRequest(tenant=tenant, user=user)).key)
