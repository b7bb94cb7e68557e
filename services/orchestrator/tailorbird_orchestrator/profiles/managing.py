"""What a user does with candidates and their facts. Each public function is one transaction."""

import re

from sqlalchemy import Connection, delete, select, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import candidates_pb2 as api
from tailorbird.v1.candidates_pb2 import Candidate, Fact
from tailorbird.v1.edit_pb2 import REPLY_NO, Answer
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird_common.resume.typed_text import one_line
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_orchestrator.profiles import facts, positions
from tailorbird_orchestrator.profiles.answers import answer_id
from tailorbird_orchestrator.profiles.identity import THE_USER
from tailorbird_orchestrator.requests.replies import fill_in
from tailorbird_orchestrator.store import answers, candidates, memory, pages, schema
from tailorbird_orchestrator.store.candidate_tables import candidates as table
from tailorbird_orchestrator.store.candidates import Record
from tailorbird_orchestrator.store.interview_tables import interviews, recollections
from tailorbird_orchestrator.store.names import new_id, not_found
from tailorbird_orchestrator.store.schema import Caller

MOST_LINES = 300
_LONGEST_LINE, _LONGEST_NAME = 1_000, 200
_OWN_ID = re.compile(r"[A-Za-z0-9._:@-]{1,128}")


def page(
    db: Connection, caller: Caller, request: api.ListCandidatesRequest
) -> api.ListCandidatesResponse:
    found, token = pages.page(db, table.c.candidate, caller, request.page_size, request.page_token)
    for candidate in found:
        del candidate.positions[:], candidate.facts[:]
    return api.ListCandidatesResponse(candidates=found, next_page_token=token)


def show(db: Connection, caller: Caller, candidate_id: str) -> Candidate:
    candidate = candidates.get(db, caller, candidate_id).candidate
    candidate.facts.extend(_as_fact(candidate, at) for at in answers.find(db, caller, candidate_id))
    used = {fact.position_id for fact in candidate.facts}
    for position in list(candidate.positions):
        if position.kind not in EXPERIENCE and position.id not in used:
            candidate.positions.remove(position)
    return candidate


def create(db: Connection, caller: Caller, request: api.CreateCandidateRequest) -> Candidate:
    candidate = Candidate(id=request.candidate_id or new_id())
    if not _OWN_ID.fullmatch(candidate.id) or candidate.id == THE_USER:
        message = f'An id is 1 to 128 ASCII letters, digits and "._:@-", and not "{THE_USER}".'
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    if request.name:
        candidate.name = one_line(request.name, "name", _LONGEST_NAME)
    candidates.lock(db, caller)
    if candidates.exists(db, caller, candidate.id):
        raise TailorbirdError(Reason.CONFLICT, f"There is a candidate {candidate.id!r} already.")
    candidates.save(db, caller, Record(candidate, kept=True))
    return candidate


def remove(db: Connection, caller: Caller, candidate_id: str) -> None:
    _locked(db, caller, candidate_id)
    db.execute(delete(schema.answers).where(candidates.of(caller, schema.answers, candidate_id)))
    memory.erase(db, caller, candidate_id)
    _move_runs(db, caller, candidate_id, "")
    candidates.remove(db, caller, candidate_id)


def merge(db: Connection, caller: Caller, request: api.MergeCandidatesRequest) -> Candidate:
    record = _locked(db, caller, request.candidate_id)
    candidate, other_ids = record.candidate, dict.fromkeys(request.merged_candidate_ids)
    if not other_ids or candidate.id in other_ids:
        raise TailorbirdError(Reason.BAD_REQUEST, "Name one or more other candidates to merge.")
    for other_id in other_ids:
        _merge_record(record, candidates.get(db, caller, other_id))
        _move_answers(db, caller, other_id, candidate.id)
        _move_runs(db, caller, other_id, candidate.id)
        _move_interviews(db, caller, other_id, candidate.id)
        candidates.remove(db, caller, other_id)
    candidates.save(db, caller, record)
    candidates.tidy(db, caller, candidate.id)
    return show(db, caller, candidate.id)


def add_fact(db: Connection, caller: Caller, request: api.CreateFactRequest) -> Fact:
    record = _locked(db, caller, request.candidate_id)
    candidate, text = record.candidate, one_line(request.text, "fact", _LONGEST_LINE)
    _describe(candidate, request.position_id)
    lines = [fact for fact in candidate.facts if fact.kind == api.FACT_KIND_LINE]
    # The same again changes nothing, so a call can be repeated.
    fact = next(
        (at for at in lines if (at.position_id, at.text) == (request.position_id, text)), None
    )
    if fact is None:
        if len(lines) >= MOST_LINES:
            message = f"A profile holds at most {MOST_LINES} lines; delete one first."
            raise TailorbirdError(Reason.BAD_REQUEST, message)
        fact = Fact(kind=api.FACT_KIND_LINE, position_id=request.position_id, text=new_id())
        # Its id is random, since its text and its job may both be changed.
        candidate.facts.append(facts.with_id(fact))
        fact = candidate.facts[-1]
    fact.text, fact.always = text, request.always
    candidates.save(db, caller, record)
    return fact


def change_fact(db: Connection, caller: Caller, request: api.UpdateFactRequest) -> Fact:
    record = _locked(db, caller, request.candidate_id)
    fact = facts.find(record.candidate, request.fact_id)
    if fact is None:
        return _change_answer(db, caller, record.candidate, request)
    if fact.kind == api.FACT_KIND_DELETION:
        raise TailorbirdError(Reason.BAD_REQUEST, "A deletion cannot be changed; delete it.")
    if fact.kind == api.FACT_KIND_ENTRY:
        raise TailorbirdError(Reason.BAD_REQUEST, "Change an added entry in a resume that has it.")
    is_placed = request.HasField("position_id") or request.HasField("always")
    if is_placed and fact.kind != api.FACT_KIND_LINE:
        raise TailorbirdError(Reason.BAD_REQUEST, "Only the words of that fact can be changed.")
    if request.HasField("text"):
        fact.text = one_line(request.text, "fact", _LONGEST_LINE)
    if request.HasField("position_id") and request.position_id != fact.position_id:
        _describe(record.candidate, request.position_id)
        fact.position_id = request.position_id
        fact.ClearField("answer")
    if request.HasField("always"):
        fact.always = request.always
    candidates.save(db, caller, record)
    return fact


def remove_fact(db: Connection, caller: Caller, request: api.DeleteFactRequest) -> None:
    record = _locked(db, caller, request.candidate_id)
    if facts.find(record.candidate, request.fact_id):
        facts.remove(record.candidate, [request.fact_id])
        candidates.save(db, caller, record)
        candidates.tidy(db, caller, request.candidate_id)
    elif any(one.id == request.fact_id for one in record.candidate.positions):
        _remove_position(db, caller, record, request.fact_id)
    else:
        answers.remove(db, caller, _stored(db, caller, request.candidate_id, request.fact_id).id)


def _remove_position(db: Connection, caller: Caller, record: Record, id: str) -> None:
    candidate = record.candidate
    answer_ids = [
        one.id
        for one in answers.find(db, caller, candidate.id)
        if one.answer.reply != REPLY_NO and positions.position_described(candidate, one.entry) == id
    ]
    facts.remove(candidate, {fact.id for fact in candidate.facts if fact.position_id == id})
    positions.remove(candidate, {id})
    candidates.save(db, caller, record)
    answers.forget(db, caller, answer_ids)
    candidates.tidy(db, caller, candidate.id)


def _locked(db: Connection, caller: Caller, candidate_id: str) -> Record:
    candidates.lock(db, caller)
    return candidates.get(db, caller, candidate_id)


def _describe(candidate: Candidate, position_id: str) -> str:
    position = next((one for one in candidate.positions if one.id == position_id), None)
    if position_id and position is None:
        raise not_found("job or project", position_id)
    return positions.describe(position.names[0]) if position else ""


def _as_fact(candidate: Candidate, stored: StoredAnswer) -> Fact:
    return Fact(
        id=stored.id,
        kind=api.FACT_KIND_ANSWER,
        position_id=positions.position_described(candidate, stored.entry),
        text=stored.answer.text,
        answer=stored.answer,
    )


def _stored(db: Connection, caller: Caller, candidate_id: str, fact_id: str) -> StoredAnswer:
    stored = next((at for at in answers.find(db, caller, candidate_id) if at.id == fact_id), None)
    if stored is None:
        raise not_found("fact", fact_id)
    return stored


def _change_answer(
    db: Connection, caller: Caller, candidate: Candidate, request: api.UpdateFactRequest
) -> Fact:
    def alter(answer: Answer) -> None:
        if request.HasField("text"):
            fill_in(answer, answer.reply, request.text, "")

    stored = _stored(db, caller, candidate.id, request.fact_id)
    is_moved = request.HasField("position_id")
    if request.HasField("always") or (is_moved and not stored.answer.question.topic):
        raise TailorbirdError(Reason.BAD_REQUEST, "Only the words of that answer can be changed.")
    if is_moved:
        stored.entry = _describe(candidate, request.position_id)
        answers.save(db, caller, [stored])
    return _as_fact(candidate, answers.change(db, caller, stored.id, alter))


def _merge_record(record: Record, other: Record) -> None:
    candidate = record.candidate
    ids = positions.merge_positions(candidate, other.candidate.positions)
    for fact in other.candidate.facts:
        fact.position_id = ids.get(fact.position_id, "")
        if not any(facts.are_about_same_line(ours, fact) for ours in candidate.facts):
            candidate.facts.append(fact)
    candidate.name = candidate.name or other.candidate.name
    record.marks += [marks for marks in other.marks if marks not in record.marks]
    record.learned = other.learned | record.learned
    record.kept |= other.kept


def _move_answers(db: Connection, caller: Caller, old_id: str, new_id: str) -> None:
    answered = {one.answer.question.id for one in answers.find(db, caller, new_id)}
    for stored in answers.find(db, caller, old_id):
        row, question_id = schema.answers.c.id == stored.id, stored.answer.question.id
        if question_id in answered:
            db.execute(delete(schema.answers).where(row))
            continue
        stored.id, stored.candidate_id = answer_id(caller, new_id, question_id), new_id
        moved = {"id": stored.id, "candidate_id": new_id, "answer": stored}
        db.execute(update(schema.answers).where(row).values(moved))


def _move_runs(db: Connection, caller: Caller, old_id: str, new_id: str) -> None:
    """With those that are yet to be read, whose options may name the old id."""
    whose = schema.runs.c.candidate_id.in_([old_id, ""])
    query = select(schema.runs.c.run).where(caller.owns(schema.runs), whose).with_for_update()
    for run in db.scalars(query).all():
        if old_id in (run.candidate_id, run.options.candidate_id):
            run.candidate_id = run.candidate_id and new_id
            run.options.candidate_id = run.options.candidate_id and new_id
            candidates.save_run(db, run)


def _move_interviews(db: Connection, caller: Caller, old_id: str, new_id: str) -> None:
    theirs = candidates.of(caller, interviews, old_id)
    # One that is being worked on is taken up afresh, or its owner would write the old id back.
    db.execute(update(interviews).where(theirs).values(epoch=interviews.c.epoch + 1))
    for key, column in (
        (interviews.c.id, interviews.c.interview),
        (recollections.c.interview_id, recollections.c.recollection),
    ):
        rows = db.execute(select(key, column).where(candidates.of(caller, key.table, old_id)))
        for id, message in rows.all():
            message.candidate_id = new_id
            moved = {"candidate_id": new_id, column.name: message}
            db.execute(update(key.table).where(key == id).values(moved))
