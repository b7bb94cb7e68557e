"""The options that several commands take."""

import re
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal

import typer

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.sources import MAX_FILE_BYTES, check_size, to_source
from tailorbird.v1.document_pb2 import File, Source
from tailorbird.v1.edit_pb2 import Reply
from tailorbird.v1.export_pb2 import ExportOptions
from tailorbird.v1.orchestrator_pb2 import ReadJobRequest, ReadJobResponse
from tailorbird_cli.connection import connect
from tailorbird_cli.outputs import Outputs

STANDARD_INPUT = Path("-")
# The exit status after Ctrl-C.
INTERRUPTED = 130

RunId = Annotated[str, typer.Argument(metavar="ID")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
# Strings, since a Path would lose one of a link's two slashes.
Jobs = Annotated[
    list[str],
    typer.Option(
        "--job",
        metavar="PATH|URL",
        help="A posting: a file, a link, a folder of screenshots, or - for standard input. "
        "May repeat.",
    ),
]
OutputPaths = Annotated[
    list[Path] | None,
    typer.Option("--output", "-o", help="A .docx, .pdf, .md, .txt or .json to write. May repeat."),
]
Theme = Annotated[
    str,
    typer.Option(
        help="The look of a PDF or a new DOCX: modern, classic, banner or chinese.",
        show_default=False,
    ),
]
Paper = Annotated[Literal["a4", "letter"] | None, typer.Option(help="The paper size.")]
TrackChanges = Annotated[
    bool, typer.Option("--track-changes", help="Write the edits into your DOCX as tracked changes.")
]
NameByJob = Annotated[
    bool,
    typer.Option(
        "--name-by-job", help="Take only the folder and format from -o; name by company and role."
    ),
]
Review = Annotated[
    bool, typer.Option("--review", help="Answer questions and decide on each edit first.")
]
Labels = Annotated[
    list[str] | None, typer.Option(metavar="NAME=VALUE", help="A run's label. May repeat.")
]
OwnWords = Annotated[
    str, typer.Argument(help="Your own words. With no --yes, --no or --not-sure, they are read.")
]
Yes = Annotated[bool, typer.Option("--yes", help="You have done it.")]
No = Annotated[bool, typer.Option("--no", help="You have not, and are not asked again.")]
Which = Annotated[str, typer.Option(metavar="NAME", help='Of "A or B", the one that you mean.')]
NotSure = Annotated[bool, typer.Option("--not-sure", help="The question stays open.")]


def reply_from(text: str, *, yes: bool, no: bool, not_sure: bool) -> Reply.ValueType:
    flags = {Reply.REPLY_YES: yes, Reply.REPLY_NO: no, Reply.REPLY_NOT_SURE: not_sure}
    chosen = [reply for reply, is_given in flags.items() if is_given]
    if len(chosen) > 1 or not (chosen or text):
        raise typer.BadParameter("Give one of --yes, --no and --not-sure, or your own words.")
    return chosen[0] if chosen else Reply.REPLY_UNSPECIFIED


def outputs_from(
    paths: list[Path] | None,
    theme: str = "",
    paper: str | None = None,
    track_changes: bool = False,
    name_by_job: bool = False,
) -> Outputs:
    chosen = ExportOptions(theme=theme, paper=paper or "", track_changes=track_changes)
    return Outputs(paths or [], chosen, name_by_job)


def read_source(path: Path) -> Source:
    if path != STANDARD_INPUT:
        return to_source(path)
    file = File(name="Standard input", content=sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    check_size(file)
    return Source(file=file)


def is_link(text: str) -> bool:
    return bool(re.match("https?://", text, re.I))


def job_paths(jobs: Iterable[str | None]) -> list[Path]:
    return [Path(job) for job in jobs if job and not is_link(job)]


def job_source(text: str, client: Client | None = None) -> Source:
    """A path or a link. A link is fetched from this machine, and then read through `client`."""
    if not is_link(text):
        return read_source(Path(text))
    import asyncio

    import httpx2

    from tailorbird_common.model.proxies import proxy_for
    from tailorbird_common.web.postings import fetch_posting

    async def read(request: ReadJobRequest) -> ReadJobResponse:
        with nullcontext(client) if client else connect() as reader:
            return reader.call(reader.rpc.ReadJob, request)

    try:
        transport = httpx2.AsyncHTTPTransport(proxy=proxy_for(text))
    except (ValueError, httpx2.InvalidURL):
        message = "The environment's proxy must be an http://, https:// or socks5:// address."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None
    web = httpx2.AsyncClient(transport=transport, timeout=None)
    return asyncio.run(fetch_posting(text, web, read))


def split_assignment(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise typer.BadParameter(f"{text!r} is not of the form {form}.")
    return name, value


def labels_from(texts: list[str] | None) -> dict[str, str]:
    return dict(split_assignment(text, "NAME=VALUE") for text in texts or [])


def read_time(text: str) -> datetime:
    """With no zone, it is this machine's time."""
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise typer.BadParameter(f"{text!r} is not like 2027-03-01 or 2027-03-01T09:00Z.") from None


def read_expiry(text: str) -> datetime:
    if days := re.fullmatch("([0-9]{1,5})d", text):
        return datetime.now(UTC) + timedelta(days=int(days[1]))
    return read_time(text)
