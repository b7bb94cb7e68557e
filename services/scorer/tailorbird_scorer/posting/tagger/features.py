"""Turns a posting's clauses into the numbers that the network reads, in training and in use."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.language.words import Span, fold, has_chinese, is_stop_word
from tailorbird_scorer.posting.cues import phrases_of
from tailorbird_scorer.posting.finding import is_vague_word
from tailorbird_scorer.posting.outline import Clause

LONGEST_PHRASE = 5
FEATURE_COLUMNS = ("term", "shape", "word", "suffix", "gap", "purpose", "size")
_WORD_COLUMNS = ("vector", "shape", "word", "suffix", "may_be_edge", "may_be_inside", "is_telling")
_GAP_COLUMNS = ("gap", "may_be_spanned", "is_hyphen")
_COLUMNS = ("term", *_WORD_COLUMNS, *_GAP_COLUMNS, "purpose", "size")
# Between clauses, so that one's last word does not seem to stand beside the next one's first.
_PADDING = 2
_JOINING_GAPS = ("", "-", "/", "&")
_SHAPES = ((re.compile("[A-Z]+"), "X"), (re.compile("[a-z]+"), "x"), (re.compile(r"\d+"), "9"))

Indexes = NDArray[np.intp]


class Tokens(NamedTuple):
    """A posting's words, end to end. `places` gives each one's clause and its span in it."""

    places: list[tuple[int, Span]]
    vector_rows: Indexes
    features: Indexes
    # A row for each phrase that could be a skill: first token, last token, and its size's class.
    phrases: Indexes


class FeatureReader:
    """Row 0 of either table stands for what it does not know."""

    def __init__(self, vector_rows: Mapping[str, int], feature_rows: Mapping[str, int]) -> None:
        self._vector_rows = vector_rows
        self._feature_rows = feature_rows
        self._read_gap = lru_cache(maxsize=1000)(self._describe_gap)
        self._read_word = lru_cache(maxsize=50_000)(self._describe_word)

    def read(self, clauses: Sequence[Clause]) -> Tokens:
        places: list[tuple[int, Span]] = []
        rows: list[tuple[int, ...]] = []
        known: list[tuple[int, int]] = []
        for number, clause in enumerate(clauses):
            first = len(rows)
            terms = self._mark_terms(clause, first, known)
            purpose = self._row(f"purpose {clause.purpose} under {clause.section}")
            size = self._row(
                f"size {len(clause.words).bit_length()} {min(len(clause.mentions), 3)}"
            )
            end = 0
            for word, term in zip(clause.words, terms, strict=True):
                gap = self._read_gap(clause.text[end : word.start] if end else "^")
                rows.append((term, *self._read_word(word.text), *gap, purpose, size))
                end = word.end
            places += [(number, word) for word in clause.words]
            places += [(number, Span("", 0, 0))] * _PADDING
            rows += [(0,) * len(_COLUMNS)] * _PADDING
        table = np.array(rows, np.intp).reshape(-1, len(_COLUMNS)).T
        columns = dict(zip(_COLUMNS, table, strict=True))
        features = np.stack([columns[name] for name in FEATURE_COLUMNS], axis=1)
        return Tokens(places, columns["vector"], features, _list_phrases(columns, known))

    def _row(self, feature: str) -> int:
        return self._feature_rows.get(feature, 0)

    def _mark_terms(self, clause: Clause, first: int, known: list[tuple[int, int]]) -> list[int]:
        """The vocabulary's opinion of each word. Adds the tokens of each mention to `known`."""
        rows = [self._row("term none")] * len(clause.words)
        for mention in clause.mentions:
            inside = [
                index
                for index, word in enumerate(clause.words)
                if word.start < mention.end and mention.start < word.end
            ]
            for index in inside:
                rows[index] = self._row(f"term {mention.term.kind} {index == inside[0]}")
            known.append((first + inside[0], first + inside[-1]))
        return rows

    def _describe_word(self, word: str) -> tuple[int, ...]:
        folded, shape = fold(word), word
        for pattern, letter in _SHAPES:
            shape = pattern.sub(letter, shape)
        vector = self._vector_rows.get(folded, 0)
        is_framing = is_stop_word(word) or folded in phrases_of("words", "framing")
        may_be_edge = not is_framing and not has_chinese(word)
        return (
            vector,
            self._row(f"shape {shape[:4]} {word.isupper()} {bool(vector)} {is_vague_word(word)}"),
            self._row(f"word {folded}"),
            self._row(f"suffix {folded[-3:]}"),
            may_be_edge,
            may_be_edge or folded == "of",
            not is_vague_word(word) and not word[0].isdigit(),
        )

    def _describe_gap(self, gap: str) -> tuple[int, bool, bool]:
        mark = gap.strip()
        # The training postings have lost their commas, so the network is shown none.
        return self._row(f"gap {mark.strip(', ')[:1]}"), mark in _JOINING_GAPS, gap == "-"


def _list_phrases(columns: Mapping[str, Indexes], known: list[tuple[int, int]]) -> Indexes:
    """The vocabulary's mentions, then each short run of words that holds a telling one."""
    found = [np.array([(*tokens, LONGEST_PHRASE) for tokens in known], np.intp).reshape(-1, 3)]
    edge, tied, telling = columns["may_be_edge"], columns["is_hyphen"], columns["is_telling"]
    joins = columns["may_be_inside"] & columns["may_be_spanned"]
    ends_phrase = edge & ~np.roll(tied, -1)
    firsts = np.flatnonzero(edge & ~tied)
    tells = np.zeros_like(firsts)
    for extra in range(LONGEST_PHRASE):
        if extra:
            goes_on = joins[firsts + extra] > 0
            firsts, tells = firsts[goes_on], tells[goes_on]
        tells = tells | telling[firsts + extra]
        whole = firsts[(ends_phrase[firsts + extra] & tells) > 0]
        found.append(np.stack([whole, whole + extra, np.full_like(whole, extra)], axis=1))
    return np.concatenate(found)
