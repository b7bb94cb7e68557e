"""The words that edits, reasons and questions are made of, and how each language joins them."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from tailorbird_common.data_files import read_toml
from tailorbird_common.language.analysis import analyse

DATA = Path(__file__).with_name("data")
STOPS = ".;。；"
_OUTCOME = re.compile(r"\d ?%|\bfrom \S*\d.* to \S*\d|[从由].*\d.*[到至]")

_LONGEST_QUOTE = 70
_CUT_WORD = re.compile(r",? [A-Za-z0-9]*$")


@cache
def read_table(name: str) -> dict[str, Any]:
    return read_toml(DATA / f"{name}.toml")


@cache
def word_set(name: str) -> frozenset[str]:
    """A list of `data/wording.toml`."""
    return frozenset(read_table("wording")[name])


class Phrases:
    """The phrases of one language, from `data/phrases.<language>.toml`."""

    def __init__(self, language: str) -> None:
        self._table = read_table(f"phrases.{language}")

    def say(self, key: str, **values: object) -> str:
        group, name = key.split(".")
        return fill(self._table[group][name], **values)

    def words(self, name: str) -> list[str]:
        return list(self._table["words"][name])

    def series(self, items: Sequence[str]) -> str:
        """Such as "A, B and C"."""
        *most, last = items
        if not most:
            return last
        return self.say("grammar.series", most=self.say("grammar.comma").join(most), last=last)


def fill(template: str, **values: object) -> str:
    """A value that ends with a full stop, as "Acme Co." does, gets no second one."""
    for name, value in values.items():
        if str(value).endswith("."):
            template = template.replace(f"{{{name}}}.", f"{{{name}}}")
    return template.format(**values)


def split_stop(text: str) -> tuple[str, str]:
    """A line without its closing punctuation, and that punctuation."""
    body = text.rstrip(STOPS + " ")
    return body, text[len(body) :].strip()


def capitalised(text: str) -> str:
    """With a capital first, unless it opens with a name such as "iOS"."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def shortened(text: str) -> str:
    """Enough of a line to know it by."""
    body, _ = split_stop(text)
    if len(body) <= _LONGEST_QUOTE:
        return body
    return _CUT_WORD.sub("", body[:_LONGEST_QUOTE]) + "…"


def excerpt(text: str, place: int) -> str:
    """Enough of a line to show the words at this place."""
    if len(text) <= 2 * _LONGEST_QUOTE:
        return split_stop(text)[0]
    if place < _LONGEST_QUOTE // 2:
        return shortened(text)
    start = place - _LONGEST_QUOTE // 3
    after_space = text.find(" ", start, place) + 1
    return "…" + shortened(text[after_space or start :])


def has_number(text: str) -> bool:
    return bool(analyse(text).numbers)


def has_outcome(text: str) -> bool:
    """Whether it gives a share or a change, which says more than a count."""
    return _OUTCOME.search(text) is not None
