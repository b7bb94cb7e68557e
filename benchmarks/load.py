"""What the mesh's benchmarks share: a model, users who never rest, and a look at processes."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED
from tests.support.cluster import Cluster, Replica
from tests.support.mesh import JOB, RESUME
from tests.support.model_scripts import honest
from tests.support.scripted_model import Reply, ScriptedModel


@contextmanager
def slow_model(seconds: Callable[[Any], float]) -> Iterator[ScriptedModel]:
    with closing(ScriptedModel()) as model:
        model.script = lambda request: Reply(honest(request), delay=seconds(request))
        yield model


def posting(number: object, job: Path = JOB) -> str:
    """Each is new to the caches."""
    return f"{job.read_text()}\nReference: {number}\n"


@contextmanager
def busy_users(
    cluster: Cluster,
    orchestrators: list[Replica],
    count: int,
    on_event: Callable[[Event], object],
    pair: tuple[Path, Path] = (RESUME, JOB),
) -> Iterator[None]:
    """Each starts a run as soon as the last has ended. The block ends when all have."""
    leaving, (resume, job) = threading.Event(), pair

    def keep_running(user: int) -> None:
        with cluster.client(*orchestrators, user=str(user)) as client:
            while not leaving.is_set():
                for event in client.start(resume, posting(os.urandom(4).hex(), job)).events():
                    on_event(event)
                assert event.run_ended.state == RUN_STATE_SUCCEEDED, event

    with ThreadPoolExecutor(count) as pool:
        users = [pool.submit(keep_running, user) for user in range(count)]
        try:
            yield
        finally:
            leaving.set()
    for user in users:
        user.result()


def pids_of(cluster: Cluster) -> dict[str, int]:
    pids = {replica.service: replica.pid for replica in cluster.replicas}
    return pids | {"Postgres": cluster.postgres.process.pid, "Redis": cluster.redis.process.pid}


def children_of(pid: int) -> list[int]:
    tasks = Path(f"/proc/{pid}").glob("task/*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def cpu_seconds(pid: int) -> float:
    """With all of its children, living and dead. Linux only."""
    process = Path(f"/proc/{pid}")
    try:
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:15]
        children = children_of(pid)
    except (FileNotFoundError, ProcessLookupError):
        return 0
    own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(cpu_seconds, children))


def megabytes(pid: int) -> float:
    resident_pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return resident_pages * os.sysconf("SC_PAGE_SIZE") / 1e6
