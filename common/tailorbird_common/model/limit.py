"""The limit on calls to a model at once, and the pauses that its endpoint asks for."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager

from tailorbird_common.model.prompt import ModelFailure
from tailorbird_common.settings import Settings

# Well within a worker's deadline, so that the step falls back and the run does not time out.
_LONGEST_WAIT_SECONDS = 120


class CallLimiter:
    """Limits the calls of this process."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.model_calls)
        self._pause_ends: dict[str, float] = {}

    @asynccontextmanager
    async def slot(self, model: str) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            try:
                async with asyncio.timeout(
                    max(_LONGEST_WAIT_SECONDS, self._settings.model_timeout)
                ):
                    await stack.enter_async_context(self._concurrency_slot())
                    await self._wait_out_pause(model)
            except TimeoutError:
                raise ModelFailure("too many calls are waiting for the model.") from None
            yield

    async def pause(self, model: str, seconds: float) -> None:
        end = time.monotonic() + seconds
        self._pause_ends[model] = max(end, self._pause_ends.get(model, end))

    async def close(self) -> None:
        pass

    def _concurrency_slot(self) -> AbstractAsyncContextManager[None]:
        return self._slots

    async def _pause_left(self, model: str) -> float:
        return self._pause_ends.get(model, -math.inf) - time.monotonic()

    async def _wait_out_pause(self, model: str) -> None:
        while (seconds := await self._pause_left(model)) > 0:
            if seconds > self._settings.model_timeout:
                raise ModelFailure(
                    f"the model's endpoint asked for no calls for another {math.ceil(seconds)} s."
                )
            await asyncio.sleep(seconds)


def open_limiter(settings: Settings) -> CallLimiter:
    if not settings.redis_url:
        return CallLimiter(settings)
    from tailorbird_common.model.shared_limit import SharedCallLimiter

    return SharedCallLimiter(settings)
