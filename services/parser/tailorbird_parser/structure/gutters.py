"""Parting what only happens to share a printed line.

A title or a date in a gutter stands level with text that it does not belong to, and may itself
run over several lines.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tailorbird_common.language.dates import locate_period
from tailorbird_parser.reading.source import Cell, SourceLine
from tailorbird_parser.structure.cues import is_duration, is_prose
from tailorbird_parser.structure.looks import look_of
from tailorbird_parser.structure.places import is_place
from tailorbird_parser.structure.titles import title_kind
from tailorbird_parser.structure.wrapping import join_cells

_BULLET = re.compile(r"[•●▪■◦‣–*-]\s+|[•●▪■◦‣]")
_NEAR = 6.0


def untangle_gutters(lines: Sequence[SourceLine]) -> list[SourceLine]:
    mended = _mend_split_cells([replace(line, cells=list(line.cells)) for line in lines])
    return _lift_side_notes(list(_split_off_titles(mended)))


def _mend_split_cells(lines: list[SourceLine]) -> list[SourceLine]:
    """Join a date or a title that runs on into the cell below it."""
    for index, line in enumerate(lines):
        for place, cell in enumerate(line.cells):
            for below in lines[index + 1 : index + 3]:
                rest = next((c for c in below.cells if _is_under(c, cell)), None)
                if rest and below.column == line.column and _belong_together(cell, rest):
                    line.cells[place] = join_cells(cell, rest)
                    _take_cell(below, rest)
                if rest:
                    break
    return [line for line in lines if line.cells]


def _is_under(cell: Cell, above: Cell) -> bool:
    if abs(cell.left - above.left) < _NEAR:
        return True
    return cell.left < above.right and above.left < cell.right


def _belong_together(cell: Cell, rest: Cell) -> bool:
    if len(cell.text) > 28 or len(rest.text) > 28:
        return False
    whole = f"{cell.text} {rest.text}"
    if (dates := locate_period(whole)) and dates.is_range:
        runs_over = dates.start <= 1 and dates.end > len(cell.text) + 1
        return runs_over and dates.end >= len(whole) - 1
    if (
        cell.style != rest.style
        or (title_kind(cell.text)
        and title_kind(rest.text) == "work" != title_kind(cell.text))
    ):
        return False
    return title_kind(whole) is not None and cell.text.isascii() == rest.text.isascii()


def _take_cell(line: SourceLine, cell: Cell) -> None:
    """Remove the cell, and let a bullet mark that it hid become the line's own."""
    line.cells = [each for each in line.cells if each is not cell]
    if line.cells and not line.marker:
        first = line.cells[0]
        opening, *others = first.spans
        mark = _BULLET.match(first.text)
        if (
            mark
            and first.text[mark.end() :].strip()
            and not first.anchors[:1] == []
            and not first.anchors[0].paragraph
        ):
            kept = opening.text[mark.end() :]
            spans = [replace(opening, text=kept), *others] if kept else others
            spans[0] = replace(spans[0], text=spans[0].text.lstrip())
            line.marker = mark[0].strip()
            line.cells[0] = replace(first, spans=spans, left=first.left + opening.style.size / 2)


def _split_off_titles(lines: list[SourceLine]) -> Iterator[SourceLine]:
    """Give a title in the left gutter a line of its own."""

    def gutter_kind(line: SourceLine) -> str | None:
        return None if title_kind(line.text) else title_kind(line.cells[0].text)

    # "Languages" may be a label in a table of skills, but "Work experience" never is.
    looks = {
        look_of(line)
        for line in lines
        if gutter_kind(line) in ("work", "education")
        and line.cells[0].text not in ("学历", "工作经验")
    }
    for line in lines:
        if gutter_kind(line) and look_of(line) in looks and line.cells[0].text != "学历":
            yield replace(line, cells=line.cells[:1], marker="")
            line.space_above, line.heading_level, line.ruled = 0, 0, False
            _take_cell(line, line.cells[0])
        yield line


def _lift_side_notes(lines: list[SourceLine]) -> list[SourceLine]:
    """Move a date or a place that stands beside the bullets to above them."""
    result: list[SourceLine] = []
    heading_end = 0
    for line in lines:
        if note := _side_note(line, in_body=heading_end < len(result)):
            result.insert(heading_end, replace(line, cells=[note], marker="", wraps=False))
            heading_end += 1
            _take_cell(line, note)
        result.append(line)
        runs_on = heading_end < len(result) - 1 and line.text[0].islower()
        if not (line.marker or runs_on or is_prose(line.text)):
            heading_end = len(result)
    return result


def _side_note(line: SourceLine, in_body: bool) -> Cell | None:
    if len(line.cells) != 2 or not line.wraps:
        return None
    for note, text in (line.cells, line.cells[::-1]):
        bulleted = line.marker or _BULLET.match(text.text)
        if not (bulleted or is_prose(text.text) or (in_body and text.text[0].islower())):
            continue
        if is_duration(note.text) or is_place(note.text):
            return note
        dates = locate_period(note.text)
        if dates and dates.is_range and len(dates.period.text) > len(note.text) - 3:
            return note if bulleted and not in_body and not text.style.bold else None
    return None
