"""Finds the numbers in a text, however they are written, with their units and hedges."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tailorbird_common.language.numbers import chinese, notation
from tailorbird_common.language.numbers.notation import regex
from tailorbird_common.language.words import fold, split_clauses

RELATIVE = ("percent", "points", "times")
"""The dimensions that need a unit: a bare 20 never means 20%."""

_CALENDAR_YEARS = range(1950, 2100)
_MAX_PERIOD_DISTANCE = 30

_BARE_ONE = re.compile(regex("bare_one"), re.VERBOSE)
_UNIT_OF_A_DATE = re.compile(f"{regex('year_mark')}?", re.VERBOSE)
_RANGE_GAP = re.compile(rf"\s* (?: - | ~ | {regex('range_word')} ) \s*", re.VERBOSE)
_TO = re.compile(rf"(?: -> | → | {regex('to')} ) [^,;，；]{{0,14}} $", re.VERBOSE)
_FROM = re.compile(rf"{regex('from')} [^,;，；\d]{{0,16}} $", re.VERBOSE)
_FORMERLY = re.compile(rf"\D{{0,24}} {regex('formerly')} \W{{1,3}}", re.VERBOSE)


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
    matches = notation.number_pattern().finditer(folded)
    quantities = [_read(match, text) for match in matches if not _BARE_ONE.fullmatch(match[0])]
    _pair_up(quantities, folded)
    if quantities:
        _find_periods(quantities, folded)
    return quantities


def _find_periods(quantities: list[Quantity], folded: str) -> None:
    """Give each "a day" or "monthly" to the nearest number of its clause."""
    candidates: list[tuple[int, int, Quantity]] = []
    for _, start, end in split_clauses(folded):
        counts = [each for each in quantities if start <= each.start < end and not each.is_year]
        for period in notation.period_pattern().finditer(folded, start, end) if counts else ():
            gaps = {at: max(period.start() - at.end, at.start - period.end()) for at in counts}
            nearest = min(gaps, key=gaps.__getitem__)
            times = int(notation.PERIODS[period[0].replace("-", " ")])
            candidates.append((gaps[nearest], times, nearest))
    for gap, times, nearest in sorted(candidates, key=lambda candidate: candidate[0]):
        if 0 <= gap <= _MAX_PERIOD_DISTANCE:
            for quantity in filter(None, (nearest, nearest.partner)):
                quantity.period = quantity.period or times


def _read(match: re.Match[str], text: str) -> Quantity:
    part = {name: each.replace("-", " ") for name, each in match.groupdict("").items()}
    quantity = Quantity(text[match.start() : match.end()], *match.span(), value=0)
    quantity.hedge = notation.BEFORE.get(part["before"]) or notation.AFTER.get(
        part["after"] or part["more"] or part["still_more"], ""
    )
    if part["phrase"]:
        quantity.value, quantity.dimension = notation.PHRASES[part["phrase"]]
    elif part["whole"]:
        quantity.value = 100 * _value(part["part"]) / _value(part["whole"])
        quantity.dimension = "percent"
    elif part["tenths"]:
        quantity.value = 10 * _value(part["tenths"]) + _value(part["hundredths"])
        quantity.dimension = "percent"
    elif part["ordinal"]:
        quantity.value = notation.ORDINALS[part["ordinal"]]
    else:
        quantity.value = _value(part["digits"] or part["words"] or part["chinese"] or "1")
        for name in re.findall(r"[a-z]+|\S", part["magnitudes"]):
            quantity.magnitude *= notation.MAGNITUDES[name]
        currency = notation.CURRENCIES.get(part["currency"], "")
        quantity.dimension, quantity.size = notation.UNITS.get(part["unit"], (currency, 1))
        is_bare = not (currency or part["magnitudes"]) and _UNIT_OF_A_DATE.fullmatch(part["unit"])
        if is_bare and part["digits"].isdigit() and quantity.value in _CALENDAR_YEARS:
            quantity.dimension, quantity.size = "calendar", 1
    return quantity


def _value(written: str) -> float:
    if written[-1].isdigit():
        return float(written.replace(",", ""))
    return _value_in_words(written) if written.isascii() else chinese.value_of(written)


def _value_in_words(written: str) -> float:
    total = group = 0.0
    for word in written.split():
        magnitude = notation.MAGNITUDES.get(word)
        if magnitude is None:
            group += notation.WORDS.get(word, 0)
        elif magnitude < 1000:
            group = (group or 1) * magnitude
        else:
            total, group = total + (group or 1) * magnitude, 0
    return total + group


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
