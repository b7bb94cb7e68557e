"""Two orchestrator processes on Postgres and Redis, one of which fails mid-rewrite."""

import signal

import pytest
import redis

from tailorbird import Client
from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED
from tests.support.mesh import JOB, RESUME, assert_whole
from tests.support.model_scripts import honest, is_rewrite
from tests.support.scripted_model import Reply
from tests.support.servers import eventually


@pytest.mark.parametrize("stores", ["postgres"], indirect=True)
@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_another_replica_finishes_the_run(command, stores, api_key, scripted_model, fault):
    scripted_model.script = lambda request: Reply(honest(request), delay=120 * is_rewrite(request))
    command.environment |= scripted_model.environment()
    owner, address = command.serve("orchestrator")
    with Client(address, api_key) as client:
        run_id = client.start(RESUME, JOB).id
    eventually(lambda: any(map(is_rewrite, scripted_model.requests)))
    owner.send_signal(fault)
    try:
        if fault == signal.SIGKILL:
            redis.Redis.from_url(stores["redis_url"]).flushall()
        scripted_model.released.set()
        with Client(command.serve("orchestrator")[1], api_key) as client:
            events = list(client.run(run_id).events())
            owner.send_signal(signal.SIGCONT)
            owner.terminate()
            owner.wait()
            assert list(client.run(run_id).events()) == events
    finally:
        owner.send_signal(signal.SIGCONT)
    assert_whole(events)
    assert events[-1].run_ended.state == RUN_STATE_SUCCEEDED
    assert [request.prompt for request in scripted_model.requests].count("judge") == 1
