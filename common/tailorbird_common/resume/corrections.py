"""Changing a resume, or mending what was misread, without reading the file again."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import groupby

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Correction, Resume
from tailorbird_common.language.markers import without_marker
from tailorbird_common.resume import structure
from tailorbird_common.resume.checks import update_notices
from tailorbird_common.resume.columns import restore_tabs
from tailorbird_common.resume.edits import renumber
from tailorbird_common.resume.fields import Fields, set_entry, set_person, set_section
from tailorbird_common.resume.lines import number_in, retype, set_marker
from tailorbird_common.resume.parts import bad_request, find_part, require
from tailorbird_common.resume.walk import all_entries, all_lines

_LONGEST_VALUE = 4000
_MOST_CORRECTIONS = 500
_MOST_ADDED_LINES = 1000
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x85\u2028\u2029]")
_ACTIONS = {
    pb.CORRECTION_ACTION_ADD: structure.add,
    pb.CORRECTION_ACTION_DELETE: structure.delete,
    pb.CORRECTION_ACTION_SPLIT: structure.split,
    pb.CORRECTION_ACTION_JOIN: structure.join,
    pb.CORRECTION_ACTION_MOVE: structure.move,
}


def correct_resume(resume: Resume, corrections: Sequence[Correction]) -> Resume:
    """A copy with the corrections made, in order. Whatever stays keeps its id."""
    if len(corrections) > _MOST_CORRECTIONS:
        raise bad_request(f"A request takes up to {_MOST_CORRECTIONS} corrections.")
    result = deepcopy(resume)
    tidied = map(_tidied, corrections)
    for (action, target), group in groupby(tidied, lambda one: (one.action, one.target_id)):
        if action:
            for correction in group:
                _restructure(result, correction)
        else:
            # Set together, since words may move from one field to another.
            _set(result, target, {one.field: one.value for one in group})
        _drop_empty(result)
    if sum(line.added for line in all_lines(result)) > _MOST_ADDED_LINES:
        raise bad_request(f"Up to {_MOST_ADDED_LINES:,} lines can be added to a resume.")
    update_notices(result)
    return result


def is_restructured(resume: Resume) -> bool:
    """Whether any line may be new, gone or elsewhere."""
    lines = list(all_lines(resume))
    numbers = [number_in(line.id) for line in lines]
    is_changed = any(line.added or line.HasField("marker_as_read") for line in lines)
    return is_changed or bool(resume.deleted_lines) or numbers != sorted(numbers)


def is_corrected(resume: Resume) -> bool:
    """Whether its text differs in any way from its file's."""
    is_retyped = any(line.text_as_read for line in all_lines(resume))
    return is_retyped or bool(resume.replacements) or is_restructured(resume)


def _tidied(correction: Correction) -> Correction:
    if correction.action and correction.action not in _ACTIONS:
        raise bad_request("A correction sets, adds, deletes, splits, joins or moves.")
    tidy = deepcopy(correction)
    tidy.value = tidy.value.strip()
    tidy.fields.update({name: value.strip() for name, value in correction.fields.items()})
    if any(
        len(at) > _LONGEST_VALUE or _CONTROL.search(at)
        for at in (tidy.value, *tidy.fields.values())
    ):
        raise bad_request(f"A correction is one line of at most {_LONGEST_VALUE} characters.")
    return tidy


def _set(resume: Resume, target: str, fields: Fields) -> None:
    part = find_part(resume, target)
    if part.kind == "line":
        for field, value in fields.items():
            require(field, ["text"], "A line's field")
            if not value:
                raise bad_request("A line's text cannot be empty; delete the line instead.")
            text = without_marker(value) if part.item.marker else value
            retype(resume, part.item, text if part.is_body else restore_tabs(part.item.text, text))
    elif part.section and part.entry:
        set_entry(resume, part.section, part.entry, fields)
    elif part.section:
        set_section(resume, part.section, fields)
    else:
        set_person(resume, fields)


def _restructure(resume: Resume, correction: Correction) -> None:
    markers = {entry.id: [at.marker for at in entry.body] for _, entry in all_entries(resume)}
    _ACTIONS[correction.action](resume, correction)
    for _, entry in all_entries(resume):
        counted = [pb.Line(marker=line.marker) for line in entry.body]
        renumber(counted, markers.get(entry.id, []))
        for line, new in zip(entry.body, counted, strict=True):
            set_marker(line, new.marker)


def _drop_empty(resume: Resume) -> None:
    for section in resume.sections:
        for place in reversed(range(len(section.entries))):
            if not (section.entries[place].heading or section.entries[place].body):
                del section.entries[place]
    for place in reversed(range(len(resume.sections))):
        if not (resume.sections[place].entries or resume.sections[place].HasField("title")):
            del resume.sections[place]
