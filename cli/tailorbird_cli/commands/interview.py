"""Taking an interview, and preparing for one."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from tailorbird import FORMATS, InterviewHandle, Reason, TailorbirdError
from tailorbird.sources import to_source
from tailorbird.v1 import interview_pb2
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.export_pb2 import Export, ExportOptions
from tailorbird.v1.interview_pb2 import Profile
from tailorbird_cli import user_input
from tailorbird_cli.commands.options import INTERRUPTED, Json, job_paths, job_source
from tailorbird_cli.connection import connect
from tailorbird_cli.outputs import Outputs, write_atomically
from tailorbird_cli.views.interview import Transcript, print_report, show_markdown
from tailorbird_cli.views.json_lines import print_message
from tailorbird_cli.views.report import outcome_of, show_outcome
from tailorbird_cli.views.screen import complain, say
from tailorbird_cli.views.shell import command_line

ResumePath = Annotated[Path | None, typer.Option("--resume", readable=False, help="The resume.")]
Job = Annotated[
    str | None,
    typer.Option(
        "--job", metavar="PATH|URL", help="The posting: a file, a link, or a folder of screenshots."
    ),
]
FromRun = Annotated[
    str, typer.Option("--run", metavar="ID", help="Take the resume and posting of this run.")
]
Role = Annotated[
    str, typer.Option(metavar="TEXT", help="The role, with your years, stack and weak spots.")
]
Language = Annotated[
    Literal["en", "zh"] | None, typer.Option(help="The posting's language, unless given.")
]
OutputPaths = Annotated[
    list[Path] | None, typer.Option("--output", "-o", help="A .md or .pdf to write. May repeat.")
]


def interview(
    resume: ResumePath = None,
    job: Job = None,
    run: FromRun = "",
    role: Role = "",
    weak: Annotated[
        list[str] | None, typer.Option(metavar="TOPIC", help="A weak spot. May repeat.")
    ] = None,
    questions: Annotated[int, typer.Option(min=1, max=100, help="How many to ask.")] = 10,
    language: Language = None,
    candidate_id: Annotated[
        str, typer.Option("--candidate", metavar="ID", help="Use this candidate's memory.")
    ] = "",
    continue_id: Annotated[
        str, typer.Option("--continue", metavar="ID", help="Take this interview up again.")
    ] = "",
    again: Annotated[
        str, typer.Option(metavar="ID", help="Practise again for this interview's person and job.")
    ] = "",
    output: OutputPaths = None,
    as_json: Json = False,
) -> None:
    """Practise for an interview, and get a report.

    Say "skip", "hint" or "end the interview" at any time. Off a terminal, one line of standard
    input is one answer, and the end of the input ends the interview.
    """
    is_at_terminal = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    has_documents = bool(resume or job or run or again)
    if continue_id and (has_documents or role or weak):
        raise typer.BadParameter("--continue takes an interview as it was started.")
    if not (continue_id or has_documents or role.strip() or is_at_terminal):
        raise typer.BadParameter("Give --resume and --job, or --run, or --role.")
    paths = check_outputs(output, [resume, *job_paths([job])])
    intake = _intake(resume, job, run, Profile(role=role, weak_spots=weak), language)
    intake.interview_id = again
    transcript = Transcript(as_json=as_json)
    with connect() as client:
        if job:
            intake.job.CopyFrom(job_source(job, client))
        handle: InterviewHandle = InterviewHandle(
            client, lambda remark: transcript.show(remark, handle.interview.id)
        )
        try:
            if continue_id:
                handle.take_up(continue_id)
            else:
                if is_at_terminal and not has_documents:
                    profile = user_input.ask_what_is_missing(
                        client, intake.profile, intake.language
                    )
                    intake.profile.CopyFrom(profile)
                handle.start(intake, questions, candidate=candidate_id)
            transcript.shows_replies = not is_at_terminal
            _converse(handle, is_at_terminal=is_at_terminal)
        except (KeyboardInterrupt, typer.Abort):
            _say_how_to_carry_on(handle, paths)
            raise typer.Exit(INTERRUPTED) from None
        except TailorbirdError as error:
            complain(error.message)
            if handle.interview.id:
                complain(f"For a report so far: tailorbird interviews end {handle.interview.id}")
            _say_how_to_carry_on(handle, paths)
            raise typer.Exit(1) from None
        show_report(handle, as_json=as_json)
        write_outputs(paths, handle.export, as_json=as_json)
        if not as_json:
            offer_evidence(handle, may_ask=is_at_terminal)


def prepare(
    resume: ResumePath = None,
    job: Job = None,
    run: FromRun = "",
    role: Role = "",
    language: Language = None,
    output: OutputPaths = None,
    as_json: Json = False,
) -> None:
    """Write a preparation sheet: an introduction, likely questions, gaps, and questions to ask."""
    if not (resume or run):
        raise typer.BadParameter("Give --resume and --job, or --run.")
    paths = check_outputs(output, [resume, *job_paths([job])])
    intake = _intake(resume, job, run, Profile(role=role), language)
    with connect() as client:
        if job:
            intake.job.CopyFrom(job_source(job, client))

        def prepared(extension: str) -> api.PrepareInterviewResponse:
            request = api.PrepareInterviewRequest(intake=intake, format=FORMATS[extension])
            return client.call(client.interview_rpc.PrepareInterview, request)

        if as_json:
            print_message(prepared("md").sheet)
        elif not paths:
            show_markdown(prepared("md").export)
        write_outputs(paths, lambda extension: prepared(extension).export, as_json=as_json)


def show_report(handle: InterviewHandle, *, as_json: bool) -> None:
    if as_json:
        print_report(handle.interview)
        return
    show_markdown(handle.export("md"))
    for notice in handle.interview.notices:
        complain(notice.message, style="yellow")
    if handle.interview.report.feedback_prompt:
        command = f"tailorbird interviews prompt {handle.interview.id}"
        say(f"For a prompt that asks any chat for fuller feedback: {command}", style="dim")


def offer_evidence(handle: InterviewHandle, *, may_ask: bool) -> None:
    for turn in handle.interview.turns:
        offer = turn.grade.offer
        if not offer.text or offer.confirmed:
            continue
        say()
        say(f"This could close a gap in your resume ({offer.question.topic}):", style="bold")
        say(offer.text, indent=2)
        command = f"tailorbird interviews confirm {handle.interview.id} {turn.number}"
        entries = {each.entry_id: each.label for each in offer.entries if offer.question.topic}
        if not may_ask:
            say(f"If it is true as written: {command}", style="dim")
            for entry_id, label in entries.items():
                say(f"Add --entry {entry_id} if it belongs to {label}", style="dim", indent=2)
        elif typer.confirm("Is it true as written, and may your resume use it?", default=False):
            chosen = user_input.choose_among(entries) if entries else None
            confirm_evidence(handle, turn.number, entry_id=chosen or "")


def confirm_evidence(
    handle: InterviewHandle, turn_number: int, text: str = "", entry_id: str = ""
) -> None:
    request = api.ConfirmEvidenceRequest(
        interview_id=handle.interview.id,
        turn_number=turn_number,
        text=text,
        entry_id=entry_id,
    )
    run = handle.client.call(handle.client.interview_rpc.ConfirmEvidence, request)
    if not run.id:
        say("Stored as evidence, for the next time that you tailor this resume.", style="green")
        return
    say(f"Stored as evidence. The score is now {run.score_after:.1f}.", style="green")
    [turn] = (one for one in handle.interview.turns if one.number == turn_number)
    show_outcome(outcome_of(run.result, turn.grade.offer.question))
    say(f"To decide on the edits: tailorbird runs review {run.id}", style="dim")


def check_outputs(paths: list[Path] | None, inputs: Sequence[Path | None] = ()) -> list[Path]:
    for path in paths or ():
        if path.suffix.lower() not in (".md", ".pdf"):
            raise typer.BadParameter(f"{path} must end in .md or .pdf.", param_hint="-o")
    Outputs(paths or [], ExportOptions()).check(filter(None, inputs))
    return paths or []


def write_outputs(paths: Sequence[Path], export: Callable[[str], Export], *, as_json: bool) -> None:
    for path, made in [(path, export(path.suffix.lower()[1:])) for path in paths]:
        write_atomically(path, made.file.content)
        for notice in made.notices:
            complain(notice.message, style="yellow")
        if not as_json:
            say(("Wrote ", "green"), (str(path), "bold"))


def _intake(
    resume: Path | None, job: str | None, run: str, profile: Profile, language: str | None
) -> api.Intake:
    if run and (resume or job):
        raise typer.BadParameter("Give --run, or --resume and --job; not both.")
    return api.Intake(
        run_id=run,
        resume=to_source(resume) if resume else None,
        profile=profile,
        language=language or "",
    )


def _converse(handle: InterviewHandle, *, is_at_terminal: bool) -> None:
    refused = ""
    while handle.is_waiting:
        if is_at_terminal:
            text = user_input.typed_answer(handle.interview, refused)
        else:
            text = user_input.piped_answer()
        try:
            if text is None:
                handle.end()
            elif text.strip():
                handle.answer(text)
            else:
                handle.answer(intent=interview_pb2.INTENT_SKIP)
            refused = ""
        except TailorbirdError as error:
            if not (is_at_terminal and text and error.reason == Reason.BAD_REQUEST):
                raise
            complain(error.message)
            refused = text


def _say_how_to_carry_on(handle: InterviewHandle, paths: Sequence[Path]) -> None:
    if interview_id := handle.interview.id:
        outputs = [word for path in paths for word in ("-o", str(path))]
        command = command_line(["tailorbird", "interview", "--continue", interview_id, *outputs])
        complain(f"The answers that you sent are kept. To carry on: {command}", style="yellow")
