"""Counting tokens and keeping to budgets, for every call to a worker that can use a model.

Those are the calls that are followed, as a worker reports a model's use among its progress.
"""

import asyncio
import logging
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, cast

from sqlalchemy import Column, Connection, select

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.progress_pb2 import Progress, Usage
from tailorbird_common.rpc.budget import SPENT_HEADER
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.access.plans import find_spent_budget
from tailorbird_orchestrator.store import erasures, usage
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.workers import Listener, Request, Response, Streaming, Workers

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Payer:
    user: Caller
    # Work that outlives its call has no `write_check`, and is counted while this column has its id.
    ids: Column[str] | None = None
    id: str = ""


# Set for the length of a call, a run or an interviewer's turn.
current_payer: ContextVar[Payer] = ContextVar("current_payer")


class MeteredWorkers(Workers):
    def __init__(self, settings: Settings, database: Database) -> None:
        super().__init__(settings)
        self._database = database.patient(waits_for_room=False)

    async def follow(
        self, method: "Streaming[Request, Response]", request: Request, listener: Listener
    ) -> Response:
        payer = current_payer.get()
        meter = _Meter(self._database, payer, listener)
        spent = await self._database.read(find_spent_budget, payer.user)
        if not spent:
            return await super().follow(method, request, meter)

        def without_model(request: Request, metadata: Any, **options: Any) -> Any:
            return method(request, metadata=(*metadata, (SPENT_HEADER, spent.words)), **options)

        try:
            return await super().follow(
                cast("Streaming[Request, Response]", without_model), request, meter
            )
        except TailorbirdError as error:
            if error.reason != Reason.MODEL_FAILED:
                raise
            message = f"{spent.words}, and this cannot be done without a model."
            wait = spent.renewal - datetime.now(UTC)
            raise TailorbirdError(Reason.BUDGET_SPENT, message, wait) from None


class _Meter(Listener):
    def __init__(self, database: Database, payer: Payer, listener: Listener) -> None:
        super().__init__()
        self._database = database
        self._payer = payer
        self._listener = listener

    def call_begins(self) -> None:
        self._listener.call_begins()

    async def on_progress(self, progress: Progress) -> None:
        if progress.HasField("usage"):
            # The tokens are spent even if the work is cancelled now.
            await asyncio.shield(self._store(progress.usage))
        await self._listener.on_progress(progress)

    async def _store(self, used: Usage) -> None:
        try:
            await self._database.write(_count, self._payer, used)
        except TailorbirdError as error:
            # A reply that has been paid for is not thrown away for this.
            tokens = used.input_tokens + used.output_tokens
            _log.warning("%d tokens may not have been counted: %s", tokens, error)


def _count(db: Connection, payer: Payer, used: Usage) -> None:
    if payer.ids is not None:
        erasures.hold_erasures(db, payer.user)
        if not db.scalar(select(payer.ids).where(payer.ids == payer.id)):
            return
    usage.count_tokens(db, payer.user, used)
