"""Running the entailment model: does a premise say what a claim says?"""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.entailment.pairs import Pair
from tailorbird_common.entailment.tokens import MAX_TOKENS, PADDING, SEPARATOR, Tokens
from tailorbird_common.inference import open_session
from tailorbird_common.rpc.computing import running_batch

WEIGHTS = Path(__file__).with_name("weights")

_PAD_TO = 4
_BATCH_TOKENS = 512
_REMEMBERED = 4_000
_loading = threading.Lock()


class Fault(IntEnum):
    """What is wrong with a word of a claim. training/entailment/README.md describes each."""

    NONE = 0
    CLAIM = 1
    OUTCOME = 2
    OWNERSHIP = 3
    SCOPE = 4
    STATUS = 5
    CHANGED = 6
    NUMBER = 7


class Judgement(NamedTuple):
    """The chances that the claim follows and that it is denied. The rest is "neither"."""

    entailed: float
    contradicted: float
    faults: NDArray[np.float32]
    """The chance of each Fault, for each token of the claim."""


_TOO_LONG = Judgement(0.0, 0.0, np.zeros((0, len(Fault)), np.float32))


class Model:
    def __init__(self, folder: Path) -> None:
        self.tokens = Tokens(folder / "tokenizer.json")
        self._session = open_session(folder / "model.onnx")
        self._remembered: OrderedDict[Pair, Judgement] = OrderedDict()
        self._remembering = threading.Lock()

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """A pair that is too long to read whole is neither entailed nor contradicted."""
        known = {pair: self._remembered.get(pair) for pair in pairs}
        found = {pair: judgement for pair, judgement in known.items() if judgement}
        rows = {pair: self.tokens.of_pair(pair) for pair in known if pair not in found}
        for length, batch in _batches(rows):
            ids = np.array([rows[pair] + [PADDING] * (length - len(rows[pair])) for pair in batch])
            with running_batch():
                labels, faults = self._session.run(None, {"ids": ids.astype(np.int64)})
            with self._remembering:
                for pair, label, fault in zip(batch, labels, faults, strict=True):
                    claim = slice(rows[pair].index(SEPARATOR) + 1, len(rows[pair]) - 1)
                    found[pair] = Judgement(float(label[0]), float(label[2]), fault[claim].copy())
                    self._remembered[pair] = found[pair]
                while len(self._remembered) > _REMEMBERED:
                    self._remembered.popitem(last=False)
        return [found.get(pair, _TOO_LONG) for pair in pairs]

    def forget(self) -> None:
        with self._remembering:
            self._remembered.clear()


def _batches(rows: dict[Pair, list[int]]) -> Iterator[tuple[int, list[Pair]]]:
    """A pair's padding depends on its own length alone, so its batch cannot sway its verdict."""
    by_length = defaultdict(list)
    for pair, ids in rows.items():
        if len(ids) <= MAX_TOKENS:
            by_length[len(ids) + -len(ids) % _PAD_TO].append(pair)
    for length, pairs in by_length.items():
        size = _BATCH_TOKENS // length
        for start in range(0, len(pairs), size):
            yield length, pairs[start : start + size]


def load_model() -> Model:
    with _loading:
        return _built_in()


@cache
def _built_in() -> Model:
    return Model(WEIGHTS)


def judge(pairs: Sequence[Pair]) -> list[Judgement]:
    """The model is loaded by the first call that has a pair for it."""
    return load_model().judge(pairs) if pairs else []


def chance_entailed(pair: Pair) -> float:
    return judge([pair])[0].entailed
