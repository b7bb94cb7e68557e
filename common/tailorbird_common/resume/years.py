"""The one count of years worked: by a resume's dates, and as its summary states them."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from tailorbird.v1.resume_pb2 import Entry, Resume, SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.dates import month_span
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.resume.walk import all_entries

_SECONDS_IN_A_YEAR = 31_557_600
_LONGEST_CAREER = 60
_BREAK = re.compile(LEXICON.regex("career_break"), re.IGNORECASE)
_NOT_TIME_WORKED = re.compile(LEXICON.regex("after_years_not_worked"), re.IGNORECASE)


def jobs_of(resume: Resume) -> list[Entry]:
    """Jobs and internships, the latest first. A break that is listed among them is no job."""
    entries = all_entries(resume)
    jobs = (entry for section, entry in entries if section.kind == SectionKind.SECTION_KIND_WORK)
    worked = (job for job in jobs if not any(_BREAK.search(at.text) for at in job.heading))
    return sorted(worked, key=_recency, reverse=True)


def running_months(jobs: Iterable[Entry], today: date) -> Iterator[int]:
    """The months worked so far, as each job is added. A month in two jobs counts once."""
    months: set[int] = set()
    for job in jobs:
        months.update(month_span(job.period, today))
        yield len(months)


def months_worked(resume: Resume, today: date) -> int:
    return max(running_months(jobs_of(resume), today), default=0)


def stated_years(text: str) -> int:
    """The most whole years that a line of a summary speaks of, or 0."""
    years = (
        int(number.amount // _SECONDS_IN_A_YEAR)
        for number in analyse(text).numbers
        if number.dimension == "time" and not _NOT_TIME_WORKED.match(text, number.end)
    )
    return max((count for count in years if count <= _LONGEST_CAREER), default=0)


def _recency(entry: Entry) -> tuple[bool, str, str, str]:
    return entry.period.ongoing, entry.period.end, entry.period.start, entry.id
