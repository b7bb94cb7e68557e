"""Work that goes on for the length of a block."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

Result = TypeVar("Result")

_CANCEL_AGAIN_SECONDS = 1


@asynccontextmanager
async def in_background(work: Coroutine[None, None, Result]) -> AsyncIterator[asyncio.Task[Result]]:
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        await cancel_all([task])


async def cancel_all(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancels until they end: Redis's client can swallow a cancel on Python 3.11."""
    left = set(tasks)
    ending = asyncio.gather(*left, return_exceptions=True)
    while left:
        for task in left:
            task.cancel()
        _, left = await asyncio.wait(left, timeout=_CANCEL_AGAIN_SECONDS)
    await ending
