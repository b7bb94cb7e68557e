"""Calls that wait for room at a worker whose replicas are all full."""

import asyncio
import bisect

_TRY_SECONDS = 0.05


class WaitingCalls:
    """The first goes when one of our calls ends, and now and then, as room also comes otherwise."""

    def __init__(self) -> None:
        self._waiting: list[tuple[float, asyncio.Event]] = []
        self._timer: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._waiting)

    async def wait(self, arrival: float) -> None:
        """A call that is refused again keeps its place, by the time of its first arrival."""
        turn = asyncio.Event()
        bisect.insort(self._waiting, (arrival, turn), key=lambda place: place[0])
        self._set_timer()
        try:
            await turn.wait()
        finally:
            if not turn.is_set():
                self._waiting.remove((arrival, turn))

    def release_first(self) -> None:
        if self._waiting:
            self._waiting.pop(0)[1].set()

    def _set_timer(self) -> None:
        if self._waiting and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_TRY_SECONDS, self._tick)

    def _tick(self) -> None:
        self._timer = None
        self.release_first()
        self._set_timer()
