"""Entries that stand side by side, as two degrees often do, put one after the other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tailorbird_common.language.dates import locate_period
from tailorbird_parser.reading.source import Cell, SourceLine
from tailorbird_parser.structure.text.titles import title_kind


def flatten_grids(lines: Sequence[SourceLine]) -> list[SourceLine]:
    result: list[SourceLine] = []
    for kind, section in _sections(lines):
        head = next(filter(_has_dates_in_each_cell, section), None)
        is_grid = head and kind in ("work", "education", "projects")
        result += _column_by_column(section, head.cells) if head and is_grid else section
    return result


def _sections(lines: Sequence[SourceLine]) -> Iterator[tuple[str | None, list[SourceLine]]]:
    """Each known title alone, and then the lines under it with its kind."""
    kind, section = None, list[SourceLine]()
    for line in lines:
        title = title_kind(line.text)
        if title or (section and line.column != section[-1].column):
            yield kind, section
            kind, section = title or kind, []
        if title:
            yield None, [line]
        else:
            section.append(line)
    yield kind, section


def _has_dates_in_each_cell(line: SourceLine) -> bool:
    dates = (locate_period(cell.text) for cell in line.cells)
    return len(line.cells) > 1 and all(each and each.is_range for each in dates)


def _column_by_column(section: list[SourceLine], dates: list[Cell]) -> list[SourceLine]:
    if sum(len(line.cells) == len(dates) for line in section) < max(2, len(section) / 2):
        return section
    columns: list[list[SourceLine]] = [[] for _ in dates]
    for line in section:
        for position, cell in enumerate(line.cells):
            nearest = min(range(len(dates)), key=lambda column: abs(dates[column].left - cell.left))
            column = position if len(line.cells) == len(dates) else nearest
            edge = dates[column + 1].left if column + 1 < len(dates) else line.column_right
            marker = "" if position else line.marker
            columns[column].append(replace(line, cells=[cell], marker=marker, column_right=edge))
    return [line for column in columns for line in column]
