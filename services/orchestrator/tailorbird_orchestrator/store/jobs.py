"""Jobs: a run, an interviewer's turn or a webhook's delivery, each a row of its own table.

A row says whether its job is due, whether the engine has it, and which process owns it.
"""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    bindparam,
    literal,
    null,
    select,
    true,
    update,
)

from tailorbird_orchestrator.store.database import enqueuer
from tailorbird_orchestrator.store.interview_tables import interviews
from tailorbird_orchestrator.store.schema import Phase, runs
from tailorbird_orchestrator.store.webhook_tables import deliveries


class Kind(StrEnum):
    """Each is also the name of a queue in the engine."""

    RUN = "runs"
    TURN = "turns"
    DELIVERY = "deliveries"


class Job(NamedTuple):
    kind: Kind
    id: str


class JobState(NamedTuple):
    """An unfinished run or turn as it was read. It can be taken only at this epoch."""

    id: str
    owner: str | None
    epoch: int
    # A run's owners in a row that were lost before they finished a step.
    deaths: int

    def with_owner_dead(self) -> "JobState":
        """An owner that left in good order is no longer named, and so is not counted."""
        return self._replace(deaths=self.deaths + bool(self.owner))


_DUE: dict[Kind, tuple[Table, ColumnElement[bool]]] = {
    Kind.RUN: (runs, runs.c.phase == Phase.READY),
    Kind.TURN: (interviews, interviews.c.due),
    Kind.DELIVERY: (deliveries, true()),
}
_OWNED_KINDS = (Kind.RUN, Kind.TURN)
# These run often, and building a statement costs more than running it.
_MARK_ENQUEUED = {
    kind: update(table)
    .where(table.c.id == bindparam("job_id"), is_due, ~table.c.enqueued)
    .values(enqueued=True)
    .returning(table.c.tenant)
    for kind, (table, is_due) in _DUE.items()
}
_NOT_ENQUEUED = {
    kind: select(table.c.id, table.c.get("owner", null()))
    .where(is_due, ~table.c.enqueued)
    .order_by(table.c.create_micros)
    for kind, (table, is_due) in _DUE.items()
}
_STATE = {
    # A command may take a run that is waiting, as nobody may be executing those before it.
    Kind.RUN: select(*runs.c["id", "owner", "epoch", "deaths"]).where(
        runs.c.id == bindparam("job_id"), ~runs.c.ended
    ),
    Kind.TURN: select(*interviews.c["id", "owner", "epoch"], literal(0)).where(
        interviews.c.id == bindparam("job_id"), interviews.c.due
    ),
}


def submit(db: Connection, job: Job, delay_seconds: float = 0) -> None:
    """Enqueue a due job in this transaction. A command has no engine, so a server does it later."""
    if (enqueue := enqueuer(db)) and (
        tenant := db.scalar(_MARK_ENQUEUED[job.kind], {"job_id": job.id})
    ):
        enqueue(db, job, tenant, delay_seconds)


def withdraw(db: Connection, job: Job) -> None:
    """Note that the engine no longer has a job, so that it can be submitted again."""
    table, _ = _DUE[job.kind]
    db.execute(update(table).filter_by(id=job.id).values(enqueued=False))


def not_enqueued(db: Connection) -> dict[Job, str | None]:
    """The due jobs that the engine does not have, with their owners."""
    return {
        Job(kind, job_id): owner
        for kind, query in _NOT_ENQUEUED.items()
        for job_id, owner in db.execute(query)
    }


def state_of(db: Connection, job: Job) -> JobState | None:
    """None once there is nothing to do."""
    row = db.execute(_STATE[job.kind], {"job_id": job.id}).first()
    return JobState(*row) if row else None


def epochs(db: Connection, jobs: Collection[Job]) -> dict[Job, int]:
    found = {}
    for kind in {job.kind for job in jobs}:
        table, _ = _DUE[kind]
        is_among = table.c.id.in_([job.id for job in jobs if job.kind == kind])
        for job_id, epoch in db.execute(select(*table.c["id", "epoch"]).where(is_among)):
            found[Job(kind, job_id)] = epoch
    return found


def release(db: Connection, owner: str) -> None:
    """Give up a process's jobs, so that its end is not counted as a death."""
    for table, is_due in map(_DUE.__getitem__, _OWNED_KINDS):
        owned = update(table).where(is_due, table.c.owner == owner)
        db.execute(owned.values(owner=None, epoch=table.c.epoch + 1))
