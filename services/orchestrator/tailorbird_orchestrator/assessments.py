"""Reading, comparing and verifying: the calls that make no run and store nothing."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date
from itertools import product

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.edit_pb2 import CheckedClaim
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import CheckFactsRequest
from tailorbird.v1.scorer_pb2 import DescribeScorerRequest, JudgeMatchRequest, ScoreMatchesRequest
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.shared_gaps import SharedGaps
from tailorbird_orchestrator.store import results
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.tailoring.gaps import analyze_gaps, is_low
from tailorbird_orchestrator.workers import Listener, Workers

_MAX_PAIRS = 100_000
_PAIRS_JUDGED_AT_ONCE = 4


async def read_resume(backend: Backend, caller: Caller, request: api.ReadResumeRequest) -> Resume:
    listener = Listener()
    resume = await reading.read_resume(
        backend, caller, request.resume, listener, use_model=request.use_model
    )
    resume.notices.extend([notice for notice in listener.notices if notice not in resume.notices])
    return resume


async def read_job(
    backend: Backend, caller: Caller, request: api.ReadJobRequest
) -> api.ReadJobResponse:
    listener, workers = Listener(), backend.workers
    posting = await reading.posting_request(
        backend, caller, request.job, listener, use_model=request.use_model
    )
    if request.use_model:
        scorer = await workers.ask(workers.scorer.DescribeScorer, DescribeScorerRequest())
        key = reading.analysis_key(caller, posting.text, scorer)
        if cached := await backend.database.read(results.cached, caller, key):
            return api.ReadJobResponse(job=cached.job, notices=listener.notices)
    job = (await workers.follow(workers.scorer.AnalyzeJob, posting, listener)).result
    return api.ReadJobResponse(job=job, notices=listener.notices)


async def compare(
    workers: Workers, request: api.CompareRequest
) -> AsyncGenerator[api.CompareResponse]:
    if len(request.resumes) * len(request.jobs) > _MAX_PAIRS:
        raise TailorbirdError(Reason.BAD_REQUEST, f"One call compares up to {_MAX_PAIRS:,} pairs.")
    scores: list[float] = []
    gaps = SharedGaps(request.jobs)
    scored = _judged_pairs(workers, request) if request.use_model else _pairs(workers, request)
    async with aclosing(scored):
        async for pair in scored:
            scores.append(pair.match.score if pair.match.HasField("score") else -1)
            gaps.count(pair)
            if len(request.resumes) == len(request.jobs) == 1 and is_low(pair.match):
                analysis = await analyze_gaps(
                    workers, request.resumes[0], request.jobs[0], pair.match, Listener()
                )
                pair.gap_analysis.CopyFrom(analysis)
            yield api.CompareResponse(pair=pair)
    order = sorted(range(len(scores)), key=lambda place: -scores[place])
    yield api.CompareResponse(ranking=api.Ranking(order=order, shared_gaps=gaps.commonest_first()))


async def verify(
    backend: Backend, caller: Caller, request: api.VerifyRequest
) -> list[CheckedClaim]:
    check = CheckFactsRequest(claims=request.claims)
    if request.HasField("original") or request.HasField("rewritten"):
        for source, resume in (
            (request.original, check.original),
            (request.rewritten, check.rewritten),
        ):
            resume.CopyFrom(
                await read_resume(backend, caller, api.ReadResumeRequest(resume=source))
            )
    return await backend.workers.collect(backend.workers.rewriter.CheckFacts, check)


async def _pairs(workers: Workers, request: api.CompareRequest) -> AsyncGenerator[api.ScoredPair]:
    today = date.today().isoformat()
    scoring = ScoreMatchesRequest(resumes=request.resumes, jobs=request.jobs, today=today)
    async with aclosing(workers.stream(workers.scorer.ScoreMatches, scoring)) as scored:
        async for one in scored:
            yield api.ScoredPair(
                resume_index=one.resume_index, job_index=one.job_index, match=one.match
            )


async def _judged_pairs(
    workers: Workers, request: api.CompareRequest
) -> AsyncGenerator[api.ScoredPair]:
    if not (await workers.ask(workers.scorer.DescribeScorer, DescribeScorerRequest())).model:
        raise TailorbirdError(Reason.MODEL_NEEDED, "No model is set; set TAILORBIRD_MODEL.")

    async def judge(resume_index: int, job_index: int) -> api.ScoredPair:
        resume, job, listener = request.resumes[resume_index], request.jobs[job_index], Listener()
        judging = JudgeMatchRequest(resume=resume, job=job)
        judgements = (await workers.follow(workers.scorer.JudgeMatch, judging, listener)).result
        scoring = ScoreMatchesRequest(
            resumes=[resume], jobs=[job], judgements=judgements, today=date.today().isoformat()
        )
        [scored] = await workers.collect(workers.scorer.ScoreMatches, scoring)
        scored.match.notices.extend(listener.notices)
        return api.ScoredPair(resume_index=resume_index, job_index=job_index, match=scored.match)

    indexes = list(product(range(len(request.resumes)), range(len(request.jobs))))
    for start in range(0, len(indexes), _PAIRS_JUDGED_AT_ONCE):
        batch = indexes[start : start + _PAIRS_JUDGED_AT_ONCE]
        for pair in await asyncio.gather(*(judge(*pair_indexes) for pair_indexes in batch)):
            yield pair
