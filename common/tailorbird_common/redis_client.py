"""Redis clients. Timeouts are short, since Redis holds nothing that cannot be lost."""

from typing import Any

import redis as blocking
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ResponseError
from redis.retry import Retry as BlockingRetry

from tailorbird.errors import Reason, TailorbirdError

_OPTIONS: dict[str, Any] = {
    "socket_timeout": 2,
    "socket_connect_timeout": 2,
    "decode_responses": True,
}
# After a failover the old primary keeps its connections, and refuses writes. A retry connects
# anew, and so finds the new one. Redis 6.2 refuses a script with a plain `ResponseError`.
_RETRY = (NoBackoff(), 1, (ResponseError,))


def open_redis(url: str) -> Redis:
    """It connects when it is first used."""
    try:
        pool = BlockingConnectionPool.from_url(url, timeout=2, retry=Retry(*_RETRY), **_OPTIONS)
        return Redis.from_pool(pool)
    except ValueError:
        message = "TAILORBIRD_REDIS_URL must be like redis://:PASSWORD@HOST:PORT."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None


def open_blocking_redis(url: str) -> blocking.Redis:
    return blocking.Redis.from_url(url, retry=BlockingRetry(*_RETRY), **_OPTIONS)


async def try_writing(redis: Redis) -> None:
    """A replica answers a ping too, but can hold no lock."""
    await redis.set("tailorbird:probe", 1, px=1)
