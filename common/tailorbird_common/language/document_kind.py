"""Telling a resume from a job posting, since people swap the two."""

import re

from tailorbird_common.language.dates import find_period
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.words import find_phrases, fold

_HEADINGS = frozenset(LEXICON.words("resume_headings"))
_POSTING_PHRASES = LEXICON.words("posting_phrases")
_CONTACT = re.compile(r"\w@\w|\d[\d ()-]{8,}\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_LINES_OF_CONTACT = 8
_FEWEST_SIGNS_OF_A_RESUME = 4
_FEWEST_SIGNS_OF_A_POSTING = 2


def looks_like_resume(text: str) -> bool:
    """A resume has dated jobs under headings of its own, and does not address its reader."""
    lines = _lines(text)
    if not (headings := _count_headings(lines)):
        return False
    dated, has_contact = _count_periods(lines), _opens_with_contact(lines)
    signs = min(headings, 3) + min(dated, 3) + has_contact - _count_posting_phrases(text)
    return (dated > 0 or has_contact) and signs >= _FEWEST_SIGNS_OF_A_RESUME


def looks_like_posting(text: str) -> bool:
    """A posting asks things of its reader, and tells of nobody's past jobs."""
    lines = _lines(text)
    least = _FEWEST_SIGNS_OF_A_POSTING + 2 * _opens_with_contact(lines) + _count_headings(lines)
    return _count_posting_phrases(text) >= least and not _count_periods(lines)


def _lines(text: str) -> list[str]:
    return [fold(line).strip(" \t#*:_=【】") for line in text.splitlines() if line.strip()]


def _count_headings(lines: list[str]) -> int:
    return len(_HEADINGS.intersection(lines))


def _count_periods(lines: list[str]) -> int:
    periods = (find_period(line) for line in lines if _YEAR.search(line))
    return sum(bool(at and at.start and (at.end or at.ongoing)) for at in periods)


def _opens_with_contact(lines: list[str]) -> bool:
    return any(map(_CONTACT.search, lines[:_LINES_OF_CONTACT]))


def _count_posting_phrases(text: str) -> int:
    return len(find_phrases(text.replace("’", "'"), _POSTING_PHRASES))
