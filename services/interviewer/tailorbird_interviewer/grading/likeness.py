"""How nearly each word of one text says what each word of another says."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from tailorbird_common.language.encoder import Vector, normalize
from tailorbird_interviewer.grading.lexicon import opposites
from tailorbird_interviewer.grading.parsed_text import ParsedText

Grid = NDArray[Any]
"""A number or a truth for each word, or for each pair of words."""

SAME_WORD = 0.85
# Shares of a text's words.
ANY, RELATED, SOME, MOST, NEARLY_ALL = 0.1, 0.2, 0.35, 0.55, 0.8
_LISTED = 0.9
# The cosine at which words begin to be related: both English, one of each, both Chinese.
_UNRELATED = np.array([0.33, 0.28, 0.5])
_FROM_UNRELATED_TO_SAME = 0.5
_MISSPELT, _SHORTEST_MISSPELT = 0.82, 5


def compare_words(rows: ParsedText, columns: ParsedText) -> Grid:
    """From 0 to 1 for each pair: by stem, listed meaning, spelling or word vector."""
    if not (rows.words and columns.words):
        return np.zeros((len(rows.words), len(columns.words)))
    unrelated = _UNRELATED[np.add.outer(rows.is_chinese, columns.is_chinese, dtype=int)]
    closeness = (rows.vectors @ columns.vectors.T - unrelated) / _FROM_UNRELATED_TO_SAME
    grid: Grid = np.maximum(closeness.clip(0, 1), _spelling(rows, columns))
    # All numbers look alike, and only the same one will do.
    grid[np.outer(rows.is_number, columns.is_number)] = 0
    holders = defaultdict[str, list[int]](list)
    for column, word in enumerate(columns.words):
        for meaning in word.meanings:
            holders[meaning].append(column)
    for row, word in zip(grid, rows.words, strict=True):
        if opposed := [at for each in opposites(word.meanings) for at in holders[each]]:
            row[opposed] = 0
        if alike := [at for each in word.meanings for at in holders[each]]:
            row[alike] = np.maximum(row[alike], _LISTED)
            row[holders[word.stem]] = 1
    return grid


def share_said(point: ParsedText, text: str) -> float:
    """From 0 to 1: how many of the point's words the text has."""
    said = compare_words(point, ParsedText(text)).max(1, initial=0)
    return float(point.weights @ said / point.weights.sum()) if point.words else 0


def rank_sentences(point: ParsedText, reply: ParsedText) -> list[tuple[float, int]]:
    """Each sentence's share of the point's words, with its place, the highest first."""
    grid, places = compare_words(point, reply), np.array([word.sentence for word in reply.words])
    weights = point.weights / (point.weights.sum() or 1)
    shares = ((float(weights @ grid[:, places == at].max(1)), int(at)) for at in np.unique(places))
    return sorted(shares, key=lambda each: -each[0])


def find_new_words(given: ParsedText, text: ParsedText) -> Grid:
    """For each word of the text, whether `given` lacks it."""
    return np.asarray(compare_words(text, given).max(1, initial=0) < SAME_WORD)


def topicality(topic: Sequence[ParsedText], answer: ParsedText) -> float:
    """The cosine between all that the texts speak of and all that the answer does."""
    return float(_gist(topic) @ _gist([answer]))


def _gist(texts: Sequence[ParsedText]) -> Vector:
    weighted = [each.weights[:, None] * each.vectors for each in texts if each.words]
    return normalize(np.vstack(weighted).sum(0, dtype=np.float32))


def _spelling(rows: ParsedText, columns: ParsedText) -> Grid:
    """Long English words match through a slip, and Chinese ones by the characters they share."""
    texts, others = ([word.text for word in each.words] for each in (rows, columns))
    ratios = process.cdist(texts, others, scorer=fuzz.ratio).astype(float) / 100
    is_long = np.array([[len(text) >= _SHORTEST_MISSPELT and text.isalpha()] for text in texts])
    slips = ratios * (is_long & (ratios >= _MISSPELT))
    return np.asarray(np.where(rows.is_chinese[:, None], ratios**1.5, slips))
