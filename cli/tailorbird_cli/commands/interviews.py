"""Commands on stored interviews."""

from itertools import islice
from typing import Annotated, Literal

import typer

from tailorbird import Client, InterviewHandle, Reason, TailorbirdError
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.interview_pb2 import Interview, PointOutcome
from tailorbird_cli.commands import interview as interview_command
from tailorbird_cli.commands.options import Json
from tailorbird_cli.connection import connect
from tailorbird_cli.views.interview import Transcript
from tailorbird_cli.views.json_lines import enum_word, print_message
from tailorbird_cli.views.screen import local_time, say

app = typer.Typer(help="List, show, export and delete interviews.", no_args_is_help=True)

InterviewId = Annotated[str, typer.Argument(metavar="ID")]


@app.command("list")
def list_interviews(
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    as_json: Json = False,
) -> None:
    """List interviews, the newest first."""
    with connect() as client:
        found = list(islice(client.interviews(limit or 500), limit))
    for interview in found:
        (print_message if as_json else _show_line)(interview)
    if not found and not as_json:
        say("There are no interviews yet.")


@app.command()
def show(interview_id: InterviewId, as_json: Json = False) -> None:
    """Show all that was said, and the report."""
    with connect() as client:
        handle = _stored(client, interview_id)
        if as_json:
            print_message(handle.interview)
            return
        _show_line(handle.interview)
        transcript = Transcript(as_json=False)
        for turn in handle.interview.turns:
            for remark in turn.remarks:
                transcript.show(remark, interview_id)
        if handle.interview.HasField("report"):
            interview_command.show_report(handle, as_json=False)
        else:
            say()
            say(f"To carry on: tailorbird interview --continue {interview_id}", style="dim")
        interview_command.offer_evidence(handle, may_ask=False)


@app.command()
def end(interview_id: InterviewId, as_json: Json = False) -> None:
    """End an interview, and show its report."""
    with connect() as client:
        handle = _stored(client, interview_id)
        handle.end()
        interview_command.show_report(handle, as_json=as_json)


@app.command()
def export(interview_id: InterviewId, output: interview_command.OutputPaths = None) -> None:
    """Write out an interview's report."""
    if not (paths := interview_command.check_outputs(output)):
        raise typer.BadParameter("Name a file to write.", param_hint="-o")
    with connect() as client:
        interview_command.write_outputs(paths, _stored(client, interview_id).export, as_json=False)


@app.command()
def prompt(interview_id: InterviewId) -> None:
    """Print a prompt that asks any chat for feedback on an interview's answers."""
    with connect() as client:
        text = _stored(client, interview_id).interview.report.feedback_prompt
    if not text:
        message = "Only an ended interview with answers that no model graded has a prompt."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    typer.echo(text, nl=False)


@app.command()
def confirm(
    interview_id: InterviewId,
    question: Annotated[int, typer.Argument(min=1, max=100, help="The question's number.")],
    text: Annotated[str, typer.Option(help="The fact in other words.", show_default=False)] = "",
    entry: Annotated[
        str, typer.Option(metavar="ID", help="The job that it belongs to, if any.")
    ] = "",
) -> None:
    """Confirm a fact from an answer, so that your resume may use it."""
    with connect() as client:
        interview_command.confirm_evidence(_stored(client, interview_id), question, text, entry)


@app.command()
def dispute(
    interview_id: InterviewId,
    question: Annotated[int, typer.Argument(min=1, max=100, help="The question's number.")],
    mark: Annotated[int, typer.Argument(min=1, max=100, help="The mark's number in the report.")],
    outcome: Annotated[
        Literal["made", "not-made", "contradicted"],
        typer.Option("--as", help="What the mark should be."),
    ] = "made",
    as_json: Json = False,
) -> None:
    """Overrule a mark, and show the report that follows."""
    wanted = PointOutcome.Value(f"POINT_OUTCOME_{outcome.upper().replace('-', '_')}")
    with connect() as client:
        handle = _stored(client, interview_id)
        handle.dispute(question, mark, wanted)
        interview_command.show_report(handle, as_json=as_json)


@app.command()
def delete(interview_id: InterviewId) -> None:
    """Remove an interview, and what is remembered of it."""
    request = api.DeleteInterviewRequest(interview_id=interview_id)
    with connect() as client:
        client.call(client.interview_rpc.DeleteInterview, request)
    say(f"Deleted interview {interview_id}.")


def _stored(client: Client, interview_id: str) -> InterviewHandle:
    handle, request = InterviewHandle(client), api.GetInterviewRequest(interview_id=interview_id)
    handle.interview = client.call(client.interview_rpc.GetInterview, request)
    return handle


def _show_line(interview: Interview) -> None:
    report = interview.report
    outcome = f"{report.score:.0f}" if report.HasField("score") else enum_word(interview, "state")
    about = ", ".join(filter(None, (interview.title, interview.company, interview.candidate)))
    say(
        (interview.id, "cyan"),
        (f"  {local_time(interview.create_time)}  ", "dim"),
        f"{outcome:>8}  {about}",
    )
