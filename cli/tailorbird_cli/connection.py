"""Every command is a client of an orchestrator: the one that is named, or one of its own."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from tailorbird import Client

_PRIVATE_RECONNECT_SECONDS = 1


@contextmanager
def connect() -> Iterator[Client]:
    # Loaded here, so that --help and usage errors are quick.
    from tailorbird_common.settings import Settings

    settings = Settings.from_environment()
    timeout = 2 * settings.call_timeout
    if settings.target:
        key = settings.api_key.get_secret_value()
        with Client(settings.target, key, user=settings.user, timeout=timeout) as client:
            yield client
        return

    from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
    from tailorbird_common.tracing import start_tracing
    from tailorbird_orchestrator.wiring import make_home

    make_home(settings.home)
    log = logging.FileHandler(settings.home / "tailorbird.log", encoding="utf-8", delay=True)
    logging.basicConfig(level=logging.ERROR, handlers=[log], format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    start_tracing("tailorbird")
    key = secrets.token_urlsafe()
    with (
        in_thread(serve_orchestrator(settings, PRIVATE_PORT, key)) as address,
        Client(
            address, key, timeout=timeout, reconnect_seconds=_PRIVATE_RECONNECT_SECONDS
        ) as client,
    ):
        yield client
