"""Splits the lines into sections. A title is known by its words, or by a known title's style."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.words import has_chinese
from tailorbird_common.language.writing import COLONS
from tailorbird_parser.lexicon import key_of, keywords
from tailorbird_parser.reading.source import DEFAULT_SIZE, SourceLine
from tailorbird_parser.structure.lines.joining import join_lines
from tailorbird_parser.structure.lines.styles import LineStyle, body_style, style_of
from tailorbird_parser.structure.text.classify import field_hints, is_prose, split_label
from tailorbird_parser.structure.text.titles import (
    KINDS_WITH_ENTRIES,
    MAIN_KINDS,
    guess_kind,
    is_title_after_sentence,
    title_kind,
    title_parts,
)

_NOT_IN_A_TITLE = re.compile(r"[@\t|。，]|\d\d|[:：]\s*\S|[.,]$|\. ")
_INLINE_TITLE = re.compile(r"([^:：\t]{2,30})[:：]\s*\S")
# After the key's section, a line such as "Skills: Python" may open the value's with no title.
_INLINE_AFTER = {"education": "skills", "contact": "summary"}
# Two titles whose prominence differs by less than this are of one rank.
_SAME_RANK = 0.4


@dataclass
class DraftSection:
    """A section before its entries are found. `kind` is a key of the lexicon's [titles]."""

    kind: str
    title: SourceLine | None = None
    lines: list[SourceLine] = field(default_factory=list)


class _TitleStyle(NamedTuple):
    """A line's style, with what else may mark it as a title."""

    line_style: LineStyle
    capitals: bool
    ruled: bool

    @classmethod
    def of(cls, line: SourceLine) -> "_TitleStyle":
        return cls(style_of(line), line.text.isupper() and not has_chinese(line.text), line.ruled)

    def matches(self, other: "_TitleStyle") -> bool:
        return self.line_style.matches(other.line_style) and self[1:] == other[1:]


def split_at_titles(lines: Sequence[SourceLine], name: SourceLine | None) -> list[DraftSection]:
    """Text with no title at the top of a page or a column is a section of the kind "top"."""
    finder = _TitleFinder(lines)
    sections = [DraftSection("top")]
    for index, line in enumerate(lines):
        current = sections[-1]
        if line is name:
            if current.kind not in ("top", "contact"):
                sections.append(DraftSection("top"))
        elif current.title and not current.lines and _continues_title(current.title, line):
            current.title = join_lines(current.title, line)
            current.kind = guess_kind(current.title.text) or current.kind
            continue
        elif kind := finder.kind_at(index, current):
            sections.append(DraftSection(kind, line))
            continue
        elif kind := finder.inline_kind(index, current):
            sections.append(DraftSection(kind))
        elif _opens_column(line, current):
            sections.append(DraftSection("top"))
        sections[-1].lines.append(line)
    return sections


def _continues_title(title: SourceLine, line: SourceLine) -> bool:
    """Whether the line is the rest of the title, or the English that often follows Chinese."""
    if line.marker or not _could_be_title(line) or field_hints(line.text):
        return False
    if has_chinese(line.text) != has_chinese(title.text):
        return guess_kind(line.text) in ("vague", guess_kind(title.text))
    is_close = line.wraps and line.space_above < line.style.size / 2
    is_whole = title_kind(title.text) and not title_kind(f"{title.text} {line.text}")
    return (
        is_close
        and not is_whole
        and style_of(line) == style_of(title)
        and line.style.size > DEFAULT_SIZE
    )


def _opens_column(line: SourceLine, current: DraftSection) -> bool:
    """Text that stands higher than the last title, in another column, is not under it."""
    title = current.title
    if not title or current.kind in KINDS_WITH_ENTRIES or line.marker:
        return False
    return line.column != title.column and line.page == title.page and line.bottom < title.top


class _TitleFinder:
    def __init__(self, lines: Sequence[SourceLine]) -> None:
        self._lines = lines
        self._body = body_style(lines)
        self._styles = [_TitleStyle.of(line) for line in lines]
        self._known = {i: kind for i in range(len(lines)) if (kind := _known_kind(lines, i))}
        self._uses = Counter(key_of(lines[index].text) for index in self._known)
        self._repeats = self._repeated_within_a_section()
        self._are_bulleted = any(
            lines[index].marker for index, kind in self._known.items() if kind in MAIN_KINDS
        )
        self._usual = self._usual_style()
        self._titled = {kind for index, kind in self._known.items() if self._is_usual(index)}
        self._usual_space = median([lines[index].space_above for index in self._known] or [0])
        self._distinct: dict[_TitleStyle, bool] = {}

    def kind_at(self, index: int, current: DraftSection) -> str | None:
        line = self._lines[index]
        if kind := self._known.get(index):
            return kind if self._is_known_title(index, current) else None
        is_caption = not index and line.text in keywords("document_titles")
        if is_caption or not _could_be_title(line) or index + 1 == len(self._lines):
            return None
        is_title = self._is_unknown_title(index, current)
        return (guess_kind(line.text) or "other") if is_title else None

    def inline_kind(self, index: int, current: DraftSection) -> str | None:
        """A line such as "Skills: Python, Go" opens a section, if there is no titled one."""
        line = self._lines[index]
        label = _inline_label(line)
        kind = title_kind(label) if label else None
        if kind in (None, "contact", "other", current.kind, *self._titled):
            return None
        if split_label(line.text, "entry")[0] in ("degree", "organization"):
            return None
        if label.isupper():
            return kind if current.kind != "skills" else None
        if not current.title:
            return kind if kind != "work" else None
        if (current.kind, kind) == ("work", "skills"):
            return kind if self._stands_after_jobs(index) else None
        return kind if _INLINE_AFTER.get(current.kind) == kind else None

    def _stands_after_jobs(self, index: int) -> bool:
        """Whether a "Skills:" line is a section. A job's own is close under it, or recurs."""
        lines = self._lines
        if not self._is_spaced_like_a_title(index) or self._is_spaced_like_a_title(index - 1):
            return False
        start = max((at for at in self._known if at < index), default=0)
        end = min((at for at in self._known if at > index), default=len(lines))
        labels = filter(None, map(_inline_label, lines[start:index]))
        is_last = all(map(_inline_label, lines[index:end]))
        return is_last and "skills" not in map(title_kind, labels)

    def _repeated_within_a_section(self) -> set[int]:
        """The lines whose title recurs before the next title of work or education."""
        indices: dict[tuple[int, str], list[int]] = {}
        section = 0
        for index, kind in self._known.items():
            section += kind in MAIN_KINDS
            indices.setdefault((section, key_of(self._lines[index].text)), []).append(index)
        return {index for same in indices.values() if len(same) > 1 for index in same}

    def _prominence(self, style: _TitleStyle) -> float:
        return style.line_style.prominence(self._body) + style.capitals + style.ruled

    def _usual_style(self) -> _TitleStyle | None:
        """The style of most titles. Work and education count most, and each kind counts once."""
        kinds: dict[_TitleStyle, set[str]] = {}
        for index, kind in self._known.items():
            style = self._styles[index]
            kinds.setdefault(next(filter(style.matches, kinds), style), set()).add(kind)

        def votes(style: _TitleStyle) -> float:
            main = kinds[style].intersection(MAIN_KINDS)
            return len(kinds[style]) + 2 * len(main) + self._prominence(style)

        return max(kinds, key=votes, default=None)

    def _is_usual(self, index: int) -> bool:
        return self._usual is not None and self._usual.matches(self._styles[index])

    def _is_known_title(self, index: int, current: DraftSection) -> bool:
        """The words of a title may also be a label in a job, or head a part of a section."""
        line, style, kind = self._lines[index], self._styles[index], self._known[index]
        prominence = self._prominence(style)
        is_repeated = self._uses[key_of(line.text)] > 1
        is_label = current.kind in KINDS_WITH_ENTRIES and bool(split_label(line.text, "entry")[0])
        if line.marker and prominence < 1 and not (self._are_bulleted and self._is_usual(index)):
            return False
        if self._is_usual(index):
            has_colon = _has_colon(line) and not (current.title and _has_colon(current.title))
            recurs = index in self._repeats or (has_colon and (is_repeated or kind != "skills"))
            is_subtitle = has_colon and kind == current.kind
            return prominence > 1 or not (is_subtitle or (is_label and recurs))
        is_first = kind not in self._titled and not is_repeated
        if not current.title or current.title.column != line.column:
            return prominence > 0 or is_first
        if kind == current.kind and line.heading_level > current.title.heading_level > 0:
            return False
        lead = self._prominence(_TitleStyle.of(current.title)) - prominence
        is_part = current.kind == "skills" and kind in ("skills", "languages")
        if is_part and lead > -_SAME_RANK and not _TitleStyle.of(current.title).matches(style):
            return False
        if lead < _SAME_RANK and prominence > 0:
            return not (is_label and is_repeated)
        if kind in MAIN_KINDS:
            return is_first
        stands_out = prominence >= 2 or (prominence > 0 and (line.ruled or not is_label))
        return is_first and stands_out and current.kind != "skills" and bool(current.lines)

    def _is_unknown_title(self, index: int, current: DraftSection) -> bool:
        line, style = self._lines[index], self._styles[index]
        prominence, guess = self._prominence(style), guess_kind(line.text)
        if field_hints(line.text) and not (guess and prominence >= 2 and self._is_usual(index)):
            return False
        if current.title and not current.lines:
            return False
        if current.title and 0 < line.heading_level < current.title.heading_level:
            return True
        like_last = current.title is not None and _TitleStyle.of(current.title).matches(style)
        if not (self._is_usual(index) or like_last):
            usual = self._prominence(self._usual) if self._usual else 0
            return bool(guess) and prominence >= max(1, usual)
        if guess:
            return prominence >= 1 or self._is_plain_title(index, guess, current)
        if prominence < 1 or not self._is_distinct(style):
            return False
        if current.kind == "top":
            below = self._lines[index + 1 : index + 3]
            return len(current.lines) > 2 or any(locate_period(each.text) for each in below)
        if prominence >= 2:
            return True
        return self._is_spaced_like_a_title(index) and not self._opens_entry(index, current)

    def _is_plain_title(self, index: int, kind: str, current: DraftSection) -> bool:
        """A title in the body's style needs a title's wording, and space above or dates below."""
        text, below = self._lines[index].text, self._lines[index + 1 : index + 4]
        if is_prose(text) or (kind == current.kind and kind != "work"):
            return False
        if current.kind == "education" and "degree" in field_hints(below[0].text):
            return False
        if self._is_spaced_like_a_title(index):
            return True
        ends_as_a_title = title_kind(text.split()[-1]) in (kind, "work") and _is_capitalised(text)
        if self._usual_space or not ends_as_a_title:
            return False
        if kind in KINDS_WITH_ENTRIES:
            return any(locate_period(line.text) for line in below)
        return len(title_parts(text)) > 1 and bool(title_kind(title_parts(text)[0]))

    def _is_distinct(self, style: _TitleStyle) -> bool:
        """Whether mostly titles have this style. If entries have it too, it proves nothing."""
        if style not in self._distinct:
            first = min(self._known, default=0)
            pairs = zip(self._lines[first:], self._styles[first:], strict=True)
            guesses = [guess_kind(line.text) for line, other in pairs if other.matches(style)]
            unknown = guesses.count(None)
            self._distinct[style] = unknown <= max(2, len(guesses) - unknown)
        return self._distinct[style]

    def _is_spaced_like_a_title(self, index: int) -> bool:
        return self._lines[index].space_above >= max(0.7 * self._usual_space, 1)

    def _opens_entry(self, index: int, current: DraftSection) -> bool:
        """Whether the section's first entry has a line in the same style as this one."""
        return any(_TitleStyle.of(line).matches(self._styles[index]) for line in current.lines[:3])


def _has_colon(line: SourceLine) -> bool:
    return line.text.endswith(COLONS)


def _is_capitalised(text: str) -> bool:
    return all(word[0].isupper() for word in text.split() if len(word) > 3)


def _inline_label(line: SourceLine) -> str:
    match = None if line.marker else _INLINE_TITLE.match(line.text)
    return match[1] if match else ""


def _known_kind(lines: Sequence[SourceLine], index: int) -> str | None:
    """A link is no title, and nor is a word in lower case that only ends a sentence."""
    line, above = lines[index], lines[index - 1].text if index else ""
    is_plain = line.text.isascii() and line.text.islower() and not line.style.bold
    is_close = is_plain and line.space_above < line.style.size / 2
    if line.links or (is_close and not is_title_after_sentence(above, line.text)):
        return None
    return title_kind(line.text)


def _could_be_title(line: SourceLine) -> bool:
    text = line.text
    if _NOT_IN_A_TITLE.search(text) or (line.marker and not line.style.bold):
        return False
    longest = 45 if re.search("[A-Za-z]", text) else 12
    words = sum(len(word) > 2 for word in text.split())
    return 1 < len(key_of(text)) <= longest and words <= 6 and not split_label(text, "entry")[0]
