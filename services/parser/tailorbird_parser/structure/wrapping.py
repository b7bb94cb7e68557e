"""Joining the printed lines of one bullet or paragraph."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.source import Cell, SourceLine, Span
from tailorbird_parser.structure.cues import is_prose, split_label
from tailorbird_parser.structure.lexicon import cue, words_of
from tailorbird_parser.structure.looks import same_size

_SOFT_HYPHEN = "\u00ad"
_UNFINISHED = re.compile(
    r"(?:[,，、&/(（\u00ad]|\w-|\b(?:and|or|of|the|to|for|with|in|on|by|a|an|from|at|as))$"
)
_FINISHED = re.compile(r"[.!?。！？；:：]$")
_OWN_LABEL = re.compile(r"[^\W\d][\w &/-]{1,28}(?::\s|：)")
_ADDRESS = re.compile(r"\S+@\S+|(?:https?://|www\.)\S+|[\w.-]+\.[a-z]{2,4}(?:/\S*)?")
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
# Plain text narrower than this was not wrapped by an editor.
_NARROWEST_TEXT_WRAP = 58
_WIDEST_TEXT_WRAP = 132


def join_wrapped(
    lines: Sequence[SourceLine], stands_alone: Callable[[SourceLine], bool] = lambda line: False
) -> list[SourceLine]:
    """The lines as their writer typed them. One that `stands_alone` is never joined."""
    margins = _Margins(lines)
    words = Counter(word for line in lines for word in words_of(line.text))
    joined: list[SourceLine] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if (
            above
            and _may_continue(joined[-1], above, line)
            and _continues(joined[-1], above, line, margins.is_full(above, line))
            and not (stands_alone(above) or stands_alone(line))
        ):
            joined[-1] = join_lines(joined[-1], line, words)
        else:
            joined.append(line)
    return joined


def join_lines(
    first: SourceLine, second: SourceLine, words: Counter[str] | None = None
) -> SourceLine:
    """One line of two; `words` are the document's, to tell a hyphen from a broken word."""
    cells = [*first.cells[:-1], join_cells(first.cells[-1], second.cells[0], words)]
    return replace(
        first,
        cells=cells + second.cells[1:],
        bottom=second.bottom,
        ruled=first.ruled or second.ruled,
        confidence=min(first.confidence, second.confidence),
    )


def join_cells(first: Cell, second: Cell, words: Counter[str] | None = None) -> Cell:
    *kept, last = first.spans
    ending = _ending(last.text.rstrip(), second.text, words or Counter())
    return Cell(
        [*kept, Span(ending, last.style), *second.spans],
        first.left,
        max(first.right, second.right),
        first.anchors + second.anchors,
        first.links + [link for link in second.links if link not in first.links],
    )


def _ending(text: str, following: str, words: Counter[str]) -> str:
    """`text` as it must end for `following` to come straight after it."""
    if text.endswith(("-", _SOFT_HYPHEN)) and text[-2:-1].isalnum():
        return text[:-1] if _is_broken_word(text, following, words) else text[:-1] + "-"
    if _WIDE.match(text[-1:]) or _WIDE.match(following):
        return text
    last_word = text.rpartition(" ")[2]
    breaks_address = _ADDRESS.fullmatch(last_word) and (
        last_word[-1] in "/@" or ("@" in last_word and "." not in last_word.partition("@")[2][:-1])
    )
    return text if breaks_address or (last_word.endswith("@") and len(last_word) > 1) else text + " "


def _is_broken_word(text: str, following: str, words: Counter[str]) -> bool:
    if not (following[0].islower() and text[-2].isalpha()):
        return False
    head, tail = "".join(words_of(text)[-1:]), "".join(words_of(following)[:1])
    if words[head + tail]:
        return True
    return not (head in cue("hyphenated") or (words[head] > 1 and words[tail] > 1))


class _Margins:
    """Where the text of each column wraps."""

    def __init__(self, lines: Sequence[SourceLine]) -> None:
        self._text_width = max((_width(line.text) for line in lines), default=0)
        # Bullets may wrap short of the column's edge, beside a gutter of dates.
        ends: dict[tuple[int, int], list[float]] = defaultdict(list)
        for line in lines:
            ends[_block(line)].append(line.right)
        self._edges = {block: max(rights) for block, rights in ends.items() if len(rights) > 3}

    def is_full(self, above: SourceLine, line: SourceLine) -> bool:
        """Whether the first word of `line` could not have fitted on the line above."""
        first = line.cells[0]
        word = first.text[:2] if _WIDE.match(first.text) else first.text.split()[0]
        if not above.right:
            wrapped = _NARROWEST_TEXT_WRAP <= self._text_width <= _WIDEST_TEXT_WRAP
            return wrapped and _width(f"{above.text} {word}") + 6 > self._text_width
        needed = (first.right - first.left) * (_width(word) + 1) / _width(first.text)
        column_edge = max(above.column_right, above.right)
        edge = self._edges.get(_block(above), column_edge)
        if edge - above.column_left < 0.7 * (column_edge - above.column_left):
            edge = column_edge
        return above.right + needed + above.style.size > edge


def _block(line: SourceLine) -> tuple[int, int]:
    return line.column, round(line.cells[-1].left / 4)


def _width(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def _may_continue(whole: SourceLine, above: SourceLine, line: SourceLine) -> bool:
    """Whether `line` stands where the rest of `above` would."""
    if not above.wraps or line.marker or line.heading_level or len(line.cells) > 1:
        return False
    if line.column != above.column or line.in_margin != above.in_margin or above.ruled > line.ruled:
        return False
    size = above.cells[-1].style.size
    if line.page == above.page and line.space_above > 0.8 * size:
        return False
    sizes = (size, above.spans[-1].style.size)
    if not any(same_size(each, span.style.size) for each in sizes for span in line.spans):
        return False
    if len(whole.cells) > 1:
        return abs(line.left - whole.cells[-1].left) < size
    centred = above.right and abs(above.left + above.right - line.left - line.right) < size
    right_aligned = above.right and abs(above.right - line.right) < 1
    return bool(centred or right_aligned) or -2.5 * size < line.left - whole.left < 12 * size


def _continues(whole: SourceLine, above: SourceLine, line: SourceLine, full: bool) -> bool:
    before, text = whole.cells[-1].text, line.text
    if _opens_something(text) and not _UNFINISHED.search(before):
        return False
    ends_in, starts_in = above.spans[-1].style, line.spans[0].style
    same_style = (ends_in.bold, ends_in.italic) == (starts_in.bold, starts_in.italic)
    if text[0].islower() and not _ADDRESS.match(text):
        return full or (same_style and not _FINISHED.search(before) and len(before.split()) > 4)
    if _UNFINISHED.search(before):
        return full or (same_style and len(before) > 24)
    if whole.marker and abs(line.left - whole.left) < 2 and whole.left > 0:
        # Under a bullet's text, and not under its mark.
        return full and (same_style or not _FINISHED.search(before))
    if not (full and same_style) or ends_in.color != starts_in.color:
        return False
    if _FINISHED.search(before):
        return not whole.marker and not has_chinese(before) and _runs_on(before)
    if (dates := locate_period(before)) and dates.is_range and not is_prose(before):
        return False
    return bool(whole.marker) or is_prose(before) or before.count(",") + before.count("、") > 2


def _runs_on(text: str) -> bool:
    """Whether it is a paragraph of several sentences, and not one of a list of them."""
    return ". " in text


def _opens_something(text: str) -> bool:
    dates = locate_period(text)
    if dates and dates.is_range and not is_prose(text):
        return True
    labelled = _OWN_LABEL.match(text) and not text[0].islower()
    return bool(labelled) and (
        not has_chinese(text) or bool(split_label(text, "entry")[0]) or len(text.split("：")[0]) < 7
    )
