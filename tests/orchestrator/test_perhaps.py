"""Settling a perhaps, and overruling a proof."""

import pytest

from tailorbird import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tests.orchestrator.test_review import answer, rerun, text_of, topics
from tests.support import claims
from tests.support.claims import PERHAPS, PERHAPS_LINE


@pytest.fixture
def sources():
    return claims.with_a_perhaps()


@pytest.fixture
def run(client, sources):
    return client.start(*sources).result()


def verdict(match):
    if any(proof.name == PERHAPS and proof.confirmed for proof in match.matched):
        return "confirmed"
    [gap] = (gap for gap in match.gaps if gap.name == PERHAPS)
    return "perhaps" if gap.perhaps else "denied" if gap.denied else "missing"


def id_of(run):
    return next(one.id for one in run.result.job.requirements if one.name == PERHAPS)


def settle(client, run, *, shown):
    return client.run(run.id).settle(id_of(run), shown=shown)


def stored(client):
    return client.call(client.rpc.ListAnswers, api.ListAnswersRequest()).answers


@pytest.mark.both_stores
def test_a_yes_meets_it_writes_nothing_and_can_be_changed_and_undone(client, run):
    [gap] = (gap for gap in run.result.after.gaps if gap.perhaps)
    assert (gap.name, gap.nearest_line) == (PERHAPS, PERHAPS_LINE)
    text = text_of(client, run)
    yes = settle(client, run, shown=True)
    assert verdict(yes.result.before) == verdict(yes.result.after) == "confirmed"
    assert yes.score_before > run.score_before
    assert yes.score_after > run.score_after
    assert text_of(client, yes) == text
    assert len(stored(client)) == 1
    no = settle(client, run, shown=False)
    assert verdict(no.result.after) == "denied"
    assert PERHAPS not in topics(run) | topics(yes) | topics(no)
    undone = settle(client, run, shown=None)
    assert (undone.result.before, undone.result.after) == (run.result.before, run.result.after)
    assert not stored(client)


@pytest.mark.parametrize(("shown", "remembered"), [(True, "confirmed"), (False, "denied")])
def test_it_is_remembered_for_that_candidate_and_that_line(client, sources, run, shown, remembered):
    settled = settle(client, run, shown=shown)
    again, _ = rerun(client, run)
    assert again.score_before == settled.score_before
    later = client.start(sources[0], claims.posting("Rust", "Java", PERHAPS)).result()
    assert verdict(later.result.before) == verdict(later.result.after) == remembered
    assert PERHAPS not in topics(later)
    assert PERHAPS not in text_of(client, later).lower()
    stranger = client.start(*claims.with_a_perhaps()).result()
    assert verdict(stranger.result.after) == "perhaps"
    without = client.start(sources[0].replace(PERHAPS_LINE, "Swept up"), sources[1]).result()
    assert verdict(without.result.after) == "missing"


def test_a_no_overrules_a_proof_and_takes_the_skill_that_was_added_on_it(client):
    lines = [*claims.SHOWN_SKILLS.values(), "Built the billing service in Java"]
    sources = claims.resume(*lines), claims.posting(*claims.SHOWN_SKILLS, "Java")
    run = client.start(*sources).result()
    [proof] = (one for one in run.result.after.matched if one.name == "Kafka")
    assert text_of(client, run).count("Kafka") == 2
    no = client.run(run.id).settle(proof.requirement_id, shown=False)
    assert no.score_before < run.score_before
    assert no.score_after < run.score_after
    for each in (no, client.start(*sources).result()):
        assert [gap.name for gap in each.result.after.gaps if gap.denied] == ["Kafka"]
        assert text_of(client, each).count("Kafka") == 1
        assert text_of(client, each).count("Redis") == 2
    undone = client.run(run.id).settle(proof.requirement_id, shown=None)
    assert (undone.result.after, undone.result.edits) == (run.result.after, run.result.edits)


def test_a_run_takes_up_a_deleted_answer_in_both_scores(client, run):
    settle(client, run, shown=True)
    [one] = stored(client)
    assert PERHAPS_LINE in one.answer.question.text
    with pytest.raises(TailorbirdError, match="no words"):
        client.call(client.rpc.UpdateAnswer, api.UpdateAnswerRequest(answer_id=one.id, text="Hm"))
    client.call(client.rpc.DeleteAnswer, api.DeleteAnswerRequest(answer_id=one.id))
    now = answer(client, run, "Terraform", "")
    assert verdict(now.result.before) == verdict(now.result.after) == "perhaps"
    assert now.score_before == run.score_before


def test_what_was_answered_as_a_question_is_not_asked_as_a_perhaps(client, sources):
    first = client.start(sources[0].replace(PERHAPS_LINE, "Swept up"), sources[1]).result()
    [question] = (one for one in first.result.advice.questions if one.topic == PERHAPS)
    client.run(first.id).answer(question.id, edit_pb2.REPLY_NO)
    later = client.start(*sources).result()
    assert verdict(later.result.after) == "missing"
    assert PERHAPS not in topics(later)


def test_only_a_line_is_settled_and_only_by_yes_or_no(client, run):
    yes = {"requirement_id": id_of(run), "reply": edit_pb2.REPLY_YES}
    missing = next(gap for gap in run.result.after.gaps if gap.name == "Terraform")
    for settlements, reason in (
        ([], Reason.BAD_REQUEST),
        ([{**yes, "reply": edit_pb2.REPLY_NOT_SURE}], Reason.BAD_REQUEST),
        ([{**yes, "requirement_id": "r99"}], Reason.NOT_FOUND),
        ([yes, {**yes, "requirement_id": missing.requirement_id}], Reason.WRONG_STATE),
        ([{**yes, "seen_line": "Another line"}], Reason.CONFLICT),
    ):
        request = api.SettleGapsRequest(run_id=run.id, settlements=settlements)
        with pytest.raises(TailorbirdError) as raised:
            client.call(client.rpc.SettleGaps, request)
        assert raised.value.reason == reason
    assert not stored(client)
