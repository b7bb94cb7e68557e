"""Buffers a run's events and results, and stores each batch in one transaction, in order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection

from tailorbird.v1.event_pb2 import Event
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import results
from tailorbird_orchestrator.store.results import NewResult
from tailorbird_orchestrator.store.runs import Lease

# Events are buffered this long. Most steps end sooner, so one transaction stores all of a step.
_BUFFER_SECONDS = 0.1


@dataclass
class Batch:
    events: list[Event] = field(default_factory=list)
    results: list[NewResult] = field(default_factory=list)


class Outbox:
    def __init__(self, backend: Backend, lease: Lease) -> None:
        self._backend = backend
        self._lease = lease
        self._batch = Batch()
        self._lock = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._timed_flushes: set[asyncio.Task[None]] = set()
        self._failure: Exception | None = None

    def add_event(self, event: Event) -> None:
        """It is stored soon. Raises if an earlier write has failed."""
        self._raise_failure()
        event.time.FromDatetime(datetime.now(UTC))
        self._batch.events.append(event)
        if not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_BUFFER_SECONDS, self._flush_soon)

    async def store(self, result: NewResult) -> None:
        """Returns once it is stored, and to several callers in the order in which they came."""
        self._batch.results.append(result)
        await self.flush()

    async def flush(self) -> None:
        await self._write()
        self._raise_failure()

    @asynccontextmanager
    async def emptied(self) -> AsyncIterator[None]:
        """Leaves nothing unsent after the block, unless the block was cancelled."""
        try:
            yield
        except Exception:
            await self.flush()
            raise
        else:
            await self.flush()
        finally:
            self._cancel_timer()
            for task in self._timed_flushes:
                task.cancel()

    def _flush_soon(self) -> None:
        task = asyncio.create_task(self._write())
        self._timed_flushes.add(task)
        task.add_done_callback(self._timed_flushes.discard)

    async def _write(self) -> None:
        async with self._lock:
            self._cancel_timer()
            if self._failure or not (self._batch.events or self._batch.results):
                return
            batch, self._batch = self._batch, Batch()
            try:
                await self._backend.database.write(store, self._lease, batch)
            except Exception as error:
                # Later batches are refused too, so that the stored events have no gap.
                self._failure = error
            else:
                self._backend.wakeups.wake(self._lease.run.id, batch.events)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure


def store(db: Connection, lease: Lease, batch: Batch) -> None:
    results.add(db, lease, batch.results, batch.events)
