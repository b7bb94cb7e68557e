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
_CHANGE_GAP = re.compile(r"(?:\bto\b|->|→|到|至|为|成)[^,;，；]{0,14}$")
_FROM = re.compile(r"(?:\bfrom|\bwas|\binstead of|从|由|原来|原先|之前)[^,;，；\d]{0,16}$")


@dataclass(eq=False, slots=True)
class Quantity:
    """A number in a text. `value` is as written; `size` is that of its unit."""

    start: int
    end: int
    value: float
    dimension: str = ""
    size: float = 1
    magnitude: float = 1
    hedge: str = ""
    """"about", "under", "over" or none."""
    is_article: bool = False
    """Whether it may mean no more than "a", as "one" and "一" do."""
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
                (?P<phrase> {_any(self.phrases)} ) (?! [\s-](?:check|entry|party) )
              | (?P<whole> 百|{_CHINESE} ) 分之 (?P<part> {_CHINESE} | 百 | {_DIGITS} )
              | (?P<ordinal> {_any(self.ordinals)} ) (?<! per\ second ) (?<! a\ second )
              | (?: (?P<currency> {_any(self.currencies, open_end=True)} ) \s* )?
                (?:
                    (?<! [a-z\d] ) (?<! [a-z\d]\. ) (?P<digits> {_DIGITS} ) (?:st|nd|rd|th)?
                  | \b (?P<words> (?:{word}|a(?=\ {large})) (?:[\s-](?:and\ )?(?:{word}|{large}))* )
                  | (?<! [初高周期统唯之] ) (?P<chinese> {_CHINESE} )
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
    quantities = [_read(match) for match in _notation().pattern.finditer(folded)]
    for first, second in pairwise(q for q in quantities if not q.is_article or q.dimension):
        _pair(first, second, folded)
    return quantities


def _read(match: re.Match[str]) -> Quantity:
    notation = _notation()
    part = {name: text.replace("-", " ") for name, text in match.groupdict("").items()}
    quantity = Quantity(match.start(), match.end(), 0)
    quantity.hedge = notation.before.get(part["before"]) or notation.after.get(
        part["after"] or part["more"] or part["still_more"], ""
    )
    if part["phrase"]:
        quantity.value, quantity.dimension = notation.phrases[part["phrase"]]
    elif part["whole"]:
        quantity.value = 100 * _value(part["part"]) / _value(part["whole"])
        quantity.dimension = "percent"
    elif part["ordinal"]:
        quantity.value = notation.ordinals[part["ordinal"]]
    else:
        quantity.value = _value(part["digits"] or part["words"] or part["chinese"])
        for name in re.findall(r"[a-z]+|\S", part["magnitudes"]):
            quantity.magnitude *= notation.magnitudes[name]
        currency = notation.currencies.get(part["currency"], "")
        quantity.dimension, quantity.size = notation.units.get(part["unit"], (currency, 1))
        quantity.is_article = match[0] in ("one", "一")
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


def _pair(first: Quantity, second: Quantity, text: str) -> None:
    """Join the ends of "5-6" or "from 50 to 30 minutes", which share their unit."""
    if (
        first.partner
        or ("" not in (first.dimension, second.dimension)
        and (first.dimension != second.dimension))
    ):
        return
    gap = text[first.end : second.start]
    if (_FROM.search(text, 0, first.start) and _CHANGE_GAP.search(gap)) or gap.strip() in ("→", "->"):
        first.role, second.role = "old", "new"
    elif _FROM.search(gap) and len(gap) < 30 and not _FROM.search(text, 0, first.start):
        if re.match(r"[^,;，；]{0,16}(?:\bto\b|到|至)\s*\S?\d", text[second.end :]):
            return
        first.role, second.role = "new", "old"
    elif _RANGE_GAP.fullmatch(gap):
        first.role = second.role = "range"
        if first.magnitude == 1 and first.value < second.value:
            first.magnitude = second.magnitude
    else:
        return
    first.partner, second.partner = second, first
    second.hedge = second.hedge or (first.hedge if first.role == "range" else "")
    for bare, other in ((first, second), (second, first)):
        if not bare.dimension and not other.is_year:
            bare.dimension, bare.size = other.dimension, other.size
