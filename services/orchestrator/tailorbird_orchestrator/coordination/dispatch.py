"""Getting runs to an owner."""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine
from typing import Protocol

Execute = Callable[[str], Coroutine[None, None, None]]


class Dispatcher(Protocol):
    async def offer(self, run_id: str) -> None:
        """See that the run is taken up, if nobody has it. Offering it again does no harm."""


class LocalDispatcher:
    """Executes runs as tasks of this process."""

    def __init__(self, execute: Execute) -> None:
        self._execute = execute
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def offer(self, run_id: str) -> None:
        if task := self._tasks.get(run_id):
            if task.done():
                # It could not even record its failure, so whoever waits for the run is told.
                self._tasks.pop(run_id).result()
            return
        # The run outlives the call that offered it, and takes nothing from its context.
        task = asyncio.create_task(self._execute(run_id), context=contextvars.Context())
        self._tasks[run_id] = task
        task.add_done_callback(lambda _: self._forget_unless_failed(run_id, task))

    async def close(self) -> None:
        """Unfinished runs stay as they are, for their next owner."""
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _forget_unless_failed(self, run_id: str, task: asyncio.Task[None]) -> None:
        if task.cancelled() or not task.exception():
            self._tasks.pop(run_id, None)
