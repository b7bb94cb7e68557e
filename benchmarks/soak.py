"""Runs and interviews on two orchestrators under random faults.

python -m benchmarks.soak [RUNS INTERVIEWS [SEED]]
"""

import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from statistics import median
from typing import TypeVar

from redis import Redis

from benchmarks.load import megabytes, posting, slow_model
from tailorbird import Client, TailorbirdError
from tailorbird._shared import Backoff
from tailorbird.interviews import InterviewHandle
from tailorbird.sources import to_source
from tailorbird.v1.interview_pb2 import INTERVIEW_STATE_ENDED, REMARK_KIND_REPLY, Remark
from tailorbird.v1.interviews_pb2 import Intake
from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED
from tests.support.cluster import Cluster, Replica
from tests.support.mesh import JOB, RESUME, assert_whole

Result = TypeVar("Result")

AT_ONCE = 12
# Fewer than there are runs at once, so that some queue.
USERS = 10
STUCK_SECONDS = 180
SECONDS_BETWEEN_FAULTS = (3, 8)
ANSWER = "I built the weekly sales dashboard in Tableau, which cut reporting from 6 hours to 1."


def persistently(call: Callable[[], Result]) -> Result:
    backoff = Backoff(STUCK_SECONDS)
    while True:
        try:
            return call()
        except TailorbirdError as error:
            time.sleep(backoff.pause_after(error))


def make_run(client: Client, number: int) -> None:
    start = partial(client.start, RESUME, posting(number), request_id=str(number))
    handle = persistently(start)
    events = list(handle.events())
    assert_whole(events)
    assert events[-1].run_ended.state == RUN_STATE_SUCCEEDED, events[-1].run_ended.failure
    assert list(handle.events()) == events
    edit_ids = [edit.id for edit in persistently(handle.get).result.edits]
    assert len(edit_ids) == len(set(edit_ids)) > 0


def sit_interview(client: Client, number: int) -> None:
    heard: list[Remark] = []
    intake = Intake(resume=to_source(RESUME), job=to_source(JOB))
    handle = InterviewHandle(client, heard.append).start(intake, 2, request_id=str(number))
    answers: list[str] = []
    while handle.is_waiting:
        answers.append(f"{ANSWER} That was in week {len(answers) + 1}.")
        handle.answer(answers[-1])
    assert handle.interview.state == INTERVIEW_STATE_ENDED
    assert handle.interview.report.HasField("score")
    assert [remark.sequence for remark in heard] == list(range(1, len(heard) + 1))
    assert [remark.text for remark in heard if remark.kind == REMARK_KIND_REPLY] == answers


def faults(cluster: Cluster, orchestrators: list[Replica]) -> dict[str, Callable[[], object]]:
    """The first orchestrator is frozen but never ended, so that its memory can be followed."""
    rewriters = [replica for replica in cluster.replicas if replica.service == "rewriter"]

    def freeze(replicas: list[Replica]) -> None:
        with random.choice(replicas).frozen():
            time.sleep(random.uniform(1, 8))

    def flush() -> None:
        with Redis.from_url(cluster.redis.url) as redis:
            redis.flushall()

    return {
        "kill an orchestrator": orchestrators[1].stop,
        "stop an orchestrator": partial(orchestrators[1].stop, signal.SIGTERM),
        "freeze an orchestrator": partial(freeze, orchestrators),
        "kill a rewriter": lambda: random.choice(rewriters).stop(),
        "freeze a rewriter": partial(freeze, rewriters),
        "flush Redis": flush,
        "restart Redis": cluster.redis.restart,
        "restart Postgres": cluster.postgres.restart,
    }


def do_harm(cluster: Cluster, orchestrators: list[Replica], jobs: list[Future[None]]) -> None:
    possible, done_to = faults(cluster, orchestrators), Counter[str]()
    memory: list[float] = []
    deck: list[str] = []
    left, last_progress = len(jobs), time.monotonic()
    while unfinished := wait(jobs, random.uniform(*SECONDS_BETWEEN_FAULTS)).not_done:
        if len(unfinished) < left:
            left, last_progress = len(unfinished), time.monotonic()
        assert time.monotonic() - last_progress < STUCK_SECONDS, f"{left} are stuck"
        memory.append(megabytes(orchestrators[0].pid))
        deck = deck or random.sample(list(possible), len(possible))
        done_to[name := deck.pop()] += 1
        print(f"{left:4} left, {memory[-1]:.0f} MB: {name}", file=sys.stderr)
        possible[name]()
        cluster.heal()
    print(f"{done_to.total()} faults:", ", ".join(f"{name} {n}" for name, n in done_to.items()))
    size = max(len(memory) // 4, 1)
    quarters = [median(memory[start : start + size]) for start in range(0, len(memory), size)][:4]
    print("an orchestrator's MB by quarter:", ", ".join(f"{one:.0f}" for one in quarters))


def soak(runs: int = 500, interviews: int = 50, seed: int = 0) -> None:
    random.seed(seed)
    work = [make_run] * runs + [sit_interview] * interviews
    random.shuffle(work)
    with (
        ThreadPoolExecutor(AT_ONCE) as pool,
        slow_model(lambda request: 0.3) as model,
        Cluster(model.environment()) as cluster,
    ):
        cluster.add("rewriter", 2)
        orchestrators = cluster.add("orchestrator", 2)
        cluster.heal()
        clients = [
            cluster.enter_context(cluster.client(*orchestrators, user=str(user)))
            for user in range(USERS)
        ]
        cluster.callback(pool.shutdown, wait=False, cancel_futures=True)
        started = time.monotonic()
        jobs = [pool.submit(one, clients[n % USERS], n) for n, one in enumerate(work)]
        do_harm(cluster, orchestrators, jobs)
        failures = [error for job in jobs if (error := job.exception())]
        logs = (line for one in cluster.replicas for line in one.log.read_text().splitlines())
        errors = [line for line in logs if '"level": "error"' in line]
        print(f"{len(errors)} errors were logged", *errors[:3], sep="\n")
        stored = cluster.rows("SELECT (SELECT count(*) FROM runs), count(*) FROM interviews")[0]
        print(f"{stored[0]} runs and {stored[1]} interviews in {time.monotonic() - started:.0f} s")
        assert not failures, f"{len(failures)} failed, such as {failures[:3]}"
        assert stored == (runs, interviews)
        print("none was lost, doubled, failed or stuck")


if __name__ == "__main__":
    soak(*map(int, sys.argv[1:]))
