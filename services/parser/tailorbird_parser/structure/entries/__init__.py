"""Finds the entries of a section.

`rows` classifies its lines, `*_groups` finds where each entry begins, `fragments` cuts an entry's
heading into pieces, and `*_fields` tells which piece is which field.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from tailorbird.v1.resume_pb2 import Period
from tailorbird_common.language.dates import locate_period, month_span
from tailorbird_common.language.writing import FULL_STOPS
from tailorbird_parser.lexicon import keywords, pattern
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.entries.fragments import Heading, cut_heading
from tailorbird_parser.structure.entries.job_fields import JobFields, read_jobs
from tailorbird_parser.structure.entries.job_groups import group_jobs
from tailorbird_parser.structure.entries.rows import EntryRows, make_rows
from tailorbird_parser.structure.entries.school_fields import read_school
from tailorbird_parser.structure.entries.school_groups import group_schools
from tailorbird_parser.structure.lines.styles import style_of
from tailorbird_parser.structure.text.classify import (
    is_organization,
    is_prose,
    is_team,
    role_likeness,
    split_label,
)
from tailorbird_parser.structure.text.titles import KINDS_WITH_ENTRIES, guess_kind


@dataclass
class DraftEntry:
    """An entry whose lines have no ids yet."""

    heading: list[SourceLine] = field(default_factory=list)
    body: list[SourceLine] = field(default_factory=list)
    organization: str = ""
    role: str = ""
    location: str = ""
    period: Period | None = None
    degree: str = ""
    major: str = ""


def find_entries(kind: str, lines: Sequence[SourceLine]) -> list[DraftEntry]:
    if not lines:
        return []
    columns = _column_fields(lines[0])
    rows = make_rows(lines[1:] if columns else lines)
    is_timeline = kind == "other" and any(row.is_heading and row.has_range for row in rows)
    if not rows or not (is_timeline or kind in KINDS_WITH_ENTRIES):
        return [DraftEntry(body=list(lines))]
    groups = group_schools(rows) if kind == "education" else group_jobs(rows)
    headings = [cut_heading([row.line for row in group.heading], columns) for group in groups]
    if kind == "education":
        entries = _schools(groups, headings)
    elif kind == "projects":
        entries = list(map(_project, groups, headings))
    else:
        entries = _jobs(groups, headings)
    if columns:
        entries[0].heading.insert(0, lines[0])
    elif kind in ("other", "volunteer"):
        return _demote_false_headings(entries, kind)
    return entries


def _demote_false_headings(entries: Sequence[DraftEntry], kind: str) -> list[DraftEntry]:
    """A heading is never reworded or dropped, so an interest or an activity must not be one."""
    result: list[DraftEntry] = []
    for entry in entries:
        is_post = kind == "volunteer" and entry.period and entry.role and entry.organization
        if entry.heading and _is_real_heading(entry, bool(is_post)):
            result.append(entry)
            continue
        if not result or result[-1].heading:
            result.append(DraftEntry())
        result[-1].body += entry.heading + entry.body
    return result


def _is_real_heading(entry: DraftEntry, is_post: bool) -> bool:
    first = entry.heading[0]
    if first.heading_level or style_of(first).bold or len(first.cells) > 1:
        return True
    if first.marker:
        return any(line.marker != first.marker or line.left > first.left + 4 for line in entry.body)
    if _is_dated_sentence(first.text):
        return is_post and any(line.marker for line in entry.body)
    is_described = any(line.marker or is_prose(line.text) for line in entry.body)
    return is_described or (is_post and not first.text.endswith(FULL_STOPS))


def _is_dated_sentence(text: str) -> bool:
    """Whether its dates are part of its grammar, as in "Member of the choir since 2019."."""
    dates = locate_period(text)
    if not dates or not text.endswith(FULL_STOPS):
        return False
    leads = pattern("before_dates").finditer(text)
    return any(lead.start() <= dates.start <= lead.end() for lead in leads)


def split_off_projects(entries: Sequence[DraftEntry]) -> Iterator[tuple[str, list[DraftEntry]]]:
    """The runs of "work" and of "projects" under a title that names both."""

    def kind(entry: DraftEntry) -> str:
        says_project = any(guess_kind(line.text) == "projects" for line in entry.heading)
        has_role = role_likeness(entry.role) and not says_project
        return "work" if has_role or is_organization(entry.organization) else "projects"

    return ((name, list(run)) for name, run in groupby(entries, key=kind))


def _column_fields(line: SourceLine) -> list[str]:
    """The fields that a table's header row names, if the line is one."""
    named = [split_label(cell.text, "entry") for cell in line.cells]
    fields = [name if not rest else "" for name, rest in named]
    is_header_row = "period" in fields and sum(map(bool, fields)) > max(1, len(fields) / 2)
    return fields if is_header_row else []


def _draft(group: EntryRows, heading: Heading, last_named: int) -> DraftEntry:
    """The heading ends with the last line that gave a field."""
    heading_rows = group.heading[: max(last_named, heading.last_used) + 1]
    return DraftEntry(
        heading=[row.line for row in heading_rows],
        body=[row.line for row in group.rows if row not in heading_rows],
        location=heading.location,
        period=heading.period,
    )


def _schools(groups: Sequence[EntryRows], headings: Sequence[Heading]) -> list[DraftEntry]:
    entries: list[DraftEntry] = []
    for group, heading in zip(groups, headings, strict=True):
        fields = read_school(heading.fragments)
        entry = _draft(group, heading, fields.last_line)
        entry.organization, entry.degree, entry.major = fields.school, fields.degree, fields.major
        above = entries[-1] if entries else None
        # A second degree under one school's name.
        is_under_school = (
            above and len(above.heading) > 1 and above.organization in above.heading[0].text
        )
        if above and is_under_school and entry.degree:
            entry.organization = entry.organization or above.organization
        entries.append(entry)
    return entries


def _project(group: EntryRows, heading: Heading) -> DraftEntry:
    """A project is named first, whatever it is called."""
    pieces = heading.fragments
    roles = (f for f in pieces[1:] if f.field == "role" or role_likeness(f.text) >= 3)
    role = next(roles, None)
    name = next((f for f in pieces if f.field == "organization"), pieces[0] if pieces else None)
    entry = _draft(group, heading, max((f.line for f in (name, role) if f), default=0))
    entry.organization, entry.role = name.text if name else "", role.text if role else ""
    return entry


def _jobs(groups: Sequence[EntryRows], headings: Sequence[Heading]) -> list[DraftEntry]:
    entries: list[DraftEntry] = []
    # The latest entry that names its employer on a line above its role.
    parent: DraftEntry | None = None
    readings = read_jobs([heading.fragments for heading in headings])
    for group, heading, fields in zip(groups, headings, readings, strict=True):
        if entries and not fields.role and guess_kind(fields.organization) == "projects":
            # A project within a job may have dates of its own.
            entries[-1].body += [row.line for row in group.rows]
            continue
        is_role = parent is not None and _is_further_role(parent, group, heading, fields)
        if is_role:
            first = heading.fragments[0]
            fields = JobFields("", first.text, None, (first.line, first.position, 0))
        entry = _draft(group, heading, fields.last_line)
        entry.organization, entry.role = fields.organization, fields.role
        _start_if_ahead(entry)
        if parent and is_role:
            entry.organization = parent.organization
            entry.location = entry.location or parent.location
            if not parent.role:
                # The employer had no role of its own, so it merges with this first one.
                entries.pop()
                entry.heading[:0], entry.body[:0] = parent.heading, parent.body
                parent = entry
        else:
            parent = entry if _employer_stands_above(fields, entry) else None
        entries.append(entry)
    return entries


def _start_if_ahead(entry: DraftEntry) -> None:
    """A job with one date that is still to come begins then, unless it says "until"."""
    period = entry.period
    is_ahead = period and not period.start and period.end > f"{date.today():%Y-%m}"
    has_end = any(pattern("until").search(line.text) for line in entry.heading)
    if period and is_ahead and not has_end:
        entry.period = Period(text=period.text, start=period.end)


def _employer_stands_above(fields: JobFields, entry: DraftEntry) -> bool:
    if not fields.organization_slot:
        return False
    if not fields.role_slot:
        return not any(line.marker for line in entry.body)
    return fields.organization_slot[0] < fields.role_slot[0]


def _barely_overlap(one: Period | None, other: Period | None) -> bool:
    if not (one and other and one.start and other.start):
        return False
    months = [set(month_span(period, date.today())) for period in (one, other)]
    return all(months) and len(months[0] & months[1]) < min(map(len, months)) / 4


def _is_further_role(
    parent: DraftEntry, group: EntryRows, heading: Heading, fields: JobFields
) -> bool:
    """Whether the entry is a role under the employer that `parent` names."""
    if not heading.fragments or keywords("self_employed").occurs_in(heading.fragments[0].text):
        return False
    if is_organization(fields.organization):
        return False
    # An employer's own dates span its roles, and a career break's do not.
    if not parent.role and _barely_overlap(parent.period, heading.period):
        return False
    opening = group.heading[heading.fragments[0].line].style
    employer = next(
        (line for line in parent.heading if parent.organization in line.text), parent.heading[0]
    )
    like_employer = opening.matches(style_of(employer))
    if role_likeness(heading.fragments[0].text) >= 2:
        # If the role above was written as "Role, Department", this line may be too.
        is_written_alike = ", " in parent.role and (
            [each.text for each in heading.fragments if each.line <= fields.last_line]
            == [f"{fields.role}, {fields.organization}"]
        )
        is_unnamed = not fields.organization or is_team(fields.organization)
        return is_unnamed or not like_employer or is_written_alike
    if role_likeness(fields.role) >= 2:
        return is_team(fields.organization)
    roles = [line for line in parent.heading if parent.role and parent.role in line.text]
    return not like_employer and (not roles or opening.matches(style_of(roles[-1])))
