"""The candidate's corrections of one file as facts, and applying them to a newer file."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import accumulate

from tailorbird.v1 import resume_pb2
from tailorbird.v1.candidates_pb2 import (
    FACT_KIND_CORRECTION,
    FACT_KIND_DELETION,
    FACT_KIND_LINE,
    Candidate,
    Fact,
)
from tailorbird.v1.resume_pb2 import Correction, Entry, Line, Resume
from tailorbird_common.resume.corrections import correct_resume
from tailorbird_common.resume.lines import retype
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_orchestrator.profiles import entries as added_entries
from tailorbird_orchestrator.profiles.facts import with_id
from tailorbird_orchestrator.profiles.positions import find_entries, position_ids

_CONTACTS = {resume_pb2.DETAIL_KIND_EMAIL: "email", resume_pb2.DETAIL_KIND_PHONE: "phone"}
# Past this, the file was written anew and not corrected.
_MOST_DELETED = 200
_TOKEN = re.compile(r"\w+|\W")
_BETWEEN_FIELDS = re.compile(r"[|｜·•\t]")
_BETWEEN_DATES = re.compile(r"\s+(?:-|to)\s+|\s*[–—~至]\s*")


def as_read(resume: Resume) -> Resume:
    """With the employers, titles and contact details that its file has."""
    original = deepcopy(resume)
    for line in all_lines(original):
        if line.text_as_read:
            retype(original, line, line.text_as_read)
    return original


def facts_of(candidate: Candidate, resume: Resume) -> list[Fact]:
    """The resume's corrected, added and deleted lines, and its added entries."""
    ids, texts = position_ids(candidate, resume), {line.text for line in all_lines(resume)}
    # One that is still there was moved, or was one of two.
    deleted = [line.text for line in resume.deleted_lines if line.text not in texts]
    places = [("", line) for line in _outside_entries(resume)]
    bodies = {line.id for _, entry in all_entries(resume) for line in entry.body}
    for _, entry in all_entries(resume):
        if entry.id in ids:
            places += [(ids[entry.id], line) for line in (*entry.heading, *entry.body)]
    added = {line.id: line.text for line in all_lines(resume) if line.added}
    # A heading that was split off a line is not carried, so nor is the cut.
    split_off = [text for id, text in added.items() if id not in bodies]
    facts = [
        Fact(kind=FACT_KIND_CORRECTION, field=_CONTACTS[detail.kind], text=detail.value)
        for detail in resume.person.details
        if detail.kind in _CONTACTS and detail.line_id in added
    ]
    if (headline := resume.person.headline) in added.values():
        facts.append(Fact(kind=FACT_KIND_CORRECTION, field="headline", text=headline))
    facts += added_entries.facts_of(candidate, resume)
    for position_id, line in places:
        fact = Fact(position_id=position_id, text=line.text)
        if line.added and line.id in bodies:
            fact.kind, fact.always = FACT_KIND_LINE, True
        elif line.text_as_read and not any(text in line.text_as_read for text in split_off):
            fact.kind, fact.original = FACT_KIND_CORRECTION, line.text_as_read
            joined = (text for text in deleted if text in line.text and text not in fact.original)
            fact.merged.extend(joined)
        facts += [fact] if fact.kind else []
    merged = {text for fact in facts for text in fact.merged}
    facts += [Fact(kind=FACT_KIND_DELETION, original=at) for at in deleted if at not in merged]
    return list(map(with_id, facts))


def apply_corrections(candidate: Candidate, resume: Resume) -> tuple[Resume, int]:
    """The resume with each correction made whose wrong text it still has, and how many were."""
    entries = find_entries(candidate, resume)
    texts: dict[str, str] = {}
    unwanted = _deleted_ids(candidate, resume)
    for fact in candidate.facts:
        entry = entries.get(fact.position_id)
        if fact.kind != FACT_KIND_CORRECTION or fact.field or (fact.position_id and entry is None):
            continue
        lines = [*entry.heading, *entry.body] if entry else _outside_entries(resume)
        # What the user has typed into this very file stands.
        lines = [at for at in lines if not (at.text_as_read or at.added)]
        ids = {line.text: line.id for line in lines}
        if fact.original in ids and ids.keys() >= set(fact.merged):
            texts[ids[fact.original]] = fact.text
            unwanted |= {ids[text] for text in fact.merged}
        elif not fact.merged:
            for line in (at for at in lines if at in (entry.heading if entry else resume.header)):
                text = texts.get(line.id, line.text)
                texts[line.id] = _with_fields_corrected(text, _fields(resume, entry), fact)
    corrected, count = deepcopy(resume), 0
    for line in all_lines(corrected):
        if texts.get(line.id, line.text) != line.text:
            retype(corrected, line, texts[line.id])
            count += 1
    changes = [*_missing_contacts(candidate, corrected), *_deletions(corrected, unwanted)]
    count += len(changes) + added_entries.add_missing(candidate, corrected)
    return correct_resume(corrected, changes) if count else resume, count


def _missing_contacts(candidate: Candidate, resume: Resume) -> list[Correction]:
    had = {_CONTACTS.get(detail.kind) for detail in resume.person.details}
    had |= {"headline"} if resume.person.headline else set()
    corrected = (fact for fact in candidate.facts if fact.kind == FACT_KIND_CORRECTION)
    values = {fact.field: fact.text for fact in corrected if fact.field}
    return [
        Correction(target_id="person", field=field, value=value)
        for field, value in values.items()
        if field not in had
    ]


def _deletions(resume: Resume, ids: set[str]) -> list[Correction]:
    """From the end, so that a title goes after all that is under it."""
    order = [line.id for line in all_lines(resume)]
    if len(ids) >= min(len(order), _MOST_DELETED):
        return []
    action = resume_pb2.CORRECTION_ACTION_DELETE
    return [Correction(target_id=id, action=action) for id in reversed(order) if id in ids]


def _outside_entries(resume: Resume) -> list[Line]:
    return [*resume.header, *(at.title for at in resume.sections if at.HasField("title"))]


def _fields(resume: Resume, entry: Entry | None) -> list[str]:
    if entry is None:
        person = resume.person
        return [person.name, person.headline, *(detail.value for detail in person.details)]
    dates = _BETWEEN_DATES.split(entry.period.text)
    return [entry.organization, entry.role, entry.location, entry.degree, entry.major, *dates]


def _with_fields_corrected(text: str, fields: Sequence[str], fact: Fact) -> str:
    """A line that has changed may still have the wrong email, employer or date."""
    for wrong in (field for field in dict.fromkeys(fields) if field and text.count(field) == 1):
        right = _corrected_field(wrong, fact)
        is_done = right in text and right not in wrong
        if right and not is_done and not _BETWEEN_FIELDS.search(right):
            text = text.replace(wrong, right)
    return text


def _corrected_field(field: str, fact: Fact) -> str:
    """What the correction made of it; empty if it had no such field, or changed more with it."""
    found = re.search(rf"(?<![\w.@]){re.escape(field)}(?![\w@]|\.\w)", fact.original)
    if found is None:
        return ""
    right, (start, end) = field, found.span()
    for begin, stop, new in reversed(list(_differences(fact.original, fact.text))):
        if start <= begin and stop <= end:
            right = right[: begin - start] + new + right[stop - start :]
        elif begin < end and start < stop:
            return ""
    return right.strip()


def _differences(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Each changed stretch of the old text, in whole words, with what took its place."""
    olds, news = _TOKEN.findall(old), _TOKEN.findall(new)
    offsets = [0, *accumulate(map(len, olds))]
    for tag, begin, stop, new_begin, new_stop in SequenceMatcher(None, olds, news).get_opcodes():
        if tag != "equal":
            yield offsets[begin], offsets[stop], "".join(news[new_begin:new_stop])


def _deleted_ids(candidate: Candidate, resume: Resume) -> set[str]:
    """A heading goes only with all that is under it, which would else fall to the one above."""
    texts = {fact.original for fact in candidate.facts if fact.kind == FACT_KIND_DELETION}
    as_written = [line.text for line in all_lines(resume)]

    def is_deleted(line: Line) -> bool:
        return line.text in texts and as_written.count(line.text) == 1 and not line.added

    ids = {line.id for line in resume.header if is_deleted(line)}
    for section in resume.sections:
        for entry in section.entries:
            lines = [*entry.heading, *entry.body]
            ids |= {line.id for line in lines if all(map(is_deleted, lines))}
            ids |= {line.id for line in entry.body if is_deleted(line)}
        under = {line.id for entry in section.entries for line in (*entry.heading, *entry.body)}
        if is_deleted(section.title) and under <= ids:
            ids.add(section.title.id)
    return ids
