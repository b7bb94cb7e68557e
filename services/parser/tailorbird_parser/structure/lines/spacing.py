"""Measures a document's paragraphs: where lines wrap, and how far apart they stand."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from tailorbird_common.language.writing import FULL_STOPS
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.lines.joining import WIDE

# Plain text whose longest line is outside this range was not wrapped by an editor.
_TEXT_WRAP_WIDTHS = range(58, 133)
# The most room that wrapping leaves. A Chinese line can break after any character.
_LONG_WORD, _WIDE_CHARACTER = 12, 3
_LEAST_PARAGRAPH_SPACE = 0.18


class ParagraphSpacing:
    def __init__(self, lines: Sequence[SourceLine]) -> None:
        self._text_width = max((_width(line.text) for line in lines), default=0)
        self._is_wrapped_text = self._text_width in _TEXT_WRAP_WIDTHS and _shows_wrapping(
            lines, self._text_width
        )
        # Bullets may wrap short of the column's edge, beside a side column of dates.
        ends: dict[tuple[int, int], list[float]] = defaultdict(list)
        for line in lines:
            ends[_column_and_indent(line)].append(line.right)
        self._edges = {key: max(rights) for key, rights in ends.items() if len(rights) > 3}
        gaps = [
            line.space_above / line.style.size
            for above, line in pairwise(lines)
            if line.right and _is_plainly_wrapped(above, line) and self.is_full(above, line)
        ]
        self._leading = statistics.median_low(gaps) if gaps else None
        # How much more space stands between paragraphs than between lines, in ems.
        self._extra = 0.0
        breaks = [
            line.space_above / line.style.size
            for above, line in pairwise(lines)
            if _ends_sentence(above) and above.style == line.style and not self.is_full(above, line)
        ]
        if breaks and self._leading is not None:
            self._extra = statistics.median_low(breaks) - self._leading

    @property
    def spaces_paragraphs(self) -> bool:
        """Whether space alone tells where a paragraph ends."""
        return self._extra > _LEAST_PARAGRAPH_SPACE

    def widest_leading(self, line: SourceLine) -> float:
        """The most space that a line of a paragraph can have above it."""
        return line.style.size * min(max(0.8, (self._leading or 0) + 0.2), 1.6)

    def parts_paragraphs(self, above: SourceLine, line: SourceLine) -> bool:
        """Whether more space stands between them than between the lines of one paragraph."""
        if self._leading is None or above.page != line.page:
            return False
        allowed = min(self._extra / 2, 0.25) if self.spaces_paragraphs else 0.25
        return line.space_above > (self._leading + allowed) * line.style.size

    def is_full(self, above: SourceLine, line: SourceLine) -> bool:
        """Whether the first word of `line` could not have fitted on the line above."""
        first = line.cells[0]
        word = first.text[:2] if WIDE.match(first.text) else first.text.split()[0]
        if not above.right:
            needed = _width(f"{above.text} {word}") + 6
            return self._is_wrapped_text and needed > self._text_width
        room = (first.right - first.left) * (_width(word) + 1) / _width(first.text)
        end = above.right + room + above.style.size
        if is_ragged_left(above, line):
            end -= above.left - above.column_left
        return end > self._edge(above)

    def _edge(self, line: SourceLine) -> float:
        column_edge = max(line.column_right, line.right)
        edge = self._edges.get(_column_and_indent(line), column_edge)
        is_near = edge - line.column_left > 0.7 * (column_edge - line.column_left)
        return edge if is_near else column_edge


def is_ragged_left(above: SourceLine, line: SourceLine) -> bool:
    """Whether the two are centred or set flush right."""
    shift_left, shift_right = line.left - above.left, line.right - above.right
    is_set_so = abs(shift_right) < 1 or abs(shift_left + shift_right) < 3
    return bool(above.right) and is_set_so and abs(shift_left) > 1 and not above.marker


def _shows_wrapping(lines: Sequence[SourceLine], width: int) -> bool:
    """Whether an editor wrapped the text: several lines are nearly full, or one plainly goes on."""
    runs_on = [
        line.text[0].islower() or line.left > above.left or _ends_sentence(line)
        for above, line in pairwise(lines)
        if _width(above.text) > width - (_WIDE_CHARACTER if WIDE.match(line.text) else _LONG_WORD)
        if not (_ends_sentence(above) or line.marker)
    ]
    return len(runs_on) > 2 or any(runs_on)


def _is_plainly_wrapped(above: SourceLine, line: SourceLine) -> bool:
    if line.marker or (above.page, above.column) != (line.page, line.column):
        return False
    in_chinese = WIDE.match(above.text[-1]) and above.text[-1].isalpha() and len(above.text) > 25
    return line.text[0].islower() or bool(in_chinese and len(above.cells) == 1)


def _ends_sentence(line: SourceLine) -> bool:
    return line.text.endswith(FULL_STOPS)


def _column_and_indent(line: SourceLine) -> tuple[int, int]:
    return line.column, round(line.cells[-1].left / 4)


def _width(text: str) -> int:
    return len(text) + len(WIDE.findall(text))
