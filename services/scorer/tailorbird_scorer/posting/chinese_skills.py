"""Finds Chinese skills that no list knows, from frames such as 熟悉…… and 有……经验."""

import re
from collections.abc import Iterator

from tailorbird_common.language.words import Span, is_stop_word, split_words
from tailorbird_scorer.posting.finding import is_vague, is_vague_word

_KNOWS = "熟练(?:掌握|使用|操作|运用|应用)|会使用|会操作|熟悉|熟知|精通|掌握|了解|擅长|懂得?"
_WITHIN_CLAUSE = "[^，,。；;：:（）()]"
_FRAME = re.compile(
    rf"""
      (?:{_KNOWS}) (?P<known> (?:(?!{_KNOWS}|者|优先|[并能]|具备|具有){_WITHIN_CLAUSE})+ )
    | (?:具有|具备|拥有|有|年以上|年及以上)
      (?P<done> (?:(?!年|有){_WITHIN_CLAUSE})+? ) (?:经验|经历|知识|背景)
    """,
    re.VERBOSE,
)
_BEFORE_NAMES = re.compile(f"{_KNOWS}|使用|如|有")
_SEPARATOR = re.compile(r"以及|或者|[、/\\和及与或等]|$")
_LATIN_NAME = re.compile(r"(?<![A-Za-z\d])[A-Za-z][A-Za-z\d+#.]*[A-Za-z\d+#](?: [A-Z][A-Za-z\d]+)*")
_SHORTEST, _LONGEST = 3, 8


def find_chinese_skills(text: str) -> Iterator[Span]:
    if lead := _BEFORE_NAMES.search(text):
        yield from (Span(name[0], *name.span()) for name in _LATIN_NAME.finditer(text, lead.end()))
    for frame in _FRAME.finditer(text):
        start, end = frame.span("known" if frame["known"] else "done")
        for separator in _SEPARATOR.finditer(text, start, end):
            yield from _name_item(text, start, separator.start())
            start = separator.end()


def _name_item(text: str, start: int, end: int) -> Iterator[Span]:
    """The item without the vague words around it: 钣金件 in 各种钣金件相关知识."""
    if _LATIN_NAME.search(text, start, end):
        return
    words = split_words(text[start:end])
    while words and is_vague_word(words[0].text):
        del words[0]
    while words and is_vague_word(words[-1].text) and words[-1].text != "管理":
        del words[-1]
    if words and not any(is_stop_word(word.text) for word in words):
        start, end = start + words[0].start, start + words[-1].end
        if _SHORTEST <= end - start <= _LONGEST and not is_vague(text[start:end]):
            yield Span(text[start:end], start, end)
