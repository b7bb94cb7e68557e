"""Who was erased lately, so that a call that was under way stores nothing afterwards.

Erasures are numbered. A call notes the latest number as it begins, and each of its writes is
refused if its user has a later one. No clock is compared, so replicas need not agree on the time.
A user with no name stands for a whole tenant.
"""

import time
from datetime import timedelta

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_orchestrator.store.database import advisory_lock, shared_advisory_lock
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.store.schema import Caller, erasures

# Far longer than any call takes to come to its writes.
_KEPT_MICROS = timedelta(days=1) // timedelta(microseconds=1)
_LATEST = select(func.max(erasures.c.number))
_LATER = select(erasures.c.number).where(
    erasures.c.number > bindparam("seen"),
    erasures.c.user_id.in_([bindparam("user"), bindparam("tenant")]),
)


def latest(db: Connection) -> int:
    return db.scalar(_LATEST) or 0


def demand_none_since(db: Connection, user: Caller, seen: int) -> None:
    """First in a transaction. An erasure then waits for it, and deletes what it wrote."""
    hold_erasures(db, user)
    if db.scalar(
        _LATER, {"seen": seen, "user": _digest(user), "tenant": _digest(_tenant_of(user))}
    ):
        message = "The user's data was erased during this call, so nothing was stored."
        raise TailorbirdError(Reason.WRONG_STATE, message)


def hold_erasures(db: Connection, user: Caller) -> None:
    shared_advisory_lock(db, _lock_name(_tenant_of(user)))
    shared_advisory_lock(db, _lock_name(user))


def hold_writes(db: Connection, user: Caller) -> None:
    """First in an erasure: waits for the writes of the user's calls, and holds up any more."""
    if user.user:
        shared_advisory_lock(db, _lock_name(_tenant_of(user)))
    advisory_lock(db, _lock_name(user))


def record(db: Connection, user: Caller) -> None:
    """Last in an erasure, as it takes a lock that makes erasures commit in numbered order."""
    advisory_lock(db, "erasures")
    now = time.time_ns() // 1000
    row = {"number": latest(db) + 1, "tenant": user.tenant, "user_id": _digest(user)}
    db.execute(insert(erasures), row | {"create_micros": now})
    db.execute(delete(erasures).where(erasures.c.create_micros < now - _KEPT_MICROS))


def _tenant_of(user: Caller) -> Caller:
    return Caller(user.tenant, "")


def _digest(user: Caller) -> str:
    return digest(user.tenant, user.user)


def _lock_name(user: Caller) -> str:
    return f"erasure {_digest(user)}"
