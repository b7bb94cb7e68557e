"""Locks in Redis, which run out unless their holder keeps renewing them.

A missing lock must mean a dead holder, and not that Redis was emptied or away. So every process
also renews a heartbeat. Whoever finds it gone starts a grace period, in which holders put their
locks back and nobody takes one.
"""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Self

from redis.asyncio import Redis
from redis.exceptions import RedisError

from tailorbird_common.redis_client import open_blocking_redis, try_writing
from tailorbird_orchestrator.coordination.locks import Locks

_RENEW_SECONDS = 0.4
_PREFIX = "tailorbird:lock:"
_HEARTBEAT = "tailorbird:heartbeat"
_HEARTBEAT_MILLISECONDS = 2_000
_PRELUDE = f"""
local lease_ms, grace_ms = 3000, 1500
if not redis.call('SET', '{_HEARTBEAT}', 1, 'PX', {_HEARTBEAT_MILLISECONDS}, 'GET') then
    redis.call('SET', 'tailorbird:grace', 1, 'PX', grace_ms)
end
local in_grace = redis.call('EXISTS', 'tailorbird:grace') == 1
"""
_TAKE = f"""{_PRELUDE}
if in_grace and ARGV[2] ~= 'optional' then return false end
return redis.call('SET', KEYS[1], ARGV[1], 'PX', lease_ms, 'NX')
"""
_RENEW = f"""{_PRELUDE}
for i, key in ipairs(KEYS) do
    if (redis.call('GET', key) or ARGV[i]) == ARGV[i] then
        redis.call('SET', key, ARGV[i], 'PX', lease_ms)
    end
end
"""
_FIND_FREE = f"""{_PRELUDE}
local free = {{}}
for _, key in ipairs(KEYS) do
    if not in_grace and redis.call('EXISTS', key) == 0 then table.insert(free, key) end
end
return free
"""
_RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class RedisLocks(Locks):
    def __init__(self, redis: Redis) -> None:
        super().__init__()
        self._redis = redis
        self._take = redis.register_script(_TAKE)
        self._find_free = redis.register_script(_FIND_FREE)
        self._release = redis.register_script(_RELEASE)
        self._tokens: dict[str, str] = {}

    @classmethod
    @asynccontextmanager
    async def open(cls, redis: Redis, url: str) -> AsyncIterator[Self]:
        locks, closing = cls(redis), threading.Event()
        # A first replica needs no grace period, as no lock has been lost.
        await redis.set(_HEARTBEAT, 1, px=_HEARTBEAT_MILLISECONDS)
        # A thread, so that an owner whose event loop is busy keeps its runs.
        renewing = threading.Thread(target=locks._renew, args=(url, closing), daemon=True)
        renewing.start()
        try:
            yield locks
        finally:
            closing.set()
            await asyncio.to_thread(renewing.join)

    async def is_healthy(self) -> bool:
        with suppress(RedisError):
            await try_writing(self._redis)
            return True
        return False

    async def free(self, names: Sequence[str]) -> list[str]:
        with suppress(RedisError):
            keys = await self._find_free([_PREFIX + name for name in names]) if names else []
            return [key.removeprefix(_PREFIX) for key in keys]
        return []

    @asynccontextmanager
    async def _try(self, name: str, optional: bool) -> AsyncIterator[bool]:
        key, token = _PREFIX + name, secrets.token_hex(8)
        try:
            is_held = bool(await self._take([key], [token, "optional" if optional else ""]))
        except RedisError:
            is_held = optional
        if not is_held:
            yield False
            return
        self._tokens[key] = token
        try:
            yield True
        finally:
            del self._tokens[key]
            with suppress(RedisError):
                await self._release([key], [token])

    def _renew(self, url: str, closing: threading.Event) -> None:
        with open_blocking_redis(url) as redis:
            renew, release = redis.register_script(_RENEW), redis.register_script(_RELEASE)
            while not closing.wait(_RENEW_SECONDS):
                tokens = self._tokens.copy()
                with suppress(RedisError):
                    renew(list(tokens), list(tokens.values()))
                    # One that was released meanwhile may just have been put back.
                    for key, token in tokens.items() - self._tokens.copy().items():
                        release([key], [token])
