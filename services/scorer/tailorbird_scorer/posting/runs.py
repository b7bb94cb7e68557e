"""From the tagger's chances for each token to runs of whole words that may name a requirement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import Span, fold, has_chinese, is_stop_word
from tailorbird_common.requirements import EMPTY_ENDING
from tailorbird_scorer.cues import cue
from tailorbird_scorer.posting.tagger.model import Flag, Kind, Tags

# The chance at which a word is part of an entity.
TAGGED = 0.25
# A tool, licence or degree of the vocabulary needs less, and less still in a requirement.
_TAGGED_IF_KNOWN, _TAGGED_IF_ASKING = 0.08, 0.01
# The chance that one word of an entity must reach, and a skill of the vocabulary.
SURE, SURE_IF_KNOWN = 0.45, 0.35
_SURE_NEIGHBOUR = 0.8
_OPENS_ENTITY, _OPENS_ENTITY_AFTER_A_WORD = 0.5, 0.9
_LIST_SIGN = re.compile("[,;，；、]")
_GRAMMAR = re.compile(r"\b有|及以上|者优先|专业")
_PLACES = frozenset("上下内外前后")
KINDS_OF_NAMES = {
    TermKind.TOOL: Kind.SKILL,
    TermKind.LICENCE: Kind.LICENCE,
    TermKind.DEGREE: Kind.DEGREE,
}


@dataclass(eq=False)
class Word:
    """A term of the vocabulary counts as one word, so that no entity cuts it."""

    text: str
    start: int
    end: int
    term: Term | None
    kind: Kind
    chance: float
    opens_entity: float

    @property
    def is_name(self) -> bool:
        return self.term is not None and self.term.kind in KINDS_OF_NAMES

    @property
    def is_filler(self) -> bool:
        is_part = self.term is not None or self.kind in (Kind.AMOUNT, Kind.CONDITION)
        return is_stop_word(self.text) and not is_part


def tagged_runs(text: str, tags: Tags, is_asking: bool) -> list[list[Word]]:
    least_for_a_name = _TAGGED_IF_ASKING if is_asking else _TAGGED_IF_KNOWN
    if 1 - tags.kinds[:, Kind.NONE].min() < least_for_a_name:
        return []
    words = list(_read_words(text, tags))
    for left, word, right in zip(words, words[1:], words[2:], strict=False):
        # A word of place between two tagged words is part of their name: 站外推广.
        is_inside = word.text in _PLACES or (word.text == "以上" and right.opens_entity < TAGGED)
        # So is a lone character that may belong, if no new name opens after it: 年销千万.
        is_half = len(word.text) == 1 and has_chinese(word.text) and not word.is_filler
        is_inside |= is_half and word.chance >= _TAGGED_IF_KNOWN and right.opens_entity < TAGGED
        if is_inside and (left.end, word.end) == (word.start, right.start):
            word.chance = max(word.chance, min(left.chance, right.chance))
        if word.text == "on" and all(map(_is_practice, (left, right))):
            # What the work is done on narrows it, and is not asked for by itself.
            word.kind, word.chance, word.opens_entity, right.opens_entity = left.kind, TAGGED, 0, 0
    for place in [place for place, at in enumerate(words) if at.chance >= TAGGED and not at.term]:
        _widen_fragment(text, words[place::-1], words[place:])
    for left, right in pairwise(words):
        if _LIST_SIGN.fullmatch(text[left.end : right.start].strip()):
            _tag_if_listed(left, right, least_for_a_name)
            _tag_if_listed(right, left, least_for_a_name)
    runs: list[list[Word]] = []
    for before, word in zip([None, *words], words, strict=False):
        last = runs[-1][-1] if runs else None
        if word.chance < (least_for_a_name if word.is_name else TAGGED):
            continue
        if last and last is before and _continues(text, last, word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return list(filter(None, map(_trimmed, runs)))


def names_nothing(words: str) -> bool:
    is_past = (verb := find_verb(words)) and fold(words) == verb.past != verb.base
    is_half_a_word = len(words) == 1 and has_chinese(words)
    if is_past or is_half_a_word or not analyse(words).stems or not any(map(str.isalpha, words)):
        return True
    alone = (EMPTY_ENDING, *map(cue, ("vague", "software", "high_level")))
    return any(pattern.fullmatch(fold(words)) for pattern in alone)


def _is_practice(word: Word) -> bool:
    return word.kind is Kind.SKILL and word.chance >= TAGGED and not word.is_name


def _tag_if_listed(word: Word, neighbour: Word, least: float) -> None:
    """A skill of the vocabulary is asked for if the next item of its list is."""
    is_skill = word.term is not None and word.term.kind is TermKind.SKILL
    if is_skill and word.chance >= least and neighbour.chance >= _SURE_NEIGHBOUR:
        word.chance = max(word.chance, SURE_IF_KNOWN)


def _widen_fragment(text: str, *sides: list[Word]) -> None:
    """One plain word, or half of a Chinese one, takes in the words beside it that may belong."""
    word, is_lone = sides[0][0], all(at.chance < TAGGED for side in sides for at in side[1:2])
    is_plain = is_lone and word.text.islower() and word.kind is Kind.SKILL
    is_half = len(word.text) == 1 and has_chinese(word.text)
    for side in sides[: 2 if is_plain and not names_nothing(word.text) else is_half]:
        for inner, outer in pairwise(side):
            left, right = sorted((inner, outer), key=lambda at: at.start)
            is_apart = text[left.end : right.start].strip() or outer.is_filler
            if is_apart or not _TAGGED_IF_KNOWN <= outer.chance < TAGGED:
                break
            outer.chance, right.opens_entity = TAGGED, 0


def _continues(text: str, before: Word, word: Word) -> bool:
    kinds = {Kind.SKILL if at.kind is Kind.FIELD else at.kind for at in (before, word)}
    if Kind.AMOUNT in kinds or kinds == {Kind.CONDITION}:
        return len(kinds) == 1
    if _LIST_SIGN.search(text, before.end, word.start) or kinds == {Kind.MAJOR, Kind.DEGREE}:
        return False
    has_sign = bool(text[before.end : word.start].strip(" -."))
    if before.is_name and word.is_name and has_sign:
        return False
    if not has_sign and len(kinds) == 1 and _needs_what_follows(before, word):
        return True
    are_apart = has_sign or len(kinds) > 1 or (before.is_name and word.is_name)
    return word.opens_entity < (_OPENS_ENTITY if are_apart else _OPENS_ENTITY_AFTER_A_WORD)


def _needs_what_follows(before: Word, word: Word) -> bool:
    """As a licence's state does, and a verb in "years of repairing pumps"."""
    is_a_state = before.kind is Kind.LICENCE and before.text.istitle() and word.text.isupper()
    if before.term or not (word.term or is_a_state):
        return False
    is_verb = before.kind is Kind.FIELD and before.text.endswith("ing")
    return is_verb or before.kind is Kind.LICENCE


def _trimmed(run: list[Word]) -> list[Word]:
    is_plain = not run[0].term and run[0].kind is not Kind.LICENCE
    if len(run) == 2 and run[1].is_name and is_plain and has_chinese(run[0].text):
        # With no space to part them, one token may hold a verb's end and a name's start: 使用用友.
        return run[1:]
    kept = [place for place, word in enumerate(run) if not word.is_filler]
    return run[kept[0] : kept[-1] + 1] if kept else []


def _words_of(text: str, tags: Tags) -> list[Span]:
    """Chinese is cut afresh around a word of grammar that the tagger leaves out: 有|线上."""
    letters = list(text)
    for start, kinds in zip(tags.places[:, 0].tolist(), tags.kinds, strict=True):
        if start >= 0 and _GRAMMAR.match(text, start) and kinds[Kind.NONE] > 1 - TAGGED:
            letters[start] = " "
    return analyse("".join(letters)).words


def _read_words(text: str, tags: Tags) -> Iterator[Word]:
    terms = {at.start: at for at in load_vocabulary().find(text)}
    reached = 0
    for _, start, end in _words_of(text, tags):
        mention = terms.get(start)
        end = max(mention.end, end) if mention else end
        if start >= reached and len((own := tags.within(start, end)).places):
            reached, kinds = end, own.kinds.mean(0)
            kind, chance = Kind(kinds[1:].argmax() + 1), float(1 - kinds[Kind.NONE])
            term, opens = mention.term if mention else None, float(own.flags[0, Flag.OPENS_ENTITY])
            yield Word(text[start:end], start, end, term, kind, chance, opens)
