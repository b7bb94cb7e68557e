"""Finding people's names in a text, in the ways that they are written."""

import re
from collections.abc import Iterable, Iterator

from anyascii import anyascii

from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import HAN, has_chinese, is_stop_word
from tailorbird_common.model import chinese_names
from tailorbird_common.model.chinese_names import Place

_WORD = re.compile(rf"(?:[^\W\d_{HAN}][\u0300-\u036f]*)+")
_GAP = re.compile(r"[\s._-]+")
_MOST_WORDS = 4
# A shorter name may be part of a word: Li An is in "compliance".
_LEAST_LETTERS_INSIDE_A_WORD = 8
_LOOK_AROUND = 60
_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_A-Z][^\W\d_]*(?:[-'’][^\W\d_]+)?|O['’][A-Z][a-z]+"
_RUN_OF_CAPITALS = re.compile(rf"\b(?:{_CAPITALISED})(?: (?:[A-Z]\.? )?(?:{_CAPITALISED}))+")
_EVERYDAY = frozenset(LEXICON.words("everyday_names"))
_NOT_IN_A_NAME = frozenset(LEXICON.words("not_in_a_name"))


class OwnName:
    """The candidate's name: whole or in part, with or without accents, and in pinyin."""

    def __init__(self, name: str) -> None:
        parts = [_plain(word) for word in _WORD.findall(name) if len(word) > 1]
        self._full = _full_names(parts)
        self._parts = set(parts)
        # Alone, these are the name only as "Wei": "wei" and "AI" may be anything.
        self._syllables: set[str] = set()
        self._chinese = chinese_names.NAME.findall("".join(name.split()))
        for whole in (each for each in self._chinese if "·" not in each):
            family, given = chinese_names.family_and_given(whole)
            self._full |= _full_names([_plain(family), _plain(given)])
            (self._full if len(given) > 1 else self._syllables).add(_plain(given))

    def find(self, text: str) -> Iterator[Place]:
        yield from self._find_in_letters(text)
        for name in self._chinese:
            yield from chinese_names.find(text, name)

    def _find_in_letters(self, text: str) -> Iterator[Place]:
        words = list(_WORD.finditer(text))
        plain = [_plain(word[0]) for word in words]
        long = [whole for whole in self._full if len(whole) >= _LEAST_LETTERS_INSIDE_A_WORD]
        for first, word in enumerate(words):
            if self._is_part(text, word) or any(whole in plain[first] for whole in long):
                yield word.span()
            for last in range(first, min(first + _MOST_WORDS, len(words))):
                start, end = word.start(), words[last].end()
                if "".join(plain[first : last + 1]) in self._full and _is_unbroken(text[start:end]):
                    yield start, end

    def _is_part(self, text: str, word: re.Match[str]) -> bool:
        plain = _plain(word[0])
        is_everyday = plain in _EVERYDAY
        if plain in self._parts:
            is_name = word[0][0].isupper() or not (is_everyday or is_stop_word(plain))
        elif plain in self._syllables:
            is_name = word[0].istitle() and not (is_everyday or is_stop_word(plain))
        else:
            return False
        return is_name and not _names_a_skill(text, word.span())


def find_whole_names(text: str, names: Iterable[str]) -> Iterator[Place]:
    for name in names:
        letters = r"\s*".join(map(re.escape, name if has_chinese(name) else name.split()))
        found = re.finditer(f"(?<![A-Za-z]){letters}(?![A-Za-z])", text, re.IGNORECASE)
        yield from (each.span() for each in found)


def find_names_before(text: str, contact: int) -> Iterator[Place]:
    """Whose phone number or email address this may be: names shortly before it on its line."""
    start = max(text.rfind("\n", 0, contact) + 1, contact - _LOOK_AROUND)
    for run in _RUN_OF_CAPITALS.finditer(text, start, contact):
        is_person = _NOT_IN_A_NAME.isdisjoint(run[0].lower().split()[-2:])
        if is_person and not _names_a_skill(text, run.span()):
            yield run.span()
    yield from chinese_names.find_any(text, start, contact)


def _plain(word: str) -> str:
    """Without accents or capitals; Chinese becomes pinyin."""
    return anyascii(word).lower()


def _full_names(parts: list[str]) -> set[str]:
    """The parts run together, in either order, with or without the middle names."""
    if len(parts) < 2:
        return set()
    first, *_, last = parts
    return {"".join(parts), first + last, last + first}


def _is_unbroken(words: str) -> bool:
    return all(_GAP.fullmatch(gap) or gap in "'’" for gap in _WORD.split(words))


def _names_a_skill(text: str, place: Place) -> bool:
    """Whether it is a skill here, as "Ruby" may be in the resume of someone called Ruby."""
    mentions = load_vocabulary().find(text)
    return any(found.start < place[1] and place[0] < found.end for found in mentions)
