"""What a page draws besides text: rules, bullets, backgrounds and pictures."""

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tailorbird_parser.reading.layout.boxes import Box, Rect
from tailorbird_parser.reading.pdf.transform import PageTransform

_MAX_SHAPES = 2000
_MAX_NESTING = 8
_THICKEST_BAND = 36
_NARROWEST_CELL = 15
_BULLET_SIZES = (1.5, 6.5)


class Shape(NamedTuple):
    rect: Rect
    # The colour that fills it; None for a picture or a gradient.
    color: int | None
    order: int


@dataclass(slots=True)
class Graphics:
    fills: list[Shape] = field(default_factory=list)
    pictures: list[Rect] = field(default_factory=list)
    largest_picture: tuple[int, int] = (0, 0)  # in pixels
    rules: list[Rect] = field(default_factory=list)
    borders: list[Rect] = field(default_factory=list)
    dots: list[Rect] = field(default_factory=list)
    path_count: int = 0
    # When each text object is drawn, by its address.
    text_order: dict[int, int] = field(default_factory=dict)


def read_graphics(page: pdfium.PdfPage, transform: PageTransform) -> Graphics:
    graphics = Graphics()
    for order, (address, kind, matrix) in enumerate(page_objects(page)):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            graphics.text_order[address] = order
            continue
        handle = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            size = ctypes.c_uint(), ctypes.c_uint()
            raw.FPDFImageObj_GetImagePixelSize(handle, *size)
            sizes = graphics.largest_picture, (size[0].value, size[1].value)
            graphics.largest_picture = max(sizes, key=lambda each: each[0] * each[1])
        graphics.path_count += kind == raw.FPDF_PAGEOBJ_PATH
        if graphics.path_count < _MAX_SHAPES or kind != raw.FPDF_PAGEOBJ_PATH:
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(handle, *edges)
            rect = transform.rect(*matrix.on_rect(*(edge.value for edge in edges)))
            _classify_shape(graphics, handle, kind, Shape(rect, None, order))
    return graphics


def page_objects(page: pdfium.PdfPage) -> Iterator[tuple[int, int, pdfium.PdfMatrix]]:
    """Each object's address, kind and transformation, in the order of drawing."""
    return _walk(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix())


def _walk(
    parent: Any, count: Any, get: Any, matrix: pdfium.PdfMatrix, depth: int = 0
) -> Iterator[tuple[int, int, pdfium.PdfMatrix]]:
    pointer = ctypes.c_void_p
    address_of = ctypes.cast(get, ctypes.PYFUNCTYPE(pointer, pointer, ctypes.c_int))
    kind_of = ctypes.cast(raw.FPDFPageObj_GetType, ctypes.PYFUNCTYPE(ctypes.c_int, pointer))
    parent_address = ctypes.cast(parent, pointer).value
    for index in range(count(parent)):
        address = address_of(parent_address, index)
        if (kind := kind_of(address)) != raw.FPDF_PAGEOBJ_FORM:
            yield address, kind, matrix
        elif depth < _MAX_NESTING:
            form, own = ctypes.cast(address, raw.FPDF_PAGEOBJECT), raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(form, own)
            inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
            yield from _walk(
                form, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner, depth + 1
            )


def _classify_shape(graphics: Graphics, handle: Any, kind: int, shape: Shape) -> None:
    rect = shape.rect
    if kind != raw.FPDF_PAGEOBJ_PATH:
        graphics.fills.append(shape)
        if kind == raw.FPDF_PAGEOBJ_IMAGE and min(rect.width, rect.height) > 40:
            graphics.pictures.append(rect)
        return
    color = _fill_color(handle)
    smallest, largest = _BULLET_SIZES
    if smallest < rect.width < largest and abs(rect.width - rect.height) < 1:
        graphics.dots.append(rect)
    elif rect.width > 2 * rect.height and rect.height < _THICKEST_BAND and color != 0xFFFFFF:
        graphics.rules.append(rect)
    if rect.width > _NARROWEST_CELL:
        graphics.borders += [rect._replace(bottom=rect.top), rect._replace(top=rect.bottom)]
    if color is not None and min(rect.width, rect.height) > 4:
        graphics.fills.append(shape._replace(color=color))


def _fill_color(path: Any) -> int | None:
    mode, is_stroked = ctypes.c_int(), ctypes.c_int()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPath_GetDrawMode(path, mode, is_stroked)
    if not mode.value or not raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha):
        return None
    return red.value << 16 | green.value << 8 | blue.value if alpha.value else None


def mark_drawn_bullets(boxes: Sequence[Box], dots: Sequence[Rect]) -> None:
    """Browsers draw a list's bullets as shapes. A row of dots is a rating, and no bullet."""
    for dot in dots[:300]:
        level = (dot.top + dot.bottom) / 2
        for box in boxes:
            if 0 < box.left - dot.right < 2 * box.size and box.top < level < box.bottom:
                is_rating = any(
                    other.top == dot.top and 0 < dot.left - other.left < 3 * dot.width
                    for other in dots
                )
                if not is_rating and not box.line.marker:
                    box.line.marker, box.left = "•", dot.left
