"""What the candidate is called, and for how long they have done work of that kind."""

import re
from datetime import date
from typing import NamedTuple

from tailorbird.v1.resume_pb2 import Entry, Resume, SectionKind
from tailorbird_common.language.dates import months_covered
from tailorbird_common.language.words import content_stems, fold, split_words, stem
from tailorbird_common.resume.walk import all_entries
from tailorbird_rewriter.editing.phrases import Phrases

_MOST_WORDS_IN_A_TITLE = 5
_FEWEST_YEARS = 2
_LEAST_SHARE = 0.6
_PLAIN_WORDS = re.compile(r"[^\W\d]+(?:[ &-]+[^\W\d]+)*")


class Career(NamedTuple):
    """The latest job's title and the years in its trade; empty or 0 where better left unsaid."""

    title: str
    years: int


def read_career(resume: Resume, phrases: Phrases, today: date) -> Career:
    """Years in other trades and as a trainee do not count: a cook's ten are not an analyst's."""
    trainee = re.compile(f"(?<![a-z])(?:{'|'.join(phrases.words('trainees'))})(?![a-z])")
    jobs = [
        job
        for section, job in all_entries(resume)
        if section.kind == SectionKind.SECTION_KIND_WORK and not trainee.search(fold(job.role))
    ]
    title = max(jobs, key=lambda job: (job.period.ongoing, job.period.end), default=Entry()).role
    is_short = len(split_words(title)) <= _MOST_WORDS_IN_A_TITLE
    if not (is_short and _PLAIN_WORDS.fullmatch(title)) or (title.isupper() and title.isascii()):
        return Career("", 0)
    words = set(content_stems(title))
    trade = words - set(map(stem, phrases.words("ranks"))) or words
    periods = [
        job.period for job in jobs if len(trade & set(content_stems(job.role))) * 2 >= len(trade)
    ]
    years = months_covered(periods, today) // 12
    # A new title's few years would undersell a long career.
    whole_career = months_covered((job.period for job in jobs), today) // 12
    is_telling = years >= max(_FEWEST_YEARS, _LEAST_SHARE * whole_career)
    return Career(title, years if is_telling else 0)
