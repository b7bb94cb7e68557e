"""The little meaning that reading order needs: which phrases are titles, and which dates."""

from collections import defaultdict
from collections.abc import Sequence

from tailorbird_common.language.dates import find_periods
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.layout.boxes import Box
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.titles import title_kind

_LONGEST_TITLE = 45

Look = tuple[int, bool, int, bool]


def is_known_title(line: SourceLine) -> bool:
    text = line.text
    return len(text) <= _LONGEST_TITLE and not line.marker and title_kind(text) is not None


def is_date(text: str) -> bool:
    """Whether the text is a date or a period, and little else."""
    if len(text) > 50 or not any(map(str.isdigit, text)):
        return False
    return sum(found.end - found.start for found in find_periods(text)) >= 0.45 * len(text)


def mark_cues(boxes: Sequence[Box]) -> None:
    """A title is a known one, or looks and stands as known ones do."""
    alike: defaultdict[Look, list[Box]] = defaultdict(list)
    for box in boxes:
        box.is_title, box.is_date = is_known_title(box.line), is_date(box.text)
        alike[look(box)].append(box)
    known = [box for box in boxes if box.is_title]
    main_looks = {look(box) for box in known if title_kind(box.text) in ("work", "education")}
    for each, group in alike.items():
        titles = [box for box in group if box.is_title]
        if each not in main_looks and main_looks and len(group) > 3 * len(titles):
            for box in titles:
                box.is_title = False  # Such as "Languages", as a label in a list of skills.
        is_title_look = len(titles) >= max(2, len(group) / 3)
        for box in group:
            box.is_title |= is_title_look and _stands_like(box, titles, known)
            box.is_main_title = box.is_title and each in main_looks


def _stands_like(box: Box, titles: Sequence[Box], known: Sequence[Box]) -> bool:
    if len(box.text) > _LONGEST_TITLE or box.is_date or box.line.marker:
        return False
    # The headline under a name often looks like a title.
    return any(title.top < box.bottom for title in known) and any(
        box.is_aligned_with(title) or box.is_level_with(title) for title in titles
    )


def look(box: Box) -> Look:
    is_capitals = box.text.isupper() and not has_chinese(box.text)
    return round(2 * box.size), box.style.bold, box.style.color, is_capitals
