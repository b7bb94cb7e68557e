"""Listing a caller's runs, interviews or applications a page at a time, the newest first."""

import re
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, select, tuple_

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_orchestrator.store.schema import Caller

_DEFAULT_SIZE = 50
_MAX_SIZE = 500
_TOKEN = re.compile(r"([0-9]{1,18})-([0-9a-f]+)")


def page(
    db: Connection,
    listed: Column[Any],
    caller: Caller,
    size: int,
    token: str,
    *wanted: ColumnElement[bool],
    order_by: Column[Any] | None = None,
) -> tuple[list[Any], str]:
    """A column's values, and the token of the next page."""
    if size < 0:
        raise TailorbirdError(Reason.BAD_REQUEST, "page_size cannot be negative.")
    size = min(size or _DEFAULT_SIZE, _MAX_SIZE)
    age = (listed.table.c.create_micros if order_by is None else order_by, listed.table.c.id)
    query = select(listed, *age).where(caller.owns(listed.table), *wanted)
    if token:
        if not (last := _TOKEN.fullmatch(token)):
            raise TailorbirdError(Reason.BAD_REQUEST, "That page_token is not from this list.")
        query = query.where(tuple_(*age) < (int(last[1]), last[2]))
    rows = db.execute(query.order_by(*(column.desc() for column in age)).limit(size + 1)).all()
    next_token = "{1}-{2}".format(*rows[size - 1]) if len(rows) > size else ""
    return [row[0] for row in rows[:size]], next_token
