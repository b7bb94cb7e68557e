"""Writing a period in the way that a resume writes its other dates."""

import re
from collections.abc import Sequence

from tailorbird.v1.resume_pb2 import Period
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.writing import writing

_MONTHS = tuple(LEXICON.merged("months"))
_YEAR_MARK, _MONTH_MARK = LEXICON.regex("year_mark"), LEXICON.regex("month_mark")
_NAMED = re.compile(
    rf"(?P<name>(?:{'|'.join(name[:3] for name in _MONTHS)})[a-z]*)(?P<dot>\.?)"
    r"(?P<gap>,? ?['’/-]?)(?P<year>\d{4}|\d\d(?!\d|, \d))",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(
    rf"\d{{4}}(?P<gap> ?(?:{_YEAR_MARK}|[./-]) ?)(?P<month>\d\d?)(?!\d)(?P<end> ?{_MONTH_MARK})?"
)
_MONTH_FIRST = re.compile(r"(?<!\d)(?P<month>\d\d?)(?P<gap>[./-])(?P<year>\d{4}|\d\d)(?!\d)")
_DASH = re.compile(rf"\s*(?:[-–—－~～→]+|{LEXICON.regex('written_range_word')})\s*", re.I)


def write_period(period: Period, old: Period, others: Sequence[Period], language: str) -> str:
    """An end that has not changed keeps its words, such as "Summer 2019"."""
    usual = Period(text=writing(language).sample_period, start="2020-01", ongoing=True)
    samples = [old, *others, usual]
    ranges = [(sample, parts) for sample in samples if (parts := _parts(sample))]
    texts = [sample.text for sample in samples]
    own_start, _, own_end = _parts(old) or ("", "", "")
    start = own_start if own_start and period.start == old.start else _date(period.start, texts)
    if period.ongoing:
        _, dash, end = next(parts for sample, parts in ranges if sample.ongoing)
        dash = dash and next(parts[1] for _, parts in ranges if parts[1])
    else:
        dash = next(parts[1] for _, parts in ranges if parts[1])
        end = own_end if period.end == _parse_date(own_end) != "" else _date(period.end, texts)
    return dash.join(filter(None, [start, end]))


def _parse_date(text: str) -> str:
    return (find_period(text) or Period()).end


def _parts(period: Period) -> tuple[str, str, str] | None:
    """A range's start, dash and end, as they are written."""
    for dash in _DASH.finditer(period.text):
        start, end = period.text[: dash.start()], period.text[dash.end() :]
        if end and _parse_date(start) == period.start != "":
            return start, dash[0], end
    return None


def _date(value: str, samples: Sequence[str]) -> str:
    year, _, month = value.partition("-")
    if not month:
        mark = re.search(_YEAR_MARK, next(filter(None, samples)))
        return year + mark[0] if year and mark else year
    return next(filter(None, (_date_like(sample, year, int(month), samples) for sample in samples)))


def _date_like(sample: str, year: str, month: int, samples: Sequence[str]) -> str:
    if found := _NAMED.search(sample):
        # "May" does not tell whether names are shortened.
        names = (at for text in samples for at in _NAMED.finditer(text))
        model = next((at for at in names if at["name"].title() != "May"), found)
        name = _MONTHS[month - 1]
        if model["name"].title() not in _MONTHS[:4] + _MONTHS[5:] and name != "May":
            name = name[:3] + model["dot"]
        name = name.upper() if found["name"].isupper() else name
        return f"{name}{found['gap']}{year[-len(found['year']) :]}"
    if (found := _YEAR_FIRST.search(sample)) and "-" in _parse_date(found[0]):
        return f"{year}{found['gap']}{_number(month, sample)}{found['end'] or ''}"
    if (found := _MONTH_FIRST.search(sample)) and int(found["month"]) <= len(_MONTHS):
        return f"{_number(month, sample)}{found['gap']}{year[-len(found['year']) :]}"
    return ""


def _number(month: int, sample: str) -> str:
    is_bare = re.search(r"(?<!\d)\d(?!\d)", sample)
    return str(month) if is_bare else f"{month:02}"
