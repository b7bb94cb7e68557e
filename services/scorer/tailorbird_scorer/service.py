"""The scorer's gRPC face."""

from collections.abc import AsyncIterator, Iterator
from datetime import date
from itertools import islice
from urllib.parse import urlsplit

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.match_pb2 import GapAnalysis, Judgements
from tailorbird.v1.scorer_pb2 import (
    AnalyzeGapsRequest,
    AnalyzeGapsResponse,
    AnalyzeJobRequest,
    AnalyzeJobResponse,
    ApplyCorrectionsRequest,
    DescribeScorerRequest,
    DescribeScorerResponse,
    JudgeMatchRequest,
    JudgeMatchResponse,
    ScoreMatchesRequest,
    ScoreMatchesResponse,
)
from tailorbird.v1.scorer_pb2_grpc import ScorerServiceServicer
from tailorbird_common.model import ModelClient, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter, stream_work
from tailorbird_common.rpc.serving import Context
from tailorbird_common.settings import Settings
from tailorbird_scorer.matching import Matcher
from tailorbird_scorer.matching.gaps import analyze_gaps
from tailorbird_scorer.matching.judge import judge_match
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.posting import ANALYZER_VERSION, analyze_posting, improve_with_model
from tailorbird_scorer.posting.corrections import correct_job

# Few enough for results to flow, enough to repay a change of thread.
_PAIRS_AT_A_TIME = 4


class ScorerService(ScorerServiceServicer):
    def __init__(self, settings: Settings, model: ModelClient) -> None:
        self._settings, self._model = settings, model

    async def DescribeScorer(
        self, request: DescribeScorerRequest, context: Context
    ) -> DescribeScorerResponse:
        model = self._model.name(Role.READER)
        return DescribeScorerResponse(
            model=model,
            analyzer_version=ANALYZER_VERSION,
            writer_model=self._model.name(Role.WRITER),
            model_host=model and (urlsplit(self._settings.openai_base_url).hostname or ""),
        )

    async def AnalyzeJob(
        self, request: AnalyzeJobRequest, context: Context
    ) -> AsyncIterator[AnalyzeJobResponse]:
        async def analyze(report: Reporter) -> Job:
            job = await compute(analyze_posting, request.name, request.text)
            return await improve_with_model(job, self._model, report) if request.use_model else job

        async for response in stream_work(AnalyzeJobResponse, analyze):
            yield response

    async def ApplyCorrections(self, request: ApplyCorrectionsRequest, context: Context) -> Job:
        job, earlier = request.job, request.earlier
        return await compute(correct_job, job, request.corrections, earlier)

    async def ScoreMatches(
        self, request: ScoreMatchesRequest, context: Context
    ) -> AsyncIterator[ScoreMatchesResponse]:
        responses = self._score(request)
        while batch := await compute(list, islice(responses, _PAIRS_AT_A_TIME)):
            for response in batch:
                yield response

    async def JudgeMatch(
        self, request: JudgeMatchRequest, context: Context
    ) -> AsyncIterator[JudgeMatchResponse]:
        async def judge(report: Reporter) -> Judgements:
            if not self._model.available(Role.READER):
                return Judgements()
            pair = await compute(self._pair, request)
            return await judge_match(pair, request.requirement_ids, self._model, report)

        async for response in stream_work(JudgeMatchResponse, judge):
            yield response

    async def AnalyzeGaps(
        self, request: AnalyzeGapsRequest, context: Context
    ) -> AsyncIterator[AnalyzeGapsResponse]:
        async def analyze(report: Reporter) -> GapAnalysis:
            return await compute(analyze_gaps, request.resume, request.job, request.match)

        async for response in stream_work(AnalyzeGapsResponse, analyze):
            yield response

    def _score(self, request: ScoreMatchesRequest) -> Iterator[ScoreMatchesResponse]:
        if request.judgements.judgements and len(request.jobs) != 1:
            raise TailorbirdError(Reason.BAD_REQUEST, "Judgements belong to exactly one job.")
        matcher = Matcher(self._settings, _read_day(request.today))
        for resume, job, match in matcher.score_all(
            request.resumes, request.jobs, request.judgements
        ):
            yield ScoreMatchesResponse(resume_index=resume, job_index=job, match=match)

    def _pair(self, request: JudgeMatchRequest) -> Pair:
        matcher = Matcher(self._settings, date.today())
        return matcher.pair(matcher.read_resume(request.resume), matcher.read_job(request.job))


def _read_day(text: str) -> date:
    try:
        return date.fromisoformat(text) if text else date.today()
    except ValueError:
        raise TailorbirdError(Reason.BAD_REQUEST, "today must be written YYYY-MM-DD.") from None
