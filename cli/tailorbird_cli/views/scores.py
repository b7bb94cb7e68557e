"""A score, where it comes from, and what is missing."""

from collections.abc import Sequence

from tailorbird.v1 import match_pb2
from tailorbird.v1.match_pb2 import Gap, GapAnalysis, Match
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.screen import bar, heading, say, say_item

_SEVERITY_STYLES = {match_pb2.SEVERITY_BLOCKING: "bold red", match_pb2.SEVERITY_HIGH: "red"}
_LABEL_WIDTH = 8
_GAPS_IN_FULL = 8


def show_scores(matches: dict[str, Match]) -> None:
    """One bar for each, under any must-have that the last of them misses."""
    *_, last = matches.values()
    say()
    if missing := [gap.name for gap in last.gaps if gap.severity == match_pb2.SEVERITY_BLOCKING]:
        say(f"A must-have is missing: {', '.join(missing)}", style="bold red")
    if not last.HasField("score"):
        say("This posting cannot be assessed, so there is no score.", style="yellow")
        return
    for label, match in matches.items():
        say(
            (label.ljust(_LABEL_WIDTH), "bold"),
            bar(match.score, "green" if match is last else "cyan"),
        )
    parts = []
    for field, _ in last.breakdown.ListFields():
        values = dict.fromkeys(f"{getattr(m.breakdown, field.name):.0f}" for m in matches.values())
        parts.append(f"{field.name.replace('_', ' ')} {' → '.join(values)}")
    say(", ".join(parts), indent=_LABEL_WIDTH, style="dim")


def show_gaps(title: str, gaps: Sequence[Gap], analysis: GapAnalysis) -> None:
    explanations = {one.name: one.explanation for one in analysis.diagnoses}
    if gaps:
        heading(title)
    for gap in gaps[:_GAPS_IN_FULL]:
        kind = f"{enum_word(gap, 'category').replace('_', ' ')}, {enum_word(gap, 'severity')}"
        name = (gap.name, _SEVERITY_STYLES.get(gap.severity, ""))
        say_item((f"{gap.points_at_stake:+6.1f}  ", "cyan"), name, (f"  ({kind})", "dim"))
        if explanation := explanations.get(gap.name):
            say(explanation, indent=_LABEL_WIDTH, style="dim")
    if rest := gaps[_GAPS_IN_FULL:]:
        say(f"Also: {'; '.join(gap.name for gap in rest)}", indent=_LABEL_WIDTH, style="dim")
