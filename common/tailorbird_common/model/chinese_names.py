"""Finding names that are written in Chinese characters."""

import re
from collections.abc import Iterator

from tailorbird_common.language.words import HAN

Place = tuple[int, int]

NAME = re.compile(f"[{HAN}·]{{2,}}")
_ALONE = re.compile(rf"(?:(?<![{HAN}])|(?<=我[叫是]|联系|.[人找]))(?=([{HAN}]{{2,3}}))")
_LOOK_AROUND = 60


def family_and_given(name: str) -> tuple[str, str]:
    cut = max(1, len(name) - 2)
    return name[:cut], name[cut:]


def find(text: str, name: str) -> Iterator[Place]:
    """The whole name, and the given name or a pet name made of it."""
    patterns, given = [r"\s*".join(name)], family_and_given(name)[1]
    if "·" in name:
        parts = [part for part in name.split("·") if len(part) > 1]
    elif len(given) > 1:
        parts = [given]
    else:
        parts = [f"[小阿{given}]{given}"]
        patterns.append(f"(?<![{HAN}]){given}(?![{HAN}])")
    yield from (found.span() for each in patterns for found in re.finditer(each, text))
    places = (found.span() for each in parts for found in re.finditer(each, text))
    yield from (place for place in places if not _is_in_longer_word(text, place))


def find_any(text: str, start: int, end: int) -> Iterator[Place]:
    for found in _ALONE.finditer(text, start, end):
        import rjieba

        word, kind = rjieba.tag(found[1])[0]
        if kind.startswith("nr") and len(word) > 1:
            yield found.start(), found.start() + len(word)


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
