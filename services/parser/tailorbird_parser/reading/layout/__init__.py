"""Puts placed text in reading order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tailorbird.v1.resume_pb2 import Anchor
from tailorbird_common.language.markers import find_marker
from tailorbird_parser.reading.layout.boxes import Box, Page, Rect, is_date, merge_by_height
from tailorbird_parser.reading.layout.columns import Column, find_columns
from tailorbird_parser.reading.layout.margins import take_margins
from tailorbird_parser.reading.layout.rows import read_rows
from tailorbird_parser.reading.layout.titles import find_titles
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.source import DEFAULT_SIZE, SourceDocument, SourceLine

_GAP_BETWEEN_PAGES = 4.0
_LINES_OF_A_REAL_COLUMN = 6


def lay_out_pages(document: SourceDocument, pages: Sequence[Page]) -> None:
    """Give the document the lines of its printed pages."""
    for number, page in enumerate(pages, 1):
        for box in page.boxes:
            _prepare(box, number, page.rules)
    margins = take_margins(pages)
    document.lines = order_boxes(document, *_stack(pages))
    document.lines += [replace(_join(row), in_margin=True, column=-1) for row in margins]
    numbers: Counter[int] = Counter()
    for line in document.lines:
        numbers[line.page] += 1
        line.cells[0].anchors = [Anchor(page=line.page, line=numbers[line.page])]


def order_boxes(
    document: SourceDocument,
    boxes: Sequence[Box],
    borders: Sequence[Rect] = (),
    fixed: Sequence[Box] = (),
) -> list[SourceLine]:
    """`fixed` are boxes that keep their order, as their positions are only estimates."""
    ranks = {box: rank for rank, box in enumerate(fixed)}
    for box in boxes:
        box.text = box.line.text
        box.is_date = is_date(box.text)
    columns = find_columns(find_titles(boxes, borders))
    edges = _column_edges(columns)
    lines: list[SourceLine] = []
    bottoms: dict[int, float] = {}
    for column in columns:
        free = [box for box in column.boxes if box not in ranks]
        known = sorted((box for box in column.boxes if box in ranks), key=ranks.__getitem__)
        for row in merge_by_height(known, read_rows(free, borders)):
            line = _join(row)
            line.column = column.number
            if line.wraps or line.page:
                line.column_left, line.column_right = edges[column.number]
                top = min(box.top for box in row)
                line.space_above = max(0.0, top - bottoms.get(column.number, top - DEFAULT_SIZE))
                bottoms[column.number] = max(row, key=lambda box: len(box.text)).bottom
            lines.append(line)
    lengths = Counter(line.column for line in lines if line.column)
    if sum(length >= _LINES_OF_A_REAL_COLUMN for length in lengths.values()) > 1:
        warn(document, "COLUMNS")
    return lines


def _prepare(box: Box, page: int, rules: Sequence[Rect]) -> None:
    line, cell = box.line, box.line.cells[0]
    line.wraps, line.page, line.top, line.bottom = not box.is_whole, page, box.top, box.bottom
    line.ruled = any(_is_ruled_by(rule, box) for rule in rules)
    marker, length = find_marker(cell.text)
    if marker and not line.marker and length < len(cell.text):
        line.marker = marker
        cell.left += (cell.right - cell.left) * length / len(cell.text)
        while length >= len(cell.spans[0].text):
            length -= len(cell.spans.pop(0).text)
        cell.spans[0].text = cell.spans[0].text[length:]
    box.text = line.text


def _is_ruled_by(rule: Rect, box: Box) -> bool:
    """Whether the rule underlines the box, runs beside it or shades it."""
    if rule.top > box.bottom + 0.8 * box.size or rule.bottom < box.top:
        return False
    if rule.top > box.baseline:
        return box.overlap(rule) > 0 and rule.width > box.right - box.left + box.size
    return box.overlap(rule) > -2 * box.size and rule.width > 6 * box.size


def _stack(pages: Sequence[Page]) -> tuple[list[Box], list[Rect]]:
    """The pages as one long sheet, so that a column is read on across a page break."""
    boxes: list[Box] = []
    borders: list[Rect] = []
    bottom = 0.0
    for page in pages:
        if page.boxes:
            top = min(box.top for box in page.boxes)
            shift = bottom + _GAP_BETWEEN_PAGES - top
            for box in page.boxes:
                box.baseline += shift
            boxes += page.boxes
            borders += [
                edge._replace(top=edge.top + shift, bottom=edge.top + shift)
                for edge in page.borders
            ]
            bottom = max(box.bottom for box in page.boxes)
    return boxes, borders


def _column_edges(columns: Sequence[Column]) -> dict[int, tuple[float, float]]:
    edges: dict[int, tuple[float, float]] = {}
    for column in columns:
        left, right = edges.get(column.number, (float("inf"), float("-inf")))
        edges[column.number] = (
            min(left, *(box.left for box in column.boxes)),
            max(right, *(box.right for box in column.boxes)),
        )
    return edges


def _join(row: Sequence[Box]) -> SourceLine:
    return replace(
        row[0].line,
        cells=[cell for box in row for cell in box.line.cells],
        marker=next((box.line.marker for box in row if box.line.marker), ""),
        confidence=min(box.line.confidence for box in row),
    )
