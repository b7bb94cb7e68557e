"""Opening the database, and running transactions off the event loop.

This is the only module that knows how SQLite and Postgres differ.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, Table
from sqlalchemy.dialects.sqlite import Insert as SqliteInsert

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.store.schema import REVISION

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SQLITE_FILE = "tailorbird.db"

_THREADS = 8
_BUSY_SECONDS = 15
_POSTGRES_MIGRATION_LOCK = 0x7A11_0B1D
# An owner that freezes inside a transaction must not keep its run's row from the next owner.
_POSTGRES_OPTIONS = "-c idle_in_transaction_session_timeout=5s"


class StoreUnavailable(TailorbirdError):
    """Nothing is lost: what was stored stays, and unfinished runs carry on later."""


class Database:
    def __init__(self, settings: Settings) -> None:
        url = settings.database_url.get_secret_value()
        self._home = settings.home
        self._engine = _open_postgres(url) if url else _open_sqlite(self._home)
        self._is_sqlite = not url
        self._readers = ThreadPoolExecutor(_THREADS, "database")
        # SQLite takes one writer at a time, and a queue is quicker than its retries.
        self._writers = self._readers if url else ThreadPoolExecutor(1, "database-writer")

    async def read(
        self,
        query: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        return await self._in_thread(lambda db: query(db, *args, **kwargs), writing=False)

    async def write(
        self,
        change: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        return await self._in_thread(lambda db: change(db, *args, **kwargs), writing=True)

    async def migrate(self) -> None:
        """Bring the tables up to date, once, however many processes start together."""
        if not self._is_sqlite:
            await self.write(_migrate_postgres)
            return
        lock = FileLock(self._home / "migration.lock", timeout=_BUSY_SECONDS, thread_local=False)
        try:
            with await asyncio.to_thread(lock.acquire):
                await self.write(_migrate)
        except Timeout:
            raise self._unavailable("database is locked") from None

    async def is_reachable(self) -> bool:
        try:
            return bool(await self.read(lambda db: db.scalar(sa.select(1))))
        except StoreUnavailable:
            return False

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self._engine.dispose()

    async def _in_thread(self, work: Callable[[Connection], Result], *, writing: bool) -> Result:
        def transaction() -> Result:
            try:
                with self._engine.begin() as db:
                    if self._is_sqlite:
                        db.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                    return work(db)
            except sa.exc.DBAPIError as error:
                is_outage = type(error) in (sa.exc.OperationalError, sa.exc.DatabaseError)
                if is_outage or error.connection_invalidated:
                    raise self._unavailable(str(error.orig)) from None
                raise

        threads = self._writers if writing else self._readers
        return await asyncio.get_running_loop().run_in_executor(threads, transaction)

    def _unavailable(self, cause: str) -> StoreUnavailable:
        if not self._is_sqlite:
            message = "The database at TAILORBIRD_DATABASE_URL cannot be used just now."
        elif "locked" in cause:
            message = (
                f"{self._home} is busy: another tailorbird command, perhaps suspended, has it."
            )
        else:
            message = f"The database in {self._home} cannot be used: {cause}."
        return StoreUnavailable(Reason.UNAVAILABLE, message)


def upsert(db: Connection, table: Table) -> SqliteInsert:
    """An INSERT that takes ON CONFLICT, which both databases spell alike."""
    if db.dialect.name == "sqlite":
        return SqliteInsert(table)
    from sqlalchemy.dialects.postgresql import insert

    return insert(table)  # type: ignore[return-value]


def _open_postgres(url: str) -> Engine:
    try:
        parsed = sa.make_url(url)
    except (ValueError, sa.exc.ArgumentError):
        parsed = None
    if not parsed or not parsed.drivername.startswith("postgres"):
        message = "TAILORBIRD_DATABASE_URL must be like postgresql://USER:PASSWORD@HOST:PORT/NAME."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    return sa.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        pool_size=_THREADS,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={"options": _POSTGRES_OPTIONS, "connect_timeout": 5},
    )


def _open_sqlite(home: Path) -> Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(home / SQLITE_FILE)),
        pool_size=_THREADS + 1,
        hide_parameters=True,
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: Any) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=NORMAL",
            "foreign_keys=1",
            "secure_delete=1",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _migrate_postgres(db: Connection) -> None:
    db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    db.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_MIGRATION_LOCK)))
    _migrate(db)


def _migrate(db: Connection) -> None:
    is_new = not sa.inspect(db).has_table("alembic_version")
    revision = "" if is_new else db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if revision == REVISION:
        return
    if revision > REVISION:
        message = "This data was written by a newer Tailorbird; upgrade to open it."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    # Loaded only now, as it is slow to import and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", f"{__package__}:migrations")
    command.upgrade(config, REVISION)
