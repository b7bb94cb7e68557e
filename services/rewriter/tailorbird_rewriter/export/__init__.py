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
from tailorbird_common.resume.edits import apply_edits
from tailorbird_rewriter.export.markdown import write_markdown
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.plain_text import write_text
from tailorbird_rewriter.export.theme import Look, choose_look

__all__ = ["count_pages", "render"]

_EXTENSIONS = {
    ExportFormat.EXPORT_FORMAT_DOCX: "docx",
    ExportFormat.EXPORT_FORMAT_PDF: "pdf",
    ExportFormat.EXPORT_FORMAT_MARKDOWN: "md",
    ExportFormat.EXPORT_FORMAT_TEXT: "txt",
    ExportFormat.EXPORT_FORMAT_JSON: "json",
}
_LONGEST_NAME = 40


def render(request: RenderRequest) -> Export:
    """The resume with its live edits, as a file, and what the user should know about that file."""
    options = request.options
    if options.format not in _EXTENSIONS:
        formats = ", ".join(_EXTENSIONS.values())
        raise TailorbirdError(Reason.BAD_REQUEST, f"The format must be one of {formats}.")
    look = choose_look(request.resume, options.theme, options.paper)
    content, notices = _write_new(request, look)
    name = f"{_file_stem(request.resume)}.{_EXTENSIONS[options.format]}"
    return Export(file=File(name=name, content=content), notices=notices)


def count_pages(resume: Resume, edits: Sequence[Edit] = (), original: File | None = None) -> int:
    """How many pages the resume has with its live edits."""
    return _count_new_pages(apply_edits(resume, edits), choose_look(resume))


def _write_new(request: RenderRequest, look: Look) -> tuple[bytes, list[Notice]]:
    tailored = apply_edits(request.resume, request.edits)
    match request.options.format:
        case ExportFormat.EXPORT_FORMAT_PDF:
            from tailorbird_rewriter.export.pdf import write_pdf

            return write_pdf(outline(tailored, dates_flush_right=True), look)
        case ExportFormat.EXPORT_FORMAT_DOCX:
            from tailorbird_rewriter.export.new_docx import write_new_docx

            return write_new_docx(outline(tailored, dates_flush_right=True), look), []
        case ExportFormat.EXPORT_FORMAT_MARKDOWN:
            return write_markdown(outline(tailored)).encode(), []
        case ExportFormat.EXPORT_FORMAT_TEXT:
            return write_text(outline(tailored)).encode(), []
        case _:
            from tailorbird_common.resume.json_resume import to_json_resume

            text = json.dumps(to_json_resume(tailored), ensure_ascii=False, indent=2)
            return f"{text}\n".encode(), []


def _count_new_pages(resume: Resume, look: Look) -> int:
    from tailorbird_rewriter.export.pdf import count_pdf_pages

    return count_pdf_pages(outline(resume, dates_flush_right=True), look)


def _file_stem(resume: Resume) -> str:
    """The person's name in letters, digits and hyphens, which every file system takes."""
    words = re.findall(r"[^\W_]+", resume.person.name[:_LONGEST_NAME])
    return "-".join([*words, "简历" if resume.language == "zh" else "Resume"])
