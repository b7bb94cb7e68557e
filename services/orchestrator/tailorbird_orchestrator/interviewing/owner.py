"""Taking the interviewer's turns: a few at once, each under a lock and a new epoch."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Self
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.run_pb2 import Failure
from tailorbird_common.background import cancel_all, in_background
from tailorbird_common.loading import load
from tailorbird_common.observability import tracing
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.access.metering import Payer, current_payer
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.interviewing.sitting import Sitting
from tailorbird_orchestrator.store import interview_tables, interviews, memory
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.store.runs import LostOwnership

_log = logging.getLogger(__name__)

_MAX_TRIES = 5
_SWEEP_SECONDS = 1
# The last owner may still be storing its checkpoint.
_LOCK_WAIT_SECONDS = 0.2


class TurnTaker:
    """A waiting interview holds nothing here: no task, no lock and no slot."""

    def __init__(self, backend: Backend) -> None:
        # A turn may have cost a model's calls, so it waits out a restart of the database.
        self._backend = replace(backend, database=backend.database.patient())
        self._slots = asyncio.Semaphore(backend.settings.interview_turns)
        self._tenant_slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._offered: set[str] = set()

    @classmethod
    @asynccontextmanager
    async def open(cls, backend: Backend, *, sweeps: bool) -> AsyncIterator[Self]:
        """One that `sweeps` also takes up the turns that other processes left."""
        taker = cls(backend)
        try:
            async with in_background(taker._sweep()) if sweeps else nullcontext():
                yield taker
        finally:
            await cancel_all(taker._tasks.values())

    def offer(self, tenant: str, interview_id: str) -> None:
        """See that its turn is taken, if it is due. Offering it again does no harm."""
        self._offered.add(interview_id)
        if interview_id not in self._tasks:
            # The turn outlives the call that offered it, and takes nothing from its context.
            work = self._take_while_offered(tenant, interview_id)
            self._tasks[interview_id] = asyncio.create_task(work, context=contextvars.Context())

    async def _sweep(self) -> None:
        while True:
            with suppress(StoreUnavailable):
                tenants = await self._backend.database.read(interviews.due)
                for interview_id in await self._backend.locks.free(list(tenants)):
                    self.offer(tenants[interview_id], interview_id)
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _take_while_offered(self, tenant: str, interview_id: str) -> None:
        try:
            while interview_id in self._offered:
                async with self._slot(tenant):
                    self._offered.discard(interview_id)
                    with suppress(LostOwnership):
                        await self._take(interview_id)
        except StoreUnavailable as error:
            _log.warning("%s", error)
        finally:
            self._offered.discard(interview_id)
            del self._tasks[interview_id]

    @asynccontextmanager
    async def _slot(self, tenant: str) -> AsyncIterator[None]:
        """A tenant queues for its own share first, so that its flood does not fill the queue."""
        share = asyncio.Semaphore(self._backend.settings.interview_turns)
        async with self._tenant_slots.setdefault(tenant, share), self._slots:
            yield

    async def _take(self, interview_id: str) -> None:
        backend = self._backend
        async with backend.locks.hold(interview_id, _LOCK_WAIT_SECONDS) as is_held:
            if is_held and (sitting := await backend.database.write(self._claim, interview_id)):
                await _drive(sitting)

    def _claim(self, db: Connection, interview_id: str) -> Sitting | None:
        if lease := interviews.claim(db, interview_id):
            remembered = memory.find(db, lease.caller, lease.interview.candidate_id)
            return Sitting(self._backend, lease, remembered)
        return None


async def _drive(sitting: Sitting) -> None:
    backend, lease = sitting.backend, sitting.lease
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
            await graph.run_graph(sitting)
        except (LostOwnership, StoreUnavailable):
            raise
        except Exception as fault:
            error = explain(fault)
            tracing.mark_failed(span, error)
            failure = Failure(reason=error.reason, message=error.message)
            await backend.database.write(interviews.fail, lease, failure)
            backend.wakeups.wake(lease.interview.id)
