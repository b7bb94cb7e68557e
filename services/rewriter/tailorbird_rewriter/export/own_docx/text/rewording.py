"""The fewest changes of whole words that turn a line in the DOCX into its new text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from tailorbird_common.language.lists import split_list
from tailorbird_common.language.writing import COLONS
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Segment
from tailorbird_rewriter.export.own_docx.text.runs import Char, RunStyle, plainest, to_chars

# A word of an alphabet or a number; anything else, such as a Chinese character, stands alone.
_TOKEN = re.compile(r"(?:[^\W\u2e80-\u9fff]|(?<=\d)[.,](?=\d))+|.", re.DOTALL)
# With less than this share of its words in common, a line reads better as written anew.
_LEAST_ALIKE = 0.4


@dataclass(frozen=True)
class Splice:
    """Characters that stand in place of a paragraph's characters from `start` up to `end`."""

    segment: Segment
    start: int
    end: int
    chars: list[Char]


@dataclass(frozen=True)
class _Change:
    start: int
    end: int
    text: str


def reword(location: Location, text: str, sources: Sequence[Location] = ()) -> list[Splice]:
    """In the order of the text. Words that move, also from `sources`, keep their emphasis."""
    # One position for each character of the line in the file, and one between its paragraphs.
    chars: list[Char] = []
    origins = []
    for segment in location.segments:
        chars += [Char("\t", segment.chars[0].style)] if chars else []
        origins.append(len(chars))
        chars += segment.chars
    offsets = _align(location.line.text, "".join(char.text or "\0" for char in chars))
    changes = [
        _Change(offsets[change.start], offsets[change.end], change.text)
        for change in _changes_by_part(location, text)
    ]
    removed = [chars[change.start : change.end] for change in changes]
    removed += [source.chars for source in sources]
    splices = []
    for change in changes:
        style = _style_for(change, chars)
        new = _keep_emphasis(to_chars(change.text, style), removed, style)
        for segment, origin in zip(location.segments, origins, strict=True):
            shift = segment.start - origin
            start, end = (
                max(change.start + shift, segment.start),
                min(change.end + shift, segment.end),
            )
            if start < end or (start == end and new):
                splices.append(Splice(segment, start, end, new))
                new = []
    return splices


def reworded_chars(
    location: Location, text: str, sources: Sequence[Location] = ()
) -> list[list[Char]]:
    """What each of the line's segments holds once it has the new text."""
    splices = reword(location, text, sources)
    result = []
    for segment in location.segments:
        chars = segment.chars
        for splice in reversed(splices):
            if splice.segment is segment:
                chars[splice.start - segment.start : splice.end - segment.start] = splice.chars
        result.append(chars)
    return result


def chars_like(template: Location, text: str, sources: Sequence[Location] = ()) -> list[Char]:
    """The characters of a new line. Its label, if both have one, is styled like the template's."""
    plain = plainest(char for char in template.chars if not char.style.link)
    chars = _keep_emphasis(to_chars(text, plain), [source.chars for source in sources], plain)
    if (end := _label_end(text)) and _label_end(template.line.text):
        chars[:end] = to_chars(text[:end], RunStyle(template.chars[0].style.properties))
    return chars


def in_columns_of(template: Location, text: str) -> str:
    """A list's label goes in a column of its own, where the template's does."""
    label, _, rest = template.line.text.partition("\t")
    end = _label_end(text)
    is_label = label.rstrip(":： ") == split_list(template.line.text).label
    if not (end and is_label) or "\t" in text + rest:
        return text
    colon = label.endswith(COLONS)
    return f"{text[: end if colon else end - 1].rstrip()}\t{text[end:].lstrip()}" if rest else text


def keeps_shape(location: Location, text: str) -> bool:
    """Whether the text can be spread over the line's paragraphs or cells as its own is."""
    if len(location.segments) == 1:
        return True
    has_columns = text.count("\t") >= location.line.text.count("\t")
    return has_columns and all(reworded_chars(location, text))


def _label_end(text: str) -> int:
    """Where the label of a line such as "Tools: Git, Jira" ends, with its colon or tab."""
    label = split_list(text).label
    return len(text) - len(text[len(label) :].lstrip(" ")) + 1 if label else 0


def _changes_by_part(location: Location, after: str) -> Iterator[_Change]:
    """Columns are compared each by itself, as are a label and what follows it."""
    before = location.line.text
    if "\t" in before and before.count("\t") == after.count("\t"):
        parts = list(zip(re.split("(\t)", before), re.split("(\t)", after), strict=True))
    elif (old := _label_end(before)) and (new := _label_end(after)):
        old, new = len(before) - len(before[old:].lstrip()), len(after) - len(after[new:].lstrip())
        parts = [(before[:old], after[:new]), (before[old:], after[new:])]
    else:
        parts = [(before, after)]
    start = 0
    for was, becomes in parts:
        for change in _changes(was, becomes):
            yield _Change(start + change.start, start + change.end, change.text)
        start += len(was)


def _changes(before: str, after: str) -> list[_Change]:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    offsets = [0, *accumulate(map(len, old))]
    changes: list[_Change] = []
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    blocks = matcher.get_matching_blocks()
    shared = sum(len("".join(old[at : at + size]).strip()) for at, _, size in blocks)
    is_rewritten = shared < _LEAST_ALIKE * min(len(before), len(after)) and "\t" not in before
    for kind, *span in matcher.get_opcodes():
        if kind == "equal":
            continue
        change = _Change(offsets[span[0]], offsets[span[1]], "".join(new[span[2] : span[3]]))
        # Two changes with only a space between them read better as one.
        between = before[changes[-1].end : change.start] if changes else ""
        if changes and (between == " " or is_rewritten):
            earlier = changes.pop()
            change = _Change(earlier.start, change.end, earlier.text + between + change.text)
        changes.append(change)
    return changes


def _align(tidied: str, written: str) -> list[int]:
    """For each offset in the parser's tidied text, the offset in the text as it was written."""
    if len(tidied) == len(written):
        return list(range(len(tidied) + 1))
    offsets = []
    matcher = SequenceMatcher(None, tidied, written, autojunk=False)
    for _, start, end, written_start, written_end in matcher.get_opcodes():
        offsets += [min(written_start + step, written_end) for step in range(end - start)]
    return [*offsets, len(written)]


def _style_for(change: _Change, chars: list[Char]) -> RunStyle:
    """That of the words replaced, or else of the plainer neighbour. A link is not made longer."""
    if change.start < change.end:
        replaced = chars[change.start : change.end]
        return plainest([char for char in replaced if char.text.strip()] or replaced)
    neighbours = chars[max(change.start - 1, 0) : change.start + 1]
    style = plainest(neighbours)
    is_within = len(neighbours) == 2 and neighbours[0].style.link == neighbours[1].style.link
    if style.emphasis and not is_within and len(neighbours) == 1:
        style = plainest(chars)
    if style.link and not is_within:
        style = plainest(char for char in chars if not char.style.link)
    return style


def _keep_emphasis(new: list[Char], removed: list[list[Char]], plain: RunStyle) -> list[Char]:
    text = "".join(char.text for char in new)
    for phrase in _emphasised_phrases(removed, plain):
        words = re.escape("".join(char.text for char in phrase))
        if found := re.search(rf"(?<![A-Za-z0-9]){words}(?![A-Za-z0-9])", text):
            new[found.start() : found.end()] = phrase
    return new


def _emphasised_phrases(removed: list[list[Char]], plain: RunStyle) -> Iterator[list[Char]]:
    for chars in removed:
        for stands_out, group in groupby(chars, lambda each: each.style.emphasis > plain.emphasis):
            phrase = [char for char in group if char.text]
            visible = [index for index, char in enumerate(phrase) if char.text.strip()]
            if stands_out and visible:
                yield phrase[visible[0] : visible[-1] + 1]
