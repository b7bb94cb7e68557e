"""Reads pictures of text, and hands their word boxes to the same layout as a PDF's."""

from collections.abc import Sequence

from PIL import Image

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_parser.reading import limits
from tailorbird_parser.reading.layout import lay_out_pages
from tailorbird_parser.reading.layout.boxes import Page
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.ocr.page import read_page
from tailorbird_parser.reading.ocr.picture import clean_up, open_picture, straighten
from tailorbird_parser.reading.ocr.tesseract import LEGIBLE, check_chinese_is_installed
from tailorbird_parser.reading.source import OnProgress, SourceDocument

_DOUBTFUL = 0.7


def read_pictures(
    document: SourceDocument, contents: Sequence[bytes], on_progress: OnProgress
) -> None:
    """Each picture is a page."""
    limits.check_pages(document.name, len(contents))
    pages = []
    for content in contents:
        picture = open_picture(document.name, content)
        on_progress(f"Reading {document.name} by OCR")
        pages.append(recognize(document.name, picture))
    if not any(page.boxes for page in pages):
        problem = "has no legible text, even after OCR: give a sharper picture, or the text itself"
        raise TailorbirdError(Reason.FILE_UNREADABLE, f"{document.name} {problem}.")
    document.page_count = len(pages)
    lay_out_pages(document, pages)
    warn(document, "NO_TEXT_LAYER")


def recognize(name: str, picture: Image.Image) -> Page:
    """A page with no boxes, if nothing on it is legible whichever way it is held."""
    upright = clean_up(picture)
    page, confidence = read_page(name, upright)
    for degrees in (270, 90, 180):
        if confidence < _DOUBTFUL:
            turned = read_page(name, straighten(upright.rotate(degrees, expand=True)))
            page, confidence = max((page, confidence), turned, key=lambda attempt: attempt[1])
    if confidence >= LEGIBLE:
        return page
    if len(page.boxes) > 5:
        check_chinese_is_installed(name)
    return Page(page.height, [])
