"""Reads one column row by row, keeping the dates and titles at its side with their entries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tailorbird_common.language.dates import locate_period
from tailorbird_parser.reading.layout.boxes import Box, Rect, group_rows
from tailorbird_parser.reading.layout.cues import is_known_title
from tailorbird_parser.reading.marks import is_cjk
from tailorbird_parser.reading.source import Cell, SourceLine, Span

Row = list[Box]

_DASHES = ("-", "–", "—", "~", "～", "至", "to")
_LONGEST_NOTE = 40


def read_rows(boxes: Sequence[Box], rules: Sequence[Rect]) -> list[Row]:
    rows = group_rows(boxes)
    stops = Counter(round(box.left / 2) for box in boxes)
    for row in rows:
        _close_gaps(row, stops)
    for stack in _side_stacks(rows):
        _gather(stack, rows, rules)
    return [part for row in rows if row for part in _part_row(row)]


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


def _side_stacks(rows: list[Row]) -> list[list[tuple[int, Box]]]:
    """Short lines right under one another at either end of the rows, with their row numbers."""
    stacks: list[list[tuple[int, Box]]] = []
    for end in (0, -1):
        current: list[list[tuple[int, Box]]] = []
        for number, row in enumerate(rows):
            box = row[end]
            current = [stack for stack in current if box.top - stack[-1][1].bottom < 0.9 * box.size]
            if len(box.text) > _LONGEST_NOTE or box.line.marker:
                continue
            stack = next((each for each in current if _continues(each, box)), None)
            if stack is not None:
                stack.append((number, box))
            elif end == 0 or len(row) > 1:
                current.append([(number, box)])
                stacks.append(current[-1])
    return stacks


def _continues(stack: list[tuple[int, Box]], box: Box) -> bool:
    last = stack[-1][1]
    edges = ((box.left, last.left), (box.right, last.right), (box.center, last.center))
    return any(abs(ours - theirs) < 3 for ours, theirs in edges)


def _gather(stack: list[tuple[int, Box]], rows: list[Row], rules: Sequence[Rect]) -> None:
    """Mend a wrapped note, and lift a note out of the bullets that it happens to stand beside."""
    stack = [(number, box) for number, box in stack if box in rows[number]]
    if not stack:
        return
    members = [box for _, box in stack]
    first, last = stack[0][0], stack[-1][0]
    others = [
        box for row in rows[max(first - 1, 0) : last + 2] for box in row if box not in members
    ]
    beside = [box for box in others if members[0].top < box.bottom and box.top < members[-1].bottom]
    if not beside and len(members[0].text) > 2:
        return
    _mend_wrapped(stack, rows)
    home, head = stack[0]
    if head.is_title and head is rows[home][0]:
        _lift_title(head, home, rows, rules)
    elif any(box.is_date for _, box in stack):
        for number, box in stack[1:]:
            rest = [each for each in rows[number] if each is not box]
            if rest and (home < number - 1 or _is_body(rest[0])) and not _starts_entry(box, stack):
                rows[number].remove(box)
                rows[home].append(box)
            else:
                home = number


def _is_body(box: Box) -> bool:
    return bool(box.line.marker) or (len(box.text) > 70 and not box.style.bold)


def _starts_entry(box: Box, stack: list[tuple[int, Box]]) -> bool:
    """A second date in a stack belongs to a row of its own."""
    return box.is_date and box is not next(each for _, each in stack if each.is_date)


def _mend_wrapped(stack: list[tuple[int, Box]], rows: list[Row]) -> None:
    place = 0
    while place < len(stack) - 1:
        boxes = [box for _, box in stack[place : place + 6]]
        count = _title_length(boxes) or _period_length(boxes)
        for number, box in stack[place + 1 : place + count]:
            boxes[0].extend(box, spaced=not is_cjk(box.text[0]))
            rows[number].remove(box)
        if count:
            boxes[0].is_title = is_known_title(boxes[0].line)
            boxes[0].is_date = not boxes[0].is_title
        del stack[place + 1 : place + count]
        place += 1


def _title_length(boxes: list[Box]) -> int:
    """How many of the boxes make up one title, if that is more than one."""
    for count in range(len(boxes), 1, -1):
        words = [box.text for box in boxes[:count]]
        text = ("" if is_cjk(words[0][0]) else " ").join(words)
        is_alike = all(box.style.bold == boxes[0].style.bold for box in boxes[:count])
        is_alike &= all(abs(box.size / boxes[0].size - 1) < 0.1 for box in boxes[:count])
        if is_alike and is_known_title(SourceLine([Cell([Span(text)])])):
            return count
    return 0


def _period_length(boxes: list[Box]) -> int:
    """How many of the boxes make up one period, if that is more than one."""
    for count in range(2, min(len(boxes), 3) + 1) if boxes[0].is_date else ():
        text = " ".join(box.text for box in boxes[:count])
        whole = locate_period(text)
        if whole and whole.is_range and whole.period.text == text.strip("()（）"):
            return count if any(dash in text for dash in _DASHES) else 0
    return 0


def _lift_title(title: Box, home: int, rows: list[Row], rules: Sequence[Rect]) -> None:
    """A form centres a title in its table cell; it belongs at that cell's top."""
    above = [
        rule.bottom for rule in rules if title.overlap(rule) > 0 and rule.bottom < title.middle
    ]
    top = home
    while above and top > 0 and all(box.left > title.right for box in rows[top - 1]):
        if rows[top - 1] and rows[top - 1][0].middle < max(above):
            break
        top -= 1
    is_bounded = top == 0 or not rows[top - 1] or rows[top - 1][0].middle < max(above, default=0)
    if top < home and is_bounded and rows[top]:
        rows[home].remove(title)
        title.baseline = rows[top][0].baseline
        rows[top].insert(0, title)


def _part_row(row: Row) -> Iterator[Row]:
    """A title in the gutter is a line of its own, unless it is beside its translation."""
    if len(row) > 1 and row[0].is_title and not row[1].is_title and row[0].style != row[1].style:
        yield row[:1]
        row = row[1:]
    # What stands beside an entry's first bullet heads that entry.
    bullets = [box for box in row if box.line.marker]
    if len(bullets) == 1 < len(row) and (
        bullets[0] is not row[0] and len(bullets[0].text.encode()) > 30
    ):
        yield [box for box in row if box is not bullets[0]]
        row = bullets
    yield row
