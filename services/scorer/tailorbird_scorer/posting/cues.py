"""Finds the phrases of `cues.toml` in a text, all in one pass."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from tailorbird_common.language.vocabulary import comparable
from tailorbird_common.language.words import is_word_edge

_WORD_LISTS = "words"


class Cue(NamedTuple):
    """A phrase from the list `name` of the table `table`, and where it stands."""

    table: str
    name: str
    start: int
    end: int


class Cues:
    """The cues of one text. Each answer is in the order in which the phrases end."""

    def __init__(self, cues: Iterable[Cue]) -> None:
        self._lists: dict[tuple[str, str], list[Cue]] = {}
        for cue in cues:
            self._lists.setdefault((cue.table, ""), []).append(cue)
            self._lists.setdefault((cue.table, cue.name), []).append(cue)

    def of(self, table: str, name: str = "") -> Sequence[Cue]:
        return self._lists.get((table, name), ())

    def has(self, table: str, name: str = "") -> bool:
        return (table, name) in self._lists


def find_cues(text: str) -> Cues:
    automaton, lists = _load_phrases()
    keyed = comparable(text)
    matches = automaton.find_matches_as_indexes(keyed, overlapping=True)
    return Cues(
        Cue(*lists[index], start, end)
        for index, start, end in matches
        if is_word_edge(keyed, start) and is_word_edge(keyed, end)
    )


def longest(cues: Iterable[Cue]) -> list[Cue]:
    """Drop each cue that overlaps an earlier one: "required" inside "not required"."""
    kept: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: (cue.start, -cue.end)):
        if not kept or cue.start >= kept[-1].end:
            kept.append(cue)
    return kept


def lists_of(table: str) -> list[str]:
    """The names of a table's lists, in the order written."""
    return list(_load_tables()[table])


@cache
def phrases_of(table: str, name: str) -> frozenset[str]:
    """One list of `cues.toml`, as written."""
    return frozenset(re.split(r",\s+", _load_tables()[table][name].strip()))


@cache
def _load_tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


@cache
def _load_phrases() -> tuple[AhoCorasick, list[tuple[str, str]]]:
    phrases = [
        (comparable(phrase), (table, name))
        for table, lists in _load_tables().items()
        if table != _WORD_LISTS
        for name in lists
        for phrase in sorted(phrases_of(table, name))
    ]
    return AhoCorasick([phrase for phrase, _ in phrases]), [owner for _, owner in phrases]
