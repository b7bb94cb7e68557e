from tailorbird.v1.match_pb2 import GapNature
from tailorbird_scorer.matching.gaps import analyze_gaps
from tests.scorer.matching.documents import (
    backend_job,
    engineer,
    job_of,
    line_with,
    need,
    nurse,
    score,
)


def analyze(resume, job):
    return analyze_gaps(resume, job, score(resume, job))


def test_gaps_are_told_apart():
    resume = engineer()
    analysis = analyze(resume, backend_job())
    found = {diagnosis.name: diagnosis for diagnosis in analysis.diagnoses}
    assert found["PostgreSQL"].nature == found["Docker"].nature == GapNature.GAP_NATURE_WORDING
    assert '"Postgres"' in found["PostgreSQL"].explanation
    assert found["Kafka"].nature == GapNature.GAP_NATURE_NEAR
    assert found["Kafka"].line_id == line_with(resume, "RabbitMQ").id
    assert (found["negotiation"].nature, found["negotiation"].line_id) == (
        GapNature.GAP_NATURE_REAL,
        "",
    )
    assert "Python" not in found
    assert not analysis.poor_fit


def test_another_trade_is_plainly_a_poor_fit():
    analysis = analyze(nurse(), backend_job())
    assert analysis.poor_fit
    assert analysis.verdict.startswith("This job is a poor fit")


def test_a_missing_licence_leads_the_verdict():
    analysis = analyze(nurse(), job_of("Nurse", need("RN", "licence"), "wound care"))
    assert "unless you have RN" in analysis.verdict


def test_a_posting_that_cannot_be_assessed_is_not_called_a_poor_fit():
    analysis = analyze(nurse(), job_of("Join us"))
    assert not analysis.poor_fit
    assert "no requirement" in analysis.verdict
