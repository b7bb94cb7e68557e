"""Commands on candidates' profiles."""

from typing import Annotated

import typer

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.v1 import candidates_pb2 as api
from tailorbird.v1.candidates_pb2 import Candidate, Fact, Position
from tailorbird_cli.commands.options import Json
from tailorbird_cli.confirmation import confirm
from tailorbird_cli.connection import connect
from tailorbird_cli.views.json_lines import print_message, print_row
from tailorbird_cli.views.report import REPLY_WORDS
from tailorbird_cli.views.screen import heading, say, say_item

app = typer.Typer(help="See and change the stored profile.", no_args_is_help=True)

Whose = Annotated[
    str, typer.Option("--candidate", metavar="ID", help="Needed only if there are several.")
]
FactId = Annotated[str, typer.Argument(metavar="FACT")]
Under = Annotated[
    str | None,
    typer.Option(
        metavar="JOB", help='The job or project, by its id or a part of its name; "" for none.'
    ),
]
Always = Annotated[
    bool | None,
    typer.Option(
        "--always/--when-relevant",
        help="Put it in every resume, or only where it proves a requirement.",
        show_default=False,
    ),
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]

_LABELS = {
    api.FACT_KIND_REWORDING: "retyped",
    api.FACT_KIND_CORRECTION: "corrected",
    api.FACT_KIND_DELETION: "deleted",
    api.FACT_KIND_ANSWER: "answered",
    api.FACT_KIND_ENTRY: "added",
    api.FACT_KIND_CONFIRMATION: "marked as true",
}


@app.command("list")
def list_candidates(as_json: Json = False) -> None:
    """List the people whose resumes you have tailored."""
    with connect() as client:
        found = _all(client)
    for candidate in found:
        if as_json:
            print_message(candidate)
        else:
            say((candidate.id, "cyan"), "  ", candidate.name or "No name")
    if not found and not as_json:
        say("There are no candidates. Tailoring a resume makes one.")


@app.command()
def show(
    candidate_id: Annotated[str, typer.Argument(metavar="[ID]", show_default=False)] = "",
    as_json: Json = False,
) -> None:
    """Show each job and project, with all that carries to later applications."""
    with connect() as client:
        candidate = _get(client, candidate_id)
    (print_message if as_json else _show)(candidate)


@app.command()
def add(
    text: Annotated[str, typer.Argument(help="The line, as a resume would have it.")],
    under: Under = None,
    always: Always = None,
    whose: Whose = "",
    as_json: Json = False,
) -> None:
    """Add a fact, which each tailoring draws on where it bears on the posting."""
    with connect() as client:
        candidate = _get(client, whose)
        request = api.CreateFactRequest(
            candidate_id=candidate.id,
            text=text,
            position_id=_position_id(candidate, under) or "",
            always=bool(always),
        )
        fact = client.call(client.candidate_rpc.CreateFact, request)
    _report(candidate, fact, as_json=as_json)


@app.command()
def change(
    fact_id: FactId,
    text: Annotated[str | None, typer.Argument(help="Its new words.")] = None,
    under: Under = None,
    always: Always = None,
    whose: Whose = "",
    as_json: Json = False,
) -> None:
    """Change a fact, for later runs."""
    if (text, under, always) == (None, None, None):
        raise typer.BadParameter("Give new words, --under, --always or --when-relevant.")
    with connect() as client:
        candidate = _get(client, whose)
        request = api.UpdateFactRequest(
            candidate_id=candidate.id,
            fact_id=fact_id,
            text=text,
            position_id=_position_id(candidate, under),
            always=always,
        )
        fact = client.call(client.candidate_rpc.UpdateFact, request)
    _report(candidate, fact, as_json=as_json)


@app.command()
def forget(fact_id: FactId, whose: Whose = "", as_json: Json = False) -> None:
    """Delete a fact, a correction or an answer, so that later runs do without it."""
    with connect() as client:
        request = api.DeleteFactRequest(candidate_id=_get(client, whose).id, fact_id=fact_id)
        client.call(client.candidate_rpc.DeleteFact, request)
    _report_deleted("fact", fact_id, as_json=as_json)


@app.command("forget-job")
def forget_job(
    job: Annotated[str, typer.Argument(metavar="JOB", help="Its id, or a part of its name.")],
    whose: Whose = "",
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Delete a job or a project, with all its facts."""
    with connect() as client:
        candidate = _get(client, whose)
        position = _position(candidate, job)
        confirm(f"Delete {_title(position)} and its facts from the profile?", yes=yes)
        request = api.DeleteFactRequest(candidate_id=candidate.id, fact_id=position.id)
        client.call(client.candidate_rpc.DeleteFact, request)
    _report_deleted("job", position.id, as_json=as_json)


@app.command()
def merge(
    candidate_id: Annotated[str, typer.Argument(metavar="ID", help="The one that stays.")],
    other_ids: Annotated[list[str], typer.Argument(metavar="OTHER...")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Say that two or more candidates are one person."""
    request = api.MergeCandidatesRequest(candidate_id=candidate_id, merged_candidate_ids=other_ids)
    with connect() as client:
        names = [_label(_get(client, one)) for one in (candidate_id, *other_ids)]
        confirm(f"Make one person of {' and '.join(names)}, for good?", yes=yes)
        candidate = client.call(client.candidate_rpc.MergeCandidates, request)
    (print_message if as_json else _show)(candidate)


@app.command()
def delete(
    candidate_id: Annotated[str, typer.Argument(metavar="ID")],
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Delete a candidate with their facts, answers and interview memory. Their runs stay."""
    request = api.DeleteCandidateRequest(candidate_id=candidate_id)
    with connect() as client:
        confirm(f"Delete the profile of {_label(_get(client, candidate_id))}, for good?", yes=yes)
        client.call(client.candidate_rpc.DeleteCandidate, request)
    _report_deleted("candidate", candidate_id, as_json=as_json)


def _all(client: Client) -> list[Candidate]:
    pages = client.pages(client.candidate_rpc.ListCandidates, api.ListCandidatesRequest())
    return [candidate for page in pages for candidate in page.candidates]


def _get(client: Client, candidate_id: str) -> Candidate:
    if not candidate_id:
        found = _all(client)
        if not found:
            raise TailorbirdError(
                Reason.NOT_FOUND, "There is no profile yet; tailor a resume first."
            )
        if len(found) > 1:
            raise typer.BadParameter("There are several candidates; name one of `candidates list`.")
        candidate_id = found[0].id
    request = api.GetCandidateRequest(candidate_id=candidate_id)
    return client.call(client.candidate_rpc.GetCandidate, request)


def _position_id(candidate: Candidate, under: str | None) -> str | None:
    return under and _position(candidate, under).id


def _position(candidate: Candidate, job: str) -> Position:
    named = [one for one in candidate.positions if one.id == job]
    named = named or [at for at in candidate.positions if job.casefold() in _title(at).casefold()]
    if len(named) != 1:
        options = "; ".join(f"{one.id} {_title(one)}" for one in named or candidate.positions)
        raise typer.BadParameter(f"Name one job or project: {options or 'none yet'}.")
    return named[0]


def _label(candidate: Candidate) -> str:
    return f"{candidate.name} ({candidate.id})".strip()


def _title(position: Position) -> str:
    name = position.names[0]
    return ", ".join(filter(None, (name.organization, name.role, name.start))) or "Summary"


def _report(candidate: Candidate, fact: Fact, *, as_json: bool) -> None:
    if as_json:
        print_message(fact)
        return
    titles = (_title(one) for one in candidate.positions if one.id == fact.position_id)
    say(next(titles, "Under no job"), style="bold")
    _show_fact(fact)


def _report_deleted(noun: str, id: str, *, as_json: bool) -> None:
    if as_json:
        print_row({"deleted": id})
    else:
        say(f"Deleted {noun} {id}.")


def _show(candidate: Candidate) -> None:
    say((candidate.name or "No name", "bold"), (f"  candidate {candidate.id}", "dim"))
    titles = {one.id: _title(one) for one in candidate.positions}
    if any(not fact.position_id for fact in candidate.facts):
        titles[""] = "Everything else"
    for position_id, title in titles.items():
        heading(title, (f"  {position_id}".rstrip(), "not bold dim"))
        for fact in candidate.facts:
            if fact.position_id == position_id:
                _show_fact(fact)
    if not candidate.facts:
        say()
        say('Nothing is added yet. Try: tailorbird candidates add "A line" --under EMPLOYER')


def _show_fact(fact: Fact) -> None:
    label = _LABELS.get(fact.kind, "always" if fact.always else "when relevant")
    text, was = fact.text or fact.original, fact.original if fact.text else ""
    if fact.kind == api.FACT_KIND_ANSWER:
        said = filter(None, (REPLY_WORDS.get(fact.answer.reply), fact.answer.choice, fact.text))
        text = f"{fact.answer.question.text} {': '.join(said)}"
    say_item(
        (f"  {fact.id}  ", "cyan"), (f"{label}: ", "dim"), text, (was and f" (was: {was})", "dim")
    )
