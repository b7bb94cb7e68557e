"""Finding the runs that this process should own, and keeping them going."""

import asyncio
import contextvars
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from tailorbird.errors import TailorbirdError
from tailorbird_common.background import cancel_all, in_background
from tailorbird_common.observability import metrics, tracing
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import queue, runs
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.store.queue import Phase, Ticket
from tailorbird_orchestrator.store.runs import MAX_DEATHS, Lease, LostOwnership

_log = logging.getLogger(__name__)

Execute = Callable[[Lease], Awaitable[None]]

RUNS_AT_ONCE = 256
# The rest of a replica's room is kept for other tenants.
RUNS_OF_ONE_TENANT = 224
_LOOK_SECONDS = 0.4


@dataclass
class _Job:
    ticket: Ticket
    task: asyncio.Task[None]
    # Once the run is claimed.
    epoch: int | None = None


class Dispatcher:
    """A server takes up any run. A command takes up only those that it is waiting for."""

    def __init__(self, backend: Backend, execute: Execute, *, is_server: bool) -> None:
        self.is_server = is_server
        self._backend = backend
        self._database = backend.database
        self._execute = execute
        self._jobs: dict[str, _Job] = {}
        self._wanted: set[str] = set()
        self._failures: dict[str, TailorbirdError] = {}
        self._stirred = asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        try:
            async with in_background(self._keep_looking()):
                yield self
        finally:
            await self._hand_on()

    def stir(self) -> None:
        """Look at the queue now, as it has changed."""
        self._stirred.set()

    def want(self, run_id: str) -> None:
        """Someone waits for this run. They are told if a command could not even record its end."""
        if failure := self._failures.pop(run_id, None):
            raise failure
        if not self.is_server and run_id not in self._wanted:
            self._wanted.add(run_id)
            self.stir()

    def is_executing(self, run_id: str) -> bool:
        return run_id in self._jobs

    def stop(self, run_id: str) -> None:
        """At once, even in the middle of a model's reply."""
        if job := self._jobs.get(run_id):
            job.task.cancel()
        self.stir()

    async def _keep_looking(self) -> None:
        next_round = 0.0
        while True:
            self._stirred.clear()
            if is_round := time.monotonic() >= next_round:
                next_round = time.monotonic() + _LOOK_SECONDS
            try:
                await self._look(is_round=is_round)
            except Exception as error:
                _log.warning("%s", explain(error))
            with suppress(TimeoutError):
                async with asyncio.timeout(next_round - time.monotonic()):
                    await self._stirred.wait()

    async def _look(self, *, is_round: bool) -> None:
        """Other owners are looked at only once a round, however often the queue changes."""
        if not self.is_server:
            if wanted := set(self._wanted):
                epochs = self._epochs()
                unfinished = await self._database.read(queue.among, wanted)
                self._wanted -= wanted - {ticket.id for ticket in unfinished}
                self._stop_lost(epochs, unfinished)
                self._start(await self._unattended(unfinished))
            return
        if is_round:
            epochs = self._epochs()
            owned = await self._database.read(queue.owned)
            self._stop_lost(epochs, owned)
            self._start(await self._unattended(owned))
            if tracing.has_backend("METRICS"):
                waiting = await self._database.read(queue.depth)
                metrics.note_queue(waiting=waiting, running=len(owned))
        if len(self._jobs) < RUNS_AT_ONCE:
            self._start(await self._database.read(queue.ready, RUNS_OF_ONE_TENANT))

    def _epochs(self) -> dict[str, int]:
        return {run_id: job.epoch for run_id, job in self._jobs.items() if job.epoch is not None}

    def _stop_lost(self, epochs: dict[str, int], stored: Iterable[Ticket]) -> None:
        """Runs that were cancelled, deleted or taken over elsewhere."""
        for run_id, _ in epochs.items() - {(ticket.id, ticket.epoch) for ticket in stored}:
            # An owner that has just ended its run has lost it too, and is left to tidy up.
            if job := self._jobs.get(run_id):
                asyncio.get_running_loop().call_later(_LOOK_SECONDS, job.task.cancel)

    async def _unattended(self, tickets: list[Ticket]) -> list[Ticket]:
        others = [ticket for ticket in tickets if ticket.id not in self._jobs]
        owned = [ticket.id for ticket in others if ticket.phase == Phase.OWNED]
        held = set(owned) - set(await self._backend.locks.free(owned))
        return [ticket for ticket in others if ticket.id not in held]

    def _start(self, tickets: list[Ticket]) -> None:
        new = [ticket for ticket in tickets if ticket.id not in self._jobs]
        for ticket in choose(new, [job.ticket for job in self._jobs.values()]):
            # The run outlives the call that made it, and takes nothing from its context.
            task = asyncio.create_task(self._own(ticket), context=contextvars.Context())
            self._jobs[ticket.id] = _Job(ticket, task)
            task.add_done_callback(partial(self._forget, ticket.id))

    async def _own(self, ticket: Ticket) -> None:
        if not self.is_server:
            # The last command may have left only for a full disk, which it could not record.
            # Deaths are counted to protect servers, which take runs that nobody asked them to.
            ticket = ticket._replace(phase=Phase.READY)
        try:
            async with self._backend.locks.hold(ticket.id, optional=True) as is_held:
                if is_held and (lease := await self._database.write(runs.take, ticket)):
                    self._jobs[ticket.id].epoch = lease.epoch
                    with suppress(LostOwnership):
                        await self._execute(lease)
        except Exception as error:
            failure = explain(error)
            _log.warning("Run %s is left for its next owner: %s", ticket.id, failure)
            if not self.is_server:
                self._wanted.discard(ticket.id)
                advice = f"To carry on afterwards: tailorbird runs watch {ticket.id}"
                self._failures[ticket.id] = TailorbirdError(
                    failure.reason, f"{failure.message} {advice}"
                )
                self._backend.wakeups.wake(ticket.id)

    def _forget(self, run_id: str, task: asyncio.Task[None]) -> None:
        if self._jobs.pop(run_id).epoch is not None:
            self._backend.wakeups.wake(run_id)
            self.stir()

    async def _hand_on(self) -> None:
        if epochs := self._epochs():
            with suppress(StoreUnavailable):
                await self._database.write(queue.hand_on, epochs)
        await cancel_all(job.task for job in self._jobs.values())


def choose(offered: list[Ticket], executing: list[Ticket]) -> Iterator[Ticket]:
    """As many as there is room for: next always the oldest of the tenant that has the fewest."""
    counts = Counter(ticket.tenant for ticket in executing)
    shares = []
    for ticket in offered:
        counts[ticket.tenant] += 1
        shares.append((counts[ticket.tenant], ticket))
    room = RUNS_AT_ONCE - len(executing)
    has_suspect = any(map(_is_last_try, executing))
    for share, ticket in sorted(shares, key=lambda pair: pair[0]):
        if room == 0 or share > RUNS_OF_ONE_TENANT:
            return
        # Last tries are kept apart, so that a run that kills its owner takes no other with it.
        if not (has_suspect and _is_last_try(ticket)):
            has_suspect |= _is_last_try(ticket)
            room -= 1
            yield ticket


def _is_last_try(ticket: Ticket) -> bool:
    return ticket.deaths + (ticket.phase == Phase.OWNED) == MAX_DEATHS - 1
