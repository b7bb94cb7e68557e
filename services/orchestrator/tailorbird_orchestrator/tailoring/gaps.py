"""The gap analysis that a low score gets."""

from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import GapAnalysis, Match
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.scorer_pb2 import AnalyzeGapsRequest
from tailorbird_orchestrator.workers import Listener, Workers

_LOW_BELOW = 60


def is_low(match: Match) -> bool:
    return match.HasField("score") and match.score < _LOW_BELOW


async def analyze_gaps(
    workers: Workers, resume: Resume, job: Job, match: Match, listener: Listener
) -> GapAnalysis:
    request = AnalyzeGapsRequest(resume=resume, job=job, match=match)
    return (await workers.follow(workers.scorer.AnalyzeGaps, request, listener)).result
