"""A candidate's answers, as they are stored and as they apply to another of their resumes."""

from collections.abc import Iterable, Mapping

from tailorbird.v1.candidates_pb2 import Candidate
from tailorbird.v1.edit_pb2 import Answer
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.resume_pb2 import Entry, Resume, Section
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_orchestrator.profiles import positions
from tailorbird_orchestrator.profiles.identity import ID_CHARACTERS, full_name
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.store.schema import Caller


def answer_id(caller: Caller, candidate_id: str, question_id: str) -> str:
    return digest(caller.tenant, caller.user, candidate_id, question_id)[:ID_CHARACTERS]


def to_stored(
    caller: Caller, candidate: str, resume: Resume, answer: Answer, line: str = ""
) -> StoredAnswer:
    question = answer.question
    entries = {entry.id: _describe(section, entry) for section, entry in all_entries(resume)}
    lines = {line.id: line.text for line in all_lines(resume)}
    return StoredAnswer(
        id=answer_id(caller, candidate, question.id),
        candidate_id=candidate,
        candidate=full_name(resume),
        answer=answer,
        entry=entries.get(question.entry_id, ""),
        line=lines.get(question.line_id, line),
    )


def answers_for(
    candidate: Candidate, resume: Resume, stored: Iterable[StoredAnswer]
) -> list[Answer]:
    """Stored answers under this resume's ids. One whose entry is gone supports no other entry."""
    entries = {_describe(section, entry): entry for section, entry in all_entries(resume)}
    known = positions.find_entries(candidate, resume)
    answers = []
    # A settled perhaps is about a line's meaning, and lets no edit say anything.
    for one in (one for one in stored if not one.answer.question.requirement_keys):
        position_id = positions.position_described(candidate, one.entry)
        entry = known.get(position_id, Entry()) if position_id else _find_entry(entries, one.entry)
        line_id = next((line.id for line in entry.body if line.text == one.line), "")
        question = one.answer.question
        # A number that was given for a line belongs to that line alone.
        question.entry_id = entry.id if line_id or question.topic else ""
        question.line_id = line_id
        one.answer.entry_absent = bool(one.entry) and not question.entry_id
        answers.append(one.answer)
    return answers


def _find_entry(entries: Mapping[str, Entry], description: str) -> Entry:
    """For an answer that outlived its resume before there were positions."""
    if description and description in entries:
        return entries[description]
    retitled = [
        entry
        for entry in entries.values()
        if description.startswith(f"{entry.organization}, ")
        and description.endswith(f", {entry.period.start}")
    ]
    return retitled[0] if len(retitled) == 1 else Entry()


def _describe(section: Section, entry: Entry) -> str:
    return positions.describe(positions.position_of(section, entry).names[0])
