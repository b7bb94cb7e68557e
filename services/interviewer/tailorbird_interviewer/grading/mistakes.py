"""Finds the dangerous mistakes that the bank lists for a question."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from tailorbird.v1.edit_pb2 import REPLY_NO, REPLY_NOT_SURE, REPLY_YES, Reply
from tailorbird_common.entailment.skills import read_reply
from tailorbird_common.language.words import split_clauses
from tailorbird_common.language.writing import language_by_script, writing_of
from tailorbird_interviewer.bank import Wording
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.grading.assessment import (
    MISTAKE_AIM,
    Assessment,
    Flaw,
    PointResult,
    Suspicion,
    score_points,
)
from tailorbird_interviewer.grading.entailment import UNLIKELY, is_supported, judge_point, readable
from tailorbird_interviewer.grading.likeness import ANY, RELATED, rank_sentences, share_said
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached

# The share of a mistake's words in a sentence that surely says it.
_CLOSE = 0.3
# How strongly a sentence must seem to say a mistake. One that made a point has been read once.
_SUSPECTED, _SUSPECTED_IF_MARKED, _BEYOND_DOUBT = 0.3, 0.6, 0.88
_SENTENCES_TRIED = 2


def rule_against(mistake: str) -> str:
    return Phrasebook(language_by_script(mistake)).fill("outline.never", mistake=mistake)


def find_suspicions(
    wording: Wording, replies: Sequence[str], assessment: Assessment
) -> Iterator[Suspicion]:
    """To save time, only sentences that are like a mistake, or least like the points, are read."""
    parsed = [each for each in map(ParsedText, replies) if each.words and wording.mistakes]
    # A sentence that earned a point with none of its words may have been misread.
    quoted = " ".join(
        each.quote
        for each in assessment.points
        if share_said(parse_cached(each.point), each.quote) >= ANY
    )
    wrong = {point.quote for point in assessment.points if point.contradicted}
    unmarked = [
        each.text for reply in parsed for each in reply.sentences if each.text not in quoted
    ]
    unmarked.sort(key=lambda each: share_said(ParsedText(each), " ".join(wording.key_points)))
    for number, mistake in enumerate(wording.mistakes, 1):
        shares = dict.fromkeys(unmarked[:1], 0.0)
        for reply in parsed:
            ranked = rank_sentences(parse_cached(mistake), reply)[:_SENTENCES_TRIED]
            shares |= {reply.sentences[at].text: share for share, at in ranked if share >= RELATED}
        chances = {each: _chance_of(mistake, each) for each in shares if each not in wrong}
        likely = [
            each
            for each, chance in chances.items()
            if chance >= (_SUSPECTED if each in unmarked else _SUSPECTED_IF_MARKED)
        ]
        if quote := max(likely, key=chances.__getitem__, default=""):
            if not is_supported(quote, wording.key_points):
                is_sure = chances[quote] >= _BEYOND_DOUBT and shares[quote] >= _CLOSE
                yield Suspicion(number, quote, chances[quote], is_sure)
        elif unread := [each for each in chances if each in unmarked]:
            nearness = {
                at: max(chances[at], 0) + share_said(parse_cached(mistake), at) for at in unread
            }
            quote = max(unread, key=nearness.__getitem__)
            yield Suspicion(number, quote, nearness[quote], is_sure=False, is_guess=True)


def worth_asking(
    found: Iterable[Suspicion], wording: Wording, asked: Collection[str]
) -> list[Suspicion]:
    """The likeliest first. Most mistakes are told in other words, so one guess is asked too."""
    ranked = sorted(found, key=lambda each: -each.chance)
    guesses = [each for each in ranked if each.is_guess]
    # One sentence is taken for one mistake, the likeliest.
    by_quote = {each.quote: each for each in reversed(ranked) if not each.is_guess}
    likely = [each for each in ranked if each in by_quote.values()]
    if likely or any(aim.startswith(MISTAKE_AIM) for aim in asked):
        return [*likely, *(each for each in guesses if each.aim in asked)]
    return [
        each
        for each in guesses[:1]
        if each.chance >= RELATED and not is_supported(each.quote, wording.key_points)
    ]


def count_mistake(
    assessment: Assessment, suspicion: Suspicion, mistake: str, reply: str | None
) -> Assessment:
    """`reply` is to being asked about it. A yes or a no decides; else only a sure one counts."""
    said = _yes_or_no(readable(reply), mistake) if reply else None
    if suspicion.is_guess and said != REPLY_YES:
        return assessment if reply else replace(assessment, guess=suspicion)
    if said == REPLY_NO and not suspicion.is_sure:
        return assessment
    # Words under suspicion earn no point, and nor do those that were taken back.
    points = [
        PointResult(each.point) if suspicion.quote in each.quote and not each.contradicted else each
        for each in assessment.points
    ]
    flaws = assessment.flaws
    if said != REPLY_NO:
        assessment = replace(assessment, suspicions=(*assessment.suspicions, suspicion))
        if said == REPLY_YES or suspicion.is_sure:
            rule = rule_against(mistake)
            points.append(PointResult(rule, False, suspicion.quote, True, is_correction=True))
            flaws = flaws - {Flaw.OFF_TOPIC} | {Flaw.CONTRADICTION}
    is_same = points == list(assessment.points)
    return replace(
        assessment,
        score=assessment.score if is_same else min(assessment.score, round(score_points(points))),
        points=tuple(points),
        flaws=flaws,
    )


def _yes_or_no(reply: str, mistake: str) -> Reply.ValueType:
    """The opening clause is read first, as the model takes what follows a yes for a denial."""
    for text in (*(clause.text for clause in split_clauses(reply)[:1]), reply):
        if (said := read_reply(text, mistake)) != REPLY_NOT_SURE:
            return said
    return REPLY_NOT_SURE


def _chance_of(mistake: str, sentence: str) -> float:
    """Asked both ways, as a sentence that only warns of a mistake can pass for saying it."""
    sentence, stop = readable(sentence), writing_of(mistake).full_stop
    deed = judge_point(sentence, mistake[0].upper() + mistake[1:] + stop)
    if deed.entailed < UNLIKELY:
        return 0
    rule = judge_point(sentence, rule_against(mistake))
    return (deed.entailed - deed.contradicted + rule.contradicted - rule.entailed) / 2
