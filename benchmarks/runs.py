"""What a whole run costs with no model: python -m benchmarks.runs [RESUME JOB]"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from tailorbird import Client
from tailorbird.v1 import edit_pb2
from tailorbird.v1.orchestrator_pb2 import DecideEditsRequest
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_common.settings import Settings

EXAMPLES = Path(__file__).parent.parent / "examples"
WARM_REPEATS = 20
COLD_REPEATS = 5


def show_time(name: str, work: Callable[[], object], repeats: int) -> None:
    work()
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{name:40}{median(seconds) * 1000:8.0f} ms")


def time_warm(resume: Path, job: Path, home: Path) -> None:
    services = serve_orchestrator(
        Settings(home=home, model="", writer_model=""), PRIVATE_PORT, "key"
    )
    with in_thread(services) as address, Client(address, "key") as client:
        show_time("a run, warm", lambda: client.start(resume, job).result(), WARM_REPEATS)
        run = client.start(resume, job).result()
        decision = DecideEditsRequest(run_id=run.id)
        decision.decisions.add(
            edit_id=run.result.applied_edit_ids[0], decision=edit_pb2.DECISION_REJECTED
        )
        show_time(
            "a decision, warm", lambda: client.call(client.rpc.DecideEdits, decision), WARM_REPEATS
        )
    with closing(sqlite3.connect(home / "tailorbird.db")) as db:
        for table, column in ("events", "event"), ("results", "result"), ("checkpoints", "value"):
            query = f"SELECT sum(length({column})) FROM {table} WHERE run_id <> ?"
            [[size]] = db.execute(query, [run.id])
            print(f"{table + ' stored for a run':40}{size / (WARM_REPEATS + 1) / 1000:8.1f} KB")


def time_cold(resume: Path, job: Path, home: Path) -> None:
    environment = {key: value for key, value in os.environ.items() if "TAILORBIRD" not in key}
    environment["TAILORBIRD_HOME"] = str(home)
    commands: dict[str, list[str | Path]] = {
        "--help": [],
        "score": [resume, "--job", job],
        "tailor": [resume, "--job", job, "-o", home / "out.docx", "-o", home / "out.pdf"],
    }
    for name, arguments in commands.items():
        words = [sys.executable, "-m", "tailorbird_cli", name, *arguments]
        run = partial(subprocess.run, words, env=environment, capture_output=True, check=True)
        show_time(f"tailorbird {name}, cold", run, COLD_REPEATS)


if __name__ == "__main__":
    given = [Path(name) for name in sys.argv[1:]] or [EXAMPLES / "resume.md", EXAMPLES / "job.txt"]
    with tempfile.TemporaryDirectory() as folder:
        time_cold(given[0], given[1], Path(folder, "cold"))
        time_warm(given[0], given[1], Path(folder, "warm"))
