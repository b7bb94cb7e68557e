"""Measures how many of each key point's words an answer has, whatever it says with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from tailorbird_interviewer.grading.likeness import Grid, compare_words, find_new_words
from tailorbird_interviewer.grading.parsed_text import ParsedText

# Words that the question supplied count for little.
_GIVEN_AWAY = 0.05
# A word serves the point that it supports best, or nearly so, and counts little for any other.
_NEARLY_BEST, _BORROWED = 0.9, 0.35
_NEAR_CLAUSES = 2
_PLACES_TRIED = 6
_STEEPNESS, _GROWTH_WITH_LENGTH = 1.25, 0.65
_ORDER_ACROSS_LANGUAGES = 0.9
# Distinctness counts only close matches, and little of a word that another point also has.
_DOUBTFUL, _SURE, _SHARED = 0.25, 0.75, 0.2
_ENOUGH_WORDS, _ENOUGH_SHARE = 2.5, 0.4


class Features(NamedTuple):
    """What a point's word score is made of, each from 0 to 1."""

    coverage: float  # How much of the point is said. The first few words count most.
    order: float  # How much of it is said in its own order.
    focus: float  # How much of what is said there belongs to the key points.


class Overlap(NamedTuple):
    """`distinctness`, from 0 to 1, is how surely the answer has words that only this point has."""

    features: Features
    distinctness: float


class _Match:
    """A point's words against an answer's."""

    def __init__(self, question: ParsedText, point: ParsedText, answer: ParsedText) -> None:
        self.point, self.answer = point, answer
        self.weights = _own_weights(point, question)
        # Where the question holds the whole point, as in "A or B?", its words must count.
        self.scale = min(1, self.weights.max())
        self.weights /= self.scale
        ours, theirs = ([word.stem for word in each.tokens] for each in (point, answer))
        self.order: float = LCSseq.similarity(ours, theirs) / len(ours)
        self.grid = compare_words(point, answer)
        self.support = self.grid.max(0) * self._amount(self.grid) / np.sqrt(self.weights.sum())

    def features(self, shares: Grid, relevance: Grid, answer_weights: Grid) -> Features:
        said, whole = self._amount(self.grid * shares), self.weights.sum()
        clauses = np.array([word.clause for word in self.answer.words])
        windows = (
            np.abs(clauses - at) <= _NEAR_CLAUSES for at in self._likeliest(clauses, self.grid)
        )
        near = answer_weights * max(windows, key=lambda window: self._amount(self.grid * window))
        # Order cannot be compared across languages, so the share that is said stands in for it.
        foreign = np.not_equal.outer(self.point.is_chinese, self.answer.is_chinese).mean()
        return Features(
            coverage=float(1 - np.exp(-_STEEPNESS * said / whole**_GROWTH_WITH_LENGTH)),
            order=max(self.order, float(_ORDER_ACROSS_LANGUAGES * foreign * said / whole)),
            focus=float(np.sqrt(near @ relevance / max(near.sum(), self.scale))),
        )

    def distinctness(self, shares: Grid, shared_stems: set[str]) -> float:
        is_shared = np.array([word.stem in shared_stems for word in self.point.words])
        weights = self.weights * np.where(is_shared, _SHARED, 1)
        sure = np.interp(self.grid, [_DOUBTFUL, _SURE], [0, 1]) * shares
        enough = min(_ENOUGH_WORDS, _ENOUGH_SHARE * weights.sum())
        return float(min(1, weights @ sure.max(1) / enough))

    def _likeliest(self, places: Grid, grid: Grid) -> list[int]:
        """The few clauses that are worth a close look, however long the answer."""
        amounts = np.bincount(places, self.weights @ grid)
        return sorted(np.unique(places).tolist(), key=lambda at: -amounts[at])[:_PLACES_TRIED]

    def _amount(self, grid: Grid) -> float:
        return float(self.weights @ grid.max(1))


def measure_overlap(
    question: ParsedText, points: Sequence[ParsedText], answer: ParsedText
) -> Iterator[Overlap]:
    matches = [_Match(question, point, answer) for point in points]
    best_support = np.max([match.support for match in matches], axis=0)
    relevance = np.vstack([match.grid for match in matches]).max(0)
    answer_weights = _own_weights(answer, question)
    uses = Counter(stem for point in points for stem in {word.stem for word in point.words})
    shared_stems = {stem for stem, count in uses.items() if count > 1}
    # A lone point cannot be mistaken for another.
    strictness = 1 if len(points) > 1 else 0.5
    for match in matches:
        shares = np.where(match.support >= _NEARLY_BEST * best_support, 1, _BORROWED)
        yield Overlap(
            match.features(shares, relevance, answer_weights),
            match.distinctness(shares, shared_stems) ** strictness,
        )


def _own_weights(text: ParsedText, question: ParsedText) -> Grid:
    """The weights of a text's words, less for the question's. A repeated word counts once."""
    is_new = find_new_words(question, text)
    uses = Counter(word.stem for word in text.words)
    repeats = np.array([uses[word.stem] for word in text.words])
    return np.asarray(text.weights * np.where(is_new, 1, _GIVEN_AWAY) / repeats)
