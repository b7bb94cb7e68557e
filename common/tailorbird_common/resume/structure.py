"""Adding, deleting, splitting, joining and moving a resume's lines, entries and sections."""

from collections.abc import MutableSequence
from copy import deepcopy
from typing import Any

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Correction, Entry, Line, Resume, Section
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.markers import without_marker
from tailorbird_common.language.words import fold
from tailorbird_common.language.writing import writing_of
from tailorbird_common.resume.edits import starts_count
from tailorbird_common.resume.fields import set_entry, set_section
from tailorbird_common.resume.json_resume import SECTION_KINDS, SECTION_TITLES, section_title
from tailorbird_common.resume.lines import (
    ENTRY_TEXTS,
    after_edit,
    new_id,
    new_line,
    set_marker,
    set_text,
)
from tailorbird_common.resume.parts import (
    Part,
    bad_request,
    delete_line,
    find_part,
    note_deleted,
    require,
    take_line,
)
from tailorbird_common.resume.walk import EXPERIENCE, all_lines, section_lines

_KINDS = ("line", "entry", "section")
_BULLET = "•"


def add(resume: Resume, correction: Correction) -> None:
    require(correction.field, _KINDS, "What is added")
    if not (correction.value or (correction.field != "line" and any(correction.fields.values()))):
        raise bad_request(f"A new {correction.field} cannot be empty.")
    if correction.field == "line":
        line = new_line(resume, correction.value)
        _put_line(resume, line, correction.target_id, correction.before)
        if line.marker:
            find_part(resume, line.id).item.text = without_marker(line.text)
    elif correction.field == "entry":
        heading = [new_line(resume, correction.value)] if correction.value else []
        entry = Entry(id=new_id(resume, "e"), heading=heading, period=find_period(correction.value))
        _put_entry(resume, entry, correction.target_id, correction.before)
        _fill_in(resume, entry.id, correction)
    else:
        section = Section(id=new_id(resume, "s"), kind=_kind_of(correction.value))
        usual = section_title(correction.fields.get("kind", ""), resume.language)
        section.title.CopyFrom(new_line(resume, correction.value or usual))
        _put_section(resume, section, correction.target_id, correction.before)
        _fill_in(resume, section.id, correction)


def delete(resume: Resume, correction: Correction) -> None:
    part = find_part(resume, correction.target_id)
    if part.kind == "person":
        raise bad_request("Delete the lines of the header one by one.")
    for line in _lines_of(part):
        delete_line(resume, line.id)
    if not any(all_lines(resume)):
        raise bad_request("A resume keeps at least one line.")


def move(resume: Resume, correction: Correction) -> None:
    part, destination = find_part(resume, correction.target_id), correction.destination_id
    there = find_part(resume, destination)
    if part.siblings is None:
        raise bad_request("The header stays first, and a title moves only with its section.")
    around = there.item if part.kind == "line" else getattr(there, part.kind)
    if getattr(around, "id", "") == correction.target_id:
        raise bad_request("A part cannot be moved beside or into itself.")
    item = deepcopy(part.item)
    if part.kind == "line" and not part.is_body and there.siblings is not part.siblings:
        take_line(resume, item.id)
    else:
        del part.siblings[part.index]
    put = {"line": _put_line, "entry": _put_entry, "section": _put_section}[part.kind]
    put(resume, item, destination, correction.before)  # type: ignore[operator]


def split(resume: Resume, correction: Correction) -> None:
    require(correction.field or "line", _KINDS, "What a split starts")
    part = find_part(resume, correction.target_id)
    if part.kind != "line" or part.siblings is None:
        raise bad_request("A split is made at a line that is not a title.")
    if correction.field in ("", "line"):
        _split_line(resume, part, part.siblings, correction.value)
        return
    if part.section is None or part.entry is None:
        _split_header(resume, part, correction)
        return
    section, entry = part.section, part.entry
    later = [line.id for line in part.siblings[part.index :]]
    heading = [take_line(resume, id) for id in (later[:1] if part.is_body else later)]
    start = part.index if part.is_body else 0
    rest = Entry(id=new_id(resume, "e"), heading=heading, body=entry.body[start:])
    del entry.body[start:]
    set_marker(rest.heading[0], "")
    place = find_part(resume, entry.id).index + 1
    if correction.field == "entry":
        _read_dates(rest)
        section.entries.insert(place, rest)
        _fill_in(resume, rest.id, correction)
        return
    title = rest.heading.pop(0)
    _read_dates(rest)
    new = Section(id=new_id(resume, "s"), kind=_kind_of(title.text), title=title)
    new.entries.extend([rest, *section.entries[place:]])
    del section.entries[place:]
    _put_section(resume, new, section.id, before=False)
    _fill_in(resume, new.id, correction)


def join(resume: Resume, correction: Correction) -> None:
    part = find_part(resume, correction.target_id)
    if part.siblings is None or not part.index:
        raise bad_request("There is nothing of its kind just before it to join it to.")
    previous, item = part.siblings[part.index - 1], deepcopy(part.item)
    del part.siblings[part.index]
    if part.kind == "line":
        set_text(resume, previous, joined(previous.text, item.text))
        previous.links.extend(item.links)
        _move_details(resume, item, previous)
        note_deleted(resume, item)
    elif part.kind == "section":
        previous.entries.extend(item.entries)
        if item.HasField("title"):
            note_deleted(resume, item.title)
    elif previous.body:
        previous.body.extend([*item.heading, *item.body])
    else:
        previous.heading.extend(item.heading)
        previous.body.extend(item.body)
        for name in ENTRY_TEXTS:
            setattr(previous, name, getattr(previous, name) or getattr(item, name))
        if item.HasField("period") and not previous.HasField("period"):
            previous.period.CopyFrom(item.period)


def joined(first: str, second: str) -> str:
    return first + writing_of(first[-1:] + second[:1]).space + second


def _split_line(resume: Resume, part: Part, siblings: MutableSequence[Any], words: str) -> None:
    line: Line = part.item
    place = len(line.text) - len(words) if line.text.endswith(words) else line.text.find(words, 1)
    first, rest = line.text[:place].strip(), line.text[place:].strip()
    if place < 0 or not (first and rest):
        raise bad_request("Give the words within the line with which the new line starts.")
    new = new_line(resume, rest)
    new.marker = line.marker
    for link in [link for link in line.links if link.label not in first]:
        new.links.append(link)
        line.links.remove(link)
    _move_details(resume, line, new)
    if not part.is_body:
        holder = part.entry or resume.person
        for name in ENTRY_TEXTS if part.entry else ("name", "headline"):
            # A field that ran on past the cut now ends at it.
            if (value := getattr(holder, name)) not in rest:
                setattr(holder, name, after_edit(value, line.text, first))
    set_text(resume, line, first)
    siblings.insert(part.index + 1, new)


def _split_header(resume: Resume, part: Part, correction: Correction) -> None:
    """Where no title was recognised, what follows the contact details was read as more of them."""
    first, *rest = [take_line(resume, line.id) for line in resume.header[part.index :]]
    set_marker(first, "")
    entry = Entry(id=new_id(resume, "e"), body=rest)
    section = Section(id=new_id(resume, "s"), kind=pb.SECTION_KIND_WORK)
    if correction.field == "entry":
        entry.heading.append(first)
        _read_dates(entry)
    else:
        section.MergeFrom(Section(title=first, kind=_kind_of(first.text)))
    section.entries.append(entry)
    resume.sections.insert(0, section)
    _fill_in(resume, entry.id if correction.field == "entry" else section.id, correction)


def _move_details(resume: Resume, old: Line, new: Line) -> None:
    for detail in resume.person.details:
        if detail.line_id == old.id and detail.value in new.text:
            detail.line_id = new.id


def _read_dates(entry: Entry) -> None:
    if period := find_period("\t".join(line.text for line in entry.heading)):
        entry.period.CopyFrom(period)


def _fill_in(resume: Resume, id: str, correction: Correction) -> None:
    part = find_part(resume, id)
    if part.entry and part.section:
        set_entry(resume, part.section, part.entry, correction.fields)
    else:
        set_section(resume, part.item, correction.fields)


def _kind_of(title: str) -> pb.SectionKind.ValueType:
    named = (
        key
        for key, titles in SECTION_TITLES.items()
        if any(fold(at) in fold(title) for at in titles)
    )
    return SECTION_KINDS.get(next(named, ""), pb.SECTION_KIND_OTHER)


def _lines_of(part: Part) -> list[Line]:
    if part.kind == "line":
        return [deepcopy(part.item)]
    return section_lines(part.item if part.kind == "section" else Section(entries=[part.item]))


def _put_line(resume: Resume, line: Line, near_id: str, before: bool) -> None:
    """The line takes the bullet of the lines around it."""
    near = find_part(resume, near_id)
    section, entry = near.section, near.entry
    lines: MutableSequence[Line]
    if near.kind == "line" and near.siblings is not None:
        lines, place = near.siblings, near.index + (not before)
    else:
        before = before or near.kind == "line"
        if section and not entry:
            if not section.entries:
                section.entries.add(id=new_id(resume, "e"))
            entry = section.entries[0 if before else -1]
        lines = entry.body if entry else resume.header
        place = 0 if before else len(lines)
    if lines:
        marker = lines[near.index if near.item in lines[:] else min(place, len(lines) - 1)].marker
    elif section and entry and section.kind in EXPERIENCE and entry.heading:
        marker = _first_marker(section, find_part(resume, entry.id).index)
    else:
        marker = ""
    if (
        line.added
        or bool(marker) != bool(line.marker)
        or any(map(str.isalnum, marker + line.marker))
    ):
        set_marker(line, marker)
    lines.insert(place, line)


def _first_marker(section: Section, place: int) -> str:
    """A job's list is numbered if that of the nearest job with a list is."""
    nearest_first = sorted(enumerate(section.entries), key=lambda pair: abs(pair[0] - place))
    markers = (line.marker for _, entry in nearest_first for line in entry.body if line.marker)
    marker = next(markers, "")
    return marker if starts_count(marker) else _BULLET


def _put_entry(resume: Resume, entry: Entry, near_id: str, before: bool) -> None:
    near = find_part(resume, near_id)
    if near.section is None:
        raise bad_request("An entry belongs in a section.")
    entries = near.section.entries
    if near.entry:
        entries.insert(find_part(resume, near.entry.id).index + (not before), entry)
    else:
        entries.insert(0 if before else len(entries), entry)


def _put_section(resume: Resume, section: Section, near_id: str, before: bool) -> None:
    if not near_id:
        place = 0 if before else len(resume.sections)
    elif near := find_part(resume, near_id).section:
        place = find_part(resume, near.id).index + (not before)
    else:
        place = 0
    resume.sections.insert(place, section)
