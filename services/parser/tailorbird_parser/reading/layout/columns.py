"""Finds columns, and puts them in reading order.

A gutter is a vertical strip of white space with text on both sides. It divides either two columns,
each read to its end, or one column from the side notes of its rows: dates, places or labels.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from statistics import median

from tailorbird_parser.reading.layout.boxes import Box, Row, group_rows

_CLEARANCE = 3.0  # points of white to the left of a column
_MAX_GUTTERS = 60
_MAX_DEPTH = 3
_CONTACT = re.compile(r"\w@\w|\w\.[a-z]{2,3}/|www\.|\d{3}[ .-]?\d{3,4}[ .-]?\d{4}")


@dataclass(slots=True)
class Column:
    """Boxes that are read row by row. A column that another interrupts keeps its number."""

    number: int
    boxes: list[Box]


@dataclass(slots=True)
class _Band:
    """The rows that one gutter, at `x`, runs through."""

    rows: list[Row]
    x: float
    start: int
    end: int

    @property
    def left(self) -> list[Box]:
        return [box for row in self.rows[self.start : self.end] for box in row if box.left < self.x]

    @property
    def right(self) -> list[Box]:
        return [box for row in self.rows[self.start : self.end] for box in row if box.left > self.x]

    def count_level(self, boxes: Sequence[Box]) -> int:
        """How many of the boxes have one across the gutter on their own baseline."""
        chosen = set(boxes)
        return sum(
            any(
                (other.left < self.x) != (box.left < self.x) and _is_flush(box, other)
                for other in row
            )
            for row in self.rows[self.start : self.end]
            for box in row
            if box in chosen
        )


def find_columns(boxes: Sequence[Box]) -> list[Column]:
    return list(_split(list(boxes), 0, count(1), depth=0))


def _split(boxes: list[Box], column: int, numbers: Iterator[int], depth: int) -> Iterator[Column]:
    rows = group_rows(boxes)
    done = 0
    for band in _choose_bands(rows) if depth < _MAX_DEPTH else []:
        if above := [box for row in rows[done : band.start] for box in row]:
            yield Column(column, above)
        left, right = next(numbers), next(numbers)
        runs_on = band.end < len(rows) and not rows[band.end][0].is_title
        for part in order_columns(band.left, band.right, is_first=band.start <= 3, runs_on=runs_on):
            yield from _split(part, left if part[0].left < band.x else right, numbers, depth + 1)
        done = band.end
    if below := [box for row in rows[done:] for box in row]:
        yield Column(column, below)


def _choose_bands(rows: list[Row]) -> list[_Band]:
    """The likeliest bands of columns that do not overlap, from the top."""
    bands = [band for band in map(_trim, _find_bands(rows)) if _holds_columns(band)]
    chosen: list[_Band] = []
    for band in sorted(bands, key=_score, reverse=True):
        if all(band.end <= other.start or other.end <= band.start for other in chosen):
            chosen.append(band)
    return sorted(chosen, key=lambda band: band.start)


def _score(band: _Band) -> float:
    """Prefer a long band, and then one that parts no date from its row and runs along titles."""
    left, right = band.left, band.right
    boxes = left + right
    edge = min((title.left for title in _flush_left_titles(right)), default=0)
    strays = [box for box in right if box.right < edge]
    row_ends = {row[-1] for row in band.rows[band.start : band.end]}
    penalty = (
        1.5 * band.count_level([box for box in boxes if box.is_date])
        + 0.02 * band.count_level(boxes)
        + sum(2 * (box in row_ends) if box.is_date else 1 for box in strays)
    )
    if _has_section(left) and _has_section(right):
        return 2 * (len(_part_at_title(left)[1]) + len(_part_at_title(right)[1])) - penalty
    return len(boxes) - penalty


def _find_bands(rows: list[Row]) -> Iterator[_Band]:
    edges: dict[int, list[float]] = {}
    for row in rows:
        for box in row:
            edges.setdefault(round(box.left / _CLEARANCE), []).append(box.left)
    seen = set()
    for lefts in sorted(edges.values(), key=len, reverse=True)[:_MAX_GUTTERS]:
        x = min(lefts) - _CLEARANCE / 2
        start = 0
        for is_crossed, run in groupby(rows, key=lambda row: _crosses(row, x)):
            band = _Band(rows, x, start, start + len(list(run)))
            start = band.end
            if not is_crossed and band.end - band.start > 1 and (left := band.left) and band.right:
                identity = (band.start, band.end, len(left))
                if identity not in seen:
                    seen.add(identity)
                    yield band


def _crosses(row: Row, x: float) -> bool:
    return any(box.left <= x < box.right + _CLEARANCE / 2 for box in row)


def _trim(band: _Band) -> _Band:
    """Exclude the rows of full-width sections that only happen to leave the gutter clear."""
    titled = [n for n in range(band.start, band.end) if any(b.is_title for b in band.rows[n])]
    right_titled = [n for n in titled if any(b.is_title and b.left > band.x for b in band.rows[n])]
    if not right_titled or not any(box.is_title for box in band.left):
        # A side with no titles ends at the other side's next title.
        untitled = band.left if right_titled else band.right
        below = (n for n in titled if band.rows[n][0].top > untitled[-1].bottom)
        band.end = next(below, band.end)
        above = [n for n in titled if band.rows[n][0].bottom < untitled[0].top]
        if above and not any(above[-1] < n < band.end for n in titled):
            band.start = above[-1] + 1
        return band
    opening = next(n for n in titled if right_titled[0] <= n + 1)
    if _is_one_column(_Band(band.rows, band.x, band.start, opening)):
        band.start = opening
    for number in titled:
        if number > right_titled[-1] and _opens_full_width(band, number):
            band.end = number
            break
    last = titled[-1]
    if band.start < last == band.end - 1 < len(band.rows) - 1 and len(band.rows[last]) == 1:
        band.end = last
    return band


def _is_one_column(band: _Band) -> bool:
    """Whether these rows, above the right side's first title, are entries with their dates."""
    left, right = band.left, band.right
    if not left or not right:
        return False
    if any(box.is_date for box in right) and _is_side_notes(right, band):
        return True
    is_side_column = any(box.is_date for box in left) and _is_side_notes(left, band)
    is_level = 2 * band.count_level(left) >= len(left)
    has_name = _largest(right) > 1.4 * _largest(left)
    return is_side_column and is_level and not has_name and _width(right) > 1.3 * _width(left)


def _opens_full_width(band: _Band, number: int) -> bool:
    """Whether the title in this row, on the left, heads a section that spans both columns."""
    below = _Band(band.rows, band.x, number, band.end)
    if len(band.rows[number]) > 1:
        return False
    is_cut_short = band.end < len(band.rows)
    if not below.right:
        return is_cut_short and sum(box.is_title for box in below.left) == 1
    gap = below.right[0].top - _Band(band.rows, band.x, band.start, number).right[-1].bottom
    is_dated = 3 * sum(box.is_date for box in below.right) >= len(below.right)
    is_beside = is_cut_short or below.count_level(below.right) == len(below.right)
    return is_dated and is_beside and gap > 2.5 * below.right[0].size


def _holds_columns(band: _Band) -> bool:
    left, right = band.left, band.right
    if not left or not right:
        return False
    if _has_section(left) and _has_section(right):
        return True
    if (_is_list(left) and _is_list(right)) or _are_twin_entries(left, right):
        return True
    if _is_side_notes(left, band) or _is_side_notes(right, band):
        return False
    fewer = min(left, right, key=len)
    return band.count_level(fewer) < 0.6 * len(fewer) and _stand_side_by_side(left, right)


def _flush_left_titles(side: list[Box]) -> list[Box]:
    return [
        title
        for title, below in pairwise(side)
        if title.is_title and -2 < below.left - title.left < 2.5 * title.size
    ]


def _is_flush(box: Box, other: Box) -> bool:
    tolerance = 0.2 * min(box.size, other.size)
    return any(
        abs(ours - theirs) < tolerance
        for ours, theirs in (
            (box.baseline, other.baseline),
            (box.middle, other.middle),
            (box.top, other.top),
        )
    )


def _has_section(side: Sequence[Box]) -> bool:
    """Whether a title has text of its own under it, unlike one in a side column of titles."""
    return any(
        title.is_title
        and not box.is_title
        and 0 < box.middle - title.middle < 6 * title.size
        and not _has_only_titles_under(title, side)
        for title, box in pairwise(side)
    )


def _has_only_titles_under(title: Box, side: Sequence[Box]) -> bool:
    under = [box for box in side if box.left < title.right and box.top > title.top]
    return all(box.is_title or (box.style.bold and box.size == title.size) for box in under)


def _is_list(side: list[Box]) -> bool:
    return 2 * sum(bool(box.line.marker) for box in side) > len(side)


def _are_twin_entries(left: list[Box], right: list[Box]) -> bool:
    """Whether whole entries stand side by side, each with its own dates."""
    ours, theirs = ([box for box in side if box.is_date] for side in (left, right))
    is_whole = len(left) > 2 * len(ours) and len(right) > 2 * len(theirs)
    return is_whole and bool(theirs) and all(any(map(date.is_level_with, ours)) for date in theirs)


def _is_side_notes(side: list[Box], band: _Band) -> bool:
    """Whether the side only holds the dates, places or titles of the rows across the gutter."""
    title_styles = {box.style for box in side if box.is_title and box.style.bold}
    notes = sum(box.is_date or box.is_title or box.style in title_styles for box in side)
    dates = [box for box in side if box.is_date]
    if notes >= 0.7 * len(side):
        return True
    is_prose = sum(len(box.text) > 45 or bool(box.line.marker) for box in side) > 0.2 * len(side)
    beside = band.count_level(dates)
    return not is_prose and bool(dates) and (notes >= 0.3 * len(side) or beside >= 0.2 * len(side))


def _stand_side_by_side(left: list[Box], right: list[Box]) -> bool:
    top, bottom = max(left[0].top, right[0].top), min(left[-1].bottom, right[-1].bottom)
    gutter = min(box.left for box in right) - max(box.right for box in left)
    return gutter > 0.7 * right[0].size and all(
        len({box.baseline for box in side if box.bottom > top and box.top < bottom}) > 1
        for side in (left, right)
    )


def order_columns(
    left: list[Box], right: list[Box], *, is_first: bool, runs_on: bool = False
) -> list[list[Box]]:
    """What stands above each column's first title comes first: the name and contact details.

    `is_first`: the columns open the document. `runs_on`: the wider goes on below, at full width.
    """
    (left_lead, left_rest), (right_lead, right_rest) = _part_at_title(left), _part_at_title(right)
    balance = _width(right) / _width(left)
    least_name_size = 1.2 * _largest(left_lead) or max(
        0.85 * _largest(left_rest), 1.12 * median(box.size for box in right)
    )
    has_name = is_first and _largest(right_lead) > least_name_size
    if has_name:
        parts = [right_lead, left_lead, left_rest, right_rest]
    elif not 0.75 < balance < 1.33:
        parts = [left_lead, right_lead, left_rest, right_rest]
    else:
        # As in a newspaper, the right column may carry on from the left.
        header = max(
            (n for n, box in enumerate(right_lead, 1) if _CONTACT.search(box.text)), default=0
        )
        parts = [left_lead, right[:header], left_rest, right[header:]]
    if runs_on and balance < 0.75:
        parts[2:] = right_rest, left_rest
    return [part for part in parts if part]


def _part_at_title(side: list[Box]) -> tuple[list[Box], list[Box]]:
    first = next((number for number, box in enumerate(side) if box.is_title), len(side))
    return side[:first], side[first:]


def _width(side: list[Box]) -> float:
    rights = sorted(box.right for box in side)
    return max(1.0, median(rights[-3:]) - min(box.left for box in side))


def _largest(boxes: list[Box]) -> float:
    return max((box.size for box in boxes), default=0.0)
