"""Asks the entailment model whether a reply makes a key point, denies it or is silent on it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tailorbird_common.language.words import split_clauses
from tailorbird_interviewer.grading.assessment import PointResult
from tailorbird_interviewer.grading.entailment import (
    CERTAIN,
    CREDITED,
    LIKELY,
    POSSIBLE,
    SURE,
    is_supported,
    judge_point,
    readable,
)
from tailorbird_interviewer.grading.lexicon import has_denial
from tailorbird_interviewer.grading.likeness import (
    ANY,
    MOST,
    NEARLY_ALL,
    RELATED,
    SOME,
    rank_sentences,
    share_said,
)
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached
from tailorbird_interviewer.grading.parts import claims_of, lacks_a_part, mark_by_parts

_NEAREST, _MOST_SENTENCES = 3, 6
_FAINT = 0.05
_CODE = re.compile(r"\w\(\)|[A-Za-z]_[A-Za-z]|[<>=!]=")


def mark_points(points: Sequence[ParsedText], replies: Sequence[ParsedText]) -> list[PointResult]:
    """An answer that makes half the points is seldom wrong, so its errors must be certain."""
    results = [_mark_point(point, replies) for point in points]
    results = [_with_own_quote(each, results, replies) for each in results]
    errors = [each for each in results if each.contradicted and not _is_contrast(each, points)]
    results = [each if each.contradicted else _apart_from(errors, each) for each in results]
    made = [each for each in results if each.quote and not each.contradicted]
    if 2 * len(made) >= len(results):
        errors = [each for each in errors if each.doubt >= CERTAIN]
    kept = [each for each in results if not each.quote] + made + errors
    return [each if each in kept else PointResult(each.point, may_be_made=True) for each in results]


def _with_own_quote(
    result: PointResult, results: Sequence[PointResult], replies: Sequence[ParsedText]
) -> PointResult:
    """A sentence that makes one point often half seems to make the next. That needs another."""

    def chance(text: str, point: str = result.point) -> float:
        return judge_point(readable(text), claims_of(point)[0]).entailed

    rivals = [each.point for each in results if each.hit and each.quote == result.quote]
    if len(rivals) <= 1 or share_said(parse_cached(result.point), result.quote) >= SOME:
        return result
    surest = max(chance(result.quote, point) for point in rivals)
    if not CREDITED <= chance(result.quote) < min(SURE, surest):
        return result
    others = [at.text for reply in replies for at in reply.sentences if at.text != result.quote]
    quote = next((each for each in others[:_MOST_SENTENCES] if chance(each) >= LIKELY), "")
    return PointResult(result.point, bool(quote), readable(quote), may_be_made=not quote)


def _apart_from(errors: Sequence[PointResult], result: PointResult) -> PointResult:
    """A sentence with an error makes a point only in a clause that surely says it alone."""

    def is_wrong(text: str) -> bool:
        return any(
            each.quote in text or judge_point(text, each.point).contradicted >= SURE
            for each in errors
        )

    if not (result.quote and is_wrong(result.quote)):
        return result
    claim = claims_of(result.point)[0]
    for clause in split_clauses(result.quote):
        if judge_point(clause.text, claim).entailed >= SURE and not is_wrong(clause.text):
            return replace(result, quote=clause.text)
    return PointResult(result.point, may_be_made=True)


def _is_contrast(denial: PointResult, points: Sequence[ParsedText]) -> bool:
    """Key points agree with each other, so words that make one of them deny no other."""
    others = [claims_of(point.text)[0] for point in points if point.text != denial.point]

    def makes_another(text: str) -> bool:
        return any(judge_point(text, other).entailed >= SURE for other in others)

    if others and is_supported(denial.quote, [point.text for point in points]):
        return True
    return makes_another(denial.quote) and all(
        makes_another(clause.text)
        for clause in split_clauses(denial.quote)
        if any(
            judge_point(clause.text, claim).contradicted >= SURE
            for claim in claims_of(denial.point)
        )
    )


def _mark_point(point: ParsedText, replies: Sequence[ParsedText]) -> PointResult:
    """The last reply that speaks to the point counts, so a follow-up can mend an error."""
    replies = [reply for reply in replies if reply.words]
    texts = [_within_limit(point, reply) for reply in replies]
    doubt, may_be_made, by_parts = 0.0, False, None
    for at in reversed(range(len(replies))):
        result = _mark_in_reply(point, replies[at], texts[at])
        if result.contradicted or (result.hit and not lacks_a_part(point.text, texts)):
            return result
        by_parts = mark_by_parts(point.text, replies[at:])
        if by_parts and by_parts.hit and not result.hit:
            return by_parts
        doubt = max(doubt, result.doubt)
        may_be_made |= result.hit or result.may_be_made
    if by_parts and not by_parts.hit:
        return replace(by_parts, doubt=doubt)
    return PointResult(point.text, doubt=doubt, may_be_made=may_be_made)


def _mark_in_reply(point: ParsedText, reply: ParsedText, text: str) -> PointResult:
    """A made point quotes one sentence. The whole reply decides how many are tried."""
    if reply.folded.strip() == point.folded.strip():
        return PointResult(point.text, True, readable(reply.text.strip()))
    ranked = [readable(reply.sentences[at].text) for _, at in rank_sentences(point, reply)]
    nearest = ranked[:_NEAREST]
    claim, *clauses = claims_of(point.text)
    whole = judge_point(text, claim)
    # Only a sentence that shares words with the point may overrule the whole reply.
    alike = [each for each in nearest if share_said(point, each) >= SOME]
    for each in [claim] if whole.entailed >= SURE else [claim, *clauses]:
        if quote := _find_denial(each, text, nearest, alike):
            return _weigh_denial(point, quote, judge_point(quote, each).contradicted)
    if whole.entailed >= SURE:
        quote = _find_making(point, claim, ranked[:_MOST_SENTENCES], least_share=0)
        quote = quote or _find_with_context(point, claim, reply)
    else:
        # The model is surer of one sentence than of a reply, so a faint sign is followed up.
        tried = nearest if whole.entailed >= _FAINT else nearest[:1]
        quote = _find_making(point, claim, alike if whole.contradicted >= LIKELY else tried, ANY)
    if quote:
        return PointResult(point.text, True, quote)
    is_unsure = whole.entailed >= POSSIBLE or bool(alike)
    return PointResult(point.text, doubt=whole.contradicted, may_be_made=is_unsure)


def _find_making(
    point: ParsedText, claim: str, sentences: Sequence[str], least_share: float
) -> str:
    """The less sure the model is of a sentence, the more of the point's words it must have."""
    for chance, share in ((SURE, 0), (CREDITED, least_share), (LIKELY, SOME)):
        for each in sentences:
            judged = judge_point(each, claim)
            is_said = judged.entailed >= chance and judged.contradicted < POSSIBLE
            if is_said and share_said(point, each) >= share:
                return each
    return ""


def _find_with_context(point: ParsedText, claim: str, reply: ParsedText) -> str:
    """The nearest sentence, if it makes the point when read with the next nearest."""
    (share, first), *others = rank_sentences(point, reply)[:2]
    places = sorted([first, *(at for _, at in others)])
    passage = readable(
        reply.text[reply.sentences[places[0]].start : reply.sentences[places[-1]].end]
    )
    is_made = share >= RELATED and judge_point(passage, claim).entailed >= SURE
    return readable(reply.sentences[first].text) if is_made else ""


def _weigh_denial(point: ParsedText, quote: str, chance: float) -> PointResult:
    """A doubtful denial leaves the point not made, so that a follow-up asks about it."""
    share = share_said(point, quote)
    # The model was not taught to read code.
    if share >= MOST and _CODE.search(quote):
        return PointResult(point.text, may_be_made=True)
    is_negated = has_denial(point.text) or has_denial(quote)
    if share >= NEARLY_ALL and chance < CERTAIN and not is_negated:
        return PointResult(point.text, doubt=chance, may_be_made=True)
    return PointResult(point.text, False, quote, contradicted=True, doubt=chance)


def _find_denial(claim: str, text: str, sentences: Sequence[str], alike: Sequence[str]) -> str:
    """Two of three must hold: the reply surely denies it, a sentence does, and none makes it.

    Where a sentence has the claim's own words and a denial, the model need only find it possible.
    """
    chance = judge_point(text, claim).contradicted
    if chance >= POSSIBLE and not has_denial(claim):
        for each in filter(has_denial, alike):
            is_close = share_said(ParsedText(claim), each) >= MOST
            if is_close and judge_point(each, claim).contradicted >= POSSIBLE:
                return each
    if chance < SURE:
        return ""
    denying = max(sentences, key=lambda each: judge_point(each, claim).contradicted)
    signs = (
        chance >= CERTAIN,
        judge_point(denying, claim).contradicted >= SURE,
        all(judge_point(each, claim).entailed < SURE for each in alike),
    )
    return denying if sum(signs) > 1 else ""


def _within_limit(point: ParsedText, reply: ParsedText) -> str:
    """The sentences in their own order; of a long reply, only the nearest."""
    places = [at for _, at in rank_sentences(point, reply)]
    lengths = np.cumsum([len(reply.sentences[at].text) for at in places])
    kept = places[: max(1, int(np.sum(lengths <= len(readable(reply.text)))))]
    nearest = " ".join(reply.sentences[at].text for at in sorted(kept))
    return readable(reply.text if len(kept) == len(reply.sentences) else nearest)
