"""LangGraph's threads: one for each unfinished run or interview, under the same id.

The savers' tables name no user, so their rows refer to a thread and are deleted with it.
"""

from sqlalchemy import Connection, bindparam, delete, insert, select

from tailorbird.v1.interview_pb2 import Interview
from tailorbird.v1.run_pb2 import Run
from tailorbird_orchestrator.store.schema import Caller, checkpoint_threads

_IS_IT = checkpoint_threads.c.id == bindparam("thread_id")
_ADD = insert(checkpoint_threads)
_FIND = select(checkpoint_threads.c.id).where(_IS_IT)
_REMOVE = delete(checkpoint_threads).where(_IS_IT)


def add(db: Connection, caller: Caller, work: Run | Interview) -> None:
    link = "run_id" if isinstance(work, Run) else "interview_id"
    row = {"id": work.id, link: work.id, "create_micros": work.create_time.ToMicroseconds()}
    db.execute(_ADD, row | caller.columns)


def exists(db: Connection, thread_id: str) -> bool:
    return db.scalar(_FIND, {"thread_id": thread_id}) is not None


def remove(db: Connection, thread_id: str) -> None:
    db.execute(_REMOVE, {"thread_id": thread_id})
