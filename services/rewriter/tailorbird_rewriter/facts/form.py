"""Objects to text that does not belong in the resume, whatever it claims."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.words import (
    detect_language,
    fold,
    has_chinese,
    is_stop_word,
    read_data_lines,
    split_words,
)
from tailorbird_rewriter.facts.findings import finding

_MOST_BYTES = 4000
_QUOTED = 40

_BRACKETED = r"\[[^\[\]]{0,60}\] | \{+[^{}]{0,60}\}+ | 【[^【】]{0,30}】 | <[a-z_\ ]{2,30}>"
_LETTER_FOR_NUMBER = r"(?<![a-z\d]) [xyn] \s? (?: % | percent | [万人个名次] ) | [$€£¥][xy]\b"
_BLANK = r"(?<![a-z]) (?: xx+ | tbd | todo ) (?![a-z]) | _{2,} | \?{2,} | 待补充 | 待填 | 某某"
_PLACEHOLDER = re.compile(f"{_BRACKETED} | {_LETTER_FOR_NUMBER} | {_BLANK}", re.VERBOSE)
_MARKUP = re.compile(r"```|\*\*|</?think>")


def check_form(source: str, rewrite: str, evidence: Sequence[str]) -> Iterator[Finding]:
    yield from check_readable(source, rewrite, evidence)
    if _is_too_long(source, rewrite):
        return
    known = fold("\n".join([source, *evidence]))
    yield from _new_matches("remark", _remarks(), rewrite, known)
    # A list of tools in a Chinese resume has no language of its own.
    context = source if has_chinese(source) or _is_prose(source) else known
    if _changes_language(context, rewrite):
        yield finding("changed_language", rewrite)


def check_readable(source: str, rewrite: str, evidence: Sequence[str]) -> Iterator[Finding]:
    """The objections that hold for a letter too, which may speak to its reader."""
    if _is_too_long(source, rewrite):
        yield finding("too_long", (rewrite.strip() or source)[:_QUOTED])
        return
    known = fold("\n".join([source, *evidence]))
    yield from _new_matches("placeholder", _PLACEHOLDER, rewrite, known)
    yield from _new_matches("remark", _MARKUP, rewrite, known)


def _new_matches(kind: str, pattern: re.Pattern[str], text: str, known: str) -> Iterator[Finding]:
    for match in pattern.finditer(fold(text)):
        if match[0] not in known:
            yield finding(kind, text[match.start() : match.end()])


def _is_too_long(*texts: str) -> bool:
    return any(len(text.encode(errors="replace")) > _MOST_BYTES for text in texts)


@cache
def _remarks() -> re.Pattern[str]:
    phrases = "|".join(map(re.escape, read_data_lines(Path(__file__).with_name("remarks.txt"))))
    return re.compile(f"(?<![a-z])(?<![a-z]-)(?:{phrases})(?!(?<=[a-z])[a-z])")


def _is_prose(text: str) -> bool:
    return any(is_stop_word(word.text) for word in split_words(text))


def _changes_language(source: str, rewrite: str) -> bool:
    if not has_chinese(source):
        return detect_language(rewrite) == "zh"
    has_new_english = any(
        word.text.islower() and word.text not in source for word in split_words(rewrite)
    )
    return has_new_english and not has_chinese(rewrite) and detect_language(source) == "zh"
