"""Candidates. One is kept while anything is theirs: a fact, an answer, a run or an interview."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, Table, delete, select, update

from tailorbird.v1.candidates_pb2 import Candidate, Fact
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.run_pb2 import Run
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_orchestrator.profiles import facts, positions
from tailorbird_orchestrator.profiles.identity import THE_USER, Identity, choose_id, full_name
from tailorbird_orchestrator.store import queue
from tailorbird_orchestrator.store.candidate_tables import candidates
from tailorbird_orchestrator.store.database import upsert
from tailorbird_orchestrator.store.interview_tables import interviews
from tailorbird_orchestrator.store.names import digest, not_found, searchable
from tailorbird_orchestrator.store.schema import Caller, answers, runs


@dataclass
class Record:
    """A row; candidate_tables.py says what each field is."""

    candidate: Candidate
    kept: bool = False
    marks: list[str] = field(default_factory=list)
    learned: dict[str, list[str]] = field(default_factory=dict)

    def note(self, marks: str, name: str) -> None:
        """Record the identifying marks and the name of one of their resumes."""
        if marks and marks not in self.marks:
            self.marks.append(marks)
        if name and not (self.kept and self.candidate.name):
            self.candidate.name = name

    def note_learned(self, document_id: str, fact_ids: set[str]) -> None:
        self.learned.pop(document_id, None)
        if fact_ids:
            self.learned[document_id] = sorted(fact_ids)


def lock(db: Connection, caller: Caller) -> None:
    """Before any row is locked. It is the queue's, as runs and candidates change together."""
    queue.lock(db, caller)


def find(db: Connection, caller: Caller, candidate_id: str) -> Record | None:
    row = db.execute(select(candidates).where(of(caller, candidates, candidate_id))).first()
    if row is None:
        return None
    return Record(row.candidate, row.kept, json.loads(row.marks), json.loads(row.learned))


def get(db: Connection, caller: Caller, candidate_id: str) -> Record:
    record = find(db, caller, candidate_id)
    if record is None:
        raise not_found("candidate", candidate_id)
    return record


def exists(db: Connection, caller: Caller, candidate_id: str) -> bool:
    return _has_rows(db, caller, candidates, candidate_id)


def save(db: Connection, caller: Caller, record: Record) -> None:
    """Under the `lock`."""
    candidate = record.candidate
    candidate.update_time.FromDatetime(datetime.now(UTC))
    if not candidate.HasField("create_time"):
        candidate.create_time.CopyFrom(candidate.update_time)
    changing = {
        "update_micros": candidate.update_time.ToMicroseconds(),
        "kept": record.kept,
        "marks": json.dumps(record.marks),
        "learned": json.dumps(record.learned),
        "candidate": candidate,
    }
    statement = upsert(db, candidates).values(
        id=digest(caller.tenant, caller.user, candidate.id),
        **caller.columns,
        candidate_id=candidate.id,
        create_micros=candidate.create_time.ToMicroseconds(),
        **changing,
    )
    db.execute(statement.on_conflict_do_update(index_elements=["id"], set_=changing))


def record_for(db: Connection, caller: Caller, identity: Identity, said_id: str = "") -> Record:
    """The candidate that was chosen, or else the one whose marks fit, or else a new one."""
    if said_id and (record := find(db, caller, said_id)):
        return record
    query = select(candidates.c.candidate_id, candidates.c.marks).where(caller.owns(candidates))
    known = {row.candidate_id: json.loads(row.marks) for row in db.execute(query)}
    candidate_id = choose_id(identity, known)
    return find(db, caller, candidate_id) or Record(Candidate(id=candidate_id))


def join(db: Connection, caller: Caller, identity: Identity) -> str:
    """The id of an interview's candidate. Two people must not join one candidate at once."""
    if identity.id == THE_USER:
        return identity.id
    lock(db, caller)
    record = record_for(db, caller, identity, identity.said_id)
    if identity.resume:
        record.note(identity.marks, full_name(identity.resume))
        positions.note_resumes(record.candidate, identity.resume)
    save(db, caller, record)
    return record.candidate.id


def id_said_for(db: Connection, caller: Caller, run: Run) -> str:
    """Whose a run is by its options, its parent, or the earlier runs of its file."""
    if run.options.candidate_id:
        return run.options.candidate_id
    columns = runs.c.candidate_id, runs.c.id == run.parent_run_id
    of_file = caller.owns(runs) & (runs.c.resume_document_id == run.resume.id)
    query = select(*columns).where(of_file, runs.c.candidate_id != "").distinct()
    ids = defaultdict(list)
    for candidate_id, is_parent in db.execute(query):
        ids[bool(is_parent)].append(candidate_id)
    found = ids[True] or ids[False]
    return found[0] if len(found) == 1 else ""


def id_of_run(db: Connection, run_id: str) -> str:
    return db.scalar(select(runs.c.candidate_id).filter_by(id=run_id)) or ""


def save_run(db: Connection, run: Run) -> None:
    """Store a run whose candidate has changed. Its row is locked."""
    db.execute(update(runs).filter_by(id=run.id).values(run=run, candidate_id=run.candidate_id))


def tidy(db: Connection, caller: Caller, candidate_id: str) -> None:
    """Drop what depended on a run, interview, fact or answer that has gone or changed."""
    lock(db, caller)
    record = find(db, caller, candidate_id)
    if record is None:
        return
    candidate = record.candidate
    stored = db.scalars(select(answers.c.answer).where(of(caller, answers, candidate_id))).all()
    made_of_answers = [fact for fact in candidate.facts if fact.HasField("answer")]
    outdated = (
        at for at in made_of_answers if not any(_came_from(candidate, at, s) for s in stored)
    )
    facts.remove(candidate, facts.ids_of(outdated))
    if not any(_has_rows(db, caller, table, candidate_id) for table in (runs, interviews)):
        if not (record.kept or candidate.facts or stored):
            remove(db, caller, candidate_id)
            return
        needed = {fact.position_id for fact in candidate.facts}
        needed |= {positions.position_described(candidate, one.entry) for one in stored}
        positions.remove(candidate, {one.id for one in candidate.positions} - needed)
    statement = update(candidates).where(of(caller, candidates, candidate_id))
    db.execute(statement.values(candidate=candidate))


def remove(db: Connection, caller: Caller, candidate_id: str) -> None:
    """The row alone."""
    db.execute(delete(candidates).where(of(caller, candidates, candidate_id)))


def of(caller: Caller, table: Table, candidate_id: str) -> ColumnElement[bool]:
    return caller.owns(table) & (table.c.candidate_id == searchable(candidate_id))


def _has_rows(db: Connection, caller: Caller, table: Table, candidate_id: str) -> bool:
    query = select(table.c.id).where(of(caller, table, candidate_id))
    return db.scalar(query.limit(1)) is not None


def _came_from(candidate: Candidate, fact: Fact, stored: StoredAnswer) -> bool:
    gists = {(at.question.id, at.reply, at.text, at.choice) for at in (fact.answer, stored.answer)}
    position_id = positions.position_described(candidate, stored.entry)
    # What went to a list or the summary holds whichever job the answer is under.
    jobs = {one.id for one in candidate.positions if one.kind in EXPERIENCE}
    return len(gists) == 1 and (position_id == fact.position_id or fact.position_id not in jobs)
