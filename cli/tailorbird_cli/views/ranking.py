"""What `score` prints: one pair in full, or many in order."""

from collections.abc import Sequence

from tailorbird.v1.match_pb2 import SEVERITY_BLOCKING
from tailorbird.v1.orchestrator_pb2 import Ranking, ScoredPair
from tailorbird_cli.views.report import show_notice
from tailorbird_cli.views.scores import show_gaps, show_scores
from tailorbird_cli.views.screen import bar, heading, say

_GAPS_PER_PAIR = 3
_SHARED_GAPS_SHOWN = 10


def show_ranking(pairs: Sequence[tuple[str, str, ScoredPair]], ranking: Ranking) -> None:
    if len(pairs) == 1:
        _show_in_full(*pairs[0])
        return
    for place in ranking.order:
        resume_name, job_name, pair = pairs[place]
        match = pair.match
        score = bar(match.score) if match.HasField("score") else "cannot be assessed"
        say(score, f"  {resume_name} for {job_name}")
        gaps = sorted(match.gaps, key=lambda gap: gap.severity != SEVERITY_BLOCKING)
        if gaps:
            say(
                "missing: " + "; ".join(g.name for g in gaps[:_GAPS_PER_PAIR]),
                indent=2,
                style="dim",
            )
        for notice in match.notices:
            show_notice(notice, indent=2)
    if ranking.shared_gaps:
        heading("Shared gaps")
    for gap in ranking.shared_gaps[:_SHARED_GAPS_SHOWN]:
        say(gap.name, (f"  ({gap.pairs} of {len(pairs)})", "dim"), indent=2)


def _show_in_full(resume_name: str, job_name: str, pair: ScoredPair) -> None:
    match = pair.match
    say(f"{resume_name} for {job_name}", style="bold")
    for notice in match.notices:
        show_notice(notice)
    show_scores({"Score": match})
    if pair.gap_analysis.verdict:
        say(pair.gap_analysis.verdict, style="yellow")
    if match.matched:
        heading("Met")
    for proof in match.matched:
        say((proof.name, "green"), (f"  {proof.evidence}", "dim"), indent=2)
    show_gaps("Missing", match.gaps, pair.gap_analysis)
