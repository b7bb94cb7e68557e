"""Cuts a tagged posting into items, and says whether each is required, preferred or a duty."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Mention, TermKind
from tailorbird_common.language.words import Span, fold, trim
from tailorbird_scorer.cues import cue
from tailorbird_scorer.posting.entities import ASKING_ROLES, CERTAIN, Entity, find_entities
from tailorbird_scorer.posting.runs import TAGGED, names_nothing
from tailorbird_scorer.posting.sentences import split_posting
from tailorbird_scorer.posting.tagger.model import Flag, Kind, Role, Tags

_SURELY_REQUIRED, _REQUIRED_ANYWHERE = 0.8, 0.99
_MAY_ASK = 0.1
_OPENS_ITEM = 0.7
_FEWEST_TOKENS_IN_AN_ITEM = 4
_MOST_WORDS_KEPT_WHOLE = 8
_PUNCTUATION = " \t.,;:。，；：!！、"
_GRADE = re.compile(r"[(\[](E|D|(?i:essential|desirable))[)\]][ .;]*$", re.MULTILINE)
_GRADES = {"e": Role.REQUIRED, "d": Role.PREFERRED}


class Item(NamedTuple):
    """A sentence, or an item of a list, that is about the job."""

    text: str
    role: Role
    entities: list[Entity]
    is_bullet: bool = False
    second_role: Role = Role.OTHER
    """What the tagger thinks that it may be, if it is a line by itself and no heading."""


def read_items(text: str, tags: Tags) -> Iterator[Item]:
    # Headings, which are not about the job, part one list from the next.
    kept = _with_untagged_bullets(list(_all_items(text, tags)))
    lists = groupby(kept, lambda at: at.role is not Role.OTHER or bool(at.entities))
    heading = ""
    for is_about_the_job, (*items,) in lists:
        if is_about_the_job:
            yield from with_list_roles(items, heading)
        heading = items[-1].text


def with_list_roles(items: list[Item], heading: str = "") -> list[Item]:
    """A doubtful must-have is preferred if its heading says so, or all the other items are."""
    odd = [item for item in items if item.role is not Role.PREFERRED]
    is_stated = cue("preferred_heading").fullmatch(fold(heading).strip("【】[]"))
    is_alone = len(odd) == 1 and len(items) > 2
    sure = _REQUIRED_ANYWHERE if is_stated else _SURELY_REQUIRED
    in_doubt = items if is_stated else odd * is_alone
    for entity in (entity for item in in_doubt for entity in item.entities):
        # An item that the tagger passed over has only the role that was guessed for it.
        is_unsure = entity.roles.max() < sure or (is_stated and entity.chance <= TAGGED)
        if entity.roles.argmax() == Role.REQUIRED and is_unsure:
            entity.roles = CERTAIN[Role.PREFERRED]
    return items


def _all_items(text: str, tags: Tags) -> Iterator[Item]:
    # One "(D)" alone is more likely a class of licence.
    is_graded = len(_GRADE.findall(text)) > 1
    for sentence in split_posting(text):
        line = text[text.rfind("\n", 0, sentence.start) + 1 : sentence.start]
        has_bullet = bool(line.strip()) and not any(map(str.isalpha, line))
        is_bullet = has_bullet or (not line and text.startswith("；", sentence.end))
        grade = _GRADE.search(sentence.text)
        if stated := grade and (is_graded or len(grade[1]) > 1) and _GRADES[fold(grade[1])[0]]:
            sentence = trim(text, sentence.start, sentence.start + grade.start())
        for span in _split_run_on(text, sentence, tags):
            if len((own := tags.within(span.start, span.end)).places):
                if stated:
                    own = own._replace(roles=CERTAIN[[stated] * len(own.roles)])
                role = Role(own.roles.mean(0).argmax())
                entities = find_entities(span.text, role, own)
                if stated and not entities:
                    entities = [_as_a_whole(span.text, role)]
                opens_bullet = is_bullet and span.start == sentence.start
                yield Item(span.text, role, entities, opens_bullet, _second_role(text, span, own))


def _second_role(text: str, span: Span, own: Tags) -> Role:
    chances = own.roles.mean(0)
    role = max(ASKING_ROLES, key=lambda at: chances[at])
    is_line = f"\n{span.text}\n" in f"{text}\n"
    return role if is_line and chances[role] >= _MAY_ASK else Role.OTHER


def _with_untagged_bullets(items: list[Item]) -> Iterator[Item]:
    """A short bullet among requirements is one too, unless the tagger knew it for a trait."""
    for place, item in enumerate(items):
        beside = [*items[place + 1 : place + 2], *items[max(0, place - 1) : place]]
        roles = [at.role for at in beside if at.role in ASKING_ROLES and at.entities]
        is_passed_over = item.role is Role.OTHER and len(roles) == 2 and roles[0] is roles[1]
        is_listed = place > 0 and _continues_list(items[place - 1], item)
        roles = [item.second_role] if is_listed else roles
        roles = roles if item.role is Role.OTHER else [item.role] * (item.role in ASKING_ROLES)
        is_empty = all(names_nothing(item.text[at.start : at.end]) for at in item.entities)
        is_short = len(analyse(item.text).stems) <= _MOST_WORDS_KEPT_WHOLE
        is_wanted = is_listed or (item.is_bullet and (is_passed_over or _hard_terms(item.text)))
        if (
            roles
            and is_empty
            and is_short
            and is_wanted
            and not cue("no_requirement").search(fold(item.text))
        ):
            item = item._replace(role=roles[0], entities=[_as_a_whole(item.text, roles[0])])
        yield item


def _continues_list(before: Item, item: Item) -> bool:
    """Whether the tagger half takes a line for one more of the requirements before it."""
    asks = any(entity.kind is not Kind.CONDITION for entity in before.entities)
    return asks and item.role is Role.OTHER and before.role is item.second_role is not Role.OTHER


def _hard_terms(text: str) -> list[Mention]:
    return [at for at in analyse(text).terms if at.term.kind is not TermKind.SOFT_SKILL]


def _as_a_whole(text: str, role: Role) -> Entity:
    """All of an item, or the words of the one thing in it that the vocabulary knows."""
    start, end = 0, len(text)
    if len(terms := _hard_terms(text)) == 1:
        own = [
            at for at in analyse(text).words if terms[0].start < at.end and at.start < terms[0].end
        ]
        start, end = own[0].start, own[-1].end
    return Entity(Kind.SKILL, start, end, CERTAIN[role], 0.0, False, TAGGED)


def _split_run_on(text: str, sentence: Span, tags: Tags) -> Iterator[Span]:
    """Copying a page often loses the line breaks of its lists."""
    own, edge = tags.within(sentence.start, sentence.end), _FEWEST_TOKENS_IN_AN_ITEM
    opens = np.flatnonzero(own.flags[edge:-1, Flag.OPENS_ITEM] > _OPENS_ITEM) + edge
    starts = (sentence.start + own.places[opens, 0]).tolist()
    for start, end in pairwise([sentence.start, *starts, sentence.end]):
        item = trim(text, start, end)
        yield trim(text, item.start, item.start + len(item.text.rstrip(_PUNCTUATION)))
