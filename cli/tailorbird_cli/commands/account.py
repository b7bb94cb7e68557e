"""Commands on all that is stored for one user, or one tenant."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated
from zipfile import ZipFile

import typer

from tailorbird.v1.account_pb2 import (
    DeleteTenantRequest,
    DeleteUserRequest,
    ExportUserRequest,
    GetUsageRequest,
    Subject,
    UserUsage,
)
from tailorbird_cli.commands.options import Json
from tailorbird_cli.confirmation import confirm
from tailorbird_cli.connection import connect
from tailorbird_cli.outputs import write_atomically
from tailorbird_cli.views.json_lines import print_message, print_row
from tailorbird_cli.views.screen import complain, counted, say

app = typer.Typer(
    help="Export or delete all that is stored for a user, or count what they used.",
    no_args_is_help=True,
)

_NOT_WRITTEN = "not-written.txt"

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
Tenant = Annotated[str | None, typer.Option(help="The user's tenant, beside the database.")]
# A bound key, and a command beside the database, ignore the header that TAILORBIRD_USER sets. So
# the request names that user too, and is refused rather than deleting the caller's own data.
User = Annotated[
    str | None, typer.Option(envvar="TAILORBIRD_USER", help="Another user than yourself.")
]


@app.command()
def export(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .zip to write.")],
    tenant: Tenant = None,
    user: User = None,
    as_json: Json = False,
) -> None:
    """Write all that is stored for a user to a ZIP file that only you can read."""
    if output.suffix.lower() != ".zip":
        raise typer.BadParameter(f"{output} must end in .zip.", param_hint="-o")
    request = ExportUserRequest(subject=_subject(tenant, user))
    with connect() as client:
        responses = client.stream(client.account_rpc.ExportUser, request, has_deadline=False)
        content = b"".join(response.chunk for response in responses)
    write_atomically(output, content, is_private=True)
    if as_json:
        print_row({"file": str(output)})
    else:
        say(f"Wrote {output}.")
    if _NOT_WRITTEN in ZipFile(io.BytesIO(content)).namelist():
        complain(f"Some files could not be written out; {_NOT_WRITTEN} in it says why.", "yellow")


@app.command()
def delete(
    tenant: Tenant = None,
    user: User = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Stop a user's work, remove all that is stored for them, and revoke keys bound to them."""
    request = DeleteUserRequest(subject=_subject(tenant, user))
    whose = f"user {user!r}" if user else "you"
    confirm(f"Delete all that is stored for {whose}, for good?", yes=yes)
    with connect() as client:
        _show_deleted(client.call(client.account_rpc.DeleteUser, request).rows, as_json=as_json)


@app.command()
def delete_tenant(
    tenant: Annotated[str, typer.Argument(help="The tenant.")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Remove all of a tenant's users, keys, plan and usage, beside the database."""
    confirm(f"Delete tenant {tenant!r} and all that its users have stored, for good?", yes=yes)
    with connect() as client:
        deleted = client.call(client.account_rpc.DeleteTenant, DeleteTenantRequest(tenant=tenant))
    _show_deleted(deleted.rows, as_json=as_json)


@app.command()
def usage(
    tenant: Annotated[str | None, typer.Option(help="Any tenant, beside the database.")] = None,
    user: Annotated[str | None, typer.Option(help="Only this user.")] = None,
    first: Annotated[str, typer.Option("--from", metavar="YYYY-MM-DD", help="The first day.")] = "",
    last: Annotated[str, typer.Option("--to", metavar="YYYY-MM-DD", help="The last day.")] = "",
    as_json: Json = False,
) -> None:
    """Count runs, and tokens by model, for a tenant and each user: this month's by default."""
    request = GetUsageRequest(subject=_subject(tenant, user), first_day=first, last_day=last)
    with connect() as client:
        report, *further = client.pages(client.account_rpc.GetUsage, request)
    report.users.extend(one for page in further for one in page.users)
    report.next_page_token = ""
    if as_json:
        print_message(report)
        return
    _show_usage(f"From {report.first_day} to {report.last_day}", report.total)
    for one in report.users:
        _show_usage(one.user, one)


def _show_usage(title: str, used: UserUsage) -> None:
    say((title, "bold"), f": {counted(used.runs, 'run')}")
    for one in used.models:
        tokens = f"{one.input_tokens:,} tokens in, {one.output_tokens:,} out"
        say(f"{one.model}: {counted(one.calls, 'call')}, {tokens}", indent=2)


def _show_deleted(counts: Mapping[str, int], *, as_json: bool) -> None:
    rows = dict(sorted(counts.items()))
    if as_json:
        print_row({"deleted": rows})
        return
    nouns = {"api_keys": "key", "usage": "usage record"}
    things = [counted(count, nouns.get(table, table[:-1])) for table, count in rows.items()]
    say(f"Deleted {', '.join(things)}." if things else "Nothing was stored.")


def _subject(tenant: str | None, user: str | None) -> Subject:
    if "" in (tenant, user):
        # Most likely an unset variable, and the command would then act on the caller.
        raise typer.BadParameter("--tenant and --user cannot be empty.")
    return Subject(tenant=tenant or "", user=user or "")
