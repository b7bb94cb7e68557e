"""Turning text into the words that the encoder weighs, and likeness into credit."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.caching import text_cache
from tailorbird_common.language.encoder import Encoder, Vector
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import Mention, load_vocabulary
from tailorbird_common.language.words import (
    Span,
    content_stems,
    is_stop_word,
    read_data_lines,
    split_words,
    stem,
)

# A whole document is compared by the words that point to a trade; a line, by nearly all.
DOCUMENT_FOCUS = 2.5
TITLE_FOCUS = 1.0
LINE_FOCUS = 0.5


class Scale(NamedTuple):
    """From the likeness of unrelated texts to that of texts about the very same work.

    Credit comes in steps, since a finer difference is noise and should not move a score.
    """

    unrelated: float
    same: float
    steps: int

    def credits(self, likeness: Vector) -> NDArray[np.float64]:
        shares = (likeness.astype(np.float64) - self.unrelated) / (self.same - self.unrelated)
        steps: NDArray[np.float64] = np.rint(shares.clip(0, 1) * self.steps)
        return steps / self.steps


RESUME_TO_JOB = Scale(0.25, 0.80, steps=20)
ENTRY_TO_JOB = Scale(0.20, 0.60, steps=5)
LINE_TO_REQUIREMENT = Scale(0.3, 0.9, steps=4)
LINE_TO_JOB = Scale(0.05, 0.60, steps=100)


def meaning_of(
    words: Sequence[Span], mentions: Sequence[Mention], encoder: Encoder
) -> frozenset[int]:
    """A text's meaningful words, with each term under its usual name, and all that it implies.

    So "k8s" means just what "Kubernetes" does, and a tool that the encoder never saw has a trade.
    """
    terms = {mention.term for mention in mentions}
    terms = terms.union(*map(load_vocabulary().implied_by, terms))
    named = {index for mention in mentions for index in range(mention.start, mention.end)}
    return frozenset[int]().union(
        *(
            _word_meaning(word, start == 0, encoder)
            for word, start, _ in words
            if start not in named
        ),
        *(_term_meaning(term.name, encoder) for term in terms),
    )


@lru_cache(maxsize=20_000)
def _word_meaning(word: str, opens_line: bool, encoder: Encoder) -> frozenset[int]:
    """ "Sold" means what "sell" does. Within a line, "training" and "reports" are mostly nouns."""
    if stem(word) in _plain_stems():
        return frozenset()
    verb = find_verb(word)
    return encoder.find_words(verb.base if verb and (opens_line or word == verb.past) else word)


@cache
def _term_meaning(name: str, encoder: Encoder) -> frozenset[int]:
    return encoder.find_words(name)


@text_cache(1_000)
def read_meaning(text: str, encoder: Encoder) -> frozenset[int]:
    return meaning_of(split_words(text), load_vocabulary().find(text), encoder)


def key_stems(text: str) -> frozenset[str]:
    return frozenset(content_stems(text)) - _plain_stems()


def key_words(text: str, encoder: Encoder) -> list[str]:
    """The word that points most to a trade, of each part of "plans and drawings"."""
    words = [word.text for word in split_words(text)]
    parts = (filter(key_stems, part) for _, part in groupby(words, is_stop_word))
    keys = (max(part, key=encoder.specificity, default="") for part in parts)
    return [key for key in keys if encoder.find_words(key)]


def encode_titles(titles: Sequence[str], encoder: Encoder) -> Vector:
    return encoder.combine([read_meaning(title, encoder) for title in titles], focus=TITLE_FOCUS)


@cache
def _plain_stems() -> frozenset[str]:
    lines = read_data_lines(Path(__file__).with_name("plain_words.txt"))
    return frozenset(stem(word) for line in lines for word in line.split())
