"""Reads a PDF's links and filled form fields, with pypdf. They are not in a page's drawing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

from tailorbird_common.language.characters import printable
from tailorbird_common.language.glyphs import clean
from tailorbird_parser.reading import limits
from tailorbird_parser.reading.characters import SMALLEST_LEGIBLE_SIZE, is_cjk
from tailorbird_parser.reading.layout.boxes import ASCENT, Box, Rect
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.pdf.transform import PageTransform
from tailorbird_parser.reading.pdf.words import Word
from tailorbird_parser.reading.source import Cell, SourceDocument, SourceLine, Span, Style

_NOT_SHOWN = 0b100010  # An annotation's flags Hidden and NoView.
_MULTILINE, _PASSWORD = 1 << 12, 1 << 13
_FONT_SIZE = re.compile(r"(\d{1,3}(?:\.\d+)?) Tf")
_AUTOMATIC_SIZE = 10.0
_LEADING = 1.2
_PADDING = 2.0
_MOST_LINKS = 2000  # on a page
_LONGEST_URL = 2047

Bounds = tuple[float, ...]  # left, bottom, right, top, in the PDF's own space


@dataclass(frozen=True, slots=True)
class Field:
    """A filled field for text or for a choice."""

    lines: list[str]
    bounds: Bounds
    size: float
    is_multiline: bool
    is_shown: bool


class Annotations(NamedTuple):
    """What one page holds."""

    fields: list[Field]
    links: list[tuple[Bounds, str]]


def read_annotations(
    document: SourceDocument, content: bytes, *, has_form: bool
) -> dict[int, Annotations]:
    """By the page's index."""
    from pypdf import PdfReader

    pages = {}
    try:
        for index, page in enumerate(PdfReader(BytesIO(content)).pages):
            objects = (each.get_object() for each in page.annotations or [])
            annotations = [each for each in objects if isinstance(each, dict)]
            fields = list(_fields(annotations)) if has_form else []
            pages[index] = Annotations(fields, list(islice(_links(annotations), _MOST_LINKS)))
    except Exception:  # On a broken file, pypdf raises nearly every kind there is.
        warn(document, "FORM_UNREADABLE" if has_form else "LINKS_UNREADABLE")
        return {}
    lines = [line for page in pages.values() for field in page.fields for line in field.lines]
    limits.check_text_size(document.name, sum(map(len, lines)), len(lines))
    return pages


def place_fields(
    document: SourceDocument,
    fields: Sequence[Field],
    transform: PageTransform,
    printed: Sequence[Word],
) -> list[Box]:
    """A box for each line that was typed, where its field stands."""
    boxes: list[Box] = []
    for field in fields:
        area = transform.rect(*field.bounds)
        is_on_page = transform.page.holds(area.left + area.width / 2, area.top + area.height / 2)
        is_legible = min(field.size, area.width, area.height) >= SMALLEST_LEGIBLE_SIZE
        if not (field.is_shown and is_on_page and is_legible):
            warn(document, "HIDDEN_TEXT")
        elif not _is_printed(field, area, printed):
            warn(document, "FORM_FIELDS")
            boxes += _boxes(field, area)
    return boxes


def _links(annotations: Sequence[Any]) -> Iterator[tuple[Bounds, str]]:
    for link in annotations:
        action = link["/A"] if link.get("/Subtype") == "/Link" and "/A" in link else None
        if isinstance(action, dict) and "/URI" in action and "/Rect" in link:
            # pypdf takes a string for PDF's own encoding, but an address is stored as UTF-8.
            stored = getattr(action["/URI"], "original_bytes", b"")
            if 0 < len(stored) <= _LONGEST_URL:
                yield _bounds(link), printable(stored.decode("utf-8", "replace"))


def _bounds(annotation: Any) -> Bounds:
    return tuple(float(annotation["/Rect"][edge]) for edge in range(4))


def _fields(annotations: Sequence[Any]) -> Iterator[Field]:
    for widget in (each for each in annotations if each.get("/Subtype") == "/Widget"):
        inherited = widget.get_inherited
        flags = inherited("/Ff", 0)
        if inherited("/FT") not in ("/Tx", "/Ch") or flags & _PASSWORD:
            continue
        text = _shown(inherited("/V"), inherited("/Opt", []))
        if lines := list(filter(None, (" ".join(clean(row).split()) for row in text.splitlines()))):
            size = _FONT_SIZE.search(str(inherited("/DA", "")))
            yield Field(
                lines,
                bounds=_bounds(widget),
                size=(float(size[1]) if size else 0) or _AUTOMATIC_SIZE,
                is_multiline=bool(flags & _MULTILINE),
                is_shown=not inherited("/F", 0) & _NOT_SHOWN,
            )


def _shown(value: Any, options: Sequence[Any]) -> str:
    """A choice may be stored as a code, and a long text as a stream."""
    from pypdf.generic import StreamObject, create_string_object

    if isinstance(value, list):
        return ", ".join(_shown(each.get_object(), options) for each in value)
    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data())
    if isinstance(value, bytes):
        value = value.decode("utf-8", "replace")
    names = {option[0]: option[1] for option in options if isinstance(option, list)}
    return str(names.get(value, value)) if isinstance(value, str) else ""


def _is_printed(field: Field, area: Rect, printed: Sequence[Word]) -> bool:
    """Some programs print a value on the page, and keep its field too."""
    under = (word for word in printed if area.holds(word.rect.right - 1, word.pieces[0].baseline))
    return field.lines[0].replace(" ", "")[:20] in "".join(word.text for word in under)


def _boxes(field: Field, area: Rect) -> Iterator[Box]:
    style = Style(min(field.size, area.height))
    # Lines that a reader would scroll to stay inside their field.
    step = min(_LEADING * style.size, area.height / len(field.lines))
    spare = area.height - step * len(field.lines)
    top = area.top + (min(_PADDING, spare) if field.is_multiline else spare / 2)
    for number, text in enumerate(field.lines):
        width = style.size * sum(1 if is_cjk(each) else 0.5 for each in text)
        left = area.left + _PADDING
        right = min(left + width, area.right)
        line = SourceLine([Cell([Span(text, style)], left, right)])
        yield Box(line, left, right, top + step * (number + ASCENT), style, is_whole=True)
