"""What each of the finders returns."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird_common.language.words import fold, is_stop_word, split_words
from tailorbird_scorer.posting.cues import phrases_of


class Finding(NamedTuple):
    """Something asked for, and its place in a clause."""

    kind: RequirementKind.ValueType
    name: str
    start: int
    end: int
    years: float = 0
    years_of: str = ""


class Placed(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def overlaps(piece: Placed, others: Iterable[Placed]) -> bool:
    return any(piece.start < other.end and other.start < piece.end for other in others)


def is_vague_word(word: str) -> bool:
    return is_stop_word(word) or fold(word) in phrases_of("words", "vague")


def is_vague(phrase: str) -> bool:
    """Whether it names nothing in particular, like "a related field" or "相关工作"."""
    return all(is_vague_word(word.text) or word.text.isdigit() for word in split_words(phrase))
