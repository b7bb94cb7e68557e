"""Asks the entailment model whether a reply makes a key point, denies it or is silent on it."""

import re
from collections.abc import Sequence

import numpy as np

from tailorbird_common.entailment.model import Judgement, judge
from tailorbird_common.entailment.pairs import makes_point
from tailorbird_common.language.words import fold, has_chinese, split_clauses, split_words
from tailorbird_interviewer.grading.assessment import PointResult
from tailorbird_interviewer.grading.lexicon import cue
from tailorbird_interviewer.grading.likeness import compare_words
from tailorbird_interviewer.grading.parsed_text import ParsedText

_UNLIKELY, _POSSIBLE, _LIKELY = 0.1, 0.4, 0.5
# To call a right answer wrong, or to overrule the whole reply, the model must be surer.
_SURE, _CERTAIN = 0.8, 0.95
_SENTENCES_TRIED, _MOST_PARTS, _FEWEST_WORDS_IN_A_PART = 3, 5, 3
_REASON = re.compile(r", (?:because|since) | so that |，(?:因为|否则|以免)")
_JOINT = re.compile(r", (?:and|so|but) |; |；|，(?:并且?|所以|但是?)")
_ITEM = re.compile(rf"{_JOINT.pattern}|, |，")
_OR = re.compile(r" or |或者?")
_CHOICE = re.compile(rf"{_OR.pattern}|such as|for example|如")
_CODE = re.compile(r"\w\(\)|[A-Za-z]_[A-Za-z]|[<>=!]=")
# Shares of a point's words.
_ANY, _SOME, _MOST, _NEARLY_ALL = 0.1, 0.35, 0.55, 0.8
_MOST_CHARACTERS, _MOST_CHINESE_CHARACTERS = 700, 280


def mark_points(points: Sequence[ParsedText], replies: Sequence[ParsedText]) -> list[PointResult]:
    """An answer that makes half the points is seldom wrong, so its errors must be certain."""
    results = [_mark_point(point, replies) for point in points]
    errors = [each for each in results if each.contradicted and not _is_contrast(each, points)]
    made = [each for each in results if each.hit and not _rests_on_error(each, errors)]
    if 2 * len(made) >= len(results):
        errors = [each for each in errors if each.doubt >= _CERTAIN]
    kept = [each for each in results if not each.quote] + made + errors
    return [each if each in kept else PointResult(each.point, may_be_made=True) for each in results]


def _rests_on_error(made: PointResult, errors: Sequence[PointResult]) -> bool:
    """Words that deny one key point make another only if the model is sure of it."""
    is_wrong = any(_ask(made.quote, each.point).contradicted >= _SURE for each in errors)
    return is_wrong and _ask(made.quote, _claims(made.point)[0]).entailed < _SURE


def _is_contrast(denial: PointResult, points: Sequence[ParsedText]) -> bool:
    """Key points agree with each other, so words that make one of them deny no other."""
    others = [_claims(point.text)[0] for point in points if point.text != denial.point]

    def makes_another(text: str) -> bool:
        return any(_ask(text, other).entailed >= _SURE for other in others)

    return makes_another(denial.quote) and all(
        makes_another(clause.text)
        for clause in split_clauses(denial.quote)
        if any(_ask(clause.text, claim).contradicted >= _SURE for claim in _claims(denial.point))
    )


def _mark_point(point: ParsedText, replies: Sequence[ParsedText]) -> PointResult:
    """The last reply that speaks to the point counts, so a follow-up can mend an error."""
    doubt, may_be_made, replies = 0.0, False, [reply for reply in replies if reply.words]
    for at in reversed(range(len(replies))):
        result = _read(point, replies[at])
        if result.contradicted or (result.hit and not _lacks_a_part(point, replies)):
            return result
        if not result.hit and (quote := _find_parts(point, replies[at:])):
            return PointResult(point.text, True, quote)
        doubt = max(doubt, result.doubt)
        may_be_made |= result.hit or result.may_be_made
    return PointResult(point.text, doubt=doubt, may_be_made=may_be_made)


def readable(text: str) -> str:
    """As much of its opening as the model reads quickly and well."""
    return text[: _MOST_CHINESE_CHARACTERS if has_chinese(text) else _MOST_CHARACTERS]


def _read(point: ParsedText, reply: ParsedText) -> PointResult:
    """The whole reply decides. Its nearest sentences check that, and give the quote."""
    if reply.folded.strip() == point.folded.strip():
        return PointResult(point.text, True, readable(reply.text.strip()))
    places = _nearest_first(point, reply)
    nearest = [readable(reply.sentences[at].text) for at in places[:_SENTENCES_TRIED]]
    text, (claim, *parts) = _within_limit(reply, places), _claims(point.text)
    whole = _ask(text, claim)
    # Only a sentence that is like the point can speak for it against the whole reply.
    alike = [each for each in nearest if _share_said(point, each) >= _SOME]
    for each in [claim] if whole.entailed >= _SURE else [claim, *parts]:
        if quote := _find_denial(each, text, nearest, alike):
            return _weigh_denial(point, quote, _ask(quote, each).contradicted)
    if whole.entailed >= _LIKELY:
        making = (each for each in nearest if _makes(point, claim, each))
        # Where no one sentence makes it, they do together.
        start, end = reply.sentences[min(places[:2])].start, reply.sentences[max(places[:2])].end
        together = readable(reply.text[start:end])
        is_like = whole.entailed >= _SURE or _share_said(point, together) >= _SOME
        if quote := next(making, together if is_like else ""):
            return PointResult(point.text, True, quote)
    tried = alike if whole.contradicted >= _LIKELY else nearest[:1]
    if quote := next((each for each in tried if _ask(each, claim).entailed >= _SURE), ""):
        return PointResult(point.text, True, quote)
    is_unsure = whole.entailed >= _UNLIKELY
    return PointResult(point.text, doubt=whole.contradicted, may_be_made=is_unsure)


def _lacks_a_part(point: ParsedText, replies: Sequence[ParsedText]) -> bool:
    """The model passes a point that is mostly said. No part of a choice or a denial is needed."""
    texts = [_within_limit(reply, _nearest_first(point, reply)) for reply in replies]
    clauses = _JOINT.split(_claims(point.text)[0].rstrip(".。"))
    needed = ", ".join(each for each in clauses if not (_CHOICE.search(each) or _denies(each)))
    for word in reversed(split_words(needed)):
        if word.text in ("and", "并"):
            needed = f"{needed[: word.start].rstrip()},{needed[word.end :]}"
    parts = [part for part in map(ParsedText, re.split("[,，] ?", needed)) if part.words]
    unheard = (part.text for part in parts if _share_said(part, " ".join(texts)) < _ANY)
    return len(parts) > 1 and any(
        all(_ask(text, part).entailed < _UNLIKELY for text in texts) for part in unheard
    )


def _find_parts(point: ParsedText, replies: Sequence[ParsedText]) -> str:
    """The model misses a point of several parts, so each is sought alone, in any reply."""
    claim = _claims(point.text)[0]
    parts = [_OR.split(part.rstrip(".。")) for part in _ITEM.split(claim)]
    nearest = [readable(reply.sentences[_nearest_first(point, reply)[0]].text) for reply in replies]
    is_divided = sum(map(len, parts)) > 1 and len(parts) <= _MOST_PARTS and not _denies(claim)
    if not is_divided or _share_said(point, " ".join(nearest)) < _ANY:
        return ""
    nearest = [each for each in nearest if _ask(each, claim).contradicted < _LIKELY]
    quote = next((each for each in nearest if _makes_one(parts[0], each)), "")
    rest = (any(_makes_one(ways, each, is_item=True) for each in nearest) for ways in parts[1:])
    return quote if quote and all(rest) else ""


def _makes_one(ways: Sequence[str], text: str, is_item: bool = False) -> bool:
    """A list's later items may be bare words, which are no claim that the model can judge."""
    bare = ways if is_item and not _denies(text) else ()
    repeated = (way for way in bare if _share_said(ParsedText(way), text) >= _NEARLY_ALL)
    is_repeated = any(_ask(text, way).contradicted < _LIKELY for way in repeated)
    return is_repeated or any(_ask(text, way).entailed >= _SURE for way in ways)


def _makes(point: ParsedText, claim: str, sentence: str) -> bool:
    """Where the model is unsure, the sentence must also bear some likeness to the point."""
    chance = _ask(sentence, claim).entailed
    return chance >= _SURE or (chance >= _LIKELY and _share_said(point, sentence) >= _ANY)


def _denies(text: str) -> bool:
    return cue("denial").search(fold(text)) is not None


def _weigh_denial(point: ParsedText, quote: str, chance: float) -> PointResult:
    """A doubtful denial leaves the point not made, so that a follow-up asks about it."""
    share = _share_said(point, quote)
    # The model was not taught to read code.
    if share >= _MOST and _CODE.search(quote):
        return PointResult(point.text, may_be_made=True)
    is_negated = _denies(point.text) or _denies(quote)
    if share >= _NEARLY_ALL and chance < _CERTAIN and not is_negated:
        return PointResult(point.text, doubt=chance, may_be_made=True)
    return PointResult(point.text, False, quote, contradicted=True, doubt=chance)


def _share_said(point: ParsedText, text: str) -> float:
    said = compare_words(point, ParsedText(text)).max(1, initial=0)
    return float(point.weights @ said / point.weights.sum()) if point.words else 0


def _find_denial(claim: str, text: str, sentences: Sequence[str], alike: Sequence[str]) -> str:
    """Two of three must hold: the reply surely denies it, a sentence does, and none makes it.

    Where a sentence has the claim's own words and a denial, the model need only find it possible.
    """
    chance = _ask(text, claim).contradicted
    if chance >= _POSSIBLE and not _denies(claim):
        for each in filter(_denies, alike):
            is_close = _share_said(ParsedText(claim), each) >= _MOST
            if is_close and _ask(each, claim).contradicted >= _POSSIBLE:
                return each
    if chance < _SURE:
        return ""
    denying = max(sentences, key=lambda each: _ask(each, claim).contradicted)
    signs = (
        chance >= _CERTAIN,
        _ask(denying, claim).contradicted >= _SURE,
        all(_ask(each, claim).entailed < _SURE for each in alike),
    )
    return denying if sum(signs) > 1 else ""


def _claims(point: str) -> list[str]:
    """The point without its reason, then its parts. The model misses a denial of half a claim."""
    claim = _REASON.split(point)[0]
    claim = claim if len(split_words(claim)) >= _FEWEST_WORDS_IN_A_PART else point
    parts = (part for part in _JOINT.split(claim)[:_SENTENCES_TRIED] if part != claim)
    return [claim, *(part for part in parts if len(split_words(part)) >= _FEWEST_WORDS_IN_A_PART)]


def _ask(text: str, claim: str) -> Judgement:
    return judge([makes_point(text, claim)])[0]


def _nearest_first(point: ParsedText, reply: ParsedText) -> list[int]:
    grid, places = compare_words(point, reply), np.array([word.sentence for word in reply.words])
    found: list[int] = np.unique(places).tolist()
    return sorted(found, key=lambda at: -(point.weights @ grid[:, places == at].max(1)))


def _within_limit(reply: ParsedText, places: Sequence[int]) -> str:
    """The sentences in their own order; of a long reply, only the nearest."""
    lengths = np.cumsum([len(reply.sentences[at].text) for at in places])
    kept = places[: max(1, int(np.sum(lengths <= len(readable(reply.text)))))]
    nearest = " ".join(reply.sentences[at].text for at in sorted(kept))
    return readable(reply.text if len(kept) == len(reply.sentences) else nearest)
