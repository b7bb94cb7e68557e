"""Reads a cleaned picture as a page, with the sizes and weights that a PDF would have stated."""

import math
from dataclasses import dataclass
from statistics import median

import numpy as np
from PIL import Image

from tailorbird_common.language.glyphs import clean
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.layout.boxes import Box, Page, Rect, join_neighbours
from tailorbird_parser.reading.ocr import tesseract
from tailorbird_parser.reading.ocr.regions import (
    Mask,
    Phrase,
    Region,
    erase_rules,
    find_phrases,
    usual_line_height,
)
from tailorbird_parser.reading.ocr.tesseract import OcrText
from tailorbird_parser.reading.source import DEFAULT_SIZE, Cell, SourceLine, Span, Style

_INK = 150  # and darker
_CAPITAL_HEIGHT, _HAN_HEIGHT, _HAN_DROP = 0.73, 0.92, 0.1  # in ems
_SIZE_STEP = 1.15  # Measured sizes are rough, so they are rounded to steps this far apart.
_BOLD_STROKE = 1.22
_STOPS = tuple("，。、；：！？,.;:!?")


@dataclass(slots=True)
class _Measured:
    """In pixels."""

    phrase: Phrase
    reading: OcrText
    size: float
    baseline: float
    stroke: float


def read_page(name: str, picture: Image.Image) -> tuple[Page, float]:
    """The page, scaled so that its body text is of an ordinary size; and how sure OCR is of it."""
    shades = np.array(picture)
    all_ink = shades < _INK
    ink, line = all_ink.copy(), usual_line_height(all_ink)
    rules = erase_rules(ink, line)
    shades[all_ink & ~ink] = 255
    phrases, unruled = find_phrases(ink, line), Image.fromarray(shades)
    crops = [_crop(unruled, phrase.region, line) for phrase in phrases]
    readings = tesseract.read_phrases(name, crops) if crops else []
    pairs = zip(phrases, readings, strict=True)
    found = [_measure(phrase, reading, ink) for phrase, reading in pairs if not _is_noise(reading)]
    if not found:
        return Page(picture.height, []), 0
    by_letter = [each for each in found for _ in each.reading.text]
    size, stroke = median(each.size for each in by_letter), median(e.stroke for e in by_letter)
    scale = DEFAULT_SIZE / size
    boxes = join_neighbours([_make_box(each, size, stroke) for each in found], reach=0.6)
    lines = [Rect(*(scale * edge for edge in rule)) for rule in rules]
    return Page(scale * picture.height, boxes, lines, lines), tesseract.confidence(readings)


def _crop(picture: Image.Image, region: Region, line: float) -> Image.Image:
    margin = max(1, round(line / 12))
    crop = picture.crop(
        (
            max(region.left - margin, 0),
            max(region.top - margin, 0),
            min(region.right + margin, picture.width),
            min(region.bottom + margin, picture.height),
        )
    )
    scale = tesseract.LINE_HEIGHT / max(line, region.height / 1.1)
    size = (min(math.ceil(crop.width * scale), 8000), math.ceil(crop.height * scale))
    return crop.resize(size, Image.Resampling.LANCZOS)


def _is_noise(reading: OcrText) -> bool:
    """Icons, photos and the edge of the paper come out as a few unsure marks."""
    letters = sum(2 if has_chinese(each) else each.isalnum() for each in clean(reading.text))
    return not letters or (letters < 4 and reading.confidence < tesseract.LEGIBLE)


def _measure(phrase: Phrase, reading: OcrText, ink: Mask) -> _Measured:
    region = phrase.region
    area = region.of(ink)
    if has_chinese(reading.text):
        size = region.height / _HAN_HEIGHT
        baseline = region.bottom - _HAN_DROP * size
    else:
        profile = area.sum(axis=1)
        above_baseline = int(np.flatnonzero(profile >= 0.35 * profile.max())[-1]) + 1
        size, baseline = above_baseline / _CAPITAL_HEIGHT, region.top + above_baseline
    outline = np.count_nonzero(np.diff(area, axis=0)) + np.count_nonzero(np.diff(area, axis=1))
    return _Measured(phrase, reading, size, baseline, float(2 * area.sum() / max(outline, 1)))


def _make_box(found: _Measured, body_size: float, body_stroke: float) -> Box:
    growth = _SIZE_STEP ** max(0, round(math.log(found.size / body_size, _SIZE_STEP) - 0.25))
    is_bold = found.stroke > _BOLD_STROKE * body_stroke * math.sqrt(growth)
    style, scale = Style(round(DEFAULT_SIZE * growth, 1), is_bold), DEFAULT_SIZE / body_size
    left, _, right, _ = (scale * float(edge) for edge in found.phrase.region)
    if has_chinese(found.reading.text) and found.reading.text.endswith(_STOPS):
        right += style.size / 2  # The blank half of a Chinese stop is no gap between columns.
    cell = Cell([Span(" ".join(clean(found.reading.text).split()), style)], left, right)
    has_bullet = found.phrase.has_bullet
    line = SourceLine([cell], "•" * has_bullet, confidence=found.reading.confidence)
    return Box(line, left - style.size * has_bullet, right, scale * float(found.baseline), style)
