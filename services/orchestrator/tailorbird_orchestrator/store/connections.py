"""Opening a pool of connections to SQLite or to Postgres."""

import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Engine

from tailorbird.errors import Reason, TailorbirdError

SQLITE_FILE = "tailorbird.db"
_POSTGRES_READ_ONLY = "25006"
_POSTGRES_DEFAULTS = {
    "application_name": "tailorbird",
    "connect_timeout": 5,
    # A server that vanishes in a failover closes nothing.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}
# Frees the queue's rows from a replica that froze while DBOS was taking them.
_ENGINE_BEGIN = "SET LOCAL idle_in_transaction_session_timeout = '5s'"


def open_postgres(url: str, connections: int, *, autocommit: bool = True) -> Engine:
    try:
        parsed = sa.make_url(url)
    except (ValueError, sa.exc.ArgumentError):
        parsed = None
    if not parsed or not parsed.drivername.startswith("postgres"):
        message = "TAILORBIRD_DATABASE_URL must be like postgresql://USER:PASSWORD@HOST:PORT/NAME."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    defaults = {key: value for key, value in _POSTGRES_DEFAULTS.items() if key not in parsed.query}
    engine = sa.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        pool_size=connections,
        hide_parameters=True,
        # A prepared statement would belong to one of a pooler's connections.
        connect_args={**defaults, "autocommit": autocommit, "prepare_threshold": None},
    )

    @sa.event.listens_for(engine, "handle_error")
    def leave_old_primary(context: sa.engine.ExceptionContext) -> None:
        context.is_disconnect |= error_code(context.original_exception) == _POSTGRES_READ_ONLY

    return engine


def open_sqlite(
    home: Path, connections: int, busy_seconds: float, isolation_level: str | None = None
) -> Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(home / SQLITE_FILE)),
        pool_size=connections,
        hide_parameters=True,
        connect_args={"timeout": busy_seconds, "isolation_level": isolation_level},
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


def limit_idle_time(db: Connection) -> None:
    if db.get_execution_options().get("isolation_level") != "AUTOCOMMIT":
        db.exec_driver_sql(_ENGINE_BEGIN)


def error_code(error: BaseException | None) -> str | None:
    return getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
