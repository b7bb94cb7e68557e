"""Stronger answers, evidence and practising again, through the public API."""

import pytest

from tailorbird import InterviewHandle, Reason, TailorbirdError
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.edit_pb2 import REPLY_NO
from tailorbird.v1.orchestrator_pb2 import (
    AnswerQuestionsRequest,
    ListAnswersRequest,
    QuestionAnswer,
)
from tests.interviews.test_outages import ROLE, UNUSABLE
from tests.interviews.test_sitting import refusal
from tests.support.interviews import graded, sit_to_the_end
from tests.support.mesh import JOB, RESUME
from tests.support.scripted_model import Reply

SAID = "so our billing job, it failed like twice a week last spring"
ANSWER = (
    f"Um {SAID}. I looked and it was a lock on the ledger table so I redid it in small batches."
)
FACT = "At Lakeshore Grocers I scheduled the nightly dbt models in Airflow."


def coach(stronger="", score=95):
    answers = {
        "interview_grade": graded(hits=[{"point": 1, "words": SAID}], score=score),
        "interview_improve": {"sentences": [{"made_from": [SAID], "text": stronger}]},
    }
    return lambda request: answers.get(request.prompt, UNUSABLE)


def confirm(handle, **fields):
    request = api.ConfirmEvidenceRequest(interview_id=handle.interview.id, turn_number=1, **fields)
    return handle.client.call(handle.client.interview_rpc.ConfirmEvidence, request)


@pytest.mark.parametrize(
    ("stronger", "is_shown"),
    [
        ("Last spring our billing job was failing twice a week.", True),
        ("Last spring our billing job was failing 9 times a week.", False),
        ("Last spring I led the team that owned our billing job.", False),
    ],
)
def test_a_stronger_answer_is_shown_only_if_it_passes_the_fact_check(
    model_client, scripted_model, stronger, is_shown
):
    scripted_model.script = coach(stronger)
    handle = InterviewHandle(model_client).start(ROLE, 1)
    [turn] = sit_to_the_end(handle, ANSWER).turns
    assert turn.grade.stronger_answer_withheld != is_shown
    assert (stronger.encode() in handle.interview.SerializeToString()) == is_shown
    assert (stronger.encode() in handle.export("md").file.content) == is_shown


def test_a_sentence_that_fails_gives_way_only_to_a_whole_sentence(model_client, scripted_model):
    first, own = "Last spring our billing job was failing twice a week.", ANSWER.split(". ")[1]
    sentences = [
        {"made_from": [SAID], "text": first},
        {"made_from": ["I looked", "I redid it"], "text": "I looked and redid it in 8 days."},
        {"made_from": [own[:-1]], "text": "I redid it in 9 days."},
    ]
    scripted_model.script = lambda request: (
        {"sentences": sentences} if request.prompt == "interview_improve" else coach()(request)
    )
    [turn] = sit_to_the_end(InterviewHandle(model_client).start(ROLE, 1), ANSWER).turns
    assert turn.grade.stronger_answer == f"{first} {own}"


@pytest.mark.parametrize("failing_answer", ["", ANSWER, "skip"])
def test_a_key_refused_at_the_end_still_gives_a_report(
    model_client, scripted_model, failing_answer
):
    scripted_model.script = coach()
    handle = InterviewHandle(model_client).start(ROLE, 4)
    handle.answer(ANSWER)
    scripted_model.script = lambda request: Reply(status=401)
    if failing_answer:
        with pytest.raises(TailorbirdError):
            sit_to_the_end(handle, failing_answer)
    interview = handle.end()
    assert interview.report.summary and interview.turns[0].grade.score == 95
    assert all(turn.HasField("grade") for turn in interview.turns)
    assert any("OPENAI_API_KEY" in notice.message for notice in interview.notices)


@pytest.mark.parametrize("names_a_job", [True, False])
def test_with_no_run_a_fact_is_kept_under_the_job_that_the_user_picks(client, intake, names_a_job):
    handle = InterviewHandle(client).start(intake, 1)
    offer = sit_to_the_end(handle, FACT).turns[0].grade.offer
    picked = offer.entries[1]
    assert offer.text == FACT and refusal(confirm, handle, entry_id="none") == Reason.NOT_FOUND
    assert not confirm(handle, entry_id=picked.entry_id if names_a_job else "").id
    [stored] = client.call(client.rpc.ListAnswers, ListAnswersRequest()).answers
    assert stored.answer.question.entry_id == (picked.entry_id if names_a_job else "")
    [outcome] = client.start(RESUME, JOB).result().result.advice.outcomes
    assert outcome.answer.text == FACT


def test_an_offer_does_not_replace_a_later_answer(client):
    run = client.start(RESUME, JOB).result()
    handle = InterviewHandle(client).start(api.Intake(run_id=run.id), 1)
    question = sit_to_the_end(handle, FACT).turns[0].grade.offer.question
    denial = QuestionAnswer(question_id=question.id, reply=REPLY_NO)
    client.call(client.rpc.AnswerQuestions, AnswerQuestionsRequest(run_id=run.id, answers=[denial]))
    with pytest.raises(TailorbirdError, match="answered that question since"):
        confirm(handle)


def test_practising_again_is_for_the_same_person_and_job(client, sitting):
    first = sitting.end()
    again = InterviewHandle(client).start(api.Intake(interview_id=first.id)).interview
    assert again.id != first.id and again.candidate == "Priya Raman"
    assert (again.candidate_id, again.title) == (first.candidate_id, first.title)
    assert (
        refusal(InterviewHandle(client).start, api.Intake(interview_id="none")) == Reason.NOT_FOUND
    )
