"""DBOS, which holds a server's queues and hands it each job. A command never imports this.

A job is a workflow with no steps, as LangGraph keeps its progress and the epoch guards its writes.
DBOS is given only random ids and a digest of the tenant's name. It is one to a process.
"""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import cache, partial

from dbos import DBOS, DBOSClient, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions
from dbos import error as dbos_error
from sqlalchemy import Connection, Engine

from tailorbird_common.background import in_background
from tailorbird_common.rpc.errors import explain
from tailorbird_common.settings import Settings
from tailorbird_common.web.guard import public_client
from tailorbird_orchestrator.account.webhooks import deliver
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.coordination.runner import JobRunner
from tailorbird_orchestrator.coordination.sweeps import Sweeper
from tailorbird_orchestrator.store import jobs
from tailorbird_orchestrator.store.database import Database, after_commit, current_schema
from tailorbird_orchestrator.store.jobs import Job, Kind
from tailorbird_orchestrator.store.names import digest, new_id

_log = logging.getLogger(__name__)

RUNS_AT_ONCE = 256
# The rest of a replica's room is kept for other tenants.
RUNS_OF_ONE_TENANT = 224
_DELIVERIES_AT_ONCE = 64
_DELIVERIES_OF_ONE_TENANT = 16
_APPLICATION = "tailorbird"
_WORKFLOW = "job"
_RETRY_SECONDS = 1

# DBOS would print its own lines, and not as JSON, unless it finds a handler.
logging.getLogger("dbos").addHandler(logging.NullHandler())
# A frozen owner that wakes looks for a workflow that another has finished, which is no fault.
logging.getLogger("dbos").addFilter(
    lambda record: (
        not (record.exc_info and record.exc_info[0] is dbos_error.DBOSNonExistentWorkflowError)
    )
)


async def migrate(database: Database) -> None:
    """Create or upgrade DBOS's tables, beside ours."""
    with database.engine_pool() as pool:
        await _migrate(database, await _config(database, pool, new_id()))


@asynccontextmanager
async def running(backend: Backend, runner: JobRunner) -> AsyncIterator[None]:
    database = backend.database
    async with AsyncExitStack() as stack:
        pool = stack.enter_context(database.engine_pool())
        config = await _config(database, pool, runner.id)
        await _migrate(database, config)
        client = DBOSClient(
            system_database_engine=pool,
            dbos_system_schema=config["dbos_system_schema"],
            serializer=DBOSPortableJSONSerializer(),
            application_name=_APPLICATION,
            lazy=True,
            retry_connection_errors=False,
        )
        # Before the launch, or DBOS would take a second to notice them.
        await database.outside_transaction(partial(_register_queues, client, backend.settings))
        stack.enter_context(database.enqueuing(partial(_enqueue, client)))
        runner.has_engine = True
        http_client = cache(partial(public_client, backend.settings.webhook_private_networks))

        async def execute(job: Job) -> None:
            if job.kind == Kind.DELIVERY:
                # Loading the certificate authorities would hold up the event loop.
                await deliver(database.patient(), await asyncio.to_thread(http_client), job.id)
            elif not await runner.execute(job):
                await database.write(jobs.withdraw, job)

        _register_workflow(execute)
        stack.push_async_callback(asyncio.to_thread, _shut_down)
        await database.outside_transaction(partial(_launch, config, list(Kind)))
        await stack.enter_async_context(in_background(Sweeper(backend, runner.id, client).run()))
        yield


async def _config(database: Database, pool: Engine, executor_id: str) -> DBOSConfig:
    return DBOSConfig(
        name=_APPLICATION,
        system_database_engine=pool,
        dbos_system_schema=await database.read(current_schema),
        executor_id=executor_id,
        # By default it is a hash of the code, and an upgrade would strand the jobs.
        application_version="1",
        # The default is pickle.
        serializer=DBOSPortableJSONSerializer(),
        # A pooler such as PgBouncer keeps no session to listen on.
        use_listen_notify=False,
        # No notification is used, but a shutdown waits for this interval.
        notification_listener_polling_interval_sec=0.05,
        max_executor_threads=8,
        log_level="WARNING",
    )


async def _migrate(database: Database, config: DBOSConfig) -> None:
    """By a launch with no queue, as `DBOS.migrate` would not connect as PgBouncer needs."""
    try:
        await database.outside_transaction(partial(_launch, config, []))
    finally:
        await asyncio.to_thread(_shut_down)


def _launch(config: DBOSConfig, queues: list[str]) -> None:
    """Off our event loop, which DBOS would otherwise adopt, and replace its thread pool."""
    DBOS(config=config)
    DBOS.listen_queues(queues)
    DBOS.launch()


def _shut_down() -> None:
    """DBOS logs each workflow that it cuts off as a fault, though the next replica recovers it."""
    logging.getLogger("dbos").setLevel(logging.CRITICAL)
    DBOS.destroy(destroy_registry=True)


def _register_queues(client: DBOSClient, settings: Settings) -> None:
    for kind, at_once, of_one_tenant in (
        (Kind.RUN, RUNS_AT_ONCE, RUNS_OF_ONE_TENANT),
        (Kind.TURN, settings.interview_turns, settings.interview_turns),
        (Kind.DELIVERY, _DELIVERIES_AT_ONCE, _DELIVERIES_OF_ONE_TENANT),
    ):
        client.register_queue(
            kind.value,
            worker_concurrency=at_once,
            partition_worker_concurrency=of_one_tenant,
        )


def _register_workflow(execute: Callable[[Job], Coroutine[None, None, None]]) -> None:
    loop = asyncio.get_running_loop()

    async def persist(job: Job) -> None:
        """No error reaches DBOS, which would store its text and drop the job."""
        while True:
            try:
                return await execute(job)
            except Exception as error:
                _log.warning("Job %s is left for its next owner: %s", job.id, explain(error))
            await asyncio.sleep(_RETRY_SECONDS)

    # DBOS's own limit would also fail the jobs that died beside a fatal one. Ours does not.
    @DBOS.workflow(name=_WORKFLOW, max_recovery_attempts=None)
    async def workflow(kind: str, job_id: str) -> None:
        job = Job(Kind(kind), job_id)
        if task := asyncio.current_task():
            # Its place is free by then.
            task.add_done_callback(lambda _: _wake(job.kind))
        submit = partial(asyncio.run_coroutine_threadsafe, persist(job), loop)
        await asyncio.wrap_future(contextvars.Context().run(submit))


def _enqueue(
    client: DBOSClient, db: Connection, job: Job, tenant: str, delay_seconds: float
) -> None:
    options = EnqueueOptions(
        workflow_name=_WORKFLOW,
        workflow_id=f"{job.id}-{new_id()}",
        queue_name=job.kind.value,
        queue_partition_key=digest(tenant),
    )
    if delay_seconds:
        options["delay_seconds"] = delay_seconds
    client.enqueue_in_transaction(db, options, job.kind.value, job.id)
    after_commit(db, partial(_wake, job.kind))


def _wake(kind: Kind) -> None:
    # It raises while DBOS is starting or stopping, and a poll then finds the job.
    with suppress(dbos_error.DBOSException):
        DBOS.wake_queue(kind.value)
