"""Keeps who the candidate is out of prompts, and puts it back into replies."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tailorbird.v1 import resume_pb2
from tailorbird.v1.resume_pb2 import Detail, Person
from tailorbird_common.language.words import HAN, read_data_lines
from tailorbird_common.model.chinese_names import Place
from tailorbird_common.model.names import OwnName, find_names_before, find_whole_names

_LOCAL_PHONE_DIGITS = 7
_NOT_IN_WORD = "(?<![A-Za-z0-9])(?:{})(?![A-Za-z0-9])"
_PRIVATE_PATTERNS = Path(__file__).with_name("private_patterns.txt")
_CONTACT = re.compile(r"[\d+ ().-]{7,}|\S+@\S+")
_PLACEHOLDER = re.compile(r"\[\[P\d+\]\]")
_HALF_A_PLACEHOLDER = re.compile(r"\[\[P?\d*\]?\Z")


class Mask:
    """Replaces one person's details with numbered placeholders, for one question to a model.

    They are numbered as they are met, so hiding the same data again gives the same ones.
    """

    def __init__(self, person: Person) -> None:
        details = sorted(person.details, key=lambda detail: -len(detail.value))
        known = [pattern for detail in details if (pattern := _detail_pattern(detail))]
        self._private = re.compile("|".join([*read_data_lines(_PRIVATE_PATTERNS), *known]))
        self._own_details = {detail.value for detail in details}
        self._name = OwnName(person.name)
        self._referees = list(person.referees)
        self._placeholders: dict[str, str] = {}

    def hide(self, value: Any) -> Any:
        return _map_strings(value, self._hide_text)

    def restore(self, value: Any) -> Any:
        originals = {placeholder: text for text, placeholder in self._placeholders.items()}

        def restore_text(text: str) -> str:
            whole = _HALF_A_PLACEHOLDER.sub("", text)
            return _PLACEHOLDER.sub(lambda found: originals.get(found[0], found[0]), whole)

        return _map_strings(value, restore_text)

    def _hide_text(self, text: str) -> str:
        places: list[Place] = []
        for start, end in sorted(self._find(text)):
            if places and start < places[-1][1]:
                places[-1] = (places[-1][0], max(end, places[-1][1]))
            else:
                places.append((start, end))
        pieces, reached = [], 0
        for start, end in places:
            next_one = f"[[P{len(self._placeholders) + 1}]]"
            pieces += [
                text[reached:start],
                self._placeholders.setdefault(text[start:end], next_one),
            ]
            reached = end
        return "".join(pieces) + text[reached:]

    def _find(self, text: str) -> Iterator[Place]:
        yield from self._name.find(text)
        yield from find_whole_names(text, self._referees)
        for found in self._private.finditer(text):
            yield found.span()
            if found[0] not in self._own_details and _CONTACT.fullmatch(found[0]):
                yield from find_names_before(text, found.start())


def _detail_pattern(detail: Detail) -> str:
    value = detail.value.strip()
    if not value or detail.kind == resume_pb2.DETAIL_KIND_LOCATION:
        return ""
    if detail.kind == resume_pb2.DETAIL_KIND_PHONE and (digits := re.findall(r"\d", value)):
        # The same number is written with and without its country's and its area's code.
        gap = "[ ().-]{0,3}"
        return rf"[+(]?(?:\d{gap}){{0,8}}" + gap.join(digits[-_LOCAL_PHONE_DIGITS:])
    if re.fullmatch(f"[{HAN}]", value):
        # 男 alone is a detail; in 男装 it is not.
        return f"(?<![{HAN}]){value}(?![{HAN}])"
    return _NOT_IN_WORD.format(r"\s*".join(map(re.escape, value.split())))


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {_map_strings(key, change): _map_strings(v, change) for key, v in value.items()}
    if isinstance(value, list | tuple):
        return [_map_strings(item, change) for item in value]
    return value
