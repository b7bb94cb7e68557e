"""Running the web page, or one service for others to call."""

import logging
import signal
import sys
import threading
import webbrowser
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from tailorbird_common.settings import Settings

ServiceName = Literal["gateway", "orchestrator", "parser", "scorer", "rewriter", "interviewer"]

_PAGE_ADDRESS = "127.0.0.1:8321"
_GRPC_ADDRESS = "127.0.0.1:50051"
_WAKE_SECONDS = 0.5


def serve(
    service: Annotated[ServiceName | None, typer.Argument()] = None,
    listen: Annotated[
        str,
        typer.Option(
            metavar="HOST:PORT",
            help=f"By default {_PAGE_ADDRESS} for the page, and {_GRPC_ADDRESS} for gRPC.",
            show_default=False,
        ),
    ] = "",
    browser: Annotated[bool, typer.Option(help="On a terminal, open the page.")] = True,
) -> None:
    """Run the web page with all the services, or one service.

    The orchestrator also runs each worker that has no target set.
    """
    from tailorbird_cli.mesh import in_thread
    from tailorbird_cli.preloading import preload
    from tailorbird_common.observability.telemetry import start_telemetry
    from tailorbird_common.settings import Settings

    settings = Settings.from_environment()
    start_telemetry(f"tailorbird-{service}" if service else "tailorbird")
    if not service and "log_level" not in settings.model_fields_set:
        # A job seeker's terminal shows only what went wrong.
        logging.disable(logging.INFO)
    stopping = threading.Event()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: stopping.set())
    preload(service, settings)
    with in_thread(_serving(service, settings, listen)) as address:
        if service:
            print(f"The {service} is listening on {address}", flush=True)
        else:
            print(f"Tailorbird is running until Ctrl-C. Open {address}", flush=True)
            if browser and sys.stdout.isatty():
                _open_browser(address)
        # On Windows, only a wait with a timeout lets a signal in.
        while not stopping.wait(_WAKE_SECONDS):
            pass


def _open_browser(link: str) -> None:
    from tailorbird_gateway.access import one_time_link

    webbrowser.open(one_time_link(link))


def _serving(
    service: ServiceName | None, settings: "Settings", listen: str
) -> AbstractAsyncContextManager[str]:
    from tailorbird_cli import mesh

    match service:
        case None:
            from tailorbird_cli.page.standalone import serve_standalone

            return serve_standalone(settings, listen or _PAGE_ADDRESS)
        case "gateway":
            from tailorbird_gateway.server import serve_gateway

            return serve_gateway(settings, listen or _PAGE_ADDRESS)
        case "orchestrator":
            return mesh.serve_orchestrator(settings, listen or _GRPC_ADDRESS)
        case _:
            return mesh.serve_workers(settings, [service], listen or _GRPC_ADDRESS)
