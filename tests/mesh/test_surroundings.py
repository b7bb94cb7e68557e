"""What a platform puts round a mesh: a full disk, a pooler, failovers, roles and new replicas."""

import os
import resource
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import httpx
import psycopg
import pytest
import redis
import sqlalchemy as sa
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tailorbird import Client, TailorbirdError, transport
from tailorbird.v1.document_pb2 import Source
from tailorbird.v1.edit_pb2 import DECISION_REJECTED
from tailorbird.v1.run_pb2 import RUN_STATE_RUNNING
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_common.rpc import serving
from tailorbird_common.settings import Settings
from tailorbird_gateway.server import serve_gateway
from tailorbird_orchestrator.account.store_checks import check_redis
from tailorbird_orchestrator.store.connections import SQLITE_FILE
from tailorbird_orchestrator.store.runs import MAX_DEATHS
from tests.support.mesh import assert_whole, create_key, served
from tests.support.model_scripts import honest
from tests.support.servers import (
    closed_port,
    eventually,
    free_port,
    name_server,
    pgbouncer_server,
    redis_process,
)

on_postgres = pytest.mark.parametrize("stores", ["postgres"], indirect=True)

RESUME = """Ana Silva
ana@example.com

Experience
Analyst, Alder Ltd, 2020 - 2024
- Responsible for writing SQL reports for the finance team.
- Built Python scripts that check invoices.

Skills
Excel
"""
JOB = "Data Analyst\nRequirements\n- SQL and Python.\n- Experience with Tableau.\n"


@pytest.fixture(autouse=True)
def quick_health_checks(monkeypatch):
    monkeypatch.setattr(serving, "_HEALTH_CHECK_SECONDS", 0.1)


@pytest.fixture
def sources(tmp_path):
    resume, job = tmp_path / "resume.txt", tmp_path / "job.txt"
    resume.write_text(RESUME)
    job.write_text(JOB)
    return resume, job


@pytest.fixture
def model_may_answer(scripted_model):
    allowed = threading.Event()
    scripted_model.script = lambda request: allowed.wait(120) and honest(request)
    yield allowed
    allowed.set()


def is_healthy(client):
    with transport.open_channel(client.target) as channel:
        health = HealthStub(channel).Check(HealthCheckRequest(), timeout=60)
    return health.status == HealthCheckResponse.SERVING


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.fixture
def disk(stores):
    """While it is `full`, SQLite's file cannot grow, though a row can still change in place."""
    is_full = threading.Event()

    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {1 if is_full.is_set() else 2**30}")

    @contextmanager
    def full():
        path = f"{stores['home']}/{SQLITE_FILE}"
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("CREATE TABLE ballast (content)")
            is_full.set()
            while database.execute("PRAGMA freelist_count").fetchone() != (0,):
                database.execute("INSERT INTO ballast VALUES (zeroblob(3000))")
        yield
        is_full.clear()

    sa.event.listen(sa.Pool, "checkout", limit)
    yield SimpleNamespace(full=full)
    sa.event.remove(sa.Pool, "checkout", limit)


def test_after_a_full_disk_a_command_carries_on_however_often_it_was_tried(
    disk, command, stores, sources, scripted_model, model_may_answer
):
    command.environment |= scripted_model.environment()
    tailor = command.start("tailor", sources[0], "--job", sources[1])
    eventually(lambda: scripted_model.requests)
    resource.prlimit(tailor.pid, resource.RLIMIT_FSIZE, (0, 0))
    model_may_answer.set()
    _, said = tailor.communicate(timeout=120)
    assert tailor.returncode == 1
    assert "disk is full" in said
    assert "Traceback" not in said
    run_id = said.partition("tailorbird runs watch ")[2].strip()

    services = serve_orchestrator(scripted_model.settings(**stores), PRIVATE_PORT, "key")
    with (
        disk.full(),
        in_thread(services) as address,
        Client(address, "key", reconnect_seconds=0) as client,
    ):
        for _ in range(MAX_DEATHS + 1):
            with pytest.raises(TailorbirdError, match="disk is full"):
                client.run(run_id).result()

    events = command.rows("runs", "watch", run_id)
    assert events[-1]["runEnded"]["state"] == "RUN_STATE_SUCCEEDED"


def test_a_server_with_a_full_disk_is_unhealthy_and_keeps_its_runs(
    disk, model_client, sources, scripted_model, model_may_answer, caplog
):
    handle = model_client.start(*sources)
    eventually(lambda: scripted_model.requests)
    with disk.full():
        model_may_answer.set()
        eventually(lambda: "Waiting for room" in caplog.text and not is_healthy(model_client))
        with pytest.raises(TailorbirdError, match="disk is full"):
            model_client.upload(Source(text=RESUME * 100))
        assert handle.get().state == RUN_STATE_RUNNING
    assert handle.result().result.edits
    assert_whole(list(handle.events()))
    assert "next owner" not in caplog.text
    eventually(lambda: is_healthy(model_client))


@on_postgres
def test_everything_goes_through_pgbouncer_in_transaction_mode(stores, sources):
    with pgbouncer_server(stores["database_url"]) as url:
        settings = Settings(**stores | {"database_url": url})
        with served(settings, create_key(settings, "acme")) as client:
            handle = client.start(*sources)
            handle.decide(handle.result().result.edits[0].id, accept=False)
            assert_whole(list(handle.events()))
            # The driver would prepare a statement at its sixth use.
            with ThreadPoolExecutor(8) as threads:
                assert set(threads.map(lambda _: handle.get().id, range(80))) == {handle.id}
            assert is_healthy(client)
        # Nothing of ours stays in a session that the pool gives to others.
        assert {sql(url, "SHOW lock_timeout")[0] for _ in range(3)} == {("0",)}


@on_postgres
def test_a_role_that_cannot_create_tables_uses_those_in_its_schema(command, stores, sources):
    owner, role = stores["database_url"], f"role{os.urandom(8).hex()}"
    in_schema = f"{owner}?options=-csearch_path=app"
    restricted = Settings(**stores | {"database_url": in_schema.replace("tester", role)})
    sql(owner, f"CREATE ROLE {role} LOGIN; CREATE SCHEMA app")
    command.environment["TAILORBIRD_DATABASE_URL"] = restricted.database_url.get_secret_value()
    refused = command("serve", "orchestrator", "--listen", PRIVATE_PORT)
    [sentence] = refused.stderr.splitlines()
    assert refused.returncode
    assert "tailorbird migrate" in sentence

    sql(owner, f"GRANT USAGE ON SCHEMA app TO {role}")
    with pytest.raises(TailorbirdError, match="tailorbird migrate"):
        create_key(restricted, "acme")

    command.environment["TAILORBIRD_DATABASE_URL"] = in_schema
    assert command("migrate").returncode == 0
    key = create_key(Settings(**stores | {"database_url": in_schema}), "acme")
    sql(owner, f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA app TO {role}")
    with served(restricted, key) as client:
        assert client.start(*sources).result().result.edits
        assert is_healthy(client)
    assert sql(owner, "SELECT DISTINCT schemaname FROM pg_stat_user_tables") == [("app",)]


@on_postgres
def test_a_read_only_postgres_is_unhealthy_until_it_takes_writes(client, stores, postgres_url):
    name, server = stores["database_url"].rpartition("/")[2], f"{postgres_url}/postgres"
    sql(server, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    sql(server, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
    eventually(lambda: not is_healthy(client))
    with pytest.raises(TailorbirdError, match="cannot be used just now"):
        client.upload(Source(text=RESUME))
    # Only new connections can write, as after a failover.
    sql(server, f"ALTER DATABASE {name} RESET default_transaction_read_only")
    eventually(lambda: is_healthy(client))


async def test_redis_fails_over_and_the_old_primary_stays_read_only(serve, sources):
    with ExitStack() as stack:
        url = stack.enter_context(redis_process()).url
        client, old = serve(redis_url=url), stack.enter_context(redis.Redis.from_url(url))
        handle = client.start(*sources)
        edit = handle.result().result.edits[0]

        old.replicaof("127.0.0.1", stack.enter_context(closed_port()))
        eventually(lambda: not is_healthy(client))
        assert "read-only" in str(await check_redis(Settings(redis_url=url)))

        # The address passes to a new primary, and the old one keeps the connections that it has.
        old.config_set("port", free_port())
        stack.enter_context(redis_process(url.rpartition(":")[2]))
        new = stack.enter_context(redis.Redis.from_url(url))
        eventually(lambda: is_healthy(client) and new.exists("tailorbird:heartbeat"))
        eventually(lambda: not new.exists("tailorbird:grace"))
        # A review takes the run's lock.
        assert handle.decide(edit.id, accept=False).result.edits[0].decision == DECISION_REJECTED


def test_a_gateway_comes_to_use_an_added_orchestrator(stores, tmp_path, monkeypatch):
    monkeypatch.setattr(transport, "_ORCHESTRATOR_CONNECTION_MS", 500)
    # Each has a store of its own, so that a key's acceptance tells which one answered.
    first, added = Settings(**stores), Settings(home=str(tmp_path / "added"))
    first_key, added_key = (create_key(settings, "acme", "ana") for settings in (first, added))
    with ExitStack() as stack:
        names = stack.enter_context(name_server())
        port = stack.enter_context(served(first, first_key)).target.rpartition(":")[2]
        gateway = serve_gateway(Settings(target=f"{names.url}/mesh.test:{port}"), PRIVATE_PORT)
        stack.enter_context(served(added, added_key, f"127.0.0.2:{port}"))
        address = stack.enter_context(in_thread(gateway))
        http = stack.enter_context(httpx.Client(timeout=60, trust_env=False))

        def signs_in(key):
            return http.post(f"http://{address}/session", content=key).is_success

        assert signs_in(first_key)
        assert not signs_in(added_key)
        names.addresses.append("127.0.0.2")
        eventually(lambda: signs_in(added_key))
        eventually(lambda: signs_in(first_key))
