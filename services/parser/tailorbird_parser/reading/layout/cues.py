"""The little meaning that reading order needs: which phrases are titles, and which dates."""

from collections import Counter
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
    """A title is a known one, or looks as two known ones do and as little other text does."""
    for box in boxes:
        box.is_title, box.is_date = is_known_title(box.line), is_date(box.text)
    known = Counter(look(box) for box in boxes if box.is_title)
    every = Counter(look(box) for box in boxes)
    title_looks = {each for each, count in known.items() if count >= max(2, every[each] / 3)}
    # The headline under a name often looks like a title.
    first = min((box.top for box in boxes if box.is_title), default=0)
    for box in boxes:
        if look(box) in title_looks:
            is_short = len(box.text) <= _LONGEST_TITLE
            box.is_title |= is_short and not box.is_date and box.bottom > first
        elif box.is_title and title_looks:
            # "Languages" may be a mere label in a list of skills.
            box.is_title = box.size > min(size for size, *_ in title_looks) / 2 + 0.5 or (
                every[look(box)] <= 3 * known[look(box)]
            )


def look(box: Box) -> Look:
    is_capitals = box.text.isupper() and not has_chinese(box.text)
    return round(2 * box.size), box.style.bold, box.style.color, is_capitals
