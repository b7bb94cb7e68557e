"""The user's own DOCX with the edits written into it, and nothing else changed.

`user_changes` first writes the user's own changes. `planning` then chooses the edits that fit,
and `writing` writes them. All three find and reword lines with `text`.
"""

import io
from collections.abc import Sequence
from zipfile import BadZipFile

import docx
from docx.document import Document

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.resume.corrections import is_corrected, is_restructured
from tailorbird_common.resume.edits import applied_edits, edit_target
from tailorbird_common.resume.walk import all_lines
from tailorbird_rewriter.export.notices import added_pages
from tailorbird_rewriter.export.own_docx.planning.plan import Plan
from tailorbird_rewriter.export.own_docx.user_changes.blocks import CannotHold
from tailorbird_rewriter.export.own_docx.user_changes.replacements import (
    drop_unused_links,
    replace_outside_lines,
)
from tailorbird_rewriter.export.own_docx.user_changes.restructuring import restructure
from tailorbird_rewriter.export.own_docx.writing.change_writer import (
    ChangeWriter,
    TrackedChangeWriter,
)
from tailorbird_rewriter.export.own_docx.writing.planned_edits import (
    keep_headings_with_text,
    write_plan,
)
from tailorbird_rewriter.export.word.layout import LayoutEstimate

# The text may be this much taller for a reader who lacks its font.
_STRETCH_IN_ANOTHER_FONT = 1.25


def edit_docx(
    original: File, resume: Resume, edits: Sequence[Edit], *, track: bool
) -> tuple[bytes, list[Notice]] | None:
    """None if the file cannot hold one of the user's own corrections."""
    if not (applied_edits(edits) or is_corrected(resume)):
        return original.content, []
    document = _open(original)
    change_writer = TrackedChangeWriter if track else ChangeWriter
    planned = _plan(document, resume, edits, change_writer)
    if planned is None:
        return None
    layout, plan = planned
    notices = [each.notice for each in plan.unwritten()]
    notices += added_pages(layout.pages(), plan.budget.pages(), estimated=True)
    # Edits move the page breaks. A tracked file holds no change that cannot be rejected.
    if plan.budget.pages(_STRETCH_IN_ANOTHER_FONT) > 1 and not track:
        keep_headings_with_text(plan)
    write_plan(plan, change_writer(document))
    if is_corrected(resume):
        drop_unused_links(document)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue(), notices


def count_docx_pages(original: File, resume: Resume, edits: Sequence[Edit]) -> int | None:
    planned = _plan(_open(original), resume, edits)
    return planned[1].budget.pages() if planned else None


def unwritten_in_docx(original: File, resume: Resume, edits: Sequence[Edit]) -> list[Notice]:
    planned = _plan(_open(original), resume, edits) if applied_edits(edits) else None
    return [
        Notice(code=each.notice.code, message=each.notice.message, target_id=each.edit.id)
        for each in (planned[1].unwritten() if planned else ())
    ]


def _plan(
    document: Document,
    resume: Resume,
    edits: Sequence[Edit],
    change_writer: type[ChangeWriter] = ChangeWriter,
) -> tuple[LayoutEstimate, Plan] | None:
    """Write the user's own changes, and plan the edits. None if those changes cannot be written."""
    if resume.replacements:
        replace_outside_lines(document, resume, change_writer(document))
    try:
        if is_restructured(resume):
            resume = restructure(document, resume, change_writer(document))
    except CannotHold:
        return None
    layout = LayoutEstimate(document)
    plan = Plan(layout, resume, edits)
    # A correction that is left out would print words that the user has rejected.
    corrected = {("text", line.id) for line in all_lines(resume) if line.text_as_read}
    if any(edit_target(each.edit) in corrected for each in plan.unwritten()):
        return None
    return layout, plan


def _open(original: File) -> Document:
    try:
        return docx.Document(io.BytesIO(original.content))
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise TailorbirdError(
            Reason.FILE_UNREADABLE, f"{original.name} cannot be opened as a Word document."
        ) from error
