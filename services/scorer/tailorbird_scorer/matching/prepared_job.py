"""A job, prepared once so that many resumes can be scored against it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from tailorbird.v1.job_pb2 import Job, Requirement, RequirementKind
from tailorbird_common.caching import cached_property, text_cache
from tailorbird_common.entailment.skills import needs_naming
from tailorbird_common.language.encoder import Encoder, normalize
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import (
    content_stems,
    fold,
    has_chinese,
    split_words,
)
from tailorbird_common.requirements import EMPTY_ENDING, row_name
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.copies import PostingText
from tailorbird_scorer.matching.meaning import (
    DOCUMENT_FOCUS,
    LINE_FOCUS,
    encode_titles,
    key_stems,
    read_meaning,
)

SKILL = RequirementKind.REQUIREMENT_KIND_SKILL
SOFT_SKILL = RequirementKind.REQUIREMENT_KIND_SOFT_SKILL
DEGREE = RequirementKind.REQUIREMENT_KIND_DEGREE
MAJOR = RequirementKind.REQUIREMENT_KIND_MAJOR
LICENCE = RequirementKind.REQUIREMENT_KIND_LICENCE
LANGUAGE = RequirementKind.REQUIREMENT_KIND_LANGUAGE
YEARS = RequirementKind.REQUIREMENT_KIND_YEARS
DUTY = RequirementKind.REQUIREMENT_KIND_DUTY
CONDITION = RequirementKind.REQUIREMENT_KIND_CONDITION

SHOWN_KINDS = (SKILL, SOFT_SKILL, LICENCE, LANGUAGE)
"""The kinds that are met by a line that shows them."""

# What each kind of requirement weighs in coverage, and in semantic fit.
_HARD_WEIGHTS = {SKILL: 1.0, DEGREE: 1.0, MAJOR: 1.0, LANGUAGE: 1.0, LICENCE: 2.0, YEARS: 2.0}
_SEMANTIC_WEIGHTS = {DUTY: 1.0, SKILL: 0.5, SOFT_SKILL: 0.3}
_TERM_KINDS = {DEGREE: TermKind.DEGREE, LICENCE: TermKind.LICENCE, LANGUAGE: TermKind.LANGUAGE}
_PREFERRED = 0.4
_TITLE_WEIGHT = 0.7
_NEEDS_OF_A_FULL_POSTING = 12

Stems = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Option:
    """One way to meet a need. For years in a skill, the rest describes the skill."""

    requirement: Requirement
    kind: RequirementKind.ValueType
    is_chinese: bool
    # Its row in `PreparedJob.meanings` and `PreparedJob.option_vectors`.
    row: int
    term: Term | None
    stems: frozenset[str]
    # How the posting writes it.
    wordings: frozenset[Stems]
    # What to look for in lines where the vocabulary did not find it.
    names: tuple[str, ...]
    # The posting's words for the thing, which the entailment model is asked about.
    subject: str
    # Whether no other words can show it, as with a tool.
    needs_naming: bool

    @cached_property
    def is_software(self) -> bool:
        """Whether it is a kind of program, as "inventory software" and "HRIS" are."""
        names = (self.subject, *(self.term.names if self.term else ()))
        endings = (fold(word.text) for name in names for word in split_words(name)[-1:])
        return self.kind != DUTY and any(map(cue("software").search, endings))

    @cached_property
    def phrases(self) -> dict[Stems, str]:
        """Each of `names`, under its stems."""
        return _phrases(self.names)

    @cached_property
    def english_phrases(self) -> dict[Stems, str]:
        """All that a resume with no Chinese can hold. These need no Chinese dictionary loaded."""
        return _phrases(name for name in self.names if not has_chinese(name))


@dataclass(frozen=True, eq=False)
class Need:
    """A requirement, or several of which any one will do."""

    options: tuple[Option, ...]
    name: str
    kind: RequirementKind.ValueType
    required: bool
    hard_weight: float
    semantic_weight: float

    @property
    def is_tool(self) -> bool:
        return all(option.needs_naming for option in self.options)


class PreparedJob:
    def __init__(self, job: Job, encoder: Encoder) -> None:
        self.parsed, self.encoder = job, encoder
        self.text = PostingText(job.text)
        self.conditions = [
            requirement
            for requirement in job.requirements
            if requirement.kind == CONDITION
            and not cue("age_or_sex").search(fold(requirement.quote))
        ]
        scored = [
            requirement
            for requirement in job.requirements
            if requirement.kind in _HARD_WEIGHTS or requirement.kind in _SEMANTIC_WEIGHTS
        ]
        self.needs = _group_needs(scored, job)
        # From 0 to 1. It scales how near a line must be for the model to be asked, to save time.
        self.length_factor = min(1, (len(self.needs) - 1) / _NEEDS_OF_A_FULL_POSTING)
        options = [option for need in self.needs for option in need.options]
        self.term_names = {option.term.name for option in options if option.term}
        self.needs_of_duties = {
            duty: _named_in(duty.subject, self.needs) for duty in options if duty.kind == DUTY
        }
        self.hard_weight = sum(need.hard_weight for need in self.needs)
        self.semantic_weight = sum(need.semantic_weight for need in self.needs)

        self.meanings = [read_meaning(_subject(requirement), encoder) for requirement in scored]
        # A term's meaning is that of its usual name, whose words may not be the posting's.
        self.own_words = [encoder.find_words(_subject(requirement)) for requirement in scored]
        self.option_vectors = encoder.combine(self.meanings, focus=LINE_FOCUS)
        # Repeated words count here, unlike in a resume, where repeating would game the score.
        asking = dict.fromkeys(requirement.sentence for requirement in scored)
        sentences = (read_meaning(sentence, encoder) for sentence in asking)
        words = [word for meaning in (*sentences, *self.meanings) for word in meaning]
        [text] = encoder.combine([words], focus=DOCUMENT_FOCUS)
        [title] = encode_titles([job.title], encoder)
        self.trade_vector = normalize(text + _TITLE_WEIGHT * title)


@text_cache(32, longest=50_000)
def prepare_job(job: bytes, encoder: Encoder) -> PreparedJob:
    """From a serialised Job. It is remembered, as a run and its review score it again and again."""
    return PreparedJob(Job.FromString(job), encoder)


@lru_cache(maxsize=10_000)
def wording_key(words: str) -> Stems:
    """What a search for these words also finds: "APIs" for "API", but not "k8s" for either."""
    return tuple(stem.removesuffix("s") for stem in content_stems(words))


def _subject(requirement: Requirement) -> str:
    if requirement.kind == YEARS:
        return requirement.years_of
    return (requirement.kind == DUTY and requirement.quote) or requirement.name


def _group_needs(requirements: list[Requirement], job: Job) -> list[Need]:
    wordings: dict[Term | None, set[Stems]] = defaultdict(set)
    for mention in load_vocabulary().find(job.text):
        wordings[mention.term].add(wording_key(mention.words))
    groups: dict[tuple[str, str], list[Option]] = defaultdict(list)
    for row, requirement in enumerate(requirements):
        subject = _subject(requirement)
        term = _term_of(subject, requirement)
        written = subject if requirement.kind == YEARS else requirement.quote
        option = Option(
            requirement=requirement,
            kind=requirement.kind,
            is_chinese=has_chinese(written),
            row=row,
            term=term,
            stems=key_stems(subject),
            wordings=frozenset({wording_key(written), *wordings[term]}),
            names=() if requirement.kind == DUTY else _names(subject, term),
            subject=subject,
            needs_naming=needs_naming(term),
        )
        groups[requirement.group, "" if requirement.group else requirement.id].append(option)
    return [_need(options, job.language) for options in groups.values()]


def _term_of(subject: str, requirement: Requirement) -> Term | None:
    vocabulary, kind = load_vocabulary(), requirement.kind
    names = _other_spellings(subject, requirement.sentence) if kind in (SKILL, YEARS) else ()
    if term := next(filter(None, map(vocabulary.lookup, chain([subject], names))), None):
        return term
    # A degree, a licence or a language is itself whatever words stand around its name.
    named = [at.term for at in vocabulary.find(subject) if at.term.kind is _TERM_KINDS.get(kind)]
    if kind == DEGREE and not named:
        words = (vocabulary.lookup(word.text) for word in split_words(subject))
        named = [term for term in words if term and term.kind is TermKind.DEGREE]
        named += filter(None, [vocabulary.lookup(f"university {subject}")])
    return named[0] if named else None


def _other_spellings(subject: str, sentence: str) -> Iterator[str]:
    yield (plain := EMPTY_ENDING.sub("", fold(subject)))
    yield cue("empty_opening").sub("", plain)
    # Either half of "month-end/year-end close" will do.
    if halves := re.fullmatch(r"(\S+)/(\S+) (.+)", plain):
        yield from (f"{half} {halves[3]}" for half in halves.group(1, 2))
    # "HTML 5", and "electronic health records (EHR)".
    yield subject.replace(" ", "")
    if re.search(r"\([A-Z]+s?\)$", subject):
        yield subject.partition("(")[0]
    # Beside Word and Excel, "Project" is Microsoft Project.
    if subject.istitle():
        tools = (at.term for at in load_vocabulary().find(sentence) if needs_naming(at.term))
        yield from (f"{tool.name.split()[0]} {subject}" for tool in tools)


def _named_in(duty: str, needs: list[Need]) -> list[Need]:
    terms = {mention.term for mention in load_vocabulary().find(duty)}
    shown = (need for need in needs if need.kind in SHOWN_KINDS)
    return [need for need in shown if any(option.term in terms for option in need.options)]


def _names(subject: str, term: Term | None) -> tuple[str, ...]:
    """A practice can be told in many word orders and forms, but a tool has only its names."""
    if term is None:
        return (subject,)
    if term.kind in (TermKind.SKILL, TermKind.SOFT_SKILL):
        names = dict.fromkeys((*term.names, subject))
        return tuple(name for name in names if not load_vocabulary().is_everyday_word(name))
    return ()


def _phrases(names: Iterable[str]) -> dict[Stems, str]:
    return {stems: name for name in names if (stems := tuple(content_stems(name)))}


def _need(options: list[Option], language: str) -> Need:
    first = options[0].requirement
    required = any(option.requirement.required for option in options)
    importance = 1.0 if required or first.kind == DUTY else _PREFERRED
    return Need(
        options=tuple(options),
        name=row_name([option.requirement for option in options], language),
        kind=first.kind,
        required=required,
        hard_weight=importance * _HARD_WEIGHTS.get(first.kind, 0),
        semantic_weight=importance * _SEMANTIC_WEIGHTS.get(first.kind, 0),
    )
