"""Telling a place from the name that it follows."""

import re

from tailorbird_common.language.words import has_chinese
from tailorbird_parser.lexicon import key_of, keywords, pattern, place_names

_PART_BREAK = re.compile(r"\s*[,，]\s*|\s+[-–—－/]\s+|\s*[(（]")
_WORD_START = re.compile(r"(?<=[\s-])(?=\w)")
_POSTCODE = re.compile(r"\s+(?:\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d])$")
_STREET_NUMBER = re.compile(r"\d{1,5} [A-Z].*, ")
_TOWN_BEFORE_MORE = re.compile(
    r"(?P<town>(?:[A-Z][a-z]+ ){0,2}[A-Z][a-z]+)(?P<comma> ?, )(?P<region>\w+)(?= (?:[-–—] )?[A-Z])"
)
_NAME_ENDINGS = ("legal_forms", "organizations", "trades")
_LONGEST_CITY_WORDS = 3


def is_place(text: str) -> bool:
    """Whether all of it is a place, such as "Austin, TX", "Remote" or "广东省深圳市"."""
    if has_chinese(text):
        return _is_chinese_place(text)
    parts = [part for part in _PART_BREAK.split(text.strip(" ()")) if part]
    if not parts:
        return False
    if all(map(_is_known, parts)):
        return True
    if len(parts) == 3 and parts[0] in place_names("cities") and _is_region(parts[2]):
        return _could_be_town(parts[1])
    # A town that we don't know is still a town before its state.
    if len(parts) == 1 or parts[1] in place_names("anywhere"):
        return False
    if len(parts) > 2 and parts[1] in place_names("cities"):
        return False
    return all(map(_is_region, parts[1:])) and _could_be_town(parts[0])


def is_known_place(text: str) -> bool:
    """Like `is_place`, but with no guessing."""
    return is_place(text) and (has_chinese(text) or _is_known(_PART_BREAK.split(text)[0]))


def split_off_place(text: str) -> tuple[str, str]:
    """Part "Acme, Austin, TX" into "Acme" and "Austin, TX". The place may be empty."""
    for part_break in _PART_BREAK.finditer(text):
        name, rest = text[: part_break.start()], text[part_break.end() :]
        if name and (is_place(rest) or ("," in part_break[0] and _STREET_NUMBER.match(rest))):
            return _with_city_moved(name, rest if "(" in rest else rest.strip(" )）"), text)
    if has_chinese(text):
        return _split_chinese(text)
    name, _, town = text.rpartition(", ")
    # After a role and an employer, a town that we don't know needs no comma before its state.
    if ", " in name and is_place(", ".join(town.rsplit(" ", 1))) and town[-2:].isupper():
        return name, town
    # After a name that is plainly whole, one more word is a town that we don't know.
    is_whole = any(keywords(kind).ends(name) for kind in _NAME_ENDINGS)
    is_town = town.istitle() and " " not in town and _could_be_town(town)
    return (name, town) if is_whole and is_town else (text, "")


def set_places_apart(text: str) -> str:
    """Put tabs around a city and its state that stand in the middle of a text."""

    def marked(match: re.Match[str]) -> str:
        words = match["town"].split()
        for start in range(len(words)):
            if " ".join(words[start:]) in place_names("cities") and _is_region(match["region"]):
                name, town = " ".join(words[:start]), " ".join(words[start:])
                return f"{name}\t{town}{match['comma']}{match['region']}\t"
        return match[0]

    return _TOWN_BEFORE_MORE.sub(marked, text)


def is_campus(name: str, place: str) -> bool:
    """Whether the place is part of a name, as in "University of California, Los Angeles"."""
    state = pattern("state_university").fullmatch(name)
    return bool(
        state and _is_region(state[1] or state[2]) and "," not in place and not _is_region(place)
    )


def _with_city_moved(name: str, place: str, text: str) -> tuple[str, str]:
    """In "Acme San Diego, CA", or "Acme-Dayton, OH", no clear mark parts city from name."""
    words = _WORD_START.split(name)
    if _is_region(_PART_BREAK.split(place)[0]):
        for count in range(min(_LONGEST_CITY_WORDS, len(words) - 1), 0, -1):
            rest = "".join(words[:-count]).rstrip(" -")
            if "".join(words[-count:]) in place_names("cities") and not rest.endswith(" of"):
                return rest, text[len(rest) :].strip(" -")
    return name, place


def _split_chinese(text: str) -> tuple[str, str]:
    for start in range(max(2, len(text) - 8), len(text) - 1):
        name, rest = text[:start], text[start:]
        ends_name = name[-1] == " " or keywords("organizations").ends(name)
        if ends_name and rest not in place_names("part_of_names").keys and _is_chinese_place(rest):
            return name.strip(), rest.strip()
    return text, ""


def _is_known(part: str) -> bool:
    part = pattern("metro_area").sub("", _POSTCODE.sub("", part))
    town, _, code = part.rpartition(" ")
    cities = place_names("cities")
    return part in cities or _is_region(part) or (town in cities and _is_region(code))


def _is_region(part: str) -> bool:
    part = _POSTCODE.sub("", part).strip(" )")
    if part in place_names("region_codes"):
        return part.isupper()
    return part in place_names("regions") or part in place_names("anywhere")


def _could_be_town(part: str) -> bool:
    if len(part.split()) > _LONGEST_CITY_WORDS or not part[0].isupper():
        return False
    others = [keywords("roles"), *map(keywords, (*_NAME_ENDINGS, "schools", "degrees"))]
    return not any(words.occurs_in(part) for words in others)


def _is_chinese_place(text: str) -> bool:
    rest = pattern("administrative_unit").sub("", key_of(text))
    names = place_names("provinces_and_cities").keys
    if rest in place_names("anywhere").keys:
        return True
    known = False
    while size := next((size for size in (4, 3, 2) if rest[:size] in names), 0):
        rest, known = rest[size:], True
    return known and (not rest or pattern("district").fullmatch(rest) is not None)
