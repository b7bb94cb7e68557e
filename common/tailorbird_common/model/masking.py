"""Keeps who the candidate is out of prompts, and puts it back into replies."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tailorbird.v1 import resume_pb2
from tailorbird.v1.resume_pb2 import Detail, Person

_HAN = "\u4e00-\u9fff"
_LOCAL_PHONE_DIGITS = 7
_NOT_IN_WORD = "(?<![A-Za-z0-9])(?:{})(?![A-Za-z0-9])"

# What gives a person away even where the parser did not find it.
_EMAIL = r"(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_LINK = (
    r"(?i:https?://|www\.|(?<![a-z0-9-])(?:[a-z0-9-]{1,40}\.){1,3}(?:com|io|me|org|dev|cn)/)"
    r"[!#-'*-~]*[A-Za-z0-9/]"
)
_PHONE = (
    r"\+\d[\d ().-]{7,16}\d"
    r"|(?<!\d)\(?\d{3}\)?[ .-]?\d{3}[.-]\d{4}(?!\d)"
    r"|(?<!\d)1[3-9]\d[ -]?\d{4}[ -]?\d{4}(?!\d)"
)
_ID_NUMBER = _NOT_IN_WORD.format(r"\d{17}[\dXx]|\d{3}-\d{2}-\d{4}")
_STREET = (
    r"\b\d{1,5} (?:[A-Z][\w.]* ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Lane|Drive|Boulevard|Blvd)\b"
    rf"|[{_HAN}]{{2,6}}(?:路|街|大道|巷|弄)\d{{1,5}}号"
)
_LABELLED = (
    r"(?:籍\s*贯|民\s*族|政治面貌|婚姻状况|出生(?:日期|年月)|生\s*日|身份证号?码?|家庭住址)"
    r"(?:\s*[:：]\s*|\t)[^\s|，,；;。]+"
    r"|(?i:\b(?:date of birth|birth ?date|d\.?o\.?b\.?|born|marital status|passport(?: no\.?)?))"
    r"\s*[:：\t]\s*[^\t\n|;]{1,30}"
)
_STATUS = "中共(?:预备)?党员|共青团员|[已未]婚|[汉回满壮苗藏彝侗瑶]族"
_ANYONE = [_LABELLED, _EMAIL, _LINK, _ID_NUMBER, _PHONE, _STREET, _STATUS]

_PLACEHOLDER = re.compile(r"\[\[P\d+\]\]")
_HALF_A_PLACEHOLDER = re.compile(r"\[\[P?\d*\]?\Z")


class Mask:
    """Stands numbered placeholders for one person's details during one question."""

    def __init__(self, person: Person) -> None:
        details = sorted(person.details, key=lambda detail: -len(detail.value))
        known = [pattern for detail in details if (pattern := _detail_pattern(detail))]
        self._private = re.compile("|".join([*_ANYONE, *known, *_name_patterns(person.name)]))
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
