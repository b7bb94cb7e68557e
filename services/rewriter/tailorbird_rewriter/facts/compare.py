"""Checks a resume that anyone rewrote against its original, line by line."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from heapq import nlargest

from tailorbird.v1.edit_pb2 import CheckedClaim, Claim, Finding
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section, SectionKind
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_rewriter.facts.check import check_claim, check_lookups
from tailorbird_rewriter.facts.evidence import LISTS, OVERVIEWS, heading_of, resume_evidence
from tailorbird_rewriter.facts.findings import checked_claim, finding, with_true_reasons
from tailorbird_rewriter.facts.headings import check_heading
from tailorbird_rewriter.facts.overviews import check_summary
from tailorbird_rewriter.facts.skills import check_skills, is_skills_list

# Two entries that share less than this of their words are not the same entry.
_SAME_ENTRY = 0.2
_HEADING_WEIGHT = 0.6
# Checking each line against all the others of its job would take quadratic time. The rest are
# read only for a number or a name that the nearest lack.
_MOST_LINES_READ = 20


def compare_resumes(original: Resume, rewritten: Resume, today: date) -> list[CheckedClaim]:
    """A checked claim for each new or changed line of `rewritten`, under that line's id."""
    comparison = _Comparison(original, today)
    claims = list(comparison.check_overview(rewritten.header))
    for section, entry in all_entries(rewritten):
        claims.extend(comparison.check_entry(section, entry))
    return claims


class _Comparison:
    def __init__(self, original: Resume, today: date) -> None:
        self._lines, self._today = _texts(all_lines(original)), today
        self._evidence = resume_evidence(original, today)
        self._entries = [
            entry for section, entry in all_entries(original) if section.kind not in OVERVIEWS
        ]
        self._wordings = list(map(_wording, self._entries))
        self._lists = [
            line.text
            for section, entry in all_entries(original)
            if section.kind in LISTS
            for line in [*entry.heading, *entry.body]
        ]

    def check_entry(self, section: Section, entry: Entry) -> Iterator[CheckedClaim]:
        lines = [*entry.heading, *entry.body]
        is_skills = section.kind in LISTS and not entry.period.text
        if is_skills or section.kind in OVERVIEWS or not entry.heading:
            is_summary = section.kind == SectionKind.SECTION_KIND_SUMMARY
            yield from self.check_overview(lines, is_skills=is_skills, is_summary=is_summary)
            return
        likeness = partial(_likeness, _wording(entry))
        best = max(self._wordings, key=likeness, default=None)
        if best is None or likeness(best) < _SAME_ENTRY:
            for claim in self.check_overview(lines):
                if claim.findings and claim.claim.id == entry.heading[0].id:
                    new_entry = finding("new_entry", claim.claim.rewrite)
                    yield checked_claim(claim.claim, [new_entry, *claim.findings])
                else:
                    yield claim
            return
        original = self._entries[self._wordings.index(best)]
        own = _texts([*original.heading, *original.body])
        for line in _changed(entry.heading, own):
            # The parser may have read the entry's first line of text as part of its heading.
            source = _closest(line.text, own)
            if source in _texts(original.body):
                yield self._check_line(line, original)
            else:
                whole = " | ".join(_texts(entry.heading))
                yield _checked(line, source, check_heading(original, line.text, whole))
        for line in _changed(entry.body, own):
            yield self._check_line(line, original)

    def check_overview(
        self, lines: Iterable[Line], *, is_skills: bool = False, is_summary: bool = False
    ) -> Iterator[CheckedClaim]:
        """Check lines that belong to no one job, and so may draw on the whole resume."""
        for line in _changed(lines, self._lines):
            source = _closest(line.text, self._lines)
            if is_skills and is_skills_list(line.text):
                findings = check_skills(line.text, self._lists, self._evidence, self._today)
            elif is_summary:
                findings = check_summary(line.text, self._lists, self._evidence, self._today)
            else:
                placed = next((each for each in self._evidence if each.text == source), Source(""))
                findings = check_claim(placed, line.text, self._evidence)
            yield _checked(line, source, with_true_reasons(findings, self._lines))

    def _check_line(self, line: Line, original: Entry) -> CheckedClaim:
        own = _texts([*original.heading, *original.body])
        near = set(nlargest(_MOST_LINES_READ, own, key=partial(_overlap, line.text)))
        near |= set(_texts(original.heading))
        source, heading = (
            _closest(line.text, [at for at in own if at in near]),
            heading_of(original),
        )
        others = [Source(text, heading) for text in own if text != source]
        evidence = [each for each in others if each.text in near]
        if len(evidence) < len(others) and check_lookups(Source(source), line.text, evidence):
            evidence = others
        findings = check_claim(Source(source, heading), line.text, evidence)
        if findings:
            anywhere = {each.span for each in check_lookups(Source(""), line.text, self._evidence)}
            here = {each.span for each in check_lookups(Source(source), line.text, evidence)}
            findings = [
                finding("borrowed_fact", each.span) if each.span in here - anywhere else each
                for each in findings
            ]
        return _checked(line, source, with_true_reasons(findings, self._lines))


def _checked(line: Line, source: str, findings: Sequence[Finding]) -> CheckedClaim:
    return checked_claim(Claim(id=line.id, source=source, rewrite=line.text), findings)


def _texts(lines: Iterable[Line]) -> list[str]:
    return [line.text for line in lines]


def _changed(lines: Iterable[Line], known: list[str]) -> list[Line]:
    unspaced = {"".join(text.split()) for text in known}
    return [line for line in lines if "".join(line.text.split()) not in unspaced]


def _closest(text: str, candidates: list[str]) -> str:
    best = max(candidates, key=lambda other: _overlap(text, other), default="")
    return best if _overlap(text, best) else ""


def _wording(entry: Entry) -> tuple[str, str]:
    return " ".join(_texts(entry.heading)), " ".join(_texts(entry.body))


def _likeness(one: tuple[str, str], other: tuple[str, str]) -> float:
    heading, body = map(_overlap, one, other)
    return _HEADING_WEIGHT * heading + (1 - _HEADING_WEIGHT) * body


def _overlap(one: str, other: str) -> float:
    first, second = analyse(one).stems, analyse(other).stems
    return 2 * len(first & second) / (len(first) + len(second) or 1)
