"""Migrations, epochs and locks, on both stores."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.types import ERROR
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import create_engine, func, inspect, make_url, select, table, text

from tailorbird import TailorbirdError
from tailorbird.v1.document_pb2 import Source
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED, Run, StepResult
from tailorbird_common.settings import Settings
from tailorbird_orchestrator import store
from tailorbird_orchestrator.store import documents, results, runs, schema
from tailorbird_orchestrator.store.checkpoints import FencedSaver
from tailorbird_orchestrator.store.repeats import RequestStamp
from tailorbird_orchestrator.store.results import NewResult
from tailorbird_orchestrator.store.runs import LostOwnership
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.tailoring.outbox import Outbox
from tailorbird_orchestrator.wiring import open_backend

pytestmark = pytest.mark.both_stores

ANA = Caller("acme", "ana")
SAVERS_TABLES = {"checkpoints", "checkpoint_blobs", "checkpoint_writes", "writes"}


@dataclass
class Unlisted:
    note: str


@pytest.fixture
async def backend(stores):
    async with AsyncExitStack() as stack:
        yield await open_backend(Settings(**stores), stack)


@pytest.fixture
async def lease(backend):
    def create(db):
        document = documents.add(db, ANA, Source(text="A resume"))
        run = Run(id="abc", resume=document, job=document)
        runs.add(db, ANA, run, RequestStamp(None, ""), "")
        return runs.claim(db, run.id)

    return await backend.database.write(create)


def saver_of(database, lease):
    return FencedSaver(database, lease.run.id, partial(runs.fence, lease=lease))


def put(saver, step=1):
    versions = {"entries": saver.get_next_version(None, None)}
    content = {"channel_values": {"entries": ["a"]}, "channel_versions": versions}
    return saver.aput(saver.config, empty_checkpoint() | content, {"step": step}, versions)


def every_write(database, lease):
    saver = saver_of(database, lease)
    config = {"configurable": saver.config["configurable"] | {"checkpoint_id": "1"}}
    return [
        lambda: database.write(runs.append, lease, Event(note="hello")),
        lambda: database.write(results.add, lease, [NewResult("step/0/", StepResult(), "key")]),
        lambda: put(saver),
        lambda: saver.aput_writes(config, [("round", 1)], "task"),
        lambda: database.write(runs.end, lease, RUN_STATE_SUCCEEDED),
    ]


def savers_tables(db):
    return SAVERS_TABLES & set(inspect(db).get_table_names())


def row_counts(db):
    names = [*schema.metadata.tables, *savers_tables(db)]
    return {name: db.scalar(select(func.count()).select_from(table(name))) for name in names}


async def test_the_migrations_make_the_tables_that_the_code_uses(backend):
    def differences(db):
        ours = {"include_name": lambda name, *_: name not in SAVERS_TABLES}
        return compare_metadata(MigrationContext.configure(db, opts=ours), schema.metadata)

    assert await backend.database.read(differences) == []
    newest = max(Path(store.__file__).parent.glob("migrations/versions/*.py"))
    assert newest.name.startswith(schema.REVISION)
    assert all({"tenant", "user_id"} <= set(t.c.keys()) for t in schema.metadata.tables.values())


async def test_the_savers_tables_are_as_their_own_setup_makes_them(backend, stores):
    def layout(db):
        found = inspect(db)
        return {
            name: (
                {column["name"]: str(column["type"]) for column in found.get_columns(name)},
                found.get_pk_constraint(name)["constrained_columns"],
            )
            for name in savers_tables(db)
        }

    ours = await backend.database.read(layout)
    if url := stores.get("database_url"):
        engine = create_engine(make_url(url).set(drivername="postgresql+psycopg"))
    else:
        engine = create_engine("sqlite://")
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        if url:
            db.exec_driver_sql("CREATE SCHEMA theirs; SET search_path = theirs")
        (PostgresSaver if url else SqliteSaver)(db.connection.driver_connection).setup()
        assert ours == layout(db) != {}
    engine.dispose()


async def test_data_from_a_newer_release_is_not_touched(backend):
    newer = text("UPDATE alembic_version SET version_num = '9999'")
    await backend.database.write(lambda db: db.execute(newer).rowcount)
    with pytest.raises(TailorbirdError, match="newer Tailorbird"):
        await backend.database.migrate()


@pytest.mark.parametrize("loss", ["takeover", "cancel", "delete"])
async def test_an_owner_that_has_lost_its_run_can_write_nothing(backend, lease, loss):
    database = backend.database
    if loss == "takeover":
        await database.write(runs.claim, "abc")
    else:
        await database.write({"cancel": runs.cancel, "delete": runs.remove}[loss], ANA, "abc")
    before = await database.read(row_counts)
    for write in every_write(database, lease):
        with pytest.raises(LostOwnership):
            await write()
    assert await database.read(row_counts) == before


@pytest.mark.parametrize("has_ended", [True, False])
async def test_deleting_a_run_leaves_no_row(backend, lease, has_ended):
    database = backend.database
    for write in every_write(database, lease)[: None if has_ended else -1]:
        await write()
    counts = await database.read(row_counts)
    assert {counts[name] for name in counts.keys() & SAVERS_TABLES} == {0 if has_ended else 1}
    assert await database.read(results.cached, Caller("acme", "other"), "key") is not None
    assert await database.read(results.cached, Caller("rival", "ana"), "key") is None
    await database.write(runs.remove, ANA, "abc")
    assert set((await database.read(row_counts)).values()) == {0}


async def test_events_written_at_once_are_numbered_without_gaps(backend, lease):
    writes = [backend.database.write(runs.append, lease, Event(note=str(n))) for n in range(40)]
    await asyncio.gather(*writes)
    events, is_over = await backend.database.read(runs.events_after, ANA, "abc", 0)
    assert [event.sequence for event in events] == list(range(1, 42))
    assert not is_over


async def test_results_stored_at_once_keep_their_order_behind_earlier_events(backend, lease):
    outbox, keys, returned = Outbox(backend, lease), [f"step/{9 - n}/" for n in range(9)], []

    async def store(key):
        outbox.add_event(Event(note=key))
        await outbox.store(NewResult(key, StepResult()))
        returned.append(key)

    await asyncio.gather(*map(store, keys))
    events, _ = await backend.database.read(runs.events_after, ANA, "abc", 1)
    assert [(event.sequence, event.note) for event in events] == list(enumerate(keys, 2))
    assert list(await backend.database.read(results.reached, "abc")) == returned == keys


async def test_an_event_with_nothing_after_it_is_stored_too(backend, lease):
    with backend.wakeups.watching("abc") as wait:
        Outbox(backend, lease).add_event(Event(note="alone"))
        assert await wait(30)
    events, _ = await backend.database.read(runs.events_after, ANA, "abc", 1)
    assert [event.note for event in events] == ["alone"]


async def test_a_watcher_is_handed_only_the_events_that_come_next(backend, lease):
    outbox, wakeups = Outbox(backend, lease), backend.wakeups
    with wakeups.watching("abc"):
        for note in ("second", "third"):
            outbox.add_event(Event(note=note))
            await outbox.flush()
        assert not wakeups.following("abc", 1)
        assert [event.note for event in wakeups.following("abc", 2)] == ["third"]
        wakeups.wake("abc")
        assert not wakeups.following("abc", 2)


async def test_nothing_that_a_lost_owner_had_gathered_is_stored(backend, lease):
    outbox = Outbox(backend, lease)
    await backend.database.write(runs.claim, "abc")
    before = await backend.database.read(row_counts)
    outbox.add_event(Event(note="too late"))
    stores = (outbox.store(NewResult(key, StepResult())) for key in "abc")
    outcomes = await asyncio.gather(*stores, return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [LostOwnership] * 3
    with pytest.raises(LostOwnership):
        outbox.add_event(Event(note="later still"))
    assert await backend.database.read(row_counts) == before


async def test_a_checkpoint_comes_back_with_its_own_writes_but_no_error_or_object(backend, lease):
    saver = saver_of(backend.database, lease)
    for step in (1, 2):
        config = await put(saver, step)
        await saver.aput_writes(config, [("round", step), ("odd", Unlisted("a"))], "task")
        await saver.aput_writes(config, [(ERROR, ValueError("A resume"))], "failed")
    saved = await saver.aget_tuple(saver.config)
    assert (saved.metadata, saved.config) == ({"step": 2}, config)
    assert saved.checkpoint["channel_values"] == {"entries": ["a"]}
    assert saved.pending_writes == [("task", "round", 2), ("task", "odd", {"note": "a"})]


async def test_a_lock_has_one_holder_at_a_time(backend):
    holders = []

    async def take_turn():
        async with backend.locks.hold("run", wait_seconds=60) as is_held:
            holders.append(is_held)
            async with backend.locks.hold("run") as again, backend.locks.hold("other") as other:
                assert (holders, again, other) == ([True], False, True)
            await asyncio.sleep(0.01)
            holders.pop()

    await asyncio.gather(*(take_turn() for _ in range(4)))
