"""Finding a line that shows something without naming it."""

from collections.abc import Collection, Iterator
from math import exp
from typing import NamedTuple

from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import needs_naming
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import Mention, Term, TermKind, load_vocabulary
from tailorbird_common.language.words import fold, stem
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.lines import Part
from tailorbird_scorer.matching.meaning import key_stems, key_words
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import DUTY, SKILL, YEARS, Option

# The chance at which a line meets a requirement, and at which it may.
MET, PERHAPS = 0.5, 0.25
_MERE_MENTION = 0.3
# How like a skill's most specific word one of the line's must be. Less does if the model is sure.
_LIKE_WORD, _LIKE_WORD_IF_SURE, _SURE = 0.33, 0.15, 0.9
# The model is swayed by a shared verb, whatever its object.
_LIKE_WORD_AFTER_THE_SAME_VERB = 0.6
# It also takes a broad field for a narrow one within it.
_LIKE_NARROWING_WORD = 0.6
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
        is_proof = _can_prove(part, option) and not showing.may_be_anothers
        if not is_proof or _lacks_the_key_word(part, option, pair, chance):
            chance = min(chance, PERHAPS)
        is_credential = option.kind == SKILL and index in pair.resume.credentials
        if chance > PERHAPS and (is_credential or _lacks_the_specifics(part, option, pair)):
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


def _lacks_the_key_word(part: Part, option: Option, pair: Pair, chance: float) -> bool:
    """Whether nothing in the line is like a skill's most specific word: what is titrated."""
    if option.kind != SKILL or chance < MET:
        return False
    encoder = pair.job.encoder
    words = encoder.combine([[word] for word in part.meaning])
    likeness = (words @ encoder.encode(key_words(option.subject, encoder)).T).max(initial=-1)
    least = _LIKE_WORD_IF_SURE if chance >= _SURE else _LIKE_WORD
    verb = option.subject.partition(" ")[0]
    if verb.endswith("ing") and stem(fold(verb)) in analyse(part.source.text).stems:
        least = _LIKE_WORD_AFTER_THE_SAME_VERB
    return bool(-1 < likeness < least)


def _lacks_the_specifics(part: Part, option: Option, pair: Pair) -> bool:
    """Whether the line lacks what sets the skill apart from a broader or a neighbouring one."""
    if option.kind not in (SKILL, YEARS):
        return False
    encoder, line, subject = pair.job.encoder, analyse(part.source.text), analyse(option.subject)
    shown = {at.term for at in line.terms}.union(line.implied_terms)
    words = encoder.combine([[word] for word in part.meaning])
    term = option.term if option.kind == SKILL else None
    if term and term not in shown and _has_a_sibling(term, line.terms):
        return True
    for word, start, end in subject.words:
        if not word.isalpha() or key_stems(word) <= line.stems:
            continue
        mention = next((at for at in subject.terms if at.start <= start < at.end), None)
        if mention and mention.term in shown:
            continue
        # Nothing is like a tool's name, or like a word that is too rare for the encoder.
        if (mention and needs_naming(mention.term)) or not encoder.find_words(word):
            return True
        if mention:
            is_narrowing = start < _start_of_broader(mention, option.subject)
        else:
            # As "graph" is in "graph databases", unlike the verb of "tuning databases".
            is_before_a_term = any(at.start == end + 1 for at in subject.terms)
            is_narrowing = is_before_a_term and not find_verb(word) and not option.term
        if is_narrowing:
            likeness = (words @ encoder.encode([word]).T).max(initial=-1)
            if likeness < _LIKE_NARROWING_WORD:
                return True
    return False


def _has_a_sibling(term: Term, mentions: list[Mention]) -> bool:
    """Whether one is another of the same class, as MIG welding is to TIG welding."""
    return any(term.implies and at.term.implies == term.implies for at in mentions)


def _start_of_broader(mention: Mention, subject: str) -> int:
    """Where a skill's name goes on to a broader term, as after the "cost" of "cost accounting"."""
    vocabulary = load_vocabulary()
    starts = (
        word.start
        for word in analyse(subject).words
        for end in (mention.end, len(subject))
        if vocabulary.lookup(subject[word.start : end]) in vocabulary.implied_by(mention.term)
    )
    return max(starts, default=0)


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
