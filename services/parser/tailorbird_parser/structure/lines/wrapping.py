"""Joining the printed lines of one bullet, paragraph or long name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from tailorbird_common.language.dates import find_periods, locate_period
from tailorbird_common.language.words import has_chinese
from tailorbird_common.language.writing import FULL_STOPS
from tailorbird_parser.lexicon import regex, words_of
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.lines.joining import ADDRESS, breaks_an_address, join_lines
from tailorbird_parser.structure.lines.spacing import ParagraphSpacing, is_ragged_left
from tailorbird_parser.structure.lines.styles import same_size
from tailorbird_parser.structure.text.classify import (
    field_hints,
    is_prose,
    opens_with_degree,
    opens_with_name_and_date,
)
from tailorbird_parser.structure.text.places import is_place, split_off_place
from tailorbird_parser.structure.text.titles import is_title_after_sentence

_UNFINISHED = re.compile(rf"(?:[,，、&/(（|·\u00ad–—-]|{regex('unfinished_ending')})$")
_FINISHED = re.compile(r"[.!?。！？；:：]$")
_RECENT_SPANS = 12
_OWN_LABEL = re.compile(r"[A-Z][\w &/-]{1,28}:\s|\w{2,6}：")


def join_wrapped(
    lines: Sequence[SourceLine], stands_alone: Callable[[SourceLine], bool] = lambda line: False
) -> list[SourceLine]:
    """The lines as their writer typed them. One that `stands_alone` is never joined."""
    spacing = ParagraphSpacing(lines)
    words = Counter(word for line in lines for word in words_of(line.text))
    joined: list[SourceLine] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if (
            above
            and _is_next_in_paragraph(above, line, spacing)
            and _is_aligned(joined[-1], above, line)
            and _continues(joined[-1], above, line, spacing)
            and not (stands_alone(above) or stands_alone(line))
        ):
            joined[-1] = join_lines(joined[-1], line, words)
        else:
            joined.append(line)
    return joined


def _is_next_in_paragraph(above: SourceLine, line: SourceLine, spacing: ParagraphSpacing) -> bool:
    if not above.wraps or line.marker or line.heading_level or len(line.cells) > 1:
        return False
    if (line.column, line.in_margin) != (above.column, above.in_margin) or above.ruled > line.ruled:
        return False
    if line.page == above.page and line.space_above > spacing.widest_leading(line):
        return False
    sizes = (above.cells[-1].style.size, above.spans[-1].style.size)
    return any(same_size(size, span.style.size) for size in sizes for span in line.spans)


def _is_aligned(whole: SourceLine, above: SourceLine, line: SourceLine) -> bool:
    size = line.style.size
    if len(whole.cells) > 1:
        # A sentence after a label may run on under the label.
        runs_under = line.right and is_prose(whole.cells[-1].text)
        return any(
            abs(line.left - cell.left) < size for cell in whole.cells[0 if runs_under else -1 :]
        )
    # A paragraph may indent its first line, or hang from a label.
    return -2.5 * size < line.left - whole.left < 12 * size or is_ragged_left(above, line)


def _continues(
    whole: SourceLine, above: SourceLine, line: SourceLine, spacing: ParagraphSpacing
) -> bool:
    """Whether the words, the style and the room left on the line above say that it wrapped."""
    before, text = above.cells[-1].text, line.text
    full = spacing.is_full(above, line)
    ends_in, starts_in = above.spans[-1].style, line.spans[0].style
    same_face = (ends_in.bold, ends_in.italic) == (starts_in.bold, starts_in.italic)
    if breaks_an_address(before, text):
        return full or before[-1] in "@.-/"
    if _breaks_a_date(before, text) or text[0] in "|&，。、；）)":
        return True
    if opens_with_degree(text) and opens_with_degree(whole.text):
        return False
    if _UNFINISHED.search(before):
        return full or (same_face and len(before) > 24)
    if _starts_new_item(text, after_bullet=bool(whole.marker)):
        return False
    if whole.marker and before.split()[-1].islower() and opens_with_name_and_date(text):
        return False
    if text.split()[0].islower() and text[0].islower() and not ADDRESS.match(text):
        if is_title_after_sentence(before, text):
            return False
        # A Chinese line may open with a name in lower case.
        is_open = same_face and not (_FINISHED.search(before) or has_chinese(text))
        return full or (is_open and (bool(whole.marker) or len(before.split()) > 4))
    if not full or spacing.parts_paragraphs(above, line):
        return False
    if whole.marker and whole.left and abs(line.left - whole.left) < 2:
        # It hangs under a bullet's text.
        return same_face or not _FINISHED.search(before)
    if not same_face or ends_in.color != starts_in.color:
        return False
    is_prose_only = before.endswith(FULL_STOPS) and is_prose(text) and not whole.marker
    return (is_prose_only and spacing.spaces_paragraphs) or _is_one_text(whole, line)


def _is_one_text(whole: SourceLine, line: SourceLine) -> bool:
    """Whether a full line and the next one, in the same style, are one text."""
    before, text = "".join(span.text for span in whole.cells[-1].spans[-_RECENT_SPANS:]), line.text
    if _FINISHED.search(before):
        has_several_sentences = ". " in before or (has_chinese(before) and "。" in before[:-1])
        return has_several_sentences and not whole.marker
    is_list = sum(map(before.count, ",、•·|")) > 2 and not locate_period(before)
    if whole.marker or is_list or is_prose(before):
        return True
    if _ends_with_date(before) or not line.right or split_off_place(before)[1]:
        return False
    # If a long name wrapped in a narrow column, only one of its halves has a keyword.
    last_part = re.split(r"[|,·]", before)[-1]
    first, second = field_hints(last_part), field_hints(re.split(r"[|,·]", text)[0])
    if (first and second) or is_prose(text) or (is_place(text) and "," in text):
        return False
    return bool(first or second or line.style.bold) and not locate_period(text[:12])


def _ends_with_date(text: str) -> bool:
    return any(mention.end >= len(text) - 1 for mention in find_periods(text))


def _breaks_a_date(before: str, text: str) -> bool:
    """Whether a range of dates begins on one line and ends on the next."""
    tail = before[-30:]
    if _ends_with_date(tail) and (next_date := locate_period(text)) and next_date.start == 0:
        return bool(_UNFINISHED.search(tail)) and not next_date.is_range
    mentions = find_periods(f"{tail} {text[:30]}")
    return any(each.is_range and each.start < len(tail) < each.end for each in mentions)


def _starts_new_item(text: str, after_bullet: bool) -> bool:
    dates = locate_period(text)
    if dates and dates.is_range and not is_prose(text):
        is_next_job = after_bullet and not text[0].islower() and "role" in field_hints(text)
        if dates.start < 2 or is_next_job:
            return True
    return _OWN_LABEL.match(text) is not None
