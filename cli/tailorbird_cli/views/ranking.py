"""What `score` prints: one pair in full, or many in order."""

from collections.abc import Sequence

from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import SEVERITY_BLOCKING
from tailorbird.v1.orchestrator_pb2 import Ranking, ScoredPair
from tailorbird_cli.views.match import show_verdicts
from tailorbird_cli.views.scores import show_scores
from tailorbird_cli.views.screen import bar, heading, say, show_notice

_GAPS_PER_PAIR = 3
_SHARED_GAPS_SHOWN = 10


def show_ranking(
    pairs: Sequence[tuple[str, str, ScoredPair]], ranking: Ranking, jobs: Sequence[Job]
) -> None:
    if len(pairs) == 1:
        _show_in_full(*pairs[0], jobs[0])
        return
    for place in ranking.order:
        resume_name, job_name, pair = pairs[place]
        match = pair.match
        score = bar(match.score) if match.HasField("score") else "cannot be assessed"
        say(score, f"  {resume_name} for {job_name}")
        gaps = sorted(match.gaps, key=lambda gap: gap.severity != SEVERITY_BLOCKING)
        for label, is_unsure in (("missing", False), ("perhaps", True)):
            if names := [gap.name for gap in gaps if gap.perhaps == is_unsure]:
                say(f"{label}: {'; '.join(names[:_GAPS_PER_PAIR])}", indent=2, style="dim")
        for notice in match.notices:
            show_notice(notice, indent=2)
    if ranking.shared_gaps:
        heading("Shared gaps")
    for gap in ranking.shared_gaps[:_SHARED_GAPS_SHOWN]:
        unsure = f", perhaps met in {gap.perhaps}" * bool(gap.perhaps)
        say(gap.name, (f"  ({gap.pairs} of {len(pairs)}{unsure})", "dim"), indent=2)


def _show_in_full(resume_name: str, job_name: str, pair: ScoredPair, job: Job) -> None:
    match = pair.match
    say(f"{resume_name} for {job_name}", style="bold")
    for notice in match.notices:
        show_notice(notice)
    show_scores({"Score": match})
    if pair.gap_analysis.verdict:
        say(pair.gap_analysis.verdict, style="yellow")
    show_verdicts(job, match, pair.gap_analysis)
