"""Tells the words of an answer that earned a mark from those that nothing has checked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tailorbird_common.language.words import Span, split_clauses, split_sentences
from tailorbird_interviewer.grading.assessment import Assessment
from tailorbird_interviewer.grading.entailment import is_supported
from tailorbird_interviewer.grading.flaws import count_particulars
from tailorbird_interviewer.grading.likeness import SOME, share_said
from tailorbird_interviewer.grading.parsed_text import ParsedText

# The share of a clause's words that its key point must have.
_BEARS_ON_IT = 0.4
_MOST_SENTENCES_JUDGED = 4


def trim_quote(quote: str, unchecked: Sequence[str]) -> str:
    """The quote without its unchecked clauses, unless it has no others."""
    clauses = split_clauses(quote)
    dropped = {clause.text for words in unchecked for clause in split_clauses(words)}
    kept = [clause for clause in clauses if clause.text not in dropped]
    return quote if kept in (clauses, []) else " … ".join(_runs(quote, clauses, kept))


def find_unchecked(answer: str, assessment: Assessment) -> Iterator[str]:
    """What the answer says besides its marks' quotes, unless the key points support it."""
    points, suspected = assessment.points, {each.quote for each in assessment.suspicions}
    key_points = [each.point for each in points if not each.is_correction]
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
