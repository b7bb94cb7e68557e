"""Splits what a job board printed as one paragraph: bullets, or a heading and its description."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.markers import BULLETS
from tailorbird_parser.reading.source import SourceLine, Span
from tailorbird_parser.structure.text.classify import field_hints, is_prose
from tailorbird_parser.structure.text.places import set_places_apart

_LONGEST_HEADING = 200
# "?" and "§" are what is left of a bullet that lost its encoding or its font.
_MARK = re.compile(rf"(?:^|(?<=\S) )([{BULLETS.replace('→', '')}·*?§]) ?(?=[A-Z][a-z]|[A-Z]{{2}})")


def split_merged_lines(lines: Sequence[SourceLine]) -> list[SourceLine]:
    parts: list[SourceLine] = []
    for line in lines:
        # A paragraph of a Word file is written back in its place, and so stays whole.
        if line.wraps and len(line.cells) == 1 and not (line.links or line.ids):
            parts += [part for each in _bullets(line) for part in _heading_and_rest(each)]
        else:
            parts.append(line)
    return parts


def _bullets(line: SourceLine) -> list[SourceLine]:
    first, *rest = _MARK.split(line.text)
    marks, texts = rest[::2], rest[1::2]
    is_a_list = not first or first.endswith((".", ":")) or line.marker in marks or len(marks) > 1
    if not (is_a_list and 2 * sum(map(is_prose, texts)) >= max(len(texts), 1)):
        return [line]
    bullets = [_part(line, text, "•") for text in texts]
    return [_part(line, first, line.marker), *bullets] if first else bullets


def _heading_and_rest(line: SourceLine) -> list[SourceLine]:
    """A heading ends with its place, where sentences follow that."""
    places = set_places_apart(line.text[:_LONGEST_HEADING]).split("\t")[1:2]
    if line.marker or not places:
        return [line]
    before, place, rest = line.text.partition(places[0])
    is_heading = field_hints(before) and locate_period(before) and not is_prose(before)
    if not (is_heading and rest[1:2].isupper() and is_prose(rest)):
        return [line]
    return [_part(line, before + place), _part(line, rest.lstrip())]


def _part(line: SourceLine, text: str, marker: str = "") -> SourceLine:
    cell = replace(line.cells[0], spans=[Span(text, line.style)])
    return replace(line, cells=[cell], marker=marker)
