"""Owning a run: driving its graph to an end."""

import asyncio
from dataclasses import replace
from functools import partial

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.run_pb2 import RUN_STATE_FAILED, RUN_STATE_SUCCEEDED, Failure
from tailorbird_common.loading import load
from tailorbird_common.observability import tracing
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.access.metering import Payer, current_payer
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import runs, schema
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.store.jobs import JobState
from tailorbird_orchestrator.store.runs import MAX_DEATHS, Lease, LostOwnership
from tailorbird_orchestrator.tailoring.run_context import RunContext


async def execute_run(
    backend: Backend, seen: JobState, owner: str, *, waits_for_workers: bool
) -> None:
    """A server waits for a worker, or for room on the disk, where a command gives up."""
    if not (lease := await backend.database.write(runs.take, seen, owner)):
        return
    current_payer.set(Payer(lease.caller, schema.runs.c.id, lease.run.id))
    backend = replace(backend, database=backend.database.patient(waits_for_room=waits_for_workers))
    if waits_for_workers:
        backend = replace(backend, workers=backend.workers.patient(partial(_warn, backend, lease)))
    parent = tracing.continue_trace(lease.trace_parent)
    if lease.epoch == 1:
        tracing.record_wait(lease.run.create_time.ToNanoseconds(), parent)
    attributes = {tracing.RUN_ID: lease.run.id, tracing.RUN_EPOCH: lease.epoch}
    with tracing.span(tracing.RUN_SPAN, attributes, parent=parent) as span:
        try:
            await _drive(backend, lease)
            state, failure = RUN_STATE_SUCCEEDED, None
        except (LostOwnership, StoreUnavailable):
            raise
        except Exception as fault:
            error = explain(fault)
            tracing.mark_failed(span, error)
            state, failure = RUN_STATE_FAILED, Failure(reason=error.reason, message=error.message)
        await backend.database.write(runs.end, lease, state, failure)


async def _drive(backend: Backend, lease: Lease) -> None:
    if lease.deaths >= MAX_DEATHS:
        message = f"The run was given up, as its process died {MAX_DEATHS} times at the same step."
        raise TailorbirdError(Reason.TOO_MANY_TRIES, message)
    # LangGraph takes a second to load, which commands that make no run are spared.
    graph = await asyncio.to_thread(load, f"{__package__}.graph")
    context = await RunContext.open(backend, lease)
    async with context.outbox.emptied():
        await graph.run_graph(context)


async def _warn(backend: Backend, lease: Lease, notice: Notice) -> None:
    await backend.database.write(runs.append, lease, Event(notice=notice))
    backend.wakeups.wake(lease.run.id)
