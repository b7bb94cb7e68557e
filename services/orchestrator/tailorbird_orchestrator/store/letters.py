"""A run's letters, greetings and answers."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.letters_pb2 import Letter
from tailorbird_orchestrator.store.letter_tables import letters
from tailorbird_orchestrator.store.names import new_id, not_found, searchable
from tailorbird_orchestrator.store.schema import Caller, runs

_MOST_IN_A_RUN = 100
_MOST_RECALLED = 50


def add(db: Connection, caller: Caller, run_id: str, letter: Letter) -> Letter:
    # Locked, as the run may be deleted while its letter is written.
    run = select(runs.c.id).where(caller.owns(runs), runs.c.id == run_id).with_for_update()
    if db.scalar(run) is None:
        raise not_found("run", run_id)
    demand_room(db, caller, run_id)
    letter.id, letter.run_id, letter.revision = new_id(), run_id, 1
    letter.create_time.FromDatetime(datetime.now(UTC))
    row = {"id": letter.id, "run_id": run_id, "revision": 1, "letter": letter, **caller.columns}
    db.execute(insert(letters).values(**row, create_micros=letter.create_time.ToMicroseconds()))
    return letter


def demand_room(db: Connection, caller: Caller, run_id: str) -> None:
    if db.scalar(select(func.count()).where(_of(caller, run_id))) == _MOST_IN_A_RUN:
        message = f"A run may have {_MOST_IN_A_RUN} letters; delete some of them first."
        raise TailorbirdError(Reason.BAD_REQUEST, message)


def get(db: Connection, caller: Caller, letter_id: str) -> Letter:
    letter: Letter | None = db.scalar(
        select(letters.c.letter).where(caller.owns_row(letters, letter_id))
    )
    if letter is None:
        raise not_found("letter", letter_id)
    return letter


def of_run(db: Connection, caller: Caller, run_id: str) -> list[Letter]:
    """The newest first."""
    query = select(letters.c.letter).where(_of(caller, run_id))
    return list(db.scalars(query.order_by(letters.c.create_micros.desc())))


def changed_by_candidate(db: Connection, caller: Caller, run_id: str) -> list[Letter]:
    """The latest letters of this run's candidate that the user has changed, the newest first."""
    own = select(runs.c.candidate_id).where(caller.owns_row(runs, run_id)).scalar_subquery()
    theirs = select(runs.c.id).where(
        caller.owns(runs), runs.c.candidate_id == own.correlate(None), runs.c.candidate_id != ""
    )
    query = select(letters.c.letter).where(letters.c.run_id.in_(theirs), letters.c.revision > 1)
    return list(db.scalars(query.order_by(letters.c.create_micros.desc()).limit(_MOST_RECALLED)))


def save(db: Connection, caller: Caller, letter: Letter, seen: int) -> Letter:
    """As the revision after the one that was `seen`, unless another has come meanwhile."""
    letter.revision = seen + 1
    as_seen = update(letters).where(caller.owns_row(letters, letter.id), letters.c.revision == seen)
    if not db.execute(as_seen.values(revision=letter.revision, letter=letter)).rowcount:
        get(db, caller, letter.id)
        raise changed_elsewhere()
    return letter


def changed_elsewhere() -> TailorbirdError:
    return TailorbirdError(Reason.CONFLICT, "The letter has been changed elsewhere meanwhile.")


def remove(db: Connection, caller: Caller, letter_id: str) -> None:
    if not db.execute(delete(letters).where(caller.owns_row(letters, letter_id))).rowcount:
        raise not_found("letter", letter_id)


def _of(caller: Caller, run_id: str) -> ColumnElement[bool]:
    return caller.owns(letters) & (letters.c.run_id == searchable(run_id))
