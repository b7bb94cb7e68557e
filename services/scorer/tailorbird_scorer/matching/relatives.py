"""What a resume has in place of a term that it lacks."""

from collections.abc import Collection
from functools import cache

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import Option
from tailorbird_scorer.matching.prepared_resume import Occurrence
from tailorbird_scorer.matching.proofs import MOST_LINES_TRIED, ask_model, name_to_check
from tailorbird_scorer.matching.verdict import (
    Verdict,
)


def find_relative(term: Term, pair: Pair, without: Collection[int]) -> Occurrence | None:
    """The nearest thing of the same family: RabbitMQ for Kafka, or SQL for PostgreSQL."""
    resume = pair.resume
    relatives = [
        occurrence
        for family in _usual_names(term.implies)
        for occurrence in resume.occurrences.get(family, ())
        if occurrence.line_index not in without
        if occurrence.term.name == family
        or (occurrence.term.kind is term.kind and family in _usual_names(occurrence.term.implies))
    ]
    relatives.sort(
        key=lambda at: (
            is_equivalent(at.term, term),
            at.line_index not in resume.non_bullets,
            at.words,
        ),
        reverse=True,
    )
    tried = relatives[:MOST_LINES_TRIED]
    return next(
        (
            at
            for at in tried
            if ask_model(pair, at.line_index, at.words, name_to_check(at)).is_shown
        ),
        None,
    )


def is_equivalent(offered: Term, wanted: Term) -> bool:
    """Whether it is a tool for everything that the wanted one is for."""
    purposes = set(_usual_names(offered.implies))
    return offered.kind is TermKind.TOOL and purposes.issuperset(_usual_names(wanted.implies))


@cache
def _usual_names(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(term.name for term in map(load_vocabulary().lookup, names) if term)


def nearest_credential(option: Option, pair: Pair) -> Verdict:
    """The line with one that has lapsed or is not yet earned, or else with a lower grade of it."""
    resume, term = pair.resume, option.term
    if term is None:
        return Verdict()
    for wanted in (term, *sorted(load_vocabulary().implied_by(term), key=_grade, reverse=True)):
        for at in resume.occurrences.get(wanted.name, ()):
            line = resume.lines[at.line_index]
            if at.term is not wanted or line.is_work:
                continue
            if wanted.kind is term.kind:
                return Verdict(line_index=at.line_index, words="" if wanted is term else at.words)
            if line.is_credential and analyse(at.words).stems <= option.stems:
                # Among certificates, "Forklift operator" needs no word to say that it is one.
                is_denied = ask_model(pair, at.line_index, at.words, wanted.name).is_denied
                return Verdict(line_index=at.line_index, perhaps=not is_denied)
    return Verdict()


def _grade(term: Term) -> tuple[int, str]:
    return len(load_vocabulary().implied_by(term)), term.name
