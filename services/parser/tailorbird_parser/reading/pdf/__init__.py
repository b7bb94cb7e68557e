"""Reads a PDF page by page: from its text where that is good, and else by OCR.

PDFium gives what a page draws, and pypdf the file's structure: its links and its form.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from string import ascii_lowercase

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.language.glyphs import UNREADABLE
from tailorbird_parser.reading import limits
from tailorbird_parser.reading.layout import lay_out_pages
from tailorbird_parser.reading.layout.boxes import Page, join_neighbours
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.pdf.annotations import Annotations, place_fields, read_annotations
from tailorbird_parser.reading.pdf.glyphs import read_glyphs
from tailorbird_parser.reading.pdf.graphics import Graphics, mark_drawn_bullets, read_graphics
from tailorbird_parser.reading.pdf.opening import open_pdf
from tailorbird_parser.reading.pdf.transform import PageTransform
from tailorbird_parser.reading.pdf.visibility import render, visible_words
from tailorbird_parser.reading.pdf.words import Word, find_words, make_phrases
from tailorbird_parser.reading.source import OnProgress, SourceDocument

_LITTLE_TEXT = 200  # characters
_MOST_GARBAGE = 0.3
_FEWEST_VOWELS = 0.22
_PATHS_OF_OUTLINED_TEXT = 150
_OCR_SIDE = 2750  # pixels: 250 dpi on a letter page


@dataclass(slots=True)
class _TextLayer:
    page: Page
    transform: PageTransform
    characters: int
    is_garbage: bool
    is_scan: bool
    has_graphics: bool


def read_pdf(document: SourceDocument, content: bytes, on_progress: OnProgress) -> None:
    with open_pdf(document.name, content) as pdf:
        document.page_count = len(pdf)
        try:
            pages = _read_pages(document, pdf, content, on_progress)
        except pdfium.PdfiumError as error:
            raise limits.damaged(document.name, "PDF") from error
    lay_out_pages(document, pages)


def _read_pages(
    document: SourceDocument, pdf: pdfium.PdfDocument, content: bytes, on_progress: OnProgress
) -> list[Page]:
    has_form = bool(pdf.get_formtype())
    annotations = cache(partial(read_annotations, document, content, has_form=has_form))
    layers: list[_TextLayer] = []
    for number, page in enumerate(pdf):
        so_far = sum(each.characters for each in layers)
        # pypdf is slow to load, so it waits for a page that needs it.
        has_any = has_form or raw.FPDFPage_GetAnnotCount(page)
        own = (annotations() if has_any else {}).get(number, Annotations([], []))
        layers.append(_read_text_layer(document, page, own, so_far))
        page.close()
    is_sparse = sum(layer.characters for layer in layers) < _LITTLE_TEXT
    for number, layer in enumerate(layers):
        if layer.is_garbage or layer.is_scan or (is_sparse and layer.has_graphics):
            on_progress(f"Reading page {number + 1} of {len(layers)} by OCR")
            _improve_by_ocr(document, pdf[number], layer)
    return [layer.page for layer in layers]


def _read_text_layer(
    document: SourceDocument, page: pdfium.PdfPage, annotations: Annotations, so_far: int
) -> _TextLayer:
    text = page.get_textpage()
    limits.check_text_size(document.name, so_far + text.count_chars())
    transform = PageTransform.of(page, text)
    graphics = read_graphics(page, transform)
    limits.check_pixels(document.name, *graphics.largest_picture)
    stored = find_words(read_glyphs(text, transform)) if text.count_chars() else []
    words = visible_words(stored, page, transform, graphics)
    is_picture = _is_picture(graphics, transform) and _length(words) < _LITTLE_TEXT
    if is_picture and _length(stored) > _length(words) + _LITTLE_TEXT:
        words = stored  # A scan's invisible text is what a scanner's OCR read from it.
    elif len(words) < len(stored):
        _warn_of_hidden_text(document, stored, words)
    garbage = _garbage_share(words)
    if garbage > 0.02:
        warn(document, "UNREADABLE_GLYPHS")
    typed = place_fields(document, annotations.fields, transform, words)
    characters = _length(words) + sum(len(box.line.text) for box in typed)
    links = [(transform.rect(*bounds), url) for bounds, url in annotations.links]
    phrases = make_phrases(_without_blanks(words) if typed else words, links)
    boxes = join_neighbours([*phrases, *typed], reach=0.45)
    mark_drawn_bullets(boxes, graphics.dots)
    document.picture_count += 0 if is_picture else len(graphics.pictures)
    return _TextLayer(
        Page(transform.page.height, boxes, graphics.rules, graphics.borders),
        transform,
        characters=characters,
        is_garbage=garbage > _MOST_GARBAGE,
        is_scan=_is_picture(graphics, transform) and _length(words) < _LITTLE_TEXT,
        has_graphics=bool(graphics.pictures) or (not words and graphics.path_count > 0),
    )


def _without_blanks(words: Sequence[Word]) -> list[Word]:
    """A form may print a row of underscores for each field to stand on."""
    for word, following in pairwise(words):
        if not word.text.strip("_"):
            following.gap = None
    return [word for word in words if word.text.strip("_")]


def _warn_of_hidden_text(document: SourceDocument, stored: list[Word], shown: list[Word]) -> None:
    """Warn, unless it is one stray character. A phrase ends where hidden text was left out."""
    kept = {id(word) for word in shown}
    letters = 0
    for word, following in zip(stored, [*stored[1:], None], strict=True):
        if id(word) not in kept:
            letters += sum(map(str.isalpha, word.text))
            if following:
                following.gap = None
    if letters > 1:
        warn(document, "HIDDEN_TEXT")


def _length(words: Sequence[Word]) -> int:
    return sum(len(word.text) for word in words)


def _is_picture(graphics: Graphics, transform: PageTransform) -> bool:
    covered = sum(picture.width * picture.height for picture in graphics.pictures)
    is_outlined = graphics.path_count > _PATHS_OF_OUTLINED_TEXT and not graphics.text_order
    return covered > 0.3 * transform.page.width * transform.page.height or is_outlined


def _garbage_share(words: Sequence[Word]) -> float:
    """How much of the text is in words that no language has. A lone odd character is an icon."""
    text = "".join(word.text for word in words).lower()
    letters = sum(map(text.count, ascii_lowercase))
    if (
        letters > max(_LITTLE_TEXT, len(text) / 2)
        and sum(map(text.count, "aeiou")) < _FEWEST_VOWELS * letters
    ):
        return 1  # Every letter is stored as another.
    garbled = [word for word in words if len(word.text) > 1 and _is_garbled(word.text)]
    return _length(garbled) / max(_length(words), 1)


def _is_garbled(text: str) -> bool:
    if text.isascii():
        return False
    odd = sum(
        each == UNREADABLE or unicodedata.category(each) in ("Co", "Cn", "Cc") for each in text
    )
    return odd > max(1, len(text) / 12)


def _improve_by_ocr(document: SourceDocument, page: pdfium.PdfPage, layer: _TextLayer) -> None:
    """Good text is replaced only where OCR finds much more, and is enough if OCR is missing."""
    from tailorbird_parser.reading.ocr import recognize

    good_characters = 0 if layer.is_garbage else layer.characters
    try:
        seen = recognize(document.name, render(page, layer.transform, _OCR_SIDE))
    except TailorbirdError as error:
        if error.reason is not Reason.OCR_MISSING or not good_characters:
            raise
        warn(document, "OCR_UNAVAILABLE")
        return
    if sum(len(box.line.text) for box in seen.boxes) > 1.5 * good_characters + 20:
        layer.page = seen
        warn(document, "NO_TEXT_LAYER")
    elif layer.is_garbage:
        layer.page.boxes = []
    page.close()
