"""The tailored resume is the original plus the edits that apply."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import TypeVar

from tailorbird.v1.edit_pb2 import Decision, Edit, EditKind, Verdict
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section, SectionKind
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.words import fold
from tailorbird_common.language.writing import FULL_STOPS, WRITINGS, writing_of
from tailorbird_common.resume.walk import all_entries

# The ids of entries that a resume may lack and an edit may add.
NEW_SUMMARY_ID = "new-summary"
NEW_SKILLS_ID = "new-skills"
# In place of an entry's id, for an edit of the line under the name or of the sections' order.
HEADLINE_ID = "headline"
SECTIONS_ID = "sections"
NOT_ENTRIES = (NEW_SUMMARY_ID, NEW_SKILLS_ID, HEADLINE_ID, SECTIONS_ID)

# The verdicts of edits that apply only once the user has accepted or retyped them.
NEEDS_CONFIRMATION = (Verdict.VERDICT_DOUBTFUL, Verdict.VERDICT_OFFERED, Verdict.VERDICT_WITHDRAWN)

_BULLET = "•"

_Part = TypeVar("_Part", Line, Section)

_ADDITIONS = (EditKind.EDIT_KIND_INSERT, EditKind.EDIT_KIND_ADD_ITEM)
_NEW_SECTION_KINDS = {
    NEW_SUMMARY_ID: SectionKind.SECTION_KIND_SUMMARY,
    NEW_SKILLS_ID: SectionKind.SECTION_KIND_SKILLS,
}
_COUNTERS = (
    tuple(str(number) for number in range(1, 200)),
    tuple("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    *(tuple(each.counters) for each in WRITINGS.values()),
)


def final_text(edit: Edit) -> str:
    """The text that an edit puts in the resume: the user's own, if they retyped it."""
    return edit.typed_text if edit.decision == Decision.DECISION_RETYPED else edit.after


def edit_target(edit: Edit) -> tuple[str, str]:
    """What an edit changes: a line's text, a line's presence, an entry's order or one item."""
    match edit.kind:
        case EditKind.EDIT_KIND_REORDER:
            return "order", edit.entry_id
        case EditKind.EDIT_KIND_LEAVE_OUT:
            return "presence", edit.line_id
        case EditKind.EDIT_KIND_ADD_ITEM:
            return "item", edit.after
        case _:
            return "text", edit.line_id


def latest_edits(edits: Iterable[Edit]) -> list[Edit]:
    """The current edit of each target, rejected or not. An unconfirmed one is never current."""
    return list({edit_target(edit): edit for edit in edits if _can_be_current(edit)}.values())


def unconfirmed_edits(edits: Iterable[Edit]) -> list[Edit]:
    """The unconfirmed edits that accepting would apply: undecided, or rejected so far.

    A target has one at most, which is newer than its current edit and leaves that in force.
    """
    newest = {
        edit_target(edit): edit
        for edit in edits
        if _can_be_current(edit) or edit.verdict in NEEDS_CONFIRMATION
    }
    return [edit for edit in newest.values() if not _can_be_current(edit)]


def awaiting_confirmation(edits: Iterable[Edit]) -> list[Edit]:
    """The unconfirmed edits that the user has yet to decide on."""
    return [edit for edit in unconfirmed_edits(edits) if not edit.decision]


def _can_be_current(edit: Edit) -> bool:
    return (
        edit.verdict == Verdict.VERDICT_SUPPORTED
        or edit.decision == Decision.DECISION_RETYPED
        or (edit.verdict in NEEDS_CONFIRMATION and edit.decision == Decision.DECISION_ACCEPTED)
    )


def applied_edits(edits: Iterable[Edit]) -> list[Edit]:
    """The edits that apply. Rejecting a target's latest gives the original, not an older draft."""
    return [edit for edit in latest_edits(edits) if edit.decision != Decision.DECISION_REJECTED]


def users_own_edits(edits: Iterable[Edit]) -> list[Edit]:
    """The applied edits that the user typed or confirmed."""
    return [
        edit
        for edit in applied_edits(edits)
        if edit.decision == Decision.DECISION_RETYPED or edit.verdict in NEEDS_CONFIRMATION
    ]


def expand_merges(resume: Resume, edits: Iterable[Edit]) -> list[Edit]:
    """The applied edits, and a LEAVE_OUT of each merged line, with the merging edit's id."""
    applied = applied_edits(edits)
    typed = {edit.line_id for edit in applied if edit.decision == Decision.DECISION_RETYPED}
    merged_into = {id: edit for edit in applied for id in edit.merged_line_ids if id not in typed}
    if not merged_into:
        return applied
    simple = deepcopy(applied)
    for edit in simple:
        if edit.kind == EditKind.EDIT_KIND_ADD_ITEM and (merging := merged_into.get(edit.line_id)):
            edit.entry_id, edit.line_id = merging.entry_id, merging.line_id
    return simple + [
        Edit(
            id=merging.id,
            kind=EditKind.EDIT_KIND_LEAVE_OUT,
            entry_id=entry.id,
            line_id=line.id,
            before=line.text,
            reason=merging.reason,
            verdict=Verdict.VERDICT_SUPPORTED,
        )
        for _, entry in all_entries(resume)
        for line in entry.body
        if (merging := merged_into.get(line.id))
    ]


def apply_edits(resume: Resume, edits: Iterable[Edit]) -> Resume:
    """A copy of the resume with its applied edits made. Lines keep their ids and their anchors."""
    tailored = deepcopy(resume)
    by_entry: dict[str, list[Edit]] = {}
    for edit in expand_merges(resume, edits):
        by_entry.setdefault(edit.entry_id, []).append(edit)
    for edit in by_entry.pop(HEADLINE_ID, []):
        _set_headline(tailored, edit)
    orders = by_entry.pop(SECTIONS_ID, [])

    known = {entry.id for _, entry in all_entries(resume)}
    for entry_id, changes in by_entry.items():
        additions = [edit for edit in changes if edit.kind in _ADDITIONS]
        if entry_id not in known and additions:
            _add_section(tailored, entry_id, additions[0].section_title)
    for section, entry in all_entries(tailored):
        if entry.id in by_entry:
            edit_entry(entry, by_entry[entry.id])
        for edit in by_entry.get(entry.id, []):
            if retitles(edit, section):
                section.title.text = edit.section_title
    sections = [section for section in tailored.sections if not _is_emptied(section, by_entry)]
    for edit in orders:
        _reorder(sections, edit.order)
    kept = Resume(sections=sections).sections
    del tailored.sections[:]
    tailored.sections.extend(kept)
    return tailored


def retitles(edit: Edit, section: Section) -> bool:
    """Whether a new summary brings its section a new title. The user's correction of that wins."""
    return (
        section.kind == SectionKind.SECTION_KIND_SUMMARY
        and edit.kind != EditKind.EDIT_KIND_ADD_ITEM
        and all((edit.section_title, section.title.text))
        and not section.title.text_as_read
    )


def _is_emptied(section: Section, edited: Iterable[str]) -> bool:
    entries = section.entries
    return any(at.id in edited for at in entries) and not any(
        at.heading or at.body for at in entries
    )


def _set_headline(resume: Resume, edit: Edit) -> None:
    """The edit holds the headline alone, which may share its line with other details."""
    text, ids = final_text(edit), [line.id for line in resume.header]
    if edit.line_id in ids:
        line = resume.header[ids.index(edit.line_id)]
        line.text = text.join(line.text.rsplit(edit.before, 1))
    else:
        place = ids.index(edit.after_line_id) + 1 if edit.after_line_id in ids else 0
        resume.header.insert(place, Line(id=edit.line_id, text=text))
    resume.person.headline = text


def _of_kind(edits: list[Edit], kind: EditKind.ValueType) -> list[Edit]:
    return [edit for edit in edits if edit.kind == kind]


def new_section_id(entry_id: str) -> str:
    return f"{entry_id}-section"


def _add_section(resume: Resume, entry_id: str, title: str) -> None:
    kind = _NEW_SECTION_KINDS.get(entry_id, SectionKind.SECTION_KIND_OTHER)
    section = Section(id=new_section_id(entry_id), kind=kind, entries=[Entry(id=entry_id)])
    if title:
        section.title.CopyFrom(Line(id=f"{entry_id}-title", text=title))
    resume.sections.insert(0 if entry_id == NEW_SUMMARY_ID else len(resume.sections), section)


def edit_entry(entry: Entry, edits: list[Edit]) -> None:
    """Make these applied edits, in place."""
    lines = list(entry.body)
    stops = [line.text[-1:] for line in lines if line.marker]
    replacements = {edit.line_id: edit for edit in _of_kind(edits, EditKind.EDIT_KIND_REPLACE)}
    for line in lines:
        if line.id in replacements:
            line.text = final_text(replacements[line.id])
    for edit in _of_kind(edits, EditKind.EDIT_KIND_REORDER):
        _reorder(lines, edit.order)
    # Each goes right after the line that it follows, so the last is put in first.
    for edit in reversed(_of_kind(edits, EditKind.EDIT_KIND_INSERT)):
        _insert(lines, edit, final_text(edit), _BULLET if entry.heading else "")
    left_out = {edit.line_id for edit in _of_kind(edits, EditKind.EDIT_KIND_LEAVE_OUT)}
    for edit in _of_kind(edits, EditKind.EDIT_KIND_ADD_ITEM):
        if listing := next((line for line in lines if line.id == edit.line_id), None):
            listing.text = with_item("" if listing.id in left_out else listing.text, edit)
            left_out.discard(listing.id)
        else:
            _insert(lines, edit, with_item("", edit))
    kept = [line for line in lines if line.id not in left_out]
    if [line.id for line in kept] != [line.id for line in entry.body]:
        renumber(kept, [line.marker for line in entry.body])
        _repunctuate(kept, stops)
    body = Entry(body=kept).body
    del entry.body[:]
    entry.body.extend(body)


def with_item(text: str, edit: Edit) -> str:
    """A list with the edit's item in its place, or at its end, unless it has that item already.

    With no text it is a new list. In a section that the resume has, `section_title` is its label.
    """
    item, title = final_text(edit), edit.section_title
    listing = split_list(text)
    if not listing.items:
        is_labelled = title and edit.entry_id != NEW_SKILLS_ID
        return f"{title}{writing_of(title).colon}{item}" if is_labelled else item
    if any(fold(each.text) == fold(item) for each in listing.items):
        return text
    # It may take the place of one item, or of several in a row.
    for first in listing.items:
        end = first.start + len(edit.before)
        if text[first.start : end] == edit.before and any(at.end == end for at in listing.items):
            return f"{text[: first.start]}{item}{text[end:]}"
    separator = listing.separator or writing_of(text + item + title).list_separator
    if later := next((each for each in listing.items if each.text in edit.later_items), None):
        return f"{text[: later.start]}{item}{separator}{text[later.start :]}"
    last = listing.items[-1]
    # In "A, B, and C" the last item keeps its "and".
    if len(listing.items) > 1 and text[: last.start].endswith((" and ", " & ")):
        last = listing.items[-2]
    return f"{text[: last.end]}{separator}{item}{text[last.end :]}"


def _reorder(parts: list[_Part], order: Sequence[str]) -> None:
    """What the order does not name stays where it is."""
    ranks = {id: rank for rank, id in enumerate(order)}
    places = [place for place, part in enumerate(parts) if part.id in ranks]
    moved = sorted((parts[place] for place in places), key=lambda part: ranks[part.id])
    for place, part in zip(places, moved, strict=True):
        parts[place] = part


def _insert(lines: list[Line], edit: Edit, text: str, first_marker: str = "") -> None:
    ids = [line.id for line in lines]
    if edit.after_line_id in ids:
        place = ids.index(edit.after_line_id) + 1
    else:
        place = len(lines) if edit.after_line_id else 0
    marker = lines[max(place - 1, 0)].marker if lines else first_marker
    lines.insert(place, Line(id=edit.line_id, text=text, marker=marker))


def renumber(lines: list[Line], old_markers: list[str]) -> None:
    """Count a numbered list afresh. Several lists in one entry are left as they are."""
    counters = next((row for row in _COUNTERS if _counts_up(old_markers, row)), None)
    if counters is None:
        return
    numbered = [(line, count) for line in lines if (count := _count_in(line.marker, counters))]
    for (line, old), new in zip(numbered, counters, strict=False):
        line.marker = line.marker.replace(old, new)


def starts_count(marker: str) -> bool:
    """Whether it is a list's first number, as "1、" is."""
    return any(_counts_up([marker], counters) for counters in _COUNTERS)


def _repunctuate(lines: list[Line], old_stops: list[str]) -> None:
    """A list that runs on with semicolons ends with a full stop, whichever line now comes last."""
    if set(old_stops[:-1]) not in ({";"}, {"；"}) or old_stops[-1] not in FULL_STOPS:
        return
    between, last = old_stops[0], old_stops[-1]
    bullets = [line for line in lines if line.marker]
    for line in bullets:
        if line.text.endswith((between, last)):
            line.text = line.text[:-1] + (last if line is bullets[-1] else between)


def _counts_up(markers: list[str], counters: tuple[str, ...]) -> bool:
    counts = tuple(count for marker in markers if (count := _count_in(marker, counters)))
    return bool(counts) and counts == counters[: len(counts)]


def _count_in(marker: str, counters: tuple[str, ...]) -> str:
    count = marker.strip(" .．、,，)）(（")
    return count if count in counters else ""
