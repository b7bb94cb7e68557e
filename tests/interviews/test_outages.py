"""Interviews while models, connections and replicas fail."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tailorbird import Client, InterviewHandle, Reason, TailorbirdError
from tailorbird.v1 import interview_pb2
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.interview_pb2 import Profile
from tailorbird.v1.progress_pb2 import MAKER_CODE
from tests.support.interviews import VAGUE, assert_whole_interview, remarks, sit_to_the_end
from tests.support.mesh import JOB, RESUME
from tests.support.scripted_model import Reply
from tests.support.servers import eventually

ROLE = api.Intake(profile=Profile(role="Data analyst, 4 years, SQL and Python"))
UNUSABLE = "No JSON here."


def stored(client, interview_id):
    request = api.GetInterviewRequest(interview_id=interview_id)
    return client.call(client.interview_rpc.GetInterview, request)


def send_and_leave(handle, text):
    """Drop the connection as soon as the reply is known to be stored."""
    request = api.SubmitAnswerRequest(
        interview_id=handle.interview.id, reply_to=handle.interview.awaited_sequence, text=text
    )
    updates = handle.client.stream(handle.client.interview_rpc.SubmitAnswer, request)
    assert next(updates).remark.text == text
    updates.close()


def stall(model):
    """From now on the model keeps everyone waiting. Gives a wait for its next request."""
    model.script = lambda request: Reply(UNUSABLE, delay=120)
    asked = len(model.requests)
    return lambda: eventually(lambda: len(model.requests) > asked)


@pytest.fixture(autouse=True)
def useless_model(scripted_model):
    scripted_model.script = lambda request: UNUSABLE


def test_with_the_model_down_the_answer_is_kept_and_graded_by_code(model_client):
    interview = sit_to_the_end(InterviewHandle(model_client).start(ROLE, 1))
    assert remarks(interview, "reply")[0].text == VAGUE
    assert interview.turns[0].grade.maker == MAKER_CODE
    assert "MODEL_FALLBACK" in {notice.code for notice in interview.notices}


def test_a_rejected_model_key_is_told_and_loses_no_answer(model_client, scripted_model):
    handle = InterviewHandle(model_client).start(ROLE, 2)
    scripted_model.script = lambda request: Reply(status=401)
    with pytest.raises(TailorbirdError) as caught:
        sit_to_the_end(handle)
    assert caught.value.reason == Reason.MODEL_KEY_REJECTED
    kept = remarks(stored(model_client, handle.interview.id), "reply")
    assert kept

    scripted_model.script = lambda request: UNUSABLE
    again = InterviewHandle(model_client).take_up(handle.interview.id)
    assert again.is_waiting
    assert len(remarks(again.interview, "reply")) == len(kept)


def test_a_connection_that_drops_before_question_three_loses_nothing(model_client, scripted_model):
    handle = InterviewHandle(model_client).start(ROLE, 4)
    handle.answer("skip")
    is_asked = stall(scripted_model)
    send_and_leave(handle, "skip")
    is_asked()
    scripted_model.released.set()
    interview = InterviewHandle(model_client).take_up(handle.interview.id).interview
    assert_whole_interview(interview)
    assert (len(remarks(interview, "reply")), len(interview.turns)) == (2, 3)


def test_turns_queue_for_a_slot_which_a_waiting_interview_does_not_hold(serve, scripted_model):
    client = serve(model="scripted", openai_base_url=scripted_model.url, interview_turns=1)
    first, second = (InterviewHandle(client).start(ROLE, 2) for _ in range(2))
    is_asked = stall(scripted_model)
    send_and_leave(first, "skip")
    is_asked()
    send_and_leave(second, "skip")
    assert not stored(client, second.interview.id).turns[0].HasField("grade")
    scripted_model.released.set()
    with ThreadPoolExecutor() as pool:
        ids = [first.interview.id, second.interview.id]
        taken_up = pool.map(lambda one: InterviewHandle(client).take_up(one).interview, ids)
        assert [len(interview.turns) for interview in taken_up] == [2, 2]


def test_a_checkpoint_that_is_turns_behind_answers_no_later_question(client, stores):
    handle = InterviewHandle(client).start(ROLE, 4)
    with closing(sqlite3.connect(f"{stores['home']}/tailorbird.db", timeout=60)) as db:

        def checkpoints():
            interrupted = "checkpoints JOIN writes USING (checkpoint_id)"
            return [row[0] for row in db.execute(f"SELECT checkpoint_id FROM {interrupted}")]

        [first] = eventually(checkpoints)
        for count in (2, 3):
            handle.answer("skip")
            eventually(lambda count=count: len(checkpoints()) == count)
        with db:
            db.execute("DELETE FROM checkpoints WHERE checkpoint_id != ?", [first])
        interview = sit_to_the_end(handle)
        assert_whole_interview(interview)
        assert [turn.grade.skipped for turn in interview.turns] == [True, True, False, False]
        assert not db.execute("SELECT * FROM checkpoints").fetchall()


def test_a_waiting_interview_blocks_no_run(client):
    assert InterviewHandle(client).start(ROLE).is_waiting
    assert client.start(RESUME, JOB).result().score_after


@pytest.mark.parametrize("stores", ["postgres"], indirect=True)
def test_another_replica_takes_the_turn_of_a_killed_one(command, stores, api_key, scripted_model):
    command.environment |= scripted_model.environment()
    owner, address = command.serve("orchestrator")
    with Client(address, api_key) as client:
        handle = InterviewHandle(client).start(ROLE, 2)
        is_asked = stall(scripted_model)
        send_and_leave(handle, "skip")
    is_asked()
    owner.kill()
    scripted_model.released.set()
    with Client(command.serve("orchestrator")[1], api_key) as client:
        interview_id, waiting = handle.interview.id, interview_pb2.INTERVIEW_STATE_WAITING
        eventually(lambda: stored(client, interview_id).state == waiting)
        interview = sit_to_the_end(InterviewHandle(client).take_up(interview_id))
    assert_whole_interview(interview)
    assert interview.turns[0].grade.skipped
