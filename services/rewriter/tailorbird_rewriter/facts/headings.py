"""Titles, employers, degrees and dates may be laid out anew, but not reworded."""

from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Finding
from tailorbird.v1.resume_pb2 import Entry, Period
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.dates import find_periods
from tailorbird_common.language.words import Span
from tailorbird_rewriter.facts.findings import finding, stretches
from tailorbird_rewriter.facts.names import Known


def check_heading(original: Entry, line: str, heading: str) -> list[Finding]:
    """The objections to one `line` of a rewritten `heading`."""
    old = " | ".join(each.text for each in original.heading)
    periods = [mention.period for mention in find_periods(old)]
    findings = [
        finding("changed_heading", mention.period.text)
        for mention in find_periods(line)
        if not any(_is_same_period(mention.period, period) for period in periods)
    ]
    findings += [finding("changed_heading", words) for words in _lacking(line, old)]
    if not analyse(line).stems.isdisjoint(analyse(original.role).stems):
        findings += [
            finding("dropped_qualifier", each) for each in _lacking(original.role, heading)
        ]
    return findings


def _is_same_period(new: Period, old: Period) -> bool:
    """Leaving out the months, or the start of a finished course, changes no fact."""
    return (
        new.ongoing == old.ongoing
        and old.start.startswith(new.start)
        and old.end.startswith(new.end)
    )


def _without_dates(text: str) -> str:
    for mention in find_periods(text):
        text = text.replace(mention.period.text, "|")
    return text


def _lacking(text: str, other: str) -> Iterator[str]:
    """The stretches of `text` that `other` does not have under any name."""
    one, two = analyse(_without_dates(text)), analyse(_without_dates(other))
    # What a title implies is not the title: "Tableau Developer" is no "Data Developer".
    known, named = Known([two]), {at.term for at in two.terms}

    def is_lacking(word: Span) -> bool:
        is_named = any(at.start <= word.start < at.end and at.term in named for at in one.terms)
        return not (is_named or known.has_word(word.text) or known.may_abbreviate(word.text))

    return stretches(one, is_lacking)
