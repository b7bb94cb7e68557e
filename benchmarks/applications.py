"""How quickly 500 applications are listed, on SQLite: python -m benchmarks.applications"""

import asyncio
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

import httpx
from sqlalchemy import Connection, insert, select

from benchmarks.workload import WORKLOAD
from tailorbird import Client
from tailorbird.v1 import applications_pb2 as api
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_cli.page.standalone import serve_standalone
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.access.callers import LOCAL
from tailorbird_orchestrator.store import applications, schema
from tailorbird_orchestrator.store.application_tables import application_runs
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.names import new_id

COUNT = 500
REPEATS = 30
TARGET_MS = 100
TODAY = "2027-03-15"


def copy_first(db: Connection) -> None:
    """Each copy has a run, a link, notes and a follow-up date. Tailoring 500 would take minutes."""
    run_row = db.execute(select(schema.runs)).mappings().one()
    application = applications.get(db, LOCAL, applications.id_of_run(db, run_row["id"]))
    application.notes = "Spoke to the recruiter. " * 40
    for number in range(1, COUNT):
        application.id, application.link = new_id(), f"https://jobs.example/{number}"
        application.follow_up_date = f"2027-03-{number % 28 + 1:02}"
        applications.save(db, LOCAL, application)
        run_id = new_id()
        db.execute(insert(schema.runs), {**run_row, "id": run_id, "request_key": None})
        link = {"run_id": run_id, "application_id": application.id, **LOCAL.columns}
        db.execute(insert(application_runs), link)


def measure(name: str, count_listed: Callable[[], int]) -> bool:
    times, processor = [], time.process_time()
    for _ in range(REPEATS):
        started = time.perf_counter()
        if count_listed() != COUNT:
            raise SystemExit(f"The list {name} is not whole.")
        times.append(1000 * (time.perf_counter() - started))
    print(
        f"{COUNT} applications {name:22}median {median(times):4.0f} ms, most {max(times):4.0f} ms"
    )
    each = 1000 * (time.process_time() - processor) / REPEATS
    print(f"  CPU time of the client and the services, for each: {each:.0f} ms")
    return median(times) <= TARGET_MS


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), model="")
        with (
            in_thread(serve_orchestrator(settings, PRIVATE_PORT, "key")) as address,
            Client(address, "key") as client,
        ):
            client.start(WORKLOAD / "resume.md", WORKLOAD / "job.txt").result()
            with closing(Database(settings)) as database:
                asyncio.run(database.write(copy_first))
            request = api.ListApplicationsRequest(page_size=COUNT, today=TODAY)
            listing = client.application_rpc.ListApplications
            met = [measure("over gRPC", lambda: len(client.call(listing, request).applications))]
        with (
            in_thread(serve_standalone(settings, PRIVATE_PORT)) as link,
            httpx.Client(base_url=link.partition("?")[0], trust_env=False) as http,
        ):
            http.get(link)

            def over_http() -> int:
                reply = http.post("api/ListApplications", json={"pageSize": COUNT, "today": TODAY})
                return len(reply.raise_for_status().json()["applications"])

            met.append(measure("through the gateway", over_http))
    if not all(met):
        raise SystemExit(f"The target is {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
