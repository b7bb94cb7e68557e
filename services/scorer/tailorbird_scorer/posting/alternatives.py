"""Says which of an item's entities are alternatives, of which any one will do."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import mean

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold
from tailorbird_scorer.cues import cue
from tailorbird_scorer.posting.entities import Entity, is_listed
from tailorbird_scorer.posting.tagger.model import Kind, Role

_OR = re.compile(r"\bor\b|或", re.IGNORECASE)
_SURE_CHOICE = 0.9
_AND = re.compile(r"\band\b(?!/)|[&和及与]", re.IGNORECASE)


def is_alternative(text: str, before: Entity, entity: Entity) -> bool:
    gap = text[before.end : entity.start]
    # A licence's brackets hold its short name, or those that will do; an acronym's spell it out.
    is_gloss = gap.strip() in ("(", "（") and (
        before.kind is entity.kind is Kind.LICENCE or _spells_out(text, before, entity)
    )
    if is_gloss or all(_names_people(text, each) for each in (before, entity)):
        return True
    # Years of "repairing pumps (Grundfos)" are not just years of Grundfos.
    if gap.strip() == "(" and before.kind is Kind.FIELD and _is_an_action(text, before):
        return False
    return entity.alternative > 0.5 or bool(_OR.search(gap) and is_listed(text, before, entity))


def group_alternatives(
    text: str, entities: Sequence[Entity], fields: Mapping[Entity, Sequence[Entity]]
) -> list[list[Entity]]:
    """A list's own conjunction decides where it has one, and otherwise the tagger does."""
    lists: list[list[Entity]] = []
    for entity in entities:
        before = lists[-1][-1] if lists else None
        if before and before.kind is entity.kind and is_listed(text, before, entity):
            lists[-1].append(entity)
        else:
            lists.append([entity])
    groups: list[list[Entity]] = []
    for listed in lists:
        before = fields.get(groups[-1][-1], groups[-1])[-1] if groups else None
        if before and _joins(text, before, listed[0]):
            # These are examples of what came before, or one of them will do in its place.
            groups[-1] += listed
        else:
            groups += _split_list(text, listed)
    return groups


def _spells_out(text: str, acronym: Entity, entity: Entity) -> bool:
    initials = "".join(word[0] for word in text[entity.start : entity.end].upper().split())
    return len(initials) > 1 and text[acronym.start : acronym.end].startswith(initials)


def _is_an_action(text: str, entity: Entity) -> bool:
    words = text[entity.start : entity.end]
    opens_with_a_term = any(at.start == 0 for at in analyse(words).terms)
    return words.partition(" ")[0].endswith("ing") and not opens_with_a_term


def _names_people(text: str, entity: Entity) -> bool:
    """A licence in the plural, as in "RNs and LPNs wanted". Nobody must be both."""
    return entity.kind is Kind.LICENCE and text[entity.start : entity.end].endswith(("s", "s)"))


def _joins(text: str, before: Entity, entity: Entity) -> bool:
    if Kind.MAJOR in (before.kind, entity.kind):
        # Nobody is asked for two majors, and a major never stands in for the degree.
        return before.kind is entity.kind
    return is_alternative(text, before, entity)


def _split_list(text: str, entities: list[Entity]) -> list[list[Entity]]:
    if len(entities) == 1 or entities[0].kind in (Kind.MAJOR, Kind.DEGREE):
        return [entities]
    groups = [[entities[-1]]]
    # To take two licences that are both needed for a choice would hide a must-have.
    is_must_have = entities[0].kind is Kind.LICENCE and entities[0].roles.argmax() == Role.REQUIRED
    least = _SURE_CHOICE if is_must_have and "等" not in text else 0.5
    is_choice = by_tagger = mean(entity.alternative for entity in entities[1:]) > least
    has_or = _OR.search(text, entities[0].end, entities[-1].start) is not None
    if entities[0].kind is Kind.LANGUAGE and not has_or and cue("all_languages").search(fold(text)):
        return [[entity] for entity in entities]
    # From the right, since the last "or" or "and" says what the commas before it mean.
    for left, right in reversed(list(pairwise(entities))):
        gap = text[left.end : right.start]
        if _OR.search(gap) or _AND.search(gap):
            is_choice = bool(_OR.search(gap)) or (by_tagger and not has_or)
        is_pair = gap.strip() == "/" and right.alternative > 0.3
        if is_choice or is_pair or (_names_people(text, left) and _names_people(text, right)):
            groups[0].insert(0, left)
        else:
            groups.insert(0, [left])
    return groups
