"""LangGraph's Postgres and SQLite savers, each call in one of our transactions.

So a checkpoint has the same epoch check, retries and errors as any other write.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.serde.types import ERROR
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from tailorbird_common.loading import load
from tailorbird_orchestrator.store import threads
from tailorbird_orchestrator.store.database import Database

Saver = BaseCheckpointSaver[str]

# By default, a stored value could name any class to construct.
_STRICT_SERIALIZER = JsonPlusSerializer(allowed_msgpack_modules=None)


class FencedSaver(Saver):
    """One thread's checkpoints, for one owner. `fence` raises once that owner has lost it."""

    def __init__(
        self, database: Database, thread_id: str, fence: Callable[[Connection], object]
    ) -> None:
        super().__init__(serde=_STRICT_SERIALIZER)
        self._database = database
        self._thread_id = thread_id
        self._fence = fence

    @property
    def config(self) -> RunnableConfig:
        return {"configurable": {"thread_id": self._thread_id, "checkpoint_ns": ""}}

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await self._database.read(_load, config)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        await self._database.write(
            self._save, lambda saver: saver.put(config, checkpoint, metadata, new_versions)
        )
        return {"configurable": {**self.config["configurable"], "checkpoint_id": checkpoint["id"]}}

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        # A task that failed runs again in any case, and its error may quote the resume.
        if kept := [(channel, value) for channel, value in writes if channel != ERROR]:
            await self._database.write(
                self._save, lambda saver: saver.put_writes(config, kept, task_id, task_path)
            )

    # Both savers number versions in this way.
    get_next_version = SqliteSaver.get_next_version

    def _save(self, db: Connection, put: Callable[[Saver], object]) -> None:
        self._fence(db)
        # An interview's last step removes its thread, before the graph's last checkpoint.
        if threads.exists(db, self._thread_id):
            with _saver_on(db) as saver:
                put(saver)


class _SqliteSaverInTransaction(SqliteSaver):
    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        """The original would create its tables and commit, which ends our transaction."""
        with closing(self.conn.cursor()) as cursor:
            yield cursor


def _load(db: Connection, config: RunnableConfig) -> CheckpointTuple | None:
    with _saver_on(db) as saver:
        return saver.get_tuple(config)


@contextmanager
def _saver_on(db: Connection) -> Iterator[Saver]:
    saver_type: Callable[..., Saver] = _SqliteSaverInTransaction
    if db.dialect.name != "sqlite":
        saver_type = load("langgraph.checkpoint.postgres").PostgresSaver
    driver_error = db.dialect.loaded_dbapi.Error
    try:
        yield saver_type(db.connection.driver_connection, serde=_STRICT_SERIALIZER)
    except driver_error as error:
        # `Database` recognises an outage or a full disk by SQLAlchemy's errors.
        raise DBAPIError.instance(None, None, error, driver_error) from None
