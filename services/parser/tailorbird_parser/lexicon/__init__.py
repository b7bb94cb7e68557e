"""The parser's words and patterns, from one file in this folder for each language.

A resume may mix languages, so a lookup uses all the files together.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tailorbird_common.language.words import HAN, fold, has_chinese
from tailorbird_common.resume.person_labels import person_labels

_FILES = sorted(Path(__file__).parent.glob("*.toml"))
_WORD = re.compile(r"[a-z]+")


@dataclass(frozen=True)
class WordList:
    """English words, which match whole, and Chinese ones, which match as part of a text."""

    keys: frozenset[str]
    chinese: tuple[str, ...]

    @classmethod
    def parse(cls, listed: str) -> "WordList":
        keys = frozenset(key_of(each) for each in listed.split(","))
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
    return WordList.parse(word_lists("keywords")[name])


@cache
def place_names(name: str) -> WordList:
    return WordList.parse(word_lists("places")[name])


@cache
def section_kinds(table: str) -> dict[str, str]:
    """The kind of section for each of the "titles" or the "title_words"."""
    return _invert(word_lists(table))


@cache
def labels(group: str) -> dict[str, str]:
    """The field that each label of an "entry" or a "person" stands before."""
    return _invert(person_labels() if group == "person" else word_lists("entry_labels"))


def word_lists(table: str) -> dict[str, str]:
    """Each list of a table, with the words of all languages and commas between them."""
    return {name: ",".join(lists) for name, lists in _merged(table).items()}


def regex(name: str) -> str:
    """A group that matches the named pattern of any language, for use in a larger pattern."""
    return f"(?:{'|'.join(_merged('patterns')[name])})".replace("{HAN}", HAN)


@cache
def pattern(name: str, *alternatives: str) -> re.Pattern[str]:
    """Matches the named pattern of any language, or one of the alternatives."""
    return re.compile("|".join((regex(name), *alternatives)))


@cache
def lexicon_of(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


@cache
def _merged(table: str) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for file in _FILES:
        for name, value in lexicon_of(file.stem).get(table, {}).items():
            merged.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    return merged


def _invert(lists: dict[str, str]) -> dict[str, str]:
    return {key: name for name, listed in lists.items() for key in WordList.parse(listed).keys}
