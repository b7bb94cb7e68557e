"""Commands on the addresses that are told when a tenant's runs and interviews end."""

from typing import Annotated

import typer

from tailorbird.v1 import account_pb2 as api
from tailorbird_cli.commands.options import Json
from tailorbird_cli.connection import connect
from tailorbird_cli.views.json_lines import print_message, print_row
from tailorbird_cli.views.screen import local_time, say

app = typer.Typer(help="Add, list and delete a tenant's webhooks.", no_args_is_help=True)

_Tenant = Annotated[
    str, typer.Option(help="Beside the database, the tenant. A key acts for its own.")
]


@app.command()
def create(url: str, tenant: _Tenant = "", as_json: Json = False) -> None:
    """Add an address, and print the secret that signs its messages. It cannot be shown again."""
    with connect() as client:
        request = api.CreateWebhookRequest(url=url, tenant=tenant)
        created = client.call(client.account_rpc.CreateWebhook, request)
    if as_json:
        print_message(created)
    else:
        print(created.secret)


@app.command("list")
def list_webhooks(tenant: _Tenant = "", as_json: Json = False) -> None:
    """List the webhooks, the oldest first, each with its latest failure."""
    with connect() as client:
        request = api.ListWebhooksRequest(tenant=tenant)
        webhooks = client.call(client.account_rpc.ListWebhooks, request).webhooks
    for webhook in webhooks:
        (print_message if as_json else _show)(webhook)
    if not webhooks and not as_json:
        say("There are no webhooks.")


@app.command()
def delete(
    webhook_id: Annotated[str, typer.Argument(metavar="ID")],
    tenant: _Tenant = "",
    as_json: Json = False,
) -> None:
    """Remove a webhook, and drop what it has not yet been sent."""
    with connect() as client:
        request = api.DeleteWebhookRequest(webhook_id=webhook_id, tenant=tenant)
        client.call(client.account_rpc.DeleteWebhook, request)
    if as_json:
        print_row({"deleted": True})
    else:
        say("The webhook is deleted.")


def _show(webhook: api.Webhook) -> None:
    say((webhook.id, "cyan"), (f"  {local_time(webhook.create_time)}  ", "dim"), webhook.url)
    if webhook.last_failure:
        say(f"  Last failure, {local_time(webhook.last_failure_time)}: {webhook.last_failure}")
