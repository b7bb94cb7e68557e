"""Finds the skills, licences and languages that a clause asks for."""

import re
from collections.abc import Iterator, Sequence

from tailorbird.v1 import job_pb2
from tailorbird_common.language.vocabulary import Mention, Term, TermKind, load_vocabulary
from tailorbird_common.language.words import Span, has_chinese
from tailorbird_scorer.posting.chinese_skills import find_chinese_skills
from tailorbird_scorer.posting.education import find_licences
from tailorbird_scorer.posting.finding import Finding, overlaps
from tailorbird_scorer.posting.outline import ASKING, Clause, Purpose

_KINDS = {
    TermKind.SKILL: job_pb2.REQUIREMENT_KIND_SKILL,
    TermKind.TOOL: job_pb2.REQUIREMENT_KIND_SKILL,
    TermKind.MAJOR: job_pb2.REQUIREMENT_KIND_SKILL,
    TermKind.SOFT_SKILL: job_pb2.REQUIREMENT_KIND_SOFT_SKILL,
    TermKind.LICENCE: job_pb2.REQUIREMENT_KIND_LICENCE,
    TermKind.LANGUAGE: job_pb2.REQUIREMENT_KIND_LANGUAGE,
    TermKind.DEGREE: job_pb2.REQUIREMENT_KIND_DEGREE,
}
_END_OF_COLLEAGUES = re.compile(r"\b(?:to|on|in|for|using)\b|$")


def kind_of(term: Term) -> job_pb2.RequirementKind.ValueType:
    return _KINDS[term.kind]


def find_skills(clause: Clause, language: str) -> list[Finding]:
    mentions = load_vocabulary().find(clause.text)
    found = [
        Finding(kind_of(mention.term), mention.term.name_in(language), mention.start, mention.end)
        for mention in mentions
        if _is_asked_for(clause, mention)
    ]
    if clause.purpose in ASKING:
        found += [new for new in find_licences(clause.text) if not overlaps(new, mentions)]
        found += [
            Finding(job_pb2.REQUIREMENT_KIND_SKILL, *span)
            for span in _unlisted(clause, mentions)
            if not overlaps(span, found)
        ]
    return found


def _unlisted(clause: Clause, mentions: Sequence[Mention]) -> Iterator[Span]:
    if has_chinese(clause.text):
        yield from find_chinese_skills(clause.text)


def _is_asked_for(clause: Clause, mention: Mention) -> bool:
    kind = mention.term.kind
    if kind is TermKind.TOOL:
        return True
    if clause.purpose in ASKING:
        return kind is not TermKind.SKILL or not _names_people(clause, mention)
    if clause.purpose is Purpose.COMPANY or kind is TermKind.MAJOR:
        return False
    return not _names_people(clause, mention)


def _names_people(clause: Clause, mention: Mention) -> bool:
    """As "finance" does in "the finance team" and in "work closely with finance"."""
    if any(0 <= cue.start - mention.end <= 1 for cue in clause.cues.of("about", "people")):
        return clause.purpose not in ASKING
    for cue in clause.cues.of("about", "colleagues"):
        end = _END_OF_COLLEAGUES.search(clause.text, cue.end)
        if end and cue.end <= mention.start < end.start():
            return True
    return False
