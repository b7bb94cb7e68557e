"""Exports a resume with its edits: as a new document (`formats`), or in the user's (`own_docx`)."""

import re
from collections.abc import Sequence

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import RenderRequest
from tailorbird_common.documents.exports import new_export
from tailorbird_common.loading import importing
from tailorbird_common.resume.edits import apply_edits
from tailorbird_common.resume.walk import all_lines
from tailorbird_rewriter.export.formats import find_format
from tailorbird_rewriter.export.notices import notice
from tailorbird_rewriter.export.theme import choose_design
from tailorbird_rewriter.export.wording import WORDING

_LONGEST_NAME = 40


def render(request: RenderRequest) -> Export:
    """The resume with its live edits, as a file, and what the user should know about that file."""
    resume, options = request.resume, request.options
    format = find_format(options.format)
    design = choose_design(resume, options.theme, options.paper, request.photo or None)
    tailored = apply_edits(resume, request.edits)
    notices = _drop_reworded_links(resume, tailored)
    is_docx = format.extension == "docx"
    # Naming a theme asks for a new document, even where the user's own is at hand.
    keeps_layout = options.track_changes or not options.theme
    wants_own = is_docx and keeps_layout and _is_own_docx(resume, request.original)
    own = None
    if wants_own:
        with importing:
            from tailorbird_rewriter.export.own_docx import edit_docx

        own = edit_docx(request.original, resume, request.edits, track=options.track_changes)
    content, more = own or format.write(tailored, resume, design)
    if not own:
        if resume.picture_count and not (design.photo and format.holds_photo):
            more.append(notice("PICTURE_LEFT_OUT", extension=format.extension))
        if wants_own:
            more.append(notice("LAYOUT_NOT_KEPT"))
        elif options.track_changes and is_docx:
            more.append(notice("CHANGES_NOT_TRACKED"))
    name = f"{_file_stem(resume)}.{format.extension}"
    export = new_export(File(name=name, content=content), notices + more)
    if options.preview and format.extension == "pdf":
        with importing:
            from tailorbird_rewriter.export.formats.pdf import preview_pdf

        export.preview.CopyFrom(preview_pdf(tailored, design))
    return export


def count_pages(resume: Resume, edits: Sequence[Edit] = (), original: File | None = None) -> int:
    """The pages of the user's own DOCX with the live edits, estimated; or else those of the PDF."""
    if original and _is_own_docx(resume, original):
        with importing:
            from tailorbird_rewriter.export.own_docx import count_docx_pages

        if pages := count_docx_pages(original, resume, edits):
            return pages
    with importing:
        from tailorbird_rewriter.export.formats.pdf import count_pdf_pages

    design = choose_design(resume, photo=b"" if resume.picture_count else None)
    return count_pdf_pages(apply_edits(resume, edits), design)


def unwritten_edits(resume: Resume, edits: Sequence[Edit], original: File) -> list[Notice]:
    """Why the user's own DOCX cannot hold some live edits. Each target is an edit's id."""
    if not _is_own_docx(resume, original):
        return []
    with importing:
        from tailorbird_rewriter.export.own_docx import unwritten_in_docx

    return unwritten_in_docx(original, resume, edits)


def _is_own_docx(resume: Resume, original: File) -> bool:
    return bool(original.content) and resume.source_format == "docx"


def _drop_reworded_links(original: Resume, tailored: Resume) -> list[Notice]:
    """Remove each link whose words an edit took away."""
    texts = {line.id: line.text for line in all_lines(original)}
    notices = []
    for line in all_lines(tailored):
        for link in list(line.links):
            if link.label in texts[line.id] and link.label not in line.text:
                line.links.remove(link)
                notices.append(notice("LINK_REWORDED", line.id))
    return notices


def _file_stem(resume: Resume) -> str:
    """The person's name in letters, digits and hyphens, which every file system takes."""
    words = re.findall(r"[^\W_]+", resume.person.name[:_LONGEST_NAME])
    return "-".join([*words, WORDING.of(resume.language)["file_name"]])
