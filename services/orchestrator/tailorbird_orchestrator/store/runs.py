"""Runs, their owners and their events.

A run has one owner, who holds its current epoch. Every write checks the epoch in its own
transaction, so an owner that froze, or whose run was cancelled, can change nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import run_pb2
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.orchestrator_pb2 import ListRunsRequest
from tailorbird.v1.run_pb2 import Failure, Run
from tailorbird_orchestrator.access.plans import Allowance
from tailorbird_orchestrator.requests.times import micros_in
from tailorbird_orchestrator.store import (
    application_matching,
    applications,
    candidates,
    charges,
    documents,
    jobs,
    labels,
    pages,
    queue,
    threads,
    webhooks,
)
from tailorbird_orchestrator.store.jobs import Job, JobState, Kind
from tailorbird_orchestrator.store.names import not_found, searchable
from tailorbird_orchestrator.store.repeats import RequestStamp, find_repeat
from tailorbird_orchestrator.store.schema import Caller, Phase, events, runs

# A run is failed once this many owners in a row are lost before they finish a step.
MAX_DEATHS = 4

EVENTS_PER_READ = 200
_UNLIMITED = Allowance()
# The busiest statements are built once, as building one costs more than running it.
_IS_CALLERS = (
    (runs.c.id == bindparam("run_id"))
    & (runs.c.tenant == bindparam("tenant"))
    & (runs.c.user_id == bindparam("user_id"))
)
_IS_HELD = (runs.c.id == bindparam("run_id")) & (runs.c.epoch == bindparam("held_epoch"))
_GET = select(runs.c.run).where(_IS_CALLERS)
_SAVE = update(runs).where(_IS_HELD)
_ADD_EVENT = insert(events)
_LATER = (events.c.run_id == runs.c.id) & (events.c.sequence > bindparam("sequence"))
_EVENTS_AFTER = (
    select(runs.c.ended, events.c.event)
    .select_from(runs.outerjoin(events, _LATER))
    .where(_IS_CALLERS)
    .order_by(events.c.sequence)
    .limit(EVENTS_PER_READ)
)
_FENCE = (
    update(runs)
    .where(_IS_HELD)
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
    deaths: int = 0

    @property
    def columns(self) -> dict[str, str]:
        return {"run_id": self.run.id, **self.caller.columns}


class LostOwnership(Exception):
    """The run was taken over, cancelled or deleted."""


def find_repeated(db: Connection, caller: Caller, stamp: RequestStamp) -> Run | None:
    first = find_repeat(db, runs.c.run, caller, stamp)
    return queue.with_place(db, caller, first) if first else None


def add(
    db: Connection,
    caller: Caller,
    run: Run,
    stamp: RequestStamp,
    trace_parent: str,
    allowance: Allowance = _UNLIMITED,
) -> None:
    """Store a new run with its first event, under its user's `queue.lock`."""
    # Stamped under the lock, as the queue is in this order.
    run.create_time.FromDatetime(datetime.now(UTC))
    if allowance.runs_a_day:
        charges.charge(db, caller, run, allowance.runs_a_day)
    run.queue_place = queue.place_for_new(db, caller, allowance.runs_at_once)
    row = {
        "id": run.id,
        "request_key": stamp.key,
        "request_digest": stamp.content_digest,
        "resume_document_id": run.resume.id,
        "job_document_id": run.job.id,
        "create_micros": run.create_time.ToMicroseconds(),
        "ended": False,
        "phase": Phase.WAITING if run.queue_place else Phase.READY,
        "at_once": allowance.runs_at_once,
        "epoch": 0,
        "last_sequence": 0,
        "trace_parent": trace_parent,
        "state": run.state,
        "run": run,
    }
    db.execute(insert(runs), row | caller.columns)
    labels.add(db, caller, run)
    threads.add(db, caller, run)
    append(db, Lease(caller, run, 0, trace_parent), Event(run_created=run))
    jobs.submit(db, Job(Kind.RUN, run.id))


def get(db: Connection, caller: Caller, run_id: str) -> Run:
    run: Run | None = db.scalar(_GET, _naming(caller, run_id))
    if run is None:
        raise not_found("run", run_id)
    return queue.with_place(db, caller, run)


def page(db: Connection, caller: Caller, asked: ListRunsRequest) -> tuple[list[Run], str]:
    """Runs, the newest first, and the token of the next page."""
    if asked.state not in run_pb2.RunState.values():
        raise TailorbirdError(Reason.BAD_REQUEST, "state is not a run's state.")
    wanted = labels.conditions(asked.labels)
    if asked.state:
        wanted.append(runs.c.state == asked.state)
    if asked.candidate_id:
        wanted.append(runs.c.candidate_id == searchable(asked.candidate_id))
    if (after := micros_in(asked, "created_after")) is not None:
        wanted.append(runs.c.create_micros >= after)
    if (before := micros_in(asked, "created_before")) is not None:
        wanted.append(runs.c.create_micros < before)
    size, token = asked.page_size, asked.page_token
    found, next_token = pages.page(db, runs.c.run, caller, size, token, *wanted)
    return [queue.with_place(db, caller, run) for run in found], next_token


def take(db: Connection, seen: JobState, owner: str) -> Lease | None:
    """Become a run's owner, unless another has since its state was read."""
    as_seen = (runs.c.id == seen.id) & (runs.c.epoch == seen.epoch)
    lease = _raise_epoch(db, as_seen, phase=Phase.READY, owner=owner, deaths=seen.deaths)
    if lease and lease.run.state == run_pb2.RUN_STATE_QUEUED:
        lease.run.state, lease.run.queue_place = run_pb2.RUN_STATE_RUNNING, 0
        save(db, lease, lease.run)
    return lease


def claim(db: Connection, run_id: str, *, ended: bool = False) -> Lease | None:
    """Take an unfinished run or, with `ended`, a finished one from whoever has it."""
    return _raise_epoch(db, (runs.c.id == run_id) & (runs.c.ended == ended))


def fence(db: Connection, lease: Lease, new_events: int = 0) -> int:
    """Lock the run's row if the lease still holds; the number of its last event."""
    values = {"run_id": lease.run.id, "held_epoch": lease.epoch, "events": new_events}
    last_sequence: int | None = db.scalar(_FENCE, values)
    if last_sequence is None:
        raise LostOwnership
    return last_sequence


def save(db: Connection, lease: Lease, run: Run) -> None:
    earlier = db.scalar(_GET, _naming(lease.caller, run.id)) if run.HasField("end_time") else None
    values = {"run_id": run.id, "held_epoch": lease.epoch, "state": run.state, "run": run}
    if not db.execute(_SAVE, values).rowcount:
        raise LostOwnership
    if earlier:
        application_matching.follow(db, lease.caller, earlier, run)


def append(db: Connection, lease: Lease, *new: Event) -> None:
    """Checks the fence even with no event."""
    first = fence(db, lease, len(new)) - len(new) + 1
    for sequence, event in enumerate(new, first):
        event.sequence, event.run_id = sequence, lease.run.id
        if not event.HasField("time"):
            event.time.FromDatetime(datetime.now(UTC))
    if rows := [{**lease.columns, "sequence": event.sequence, "event": event} for event in new]:
        db.execute(_ADD_EVENT, rows)
    if lease.deaths and any(event.HasField("step_finished") for event in new):
        db.execute(update(runs).where(runs.c.id == lease.run.id).values(deaths=0))


def end(
    db: Connection, lease: Lease, state: run_pb2.RunState.ValueType, failure: Failure | None = None
) -> Run:
    """End a run. Its epoch is raised, so nothing that is still under way writes after this."""
    with _leaving_queue(db, lease.caller):
        fence(db, lease)
        run = get(db, lease.caller, lease.run.id)
        if state == run_pb2.RUN_STATE_FAILED or run.state == run_pb2.RUN_STATE_QUEUED:
            charges.refund(db, run.id)
        run.MergeFrom(Run(state=state, failure=failure))
        run.queue_place = 0
        run.end_time.FromDatetime(datetime.now(UTC))
        append(db, lease, Event(run_ended=run))
        threads.remove(db, run.id)
        _raise_epoch(db, runs.c.id == run.id, run=run, state=state, ended=True, phase=None)
        if state == run_pb2.RUN_STATE_SUCCEEDED:
            application_matching.join(db, lease.caller, run)
        webhooks.announce(db, lease.caller, f"run.{state_name(run)}", {"runId": run.id})
    return run


def state_name(run: Run) -> str:
    return run_pb2.RunState.Name(run.state).removeprefix("RUN_STATE_").lower()


def cancel(db: Connection, caller: Caller, run_id: str) -> Run:
    queue.lock(db, caller)
    get(db, caller, run_id)
    lease = claim(db, run_id)
    return end(db, lease, run_pb2.RUN_STATE_CANCELLED) if lease else get(db, caller, run_id)


def remove(db: Connection, caller: Caller, run_id: str) -> None:
    """Its events, results and checkpoints go with it, and its owner's next write fails."""
    run = cancel(db, caller, run_id)
    application_id = applications.id_of_run(db, run.id)
    db.execute(delete(runs).where(runs.c.id == run.id))
    application_matching.remove_if_unused(db, application_id)
    candidates.tidy(db, caller, run.candidate_id)
    documents.remove_if_unused(db, [run.resume.id, run.job.id])


def events_after(
    db: Connection, caller: Caller, run_id: str, sequence: int
) -> tuple[list[Event], bool]:
    """The next events, and whether they are the last that there will ever be."""
    rows = db.execute(_EVENTS_AFTER, {**_naming(caller, run_id), "sequence": sequence}).all()
    if not rows:
        raise not_found("run", run_id)
    found = [row.event for row in rows if row.event is not None]
    return found, rows[0].ended and len(found) < EVENTS_PER_READ


def all_events(db: Connection, lease: Lease) -> list[Event]:
    return list(db.scalars(select(events.c.event).where(events.c.run_id == lease.run.id)))


def _raise_epoch(db: Connection, which: ColumnElement[bool], **changes: object) -> Lease | None:
    row = db.execute(
        update(runs).where(which).values(epoch=runs.c.epoch + 1, **changes).returning(runs)
    ).first()
    if row is None:
        return None
    return Lease(Caller(row.tenant, row.user_id), row.run, row.epoch, row.trace_parent, row.deaths)


@contextmanager
def _leaving_queue(db: Connection, caller: Caller) -> Iterator[None]:
    """Afterwards the user's next run may go, and those that have moved up are told."""
    queue.lock(db, caller)
    before = queue.front(db, caller)
    yield
    if not before:
        return
    queue.let_next_go(db, caller)
    for place, (was, now) in enumerate(zip(before, queue.front(db, caller), strict=False), 1):
        if now.id != was.id:
            # A command beside the database may have taken it out of turn.
            with suppress(LostOwnership):
                append(db, Lease(caller, Run(id=now.id), now.epoch, ""), Event(queue_place=place))


def _naming(caller: Caller, run_id: str) -> dict[str, str]:
    return {"run_id": searchable(run_id), **caller.columns}
