"""What DBOS leaves to us: noticing dead processes, enqueuing what commands left, and tidying."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from dbos import DBOS, DBOSClient
from sqlalchemy import Connection, column, exists, func, select, table

from tailorbird_common.observability import metrics, tracing
from tailorbird_common.rpc.errors import explain
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.coordination.runner import POLL_SECONDS
from tailorbird_orchestrator.store import erasures, jobs, queue
from tailorbird_orchestrator.store.jobs import Kind
from tailorbird_orchestrator.store.webhook_tables import deliveries

_log = logging.getLogger(__name__)

_SLOW_SECONDS = 1
_DELETED_AT_ONCE = 5_000
# DBOS's own list would load every column of every workflow, several times a second.
_WORKFLOWS = table("workflow_status", *map(column, ("workflow_uuid", "status", "executor_id"))).c
_EXECUTORS = select(_WORKFLOWS.executor_id).distinct().where(_WORKFLOWS.status == "PENDING")
_FINISHED = select(_WORKFLOWS.workflow_uuid).where(_WORKFLOWS.status == "SUCCESS")
# A workflow's id is its job's, a hyphen and 16 more characters.
_JOB_ID = func.substr(_WORKFLOWS.workflow_uuid, 1, func.length(_WORKFLOWS.workflow_uuid) - 17)
_ERASED_RETRIES = select(_WORKFLOWS.workflow_uuid).where(
    _WORKFLOWS.status == "DELAYED", ~exists().where(deliveries.c.id == _JOB_ID)
)


class Sweeper:
    def __init__(self, backend: Backend, process_id: str, client: DBOSClient) -> None:
        self._database = backend.database
        self._locks = backend.locks
        self._process_id = process_id
        self._client = client
        self._last_erasure = 0

    async def run(self) -> None:
        await asyncio.gather(
            _repeat(self._recover, POLL_SECONDS),
            _repeat(self._enqueue_left, _SLOW_SECONDS),
            _repeat(self._tidy, _SLOW_SECONDS),
        )

    async def _recover(self) -> None:
        others = set(await self._database.read(_executors)) - {self._process_id}
        if dead := await self._locks.free(list(others)):
            await asyncio.to_thread(DBOS.recover_workflows, dead)
            for kind in Kind:
                DBOS.wake_queue(kind.value)

    async def _enqueue_left(self) -> None:
        """What a command or an earlier release made, unless a live process is executing it."""
        left = await self._database.read(jobs.not_enqueued)
        owners = {owner for owner in left.values() if owner}
        alive = owners - set(await self._locks.free(list(owners)))
        for job, owner in left.items():
            if owner not in alive:
                await self._database.write(jobs.submit, job)
        if tracing.has_backend("METRICS"):
            waiting, running = await self._database.read(queue.depth)
            metrics.note_queue(waiting=waiting, running=running)

    async def _tidy(self) -> None:
        """An erased job's workflow finishes by itself, unless it waits to retry a delivery."""
        erasure, unwanted = await self._database.read(_unwanted, self._last_erasure)
        if unwanted:
            await self._client.delete_workflows_async(unwanted[:_DELETED_AT_ONCE])
        if len(unwanted) <= _DELETED_AT_ONCE:
            self._last_erasure = erasure


async def _repeat(sweep: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await sweep()
        except Exception as error:
            _log.warning("%s", explain(error))
        await asyncio.sleep(seconds)


def _executors(db: Connection) -> list[str]:
    return list(db.scalars(_EXECUTORS))


def _unwanted(db: Connection, last_erasure: int) -> tuple[int, list[str]]:
    erasure = erasures.latest(db)
    query = _FINISHED if erasure == last_erasure else _FINISHED.union_all(_ERASED_RETRIES)
    return erasure, list(db.scalars(query))
