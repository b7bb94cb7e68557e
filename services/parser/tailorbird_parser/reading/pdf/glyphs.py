"""Takes each character of a page from PDFium, with its position and how it is painted."""

import ctypes
import math
import re
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tailorbird_common.language.glyphs import UNREADABLE
from tailorbird_parser.reading.characters import SOFT_HYPHEN, is_cjk, is_icon_font
from tailorbird_parser.reading.pdf import fonts
from tailorbird_parser.reading.pdf.transform import PageTransform
from tailorbird_parser.reading.source import Style

_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")
_WORD, _SPACE = re.compile(r"\S+"), re.compile(r"\s")
_CHARACTER = re.compile("[\ud800-\udbff][\udc00-\udfff]|.")  # PDFium gives some as UTF-16 pairs.
_PDFIUM_HYPHENS = {0x2: "-", 0xFFFE: "-"}
# PDFium widens a box to take in the hook of an f, which then reaches into the space after it.
_OVERHANG_OF_F = 0.06
_Pointer = ctypes.c_void_p


@dataclass(frozen=True, slots=True)
class Paint:
    """How characters are drawn."""

    style: Style
    is_icon: bool
    is_painted: bool
    is_upright: bool


class Glyphs(NamedTuple):
    """One character, or a whole word where the file leaves no doubt that it is one."""

    text: str
    left: float
    right: float
    baseline: float
    paint: Paint
    # What came before it: "" for nothing, " " for a space in the file, "?" for one PDFium guessed.
    after: str
    # The address of the page object that draws it.
    drawn_by: int


def read_glyphs(text: pdfium.PdfTextPage, transform: PageTransform) -> Iterator[Glyphs]:
    """All but white space, in the order of drawing."""
    page, indices = ctypes.cast(text.raw, _Pointer).value, range(text.count_chars())
    codes = map(_fast_call("FPDFText_GetUnicode", ctypes.c_uint, 0), repeat(page), indices)
    letters = "".join(map(_letter, codes))
    objects = list(map(_fast_call("FPDFText_GetTextObject", _Pointer, 0), repeat(page), indices))
    is_guessed = _fast_call("FPDFText_IsGenerated", ctypes.c_int, 0)
    spaces = {
        each.start() for each in _SPACE.finditer(letters) if not is_guessed(page, each.start())
    }
    pieces = list(_pieces(letters, objects, spaces))
    if not pieces:
        return
    is_unmapped = _fast_call("FPDFText_HasUnicodeMapError", ctypes.c_int, 0)
    paints = _Paints(text, transform.turns)
    paint, last_object, last_right = paints.at(pieces[0][0], objects[pieces[0][0]]), 0, 0.0
    for (start, end, after), left, right, baseline in zip(
        pieces, *_places(page, pieces, transform), strict=True
    ):
        drawn_by, piece = objects[start], letters[start:end]
        # Some programs draw each letter apart; inside a word, only a new font is looked into.
        is_in_word = not after and abs(left - last_right) < 2
        if drawn_by != last_object and (not is_in_word or paints.changes_font(drawn_by)):
            paint = paints.at(start, drawn_by)
        last_object, last_right = drawn_by, right
        if piece == "f":
            right -= _OVERHANG_OF_F * paint.style.size
        elif piece > "\xff" and is_unmapped(page, start):
            piece = UNREADABLE  # PDFium gives the glyph's number as if it were a character.
        elif not piece.isascii():
            piece, right = _correct(piece, left, right, paint.style)
        yield Glyphs(piece, left, right, baseline, paint, after, drawn_by)


@cache
def _letter(code: int) -> str:
    if code in (0x9, 0xA, 0xD) or (0x20 <= code < 0x110000 and code != 0xFFFE):
        return chr(code)
    return _PDFIUM_HYPHENS.get(code, UNREADABLE)


def _pieces(
    letters: str, objects: list[int], real_spaces: set[int]
) -> Iterator[tuple[int, int, str]]:
    """Where each piece starts and ends, and what came before it."""
    last_end = 0
    for word in _WORD.finditer(letters):
        start, end = word.span()
        after = "?" * (last_end < start) if real_spaces.isdisjoint(range(last_end, start)) else " "
        has_real_space = after == " " or end in real_spaces
        is_drawn_whole = objects[start] and objects[start] == objects[end - 1]
        # Capitals are often letter-spaced, which only their single places show.
        if has_real_space and is_drawn_whole and word[0].isascii() and not word[0].isupper():
            yield start, end, after
        else:
            for character in _CHARACTER.finditer(letters, start, end):
                if objects[character.start()]:
                    yield *character.span(), after
                    after = ""
        last_end = end


def _correct(piece: str, left: float, right: float, style: Style) -> tuple[str, float]:
    if piece == SOFT_HYPHEN and right > left + 1:
        return "-", right  # It is drawn, and some fonts give every hyphen this code.
    if not style.font and is_cjk(piece):
        return piece, left + style.size  # A nameless font gives only its ink's width.
    if len(piece) > 1:
        return piece.encode("utf-16", "surrogatepass").decode("utf-16"), right
    return piece, right


@cache
def _fast_call(name: str, result: Any, pointers: int) -> Callable[..., Any]:
    """A PDFium function of a page and an index, called with raw addresses, which is much faster."""
    signature = ctypes.PYFUNCTYPE(result, _Pointer, ctypes.c_int, *[_Pointer] * pointers)
    return ctypes.cast(getattr(raw, name), signature)


def _places(
    page: int | None, pieces: list[tuple[int, int, str]], transform: PageTransform
) -> tuple[list[float], ...]:
    """The left, right and baseline of each piece."""
    count = len(pieces)
    boxes = array("f", bytes(16 * count))
    xs, ys = array("d", bytes(8 * count)), array("d", bytes(8 * count))
    for name, indices, outputs in (
        ("FPDFText_GetCharOrigin", [start for start, _, _ in pieces], [xs, ys]),
        ("FPDFText_GetLooseCharBox", [end - 1 for _, end, _ in pieces], [boxes]),
    ):
        slots = [_addresses(output, count) for output in outputs]
        function = _fast_call(name, ctypes.c_int, len(outputs))
        deque(map(function, repeat(page), indices, *slots), maxlen=0)
    lefts, baselines = transform.points(xs, ys)
    one_side, _ = transform.points(boxes[0::4], boxes[1::4])
    other_side, _ = transform.points(boxes[2::4], boxes[3::4])
    return lefts, list(map(max, one_side, other_side)), baselines


def _addresses(output: "array[float]", count: int) -> range:
    start, length = output.buffer_info()
    return range(start, start + length * output.itemsize, length * output.itemsize // count)


class _Paints:
    """Looks up how characters are drawn, asking PDFium about each font once."""

    def __init__(self, text: pdfium.PdfTextPage, turns: int) -> None:
        self._text, self._page, self._turns = text.raw, text.page, turns
        self._font_of = ctypes.cast(raw.FPDFTextObj_GetFont, ctypes.PYFUNCTYPE(_Pointer, _Pointer))
        self._mode_of = ctypes.cast(
            raw.FPDFTextObj_GetTextRenderMode, ctypes.PYFUNCTYPE(ctypes.c_int, _Pointer)
        )
        self._font = 0
        self._matrix = raw.FS_MATRIX()
        self._rgba = [ctypes.c_uint() for _ in range(4)]
        self._known: dict[tuple[float, ...], Paint] = {}

    def changes_font(self, drawn_by: int) -> bool:
        return bool(self._font_of(drawn_by) != self._font)

    def at(self, index: int, drawn_by: int) -> Paint:
        self._font, matrix = self._font_of(drawn_by), self._matrix
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        raw.FPDFText_GetFillColor(self._text, index, *self._rgba)
        size, mode = raw.FPDFText_GetFontSize(self._text, index), self._mode_of(drawn_by)
        rgba = [channel.value for channel in self._rgba]
        key = (self._font, size, mode, matrix.a, matrix.b, matrix.c, matrix.d, *rgba)
        if key not in self._known:
            self._known[key] = self._describe(index, drawn_by, size, mode, rgba)
        return self._known[key]

    def _describe(
        self, index: int, drawn_by: int, size: float, mode: int, rgba: list[int]
    ) -> Paint:
        matrix, name = self._matrix, ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
        font = _SUBSET_PREFIX.sub("", name.value.decode("utf-8", "replace"))
        width = math.hypot(matrix.a, matrix.b) or 1
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / width
        slant = abs(matrix.a * matrix.c + matrix.b * matrix.d) / width / (height or 1)
        red, green, blue, alpha = rgba
        size = max(0.1, round(abs(size) * height, 1))
        weight = raw.FPDFText_GetFontWeight(self._text, index)
        is_bold = (
            fonts.is_bold(font, weight) if font else fonts.looks_bold(self._page, drawn_by, size)
        )
        style = Style(
            size,
            bold=is_bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
            italic=fonts.is_italic(font) or slant > 0.1,
            color=red << 16 | green << 8 | blue,
            font=font,
        )
        angle = math.atan2(matrix.b, matrix.a) - self._turns * math.pi / 2
        is_painted = mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE and alpha > 10
        return Paint(style, is_icon_font(font), is_painted, math.cos(angle) > 0.98)
