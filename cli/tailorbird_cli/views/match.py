"""What is met, what perhaps is, and what is missing. Duties follow the requirements in each."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from tailorbird.v1 import match_pb2
from tailorbird.v1.job_pb2 import Job, RequirementKind
from tailorbird.v1.match_pb2 import Gap, GapAnalysis, Match, Proof
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.screen import Part, heading, say, say_item

Verdict = TypeVar("Verdict", Proof, Gap)

_SEVERITY_STYLES = {match_pb2.SEVERITY_BLOCKING: "bold red", match_pb2.SEVERITY_HIGH: "red"}
_INDENT = 8
_GAPS_IN_FULL = 8


def show_verdicts(job: Job, match: Match, analysis: GapAnalysis, run_id: str = "") -> None:
    """A run's rows have their ids, by which they are settled and corrected."""
    for proofs in _requirements_then_duties("Met", match.matched, job):
        for proof in proofs:
            said = "  (you said so)" * proof.confirmed
            evidence = (f"{said}  {proof.evidence}", "dim")
            say((proof.name, "green"), _id(proof, run_id), evidence, indent=2)
    if match.matched and run_id:
        say(f"Is a proof wrong? tailorbird runs settle {run_id} --no ID", style="dim")
    unsure = [gap for gap in match.gaps if gap.perhaps]
    for gaps in _requirements_then_duties("Perhaps", unsure, job):
        for gap in gaps:
            show_perhaps(gap, run_id)
    if unsure and run_id:
        say(f"Does the line show it? tailorbird runs settle {run_id} --yes ID --no ID", style="dim")
    missing = [gap for gap in match.gaps if not gap.perhaps]
    explanations = {one.name: one.explanation for one in analysis.diagnoses}
    for gaps in _requirements_then_duties(
        "Still not found" if run_id else "Not found", missing, job
    ):
        for gap in gaps[:_GAPS_IN_FULL]:
            _show_gap(gap, run_id, _SEVERITY_STYLES.get(gap.severity, ""))
            if why := "You said no." if gap.denied else explanations.get(gap.name):
                say(why, indent=_INDENT, style="dim")
        if rest := gaps[_GAPS_IN_FULL:]:
            say(f"Also: {'; '.join(gap.name for gap in rest)}", indent=_INDENT, style="dim")


def show_perhaps(gap: Gap, run_id: str = "") -> None:
    _show_gap(gap, run_id, "yellow")
    say(("Nearest line: ", "dim"), gap.nearest_line, indent=_INDENT)
    if gap.earlier_no:
        say(("Earlier, you said no to: ", "dim"), gap.earlier_no, indent=_INDENT)


def _show_gap(gap: Gap, run_id: str, style: str) -> None:
    kind = f"{enum_word(gap, 'category').replace('_', ' ')}, {enum_word(gap, 'severity')}"
    points = (f"{gap.points_at_stake:+6.1f}  ", "cyan")
    say_item(points, (gap.name, style), _id(gap, run_id), (f"  ({kind})", "dim"))


def _id(verdict: Proof | Gap, run_id: str) -> Part:
    return (f"  {verdict.requirement_id}", "cyan") if run_id and verdict.requirement_id else ""


def _requirements_then_duties(
    title: str, verdicts: Sequence[Verdict], job: Job
) -> Iterator[list[Verdict]]:
    """Prints the heading of each of the two groups, and then yields the group."""
    duty = RequirementKind.REQUIREMENT_KIND_DUTY
    duty_ids = {one.id for one in job.requirements if one.kind == duty}
    for label, are_duties in ((title, False), (f"{title}: duties", True)):
        if some := [one for one in verdicts if (one.requirement_id in duty_ids) == are_duties]:
            heading(label)
            yield some
