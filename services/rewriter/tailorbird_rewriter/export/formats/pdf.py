"""A resume as a PDF."""

from dataclasses import asdict
from pathlib import Path

from tailorbird.v1.export_pb2 import Preview
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.typesetting import count_pages, draw_pages, typeset
from tailorbird_rewriter.export.notices import added_pages, notice
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.theme import Design, theme_names

_TEMPLATE = Path(__file__).parent / "templates" / "resume.typ"


def write(resume: Resume, original: Resume, design: Design) -> tuple[bytes, list[Notice]]:
    pdf = typeset(_TEMPLATE, *_versions(resume, design), font=design.theme.pdf_font)
    missing = notice("CHARACTER_LEFT_OUT", particulars=pdf.left_out, characters=pdf.left_out)
    notices = [missing] if pdf.left_out else []
    if pdf.pages > 1 and resume != original:
        notices += added_pages(count_pdf_pages(original, design), pdf.pages)
    return pdf.content, notices


def count_pdf_pages(resume: Resume, design: Design) -> int:
    return count_pages(_TEMPLATE, *_versions(resume, design), font=design.theme.pdf_font)


def preview_pdf(resume: Resume, design: Design) -> Preview:
    pages = draw_pages(_TEMPLATE, *_versions(resume, design), font=design.theme.pdf_font)
    return Preview(
        pages=pages, themes=theme_names(), theme=design.theme.name, paper=design.paper.name
    )


def _versions(resume: Resume, design: Design) -> list[dict[str, object]]:
    """The template's data in the theme's spacing, and in a tighter one that may save a page."""
    data = {
        "lines": outline(resume, design.theme.headings),
        "photo": None if design.photo is None else list(design.photo),
    }
    return [
        {**asdict(each), **data, "line_height": each.theme.line_height_for(design.language)}
        for each in (design, design.tightened())
    ]
