"""One of everything that can be stored for a user, and a look at the stores from outside."""

import io
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from tailorbird import InterviewHandle, TailorbirdError
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.account_pb2 import ExportUserRequest
from tailorbird.v1.applications_pb2 import ListApplicationsRequest, MarkSentRequest
from tailorbird.v1.candidates_pb2 import CreateFactRequest
from tailorbird.v1.interviews_pb2 import Intake
from tailorbird.v1.letters_pb2 import WriteLetterRequest
from tests.support.interviews import sit_to_the_end
from tests.support.mesh import JOB, RESUME
from tests.support.model_scripts import honest, is_rewrite
from tests.support.scripted_model import Reply
from tests.support.servers import eventually

ANSWER = "Scheduled the nightly marzipan report in Airflow"
REPLY = "At Lakeshore I rebuilt the quokka dashboard in Tableau, which saved 6 hours a week."
UPLOAD = "Zebedee Uploaded\nzebedee@example.com\nExperience\n- Tuned harpsichords."
PRIVATE_WORDS = ("Priya", "Lakeshore", "Fernhill", "marzipan", "quokka", "Zebedee")


@dataclass
class Belongings:
    run_id: str
    document_id: str
    answer_id: str
    candidate_id: str
    interview_id: str
    application_id: str
    letter_id: str


def store_one_of_everything(client):
    run = client.start(RESUME, JOB).result()
    question = next(one for one in run.result.advice.questions if one.topic == "Airflow")
    answering = api.AnswerQuestionsRequest(run_id=run.id)
    answering.answers.add(question_id=question.id, text=ANSWER)
    client.call(client.rpc.AnswerQuestions, answering)
    [stored] = client.call(client.rpc.ListAnswers, api.ListAnswersRequest()).answers
    ended = sit_to_the_end(start_interview(client, Intake(run_id=run.id)), REPLY)
    assert start_interview(client, Intake(resume={"text": RESUME.read_text()})).is_waiting
    upload = client.upload(UPLOAD)
    fact = CreateFactRequest(candidate_id=stored.candidate_id, text="Judged the marzipan prize")
    client.call(client.candidate_rpc.CreateFact, fact)
    writing = WriteLetterRequest(run_id=run.id, kind="LETTER_KIND_LETTER")
    letter = client.call(client.letter_rpc.WriteLetter, writing)
    listed = client.call(client.application_rpc.ListApplications, ListApplicationsRequest())
    [application] = listed.applications
    sending = MarkSentRequest(
        application_id=application.id, run_id=run.id, options={"format": "EXPORT_FORMAT_TEXT"}
    )
    client.call(client.application_rpc.MarkSent, sending)
    return Belongings(
        run.id, upload.id, stored.id, stored.candidate_id, ended.id, application.id, letter.id
    )


def start_interview(client, intake):
    return InterviewHandle(client).start(intake, questions=1)


def start_stalled_run(client, model):
    """A run that stays in the middle of a rewrite until the model is released."""
    model.script = lambda request: Reply(honest(request), delay=120 * is_rewrite(request))
    handle = client.start(RESUME, JOB)
    eventually(lambda: any(map(is_rewrite, model.requests)))
    return handle


def export_user(client, **subject):
    responses = client.stream(client.account_rpc.ExportUser, ExportUserRequest(subject=subject))
    return ZipFile(io.BytesIO(b"".join(response.chunk for response in responses)))


def _engine(stores):
    url = stores.get("database_url", f"sqlite:///{stores['home']}/tailorbird.db")
    url = url.replace("postgresql:", "postgresql+psycopg:")
    return sa.create_engine(url, poolclass=sa.NullPool)


def sql_rows(stores, query):
    with _engine(stores).connect() as db:
        return db.execute(sa.text(query)).all()


def rows_by_table(stores, user):
    """How many rows name the user, in every table that the database itself has."""
    engine = _engine(stores)
    found = sa.MetaData()
    found.reflect(engine)
    with engine.connect() as db:
        return {
            name: db.scalar(sa.select(sa.func.count()).where(table.c.user_id == user))
            for name, table in found.tables.items()
            if "user_id" in table.c
        }


def words_on_disk(stores):
    """Read by another process, as closing a file here would drop SQLite's locks on it."""
    files = [path for path in Path(stores["home"]).rglob("*") if path.is_file()]
    read = "import sys; [sys.stdout.buffer.write(open(n, 'rb').read()) for n in sys.argv[1:]]"
    content = subprocess.check_output([sys.executable, "-c", read, *files])
    return {word for word in PRIVATE_WORDS if word.encode() in content}


@contextmanager
def refused(reason):
    with pytest.raises(TailorbirdError) as raised:
        yield raised
    assert raised.value.reason == reason
