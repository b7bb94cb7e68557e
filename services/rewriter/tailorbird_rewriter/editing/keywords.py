"""A posting's keywords, in its own wording, and what kind of thing a name is."""

import re
from typing import NamedTuple

from tailorbird.v1.job_pb2 import Job, Requirement, RequirementKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import (
    Mention,
    Term,
    TermKind,
    load_vocabulary,
)
from tailorbird_common.language.words import detect_language, fold
from tailorbird_common.requirements import is_skill, name_for_reader, subject_of
from tailorbird_rewriter.editing.phrases import Phrases, read_table

CREDENTIAL_KINDS = (
    RequirementKind.REQUIREMENT_KIND_LICENCE,
    RequirementKind.REQUIREMENT_KIND_LANGUAGE,
)
CREDENTIAL_TERMS = (TermKind.LICENCE, TermKind.LANGUAGE, TermKind.DEGREE)


class Keyword(NamedTuple):
    requirement_id: str
    term: Term
    name: str


def name_of(requirement: Requirement, job: Job, language: str) -> str:
    """What a resume in this language calls it."""
    return name_for_reader(subject_of(requirement), job.language, language)


def keywords_of(job: Job, language: str) -> list[Keyword]:
    """The skills and tools that the vocabulary knows, the required ones first."""
    found: dict[Term, Keyword] = {}
    for requirement in sorted(job.requirements, key=lambda each: not each.required):
        term = load_vocabulary().lookup(subject_of(requirement))
        if term and is_skill(requirement):
            found.setdefault(
                term, Keyword(requirement.id, term, name_of(requirement, job, language))
            )
    return list(found.values())


def is_tool(name: str) -> bool:
    term = load_vocabulary().lookup(name)
    return term is not None and term.kind is TermKind.TOOL


def names_credential(name: str) -> bool:
    term = load_vocabulary().lookup(name)
    return term is not None and term.kind in CREDENTIAL_TERMS


def has_credential_word(text: str) -> bool:
    """Such as "certification" or "证书"."""
    words, folded = Phrases(detect_language(text)).words, fold(text)
    is_document = folded.endswith(tuple(words("credential_endings")))
    return is_document or any(word in folded for word in words("credentials"))


def names_term(text: str, name: str) -> bool:
    """Whether the text has the name as whole words, or another name of the same term."""
    terms = {mention.term for mention in analyse(text).terms}
    pattern = rf"(?<![a-z]){re.escape(fold(name))}(?![a-z+#])"
    return load_vocabulary().lookup(name) in terms or re.search(pattern, fold(text)) is not None


def is_field(term: Term) -> bool:
    """Whether one plain word names it, as with "sales"."""
    return term.kind is not TermKind.TOOL and term.name.isalpha() and term.name.islower()


def is_plain_word(found: Mention) -> bool:
    """Whether a tool's name is written as the everyday word that it also is: "office supplies"."""
    is_everyday = found.words.islower() and load_vocabulary().is_everyday_word(found.words)
    return is_everyday and found.term.kind is TermKind.TOOL


def is_better_name(name: str, found: Mention) -> bool:
    """Whether it names just the same tool as the line's words do, and is the more proper name."""
    better = {fold(worse): best for worse, best in read_table("wording")["better_names"].items()}
    is_respelling = name == found.term.name and _letters(name) == _letters(found.words)
    is_better = is_respelling or better.get(fold(found.words)) == name
    return is_better and found.term.kind is TermKind.TOOL


def _letters(name: str) -> str:
    return re.sub(r"[ .-]", "", fold(name))


def keywords_in(text: str, keywords: list[Keyword]) -> list[Keyword]:
    """Those that the text names or implies, which need not mean that it shows them."""
    return [each for each in keywords if each.term in analyse(text).implied_terms]
