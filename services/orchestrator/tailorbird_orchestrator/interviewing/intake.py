"""Gathering what an interview is about."""

import asyncio
from datetime import date
from itertools import compress

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.interview_pb2 import Briefing, Interview, Profile, ProfileReview
from tailorbird.v1.interviewer_pb2 import ReviewProfileRequest
from tailorbird.v1.interviews_pb2 import Intake
from tailorbird.v1.orchestrator_pb2 import ReadJobRequest, ReadResumeRequest
from tailorbird.v1.run_pb2 import Run
from tailorbird.v1.scorer_pb2 import ScoreMatchesRequest
from tailorbird_common.language.words import detect_language
from tailorbird_common.resume.edits import apply_edits
from tailorbird_orchestrator import assessments
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.profiles.identity import THE_USER, Identity, full_name, identify
from tailorbird_orchestrator.runs.lifecycle import Lifecycle, demand_success
from tailorbird_orchestrator.store import documents, interviews
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.workers import Workers

_LANGUAGES = ("en", "zh")
_MAX_PROFILE_BYTES = 20_000


async def read_intake(
    backend: Backend, runs: Lifecycle, caller: Caller, intake: Intake, *, use_model: bool
) -> tuple[Interview, Briefing, Identity]:
    """Files are read before anything is stored, so a bad one leaves no interview behind."""
    _check(intake.profile, intake.language)
    has_files = intake.HasField("resume") or intake.HasField("job")
    sources = sum(map(bool, (intake.run_id, intake.interview_id, has_files)))
    if sources > 1:
        message = "Give only one of a run, an earlier interview, or a resume and a posting."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    if not (sources or intake.profile.role.strip()):
        message = "Say what the interview is for: a run, a resume and a posting, or a role."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    if intake.interview_id:
        run_id, briefing, identity = await backend.database.read(
            _read_earlier, caller, intake.interview_id
        )
        interview = Interview()
        profile = intake.profile if intake.profile.ByteSize() else briefing.profile
        intake = Intake(profile=profile, language=intake.language or briefing.language)
        if run_id:
            interview, briefing, _ = _from_run(await runs.get(caller, run_id))
    elif intake.run_id:
        interview, briefing, identity = _from_run(await runs.get(caller, intake.run_id))
    else:
        interview, briefing, identity = await _read_files(
            backend, caller, intake, use_model=use_model
        )
    briefing.profile.CopyFrom(intake.profile)
    role = intake.profile.role
    interview.language = briefing.language = (
        intake.language
        or briefing.job.language
        or (detect_language(role) if role else briefing.resume.language)
    )
    interview.candidate, interview.company = full_name(briefing.resume), briefing.job.company
    return interview, briefing, identity


async def brief_for_sheet(
    backend: Backend, runs: Lifecycle, caller: Caller, intake: Intake
) -> Briefing:
    _, briefing, _ = await read_intake(backend, runs, caller, intake, use_model=False)
    if not briefing.HasField("resume"):
        raise TailorbirdError(Reason.BAD_REQUEST, "A preparation sheet needs a resume or a run.")
    await complete_briefing(backend.workers, briefing)
    return briefing


async def complete_briefing(workers: Workers, briefing: Briefing) -> None:
    """Add the resume's match with the job, and the profile that is read from the role."""
    if briefing.HasField("resume") and briefing.HasField("job") and not briefing.HasField("match"):
        scoring = ScoreMatchesRequest(
            resumes=[briefing.resume], jobs=[briefing.job], today=date.today().isoformat()
        )
        [scored] = await workers.collect(workers.scorer.ScoreMatches, scoring)
        briefing.match.CopyFrom(scored.match)
    if briefing.profile.role:
        review = await review_profile(workers, briefing.profile, briefing.language)
        briefing.profile.CopyFrom(review.profile)


async def review_profile(workers: Workers, profile: Profile, language: str) -> ProfileReview:
    _check(profile, language)
    language = language or detect_language(profile.role)
    request = ReviewProfileRequest(profile=profile, language=language)
    return await workers.ask(workers.interviewer.ReviewProfile, request)


def _check(profile: Profile, language: str) -> None:
    if language and language not in _LANGUAGES:
        raise TailorbirdError(Reason.BAD_REQUEST, "An interview's language is en or zh.")
    if profile.ByteSize() > _MAX_PROFILE_BYTES:
        message = f"A role's description is at most {_MAX_PROFILE_BYTES:,} bytes."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    if not 0 <= profile.years <= 80:
        raise TailorbirdError(Reason.BAD_REQUEST, "Years of experience are from 0 to 80.")


def _read_earlier(
    db: Connection, caller: Caller, interview_id: str
) -> tuple[str, Briefing, Identity]:
    earlier = interviews.header(db, caller, interview_id)
    briefing = interviews.briefing_of(db, earlier.id)
    identity = interviews.identity_of(db, earlier.id)
    return earlier.run_id, briefing, identity._replace(resume=briefing.resume, said_id=identity.id)


def _from_run(run: Run) -> tuple[Interview, Briefing, Identity]:
    demand_success(run)
    found = run.result
    briefing = Briefing(
        resume=apply_edits(found.resume, found.edits),
        job=found.job,
        match=found.after,
        open_questions=found.advice.questions,
    )
    return Interview(run_id=run.id), briefing, identify(run, found.resume)


async def _read_files(
    backend: Backend, caller: Caller, intake: Intake, *, use_model: bool
) -> tuple[Interview, Briefing, Identity]:
    interview, briefing = Interview(), Briefing()

    async def read_resume() -> None:
        request = ReadResumeRequest(resume=intake.resume, use_model=use_model)
        briefing.resume.CopyFrom(await assessments.read_resume(backend, caller, request))
        interview.notices.extend(briefing.resume.notices)

    async def read_job() -> None:
        request = ReadJobRequest(job=intake.job, use_model=use_model)
        read = await assessments.read_job(backend, caller, request)
        briefing.job.CopyFrom(read.job)
        interview.notices.extend(read.notices)

    given = (intake.HasField("resume"), intake.HasField("job"))
    await asyncio.gather(*(read() for read in compress((read_resume, read_job), given)))
    if not intake.HasField("resume"):
        return interview, briefing, Identity(THE_USER)
    stand_in_run = Run(resume=documents.describe(caller, intake.resume))
    return interview, briefing, identify(stand_in_run, briefing.resume)
