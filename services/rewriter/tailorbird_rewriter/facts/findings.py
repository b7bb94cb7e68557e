"""The kinds of objection, how each is put to the user, and the verdict that they come to."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from tailorbird.v1.edit_pb2 import CheckedClaim, Claim, Finding, Verdict
from tailorbird_common.language.analysis import Analysis
from tailorbird_common.language.words import Span, fold, has_chinese

_REFUSALS = {
    "new_number": "“{}” is not in the source and does not follow from it.",
    "new_skill": "The source does not show “{}”.",
    "denied_skill": "You have said No to “{}”.",
    "new_name": "The source does not name “{}”.",
    "new_credential": "The source shows no such qualification as “{}”.",
    "changed_language": "“{}” is not in the source's language.",
    "too_long": "The line that begins “{}” is too long to check.",
    "placeholder": "“{}” is a blank that was never filled in.",
    "remark": "“{}” speaks to the reader, and is no part of a resume.",
    "changed_heading": "Titles, employers, dates and degrees stay as written, and “{}” is new.",
    "new_entry": "The original has no entry like “{}”.",
    "borrowed_fact": "In the original, “{}” belongs to another entry.",
}
_DOUBTS = {
    "new_claim": "The source does not seem to say “{}”.",
    "new_words": "The resume does not use “{}”.",
    "dropped_limit": "The resume lists “{}”, but not as held now and in full.",
    "other_sense": "The source has “{}”, but may not support what is said of it here.",
    "new_outcome": "The source does not seem to credit this work with “{}”.",
    "changed_fact": "The source seems to say something other than “{}”.",
    "raised_ownership": "“{}” seems to claim a greater part than the source does.",
    "raised_scope": "“{}” seems to claim more than the source does.",
    "raised_status": "The source does not seem to say that “{}” really happened.",
    "moved_number": "The source seems to say “{}” of something else.",
    "dropped_hedge": "The source is less sure of “{}”.",
    "dropped_qualifier": "The original has “{}”, and without it the rewrite may claim more.",
    "moved_line": "The resume has “{}” elsewhere, and does not say that it was in this job.",
    "not_in_posting": "The posting does not seem to say “{}”.",
    "echoed_posting": "“{}” claims what the posting asks for, and only the resume can show that.",
    "translated": "“{}” is in another language than its source, so it cannot be checked.",
    "read_whole": "Read the whole line before you accept it, as a false part may be unmarked.",
    "model_objection": "The model found no support for “{}”.",
}

# The kinds that say that words are missing, and the kind for each where the resume has them.
_IF_PRESENT = {"new_claim": "other_sense"} | dict.fromkeys(
    ("new_number", "new_skill", "new_name", "new_credential"), "borrowed_fact"
)


def finding(kind: str, span: str) -> Finding:
    return Finding(kind=kind, span=span, message=(_REFUSALS | _DOUBTS)[kind].format(span))


def is_refusal(found: Finding) -> bool:
    return found.kind in _REFUSALS


def add_findings(findings: list[Finding], more: Iterable[Finding]) -> None:
    """Add each refusal, and each doubt about words that are not marked yet."""
    for new in more:
        is_marked = any(old.span in new.span or new.span in old.span for old in findings)
        if not is_marked or (is_refusal(new) and new not in findings):
            findings.append(new)


def with_true_reasons(findings: Iterable[Finding], resume: Iterable[str]) -> list[Finding]:
    """The same verdict, but no reason says that the resume lacks words that it has."""
    whole = fold(" | ".join(resume))

    def is_present(span: str) -> bool:
        pattern = rf"(?<![a-z\d])(?<!\d[.,]){re.escape(fold(span))}(?![a-z\d]|[.,]\d)"
        # Chinese has no spaces, so only a Latin letter or a digit needs a boundary.
        return bool(re.search(pattern, whole)) or (has_chinese(span) and fold(span) in whole)

    return [
        finding(_IF_PRESENT[at.kind], at.span)
        if at.kind in _IF_PRESENT and is_present(at.span)
        else at
        for at in findings
    ]


def stretches(line: Analysis, is_wanted: Callable[[Span], bool]) -> Iterator[str]:
    """The text of each unbroken run of such words, for a finding to quote."""
    for words in (list(run) for wanted, run in groupby(line.words, is_wanted) if wanted):
        yield line.text[words[0].start : words[-1].end]


def verdict_of(findings: Sequence[Finding]) -> Verdict.ValueType:
    if any(map(is_refusal, findings)):
        return Verdict.VERDICT_REFUSED
    return Verdict.VERDICT_DOUBTFUL if findings else Verdict.VERDICT_SUPPORTED


def checked_claim(claim: Claim, findings: Sequence[Finding]) -> CheckedClaim:
    verdict = verdict_of(findings)
    return CheckedClaim(claim=claim, supported=not findings, findings=findings, verdict=verdict)
