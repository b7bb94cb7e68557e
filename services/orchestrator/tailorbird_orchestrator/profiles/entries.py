"""The jobs and other entries that the candidate added to one file, and adding them to another."""

from collections.abc import Iterator

from tailorbird.v1.candidates_pb2 import FACT_KIND_ENTRY, FACT_KIND_LINE, Candidate, Fact
from tailorbird.v1.resume_pb2 import (
    CORRECTION_ACTION_ADD,
    SECTION_KIND_OTHER,
    Correction,
    Entry,
    Line,
    Resume,
    Section,
)
from tailorbird_common.resume import structure
from tailorbird_common.resume.fields import set_entry
from tailorbird_common.resume.lines import ENTRY_TEXTS, new_id, new_line
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_orchestrator.profiles.positions import alphanumerics, find_entries, position_ids


def facts_of(candidate: Candidate, resume: Resume) -> Iterator[Fact]:
    """An entry's lines are facts of their own."""
    ids = position_ids(candidate, resume)
    cut = [line.text_as_read for line in all_lines(resume) if line.text_as_read]
    for section, entry in all_entries(resume):
        lines = entry.heading or entry.body
        is_typed = all(at.added and not any(at.text in text for text in cut) for at in lines)
        if is_typed and entry.id in ids:
            kept = Section(kind=section.kind, title=Line(text=section.title.text), entries=[entry])
            kept.entries[0].ClearField("body")
            told = _fields(entry).values() or [line.text for line in entry.heading]
            text = ", ".join(told) or section.title.text
            yield Fact(kind=FACT_KIND_ENTRY, position_id=ids[entry.id], text=text, section=kept)


def add_missing(candidate: Candidate, resume: Resume) -> int:
    """Add, in place, each such entry with the lines that were typed under it. How many were."""
    here = find_entries(candidate, resume)
    lacking = [
        fact
        for fact in candidate.facts
        if fact.kind == FACT_KIND_ENTRY and fact.position_id not in here
        if not _may_have(resume, fact.section)
        if fact.section.entries[0].heading or _typed_under(candidate, fact, resume)
    ]
    for fact in lacking:
        entry_id = _add_entry(resume, _section_for(resume, fact.section), fact.section.entries[0])
        for text in _typed_under(candidate, fact, resume):
            line = Correction(action=CORRECTION_ACTION_ADD, field="line", value=text)
            line.target_id = entry_id
            structure.add(resume, line)
    return len(lacking)


def _typed_under(candidate: Candidate, entry: Fact, resume: Resume) -> list[str]:
    """A line that rests on an answer comes as an edit, which goes if that answer changes."""
    had = {line.text for line in all_lines(resume)}
    return [
        fact.text
        for fact in candidate.facts
        if fact.position_id == entry.position_id and fact.kind == FACT_KIND_LINE
        if fact.always and not fact.HasField("answer") and fact.text not in had
    ]


def _fields(entry: Entry) -> dict[str, str]:
    """Empty if the heading says more than its fields do."""
    texts = {name: getattr(entry, name) for name in ENTRY_TEXTS}
    written = alphanumerics("".join(line.text for line in entry.heading))
    if sorted(written) != sorted(alphanumerics("".join([*texts.values(), entry.period.text]))):
        return {}
    end = "present" if entry.period.ongoing else entry.period.end
    fields = texts | {"start": entry.period.start, "end": end}
    return {name: value for name, value in fields.items() if value}


def _may_have(resume: Resume, added: Section) -> bool:
    """Whether an entry may be this one under other words. It is better left out than doubled."""
    [ours] = added.entries
    name = alphanumerics(ours.organization or ours.role or "".join(at.text for at in ours.heading))
    for _, entry in all_entries(resume) if name else ():
        heading, employer = (
            "".join(at.text for at in entry.heading),
            alphanumerics(entry.organization),
        )
        years = {_date(ours)[:4], _date(entry)[:4]} - {""}
        is_named = name in alphanumerics(heading) or (employer and employer in name)
        if is_named and len(years) < 2:
            return True
    return False


def _section_for(resume: Resume, added: Section) -> Section:
    """A new one stands where resumes usually have its kind."""
    sections, title = resume.sections, added.title.text
    alike = [at for at in sections if alphanumerics(at.title.text) == alphanumerics(title)]
    alike += [at for at in sections if at.kind == added.kind != SECTION_KIND_OTHER]
    if alike:
        return alike[0]
    section = Section(id=new_id(resume, "s"), kind=added.kind)
    if title:
        section.title.CopyFrom(new_line(resume, title))
    place = max((n + 1 for n, at in enumerate(sections) if at.kind <= added.kind), default=0)
    sections.insert(place, section)
    return sections[place]


def _add_entry(resume: Resume, section: Section, added: Entry) -> str:
    place = _place_by_date(section, _date(added))
    section.entries.insert(place, Entry())
    entry, fields = section.entries[place], _fields(added)
    if not fields:
        entry.CopyFrom(added)
        for line in entry.heading:
            line.CopyFrom(new_line(resume, line.text))
    entry.id = new_id(resume, "e")
    if fields:
        # So that it is laid out, and dated, like this file's own.
        set_entry(resume, section, entry, fields)
    return entry.id


def _place_by_date(section: Section, date: str) -> int:
    """The newest comes first, unless the section runs the other way."""
    dated = {n: _date(at) for n, at in enumerate(section.entries) if date and _date(at)}
    dates = list(dated.values())
    is_rising = bool(dates) and dates[0] < dates[-1]
    later = (n for n, other in dated.items() if (other > date if is_rising else other < date))
    return next(later, len(section.entries))


def _date(entry: Entry) -> str:
    return entry.period.start or entry.period.end
