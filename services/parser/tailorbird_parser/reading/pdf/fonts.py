"""Tells a PDF font's weight and slant, which a file states only in the font's name, if at all."""

import ctypes
import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_BOLD = re.compile(r"bold|black|heavy|demi|semi|-medi?$|-bd|cmbx|sfbx|cmb\d|-w[6-9]|hei-?med", re.I)
_NOT_BOLD = re.compile(r"regular|light|thin|book|roman|normal", re.I)
_ITALIC = re.compile(r"italic|oblique|it(-identity-h)?$|cmti|sfti", re.I)
_BOLD_WEIGHT = 600
_BOLD_STROKE = 0.082  # ems
_PIXELS_PER_EM = 48


def is_bold(name: str, weight: int) -> bool:
    return bool(_BOLD.search(name)) or (weight >= _BOLD_WEIGHT and not _NOT_BOLD.search(name))


def is_italic(name: str) -> bool:
    return bool(_ITALIC.search(name))


def looks_bold(page: pdfium.PdfPage, drawn_by: int, size: float) -> bool:
    """Browsers save many fonts with no name. A stroke's width is its area over half its outline."""
    from PIL import ImageChops

    handle = ctypes.cast(drawn_by, raw.FPDF_PAGEOBJECT)
    bitmap = raw.FPDFTextObj_GetRenderedBitmap(
        page.pdf, page, handle, _PIXELS_PER_EM / max(size, 4)
    )
    if not bitmap:
        return False
    drawing = pdfium.PdfBitmap.from_raw(bitmap)
    ink = drawing.to_pil().getchannel("A").crop((-1, -1, drawing.width + 1, drawing.height + 1))
    shifted = (ImageChops.offset(ink, *step) for step in ((1, 0), (0, 1)))
    outline = sum(sum(ImageChops.difference(ink, each).tobytes()) for each in shifted)
    return 2 * sum(ink.tobytes()) > _BOLD_STROKE * _PIXELS_PER_EM * outline
