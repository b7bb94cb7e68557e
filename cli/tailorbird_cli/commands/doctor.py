"""Finding out what is wrong with an installation, and how to mend it."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.transport import open_channel
from tailorbird.v1 import account_pb2
from tailorbird.v1.account_pb2 import DiagnoseRequest, Diagnosis
from tailorbird_cli.commands.options import Json
from tailorbird_cli.connection import LOG_FILE, connect
from tailorbird_cli.views.json_lines import enum_word, print_row, to_row
from tailorbird_cli.views.screen import say, say_item

if TYPE_CHECKING:
    from tailorbird_common.settings import Settings

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}
_REMEDIES = {
    Reason.KEY_REJECTED: "Set TAILORBIRD_API_KEY to a key that was made beside its database.",
    Reason.UNAVAILABLE: "Start it with `tailorbird serve orchestrator`, and check "
    "TAILORBIRD_TARGET and TAILORBIRD_TLS_*. If it runs, try `doctor` with its own settings.",
}


def doctor(
    models: Annotated[
        bool, typer.Option("--models", help="Only list the models that the endpoint offers.")
    ] = False,
    local: Annotated[
        bool, typer.Option("--local", help="Only look for Ollama and LM Studio on this machine.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check the stores, the workers, the model and OCR, and say how to mend each."""
    if models or local:
        _show_models(_find_models(local=local), as_json)
        return
    diagnoses = _diagnose()
    for one in diagnoses:
        health = enum_word(one, "health")
        if as_json:
            print_row(to_row(one, with_defaults=True) | {"health": health})
            continue
        label = f"{health:9}{one.part:14}"
        say_item((label, _STYLES.get(health, "")), one.finding)
        if one.remedy:
            say_item(" " * len(label), (one.remedy, "bold"))
    if any(one.health == account_pb2.HEALTH_FAILED for one in diagnoses):
        raise typer.Exit(1)


def _find_models(*, local: bool) -> dict[str, list[str]]:
    """The models at each address."""
    import asyncio

    from tailorbird_cli.page.model_choice import with_chosen_model
    from tailorbird_common.model.listing import find_local_servers, list_models
    from tailorbird_common.settings import Settings

    settings = Settings.from_environment()
    if local:
        if found := asyncio.run(find_local_servers(settings)):
            return found
        message = f"No server answers at {settings.local_servers}. Start Ollama or LM Studio's."
        raise TailorbirdError(Reason.MODEL_FAILED, message)
    settings = with_chosen_model(settings)
    if not (settings.model or settings.openai_api_key or settings.has_own_endpoint):
        message = "Set OPENAI_BASE_URL or OPENAI_API_KEY, or look on this machine with --local."
        raise TailorbirdError(Reason.MODEL_NEEDED, message)
    return {"": asyncio.run(list_models(settings))}


def _show_models(found: dict[str, list[str]], as_json: bool) -> None:
    for address, models in found.items():
        if as_json:
            print_row({"address": address, "models": models} if address else {"models": models})
            continue
        if address:
            say(f"OPENAI_BASE_URL={address}", style="bold")
        for model in models or ["It offers no model yet."]:
            say(model, indent=2 * bool(address))


def _diagnose() -> list[Diagnosis]:
    import asyncio

    from tailorbird_common.settings import Settings

    try:
        settings = Settings.from_environment()
        return _ask_orchestrator() if settings.target else asyncio.run(_diagnose_here(settings))
    except TailorbirdError as error:
        part = "settings" if error.reason is Reason.BAD_SETTING else "orchestrator"
        remedy = _REMEDIES.get(error.reason, "")
        failed = account_pb2.HEALTH_FAILED
        return [Diagnosis(part=part, health=failed, finding=error.message, remedy=remedy)]


def _ask_orchestrator() -> list[Diagnosis]:
    with connect() as client:
        try:
            others = client.call(client.account_rpc.Diagnose, DiagnoseRequest()).diagnoses
        except TailorbirdError as error:
            if error.reason is not Reason.UNAVAILABLE or not _is_alive(client):
                raise
            # It could not even look the key up.
            remedy = "Start Postgres; check the orchestrator's TAILORBIRD_DATABASE_URL."
            failed = account_pb2.HEALTH_FAILED
            return [Diagnosis(part="database", health=failed, finding=error.message, remedy=remedy)]
    finding = f"It answers at {client.target}, and takes the key."
    return [Diagnosis(part="orchestrator", health=account_pb2.HEALTH_OK, finding=finding), *others]


def _is_alive(client: Client) -> bool:
    from grpc_health.v1 import health_pb2, health_pb2_grpc

    with open_channel(client.target, client.tls) as channel, suppress(TailorbirdError):
        liveness = health_pb2.HealthCheckRequest(service="liveness")
        health = client.call(health_pb2_grpc.HealthStub(channel).Check, liveness)
        return bool(health.status == health.SERVING)
    return False


async def _diagnose_here(settings: "Settings") -> list[Diagnosis]:
    """Starts no orchestrator, since that would fail if a store were down."""
    from tailorbird_cli.mesh import with_local_workers
    from tailorbird_cli.page.model_choice import with_chosen_model
    from tailorbird_common.observability.telemetry import tracing_command
    from tailorbird_orchestrator.account.diagnosis import diagnose
    from tailorbird_orchestrator.wiring import make_home

    log_file = None
    # A home that cannot be used is reported by the check of the database.
    with suppress(TailorbirdError):
        make_home(settings.home)
        log_file = settings.home / LOG_FILE
    if log_file:
        settings = with_chosen_model(settings)
    with tracing_command(log_file):
        async with with_local_workers(settings) as with_targets:
            return await diagnose(with_targets)
