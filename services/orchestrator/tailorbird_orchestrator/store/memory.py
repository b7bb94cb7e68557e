"""What is remembered of candidates' interviews."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from tailorbird.v1.interview_pb2 import Interview, Recollection
from tailorbird_orchestrator.store.interview_tables import interviews, recollections
from tailorbird_orchestrator.store.names import searchable
from tailorbird_orchestrator.store.schema import Caller


def add(db: Connection, caller: Caller, interview: Interview, recollection: Recollection) -> None:
    _link(recollection, interview)
    row = {
        "interview_id": recollection.interview_id,
        "candidate_id": recollection.candidate_id,
        "create_micros": recollection.time.ToMicroseconds(),
        "recollection": recollection,
    }
    db.execute(insert(recollections), row | caller.columns)


def revise(db: Connection, interview: Interview, recollection: Recollection) -> None:
    """Does nothing if the user has erased it."""
    _link(recollection, interview)
    statement = update(recollections).filter_by(interview_id=interview.id)
    db.execute(statement.values(recollection=recollection))


def find(db: Connection, caller: Caller, candidate_id: str = "") -> list[Recollection]:
    query = select(recollections.c.recollection).where(_of(caller, candidate_id))
    return list(db.scalars(query.order_by(recollections.c.create_micros)))


def candidate_names(db: Connection, caller: Caller, candidate_id: str = "") -> dict[str, str]:
    """From the interviews, since memory itself holds no name."""
    query = select(interviews.c.interview).join(recollections).where(_of(caller, candidate_id))
    return {one.candidate_id: one.candidate for one in db.scalars(query) if one.candidate}


def erase(db: Connection, caller: Caller, candidate_id: str = "") -> int:
    """How many interviews were forgotten."""
    return db.execute(delete(recollections).where(_of(caller, candidate_id))).rowcount


def _link(recollection: Recollection, interview: Interview) -> None:
    recollection.interview_id, recollection.candidate_id = interview.id, interview.candidate_id
    recollection.time.CopyFrom(interview.end_time)


def _of(caller: Caller, candidate_id: str) -> ColumnElement[bool]:
    if not candidate_id:
        return caller.owns(recollections)
    return caller.owns(recollections) & (recollections.c.candidate_id == searchable(candidate_id))
