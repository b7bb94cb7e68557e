"""Runs, their owners and their events.

A run has one owner, who holds its current epoch. Every write checks the epoch in its own
transaction, so an owner that froze, or whose run was cancelled, can change nothing.
"""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, tuple_, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import run_pb2
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.run_pb2 import Failure, Run
from tailorbird_orchestrator.store import documents
from tailorbird_orchestrator.store.database import upsert
from tailorbird_orchestrator.store.names import not_found, searchable
from tailorbird_orchestrator.store.schema import Caller, events, runs

_EVENTS_PER_READ = 200
_PAGE_TOKEN = re.compile(r"([0-9]{1,18})-([0-9a-f]+)")
_FENCE = (
    update(runs)
    .where(runs.c.id == bindparam("run_id"), runs.c.epoch == bindparam("held_epoch"))
    .values(last_sequence=runs.c.last_sequence + bindparam("events"))
    .returning(runs.c.last_sequence)
)


@dataclass(frozen=True)
class Lease:
    """The right to write to a run, until its epoch is raised again."""

    caller: Caller
    run: Run
    epoch: int
    trace_parent: str

    @property
    def columns(self) -> dict[str, str]:
        return {"run_id": self.run.id, **self.caller.columns}


@dataclass(frozen=True)
class RequestStamp:
    """What tells a repeated request from a new one."""

    key: str | None
    content_digest: str


class LostOwnership(Exception):
    """The run was taken over, cancelled or deleted."""


def find_repeated(db: Connection, caller: Caller, stamp: RequestStamp) -> Run | None:
    if stamp.key is None:
        return None
    same_key = caller.owns(runs) & (runs.c.request_key == stamp.key)
    first = db.execute(select(runs.c.run, runs.c.request_digest).where(same_key)).first()
    if first and first.request_digest != stamp.content_digest:
        message = "That request_id was already used for a different request."
        raise TailorbirdError(Reason.REQUEST_ID_REUSED, message)
    return first.run if first else None


def add(db: Connection, caller: Caller, run: Run, stamp: RequestStamp, trace_parent: str) -> Run:
    """Store a new run with its first event, or return the one that a racing repeat stored."""
    statement = upsert(db, runs).values(
        id=run.id,
        **caller.columns,
        request_key=stamp.key,
        request_digest=stamp.content_digest,
        resume_document_id=run.resume.id,
        job_document_id=run.job.id,
        create_micros=run.create_time.ToMicroseconds(),
        ended=False,
        epoch=0,
        last_sequence=0,
        trace_parent=trace_parent,
        run=run,
    )
    unique = ["tenant", "user_id", "request_key"]
    if db.scalar(statement.on_conflict_do_nothing(index_elements=unique).returning(runs.c.id)):
        append(db, Lease(caller, run, 0, trace_parent), Event(run_created=run))
    return find_repeated(db, caller, stamp) or run


def get(db: Connection, caller: Caller, run_id: str) -> Run:
    run: Run | None = db.scalar(select(runs.c.run).where(_is(caller, run_id)))
    if run is None:
        raise not_found("run", run_id)
    return run


def page(db: Connection, caller: Caller, size: int, token: str) -> tuple[list[Run], str]:
    """Runs, the newest first, and the token of the next page."""
    newest_first = (runs.c.create_micros.desc(), runs.c.id.desc())
    query = select(runs.c.run).where(caller.owns(runs)).order_by(*newest_first).limit(size + 1)
    if token:
        if not (last := _PAGE_TOKEN.fullmatch(token)):
            raise TailorbirdError(Reason.BAD_REQUEST, "That page_token is not from this list.")
        query = query.where(tuple_(runs.c.create_micros, runs.c.id) < (int(last[1]), last[2]))
    found: list[Run] = list(db.scalars(query))
    if len(found) <= size:
        return found, ""
    return found[:size], f"{found[size - 1].create_time.ToMicroseconds()}-{found[size - 1].id}"


def unfinished_ids(db: Connection) -> list[str]:
    return list(db.scalars(select(runs.c.id).where(~runs.c.ended).order_by(runs.c.create_micros)))


def claim(db: Connection, run_id: str, *, ended: bool = False) -> Lease | None:
    """Become the owner of an unfinished run or, with `ended`, of a finished one."""
    row = db.execute(
        update(runs)
        .where(runs.c.id == run_id, runs.c.ended == ended)
        .values(epoch=runs.c.epoch + 1)
        .returning(runs.c.tenant, runs.c.user_id, runs.c.run, runs.c.epoch, runs.c.trace_parent)
    ).first()
    if row is None:
        return None
    lease = Lease(Caller(row.tenant, row.user_id), row.run, row.epoch, row.trace_parent)
    if lease.run.state == run_pb2.RUN_STATE_QUEUED:
        lease.run.state = run_pb2.RUN_STATE_RUNNING
        save(db, lease, lease.run)
    return lease


def is_held(db: Connection, lease: Lease) -> bool:
    return bool(db.scalar(select(runs.c.epoch).where(runs.c.id == lease.run.id)) == lease.epoch)


def fence(db: Connection, lease: Lease, new_events: int = 0) -> int:
    """Lock the run's row if the lease still holds; the number of its last event."""
    values = {"run_id": lease.run.id, "held_epoch": lease.epoch, "events": new_events}
    last_sequence: int | None = db.scalar(_FENCE, values)
    if last_sequence is None:
        raise LostOwnership
    return last_sequence


def save(db: Connection, lease: Lease, run: Run) -> None:
    held = (runs.c.id == run.id) & (runs.c.epoch == lease.epoch)
    changes = {"run": run, "ended": run.HasField("end_time")}
    if not db.execute(update(runs).where(held), changes).rowcount:
        raise LostOwnership


def append(db: Connection, lease: Lease, event: Event) -> None:
    event.sequence = fence(db, lease, new_events=1)
    event.run_id = lease.run.id
    event.time.FromDatetime(datetime.now(UTC))
    db.execute(insert(events), {**lease.columns, "sequence": event.sequence, "event": event})


def end(
    db: Connection, lease: Lease, state: run_pb2.RunState.ValueType, failure: Failure | None = None
) -> Run:
    """End a run. Its epoch is raised, so nothing that is still under way writes after this."""
    fence(db, lease)
    run = get(db, lease.caller, lease.run.id)
    run.MergeFrom(Run(state=state, failure=failure))
    run.end_time.FromDatetime(datetime.now(UTC))
    save(db, lease, run)
    append(db, lease, Event(run_ended=run))
    claim(db, run.id, ended=True)
    return run


def cancel(db: Connection, caller: Caller, run_id: str) -> Run:
    get(db, caller, run_id)
    lease = claim(db, run_id)
    return end(db, lease, run_pb2.RUN_STATE_CANCELLED) if lease else get(db, caller, run_id)


def remove(db: Connection, caller: Caller, run_id: str) -> None:
    """Its events, results and checkpoints go with it, and its owner's next write fails."""
    run = get(db, caller, run_id)
    db.execute(delete(runs).where(_is(caller, run_id)))
    documents.remove_if_unused(db, [run.resume.id, run.job.id])


def events_after(
    db: Connection, caller: Caller, run_id: str, sequence: int
) -> tuple[list[Event], bool]:
    """The next events, and whether they are the last that there will ever be."""
    run = db.execute(select(runs.c.ended, runs.c.last_sequence).where(_is(caller, run_id))).first()
    if run is None:
        raise not_found("run", run_id)
    if run.last_sequence <= sequence:
        return [], run.ended
    later = (events.c.run_id == run_id) & (events.c.sequence > sequence)
    query = select(events.c.event).where(later).order_by(events.c.sequence)
    found: list[Event] = list(db.scalars(query.limit(_EVENTS_PER_READ)))
    return found, bool(found) and found[-1].HasField("run_ended")


def all_events(db: Connection, lease: Lease) -> list[Event]:
    return list(db.scalars(select(events.c.event).where(events.c.run_id == lease.run.id)))


def _is(caller: Caller, run_id: str) -> ColumnElement[bool]:
    return caller.owns(runs) & (runs.c.id == searchable(run_id))
