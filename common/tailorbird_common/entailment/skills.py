"""The one answer to "does this line show that skill?", and to "was that reply a yes?".

The vocabulary finds the words, and the model says whether they are about the candidate's own work.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Reply
from tailorbird_common.entailment import pairs
from tailorbird_common.entailment.model import Judgement, chance_entailed, judge
from tailorbird_common.entailment.pairs import Pair, Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import ListItem, ListLine, split_list
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import Span, fold, has_chinese, is_stop_word

SKILLS_HEADING = "Skills"
"""The heading to give a line that stands where a resume lists its skills, licences or languages."""

_SHOWN, _DENIED = 0.5, 0.3
# With no word of the line to point at, the model must be surer.
_SHOWN_IN_OTHER_WORDS = 0.8
# A wrong yes adds a skill; a wrong no only closes a question.
_CLEAR_YES, _CLEAR_NO = 0.9, 0.7
# A line cannot show one of these without naming it, or something that implies it.
_NAMED_KINDS = (TermKind.TOOL, TermKind.LICENCE, TermKind.LANGUAGE, TermKind.DEGREE)
# A Chinese clause that opens with "with" goes on to name the other party: 和测试团队联调. The model
# takes that for the candidate's own skill, so it is left in doubt.
_WITH = re.compile(r"(?:^|[，,；;。]|负责)\s*[和与跟同]\s*\Z")
_IN_DOUBT = 0.45
# The chances that someone else did the work, and that the candidate did what a clause tells of.
_ANOTHERS, _NOT_THE_DOER = 0.6, 0.1
_SURELY_NOT_ANOTHERS, _SURELY_OWN = 0.5, 0.7
_MOST_WORDS_IN_A_PLAIN_ITEM = 4
_MOST_WORDS_READ_WHOLE = 32
_MOST_CHARACTERS_BESIDE = 200


class Showing(NamedTuple):
    is_shown: bool
    chance: float
    words: str
    """The line's words for the skill, if the vocabulary found any."""
    is_denied: bool = False
    may_be_anothers: bool = False


class _Basis(Enum):
    """What there is in a line's words, before the model is asked."""

    LISTED = auto()
    NAMED = auto()
    NAMED_AS_A_PARTNER = auto()
    UNNAMED = auto()


class _Question(NamedTuple):
    """`pair` is None where the words settle it."""

    basis: _Basis
    pair: Pair | None
    words: str = ""
    name: str = ""
    clause: str = ""


def show_skills(asked: Sequence[tuple[Source, str]]) -> list[Showing]:
    """For each line and skill, whether the line shows it.

    A job's title is not read with its line, as it sways the model more than it helps.
    """
    questions = [_question(source, skill) for source, skill in asked]
    judgements = iter(judge([each.pair for each in questions if each.pair]))
    return [_showing(each, next(judgements) if each.pair else None) for each in questions]


def is_surely_own_work(line: str, skill: str) -> bool:
    """Whether, by a wide margin, it was the candidate who used a skill that the line shows."""
    clause = _question(Source(line), skill).clause
    if clause and chance_entailed(pairs.done_by_oneself(clause)) < _SURELY_OWN:
        return False
    return (
        chance_entailed(pairs.done_by_another(line, skill)) < _SURELY_NOT_ANOTHERS
        or chance_entailed(pairs.uses_skill(line, skill)) >= _SURELY_OWN
    )


def needs_naming(term: Term | None) -> bool:
    """Whether no other words can show it, as with a tool or a licence."""
    return term is not None and term.kind in _NAMED_KINDS


def adds_a_deed(skill: str) -> bool:
    """Whether it is a term's name and what is done with the thing, as "PLC programming" is."""
    name, _, deed = skill.rpartition(" ")
    lookup = load_vocabulary().lookup
    is_deed = deed.endswith("ing") and find_verb(deed) is not None
    return is_deed and (term := lookup(name)) is not None and term is lookup(skill)


def read_reply(text: str, skill: str) -> Reply.ValueType:
    """What a typed answer to "Have you used this?" says. In doubt, it is "not sure"."""
    [judgement] = judge([pairs.confirms_skill(text, skill)])
    if judgement.entailed >= _CLEAR_YES:
        # The model takes "No, I only used it in class" for a yes.
        openings = judge([pairs.confirms_skill(at.text, skill) for at in analyse(text).clauses[:1]])
        is_denied = any(opening.contradicted >= _CLEAR_NO for opening in openings)
        return Reply.REPLY_NOT_SURE if is_denied else Reply.REPLY_YES
    return Reply.REPLY_NO if judgement.contradicted >= _CLEAR_NO else Reply.REPLY_NOT_SURE


def _showing(question: _Question, judgement: Judgement | None) -> Showing:
    if question.basis is _Basis.LISTED:
        # To list a skill is to claim it, unless the list's label takes that back.
        chance = 1 - judgement.contradicted if judgement else 1.0
    else:
        chance = judgement.entailed if judgement else 0.0
    if may_be_anothers := chance >= _SHOWN and _may_be_anothers(question):
        chance = _IN_DOUBT
    least = _SHOWN_IN_OTHER_WORDS if question.basis is _Basis.UNNAMED else _SHOWN
    is_denied = judgement is not None and judgement.contradicted >= _DENIED
    return Showing(chance >= least, chance, question.words, is_denied, may_be_anothers)


def _may_be_anothers(question: _Question) -> bool:
    """The model credits one who stood by, until it reads the other person's clause alone."""
    if question.basis is _Basis.NAMED_AS_A_PARTNER:
        return True
    if not question.pair or not question.clause:
        return False
    if chance_entailed(pairs.done_by_oneself(question.clause)) >= _NOT_THE_DOER:
        return False
    return chance_entailed(pairs.done_by_another(question.pair.premise, question.name)) >= _ANOTHERS


def _question(source: Source, skill: str) -> _Question:
    source = source if source.heading == SKILLS_HEADING else Source(source.text)
    line, term = analyse(source.text), load_vocabulary().lookup(skill)
    places = _find_term(source.text, term) if term else []
    words = places[0].text if places else ""
    if not places and not needs_naming(term):
        places = _find_words(source.text, skill)
    if not places:
        pair = None if needs_naming(term) else pairs.shows_skill(source, skill)
        return _Question(_Basis.UNNAMED, pair)
    listing = split_list(source.text)
    if source.heading == SKILLS_HEADING and _is_plain_item(places, listing):
        return _Question(_Basis.LISTED, _about_label(listing), words)
    parts = (
        _surroundings(sentence, inside[0])
        for sentence in line.sentences
        if (inside := [at for at in places if sentence.start <= at.start < sentence.end])
    )
    # The line's "k8s" or "Flask" is easier to judge than what follows from it, but a "python"
    # must be judged as the posting's "Python", and 考勤 as its 考勤管理.
    name = skill if fold(words) in fold(skill) or adds_a_deed(skill) else words
    # Beside another tool, "Express" has only the one sense, and the model knows it best as written.
    tools = {at.term for at in line.terms if at.term.kind is TermKind.TOOL}
    is_beside_a_tool = term in tools and len(tools) > 1
    if term and is_beside_a_tool and words in term.names and not adds_a_deed(skill):
        name = words
    premise = source._replace(text=" ".join(parts))
    is_partner = all(_WITH.search(source.text, 0, at.start) for at in places)
    basis = _Basis.NAMED_AS_A_PARTNER if is_partner else _Basis.NAMED
    clause = "" if source.heading else _later_clause(source.text, places[0])
    return _Question(basis, pairs.shows_skill(premise, name), words, name, clause)


def _later_clause(text: str, place: Span) -> str:
    """The place's clause from where a subject would stand, unless the line opens with it."""
    line = analyse(text)
    clause = next((at for at in line.clauses if at.start <= place.start < at.end), None)
    if clause is None:
        return ""
    if has_chinese(text):
        return clause.text if clause is not line.clauses[0] else ""
    starts = [
        before.start
        for before, word in pairwise(line.words[1:])
        if clause.start <= before.start and word.start <= place.start
        if (verb := find_verb(word.text))
        if word.text == verb.past or (word.text == f"{verb.base}s" and is_stop_word(before.text))
    ]
    return text[starts[-1] : clause.end] if starts else ""


def _find_term(text: str, term: Term) -> list[Span]:
    """Where the line names it, or else what implies it."""
    line, lookup = analyse(text), load_vocabulary().lookup
    named = [Span(*at[1:]) for at in line.terms if at.term is term]
    # An everyday word that is a whole item of a list is a name, whatever stands beside it.
    named = named or [
        Span(item.text, item.start, item.end)
        for item in split_list(text).items
        if lookup(item.text) is term
    ]
    implying = line.implied_terms.get(term)
    return named or ([Span(*implying[1:])] if implying else [])


def _find_words(text: str, skill: str) -> list[Span]:
    """The first of the skill's words in a sentence that has them all, in any form and order."""
    wanted = analyse(skill).stems
    for sentence in analyse(text).sentences:
        if wanted and wanted <= analyse(sentence.text).stems:
            words = (at for at in analyse(text).words if sentence.start <= at.start < sentence.end)
            return [at for at in words if not wanted.isdisjoint(analyse(at.text).stems)][:1]
    return []


def _is_plain_item(places: Sequence[Span], listing: ListLine) -> bool:
    """Whether it is a whole item, in a list of nothing but names."""
    starts = {place.start for place in places}
    if not any(item.start in starts and _is_name(item) for item in listing.items):
        return False
    # Words before the first name may govern the whole list: "Learning Rust, Go".
    opening = listing.items[0]
    if not _is_name(opening) and any(at.start for at in analyse(opening.text).terms):
        return False
    return all(_is_name(item) or _is_short_phrase(item) for item in listing.items)


def _is_name(item: ListItem) -> bool:
    return load_vocabulary().lookup(item.text) is not None


def _is_short_phrase(item: ListItem) -> bool:
    """As "AWS (EC2 and S3)" is. What stands in brackets speaks of that item alone."""
    words = [
        word for clause in analyse(item.text).clauses[:1] for word in analyse(clause.text).words
    ]
    has_grammar = any(is_stop_word(word.text) for word in words)
    return len(words) <= _MOST_WORDS_IN_A_PLAIN_ITEM and not has_grammar


def _about_label(listing: ListLine) -> Pair | None:
    """One question for the whole list, whatever its order: "Languages", or "Yet to learn"?"""
    if not listing.label:
        return None
    name = min(item.text for item in listing.items if _is_name(item))
    return pairs.shows_skill(Source(f"{listing.label}: {name}"), name)


def _surroundings(sentence: Span, place: Span) -> str:
    """The sentence; of a long one, its opening and the parts beside the place."""
    text, start = sentence.text, place.start - sentence.start
    if len(analyse(text).words) <= _MOST_WORDS_READ_WHOLE:
        return text
    items = split_list(text).items
    index = sum(item.end <= start for item in items[:-1])
    first = items[index - 1].start if index > 2 else 0
    last = items[index + 1].end if index + 1 < len(items) else len(text)
    first = max(first, start - _MOST_CHARACTERS_BESIDE)
    near = text[first : min(last, start + _MOST_CHARACTERS_BESIDE)]
    if not first:
        return near
    opening = text[: min(items[0].end if items else first, first, _MOST_CHARACTERS_BESIDE)]
    return f"{opening}, {near}"
