"""The entities of one item of a posting: the words that name each thing that it asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

import numpy as np

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import fold
from tailorbird_scorer.cues import cue
from tailorbird_scorer.posting.runs import KINDS_OF_NAMES, SURE, SURE_IF_KNOWN, Word, tagged_runs
from tailorbird_scorer.posting.sentences import LIST_GAP, with_whole_brackets
from tailorbird_scorer.posting.tagger.model import Chances, Flag, Kind, Name, Role, Tags

# A duty is not cut into skills, so a lone word of it that the vocabulary lacks must be surer.
_SURE_IN_A_DUTY = 0.75
_NOT_THE_JOB, _EMPLOYER = 0.8, 0.3
# What joins two entities of these kinds into one name.
_CONNECTORS = {
    (Kind.DEGREE, Kind.DEGREE): re.compile(r" (?:of|from) (?:\w+ ){0,3}"),
    (Kind.DEGREE, Kind.LICENCE): re.compile("[及或]?以上"),
    (Kind.LICENCE, Kind.LICENCE): re.compile(" ?[-–—] ?"),
}
_NUMBER_BEFORE = re.compile(r"\d\d?\+? ?(?:(?:-|–|~|to) ?)?$")
_MORE_NUMBERS = re.compile(r"(?<=[a-z] \d)(?:, \d+)*,? (?:and|or) \d+\b(?!\+| years)")
# What ends an item and narrows one plain word: "children with special needs".
_NARROWING = re.compile(r" with(?: [a-z-]+){1,3}$")
ASKING_ROLES = (Role.REQUIRED, Role.PREFERRED)
_SAID = {Role.REQUIRED: "said_required", Role.PREFERRED: "said_preferred"}
CERTAIN = np.eye(len(Role), dtype=np.float32)


@dataclass(eq=False)
class Entity:
    """Words that name one thing that is asked for. The offsets are within its item."""

    kind: Kind
    start: int
    end: int
    roles: Chances
    alternative: float
    """The chance that it is an alternative to the entity before it."""
    or_equivalent: bool
    chance: float


def find_entities(text: str, role: Role, tags: Tags) -> list[Entity]:
    asks = role in ASKING_ROLES
    runs = tagged_runs(text, tags, asks)
    sure = [run for run in runs if any(_is_sure(word, asks) for word in run)]
    if runs and not sure and asks:
        # The item asks for something, and this is likeliest to be it.
        sure = [max(runs, key=lambda run: max(word.chance for word in run))]
    if role is Role.DUTY:
        sure = [at for at in sure if at[1:] or at[0].term or at[0].chance >= _SURE_IN_A_DUTY]
    sure = [run for run, after in pairwise([*sure, []]) if not _is_lone_verb(text, run, after)]
    entities = [_entity(text, run, tags) for run in _with_shared_nouns(text, sure)]
    entities = [entity for entity in entities if _is_asked_for(entity, text, tags)]
    if role is Role.OTHER:
        entities = [entity for entity in entities if entity.roles[Role.OTHER] < _NOT_THE_JOB / 2]
    # What is listed with a major is one too.
    for entity, after in reversed(list(pairwise(entities))):
        if (
            after.kind is Kind.MAJOR
            and entity.kind is Kind.SKILL
            and is_listed(text, entity, after)
        ):
            entity.kind = Kind.MAJOR
    return _as_clauses_say(text, _with_whole_credentials(text, entities))


def is_listed(text: str, before: Entity, after: Entity) -> bool:
    return LIST_GAP.fullmatch(text, before.end, after.start) is not None


def _as_clauses_say(text: str, entities: list[Entity]) -> list[Entity]:
    """A clause's own "preferred" or "required" outranks the tagger, which its neighbours sway."""
    for clause in analyse(text).clauses:
        own = [at for at in entities if clause.start <= at.start and at.end <= clause.end]
        ending = fold(text[own[-1].end : clause.end]).strip() if own else ""
        if not (
            role := next((at for at in ASKING_ROLES if cue(_SAID[at]).fullmatch(ending)), None)
        ):
            continue
        # It is said of the last thing, of those listed with that, and of their years.
        meant = [own.pop()]
        while own and (own[-1].kind is Kind.AMOUNT or is_listed(text, own[-1], meant[-1])):
            meant.append(own.pop())
        for entity in meant:
            if entity.roles.argmax() in ASKING_ROLES:
                entity.roles = CERTAIN[role]
    return entities


def _is_sure(word: Word, is_asking: bool) -> bool:
    is_known = word.term is not None and word.term.kind is TermKind.SKILL
    least = SURE_IF_KNOWN if is_known and is_asking else SURE
    return word.is_name or word.chance >= least


def _is_lone_verb(text: str, run: list[Word], after: list[Word]) -> bool:
    """A verb that was cut from its object asks for nothing by itself."""
    word = run[0]
    is_plain = len(run) == 1 and word.kind is Kind.SKILL and not word.term
    is_verb = word.text.endswith("ing") and find_verb(word.text) is not None
    return is_plain and is_verb and bool(after) and text[word.end : after[0].start] == " "


def _with_whole_credentials(text: str, entities: list[Entity]) -> list[Entity]:
    """In "graduate of an approved program", or "Architect – Expert", one part is no name."""
    for entity, after in list(pairwise(entities)):
        part = entity if entity.kind is Kind.DEGREE else after
        is_whole = entity.kind is after.kind and analyse(text[part.start : part.end]).terms
        connector = _CONNECTORS.get((entity.kind, after.kind))
        if connector and connector.fullmatch(text, entity.end, after.start) and not is_whole:
            after.start = entity.start
            entities.remove(entity)
    return entities


def _with_shared_nouns(text: str, runs: list[list[Word]]) -> Iterator[list[Word]]:
    """In "structured and unstructured data", the first word is nothing by itself."""
    waiting: list[Word] = []
    for run, after in pairwise([*runs, []]):
        word = run[0]
        is_verb = word.kind is Kind.FIELD and word.text.endswith("ing")
        is_lone = len(run) == 1 and (word.kind is Kind.SKILL or is_verb) and word.text.islower()
        if is_lone and not word.term and after and text[word.end : after[0].start] == " and ":
            noun = text[after[0].start : after[-1].end].partition(" ")[2]
            if noun and (len(after) > 1 or load_vocabulary().lookup(f"{word.text} {noun}")):
                waiting = run
                continue
        yield waiting + run
        waiting = []


def _is_asked_for(entity: Entity, text: str, tags: Tags) -> bool:
    words = text[entity.start : entity.end]
    as_employer = tags.within(entity.start, entity.end).names[:, Name.EMPLOYER].mean()
    is_employer = as_employer > max(_EMPLOYER, entity.chance / 2)
    # "A swift worker", where the vocabulary sees no sign that the tool is meant.
    is_plain_word = (
        load_vocabulary().is_everyday_word(words) and words.islower() and not text.islower()
    )
    is_tool = (term := load_vocabulary().lookup(words)) and term.kind is TermKind.TOOL
    is_misread = (
        is_plain_word and is_tool and all(at.start != entity.start for at in analyse(text).terms)
    )
    return entity.roles[Role.OTHER] < _NOT_THE_JOB and not is_employer and not is_misread


def _entity(text: str, run: list[Word], tags: Tags) -> Entity:
    own = tags.within(run[0].start, run[-1].end)
    kind, flags = Kind(own.kinds.mean(0)[1:].argmax() + 1), own.flags.mean(0)
    start, end = with_whole_brackets(text, run[0].start, run[-1].end)
    if kind is Kind.SKILL and (numbers := _MORE_NUMBERS.match(text, end)):
        end = numbers.end()
    is_plain = kind is Kind.SKILL and len(run) == 1 and not run[0].term and run[0].text.islower()
    if is_plain and (narrowing := _NARROWING.match(text, end)):
        end = narrowing.end()
    if kind is Kind.CONDITION:
        # The user reads it, so it must make sense alone.
        clauses = [at for at in analyse(text).clauses if at.start < end and start < at.end]
        start, end = (clauses[0].start, clauses[-1].end) if clauses else (start, end)
    elif kind is Kind.AMOUNT and (number := _NUMBER_BEFORE.search(text, 0, start)):
        start = number.start()
    elif kind is not Kind.FIELD and len(run) == 1 and run[0].term:
        kind = KINDS_OF_NAMES.get(run[0].term.kind, kind)
    alternative, or_equivalent = flags[Flag.ALTERNATIVE], flags[Flag.OR_EQUIVALENT] > 0.5
    if kind is Kind.MAJOR and (related := cue("related_ending").search(fold(text[start:end]))):
        end, or_equivalent = start + related.start() if related.start() else end, True
    roles, chance = own.roles.mean(0), mean(word.chance for word in run)
    return Entity(kind, start, end, roles, float(alternative), bool(or_equivalent), chance)
