"""Text as the model's tokens."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from tailorbird_common.entailment.pairs import Pair
from tailorbird_common.rpc.computing import give_way

PADDING, START, SEPARATOR = 0, 1, 2
MAX_TOKENS = 512


class Token(NamedTuple):
    id: int
    start: int
    end: int


class Tokens:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file))

    def of_pair(self, pair: Pair) -> list[int]:
        return [START, *self._ids(pair.premise), SEPARATOR, *self._ids(pair.claim), SEPARATOR]

    def places(self, text: str) -> list[tuple[int, int]]:
        return [(start, end) for _, start, end in self.split(text)]

    def split(self, text: str) -> list[Token]:
        """An unknown token has no width."""
        plain, end, tokens = _plain(text), 0, []
        for token in self._ids(text):
            piece = (self._tokenizer.id_to_token(token) or "").lstrip("▁")
            start = plain.find(piece, end)
            start, end = (end, end) if start < 0 else (start, start + len(piece))
            tokens.append(Token(token, start, end))
        return tokens

    def _ids(self, text: str) -> list[int]:
        give_way()
        return self._tokenizer.encode(" ".join(_plain(text).split())).ids


def _plain(text: str) -> str:
    """Half-width forms, as the base model knows them. The length is kept."""
    if text.isascii():
        return text
    forms = (unicodedata.normalize("NFKC", character) for character in text)
    return "".join(form if len(form) == 1 else old for form, old in zip(forms, text, strict=True))
