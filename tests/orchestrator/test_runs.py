"""The runs API, over real gRPC, on both stores."""

import random
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from pypdf import PdfWriter

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.sources import MAX_FILE_BYTES, to_source
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1 import run_pb2
from tailorbird.v1.document_pb2 import File, Source
from tailorbird_common.settings import Settings
from tests.support.mesh import JOB, OTHER_TRADE, RESUME, assert_whole, create_key
from tests.support.scripted_model import Reply
from tests.support.servers import eventually

pytestmark = pytest.mark.both_stores


def reason_of(call, *arguments, **options):
    with pytest.raises(TailorbirdError) as raised:
        call(*arguments, **options)
    return raised.value.reason


def test_one_call_creates_and_watches_and_a_watch_starts_anywhere(client):
    request = api.TailorRequest(run={"resume": to_source(RESUME), "job": to_source(JOB)})
    events = list(client.stream(client.rpc.Tailor, request))
    assert_whole(events)
    ended = events[-1].run_ended
    assert ended.state == run_pb2.RUN_STATE_SUCCEEDED
    assert ended.candidate == "Priya Raman"
    assert ended.score_after > ended.score_before
    handle = client.run(ended.id)
    assert list(handle.events()) == events
    assert list(handle.events(after=5)) == events[5:]
    assert list(handle.events(after=len(events))) == []


def test_a_repeated_request_id_gives_one_run_even_in_a_race(client):
    with ThreadPoolExecutor(6) as pool:
        ids = set(pool.map(lambda _: client.start(RESUME, JOB, request_id="once").id, range(6)))
    assert [run.id for run in client.runs()] == list(ids)
    assert_whole(list(client.run(*ids).events()))
    assert (
        reason_of(client.start, RESUME, OTHER_TRADE, request_id="once") == Reason.REQUEST_ID_REUSED
    )


def test_runs_are_listed_in_pages_the_newest_first(client):
    ids = [client.start(RESUME, JOB).id for _ in range(5)]
    first = client.call(client.rpc.ListRuns, api.ListRunsRequest(page_size=2))
    assert [run.id for run in first.runs] == ids[:2:-1]
    assert [run.id for run in client.runs(page_size=2)] == ids[::-1]
    bad_token = api.ListRunsRequest(page_token="next")
    assert reason_of(client.call, client.rpc.ListRuns, bad_token) == Reason.BAD_REQUEST


def test_an_uploaded_document_is_used_again_by_id_and_outlives_its_runs(client):
    document = client.upload(RESUME)
    deletion = api.DeleteDocumentRequest(document_id=document.id)
    for job in (JOB, OTHER_TRADE):
        handle = client.start(document, job)
        assert handle.result().candidate == "Priya Raman"
        assert reason_of(client.call, client.rpc.DeleteDocument, deletion) == Reason.WRONG_STATE
        handle.delete()
    client.call(client.rpc.DeleteDocument, deletion)
    assert reason_of(client.start, document, JOB) == Reason.NOT_FOUND


def test_a_runs_own_files_go_with_the_last_run_that_uses_them(client):
    first = client.start(RESUME, JOB).result()
    second = client.start(first.resume, OTHER_TRADE)
    client.run(first.id).delete()
    assert reason_of(client.run(first.id).get) == Reason.NOT_FOUND
    assert reason_of(client.start, RESUME, first.job) == Reason.NOT_FOUND
    assert second.result().candidate == "Priya Raman"
    second.delete()
    assert reason_of(client.start, first.resume, JOB) == Reason.NOT_FOUND


def test_cancelling_stops_a_run_that_waits_on_the_model(model_client, scripted_model):
    scripted_model.reply_in_turn(Reply(delay=120))
    handle = model_client.start(RESUME, JOB)
    eventually(lambda: scripted_model.requests)
    assert reason_of(handle.export, "pdf") == Reason.WRONG_STATE
    assert handle.cancel().state == run_pb2.RUN_STATE_CANCELLED
    scripted_model.released.set()
    events = list(handle.events())
    assert_whole(events)
    assert reason_of(handle.result) == Reason.CANCELLED
    assert handle.cancel() == events[-1].run_ended


def test_cancelling_a_finished_run_changes_nothing(client):
    handle = client.start(RESUME, JOB)
    handle.result()
    assert handle.cancel().state == run_pb2.RUN_STATE_SUCCEEDED


def test_deleting_a_live_run_ends_its_watch(model_client, scripted_model):
    scripted_model.reply_in_turn(Reply(delay=120))
    handle = model_client.start(RESUME, JOB)
    events = handle.events()
    next(events)
    handle.delete()
    assert reason_of(list, events) == Reason.NOT_FOUND
    assert list(model_client.runs()) == []


def test_a_19_mb_upload_is_tailored_and_a_larger_one_refused(client):
    small = client.start(RESUME, JOB)
    small.result()
    pdf = PdfWriter(clone_from=BytesIO(small.export("pdf").file.content))
    pdf.add_attachment("portfolio.bin", random.Random(0).randbytes(19 * 1024 * 1024))
    pdf.write(content := BytesIO())
    large = Source(file=File(name="large.pdf", content=content.getvalue()))
    handle = client.start(large, JOB)
    assert handle.result().resume.size_bytes > 19 * 1024 * 1024
    assert b"Lakeshore Grocers" in handle.export("txt").file.content
    assert sum(event.ByteSize() for event in handle.events()) < 200_000

    large.file.content += bytes(MAX_FILE_BYTES - len(large.file.content) + 1)
    assert reason_of(client.start, large, JOB) == Reason.FILE_TOO_LARGE


def test_a_bad_file_fails_the_run_with_its_name(client):
    handle = client.start(Source(file=File(name="cv.pdf", content=b"%PDF-1.7 and no more")), JOB)
    with pytest.raises(TailorbirdError, match=r"cv\.pdf") as raised:
        handle.result()
    assert raised.value.reason == Reason.FILE_UNREADABLE
    assert_whole(list(handle.events()))


def test_bad_requests_are_refused(client):
    assert reason_of(client.start, Source(), JOB) == Reason.BAD_REQUEST
    assert reason_of(client.start, RESUME, "") == Reason.FILE_EMPTY
    assert reason_of(client.run("no\0such").get) == Reason.NOT_FOUND
    assert list(client.runs()) == []


def test_nothing_is_shared_between_users_or_tenants(client, stores, api_key):
    run = client.start(RESUME, JOB, request_id="same").result()
    strangers = [
        Client(client.target, api_key, user="colleague"),
        Client(client.target, create_key(Settings(**stores), "rival")),
        Client(client.target, create_key(Settings(**stores), "acme", "bound"), user="default"),
    ]
    for stranger in strangers:
        handle = stranger.run(run.id)
        for call in (handle.get, handle.cancel, handle.delete, lambda h=handle: h.export("md")):
            assert reason_of(call) == Reason.NOT_FOUND
        assert reason_of(list, handle.events()) == Reason.NOT_FOUND
        assert reason_of(stranger.start, run.resume, JOB) == Reason.NOT_FOUND
        assert list(stranger.runs()) == []
        assert stranger.start(RESUME, JOB, request_id="same").id != run.id
    assert client.run(run.id).get() == run
