"""Executing runs and interview turns as tasks of this process, which is then their owner."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import NamedTuple, Self

from tailorbird.errors import TailorbirdError
from tailorbird_common.background import cancel_all, in_background
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import jobs
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.store.jobs import Job, JobState, Kind
from tailorbird_orchestrator.store.names import new_id
from tailorbird_orchestrator.store.runs import MAX_DEATHS, LostOwnership

_log = logging.getLogger(__name__)

# Takes a job for the process that is named, and executes it.
Handler = Callable[[JobState, str], Awaitable[None]]

POLL_SECONDS = 0.4
_TO_CARRY_ON = {Kind.RUN: "runs watch", Kind.TURN: "interview --continue"}


class _Execution(NamedTuple):
    task: asyncio.Task[None]
    epoch: int


class JobRunner:
    """A server's engine hands it jobs. With no engine, it starts those that a caller waits for."""

    def __init__(self, backend: Backend, handlers: Mapping[Kind, Handler]) -> None:
        # Also the name of the lock that shows this process to be alive.
        self.id = f"process-{new_id()}"
        self.has_engine = False
        self._backend = backend
        self._database = backend.database
        self._handlers = handlers
        self._executions: dict[Job, _Execution] = {}
        self._wanted: dict[Job, asyncio.Task[None]] = {}
        self._failures: dict[Job, TailorbirdError] = {}
        self._last_try = asyncio.Lock()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        async with self._backend.locks.hold(self.id, optional=True):
            try:
                async with in_background(self._keep_stopping_lost()):
                    yield self
            finally:
                await cancel_all(self._wanted.values())
                if self._executions:
                    with suppress(StoreUnavailable):
                        await self._database.write(jobs.release, self.id)
                await cancel_all(one.task for one in self._executions.values())

    async def execute(self, job: Job) -> bool:
        """True once there is nothing left to do; False if another live process has the job."""
        while state := await self._database.read(jobs.state_of, job):
            is_anothers = state.owner and state.owner != self.id
            if is_anothers and not await self._backend.locks.free([str(state.owner)]):
                return False
            if job not in self._executions:
                self._executions[job] = _Execution(_spawn(self._own(job, state)), state.epoch + 1)
                self._executions[job].task.add_done_callback(lambda _: self._forget(job))
            task = self._executions[job].task
            await asyncio.wait([task])
            if not task.cancelled():
                task.result()
        return True

    def want(self, job: Job) -> None:
        """Someone waits for this job. They are told if a command could not even record its end."""
        if failure := self._failures.pop(job, None):
            raise failure
        if not self.has_engine and job not in self._wanted:
            self._wanted[job] = _spawn(self._execute_wanted(job))

    def is_executing(self, job: Job) -> bool:
        return job in self._executions

    def stop(self, job: Job) -> None:
        """At once, even in the middle of a model's reply."""
        if execution := self._executions.get(job):
            execution.task.cancel()

    async def _execute_wanted(self, job: Job) -> None:
        try:
            while not await self.execute(job):  # noqa: ASYNC110
                await asyncio.sleep(POLL_SECONDS)
        except Exception as error:
            failure = explain(error)
            advice = f"To carry on afterwards: tailorbird {_TO_CARRY_ON[job.kind]} {job.id}"
            self._failures[job] = TailorbirdError(failure.reason, f"{failure.message} {advice}")
        finally:
            del self._wanted[job]
            self._backend.wakeups.wake(job.id)

    async def _own(self, job: Job, state: JobState) -> None:
        # Deaths are counted to protect servers, which take runs that nobody asked them to.
        # A command's last try may have ended only for a full disk, which it could not record.
        if self.has_engine:
            state = state.with_owner_dead()
        # Last tries go one at a time, so that a run that kills its owner takes no other with it.
        async with self._last_try if state.deaths == MAX_DEATHS - 1 else nullcontext():
            with suppress(LostOwnership):
                await self._handlers[job.kind](state, self.id)

    def _forget(self, job: Job) -> None:
        del self._executions[job]
        self._backend.wakeups.wake(job.id)

    async def _keep_stopping_lost(self) -> None:
        """Stops the jobs that were cancelled, deleted or taken over elsewhere."""
        lost: list[asyncio.Task[None]] = []
        while True:
            await asyncio.sleep(POLL_SECONDS)
            # A round late: an owner that has just ended its job has lost it too, and may tidy up.
            while lost:
                lost.pop().cancel()
            if not (executions := self._executions.copy()):
                continue
            try:
                stored = await self._database.read(jobs.epochs, executions)
            except Exception as error:
                _log.warning("%s", explain(error))
                continue
            for job, execution in executions.items():
                if job not in stored or stored[job] > execution.epoch:
                    lost.append(execution.task)


def _spawn(work: Coroutine[None, None, None]) -> asyncio.Task[None]:
    """A job outlives the call that made it, and takes nothing from its context."""
    return asyncio.create_task(work, context=contextvars.Context())
