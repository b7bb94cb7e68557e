"""Finding people's names in a text, in the ways that they are written."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from anyascii import anyascii

from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import HAN, has_chinese, is_stop_word

Place = tuple[int, int]

_WORD = re.compile(rf"(?:[^\W\d_{HAN}][\u0300-\u036f]*)+")
_GAP = re.compile(r"[\s._-]+")
_MOST_WORDS = 4
# A shorter name may be part of a word: Li An is in "compliance".
_LEAST_LETTERS_INSIDE_A_WORD = 8
_LOOK_AROUND = 60
_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_A-Z][^\W\d_]*(?:[-'’][^\W\d_]+)?|O['’][A-Z][a-z]+"
_RUN_OF_CAPITALS = re.compile(rf"\b(?:{_CAPITALISED})(?: (?:[A-Z]\.? )?(?:{_CAPITALISED}))+")
_CHINESE_ALONE = re.compile(rf"(?:(?<![{HAN}])|(?<=我[叫是]|联系|.[人找]))(?=([{HAN}]{{2,3}}))")


class OwnName:
    """The candidate's name: whole or in part, with or without accents, and in pinyin."""

    def __init__(self, name: str) -> None:
        parts = [_plain(word) for word in _WORD.findall(name) if len(word) > 1]
        self._full = _full_names(parts)
        self._parts = set(parts)
        # Alone, these are the name only as "Wei": "wei" and "AI" may be anything.
        self._syllables: set[str] = set()
        self._chinese: list[str] = []
        self._given: list[str] = []
        for chinese in re.findall(f"[{HAN}·]{{2,}}", "".join(name.split())):
            self._add_chinese(chinese)

    def find(self, text: str) -> Iterator[Place]:
        yield from self._find_in_letters(text)
        for pattern in self._chinese:
            yield from (found.span() for found in re.finditer(pattern, text))
        for given in self._given:
            places = (found.span() for found in re.finditer(given, text))
            yield from (place for place in places if not _is_in_longer_word(text, place))

    def _add_chinese(self, name: str) -> None:
        self._chinese.append(r"\s*".join(name))
        if "·" in name:
            self._given += [part for part in name.split("·") if len(part) > 1]
            return
        cut = max(1, len(name) - 2)
        family, given = name[:cut], name[cut:]
        self._full |= _full_names([_plain(family), _plain(given)])
        if len(given) > 1:
            self._given.append(given)
            self._full.add(_plain(given))
        else:
            self._given.append(f"[小阿{given}]{given}")
            self._chinese.append(f"(?<![{HAN}]){given}(?![{HAN}])")
            self._syllables.add(_plain(given))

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
        is_everyday = plain in _words("everyday")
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
        is_person = _words("not_in_a_name").isdisjoint(run[0].lower().split()[-2:])
        if is_person and not _names_a_skill(text, run.span()):
            yield run.span()
    for found in _CHINESE_ALONE.finditer(text, start, contact):
        import rjieba

        word, kind = rjieba.tag(found[1])[0]
        if kind.startswith("nr") and len(word) > 1:
            yield found.start(), found.start() + len(word)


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


def _is_in_longer_word(text: str, place: Place) -> bool:
    """Whether it is part of a longer word, as the given name 胜利 is of 取得胜利."""
    import rjieba

    offset = max(0, place[0] - _LOOK_AROUND)
    # Only the dictionary's words: a guessed one may be the name and its neighbour.
    for word in rjieba.cut(text[offset : place[1] + _LOOK_AROUND], False):
        start, offset = offset, offset + len(word)
        if start <= place[0] and place[1] <= offset:
            return (start, offset) != place
    return False


def _names_a_skill(text: str, place: Place) -> bool:
    """Whether it is a skill here, as "Ruby" may be in the resume of someone called Ruby."""
    mentions = load_vocabulary().find(text)
    return any(found.start < place[1] and place[0] < found.end for found in mentions)


@cache
def _words(kind: str) -> frozenset[str]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return frozenset(lists[kind].split())
