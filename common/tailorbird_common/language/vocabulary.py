"""The one vocabulary of skills, tools, licences and the like. Its data is in `terms/`."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tailorbird_common.caching import cached_property, text_cache
from tailorbird_common.language.everyday_words import is_list_gap, is_meant_as_name
from tailorbird_common.language.words import (
    fold,
    has_chinese,
    is_word_edge,
    read_data_lines,
    split_words,
    unify_spelling,
)
from tailorbird_common.language.writing import writing

_EVERYDAY_MARK = "?"
# A name may take a plural or a version ("APIs", "Python3"), but may not run on ("C" in "C++").
_NAME_END = re.compile(r"(?P<ending>e?s|\d{1,2})??(?![a-z0-9#]|\+\+|&[a-z]\b)")
_NAME_START = re.compile(r"(?<![a-z0-9])(?<!\b[a-z]&)")
_CHINESE_CONTEXT = 6


class TermKind(StrEnum):
    """What a term names."""

    SKILL = "skill"  # A practice or a field of knowledge: payroll, wound care.
    TOOL = "tool"  # A named product, standard or programming language: Excel, GAAP.
    SOFT_SKILL = "soft_skill"
    LICENCE = "licence"
    LANGUAGE = "language"
    DEGREE = "degree"
    MAJOR = "major"  # A field of study that is not also a skill.


class Term(NamedTuple):
    """One thing under all its names. `name` is the usual one, and is unique."""

    name: str
    names: tuple[str, ...]
    kind: TermKind
    trade: str
    implies: tuple[str, ...]

    def names_in(self, language: str) -> tuple[str, ...]:
        return tuple(name for name in self.names if has_chinese(name) == writing(language).is_han)

    def name_in(self, language: str) -> str:
        """The usual name in that language; a tool has the same one in all."""
        if self.kind is TermKind.TOOL and writing(language).is_han:
            return self.name
        return next(iter(self.names_in(language)), self.name)


class Mention(NamedTuple):
    """A term in a text: `words` is `text[start:end]`."""

    term: Term
    words: str
    start: int
    end: int


class _Name(NamedTuple):
    term: Term
    spelling: str
    is_everyday: bool


class Vocabulary:
    """Finds terms in text, and knows which imply which."""

    def __init__(self, files: Iterable[Path]) -> None:
        from ahocorasick_rs import AhoCorasick, Implementation

        self._by_key = {key: name for file in files for key, name in _read_names(file)}
        self._names = list(self._by_key.values())
        self._automaton = AhoCorasick(self._by_key, implementation=Implementation.NoncontiguousNFA)
        self._implied: dict[str, frozenset[Term]] = {}
        self._mentions = text_cache(2_000)(self._find_mentions)

    @property
    def terms(self) -> list[Term]:
        return list({name.term.name: name.term for name in self._names}.values())

    def lookup(self, name: str) -> Term | None:
        """The term with this name or alias, in any case, even if it is an everyday word."""
        key = comparable(" ".join(name.split()))
        # The capital that ends a short acronym is no plural: BAS is not BA.
        singular = key if name.isupper() and len(key) <= len("BAS") else key.removesuffix("s")
        found = self._by_key.get(key) or self._by_key.get(singular)
        return found.term if found else None

    def is_everyday_word(self, name: str) -> bool:
        """Whether this name, like "Go" or "Excel", also has an ordinary meaning."""
        found = self._by_key.get(comparable(name))
        return found is not None and found.is_everyday

    def is_common_word(self, word: str) -> bool:
        """Whether some name has it in lower case, which shows that it is no proper name."""
        return word.lower() in self._lower_case_words

    @cached_property
    def _lower_case_words(self) -> set[str]:
        skills = (name for name in self._names if name.term.kind is not TermKind.TOOL)
        return {word for name in skills for word in name.spelling.split() if word.islower()}

    def implied_by(self, term: Term) -> frozenset[Term]:
        """All that follows from `term`, however indirectly, but not `term` itself."""
        if term.name not in self._implied:
            direct = {self._by_key[comparable(name)].term for name in term.implies}
            self._implied[term.name] = frozenset(direct).union(*map(self.implied_by, direct))
        return self._implied[term.name]

    def find(self, text: str) -> list[Mention]:
        """The terms that `text` names, in order. Of two that overlap, the first and longest."""
        return list(self._mentions(text))

    def _find_mentions(self, text: str) -> list[Mention]:
        found = list(self._longest_matches(text))
        sure = [
            not name.is_everyday or is_meant_as_name(name.spelling, text, at.start, at.end)
            for name, at in found
        ]
        mentions = [mention for _, mention in found]
        # A doubtful word listed beside a sure tool is a name too: "python, go and rust".
        pairs = [(index, index + 1) for index in range(len(found) - 1)]
        for left, right in pairs + pairs[::-1]:
            if sure[left] != sure[right] and _are_listed(text, mentions[left], mentions[right]):
                sure[left] = sure[right] = True
        return [mention for mention, is_sure in zip(mentions, sure, strict=True) if is_sure]

    def _longest_matches(self, text: str) -> Iterator[tuple[_Name, Mention]]:
        keyed = comparable(text)
        matches = [
            match
            for match in self._automaton.find_matches_as_indexes(keyed, overlapping=True)
            if is_word_edge(keyed, match[1])
        ]
        reached = 0
        for index, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if start < reached:
                continue
            name = self._names[index]
            if whole_end := _end_of_whole_name(name, keyed, start, end):
                reached = whole_end
                yield name, Mention(name.term, text[start:reached], start, reached)


@cache
def load_vocabulary() -> Vocabulary:
    return Vocabulary(sorted(Path(__file__).with_name("terms").glob("*.txt")))


def comparable(text: str) -> str:
    """The form in which names are compared. It has the same length as `text`."""
    return unify_spelling(fold(text)).replace("-", " ")


def _read_names(file: Path) -> Iterator[tuple[str, _Name]]:
    """Read lines of `name | alias | everyday word? > implied | implied` under `[kind]`."""
    kind, trade = TermKind.SKILL, file.stem
    for line in read_data_lines(file):
        if line.startswith("["):
            kind = TermKind(line.strip("[]"))
            continue
        written, _, implied = line.partition(" > ")
        plain = written.replace(_EVERYDAY_MARK, "")
        names = tuple(plain.split(" | "))
        term = Term(names[0], names, kind, trade, tuple(implied.split(" | ")) if implied else ())
        keys = comparable(plain).split(" | ")
        for key, name, marked in zip(keys, names, written.split(" | "), strict=True):
            yield key, _Name(term, name, name != marked)


def _end_of_whole_name(name: _Name, keyed: str, start: int, end: int) -> int | None:
    """Where the name ends with its plural or version, or None if it is part of another word."""
    if keyed[start].isascii() and keyed[start] != "." and not _NAME_START.match(keyed, start):
        return None
    if not keyed[end - 1].isascii():
        return None if _straddles_chinese_words(keyed, start, end) else end
    tail = _NAME_END.match(keyed, end)
    if not tail or (tail["ending"] and (name.is_everyday or end - start <= len("RN"))):
        return None
    return tail.end()


def _straddles_chinese_words(text: str, start: int, end: int) -> bool:
    """Whether its first or last character belongs to another word: 社会计划, 公司法律顾问."""
    offset = max(0, start - _CHINESE_CONTEXT)
    start, end = start - offset, end - offset
    return any(
        word.start < start == word.end - 1 or word.start + 1 == end < word.end
        for word in split_words(text[offset : offset + end + _CHINESE_CONTEXT])
    )


def _are_listed(text: str, left: Mention, right: Mention) -> bool:
    return left.term.kind is right.term.kind and is_list_gap(text[left.end : right.start])
