"""Reads a Word table, which may be a form, a list of entries or the page's two columns."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tailorbird_common.language.writing import COLONS
from tailorbird_parser.lexicon import keywords
from tailorbird_parser.reading.layout.boxes import Box, is_date
from tailorbird_parser.reading.layout.columns import order_columns
from tailorbird_parser.reading.layout.titles import is_known_title

# The lines of each cell, by the column of the grid that it starts in.
TableRow = dict[int, list[Box]]

_LINES_OF_A_NOTE = 3
_DASHES = ("-", "–", "—", "~", *keywords("range_words").chinese)


def order_table(rows: Sequence[TableRow]) -> list[Box]:
    for box in (box for row in rows for cell in row.values() for box in cell):
        box.text = box.line.text
        box.is_title, box.is_date = is_known_title(box.line), is_date(box.text)
    boxes: list[Box] = []
    for starts, group in groupby(rows, key=tuple):
        alike = list(group)
        columns = [[box for row in alike for box in row[start]] for start in starts]
        columns = list(filter(None, columns))
        if len(columns) == 2 and all(map(_has_section, columns)):
            boxes += _read_columns(*columns)
        else:
            boxes += (box for row in alike for box in _read_row(list(filter(None, row.values()))))
    return boxes


def _has_section(column: list[Box]) -> bool:
    return any(title.is_title and not box.is_title for title, box in pairwise(column))


def _read_columns(left: list[Box], right: list[Box]) -> Iterator[Box]:
    for number, column in enumerate((left, right), 1):
        for box in column:
            box.line.column = number
    for part in order_columns(left, right, is_first=True):
        yield from part


def _read_row(cells: list[list[Box]]) -> Iterator[Box]:
    if not cells:
        return
    if len(cells) > 1:
        _join_broken_cell(cells[0])
    first, longest = cells[0], max(cells, key=len)
    if len(first) == 1 and first[0].is_title and len(longest) > 1:
        yield first[0]
        yield from _read_row(cells[1:])
    elif len(cells) > 1 and _read_across(cells):
        # Notes stay beside the lines that head the entry, and clear of its bullets.
        heads = next((n for n, box in enumerate(longest) if box.line.marker), len(longest)) or 1
        for number in range(len(longest)):
            yield _side_by_side(
                [
                    box
                    for cell in cells
                    for place, box in enumerate(cell)
                    if (place if cell is longest else min(place, heads - 1)) == number
                ]
            )
    else:
        yield from (box for cell in cells for box in cell)


def _join_broken_cell(cell: list[Box]) -> None:
    """Join a title or a period that a narrow cell breaks over several paragraphs."""
    is_upright = all(len(box.text) <= 2 for box in cell)
    has_dash = any(a.text[-1] in _DASHES or b.text[0] in _DASHES for a, b in pairwise(cell))
    is_period = len(cell) <= 3 and cell[0].is_date and has_dash
    if len(cell) > 1 and (is_upright or is_period):
        for box in cell[1:]:
            cell[0].extend(box, spaced=is_period)
        cell[0].is_title = is_known_title(cell[0].line)
        del cell[1:]


def _read_across(cells: list[list[Box]]) -> bool:
    lengths = sorted(map(len, cells))
    if lengths[-1] == 1:
        return True
    if any(cell[0].is_title or cell[0].line.marker for cell in cells if len(cell) == lengths[-1]):
        return lengths[-2] == 1 and not any(cell[0].is_title for cell in cells)
    notes = sorted(cells, key=len)[:-1] if lengths[-1] > _LINES_OF_A_NOTE else cells
    dated = [cell for cell in notes if any(box.is_date for box in cell)]
    if dated and lengths[-2] <= _LINES_OF_A_NOTE:
        return len(dated) < len(cells)
    return all(box.text.endswith(COLONS) for box in cells[0])


def _side_by_side(boxes: list[Box]) -> Box:
    row = boxes[0]
    for box in boxes[1:]:
        row.line.cells += box.line.cells
        row.line.marker = row.line.marker or box.line.marker
        row.right = max(row.right, box.right)
    row.text = row.line.text
    return row
