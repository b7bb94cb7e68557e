"""Commands on stored runs."""

import sys
from collections.abc import Callable
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.account_pb2 import GetTraceRequest
from tailorbird.v1.job_pb2 import JobCorrection
from tailorbird.v1.run_pb2 import Run, Step
from tailorbird_cli.commands import options
from tailorbird_cli.commands.options import Json, OutputPaths, RunId
from tailorbird_cli.commands.resume import parse_correction
from tailorbird_cli.commands.tailor import follow_run, write_outputs
from tailorbird_cli.connection import connect
from tailorbird_cli.views import edits, explanation, posting, report
from tailorbird_cli.views.json_lines import print_message, print_row
from tailorbird_cli.views.scores import show_scores
from tailorbird_cli.views.screen import complain, print_verbatim, say, show_notice
from tailorbird_cli.views.trace import show_trace
from tailorbird_common.resume.walk import all_lines

app = typer.Typer(
    help="List, watch, review, export and delete runs, or have a chat rewrite one.",
    no_args_is_help=True,
)

_AFTER_EVERY_EVENT = 2**31 - 1

RequirementIds = Annotated[list[str] | None, typer.Option(metavar="ID")]
OwnRequirements = Annotated[list[str] | None, typer.Option(metavar="TEXT")]
Time = Annotated[
    datetime | None,
    typer.Option(parser=options.read_time, metavar="TIME", help="Such as 2027-03-01T09:00Z."),
]
StateName = Literal["queued", "running", "succeeded", "failed", "cancelled"]
StepName = Literal[
    "parse_resume",
    "analyze_job",
    "evaluate_match",
    "deep_gap_analyze",
    "generate_suggestions",
    "rewrite_sections",
    "compose_final",
]


@app.command("list")
def list_runs(
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many.")] = None,
    state: Annotated[StateName | None, typer.Option(help="Only in this state.")] = None,
    label: options.Labels = None,
    candidate: Annotated[str | None, typer.Option(metavar="ID", help="Only theirs.")] = None,
    created_after: Time = None,
    created_before: Time = None,
    as_json: Json = False,
) -> None:
    """List the runs that pass every filter, the newest first."""
    filters = {
        "state": state and f"RUN_STATE_{state.upper()}",
        "labels": options.labels_from(label),
        "candidate_id": candidate,
        "created_after": created_after,
        "created_before": created_before,
    }
    with connect() as client:
        runs = list(islice(client.runs(page_size=min(limit or 500, 500), **filters), limit))
    for run in runs:
        (print_message if as_json else report.show_headline)(run)
    if not runs and not as_json:
        say("No run matches." if any(filters.values()) else "There are no runs yet.")


@app.command()
def show(
    run_id: RunId,
    edit_id: Annotated[
        str | None, typer.Option("--edit", metavar="ID", help="Say why this edit was made.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a run's state, scores, edits and questions, and where its time went."""
    with connect() as client:
        run = client.run(run_id).get()
        if as_json and edit_id is None:
            print_message(run)
            return
        trace = client.call(client.account_rpc.GetTrace, GetTraceRequest(run_id=run_id))
    if edit_id is None:
        _show(run, as_json=False)
        show_trace(trace)
    else:
        explained = explanation.explain_edit(run, trace, edit_id)
        (explanation.print_explanation if as_json else explanation.show_explanation)(explained)


@app.command()
def watch(
    run_id: RunId,
    output: OutputPaths = None,
    after: Annotated[
        int, typer.Option(min=0, max=_AFTER_EVERY_EVENT, help="Skip events up to this.")
    ] = 0,
    review: options.Review = False,
    theme: options.Theme = "",
    paper: options.Paper = None,
    track_changes: options.TrackChanges = False,
    name_by_job: options.NameByJob = False,
    as_json: Json = False,
) -> None:
    """Follow a run to its end. One that was interrupted carries on from its last finished step."""
    outputs = options.outputs_from(output, theme, paper, track_changes, name_by_job)
    outputs.check()
    with connect() as client:
        follow_run(client.run(run_id), outputs, as_json=as_json, review=review, after=after)


@app.command("review")
def review_edits(run_id: RunId, output: OutputPaths = None) -> None:
    """Answer a run's questions, and accept, reject or retype each edit."""
    watch(run_id, output, after=_AFTER_EVERY_EVENT, review=True)


@app.command()
def prompt(run_id: RunId, as_json: Json = False) -> None:
    """Print one text that asks any chat to tailor the resume, with personal details masked."""
    with connect() as client:
        text = client.run(run_id).prompt()
    if as_json:
        print_row({"runId": run_id, "text": text})
    else:
        print_verbatim(text)


@app.command()
def paste(
    run_id: RunId,
    file: Annotated[
        Path,
        typer.Argument(readable=False, help="The chat's whole reply, or - for standard input."),
    ],
    output: OutputPaths = None,
    theme: options.Theme = "",
    paper: options.Paper = None,
    track_changes: options.TrackChanges = False,
    name_by_job: options.NameByJob = False,
    as_json: Json = False,
) -> None:
    """Check a chat's reply, or any rewritten resume, line by line, and make edits of it.

    They replace the run's earlier edits, apart from what you typed or answered.
    """
    outputs = options.outputs_from(output, theme, paper, track_changes, name_by_job)
    outputs.check([file])
    if file == options.STANDARD_INPUT and sys.stdin.isatty():
        complain("Paste the reply, then press Enter and Ctrl-D.", style="dim")
    reply = options.read_source(file)
    with connect() as client:
        handle = client.run(run_id)
        run = handle.submit_draft(reply)
        _show(run, as_json, _show_draft)
        write_outputs(handle, run, outputs, as_json=as_json)


@app.command()
def cancel(run_id: RunId, as_json: Json = False) -> None:
    """Stop a run."""
    with connect() as client:
        (print_message if as_json else report.show_headline)(client.run(run_id).cancel())


@app.command()
def rerun(
    run_id: RunId,
    from_step: Annotated[
        StepName | None, typer.Option("--from", help="The first step to do again.")
    ] = None,
    job: Annotated[str | None, typer.Option(metavar="PATH|URL", help="A changed posting.")] = None,
    correct: Annotated[
        list[str] | None,
        typer.Option(metavar="ID.FIELD=VALUE", help="Correct what was read, as `parse` shows it."),
    ] = None,
    forget_corrections: Annotated[
        bool, typer.Option("--forget-corrections", help="Read the resume's file afresh.")
    ] = False,
    output: OutputPaths = None,
    as_json: Json = False,
) -> None:
    """Do a run again as a new one, which keeps its earlier steps and your decisions."""
    outputs = options.outputs_from(output)
    outputs.check(options.job_paths([job]))
    request = api.RerunRequest(
        run_id=run_id,
        from_step=Step.Value(f"STEP_{(from_step or 'unspecified').upper()}"),
        corrections=map(parse_correction, correct or []),
        forget_corrections=forget_corrections,
    )
    with connect() as client:
        if job:
            request.job.CopyFrom(options.job_source(job, client))
        run = client.call(client.rpc.Rerun, request)
        follow_run(client.run(run.id), outputs, as_json=as_json)


@app.command()
def decide(
    run_id: RunId,
    accept: Annotated[list[str] | None, typer.Option(metavar="EDIT")] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="EDIT")] = None,
    retype: Annotated[
        list[str] | None, typer.Option(metavar="ID=TEXT", help="An edit's id, or a line's.")
    ] = None,
    undo: Annotated[
        list[str] | None, typer.Option(metavar="EDIT", help="Take a decision back.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Accept, reject or retype edits by their ids. Accepting a doubtful edit confirms it."""
    request = api.DecideEditsRequest(run_id=run_id)
    for edit_id in accept or []:
        request.decisions.add(edit_id=edit_id, decision=edit_pb2.DECISION_ACCEPTED)
    for edit_id in reject or []:
        request.decisions.add(edit_id=edit_id, decision=edit_pb2.DECISION_REJECTED)
    for edit_id in undo or []:
        request.decisions.add(edit_id=edit_id, undo=True)
    typed = [options.split_assignment(assignment, "ID=TEXT") for assignment in retype or []]
    if not (request.decisions or typed):
        raise typer.BadParameter("Give --accept, --reject, --retype or --undo.")
    with connect() as client:
        lines = all_lines(client.run(run_id).get().result.resume) if typed else ()
        line_ids = {line.id for line in lines}
        for target, text in typed:
            decision = request.decisions.add(decision=edit_pb2.DECISION_RETYPED, typed_text=text)
            setattr(decision, "line_id" if target in line_ids else "edit_id", target)
        _show(client.call(client.rpc.DecideEdits, request), as_json)


@app.command()
def answer(
    run_id: RunId,
    question: str,
    text: options.OwnWords = "",
    yes: options.Yes = False,
    no: options.No = False,
    not_sure: options.NotSure = False,
    which: options.Which = "",
    entry: Annotated[
        str, typer.Option(metavar="ID", help="The entry, by the id in `resume show`.")
    ] = "",
    no_entry: Annotated[
        bool, typer.Option("--no-entry", help="It belongs to no entry of the resume.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Answer one question by its id, or answer it anew, and see what is done with the answer."""
    reply = options.reply_from(text, yes=yes or bool(which), no=no, not_sure=not_sure)
    if entry and no_entry:
        raise typer.BadParameter("Give --entry or --no-entry, and not both.")
    with connect() as client:
        entry_id = None if no_entry else entry
        run = client.run(run_id).answer(question, reply, text, entry_id=entry_id, choice=which)
    _show(run, as_json)


@app.command()
def settle(
    run_id: RunId,
    yes: RequirementIds = None,
    no: RequirementIds = None,
    undo: RequirementIds = None,
    as_json: Json = False,
) -> None:
    """Say whether the line of a perhaps shows it, or that a proof does not, by its id."""
    request = api.SettleGapsRequest(run_id=run_id)
    replies = {edit_pb2.REPLY_YES: yes, edit_pb2.REPLY_NO: no, edit_pb2.REPLY_UNSPECIFIED: undo}
    for reply, requirement_ids in replies.items():
        for requirement_id in requirement_ids or []:
            request.settlements.add(requirement_id=requirement_id, reply=reply)
    if not request.settlements:
        raise typer.BadParameter("Give --yes, --no or --undo.")
    with connect() as client:
        _show(client.call(client.rpc.SettleGaps, request), as_json)


@app.command()
def correct(
    run_id: RunId,
    title: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    company: Annotated[str | None, typer.Option(metavar="TEXT")] = None,
    strike: RequirementIds = None,
    restore: RequirementIds = None,
    add: OwnRequirements = None,
    add_preferred: OwnRequirements = None,
    require: RequirementIds = None,
    prefer: RequirementIds = None,
    as_json: Json = False,
) -> None:
    """Correct how the posting was read. With no option, show that reading with its ids."""
    given = {
        "title": [] if title is None else [title],
        "company": [] if company is None else [company],
        "strike": strike,
        "restore": restore,
        "add": add,
        "add_preferred": add_preferred,
        "require": require,
        "prefer": prefer,
    }
    corrections = [JobCorrection(**{key: one}) for key, some in given.items() for one in some or []]
    with connect() as client:
        handle = client.run(run_id)
        run = handle.correct(*corrections) if corrections else handle.result()
    if as_json:
        print_message(run)
        return
    report.show_headline(run)
    posting.show_job(run.job.name, run.result.job)
    show_scores({"Before": run.result.before, "After": run.result.after})


@app.command()
def revise(run_id: RunId, entry: str, instruction: str, as_json: Json = False) -> None:
    """Have the model rewrite one entry as you instruct."""
    request = api.ReviseEntryRequest(run_id=run_id, entry_id=entry, instruction=instruction)
    with connect() as client:
        _show(client.call(client.rpc.ReviseEntry, request), as_json)


@app.command()
def export(
    run_id: RunId,
    output: OutputPaths,
    theme: options.Theme = "",
    paper: options.Paper = None,
    track_changes: options.TrackChanges = False,
    as_json: Json = False,
) -> None:
    """Write out a run's resume with its accepted edits."""
    outputs = options.outputs_from(output, theme, paper, track_changes)
    outputs.check()
    with connect() as client:
        handle = client.run(run_id)
        write_outputs(handle, handle.get(), outputs, as_json=as_json)
    for path in outputs.paths if as_json else ():
        print_row({"runId": run_id, "file": str(path)})


@app.command()
def delete(run_id: RunId, as_json: Json = False) -> None:
    """Remove a run, its interviews, and its files unless another run uses them."""
    with connect() as client:
        client.run(run_id).delete()
    if as_json:
        print_row({"runId": run_id, "deleted": True})
    else:
        say(f"Deleted run {run_id}.")


def _show(run: Run, as_json: bool, show_result: Callable[[Run], None] = report.show_result) -> None:
    if as_json:
        print_message(run)
        return
    report.show_headline(run)
    if run.HasField("failure"):
        say(run.failure.message, style="red")
    for notice in {notice.message: notice for notice in run.result.notices}.values():
        show_notice(notice)
    if run.result.HasField("after"):
        show_result(run)


def _show_draft(run: Run) -> None:
    show_scores({"Before": run.result.before, "After": run.result.after})
    edits.show_edits(run)
    edits.show_counts(run)
