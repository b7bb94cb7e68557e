"""The main job."""

from pathlib import Path
from typing import Annotated

import typer

from tailorbird import Reason, RunHandle, TailorbirdError
from tailorbird.sources import display_name
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.run_pb2 import Run, RunOptions
from tailorbird_cli.commands import options
from tailorbird_cli.connection import connect
from tailorbird_cli.outputs import Outputs
from tailorbird_cli.review import review_run
from tailorbird_cli.views import report
from tailorbird_cli.views.json_lines import print_failure, print_message
from tailorbird_cli.views.screen import complain, heading, say
from tailorbird_cli.views.shell import command_line
from tailorbird_cli.views.timeline import show_timeline


def tailor(
    resume: Annotated[Path, typer.Argument(readable=False, help="The resume.")],
    jobs: options.Jobs,
    output: options.OutputPaths = None,
    review: options.Review = False,
    pages: Annotated[
        int | None, typer.Option(min=1, max=50, help="Leave out the least relevant bullets to fit.")
    ] = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="The model also suggests, and polishes the whole.")
    ] = False,
    candidate: Annotated[
        str, typer.Option(metavar="ID", help="Use this candidate's stored answers.")
    ] = "",
    label: options.Labels = None,
    theme: options.Theme = "",
    paper: options.Paper = None,
    track_changes: options.TrackChanges = False,
    name_by_job: options.NameByJob = False,
    as_json: options.Json = False,
) -> None:
    """Fit a resume to a posting, and write it out.

    Several postings imply --name-by-job.
    """
    paths = [resume, *options.job_paths(jobs)]
    if review and (as_json or options.STANDARD_INPUT in paths):
        raise typer.BadParameter("--review needs the terminal, so not --json or standard input.")
    outputs = options.outputs_from(
        output, theme, paper, track_changes, name_by_job or len(jobs) > 1
    )
    outputs.check(paths)
    resume_source = options.read_source(resume)
    chosen = RunOptions(max_pages=pages or 0, thorough=thorough, candidate_id=candidate)
    chosen.labels.update(options.labels_from(label))
    failures = set()
    with connect() as client:
        for place, job in enumerate(jobs, 1):
            try:
                posting = options.job_source(job, client)
                handle = client.start(resume_source, posting, options=chosen)
                follow_run(handle, outputs, as_json=as_json, review=review)
            except TailorbirdError as error:
                if as_json and len(jobs) > 1:
                    print_failure(display_name(job), error)
                is_of_link = error.reason in (Reason.LINK_UNREADABLE, Reason.POSTING_CLOSED)
                message = f"{display_name(job)}: " * is_of_link + error.message
                if message not in failures:
                    complain(message)
                failures.add(message)
            except typer.Exit:
                if rest := jobs[place:]:
                    complain(f"Not started: {', '.join(map(display_name, rest))}")
                raise
    raise typer.Exit(bool(failures))


def follow_run(
    handle: RunHandle, outputs: Outputs, *, as_json: bool, review: bool = False, after: int = 0
) -> None:
    """Watch a run to its end, report on it, and write its outputs."""
    try:
        if as_json:
            for event in handle.events(after):
                print_message(event)
        else:
            show_timeline(handle.events(after))
        run = handle.result()
        if review:
            run = review_run(handle, run)
        if not as_json:
            report.show_result(run)
        write_outputs(handle, run, outputs, as_json=as_json)
        if not as_json:
            _offer_chat(run, outputs)
    except (KeyboardInterrupt, typer.Abort):
        flags = outputs.flags() + ["--review"] * review
        command = command_line(["tailorbird", "runs", "watch", handle.id, *flags])
        complain(f"Interrupted; nothing is lost. To carry on: {command}")
        raise typer.Exit(options.INTERRUPTED) from None


def _offer_chat(run: Run, outputs: Outputs) -> None:
    if run.result.usage.calls or any(edit.maker == MAKER_MODEL for edit in run.result.edits):
        return
    heading("For a full rewrite, use any chat that you have. No key is needed.")
    say("1. Give the chat this text, in which your personal details are masked:", indent=2)
    say(f"tailorbird runs prompt {run.id} > prompt.txt", indent=5, style="cyan")
    say("2. Save its whole reply as reply.md, and have every line of it checked:", indent=2)
    paste = ["tailorbird", "runs", "paste", run.id, "reply.md", *outputs.flags()]
    say(command_line(paste), indent=5, style="cyan")


def write_outputs(handle: RunHandle, run: Run, outputs: Outputs, *, as_json: bool) -> None:
    written = outputs.write(handle, run)
    for message in dict.fromkeys(n.message for _, export in written for n in export.notices):
        complain(message, style="yellow")
    if as_json:
        return
    say()
    for path, _ in written:
        say(("Wrote ", "green"), (str(path), "bold"))
    if not written:
        say(f"To write it out: tailorbird runs export {run.id} -o tailored.pdf", style="dim")
