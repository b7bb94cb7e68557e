"""Deleting, exporting and letting go of what is stored for a user."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PurePosixPath

import pytest

from tailorbird import Reason
from tailorbird.v1.account_pb2 import DeleteUserRequest
from tailorbird.v1.document_pb2 import File, Source
from tailorbird.v1.interviews_pb2 import GetMemoryRequest, Intake
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.account import archive
from tailorbird_orchestrator.account.retention import delete_expired
from tailorbird_orchestrator.account.tables import user_tables, wholes
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.schema import metadata
from tests.account.belongings import (
    ANSWER,
    PRIVATE_WORDS,
    REPLY,
    UPLOAD,
    export_user,
    refused,
    rows_by_table,
    start_interview,
    start_stalled_run,
    store_one_of_everything,
    words_on_disk,
)
from tests.support.interviews import sit_to_the_end
from tests.support.mesh import JOB, RESUME
from tests.support.scripted_model import Reply
from tests.support.servers import eventually


def delete_user(client, **subject):
    return client.call(client.account_rpc.DeleteUser, DeleteUserRequest(subject=subject)).rows


def tables_in_use(stores, user="default"):
    return {name for name, count in rows_by_table(stores, user).items() if count}


def test_every_table_says_whose_its_rows_are(stores, api_key):
    assert user_tables() == metadata.sorted_tables
    assert set(rows_by_table(stores, "")) == set(metadata.tables)
    assert {table.name for table in wholes() if "create_micros" not in table.c} == {"documents"}


@pytest.mark.both_stores
def test_a_user_is_exported_whole_and_then_deleted_whole(
    stores, client, api_key, new_key, connect, monkeypatch
):
    ann = connect(client, new_key("acme", "ann"))
    store_one_of_everything(ann)
    bobs = connect(client, api_key, "bob").upload("Bob Bystander")
    before = {name: count for name, count in rows_by_table(stores, "ann").items() if count}
    assert set(before) >= {"runs", "events", "answers", "recollections", "checkpoint_threads"}

    monkeypatch.setattr(archive, "_ROWS_AT_ONCE", 3)
    zipped = export_user(ann)
    files = {name: zipped.read(name) for name in zipped.namelist()}
    rows = {name[:-6]: files[name].splitlines() for name in files if name.endswith(".jsonl")}
    assert {name: len(set(lines)) for name, lines in rows.items()} == before
    assert json.loads(rows["answers"][0])["answer"]["answer"]["text"] == ANSWER
    assert "digest" not in json.loads(rows["api_keys"][0])
    assert {RESUME.read_bytes(), JOB.read_bytes(), UPLOAD.encode()} <= set(files.values())
    assert REPLY.encode() in files["interview_remarks.jsonl"]
    assert b"Bystander" not in b"".join(files.values())

    assert delete_user(client, user="ann")["runs"] == 1
    assert not tables_in_use(stores, "ann")
    with refused(Reason.KEY_REJECTED):
        list(ann.runs())
    assert connect(client, api_key, "bob").start(bobs, JOB)


def test_sqlites_files_no_longer_hold_a_deleted_users_text(stores, client):
    store_one_of_everything(client)
    assert words_on_disk(stores) == set(PRIVATE_WORDS)
    delete_user(client)
    assert words_on_disk(stores) == set()


def test_a_deleted_run_takes_its_files_and_interviews_off_the_disk(stores, client):
    run = client.start(RESUME, JOB)
    start_interview(client, Intake(run_id=run.result().id)).answer(REPLY)
    run.delete()
    assert not tables_in_use(stores)
    assert words_on_disk(stores) == set()


@pytest.mark.both_stores
@pytest.mark.parametrize("what", ["run", "user"])
def test_work_under_way_writes_nothing_back(stores, model_client, scripted_model, what):
    run = start_stalled_run(model_client, scripted_model)
    events = run.events()
    next(events)
    run.delete() if what == "run" else delete_user(model_client)
    scripted_model.released.set()
    with refused(Reason.NOT_FOUND):
        list(events)
    # The deleted run's owner has had all the time that a whole new run takes.
    later = model_client.start(RESUME, JOB)
    later.result()
    later.delete()
    assert not tables_in_use(stores)


@pytest.mark.both_stores
def test_an_answer_that_is_being_graded_leaves_no_memory(stores, model_client, scripted_model):
    scripted_model.script = lambda request: "No JSON here."
    intake = Intake(resume={"text": RESUME.read_text()})
    interview, asked = start_interview(model_client, intake), len(scripted_model.requests)
    scripted_model.script = lambda request: Reply("No JSON here.", delay=120)
    with ThreadPoolExecutor(1) as thread:
        answering = thread.submit(interview.answer, REPLY)
        eventually(lambda: len(scripted_model.requests) > asked)
        delete_user(model_client)
        scripted_model.released.set()
        with refused(Reason.NOT_FOUND):
            answering.result()
    later = sit_to_the_end(start_interview(model_client, intake))
    remembered = model_client.call(model_client.interview_rpc.GetMemory, GetMemoryRequest())
    assert [one.interview_id for one in remembered.recollections] == [later.id]
    assert rows_by_table(stores, "default")["interviews"] == 1


@pytest.mark.parametrize("stores", ["postgres"], indirect=True)
def test_a_user_can_be_deleted_while_they_create_runs(stores, client):
    with ThreadPoolExecutor(2) as threads:
        starts = [threads.submit(client.start, f"{UPLOAD} {n}", JOB) for n in range(30)]
        while not all(start.done() for start in starts):
            delete_user(client)
    for start in starts:
        assert not start.exception() or start.exception().reason == Reason.WRONG_STATE
    delete_user(client)
    assert not tables_in_use(stores)


def test_deleting_a_free_user_gives_them_no_fresh_quota(serve):
    client = serve(plan="free")
    client.start(RESUME, JOB).result()
    delete_user(client)
    with refused(Reason.QUOTA_SPENT):
        client.start(RESUME, JOB)


def test_a_mistyped_user_is_not_reported_as_deleted_or_exported(operator):
    for act in (delete_user, export_user):
        with refused(Reason.NOT_FOUND):
            act(operator, tenant="acme", user="nobody")
        with refused(Reason.BAD_REQUEST):
            act(operator, tenant="acme")
    assert delete_user(operator) == {}
    assert export_user(operator).namelist() == ["user.json"]


def test_a_files_name_cannot_lead_out_of_the_archive(client):
    names = ["../../cv.pdf", "C:\\Users\\a\\cv.docx", "..", "简历" * 200 + ".md", "a\0b"]
    for number, name in enumerate(names):
        client.upload(Source(file=File(name=name, content=bytes([number + 1]))))
    paths = [PurePosixPath(name) for name in export_user(client).namelist() if "/" in name]
    assert len(paths) == len(names)
    assert all(len(path.parts) == 3 and len(path.name.encode()) < 255 for path in paths)
    assert {"cv.pdf", "cv.docx"} <= {path.name for path in paths}


@pytest.mark.both_stores
async def test_retention_takes_what_is_old_and_leaves_the_rest(stores, client):
    old = store_one_of_everything(client)
    cutoff = time.time()
    new = client.start(Source(document_id=old.document_id), JOB)
    with closing(Database(Settings(**stores))) as database:
        await delete_expired(database, cutoff)
        left = rows_by_table(stores, "default")
        assert [run.id for run in client.runs()] == [new.id]
        assert (left["documents"], left["answers"], left["interviews"]) == (2, 0, 0)
        await delete_expired(database, time.time())
    assert not tables_in_use(stores)
    assert not list(client.runs()), "keys are kept"


def test_a_server_enforces_its_retention_period(stores, serve):
    serve(retention_days=1 / 86_400).upload(UPLOAD)
    eventually(lambda: not tables_in_use(stores))
