"""The queue, plans and rate limits, as a caller meets them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.sources import to_source
from tailorbird.v1 import account_pb2, interviews_pb2, letters_pb2, run_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.document_pb2 import File, Source
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.access.rate_limits import MODEL_METHODS
from tailorbird_orchestrator.coordination import rates
from tailorbird_orchestrator.store import queue, schema
from tailorbird_orchestrator.store.database import Database
from tests.support.mesh import JOB, RESUME, assert_whole
from tests.support.model_scripts import honest
from tests.support.scripted_model import Reply
from tests.support.servers import eventually

BROKEN = Source(file=File(name="cv.pdf", content=b"%PDF-1.7 and no more"))


@pytest.fixture
def stalled(serve, scripted_model):
    """Serves with a model that answers nothing until it is released."""
    scripted_model.script = lambda request: Reply(honest(request), delay=120)
    return lambda **changes: serve(model="scripted", openai_base_url=scripted_model.url, **changes)


def outcome(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except TailorbirdError as error:
        return error


def is_running(handle):
    return handle.get().state == run_pb2.RUN_STATE_RUNNING


def places_told(handle):
    events = list(handle.events())
    assert_whole(events)
    return [events[0].run_created.queue_place, *(e.queue_place for e in events if e.queue_place)]


@pytest.mark.both_stores
def test_a_user_has_one_run_going_and_the_rest_are_told_their_place(
    stalled, scripted_model, api_key
):
    client = stalled()
    handles = first, second, third, fourth = [client.start(RESUME, JOB) for _ in range(4)]
    eventually(lambda: is_running(first))
    assert [run.queue_place for run in client.runs()] == [3, 2, 1, 0]
    colleagues = Client(client.target, api_key, user="colleague").start(RESUME, JOB)
    eventually(lambda: is_running(colleagues))

    third.cancel()
    assert [handle.get().queue_place for handle in handles] == [0, 1, 0, 2]
    assert second.get().state == run_pb2.RUN_STATE_QUEUED
    first.delete()
    scripted_model.released.set()
    assert (places_told(second), places_told(fourth)) == ([1], [3, 2, 1])
    began = next(e.time for e in fourth.events() if e.HasField("step_started"))
    assert second.result().end_time.ToMicroseconds() <= began.ToMicroseconds()


@pytest.mark.both_stores
def test_racing_requests_keep_to_a_paid_plans_runs_at_once(stalled):
    client = stalled(plan="free", tenant_plans={"acme": "paid"}, paid_runs_at_once=2)
    with ThreadPoolExecutor(6) as pool:
        handles = list(pool.map(lambda _: client.start(RESUME, JOB), range(6)))
    eventually(lambda: sum(map(is_running, handles)) == 2)
    assert sorted(run.queue_place for run in client.runs()) == [0, 0, 1, 2, 3, 4]


def test_a_queue_has_an_end(stalled, monkeypatch):
    monkeypatch.setattr(queue, "MAX_WAITING", 1)
    client = stalled()
    *_, refusal = [outcome(client.start, RESUME, JOB) for _ in range(3)]
    assert (refusal.reason, refusal.retry_after) == (Reason.QUEUE_FULL, timedelta(seconds=30))


@pytest.mark.both_stores
async def test_racing_requests_get_one_free_run_a_day_even_if_it_is_deleted(serve, stores):
    client = serve(plan="free")
    with ThreadPoolExecutor(8) as pool:
        outcomes = list(
            pool.map(lambda n: outcome(client.start, RESUME, JOB, request_id=str(n)), range(8))
        )
    [(number, handle)] = [one for one in enumerate(outcomes) if not isinstance(one[1], Exception)]
    handle.result()
    assert client.start(RESUME, JOB, request_id=str(number)).id == handle.id
    rerun = outcome(client.call, client.rpc.Rerun, api.RerunRequest(run_id=handle.id))
    assert rerun.reason == Reason.QUOTA_SPENT
    handle.delete()
    refusal = outcome(client.start, RESUME, JOB)
    assert refusal.reason == Reason.QUOTA_SPENT
    assert timedelta(hours=23) < refusal.retry_after < timedelta(hours=24)
    assert "try again at" in refusal.message

    database, charges = Database(Settings(**stores)), schema.charges
    a_day_ago = update(charges).values(create_micros=charges.c.create_micros - 86_400 * 10**6)
    await database.write(lambda db: db.execute(a_day_ago).rowcount)
    database.close()
    client.start(RESUME, JOB).result()


def test_a_run_that_failed_is_not_charged(serve):
    client = serve(plan="free")
    assert outcome(client.start(BROKEN, JOB).result).reason == Reason.FILE_UNREADABLE
    client.start(RESUME, JOB).result()


def test_a_command_waits_behind_no_run_that_was_left(stores, scripted_model):
    scripted_model.reply_in_turn(Reply(delay=120))
    for settings in (scripted_model.settings(**stores), Settings(**stores)):
        with (
            in_thread(serve_orchestrator(settings, PRIVATE_PORT, "key")) as address,
            Client(address, "key") as client,
        ):
            handle = client.start(RESUME, JOB)
            if settings.model:
                eventually(lambda: scripted_model.requests)
                continue
            handle.result()
            _, left = client.runs()
            assert left.state == run_pb2.RUN_STATE_RUNNING
            client.run(left.id).result()


def read_job(client, **fields):
    request = api.ReadJobRequest(job=to_source(JOB), **fields)
    return outcome(client.call, client.rpc.ReadJob, request)


@pytest.mark.parametrize("stores", ["postgres"], indirect=True)
def test_the_rate_limit_is_each_users_over_all_replicas(serve, api_key):
    one, other = (serve(model_requests_per_minute=2) for _ in range(2))
    assert read_job(one, use_model=True).job == read_job(other, use_model=True).job
    refusal = read_job(one, use_model=True)
    assert refusal.reason == Reason.RATE_LIMITED
    assert timedelta(0) < refusal.retry_after <= timedelta(minutes=1)
    assert read_job(one).job
    assert read_job(Client(one.target, api_key, user="colleague"), use_model=True).job


def test_every_listed_method_is_limited(serve):
    client = serve(model_requests_per_minute=1)
    read_job(client, use_model=True)
    limited = set()
    stubs = {api: client.rpc, interviews_pb2: client.interview_rpc, account_pb2: client.account_rpc}
    stubs[letters_pb2] = client.letter_rpc
    for contract, stub in stubs.items():
        [service] = contract.DESCRIPTOR.services_by_name.values()
        for method in (method for method in service.methods if method.name in MODEL_METHODS):
            request = getattr(contract, method.input_type.name)()
            if hasattr(request, "use_model"):
                request.use_model = True
            call = getattr(stub, method.name)
            if method.server_streaming:
                assert outcome(list, client.stream(call, request)).reason == Reason.RATE_LIMITED
            else:
                assert outcome(client.call, call, request).reason == Reason.RATE_LIMITED
            limited.add(method.name)
    assert limited == MODEL_METHODS


def test_a_batch_is_paced_by_a_server_and_not_limited_locally(serve, command, api_key, monkeypatch):
    batch = ("analyze", JOB, JOB, JOB)
    command.environment["TAILORBIRD_MODEL_REQUESTS_PER_MINUTE"] = "1"
    assert len(command.rows(*batch)) == 3
    monkeypatch.setattr(rates, "WINDOW_SECONDS", 0.3)
    target = serve(model_requests_per_minute=1).target
    command.environment |= {"TAILORBIRD_TARGET": target, "TAILORBIRD_API_KEY": api_key}
    assert len(command.rows(*batch)) == 3
