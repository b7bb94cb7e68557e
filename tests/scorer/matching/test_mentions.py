"""A line that shows a skill meets it, and one that only holds its word earns nothing."""

import pytest

from tailorbird.v1.match_pb2 import GapNature, Wording
from tailorbird_common.entailment import model, skills
from tailorbird_scorer.posting import analyze_posting
from tests.scorer.matching.documents import (
    backend_job,
    engineer,
    gaps,
    job_of,
    line_with,
    need,
    nurse,
    position,
    proofs,
    resume_of,
    score,
)


def worker(*bullets, role="Associate"):
    return resume_of(work=[position(role, "2018 - Present", *bullets)])


def asking(requirement, title="Team member"):
    return analyze_posting("", f"{title}\n\nRequirements\n- {requirement}\n")


@pytest.fixture
def asked(monkeypatch):
    """The pairs that reach the real model."""
    pairs, judge = [], skills.judge
    for module in (skills, model):
        monkeypatch.setattr(module, "judge", lambda batch: pairs.extend(batch) or judge(batch))
    return pairs


@pytest.mark.parametrize(
    ("line", "skill"),
    [
        ("Escalated outages to the team that runs Kubernetes", "Kubernetes"),
        ("Scheduled the nightly jobs with cron instead of Airflow", "Airflow"),
        ("Did not use Terraform", "Terraform"),
        ("I have yet to use QuickBooks", "QuickBooks"),
        ("Ball python keeper", "Python"),
        ("同事用过用友", "用友"),
    ],
)
def test_a_mere_mention_is_not_met_and_earns_nothing(line, skill):
    match = score(worker(line), job_of("", skill))
    assert not match.matched
    assert gaps(match)[skill].nature != GapNature.GAP_NATURE_WORDING
    assert match.breakdown.skills == 0


def test_a_ward_nurse_has_no_years_in_the_icu():
    job = asking("2 years of ICU experience", title="ICU Nurse")
    ward = score(worker("Transfer unstable patients to the ICU", role="Ward Nurse"), job)
    unit = score(worker("Nursed ventilated patients in a 12-bed ICU", role="Staff Nurse"), job)
    assert not ward.matched
    assert "2 years of ICU" in gaps(ward)
    assert len(unit.matched) == len(job.requirements)
    assert ward.score < 60 < unit.score


def test_a_listed_skill_gives_no_years_in_it():
    resume = resume_of(
        work=[position("Ward Nurse", "Jan 2019 - Dec 2024", "Gave medication.")], skills="ICU"
    )
    assert "2 years of ICU" in gaps(
        score(resume, asking("2 years of ICU experience", title="ICU Nurse"))
    )


def test_a_job_that_only_mentions_a_tool_adds_no_years():
    resume = resume_of(
        work=[
            position("Engineer", "Jan 2023 - Dec 2023", "Wrote Terraform modules for our network."),
            position("Engineer", "Jan 2015 - Dec 2022", "Did not use Terraform."),
        ]
    )
    job = job_of("Engineer", need("y", "years", years=3, years_of="Terraform"))
    assert gaps(score(resume, job))["y"].shown_instead == "1 year"


def test_a_mere_mention_proves_no_duty():
    duty = need("Care for unstable patients in the ICU", "duty")
    job = job_of("Nurse", duty, need("critical care", quote="ICU"))
    assert duty.name in gaps(score(worker("Transfer unstable patients to the ICU"), job))


def test_a_later_line_may_show_what_a_better_looking_one_does_not():
    resume = worker("Did not use Kubernetes", "Ran 40 services on k8s and wrote their manifests")
    assert proofs(score(resume, job_of("", "Kubernetes")))["Kubernetes"].words == "k8s"


def test_a_skill_is_met_in_other_words():
    resume = worker("Wrote the weekly rota for 20 staff and arranged cover for absent shifts")
    proof = proofs(score(resume, job_of("", "staff scheduling")))["staff scheduling"]
    assert (proof.words, proof.wording) == ("", Wording.WORDING_SIMILAR)


@pytest.mark.parametrize(
    ("line", "is_met"),
    [("Chaired the monthly board meetings", True), ("Booked the rooms for board meetings", False)],
)
def test_a_deed_that_no_list_knows_is_asked_about_in_the_posting_s_words(line, is_met):
    assert bool(score(worker(line), asking("Has chaired board meetings")).matched) == is_met


def test_a_plain_list_needs_no_model(asked):
    match = score(resume_of(skills="Python, Go, Docker"), job_of("", "Python", "Go", "Docker"))
    assert len(match.matched) == 3
    assert not asked


def test_the_search_stops_at_the_first_line_that_shows_it(asked):
    resume = worker(*(f"Built the {name} service in Python" for name in ("billing", "mail", "tax")))
    assert score(resume, job_of("", "Python")).matched
    assert len({pair.premise for pair in asked}) == 1


def test_a_resume_of_another_trade_is_not_searched_for_other_words(asked):
    score(nurse(), backend_job())
    assert [pair.premise for pair in asked] == ["BSN Nursing."]


def test_an_edit_raises_questions_only_about_its_line(asked):
    resume = engineer()
    score(resume, backend_job())
    before = set(asked)
    line_with(resume, "Postgres").text = "Tuned slow PostgreSQL queries."
    score(resume, backend_job())
    assert {pair.premise for pair in set(asked) - before} == {"Tuned slow PostgreSQL queries."}
