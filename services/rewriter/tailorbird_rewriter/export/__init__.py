"""Writing a resume out with its edits. Typst and python-docx load only for their own formats."""

import json
import re
from collections.abc import Sequence

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.export_pb2 import Export, ExportFormat
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import RenderRequest
from tailorbird_common.documents.exports import new_export
from tailorbird_common.loading import importing
from tailorbird_common.resume.edits import apply_edits, live_edits
from tailorbird_common.resume.json_resume import to_json_resume
from tailorbird_common.resume.walk import all_lines
from tailorbird_rewriter.export.markdown import write_markdown
from tailorbird_rewriter.export.notices import added_pages, notice
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.plain_text import write_text
from tailorbird_rewriter.export.theme import Look, choose_look

__all__ = ["count_pages", "render", "unwritten_edits"]

_EXTENSIONS = {
    ExportFormat.EXPORT_FORMAT_DOCX: "docx",
    ExportFormat.EXPORT_FORMAT_PDF: "pdf",
    ExportFormat.EXPORT_FORMAT_MARKDOWN: "md",
    ExportFormat.EXPORT_FORMAT_TEXT: "txt",
    ExportFormat.EXPORT_FORMAT_JSON: "json",
}
_WITH_PHOTO = (ExportFormat.EXPORT_FORMAT_PDF, ExportFormat.EXPORT_FORMAT_DOCX)
_LONGEST_NAME = 40


def render(request: RenderRequest) -> Export:
    """The resume with its live edits, as a file, and what the user should know about that file."""
    resume, options = request.resume, request.options
    if options.format not in _EXTENSIONS:
        formats = ", ".join(_EXTENSIONS.values())
        raise TailorbirdError(Reason.BAD_REQUEST, f"The format must be one of {formats}.")
    look = choose_look(resume, options.theme, options.paper, request.photo or None)
    tailored = apply_edits(resume, request.edits)
    notices = _drop_reworded_links(resume, tailored)
    is_docx = options.format == ExportFormat.EXPORT_FORMAT_DOCX
    # Naming a theme asks for a new document, even where the user's own is at hand.
    wants_own = is_docx and (options.track_changes or not options.theme)
    own = None
    if wants_own := wants_own and _is_own_docx(resume, request.original):
        with importing:
            from tailorbird_rewriter.export.own_docx import edit_docx

        own = edit_docx(request.original, resume, request.edits, track=options.track_changes)
    content, more = own or _write_new(request, tailored, look)
    if not own:
        if resume.picture_count and not (look.photo and options.format in _WITH_PHOTO):
            more.append(notice("PICTURE_LEFT_OUT", extension=_EXTENSIONS[options.format]))
        if wants_own:
            more.append(notice("LAYOUT_NOT_KEPT"))
        elif options.track_changes and is_docx:
            more.append(notice("CHANGES_NOT_TRACKED"))
    name = f"{_file_stem(resume)}.{_EXTENSIONS[options.format]}"
    export = new_export(File(name=name, content=content), notices + more)
    if options.preview and options.format == ExportFormat.EXPORT_FORMAT_PDF:
        with importing:
            from tailorbird_rewriter.export.pdf import preview_pdf

        export.preview.CopyFrom(preview_pdf(tailored, look))
    return export


def count_pages(resume: Resume, edits: Sequence[Edit] = (), original: File | None = None) -> int:
    """The pages of the user's own DOCX with the live edits, estimated; or else those of the PDF."""
    if original and _is_own_docx(resume, original):
        with importing:
            from tailorbird_rewriter.export.own_docx import count_docx_pages

        if pages := count_docx_pages(original, resume, edits):
            return pages
    with importing:
        from tailorbird_rewriter.export.pdf import count_pdf_pages

    look = choose_look(resume, photo=b"" if resume.picture_count else None)
    return count_pdf_pages(apply_edits(resume, edits), look)


def unwritten_edits(resume: Resume, edits: Sequence[Edit], original: File) -> list[Notice]:
    """Why the user's own DOCX cannot hold some live edits. Each target is an edit's id."""
    if not _is_own_docx(resume, original):
        return []
    with importing:
        from tailorbird_rewriter.export.own_docx import unwritten_in_docx

    return unwritten_in_docx(original, resume, edits)


def _is_own_docx(resume: Resume, original: File) -> bool:
    return bool(original.content) and resume.source_format == "docx"


def _write_new(request: RenderRequest, tailored: Resume, look: Look) -> tuple[bytes, list[Notice]]:
    match request.options.format:
        case ExportFormat.EXPORT_FORMAT_PDF:
            with importing:
                from tailorbird_rewriter.export.pdf import count_pdf_pages, write_pdf

            content, pages, left_out = write_pdf(tailored, look)
            notices = [notice("CHARACTER_LEFT_OUT", characters=left_out)] if left_out else []
            if pages > 1 and live_edits(request.edits):
                notices += added_pages(count_pdf_pages(request.resume, look), pages)
            return content, notices
        case ExportFormat.EXPORT_FORMAT_DOCX:
            with importing:
                from tailorbird_rewriter.export.new_docx import write_new_docx

            return write_new_docx(request.resume, tailored, look)
        case ExportFormat.EXPORT_FORMAT_MARKDOWN:
            return write_markdown(outline(tailored)).encode(), []
        case ExportFormat.EXPORT_FORMAT_TEXT:
            return write_text(outline(tailored)).encode(), []
        case _:
            text = json.dumps(to_json_resume(tailored), ensure_ascii=False, indent=2)
            return f"{text}\n".encode(), []


def _drop_reworded_links(original: Resume, tailored: Resume) -> list[Notice]:
    """A link goes with its words, if an edit takes those away."""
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
    return "-".join([*words, "简历" if resume.language == "zh" else "Resume"])
