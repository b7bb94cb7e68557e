"""A posting as the tagger's input, for training and for use alike."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.entailment.tokens import PADDING, SEPARATOR, START, Token, Tokens
from tailorbird_scorer.posting.sentences import split_posting

WINDOW = 128
# A block cannot be paused for another tenant, so it is small. Nearly every posting fits in one.
_WINDOWS_IN_A_BLOCK = 16

Numbers = NDArray[np.int64]


class Block(NamedTuple):
    """Tokens are read in windows, and each sentence then in the light of all the others."""

    ids: Numbers
    """A row for each window."""
    slots: Numbers
    """Where each token of the text is in `ids`, flattened."""
    sentences: Numbers
    """The number of each token's sentence."""
    places: Numbers
    """Where each token starts and ends in the text."""


def make_blocks(text: str, tokens: Tokens) -> Iterator[Block]:
    windows: list[list[int]] = []
    rows: list[tuple[int, int, int, int]] = []
    for part, opens_line in _parts(text, tokens):
        if not windows or len(windows[-1]) + len(part) + 2 > WINDOW:
            if len(windows) == _WINDOWS_IN_A_BLOCK:
                yield _block(windows, rows)
                windows, rows = [], []
            windows.append([START])
        window, sentence = windows[-1], rows[-1][1] + 1 if rows else 0
        window += [SEPARATOR] * opens_line
        for token, start, end in part:
            rows.append((WINDOW * (len(windows) - 1) + len(window), sentence, start, end))
            window.append(token)
    if rows:
        yield _block(windows, rows)


def _parts(text: str, tokens: Tokens) -> Iterator[tuple[list[Token], bool]]:
    """Each sentence with its bullet, in parts that fit a window, and whether it opens a line."""
    reached, size = 0, WINDOW - 3
    for _, start, end in split_posting(text):
        line_start = text.rfind("\n", reached, start) + 1
        opens_line, offset = bool(line_start) or not reached, line_start or reached
        split = [Token(id, offset + a, offset + b) for id, a, b in tokens.split(text[offset:end])]
        for first in range(0, len(split), size):
            yield split[first : first + size], opens_line and not first
        reached = end


def _block(windows: list[list[int]], rows: list[tuple[int, int, int, int]]) -> Block:
    ids = [[*window, SEPARATOR] + [PADDING] * (WINDOW - len(window) - 1) for window in windows]
    table = np.array(rows, np.int64)
    return Block(np.array(ids, np.int64), table[:, 0].copy(), table[:, 1].copy(), table[:, 2:])
