"""Phone numbers, told from dates and quantities by their shape."""

import re
from collections.abc import Iterator

from tailorbird_common.language.dates import find_periods

_NUMBER = re.compile(
    r"""
    (?<! [0-9A-Za-z/$#=] )
    (?: [(（]? \+ \s? \d{1,3} [)）]? [ .-]{0,3} )?          # the country
    (?: [(（] \d{1,4} [)）] [ .-]{0,3} )?                   # the area
    \d{1,13} (?: (?: [ .] | \ ?[‐‑–-]\ ? ) \d{1,8} ){0,5}
    (?! [0-9A-Za-z%@*] | -[\w*] )
    """,
    re.VERBOSE,
)
_INTERNATIONAL = r"[(（]?\+.*"
_NORTH_AMERICAN = r"\(\d{3}\).*|(?:1-)?\d{3}[.-]\d{3}[.-]\d{4}"
_CHINESE_MOBILE = r"1[3-9]\d[ -]?\d{4}[ -]?\d{4}"
# These shapes are phone numbers even in the middle of a sentence.
_UNMISTAKABLE = re.compile(f"{_INTERNATIONAL}|{_NORTH_AMERICAN}|{_CHINESE_MOBILE}")
_DIGITS = range(7, 16)
_DIGITS_WITH_AREA = 10


def find_phones(text: str, is_expected: bool) -> Iterator[str]:
    """Where a phone number `is_expected`, any run of digits of the right length is one."""
    for match in _NUMBER.finditer(text):
        if len(match[0]) < _DIGITS.start:
            continue
        number = _without_dates(match[0])
        digits = _count_digits(number)
        is_sure = digits >= _DIGITS_WITH_AREA and _UNMISTAKABLE.fullmatch(number)
        if digits in _DIGITS and (is_expected or is_sure):
            yield number


def is_short(number: str) -> bool:
    """Whether it has no room for an area code."""
    return _count_digits(number) < _DIGITS_WITH_AREA


def _without_dates(number: str) -> str:
    """ "+44 20 7946 0958 2001 2005" has years after it, but "138 1990 2005" has none."""
    for dates in find_periods(number):
        before, after = number[: dates.start].strip(" -"), number[dates.end :].strip(" -")
        if not before and (dates.is_range or not after):
            return after
        if not after and _count_digits(before) >= _DIGITS_WITH_AREA:
            return before if dates.is_range or _count_digits(number) > 13 else number
    return number


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))
