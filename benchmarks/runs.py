"""What a run costs with no model, on SQLite: python -m benchmarks.runs [RESUME JOB]

Cold: each command is a new process, timed in turn with `python -c "import langgraph.graph"`, and
given as the ratio of their medians. `tailor` writes a DOCX and a PDF. A fresh home must first be
migrated.

Warm: the median CPU time of the client and of every service, with files read in this process so
that reading counts. Before an unseen run, every memo of lines, words and pairs is emptied and the
earlier run is deleted; a real server, which knows the common words, does a little better.

Stored: how much the database's file grows for each run of the same two uploads, indexes included.
"""

import gc
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import _lru_cache_wrapper, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.workload import WORKLOAD
from tailorbird import Client
from tailorbird.v1 import edit_pb2
from tailorbird.v1.orchestrator_pb2 import DecideEditsRequest
from tailorbird.v1.run_pb2 import Run
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_common.entailment.model import load_model
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.store.connections import SQLITE_FILE

WARM_REPEATS = 10
COLD_REPEATS = 3
COLD_TARGETS = {"--help": 0.33, "score": 3.2, "tailor": 4.8}


class Cost(NamedTuple):
    """In seconds."""

    elapsed: float
    cpu: float


def cost_of(work: Callable[[], object]) -> Cost:
    def clocks() -> Cost:
        times = os.times()
        cpu = time.process_time() + times.children_user + times.children_system
        return Cost(time.perf_counter(), cpu)

    before = clocks()
    work()
    after = clocks()
    return Cost(after.elapsed - before.elapsed, after.cpu - before.cpu)


def usual(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def time_cold(resume: Path, job: Path, folder: Path) -> None:
    environment = {key: value for key, value in os.environ.items() if "TAILORBIRD" not in key}

    def python(home: Path, *words: str | Path) -> Cost:
        settings = {**environment, "TAILORBIRD_HOME": str(home)}
        command = [sys.executable, *words]
        return cost_of(
            partial(subprocess.run, command, env=settings, capture_output=True, check=True)
        )

    arguments: dict[str, list[str | Path]] = {
        "--help": [],
        "score": [resume, "--job", job],
        "tailor": [resume, "--job", job, "-o", folder / "out.docx", "-o", folder / "out.pdf"],
    }
    imports: list[Cost] = []
    costs: dict[tuple[str, str], list[Cost]] = defaultdict(list)
    for repeat in range(COLD_REPEATS):
        for name, words in arguments.items():
            imports.append(python(folder, "-c", "import langgraph.graph"))
            for state in ("fresh", "used"):
                home = folder / f"{name}{repeat}"
                costs[name, state].append(python(home, "-m", "tailorbird_cli", name, *words))
    base = usual(imports)
    print(f"{'importing langgraph.graph':32}{base.elapsed:6.2f} s")
    for (name, state), each in costs.items():
        elapsed, cpu = usual(each)
        print(
            f"{f'cold {name}, {state} home':32}{elapsed:6.2f} s, {elapsed / base.elapsed:.2f} times"
            f" (target {COLD_TARGETS[name]}); in CPU time, {cpu / base.cpu:.2f}"
        )


def time_warm(client: Client, resume: Path, job: Path, home: Path) -> None:
    def run() -> Run:
        return client.start(resume, job).result()

    run()
    memos = [each for each in gc.get_objects() if _is_memo_of_texts(each)]
    unseen = []
    for _ in range(WARM_REPEATS):
        for earlier in list(client.runs()):
            client.run(earlier.id).delete()
        for memo in memos:
            memo.cache_clear()
        load_model().forget()
        unseen.append(cost_of(run))
    show_warm("a warm run, unseen texts", unseen, " (target 1,000)")

    size = stored_bytes(home)
    show_warm("a warm run, the same texts", [cost_of(run) for _ in range(WARM_REPEATS)])
    kilobytes = (stored_bytes(home) - size) / WARM_REPEATS / 1000

    last = run()
    requests = [DecideEditsRequest(run_id=last.id) for _ in range(WARM_REPEATS)]
    for number, request in enumerate(requests):
        decision = edit_pb2.DECISION_ACCEPTED if number % 2 else edit_pb2.DECISION_REJECTED
        request.decisions.add(edit_id=last.result.applied_edit_ids[0], decision=decision)
    decide = partial(client.call, client.rpc.DecideEdits)
    show_warm("a decision and its new score", [cost_of(partial(decide, at)) for at in requests])
    print(f"{'stored for a run':32}{kilobytes:6.0f} KB beyond the upload (target 150)")


def show_warm(name: str, costs: list[Cost], target: str = "") -> None:
    elapsed, cpu = usual(costs)
    print(f"{name:32}{cpu * 1000:6.0f} ms of CPU, {elapsed * 1000:.0f} ms elapsed{target}")


def _is_memo_of_texts(thing: object) -> bool:
    """What loads a word list or a table is an unbounded cache, and stays."""
    return (
        type(thing) is _lru_cache_wrapper
        and thing.__module__.startswith("tailorbird")
        and thing.cache_info().maxsize is not None
    )


def stored_bytes(home: Path) -> int:
    with closing(sqlite3.connect(home / SQLITE_FILE)) as db:
        pages, free, page_size = (
            db.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return int((pages - free) * page_size)


def main() -> None:
    resume, job = [*map(Path, sys.argv[1:])] or [WORKLOAD / "resume.pdf", WORKLOAD / "job.txt"]
    # As the command has it.
    gc.set_threshold(100_000)
    with tempfile.TemporaryDirectory() as folder:
        time_cold(resume, job, Path(folder))
        settings = Settings(home=Path(folder, "warm"), model="", writer_model="")
        with (
            patch("tailorbird_parser.service.is_short_text", return_value=True),
            in_thread(serve_orchestrator(settings, PRIVATE_PORT, "key")) as address,
            Client(address, "key") as client,
        ):
            time_warm(client, resume, job, settings.home)


if __name__ == "__main__":
    main()
