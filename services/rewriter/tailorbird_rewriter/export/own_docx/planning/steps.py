"""The resume as the file has it, and the simple edits that make it the tailored one."""

from collections.abc import Sequence
from copy import deepcopy

from tailorbird.v1.edit_pb2 import Decision, Edit, EditKind, Verdict
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    applied_edits,
    apply_edits,
    edit_target,
    expand_merges,
    retitles,
)
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_rewriter.export.wording import WORDING


def uncorrected(resume: Resume, edits: Sequence[Edit]) -> tuple[Resume, list[Edit]]:
    """The resume as in the file, and its edits, plus a REPLACE of each unedited corrected line."""
    as_read, live = deepcopy(resume), [_of_whole_line(resume, at) for at in applied_edits(edits)]
    edited = set(map(edit_target, live))
    entry_ids = {line.id: entry.id for _, entry in all_entries(resume) for line in entry.body}
    corrections = []
    for line in (line for line in all_lines(as_read) if line.text_as_read):
        correction = Edit(
            kind=EditKind.EDIT_KIND_REPLACE,
            entry_id=entry_ids.get(line.id, ""),
            line_id=line.id,
            after=line.text,
            reason=WORDING.of(resume.language)["correction_reason"],
            verdict=Verdict.VERDICT_SUPPORTED,
        )
        if edit_target(correction) not in edited:
            corrections.append(correction)
        line.text = line.text_as_read
    return as_read, corrections + live


def to_simple_edits(resume: Resume, live: Sequence[Edit]) -> list[Edit]:
    """The simple edits. Each has as its id the position of the live edit that it is part of."""
    numbered = list(map(deepcopy, live))
    for number, edit in enumerate(numbered):
        edit.id = str(number)
    steps = expand_merges(resume, numbered)
    for step in steps:
        step.ClearField("merged_line_ids")
    sections = {entry.id: section for section, entry in all_entries(resume)}
    return steps + [
        Edit(
            id=edit.id,
            kind=EditKind.EDIT_KIND_REPLACE,
            line_id=section.title.id,
            after=edit.section_title,
            reason=edit.reason,
            verdict=Verdict.VERDICT_SUPPORTED,
        )
        for edit in numbered
        if (section := sections.get(edit.entry_id)) and retitles(edit, section)
    ]


def _of_whole_line(resume: Resume, edit: Edit) -> Edit:
    """A headline's edit holds the headline alone, but its line may hold more."""
    ids = [line.id for line in resume.header]
    if edit.entry_id != HEADLINE_ID or edit.line_id not in ids:
        return edit
    whole = deepcopy(edit)
    whole.after = apply_edits(resume, [edit]).header[ids.index(edit.line_id)].text
    whole.verdict, whole.decision = Verdict.VERDICT_SUPPORTED, Decision.DECISION_UNSPECIFIED
    return whole
