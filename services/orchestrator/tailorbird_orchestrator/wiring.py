"""Putting an orchestrator together from its settings."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import (
    account_pb2,
    applications_pb2,
    candidates_pb2,
    interviews_pb2,
    letters_pb2,
    orchestrator_pb2,
)
from tailorbird.v1.account_pb2_grpc import add_AccountServiceServicer_to_server
from tailorbird.v1.applications_pb2_grpc import add_ApplicationServiceServicer_to_server
from tailorbird.v1.candidates_pb2_grpc import add_CandidateServiceServicer_to_server
from tailorbird.v1.interviews_pb2_grpc import add_InterviewServiceServicer_to_server
from tailorbird.v1.letters_pb2_grpc import add_LetterServiceServicer_to_server
from tailorbird.v1.orchestrator_pb2_grpc import add_OrchestratorServiceServicer_to_server
from tailorbird_common.loading import load
from tailorbird_common.rpc.serving import Service
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.access.callers import Authenticator
from tailorbird_orchestrator.access.metering import MeteredWorkers
from tailorbird_orchestrator.access.rate_limits import check_limits
from tailorbird_orchestrator.account.retention import enforcing_retention
from tailorbird_orchestrator.account.service import AccountService
from tailorbird_orchestrator.applications.service import ApplicationService
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.coordination.locks import FileLocks, Locks
from tailorbird_orchestrator.coordination.rates import Rates
from tailorbird_orchestrator.coordination.runner import Handler, JobRunner
from tailorbird_orchestrator.coordination.wakeups import Wakeups
from tailorbird_orchestrator.interviewing.owner import execute_turn
from tailorbird_orchestrator.interviewing.service import InterviewService
from tailorbird_orchestrator.letters.service import LetterService
from tailorbird_orchestrator.profiles.service import CandidateService
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tailorbird_orchestrator.service import OrchestratorService
from tailorbird_orchestrator.store.connections import SQLITE_FILE
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.jobs import Kind
from tailorbird_orchestrator.tailoring.owner import execute_run


@asynccontextmanager
async def open_orchestrator(
    settings: Settings, operator_key: str = "", *, resident: bool = False
) -> AsyncIterator[list[Service]]:
    """With an `operator_key`, unless `resident`, it has no engine, and is one command's."""
    is_server = resident or not operator_key
    async with AsyncExitStack() as stack:
        backend = await open_backend(settings, stack)
        await stack.enter_async_context(enforcing_retention(backend))
        handlers: dict[Kind, Handler] = {
            Kind.RUN: partial(execute_run, backend, waits_for_workers=is_server),
            Kind.TURN: partial(execute_turn, backend),
        }
        runner = await stack.enter_async_context(JobRunner(backend, handlers).running())
        if is_server:
            engine = load(f"{__package__}.coordination.engine")
            await stack.enter_async_context(engine.running(backend, runner))
        lifecycle = Lifecycle(backend, runner)
        tailoring = OrchestratorService(backend, lifecycle)
        interviews = InterviewService(backend, lifecycle, runner)
        faces = {
            orchestrator_pb2: partial(add_OrchestratorServiceServicer_to_server, tailoring),
            interviews_pb2: partial(add_InterviewServiceServicer_to_server, interviews),
            account_pb2: partial(add_AccountServiceServicer_to_server, AccountService(backend)),
            candidates_pb2: partial(
                add_CandidateServiceServicer_to_server, CandidateService(backend, lifecycle)
            ),
            applications_pb2: partial(
                add_ApplicationServiceServicer_to_server, ApplicationService(backend, lifecycle)
            ),
            letters_pb2: partial(
                add_LetterServiceServicer_to_server, LetterService(backend, lifecycle)
            ),
        }
        admit = Authenticator(backend.database, operator_key).admit
        yield [
            Service(api.DESCRIPTOR, add, admit, backend.is_healthy, partial(check_limits, backend))
            for api, add in faces.items()
        ]


async def open_backend(settings: Settings, stack: AsyncExitStack) -> Backend:
    if not (settings.database_url and settings.redis_url):
        make_home(settings.home)
    database = Database(settings)
    stack.callback(database.close)
    await database.migrate()
    workers = MeteredWorkers(settings, database)
    stack.push_async_callback(workers.close)
    return Backend(settings, database, workers, *await _open_coordination(settings, stack))


async def _open_coordination(
    settings: Settings, stack: AsyncExitStack
) -> tuple[Locks, Wakeups, Rates]:
    if not settings.redis_url:
        return FileLocks(settings.home / "locks"), Wakeups(), Rates()
    from tailorbird_orchestrator.coordination.redis import coordinating

    return await stack.enter_async_context(coordinating(settings.redis_url.get_secret_value()))


def make_home(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / "locks").mkdir(exist_ok=True)
        # Private even in a folder that is not. SQLite gives its side files the same mode.
        (home / SQLITE_FILE).touch(mode=0o600)
    except OSError as error:
        message = f"TAILORBIRD_HOME, {home}, cannot be used: {str(error.strerror).lower()}."
        raise TailorbirdError(Reason.BAD_SETTING, message) from None
