"""Named locks that a dead holder gives up.

A lock saves double work, and shows that its holder lives. It is the epoch in the database that
keeps a run's rows right.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

_RETRY_SECONDS = 0.02


class Locks(ABC):
    def __init__(self) -> None:
        self._local_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def hold(
        self, name: str, wait_seconds: float = 0, *, optional: bool = False
    ) -> AsyncIterator[bool]:
        """Gives whether the lock was got in time.

        While nobody can tell who holds it, an `optional` one counts as got.
        """
        deadline = time.monotonic() + wait_seconds
        async with AsyncExitStack() as stack:
            # This process's own callers line up, so that only the first of them polls.
            try:
                async with asyncio.timeout(wait_seconds):
                    await stack.enter_async_context(
                        self._local_locks.setdefault(name, asyncio.Lock())
                    )
            except TimeoutError:
                is_first = False
            else:
                is_first = True
            while is_first:
                async with self._try(name, optional) as is_held:
                    if is_held or time.monotonic() >= deadline:
                        yield is_held
                        return
                await asyncio.sleep(_RETRY_SECONDS)
            yield False

    async def is_healthy(self) -> bool:
        return True

    @abstractmethod
    async def free(self, names: Sequence[str]) -> list[str]:
        """Those of the locks that certainly have no holder."""

    @abstractmethod
    def _try(self, name: str, optional: bool) -> AbstractAsyncContextManager[bool]: ...


class FileLocks(Locks):
    """The system's own locks: freed when a process dies, but not when it is only suspended."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    async def free(self, names: Sequence[str]) -> list[str]:
        found = []
        for name in names:
            async with self.hold(name) as is_held:
                if is_held:
                    found.append(name)
        return found

    @asynccontextmanager
    async def _try(self, name: str, optional: bool) -> AsyncIterator[bool]:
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
