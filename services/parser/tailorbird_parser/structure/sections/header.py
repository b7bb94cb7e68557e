"""Which lines are the header, and what to make of text that stands under no title."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from tailorbird.v1 import resume_pb2 as pb
from tailorbird_parser.lexicon import key_of, keywords, pattern
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.entries.job_groups import group_jobs
from tailorbird_parser.structure.entries.rows import make_rows
from tailorbird_parser.structure.person.details import find_details, labelled_values, split_pieces
from tailorbird_parser.structure.person.names import Name
from tailorbird_parser.structure.sections.boundaries import DraftSection
from tailorbird_parser.structure.sections.kinds import is_study
from tailorbird_parser.structure.text.classify import (
    is_prose,
    mentions_degree,
    mentions_school,
    role_likeness,
    split_label,
)
from tailorbird_parser.structure.text.places import split_off_place

_CONTACT_KINDS = {pb.DETAIL_KIND_EMAIL, pb.DETAIL_KIND_PHONE}
_SHORTEST_SUMMARY_BYTES = 70
_LONGEST_CONTACT_LINE = 200
_MOST_HEADER_LINES = 12


def take_header(
    sections: Sequence[DraftSection], name: Name | None
) -> tuple[list[SourceLine], list[DraftSection]]:
    """The header's lines, with the name first, and the sections that are left."""
    header: list[SourceLine] = []
    kept: list[DraftSection] = []
    name_line = name.line if name else None
    for section in sections:
        if section.kind not in ("top", "contact"):
            header += [line for line in section.lines if _is_stray(line, section)]
            section.lines = [line for line in section.lines if not _is_stray(line, section)]
            kept.append(section)
            continue
        if section.title and section.lines and all(map(_is_about_the_person, section.lines)):
            # "个人概况" may head a summary as well as contact details.
            has_summary = any(each.kind == "summary" for each in sections)
            kept.append(replace(section, kind="other" if has_summary else "summary"))
            continue
        start = _first_entry(section.lines, name_line)
        own = [section.title] if section.title else []
        summary = DraftSection("summary")
        for line in section.lines[:start]:
            (summary.lines if line is not name_line and _is_summary(line) else own).append(line)
        header = [*own, *header] if any(line is name_line for line in own) else [*header, *own]
        kept[:0] = [summary] if summary.lines else []
        kept += _untitled_entries(section.lines[start:])
    if not any(section.kind == "education" for section in kept):
        kept[:0] = _take_school(header, name_line)
    return _with_name_first(header, name_line), kept


def _with_name_first(header: list[SourceLine], name_line: SourceLine | None) -> list[SourceLine]:
    """A label such as "Curriculum vitae" may stand above the name, but a sidebar's lines not."""
    above = takewhile(lambda line: line is not name_line, header)
    if any(find_details(line.text, in_header=True) or role_likeness(line.text) for line in above):
        return sorted(header, key=lambda line: line is not name_line)
    return header


def find_headline(header: Sequence[SourceLine], name: Name | None) -> str:
    """The job that is asked for, or the title that stands by the name."""
    for line in header:
        for field, value in labelled_values(line.text):
            if field == "headline":
                return value
    start = next((i for i, line in enumerate(header) if name and line is name.line), 0)
    near = [
        line
        for line in header[start : start + 4]
        if not (line.text.endswith(":") or line.text in keywords("document_titles"))
    ][:3]
    for line in near:
        text = line.text.replace(name.text, "").strip(" \t,|-–—") if name else line.text
        is_caption = text in keywords("document_titles")
        text = "" if is_caption else pattern("after_headline").sub("", text)
        has_details = "\t" in text or find_details(text, in_header=True)
        for piece in split_pieces(text) if has_details else [text]:
            if role_likeness(piece) and not find_details(piece, in_header=True):
                title = split_off_place(piece)[0]
                return title if role_likeness(title) else piece
    for line in near:
        # A resume that was made anonymous opens with its headline.
        is_opening = not name and line is header[0] and (len(header) == 1 or line.heading_level)
        is_name = name and line is name.line
        is_list_of_fields = len(re.findall("[|｜]", line.text)) > 1 and not is_name
        if (is_opening or is_list_of_fields) and not find_details(line.text, in_header=True):
            return line.text
    return ""


def _is_about_the_person(line: SourceLine) -> bool:
    is_labelled = any(labelled_values(line.text))
    return is_prose(line.text) and not (is_labelled or find_details(line.text, in_header=False))


def _is_summary(line: SourceLine) -> bool:
    is_long = len(line.text.encode()) > _SHORTEST_SUMMARY_BYTES
    if not (is_prose(line.text) and (is_long or line.marker)):
        return False
    return len(line.text) > _LONGEST_CONTACT_LINE or not find_details(line.text, in_header=False)


def _first_entry(lines: Sequence[SourceLine], name_line: SourceLine | None) -> int:
    """Where dated entries begin, in a resume that gives them no title."""

    def is_personal(line: SourceLine) -> bool:
        return line is name_line or bool(find_details(line.text, in_header=False))

    personal = [index for index, line in enumerate(lines[:_MOST_HEADER_LINES]) if is_personal(line)]
    earliest = personal[-1] + 1 if personal else 0
    rows = make_rows(lines)
    for index in range(earliest, len(rows)):
        near = rows[max(earliest, index - 2) : index + 3]
        is_dated = rows[index].is_heading and rows[index].has_range
        if is_dated and any(row.hints for row in near):
            start, limit = index, max(earliest, index - 2)
            while start > limit and rows[start - 1].is_heading and rows[start - 1].hints:
                start -= 1
            return start
    return len(lines)


def _untitled_entries(lines: Sequence[SourceLine]) -> Iterator[DraftSection]:
    last: DraftSection | None = None
    for group in group_jobs(make_rows(lines)) if lines else []:
        kind = "education" if is_study(group.heading) else "work"
        if not last or last.kind != kind:
            yield (last := DraftSection(kind))
        last.lines += [row.line for row in group.rows]


def _is_stray(line: SourceLine, section: DraftSection) -> bool:
    """Whether it is a piece of the header that a margin or another column left in a section."""
    if line.in_margin or line.text in keywords("document_titles"):
        return True
    if split_label(line.text, "person")[0] == "headline":
        return section.kind != "summary"
    # Contact details under "References" are other people's.
    if (section.kind == "other" and len(section.lines) > 1) or is_prose(line.text):
        return False
    details = find_details(line.text, in_header=False)
    rest = len(key_of(line.text)) - sum(len(key_of(value)) for _, value in details)
    return rest < 20 and any(kind in _CONTACT_KINDS for kind, _ in details)


def _take_school(header: list[SourceLine], name_line: SourceLine | None) -> list[DraftSection]:
    """A form may give the school only among the personal details, as "毕业院校：…"."""
    for index, line in enumerate(header):
        has_label = any(split_label(cell.text, "entry")[0] == "organization" for cell in line.cells)
        is_private = line is name_line or find_details(line.text, in_header=False)
        if (
            mentions_school(line.text)
            and (has_label or mentions_degree(line.text))
            and not (is_private or is_prose(line.text))
        ):
            return [DraftSection("education", lines=[header.pop(index)])]
    return []
