"""The grader's word lists, from the files in `data/`."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from tailorbird_common.data_files import read_toml
from tailorbird_common.language.words import fold, read_data_lines, split_words, stem

DATA = Path(__file__).with_name("data")
_OPENING_NO = re.compile("^(?:no|不)[,，]")


def phrase_key(phrase: str) -> str:
    """The stems run together, so that hyphens and the cutting of Chinese do not matter."""
    return "".join(stem(word.text) for word in split_words(phrase))


@cache
def load_stems(name: str) -> frozenset[str]:
    """The stems of the words in `data/<name>.txt`."""
    lines = read_data_lines(DATA / f"{name}.txt")
    return frozenset(stem(word) for line in lines for word in line.split())


@cache
def load_meanings() -> dict[str, frozenset[str]]:
    """For each listed phrase's key, its meanings. "+7" and "-7" are the two sides of line 7."""
    meanings = defaultdict[str, set[str]](set)
    for number, line in enumerate(read_data_lines(DATA / "meanings.txt")):
        for sign, side in zip("+-", line.split(" <> "), strict=False):
            for phrase in side.split(", "):
                meanings[phrase_key(phrase)].add(f"{sign}{number}")
    return {key: frozenset(found) for key, found in meanings.items()}


def opposites(meanings: frozenset[str]) -> frozenset[str]:
    flipped = {"+": "-", "-": "+"}
    return frozenset(flipped[each[0]] + each[1:] for each in meanings if each[0] in flipped)


@cache
def cue(name: str) -> re.Pattern[str]:
    """Finds, in folded text, any phrase under this name in `data/cues.toml`."""
    phrases = [phrase for line in _cue_lines()[name] for phrase in line.split(", ")]
    choices = "|".join(map(_phrase_pattern, sorted(phrases, key=len, reverse=True)))
    return re.compile(f"(?:(?<![a-z])|(?![a-z]))(?:{choices})")


def has_denial(text: str) -> bool:
    """An opening "No," answers a question, and does not deny what follows it."""
    return cue("denial").search(_OPENING_NO.sub("", fold(text))) is not None


def _phrase_pattern(phrase: str) -> str:
    if phrase.startswith("="):
        return rf"^\W*{_phrase_pattern(phrase[1:])}\W*$"
    pattern = "[^,.。]{0,20}?".join(map(re.escape, phrase.split("…"))).replace("'", "'?")
    return pattern + "(?![a-z])" * phrase[-1].isascii()


def _cue_lines() -> dict[str, list[str]]:
    return read_toml(DATA / "cues.toml")
