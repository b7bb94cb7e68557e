"""Words and sentences of English and Chinese text, with their places in it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import Literal, NamedTuple

from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.rpc.computing import give_way

Language = Literal["en", "zh"]

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
"""The Chinese characters, for use inside a regular expression's brackets."""

_A_TO_Z = frozenset(ascii_lowercase)
_LETTER = rf"[^\W_{HAN}]"
_HAN_RUN = re.compile(f"[{HAN}]+")
_LATIN_RUN = re.compile(f"{_LETTER}+")
_WORD = re.compile(
    rf"""
      (?P<chinese> [{HAN}]+ )
    | (?: (?<![\w.]) \. (?=[A-Za-z]) )?                      # .NET
      {_LETTER}+
      (?: (?: [.'’] | (?<=\d),(?=\d\d\d) ) {_LETTER}+ )*     # Node.js, don't, 1,200
      (?: (?<=[A-Za-z]) (?: \+\+ | \# ) )?                   # C++, C#
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[。！？]+[”’）]*|[.!?]+[\"”’)]*(?=\s)|\n")
_CLAUSE_END = re.compile(r"(?<!\d),|,(?!\d)|:(?!\d)|[;()，；：（）]| [-–—] ")
_ABBREVIATION = re.compile(LEXICON.regex("abbreviation"))
_STOP_WORDS = frozenset(LEXICON.words("stop_words"))
# A Chinese word averages under two characters.
_CHARACTERS_PER_CHINESE_WORD = 2

_SHORTEST_STEM = 3
_PLURALS = (("ies", "y"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("is", "is"), ("s", ""))
_ENDINGS = (
    ("ification", "ify"),
    ("iliation", "il"),
    ("isation", "is"),
    ("ysis", "ys"),
    ("ation", "at"),
    ("ction", "ct"),
    ("ied", "y"),
    ("eed", "eed"),
    ("ing", ""),
    ("ed", ""),
)


class Span(NamedTuple):
    """A piece of a text: `text` is `whole[start:end]`."""

    text: str
    start: int
    end: int


class _FoldTable(dict[int, str]):
    """Works out each character's plain form the first time that it is seen."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        parts = unicodedata.normalize("NFKD", character)
        plain = "".join(part for part in parts if not unicodedata.combining(part)).lower()
        self[code] = plain if len(plain) == 1 else character
        return self[code]


_FOLDS = _FoldTable(str.maketrans(dict(zip("‘’“”‐‑–—−", "''\"\"-----", strict=True))))


def fold(text: str) -> str:
    """Lower case, half width and no accents. The length is kept, so offsets carry over."""
    return text.lower() if text.isascii() else text.translate(_FOLDS)


def has_chinese(text: str) -> bool:
    return not text.isascii() and _HAN_RUN.search(text) is not None


def detect_language(text: str) -> Language:
    """The language of most words, leaning to Chinese, which borrows many English names."""
    characters = sum(map(len, _HAN_RUN.findall(text)))
    if not characters:
        return "en"
    english = sum(not word.isdigit() for word in _LATIN_RUN.findall(text))
    return "zh" if characters / _CHARACTERS_PER_CHINESE_WORD >= english / 2 else "en"


def split_words(text: str) -> list[Span]:
    """The words and numbers, as written. "C++", ".NET" and "Node.js" are one word each."""
    give_way()
    words: list[Span] = []
    for match in _WORD.finditer(text):
        if match["chinese"]:
            words.extend(_split_chinese(match[0], match.start()))
        else:
            words.append(Span(match[0], *match.span()))
    return words


def _split_chinese(run: str, start: int) -> Iterator[Span]:
    import rjieba

    for word in rjieba.cut(run):
        yield Span(word, start, start + len(word))
        start += len(word)


def is_word_edge(folded: str, index: int) -> bool:
    """Whether no English word runs across this place in a folded text."""
    return not (
        0 < index < len(folded) and folded[index - 1] in _A_TO_Z and folded[index] in _A_TO_Z
    )


def find_phrases(text: str, phrases: tuple[str, ...]) -> set[str]:
    """Those of the lower-case phrases that the text holds as whole words."""
    any_phrase = "|".join(map(re.escape, phrases))
    return set(re.findall(f"(?<![a-z])(?:{any_phrase})(?![a-z])", fold(text)))


def split_sentences(text: str) -> list[Span]:
    """The sentences, trimmed. A line break always ends one."""
    abbreviated = {match.end() for match in _ABBREVIATION.finditer(text)}
    ends = [at.end() for at in _SENTENCE_END.finditer(text) if at.end() not in abbreviated]
    bounds = zip([0, *ends], [*ends, len(text)], strict=True)
    return [span for start, end in bounds if (span := trim(text, start, end)).text]


def split_clauses(text: str) -> list[Span]:
    """The parts of each sentence between its commas, brackets and the like, without those."""
    clauses = []
    for _, start, end in split_sentences(text):
        marks = list(_CLAUSE_END.finditer(text, start, end))
        starts, ends = [start, *(m.end() for m in marks)], [*(m.start() for m in marks), end]
        clauses += [trim(text, *at, " \t.!?。！？") for at in zip(starts, ends, strict=True)]
    return [clause for clause in clauses if clause.text]


def trim(text: str, start: int, end: int, characters: str | None = None) -> Span:
    """`text[start:end]` without the given characters, or white space, at either end."""
    piece = text[start:end].lstrip(characters)
    start = end - len(piece)
    piece = piece.rstrip(characters)
    return Span(piece, start, start + len(piece))


def unify_spelling(folded: str) -> str:
    """Make "optimize" and "optimise" the same, keeping the length."""
    return folded.replace("iz", "is").replace("yz", "ys")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A key that a word's forms share: "managed", "manages" and "management" have one."""
    word = fold(word).removesuffix("'s")
    if not (word.isascii() and word.isalpha()):
        return word
    word = unify_spelling(_irregular_forms().get(word, word))
    word = _replace_ending(_replace_ending(word, _PLURALS), _ENDINGS)
    if len(word) >= len("payment"):
        word = word.removesuffix("ment")
    if len(word) > _SHORTEST_STEM:
        word = word.removesuffix("e")
    if len(word) > _SHORTEST_STEM and word[-1] == word[-2]:
        word = word[:-1]
    return word


def _replace_ending(word: str, endings: tuple[tuple[str, str], ...]) -> str:
    for ending, replacement in endings:
        if word.endswith(ending):
            shorter = word.removesuffix(ending) + replacement
            return shorter if len(shorter) >= _SHORTEST_STEM else word
    return word


def is_stop_word(word: str) -> bool:
    """Whether it is a word of grammar, such as "the" or "的"."""
    return fold(word) in _STOP_WORDS


def content_stems(text: str) -> list[str]:
    """The stems of all but the stop words, in order and with repeats."""
    return [stem(word.text) for word in split_words(text) if not is_stop_word(word.text)]


def read_data_lines(path: Path) -> list[str]:
    """The lines of a word list, without blank lines and lines of comment."""
    lines = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


@cache
def _irregular_forms() -> dict[str, str]:
    rows = map(str.split, read_data_lines(Path(__file__).with_name("irregular_forms.txt")))
    return {form: base for base, *forms in rows for form in forms}
