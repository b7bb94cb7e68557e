"""Every number must be in the sources, or follow from them by arithmetic."""

import re
from collections.abc import Iterator, Sequence

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.analysis import Analysis
from tailorbird_common.language.dates import find_periods
from tailorbird_common.language.numbers import Quantity, find_quantities
from tailorbird_common.language.words import fold
from tailorbird_rewriter.facts.arithmetic import Figure, agrees, figures_of
from tailorbird_rewriter.facts.findings import finding

_ONE = re.compile(r"\b(?:first|once|one|an?)\b|一")
# K-12, 24/7, 1:1, 3D, six-figure and 从0到1 are words more than amounts.
_PART_OF_A_WORD = re.compile(
    r"\b[A-Z]-\d+|\b24/7|\b\d[:-](?:on-)?1\b|\b\d[A-Z]\b|\w+-figure|0\s*到\s*1"
)
_SIZE_OF_A_CHANGE = re.compile(r"(?:\bby|了)\s*$")
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CHINESE_DAYS = "一二三四五六日"
_DAY = rf"\b({'|'.join(_DAYS)})(?:s|rs?|(?:s|nes|rs|ur)?days?)?\b\.?"
_RUN_OF_DAYS = re.compile(
    rf"{_DAY}\s*(?:[-–—~]|to|through|thru)\s*{_DAY}"
    rf"|(?:周|星期)([{_CHINESE_DAYS}])\s*[-–—~至到]\s*(?:周|星期)?([{_CHINESE_DAYS}])"
)
_SECONDS_IN_A_DAY = 86400
_WEEKLY = 52


def check_numbers(line: Analysis, known: Sequence[Analysis]) -> Iterator[Finding]:
    figures = [figure for text in known for figure in figures_of(text)] if line.numbers else []
    for claimed in _besides_known_dates(line, known):
        matches = [figure for figure in figures if agrees(claimed, figure)]
        stated = [figure for figure in matches if not figure.is_derived]
        if not matches:
            if kind := _kind_of_new(claimed, line, known):
                yield finding(kind, _word_around(claimed, line) or claimed.text)
        elif stated and all(_is_surer(claimed, figure.basis[0], line) for figure in stated):
            yield finding("dropped_hedge", claimed.text)
        elif all(_misreads(claimed, figure, line) for figure in matches):
            yield finding("moved_number", claimed.text)


def _besides_known_dates(line: Analysis, known: Sequence[Analysis]) -> list[Quantity]:
    """A date is compared as one, since "2022.03" has neither number of "2022年3月"."""
    written = list(find_periods(line.text))
    periods = (at.period for text in known if written for at in find_periods(text.text))
    dates = {date for at in periods for date in (at.start, at.end, at.start[:4], at.end[:4])}
    same = [at for at in written if {at.period.start, at.period.end} - {""} <= dates]
    return [
        each for each in line.numbers if not any(at.start <= each.start < at.end for at in same)
    ]


def _kind_of_new(claimed: Quantity, line: Analysis, known: Sequence[Analysis]) -> str:
    """The kind of finding; empty if it may be no amount, which is left to the entailment model."""
    is_in_term = any(at.start <= claimed.start and claimed.end <= at.end for at in line.terms)
    is_vague = claimed.amount == 0 or (
        claimed.value == 1 and claimed.text.startswith(("a ", "an "))
    )
    if is_in_term or (is_vague and claimed.magnitude == 1 and not claimed.partner):
        return ""
    if claimed.period == _WEEKLY and claimed.amount / _SECONDS_IN_A_DAY in set(_days_a_week(known)):
        return ""
    if claimed.value == claimed.magnitude == 1:
        counted = (find_quantities(_ONE.sub(" 1 ", fold(text.text))) for text in known)
        if any(each.amount == claimed.amount for found in counted for each in found):
            return ""
    # "Both" may be told as "two", and "every other week" as "twice a month".
    is_small_word = (
        not any(map(str.isdigit, claimed.text)) and claimed.value * claimed.magnitude <= 3
    )
    return "new_claim" if is_small_word or _word_around(claimed, line) else "new_number"


def _word_around(claimed: Quantity, line: Analysis) -> str:
    words = _PART_OF_A_WORD.finditer(line.text)
    return next(
        (at[0] for at in words if at.start() < claimed.end and claimed.start < at.end()), ""
    )


def _days_a_week(known: Sequence[Analysis]) -> Iterator[int]:
    """The length of each run of days, such as 5 for "Mon-Fri"."""
    for text in known:
        for run in _RUN_OF_DAYS.finditer(fold(text.text)):
            names = _DAYS if run[1] else tuple(_CHINESE_DAYS)
            first, last = map(names.index, filter(None, run.groups()))
            yield (last - first) % len(names) + 1


def _is_surer(claimed: Quantity, stated: Quantity, line: Analysis) -> bool:
    """Whether "about 40" became "40", or "40" became "over 40"."""
    if claimed.amount != stated.amount or claimed.hedge == stated.hedge:
        return False
    if claimed.hedge == "over":
        # "Over six weeks" says how long it took, but "over six years of" says more than six.
        is_span = claimed.dimension == "time" and claimed.text.lower().startswith("over")
        return not is_span or line.text.startswith(" of ", claimed.end)
    is_shared_hedge = claimed.partner is not None and claimed.partner.hedge == stated.hedge
    return stated.hedge in ("about", "under") and not claimed.hedge and not is_shared_hedge


def _misreads(claimed: Quantity, figure: Figure, line: Analysis) -> bool:
    """Whether a change is turned round, its end told as its size, or a range cut to its top."""
    stated = figure.basis[0]
    if figure.is_derived or not stated.partner:
        return False
    if claimed.partner:
        return {claimed.role, stated.role} == {"old", "new"}
    if stated.role == "range":
        return stated.amount > stated.partner.amount and claimed.hedge != "under"
    return _SIZE_OF_A_CHANGE.search(line.text, 0, claimed.start) is not None
