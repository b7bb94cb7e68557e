"""The fact check of one rewrite."""

from collections.abc import Sequence

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_rewriter.facts.additions import check_additions
from tailorbird_rewriter.facts.form import check_form
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.numbers import check_numbers
from tailorbird_rewriter.facts.stance import check_stance
from tailorbird_rewriter.facts.support import check_support


def check_claim(source: str, rewrite: str, evidence: Sequence[str] = ()) -> list[Finding]:
    """The objections to `rewrite`: none if `source` and `evidence` support all that it says.

    The source of a new line is "".
    """
    if rewrite.split() == source.split():
        return []
    if faults := list(check_form(source, rewrite, evidence)):
        return faults
    grounds = Grounds(source, rewrite, evidence)
    findings = [*check_numbers(grounds), *check_stance(grounds), *check_support(grounds)]
    findings += [
        each
        for each in check_additions(grounds)
        if not any(other.span in each.span for other in findings)
    ]
    return list({each.span: each for each in reversed(findings)}.values())[::-1]
