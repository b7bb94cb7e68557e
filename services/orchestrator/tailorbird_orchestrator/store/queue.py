"""Each user's own queue of runs, which their plan limits.

A run waits while its user has `at_once` others ready. Whatever ends a run submits the next one in
the same transaction, so the engine is given only runs that may start.
"""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, tuple_, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.run_pb2 import Run
from tailorbird_orchestrator.store import jobs
from tailorbird_orchestrator.store.database import advisory_lock
from tailorbird_orchestrator.store.jobs import Job, Kind
from tailorbird_orchestrator.store.schema import Caller, Phase, runs

MAX_WAITING = 1_000
# Telling every waiting run of every move would cost the square of a queue's length.
PLACES_TOLD = 10


class WaitingRun(NamedTuple):
    id: str
    epoch: int


_OLDEST_FIRST = (runs.c.create_micros, runs.c.id)
_IS_USERS = (runs.c.tenant == bindparam("tenant")) & (runs.c.user_id == bindparam("user_id"))
_IS_WAITING = runs.c.phase == Phase.WAITING
_FRONT = (
    select(runs.c.id, runs.c.epoch)
    .where(_IS_WAITING, _IS_USERS)
    .order_by(*_OLDEST_FIRST)
    .limit(PLACES_TOLD)
)
_COUNTS = select(func.count().filter(_IS_WAITING), func.count()).where(
    runs.c.phase.in_(Phase), _IS_USERS, runs.c.at_once.is_not(None)
)


def lock(db: Connection, caller: Caller) -> None:
    """Before a change to a user's queue, and before any row is locked."""
    advisory_lock(db, f"queue {caller.tenant} {caller.user}")


def place_for_new(db: Connection, caller: Caller, at_once: int | None) -> int:
    """0 if a new run need not wait."""
    if at_once is None:
        return 0
    waiting, going = _count(db, caller)
    if waiting >= MAX_WAITING:
        message = f"You have {MAX_WAITING:,} runs queued; try again when some have ended."
        raise TailorbirdError(Reason.QUEUE_FULL, message, timedelta(seconds=30))
    return waiting + 1 if waiting or going >= at_once else 0


def with_place(db: Connection, caller: Caller, run: Run) -> Run:
    """A stored run holds the place that it began with, and this gives its present one."""
    if run.queue_place:
        not_later = tuple_(*_OLDEST_FIRST) <= (run.create_time.ToMicroseconds(), run.id)
        counting = select(func.count()).where(_is_waiting(caller), not_later)
        run.queue_place = db.execute(counting).scalar_one()
    return run


def front(db: Connection, caller: Caller) -> list[WaitingRun]:
    return [WaitingRun(*row) for row in db.execute(_FRONT, caller.columns)]


def let_next_go(db: Connection, caller: Caller) -> None:
    _, going = _count(db, caller)
    first = select(runs.c.id, runs.c.at_once).where(_is_waiting(caller)).order_by(*_OLDEST_FIRST)
    while (row := db.execute(first.limit(1)).first()) and going < row.at_once:
        still_waiting = (runs.c.id == row.id) & (runs.c.phase == Phase.WAITING)
        db.execute(update(runs).where(still_waiting).values(phase=Phase.READY))
        jobs.submit(db, Job(Kind.RUN, row.id))
        going += 1


def depth(db: Connection) -> tuple[int, int]:
    """The unfinished runs that have no owner, and those that have one."""
    counting = select(func.count(), func.count(runs.c.owner)).where(runs.c.phase.in_(Phase))
    unfinished, owned = db.execute(counting).one()
    return unfinished - owned, owned


def _is_waiting(caller: Caller) -> ColumnElement[bool]:
    return _IS_WAITING & caller.owns(runs)


def _count(db: Connection, caller: Caller) -> tuple[int, int]:
    """A user's runs that wait, and those that they wait for."""
    waiting, total = db.execute(_COUNTS, caller.columns).one()
    return waiting, total - waiting
