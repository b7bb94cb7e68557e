"""A resume as a PDF."""

from dataclasses import asdict
from pathlib import Path

from tailorbird.v1.export_pb2 import Preview
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.typesetting import Pdf, count_pages, draw_pages, typeset
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.theme import Look, theme_names

_TEMPLATE = Path(__file__).parent / "templates" / "resume.typ"


def write_pdf(resume: Resume, look: Look) -> Pdf:
    return typeset(_TEMPLATE, *_versions(resume, look), font=look.theme.pdf_font)


def count_pdf_pages(resume: Resume, look: Look) -> int:
    return count_pages(_TEMPLATE, *_versions(resume, look), font=look.theme.pdf_font)


def preview_pdf(resume: Resume, look: Look) -> Preview:
    pages = draw_pages(_TEMPLATE, *_versions(resume, look), font=look.theme.pdf_font)
    return Preview(pages=pages, themes=theme_names(), theme=look.theme.name, paper=look.paper.name)


def _versions(resume: Resume, look: Look) -> list[dict[str, object]]:
    """As its theme says, or a little tighter if that saves a page."""
    data = {
        "blocks": outline(resume, look.theme.headings),
        "photo": None if look.photo is None else list(look.photo),
    }
    return [
        {**asdict(each), **data, "line_height": each.theme.line_height_for(look.language)}
        for each in (look, look.tightened())
    ]
