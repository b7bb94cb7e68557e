"""Reads one column row by row, keeping the dates and titles at its side with their entries."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tailorbird_common.language.dates import locate_period
from tailorbird_parser.reading.layout.boxes import Box, Rect, group_rows
from tailorbird_parser.reading.layout.cues import is_date, is_known_title, look
from tailorbird_parser.reading.marks import is_cjk
from tailorbird_parser.reading.source import Cell, SourceLine, Span

Row = list[Box]
# Short lines right under one another, each with the number of its row.
Stack = list[tuple[int, Box]]

_DASHES = ("-", "–", "—", "~", "～", "至", "to")
_BROKEN_DATE = re.compile(r"(?<=\d{4}-) (?=\d\d\b)")
_LONGEST_NOTE = 40


def read_rows(boxes: Sequence[Box], borders: Sequence[Rect]) -> list[Row]:
    rows = group_rows(boxes)
    stops = Counter(round(box.left / 2) for box in boxes)
    for row in rows:
        _close_gaps(row, stops)
    for stack in _side_stacks(rows):
        _gather(stack, rows)
    for row in rows:
        if row and row[0].is_title:
            _lift_title(row, rows, borders)
    return [part for row in rows if row for part in _part_title(row)]


def _close_gaps(row: Row, stops: Counter[int]) -> None:
    """Under an em is a stretched space, unless other lines start at that very place."""
    for before, box in reversed(list(pairwise(row))):
        gap = (box.left - before.right) / min(box.size, before.size)
        is_at_stop = stops[round(box.left / 2)] >= 3 and gap > 0.4
        is_padded = len(before.text) == len(box.text.rstrip(":：")) == 1 and is_cjk(before.text)
        is_close = gap < 0.95 and not is_at_stop and not box.line.marker
        if box.line.wraps and (is_close or (is_padded and gap < 3)):
            before.extend(box, spaced=not is_padded)
            before.is_title = is_known_title(before.line)
            before.is_date &= len(before.text) < _LONGEST_NOTE
            row.remove(box)


def _side_stacks(rows: list[Row]) -> list[Stack]:
    """The stacks at either end of the rows."""
    stacks: list[Stack] = []
    for end in (0, -1):
        current: list[Stack] = []
        for number, row in enumerate(rows):
            box = row[end]
            current = [stack for stack in current if box.top - stack[-1][1].bottom < 0.9 * box.size]
            if len(box.text) > _LONGEST_NOTE or box.line.marker not in ("", *_DASHES):
                continue
            stack = next((each for each in current if box.is_aligned_with(each[-1][1])), None)
            if stack is not None:
                stack.append((number, box))
            elif end == 0 or len(row) > 1:
                current.append([(number, box)])
                stacks.append(current[-1])
    return stacks


def _gather(stack: Stack, rows: list[Row]) -> None:
    """Mend a wrapped note, and lift a note out of the bullets that it happens to stand beside."""
    stack = [(number, box) for number, box in stack if box in rows[number]]
    if len(stack) < 2:
        return
    members, nearby = [box for _, box in stack], rows[max(stack[0][0] - 1, 0) : stack[-1][0] + 2]
    top, bottom = members[0].top, members[-1].bottom
    beside = [
        box for row in nearby for box in row if box not in members and top < box.middle < bottom
    ]
    if not beside and len(members[0].text) > 2:
        return
    _mend_wrapped(stack, rows, beside)
    home, head = stack[0]
    if not head.is_title and any(box.is_date for _, box in stack):
        for number, box in stack[1:]:
            rest = [each for each in rows[number] if each is not box]
            if rest and (home < number - 1 or _is_body(rest[0])) and not _starts_entry(box, stack):
                rows[number].remove(box)
                rows[home].append(box)
            else:
                home = number


def _is_body(box: Box) -> bool:
    return bool(box.line.marker) or (len(box.text) > 70 and not box.style.bold)


def _starts_entry(box: Box, stack: Stack) -> bool:
    """A second date in a stack belongs to a row of its own."""
    return box.is_date and box is not next(each for _, each in stack if each.is_date)


def _mend_wrapped(stack: Stack, rows: list[Row], beside: list[Box]) -> None:
    place = 0
    while place < len(stack) - 1:
        boxes = [box for _, box in stack[place : place + 6]]
        count, text = (
            _wrapped_title(boxes) or _wrapped_period(boxes) or _wrapped_name(boxes, beside)
        )
        for number, box in stack[place + 1 : place + count]:
            boxes[0].extend(box, spaced=False)
            rows[number].remove(box)
        if count > 1:
            head = boxes[0]
            head.line.cells[0].spans, head.text = [Span(text, head.style)], text
            head.is_title, head.is_date = is_known_title(head.line), is_date(text)
            head.is_main_title = head.is_title
            head.baseline = boxes[count // 2].baseline if head.is_title else head.baseline
        del stack[place + 1 : place + count]
        place += 1


def _wrapped_title(boxes: list[Box]) -> tuple[int, str] | None:
    """How many of the boxes make up one title, and its text."""
    for count in range(len(boxes), 1, -1):
        text = _unwrapped(boxes[:count])
        is_alike = all(look(box)[:3] == look(boxes[0])[:3] for box in boxes[:count])
        if is_alike and is_known_title(SourceLine([Cell([Span(text)])])):
            return count, text
    return None


def _wrapped_period(boxes: list[Box]) -> tuple[int, str] | None:
    for count in range(min(len(boxes), 3), 1, -1):
        spaced = _unwrapped(boxes[:count])
        if not any(dash in spaced for dash in _DASHES) or boxes[0].line.marker:
            continue
        for text in (_BROKEN_DATE.sub("", spaced), spaced):
            whole = locate_period(text)
            if whole and whole.is_range and whole.period.text == text.strip("()（）"):
                return count, text
    return None


def _wrapped_name(boxes: list[Box], beside: list[Box]) -> tuple[int, str]:
    """An employer's name that is too long for its cell; or else the first box alone."""
    first, second = boxes[:2]
    word = second.text[0] if is_cjk(second.text[0]) else second.text.split()[0]
    needed = (second.right - second.left) * len(word) / len(second.text) + 1.5 * first.size
    wall = min((box.left for box in beside if box.left > first.right), default=float("inf"))
    is_full = first.right + needed > wall and abs(first.left - second.left) < 1
    is_remnant = second.right - second.left < 0.6 * (first.right - first.left)
    is_plain = not any(box.is_date or box.is_title or box.line.marker for box in (first, second))
    is_dated = any(box.is_date for box in boxes)
    if is_full and is_remnant and is_plain and is_dated and first.style == second.style:
        return 2, _unwrapped(boxes[:2])
    return 1, first.text


def _unwrapped(boxes: list[Box]) -> str:
    text = boxes[0].text
    for box in boxes[1:]:
        rest = f"{box.line.marker} {box.text}".lstrip()
        text += rest if is_cjk(text[-1]) or is_cjk(rest[0]) else f" {rest}"
    return text


def _lift_title(row: Row, rows: list[Row], borders: Sequence[Rect]) -> None:
    """A form centres a title in its table cell; it belongs at that cell's top."""
    title = row[0]
    levels = [border.top for border in borders if title.overlap(border) > 0]
    top = max((level for level in levels if level < title.middle), default=None)
    bottom = min((level for level in levels if level > title.middle), default=None)
    if top is None or bottom is None or abs((top + bottom) / 2 - title.middle) > 2 * title.size:
        return
    inside = [each for each in rows if each and each is not row and top < each[0].middle < bottom]
    if inside and inside[0][0].middle < title.middle:
        if all(each[0].left > title.right for each in inside):
            title.baseline = inside[0][0].baseline
            inside[0].insert(0, row.pop(0))


def _part_title(row: Row) -> Iterator[Row]:
    """A title in the gutter is a line of its own, unless it is beside its translation."""
    if len(row) > 1 and row[0].is_main_title and not (row[1].is_title or row[1].is_date):
        yield row[:1]
        row = row[1:]
    yield row
