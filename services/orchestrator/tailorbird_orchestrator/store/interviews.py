"""Interviews, their owners, their turns and their remarks.

As with runs, every write of an owner checks its epoch in the same transaction.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from tailorbird.v1 import interview_pb2
from tailorbird.v1.interview_pb2 import Briefing, Interview, Remark, Turn
from tailorbird.v1.run_pb2 import Failure
from tailorbird_orchestrator.profiles.identity import Identity
from tailorbird_orchestrator.store import candidates, jobs, threads, webhooks
from tailorbird_orchestrator.store.database import upsert
from tailorbird_orchestrator.store.interview_tables import interviews, remarks, turns
from tailorbird_orchestrator.store.jobs import Job, JobState, Kind
from tailorbird_orchestrator.store.names import not_found, searchable
from tailorbird_orchestrator.store.repeats import RequestStamp, find_repeat
from tailorbird_orchestrator.store.runs import LostOwnership
from tailorbird_orchestrator.store.schema import Caller

# These run on every turn, and building a statement costs more than running it.
_FENCED = update(interviews).where(
    interviews.c.id == bindparam("held_id"), interviews.c.epoch == bindparam("held_epoch")
)
_TAKE = (
    update(interviews)
    .where(interviews.c.id == bindparam("wanted_id"), interviews.c.due)
    .where(interviews.c.epoch == bindparam("seen_epoch"))
    .values(epoch=interviews.c.epoch + 1, tries=interviews.c.tries + 1)
    .returning(interviews)
)
_MAKE_DUE = (
    update(interviews)
    .where(interviews.c.id == bindparam("wanted_id"))
    .values(epoch=interviews.c.epoch + 1, due=True, tries=0, owner=None, enqueued=False)
)
_HEADER = select(interviews.c.interview).where(
    *(interviews.c[name] == bindparam(name) for name in ("id", "tenant", "user_id"))
)
_LOCKED_HEADER = _HEADER.with_for_update()
_ADD_TURN, _ADD_REMARK = insert(turns), insert(remarks)
_SET_TURN = update(turns).filter_by(interview_id=bindparam("of_interview"), number=bindparam("at"))
_SET_REMARK = update(remarks).filter_by(
    interview_id=bindparam("of_interview"), sequence=bindparam("at")
)
_TURNS = select(turns.c.turn).where(turns.c.interview_id == bindparam("id")).order_by("number")
_REMARKS = (
    select(remarks.c.remark)
    .where(remarks.c.interview_id == bindparam("id"), remarks.c.sequence > bindparam("after"))
    .order_by("sequence")
)


@dataclass(frozen=True)
class Lease:
    """The right to write to an interview, until its epoch is raised again."""

    caller: Caller
    interview: Interview
    briefing: Briefing
    epoch: int
    tries: int
    trace_parent: str


def find_repeated(db: Connection, caller: Caller, stamp: RequestStamp) -> str | None:
    """The id of the interview that this request has already started."""
    first_id: str | None = find_repeat(db, interviews.c.id, caller, stamp)
    return first_id


def add(
    db: Connection,
    caller: Caller,
    interview: Interview,
    briefing: Briefing,
    identity: Identity,
    stamp: RequestStamp,
    trace_parent: str,
) -> str:
    """The new interview's id, or that of the one which a racing repeat stored."""
    interview.candidate_id = candidates.join(db, caller, identity)
    statement = upsert(db, interviews).values(
        id=interview.id,
        **caller.columns,
        request_key=stamp.key,
        request_digest=stamp.content_digest,
        run_id=interview.run_id or None,
        create_micros=interview.create_time.ToMicroseconds(),
        due=True,
        epoch=0,
        tries=0,
        trace_parent=trace_parent,
        candidate_id=interview.candidate_id,
        marks=identity.marks,
        interview=interview,
        briefing=briefing,
    )
    unique = ["tenant", "user_id", "request_key"]
    db.execute(statement.on_conflict_do_nothing(index_elements=unique))
    first_id = find_repeated(db, caller, stamp) or interview.id
    if first_id == interview.id:
        threads.add(db, caller, interview)
        jobs.submit(db, Job(Kind.TURN, interview.id))
    return first_id


def get(db: Connection, caller: Caller, interview_id: str) -> Interview:
    return with_turns(db, header(db, caller, interview_id))


def header(db: Connection, caller: Caller, interview_id: str, *, lock: bool = False) -> Interview:
    """An interview without its turns."""
    key = {"id": searchable(interview_id), **caller.columns}
    interview: Interview | None = db.scalar(_LOCKED_HEADER if lock else _HEADER, key)
    if interview is None:
        raise not_found("interview", interview_id)
    return interview


def with_turns(db: Connection, interview: Interview) -> Interview:
    # Remarks first: whatever is written meanwhile, each of them has its turn.
    said = remarks_after(db, interview.id, 0)
    interview.turns.extend(db.scalars(_TURNS, {"id": interview.id}))
    for remark in said:
        interview.turns[remark.turn_number - 1].remarks.append(remark)
    return interview


def briefing_of(db: Connection, interview_id: str) -> Briefing:
    query = select(interviews.c.briefing).where(interviews.c.id == interview_id)
    briefing: Briefing = db.execute(query).scalar_one()
    return briefing


def identity_of(db: Connection, interview_id: str) -> Identity:
    query = select(interviews.c.candidate_id, interviews.c.marks).filter_by(id=interview_id)
    return Identity(*db.execute(query).one())


def remarks_after(db: Connection, interview_id: str, sequence: int) -> list[Remark]:
    return list(db.scalars(_REMARKS, {"id": interview_id, "after": sequence}))


def remove(db: Connection, caller: Caller, interview_id: str) -> None:
    if not db.execute(delete(interviews).where(caller.owns_row(interviews, interview_id))).rowcount:
        raise not_found("interview", interview_id)


def make_due(db: Connection, interview: Interview, trace_parent: str) -> None:
    """Make it the interviewer's turn. The interview's row is locked."""
    interview.state = interview_pb2.INTERVIEW_STATE_THINKING
    interview.ClearField("awaited_sequence")
    interview.ClearField("failure")
    changes = {"interview": interview, "trace_parent": trace_parent}
    db.execute(_MAKE_DUE, {"wanted_id": interview.id} | changes)
    jobs.submit(db, Job(Kind.TURN, interview.id))


def take(db: Connection, seen: JobState, owner: str) -> Lease | None:
    """Become the owner of a turn, unless another has since its state was read."""
    row = db.execute(
        _TAKE, {"wanted_id": seen.id, "seen_epoch": seen.epoch, "owner": owner}
    ).first()
    if row is None:
        return None
    caller, interview = Caller(row.tenant, row.user_id), with_turns(db, row.interview)
    return Lease(caller, interview, row.briefing, row.epoch, row.tries, row.trace_parent)


def fence(db: Connection, lease: Lease, **changes: Any) -> None:
    held = {"held_id": lease.interview.id, "held_epoch": lease.epoch}
    if not db.execute(_FENCED, held | {"tries": 0} | changes).rowcount:
        raise LostOwnership


def save(db: Connection, lease: Lease, /, **changes: Any) -> None:
    """Store all of the lease's interview but its turns."""
    interview = lease.interview
    is_due = interview.state == interview_pb2.INTERVIEW_STATE_THINKING
    fence(db, lease, interview=_without(interview, "turns"), due=is_due, **changes)
    if interview.state == interview_pb2.INTERVIEW_STATE_ENDED:
        webhooks.announce(db, lease.caller, "interview.ended", {"interviewId": interview.id})


def save_ended(db: Connection, interview: Interview) -> None:
    """Store an interview that has ended, and so has no owner. Its row is locked."""
    db.execute(update(interviews).filter_by(id=interview.id).values(interview=interview))


def fail(db: Connection, lease: Lease, failure: Failure) -> None:
    """Leave it as it was last stored, until somebody asks for it again."""
    fence(db, lease)
    stored = header(db, lease.caller, lease.interview.id)
    if stored.state == interview_pb2.INTERVIEW_STATE_THINKING:
        stored.failure.CopyFrom(failure)
        fence(db, lease, interview=stored, due=False)


def save_turn(db: Connection, caller: Caller, interview_id: str, turn: Turn) -> None:
    row = {"turn": _without(turn, "remarks")}
    if not db.execute(_SET_TURN, row | {"of_interview": interview_id, "at": turn.number}).rowcount:
        key = {"interview_id": interview_id, "number": turn.number}
        db.execute(_ADD_TURN, row | key | caller.columns)


def add_remarks(db: Connection, caller: Caller, interview_id: str, said: Iterable[Remark]) -> None:
    rows = []
    for remark in said:
        remark.time.FromDatetime(datetime.now(UTC))
        rows.append({"interview_id": interview_id, "sequence": remark.sequence, "remark": remark})
    if rows:
        db.execute(_ADD_REMARK, [row | caller.columns for row in rows])


def save_remark(db: Connection, interview_id: str, remark: Remark) -> None:
    db.execute(_SET_REMARK, {"of_interview": interview_id, "at": remark.sequence, "remark": remark})


def _without(message: Interview | Turn, name: str) -> Any:
    kept = {field.name: value for field, value in message.ListFields() if field.name != name}
    return type(message)(**kept)
