"""Text with a place on a page: what a PDF, OCR and Word's text boxes all give to the layout."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from tailorbird_common.language.dates import find_periods
from tailorbird_common.language.markers import is_marker
from tailorbird_parser.reading.characters import is_cjk
from tailorbird_parser.reading.runs import tidy_spans
from tailorbird_parser.reading.source import SourceLine, Span, Style

ASCENT = 0.8  # The share of a line's height that is above its baseline.
# Distances are in ems, the size of the text.
_MARKER_REACH = 3.5
_SPACE = 0.15


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(slots=True, eq=False)
class Box:
    """A phrase: words on one baseline with no wide gap among them."""

    line: SourceLine
    left: float
    right: float
    baseline: float
    style: Style
    # Whether it is a whole paragraph, as a line typed into a form is.
    is_whole: bool = False
    # The rest is filled in by the layout.
    text: str = ""
    is_title: bool = False
    # Whether it is a title in the same style as those of work and education.
    is_main_title: bool = False
    is_date: bool = False

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def top(self) -> float:
        return self.baseline - ASCENT * self.style.size

    @property
    def bottom(self) -> float:
        return self.baseline + (1 - ASCENT) * self.style.size

    @property
    def middle(self) -> float:
        return self.baseline - (ASCENT - 0.5) * self.style.size

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2

    def is_level_with(self, other: "Box") -> bool:
        tolerance = 0.45 * min(self.size, other.size)
        return (
            abs(self.baseline - other.baseline) < tolerance
            or abs(self.middle - other.middle) < tolerance
        )

    def is_aligned_with(self, other: "Box") -> bool:
        edges = (self.left - other.left, self.right - other.right, self.center - other.center)
        return min(map(abs, edges)) < 3

    def is_parted_from(self, above: "Box", borders: Sequence[Rect]) -> bool:
        """Whether a border runs between them, as between the rows of a table."""
        return any(
            above.baseline < border.top < self.middle and self.overlap(border) > 0
            for border in borders
        )

    def overlap(self, other: "Box | Rect") -> float:
        """How much width the two share; negative if they are apart."""
        return min(self.right, other.right) - max(self.left, other.left)

    def extend(self, other: "Box", *, spaced: bool) -> None:
        """Take the other's text as the rest of this one's last cell."""
        cell, rest = self.line.cells[-1], other.line.cells[0]
        cell.spans = tidy_spans([*cell.spans, Span(" " * spaced, other.style), *rest.spans])
        cell.right = max(cell.right, rest.right)
        cell.links += [link for link in rest.links if link not in cell.links]
        cell.anchors += rest.anchors
        self.line.cells += other.line.cells[1:]
        self.line.confidence = min(self.line.confidence, other.line.confidence)
        self.right = max(self.right, other.right)
        self.style, self.text = self.line.style, self.line.text

    def join_wrapped(self, others: Sequence["Box"], text: str) -> None:
        """Join the rest of a phrase that wrapped onto the other boxes. `text` is the whole."""
        for other in others:
            self.extend(other, spaced=False)
        self.line.cells[0].spans, self.text = [Span(text, self.style)], text


Row = list[Box]


@dataclass(slots=True)
class Page:
    height: float
    boxes: list[Box]
    # Horizontal rules and shaded bands.
    rules: list[Rect] = field(default_factory=list)
    # The top and bottom edges of every shape, which a table's cells are among.
    borders: list[Rect] = field(default_factory=list)


def is_date(text: str) -> bool:
    """Whether the text is a date or a period, and little else."""
    if len(text) > 50 or not any(map(str.isdigit, text)):
        return False
    return sum(found.end - found.start for found in find_periods(text)) >= 0.45 * len(text)


def unwrapped_text(boxes: Sequence[Box]) -> str:
    text = boxes[0].text
    for box in boxes[1:]:
        rest = f"{box.line.marker} {box.text}".lstrip()
        text += rest if is_cjk(text[-1]) or is_cjk(rest[0]) else f" {rest}"
    return text


def group_rows(boxes: Iterable[Box]) -> list[Row]:
    """Rows from top to bottom, each from left to right."""
    rows: list[Row] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        if rows and _fits(box, rows[-1]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _fits(box: Box, row: Row) -> bool:
    return box.is_level_with(row[0]) and all(box.overlap(each) < box.size for each in row[-20:])


def merge_by_height(fixed: Sequence[Box], rows: Sequence[Row]) -> list[Row]:
    """Put the rows in among boxes that must keep their order."""
    reached = list(accumulate((box.bottom for box in fixed), max))
    places = [(bisect_left(reached, row[0].middle), 0, row) for row in rows]
    places += [(number, 1, [box]) for number, box in enumerate(fixed)]
    return [row for *_, row in sorted(places, key=lambda place: place[:2])]


def join_neighbours(boxes: Sequence[Box], reach: float) -> list[Box]:
    """Join phrases under `reach` ems apart, and give each lone bullet to the text after it."""
    joined: list[Box] = []
    by_level: defaultdict[int, list[Box]] = defaultdict(list)
    for box in sorted(boxes, key=lambda box: box.left):
        level = round(box.baseline / 6)
        nearby = [each for step in (-1, 0, 1) for each in by_level[level + step][-2:]]
        before = max(filter(box.is_level_with, nearby), key=lambda each: each.right, default=None)
        if before is None or not _try_to_join(before, box, reach):
            joined.append(box)
            by_level[level].append(box)
    return joined


def _try_to_join(before: Box, box: Box, reach: float) -> bool:
    gap = (box.left - before.right) / min(box.size, before.size)
    text = before.line.text
    if is_marker(text) and not before.line.marker and -0.5 < gap < _MARKER_REACH:
        box.line.marker = text
        before.line, before.style, before.baseline = box.line, box.style, box.baseline
        before.right = box.right
        return True
    if text == box.line.text and abs(box.left - before.left) < 0.2 * box.size:
        return True  # Drawn twice, for a shadow or for bold.
    if not -0.5 < gap < reach or box.line.marker or is_marker(box.line.text):
        return False
    before.extend(box, spaced=gap > _SPACE)
    return True
