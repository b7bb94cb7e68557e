"""All that is stored for a user, as a ZIP file that is sent as it is made."""

import asyncio
import base64
import json
import time
from collections.abc import AsyncIterator, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from sqlalchemy import Column, Connection, RowMapping, Table, exists, select, tuple_

from tailorbird.v1.document_pb2 import Source
from tailorbird_orchestrator.account.readable import ReadableFiles
from tailorbird_orchestrator.account.tables import rows_of, user_tables
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.requests.sources import files_of
from tailorbird_orchestrator.runs.file_names import safe_name
from tailorbird_orchestrator.store.application_tables import sent_files
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.schema import Caller, api_keys, documents

_ROWS_AT_ONCE = 200
_CHUNK_BYTES = 1024 * 1024
# A key's hash is nothing of the user's, and files are written as files.
_NOT_IN_ROWS = {api_keys.c.digest, documents.c.source, sent_files.c.content}


class _Buffer:
    """What the ZIP file has written and nobody has been sent yet."""

    def __init__(self) -> None:
        self._unsent = bytearray()

    def write(self, data: bytes) -> int:
        self._unsent += data
        return len(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> list[bytes]:
        data, self._unsent = bytes(self._unsent), bytearray()
        return [data[start : start + _CHUNK_BYTES] for start in range(0, len(data), _CHUNK_BYTES)]


def tables_with_rows(db: Connection, user: Caller) -> list[Table]:
    return [one for one in user_tables() if db.scalar(select(exists().where(rows_of(user, one))))]


async def export_user(
    backend: Backend, user: Caller, tables: Sequence[Table]
) -> AsyncIterator[bytes]:
    database, buffer = backend.database, _Buffer()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        archive.writestr("user.json", json.dumps({"tenant": user.tenant, "user": user.user}))
        for table in tables:
            columns = [column for column in table.c if column not in _NOT_IN_ROWS]
            entry = ZipInfo(f"{table.name}.jsonl", time.localtime()[:6])
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as lines:
                async for rows in _pages(database, user, columns, _ROWS_AT_ONCE):
                    await asyncio.to_thread(lines.writelines, (_line(r, columns) for r in rows))
                    for chunk in buffer.take():
                        yield chunk
        async for [row] in _pages(database, user, [documents.c.source], 1):
            await asyncio.to_thread(_write_files, archive, row["id"], row["source"])
            for chunk in buffer.take():
                yield chunk
        async for path, content in ReadableFiles(backend, user).each():
            await asyncio.to_thread(archive.writestr, path, content)
            for chunk in buffer.take():
                yield chunk
    for chunk in buffer.take():
        yield chunk


async def _pages(
    database: Database, user: Caller, columns: Sequence[Column[Any]], size: int
) -> AsyncIterator[Sequence[RowMapping]]:
    """Each page is its own transaction, so a slow reader holds nothing."""
    table = columns[0].table
    key = list(table.primary_key)
    query = select(*dict.fromkeys([*key, *columns])).where(rows_of(user, table))
    page = first = query.order_by(*key).limit(size)
    while rows := await database.read(_fetch, page):
        yield rows
        page = first.where(tuple_(*key) > tuple(rows[-1][column] for column in key))


def _fetch(db: Connection, query: Any) -> Sequence[RowMapping]:
    return db.execute(query).mappings().all()


def _line(row: RowMapping, columns: Sequence[Column[Any]]) -> bytes:
    fields = {column.name: row[column] for column in columns}
    return json.dumps(fields, ensure_ascii=False, default=_plain).encode() + b"\n"


def _plain(value: Message | bytes) -> object:
    return MessageToDict(value) if isinstance(value, Message) else base64.b64encode(value).decode()


def _write_files(archive: ZipFile, document_id: str, source: Source) -> None:
    files = files_of(source)
    for number, file in enumerate(files, 1):
        name = "pasted.txt" if source.HasField("text") else safe_name(file.name)
        # Screenshots are read in order, and may all have one name.
        place = f"{number}-" if len(files) > 1 else ""
        archive.writestr(f"files/{document_id}/{place}{name}", file.content)
