"""How well a resume fits a job, and why. README.md gives the method."""

from datetime import date

from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import Judgements, Match
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.settings import Settings
from tailorbird_scorer.matching.matcher import Matcher

__all__ = ["Matcher", "score_match"]


def score_match(
    resume: Resume,
    job: Job,
    today: date,
    judgements: Judgements | None = None,
    settings: Settings | None = None,
) -> Match:
    """Score one pair. For many, use a Matcher, which prepares each document once."""
    matcher = Matcher(settings or Settings(), today)
    return matcher.score(matcher.read_resume(resume), matcher.read_job(job), judgements)
