"""Turns a posting's text into a Job, in code alone."""

import re
from collections.abc import Iterator, Sequence

from tailorbird.v1 import job_pb2
from tailorbird.v1.job_pb2 import Job, Requirement
from tailorbird.v1.progress_pb2 import MAKER_CODE
from tailorbird_common.language.words import detect_language, split_words, trim
from tailorbird_scorer.posting.education import find_education
from tailorbird_scorer.posting.finding import Finding, is_vague
from tailorbird_scorer.posting.header import Header, read_header
from tailorbird_scorer.posting.merging import Candidate, merge
from tailorbird_scorer.posting.mistakes import check_is_posting
from tailorbird_scorer.posting.necessity import (
    Necessity,
    group_alternatives,
    judge_necessity,
    takes_equivalent,
)
from tailorbird_scorer.posting.outline import ASKING, IGNORED, Clause, Purpose, outline
from tailorbird_scorer.posting.pieces import tidy
from tailorbird_scorer.posting.skills import find_skills
from tailorbird_scorer.posting.years import find_years

_PHRASE_BREAK = re.compile(r"[;，；。(（)）]|,(?!\d)|$")
_END_PUNCTUATION = " .,;:。，；：!！"
_FEWEST_WORDS_IN_A_DUTY = 2
_LONGEST_PHRASE = 120


def analyze_posting(name: str, text: str) -> Job:
    """`name` is what an error calls the posting."""
    text = tidy(text)
    check_is_posting(name, text)
    language, header = detect_language(text), read_header(text)
    candidates = [
        candidate
        for number, clause in enumerate(read_clauses(text, header))
        for candidate in _read_clause(clause, str(number), language)
    ]
    return Job(
        language=language,
        title=header.title,
        company=header.company,
        level=header.level,
        requirements=merge(candidates, language),
        text=text,
        maker=MAKER_CODE,
    )


def read_clauses(text: str, header: Header) -> list[Clause]:
    """The clauses that may ask for something: no perks, no boilerplate, and not the header."""
    first, _, rest = text.partition("\n")
    if header.title and rest and first.strip(" \t#*").startswith(header.title):
        text = rest
    return [clause for clause in outline(text) if clause.purpose not in IGNORED]


def _read_clause(clause: Clause, place: str, language: str) -> Iterator[Candidate]:
    findings = _find_all(clause, language)
    for number, group in enumerate(group_alternatives(clause, findings)):
        or_equivalent = takes_equivalent(clause, group)
        for finding in group:
            requirement = Requirement(
                name=finding.name,
                quote=clause.text[finding.start : finding.end],
                kind=finding.kind,
                group=f"{place}.{number}" if len(group) > 1 else "",
                or_equivalent=or_equivalent,
                years=finding.years,
                years_of=finding.years_of,
                sentence=clause.text,
            )
            yield Candidate(requirement, _necessity(clause, finding))


def _necessity(clause: Clause, finding: Finding) -> Necessity:
    if finding.kind == job_pb2.REQUIREMENT_KIND_DUTY and clause.purpose is Purpose.DUTIES:
        return Necessity.REQUIRED
    necessity = judge_necessity(clause, finding)
    if finding.kind == job_pb2.REQUIREMENT_KIND_CONDITION and necessity is Necessity.MENTIONED:
        return Necessity.REQUIRED
    return necessity


def _find_all(clause: Clause, language: str) -> list[Finding]:
    found = find_skills(clause, language)
    if clause.purpose is Purpose.COMPANY:
        return found
    if clause.purpose is not Purpose.DUTIES:
        found = find_education(clause, found, language)
        found += find_years(clause, found)
    found += _find_conditions(clause)
    found.sort(key=lambda finding: finding.start)
    return [*_find_duty(clause, found), *found]


def _find_conditions(clause: Clause) -> Iterator[Finding]:
    for cue in clause.cues.of("condition"):
        start, end = _phrase_around(clause.text, cue.start, cue.end)
        if not any(start <= other.start < end for other in clause.cues.of("about", "invitation")):
            yield Finding(job_pb2.REQUIREMENT_KIND_CONDITION, cue.name, start, end)


def _phrase_around(text: str, start: int, end: int) -> tuple[int, int]:
    breaks = list(_PHRASE_BREAK.finditer(text))
    opens = max((match.end() for match in breaks if match.end() <= start), default=0)
    closes = min(match.start() for match in breaks if match.start() >= end)
    if closes - opens > _LONGEST_PHRASE:
        return start, end
    return trim(text, opens, closes, _END_PUNCTUATION)[1:]


def _find_duty(clause: Clause, found: Sequence[Finding]) -> Iterator[Finding]:
    """A listed duty, or an ask with nothing to name in it: "Experience running a busy pass"."""
    if clause.cues.has("about", "personal") or clause.text.endswith((":", "：", "?")):
        return
    if clause.purpose is Purpose.DUTIES:
        is_duty = True
    else:
        is_asked = clause.section in ASKING or clause.cues.has("necessity")
        is_duty = is_asked and not found and clause.cues.has("sentence", "deed")
    duty = trim(clause.text, 0, len(clause.text), _END_PUNCTUATION)
    if (
        is_duty
        and len(split_words(duty.text)) >= _FEWEST_WORDS_IN_A_DUTY
        and not is_vague(duty.text)
    ):
        yield Finding(job_pb2.REQUIREMENT_KIND_DUTY, *duty)
