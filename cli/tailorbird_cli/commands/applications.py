"""Commands on where a user has applied."""

from collections.abc import Callable
from datetime import date
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tailorbird import FORMATS, Client
from tailorbird.v1 import applications_pb2 as api
from tailorbird.v1.applications_pb2 import Application, ApplicationFields, ApplicationStatus
from tailorbird.v1.export_pb2 import ExportOptions
from tailorbird_cli.commands import options
from tailorbird_cli.commands.options import Json
from tailorbird_cli.connection import connect
from tailorbird_cli.outputs import write_atomically
from tailorbird_cli.views.applications import show_application, show_line
from tailorbird_cli.views.json_lines import print_message, print_row
from tailorbird_cli.views.screen import print_verbatim, say, show_notice

app = typer.Typer(help="Keep track of where you have applied.", no_args_is_help=True)

ApplicationId = Annotated[str, typer.Argument(metavar="ID")]
Status = Annotated[
    Literal["saved", "applied", "interviewing", "offer", "rejected", "withdrawn"] | None,
    typer.Option(help="How far it has come."),
]
FollowUp = Annotated[
    str | None, typer.Option(metavar="DATE", help="When to follow it up, such as 2027-03-31.")
]
SentFileId = Annotated[
    str | None, typer.Option("--sent", metavar="ID", help="One of its sent files.")
]


def _fields(
    title: Annotated[str | None, typer.Option(help="The job's title.")] = None,
    company: Annotated[str | None, typer.Option(help="The employer.")] = None,
    link: Annotated[
        str | None, typer.Option(help="Where the posting is. It is not fetched.")
    ] = None,
    status: Status = None,
    notes: Annotated[
        str | None, typer.Option(help="Your notes, in place of any earlier ones.")
    ] = None,
    follow_up: FollowUp = None,
    applied: Annotated[str | None, typer.Option(metavar="DATE", help="When it was sent.")] = None,
) -> ApplicationFields:
    return ApplicationFields(
        title=title,
        company=company,
        link=link,
        status=_status(status) if status else None,
        notes=notes,
        follow_up_date=follow_up,
        apply_date=applied,
    )


def _with_field_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options of `_fields` as its first argument. Typer has no groups."""
    shared, (_, *own) = signature(_fields).parameters, signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        command(_fields(**{name: given.pop(name) for name in shared}), **given)

    parameters = [at.replace(kind=at.KEYWORD_ONLY) for at in (*own, *shared.values())]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return run


@app.command("list")
def list_applications(
    status: Status = None,
    due: Annotated[bool, typer.Option("--due", help="Only those to follow up by today.")] = False,
    as_json: Json = False,
) -> None:
    """List applications: those that are due, and then the newest first."""
    request = api.ListApplicationsRequest(page_size=500, today=_today(), due_only=due)
    if status:
        request.statuses.append(_status(status))
    with connect() as client:
        pages = client.pages(client.application_rpc.ListApplications, request)
        found = [application for page in pages for application in page.applications]
    found.sort(key=lambda one: (not one.due, one.follow_up_date if one.due else ""))
    for application in found:
        (print_message if as_json else show_line)(application)
    if not found and not as_json:
        say("No application matches that." if status or due else "There are no applications yet.")


@app.command()
def show(
    application_id: ApplicationId,
    posting: Annotated[bool, typer.Option("--posting", help="Only its posting's text.")] = False,
    as_json: Json = False,
) -> None:
    """Show an application with what was sent, its runs, letters and interviews."""
    with connect() as client:
        application = _get(client, application_id)
    if posting and not as_json:
        print_verbatim(application.posting_text)
    else:
        _show(application, as_json)


@app.command()
@_with_field_options
def add(
    fields: ApplicationFields,
    job: Annotated[
        str | None, typer.Option(help="The posting: a file, a link, or - for standard input.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a posting without tailoring for it yet."""
    request = api.CreateApplicationRequest(fields=fields)
    with connect() as client:
        if job:
            request.posting.CopyFrom(options.job_source(job, client))
        _show(client.call(client.application_rpc.CreateApplication, request), as_json)


@app.command("set")
@_with_field_options
def set_fields(
    fields: ApplicationFields, application_id: ApplicationId, as_json: Json = False
) -> None:
    """Change an application. An empty value clears its field."""
    if not fields.ListFields():
        raise typer.BadParameter("Say what to change, such as --status applied.")
    request = api.UpdateApplicationRequest(application_id=application_id, fields=fields)
    with connect() as client:
        client.call(client.application_rpc.UpdateApplication, request)
        _show(_get(client, application_id), as_json)


@app.command()
def sent(
    application_id: ApplicationId,
    run: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="Whose resume: the newest run's, unless there is a --file."
        ),
    ] = None,
    extension: Annotated[
        Literal["pdf", "docx", "md", "txt"],
        typer.Option("--format", help="The format of the resume and the letters."),
    ] = "pdf",
    theme: options.Theme = "",
    paper: options.Paper = None,
    letter: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A letter that you sent. May repeat.")
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(dir_okay=False, help="A file to keep just as it is. May repeat."),
    ] = None,
    follow_up: FollowUp = None,
    as_json: Json = False,
) -> None:
    """Mark an application as sent, and keep its files."""
    look = ExportOptions(format=FORMATS[extension], theme=theme, paper=paper or "")
    request = api.MarkSentRequest(
        application_id=application_id,
        run_id=run or "",
        options=look,
        letters=[api.SentLetter(letter_id=one, options=look) for one in letter or []],
        files=[options.read_source(path).file for path in file or []],
        today=_today(),
        follow_up_date=follow_up or "",
    )
    with connect() as client:
        if not (run or file):
            request.run_id = _get(client, application_id).latest_run_id
        response = client.call(client.application_rpc.MarkSent, request)
    if as_json:
        print_message(response)
        return
    show_application(response.application)
    if request.run_id or letter:
        say("The files were written as they are now. To keep an earlier export, give it as --file.")
    for notice in response.notices:
        show_notice(notice)


@app.command()
def export(
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    application_id: Annotated[str, typer.Argument(metavar="[ID]", show_default=False)] = "",
    sent_file: SentFileId = None,
    as_json: Json = False,
) -> None:
    """Write all applications to a .csv, or with ID and --sent, a file that was sent."""
    if bool(application_id) != bool(sent_file):
        raise typer.BadParameter("Give an application's ID and --sent, or neither.")
    with connect() as client:
        rpc = client.application_rpc
        if sent_file:
            request = api.GetSentFileRequest(application_id=application_id, file=sent_file)
            file = client.call(rpc.GetSentFile, request).file
        else:
            file = client.call(rpc.ExportApplications, api.ExportApplicationsRequest()).file
    if output.suffix.lower() != (suffix := Path(file.name).suffix.lower()):
        raise typer.BadParameter(f"{output} must end in {suffix}.", param_hint="-o")
    write_atomically(output, file.content, is_private=True)
    if as_json:
        print_row({"file": str(output)})
    else:
        say(f"Wrote {output}.")


@app.command()
def delete(
    application_id: ApplicationId,
    force: Annotated[
        bool, typer.Option("--force", help="Also its runs, with their letters and interviews.")
    ] = False,
    sent_file: SentFileId = None,
    as_json: Json = False,
) -> None:
    """Remove an application, or with --sent, only a file that was marked as sent."""
    if sent_file is not None and (force or not sent_file):
        raise typer.BadParameter("--sent takes a file's id, and no --force.")
    with connect() as client:
        rpc = client.application_rpc
        if sent_file:
            one = api.DeleteSentFileRequest(application_id=application_id, file=sent_file)
            client.call(rpc.DeleteSentFile, one)
        else:
            whole = api.DeleteApplicationRequest(application_id=application_id, force=force)
            client.call(rpc.DeleteApplication, whole)
    if as_json:
        print_row({"deleted": sent_file or application_id})
    else:
        say(f"Deleted file {sent_file}." if sent_file else f"Deleted application {application_id}.")


def _status(word: str) -> ApplicationStatus.ValueType:
    return ApplicationStatus.Value(f"APPLICATION_STATUS_{word.upper()}")


def _today() -> str:
    return date.today().isoformat()


def _get(client: Client, application_id: str) -> Application:
    request = api.GetApplicationRequest(application_id=application_id, today=_today())
    return client.call(client.application_rpc.GetApplication, request)


def _show(application: Application, as_json: bool) -> None:
    (print_message if as_json else show_application)(application)
