"""Finds the words that a reader cannot see."""

import ctypes
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tailorbird_parser.reading.characters import SMALLEST_LEGIBLE_SIZE
from tailorbird_parser.reading.layout.boxes import Rect
from tailorbird_parser.reading.pdf.graphics import Graphics
from tailorbird_parser.reading.pdf.transform import PageTransform
from tailorbird_parser.reading.pdf.words import Word

if TYPE_CHECKING:
    from PIL.Image import Image

_LEAST_CONTRAST = 16  # of 255
_LEAST_INK = 0.02  # of a word's area
_WHITE = 0xFFFFFF


def render(page: pdfium.PdfPage, transform: PageTransform, longest_side: int) -> "Image":
    """The page in grey, as the frame has it."""
    turns = (transform.turns - page.get_rotation() // 90) % 4
    scale = longest_side / max(transform.page.width, transform.page.height, 1)
    image: Image = page.render(scale, rotation=90 * turns, grayscale=True).to_pil().convert("L")
    return image


def visible_words(
    words: Sequence[Word], page: pdfium.PdfPage, transform: PageTransform, graphics: Graphics
) -> list[Word]:
    sheet = transform.page
    legible, suspects = [], []
    for word in words:
        first = word.pieces[0]
        x, y = (first.left + first.right) / 2, first.baseline - first.paint.style.size / 3
        is_large_enough = first.paint.style.size >= SMALLEST_LEGIBLE_SIZE
        if first.paint.is_painted and is_large_enough and sheet.holds(x, y):
            legible.append(word)
            if _may_be_hidden(word, x, y, graphics):
                suspects.append(word)
    if not suspects:
        return legible
    hidden = {id(word) for word in _invisible(suspects, page, transform)}
    return [word for word in legible if id(word) not in hidden]


def _may_be_hidden(word: Word, x: float, y: float, graphics: Graphics) -> bool:
    """Whether it has the colour of what is under it, or something is drawn over it."""
    first = word.pieces[0]
    background = _WHITE
    for (left, top, right, bottom), color, order in reversed(graphics.fills):
        if left <= x <= right and top <= y <= bottom:
            if order > graphics.text_order.get(first.drawn_by, order):
                return True
            background = _WHITE if color is None else color
            break
    own = first.paint.style.color
    return own == background or all(
        abs((own >> shift & 0xFF) - (background >> shift & 0xFF)) < 2 * _LEAST_CONTRAST
        for shift in (0, 8, 16)
    )


def _invisible(suspects: list[Word], page: pdfium.PdfPage, transform: PageTransform) -> list[Word]:
    """Those that are really hidden: the page looks the same when it is drawn without them."""
    from PIL import ImageChops

    addresses = {piece.drawn_by for word in suspects for piece in word.pieces}
    renderings = []
    for is_shown in (False, True):
        for address in addresses:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(address, raw.FPDF_PAGEOBJECT), is_shown)
        renderings.append(render(page, transform, 1000))
    difference = ImageChops.difference(*renderings)
    scale = difference.width / transform.page.width
    return [word for word in suspects if not _has_pixels(difference, word, scale)]


def _has_pixels(difference: "Image", word: Word, scale: float) -> bool:
    area = Rect(*(edge * scale for edge in word.rect))
    pixels = (int(area.left), int(area.top), math.ceil(area.right), math.ceil(area.bottom))
    if area.width * area.height > difference.width * difference.height or area.width <= 0:
        return True
    shades = difference.crop(pixels).histogram()
    least = _LEAST_INK * sum(shades) if len(word.text) > 2 else 0
    return sum(shades[_LEAST_CONTRAST:]) > least
