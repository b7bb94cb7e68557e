"""The styled lines of an outline, and the cutting and joining of their text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from tailorbird.v1.resume_pb2 import Line, Link
from tailorbird_common.language.characters import is_wide, printable
from tailorbird_common.language.links import web_address

BULLET = "•"
DIVIDER = " | "


class LineKind(StrEnum):
    """What a line is on the page."""

    NAME = "name"
    HEADLINE = "headline"
    CONTACT = "contact"
    TITLE = "title"
    HEADING = "heading"  # An entry's first line.
    SUBHEADING = "subheading"
    ITEM = "item"
    PARAGRAPH = "paragraph"


@dataclass(frozen=True)
class Span:
    text: str
    strong: bool = False
    url: str = ""


Cell = list[Span]


@dataclass(frozen=True)
class OutlineLine:
    """One line. Its cells are set apart by dividers, or else spread from margin to margin."""

    kind: LineKind
    cells: list[Cell]
    marker: str = ""
    opens_entry: bool = False
    is_spread: bool = False


def spans_of(line: Line) -> Cell:
    text, linked = _place_links(tidy(line.text), line.links)
    edges = {edge for part in linked for edge in (part.start, part.stop)}
    return [
        Span(text[start:end], url=next((linked[at] for at in linked if start in at), ""))
        for start, end in pairwise(sorted({0, len(text), *edges}))
    ]


def tidy(text: str) -> str:
    """The text on one line, without doubled spaces or a space before a comma."""
    return re.sub(r"(?<=\S) +(?=, )|(?<= ) +", "", printable(text)).strip()


def text_of(spans: Cell) -> str:
    return "".join(span.text for span in spans)


def with_any_spacing(text: str) -> str:
    """A pattern that matches the text, wherever it has white space added or left out."""
    return r"\s*".join(map(re.escape, "".join(text.split())))


def width_of(text: str) -> int:
    """In Latin letters, of which a Chinese character is two."""
    return sum(1 + is_wide(each) for each in text)


def cut(spans: Cell, start: int, end: int | None = None) -> Cell:
    """The spans of a slice of their text."""
    kept, offset = [], 0
    for span in spans:
        stop = None if end is None else max(end - offset, 0)
        if text := span.text[max(start - offset, 0) : stop]:
            kept.append(replace(span, text=text))
        offset += len(span.text)
    return kept


def split(spans: Cell, gap: str = r"\s*\t\s*") -> list[Cell]:
    """The parts between the matches of a pattern, without the empty ones."""
    text = text_of(spans)
    edges = [0, *(edge for match in re.finditer(gap, text) for edge in match.span()), len(text)]
    parts = (cut(spans, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [part for part in parts if part]


def join(cells: Iterable[Cell], separator: str = DIVIDER) -> Cell:
    return [span for cell in cells for span in (Span(separator), *cell)][1:]


def embolden(spans: Cell, words: str) -> Cell:
    start = text_of(spans).find(words)
    if start < 0 or not words:
        return spans
    bold = (replace(span, strong=True) for span in cut(spans, start, start + len(words)))
    return [*cut(spans, 0, start), *bold, *cut(spans, start + len(words))]


def number_of(line: Line) -> str:
    """The line's marker if it is a number or a letter, such as "2."; otherwise empty."""
    counts = any(character.isalnum() for character in line.marker.lstrip("o"))
    return printable(line.marker).strip() if counts else ""


def _place_links(text: str, links: Iterable[Link]) -> tuple[str, dict[range, str]]:
    """Find each link's label. One whose label an edit took away is added at the line's end."""
    linked: dict[range, str] = {}
    for link in links:
        url = web_address(link.url)
        if not url:
            continue
        label = tidy(link.label)
        found = (range(*match.span()) for match in re.finditer(re.escape(label), text) if label)
        place = next((new for new in found if not any(set(new) & set(old) for old in linked)), None)
        if place is None and url not in linked.values():
            text = f"{text} {label or url}"
            place = range(len(text) - len(label or url), len(text))
        if place is not None:
            linked[place] = url
    return text, linked
