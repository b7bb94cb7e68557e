"""The graph's routes, over real gRPC. A small rewriter of the tests' own steers them."""

import asyncio
from functools import partial

import grpc
import pytest

from tailorbird import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2, rewriter_pb2, rewriter_pb2_grpc, run_pb2
from tailorbird.v1.edit_pb2 import Edit
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread
from tailorbird_common.resume.walk import all_entries
from tailorbird_common.rpc.serving import Service, require_token, serving
from tailorbird_orchestrator.store.checkpoints import FencedSaver
from tailorbird_orchestrator.store.database import StoreUnavailable
from tailorbird_orchestrator.tailoring import graph
from tests.support.mesh import JOB, OTHER_TRADE, RESUME, assert_whole, finished_steps

OPENING = ["analyze_job/0", "parse_resume/0", "evaluate_match/0"]
ROUND_1 = ["generate_suggestions/1", "rewrite_sections/1", "evaluate_match/1"]
ROUND_2 = ["generate_suggestions/2", "rewrite_sections/2", "evaluate_match/2"]


class SteeredRewriter(rewriter_pb2_grpc.RewriterServiceServicer):
    """Its suggestions, one for each job, are never met."""

    def __init__(self):
        self.points = [1, 1]
        self.supported = True
        self.reword = lambda text: text
        self.failures_left = 0
        self.rewritten = []

    async def Suggest(self, request, context):
        jobs = [entry for _, entry in all_entries(request.tailoring.resume) if entry.role]
        suggestions = [
            {"entry_id": job.id, "points_at_stake": points, "supported": self.supported}
            for job, points in zip(jobs, self.points, strict=False)
        ]
        yield rewriter_pb2.SuggestResponse(result={"suggestions": suggestions})

    async def RewriteEntry(self, request, context):
        [entry] = (e for _, e in all_entries(request.tailoring.resume) if e.id == request.entry_id)
        self.rewritten.append(entry.organization)
        for line in entry.body:
            draft = {"entry_id": entry.id, "line_id": line.id, "attempt": 1, "text": line.text}
            yield rewriter_pb2.RewriteEntryResponse(progress={"draft": draft})
            await asyncio.sleep(0.01)
        if self.failures_left:
            self.failures_left -= 1
            await context.abort(grpc.StatusCode.UNAVAILABLE, "going away")
        edits = [
            Edit(
                kind=edit_pb2.EDIT_KIND_REPLACE,
                verdict=edit_pb2.VERDICT_SUPPORTED,
                entry_id=entry.id,
                line_id=line.id,
                before=line.text,
                after=self.reword(line.text),
            )
            for line in entry.body
        ]
        yield rewriter_pb2.RewriteEntryResponse(result={"edits": edits})

    async def Compose(self, request, context):
        yield rewriter_pb2.ComposeResponse(result={})


@pytest.fixture
def rewriter():
    return SteeredRewriter()


@pytest.fixture
def steered(serve, rewriter):
    """A client of the real orchestrator, parser and scorer, with that rewriter."""
    add = partial(rewriter_pb2_grpc.add_RewriterServiceServicer_to_server, rewriter)
    service = Service(rewriter_pb2.DESCRIPTOR, add, require_token("token"))
    with in_thread(serving(PRIVATE_PORT, [service])) as address:
        yield serve(rewriter_target=address, mesh_token="token")


def events_of(client, job=JOB):
    events = list(client.start(RESUME, job).events())
    assert_whole(events)
    return events


@pytest.mark.both_stores
def test_a_good_fit_takes_one_round_and_no_deep_analysis(steered):
    assert finished_steps(events_of(steered)) == [*OPENING, *ROUND_1, "compose_final/1"]


@pytest.mark.both_stores
def test_a_score_under_60_is_analysed_in_depth(client):
    events = events_of(client, OTHER_TRADE)
    assert finished_steps(events)[:5] == [*OPENING, "deep_gap_analyze/0", ROUND_1[0]]
    result = client.run(events[0].run_id).result().result
    assert result.before.score < 60
    assert result.gap_analysis.poor_fit


@pytest.mark.both_stores
def test_a_second_round_touches_only_what_is_worth_it_and_there_is_no_third(steered, rewriter):
    rewriter.points = [1.9, 2]
    assert finished_steps(events_of(steered)) == [*OPENING, *ROUND_1, *ROUND_2, "compose_final/2"]
    assert rewriter.rewritten[2:] == ["Brightwater Insurance"]


def test_what_the_resume_does_not_support_is_not_rewritten(steered, rewriter):
    rewriter.points, rewriter.supported = [9, 9], False
    assert finished_steps(events_of(steered)) == [*OPENING, ROUND_1[0], "compose_final/1"]


def test_the_recursion_limit_ends_in_a_plain_message(steered, rewriter, monkeypatch):
    monkeypatch.setattr(graph, "MAX_ROUNDS", 1000)
    rewriter.points = [5]
    with pytest.raises(TailorbirdError, match="had not finished after 30 steps") as raised:
        steered.start(RESUME, JOB).result()
    assert raised.value.reason == Reason.TOO_MANY_STEPS


def test_events_say_what_comes_next_and_keep_parallel_work_apart(steered):
    events = events_of(steered)
    following = {e.step: list(e.step_started.next) for e in events if e.HasField("step_started")}
    assert following[run_pb2.STEP_PARSE_RESUME] == [run_pb2.STEP_EVALUATE_MATCH]
    assert run_pb2.STEP_DEEP_GAP_ANALYZE in following[run_pb2.STEP_EVALUATE_MATCH]
    assert following[run_pb2.STEP_COMPOSE_FINAL] == []

    rewrites = [event for event in events if event.step == run_pb2.STEP_REWRITE_SECTIONS]
    assert [event.WhichOneof("kind") for event in rewrites].index("step_finished") > 4
    for finished in (event for event in rewrites if event.HasField("step_finished")):
        own = [e.draft.text for e in rewrites if e.entry_id == finished.entry_id and e.draft.text]
        assert own == [edit.before for edit in finished.step_finished.result.edits]
        assert finished.step_finished.duration.ToMilliseconds() > 0


def test_a_worker_that_goes_away_is_asked_again_and_its_drafts_are_replaced(steered, rewriter):
    rewriter.points, rewriter.failures_left = [1], 1
    events = events_of(steered)
    assert events[-1].run_ended.state == run_pb2.RUN_STATE_SUCCEEDED
    assert {event.draft.attempt for event in events if event.HasField("draft")} == {1, 2}


def test_an_edit_that_lowers_the_score_is_withdrawn(steered, rewriter):
    rewriter.reword = lambda text: text.replace(" and dbt models", "").replace(
        "Organised", "Organized"
    )
    run = steered.start(RESUME, JOB).result()
    withdrawn = [e.before for e in run.result.edits if e.verdict == edit_pb2.VERDICT_WITHDRAWN]
    assert ["dbt" in text for text in withdrawn] == [True]
    assert run.score_after == run.score_before


@pytest.mark.both_stores
def test_a_step_whose_checkpoint_was_lost_adds_no_second_result(steered, rewriter, monkeypatch):
    lost, store = [], FencedSaver.aput

    async def lose_one(self, config, checkpoint, *arguments):
        if rewriter.rewritten and not lost:
            lost.append(checkpoint)
            raise StoreUnavailable(Reason.UNAVAILABLE, "The database is away.")
        return await store(self, config, checkpoint, *arguments)

    async def lose_all(self, config, writes, task_id, task_path=""):
        pass

    monkeypatch.setattr(FencedSaver, "aput", lose_one)
    monkeypatch.setattr(FencedSaver, "aput_writes", lose_all)
    rewriter.points = [1]
    events = events_of(steered)
    assert lost
    assert events[-1].run_ended.state == run_pb2.RUN_STATE_SUCCEEDED
    assert rewriter.rewritten == ["Lakeshore Grocers"]
