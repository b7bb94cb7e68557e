"""The parser's words and patterns, from one file in this folder for each language."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from tailorbird_common.language.lexicon import LEXICON as SHARED
from tailorbird_common.language.lexicon import Lexicon
from tailorbird_common.language.words import HAN, fold, has_chinese

LEXICON = Lexicon(Path(__file__).parent)
_WORD = re.compile(r"[a-z]+")


@dataclass(frozen=True)
class WordList:
    """English words, which match whole, and Chinese ones, which match as part of a text."""

    keys: frozenset[str]
    chinese: tuple[str, ...]

    @classmethod
    def parse(cls, words: Iterable[str]) -> "WordList":
        keys = frozenset(map(key_of, words))
        return cls(keys, tuple(sorted(filter(has_chinese, keys), key=lambda k: (-len(k), k))))

    def __contains__(self, text: str) -> bool:
        return key_of(text) in self.keys

    def occurs_in(self, text: str) -> bool:
        if not self.keys.isdisjoint(words_of(text)):
            return True
        return not text.isascii() and any(word in text for word in self.chinese)

    def ends(self, text: str) -> bool:
        if key_of(text).endswith(self.chinese):
            return True
        words = words_of(text)
        return bool(words) and words[-1] in self.keys and key_of(text).endswith(words[-1])


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    """What is left without case, spaces and punctuation, so that "S K I L L S:" is "skills"."""
    return pattern("filler", r"[\W_]").sub("", fold(text))


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """The Latin words, folded and with no dots or apostrophes: "B.Sc." is "bsc"."""
    return tuple(_WORD.findall(fold(text).replace(".", "").replace("'", "")))


@cache
def keywords(name: str) -> WordList:
    return WordList.parse(LEXICON.word_lists("keywords")[name])


@cache
def place_names(name: str) -> WordList:
    return WordList.parse(LEXICON.word_lists("places")[name])


@cache
def section_kinds(table: str) -> dict[str, str]:
    """The kind of section for each of the "titles" or the "title_words"."""
    return _invert(LEXICON.word_lists(table))


@cache
def labels(group: str) -> dict[str, str]:
    """The field that each label of an "entry" or a "person" stands before."""
    return _invert((SHARED if group == "person" else LEXICON).word_lists(f"{group}_labels"))


def regex(name: str) -> str:
    return LEXICON.regex(name).replace("{HAN}", HAN)


@cache
def pattern(name: str, *alternatives: str) -> re.Pattern[str]:
    """Matches the named pattern of any language, or one of the alternatives."""
    return re.compile("|".join((regex(name), *alternatives)))


def _invert(lists: dict[str, tuple[str, ...]]) -> dict[str, str]:
    return {key_of(word): name for name, words in lists.items() for word in words}
