"""Dates as resumes write them: partial, shortened and open-ended. The lexicon has their words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from tailorbird.v1.resume_pb2 import Period
from tailorbird_common.language.lexicon import LEXICON

# Nobody who is looking for work began before this.
EARLIEST_YEAR = 1940

_regex = LEXICON.regex
_MONTHS = ["|".join(names) for names in LEXICON.merged("months").values()]
# A two-digit year from here up is in the twentieth century.
_CENTURY_PIVOT = 50
# Each character maps to one character, so that offsets stay valid.
_PLAIN = str.maketrans(
    "０１２３４５６７８９．／’‘－–—―‐‑−~～〜─\u00ad", "0123456789./''------------"
)

_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})(?![a-z])"
_SEASON = rf"{_regex('season')}(?![a-z])"
_YEAR_MARK, _MONTH_MARK = _regex("year_mark"), _regex("month_mark")
_MONTH = r"(?P<month>1[0-2]|0?[1-9])(?!\d)"
_PADDED_MONTH = r"(?P<month>1[0-2]|0[1-9])(?!\d)"
_DAY = rf"(?:3[01]|[12]\d|0?[1-9])(?!\d){_regex('day_ending')}?"
# Templates leave "20XX" to be filled in: a date, though it says nothing.
_YEAR = r"(?P<year>19[5-9x][\dx]|20[0-4x][\dx])(?!\d)"
_SHORT_YEAR = r"(?P<year>\d\d)(?!\d)"
_NOT_A_QUANTITY = rf"(?![%+a-z]|[,.]\d|\s?{_regex('counted')})"


def _compile(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.IGNORECASE) for pattern in patterns)


# Dates that can stand alone, the most exact first.
_WHOLE_DATES = _compile(
    rf"(?:{_DAY}[ -])?{_MONTH_NAME}[.,]?\s*(?:{_DAY},?\s+|{_regex('after_month')}\s|[/-])?{_YEAR}",
    # After a month's name, even a mistyped year is a year.
    rf"{_MONTH_NAME}\.? (?P<year>20\d\d)(?!\d)",
    rf"{_MONTH_NAME}\.?\s*'{_SHORT_YEAR}",
    rf"{_SEASON},?\s*(?:{_regex('after_season')}\s)?{_YEAR}",
    rf"{_SEASON}\s*'{_SHORT_YEAR}",
    rf"(?:{_YEAR}|x{{4}})\s*(?:{_YEAR_MARK}|[./-])\s*x{{1,2}}(?![a-z])(?:\s*{_MONTH_MARK})?",
    rf"(?:x{{1,2}}|mm)[./](?:{_YEAR}|x{{4}}|yyyy)",
    rf"{_YEAR}\s*{_YEAR_MARK}\s*{_MONTH}(?:\s*{_regex('month_word')}"
    rf"(?:\s*{_DAY}\s*{_regex('day_mark')})?)?",
    rf"{_YEAR}(?P<mark>\s?[./]\s?|-){_MONTH}(?:(?P=mark){_DAY})?(?!%){_MONTH_MARK}?",
    rf"{_DAY}(?P<mark>[.-]){_MONTH}(?P=mark){_YEAR}",
    # The day comes first if it is over 12, or if it is 01.
    rf"(?:01|1[3-9]|2\d|3[01])/{_MONTH}/{_YEAR}",
    rf"{_MONTH}/{_DAY}/{_YEAR}",
    rf"{_MONTH}(?:\s?[./]\s?|-){_YEAR}",
    rf"{_YEAR} {_MONTH_NAME}(?!\.?,?\s*\d)",
    rf"{_YEAR}(?:\s*{_YEAR_MARK}{_regex('season_after_year')}?|{_NOT_A_QUANTITY})",
)
# Forms that are dates only as one end of a range.
_SHORT_DATES = _compile(
    rf"(?P<year>(?:19|20)\d\d){_PADDED_MONTH}",
    rf"{_MONTH_NAME}\.?[ -]?{_SHORT_YEAR}",
    rf"{_SHORT_YEAR}\s*{_YEAR_MARK}\s*{_MONTH}\s*{_MONTH_MARK}",
    rf"{_SHORT_YEAR}\.{_PADDED_MONTH}(?![%.])",
    rf"{_MONTH}/{_SHORT_YEAR}(?!/)",
    rf"'{_SHORT_YEAR}",
)
# Beside a valid date, a mistyped year is still the other end of the range.
_ANY_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_MISTYPED_DATES = _compile(
    rf"{_MONTH_NAME}\.? {_ANY_YEAR}",
    rf"{_MONTH}/{_ANY_YEAR}",
    rf"{_ANY_YEAR}\s*{_YEAR_MARK}\s*{_MONTH}\s*{_MONTH_MARK}",
    rf"{_ANY_YEAR}[./]{_PADDED_MONTH}{_NOT_A_QUANTITY}",
    rf"(?P<year>20[5-9]\d)(?!\d){_NOT_A_QUANTITY}",
)
# One end of a range may borrow from the other: "Jan - Mar 2020", "2020年3月-6月", "2019-21".
_MONTH_ALONE = _compile(rf"{_MONTH_NAME}\.?", rf"{_MONTH}\s*{_MONTH_MARK}")
_MONTH_NUMBER = _compile(rf"{_PADDED_MONTH}{_NOT_A_QUANTITY}")
_YEAR_ENDING = _compile(rf"{_SHORT_YEAR}{_NOT_A_QUANTITY}")

_PART_OF_EVERY_DATE = re.compile(r"\d\d|xx|yy", re.IGNORECASE)
_DATE_START = re.compile(
    rf"(?<![a-z\d$£€¥#])(?<!\d[.,])(?:'?\d|xx|mm/|{_MONTH_NAME}|{_SEASON})", re.IGNORECASE
)
_TO = rf"\s*(?:-+>?|→|{_regex('range_word')})\s*"
_RANGE_MARK = re.compile(_TO, re.IGNORECASE)
_OPEN_END = re.compile(
    rf"(?:{_TO})+{_regex('now')}|\s*{_regex('onwards')}|\s?-(?=\s*(?:$|[)）]))", re.IGNORECASE
)
_SINCE, _FROM, _STARTING, _WILL = _compile(
    *(rf"{_regex(name)}\s*$" for name in ("since", "from", "starting", "will"))
)
_JOINS = re.compile(rf"\s*{_regex('joins')}")
_SENTENCE_GOES_ON = re.compile(_regex("sentence_goes_on"))
_EXPECTED_END = re.compile(rf"[(（]?{_regex('expected')}[)）:：]?\s*", re.IGNORECASE)
_SPACE = re.compile(r" {1,3}")


@dataclass(frozen=True)
class PeriodMention:
    """A period, and where it stands in its text."""

    period: Period
    start: int
    end: int
    # Whether it has two ends, even if a template left them blank.
    is_range: bool = True


@dataclass(frozen=True)
class _Date:
    year: int | None
    month: int | None
    end: int

    def __str__(self) -> str:
        if self.year is None:
            return ""
        return f"{self.year}-{self.month:02}" if self.month else str(self.year)


def find_period(text: str) -> Period | None:
    """The first range of dates in `text`, or else its first date, given as an end."""
    mention = locate_period(text)
    return mention.period if mention else None


def is_period(text: str) -> bool:
    """Whether all of it is one date or one range of dates."""
    period = find_period(text)
    return period is not None and period.text == text


def locate_period(text: str) -> PeriodMention | None:
    """Like `find_period`, with its place in the text."""
    return min(find_periods(text), key=lambda mention: not mention.is_range, default=None)


def find_periods(text: str) -> Iterator[PeriodMention]:
    """Every date and range of dates in `text`, in order."""
    if not _PART_OF_EVERY_DATE.search(text):
        return
    plain, position = text.translate(_PLAIN), 0
    while candidate := _DATE_START.search(plain, position):
        mention = _read_period(plain, candidate.start())
        position = mention.end if mention else candidate.end()
        if mention:
            mention.period.text = text[mention.start : mention.end]
            yield mention


def ends_before_it_starts(period: Period) -> bool:
    exactness = min(len(period.start), len(period.end))
    return period.end[:exactness] < period.start[:exactness]


def month_span(period: Period, today: date) -> range:
    """The period's months up to today, counted from the year 0."""
    if not period.start or not (period.end or period.ongoing):
        # A lone month is that month. A lone year says nothing about length.
        lone = period.start or period.end
        return month_span(Period(start=lone, end=lone), today) if "-" in lone else range(0)
    now = today.year * 12 + today.month - 1
    # A bare year is taken at its middle, so that "2018 - 2020" is two years and not three.
    same_year = period.start[:4] == period.end[:4]
    first = _month_number(period.start, default=1 if same_year else 7)
    last = now if period.ongoing else _month_number(period.end, default=12 if same_year else 6)
    return range(first, min(last, now) + 1) if first >= EARLIEST_YEAR * 12 else range(0)


def _month_number(partial_date: str, default: int) -> int:
    return int(partial_date[:4]) * 12 + int(partial_date[5:7] or default) - 1


def _read_period(text: str, start: int) -> PeriodMention | None:
    whole = _read_date(_WHOLE_DATES, text, start)
    first = whole or _read_date(_SHORT_DATES, text, start)
    lead = max(0, start - 12)
    if first and (open_end := _OPEN_END.match(text, first.end)):
        word = _SINCE.search(text, lead, start) or _FROM.search(text, lead, start)
        period = Period(start=str(first), ongoing=True)
        return PeriodMention(period, word.start() if word else start, open_end.end())
    if first and (last := _read_range_end(text, first, is_whole=bool(whole))):
        word = _FROM.search(text, lead, start)
        period = Period(start=str(first), end=str(last))
        return PeriodMention(period, word.start() if word else start, last.end)
    if whole and (word := _SINCE.search(text, lead, start)):
        return PeriodMention(Period(start=str(whole), ongoing=True), word.start(), whole.end)
    if whole:
        return _read_lone_date(text, start, whole)
    return _read_months_of_one_year(text, start) or _read_mistyped_start(text, start)


def _read_lone_date(text: str, start: int, lone: _Date) -> PeriodMention:
    lead = max(0, start - 20)
    word = _STARTING.search(text, lead, start)
    if word and not _SENTENCE_GOES_ON.match(text, lone.end):
        return PeriodMention(Period(start=str(lone)), word.start(), lone.end)
    if joins := _JOINS.match(text, lone.end):
        word = _WILL.search(text, lead, start)
        return PeriodMention(Period(start=str(lone)), word.start() if word else start, joins.end())
    return PeriodMention(Period(end=str(lone)), start, lone.end, is_range=False)


def _read_mistyped_start(text: str, start: int) -> PeriodMention | None:
    first = _read_date(_MISTYPED_DATES, text, start)
    if first and (open_end := _OPEN_END.match(text, first.end)):
        return PeriodMention(Period(start=str(first), ongoing=True), start, open_end.end())
    mark = _RANGE_MARK.match(text, first.end) if first else None
    last = _read_date(_WHOLE_DATES, text, mark.end()) if mark else None
    return PeriodMention(Period(start=str(first), end=str(last)), start, last.end) if last else None


def _read_range_end(text: str, first: _Date, is_whole: bool) -> _Date | None:
    mark = _RANGE_MARK.match(text, first.end)
    if not mark:
        # Some fonts lose the dash.
        space = _SPACE.match(text, first.end) if is_whole else None
        last = _read_date(_WHOLE_DATES, text, space.end()) if space else None
        return last if last and str(last) > str(first) else None
    start = (_EXPECTED_END.match(text, mark.end()) or mark).end()
    if last := _read_date(_WHOLE_DATES + _SHORT_DATES, text, start):
        return last
    if not is_whole:
        return None
    if last := _read_date(_MISTYPED_DATES, text, start):
        return last
    if first.month:
        last = _read_date(_MONTH_ALONE + _MONTH_NUMBER, text, start)
        return replace(last, year=first.year) if last else None
    last = _read_date(_YEAR_ENDING, text, start)
    return last if last and str(last) > str(first) else None


def _read_months_of_one_year(text: str, start: int) -> PeriodMention | None:
    first = _read_date(_MONTH_ALONE, text, start)
    mark = _RANGE_MARK.match(text, first.end) if first else None
    last = _read_date(_WHOLE_DATES, text, mark.end()) if mark else None
    if not (first and first.month and last and last.month and last.year):
        return None
    first = replace(first, year=last.year - (first.month > last.month))
    return PeriodMention(Period(start=str(first), end=str(last)), start, last.end)


def _read_date(forms: Iterable[re.Pattern[str]], text: str, start: int) -> _Date | None:
    for form in forms:
        if match := form.match(text, start):
            parts = match.groupdict()
            return _Date(_year(parts.get("year")), _month(parts.get("month")), match.end())
    return None


def _year(written: str | None) -> int | None:
    if not written or not written.isdigit():
        return None
    year = int(written)
    return year if year > 99 else year + (1900 if year >= _CENTURY_PIVOT else 2000)


def _month(written: str | None) -> int | None:
    if not written:
        return None
    named = (at for at, name in enumerate(_MONTHS, 1) if re.fullmatch(name, written, re.IGNORECASE))
    return int(written) if written.isdigit() else next(named)
