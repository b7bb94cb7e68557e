"""Owning an interview for one turn of the interviewer's."""

import asyncio
from dataclasses import replace

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.run_pb2 import Failure
from tailorbird_common.loading import load
from tailorbird_common.observability import tracing
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.access.metering import Payer, current_payer
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.interviewing.context import InterviewContext
from tailorbird_orchestrator.store import interview_tables, interviews, memory
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.store.jobs import JobState
from tailorbird_orchestrator.store.runs import LostOwnership

_MAX_TRIES = 5


async def execute_turn(backend: Backend, seen: JobState, owner: str) -> None:
    # A turn may have cost a model's calls, so it waits out a restart of the database.
    backend = replace(backend, database=backend.database.patient())

    def take(db: Connection) -> InterviewContext | None:
        if lease := interviews.take(db, seen, owner):
            remembered = memory.find(db, lease.caller, lease.interview.candidate_id)
            return InterviewContext(backend, lease, remembered)
        return None

    if context := await backend.database.write(take):
        await _drive(context)


async def _drive(context: InterviewContext) -> None:
    backend, lease = context.backend, context.lease
    current_payer.set(Payer(lease.caller, interview_tables.interviews.c.id, lease.interview.id))
    parent = tracing.continue_trace(lease.trace_parent)
    with tracing.span(
        "interview", {tracing.INTERVIEW_ID: lease.interview.id}, parent=parent
    ) as span:
        try:
            if lease.tries > _MAX_TRIES:
                message = (
                    f"The interviewer's turn was cut off {_MAX_TRIES} times, and was given up."
                )
                raise TailorbirdError(Reason.INTERNAL, message)
            # LangGraph takes a second to load, which commands that hold no interview are spared.
            graph = await asyncio.to_thread(load, f"{__package__}.graph")
            await graph.run_graph(context)
        except (LostOwnership, StoreUnavailable):
            raise
        except Exception as fault:
            error = explain(fault)
            tracing.mark_failed(span, error)
            failure = Failure(reason=error.reason, message=error.message)
            await backend.database.write(interviews.fail, lease, failure)
            backend.wakeups.wake(lease.interview.id)
