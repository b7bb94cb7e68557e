"""Where each job or project of a section begins.

Each line of dates belongs to one entry. The entry opens at the line above it that is most like the
opening of the section's first entry, since one writer lays them all out alike.
"""

from collections.abc import Sequence
from itertools import pairwise

from tailorbird_parser.structure.entries.rows import DateKind, EntryRows, Row, cut_into_groups
from tailorbird_parser.structure.text.classify import is_duration

_MOST_LINES_ABOVE_DATES = 4


def group_jobs(rows: Sequence[Row]) -> list[EntryRows]:
    date_rows = _date_rows(rows)
    starts: set[int] = set()
    if date_rows:
        finder = _StartFinder(rows, date_rows)
        starts = {finder.start(above + 1, own) for above, own in pairwise(date_rows)}
        starts.add(finder.first_start())
    plain_styles = {row.style for row in rows if not row.is_heading}
    stands_out = rows[0].is_heading and not any(map(rows[0].style.matches, plain_styles))
    return [
        part
        for group in cut_into_groups(rows, starts)
        for part in _split_undated(group, rows[0], stands_out, bool(date_rows))
    ]


def _date_rows(rows: Sequence[Row]) -> list[int]:
    dated = [index for index, row in enumerate(rows) if row.is_heading and row.date_kind]
    range_styles = {rows[index].style for index in dated if rows[index].has_range}
    date_rows: list[int] = []
    for index in dated:
        row = rows[index]
        if row.date_kind is DateKind.SINGLE and row.has_names:
            # The year in "Employee of the Year, 2021" is not an entry's date.
            is_usual = not range_styles or any(map(row.style.matches, range_styles))
            is_set_apart = len(row.line.cells) > 1 or row.style.bold or "|" in row.text
            if not (is_usual and (row.hints or is_set_apart)):
                continue
        if not (date_rows and is_second_date(rows[date_rows[-1] : index + 1])):
            date_rows.append(index)
    return date_rows


def is_second_date(rows: Sequence[Row]) -> bool:
    """Whether the first and the last are one period: a timeline writes its end above its start."""
    first, last = rows[0], rows[-1]
    if len(rows) > 3 or not first.date_kind == last.date_kind == DateKind.SINGLE:
        return False
    if len(rows) > 2:
        return first.has_names and not last.has_names
    return not (
        first.has_names
        and last.has_names
        and first.line.cells[-1].style == last.line.cells[-1].style == first.line.style
    )


class _StartFinder:
    def __init__(self, rows: Sequence[Row], date_rows: Sequence[int]) -> None:
        self._rows, self._first_date_row = rows, date_rows[0]
        first_heading = next(index for index, row in enumerate(rows) if row.is_heading)
        self._opener = rows[first_heading]
        self._usual_lead = date_rows[0] - first_heading
        self._first_body = next((i for i, row in enumerate(rows) if not row.is_heading), len(rows))
        ends_the_section = all(row.is_heading for row in rows[date_rows[-1] :])
        dated = rows[date_rows[0]]
        closes = not (dated.has_names and dated.style.matches(self._opener.style))
        self._dates_come_last = 0 < self._first_body < date_rows[0] and ends_the_section and closes

    def first_start(self) -> int:
        """Where the first dated entry begins, which is not the top if an undated one is there."""
        if self._dates_come_last or self._first_body > self._first_date_row:
            return 0
        start = self.start(self._first_body, self._first_date_row)
        above = self._rows[:start]
        has_bullets = any(row.line.marker for row in above)
        lacks_names = not any(row.has_names for row in self._rows[start : self._first_date_row + 2])
        # An employer's name and a sentence about it may stand above the first role.
        is_introduction = above[0].is_heading and "role" not in above[0].hints and not has_bullets
        return 0 if is_introduction or (lacks_names and above[0].is_heading) else start

    def start(self, earliest: int, date_row: int) -> int:
        if not self._dates_come_last:
            earliest = max(earliest, date_row - _MOST_LINES_ABOVE_DATES)
        candidates = (at for at in range(earliest, date_row + 1) if self._rows[at].is_heading)
        return max(candidates, key=lambda index: self._likeness(index) + self._fit(index, date_row))

    def _likeness(self, index: int) -> float:
        """How much the line is like the opening of an entry."""
        row, above, opener = self._rows[index], self._rows[index - 1], self._opener
        on_new_page = row.line.page != above.line.page
        space = 0.5 if on_new_page else min(row.line.space_above / row.style.size, 1.5)
        return (
            2.0 * row.style.matches(opener.style)
            + 2.0 * space
            + 1.0 * (not above.is_heading)
            + 0.7 * bool(row.hints)
            + 0.6 * (_traits(row) == _traits(opener))
            + 1.5 * (row.label == opener.label != "")
            - 3.0 * (opener.has_names and not row.has_names)
            - 1.0 * is_duration(row.text)
        )

    def _fit(self, index: int, date_row: int) -> float:
        """How well the lines from there to the dates fit into a heading."""
        lead = self._rows[index:date_row]
        if self._dates_come_last:
            return 0
        description = [row for row in lead if not row.is_heading and not row.label]
        return (
            1.2 * (len(lead) == self._usual_lead)
            - 1.0 * max(0, len(lead) - max(self._usual_lead, 2))
            - sum(6.0 if row.line.marker else 2.0 for row in description)
        )


def _traits(row: Row) -> tuple[bool, int, str]:
    return row.text.isupper(), len(row.line.cells), row.line.marker[-1:]


def _split_undated(
    group: EntryRows, opener: Row, stands_out: bool, has_dates: bool
) -> list[EntryRows]:
    """Find the entries with no dates, each of which follows the description of another."""
    rows, heading = group.rows, group.heading
    is_dated = any(row.date_kind for row in heading)
    starts = [0]
    for index in range(rows.index(heading[-1]) + 1 if is_dated else 1, len(rows)):
        row, following = rows[index], rows[index + 1 : index + 4]
        if not (row.is_heading and row.has_names and row.label in ("", opener.label)):
            continue
        like_opener = (
            row.style.matches(opener.style) and row.line.marker[-1:] == opener.line.marker[-1:]
        )
        is_job_by_style = like_opener and (row.style.level or not has_dates)
        after_body = not rows[index - 1].is_heading
        if stands_out and like_opener:
            opens = after_body or index - starts[-1] > 1
        else:
            has_bullets = any(each.line.marker for each in following[:2])
            is_spaced = row.line.space_above > 0.6 * row.style.size and bool(following)
            opens = after_body and (has_bullets or is_spaced)
        if opens and (is_job_by_style or _names_a_job(row, following)):
            starts.append(index)
    return cut_into_groups(rows, set(starts))


def _names_a_job(row: Row, following: Sequence[Row]) -> bool:
    has_place_beside = len(row.line.cells) == 2
    return bool(row.hints) or has_place_beside or any(each.hints for each in following[:1])
