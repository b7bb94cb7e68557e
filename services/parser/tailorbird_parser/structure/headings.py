"""Finding the titles of sections: known ones by their words, and others by looking like those."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.words import has_chinese
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.cues import names_institution, role_likeness, split_label
from tailorbird_parser.structure.lexicon import key_of
from tailorbird_parser.structure.looks import Look, body_look, look_of
from tailorbird_parser.structure.titles import guess_kind, title_kind

_MAIN_KINDS = ("work", "education")
_NOT_IN_A_TITLE = re.compile(r"[@\t|。，]|\d\d|[:：]\s*\S|\.$")
_INLINE_TITLE = re.compile(r"([^:：\t]{2,30})[:：]\s*\S")


@dataclass
class Block:
    """A section before its entries are found. `kind` is a table's name in data/headings.toml."""

    kind: str
    title: SourceLine | None = None
    lines: list[SourceLine] = field(default_factory=list)


class _Dress(NamedTuple):
    """All that sets a title apart, its words aside."""

    look: Look
    capitals: bool
    ruled: bool

    def matches(self, other: "_Dress") -> bool:
        return self.look.matches(other.look) and self[1:] == other[1:]

    def prominence(self, body: Look) -> float:
        return self.look.prominence(body) + self.capitals + self.ruled


def split_at_titles(lines: Sequence[SourceLine], name: SourceLine | None) -> list[Block]:
    """The blocks in order. The first, and any that the name opens, has the kind "top"."""
    finder = _TitleFinder(lines)
    blocks = [Block("top")]
    for index, line in enumerate(lines):
        current = blocks[-1]
        if line is name:
            if current.kind not in ("top", "contact"):
                blocks.append(Block("top"))
        elif kind := finder.kind_at(index, current):
            blocks.append(Block(kind, line))
            continue
        elif kind := finder.inline_kind(line, current):
            blocks.append(Block(kind))
        blocks[-1].lines.append(line)
    return blocks


class _TitleFinder:
    def __init__(self, lines: Sequence[SourceLine]) -> None:
        self._lines = lines
        self._body = body_look(lines)
        self._dresses = [_dress(line) for line in lines]
        self._known = {i: kind for i, line in enumerate(lines) if (kind := _known_kind(line))}
        self._main = self._main_dress()
        self._titled = {self._known[i] for i in self._known if self._is_main(i)}

    def kind_at(self, index: int, current: Block) -> str | None:
        if kind := self._known.get(index):
            return kind if self._is_known_title(index, current) else None
        line = self._lines[index]
        if not _could_be_title(line) or index + 1 == len(self._lines):
            return None
        guess = guess_kind(line.text)
        if self._is_unknown_title(index, guess, current):
            return guess or "other"
        return None

    def inline_kind(self, line: SourceLine, current: Block) -> str | None:
        """A line such as "Skills: Python, Go" opens a section, if there is no titled one."""
        match = None if line.marker else _INLINE_TITLE.match(line.text)
        kind = title_kind(match[1]) if match else None
        if not match or kind in (None, "contact", "other", current.kind) or kind in self._titled:
            return None
        if split_label(line.text, "entry")[0] in ("degree", "organization") or "经验" in match[1]:
            return None
        shouts = match[1].isupper() and current.kind != "skills"
        after_all = kind == "skills" and current.kind == "education"
        return kind if shouts or after_all or (not current.title and kind != "work") else None

    def _main_dress(self) -> _Dress | None:
        """How most titles look. Those of work and education count most."""
        votes: Counter[_Dress] = Counter()
        seen: set[tuple[_Dress, str]] = set()
        for index, kind in self._known.items():
            dress = next(
                (d for d in votes if d.matches(self._dresses[index])), self._dresses[index]
            )
            if (dress, kind) not in seen:
                seen.add((dress, kind))
                votes[dress] += 3 if kind in _MAIN_KINDS else 1
        return max(votes, key=lambda d: votes[d] + d.prominence(self._body), default=None)

    def _is_main(self, index: int) -> bool:
        return self._main is not None and self._main.matches(self._dresses[index])

    def _is_known_title(self, index: int, current: Block) -> bool:
        line, dress, kind = self._lines[index], self._dresses[index], self._known[index]
        assert self._main is not None
        prominence, usual = dress.prominence(self._body), self._main.prominence(self._body)
        is_label = bool(split_label(line.text, "entry")[0]) and kind not in ("skills", "education")
        in_entry = current.kind in ("work", "projects") and is_label
        if self._is_main(index):
            return usual > 1 or not (in_entry and self._is_repeated(index))
        if line.marker and prominence < 1:
            return False
        if prominence >= usual - 0.4 and usual > 0:
            return True
        if current.title and current.title.column == line.column:
            # A lesser title under a greater one is a part of it, as "Languages" is of "Skills".
            if self._dress_of(current.title).prominence(self._body) > prominence + 0.4:
                unmet = kind not in self._titled and not self._is_repeated(index)
                return unmet and (
                    kind in _MAIN_KINDS
                    or (kind == "skills" != current.kind
                    and not in_entry
                    and prominence > 0)
                )
        return prominence > 0 or kind not in self._titled

    def _is_repeated(self, index: int) -> bool:
        key = key_of(self._lines[index].text)
        return sum(key_of(self._lines[other].text) == key for other in self._known) > 1

    def _is_unknown_title(self, index: int, guess: str | None, current: Block) -> bool:
        line, dress = self._lines[index], self._dresses[index]
        prominence = dress.prominence(self._body)
        names_an_entry = role_likeness(line.text) >= 3 or names_institution(line.text)
        if self._main is None:
            return bool(guess) and prominence >= 1 and not names_an_entry
        peers = [i for i, other in enumerate(self._dresses) if other.matches(dress)]
        known = [i for i in peers if i in self._known]
        if not (
            self._is_main(index)
            or (len(known) > 1
            and current.title
            and self._dress_of(current.title).matches(dress))
        ):
            return (
                bool(guess)
                and not names_an_entry
                and prominence >= max(1, self._main.prominence(self._body))
            )
        if (current.title and not current.lines) or (names_an_entry and not guess):
            return False
        # Where entries are dressed like titles, the look alone proves nothing.
        strangers = sum(not guess_kind(self._lines[i].text) for i in peers if i > known[0])
        distinct = prominence >= 1 and strangers <= max(2, len(known) / 2)
        spaced = line.space_above >= 0.7 * min(self._lines[i].space_above for i in known)
        if guess:
            return (
                (not names_an_entry
                and (prominence >= 1 or (spaced and line.space_above > 0)))
                or distinct
            )
        if current.kind == "top":
            return distinct and len(current.lines) > 2
        return distinct and (prominence >= 2 or (spaced and not self._opens_entry(index, current)))

    def _opens_entry(self, index: int, current: Block) -> bool:
        below = self._lines[index + 1 : index + 3]
        return current.kind in _MAIN_KINDS and any(locate_period(line.text) for line in below)

    @staticmethod
    def _dress_of(line: SourceLine) -> _Dress:
        return _dress(line)


def _dress(line: SourceLine) -> _Dress:
    return _Dress(look_of(line), line.text.isupper() and not has_chinese(line.text), line.ruled)


def _known_kind(line: SourceLine) -> str | None:
    if len(line.cells) > 1 and not has_chinese(line.text) and not title_kind(line.text):
        return None
    return title_kind(line.text)


def _could_be_title(line: SourceLine) -> bool:
    text = line.text
    longest = 12 if has_chinese(text) and not re.search("[A-Za-z]", text) else 45
    short = 1 < len(key_of(text)) <= longest and sum(len(w) > 2 for w in text.split()) <= 6
    return short and not _NOT_IN_A_TITLE.search(text) and not (line.marker and not line.style.bold)
