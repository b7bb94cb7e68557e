"""Runs the trained network with numpy: three dilated convolutions, then a score for each phrase."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.language.words import Span
from tailorbird_scorer.posting.outline import Clause
from tailorbird_scorer.posting.tagger.features import FeatureReader, Tokens

WEIGHTS = Path(__file__).with_name("weights.npz")
DILATIONS = (1, 2, 4)
_LEAST_SCORE = 0.2
# BLAS spreads a larger product over threads, which at this size costs five times the CPU.
_ROWS_AT_ONCE = 16

Matrix = NDArray[np.float32]


class Opinion(NamedTuple):
    """What the network makes of one clause. The scores run from 0 to 1."""

    # For each of the clause's mentions, how likely it is to be asked for.
    mentions: list[float]
    # The phrases that may be skills, likeliest first.
    phrases: list[tuple[float, Span]]


class Tagger:
    def __init__(self, file: Path) -> None:
        with np.load(file) as stored:
            self._weights: dict[str, Matrix] = dict(stored)
        words, features = (self._weights.pop(name).tobytes() for name in ("words", "features"))
        self._words = _number_lines(words)
        self._reader = FeatureReader(self._words, _number_lines(features))

    def knows(self, word: str) -> bool:
        """Whether it is a common English word, in lower case."""
        return word in self._words or word.removesuffix("s") in self._words

    def judge(self, clauses: Sequence[Clause]) -> list[Opinion]:
        tokens = self._reader.read(clauses)
        is_name, is_within = self._score(tokens).T
        scores = np.sqrt(is_name * is_within)
        opinions, known = [], 0
        for clause in clauses:
            opinions.append(Opinion(is_within[known : known + len(clause.mentions)].tolist(), []))
            known += len(clause.mentions)
        likely = np.flatnonzero(scores >= _LEAST_SCORE)
        for index in likely[np.argsort(-scores[likely], kind="stable")]:
            (number, first), (_, last) = (tokens.places[i] for i in tokens.phrases[index, :2])
            phrase = Span(clauses[number].text[first.start : last.end], first.start, last.end)
            opinions[number].phrases.append((float(scores[index]), phrase))
        return opinions

    def _score(self, tokens: Tokens) -> Matrix:
        """For each phrase, the chances that it is a skill's name, and that it lies in a skill."""
        weights = self._weights
        states = weights["vectors"][tokens.vector_rows] * weights["scale"]
        for column in tokens.features.T:
            states += weights["embed.weight"][column]
        for layer, step in enumerate(DILATIONS):
            margin = np.zeros((step, states.shape[1]), np.float32)
            padded = np.concatenate([margin, states, margin])
            window = np.hstack([padded[: -2 * step], states, padded[2 * step :]])
            states = states + np.maximum(self._apply(f"convolve.{layer}", window), 0)
        as_first, as_last, as_inner = np.split(self._apply("roles", states), 3, axis=1)
        first, last, size = tokens.phrases.T
        totals = as_inner.cumsum(0)
        lengths = (last - first + 1).astype(np.float32)[:, None]
        mean = (totals[last] - totals[first] + as_inner[first]) / lengths
        hidden = as_first[first] + as_last[last] + mean + weights["sizes.weight"][size]
        logits = self._apply("decide", np.maximum(hidden, 0))
        # The logistic function, in a form that cannot overflow.
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)

    def _apply(self, layer: str, inputs: Matrix) -> Matrix:
        weight, (count, width) = self._weights[f"{layer}.weight"], inputs.shape
        filler = np.zeros((-count % _ROWS_AT_ONCE, width), np.float32)
        blocks = np.concatenate([inputs, filler]).reshape(-1, _ROWS_AT_ONCE, width)
        products = blocks @ np.ascontiguousarray(weight.T)
        outputs: Matrix = products.reshape(-1, len(weight))[:count]
        return outputs + self._weights[f"{layer}.bias"]


@cache
def load_tagger() -> Tagger:
    return Tagger(WEIGHTS)


def _number_lines(data: bytes) -> dict[str, int]:
    return {line: row for row, line in enumerate(data.decode().split("\n"), start=1)}
