"""A page's coordinates as a reader has them: upright, and from the top left corner."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tailorbird_parser.reading.layout.boxes import Rect

_SAMPLES = 25


@dataclass(frozen=True, slots=True)
class PageTransform:
    bounds: tuple[float, float, float, float]  # left, bottom, right, top, in the PDF's own space
    turns: int  # quarter turns clockwise that set the text upright

    @classmethod
    def of(cls, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> "PageTransform":
        count = text.count_chars()
        sampled = range(0, count, count // _SAMPLES + 1)
        angles = [
            raw.FPDFText_GetCharAngle(text, index)
            for index in sampled
            if not raw.FPDFText_IsGenerated(text, index)
        ]
        turns = Counter(-round(angle / (math.pi / 2)) % 4 for angle in angles).most_common(1)
        return cls(page.get_bbox(), turns[0][0] if turns else page.get_rotation() // 90)

    @property
    def page(self) -> Rect:
        return self.rect(*self.bounds)

    def points(self, xs: Sequence[float], ys: Sequence[float]) -> tuple[list[float], list[float]]:
        left, bottom, right, top = self.bounds
        match self.turns:
            case 1:
                return [y - bottom for y in ys], [x - left for x in xs]
            case 2:
                return [right - x for x in xs], [y - bottom for y in ys]
            case 3:
                return [top - y for y in ys], [right - x for x in xs]
        return [x - left for x in xs], [top - y for y in ys]

    def rect(self, left: float, bottom: float, right: float, top: float) -> Rect:
        xs, ys = self.points((left, right), (bottom, top))
        return Rect(min(xs), min(ys), max(xs), max(ys))
