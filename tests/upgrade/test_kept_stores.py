"""Stores that earlier releases wrote must open, whole. make_store.py says what they hold."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command as alembic
from alembic.config import Config

from tailorbird import InterviewHandle
from tailorbird.v1.applications_pb2 import GetApplicationRequest, ListApplicationsRequest
from tailorbird.v1.candidates_pb2 import GetCandidateRequest, ListCandidatesRequest
from tailorbird.v1.interviews_pb2 import GetMemoryRequest, Intake
from tailorbird.v1.letters_pb2 import ListLettersRequest
from tailorbird.v1.orchestrator_pb2 import ListAnswersRequest
from tailorbird.v1.run_pb2 import RunOptions
from tailorbird_common.settings import Settings
from tests.support.interviews import assert_whole_interview, sit_to_the_end
from tests.support.mesh import JOB, RESUME, assert_whole, create_key, served

KEPT = {path.name.removesuffix(".db.gz"): path for path in Path(__file__).parent.glob("*.db.gz")}
BEFORE_INTERVIEWS, BEFORE_LETTERS = {"0.1.0"}, {"0.1.0", "0.2.0"}
# Those releases took her for the same person.
NAMESAKE = RESUME.read_text().replace("priya.raman@", "priya_raman@")


def copy_to_postgres(file, url):
    """The same rows, in the tables that their release made there."""
    source = sa.create_engine(f"sqlite:///{file}")
    target = sa.create_engine(sa.make_url(url).set(drivername="postgresql+psycopg"))
    tables = sa.MetaData()
    with source.connect() as old, target.begin() as new:
        tables.reflect(old)
        version = tables.tables["alembic_version"]
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", "tailorbird_orchestrator.store:migrations")
        alembic.upgrade(config, old.scalar(sa.select(version)))
        # LangGraph's savers have other tables in each database. A graph can start again without.
        skipped = {version.name, *(("checkpoints", "writes") if "writes" in tables.tables else ())}
        for table in tables.sorted_tables:
            if table.name not in skipped and (rows := old.execute(table.select()).mappings().all()):
                new.execute(table.insert(), rows)
    source.dispose()
    target.dispose()


def opened(stores, release, change=None):
    file = Path(stores["home"], "tailorbird.db")
    file.parent.mkdir()
    file.write_bytes(gzip.decompress(KEPT[release].read_bytes()))
    if change:
        with closing(sqlite3.connect(file)) as db, db:
            change(db)
    if "database_url" in stores:
        copy_to_postgres(file, stores["database_url"])
    settings = Settings(**stores)
    return served(settings, create_key(settings, "local", "local"))


def give_the_ended_interview_to_a_namesake(db):
    is_ended = "id IN (SELECT interview_id FROM recollections)"
    [(briefing,)] = db.execute(f"SELECT briefing FROM interviews WHERE {is_ended}")
    theirs = briefing.replace(b"priya.raman@", b"priya_raman@")
    db.execute(f"UPDATE interviews SET briefing = ? WHERE {is_ended}", [theirs])


def has_the_answer(client, resume, **options):
    edits = client.start(resume, JOB, **options).result().result.edits
    return any("nightly dbt models in Airflow" in edit.after for edit in edits)


def candidate_of(client, resume):
    return InterviewHandle(client).start(Intake(resume={"text": resume}), 1).interview.candidate_id


@pytest.mark.both_stores
@pytest.mark.parametrize("release", sorted(KEPT))
def test_a_kept_store_opens_and_its_work_carries_on(stores, release):
    with opened(stores, release) as client:
        unfinished, finished = (client.run(run.id) for run in client.runs())
        [listed] = client.call(
            client.candidate_rpc.ListCandidates, ListCandidatesRequest()
        ).candidates
        request = GetCandidateRequest(candidate_id=finished.get().candidate_id)
        hers = client.call(client.candidate_rpc.GetCandidate, request)
        assert (hers.id, hers.name, len(hers.positions)) == (listed.id, "Priya Raman", 2)
        # Since 0.3.0, the typed line and the accepted one are facts beside the answer.
        count = 1 if release in BEFORE_LETTERS else 3
        assert [fact.position_id for fact in hers.facts] == [hers.positions[0].id] * count
        text = finished.export("txt").file.content.decode()
        assert "Made the weekly sales dashboards." in text
        assert "nightly dbt models in Airflow" in text
        assert len(client.call(client.rpc.ListAnswers, ListAnswersRequest()).answers) == 1
        for run in (finished, unfinished):
            assert_whole(list(run.events()))
            assert run.result().score_after > 80

        if release not in BEFORE_LETTERS:
            request = ListLettersRequest(run_id=finished.id)
            [letter] = client.call(client.letter_rpc.ListLetters, request).letters
            assert "Fernhill Market" in letter.text
            listed = client.call(client.application_rpc.ListApplications, ListApplicationsRequest())
            request = GetApplicationRequest(application_id=listed.applications[0].id)
            application = client.call(client.application_rpc.GetApplication, request)
            assert application.notes == "Ask about the night shift."

        if release not in BEFORE_INTERVIEWS:
            waiting, ended = (InterviewHandle(client).take_up(i.id) for i in client.interviews())
            assert ended.export("md").file.content
            assert client.call(client.interview_rpc.GetMemory, GetMemoryRequest()).recollections
            assert (waiting.is_waiting, len(waiting.interview.turns)) == (True, 2)
            assert_whole_interview(sit_to_the_end(waiting))
            assert waiting.interview.turns[0].grade.skipped
            assert candidate_of(client, RESUME.read_text()) == ended.interview.candidate_id
            assert candidate_of(client, NAMESAKE) != ended.interview.candidate_id

        assert has_the_answer(client, RESUME.read_text())
        assert not has_the_answer(client, NAMESAKE)


@pytest.mark.both_stores
def test_two_people_who_shared_an_id_are_parted(stores):
    with opened(stores, "0.2.0", give_the_ended_interview_to_a_namesake) as client:
        [recollection] = client.call(
            client.interview_rpc.GetMemory, GetMemoryRequest()
        ).recollections
        assert candidate_of(client, NAMESAKE) == recollection.candidate_id
        assert candidate_of(client, RESUME.read_text()) != recollection.candidate_id
        assert has_the_answer(client, RESUME.read_text())
        assert not has_the_answer(client, NAMESAKE)


def test_an_answer_whose_author_cannot_be_told_waits_for_its_id(stores):
    def forget_who_answered(db):
        db.execute("DELETE FROM results WHERE key LIKE 'answers/%'")

    with opened(stores, "0.2.0", forget_who_answered) as client:
        [stored] = client.call(client.rpc.ListAnswers, ListAnswersRequest()).answers
        assert not has_the_answer(client, NAMESAKE)
        assert not has_the_answer(client, RESUME.read_text())
        chosen = RunOptions(candidate_id=stored.candidate_id)
        assert has_the_answer(client, RESUME.read_text(), options=chosen)
