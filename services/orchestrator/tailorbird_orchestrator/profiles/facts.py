"""The facts of a profile: making them, and putting them in and taking them out."""

from collections.abc import Collection, Iterable

from tailorbird.v1.candidates_pb2 import FACT_KIND_ENTRY, Candidate, Fact
from tailorbird_orchestrator.store.names import digest

_ID_CHARACTERS = 10


def with_id(fact: Fact) -> Fact:
    """The same fact has the same id wherever it is told. It is also its line's id in a draft."""
    parts = (str(fact.kind), fact.position_id, fact.original, fact.text)
    fact.id = f"f{digest(*parts)[:_ID_CHARACTERS]}"
    return fact


def find(candidate: Candidate, fact_id: str) -> Fact | None:
    return next((fact for fact in candidate.facts if fact.id == fact_id), None)


def put(candidate: Candidate, fact: Fact) -> None:
    """In place of anything else that was said of the same line."""
    remove(candidate, {old.id for old in candidate.facts if are_about_same_line(old, fact)})
    candidate.facts.append(fact)


def are_about_same_line(one: Fact, other: Fact) -> bool:
    places = {(fact.kind, fact.position_id, fact.original, fact.field) for fact in (one, other)}
    has_one_place = bool(one.original or one.field) or one.kind == FACT_KIND_ENTRY
    return one.id == other.id or (has_one_place and len(places) == 1)


def remove(candidate: Candidate, fact_ids: Collection[str]) -> None:
    for fact in [fact for fact in candidate.facts if fact.id in fact_ids]:
        candidate.facts.remove(fact)


def ids_of(facts: Iterable[Fact]) -> set[str]:
    return {fact.id for fact in facts}
