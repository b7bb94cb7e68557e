"""Turning text into the words that the encoder weighs, and likeness into credit."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tailorbird_common.language.encoder import Encoder, Vector
from tailorbird_common.language.vocabulary import Mention, load_vocabulary

# A whole document is compared by the words that point to a trade; a line, by nearly all.
DOCUMENT_FOCUS = 2.5
LINE_FOCUS = 1.0


class Scale(NamedTuple):
    """The likeness of unrelated texts, and that of texts about the very same work."""

    unrelated: float
    same: float

    def credit(self, likeness: float) -> float:
        return min(1.0, max(0.0, (likeness - self.unrelated) / (self.same - self.unrelated)))

    def credits(self, likeness: Vector) -> Vector:
        return np.clip((likeness - self.unrelated) / (self.same - self.unrelated), 0, 1)


RESUME_TO_JOB = Scale(0.25, 0.80)
ENTRY_TO_JOB = Scale(0.20, 0.60)
LINE_TO_JOB = Scale(0.05, 0.60)
LINE_TO_REQUIREMENT = Scale(0.25, 0.70)


def meaning_of(text: str, mentions: Iterable[Mention], encoder: Encoder) -> frozenset[int]:
    """The text's words, with the usual name of each term in it and of all that it implies.

    So "k8s" means what "Kubernetes" does, and a tool that the encoder never saw has a trade.
    """
    vocabulary = load_vocabulary()
    terms = {
        term
        for mention in mentions
        for term in (mention.term, *vocabulary.implied_by(mention.term))
    }
    return encoder.find_words("\n".join([text, *(term.name for term in terms)]))


def read_meaning(text: str, encoder: Encoder) -> frozenset[int]:
    return meaning_of(text, load_vocabulary().find(text), encoder)
