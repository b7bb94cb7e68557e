"""Work is bounded, stops when its caller leaves, and leaves room for other tenants."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import grpc
import pytest

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.transport import call_metadata
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1 import scorer_pb2, scorer_pb2_grpc
from tailorbird.v1.document_pb2 import File, Source
from tailorbird_common import limits
from tailorbird_common.background import in_background
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.rpc import computing
from tailorbird_common.rpc.admission import admit_to_worker
from tailorbird_common.rpc.computing import compute, current_tenant, give_way
from tailorbird_common.rpc.serving import Service, serving
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.coordination import worker_call
from tailorbird_parser.reading.formats import is_short_text
from tailorbird_scorer import service as scorer_service
from tailorbird_scorer.posting import analyze_posting
from tailorbird_scorer.posting.tagger.model import load_tagger
from tests.mesh.test_scaling import NamedScorer, caller_of, stack, until  # noqa: F401
from tests.support.mesh import JOB, RESUME, create_key
from tests.support.servers import eventually

REPEATED = "Python and SQL, "


def resume_of(bullets):
    opening = "# Ana Tester\n## Experience\n### Analyst, Acme Inc.\nMar 2015 - Jun 2024\n"
    return opening + "".join(f"- {bullet}\n" for bullet in bullets)


def refusal(call, *arguments):
    with pytest.raises(TailorbirdError) as raised:
        call(*arguments)
    assert raised.value.code == grpc.StatusCode.INVALID_ARGUMENT
    return raised.value.message


def test_long_documents_are_read_and_longer_ones_are_refused_by_the_limit(client, monkeypatch):
    def read_job(text):
        return client.call(client.rpc.ReadJob, api.ReadJobRequest(job=Source(text=text))).job

    def tailor(bullets):
        return client.start(resume_of(bullets), JOB).result()

    assert [each.name for each in read_job(REPEATED * 1_250).requirements] == ["Python", "SQL"]
    assert "characters, and the limit is 100,000" in refusal(read_job, REPEATED * 6_300)
    bullets = [f"Wrote report {number} in SQL." for number in range(2_000)]
    assert tailor(bullets[:750]).score_after > 0
    assert "2,004 lines, and the limit is 2,000" in refusal(tailor, bullets)
    assert "in one line, and the limit is 10,000" in refusal(tailor, [REPEATED * 700])
    monkeypatch.setattr(limits, "MAX_REQUIREMENTS", 5)
    assert "requirements, and the limit is 5" in refusal(read_job, JOB.read_text())


def test_a_request_past_a_limit_is_refused_and_nothing_of_it_is_stored(client):
    file = File(name="n" * 9_000_000, content=RESUME.read_bytes())
    assert "the limit is 1,000" in refusal(client.start, Source(file=file), JOB)
    assert "the limit is 4,000" in refusal(client.start, RESUME, Source(text="a", link="l" * 4_001))
    assert "lone surrogate" in refusal(client.start, "Ana \ud83d", JOB)
    valid = api.GetRunRequest(run_id="???").SerializeToString()
    with grpc.insecure_channel(client.target) as channel:
        raw = channel.unary_unary("/tailorbird.v1.OrchestratorService/GetRun")
        assert "UTF-8" in refusal(client.call, raw, valid.replace(b"???", b"\xed\xa0\xbd"))
    long_resume = {"header": [{"text": "a" * 10_001}]}
    for method, request, limit in (
        (client.rpc.Verify, api.VerifyRequest(claims=[{}] * 10_001), "10,000"),
        (client.rpc.Verify, api.VerifyRequest(claims=[{"evidence": ["a" * 100_001]}]), "100,000"),
        (client.rpc.Compare, api.CompareRequest(resumes=[long_resume], jobs=[{}]), "10,000"),
        (client.rpc.Compare, api.CompareRequest(jobs=[{"requirements": [{}] * 501}]), "500"),
    ):
        assert refusal(list, client.stream(method, request)).endswith(f"the limit is {limit}.")
    assert not client.call(client.rpc.ListRuns, api.ListRunsRequest()).runs


def test_a_decision_must_say_one_thing_and_only_undo_takes_one_back(client):
    handle = client.start(RESUME, JOB)
    edit_id = handle.result().result.applied_edit_ids[0]

    def decide(**said):
        request = api.DecideEditsRequest(run_id=handle.id, decisions=[{"edit_id": edit_id, **said}])
        return client.call(client.rpc.DecideEdits, request)

    decide(decision="DECISION_REJECTED")
    assert "undo" in refusal(decide)
    assert "undo" in refusal(partial(decide, decision="DECISION_ACCEPTED", undo=True))
    assert "typed_text" in refusal(partial(decide, decision="DECISION_ACCEPTED", typed_text="Mine"))
    assert edit_id not in handle.get().result.applied_edit_ids
    assert edit_id in decide(undo=True).result.applied_edit_ids


@pytest.mark.parametrize("has_deadline", [False, True])
def test_six_long_calls_hold_up_no_other_tenant_and_stop_when_they_are_left(
    client, stores, api_key, monkeypatch, has_deadline
):
    other_key, tagger = create_key(Settings(**stores), "other"), load_tagger()
    session, may_go_on, blocks, started, ended = tagger._session, threading.Event(), [], [], []
    load_vocabulary()

    def run_block(outputs, inputs):
        if len(inputs["ids"]) > 10:
            blocks.append(inputs)
            may_go_on.wait(60)
        return session.run(outputs, inputs)

    def analyze(name, text):
        started.append(text)
        try:
            return analyze_posting(name, text)
        except asyncio.CancelledError:
            ended.append(text)
            raise

    monkeypatch.setattr(tagger, "_session", SimpleNamespace(run=run_block))
    monkeypatch.setattr(scorer_service, "analyze_posting", analyze)
    request = api.ReadJobRequest(job=Source(text=REPEATED * 5_000))
    options = {"metadata": call_metadata(api_key), "timeout": 10 if has_deadline else None}
    calls = [client.rpc.ReadJob.future(request, **options) for _ in range(6)]
    try:
        eventually(lambda: blocks)
        with Client(client.target, other_key) as other:
            usual = api.ReadJobRequest(job=Source(text=JOB.read_text()))
            assert other.call(other.rpc.ReadJob, usual).job.requirements
        for call in calls:
            assert call.exception() if has_deadline else call.cancel()
        # All but the other tenant's call, and the one in the middle of a block.
        eventually(lambda: len(ended) == len(started) - 2)
    finally:
        may_go_on.set()
    eventually(lambda: len(ended) == len(started) - 1)
    # Each posting has about a dozen.
    assert len(blocks) < 5


async def as_tenant(name, call):
    current_tenant.set(name)
    return await call()


async def test_a_busy_tenant_pauses_while_one_that_was_idle_computes(monkeypatch):
    monkeypatch.setattr(computing, "_HEAD_START_SECONDS", 1_000)
    monkeypatch.setattr(computing, "_turns", computing._Turns())
    steps = [0]

    def spin():
        while True:
            give_way()
            steps[0] += 1

    def is_paused():
        before = steps[0]
        time.sleep(0.1)
        return steps[0] == before

    async with in_background(as_tenant("busy", partial(compute, spin))):
        await until(lambda: steps[0])
        await as_tenant("idle", partial(compute, eventually, is_paused))
        await until(lambda: not is_paused())
    await until(is_paused)


async def test_a_tenant_cannot_fill_a_worker(stack):  # noqa: F811
    scorer = NamedScorer("one")
    held = scorer.may_answer = asyncio.Event()
    add = partial(scorer_pb2_grpc.add_ScorerServiceServicer_to_server, scorer)
    service = Service(scorer_pb2.DESCRIPTOR, add, admit_to_worker("token", 8), max_calls=8)
    call = caller_of(stack, await stack.enter_async_context(serving("127.0.0.1:0", [service])))
    flood = asyncio.gather(*(as_tenant("忙", call) for _ in range(20)))
    await until(lambda: scorer.calls >= 7)
    scorer.may_answer = asyncio.Event()
    scorer.may_answer.set()
    assert (await as_tenant("other", call), scorer.calls) == ("one", 8)
    held.set()
    assert await flood == ["one"] * 20


def test_a_run_that_loses_nine_workers_is_not_to_be_tried_again(serve, monkeypatch):
    class Dying(grpc.GenericRpcHandler):
        def service(self, details):
            return grpc.unary_stream_rpc_method_handler(
                lambda request, context: context.abort(grpc.StatusCode.UNAVAILABLE, "")
            )

    monkeypatch.setattr(worker_call, "_PAUSES_SECONDS", [0] * 8)
    parser = grpc.server(ThreadPoolExecutor(2), [Dying()])
    target = f"127.0.0.1:{parser.add_insecure_port('127.0.0.1:0')}"
    parser.start()
    try:
        with pytest.raises(TailorbirdError, match="the parser died 9 times") as raised:
            serve(parser_target=target, mesh_token="token").start(RESUME, JOB).result()
    finally:
        parser.stop(0)
    assert raised.value.reason == Reason.TOO_MANY_TRIES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32-be"])
def test_even_a_short_web_page_is_read_in_the_child_process(encoding):
    for page in ("<HTML><p>Chef", "<p>Chef</p>", "<!doctype html>Chef"):
        assert not is_short_text(File(content=page.encode(encoding)))
    assert is_short_text(File(content="Ana <ana@example.com>".encode(encoding)))
