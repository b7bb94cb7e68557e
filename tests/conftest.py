import os
import shutil
import signal
import threading
import uuid
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

import psycopg
import pytest
import redis

from tailorbird_common.observability.telemetry import start_tracing
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.coordination import engine
from tests.support.mesh import Command, create_key, served
from tests.support.scripted_model import ScriptedModel
from tests.support.servers import postgres_server, redis_server

# Tests never reach the model, stores or collector that a developer's shell names.
for name in list(os.environ):
    if name.startswith(("TAILORBIRD_", "OPENAI_", "OTEL_")):
        del os.environ[name]

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
start_tracing("tests")


@asynccontextmanager
async def engine_if_free(backend, runner, running=engine.running, in_use=threading.Lock()):  # noqa: B008
    """DBOS is one to a process. A test's further servers run their own jobs, as a command does."""
    if not in_use.acquire(blocking=False):
        yield
        return
    try:
        async with running(backend, runner):
            yield
    finally:
        in_use.release()


engine.running = engine_if_free


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores"):
        metafunc.parametrize("stores", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def scripted_model():
    model = ScriptedModel()
    yield model
    model.close()


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def redis_url():
    with redis_server() as url:
        yield url


@pytest.fixture
def stores(request, tmp_path):
    """The settings of empty stores: SQLite, or with `both_stores` also Postgres and Redis."""
    chosen = {"home": str(tmp_path / "home")}
    if getattr(request, "param", "sqlite") == "postgres":
        server, database = request.getfixturevalue("postgres_url"), f"t{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {database}")
        chosen["database_url"] = f"{server}/{database}"
        chosen["redis_url"] = request.getfixturevalue("redis_url")
        redis.Redis.from_url(chosen["redis_url"]).flushall()
    return chosen


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """A home with all its tables, and its key. A copy is quicker than migrating in each test."""
    settings = Settings(home=tmp_path_factory.mktemp("migrated") / "home")
    key = create_key(settings, "acme")
    with served(settings, key):
        pass
    return settings.home, key


@pytest.fixture
def api_key(stores, migrated_home):
    if "database_url" in stores or Path(stores["home"]).exists():
        return create_key(Settings(**stores), "acme")
    home, key = migrated_home
    shutil.copytree(home, stores["home"])
    return key


@pytest.fixture
def serve(stores, api_key):
    """Starts all the services with some settings changed, and gives a client."""
    with ExitStack() as stack:
        yield lambda **changes: stack.enter_context(served(Settings(**stores, **changes), api_key))


@pytest.fixture
def client(serve):
    return serve()


@pytest.fixture
def model_client(serve, scripted_model):
    """A client of services that use the scripted model."""
    return serve(model="scripted", openai_base_url=scripted_model.url)


@pytest.fixture
def command(stores, tmp_path):
    environment = {f"TAILORBIRD_{name.upper()}": value for name, value in stores.items()}
    with Command(tmp_path, environment) as runner:
        yield runner
