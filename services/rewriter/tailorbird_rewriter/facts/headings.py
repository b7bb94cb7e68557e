"""Titles, employers, degrees and dates may be laid out anew, but not reworded."""

from itertools import groupby

from tailorbird.v1.edit_pb2 import Finding
from tailorbird.v1.resume_pb2 import Period
from tailorbird_common.language.dates import find_periods
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.passage import Word, read_passage


def check_heading(original: str, line: str, heading: str) -> list[Finding]:
    """The objections to one `line` of a rewritten `heading`."""
    periods = [mention.period for mention in find_periods(original)]
    findings = [
        finding("changed_heading", mention.period.text)
        for mention in find_periods(line)
        if not any(_is_same_period(mention.period, period) for period in periods)
    ]
    grounds = Grounds(_without_dates(original), _without_dates(line), ())
    for is_new, words in groupby(grounds.rewrite.words, lambda word: _is_new(word, grounds)):
        if is_new:
            findings.append(finding("changed_heading", grounds.rewrite.quote(list(words))))
    is_ranked = read_passage(heading).marked("rank", "unfinished", "pending")
    for rank in [] if is_ranked else grounds.source.marked("rank", "unfinished"):
        if any(grounds.uses(word) for word in grounds.source.words if word.phrase == rank.phrase):
            findings.append(finding("dropped_qualifier", rank.text))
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


def _is_new(word: Word, grounds: Grounds) -> bool:
    if word.is_grammar:
        return False
    term = word.mention.term if word.mention else None
    # What a title implies is not the title: "Tableau Developer" is no "Data Developer".
    return not any(
        origin.stem == word.stem or not origin.mention or origin.mention.term == term
        for origin in grounds.same[word]
    )
