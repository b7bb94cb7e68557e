"""The terms that a posting asks for, in its own wording, and the lines that show them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird.v1.resume_pb2 import Line
from tailorbird_common.language.vocabulary import (
    Mention,
    Term,
    TermKind,
    comparable,
    load_vocabulary,
)
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.editing.workbench import Workbench

_LETTERS_IN_A_ROOT = 4


class Wanted(NamedTuple):
    """`wording` is the posting's own, and may be a verb; `name` can stand in a list."""

    requirement_id: str
    term: Term
    wording: str
    name: str


class Showing(NamedTuple):
    entry_id: str
    line: Line
    mention: Mention


@lru_cache(maxsize=2_000)
def mentions(text: str) -> tuple[Mention, ...]:
    return tuple(load_vocabulary().find(text))


def wanted_terms(bench: Workbench) -> list[Wanted]:
    """The skills and tools that the vocabulary knows, the required ones first."""
    found: dict[Term, Wanted] = {}
    for requirement in sorted(bench.requirements.values(), key=lambda each: not each.required):
        term = load_vocabulary().lookup(requirement.name)
        if term and requirement.kind == RequirementKind.REQUIREMENT_KIND_SKILL:
            wording = _wording(term, requirement.quote, bench.language)
            name = wording if term.kind is TermKind.TOOL else bench.name_of(requirement.id)
            found.setdefault(term, Wanted(requirement.id, term, wording, name))
    return list(found.values())


@lru_cache(maxsize=2_000)
def _wording(term: Term, quote: str, language: str) -> str:
    # The vocabulary's spelling, since a posting may be all in lower case or capitals.
    names = term.names_in(language)
    usable = (
        name
        for name in term.names
        if name in names or (name.isascii() and (term.kind is TermKind.TOOL or name.isupper()))
    )
    same = (name for name in usable if comparable(name) == comparable(quote))
    return next(same, term.name_in(language))


def is_tool(name: str) -> bool:
    term = load_vocabulary().lookup(name)
    return term is not None and term.kind is TermKind.TOOL


def shows(mention: Mention, term: Term) -> bool:
    return mention.term == term or term in load_vocabulary().implied_by(mention.term)


def showings(bench: Workbench, term: Term) -> Iterator[Showing]:
    """Where the candidate's experience names the term, or something that implies it."""
    groups = tuple(bench.phrases.words("groups"))
    for entry, line in bench.lines(EXPERIENCE):
        for mention in mentions(line.text):
            if shows(mention, term) and not line.text[mention.end :].lstrip().startswith(groups):
                yield Showing(entry.id, line, mention)


def proven_terms(bench: Workbench) -> list[Wanted]:
    """The wanted terms that the experience shows well enough to be claimed as skills."""
    return [wanted for wanted in wanted_terms(bench) if _is_proven(bench, wanted.term)]


def _is_proven(bench: Workbench, term: Term) -> bool:
    shown = [each for each in showings(bench, term) if each.line.id in bench.original_text]
    # One passing word, as in "sales dashboards", does not make a skill of a whole field.
    is_field = term.kind is not TermKind.TOOL and term.name.isalpha() and term.name.islower()
    # And "accounting" is no news from an accountant.
    if is_field and term.name[:_LETTERS_IN_A_ROOT] in bench.career.title.lower():
        return False
    has_tool = any(each.mention.term.kind is TermKind.TOOL for each in shown)
    opens_line = any(each.mention.start == 0 and each.mention.term == term for each in shown)
    lines_needed = 2 if is_field and not (has_tool or opens_line) else 1
    return len({each.line.id for each in shown}) >= lines_needed


def wanted_in(text: str, wanted: list[Wanted]) -> list[Wanted]:
    """Those that the text names or implies."""
    return [each for each in wanted if any(shows(found, each.term) for found in mentions(text))]
