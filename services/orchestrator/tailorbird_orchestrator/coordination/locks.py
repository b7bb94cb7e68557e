"""Named locks that a dead holder gives up.

A lock saves double work. It is the epoch in the database that keeps a run's rows right.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_RETRY_SECONDS = 0.02


class Locks(ABC):
    @asynccontextmanager
    async def hold(self, name: str, wait_seconds: float = 0) -> AsyncIterator[bool]:
        """Gives whether the lock was got in time."""
        deadline = time.monotonic() + wait_seconds
        while True:
            async with self._try(name) as is_held:
                if is_held or time.monotonic() >= deadline:
                    yield is_held
                    return
            await asyncio.sleep(_RETRY_SECONDS)

    async def is_reachable(self) -> bool:
        return True

    @abstractmethod
    def _try(self, name: str) -> AbstractAsyncContextManager[bool]: ...


class FileLocks(Locks):
    """The system's own locks: freed when a process dies, but not when it is only suspended."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @asynccontextmanager
    async def _try(self, name: str) -> AsyncIterator[bool]:
        path = self._folder / name
        lock = FileLock(path)
        with suppress(Timeout):
            lock.acquire(blocking=False)
        if not lock.is_locked:
            yield False
            return
        try:
            yield True
        finally:
            with suppress(OSError):
                path.unlink()
            lock.release()
