"""Key points of several parts, which the entailment model judges poorly as a whole."""

import re
from collections.abc import Sequence
from itertools import product

from tailorbird_common.language.words import has_chinese, split_words
from tailorbird_interviewer.grading.assessment import PointResult
from tailorbird_interviewer.grading.entailment import (
    LIKELY,
    SURE,
    UNLIKELY,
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
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached

_MOST_CLAIMS, _MOST_PARTS, _FEWEST_WORDS_IN_A_CLAIM = 3, 6, 3
# The share of a part's words that a sentence needs before the model is asked.
_WORTH_ASKING = 0.2
_REASON = re.compile(r", (?:because|since) | so that |，(?:因为|否则|以免|防止)")
_JOINT = re.compile(r", (?:and|so|but) |; |；|，(?:并且?|所以|但是?)")
_OR = re.compile(r" or |或者?")
_CHOICE = re.compile(rf"{_OR.pattern}|such as|for example|如")


def claims_of(point: str) -> list[str]:
    """The point without its reason, then its clauses. The model misses a denial of half a claim."""
    claim = _REASON.split(point)[0]
    claim = claim if _is_claim(claim) else point
    clauses = (each for each in _JOINT.split(claim)[:_MOST_CLAIMS] if each != claim)
    return [claim, *filter(_is_claim, clauses)]


def lacks_a_part(point: str, texts: Sequence[str]) -> bool:
    """The model passes a point that is mostly said. No part of a choice or a denial is needed."""
    clauses = _JOINT.split(claims_of(point)[0])
    needed = [each for each in clauses if not (_CHOICE.search(each) or has_denial(each))]
    parts = _split_parts(", ".join(needed))
    unheard = (part.text for part in parts if share_said(part, " ".join(texts)) < ANY)
    return len(parts) > 1 and any(
        all(judge_point(text, part).entailed < UNLIKELY for text in texts) for part in unheard
    )


def mark_by_parts(point: str, replies: Sequence[ParsedText]) -> PointResult | None:
    """Made if each part is in some reply, and partly made if a good share of them is."""
    claim = claims_of(point)[0]
    parts = _split_parts(claim)
    if len(parts) > _MOST_PARTS or not (parts[1:] or _OR.search(claim)):
        return None
    quotes = {part: _find_part(part.text, claim, replies) for part in parts}
    weights = {part: part.weights.sum() for part in parts}
    said = [part for part in parts if quotes[part]]
    if not said or sum(map(weights.__getitem__, said)) < SOME * sum(weights.values()):
        return None
    quote = quotes[max(said, key=weights.__getitem__)]
    unsaid = [part.text for part in parts if part not in said]
    if unsaid:
        comma = "，" if has_chinese(point) else ", "
        return PointResult(point, quote=quote, unsaid=comma.join(unsaid), may_be_made=True)
    # Shared words alone do not make a whole point.
    ways = ((quotes[part], way) for part in parts for way in _OR.split(part.text))
    is_made = any(judge_point(*each).entailed >= LIKELY for each in ways)
    return PointResult(point, True, quote) if is_made else None


def _find_part(part: str, claim: str, replies: Sequence[ParsedText]) -> str:
    """The sentence that says the part, or one of its choices; else nothing."""
    for way, reply in product(filter(str.strip, _OR.split(part)), reversed(replies)):
        ranked = rank_sentences(parse_cached(way), reply)
        nearest = (ranked[0][1], rank_sentences(parse_cached(claim), reply)[0][1])
        for share, at in ranked:
            sentence = readable(reply.sentences[at].text)
            is_said = at in nearest and share >= _WORTH_ASKING and _says(sentence, way, share)
            if is_said and judge_point(sentence, claim).contradicted < SURE:
                return sentence
    return ""


def _says(sentence: str, part: str, share: float) -> bool:
    """The more of a part's words a sentence has, the less sure the model need be."""
    judged = judge_point(sentence, part)
    if has_denial(part):
        return judged.entailed >= SURE
    is_repeated = share >= MOST and not has_denial(sentence)
    if is_repeated and judged.contradicted < (LIKELY if share >= NEARLY_ALL else UNLIKELY):
        return True
    return judged.entailed >= (LIKELY if share >= SOME else SURE)


def _split_parts(claim: str) -> list[ParsedText]:
    claim = _JOINT.sub(", ", claim.rstrip(".。"))
    for word in reversed(split_words(claim)):
        if word.text in ("and", "并"):
            claim = f"{claim[: word.start].rstrip()},{claim[word.end :]}"
    return [part for part in map(parse_cached, re.split("[,，、] ?", claim)) if part.words]


def _is_claim(text: str) -> bool:
    return len(split_words(text)) >= _FEWEST_WORDS_IN_A_CLAIM
