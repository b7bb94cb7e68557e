"""Who gets a run, who keeps it, and when it is given up."""

import asyncio
import threading
import time
from contextlib import AsyncExitStack

import pytest
from sqlalchemy import select

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.v1.document_pb2 import Source
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.run_pb2 import RUN_STATE_QUEUED, RUN_STATE_RUNNING, Run
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.coordination import engine
from tailorbird_orchestrator.coordination.runner import JobRunner
from tailorbird_orchestrator.store import documents, jobs, runs, schema
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.store.jobs import Job, Kind
from tailorbird_orchestrator.store.repeats import RequestStamp
from tailorbird_orchestrator.store.runs import MAX_DEATHS
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.wiring import open_backend
from tests.support.mesh import JOB, RESUME, assert_whole, create_key, served
from tests.support.scripted_model import Reply
from tests.support.servers import eventually

on_postgres = pytest.mark.parametrize("stores", ["postgres"], indirect=True)


@pytest.fixture
async def backend(stores):
    async with AsyncExitStack() as stack:
        yield await open_backend(Settings(**stores), stack)


def add_run(db, run_id="abc"):
    caller = Caller("acme", "default")
    resume, job = (documents.add(db, caller, Source(text=p.read_text())) for p in (RESUME, JOB))
    run = Run(id=run_id, state=RUN_STATE_QUEUED, resume=resume, job=job)
    runs.add(db, caller, run, RequestStamp(None, ""), "")


def take(db, run_id="abc"):
    """As a replica does, when the last owner is dead."""
    return runs.take(db, jobs.state_of(db, Job(Kind.RUN, run_id)).with_owner_dead(), "dead")


@pytest.mark.both_stores
async def test_a_run_that_keeps_killing_its_owner_is_failed(backend, serve):
    await backend.database.write(add_run)
    for _ in range(MAX_DEATHS):
        await backend.database.write(take)
    handle = serve().run("abc")
    with pytest.raises(TailorbirdError) as raised:
        await asyncio.to_thread(handle.result)
    assert raised.value.reason == Reason.TOO_MANY_TRIES
    assert_whole(list(handle.events()))


async def test_a_finished_step_forgives_earlier_deaths(backend):
    await backend.database.write(add_run)
    *_, lease = [await backend.database.write(take) for _ in range(3)]
    assert lease.deaths == 2
    await backend.database.write(runs.append, lease, Event(step_finished={}))
    assert (await backend.database.write(take)).deaths == 1


@pytest.mark.both_stores
async def test_of_replicas_that_saw_the_same_run_one_gets_it(backend):
    await backend.database.write(add_run)
    seen = await backend.database.read(jobs.state_of, Job(Kind.RUN, "abc"))
    leases = await asyncio.gather(*(backend.database.write(runs.take, seen, n) for n in "abcde"))
    assert len(list(filter(None, leases))) == 1


@on_postgres
async def test_an_owner_that_froze_inside_a_transaction_does_not_block_the_next(backend):
    database, has_locked, wakes = backend.database, threading.Event(), threading.Event()
    await database.write(add_run)
    lease = await database.write(take)

    def freeze(db):
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        runs.append(db, lease, Event(note="too late"))
        has_locked.set()
        wakes.wait(60)

    frozen = asyncio.create_task(database.write(freeze))
    await asyncio.to_thread(has_locked.wait)
    try:
        assert await database.write(take)
    finally:
        wakes.set()
    with pytest.raises(StoreUnavailable):
        await frozen
    assert len(await database.read(runs.all_events, lease)) == 1
    with database.engine_pool() as pool, pool.begin() as db:
        assert db.exec_driver_sql("SHOW idle_in_transaction_session_timeout").scalar() == "5s"


@on_postgres
async def test_an_owner_whose_event_loop_is_busy_keeps_its_lock(backend):
    async with backend.locks.hold("abc"):
        # Longer than the lock lasts unless it is renewed.
        time.sleep(3.5)  # noqa: ASYNC251
        assert await backend.locks._redis.exists("tailorbird:lock:abc")


def test_a_flood_leaves_room_for_another_tenant(
    serve, stores, scripted_model, api_key, monkeypatch
):
    monkeypatch.setattr(engine, "RUNS_AT_ONCE", 3)
    monkeypatch.setattr(engine, "RUNS_OF_ONE_TENANT", 2)
    scripted_model.reply_in_turn(Reply(delay=120))
    other_key = create_key(Settings(**stores), "other")
    target = serve(model="scripted", openai_base_url=scripted_model.url).target
    flood = [Client(target, api_key, user=str(n)).start(RESUME, JOB) for n in range(8)]
    late = Client(target, other_key).start(RESUME, JOB)
    eventually(lambda: late.get().state == RUN_STATE_RUNNING)
    eventually(lambda: sum(run.get().state == RUN_STATE_RUNNING for run in flood) == 2)


async def test_last_tries_are_taken_one_at_a_time(backend):
    for run_id, lost_owners in {"a": MAX_DEATHS - 1, "b": MAX_DEATHS - 1, "fresh": 0}.items():
        await backend.database.write(add_run, run_id)
        for _ in range(lost_owners):
            await backend.database.write(take, run_id)
    started, may_end = asyncio.Queue(), asyncio.Event()

    async def handle(seen, owner):
        started.put_nowait(seen.id)
        await may_end.wait()
        await backend.database.write(runs.cancel, Caller("acme", "default"), seen.id)

    runner = JobRunner(backend, {Kind.RUN: handle})
    runner.has_engine = True
    wanted = [Job(Kind.RUN, run_id) for run_id in ("a", "b", "fresh")]
    executing = asyncio.gather(*map(runner.execute, wanted))
    await asyncio.to_thread(eventually, lambda: all(map(runner.is_executing, wanted)))
    assert "fresh" in {await started.get(), await started.get()}
    assert started.empty()
    may_end.set()
    assert await executing == [True] * 3
    assert started.qsize() == 1


def test_a_server_leaves_a_live_commands_run_alone_and_carries_on_a_dead_ones(
    command, stores, scripted_model
):
    scripted_model.reply_in_turn(Reply(delay=120))
    command.environment |= scripted_model.environment()
    settings = Settings(**stores)
    tailor = command.start("tailor", RESUME, "--job", JOB)
    eventually(lambda: scripted_model.requests)
    with served(settings, create_key(settings, "local", "local")) as client:
        assert client.start(RESUME, JOB).result()
        _, left = client.runs()
        assert left.state == RUN_STATE_RUNNING
        tailor.kill()
        assert_whole(list(client.run(left.id).events()))
        assert client.run(left.id).result()


def test_a_watcher_that_reads_nothing_holds_up_nobody(client):
    handle = client.start(RESUME, JOB)
    idle = handle.events()
    first = next(idle)
    events = list(handle.events())
    assert_whole(events)
    assert [first, *idle] == events


@pytest.mark.both_stores
async def test_replicas_that_start_together_migrate_once(stores, monkeypatch):
    from alembic import command

    upgrades, upgrade = [], command.upgrade
    monkeypatch.setattr(command, "upgrade", lambda *args: upgrades.append(upgrade(*args)))
    async with AsyncExitStack() as stack:
        starts = (open_backend(Settings(**stores), stack) for _ in range(4))
        for backend in await asyncio.gather(*starts):
            assert await backend.database.read(lambda db: db.scalar(select(schema.runs))) is None
    assert len(upgrades) == 1
