"""Finds the numbers in a text, however they are written, with their units and hedges."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tailorbird_common.language.numbers.notation import load_notation
from tailorbird_common.language.words import fold, split_clauses

RELATIVE = ("percent", "points", "times")
"""The dimensions that need a unit: a bare 20 never means 20%."""

_CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_CHINESE_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_CALENDAR_YEARS = range(1950, 2100)
_MAX_PERIOD_DISTANCE = 30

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
    """One of "about", "under" and "over", or empty."""
    period: int = 0
    """For a rate, how many times a year: 12 for "a month"."""
    partner: "Quantity | None" = None
    """The other end of its range or change."""
    role: str = ""
    """In a change, "old" or "new"; in a range, "range"."""

    @property
    def amount(self) -> float:
        return self.value * self.magnitude * self.size

    @property
    def is_year(self) -> bool:
        return self.dimension == "calendar"


def find_quantities(text: str) -> list[Quantity]:
    folded = fold(text)
    # These mean no more than "a".
    matches = (m for m in load_notation().pattern.finditer(folded) if m[0] not in ("one", "一"))
    quantities = [_read(match, text) for match in matches]
    _pair_up(quantities, folded)
    if quantities:
        _find_periods(quantities, folded)
    return quantities


def _find_periods(quantities: list[Quantity], folded: str) -> None:
    """Give each "a day" or "monthly" to the nearest number of its clause."""
    notation = load_notation()
    candidates: list[tuple[int, int, Quantity]] = []
    for _, start, end in split_clauses(folded):
        counts = [each for each in quantities if start <= each.start < end and not each.is_year]
        for period in notation.period_pattern.finditer(folded, start, end) if counts else ():
            gaps = {at: max(period.start() - at.end, at.start - period.end()) for at in counts}
            nearest = min(gaps, key=gaps.__getitem__)
            candidates.append(
                (gaps[nearest], notation.periods[period[0].replace("-", " ")], nearest)
            )
    for gap, times, nearest in sorted(candidates, key=lambda candidate: candidate[0]):
        if 0 <= gap <= _MAX_PERIOD_DISTANCE:
            for quantity in filter(None, (nearest, nearest.partner)):
                quantity.period = quantity.period or times


def _read(match: re.Match[str], text: str) -> Quantity:
    notation = load_notation()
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
        if is_bare and part["digits"].isdigit() and quantity.value in _CALENDAR_YEARS:
            quantity.dimension, quantity.size = "calendar", 1
    return quantity


def _value(written: str) -> float:
    if written[-1].isdigit():
        return float(written.replace(",", ""))
    return _english_value(written) if written.isascii() else _chinese_value(written)


def _english_value(written: str) -> float:
    notation = load_notation()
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
        if bare.is_year and not other.is_year:
            bare.dimension = ""
        if not bare.dimension and not other.is_year:
            bare.dimension, bare.size = other.dimension, other.size
