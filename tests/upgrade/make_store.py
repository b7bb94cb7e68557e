"""Keeps a store as this release writes it: python -m tests.upgrade.make_store VERSION

Run it once for each release. A kept store is never made again.
"""

import gzip
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tailorbird import Client, InterviewHandle
from tailorbird.v1.interviews_pb2 import Intake
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_common.settings import Settings
from tests.support.mesh import JOB, RESUME, Command
from tests.support.model_scripts import honest, is_rewrite
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.servers import eventually


def finish_a_run(command):
    run_id = command.rows("tailor", RESUME.name, "--job", JOB.name)[0]["runId"]
    [run] = command.rows("runs", "show", run_id)
    found = run["result"]
    [question] = [one for one in found["advice"]["questions"] if one.get("topic") == "Airflow"]
    entries = (entry for each in found["resume"]["sections"] for entry in each["entries"])
    lines = (line for entry in entries for line in entry.get("body", ()))
    line = next(one for one in lines if "Tableau" in one["text"])

    def succeed(*words):
        assert command(*words).returncode == 0

    succeed("resume", "set", run_id, f"{line['id']}.text=Made the weekly sales dashboards.")
    succeed(
        "runs", "answer", run_id, question["id"], "Scheduled the nightly dbt models in Airflow."
    )
    [run] = command.rows("runs", "show", run_id)
    [offer] = [one for one in run["result"]["edits"] if "nightly dbt" in one.get("after", "")]
    succeed("runs", "decide", run_id, "--accept", offer["id"])
    succeed("write", "letter", "--run", run_id)
    [application] = command.rows("applications", "list")
    succeed("applications", "set", application["id"], "--notes", "Ask about the night shift.")
    return run_id


def interview_twice(command, run_id):
    """One that has ended and is remembered, and one that waits for its second answer."""
    ended = command("interview", "--run", run_id, "--questions", 1, stdin="It depends.\n" * 4)
    assert ended.returncode == 0
    services = serve_orchestrator(Settings(home=command.folder), PRIVATE_PORT, "operator")
    with in_thread(services) as address, Client(address, "operator") as client:
        InterviewHandle(client).start(Intake(run_id=run_id), 3).answer("skip")


def kill_a_run_mid_rewrite(command):
    model = ScriptedModel()
    model.script = lambda request: Reply(honest(request), delay=120 * is_rewrite(request))
    command.environment |= model.environment()
    owner = command.start("tailor", RESUME.name, "--job", JOB.name)
    eventually(lambda: any(map(is_rewrite, model.requests)))
    owner.kill()
    owner.wait()
    model.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Command(home, {"TAILORBIRD_HOME": home}) as runner:
        for example in (RESUME, JOB):
            shutil.copy(example, home)
        interview_twice(runner, finish_a_run(runner))
        kill_a_run_mid_rewrite(runner)
        with closing(sqlite3.connect(Path(home, "tailorbird.db"))) as db:
            db.execute("VACUUM INTO ?", [str(Path(home, "kept.db"))])
        with Path(__file__).with_name(f"{sys.argv[1]}.db.gz").open("xb") as kept:
            kept.write(gzip.compress(Path(home, "kept.db").read_bytes(), mtime=0))
