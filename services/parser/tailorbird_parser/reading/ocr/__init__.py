"""Reads pictures of text, and hands their word boxes to the same layout as a PDF's."""

from collections.abc import Callable, Sequence

from PIL import Image

from tailorbird_parser.reading import limits
from tailorbird_parser.reading.layout import lay_out_pages
from tailorbird_parser.reading.layout.boxes import Page
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.ocr.phrases import make_page
from tailorbird_parser.reading.ocr.picture import clean_up, open_picture
from tailorbird_parser.reading.ocr.tesseract import see_words
from tailorbird_parser.reading.source import SourceDocument


def read_pictures(
    document: SourceDocument, contents: Sequence[bytes], note: Callable[[str], None]
) -> None:
    """Each picture is a page."""
    limits.check_pages(document.name, len(contents))
    pages = []
    for content in contents:
        picture = open_picture(document.name, content)
        note(f"Reading {document.name} by OCR")
        pages.append(recognize(document.name, picture))
    document.page_count = len(pages)
    lay_out_pages(document, pages)
    warn(document, "NO_TEXT_LAYER")


def recognize(name: str, picture: Image.Image) -> Page:
    cleaned = clean_up(picture)
    return Page(picture.height, []) if cleaned is None else make_page(*see_words(name, cleaned))
