"""Cuts a posting into sentences and list items, with or without its line breaks."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile, pairwise
from typing import NamedTuple, Self

from tailorbird_common.language.words import HAN, fold, split_sentences, trim
from tailorbird_scorer.posting.cues import Cues, find_cues, phrases_of

_BULLET = re.compile(
    r"""
      [•·●▪■◆◇★☆►▶➢✓✔√◦‣①-⑳\uf0a7\uf0b7]
    | (?:^|(?<=\s)) [*®]+ (?=\s)
    | ^ \s* (?: [-–—+] (?!\d) | o(?=\s+[A-Z]) | \#+ (?=\s) )
    """,
    re.VERBOSE,
)
_DASH_BULLET = re.compile(r"(?<=\s)[-–](?=\s+[A-Z])")
_NUMBER = re.compile(
    rf"""
    (?=[\d(（一二三四五六七八九]) (?: ^ | (?<=[\s:：;；。?，】{HAN}]) )
    [(（]? (?P<number> \d\d? | [一二三四五六七八九] ) [、.．)）]
    """,
    re.VERBOSE,
)
_CHINESE_SEMICOLON = re.compile(rf"；|(?<=[{HAN}]);")
_WRAPPED_LINE_END = re.compile(r"\n(?<=[^\n]{50}[a-z,]\n)(?= *[a-z]{2})")
# Web pages often hold Windows quotes and dashes where Unicode has control characters.
_REPAIRS = {
    **{chr(code): bytes([code]).decode("cp1252") for code in range(0x91, 0x98)},
    **dict.fromkeys("\u200b\u200c\u200d\ufeff\x00", ""),
    "\xa0": " ",
}
_NEEDS_REPAIR = re.compile(f"[{''.join(_REPAIRS)}]")
_DECORATION = " \t\u3000*_="
_POSSIBLE_LINE_BREAK = re.compile(
    r"""
      (?P<word> [A-Z] (?: (?<=[\w)+\#]\ .) | (?<=[a-z]{4}.) ) [a-z-]* )   # after another word
      (?=\ [a-z])
    | \ \ +
    """,
    re.VERBOSE,
)
# Four letters on each side leave "Node.js" and "example.com" whole.
_NO_SPACE_AFTER_STOP = re.compile(r"\.(?<=[a-z)]{4}\.)(?=[A-Za-z][a-z]{3,}[ ,])")
_LONGEST_PLAIN_SENTENCE = 120
_FEWEST_DASHES_IN_A_LIST = 2


class Piece(NamedTuple):
    """A sentence or a list item. `is_item` says that a bullet or a number stood before it."""

    text: str
    cues: Cues
    is_item: bool

    @classmethod
    def of(cls, text: str, is_item: bool) -> Self:
        return cls(text, find_cues(text), is_item)


def tidy(text: str) -> str:
    """Plain spaces and line ends, with wrapped lines joined, and no job board's menu on top."""
    lines = _NEEDS_REPAIR.sub(lambda match: _REPAIRS[match[0]], text).splitlines()
    text = "\n".join(dropwhile(_is_chrome, lines)).strip()
    # With no capitals, a new line cannot be told from a wrapped one.
    return text if text.islower() else _WRAPPED_LINE_END.sub(" ", text)


def _is_chrome(line: str) -> bool:
    chrome, line = phrases_of("words", "chrome"), fold(line).strip()
    return line in chrome or chrome.issuperset(line.split())


def split_line(line: str) -> Iterator[Piece]:
    markers = sorted({*_find_bullets(line), *_find_numbers(line)})
    for (_, start), (end, _) in pairwise([(0, 0), *markers, (len(line), len(line))]):
        is_item = start > 0
        for sentence in _split_sentences(line[start:end]):
            text = sentence.lstrip(_DECORATION + "#?").rstrip(_DECORATION)
            if any(map(str.isalpha, text)):
                yield Piece.of(text, is_item)
                is_item = False


def _split_sentences(text: str) -> Iterator[str]:
    for part in _CHINESE_SEMICOLON.split(text):
        for sentence, _, _ in split_sentences(part):
            starts = [0, *_find_lost_line_breaks(sentence), len(sentence)]
            yield from (sentence[start:end] for start, end in pairwise(starts))


def _find_lost_line_breaks(sentence: str) -> list[int]:
    starts = [match.end() for match in _NO_SPACE_AFTER_STOP.finditer(sentence)]
    if len(sentence) > _LONGEST_PLAIN_SENTENCE:
        starts += [
            match.start()
            for match in _POSSIBLE_LINE_BREAK.finditer(sentence)
            if not match["word"] or match["word"].lower() in phrases_of("words", "opener")
        ]
        if sentence.islower():
            starts += [match.start() for match in _glued_word().finditer(sentence)]
    return sorted(starts)


@cache
def _glued_word() -> re.Pattern[str]:
    words = "|".join(sorted(phrases_of("words", "glued")))
    return re.compile(rf"(?<=[a-z)]{{5}})(?:(?:{words})s?\b|\d+\+? years)")


def _find_bullets(line: str) -> list[tuple[int, int]]:
    dashes = [match.span() for match in _DASH_BULLET.finditer(line)]
    bullets = [match.span() for match in _BULLET.finditer(line)]
    return bullets + dashes if len(dashes) >= _FEWEST_DASHES_IN_A_LIST else bullets


def _find_numbers(line: str) -> Iterator[tuple[int, int]]:
    """Before a digit, only the next number in turn is a marker: "1.…… 2.3-5年", not "2.5 years"."""
    expected = "1"
    for match in _NUMBER.finditer(line):
        number, after = match["number"], line[match.end() : match.end() + 1]
        opens_item = not trim(line, 0, match.start()).text or number in ("1", expected)
        if after.isdigit() and match[0].endswith("."):
            opens_item = number == expected != "1"
        elif not after.isascii() or "、" in match[0]:
            opens_item = True
        if opens_item:
            expected = str(int(number) + 1) if number.isdigit() else expected
            yield match.span()
