"""Separates a side column from the main text that shares its printed lines.

A title, a date or an employer in a side column is level with text that it does not belong to, and
may itself run over several lines.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.words import has_chinese
from tailorbird_common.language.writing import COLONS, FULL_STOPS
from tailorbird_parser.lexicon import keywords, pattern
from tailorbird_parser.reading.source import Cell, SourceLine, Span
from tailorbird_parser.structure.lines.joining import join_cells
from tailorbird_parser.structure.lines.styles import style_of
from tailorbird_parser.structure.text.classify import (
    field_hints,
    is_duration,
    is_prose,
    split_label,
)
from tailorbird_parser.structure.text.places import is_place
from tailorbird_parser.structure.text.titles import MAIN_KINDS, guess_kind, title_kind

_BULLET = re.compile(r"(?:[•●▪■◦‣]|[–*-]\s)\s*(?=\S)")
_RANGE_MARK = re.compile("|".join((r"[|｜丨~～–—-]+", *keywords("range_words").keys)))
_NEAR = 6.0
_LONGEST_WRAPPED_NAME = 130
_LONGEST_NOTE = 40
_KINDS_WITH_SIDE_NOTES = ("work", "education", "volunteer")


def separate_side_columns(lines: Sequence[SourceLine]) -> list[SourceLine]:
    copies = [replace(line, cells=list(line.cells)) for line in lines]
    return _lift_side_notes(list(_split_off_titles(_join_wrapped_cells(copies))))


def _join_wrapped_cells(lines: list[SourceLine]) -> list[SourceLine]:
    """Join a date, a title or a name that wrapped within its cell."""
    for index, line in enumerate(lines):
        for position, cell in enumerate(line.cells):
            if len(cell.text) > _LONGEST_WRAPPED_NAME:
                continue
            under = [
                (below, each)
                for below in lines[index + 1 : index + 4]
                for each in below.cells
                if below.column == line.column and _is_under(each, cell)
            ]
            for below, rest in under[: _count_rest(line, position, under)]:
                line.cells[position] = join_cells(line.cells[position], rest)
                _remove_cell(below, rest)
    return [line for line in lines if line.cells]


def _count_rest(line: SourceLine, position: int, under: list[tuple[SourceLine, Cell]]) -> int:
    """How many of the cells under it are the rest of this one."""
    if len(under) > 1 and _RANGE_MARK.fullmatch(under[0][1].text):
        ends = (line.cells[position].text, under[1][1].text)
        if all(len(end) < _LONGEST_NOTE / 2 for end in ends) and any(map(locate_period, ends)):
            return 2
    return int(bool(under) and _is_rest_of(line, position, under[0][1], under[0][0]))


def _is_under(cell: Cell, above: Cell) -> bool:
    overlaps = cell.left < above.right and above.left < cell.right
    return overlaps or abs(cell.left - above.left) < _NEAR


def _is_rest_of(line: SourceLine, position: int, rest: Cell, below: SourceLine) -> bool:
    cell = line.cells[position]
    if len(rest.text) > _LONGEST_NOTE or (below.marker and len(below.cells) == 1):
        return False
    whole = f"{cell.text} {rest.text}"
    if dates := locate_period(whole):
        runs_over = dates.start <= 1 and len(cell.text) < dates.end >= len(whole) - 1
        return dates.is_range and runs_over and not _is_range(rest.text)
    if cell.style != rest.style:
        return False
    if title_kind(whole):
        is_one_script = has_chinese(cell.text) == has_chinese(rest.text)
        is_ruled_off = _is_underlined(line) or _is_underlined(below)
        return position == 0 and is_one_script and cell.text[0].isalpha() and not is_ruled_off
    beside = line.cells[position + 1 : position + 2]
    if not beside or below.space_above > cell.style.size / 2:
        return False
    is_title = position == 0 and cell.style.size > 1.1 * beside[0].style.size and guess_kind(whole)
    return (bool(is_title) and not field_hints(whole)) or _had_to_wrap(cell, beside[0], rest)


def _is_underlined(line: SourceLine) -> bool:
    """Whether it is a typed line with a rule of its own. In print, that may be a table's border."""
    return line.ruled and len(line.cells) == 1 and not line.right


def _had_to_wrap(cell: Cell, beside: Cell, rest: Cell) -> bool:
    """Whether a name had to break because of the dates or the place beside it."""
    if not cell.right or is_prose(rest.text) or (field_hints(cell.text) and field_hints(rest.text)):
        return False
    word = rest.text[:2] if has_chinese(rest.text[0]) else rest.text.split()[0]
    needed = (rest.right - rest.left) * len(word) / len(rest.text) + 2 * cell.style.size
    is_in_heading = _is_range(beside.text) or is_place(beside.text)
    return is_in_heading and cell.right + needed > beside.left


def _is_range(text: str) -> bool:
    dates = locate_period(text)
    return bool(dates and dates.is_range and len(dates.period.text) > len(text) - 3)


def _remove_cell(line: SourceLine, cell: Cell) -> None:
    """Remove the cell. If the next one begins with a bullet, that becomes the line's marker."""
    line.cells = [each for each in line.cells if each is not cell]
    if not line.cells or line.marker or not line.wraps:
        return
    first = line.cells[0]
    if mark := _BULLET.match(first.text):
        line.marker = mark[0].strip()
        spans = [Span(first.text[mark.end() :], first.style)]
        line.cells[0] = replace(first, spans=spans, left=first.left + first.style.size / 2)


def _split_off_titles(lines: list[SourceLine]) -> Iterator[SourceLine]:
    """Give a title in the left side column a line of its own."""
    firsts = [replace(line, cells=line.cells[:1], marker="", ids="") for line in lines]
    # "Languages" may be a label in a table of skills, but "Work experience" is a title, and
    # whatever looks like it is one too.
    title_styles = {
        (style_of(first), first.text.isupper())
        for line, first in zip(lines, firsts, strict=True)
        if title_kind(first.text) in MAIN_KINDS
        and not (_is_form_label(first.text) or _is_underlined(line))
    }
    kinds = [title_kind(first.text) for first in firsts]
    has_side_titles = any(
        len(line.cells) > 1 and kind in MAIN_KINDS for line, kind in zip(lines, kinds, strict=True)
    )
    section = None
    for line, first, kind in zip(lines, firsts, kinds, strict=True):
        section = title_kind(line.text) or section
        is_label = section == "skills" and kind in ("skills", "languages") and not has_side_titles
        has_title_style = (style_of(first), first.text.isupper()) in title_styles
        if len(line.cells) > 1 and has_title_style and not is_label and _is_title(first, line):
            yield first
            line.space_above, line.heading_level, line.ruled = 0, 0, False
            _remove_cell(line, line.cells[0])
        yield line


def _is_form_label(text: str) -> bool:
    return bool(split_label(text, "entry")[0] or split_label(text, "person")[0])


def _is_title(first: SourceLine, line: SourceLine) -> bool:
    if title_kind(line.text):
        return False
    if title_kind(first.text):
        return not _is_form_label(first.text) or first.style.size > line.cells[1].style.size
    is_larger = first.style.size > 1.1 * line.cells[1].style.size
    return is_larger and bool(guess_kind(first.text)) and not field_hints(first.text)


def _lift_side_notes(lines: list[SourceLine]) -> list[SourceLine]:
    """Move the parts of a heading that stand beside the description, such as dates, above it."""
    result: list[SourceLine] = []
    heading: list[SourceLine] = []
    body: list[SourceLine] = []
    has_entries, last_note = False, None
    for line in chain.from_iterable(map(_without_duties_column, lines)):
        if kind := title_kind(line.text):
            has_entries = kind in _KINDS_WITH_SIDE_NOTES
        is_dated = any(locate_period(each.text) for each in heading[-4:])
        note = _side_note(line, in_body=bool(body)) if has_entries else None
        continues_note = bool(
            last_note and not is_dated and len(line.cells) == 1 and _is_note_under(line, last_note)
        )
        if note:
            if body and is_dated and not (is_place(note.text) or is_duration(note.text)):
                result += heading + body
                heading, body = [], []
            heading.append(replace(line, cells=[note], marker="", wraps=False))
            last_note = note
            _remove_cell(line, note)
            body.append(line)
        elif continues_note and not kind:
            heading.append(line)
        elif not kind and _is_description(line, in_body=bool(body)):
            body.append(line)
        else:
            if body or kind:
                result += heading + body
                heading, body, last_note = [], [], None
            heading.append(line)
    return result + heading + body


def _without_duties_column(line: SourceLine) -> list[SourceLine]:
    """A table may give a job one row: its dates, its names, and last what was done there."""
    *heading, last = line.cells
    if len(heading) > 1 and is_prose(last.text) and any(_is_range(cell.text) for cell in heading):
        return [replace(line, cells=heading), replace(line, cells=[last], marker="", space_above=0)]
    return [line]


def _is_note_under(line: SourceLine, last_note: Cell) -> bool:
    return _is_under(line.cells[0], last_note) and not _is_description(line, in_body=False)


def _is_description(line: SourceLine, in_body: bool) -> bool:
    is_name = pattern("abbreviated_legal_form").search(line.text)
    ends_sentence = line.text.endswith(FULL_STOPS) and not is_name
    runs_on = in_body and (line.text[0].islower() or ends_sentence)
    return bool(line.marker) or runs_on or is_prose(line.text)


def _side_note(line: SourceLine, in_body: bool) -> Cell | None:
    """The cell that is a piece of a heading, if the line's other cell is description."""
    if len(line.cells) != 2:
        return None
    for note, text in (line.cells, line.cells[::-1]):
        is_bullet = _BULLET.match(text.text) or (line.marker and text is line.cells[0])
        is_description = _is_description(replace(line, cells=[text], marker=""), in_body)
        if not (is_bullet or is_description) or text.style.bold or len(note.text) > _LONGEST_NOTE:
            continue
        if is_duration(note.text) or is_place(note.text):
            return note
        if _is_range(note.text):
            # With bullets above it, a bullet that has its own dates is an entry or an honour.
            is_own = in_body and line.marker
            return note if not is_own and (is_bullet or len(text.text) > 30) else None
        if (
            note is line.cells[0]
            and not _is_form_label(note.text)
            and not note.text.endswith(COLONS)
        ):
            return note if field_hints(note.text) or has_chinese(note.text) else None
    return None
