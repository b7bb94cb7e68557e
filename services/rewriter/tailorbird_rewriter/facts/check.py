"""Code checks what can be looked up or counted, and the entailment model judges the rest."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Finding, Verdict
from tailorbird_common.entailment.model import judge
from tailorbird_common.entailment.pairs import Pair, Source
from tailorbird_common.language.analysis import analyse
from tailorbird_rewriter.facts.causes import check_causes
from tailorbird_rewriter.facts.clauses import check_clauses
from tailorbird_rewriter.facts.doubts import find_doubts
from tailorbird_rewriter.facts.findings import add_findings, finding, verdict_of
from tailorbird_rewriter.facts.form import check_form
from tailorbird_rewriter.facts.levels import check_levels
from tailorbird_rewriter.facts.names import check_names
from tailorbird_rewriter.facts.numbers import check_numbers
from tailorbird_rewriter.facts.premises import pairs_for
from tailorbird_rewriter.facts.probes import check_credit, lost_opening

FormCheck = Callable[[str, str, Sequence[str]], Iterable[Finding]]


class Rewrite(NamedTuple):
    """The source of a new line has no text."""

    source: Source
    text: str
    evidence: Sequence[Source] = ()


def check_claim(source: Source, text: str, evidence: Sequence[Source] = ()) -> list[Finding]:
    """The objections to `text`: none if `source` and `evidence` support all that it says."""
    return check_claims([Rewrite(source, text, evidence)])[0]


def check_claims(rewrites: Sequence[Rewrite], form: FormCheck = check_form) -> list[list[Finding]]:
    found = [check_lookups(*rewrite, form) for rewrite in rewrites]
    asked = [
        (findings, rewrite.source.text, pair)
        for rewrite, findings in zip(rewrites, found, strict=True)
        if verdict_of(findings) != Verdict.VERDICT_REFUSED
        and not _is_unchanged(rewrite.source, rewrite.text)
        for pair in pairs_for(*rewrite)
    ]
    judgements = judge([pair for *_, pair in asked])
    for (findings, original, pair), judgement in zip(asked, judgements, strict=True):
        add_findings(findings, _with_cause(list(find_doubts(pair, judgement)), original, pair))
    for (source, text, evidence), findings in zip(rewrites, found, strict=True):
        if not findings:
            findings += check_levels(text, [each.text for each in (*evidence, source)])
        if not findings and not _is_unchanged(source, text):
            findings += check_clauses(source, text, evidence)
            if not findings:
                findings += check_causes(source, text, evidence)
            if source.text and not findings:
                findings += check_credit(source.text, text)
    return found


def check_lookups(
    source: Source, text: str, evidence: Sequence[Source] = (), form: FormCheck = check_form
) -> list[Finding]:
    """The objections that need no model. They are enough only for an edit that writes no prose."""
    if _is_unchanged(source, text):
        return []
    texts = list(dict.fromkeys(part for each in (source, *evidence) for part in each if part))
    if findings := list(form(source.text, text, texts)):
        return findings
    line, known = analyse(text), list(map(analyse, texts))
    findings = [*check_numbers(line, known), *check_names(line, known)]
    return list({each.message: each for each in findings}.values())


def _with_cause(doubts: list[Finding], source: str, pair: Pair) -> list[Finding]:
    """The model can blame only words that are there. The fault may be in words that are gone."""
    if doubts and (lost := lost_opening(source, pair.claim)):
        restored = pair._replace(claim=lost + " " * lost.isascii() + pair.claim)
        if not any(find_doubts(restored, judge([restored])[0])):
            return [finding("dropped_qualifier", lost)]
    return doubts


def _is_unchanged(source: Source, text: str) -> bool:
    return text.rstrip(" .。;；").split() == source.text.rstrip(" .。;；").split()
