"""Where each job or project of a section begins.

A line of dates anchors an entry. The entry opens at the line above it that is most like the
opening of the section's first entry, since one writer lays them all out alike.
"""

from collections.abc import Sequence
from itertools import pairwise

from tailorbird_parser.structure.cues import is_duration
from tailorbird_parser.structure.rows import Dating, Group, Row, cut_into_groups

_MOST_LINES_ABOVE_DATES = 4


def group_jobs(rows: Sequence[Row]) -> list[Group]:
    anchors = _anchors(rows)
    starts: set[int] = set()
    if anchors:
        finder = _StartFinder(rows, anchors)
        starts = {finder.start(previous + 1, anchor) for previous, anchor in pairwise(anchors)}
        starts.add(finder.first_start())
    plain_looks = {row.look for row in rows if not row.heads}
    stands_out = rows[0].heads and not any(map(rows[0].look.matches, plain_looks))
    return [
        part
        for group in cut_into_groups(rows, starts)
        for part in _split_undated(group, rows[0], stands_out, bool(anchors))
    ]


def _anchors(rows: Sequence[Row]) -> list[int]:
    dated = [index for index, row in enumerate(rows) if row.heads and row.dating]
    range_looks = {rows[index].look for index in dated if rows[index].dating is Dating.RANGE}
    anchors: list[int] = []
    for index in dated:
        row = rows[index]
        if row.dating is Dating.LONE_DATE and row.names:
            # "Employee of the Year, 2021" dates no entry.
            is_usual = not range_looks or any(map(row.look.matches, range_looks))
            is_set_apart = len(row.line.cells) > 1 or row.look.bold or "|" in row.text
            if not (is_usual and (row.cues or is_set_apart)):
                continue
        if not (
            anchors and index - anchors[-1] <= 2 and is_second_date(rows[anchors[-1] : index + 1])
        ):
            anchors.append(index)
    return anchors


def is_second_date(rows: Sequence[Row]) -> bool:
    """Whether the first and the last are one period: a timeline writes its end above its start."""
    first, last = rows[0], rows[-1]
    if not first.dating == last.dating == Dating.LONE_DATE:
        return False
    if len(rows) > 2:
        return first.names and not last.names
    return not (
        first.names
        and last.names
        and first.line.cells[-1].style == last.line.cells[-1].style == first.line.style
    )


class _StartFinder:
    def __init__(self, rows: Sequence[Row], anchors: Sequence[int]) -> None:
        self._rows, self._first_anchor = rows, anchors[0]
        first_head = next(index for index, row in enumerate(rows) if row.heads)
        self._opener = rows[first_head]
        self._usual_lead = anchors[0] - first_head
        self._first_body = next((i for i, row in enumerate(rows) if not row.heads), len(rows))
        ends_the_section = all(row.heads for row in rows[anchors[-1] :])
        closes = not rows[anchors[0]].names or not rows[anchors[0]].look.matches(self._opener.look)
        self._dates_come_last = 0 < self._first_body < anchors[0] and ends_the_section and closes

    def first_start(self) -> int:
        """Where the first dated entry begins, which is not the top if an undated one is there."""
        if self._dates_come_last or self._first_body > self._first_anchor:
            return 0
        start = self.start(self._first_body, self._first_anchor)
        above = self._rows[:start]
        has_bullets = any(row.line.marker for row in above)
        lacks_names = not any(row.names for row in self._rows[start : self._first_anchor + 2])
        # An employer's name and a sentence about it may stand above the first role.
        is_introduction = above[0].heads and "role" not in above[0].cues and not has_bullets
        return 0 if is_introduction or (lacks_names and above[0].heads) else start

    def start(self, earliest: int, anchor: int) -> int:
        if not self._dates_come_last:
            earliest = max(earliest, anchor - _MOST_LINES_ABOVE_DATES)
        candidates = (index for index in range(earliest, anchor + 1) if self._rows[index].heads)
        return max(candidates, key=lambda index: self._likeness(index) + self._fit(index, anchor))

    def _likeness(self, index: int) -> float:
        """How much the line is like the opening of an entry."""
        row, above, opener = self._rows[index], self._rows[index - 1], self._opener
        on_new_page = row.line.page != above.line.page
        space = 0.5 if on_new_page else min(row.line.space_above / row.look.size, 1.5)
        return (
            2.0 * row.look.matches(opener.look)
            + 2.0 * space
            + 1.0 * (not above.heads)
            + 0.7 * bool(row.cues)
            + 0.6 * (_traits(row) == _traits(opener))
            + 1.5 * (row.label == opener.label != "")
            - 3.0 * (opener.names and not row.names)
            - 1.0 * is_duration(row.text)
        )

    def _fit(self, index: int, anchor: int) -> float:
        """How well the lines from there to the dates fit into a heading."""
        lead = self._rows[index:anchor]
        if self._dates_come_last:
            return 0
        description = [row for row in lead if not row.heads and not row.label]
        return (
            1.2 * (len(lead) == self._usual_lead)
            - 1.0 * max(0, len(lead) - max(self._usual_lead, 2))
            - sum(6.0 if row.line.marker else 2.0 for row in description)
        )


def _traits(row: Row) -> tuple[bool, int, str]:
    return row.text.isupper(), len(row.line.cells), row.line.marker[-1:]


def _split_undated(group: Group, opener: Row, stands_out: bool, has_dates: bool) -> list[Group]:
    """Find the entries with no dates, each of which follows the description of another."""
    rows, head = group.rows, group.head
    is_dated = any(row.dating for row in head)
    starts = [0]
    for index in range(rows.index(head[-1]) + 1 if is_dated else 1, len(rows)):
        row, following = rows[index], rows[index + 1 : index + 4]
        if not (row.heads and row.names and row.label in ("", opener.label)):
            continue
        like_opener = (
            row.look.matches(opener.look) and row.line.marker[-1:] == opener.line.marker[-1:]
        )
        is_job = _names_a_job(row, following) or (like_opener and (row.look.level or not has_dates))
        after_body = not rows[index - 1].heads
        if stands_out and like_opener:
            opens = after_body or index - starts[-1] > 1
        else:
            has_bullets = any(each.line.marker for each in following[:2])
            is_spaced = row.line.space_above > 0.6 * row.look.size and bool(following)
            opens = after_body and (has_bullets or is_spaced)
        if opens and is_job:
            starts.append(index)
    return cut_into_groups(rows, set(starts))


def _names_a_job(row: Row, following: Sequence[Row]) -> bool:
    has_place_beside = len(row.line.cells) == 2
    return bool(row.cues) or has_place_beside or any(each.cues for each in following[:1])
