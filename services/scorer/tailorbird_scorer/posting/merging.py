"""Makes one list of requirements from all that a posting's clauses ask for."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tailorbird.v1 import job_pb2
from tailorbird.v1.job_pb2 import Requirement
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import content_stems
from tailorbird_scorer.posting.necessity import Necessity
from tailorbird_scorer.posting.years import name_years


class Candidate(NamedTuple):
    requirement: Requirement
    necessity: Necessity


def merge(candidates: Sequence[Candidate], language: str) -> list[Requirement]:
    """Each thing once, as it is most strongly asked for, in the posting's order."""
    _name_years(candidates, language)
    strongest: dict[object, Candidate] = {}
    for candidate in candidates:
        key = identify(candidate.requirement)
        if key not in strongest or _strength(candidate) > _strength(strongest[key]):
            strongest.pop(key, None)
            strongest[key] = candidate
    kept = [each for each in strongest.values() if each.necessity is not Necessity.WAIVED]
    kept = [each for each in kept if not _goes_without_saying(each, kept)]
    # Where a posting lists what it requires, what it only mentions elsewhere is not required.
    states_needs = any(
        each.necessity is Necessity.REQUIRED
        and each.requirement.kind == job_pb2.REQUIREMENT_KIND_SKILL
        for each in kept
    )
    for requirement, necessity in kept:
        requirement.required = necessity is Necessity.REQUIRED or (
            necessity is Necessity.MENTIONED and not states_needs
        )
    _mend_groups(candidates, strongest)
    return number([each.requirement for each in kept])


def identify(requirement: Requirement) -> tuple[bool, str]:
    """What two requirements share if they are the same. A major is not the skill of that name."""
    name = requirement.name
    if term := load_vocabulary().lookup(name):
        name = term.name
    elif requirement.kind != job_pb2.REQUIREMENT_KIND_DUTY:
        name = " ".join(content_stems(name))
    return requirement.kind == job_pb2.REQUIREMENT_KIND_MAJOR, name


def number(requirements: list[Requirement]) -> list[Requirement]:
    """Give ids r1, r2… and groups g1, g2…; a group of one is no group."""
    sizes = Counter(requirement.group for requirement in requirements if requirement.group)
    groups = [group for group, size in sizes.items() if size > 1]
    for place, requirement in enumerate(requirements, start=1):
        requirement.id = f"r{place}"
        is_grouped = requirement.group in groups
        requirement.group = f"g{groups.index(requirement.group) + 1}" if is_grouped else ""
    return requirements


def _goes_without_saying(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    """As "APIs" does in the duty "Build REST APIs and gRPC APIs"."""
    vocabulary, requirement = load_vocabulary(), candidate.requirement
    term = vocabulary.lookup(requirement.name)
    if candidate.necessity is not Necessity.MENTIONED or not term or term.kind is TermKind.TOOL:
        return False
    beside = (other for other, _ in others if other.sentence == requirement.sentence)
    terms = (vocabulary.lookup(other.name) for other in beside)
    return any(other and term in vocabulary.implied_by(other) for other in terms)


def _strength(candidate: Candidate) -> tuple[Necessity, bool]:
    return candidate.necessity, not candidate.requirement.group


def _mend_groups(candidates: Sequence[Candidate], strongest: dict[object, Candidate]) -> None:
    """With "Python" required elsewhere, "Python or Java" must not come to require Java."""
    settled = {
        requirement.group
        for requirement, _ in candidates
        if requirement.group
        and (winner := strongest[identify(requirement)].requirement).group != requirement.group
        and winner.required
    }
    for requirement, _ in strongest.values():
        if requirement.group in settled:
            requirement.required = False


def _name_years(candidates: Sequence[Candidate], language: str) -> None:
    """The most years required, if not of one tool, are the years overall."""
    amounts = [each for each in candidates if each.requirement.years]
    general = [each for each in amounts if not _is_tool(each.requirement.years_of)]
    if general:
        most = max(general, key=lambda each: (each.necessity, each.requirement.years))
        is_only_preferred = most.necessity is Necessity.PREFERRED
        if not is_only_preferred and all(
            each is most or each.requirement.years_of for each in general
        ):
            most.requirement.years_of = ""
    for requirement, _ in amounts:
        requirement.name = name_years(requirement.years, requirement.years_of, language)


def _is_tool(name: str) -> bool:
    term = load_vocabulary().lookup(name)
    return term is not None and term.kind is TermKind.TOOL
