"""Tells the words of an answer that earned a mark from those that nothing has checked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tailorbird_common.language.words import Span, split_clauses, split_sentences
from tailorbird_interviewer.grading.assessment import Assessment, PointResult
from tailorbird_interviewer.grading.entailment import LIKELY, is_supported, judge_point
from tailorbird_interviewer.grading.flaws import count_particulars
from tailorbird_interviewer.grading.likeness import ANY, SOME, share_said
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached
from tailorbird_interviewer.grading.parts import claims_of

# The share of a clause's words that its key point must have.
_BEARS_ON_IT = 0.4
_MOST_SENTENCES_JUDGED = 4


def trim_quote(result: PointResult, unchecked: Sequence[str]) -> str:
    """The clauses that bear on the point, and no unchecked one, as long as the rest makes it."""
    clauses, point = split_clauses(result.quote), parse_cached(result.point)
    dropped = {clause.text for words in unchecked for clause in split_clauses(words)}
    related = [clause for clause in clauses if share_said(point, clause.text) >= ANY]
    checked = [clause for clause in related if clause.text not in dropped]
    for kept in (checked, related):
        if kept and kept != clauses:
            quote = " … ".join(_runs(result.quote, clauses, kept))
            if not result.hit or judge_point(quote, claims_of(result.point)[0]).entailed >= LIKELY:
                return quote
    return result.quote


def find_unchecked(answer: str, assessment: Assessment) -> Iterator[str]:
    """What the answer says besides its marks' quotes, unless the points made support it."""
    points, suspected = assessment.points, {each.quote for each in assessment.suspicions}
    key_points = [each.point for each in points if each.hit]
    judged = 0
    for sentence in dict.fromkeys(each.text for each in split_sentences(answer)):
        quoting = [each for each in points if sentence in each.quote]
        if any(each.contradicted for each in quoting):
            continue
        if sentence in suspected:
            yield sentence
            continue
        clauses = split_clauses(sentence)
        rest = [
            clause
            for clause in clauses
            if count_particulars(ParsedText(clause.text))
            and all(
                share_said(ParsedText(clause.text), point.point) < _BEARS_ON_IT for point in quoting
            )
        ]
        may_be_supported = (
            bool(rest) and share_said(ParsedText(sentence), " ".join(key_points)) >= SOME
        )
        judged += may_be_supported
        is_judged = may_be_supported and judged <= _MOST_SENTENCES_JUDGED
        if rest and not (is_judged and is_supported(sentence, key_points)):
            yield from [sentence] if not quoting else _runs(sentence, clauses, rest)


def _runs(text: str, clauses: Sequence[Span], kept: Sequence[Span]) -> Iterator[str]:
    """The text of each unbroken run of kept clauses."""
    for is_kept, group in groupby(clauses, key=kept.__contains__):
        if is_kept:
            run = list(group)
            yield text[run[0].start : run[-1].end]
