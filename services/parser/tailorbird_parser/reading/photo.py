"""Finds the candidate's photo among the pictures of a PDF or a DOCX."""

import ctypes
from collections.abc import Iterator
from io import BytesIO
from itertools import islice

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from tailorbird.v1.document_pb2 import File
from tailorbird_parser.reading import formats, limits
from tailorbird_parser.reading.pdf.graphics import page_objects
from tailorbird_parser.reading.pdf.opening import open_pdf
from tailorbird_parser.reading.word import open_docx
from tailorbird_parser.reading.word.pictures import find_pictures

# In points. A smaller picture is an icon, and a larger one is a background or a scanned page.
_SHORTEST_SIDE, _LONGEST_SIDE = 40, 260
_NARROWEST, _WIDEST = 0.55, 1.4
_MOST_PICTURES = 12
_PIXELS = 480  # on its longer side
_MOST_WHITE = 0.35
_MOST_IN_TWO_COLOURS = 0.85


def find_photo(file: File) -> bytes:
    """The first portrait as a JPEG with no metadata, cropped as it is shown. Empty if none."""
    read = {"pdf": _pdf_pictures, "docx": _docx_pictures}.get(formats.binary_format(file) or "")
    content = BytesIO()
    if read and (photo := next(filter(_is_portrait, map(_on_white, read(file))), None)):
        photo.save(content, "JPEG", quality=90)
    return content.getvalue()


def _has_photo_size(width: float, height: float) -> bool:
    return min(width, height) > _SHORTEST_SIDE and max(width, height) < _LONGEST_SIDE


def _pdf_pictures(file: File) -> Iterator[Image.Image]:
    """Those that start in the upper half of the first page, from the top.

    PDFium draws them, because the stored picture that pypdf gives has what the page crops away.
    """
    with open_pdf(file.name, file.content) as pdf:
        page = pdf[0]
        _, foot, _, head = page.get_bbox()
        pictures = []
        for address, kind, matrix in page_objects(page):
            handle = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
            raw.FPDFPageObj_SetIsActive(handle, False)
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                edges = [ctypes.c_float() for _ in range(4)]
                raw.FPDFPageObj_GetBounds(handle, *edges)
                left, bottom, right, top = matrix.on_rect(*(edge.value for edge in edges))
                if min(right - left, top - bottom) > _SHORTEST_SIDE and top > (foot + head) / 2:
                    pictures.append((top, handle))
        for _, handle in sorted(pictures, key=lambda each: -each[0])[:_MOST_PICTURES]:
            raw.FPDFPageObj_SetIsActive(handle, True)
            yield from _drawn(page)
            raw.FPDFPageObj_SetIsActive(handle, False)


def _drawn(page: pdfium.PdfPage) -> Iterator[Image.Image]:
    def draw(scale: float, margins: tuple[float, ...] = (0, 0, 0, 0)) -> Image.Image:
        bitmap = page.render(scale, crop=margins, fill_color=(0, 0, 0, 0), draw_annots=False)
        picture: Image.Image = bitmap.to_pil().convert("RGBA")
        return picture

    width, height = page.get_size()
    if width * height > limits.MAX_PIXELS:
        return
    left, top, right, bottom = draw(1).getbbox() or (0, 0, 0, 0)
    if _has_photo_size(right - left, bottom - top):
        margins = (left, max(height - bottom, 0), max(width - right, 0), top)
        picture = draw(_PIXELS / max(right - left, bottom - top), margins)
        yield picture.crop(picture.getbbox())


def _docx_pictures(file: File) -> Iterator[Image.Image]:
    pictures = find_pictures(open_docx(file.name, file.content))
    for shown in islice(pictures, _MOST_PICTURES):
        left, top, right, bottom = shown.crop
        if not _has_photo_size(shown.width, shown.height) or max(left + right, top + bottom) >= 1:
            continue
        try:
            picture = Image.open(BytesIO(shown.content), formats=("JPEG", "PNG", "GIF", "BMP"))
            width, height = picture.size
            if width * height <= limits.MAX_PIXELS:
                box = (left * width, top * height, (1 - right) * width, (1 - bottom) * height)
                yield picture.crop(box).convert("RGBA")
        except (OSError, Image.DecompressionBombError):
            continue  # The export says that a picture was left out.


def _on_white(picture: Image.Image) -> Image.Image:
    picture.thumbnail((_PIXELS, _PIXELS))
    white = Image.new("RGB", picture.size, "white")
    white.paste(picture, mask=picture)
    return white


def _is_portrait(picture: Image.Image) -> bool:
    """A person fills the middle of a picture, in many colours. A logo or a QR code does not."""
    width, height = picture.size
    if height < _SHORTEST_SIDE or not _NARROWEST < width / height < _WIDEST:
        return False
    middle = np.asarray(picture)[height // 6 : height * 5 // 6, width // 4 : width * 3 // 4]
    pixels = middle.reshape(-1, 3)
    white = (pixels.min(axis=1) > 246).mean()
    colours = np.bincount((pixels // 16) @ np.array([256, 16, 1]))
    in_two_colours = np.sort(colours)[-2:].sum() / len(pixels)
    return bool(white < _MOST_WHITE and in_two_colours < _MOST_IN_TWO_COLOURS)
