"""Finds section titles: the one piece of meaning, besides dates, that reading order needs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.layout.boxes import Box, Rect, Row, unwrapped_text
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.text.titles import MAIN_KINDS, title_kind

_LONGEST_TITLE = 45
_LONGEST_PIECE = 20  # of a title that is broken over lines
_MOST_ALIKE = 100  # A commoner style is body text.
_NEARBY = 24  # boxes, in order of height

_StyleKey = tuple[int, bool, int, bool]


def is_known_title(line: SourceLine) -> bool:
    text = line.text
    return len(text) <= _LONGEST_TITLE and not line.marker and title_kind(text) is not None


def find_titles(boxes: Sequence[Box], borders: Sequence[Rect]) -> list[Box]:
    """The boxes, with each title marked and in one piece."""
    boxes = _join_broken(
        boxes, borders, lambda chain: title_kind(unwrapped_text(chain)) is not None
    )
    _mark_titles(boxes)
    return _join_broken(
        boxes, borders, lambda chain: all(b.is_title and not title_kind(b.text) for b in chain)
    )


def _join_broken(
    boxes: Sequence[Box], borders: Sequence[Rect], is_title: Callable[[list[Box]], bool]
) -> list[Box]:
    """Join titles that a narrow place has wrapped, or set one character under another."""
    pieces = [box for box in boxes if len(box.text) <= _LONGEST_PIECE and not box.line.marker]
    pieces.sort(key=lambda box: box.baseline)
    absorbed: set[Box] = set()
    for number, head in enumerate(pieces):
        chain = [head]
        for box in pieces[number + 1 : number + _NEARBY] if head not in absorbed else ():
            is_next = 0.5 < (box.baseline - chain[-1].baseline) / box.size < 2
            if is_next and box.is_aligned_with(chain[-1]):
                is_alike = _style(box) == _style(head) or len(box.text) == len(head.text) == 1
                if is_alike and not box.is_parted_from(chain[-1], borders):
                    chain.append(box)
        for count in range(min(len(chain), 6 if len(head.text) < 3 else 3), 1, -1):
            if is_title(chain[:count]):
                if len(head.text) < 3:
                    head.baseline = (head.baseline + chain[count - 1].baseline) / 2
                head.join_wrapped(chain[1:count], unwrapped_text(chain[:count]))
                absorbed.update(chain[1:count])
                break
    return [box for box in boxes if box not in absorbed]


def _mark_titles(boxes: Sequence[Box]) -> None:
    """A title is a known one, or has the style and position of known ones."""
    alike: defaultdict[_StyleKey, list[Box]] = defaultdict(list)
    for box in boxes:
        box.is_title = is_known_title(box.line)
        alike[_style(box)].append(box)
    known = [box for box in boxes if box.is_title]
    dates = [box for box in boxes if box.is_date]
    main_styles = {_style(box) for box in known if title_kind(box.text) in MAIN_KINDS}
    # The headline under a name often looks like a title.
    header_end = max(((box.size, box.bottom + 1.5 * box.size) for box in boxes), default=(0, 0))[1]
    header_end = min([header_end, *(box.top for box in known)])
    for style, group in alike.items():
        titles = [box for box in group if box.is_title]
        share, is_body = len(titles) / len(group), len(group) > min(len(boxes) / 2, _MOST_ALIKE)
        for box in group:
            if main_styles and style not in main_styles and share < 1 / 3:
                box.is_title = False  # Such as "Languages", as a label in a list of skills.
            elif titles == [box] and len(group) > 1 and any(map(box.is_level_with, dates)):
                box.is_title = False  # Such as "Internship", as the name of a job.
            elif len(titles) > 1 and not is_body and box.bottom > header_end and not box.is_title:
                box.is_title = _resembles_titles(box, group, titles, dates)
            box.is_main_title = box.is_title and style in main_styles


def _resembles_titles(
    box: Box, alike: Sequence[Box], titles: Sequence[Box], dates: Sequence[Box]
) -> bool:
    """Whether most text in its style is known titles, on the whole page or in line with it."""
    if len(box.text) > _LONGEST_TITLE or box.is_date:
        return False
    in_line = sum(map(box.is_aligned_with, titles)) / sum(map(box.is_aligned_with, alike))
    is_paired = in_line > 0 and any(map(box.is_level_with, titles))
    is_title_style = 2 * len(titles) >= len(alike) and not any(map(box.is_level_with, dates))
    return is_paired or is_title_style or in_line >= 0.5


def _style(box: Box) -> _StyleKey:
    is_capitals = box.text.isupper() and not has_chinese(box.text)
    return round(2 * box.size), box.style.bold, box.style.color, is_capitals


def put_titles_first(rows: list[Row], borders: Sequence[Rect]) -> Iterator[Row]:
    """A title in a side column becomes a line of its own, above all that it stands beside."""
    for number, row in enumerate(rows):
        if row[0].is_title:
            title, target = row[0], number
            top = _top_of_cell(title, borders)
            while target and rows[target - 1] and _is_beside(rows[target - 1][0], title, top):
                target -= 1
            if target < number:
                title.baseline, title.is_main_title = rows[target][0].baseline, True
                rows[target].insert(0, row.pop(0))
    for row in filter(None, rows):
        # A second title in the row is the first one's translation.
        if len(row) > 1 and row[0].is_main_title and not row[1].is_title:
            yield [row.pop(0)]
        yield row


def _is_beside(box: Box, title: Box, top: float) -> bool:
    return box.left > title.right and box.bottom > top


def _top_of_cell(title: Box, borders: Sequence[Rect]) -> float:
    """A form centres a title in its table cell. Elsewhere it is the title's own top."""
    levels = [border.top for border in borders if title.overlap(border) > 0]
    top = max((level for level in levels if level < title.middle), default=title.top)
    bottom = min((level for level in levels if level > title.middle), default=title.bottom)
    is_centred = abs((top + bottom) / 2 - title.middle) < 2 * title.size
    return min(top + title.size / 2, title.top) if is_centred else title.top
