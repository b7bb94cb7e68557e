"""Running the tagger, which says what each token of a posting is."""

import threading
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.entailment.tokens import Tokens
from tailorbird_common.inference import open_session
from tailorbird_common.rpc.computing import running_batch
from tailorbird_scorer.posting.tagger.windows import Numbers, make_blocks

WEIGHTS = Path(__file__).with_name("weights")

Chances = NDArray[np.float32]
_loading = threading.Lock()


class Role(IntEnum):
    """What a sentence is for. training/postings/README.md describes each."""

    OTHER = 0
    REQUIRED = 1
    PREFERRED = 2
    DUTY = 3
    MENTION = 4


class Kind(IntEnum):
    NONE = 0
    SKILL = 1
    SOFT_SKILL = 2
    DEGREE = 3
    MAJOR = 4
    LICENCE = 5
    LANGUAGE = 6
    AMOUNT = 7
    FIELD = 8
    CONDITION = 9


class Name(IntEnum):
    NONE = 0
    TITLE = 1
    EMPLOYER = 2


class Flag(IntEnum):
    OPENS_ITEM = 0
    OPENS_ENTITY = 1
    ALTERNATIVE = 2
    OR_EQUIVALENT = 3


class Tags(NamedTuple):
    """A row for each token: its place in the text, and the chance of each label."""

    places: Numbers
    roles: Chances
    kinds: Chances
    names: Chances
    flags: Chances

    def within(self, start: int, end: int) -> "Tags":
        """The tokens that overlap that stretch, with their places counted from its start."""
        first = self.places[:, 1].searchsorted(start, "right")
        rows = slice(first, self.places[:, 0].searchsorted(end))
        chances = (self.roles, self.kinds, self.names, self.flags)
        return Tags(self.places[rows] - start, *(each[rows] for each in chances))


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._tokens = Tokens(folder / "tokenizer.json")
        self._session = open_session(folder / "model.onnx")

    def tag(self, text: str) -> Tags:
        widths = map(len, (Role, Kind, Name, Flag))
        parts: list[tuple[Any, ...]] = [
            (np.zeros((0, 2), np.int64), *(np.zeros((0, n), np.float32) for n in widths))
        ]
        for ids, slots, sentences, places in make_blocks(text, self._tokens):
            with running_batch():
                inputs = {"ids": ids, "slots": slots, "sentences": sentences}
                parts.append((places, *self._session.run(None, inputs)))
        columns: list[Any] = [np.concatenate(column) for column in zip(*parts, strict=True)]
        return Tags(*columns)


def load_tagger() -> Tagger:
    with _loading:
        return _built_in()


@cache
def _built_in() -> Tagger:
    return Tagger(WEIGHTS)
