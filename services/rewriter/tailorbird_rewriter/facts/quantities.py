"""Finds the numbers in a text, however they are written, with their units and hedges."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from tailorbird_common.language.words import fold
from tailorbird_rewriter.facts.lexicon import DATA

RELATIVE = ("percent", "points", "times")
"""The dimensions that a bare number never stands for."""

_CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_CHINESE_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_CHINESE = "[一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]*"
_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
_CALENDAR_YEARS = range(1950, 2100)

_RANGE_GAP = re.compile(r"\s*(?:-|~|to|or|到|至)\s*")
_TO = re.compile(r"(?:\bto\b|->|→|到|至|为|成)[^,;，；]{0,14}$")
_FROM = re.compile(r"(?:\bfrom|\bwas|从|由|原来|原先|之前)[^,;，；\d]{0,16}$")
_FORMERLY = re.compile(r"\D{0,24}\b(?:from|instead of|vs|versus|compared (?:to|with))\W{1,3}")


@dataclass(eq=False, slots=True)
class Quantity:
    """A number in a text. `value` is as written; `size` is that of its unit."""

    text: str
    start: int
    end: int
    value: float
    dimension: str = ""
    size: float = 1
    magnitude: float = 1
    hedge: str = ""
    """"about", "under", "over" or none."""
    period: int = 0
    """For a rate, how many times a year: 12 for "a month"."""
    partner: "Quantity | None" = None
    """The other end of its range or change."""
    role: str = ""
    """"old" or "new" in a change, "range" in a range."""

    @property
    def amount(self) -> float:
        return self.value * self.magnitude * self.size

    @property
    def is_year(self) -> bool:
        return self.dimension == "calendar"


class _Notation:
    """The patterns that numbers.toml describes."""

    def __init__(self) -> None:
        data = tomllib.loads((DATA / "numbers.toml").read_text(encoding="utf-8"))
        self.words, self.ordinals = data["words"], data["ordinals"]
        self.magnitudes, self.phrases = data["magnitudes"], data["phrases"]
        self.currencies, self.before, self.after = (
            {word: name for name, words in data[table].items() for word in words}
            for table in ("currencies", "before", "after")
        )
        self.units = {
            name: (dimension, size)
            for dimension, units in data["units"].items()
            for names, size in units.items()
            for name in names.split("|")
        }
        word, magnitude = _any(self.words, open_end=True), _any(self.magnitudes)
        large = _any(name for name in self.magnitudes if name.isascii() and len(name) > 4)
        self.pattern = re.compile(
            rf"""
            (?: (?P<before> {_any(self.before)} ) \s* (?:(?:by|an?)\s)? )?
            (?:
                (?P<phrase> {_any(self.phrases)} ) (?! [\s-](?:check|entry|party|place|grade|shift|year) )
              | (?P<whole> 百|{_CHINESE} ) 分之 (?P<part> {_CHINESE} | 百 | {_DIGITS} )
              | (?P<tenths> [一二两三四五六七八九] ) 成 (?P<hundredths> [一二三四五六七八九] )
              | (?P<ordinal> {_any(self.ordinals)} ) (?<! per\ second ) (?<! a\ second )
              | (?: (?P<currency> {_any(self.currencies, open_end=True)} ) \s* )?
                (?:
                    (?<! [a-z\d] ) (?<! [a-z\d]\. ) (?P<digits> {_DIGITS} ) (?:st|nd|rd|th)?
                  | (?<= \b(?:to|in|of)\  ) (?P<article> an? ) (?= \ (?:hour|day|week|month|year)\b )
                  | \b (?P<words> (?:{word}|a(?=\ {large})) (?:[\s-](?:and\ )?(?:{word}|{large}))* )
                  | (?! (?<=[初高])[一二三](?![十百千万]) ) (?<! [周期统唯之] ) (?P<chinese> {_CHINESE} ) (?! [维手方甲] )
                )
                (?P<more> [多余+] )?
                (?P<magnitudes> (?: \s? (?!千[克米]) {magnitude} )* )
                (?P<still_more> [多余+] )?
                (?: [\s-]? (?P<unit> {_any(self.units)} ) (?! [本交员品果] (?<=成.) ) )?
                (?(digits) (?! \d | \.\d ) | (?(words) \b ) )
            )
            (?: [\s个人名家次条单台-]{{0,2}} (?P<after> {_any(self.after)} ) (?<! \ plus ) )?
            """,
            re.VERBOSE,
        )


@cache
def _notation() -> _Notation:
    return _Notation()


def _any(phrases: Iterable[str], *, open_end: bool = False) -> str:
    """A pattern for any of the phrases, the longest first, and never part of an English word."""

    def whole(phrase: str) -> str:
        pattern = re.escape(phrase).replace(r"\ ", r"[\ -]")
        if phrase.isascii() and phrase[0].isalpha() and phrase != "fold":
            pattern = f"(?<![a-z]){pattern}"
        ends_in_letter = phrase.isascii() and phrase[-1].isalpha()
        return f"{pattern}(?![a-z])" if ends_in_letter and not open_end else pattern

    return f"(?:{'|'.join(map(whole, sorted(phrases, key=len, reverse=True)))})"


def find_quantities(text: str) -> list[Quantity]:
    """The numbers in order. Digits that end a name, as in "p95", are no number."""
    folded = fold(text)
    # These mean no more than "a".
    matches = (m for m in _notation().pattern.finditer(folded) if m[0] not in ("one", "一"))
    quantities = [_read(match, text) for match in matches]
    _pair_up(quantities, folded)
    return quantities


def _read(match: re.Match[str], text: str) -> Quantity:
    notation = _notation()
    part = {name: each.replace("-", " ") for name, each in match.groupdict("").items()}
    quantity = Quantity(text[match.start() : match.end()], *match.span(), value=0)
    quantity.hedge = notation.before.get(part["before"]) or notation.after.get(
        part["after"] or part["more"] or part["still_more"], ""
    )
    if part["phrase"]:
        quantity.value, quantity.dimension = notation.phrases[part["phrase"]]
    elif part["whole"]:
        quantity.value = 100 * _value(part["part"]) / _value(part["whole"])
        quantity.dimension = "percent"
    elif part["tenths"]:
        quantity.value = 10 * _value(part["tenths"]) + _value(part["hundredths"])
        quantity.dimension = "percent"
    elif part["ordinal"]:
        quantity.value = notation.ordinals[part["ordinal"]]
    else:
        quantity.value = _value(part["digits"] or part["words"] or part["chinese"] or "1")
        for name in re.findall(r"[a-z]+|\S", part["magnitudes"]):
            quantity.magnitude *= notation.magnitudes[name]
        currency = notation.currencies.get(part["currency"], "")
        quantity.dimension, quantity.size = notation.units.get(part["unit"], (currency, 1))
        is_bare = not (currency or part["magnitudes"]) and part["unit"] in ("", "年")
        if is_bare and part["digits"].isdigit() and int(quantity.value) in _CALENDAR_YEARS:
            quantity.dimension, quantity.size = "calendar", 1
    return quantity


def _value(written: str) -> float:
    if written[0].isdigit():
        return float(written.replace(",", ""))
    return _english_value(written) if written.isascii() else _chinese_value(written)


def _english_value(written: str) -> float:
    notation = _notation()
    total = group = 0.0
    for word in written.split():
        magnitude = notation.magnitudes.get(word)
        if magnitude is None:
            group += notation.words.get(word, 0)
        elif magnitude < 1000:
            group = (group or 1) * magnitude
        else:
            total, group = total + (group or 1) * magnitude, 0
    return total + group


def _chinese_value(written: str) -> float:
    total = group = digit = 0
    place = 10
    for character in written:
        if character in _CHINESE_DIGITS:
            digit = _CHINESE_DIGITS[character]
            place = place if digit else 10
        elif (place := _CHINESE_PLACES[character]) < 10**4:
            group, digit = group + (digit or 1) * place, 0
        else:
            total, group, digit = total + (group + digit) * place, 0, 0
    # A last digit takes the place below the one before it: 三千五 is 3,500.
    return total + group + digit * place / 10


def _pair_up(quantities: list[Quantity], text: str) -> None:
    """Join the ends of "from 50 to 30 minutes" or "5-6", which share their unit."""
    for roles_of in (_as_change, _as_range, _as_change_told_backwards):
        for first, second in pairwise(quantities):
            dimensions = {first.dimension, second.dimension} - {""}
            if first.partner or second.partner or len(dimensions) > 1:
                continue
            if roles := roles_of(text[: first.start], text[first.end : second.start]):
                first.role, second.role = roles
                _join(first, second)


def _as_change(before: str, gap: str) -> tuple[str, str] | None:
    is_change = gap.strip() in ("→", "->") or (_FROM.search(before) and _TO.search(gap))
    return ("old", "new") if is_change else None


def _as_range(before: str, gap: str) -> tuple[str, str] | None:
    return ("range", "range") if _RANGE_GAP.fullmatch(gap) else None


def _as_change_told_backwards(before: str, gap: str) -> tuple[str, str] | None:
    return ("new", "old") if _FORMERLY.fullmatch(gap) else None


def _join(first: Quantity, second: Quantity) -> None:
    first.partner, second.partner = second, first
    if first.role == "range":
        second.hedge = second.hedge or first.hedge
        if first.magnitude == 1 and first.value < second.value:
            first.magnitude = second.magnitude
    for bare, other in ((first, second), (second, first)):
        if not bare.dimension and not other.is_year:
            bare.dimension, bare.size = other.dimension, other.size
