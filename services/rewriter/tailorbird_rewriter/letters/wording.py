"""A letter's fixed phrases and the classes of words that give it its shape, from words.toml."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from tailorbird.v1.letters_pb2 import LetterKind
from tailorbird_common.data_files import read_toml
from tailorbird_rewriter.editing.phrases import fill

LETTER = LetterKind.LETTER_KIND_LETTER
GREETING = LetterKind.LETTER_KIND_GREETING
ANSWER = LetterKind.LETTER_KIND_ANSWER
KIND_NAMES = {LETTER: "letter", GREETING: "greeting", ANSWER: "answer"}


def say(language: str, name: str, **values: str) -> str:
    return fill(_table()[language][name], **values)


def blank(language: str, name: str, **values: str) -> str:
    """A marked place that asks for something."""
    return say(language, "blank", question=re.sub(r"[\[\]【】]", "", say(language, name, **values)))


def read_job_line(language: str, text: str) -> tuple[str, str, str] | None:
    """The phrase's name, the place and the line, if the text tells a line of a named job."""
    phrases = _table().get(language, {})
    for name in (at for at in ("told", "told_past", "quoted", "quoted_past") if at in phrases):
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(phrases[name]))
        if found := re.fullmatch(pattern, text):
            return name.removesuffix("_past"), found["place"].strip(), found["line"]
    return None


def examples(name: str) -> list[str]:
    return list(_table()["questions"][name])


def file_stem(language: str, kind: LetterKind.ValueType) -> str:
    return str(_table()[language]["files"][kind - LETTER])


@cache
def words_of(*classes: str) -> re.Pattern[str]:
    """Finds any word of these classes in a folded text, the longest first."""
    words = {word for name in classes for word in _table()["classes"][name].split()}
    patterns = (
        rf"(?<![a-z'-]){word.replace('_', ' ')}(?![a-z'-])" if word.isascii() else word
        for word in sorted(words, key=lambda word: (-len(word), word))
    )
    # People often type "don't" with no apostrophe.
    return re.compile("|".join(patterns).replace("n't", "n'?t"))


def _table() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("words.toml"))
