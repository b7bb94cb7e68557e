"""Two orchestrators and two rewriters, as processes on Postgres and Redis, come to harm."""

import signal
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED, STEP_REWRITE_SECTIONS
from tests.support.cluster import Cluster
from tests.support.mesh import JOB, RESUME, assert_whole
from tests.support.model_scripts import honest
from tests.support.scripted_model import ScriptedModel
from tests.support.servers import eventually


@pytest.fixture(scope="module")
def model():
    model = ScriptedModel()
    yield model
    model.close()


@pytest.fixture(scope="module")
def cluster(model):
    with Cluster(model.environment()) as cluster:
        cluster.rewriters = cluster.add("rewriter", 2)
        cluster.owner, cluster.other = cluster.add("orchestrator", 2)
        yield cluster


class HalfwayRun:
    """A run whose summary waits on the model, while all of its other entries are rewritten."""

    def __init__(self, cluster, model):
        self._cluster, self._model = cluster, model
        self.model_may_answer = threading.Event()
        self._user = uuid.uuid4().hex
        model.requests.clear()
        model.script = self._script
        with cluster.other.frozen(), cluster.client(cluster.owner, user=self._user) as client:
            self.id = client.start(RESUME, JOB).id
            under_way = set()
            for event in client.run(self.id).events():
                if event.step == STEP_REWRITE_SECTIONS and event.HasField("step_started"):
                    under_way.add(event.entry_id)
                elif event.step == STEP_REWRITE_SECTIONS and event.HasField("step_finished"):
                    under_way.remove(event.entry_id)
                    if len(under_way) == 1:
                        break
        eventually(lambda: self.asked()["summary"])
        self._client = cluster.client(cluster.other, user=self._user)
        self._watching = ThreadPoolExecutor(1).submit(list, self.events())

    def events(self):
        return self._client.run(self.id).events()

    def asked(self):
        return Counter(request.prompt for request in self._model.requests)

    def column(self, name):
        return self._cluster.rows(f"SELECT {name} FROM runs WHERE id = %s", self.id)[0][0]

    def finish(self):
        """It must succeed, with whole events, and pay again for nothing that had finished."""
        self.model_may_answer.set()
        events = self._watching.result(120)
        assert_whole(events)
        assert events[-1].run_ended.state == RUN_STATE_SUCCEEDED
        assert events == list(self.events())
        result = self._client.run(self.id).get().result
        assert self.asked().total() - self.asked()["summary"] < result.usage.calls
        edit_ids = [edit.id for edit in result.edits]
        assert len(edit_ids) == len(set(edit_ids)) > 0
        return events

    def _script(self, request):
        if request.prompt == "summary":
            self.model_may_answer.wait(120)
        return honest(request)


@pytest.fixture
def run(cluster, model):
    cluster.heal()
    run = HalfwayRun(cluster, model)
    yield run
    run.model_may_answer.set()


def test_a_killed_owners_run_is_carried_on(cluster, run):
    cluster.owner.stop()
    run.finish()


def test_a_frozen_owner_changes_nothing_when_it_wakes(cluster, run):
    with cluster.owner.frozen():
        events = run.finish()
    cluster.owner.stop(signal.SIGTERM)
    assert list(run.events()) == events


def test_sigterm_hands_a_run_on_and_costs_it_no_try(cluster, run):
    cluster.owner.stop(signal.SIGTERM)
    eventually(lambda: run.asked()["summary"] == 2)
    assert run.column("deaths") == 0
    run.finish()


def test_a_run_outlives_every_rewriter(cluster, run):
    for rewriter in cluster.rewriters:
        rewriter.stop()
    assert any(event.notice.code == "WORKER_AWAY" for event in run.events())
    cluster.heal()
    run.finish()


@pytest.mark.parametrize("harm", ["flush", "restart"])
def test_losing_redis_takes_no_run_from_its_owner(cluster, run, harm):
    with redis.Redis.from_url(cluster.redis.url) as store:
        store.flushall() if harm == "flush" else cluster.redis.restart()
        eventually(lambda: store.exists(f"tailorbird:lock:{run.column('owner')}"))
        eventually(lambda: not store.exists("tailorbird:grace"))
    assert run.column("epoch") == 1
    run.finish()


def test_a_run_ends_while_redis_is_away(cluster, run):
    cluster.redis.close()
    try:
        run.finish()
    finally:
        cluster.redis.start()


def test_a_reply_that_comes_while_postgres_is_away_is_not_paid_for_again(cluster, run):
    cluster.postgres.close()
    run.model_may_answer.set()
    eventually(lambda: "cannot be used just now" in cluster.owner.log.read_text())
    cluster.postgres.start()
    run.finish()
    assert run.asked()["summary"] == 1
