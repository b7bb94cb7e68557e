"""Deleting what is older than TAILORBIRD_RETENTION_DAYS."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import TypeAlias

from sqlalchemy import Connection, Row, Table, delete, select, update

from tailorbird.errors import TailorbirdError
from tailorbird.v1.document_pb2 import Document
from tailorbird_common.background import in_background
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.account.tables import wholes
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import (
    answers,
    candidate_tables,
    candidates,
    documents,
    runs,
    schema,
    usage,
)
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.schema import Caller

_log = logging.getLogger(__name__)

# Its id, tenant and user.
_Expired: TypeAlias = Row[str, str, str]

_SECONDS_A_DAY = 86_400
_SHORTEST_PAUSE_SECONDS = 1
_LONGEST_PAUSE_SECONDS = 3_600
_ROWS_AT_ONCE = 500


@asynccontextmanager
async def enforcing_retention(backend: Backend) -> AsyncIterator[None]:
    if not (days := backend.settings.retention_days):
        yield
        return
    seconds = days * _SECONDS_A_DAY
    if not backend.settings.database_url:
        # A laptop has no server that would get round to it, and a command may be over at once.
        await delete_expired(backend.database, time.time() - seconds)
    async with in_background(_keep_deleting(backend, seconds)):
        yield


async def delete_expired(database: Database, cutoff_seconds: float) -> int:
    """Delete what is from before that Unix time, a transaction each, and say how many things."""
    micros, count = int(max(cutoff_seconds, 0) * 1e6), 0
    for table in wholes():
        if table not in (schema.api_keys, schema.documents):
            while rows := await database.read(_older_than, table, micros):
                for row in rows:
                    # Emptying SQLite's log is slow, and once for many is enough.
                    await (database.erase if row is rows[-1] else database.write)(
                        _delete, table, row, micros
                    )
                count += len(rows)
    await database.write(
        usage.forget_names_before, datetime.fromtimestamp(micros / 1e6, UTC).date()
    )
    last_id = ""
    while uploads := await database.read(_uploads_after, last_id):
        last_id = uploads[-1].id
        for upload in uploads:
            if upload.create_time.ToMicroseconds() < micros:
                await database.erase(_release_upload, upload.id, micros)
                count += 1
    return count


async def _keep_deleting(backend: Backend, seconds: float) -> None:
    while True:
        try:
            async with backend.locks.hold("retention") as is_held:
                cutoff = time.time() - seconds
                if is_held and (count := await delete_expired(backend.database, cutoff)):
                    _log.info("Deleted %d things that were past the retention period.", count)
        except Exception as error:
            _log.warning("Retention failed, and will be tried again: %s", explain(error))
        await asyncio.sleep(max(_SHORTEST_PAUSE_SECONDS, min(seconds / 10, _LONGEST_PAUSE_SECONDS)))


def _older_than(db: Connection, table: Table, micros: int) -> Sequence[_Expired]:
    query = select(table.c.id, table.c.tenant, table.c.user_id)
    # A profile is as old as its last use.
    age = table.c.update_micros if table is candidate_tables.candidates else table.c.create_micros
    return db.execute(query.where(age < micros).limit(_ROWS_AT_ONCE)).all()


def _delete(db: Connection, table: Table, row: _Expired, micros: int) -> None:
    caller, is_it = Caller(row.tenant, row.user_id), table.c.id == row.id
    if table is schema.runs:
        # Its user may have just deleted it.
        with suppress(TailorbirdError):
            runs.remove(db, caller, row.id)
    elif table is schema.answers:
        answers.forget(db, caller, [row.id])
    elif table is candidate_tables.candidates:
        candidates.lock(db, caller)
        # A run may have just joined it.
        db.execute(delete(table).where(is_it, table.c.update_micros < micros))
    else:
        # An application's age starts again when it is changed.
        db.execute(delete(table).where(is_it, table.c.create_micros < micros))


def _uploads_after(db: Connection, last_id: str) -> Sequence[Document]:
    columns = schema.documents.c
    query = select(columns.document).where(columns.kept, columns.id > last_id).order_by(columns.id)
    return db.scalars(query.limit(_ROWS_AT_ONCE)).all()


def _release_upload(db: Connection, document_id: str, micros: int) -> None:
    """It goes now, or with the last run that uses it, unless it has just been sent again."""
    is_it = schema.documents.c.id == document_id
    upload = db.scalar(select(schema.documents.c.document).where(is_it).with_for_update())
    if upload and upload.create_time.ToMicroseconds() < micros:
        db.execute(update(schema.documents).where(is_it).values(kept=False))
        documents.remove_if_unused(db, [document_id])
