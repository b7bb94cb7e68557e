"""Classifies each line of a section: part of an entry's heading, or of its description."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from tailorbird_common.language.dates import PeriodMention, locate_period
from tailorbird_common.language.writing import COLONS
from tailorbird_parser.lexicon import key_of
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.lines.styles import LineStyle, style_of
from tailorbird_parser.structure.text.classify import (
    field_hints,
    is_duration,
    is_prose,
    is_year_between_words,
    opens_with_degree,
    role_likeness,
    split_label,
)
from tailorbird_parser.structure.text.places import is_place

_REMARK = re.compile(r"[^\t:：]{2,24}(?::\s|：)|【.*】.")
_MOST_HEADING_LINES = 6
_LONGEST_HEADING = 500
_LONGEST_EMPHASISED_HEADING = 90


class DateKind(IntEnum):
    NONE = 0
    SINGLE = 1
    RANGE = 2


@dataclass(frozen=True, eq=False)
class Row:
    """A line of a section, with what is known about it."""

    line: SourceLine
    style: LineStyle
    # Whether it is names, titles and dates, and not a bullet or a sentence.
    is_heading: bool
    date_kind: DateKind
    # Whether it has words besides its dates and its place.
    has_names: bool
    # The fields that its words point to: "role", "organization", "school" or "degree".
    hints: frozenset[str]

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def has_range(self) -> bool:
        return self.date_kind is DateKind.RANGE

    @property
    def label(self) -> str:
        return split_label(self.text, "entry")[0]


@dataclass
class EntryRows:
    """The lines of one entry, in order."""

    rows: list[Row]

    @property
    def heading(self) -> list[Row]:
        """The lines that open it, and its dates even if they come after some description."""
        heading: list[Row] = []
        for row in self.rows[:_MOST_HEADING_LINES]:
            if row.is_heading:
                heading.append(row)
            elif not row.label or row.line.marker:
                break
        if not heading or any(row.date_kind for row in heading):
            return heading
        rest = self.rows[self.rows.index(heading[-1]) + 1 :]
        for index, row in enumerate(rest):
            if row.is_heading and (row.has_range or (row.date_kind and not row.has_names)):
                above = [each for each in rest[:index][-1:] if each.is_heading and each.hints]
                below = [each for each in rest[index + 1 :][:1] if each.is_heading and each.hints]
                return [*heading, *above, row, *below]
        return heading


def cut_into_groups(rows: Sequence[Row], starts: set[int]) -> list[EntryRows]:
    bounds = sorted({0, *starts})
    pairs = zip(bounds, [*bounds[1:], len(rows)], strict=True)
    return [EntryRows(list(rows[start:end])) for start, end in pairs if start < end]


def make_rows(lines: Sequence[SourceLine]) -> list[Row]:
    entry_bullet = _entry_bullet(lines)
    return [_row(line, bool(line.marker) and _bullet(line) != entry_bullet) for line in lines]


def _bullet(line: SourceLine) -> tuple[str, int]:
    return line.marker.strip("0123456789"), round(line.left / 8)


def _entry_bullet(lines: Sequence[SourceLine]) -> tuple[str, int] | None:
    """Some resumes put a bullet before each entry too."""
    if not lines or not lines[0].marker:
        return None
    first = lines[0]
    is_entry = first.style.bold or field_hints(first.text) or locate_period(first.text)
    return _bullet(first) if is_entry else None


def _row(line: SourceLine, is_bullet: bool) -> Row:
    if len(line.text) > _LONGEST_HEADING:
        return Row(line, style_of(line), False, DateKind.NONE, False, frozenset())
    text, dates = line.text, locate_period(line.text)
    rest = f"{text[: dates.start]}\t{text[dates.end :]}" if dates else text
    date_kind = _date_kind(text, dates)
    if is_bullet:
        is_entry = style_of(line).bold or role_likeness(rest.strip("\t ,()")) >= 3
        is_heading = date_kind is DateKind.RANGE and is_entry and not is_prose(rest)
    elif label := split_label(text, "entry")[0]:
        is_heading = label != "other" or (date_kind is DateKind.RANGE and len(line.cells) > 1)
    else:
        is_remark = _REMARK.match(text) and not dates and not field_hints(text)
        is_plain = not (is_prose(rest) or is_remark or text.endswith(COLONS))
        is_heading = (
            is_plain
            or _is_emphasised(line)
            or _stands_apart(line, dates)
            or opens_with_degree(text)
        )
    pieces = [piece.strip(" ,|·•-–—") for piece in re.split(r"[\t|]", rest)] if is_heading else []
    names = [
        piece for piece in pieces if key_of(piece) and not (is_place(piece) or is_duration(piece))
    ]
    hints = frozenset(hint for piece in names for hint in field_hints(piece))
    return Row(line, style_of(line), is_heading, date_kind, bool(names), hints)


def _date_kind(text: str, dates: PeriodMention | None) -> DateKind:
    if not dates:
        return DateKind.NONE
    if dates.is_range:
        return DateKind.RANGE
    return DateKind.NONE if is_year_between_words(text, dates) else DateKind.SINGLE


def _is_emphasised(line: SourceLine) -> bool:
    is_short = len(line.text) < _LONGEST_EMPHASISED_HEADING and line.text[-1] not in ".。:："
    return line.heading_level > 0 or (
        is_short and all(cell.style.bold for cell in line.cells) and style_of(line).bold
    )


def _stands_apart(line: SourceLine, dates: PeriodMention | None) -> bool:
    """Whether its dates have a cell of their own or open the line, as an entry's do."""
    if not dates:
        return False
    written = dates.period.text
    has_own_cell = any(
        written in cell.text and len(cell.text) < len(written) + 3 for cell in line.cells
    )
    is_a_sentence_end = line.text == f"{written}."
    return not is_a_sentence_end and (has_own_cell or (dates.is_range and dates.start == 0))
