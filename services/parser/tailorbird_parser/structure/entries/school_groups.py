"""Where each entry of an education section begins: where a school, degree or date comes again."""

from collections.abc import Sequence
from dataclasses import replace

from tailorbird_parser.lexicon import keywords
from tailorbird_parser.structure.entries.job_groups import is_second_date
from tailorbird_parser.structure.entries.rows import DateKind, EntryRows, Row, cut_into_groups
from tailorbird_parser.structure.entries.school_fields import is_faculty


def group_schools(section: Sequence[Row]) -> list[EntryRows]:
    rows = [replace(row, is_heading=False) if _is_honour(row) else row for row in section]
    starts = [0]
    seen: set[str] = set()
    for index, row in enumerate(rows):
        fields = _fields_in(row)
        # A degree that stands after the description of another is no part of it.
        heading = EntryRows(rows[starts[-1] : index + 1]).heading if "degree" in fields else []
        is_late = bool(heading) and row not in heading and row.style.matches(heading[0].style)
        if is_late or (fields & seen and _is_another(rows, index, starts[-1], fields, seen)):
            starts.append(_opening(rows, index, starts[-1]))
            seen = {field for above in rows[starts[-1] : index] for field in _fields_in(above)}
        seen |= fields
        opener = rows[starts[-1]]
        if opener.has_names and not opener.hints & {"school", "degree"} and "degree" in seen:
            # The line above a degree is its school, even with no keyword in it.
            seen.add("school")
    return cut_into_groups(rows, set(starts))


def _is_honour(row: Row) -> bool:
    """Such as "Dean's List, 2015 - 2017", which is no school of its own."""
    is_prominent = bool(row.date_kind or row.style.bold)
    is_study = "degree" in row.hints or ("school" in row.hints and is_prominent)
    has_own_dates = row.has_range and len(row.line.cells) > 1 and row.style.bold
    return (
        row.is_heading
        and keywords("honours").occurs_in(row.line.cells[0].text)
        and not (is_study or has_own_dates)
    )


def _fields_in(row: Row) -> set[str]:
    if not row.is_heading:
        return set()
    return {*(row.hints & {"school", "degree"}), *(["date"] if row.date_kind else [])}


def _is_another(
    rows: Sequence[Row], index: int, start: int, fields: set[str], seen: set[str]
) -> bool:
    row, opener = rows[index], rows[start]
    like_opener = row.style.matches(opener.style)
    if opener.line.marker and not row.line.marker:
        return False
    if fields == {"degree", "date"} and "degree" not in seen and row.date_kind is DateKind.SINGLE:
        return False
    if fields == {"date"}:
        if is_second_date(rows[start : index + 1]):
            return False
        below = [_fields_in(each) - {"date"} for each in rows[index + 1 : index + 3]]
        is_alike = (
            like_opener and _shape(row) == _shape(opener) and row.date_kind == opener.date_kind
        )
        has_own_opener = _opening(rows, index, start) < index
        return (
            (not row.has_names and row.date_kind >= _date_kind_of(rows[start:index]))
            or is_alike
            or has_own_opener
            or (like_opener and any(below))
        )
    # A faculty stands under its university.
    if fields == {"school"} and is_faculty(row.text) and not like_opener:
        return False
    if fields & seen == {"school"} and index - start <= 2 and "degree" not in seen:
        return like_opener and "date" in seen | fields
    return like_opener or len(fields) > 1 or len(seen) > 1


def _shape(row: Row) -> tuple[int, bool]:
    return len(row.line.cells), row.text[0].isdigit()


def _date_kind_of(rows: Sequence[Row]) -> DateKind:
    return max(row.date_kind for row in rows if row.is_heading)


def _opening(rows: Sequence[Row], index: int, start: int) -> int:
    """The entry's first line: one above with no keyword, if the first entry opens in its style."""
    for opening in (index - 1, index - 2):
        above = rows[opening]
        if opening <= start or not above.is_heading or _fields_in(above):
            break
        is_set_apart = above.line.space_above > rows[index].line.space_above + 2
        stands_out = not rows[index].style.matches(rows[0].style)
        if above.has_names and above.style.matches(rows[0].style) and (stands_out or is_set_apart):
            return opening
    return index
