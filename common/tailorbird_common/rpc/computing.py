"""Computing in threads: it stops when its caller leaves, and tenants take turns at it.

Python runs one thread at a time and our models use every core, so tenants lose little by turns.
A thread can be neither ended nor paused from outside, so all heavy loops pass `give_way`.
"""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Whose work this is. A worker knows a tenant only by a digest of its name.
current_tenant: ContextVar[str] = ContextVar("current_tenant", default="")

_THREADS, _THREADS_OF_ONE_TENANT = 64, 4
_LOOK_SECONDS = 0.005
_TURN_SECONDS = 0.05
# A tenant that has been idle goes first for this long, which is enough for a usual run.
_HEAD_START_SECONDS = 4
# A run is a chain of calls. Between them, it keeps the turn from a tenant that is this far ahead.
_GAP_SECONDS, _FAR_AHEAD_SECONDS = 0.15, 1


class TenantPlaces:
    """So many places for each tenant."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._in_use: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()

    def own(self) -> asyncio.Semaphore:
        key = asyncio.get_running_loop(), current_tenant.get()
        return self._in_use.setdefault(key, asyncio.Semaphore(self._count))


@dataclass
class _Work:
    tenant: str
    # The tenant's, for a batch of one of our models.
    batch_lock: "threading.Lock"
    is_wanted: bool = True
    next_look: float = 0


class _Turns:
    """Of the tenants that have work, the turn is with the one that has had the least time.

    Time is the clock's, so a turn passes even if its thread waits for a lock that a paused one has.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._threads: Counter[str] = Counter()
        self._seconds: dict[str, float] = {}
        self._last_seen: dict[str, float] = {}
        self._holder: str | None = None
        self._since = 0.0

    @contextmanager
    def joined(self, tenant: str) -> Iterator[None]:
        with self._changed:
            self._pass_on()
            least = max(self._seconds.values(), default=0) - _HEAD_START_SECONDS
            self._threads[tenant] += 1
            ahead = {name: had for name, had in self._seconds.items() if had > least}
            self._seconds = dict.fromkeys([*self._threads, *self._last_seen], least) | ahead
        try:
            yield
        finally:
            with self._changed:
                self._threads -= Counter([tenant])
                self._last_seen[tenant] = time.monotonic()
                self._pass_on()

    def wait(self, work: _Work) -> None:
        with self._changed:
            while work.is_wanted and self._pass_on() != work.tenant:
                self._changed.wait(_TURN_SECONDS)

    def _pass_on(self) -> str | None:
        now, last = time.monotonic(), self._holder
        if last is not None:
            until = now if self._threads[last] else min(now, self._last_seen[last] + _GAP_SECONDS)
            self._seconds[last] += until - self._since
        self._since = now
        self._last_seen = {
            name: seen for name, seen in self._last_seen.items() if now < seen + _GAP_SECONDS
        }
        self._holder = min([*self._threads, *self._last_seen], key=self._place, default=None)
        if self._holder != last:
            self._changed.notify_all()
        return self._holder

    def _place(self, tenant: str) -> float:
        handicap = 0 if self._threads[tenant] else _FAR_AHEAD_SECONDS
        return (self._seconds[tenant] + handicap) // _TURN_SECONDS


_work: ContextVar[_Work | None] = ContextVar("work", default=None)
_pool = ThreadPoolExecutor(_THREADS, "computing")
_places = TenantPlaces(_THREADS_OF_ONE_TENANT)
_turns = _Turns()
_batch_locks: WeakValueDictionary[str, "threading.Lock"] = WeakValueDictionary()
_batches = threading.Semaphore(2)


async def compute(
    function: Callable[Parameters, Result], *values: Parameters.args, **named: Parameters.kwargs
) -> Result:
    """Like `asyncio.to_thread`, which remains for work that mostly waits."""
    tenant = current_tenant.get()
    work = _Work(tenant, _batch_locks.setdefault(tenant, threading.Lock()))
    run = partial(copy_context().run, _run, work, partial(function, *values, **named))
    async with _places.own():
        try:
            return await asyncio.get_running_loop().run_in_executor(_pool, run)
        finally:
            work.is_wanted = False


def _run(work: _Work, function: Callable[[], Result]) -> Result:
    _work.set(work)
    with _turns.joined(work.tenant):
        give_way()
        return function()


def give_way() -> None:
    """Under `compute`: wait for the tenant's turn, and raise if the caller has left."""
    if (work := _work.get()) and time.monotonic() >= work.next_look:
        _turns.wait(work)
        if not work.is_wanted:
            raise asyncio.CancelledError
        work.next_look = time.monotonic() + _LOOK_SECONDS


@contextmanager
def running_batch() -> Iterator[None]:
    """A tenant runs one batch of our models at a time, as each uses every core.

    A batch cannot be paused, so another tenant's may run beside it. No more, to bound the memory.
    """
    work = _work.get()
    with _holding(work.batch_lock) if work else nullcontext(), _holding(_batches):
        yield


@contextmanager
def _holding(lock: "threading.Lock | threading.Semaphore") -> Iterator[None]:
    while True:
        give_way()
        if lock.acquire(timeout=_LOOK_SECONDS):
            break
    try:
        yield
    finally:
        lock.release()
