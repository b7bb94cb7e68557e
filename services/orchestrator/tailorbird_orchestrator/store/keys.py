"""API keys. They are long and random, so a plain hash is enough to store."""

import secrets
import time

from sqlalchemy import Connection, insert, select

from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.store.schema import Caller, api_keys


def add(db: Connection, holder: Caller) -> str:
    key = f"tb_{secrets.token_urlsafe(32)}"
    row = {"digest": digest(key), "create_micros": time.time_ns() // 1000, **holder.columns}
    db.execute(insert(api_keys), row)
    return key


def holder_of(db: Connection, key: str) -> Caller | None:
    """The holder's user is empty for a platform's key."""
    row = db.execute(select(api_keys).where(api_keys.c.digest == digest(key))).first()
    return Caller(row.tenant, row.user_id) if row else None
