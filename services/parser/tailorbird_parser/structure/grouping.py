"""Where each entry of a section begins, and which of its lines may be its heading."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tailorbird_common.language.dates import locate_period
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.cues import (
    is_duration,
    is_prose,
    names_degree,
    names_institution,
    names_school,
    role_likeness,
    split_label,
)
from tailorbird_parser.structure.lexicon import key_of
from tailorbird_parser.structure.looks import Look, look_of
from tailorbird_parser.structure.places import is_place

_MOST_LINES_ABOVE_DATES = 4
_MOST_HEADING_LINES = 6


@dataclass(frozen=True, eq=False)
class Row:
    """A line, and what it could be."""

    line: SourceLine
    look: Look
    # Whether it is names, titles and dates, and not a bullet or a sentence.
    heads: bool
    # 2 for a range of dates, 1 for a lone date, and 0 for neither.
    dating: int
    # Whether it has words besides its dates and its place.
    names: bool

    @property
    def text(self) -> str:
        return self.line.text

    @property
    def has_cue(self) -> bool:
        return any(
            role_likeness(cell.text) >= 1.5 or names_institution(cell.text)
            for cell in self.line.cells
        )


@dataclass
class Group:
    """The lines of one entry, in order."""

    rows: list[Row] = field(default_factory=list)

    @property
    def head(self) -> list[Row]:
        """The lines that open it, and its dates even if they come after the description."""
        head: list[Row] = []
        for row in self.rows[:_MOST_HEADING_LINES]:
            if not row.heads:
                break
            head.append(row)
        if head and not any(row.dating for row in head):
            late = next((i for i, row in enumerate(self.rows) if row.heads and row.dating), None)
            if late is not None and (self.rows[late].dating == 2 or not self.rows[late].names):
                between = [row for row in self.rows[len(head) : late][-1:] if row.heads]
                head += [*between, self.rows[late]]
        return head


def make_rows(lines: Sequence[SourceLine]) -> list[Row]:
    # Some resumes put a bullet before each entry too.
    first = lines[0] if lines else None
    return [
        _row(
            line,
            bool(
                first
                and first.marker
                and (line.marker, round(line.left / 5)) == (first.marker, round(first.left / 5))
            ),
        )
        for line in lines
    ]


def _row(line: SourceLine, bullet_may_head: bool) -> Row:
    text, dates = line.text, locate_period(line.text)
    rest = f"{text[: dates.start]}\t{text[dates.end :]}" if dates else text
    look = look_of(line)
    at_edge = (
        bool(dates)
        and dates is not None
        and not (_touches_word(text[: dates.start][::-1]) and _touches_word(text[dates.end :]))
    )
    is_range = bool(dates and dates.is_range)
    label = split_label(text, "entry")[0]
    if line.marker and not bullet_may_head:
        heads = (
            is_range and at_edge and not is_prose(rest) and (look.bold or role_likeness(rest) > 0)
        )
    elif label:
        heads = label != "other"
    else:
        own_cell = dates is not None and any(
            len(cell.text) < len(dates.period.text) + 3 and dates.period.text in cell.text
            for cell in line.cells
        )
        opens_with_range = is_range and dates is not None and dates.start == 0
        emphasised = (
            line.heading_level > 0
            or (line.style.bold
            and len(text) < 90
            and text[-1] not in ".。:：")
        )
        heads = (
            own_cell
            or opens_with_range
            or emphasised
            or not (is_prose(rest) or text.endswith((":", "：")))
        )
    names = any(
        key_of(piece) and not is_place(piece.strip(" ,|·-–—")) and not is_duration(piece)
        for piece in rest.split("\t")
    )
    return Row(line, look, heads, 2 if is_range else int(at_edge), names)


def _touches_word(text: str) -> bool:
    return text.lstrip(" ")[:1].isalpha()


def group_jobs(rows: Sequence[Row]) -> list[Group]:
    """Entries that are told apart by their dates, and by opening as the first one does."""
    anchors = _anchors(rows)
    starts = {0}
    for previous, anchor in zip(anchors, anchors[1:], strict=False):
        starts.add(_start_of(rows, previous, anchor, anchors[0]))
    if anchors and any(not row.heads for row in rows[: anchors[0]]) and rows[anchors[0]].names:
        first = _start_of(
            rows,
            -1,
            anchors[0],
            anchors[0],
            earliest=next(i for i, r in enumerate(rows) if not r.heads),
        )
        if not _is_employer_intro(rows[:first]):
            starts.add(first)
    groups = _cut(rows, starts)
    return [part for group in groups for part in _split_undated(group, rows)]


def _is_employer_intro(rows: Sequence[Row]) -> bool:
    """An employer's name and a sentence about it, above the first role."""
    return (
        len(rows) in (2, 3)
        and rows[0].heads
        and not role_likeness(rows[0].text)
        and not any(row.line.marker for row in rows)
    )


def _anchors(rows: Sequence[Row]) -> list[int]:
    """The lines that date an entry."""
    dated = [index for index, row in enumerate(rows) if row.heads and row.dating]
    looks = [rows[index].look for index in dated if rows[index].dating == 2]
    anchors: list[int] = []
    for index in dated:
        row = rows[index]
        if row.dating == 1:
            usual = not looks or any(map(row.look.matches, looks))
            if row.names and not (usual and (row.has_cue or len(row.line.cells) > 1 or not looks)):
                continue
        if anchors and index - anchors[-1] == 1 and _is_second_date(rows[anchors[-1]], row):
            continue
        anchors.append(index)
    return anchors


def _is_second_date(first: Row, second: Row) -> bool:
    """A timeline writes an entry's end above its start."""
    return first.dating == second.dating == 1 and not (
        first.names and second.names and first.look.matches(second.look)
    )


def _start_of(
    rows: Sequence[Row], previous: int, anchor: int, first_anchor: int, earliest: int = 0
) -> int:
    """The line, after the previous entry's dates, at which the entry dated at `anchor` begins."""
    opener = next(row for row in rows if row.heads)
    usual_lead = first_anchor - rows.index(opener)
    dates_come_last = (
        not rows[anchor].names
        and any(not row.heads for row in rows[:first_anchor])
        and rows[0].heads
    )

    def score(index: int) -> float:
        row, above = rows[index], rows[index - 1]
        lead = rows[index:anchor]
        total = 2.0 * row.look.matches(opener.look) + 1.2 * (len(lead) == usual_lead)
        total += 2 * min(row.line.space_above / row.look.size, 1.5) + 1.5 * (
            row.line.page != above.line.page
        )
        total += 1.0 * (not above.heads) + 0.7 * row.has_cue + 0.6 * _opens_alike(row, opener)
        total -= 3.0 * (not row.names and opener.names and not is_duration(row.text)) + is_duration(
            row.text
        )
        if not dates_come_last:
            total -= sum(2.0 for each in lead if not each.heads) + sum(
                4.0 for each in lead if each.line.marker and not each.heads
            )
            total -= 1.0 * max(0, len(lead) - max(usual_lead, 2))
        return total

    reach = len(rows) if dates_come_last else _MOST_LINES_ABOVE_DATES
    candidates = range(max(previous + 1, anchor - reach, earliest), anchor + 1)
    return max((index for index in candidates if rows[index].heads), key=score)


def _opens_alike(row: Row, opener: Row) -> bool:
    def traits(each: Row) -> tuple[object, ...]:
        return each.text.isupper(), len(each.line.cells), split_label(each.text, "entry")[0]

    return traits(row) == traits(opener)


def _split_undated(group: Group, section: Sequence[Row]) -> list[Group]:
    """Find entries with no dates, which follow the body of another."""
    rows, opener = group.rows, section[0]
    plain = [row.look for row in section if not row.heads]
    stands_out = opener.heads and not any(map(opener.look.matches, plain))
    head = group.head
    starts, last = {0}, 0
    for index, row in enumerate(rows):
        if (
            not (index and row.heads and row.names)
            or (head
            and index <= rows.index(head[-1])
            and any(each.dating for each in head))
        ):
            continue
        if split_label(row.text, "entry")[0] not in ("", split_label(opener.text, "entry")[0]):
            continue
        after_body = not rows[index - 1].heads
        following = rows[index + 1 : index + 4]
        like_opener = row.look.matches(opener.look) and (row.line.marker == opener.line.marker)
        if stands_out and like_opener:
            is_part = any(each.dating for each in section) and not _names_a_job(row, following)
            opens = not is_part and (
                after_body or index - last > 1 or not rows[index - 1].look.matches(row.look)
            )
        else:
            has_bullets = (
                any(each.line.marker for each in following[:2])
                or row.line.space_above > 0.6 * row.look.size
            )
            opens = (
                after_body
                and has_bullets
                and (
                    _names_a_job(row, following)
                    or (like_opener
                    and not any(each.dating for each in section))
                )
            )
        if opens:
            starts.add(last := index)
    return _cut(rows, starts)


def _names_a_job(row: Row, following: Sequence[Row]) -> bool:
    return (
        row.has_cue
        or len(row.line.cells) > 1
        or any(each.heads and each.has_cue for each in following[:1])
    )


def group_schools(rows: Sequence[Row]) -> list[Group]:
    """A new entry begins where a school, a degree or a date comes a second time."""
    starts, start = {0}, 0
    held: set[str] = set()
    for index, row in enumerate(rows):
        gives = _school_facts(row)
        if index and gives and _repeats(rows, index, start, gives, held):
            start = _school_start(rows, index, start)
            starts.add(start)
            held = set()
        held |= gives
    return _cut(rows, starts)


def _school_facts(row: Row) -> set[str]:
    if not row.heads:
        return set()
    facts = {"school": names_school(row.text), "degree": names_degree(row.text), "date": row.dating}
    return {name for name, found in facts.items() if found}


def _repeats(rows: Sequence[Row], index: int, start: int, gives: set[str], held: set[str]) -> bool:
    row, opener = rows[index], rows[start]
    like_opener = row.look.matches(opener.look)
    if not gives & held:
        after_body = not rows[index - 1].heads
        return bool(held) and like_opener and after_body and row.look.bold and "date" not in gives
    if gives == {"date"}:
        if index == start + 1 and _is_second_date(opener, row):
            return False
        # "Dean's List, 2015 - 2017" is not another school.
        nearby = [_school_facts(each) for each in rows[index + 1 : index + 3]]
        stands_like = (
            like_opener and len(row.line.cells) == len(opener.line.cells) and opener.dating
        )
        above = rows[index - 1]
        return (
            not row.names
            or bool(stands_like)
            or (index - 1 > start
            and above.heads
            and above.look.matches(opener.look)
            and opener.look.bold)
            or (bool(opener.dating)
            and any(nearby)
            and like_opener)
        )
    # A faculty stands under its university.
    is_faculty = (
        gives & held == {"school"}
        and index - start <= 2
        and not like_opener
        and "degree" not in held
    )
    return not is_faculty and (like_opener or len(gives) > 1 or len(held) > 1)


def _school_start(rows: Sequence[Row], index: int, start: int) -> int:
    """Take in a line above that has no cue, if the first entry opens with such a line."""
    for lead in (1, 2):
        above = rows[index - lead]
        if index - lead <= start or not above.heads or _school_facts(above) - {"school", "degree"}:
            break
        opens_alike = above.look.matches(rows[0].look) and above.names
        if (
            opens_alike
            and not _school_facts(above)
            and (
                not rows[index].look.matches(rows[0].look)
                or above.line.space_above > rows[index].line.space_above + 2
            )
        ):
            return index - lead
        if _school_facts(above):
            break
    return index


def _cut(rows: Sequence[Row], starts: set[int]) -> list[Group]:
    bounds = sorted(starts)
    pairs = zip(bounds, [*bounds[1:], len(rows)], strict=True)
    return [Group(list(rows[start:end])) for start, end in pairs if start < end]
