"""Candidates' stored answers."""

import time
from collections.abc import Callable, Iterable

from sqlalchemy import Connection, delete, select

from tailorbird.v1.edit_pb2 import Answer
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird_orchestrator.store import candidates
from tailorbird_orchestrator.store.database import upsert
from tailorbird_orchestrator.store.names import not_found, searchable
from tailorbird_orchestrator.store.schema import Caller, answers


def save(db: Connection, caller: Caller, stored: Iterable[StoredAnswer]) -> None:
    """Under `candidates.lock`."""
    for answer in stored:
        row = {"id": answer.id, "candidate_id": answer.candidate_id, "answer": answer}
        db.execute(
            upsert(db, answers)
            .values(**row, **caller.columns, create_micros=time.time_ns() // 1000)
            .on_conflict_do_update(
                index_elements=["id"],
                set_={"answer": answer},
                where=caller.owns(answers),
            )
        )
        candidates.tidy(db, caller, answer.candidate_id)


def find(db: Connection, caller: Caller, candidate_id: str | None = None) -> list[StoredAnswer]:
    query = select(answers.c.answer).where(caller.owns(answers)).order_by(answers.c.create_micros)
    if candidate_id is not None:
        query = query.where(answers.c.candidate_id == searchable(candidate_id))
    return list(db.scalars(query))


def change(
    db: Connection, caller: Caller, answer_id: str, alter: Callable[[Answer], None]
) -> StoredAnswer:
    candidates.lock(db, caller)
    # Locked, or saving it would bring back an answer that was deleted meanwhile.
    query = select(answers.c.answer).where(caller.owns_row(answers, answer_id)).with_for_update()
    stored: StoredAnswer | None = db.scalar(query)
    if stored is None:
        raise not_found("answer", answer_id)
    alter(stored.answer)
    save(db, caller, [stored])
    return stored


def remove(db: Connection, caller: Caller, answer_id: str) -> None:
    if not forget(db, caller, [searchable(answer_id)]):
        raise not_found("answer", answer_id)


def forget(db: Connection, caller: Caller, answer_ids: Iterable[str]) -> bool:
    """Whether there was any. One that has gone meanwhile is no error."""
    candidates.lock(db, caller)
    statement = delete(answers).where(caller.owns(answers), answers.c.id.in_(list(answer_ids)))
    candidate_ids = set(db.scalars(statement.returning(answers.c.candidate_id)))
    for candidate_id in candidate_ids:
        candidates.tidy(db, caller, candidate_id)
    return bool(candidate_ids)
