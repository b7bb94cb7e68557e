"""Asks the entailment model whether a reply makes a key point, denies it or is silent on it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tailorbird_common.language.words import split_clauses
from tailorbird_interviewer.grading.assessment import PointResult
from tailorbird_interviewer.grading.entailment import (
    CERTAIN,
    CREDITED,
    LIKELY,
    POSSIBLE,
    SURE,
    UNLIKELY,
    is_supported,
    judge_point,
    readable,
)
from tailorbird_interviewer.grading.lexicon import has_denial
from tailorbird_interviewer.grading.likeness import (
    ANY,
    MOST,
    NEARLY_ALL,
    SOME,
    rank_sentences,
    share_said,
)
from tailorbird_interviewer.grading.parsed_text import ParsedText
from tailorbird_interviewer.grading.parts import claims_of, lacks_a_part, mark_by_parts

_SENTENCES_TRIED = 3
_FAINT = 0.05
_CODE = re.compile(r"\w\(\)|[A-Za-z]_[A-Za-z]|[<>=!]=")


def mark_points(points: Sequence[ParsedText], replies: Sequence[ParsedText]) -> list[PointResult]:
    """An answer that makes half the points is seldom wrong, so its errors must be certain."""
    results = [_mark_point(point, replies) for point in points]
    errors = [each for each in results if each.contradicted and not _is_contrast(each, points)]
    made = [each for each in results if each.quote and not each.contradicted]
    made = [each for each in made if not _is_from_error(each, errors)]
    if 2 * len(made) >= len(results):
        errors = [each for each in errors if each.doubt >= CERTAIN]
    kept = [each for each in results if not each.quote] + made + errors
    return [each if each in kept else PointResult(each.point, may_be_made=True) for each in results]


def _is_from_error(made: PointResult, errors: Sequence[PointResult]) -> bool:
    """Words that deny one key point make another only if the model is sure of them alone."""
    if any(each.quote in made.quote and each.quote != made.quote for each in errors):
        return True
    is_wrong = any(judge_point(made.quote, each.point).contradicted >= SURE for each in errors)
    return is_wrong and judge_point(made.quote, claims_of(made.point)[0]).entailed < SURE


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
    """The whole reply decides. Its nearest sentences check that, and give the quote."""
    if reply.folded.strip() == point.folded.strip():
        return PointResult(point.text, True, readable(reply.text.strip()))
    places = [at for _, at in rank_sentences(point, reply)]
    nearest = [readable(reply.sentences[at].text) for at in places[:_SENTENCES_TRIED]]
    claim, *clauses = claims_of(point.text)
    whole = judge_point(text, claim)
    # Only a sentence that shares words with the point may overrule the whole reply.
    alike = [each for each in nearest if share_said(point, each) >= SOME]
    for each in [claim] if whole.entailed >= SURE else [claim, *clauses]:
        if quote := _find_denial(each, text, nearest, alike):
            return _weigh_denial(point, quote, judge_point(quote, each).contradicted)
    if whole.entailed >= LIKELY:
        # If no one sentence makes the point, the two nearest are quoted together, or else all.
        start, end = reply.sentences[min(places[:2])].start, reply.sentences[max(places[:2])].end
        passages = [readable(reply.text[start:end]), readable(reply.text.strip())]
        making = chain(
            (each for each in nearest if _makes(point, claim, each, ANY)),
            (each for each in passages if _makes(point, claim, each, SOME)),
        )
        if quote := next(making, ""):
            return PointResult(point.text, True, quote)
    # The model is surer of one sentence than of a reply, so any sign is worth trying on several.
    tried = nearest if whole.entailed >= _FAINT else nearest[:1]
    tried = alike if whole.contradicted >= LIKELY else tried
    if quote := next((each for each in tried if judge_point(each, claim).entailed >= SURE), ""):
        return PointResult(point.text, True, quote)
    is_unsure = whole.entailed >= UNLIKELY
    return PointResult(point.text, doubt=whole.contradicted, may_be_made=is_unsure)


def _makes(point: ParsedText, claim: str, quote: str, least_share: float) -> bool:
    """Where the model is not sure, the quote must also have a share of the point's words."""
    chance = judge_point(quote, claim).entailed
    return chance >= SURE or (chance >= CREDITED and share_said(point, quote) >= least_share)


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
