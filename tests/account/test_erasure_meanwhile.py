"""A call that is under way when its user is erased stores nothing; a later one works."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tailorbird import Reason
from tailorbird.v1.account_pb2 import DeleteUserRequest
from tailorbird.v1.interviews_pb2 import Intake
from tailorbird_orchestrator import wiring
from tailorbird_orchestrator.store import documents
from tests.account.belongings import UPLOAD, refused, rows_by_table, start_interview, words_on_disk
from tests.account.test_races import BLOCKED
from tests.support.mesh import JOB, RESUME
from tests.support.model_scripts import honest
from tests.support.scripted_model import Reply
from tests.support.servers import eventually

FILES = Intake(resume={"text": RESUME.read_text()}, job={"text": JOB.read_text()})
CALLS = {
    "CreateDocument": lambda client: client.upload(UPLOAD),
    "CreateRun": lambda client: client.start(RESUME, JOB),
    "StartInterview": lambda client: start_interview(client, FILES),
}


def erase(client):
    client.call(client.account_rpc.DeleteUser, DeleteUserRequest())


def assert_nothing_left(stores):
    assert not any(rows_by_table(stores, "default").values())
    assert not words_on_disk(stores)


@pytest.mark.both_stores
def test_an_interview_whose_files_are_being_read_is_not_stored(
    model_client, serve, scripted_model, stores
):
    other_replica = serve()
    scripted_model.script = lambda request: Reply(honest(request), delay=120)
    with ThreadPoolExecutor() as pool:
        starting = pool.submit(start_interview, model_client, FILES)
        eventually(lambda: scripted_model.requests)
        erase(other_replica)
        scripted_model.released.set()
        with refused(Reason.WRONG_STATE):
            starting.result()
    assert_nothing_left(stores)
    assert start_interview(other_replica, FILES).is_waiting


@pytest.mark.both_stores
def test_any_call_that_began_before_is_refused_but_not_another_users(
    serve, connect, api_key, stores, monkeypatch
):
    begun, erased = [], threading.Event()

    async def hold(backend, method, request):
        if method in CALLS:
            begun.append(method)
            while not erased.is_set():  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    monkeypatch.setattr(wiring, "check_limits", hold)
    client = serve()
    with ThreadPoolExecutor(len(CALLS) + 1) as pool:
        calls = [pool.submit(call, client) for call in CALLS.values()]
        others = pool.submit(connect(client, api_key, "bo").upload, "Bo Other")
        eventually(lambda: len(begun) > len(CALLS))
        erase(client)
        erased.set()
        for call in calls:
            with refused(Reason.WRONG_STATE):
                call.result()
    assert others.result().id
    assert_nothing_left(stores)
    for call in CALLS.values():
        call(client)


@pytest.mark.parametrize("stores", ["postgres"], indirect=True)
def test_an_erasure_waits_for_a_write_that_has_passed_the_check(client, stores, monkeypatch):
    writing, go_on, add = threading.Event(), threading.Event(), documents.add

    def slow_add(*given, **named):
        writing.set()
        go_on.wait(60)
        return add(*given, **named)

    monkeypatch.setattr(documents, "add", slow_add)
    with ThreadPoolExecutor() as pool, psycopg.connect(stores["database_url"]) as db:
        uploading = pool.submit(client.upload, UPLOAD)
        assert writing.wait(60)
        erasing = pool.submit(erase, client)
        eventually(lambda: db.execute(BLOCKED).rowcount)
        go_on.set()
        uploading.result()
        erasing.result()
    assert_nothing_left(stores)
