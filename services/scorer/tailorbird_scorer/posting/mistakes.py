"""Refuses what was given as a posting and is not one."""

import re

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.words import fold
from tailorbird_scorer.posting.cues import find_cues, phrases_of

_ADDRESS = re.compile(r"\W*(?:https?://|www\.)\S+|[\w.-]+\.[a-z]{2,}/\S*", re.I)
_CONTACT = re.compile(r"\w@\w|\d[\d ()-]{8,}\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LINES_OF_CONTACT = 8
_FEWEST_SIGNS_OF_A_RESUME = 4


def check_is_posting(name: str, text: str) -> None:
    if not any(map(str.isalnum, text)):
        problem = "is empty: give the text of the job posting"
    elif all(map(_ADDRESS.fullmatch, text.split())):
        problem = (
            "is only a web address, and Tailorbird does not fetch pages: "
            "paste the posting's text, or save the page and give the file"
        )
    elif _is_resume(text):
        problem = "looks like a resume, not a job posting: check that the two are not swapped"
    else:
        return
    raise TailorbirdError(Reason.NOT_A_POSTING, f"{name or 'The posting'} {problem}.")


def _is_resume(text: str) -> bool:
    """A resume has dated jobs under headings of its own, and does not address its reader."""
    lines = [fold(line).strip(" \t#*:_=【】") for line in text.splitlines() if line.strip()]
    headings = len(phrases_of("document", "resume").intersection(lines))
    if not headings:
        return False
    periods = [find_period(line) for line in lines if _YEAR.search(line)]
    dated = sum(
        bool(period and period.start and (period.end or period.ongoing)) for period in periods
    )
    has_contact = any(map(_CONTACT.search, lines[:_LINES_OF_CONTACT]))
    addressed = len(find_cues(text).of("document", "posting"))
    signs = min(headings, 3) + min(dated, 3) + has_contact - addressed
    return (dated > 0 or has_contact) and signs >= _FEWEST_SIGNS_OF_A_RESUME
