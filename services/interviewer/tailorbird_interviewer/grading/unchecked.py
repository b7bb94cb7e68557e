"""Divides an answer into the words that earned a mark and those that nothing has checked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tailorbird.v1.interview_pb2 import Grade, Mark, PointOutcome
from tailorbird_common.language.words import Span, split_clauses, split_sentences
from tailorbird_interviewer.dialogue.phrases import Phrasebook, excerpt
from tailorbird_interviewer.grading.assessment import OMITTED, PointResult
from tailorbird_interviewer.grading.entailment import SURE, is_supported, judge_point
from tailorbird_interviewer.grading.flaws import count_particulars
from tailorbird_interviewer.grading.likeness import ANY, SOME, share_said
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached
from tailorbird_interviewer.grading.parts import claims_of

_MOST_SENTENCES_JUDGED = _MOST_QUOTES = 4
_LONGEST_QUOTE = 160


def trim_quote(result: PointResult) -> str:
    """Without the clauses that do not bear on the point, as long as the rest surely makes it."""
    point, runs = parse_cached(result.point), list[str]()
    for sentence in result.quote.split(OMITTED):
        clauses = split_clauses(sentence)
        related = [clause for clause in clauses if share_said(point, clause.text) >= ANY]
        runs += _runs(sentence, clauses, related or clauses)
    quote = OMITTED.join(runs)
    if result.hit and quote != result.quote and OMITTED not in result.quote:
        is_enough = judge_point(quote, claims_of(result.point)[0]).entailed >= SURE
        return quote if is_enough else result.quote
    return quote


def find_unchecked(answer: str, marks: Sequence[Mark]) -> Iterator[str]:
    """What no mark quotes, unless it only repeats the points that were credited."""
    quoted = {
        clause.text
        for mark in marks
        for words in mark.quote.split(OMITTED)
        for clause in split_clauses(words)
    }
    made = [
        mark.point
        for mark in marks
        if mark.quote and mark.outcome != PointOutcome.POINT_OUTCOME_CONTRADICTED
    ]
    judged = 0
    for sentence in dict.fromkeys(each.text for each in split_sentences(answer)):
        clauses = split_clauses(sentence)
        rest = [clause for clause in clauses if clause.text not in quoted]
        runs = [at for at in _runs(sentence, clauses, rest) if count_particulars(ParsedText(at))]
        may_repeat = bool(runs) and share_said(ParsedText(sentence), " ".join(made)) >= SOME
        judged += may_repeat
        if not (may_repeat and judged <= _MOST_SENTENCES_JUDGED and is_supported(sentence, made)):
            yield from runs


def quote_unchecked(grade: Grade, phrases: Phrasebook) -> str:
    """A sentence that quotes the longest of the unchecked words."""
    longest = sorted(grade.unchecked, key=len, reverse=True)[:_MOST_QUOTES]
    quotes = (phrases.say("grammar.quote", words=excerpt(at, _LONGEST_QUOTE)) for at in longest)
    return phrases.say("feedback.unchecked", quotes=phrases.series(filter(None, quotes)))


def _runs(text: str, clauses: Sequence[Span], kept: Sequence[Span]) -> Iterator[str]:
    """The text of each unbroken run of kept clauses."""
    for is_kept, group in groupby(clauses, key=kept.__contains__):
        if is_kept:
            run = list(group)
            yield text if run == clauses else text[run[0].start : run[-1].end]
