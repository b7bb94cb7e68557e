"""Whose resume it is. One user may tailor several people's, and their answers must not mix."""

from collections.abc import Iterable

from tailorbird.v1.edit_pb2 import Answer
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.resume_pb2 import DETAIL_KIND_EMAIL, DETAIL_KIND_PHONE, Entry, Resume, Section
from tailorbird.v1.run_pb2 import Run
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.store.schema import Caller

_ID_CHARACTERS = 12


def candidate_id(run: Run, resume: Resume) -> str:
    """From the name and the email or phone. A resume without them shares with no other."""
    person = resume.person
    contacts = [
        detail.value
        for kind in (DETAIL_KIND_EMAIL, DETAIL_KIND_PHONE)
        for detail in person.details
        if detail.kind == kind
    ]
    identity = [person.name, contacts[0]] if person.name and contacts else [run.resume.id]
    letters = ("".join(filter(str.isalnum, part.casefold())) for part in identity)
    return run.options.candidate_id or digest(*letters)[:_ID_CHARACTERS]


def to_stored(caller: Caller, run: Run, resume: Resume, answer: Answer) -> StoredAnswer:
    question, candidate = answer.question, candidate_id(run, resume)
    entries = {entry.id: _describe(section, entry) for section, entry in all_entries(resume)}
    lines = {line.id: line.text for line in all_lines(resume)}
    return StoredAnswer(
        id=digest(caller.tenant, caller.user, candidate, question.id)[:_ID_CHARACTERS],
        candidate_id=candidate,
        candidate=resume.person.name,
        answer=answer,
        entry=entries.get(question.entry_id, ""),
        line=lines.get(question.line_id, ""),
    )


def answers_for(resume: Resume, stored: Iterable[StoredAnswer]) -> list[Answer]:
    """Stored answers under this resume's ids. One whose entry is gone supports no other entry."""
    entries = {_describe(section, entry): entry for section, entry in all_entries(resume)}
    answers = []
    for one in stored:
        entry = entries.get(one.entry, Entry())
        line_id = next((line.id for line in entry.body if line.text == one.line), "")
        question = one.answer.question
        # A number that was given for a line belongs to that line alone.
        question.entry_id = entry.id if line_id or question.topic else ""
        question.line_id = line_id
        answers.append(one.answer)
    return answers


def _describe(section: Section, entry: Entry) -> str:
    parts = filter(None, (entry.organization, entry.role, entry.period.start))
    return ", ".join(parts) or " ".join(line.text for line in entry.heading) or section.title.text
