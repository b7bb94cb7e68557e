"""Reads one column row by row, keeping the dates and places at its side with their entries."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tailorbird_common.language.dates import locate_period
from tailorbird_parser.lexicon import keywords
from tailorbird_parser.reading.characters import is_cjk
from tailorbird_parser.reading.layout.boxes import Box, Rect, Row, group_rows, unwrapped_text
from tailorbird_parser.reading.layout.titles import is_known_title, put_titles_first

# Short lines right under one another, each with the number of its row.
Stack = list[tuple[int, Box]]

_DASHES = ("-", "–", "—", "~", "～", *keywords("range_words").keys)
_BROKEN_DATE = re.compile(r"(?<=\d{4}-) (?=\d\d\b)")
_LONGEST_NOTE = 40
_SHORTEST_SENTENCE = 70


def read_rows(boxes: Sequence[Box], borders: Sequence[Rect]) -> list[Row]:
    rows = group_rows(boxes)
    stops = Counter(round(box.left / 2) for box in boxes)
    for row in rows:
        _close_gaps(row, stops)
    rows = list(put_titles_first(rows, borders))
    for stack in _side_stacks(rows, borders):
        _attach_side_notes(stack, rows)
    for above, row in pairwise(rows):
        _raise_centred_date(row, above)
    return list(filter(None, rows))


def _close_gaps(row: Row, stops: Counter[int]) -> None:
    """A gap under one em is a stretched space, unless other lines start at the same position."""
    for before, box in reversed(list(pairwise(row))):
        gap = (box.left - before.right) / min(box.size, before.size)
        is_at_stop = stops[round(box.left / 2)] >= 3 and gap > 0.4
        # Chinese forms pad a two-character label to the width of its neighbours.
        is_padded = len(before.text) == len(box.text.rstrip(":：")) == 1 and is_cjk(before.text)
        is_own_cell = is_at_stop or (before.is_main_title and before.style != box.style)
        is_close = gap < 0.95 and not (is_own_cell or box.line.marker)
        if box.line.wraps and (is_close or (is_padded and gap < 3)):
            before.extend(box, spaced=not is_padded)
            before.is_title = is_known_title(before.line)
            before.is_date &= len(before.text) < _LONGEST_NOTE
            row.remove(box)


def _raise_centred_date(row: Row, above: Row) -> None:
    """A date that is centred on its entry's two heading lines joins the first."""
    if len(row) == 1 and row[0].is_date and above and not above[0].is_title:
        date = row[0]
        if all(date.overlap(box) < 0 and box.bottom > date.top for box in above):
            above.insert(0 if date.left < above[0].left else len(above), row.pop())


def _side_stacks(rows: list[Row], borders: Sequence[Rect]) -> list[Stack]:
    """The stacks at either end of the rows."""
    stacks: list[Stack] = []
    for end in (0, -1):
        current: list[Stack] = []
        for number, row in enumerate(rows):
            box = row[end]
            current = [stack for stack in current if box.top - stack[-1][1].bottom < 0.9 * box.size]
            is_bullet = box.line.marker not in ("", *_DASHES)
            if len(box.text) > _LONGEST_NOTE or is_bullet or box.is_title:
                continue
            stack = next((each for each in current if box.is_aligned_with(each[-1][1])), None)
            if stack and not box.is_parted_from(stack[-1][1], borders):
                stack.append((number, box))
            elif end == 0 or len(row) > 1:
                current.insert(0, [(number, box)])
                stacks.append(current[0])
    return stacks


def _attach_side_notes(stack: Stack, rows: list[Row]) -> None:
    """Join a side note that wrapped, and move one that is level with bullets up to its heading."""
    stack = [(number, box) for number, box in stack if box in rows[number]]
    if len(stack) < 2:
        return
    members, nearby = {box for _, box in stack}, rows[max(stack[0][0] - 1, 0) : stack[-1][0] + 2]
    top, bottom = stack[0][1].top, stack[-1][1].bottom
    beside = [
        box for row in nearby for box in row if box not in members and top < box.middle < bottom
    ]
    if not beside:
        return
    _join_wrapped_notes(stack, rows, beside)
    dates = [box for _, box in stack if box.is_date]
    target = stack[0][0]
    for number, box in stack[1:] if dates else ():
        rest = [each for each in rows[number] if each is not box]
        # A timeline's second date stands beside the first bullet.
        is_second = target == number - 1 and _has_bullet(rest) and not _has_bullet(rows[target])
        starts_entry = box.is_date and box is not dates[0] and not is_second
        if rest and (target < number - 1 or _is_body(rest[0])) and not starts_entry:
            rows[number].remove(box)
            rows[target].append(box)
        else:
            target = number


def _has_bullet(row: Row) -> bool:
    return any(box.line.marker for box in row)


def _is_body(box: Box) -> bool:
    return bool(box.line.marker) or (len(box.text) > _SHORTEST_SENTENCE and not box.style.bold)


def _join_wrapped_notes(stack: Stack, rows: list[Row], beside: list[Box]) -> None:
    for place, (_, head) in enumerate(stack):
        boxes = [box for _, box in stack[place : place + 4]]
        period = _wrapped_period(boxes)
        if found := period or _wrapped_name(boxes, beside):
            count, text = found
            head.join_wrapped(boxes[1:count], text)
            head.is_date = period is not None
            for number, box in stack[place + 1 : place + count]:
                rows[number].remove(box)
            del stack[place + 1 : place + count]


def _wrapped_period(boxes: list[Box]) -> tuple[int, str] | None:
    """How many of the boxes make up one period, and its text."""
    for count in range(min(len(boxes), 3), 1, -1):
        spaced = unwrapped_text(boxes[:count])
        # Two dates need a dash to be one period; "Present" above a date does not.
        has_dash = any(dash in spaced for dash in _DASHES)
        if (boxes[0].is_date and not has_dash) or boxes[0].line.marker:
            continue
        for text in (_BROKEN_DATE.sub("", spaced), spaced):
            whole = locate_period(text)
            if whole and whole.is_range and whole.period.text == text.strip("()（）"):
                return count, text
    return None


def _wrapped_name(boxes: list[Box], beside: list[Box]) -> tuple[int, str] | None:
    """An employer's name, above its dates, that is too long for its cell."""
    if not any(box.is_date for box in boxes[2:]):
        return None
    first, second = boxes[:2]
    word = second.text[0] if is_cjk(second.text[0]) else second.text.split()[0]
    needed = (second.right - second.left) * len(word) / len(second.text) + 1.5 * first.size
    right_limit = min((box.left for box in beside if box.left > first.right), default=float("inf"))
    is_full = first.right + needed > right_limit and abs(first.left - second.left) < 1
    is_remnant = second.right - second.left < 0.6 * (first.right - first.left)
    is_plain = not any(box.is_date or box.line.marker for box in (first, second))
    if is_full and is_remnant and is_plain and first.style == second.style:
        return 2, unwrapped_text(boxes[:2])
    return None
