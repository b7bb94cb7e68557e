"""How a worker's long call streams its progress and then one result."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

from tailorbird.v1.progress_pb2 import Call, Draft, Notice, Progress, Usage
from tailorbird_common.observability import metrics, tracing
from tailorbird_common.rpc.budget import spent_budget

Response = TypeVar("Response")

_log = logging.getLogger(__name__)


class Reporter:
    """Takes the progress of a call. With no listener, it is dropped."""

    def __init__(self, listener: Callable[[Progress], object] = lambda progress: None) -> None:
        self._listener = listener

    def note(self, text: str) -> None:
        self._listener(Progress(note=text))

    def warn(self, code: str, message: str, target_id: str = "", particulars: str = "") -> None:
        notice = Notice(code=code, message=message, target_id=target_id, particulars=particulars)
        self._listener(Progress(notice=notice))

    def fell_back(self, outcome: str, failure: Exception, target_id: str = "") -> None:
        """Code did the model's work. `outcome` may quote a resume, so it is not logged."""
        if spent := spent_budget.get():
            # This is no failure. The words are always the same, so that the user is told once.
            self.warn("BUDGET_SPENT", f"{spent}, so the work went on without the model.")
            return
        metrics.FALLBACKS.add(1)
        _log.warning("Code did the model's work: %s", failure)
        self.warn("MODEL_FALLBACK", f"{outcome}: {failure}", target_id)

    def draft(self, draft: Draft) -> None:
        self._listener(Progress(draft=draft))

    def used(self, usage: Usage) -> None:
        self._listener(Progress(usage=usage))

    def called(self, call: Call) -> None:
        self._listener(Progress(call=call))


async def stream_work(
    response: Callable[..., Response], work: Callable[[Reporter], Awaitable[object]]
) -> AsyncIterator[Response]:
    """Yield `response(progress=…)` for all that `work` reports, then `response(result=…)`.

    The reporter may be used from any thread.
    """
    loop = asyncio.get_running_loop()
    updates: asyncio.Queue[Progress | None] = asyncio.Queue()
    reporter = Reporter(lambda progress: loop.call_soon_threadsafe(updates.put_nowait, progress))
    with tracing.timing_calls(reporter.called):
        task = asyncio.ensure_future(work(reporter))
    task.add_done_callback(lambda _: updates.put_nowait(None))
    try:
        while (progress := await updates.get()) is not None:
            yield response(progress=progress)
        yield response(result=task.result())
    finally:
        task.cancel()
