"""Running transactions off the event loop, through locks, outages and a full disk."""

import asyncio
import copy
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import Concatenate, ParamSpec, Self, TypeVar

import sqlalchemy as sa
from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, Table
from sqlalchemy.dialects.sqlite import Insert as SqliteInsert

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import Document, File, Source
from tailorbird_common.observability import tracing
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.store import migrating
from tailorbird_orchestrator.store.connections import (
    error_code,
    limit_idle_time,
    open_postgres,
    open_sqlite,
)
from tailorbird_orchestrator.store.schema import Caller, documents

_log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Set for the length of a call. It runs first in each of that call's writes, and raises to refuse.
write_check: ContextVar[Callable[[Connection], None] | None] = ContextVar("check", default=None)

_THREADS = 8
_ENGINE_CONNECTIONS = 4
_BUSY_SECONDS = 15
# Long enough for Postgres to restart or fail over.
_OUTAGE_SECONDS = 30
_RETRY_SECONDS = 0.25
_ROOM_SECONDS = 1
# About what a run stores. A smaller write may still fit in a disk that is full.
_PROBE_BYTES = 256 * 1024
_POSTGRES_LOCK_TIMEOUT = "55P03"
# No privilege, and no schema to create in.
_POSTGRES_NOT_ALLOWED = ("42501", "3F000")
# SQLite reports a quota or a limit on a file's size as a failed write.
_DISK_FULL = ("53100", "SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
# Set for each transaction, as a pooler such as PgBouncer keeps no session for us.
_POSTGRES_BEGIN = """
    BEGIN;
    SET LOCAL application_name = 'tailorbird';
    SET LOCAL idle_in_transaction_session_timeout = '5s';
    SET LOCAL lock_timeout = '500ms'
"""
_ADVISORY_LOCK = sa.text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
_SHARED_LOCK = sa.text("SELECT pg_advisory_xact_lock_shared(hashtextextended(:name, 0))")
# A replica that froze inside a transaction keeps its locks. Postgres's own timeout is too late
# for a takeover, and misses one that froze in the middle of a statement.
_END_STALLED_TRANSACTIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
      AND application_name = 'tailorbird' AND xact_start IS NOT NULL
      AND wait_event_type = 'Client' AND state_change < now() - interval '2 seconds'
"""


class StoreUnavailable(TailorbirdError):
    """Nothing is lost: what was stored stays, and unfinished runs carry on later."""


class _NotDone(StoreUnavailable):
    """The transaction certainly changed nothing, so it can be tried again."""


class _Blocked(_NotDone):
    """It waited too long for another's lock."""


class _DiskFull(_NotDone):
    """There was no room for what it wrote."""


class Database:
    def __init__(self, settings: Settings) -> None:
        url = self._url = settings.database_url.get_secret_value()
        self._home = settings.home
        self._engine = open_postgres(url, _THREADS) if url else self._open_sqlite()
        self._is_sqlite = not url
        self._readers = ThreadPoolExecutor(_THREADS, "database")
        # SQLite takes one writer at a time, and a queue is quicker than its retries.
        self._writers = self._readers if url else ThreadPoolExecutor(1, "database-writer")
        self._outage_seconds = 0
        self._waits_for_room = False
        # Cleared by a write that fails, and set by a probe that is stored.
        self._is_writable = threading.Event()

    def patient(self, *, waits_for_room: bool = True) -> Self:
        """The same database, for work that had better wait out a restart than be done again."""
        patient = copy.copy(self)
        patient._outage_seconds = 0 if self._is_sqlite else _OUTAGE_SECONDS
        patient._waits_for_room = waits_for_room
        return patient

    async def read(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        with self._span(query):
            return await self._persist(lambda db: query(db, *args, **kwargs), writing=False)

    async def write(
        self,
        change: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """One transaction. `change` is run again if it was rolled back for a lock or an outage."""
        check = write_check.get()

        def checked(db: Connection) -> Result:
            if check:
                check(db)
            return change(db, *args, **kwargs)

        with self._span(change):
            return await self._persist(checked, writing=True)

    async def erase(
        self,
        change: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """A write that deletes. SQLite would keep what was deleted in its log."""
        result = await self.write(change, *args, **kwargs)
        if self._is_sqlite:
            await asyncio.get_running_loop().run_in_executor(self._writers, self._empty_log)
        return result

    async def migrate(self) -> None:
        """Bring the tables up to date, once, however many processes start together."""
        if not self._is_sqlite:
            await self.write(migrating.migrate_postgres)
            return
        lock = FileLock(self._home / "migration.lock", timeout=_BUSY_SECONDS, thread_local=False)
        try:
            with await asyncio.to_thread(lock.acquire):
                await self.write(migrating.migrate)
        except Timeout:
            raise StoreUnavailable(Reason.UNAVAILABLE, self._explain("locked")) from None

    async def is_healthy(self) -> bool:
        """Whether it takes writes. Only at first, and after one has failed, is the disk tried."""
        is_known = self._is_writable.is_set()
        try:
            await self._persist(_write_nothing if is_known else _write_probe, writing=True)
        except TailorbirdError:
            return False
        if not is_known:
            self._is_writable.set()
        return True

    @contextmanager
    def engine_pool(self) -> Iterator[Engine]:
        """Connections for DBOS, which leaves it to the driver to begin a transaction."""
        if self._is_sqlite:
            pool = self._open_sqlite(isolation_level="IMMEDIATE")
        else:
            pool = open_postgres(self._url, _ENGINE_CONNECTIONS, autocommit=False)
            sa.event.listen(pool, "begin", limit_idle_time)
        try:
            yield pool
        finally:
            pool.dispose()

    @contextmanager
    def enqueuing(self, enqueue: Callable[..., None]) -> Iterator[None]:
        """Meanwhile, this is each transaction's `enqueuer`."""
        self._engine.update_execution_options(enqueue=enqueue)
        try:
            yield
        finally:
            self._engine.update_execution_options(enqueue=None)

    async def outside_transaction(self, work: Callable[[], None]) -> None:
        """Runs what uses the `engine_pool`, and explains its errors as our own are."""
        try:
            await asyncio.to_thread(work)
        except sa.exc.DBAPIError as error:
            raise self._translate(error, StoreUnavailable) or error from None

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self._engine.dispose()

    def _open_sqlite(self, isolation_level: str | None = None) -> Engine:
        return open_sqlite(self._home, _THREADS + 1, _BUSY_SECONDS, isolation_level)

    def _span(self, work: Callable[..., object]) -> AbstractContextManager[object]:
        module = work.__module__.rpartition(".")[2]
        function = getattr(work, "__name__", "transaction").strip("_<>")
        return tracing.database_span(self._engine.dialect.name, f"{module}.{function}")

    async def _persist(self, work: Callable[[Connection], Result], *, writing: bool) -> Result:
        started, may_be_stale, has_warned = time.monotonic(), not self._is_sqlite, False
        while True:
            try:
                return await self._in_thread(work, writing=writing)
            except _DiskFull as error:
                # No other replica could do better, so the work is kept for as long as it takes.
                if not self._waits_for_room:
                    raise
                if not has_warned:
                    _log.warning("%s Waiting for room.", error.message)
                await asyncio.sleep(_ROOM_SECONDS)
                started, has_warned = time.monotonic(), True
            except _Blocked:
                if time.monotonic() - started >= max(_BUSY_SECONDS, self._outage_seconds):
                    raise
                with suppress(StoreUnavailable):
                    await self._in_thread(_end_stalled_transactions, writing=False)
            except _NotDone:
                # A pooled connection may be from before a restart, so the next try is at once.
                if may_be_stale:
                    may_be_stale = False
                elif time.monotonic() - started < self._outage_seconds:
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    raise

    async def _in_thread(self, work: Callable[[Connection], Result], *, writing: bool) -> Result:
        def transaction() -> Result:
            failure: type[StoreUnavailable] = _NotDone
            try:
                with self._engine.begin() as db:
                    callbacks = db.info["after_commit"] = []
                    if self._is_sqlite:
                        db.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                    elif writing:
                        # A read needs none, as each statement has its own snapshot in any case.
                        db.exec_driver_sql(_POSTGRES_BEGIN)
                    result = work(db)
                    if writing:
                        # A commit that gets no answer may have happened.
                        failure = StoreUnavailable
                for callback in callbacks:
                    callback()
                return result
            except sa.exc.DBAPIError as error:
                if not (explained := self._translate(error, failure)):
                    raise
                if writing and not isinstance(explained, _Blocked):
                    self._is_writable.clear()
                raise explained from None

        threads = self._writers if writing else self._readers
        return await asyncio.get_running_loop().run_in_executor(threads, transaction)

    def _translate(
        self, error: sa.exc.DBAPIError, failure: type[StoreUnavailable]
    ) -> TailorbirdError | None:
        """None for a fault of our own. `failure` is what an outage means at this point."""
        code = error_code(error.orig)
        if code in _POSTGRES_NOT_ALLOWED:
            message = (
                "The role in TAILORBIRD_DATABASE_URL cannot create or use the tables in its schema:"
                " run `tailorbird migrate` as the schema's owner, and grant this role their use."
            )
            return TailorbirdError(Reason.BAD_SETTING, message)
        if code in _DISK_FULL:
            place = f"in {self._home}" if self._is_sqlite else "at TAILORBIRD_DATABASE_URL"
            message = f"The database {place} cannot be written: its disk is full or failing."
            return _DiskFull(Reason.UNAVAILABLE, message)
        is_outage = type(error) in (sa.exc.OperationalError, sa.exc.DatabaseError)
        if not (is_outage or error.connection_invalidated):
            return None
        failure = _Blocked if code == _POSTGRES_LOCK_TIMEOUT else failure
        return failure(Reason.UNAVAILABLE, self._explain(str(error.orig)))

    def _empty_log(self) -> None:
        deadline = time.monotonic() + _BUSY_SECONDS
        with self._engine.connect() as db:
            # It is refused at once while another connection makes a checkpoint of its own.
            while db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                if time.monotonic() >= deadline:
                    raise StoreUnavailable(Reason.UNAVAILABLE, self._explain("locked"))
                time.sleep(_RETRY_SECONDS)

    def _explain(self, cause: str) -> str:
        if not self._is_sqlite:
            return "The database at TAILORBIRD_DATABASE_URL cannot be used just now."
        if "locked" in cause:
            return f"{self._home} is busy: another tailorbird command, perhaps suspended, has it."
        return f"The database in {self._home} cannot be used: {cause}."


def enqueuer(db: Connection) -> Callable[..., None] | None:
    """What gives a job to the engine in this transaction; None in a command."""
    return db.get_execution_options().get("enqueue")


def after_commit(db: Connection, callback: Callable[[], None]) -> None:
    db.info["after_commit"].append(callback)


def current_schema(db: Connection) -> str | None:
    return None if db.dialect.name == "sqlite" else db.scalar(sa.select(sa.func.current_schema()))


def advisory_lock(db: Connection, name: str) -> None:
    """Transactions that give the same name go on one at a time, as SQLite's writers all do."""
    if db.dialect.name != "sqlite":
        db.execute(_ADVISORY_LOCK, {"name": name})


def shared_advisory_lock(db: Connection, name: str) -> None:
    """Goes on beside others that share the name, but not beside an `advisory_lock` on it."""
    if db.dialect.name != "sqlite":
        db.execute(_SHARED_LOCK, {"name": name})


def upsert(db: Connection, table: Table) -> SqliteInsert:
    """An INSERT that takes ON CONFLICT, which both databases spell alike."""
    if db.dialect.name == "sqlite":
        return SqliteInsert(table)
    from sqlalchemy.dialects.postgresql import insert

    return insert(table)  # type: ignore[return-value]


def _write_nothing(db: Connection) -> None:
    db.execute(sa.delete(documents).where(sa.false()))


def _write_probe(db: Connection) -> None:
    """Takes room on the disk, and leaves no row. Random bytes cannot be compressed."""
    name, source = os.urandom(16).hex(), Source(file=File(content=os.urandom(_PROBE_BYTES)))
    row = {"id": name, "kept": False, "document": Document(), "source": source}
    db.execute(sa.insert(documents), row | Caller("", "").columns)
    db.execute(sa.delete(documents).where(documents.c.id == name))


def _end_stalled_transactions(db: Connection) -> None:
    db.exec_driver_sql(_END_STALLED_TRANSACTIONS)
