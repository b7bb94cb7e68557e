"""One call to a worker, and its attempts. Workers hold no state, so any call can be made again."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import grpc
from opentelemetry.trace import get_current_span

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.transport import call_metadata
from tailorbird.v1.progress_pb2 import Notice
from tailorbird_common.observability.tracing import ERROR_TYPE
from tailorbird_common.rpc.admission import tenant_header
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.coordination.waiting_calls import WaitingCalls

_log = logging.getLogger(__name__)

Warn = Callable[[Notice], Awaitable[None]]

# Long enough for a pod to be replaced, and few enough to stop a call that kills its worker.
_PAUSES_SECONDS = (0.1, 0.4, 1, 1.5, 2, 5, 5, 5)
_QUIET_WAIT_SECONDS = 2


@dataclass
class WorkerCall:
    settings: Settings
    worker: str
    channel: grpc.aio.Channel
    waiting: WaitingCalls
    # With this, the call waits for as long as no replica is there.
    warn: Warn | None
    # Its place among the waiting calls.
    arrival: float
    may_repeat: bool = True

    def __post_init__(self) -> None:
        self._pauses = list(_PAUSES_SECONDS)
        self._refusals: set[str] = set()
        self._must_wait = bool(self.waiting)

    @asynccontextmanager
    async def attempt(self) -> AsyncIterator[dict[str, Any]]:
        """Gives the call's options. It ends with no error if the call should be made again."""
        if self._must_wait:
            await self.waiting.wait(self.arrival)
        self._must_wait = False
        failure = None
        metadata = (*call_metadata(self.settings.mesh_token.get_secret_value()), tenant_header())
        try:
            yield {"timeout": self.settings.call_timeout, "metadata": metadata}
        except grpc.RpcError as error:
            failure = TailorbirdError.from_rpc(error, f"The {self.worker}")
        finally:
            if not failure or failure.reason != Reason.WORKER_FULL:
                self.waiting.release_first()
        if failure:
            await self._recover(failure)

    async def _recover(self, failure: TailorbirdError) -> None:
        if failure.reason == Reason.WORKER_FULL:
            # Each attempt goes to the next replica, until one refuses for the second time.
            self._must_wait = failure.message in self._refusals
            self._refusals = set() if self._must_wait else {*self._refusals, failure.message}
        elif failure.reason == Reason.UNAVAILABLE and self.may_repeat and self._pauses:
            get_current_span().add_event("retry", {ERROR_TYPE: failure.reason.value})
            await asyncio.sleep(self._pauses.pop(0))
            if self.warn:
                await self._wait_for_a_replica(self.warn, failure)
        elif failure.reason == Reason.UNAVAILABLE and self.warn and not self._pauses:
            # A replica was there each time, so it is this call that ends them.
            losses = len(_PAUSES_SECONDS) + 1
            message = f"The run was given up, as the {self.worker} died {losses} times at one step."
            raise TailorbirdError(Reason.TOO_MANY_TRIES, message)
        else:
            raise failure

    async def _wait_for_a_replica(self, warn: Warn, failure: TailorbirdError) -> None:
        try:
            async with asyncio.timeout(_QUIET_WAIT_SECONDS):
                await self.channel.channel_ready()
        except TimeoutError:
            _log.warning("A run waits for the %s, of which no replica answers.", self.worker)
            await warn(Notice(code="WORKER_AWAY", message=f"{failure} The run waits for it."))
            await self.channel.channel_ready()
