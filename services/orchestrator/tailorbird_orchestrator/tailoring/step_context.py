"""Performing one step exactly once: its span, its events, its workers' progress, its result."""

import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any, Self

from tailorbird.v1.event_pb2 import Event, StepFinished, StepStarted
from tailorbird.v1.progress_pb2 import Call, Draft, Progress
from tailorbird.v1.run_pb2 import Step, StepResult
from tailorbird_common.observability import tracing
from tailorbird_orchestrator.store import results
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.workers import Listener


def step_named(name: str) -> Step.ValueType:
    return Step.Value(f"STEP_{name.upper()}")


@dataclass(frozen=True)
class ResultId:
    """Identifies one result within a run."""

    name: str
    round: int = 0
    entry_id: str = ""

    @property
    def key(self) -> str:
        return f"{self.name}/{self.round}/{self.entry_id}"

    @classmethod
    def from_key(cls, key: str) -> Self:
        name, round_, entry_id = key.split("/", 2)
        return cls(name, int(round_), entry_id)

    def event(self, **kind: Any) -> Event:
        return Event(step=step_named(self.name), round=self.round, entry_id=self.entry_id, **kind)


class StepContext(Listener):
    """What a step works on. It relays the workers' progress as the run's events."""

    def __init__(
        self, context: RunContext, result_id: ResultId, until_stored: AsyncExitStack
    ) -> None:
        super().__init__()
        self.context = context
        self.result_id = result_id
        # Set by a step whose result other runs may use.
        self.cache_key: str | None = None
        self.calls: list[Call] = []
        self._until_stored = until_stored
        self._worker_attempt: int | None = None

    async def cached(self, cache_key: str) -> StepResult | None:
        """Another run's result of the same work, waiting for one that is under way."""
        backend = self.context.backend
        self.cache_key = cache_key
        look = partial(backend.database.read, results.cached, self.context.lease.caller, cache_key)
        if found := await look():
            return found
        lock = backend.locks.hold(cache_key, backend.settings.model_timeout, optional=True)
        await self._until_stored.enter_async_context(lock)
        return await look()

    def add_event(self, **kind: Any) -> None:
        self.context.outbox.add_event(self.result_id.event(**kind))

    def call_begins(self) -> None:
        self._worker_attempt = None

    async def on_progress(self, progress: Progress) -> None:
        if progress.HasField("notice") and progress.notice in self.notices:
            return
        await super().on_progress(progress)
        match progress.WhichOneof("news"):
            case "note":
                self.add_event(note=progress.note)
            case "notice":
                self.add_event(notice=progress.notice)
            case "draft":
                self._relay_draft(progress.draft)
            case "call":
                # This runs inside the span of the call to the worker.
                progress.call.worker_span_id = tracing.current_span_id()
                self.calls.append(progress.call)

    def _relay_draft(self, draft: Draft) -> None:
        # Each call to a worker counts its attempts from 1, but a run's numbers never repeat.
        if draft.attempt != self._worker_attempt:
            self._worker_attempt = draft.attempt
            self.context.draft_attempts[draft.entry_id] += 1
        draft.attempt = self.context.draft_attempts[draft.entry_id]
        self.add_event(draft=draft)


Work = Callable[[StepContext], Awaitable[StepResult]]


async def perform(
    context: RunContext, result_id: ResultId, work: Work, successors: Sequence[str]
) -> StepResult:
    if result_id.key in context.results:
        # An earlier owner stored the result, and died before its checkpoint.
        return context.results[result_id.key]
    attributes = {tracing.STEP_ROUND: result_id.round, tracing.ENTRY_ID: result_id.entry_id}
    with tracing.step_span(result_id.name, attributes) as span:
        async with AsyncExitStack() as until_stored:
            step = StepContext(context, result_id, until_stored)
            started = time.monotonic()
            step.add_event(step_started=StepStarted(next=map(step_named, successors)))
            inherited = context.inherited.get(result_id.key)
            with tracing.timing_calls(step.calls.append):
                result = inherited or await work(step)
            for notice in result.notices:
                await step.on_progress(Progress(notice=notice))
            result.notices.clear()
            result.notices.extend(step.notices)
            result.usage.CopyFrom(step.usage)
            finished = StepFinished(
                result=result,
                inherited=bool(inherited),
                span_id=tracing.span_id(span),
                calls=step.calls,
            )
            finished.duration.FromTimedelta(timedelta(seconds=time.monotonic() - started))
            event = result_id.event(step_finished=finished)
            await context.record(result_id.key, result, event, step.cache_key)
            return result
