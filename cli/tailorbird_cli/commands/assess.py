"""Commands that read and score files, and store nothing."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.sources import display_name
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_cli.commands.options import Jobs, Json, job_source, read_source
from tailorbird_cli.connection import connect
from tailorbird_cli.views import json_lines, parsed_resume, posting, ranking
from tailorbird_cli.views.screen import complain

Read = TypeVar("Read")
Files = Annotated[list[str], typer.Argument(metavar="FILES...")]
Postings = Annotated[list[str], typer.Argument(metavar="JOBS...", help="Files or links.")]

_FILES_AT_ONCE = 3


def parse(files: Files, as_json: Json = False) -> None:
    """Show what a machine reads from resumes, and what would trouble it."""
    with connect() as client:
        batch = _Batch(client, as_json=as_json, use_model=True)
        for name, resume in batch.read([(path, batch.resume) for path in files]):
            (json_lines.print_resume if as_json else parsed_resume.show_resume)(name, resume)
    raise typer.Exit(batch.has_failures)


def analyze(jobs: Postings, as_json: Json = False) -> None:
    """Show what postings ask for."""
    with connect() as client:
        batch = _Batch(client, as_json=as_json, use_model=True)
        for name, read in batch.read([(path, batch.job) for path in jobs]):
            if as_json:
                json_lines.print_job(name, read)
            else:
                posting.show_job(name, read.job, read.notices)
    raise typer.Exit(batch.has_failures)


def score(
    resumes: Files,
    jobs: Jobs,
    use_model: Annotated[
        bool, typer.Option("--model", help="Ask the model too, at one call a pair and a posting.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Score resumes against postings, and rank them."""
    with connect() as client:
        batch = _Batch(client, as_json=as_json, use_model=use_model)
        # Together, so that the scorer loads while a child process reads the resume.
        tasks: list[tuple[str, Callable[[str], Resume | api.ReadJobResponse]]] = [
            *((path, batch.resume) for path in resumes),
            *((path, batch.job) for path in jobs),
        ]
        all_read = list(batch.read(tasks))
        read_resumes = {name: read for name, read in all_read if isinstance(read, Resume)}
        read_jobs = {name: read for name, read in all_read if not isinstance(read, Resume)}
        request = api.CompareRequest(
            resumes=read_resumes.values(),
            jobs=(read.job for read in read_jobs.values()),
            use_model=use_model,
        )
        for name, read in dict(all_read).items():
            for notice in read.notices:
                complain(f"{name}: {notice.message}", style="yellow")
        resume_names, job_names = list(read_resumes), list(read_jobs)
        pairs = []
        for response in client.stream(client.rpc.Compare, request):
            if response.HasField("pair"):
                one = response.pair
                pair = (resume_names[one.resume_index], job_names[one.job_index], one)
                if as_json:
                    json_lines.print_pair(*pair)
                else:
                    pairs.append(pair)
            elif pairs:
                ranking.show_ranking(pairs, response.ranking, request.jobs)
    raise typer.Exit(batch.has_failures)


class _Batch:
    """Reads files a few at a time. One that fails is reported, and the rest go on."""

    def __init__(self, client: Client, *, as_json: bool, use_model: bool) -> None:
        self.has_failures = False
        self._client = client
        self._as_json = as_json
        self._use_model = use_model

    def resume(self, path: str) -> Resume:
        request = api.ReadResumeRequest(resume=read_source(Path(path)), use_model=self._use_model)
        return self._client.call(self._client.rpc.ReadResume, request)

    def job(self, path: str) -> api.ReadJobResponse:
        request = api.ReadJobRequest(job=job_source(path, self._client), use_model=self._use_model)
        return self._client.call(self._client.rpc.ReadJob, request)

    def read(
        self, tasks: Sequence[tuple[str, Callable[[str], Read]]]
    ) -> Iterator[tuple[str, Read]]:
        pool, stopping = ThreadPoolExecutor(_FILES_AT_ONCE), threading.Event()
        try:
            for path, reading in [
                (path, pool.submit(_retry_if_rate_limited, read_one, path, stopping))
                for path, read_one in tasks
            ]:
                try:
                    yield display_name(path), reading.result()
                except TailorbirdError as error:
                    self._report(path, error)
        finally:
            stopping.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _report(self, path: str, error: TailorbirdError) -> None:
        self.has_failures = True
        name = display_name(path)
        if self._as_json:
            json_lines.print_failure(name, error)
        else:
            complain(error.message if name in error.message else f"{name}: {error.message}")


def _retry_if_rate_limited(
    read_one: Callable[[str], Read], path: str, stopping: threading.Event
) -> Read:
    while True:
        try:
            return read_one(path)
        except TailorbirdError as error:
            pause = error.reason == Reason.RATE_LIMITED and error.retry_after
            if not pause or stopping.wait(pause.total_seconds()):
                raise
