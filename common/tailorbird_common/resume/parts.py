"""Finding a line, an entry or a section by its id, and taking it out."""

from collections.abc import Collection, MutableSequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_common.resume.lines import update_details, update_fields

PERSON = "person"


@dataclass(frozen=True)
class Part:
    """`siblings` is the list that holds it. A title has none, and nor has the person."""

    kind: Literal["person", "section", "entry", "line"]
    item: Any
    siblings: MutableSequence[Any] | None = None
    index: int = 0
    section: Section | None = None
    entry: Entry | None = None
    is_body: bool = False


def find_part(resume: Resume, id: str) -> Part:
    if id == PERSON:
        return Part("person", resume.person)
    for index, line in enumerate(resume.header):
        if line.id == id:
            return Part("line", line, resume.header, index)
    for index, section in enumerate(resume.sections):
        if section.id == id:
            return Part("section", section, resume.sections, index, section)
        if section.HasField("title") and section.title.id == id:
            return Part("line", section.title, section=section)
        for number, entry in enumerate(section.entries):
            if entry.id == id:
                return Part("entry", entry, section.entries, number, section, entry)
            for lines, is_body in ((entry.heading, False), (entry.body, True)):
                for place, line in enumerate(lines):
                    if line.id == id:
                        return Part("line", line, lines, place, section, entry, is_body)
    raise bad_request(f'The resume has no section, entry or line with the id "{id[:40]}".')


def take_line(resume: Resume, id: str) -> Line:
    """Take it out of its place, with the fields that were read from it."""
    part = find_part(resume, id)
    line: Line = deepcopy(part.item)
    update_fields(resume, line, line.text, "")
    if part.siblings is not None:
        del part.siblings[part.index]
    elif part.section:
        part.section.ClearField("title")
    return line


def delete_line(resume: Resume, id: str) -> None:
    line = take_line(resume, id)
    update_details(resume, line, line.text, "")
    note_deleted(resume, line)


def note_deleted(resume: Resume, line: Line) -> None:
    if not line.added:
        resume.deleted_lines.append(as_read(line))


def as_read(line: Line) -> Line:
    marker = line.marker_as_read if line.HasField("marker_as_read") else line.marker
    text = line.text_as_read or line.text
    return Line(id=line.id, text=text, marker=marker, anchors=line.anchors, links=line.links)


def require(given: str, allowed: Collection[str], what: str) -> None:
    if given not in allowed:
        raise bad_request(f"{what} must be one of: {', '.join(allowed)}.")


def bad_request(message: str) -> TailorbirdError:
    return TailorbirdError(Reason.BAD_REQUEST, message)
