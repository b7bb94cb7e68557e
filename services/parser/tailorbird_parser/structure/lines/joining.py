"""Making one line of two, so that words are neither glued nor split."""

import re
from collections import Counter
from dataclasses import replace

from tailorbird_parser.lexicon import keywords, words_of
from tailorbird_parser.reading.source import Cell, SourceLine, Span

WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
ADDRESS = re.compile(r"\S+@\S*|(?:https?://|www\.)\S+|[\w.-]+\.[a-z]{2,4}(?:/\S*|$)")
_WHOLE_EMAIL = re.compile(r"\.(?:com|org|net|edu|gov|dev|[a-z]{2})[.,;]?$")
_HYPHENS = ("-", "\u00ad")


def join_lines(
    first: SourceLine, second: SourceLine, words: Counter[str] | None = None
) -> SourceLine:
    """`words` counts the document's words, to tell a real hyphen from one that breaks a word."""
    cells = [*first.cells[:-1], join_cells(first.cells[-1], second.cells[0], words)]
    return replace(
        first,
        cells=cells + second.cells[1:],
        bottom=second.bottom,
        ids=f"{first.ids} {second.ids}".strip(),
        ruled=first.ruled or second.ruled,
        confidence=min(first.confidence, second.confidence),
    )


def join_cells(first: Cell, second: Cell, words: Counter[str] | None = None) -> Cell:
    *spans, last = first.spans
    ending = last.text.rstrip()
    tail = "".join(span.text for span in first.spans[-4:]).rstrip()
    if ending.endswith(_HYPHENS) and tail[-2:-1].isalpha():
        is_broken = not breaks_an_address(tail, second.text) and _is_broken_word(
            tail, second.text, words or Counter()
        )
        ending = ending[:-1] + ("" if is_broken else "-")
    elif tail and _needs_space(tail, second.text):
        ending += " "
    return Cell(
        [*spans, Span(ending, last.style), *second.spans],
        first.left,
        max(first.right, second.right),
        first.anchors + second.anchors,
        first.links + [link for link in second.links if link not in first.links],
    )


def breaks_an_address(text: str, following: str) -> bool:
    """Whether an email or web address runs over from one line to the next."""
    first_word, last_word = following.split()[0], text.split()[-1]
    if not first_word.islower() or "@" in first_word or not ADDRESS.match(last_word):
        return False
    if "@" in last_word:
        return first_word == following and not _WHOLE_EMAIL.search(last_word)
    return last_word[-1] in "/-" and not ADDRESS.match(first_word)


def _needs_space(text: str, following: str) -> bool:
    if WIDE.match(text[-1]) or WIDE.match(following) or breaks_an_address(text, following):
        return False
    return not (text.endswith("-") and text[-2:-1].isdigit())


def _is_broken_word(text: str, following: str, words: Counter[str]) -> bool:
    if not following[0].islower():
        return False
    head, tail = "".join(words_of(text[-40:])[-1:]), "".join(words_of(following)[:1])
    if words[head + tail]:
        return True
    both_stand_alone = words[head] > 1 and words[tail] > 1
    return not (head in keywords("hyphenated") or both_stand_alone)
