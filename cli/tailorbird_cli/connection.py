"""Every command is a client of an orchestrator: the one that is named, or one of its own."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from tailorbird import Client
from tailorbird.transport import DEFAULT_USER

LOG_FILE = "tailorbird.log"

_PRIVATE_RECONNECT_SECONDS = 1


@contextmanager
def connect() -> Iterator[Client]:
    # Loaded here, so that --help and usage errors are quick.
    from tailorbird_common.observability.telemetry import tracing_command
    from tailorbird_common.settings import Settings

    settings = Settings.from_environment()
    timeout = 2 * settings.call_timeout
    if settings.target:
        key, user = settings.api_key.get_secret_value(), settings.user or DEFAULT_USER
        with (
            tracing_command(None),
            Client(settings.target, key, user=user, timeout=timeout) as client,
        ):
            yield client
        return

    from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
    from tailorbird_cli.page.model_choice import with_chosen_model
    from tailorbird_orchestrator.wiring import make_home

    make_home(settings.home)
    settings = with_chosen_model(settings)
    key = secrets.token_urlsafe()
    with (
        tracing_command(settings.home / LOG_FILE),
        in_thread(serve_orchestrator(settings, PRIVATE_PORT, key)) as address,
        Client(
            address, key, timeout=timeout, reconnect_seconds=_PRIVATE_RECONNECT_SECONDS, tls=False
        ) as client,
    ):
        yield client
