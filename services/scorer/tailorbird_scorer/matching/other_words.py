"""Finding a line that shows something without naming it."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby
from math import exp
from typing import NamedTuple

from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import needs_naming
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.encoder import Encoder
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import Mention, Term, TermKind
from tailorbird_common.language.words import Span, fold, has_chinese, is_stop_word
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.entailment import ASSUMED
from tailorbird_scorer.matching.lines import Part
from tailorbird_scorer.matching.meaning import key_stems, read_meaning
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import DUTY, SKILL, YEARS, Option

# The chance at which a line meets a requirement, and at which it may.
MET, PERHAPS = 0.5, 0.25
_MERE_MENTION = 0.3
# What a word's likeness to the line, and the model's chance for that word alone, must add up to.
_ACCOUNTED_FOR = 0.85
# A word that points to a trade less than this, as 当地 does, narrows nothing.
_LEAST_SPECIFIC = 0.17
_SURE_OF_A_NAME = 0.95
_MOST_LINES_ASKED = 3
# How near a line must be for the model to be asked. In another trade it is seldom any use.
_WORTH_ASKING, _WORTH_ASKING_IN_ANOTHER_TRADE = 0.22, 0.9
_WORTH_ASKING_OF_A_DUTY, _NEAR_ENOUGH_FOR_A_DUTY, _WORTH_ASKING_THIRD = 0.45, 0.6, 0.75
_NEARLY_THE_NEAREST = 0.7
# For a duty, a second line is read only if it is about as near as the first.
_AS_NEAR = 0.03
# The nearness that leaves the entailment model's odds as they are, and how fast it moves them.
_USUAL_NEARNESS, _WEIGHT_OF_NEARNESS = 0.65, 3


class Found(NamedTuple):
    line_index: int
    chance: float


def find_in_other_words(
    option: Option, pair: Pair, without: Collection[int] = (), most: int = _MOST_LINES_ASKED
) -> Found | None:
    """The first of the nearest lines that shows it, or else the one that is likeliest to."""
    # Of lines that are equally in doubt, the best is the one that the model was surest of.
    found: list[tuple[float, float, int]] = []
    for nearness, index, part in _worth_asking(option, pair, without, most):
        showing = pair.entailment.ask(Source(part.source.text), option.subject)
        chance = showing.chance
        # A long duty is never very near, and a short item of a list too easily is.
        if option.kind != DUTY and not (part.source.heading and nearness > _USUAL_NEARNESS):
            chance = weigh_by_nearness(chance, nearness)
        if option.kind == DUTY and nearness < _NEAR_ENOUGH_FOR_A_DUTY * pair.job.length_factor:
            chance = PERHAPS * (chance >= MET)
        is_credential = option.kind == SKILL and index in pair.resume.credentials
        if is_credential or showing.may_be_anothers or not _can_prove(part, option):
            chance = min(chance, PERHAPS)
        is_likely = chance > PERHAPS and showing is not ASSUMED
        if is_likely and _lacks_a_deciding_word(part, index, option, pair):
            chance = PERHAPS
        if chance >= PERHAPS and (terms := _merely_mentioned(part, option, pair)):
            # The model is surer of a tool's name than of a practice's.
            chance = 0 if any(map(needs_naming, terms)) else PERHAPS
        found.append((chance, showing.chance, index))
        if chance >= MET:
            break
    if not found:
        return None
    chance, _, index = max(found, key=lambda at: at[:2])
    return Found(index, chance)


def weigh_by_nearness(chance: float, nearness: float) -> float:
    """The entailment model and the encoder err in different places, so both have a say."""
    weighted = chance * exp(_WEIGHT_OF_NEARNESS * (nearness - _USUAL_NEARNESS))
    return weighted / (weighted + 1 - chance)


def _can_prove(part: Part, option: Option) -> bool:
    line = analyse(part.source.text)
    # An item of a list says too little to prove something in quite other words.
    if part.source.heading and option.stems.isdisjoint(line.stems):
        return False
    if not option.is_software:
        return True
    # Doing the work is not using software for it. Of a known kind, the vocabulary has the names.
    has_tool = any(mention.term.kind is TermKind.TOOL for mention in line.terms)
    return not option.term and (has_tool or bool(cue("software").search(fold(part.source.text))))


def _lacks_a_deciding_word(part: Part, index: int, option: Option, pair: Pair) -> bool:
    """The model takes any patients for "ventilated patients", so each word is checked alone."""
    if option.kind not in (SKILL, YEARS):
        return False
    encoder, line, text = pair.job.encoder, pair.resume.lines[index], part.source.text
    whole, subject = analyse(f"{line.role}\n{line.text}"), analyse(option.subject)
    shown = {at.term for at in whole.terms}.union(whole.implied_terms)
    term = option.term if option.kind == SKILL else None
    if term and term not in shown and _has_a_sibling(term, analyse(text).terms):
        return True
    # The words of a fixed name, as "cold calling" is, mean something else alone.
    if term and pair.entailment.ask(Source(text), option.subject).chance >= _SURE_OF_A_NAME:
        return False
    meaning = part.meaning | read_meaning(line.role, encoder)
    vectors = encoder.combine([[word] for word in meaning])
    deciding = _deciding_words(option.subject, encoder)
    for word in subject.words:
        named = next((at.term for at in subject.terms if at.start <= word.start < at.end), None)
        if named in shown or key_stems(word.text) <= whole.stems:
            continue
        # Nothing is like the name of a tool or a licence.
        if needs_naming(named):
            return True
        needed = _ACCOUNTED_FOR - (vectors @ encoder.encode([word.text]).T).max(initial=0)
        is_open = word in deciding and needed > 0
        if is_open and pair.entailment.ask(Source(text), word.text).chance < needed:
            return True
    return False


def _deciding_words(subject: str, encoder: Encoder) -> list[Span]:
    """All but the general words: the action, and a noun that other words narrow."""
    # A lone letter or character means nothing to the model or to the encoder.
    words = [word for word in analyse(subject).words if word.text.isalpha() and len(word.text) > 1]
    if len(words) > 1 and words[0].text.endswith("ing") and find_verb(words[0].text):
        return words[1:]
    deciding: list[Span] = []
    for _, group in groupby(words, lambda word: is_stop_word(word.text)):
        *modifiers, noun = group
        if any(key_stems(word.text) for word in modifiers):
            deciding += (word for word in modifiers if not _is_general(word, subject, encoder))
        # Nouns in a pair are mostly two names for one thing: "blueprints and drawings".
        elif not re.search(rf"\band {noun.text}|{noun.text} and\b", subject):
            deciding.append(noun)
    return deciding


def _is_general(word: Span, subject: str, encoder: Encoder) -> bool:
    """Whether a word before a noun is only the action, or points to no trade."""
    mentions = analyse(subject).terms
    is_in_a_name = any(at.start <= word.start < at.end for at in mentions)
    if has_chinese(word.text):
        import rjieba

        # Chinese puts the action after its object: 订单管理.
        is_action = word.start > 0 and rjieba.tag(word.text)[0][1].startswith("v")
    else:
        verb = find_verb(word.text) if word.start == 0 and not is_in_a_name else None
        is_action = verb is not None and verb.base == fold(word.text)
    return is_action or (not is_in_a_name and 0 < encoder.specificity(word.text) < _LEAST_SPECIFIC)


def _has_a_sibling(term: Term, mentions: list[Mention]) -> bool:
    """Whether one is another of the same class, as MIG welding is to TIG welding."""
    return any(term.implies and at.term.implies == term.implies for at in mentions)


def _merely_mentioned(part: Part, option: Option, pair: Pair) -> list[Term]:
    """The skill's terms in a line that shows none: without React, it shows no "React projects"."""
    if option.kind != SKILL or option.term:
        return []
    wanted = {at.term for at in analyse(option.subject).terms}
    named = [at.term for at in analyse(part.source.text).terms if at.term in wanted]
    chances = (pair.entailment.ask(part.source, term.name).chance for term in named)
    return named if all(chance < _MERE_MENTION for chance in chances) else []


def _worth_asking(
    option: Option, pair: Pair, without: Collection[int], most: int
) -> Iterator[tuple[float, int, Part]]:
    least = _WORTH_ASKING_OF_A_DUTY if option.kind == DUTY else _WORTH_ASKING
    least *= (length_factor := pair.job.length_factor)
    least = _WORTH_ASKING_IN_ANOTHER_TRADE if pair.is_another_trade else least
    for asked, (nearness, index, part) in enumerate(pair.nearest_parts(option, without)[:most], 1):
        if max(nearness, 0) >= least:
            yield nearness, index, part
        least = max(least, _WORTH_ASKING_THIRD * (asked > 1))
        least = max(least, nearness - _AS_NEAR if option.kind == DUTY else 0)
        least = max(least, length_factor * _NEARLY_THE_NEAREST * nearness)
