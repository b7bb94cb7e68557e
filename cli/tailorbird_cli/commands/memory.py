"""Commands on what is remembered of interviews."""

from typing import Annotated

import typer

from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.interview_pb2 import Recollection
from tailorbird_cli.commands.options import Json
from tailorbird_cli.connection import connect
from tailorbird_cli.views.json_lines import print_message
from tailorbird_cli.views.screen import bar, heading, local_date, say

app = typer.Typer(help="See and erase what is remembered of interviews.", no_args_is_help=True)

Candidate = Annotated[str, typer.Option(metavar="ID", help="Only this candidate's.")]


@app.command()
def show(candidate: Candidate = "", as_json: Json = False) -> None:
    """Show all that is remembered: topics, scores, dates, pace and habits."""
    with connect() as client:
        request = api.GetMemoryRequest(candidate_id=candidate)
        memory = client.call(client.interview_rpc.GetMemory, request)
    for recollection in memory.recollections:
        if as_json:
            print_message(recollection)
        else:
            _show(recollection, memory.candidate_names.get(recollection.candidate_id, ""))
    if not memory.recollections and not as_json:
        say("Nothing is remembered.")


@app.command()
def erase(candidate: Candidate = "") -> None:
    """Forget it, so that the next interview starts afresh. Stored interviews stay."""
    with connect() as client:
        request = api.EraseMemoryRequest(candidate_id=candidate)
        client.call(client.interview_rpc.EraseMemory, request)
    say("Erased.")


def _show(recollection: Recollection, name: str) -> None:
    day, habits = local_date(recollection.time), recollection.habits
    heading(f"{day}  {name}".strip(), (f"  candidate {recollection.candidate_id}", "not bold dim"))
    for result in recollection.topics:
        unscored = "skipped" if result.skipped else "not graded"
        score = bar(result.score) if result.HasField("score") else f"{unscored:36}"
        say(score, f"  {result.topic}", indent=2)
    pace = f"About {habits.words_per_answer:.0f} words and {habits.seconds_per_answer:.0f} s"
    order, examples = f"{habits.structured_share:.0%}", f"{habits.example_share:.0%}"
    manner = f"{order} in a clear order, {examples} with an example"
    say(f"{pace} an answer; {manner}.", indent=2, style="dim")
