"""Keeps who the candidate is out of prompts, and puts it back into replies."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tailorbird.v1 import resume_pb2
from tailorbird.v1.resume_pb2 import Detail, Person
from tailorbird_common.language.words import read_data_lines

_HAN = "\u4e00-\u9fff"
_LOCAL_PHONE_DIGITS = 7
_NOT_IN_WORD = "(?<![A-Za-z0-9])(?:{})(?![A-Za-z0-9])"
_ANYONE = Path(__file__).with_name("private_patterns.txt")
_PLACEHOLDER = re.compile(r"\[\[P\d+\]\]")
_HALF_A_PLACEHOLDER = re.compile(r"\[\[P?\d*\]?\Z")


class Mask:
    """Stands numbered placeholders for one person's details during one question."""

    def __init__(self, person: Person) -> None:
        details = sorted(person.details, key=lambda detail: -len(detail.value))
        known = [pattern for detail in details if (pattern := _detail_pattern(detail))]
        patterns = [*read_data_lines(_ANYONE), *known, *_name_patterns(person.name)]
        self._private = re.compile("|".join(patterns))
        self._placeholders: dict[str, str] = {}

    def hide(self, value: Any) -> Any:
        return _map_strings(value, lambda text: self._private.sub(self._placeholder, text))

    def restore(self, value: Any) -> Any:
        originals = {placeholder: text for text, placeholder in self._placeholders.items()}

        def restore_text(text: str) -> str:
            whole = _HALF_A_PLACEHOLDER.sub("", text)
            return _PLACEHOLDER.sub(lambda found: originals.get(found[0], found[0]), whole)

        return _map_strings(value, restore_text)

    def _placeholder(self, found: re.Match[str]) -> str:
        return self._placeholders.setdefault(found[0], f"[[P{len(self._placeholders) + 1}]]")


def _detail_pattern(detail: Detail) -> str:
    value = detail.value.strip()
    if not value or detail.kind == resume_pb2.DETAIL_KIND_LOCATION:
        return ""
    if detail.kind == resume_pb2.DETAIL_KIND_PHONE and (digits := re.findall(r"\d", value)):
        # The same number is written with and without its country's and its area's code.
        gap = "[ ().-]{0,3}"
        return rf"[+(]?(?:\d{gap}){{0,8}}" + gap.join(digits[-_LOCAL_PHONE_DIGITS:])
    if re.fullmatch(f"[{_HAN}]", value):
        # 男 alone is a detail; in 男装 it is not.
        return f"(?<![{_HAN}]){value}(?![{_HAN}])"
    return _NOT_IN_WORD.format(r"\s*".join(map(re.escape, value.split())))


def _name_patterns(name: str) -> Iterator[str]:
    for chinese in re.findall(f"[{_HAN}·]{{2,}}", "".join(name.split())):
        yield r"\s*".join(chinese)
    parts = re.findall(rf"[^\W\d_{_HAN}]{{2,}}", name)
    if len(parts) > 1:
        yield _NOT_IN_WORD.format("(?i:" + r"[\s._-]*".join(parts) + ")")
    for part in parts:
        # Not in lower case, where Will and Grant are everyday words.
        yield _NOT_IN_WORD.format(
            "|".join({part.title(), part.upper(), part[0].upper() + part[1:]})
        )


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, Mapping):
        return {_map_strings(key, change): _map_strings(v, change) for key, v in value.items()}
    if isinstance(value, list | tuple):
        return [_map_strings(item, change) for item in value]
    return value
