"""The limit on model calls over all replicas of all workers, through Redis.

Calls wait in one queue, and the first `model_calls` of them run. Each holds a lease, so a dead
worker's places expire. While Redis is down, each process keeps to the limit by itself.
"""

import asyncio
import math
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from redis.commands.core import AsyncScript
from redis.exceptions import RedisError

from tailorbird_common.model.limit import CallLimiter
from tailorbird_common.redis_client import open_redis
from tailorbird_common.settings import Settings

_POLL_SECONDS = 0.02
_RENEW_SECONDS = 1
_OUTAGE_SECONDS = 1
_KEYS = ["tailorbird:model:line", "tailorbird:model:leases"]
_PRELUDE = """
local queue, leases = KEYS[1], KEYS[2]
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local lease_end = now + 5
"""
_ENQUEUE = f"""{_PRELUDE}
for _, lost in ipairs(redis.call('ZRANGEBYSCORE', leases, 0, now)) do
    redis.call('ZREM', queue, lost)
    redis.call('ZREM', leases, lost)
end
redis.call('ZADD', queue, 'NX', now, ARGV[1])
redis.call('ZADD', leases, lease_end, ARGV[1])
return redis.call('ZRANK', queue, ARGV[1])
"""
# Calls under way go to the front, in case Redis has been emptied.
_RENEW = f"""{_PRELUDE}
for _, call in ipairs(ARGV) do
    redis.call('ZADD', queue, 0, call)
    redis.call('ZADD', leases, lease_end, call)
end
"""
_RELEASE = "for _, key in ipairs(KEYS) do redis.call('ZREM', key, ARGV[1]) end"
_PAUSE = """
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then
    redis.call('SET', KEYS[1], 1, 'PX', ARGV[1])
end
"""
_PAUSE_LEFT = "return redis.call('PTTL', KEYS[1])"


class SharedCallLimiter(CallLimiter):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._redis = open_redis(settings.redis_url.get_secret_value())
        self._scripts: dict[str, AsyncScript] = {}
        self._down_until = -math.inf
        # Only one of this process's calls at a time waits in the shared queue.
        self._queueing = asyncio.Lock()
        self._running: set[str] = set()
        self._renewing: asyncio.Task[None] | None = None

    async def pause(self, model: str, seconds: float) -> None:
        await super().pause(model, seconds)
        await self._run(_PAUSE, [_pause_key(model)], math.ceil(seconds * 1000))

    async def close(self) -> None:
        if self._renewing:
            self._renewing.cancel()
        await self._redis.aclose()

    @asynccontextmanager
    async def _concurrency_slot(self) -> AsyncIterator[None]:
        call = secrets.token_hex(8)
        async with super()._concurrency_slot():
            try:
                async with self._queueing:
                    while await self._run(_ENQUEUE, _KEYS, call) >= self._settings.model_calls:  # noqa: ASYNC110
                        await asyncio.sleep(_POLL_SECONDS)
                self._running.add(call)
                if not self._renewing or self._renewing.done():
                    self._renewing = asyncio.create_task(self._renew())
                yield
            finally:
                self._running.discard(call)
                await self._run(_RELEASE, _KEYS, call)

    async def _pause_left(self, model: str) -> float:
        shared = await self._run(_PAUSE_LEFT, [_pause_key(model)]) / 1000
        return max(shared, await super()._pause_left(model))

    async def _renew(self) -> None:
        while calls := set(self._running):
            await self._run(_RENEW, _KEYS, *calls)
            # The renewal has put back any call that ended while it ran.
            for call in calls - self._running:
                await self._run(_RELEASE, _KEYS, call)
            await asyncio.sleep(_RENEW_SECONDS)

    async def _run(self, script: str, keys: list[str], *arguments: str | int) -> int:
        """The script's answer; 0 if it has none, or Redis is down."""
        if time.monotonic() < self._down_until:
            return 0
        if script not in self._scripts:
            self._scripts[script] = self._redis.register_script(script)
        try:
            return await self._scripts[script](keys, arguments) or 0
        except RedisError:
            self._down_until = time.monotonic() + _OUTAGE_SECONDS
            return 0


def _pause_key(model: str) -> str:
    return f"tailorbird:model:pause:{model}"
