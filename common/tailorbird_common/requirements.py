"""A job's requirements as people see them: a row for each, under the posting's own words."""

import re
from collections.abc import Iterable, Sequence

from tailorbird.v1.job_pb2 import Requirement, RequirementKind
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.vocabulary import TermKind, comparable, load_vocabulary
from tailorbird_common.language.words import fold, has_chinese, split_words, stem
from tailorbird_common.language.writing import writing

Row = Sequence[Requirement]
"""One requirement, or alternatives of which any one will do."""

EMPTY_ENDING = re.compile(LEXICON.regex("empty_ending"))
_GENERAL_ENDING = re.compile(f"{EMPTY_ENDING.pattern}|{LEXICON.regex('general_ending')}")
_TEACHING_ENDING = re.compile(LEXICON.regex("teaching_ending"))
_CREDENTIAL_ENDING = re.compile(LEXICON.regex("credential_ending"))


def rows_of(requirements: Iterable[Requirement]) -> list[Row]:
    rows: dict[tuple[str, str], list[Requirement]] = {}
    for one in requirements:
        rows.setdefault((one.group, "" if one.group else one.id), []).append(one)
    return list(rows.values())


def rows_by_id(requirements: Iterable[Requirement]) -> dict[str, Row]:
    return {one.id: row for row in rows_of(requirements) for one in row}


def is_duty(row: Row) -> bool:
    return row[0].kind == RequirementKind.REQUIREMENT_KIND_DUTY


def either(names: Iterable[str], language: str) -> str:
    return writing(language).or_separator.join(dict.fromkeys(names))


def row_name(row: Row, language: str) -> str:
    return either((one.name for one in row), language)


def subject_of(requirement: Requirement) -> str:
    """What it is about: "Python" for "3 years of Python", and otherwise its name."""
    return requirement.years_of or requirement.name


def is_skill(requirement: Requirement) -> bool:
    """Whether it asks for a skill, or for years in one that the vocabulary knows."""
    is_known = bool(requirement.years_of and load_vocabulary().lookup(requirement.years_of))
    return is_known or requirement.kind == RequirementKind.REQUIREMENT_KIND_SKILL


def name_key(name: str) -> str:
    """A key that all the names of one thing share."""
    term = load_vocabulary().lookup(name)
    return comparable(term.name if term else " ".join(name.split()))


def are_same_words(one: str, other: str) -> bool:
    """But for their forms, as "chillers" and "Chiller" are, or "card" and "certificate"."""
    names = (comparable(one), comparable(other))
    shared = (at for at in (_TEACHING_ENDING, _CREDENTIAL_ENDING) if all(map(at.search, names)))
    return _are_same_without(one, other, *shared)


def have_same_subject(one: str, other: str) -> bool:
    """But for a general last word: 幼小衔接课程 and 幼小衔接工作. Too loose to carry a yes."""
    is_same = _are_same_without(one, other, _GENERAL_ENDING, _TEACHING_ENDING)
    return is_same or are_same_words(one, other)


def _are_same_without(one: str, other: str, *endings: re.Pattern[str]) -> bool:
    if name_key(one) == name_key(other):
        return True
    # A term is no form of another thing.
    if any(map(load_vocabulary().lookup, (one, other))):
        return False
    first, second = (_stems(comparable(name), endings) for name in (one, other))
    return bool(first) and first == second


def _stems(name: str, endings: Iterable[re.Pattern[str]]) -> list[str]:
    for ending in endings:
        name = ending.sub("", name)
    return [stem(word.text) for word in split_words(name_key(name))]


def key_of(requirement: Requirement) -> str:
    """A key that the same requirement has in any posting. Stored answers hold these."""
    if requirement.kind == RequirementKind.REQUIREMENT_KIND_YEARS:
        return f"years:{requirement.years:g}:{name_key(requirement.years_of)}"
    # To have studied accounting is not to have done it.
    is_major = requirement.kind == RequirementKind.REQUIREMENT_KIND_MAJOR
    return "major:" * is_major + name_key(requirement.name)


def keys_of(row: Row) -> frozenset[str]:
    return frozenset(map(key_of, row))


def name_for_reader(name: str, posting_language: str, language: str) -> str:
    """The posting's wording with the vocabulary's capitals, translated if the languages differ."""
    term = load_vocabulary().lookup(name)
    if term is None:
        return name
    is_foreign = posting_language != language and has_chinese(name) != writing(language).is_han
    # Chinese keeps a tool's Latin name.
    is_kept = term.kind is TermKind.TOOL and writing(language).is_han
    if is_foreign and not is_kept and term.names_in(language):
        return term.name_in(language)
    return next((known for known in term.names if fold(known) == fold(name)), name)
