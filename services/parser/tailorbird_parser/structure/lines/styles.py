"""A line's style, reduced to what tells one kind of line from another."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tailorbird_parser.reading.source import SourceLine, Style

_SIZE_TOLERANCE = 0.04


class LineStyle(NamedTuple):
    size: float
    bold: bool
    italic: bool
    color: int
    level: int

    def matches(self, other: "LineStyle") -> bool:
        return same_size(self.size, other.size) and self[1:] == other[1:]

    def prominence(self, body: "LineStyle") -> float:
        """How far it stands out from the body text; 0 if not at all."""
        larger = 0 if same_size(self.size, body.size) else 8 * (self.size / body.size - 1)
        level = 3 - self.level / 3 if self.level else 0
        return larger + level + (self.bold > body.bold) + (self.color != body.color) / 2


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= _SIZE_TOLERANCE * max(one, other)


def style_of(line: SourceLine) -> LineStyle:
    """The style of the line's first word."""
    spans = (span for span in line.spans if any(map(str.isalnum, span.text)))
    return _line_style(next(spans, line.spans[0]).style, line.heading_level)


def body_style(lines: Sequence[SourceLine]) -> LineStyle:
    """The style of most of the text."""
    lengths: Counter[Style] = Counter()
    for line in lines:
        for span in line.spans:
            # A sparse resume has more bold headings than description.
            lengths[span.style] += len(span.text) * (1 if span.style.bold else 3)
    return _line_style(max(lengths, key=lengths.__getitem__, default=Style()), 0)


def _line_style(style: Style, level: int) -> LineStyle:
    return LineStyle(max(style.size, 1), style.bold, style.italic, style.color, level)
