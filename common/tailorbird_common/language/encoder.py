"""The meaning of English and Chinese text as vectors, from a table with one vector a word.

scripts/distil_encoder.py builds the table, and word_vectors/README.md credits its sources.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.language.words import fold, is_stop_word, split_words, stem

Vector = NDArray[np.float32]
"""One vector, or several as the rows of a matrix."""

BUILT_IN_FOLDER = Path(__file__).with_name("word_vectors")

_ENDINGS = ("", "e", "s", "ed", "ing", "ion", "ation", "ment")
_SHORTEST_ENGLISH_PIECE = 4
_LONGEST_PIECE = 20


class Encoder:
    """Encodes text as unit vectors, whose dot product is near 1 for like meanings.

    A text is the set of its words: neither their order nor repeating one changes anything.
    """

    def __init__(self, folder: Path) -> None:
        words = (folder / "words.txt").read_text(encoding="utf-8").split()
        self._rows = dict(zip(words, range(len(words)), strict=True))
        self._vectors: NDArray[np.int8] = np.load(folder / "vectors.npy", mmap_mode="r").view(
            np.ndarray
        )
        weights: Vector = np.load(folder / "weights.npy").astype(np.float32)
        self._scales, self._specificity = weights
        if not len(words) == len(self._vectors) == len(self._scales):
            raise ValueError("The words and their vectors differ in number.")
        self._rows_of_word = lru_cache(maxsize=50_000)(self._look_up)

    def encode(self, texts: Sequence[str]) -> Vector:
        """A row for each text; all zeros for a text with no known word."""
        return self.combine([self.find_words(text) for text in texts])

    def specificity(self, word: str) -> float:
        """How clearly a word points to some trade, from 0 to 1; 0 for an unknown word."""
        return max((float(self._specificity[row]) for row in self.find_words(word)), default=0.0)

    def find_words(self, text: str) -> frozenset[int]:
        """The table's rows for the words of `text`, leaving out stop words."""
        return frozenset(row for word in split_words(text) for row in self._rows_of_word(word.text))

    def combine(self, word_sets: Sequence[Iterable[int]], *, focus: float = 0) -> Vector:
        """A row for each result of `find_words`.

        The higher the focus, the more "ledger" and "护理", which point to a trade, outweigh
        "team" and "负责", which do not. At 0 all words are equal.
        """
        sums = np.zeros((len(word_sets), self._vectors.shape[1]), np.float32)
        for index, words in enumerate(word_sets):
            rows = np.array(sorted(words), np.intp)
            weights = self._scales[rows] * self._specificity[rows] ** focus
            sums[index] = weights @ self._vectors[rows].astype(np.float32)
        return normalize(sums)

    def _look_up(self, word: str) -> tuple[int, ...]:
        if is_stop_word(word):
            return ()
        word = fold(word)
        for form in (word, *(stem(word) + ending for ending in _ENDINGS)):
            if form in self._rows:
                return (self._rows[form],)
        return tuple(self._rows[piece] for piece in self._pieces(word) if not is_stop_word(piece))

    def _pieces(self, word: str) -> Iterable[str]:
        """The known words inside an unknown one, such as a compound or two words run together."""
        shortest = _SHORTEST_ENGLISH_PIECE if word.isascii() else 1
        start = 0
        while start < len(word):
            ends = range(min(len(word), start + _LONGEST_PIECE), start + shortest - 1, -1)
            piece = next((word[start:end] for end in ends if word[start:end] in self._rows), "")
            if piece:
                yield piece
            start += len(piece) or 1


def normalize(vectors: Vector) -> Vector:
    """The same directions at length 1. A vector of zeros stays as it is."""
    lengths: Vector = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


@cache
def load_encoder(folder: Path | None = None) -> Encoder:
    """The encoder in `folder`, which is `Settings.encoder_folder`, or else the built-in one."""
    folder = folder or BUILT_IN_FOLDER
    try:
        return Encoder(folder)
    except (OSError, ValueError, EOFError):
        raise TailorbirdError(
            Reason.BAD_SETTING,
            f"{folder} holds no encoder: TAILORBIRD_ENCODER_FOLDER must name a folder with the "
            "words.txt, vectors.npy and weights.npy that scripts/distil_encoder.py writes.",
        ) from None
