"""Makes one list of requirements from the entities in a posting's items."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tailorbird.v1 import job_pb2
from tailorbird.v1.job_pb2 import Requirement
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import fold, has_chinese, split_words
from tailorbird_common.requirements import key_of
from tailorbird_common.resume.years import stated_years
from tailorbird_scorer.cues import cue
from tailorbird_scorer.posting.alternatives import group_alternatives, is_alternative
from tailorbird_scorer.posting.entities import Entity
from tailorbird_scorer.posting.items import Item
from tailorbird_scorer.posting.runs import names_nothing
from tailorbird_scorer.posting.tagger.model import Kind, Role
from tailorbird_scorer.posting.years import MOST_YEARS, has_unit, read_years

DUTY, SOFT_SKILL = job_pb2.REQUIREMENT_KIND_DUTY, job_pb2.REQUIREMENT_KIND_SOFT_SKILL
_CONDITION = job_pb2.REQUIREMENT_KIND_CONDITION

_KINDS = {
    Kind.SKILL: job_pb2.REQUIREMENT_KIND_SKILL,
    Kind.FIELD: job_pb2.REQUIREMENT_KIND_SKILL,
    Kind.SOFT_SKILL: SOFT_SKILL,
    Kind.DEGREE: job_pb2.REQUIREMENT_KIND_DEGREE,
    Kind.MAJOR: job_pb2.REQUIREMENT_KIND_MAJOR,
    Kind.LICENCE: job_pb2.REQUIREMENT_KIND_LICENCE,
    Kind.LANGUAGE: job_pb2.REQUIREMENT_KIND_LANGUAGE,
    Kind.CONDITION: _CONDITION,
}
# What the vocabulary knows a name to be, where the tagger took it for a skill.
_KINDS_OF_TERMS = {
    TermKind.SOFT_SKILL: SOFT_SKILL,
    TermKind.LICENCE: job_pb2.REQUIREMENT_KIND_LICENCE,
    TermKind.LANGUAGE: job_pb2.REQUIREMENT_KIND_LANGUAGE,
    TermKind.DEGREE: job_pb2.REQUIREMENT_KIND_DEGREE,
}
# Where a thing is named twice, the stronger role is kept.
_STRENGTH = {Role.REQUIRED: 2, Role.PREFERRED: 1}
_MOST_SOFT_SKILLS = 3
_LONG_LIST, _SURE = 18, 0.65
_FEWEST_WORDS_IN_A_DUTY = 2
_FARTHEST_FIELD = 80


class _Row(NamedTuple):
    """Requirements of which any one will do."""

    options: list[Requirement]
    role: Role
    chance: float = 1.0


def list_requirements(items: Iterable[Item]) -> list[Requirement]:
    """Each thing once, in the posting's order."""
    rows = _without_repeats(
        [row for item in items for row in _without_classes(list(_read_rows(item)))]
    )
    soft = [row for row in rows if row.options[0].kind == SOFT_SKILL]
    rows = [row for row in rows if row not in soft[_MOST_SOFT_SKILLS:]]
    rows = _without_surplus(rows)
    for place, (options, role, _) in enumerate(rows):
        for option in options:
            option.group = str(place)
            option.required = role is Role.REQUIRED or option.kind == DUTY
    return number([option for row in rows for option in row.options])


def number(requirements: list[Requirement]) -> list[Requirement]:
    """Give ids r1, r2… and groups g1, g2…; a group of one is no group."""
    sizes = Counter(requirement.group for requirement in requirements if requirement.group)
    groups = {group: n for n, group in enumerate((at for at in sizes if sizes[at] > 1), start=1)}
    for place, requirement in enumerate(requirements, start=1):
        requirement.id = f"r{place}"
        requirement.group = f"g{groups[requirement.group]}" if requirement.group in groups else ""
    return requirements


def _read_rows(item: Item) -> Iterator[_Row]:
    if item.role is Role.DUTY and len(split_words(item.text)) >= _FEWEST_WORDS_IN_A_DUTY:
        duty = Requirement(name=item.text, quote=item.text, kind=DUTY, sentence=item.text)
        yield _Row([duty], Role.DUTY)
    if stated_years(item.text) > MOST_YEARS:
        # No job asks for so long, so this is the company's own story.
        return
    fields = _fields_of_amounts(item.text, item.entities)
    taken = {field for own in fields.values() for field in own}
    entities = [entity for entity in item.entities if entity not in taken]
    # "Two of them" is an amount only beside one that names its unit.
    amounts = [entity for entity in entities if entity.kind is Kind.AMOUNT]
    if not any(has_unit(item.text[entity.start : entity.end]) for entity in amounts):
        counted = [_counted(item.text, at, fields[at][-1]) for at in amounts if at in fields]
        entities = [entity for entity in entities if entity not in amounts] + counted
        entities.sort(key=lambda entity: entity.start)
    for group in group_alternatives(item.text, entities, fields):
        options = [
            at for entity in group for at in _options(item.text, entity, fields.get(entity, []))
        ]
        for option in options:
            option.or_equivalent = any(entity.or_equivalent for entity in group)
        _share_the_noun(options)
        roles = np.mean([entity.roles for entity in group], axis=0)
        if options:
            yield _Row(options, Role(roles[1:].argmax() + 1), max(at.chance for at in group))


def _counted(text: str, amount: Entity, field: Entity) -> Entity:
    """A number of people or things is part of a skill, which its clause names."""
    start, end = min(amount.start, field.start), max(amount.end, field.end)
    opening = max((at.start for at in analyse(text).clauses if at.start <= start), default=start)
    return replace(field, start=opening, end=end)


def _fields_of_amounts(text: str, entities: Sequence[Entity]) -> dict[Entity, list[Entity]]:
    """The field that follows each amount, or else stands just before it, and its alternatives."""
    runs: list[list[Entity]] = []
    for entity in entities:
        is_field = entity.kind in (Kind.FIELD, Kind.SKILL)
        if (
            runs
            and runs[-1][0].kind is Kind.FIELD
            and is_field
            and is_alternative(text, runs[-1][-1], entity)
        ):
            runs[-1].append(entity)
        else:
            runs.append([entity])
    fields: dict[Entity, list[Entity]] = {}
    for side in (1, -1):
        for place, (amount, *_) in enumerate(runs):
            beside = runs[place + side] if 0 <= place + side < len(runs) else [amount]
            is_free = beside[0].kind is Kind.FIELD and beside not in fields.values()
            is_near = abs(beside[0].start - amount.start) <= _FARTHEST_FIELD
            if amount.kind is Kind.AMOUNT and amount not in fields and is_free and is_near:
                fields[amount] = beside
    return fields


def _options(sentence: str, entity: Entity, fields: Sequence[Entity]) -> list[Requirement]:
    start, end = min(at.start for at in (entity, *fields)), max(at.end for at in (entity, *fields))
    quote = sentence[start:end]
    worded = partial(Requirement, name=quote, quote=quote, sentence=sentence)
    if entity.kind is Kind.AMOUNT:
        years = read_years(sentence[entity.start : entity.end])
        kind, names = job_pb2.REQUIREMENT_KIND_YEARS, [sentence[at.start : at.end] for at in fields]
        return [worded(kind=kind, years=years, years_of=at) for at in names or [""] if years]
    kind, term = _KINDS[entity.kind], load_vocabulary().lookup(quote)
    if not term and names_nothing(quote):
        return []
    if term and entity.kind in (Kind.SKILL, Kind.FIELD):
        kind = _KINDS_OF_TERMS.get(term.kind, kind)
    elif (term and term.kind is TermKind.SKILL and kind == SOFT_SKILL) or (
        entity.kind is Kind.LICENCE and _is_practised(quote, sentence)
    ):
        kind = _KINDS[Kind.SKILL]
    return [worded(kind=kind)]


def _is_practised(name: str, sentence: str) -> bool:
    """The tagger takes unknown capitals for a licence, but a licence is held and not used."""
    is_known = any(at.term.kind is TermKind.LICENCE for at in analyse(name).terms)
    said = fold(sentence)
    is_used = name.split()[-1].islower() or cue("practice").search(said) is not None
    return is_used and not (is_known or cue("credential").search(said))


def _share_the_noun(options: list[Requirement]) -> None:
    """In "Arizona or compact RN license", the first is an Arizona RN license."""
    for option, after in reversed(list(pairwise(options))):
        is_bare = not (analyse(option.name).terms or cue("credential").search(fold(option.name)))
        nouns = [at for at in analyse(after.name).terms if at.term.kind is TermKind.LICENCE]
        if (
            option.kind == after.kind == _KINDS[Kind.LICENCE]
            and is_bare
            and nouns
            and nouns[0].start
        ):
            space = "" if has_chinese(option.name) else " "
            option.name += space + after.name[nouns[0].start :]


def _without_classes(rows: list[_Row]) -> list[_Row]:
    """Beside "Kafka or RabbitMQ" in one item, "message queue" asks for nothing more."""
    vocabulary, classes = load_vocabulary(), set[tuple[Term | None, Role]]()
    for options, role, _ in rows:
        terms = [vocabulary.lookup(option.name) for option in options]
        if len(terms) > 1 and all(terms):
            shared = frozenset.intersection(*map(vocabulary.implied_by, filter(None, terms)))
            # Python beside "Django or Flask" is a skill of its own.
            classes |= {(term, role) for term in shared if term.kind is not TermKind.TOOL}
    return [
        row
        for row in rows
        if row.options[1:] or (vocabulary.lookup(row.options[0].name), row.role) not in classes
    ]


def _without_surplus(rows: list[_Row]) -> list[_Row]:
    """A long list loses the skills that neither the tagger nor the vocabulary is sure of."""
    scored = [row for row in rows if row.options[0].kind not in (DUTY, SOFT_SKILL, _CONDITION)]
    doubtful = [
        row
        for row in sorted(scored, key=lambda row: row.chance)
        if row.chance < _SURE and row.options[0].kind == _KINDS[Kind.SKILL]
        if not any(analyse(option.quote).terms for option in row.options)
    ]
    surplus = doubtful[: max(0, len(scored) - _LONG_LIST)]
    return [row for row in rows if row not in surplus]


def _without_repeats(rows: list[_Row]) -> list[_Row]:
    """With "Python" required, "Python or Java" asks nothing more."""
    kept: list[tuple[int, _Row]] = []
    seen: dict[str, set[str]] = {}
    ranked = sorted(
        enumerate(rows), key=lambda at: (-_STRENGTH.get(at[1].role, 0), len(at[1].options))
    )
    for place, row in ranked:
        options = {key_of(option): option for option in reversed(row.options)}
        is_asked = row.role in _STRENGTH
        if any(key in seen and (seen[key] <= options.keys() or not is_asked) for key in options):
            continue
        seen |= {key: set(options) for key in options if key not in seen}
        firsts = [option for option in row.options if options[key_of(option)] is option]
        kept.append((place, row._replace(options=firsts)))
    return [row for _, row in sorted(kept, key=lambda at: at[0])]
