"""The keys that let others call an orchestrator."""

import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from tailorbird.v1.account_pb2 import ListKeysRequest, RevokeKeyRequest
from tailorbird.v1.orchestrator_pb2 import CreateKeyRequest
from tailorbird_cli.commands.options import Json, read_expiry
from tailorbird_cli.connection import connect
from tailorbird_cli.views.json_lines import print_row, to_row
from tailorbird_cli.views.screen import say
from tailorbird_cli.views.times import local_time

app = typer.Typer(help="Make, list and revoke API keys, beside the database.", no_args_is_help=True)


@app.command()
def create(
    tenant: Annotated[str, typer.Option(help="The tenant that the key belongs to.")],
    user: Annotated[str | None, typer.Option(help="Bind the key to this one user.")] = None,
    expires: Annotated[
        datetime | None,
        typer.Option(parser=read_expiry, metavar="WHEN", help="Such as 90d or 2027-03-01T09:00Z."),
    ] = None,
) -> None:
    """Print a new API key. It cannot be shown again."""
    if user == "":
        # Most likely an unset variable, and the key would act for every user of the tenant.
        raise typer.BadParameter(
            "It is empty; leave it out for a platform's key.", param_hint="--user"
        )
    request = CreateKeyRequest(tenant=tenant, user=user or "")
    if expires:
        request.expire_time.FromDatetime(expires)
    with connect() as client:
        print(client.call(client.rpc.CreateKey, request).key)


@app.command("list")
def list_keys(
    tenant: Annotated[str, typer.Option(help="Only this tenant's.", show_default=False)] = "",
    as_json: Json = False,
) -> None:
    """List the keys that have not been revoked, the oldest first."""
    with connect() as client:
        keys = client.call(client.account_rpc.ListKeys, ListKeysRequest(tenant=tenant)).keys
    for key in keys:
        if as_json:
            print_row(to_row(key, with_defaults=True))
            continue
        created = local_time(key.create_time)
        acts_for = f"user {key.user}" if key.user else "any user"
        if key.HasField("expire_time"):
            is_over = key.expire_time.ToDatetime(UTC) <= datetime.now(UTC)
            acts_for += f"; {'expired' if is_over else 'expires'} {local_time(key.expire_time)}"
        say((key.id, "cyan"), (f"  {created}  ", "dim"), f"{key.tenant}: {acts_for}")
    if not keys and not as_json:
        say("There are no keys.")


@app.command()
def revoke(
    key: Annotated[
        str, typer.Argument(metavar="ID", help="Its id, the key itself, or - to read that in.")
    ],
    as_json: Json = False,
) -> None:
    """Stop a key from working, on open streams too. What was stored with it stays."""
    request = RevokeKeyRequest(key=(sys.stdin.readline() if key == "-" else key).strip())
    with connect() as client:
        client.call(client.account_rpc.RevokeKey, request)
    if as_json:
        print_row({"revoked": True})
    else:
        say("The key is revoked.")
