"""A closer look at a low score: which gaps are wording, which are near, and which are real."""

from collections import Counter

from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import (
    Gap,
    GapAnalysis,
    GapCategory,
    GapDiagnosis,
    GapNature,
    Match,
    Proof,
    Severity,
    Wording,
)
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.resume.walk import all_entries, entry_label
from tailorbird_scorer.matching.score import FAIR_SCORE

WORDING, NEAR = GapNature.GAP_NATURE_WORDING, GapNature.GAP_NATURE_NEAR
REAL = GapNature.GAP_NATURE_REAL

# Asked about work that is near a requirement, a candidate may or may not have done the thing.
_NEAR_GAPS_CLOSED = 0.5
_GAPS_NAMED = 3


def analyze_gaps(resume: Resume, job: Job, match: Match) -> GapAnalysis:
    if not match.HasField("score"):
        return GapAnalysis(verdict="The posting names no requirement to compare the resume with.")
    places = {
        line.id: entry_label(section, entry)
        for section, entry in all_entries(resume)
        for line in (*entry.heading, *entry.body)
    }
    quotes = {requirement.id: requirement.quote for requirement in job.requirements}
    weak_proofs = [proof for proof in match.matched if _is_weak(proof)]
    diagnoses = [
        *(_diagnose_proof(proof, quotes.get(proof.requirement_id, "")) for proof in weak_proofs),
        *(_diagnose_gap(gap, places.get(gap.nearest_line_id, "the header")) for gap in match.gaps),
    ]
    points = {
        nature: sum(gap.points_at_stake for gap in match.gaps if gap.nature == nature)
        for nature in (WORDING, NEAR)
    }
    reworded = match.score + points[WORDING] + sum(proof.points_at_stake for proof in weak_proofs)
    unsure = sum(gap.points_at_stake for gap in match.gaps if gap.perhaps and gap.nature == NEAR)
    confirmed = reworded + unsure
    reachable = confirmed + _NEAR_GAPS_CLOSED * (points[NEAR] - unsure)
    blocking = (gap for gap in match.gaps if gap.severity == Severity.SEVERITY_BLOCKING)
    must_haves = [gap.name for gap in blocking if not gap.perhaps]
    verdict = _verdict(match, must_haves, reworded, confirmed, reachable)
    return GapAnalysis(
        verdict=f"{verdict} {_tally(diagnoses)}",
        poor_fit=bool(must_haves) or reachable < FAIR_SCORE,
        diagnoses=sorted(diagnoses, key=lambda diagnosis: diagnosis.nature),
    )


def _is_weak(proof: Proof) -> bool:
    """Whether the resume names the thing, but not as well as it could."""
    is_reworded = proof.wording != Wording.WORDING_SAME
    return bool(proof.words and proof.points_at_stake) and (is_reworded or proof.only_listed)


def _diagnose_proof(proof: Proof, quote: str) -> GapDiagnosis:
    if proof.wording == Wording.WORDING_SAME:
        explanation = "It is only listed; a line about using it would count for more."
    else:
        explanation = f'The resume says "{proof.words}" where the posting says "{quote}".'
    return GapDiagnosis(
        requirement_id=proof.requirement_id,
        name=proof.name,
        nature=WORDING,
        line_id=proof.line_id,
        explanation=explanation,
    )


def _diagnose_gap(gap: Gap, place: str) -> GapDiagnosis:
    if gap.category == GapCategory.GAP_CATEGORY_ACHIEVEMENT:
        explanation = "Few lines say how much or how many; add the figures that you know."
    elif gap.shown_instead:
        explanation = f"The nearest that the resume shows is {gap.shown_instead}."
    elif gap.nature == WORDING:
        explanation = f"A line under {place} seems to show it without naming it."
    elif gap.nature == NEAR:
        explanation = f"A line under {place} is the nearest found; if you have this too, say so."
    else:
        explanation = "No line was found that shows it; if you have it, say so."
    return GapDiagnosis(
        requirement_id=gap.requirement_id,
        name=gap.name,
        nature=gap.nature,
        line_id=gap.nearest_line_id,
        explanation=explanation,
    )


def _verdict(
    match: Match, must_haves: list[str], reworded: float, confirmed: float, reachable: float
) -> str:
    if must_haves:
        return f"This job is a poor fit unless you have {'; '.join(must_haves)}, which it requires."
    if reachable < FAIR_SCORE:
        missing = [gap.name for gap in match.gaps if gap.nature == REAL][:_GAPS_NAMED]
        lacks = f" The largest gaps: {'; '.join(missing).rstrip('.。')}." if missing else ""
        return f"This job is a poor fit: rewording alone would reach about {reworded:.0f}.{lacks}"
    if confirmed < FAIR_SCORE:
        return "This job may be a stretch: it fits only if you have some of what was not found."
    if reworded < FAIR_SCORE:
        return f"This job may well fit: a yes to each perhaps could bring it to {confirmed:.0f}."
    return f"This job is within reach: better wording could bring the score to {reworded:.0f}."


def _tally(diagnoses: list[GapDiagnosis]) -> str:
    counts = Counter(diagnosis.nature for diagnosis in diagnoses)
    return (
        f"Gaps of wording: {counts[WORDING]}; near your experience: {counts[NEAR]}; "
        f"not found: {counts[REAL]}."
    )
