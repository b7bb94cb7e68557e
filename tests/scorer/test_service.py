"""The scorer's calls, from a posting's text to its score."""

import pytest

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.match_pb2 import Judgement, Judgements
from tailorbird.v1.scorer_pb2 import (
    AnalyzeGapsRequest,
    AnalyzeJobRequest,
    DescribeScorerRequest,
    JudgeMatchRequest,
    ScoreMatchesRequest,
)
from tailorbird_common.model import ModelClient
from tailorbird_common.settings import Settings
from tailorbird_scorer.service import ScorerService
from tests.scorer.matching.documents import backend_job, engineer, nurse, proofs, resume_of

POSTING = "Platform Engineer\n\nRequirements\n- Kubernetes, PostgreSQL and Python.\n"


def scorer(settings=None):
    settings = settings or Settings()
    return ScorerService(settings, ModelClient(settings))


async def responses(call, request):
    return [response async for response in call(request, None)]


async def result(call, request):
    return (await responses(call, request))[-1].result


async def test_a_posting_is_analysed_and_scored_with_no_call_to_the_model(scripted_model):
    service = scorer(scripted_model.settings())
    job = await result(service.AnalyzeJob, AnalyzeJobRequest(name="job.txt", text=POSTING))
    request = ScoreMatchesRequest(
        resumes=[resume_of(skills="k8s, Postgres, Python (daily)")], jobs=[job]
    )
    [response] = await responses(service.ScoreMatches, request)
    assert set(proofs(response.match)) == {"Kubernetes", "PostgreSQL", "Python"}
    assert scripted_model.requests == []


async def test_the_model_is_named_and_reads_a_posting_when_asked_to(scripted_model):
    service = scorer(scripted_model.settings())
    scripted_model.script = lambda request: "no"
    await result(service.AnalyzeJob, AnalyzeJobRequest(name="job", text=POSTING, use_model=True))
    assert scripted_model.requests
    assert (await service.DescribeScorer(DescribeScorerRequest(), None)).model == "scripted"


async def test_every_pair_of_a_large_batch_is_streamed_once():
    request = ScoreMatchesRequest(resumes=[engineer(), nurse()] * 12, jobs=[backend_job()] * 3)
    pairs = [
        (at.resume_index, at.job_index) for at in await responses(scorer().ScoreMatches, request)
    ]
    assert pairs == [(resume, job) for resume in range(24) for job in range(3)]


async def test_an_ongoing_job_counts_up_to_the_given_day():
    async def years_on(today):
        request = ScoreMatchesRequest(resumes=[engineer()], jobs=[backend_job()], today=today)
        [response] = await responses(scorer().ScoreMatches, request)
        return proofs(response.match)["4+ years of professional experience"].words

    assert [await years_on(day) for day in ("2023-12-01", "2024-01-31")] == [
        "5 years",
        "5 years 1 month",
    ]


@pytest.mark.parametrize(
    "mistake", [{"today": "soon"}, {"judgements": Judgements(judgements=[Judgement()])}]
)
async def test_a_bad_request_is_refused(mistake):
    request = ScoreMatchesRequest(resumes=[engineer()], jobs=[backend_job()] * 2, **mistake)
    with pytest.raises(TailorbirdError) as raised:
        await responses(scorer().ScoreMatches, request)
    assert raised.value.reason is Reason.BAD_REQUEST


async def test_only_a_model_judges(scripted_model):
    request = JudgeMatchRequest(resume=engineer(), job=backend_job(), requirement_ids=["Kafka"])
    assert await result(scorer().JudgeMatch, request) == Judgements()
    scripted_model.script = lambda request: {"rows": [[1, 1, 5]]}
    [judgement] = (await result(scorer(scripted_model.settings()).JudgeMatch, request)).judgements
    assert (judgement.requirement_id, judgement.level) == ("Kafka", 1)


async def test_the_gaps_of_a_score_are_analysed():
    pair = ScoreMatchesRequest(resumes=[nurse()], jobs=[backend_job()])
    [scored] = await responses(scorer().ScoreMatches, pair)
    request = AnalyzeGapsRequest(resume=nurse(), job=backend_job(), match=scored.match)
    assert (await result(scorer().AnalyzeGaps, request)).poor_fit
