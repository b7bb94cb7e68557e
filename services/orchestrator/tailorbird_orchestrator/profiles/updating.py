"""Saves to the profile what a run's user typed. Each public function is one transaction."""

from contextlib import suppress

from sqlalchemy import Connection

from tailorbird.errors import TailorbirdError
from tailorbird.v1.candidates_pb2 import Candidate, TypedFor
from tailorbird.v1.edit_pb2 import REPLY_NO
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_common.resume.edits import applied_edits
from tailorbird_orchestrator.profiles import corrections, facts, lines, positions, targeting
from tailorbird_orchestrator.profiles.identity import full_name, identify
from tailorbird_orchestrator.store import answers, candidates, runs
from tailorbird_orchestrator.store.candidates import Record
from tailorbird_orchestrator.store.runs import Lease


def join(db: Connection, lease: Lease, resume: Resume) -> str:
    """The id of the run's candidate, whom it joins now if it has none."""
    record = _locked_record(db, lease, resume)
    candidates.save(db, lease.caller, record)
    return record.candidate.id


def take_resume(db: Connection, lease: Lease, resume: Resume) -> tuple[str, Resume, int]:
    """Learn a file's own corrections, and make those of earlier files.

    It gives the candidate's id, the resume, and how many of its lines that changed.
    """
    record = _locked_record(db, lease, resume)
    candidate = record.candidate
    # By ids, so that a fact which the user has deleted is not learned again from the same file.
    earlier = set(record.learned.get(lease.run.resume.id, ()))
    _save_corrections(record, lease, earlier, resume, _parents_posting(db, lease))
    corrected, count = corrections.apply_corrections(candidate, resume)
    if count:
        _note_versions(record, lease, resume, corrected)
        _drop_unused(db, lease, candidate, _gone(candidate, resume, corrected))
    candidates.save(db, lease.caller, record)
    return candidate.id, corrected, count


def rename(db: Connection, lease: Lease, before: Resume, after: Resume) -> None:
    """A corrected name, contact detail or employer is still the same person's, or job's."""
    record = _locked_record(db, lease, before)
    _note_versions(record, lease, before, after)
    candidates.save(db, lease.caller, record)


def take_review(db: Connection, lease: Lease, before: RunResult, after: RunResult) -> None:
    """What an act has typed or corrected comes in, and what it has taken back goes."""
    record = _locked_record(db, lease, before.resume)
    candidate = record.candidate
    unknown = positions.note_unknown(candidate, after.resume)
    typed = list(lines.facts_of(candidate, before))
    if after.resume != before.resume:
        earlier = facts.ids_of(corrections.facts_of(candidate, before.resume))
        posting = TypedFor(title=after.job.title, company=after.job.company)
        _save_corrections(record, lease, earlier, after.resume, posting)
    _save_typed_lines(candidate, facts.ids_of(fact for fact, _ in typed), after)
    _drop_unused(db, lease, candidate, unknown | _gone(candidate, before.resume, after.resume))
    candidates.save(db, lease.caller, record)


def _gone(candidate: Candidate, before: Resume, after: Resume) -> set[str]:
    had, has = (positions.find_entries(candidate, resume) for resume in (before, after))
    return had.keys() - has.keys()


def _drop_unused(db: Connection, lease: Lease, candidate: Candidate, ids: set[str]) -> None:
    """Those of these positions that no fact is about. A no is about no one job."""
    stored = answers.find(db, lease.caller, candidate.id) if ids else []
    used = {fact.position_id for fact in candidate.facts}
    for one in (one for one in stored if one.answer.reply != REPLY_NO):
        used.add(positions.position_described(candidate, one.entry))
    positions.remove(candidate, ids - used)


def _parents_posting(db: Connection, lease: Lease) -> TypedFor:
    """The corrections that come with a rerun were typed for its parent's posting."""
    if lease.run.parent_run_id:
        # The parent may have been deleted.
        with suppress(TailorbirdError):
            parent = runs.get(db, lease.caller, lease.run.parent_run_id)
            return TypedFor(title=parent.job_title, company=parent.company)
    return TypedFor()


def _save_corrections(
    record: Record, lease: Lease, earlier: set[str], resume: Resume, posting: TypedFor
) -> None:
    own = corrections.facts_of(record.candidate, resume)
    origins = [*targeting.employers_named(record.candidate, resume), posting]
    new = [fact for fact in own if fact.id not in earlier]
    for fact in new:
        if origin := targeting.origin_named(fact.text, origins, resume):
            fact.typed_for.CopyFrom(origin)
    facts.remove(record.candidate, earlier - facts.ids_of(own))
    for fact in new:
        facts.put(record.candidate, fact)
    record.note_learned(lease.run.resume.id, facts.ids_of(own))


def _save_typed_lines(candidate: Candidate, earlier: set[str], after: RunResult) -> None:
    typed = list(lines.facts_of(candidate, after))
    # After a draft has replaced a list, its confirmed items come back as the profile's.
    in_use = {edit.fact_id for edit in applied_edits(after.edits)}
    facts.remove(candidate, earlier - in_use - facts.ids_of(fact for fact, _ in typed))
    for fact, edit in typed:
        if fact.id in earlier:
            continue
        if carried := facts.find(candidate, edit.fact_id):
            carried.text = fact.text
            # While it names the earlier employer, it is still for that posting.
            if not targeting.names_employer(carried.text, carried.typed_for.company, after.resume):
                carried.typed_for.CopyFrom(fact.typed_for)
        else:
            facts.put(candidate, fact)


def _locked_record(db: Connection, lease: Lease, resume: Resume) -> Record:
    """A run keeps its candidate, and so does its file, whatever is corrected in it."""
    caller, original = lease.caller, corrections.as_read(resume)
    candidates.lock(db, caller)
    runs.fence(db, lease)
    run = runs.get(db, caller, lease.run.id)
    if run.candidate_id and (record := candidates.find(db, caller, run.candidate_id)):
        return record
    identity = identify(run, original)
    record = candidates.record_for(db, caller, identity, candidates.id_said_for(db, caller, run))
    _note_versions(record, lease, original, resume)
    run.candidate_id = record.candidate.id
    candidates.save_run(db, run)
    return record


def _note_versions(record: Record, lease: Lease, *versions: Resume) -> None:
    for resume in versions:
        record.note(identify(lease.run, resume).marks, full_name(resume))
    positions.note_resumes(record.candidate, *versions)
