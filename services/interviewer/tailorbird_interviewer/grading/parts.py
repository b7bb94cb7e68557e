"""Key points of several parts, which the entailment model judges poorly as a whole."""

import re
from collections.abc import Sequence
from itertools import compress, product

from tailorbird_common.language.words import has_chinese, split_clauses, split_words
from tailorbird_interviewer.grading.assessment import OMITTED, PointResult
from tailorbird_interviewer.grading.entailment import (
    CREDITED,
    LIKELY,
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
    RELATED,
    SOME,
    find_new_words,
    rank_sentences,
    share_said,
)
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached

_MOST_CLAIMS, _MOST_PARTS, _FEWEST_WORDS_IN_A_CLAIM = 3, 6, 3
_REASON = re.compile(r", (?:because|since) | so that |，(?:因为|否则|以免|防止)")
_JOINT = re.compile(r", (?:and|so|but) |; |；|，(?:并且?|所以|但是?)")
_OR = re.compile(r",? or |，?或者?")
_CHOICE = re.compile(rf"{_OR.pattern}|,? such as |，[比例]?如(?![果实])")
# A comma ends a part, unless a choice follows it, or a list of short items that ends in one.
_LIST_TO_OR = r"(?:(?:\w+ ){0,2}\w+, )*(?:\w+ ){1,3}or "
_PART_END = re.compile(rf"(?!{_CHOICE.pattern})(?:, (?!{_LIST_TO_OR})|，|、(?![^，]*或))|\n")
_WAY_END = re.compile(rf"{_OR.pattern}|, (?!such as )|、")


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
    parts = _split_parts("; ".join(needed))
    unheard = (part.text for part in parts if share_said(part, " ".join(texts)) < ANY)
    return len(parts) > 1 and any(
        all(judge_point(text, part).entailed < UNLIKELY for text in texts) for part in unheard
    )


def mark_by_parts(point: str, replies: Sequence[ParsedText]) -> PointResult | None:
    """Made if each part is in some reply, and partly made if a good share of them is."""
    claim = claims_of(point)[0]
    parts = _split_parts(claim)
    if len(parts) > _MOST_PARTS:
        return None
    if not (parts[1:] or _OR.search(claim)):
        return _mark_without_details(point, claim, replies)
    quotes = {part: _find_part(part.text, claim, replies) for part in parts}
    weights = {part: part.weights.sum() for part in parts}
    said = [part for part in parts if quotes[part]]
    if not said or sum(map(weights.__getitem__, said)) < SOME * sum(weights.values()):
        return None
    quote = OMITTED.join(dict.fromkeys(quotes[part] for part in said))
    # Shared words alone leave the point in doubt, as do parts said of something else.
    ways = ((quotes[part], way) for part in said for way in _WAY_END.split(part.text))
    is_related = share_said(parse_cached(claim), quote) >= RELATED
    if not (is_related and any(judge_point(*each).entailed >= LIKELY for each in ways)):
        return PointResult(point, may_be_made=True)
    unsaid = [part.text for part in parts if part not in said]
    return _in_part(point, quote, unsaid) if unsaid else PointResult(point, True, quote)


def _mark_without_details(
    point: str, claim: str, replies: Sequence[ParsedText]
) -> PointResult | None:
    """A clause that the claim itself entails, with most of its words, lacks only a detail."""
    parsed = parse_cached(claim)
    for reply in reversed(replies):
        sentence = reply.sentences[rank_sentences(parsed, reply)[0][1]].text
        for clause in [] if has_denial(sentence + claim) else split_clauses(sentence):
            if share_said(parsed, clause.text) >= MOST and is_supported(clause.text, [claim]):
                lacked = compress(parsed.words, find_new_words(reply, parsed))
                unsaid = [word.text for word in lacked if word.weight == 1]
                return _in_part(point, clause.text, unsaid) if unsaid else None
    return None


def _in_part(point: str, quote: str, unsaid: Sequence[str]) -> PointResult:
    comma = "，" if has_chinese(point) else ", "
    return PointResult(point, quote=quote, unsaid=comma.join(unsaid), may_be_made=True)


def _find_part(part: str, claim: str, replies: Sequence[ParsedText]) -> str:
    """The sentence that says the part, or one of its choices; else nothing."""
    for way, reply in product(filter(str.strip, _WAY_END.split(part)), reversed(replies)):
        ranked = rank_sentences(parse_cached(way), reply)
        nearest = (ranked[0][1], rank_sentences(parse_cached(claim), reply)[0][1])
        for share, at in ranked:
            sentence = readable(reply.sentences[at].text)
            is_said = at in nearest and share >= RELATED and _says(sentence, way, share)
            if is_said and judge_point(sentence, claim).contradicted < SURE:
                return sentence
    return ""


def _says(sentence: str, part: str, share: float) -> bool:
    """The more of a part's words a sentence has, the less sure the model need be."""
    judged = judge_point(sentence, part)
    if has_denial(part):
        return judged.entailed >= SURE
    if share >= NEARLY_ALL and not has_denial(sentence) and judged.contradicted < LIKELY:
        return True
    if share >= MOST:
        return judged.entailed >= LIKELY
    return judged.entailed >= (CREDITED if share >= SOME else SURE)


def _split_parts(claim: str) -> list[ParsedText]:
    claim = _JOINT.sub("\n", claim.rstrip(".。"))
    for word in reversed(split_words(claim)):
        if word.text in ("and", "并"):
            claim = f"{claim[: word.start].rstrip()}\n{claim[word.end :].lstrip()}"
    return [part for part in map(parse_cached, _PART_END.split(claim)) if part.words]


def _is_claim(text: str) -> bool:
    return len(split_words(text)) >= _FEWEST_WORDS_IN_A_CLAIM
