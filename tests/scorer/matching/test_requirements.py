"""What meets a requirement, and for how much."""

import pytest

from tailorbird.v1.match_pb2 import GapCategory, GapNature, Severity, Wording
from tests.scorer.matching.documents import (
    backend_job,
    engineer,
    flags,
    gaps,
    job_of,
    need,
    notices,
    nurse,
    position,
    proofs,
    resume_of,
    score,
    study,
)


def coverage_of(requirement, **sections):
    return score(resume_of(**sections), job_of("", requirement, "Figma", "Excel")).coverage


def bullet(text):
    return [position("Associate", "", text)]


def test_aliases_and_remarks_meet_three_of_three():
    match = score(
        resume_of(skills="k8s, Postgres, Python (daily)"),
        job_of("", "Kubernetes", "PostgreSQL", "Python"),
    )
    assert {name: (proof.words, proof.wording) for name, proof in proofs(match).items()} == {
        "Kubernetes": ("k8s", Wording.WORDING_ALIAS),
        "PostgreSQL": ("Postgres", Wording.WORDING_ALIAS),
        "Python": ("Python", Wording.WORDING_SAME),
    }
    assert all(proof.only_listed and proof.points_at_stake > 0 for proof in match.matched)


@pytest.mark.parametrize(
    ("line", "met"),
    [
        ("Uses C++, C# and .NET.", {"C++", "C#", ".NET"}),
        ("Good recruiter, JavaScript", {"JavaScript"}),
        ("Go, R", {"Go", "R"}),
        ("熟悉Python和数据分析", {"Python", "data analysis"}),
        ("No experience with Java, but strong Python", {"Python"}),
        ("Python; eager to learn Java", {"Python"}),
        ("熟悉Python，不熟悉Java", {"Python"}),
    ],
)
def test_only_what_a_line_claims_is_met(line, met):
    job = job_of(
        "", "C", "C++", "C#", ".NET", "Go", "R", "Java", "JavaScript", "Python", "data analysis"
    )
    assert set(proofs(score(resume_of(skills=line), job))) == met


def test_the_postings_words_beat_an_alias_which_beats_an_implication():
    same, alias, implied, missing = (
        coverage_of("Kubernetes", work=bullet(f"Deployed the shop on {tool}."))
        for tool in ("Kubernetes", "k8s", "OpenShift", "time")
    )
    assert same > alias > implied > missing == 0


def test_a_skill_in_use_beats_a_listed_one_wherever_the_list_is():
    shown = coverage_of("Python", work=bullet("Built the billing service in Python."))
    listed = coverage_of("Python", skills="Python")
    assert shown > listed == coverage_of("Python", work=bullet("Stack: Python, Redis, Git"))
    assert listed == coverage_of("Python", work=bullet("Python Redis Kafka"))
    assert shown == coverage_of("Python", work=bullet("Designed, built, and ran Python services"))


def test_an_implication_goes_one_way():
    assert coverage_of("SQL", skills="PostgreSQL") > 0
    assert coverage_of("PostgreSQL", skills="SQL") == 0
    assert coverage_of(need("CET-4", "language"), certificates="CET-6") > 0
    assert coverage_of(need("CET-6", "language"), certificates="CET-4") == 0


def test_required_counts_more_than_preferred():
    missing = gaps(score(nurse(), backend_job()))
    assert missing["Kafka"].points_at_stake > 2 * missing["Terraform"].points_at_stake
    assert missing["Kafka"].severity == Severity.SEVERITY_HIGH
    assert missing["Terraform"].severity == Severity.SEVERITY_LOW


def test_any_one_alternative_meets_its_group():
    job = job_of("", need("Java", group="g"), need("Python", group="g"))
    assert list(proofs(score(resume_of(skills="Python"), job))) == ["Python"]
    assert [gap.name for gap in score(nurse(), job).gaps if gap.requirement_id] == [
        "Java or Python"
    ]


def test_a_like_tool_counts_only_where_the_posting_says_so():
    strict = gaps(score(engineer(), job_of("", "Kafka")))["Kafka"]
    assert (strict.nature, strict.shown_instead) == (GapNature.GAP_NATURE_NEAR, "RabbitMQ")
    exact, lenient = (job_of("", need("Tableau", or_equivalent=each)) for each in (False, True))
    resume = resume_of(skills="Power BI")
    assert not score(resume, exact).matched
    proof = proofs(score(resume, lenient))["Tableau"]
    assert (proof.words, proof.wording) == ("Power BI", Wording.WORDING_SIMILAR)


@pytest.mark.parametrize(
    ("role", "skill", "is_met"),
    [
        ("Data Analyst II", "data analysis", True),
        ("Staff Accountant", "accounting", True),
        ("Project Manager, Retail", "project management", True),
        ("Account Manager", "accounting", False),
    ],
)
def test_a_role_proves_its_practice(role, skill, is_met):
    assert bool(coverage_of(skill, work=[position(role, "2020 - 2022")])) is is_met


def test_a_skill_that_no_list_knows_is_found_by_its_words():
    assert coverage_of("hive inspection", work=bullet("Inspected forty hives each week.")) > 0
    assert coverage_of("hive inspection", skills="hive tools, inspection, honey") == 0


def test_a_duty_is_not_met_without_the_tool_that_it_names():
    duty = "Deploy backend services to Kubernetes"
    job = job_of("", need(duty, "duty"), "Kubernetes")
    without, with_it = (
        score(resume_of(work=bullet(f"Deployed backend services on {tool}.")), job)
        for tool in ("Docker", "k8s")
    )
    assert duty in gaps(without)
    assert duty in proofs(with_it)


def test_a_shared_stem_is_not_a_skill():
    resume = resume_of(work=bullet("Opened new accounts for shops."))
    assert not score(resume, job_of("", "accounting")).matched


@pytest.mark.parametrize("section", ["volunteer", "projects", "work"])
def test_campus_roles_projects_and_internships_are_evidence(section):
    resume = resume_of(**{section: bullet("Built the club's site in Python.")})
    assert not proofs(score(resume, job_of("", "Python")))["Python"].only_listed


def test_overlapping_jobs_count_once():
    resume = resume_of(
        work=[
            position("Accountant", "Jan 2018 - Dec 2019", "Kept the general ledger."),
            position("Accountant", "Jan 2019 - Dec 2021", "Prepared financial statements."),
        ]
    )
    four, five = (score(resume, job_of("Accountant", need("y", "years", years=n))) for n in (4, 5))
    assert proofs(four)["y"].words == gaps(five)["y"].shown_instead == "4 years"
    assert gaps(five)["y"].category == GapCategory.GAP_CATEGORY_EXPERIENCE


def test_years_in_a_tool_are_those_of_the_jobs_that_used_it():
    job = job_of(
        "Developer", *(need(tool, "years", years=3, years_of=tool) for tool in ("Python", "Java"))
    )
    match = score(engineer(), job)
    assert "Python" in proofs(match)
    assert gaps(match)["Java"].shown_instead == "2 years"


def test_years_in_another_trade_are_not_the_years_asked_for():
    assert "4+ years of professional experience" in gaps(score(nurse(), backend_job()))


def test_with_no_dates_the_summary_is_taken_at_its_word():
    resume = resume_of(summary="Accountant with 6 years in audit, tax and bookkeeping.")
    assert "y" in proofs(score(resume, job_of("Accountant", need("y", "years", years=5))))


def test_a_higher_degree_meets_a_lower_and_a_pupils_is_not_ones_own():
    school, master = need("high school diploma", "degree"), need("master's degree", "degree")
    assert coverage_of(school, education=[study("MS", "Physics")]) > 0
    assert coverage_of(master, education=[study("B.S.", "Physics")]) == 0
    assert coverage_of(master, work=bullet("Advised students on a master's degree.")) == 0


def test_experience_stands_in_for_a_degree_where_the_posting_allows_it():
    resume = engineer()
    del resume.sections[2]
    for ending, met in (("or equivalent experience", 2), ("or equivalent diploma", 0), ("", 0)):
        sentence = f"A bachelor's degree in computer science {ending}"
        degree = need("bachelor's degree", "degree", or_equivalent=bool(ending), sentence=sentence)
        major = need("computer science", "major", sentence=sentence)
        assert len(score(resume, job_of("Backend Engineer", degree, major)).matched) == met


def test_a_major_is_studied_and_a_related_one_counts_where_allowed():
    exact, related = need("statistics", "major"), need("statistics", "major", or_equivalent=True)
    assert coverage_of(exact, skills="statistics") == 0
    mathematician = resume_of(education=[study("B.S.", "Mathematics")])
    assert not score(mathematician, job_of("", exact)).matched
    assert score(mathematician, job_of("", related)).matched
    assert coverage_of(related, education=[study("B.A.", "History")]) == 0


def test_a_missing_licence_is_a_must_have():
    job, resume = job_of("Nurse", need("RN", "licence"), "wound care"), nurse()
    match = score(resume, job)
    assert gaps(match)["RN"].severity == Severity.SEVERITY_BLOCKING
    assert "MUST_HAVE_MISSING" in notices(match)
    resume.header[0].text += ", RN"
    assert "RN" in proofs(score(resume, job))


def test_a_resume_proves_its_own_language_and_no_other():
    match = score(nurse(), job_of("", need("English", "language"), need("German", "language")))
    assert "English" in proofs(match)
    assert "German" in gaps(match)


def test_a_condition_is_to_be_checked_and_age_and_sex_are_ignored():
    conditions = ("a permit to work in Norway", "aged 25 to 35", "限男性", "年龄21-25岁")
    job = backend_job()
    plain = score(engineer(), job)
    job.requirements.extend(need(text, "condition") for text in conditions)
    match = score(engineer(), job)
    assert (match.score, match.gaps) == (plain.score, plain.gaps)
    assert flags(match) == ["CONDITION_TO_CHECK"]
    assert "Norway" in match.notices[-1].message


@pytest.mark.parametrize(
    ("licence", "sections", "is_held"),
    [
        ("RN", {"work": bullet("Reported changes to the registered nurse.")}, False),
        ("RN", {"work": bullet("Worked nights as a registered nurse.")}, True),
        ("CPR", {"work": bullet("Performed CPR in emergencies.")}, True),
        ("CPA", {"certificates": "CPA candidate (2 of 4 sections passed)"}, False),
        ("CPA", {"certificates": "CPA; CMA in progress"}, True),
        ("CPA", {"certificates": "注册会计师（备考中）"}, False),
    ],
)
def test_a_licence_counts_only_if_the_candidate_holds_it(licence, sections, is_held):
    match = score(resume_of(**sections), job_of("", need(licence, "licence")))
    assert (licence in proofs(match)) == is_held
    if not is_held:
        gap = gaps(match)[licence]
        assert (gap.perhaps, gap.nearest_line) == (False, sections.get("certificates", ""))


def test_an_employer_s_name_proves_no_skill():
    job = position("Cashier, Harbor Grill", "", "Took payments.")
    job.role, job.organization = "Cashier", "Harbor Grill"
    assert "grilling" in gaps(score(resume_of(work=[job]), job_of("", "grilling")))


def test_the_posting_s_word_in_the_list_adds_to_a_bullet_that_implies_it():
    work = bullet("Built a shop in Django.")
    both = coverage_of("Python", work=work, skills="Python, Git, Linux")
    assert coverage_of("Python", work=work) < both
    assert both == coverage_of("Python", work=bullet("Built a shop in Python."))


def test_years_in_a_trade_are_not_years_in_a_skill_that_is_never_named():
    resume = resume_of(work=[position("Accountant", "2015 - 2024", "Posted journal entries.")])
    years = need("1+ years of payroll", "years", years=1, years_of="payroll")
    assert years.name in gaps(score(resume, job_of("Accountant", years)))


def test_years_in_either_of_two_tools_count():
    resume = resume_of(work=[position("Engineer", "2015 - 2024", "Ran services on Azure.")])
    name = "3+ years of AWS or Azure"
    either = (
        need(name, "years", id=at, years=3, years_of=at, group="g") for at in ("AWS", "Azure")
    )
    assert proofs(score(resume, job_of("", *either)))[name].requirement_id == "Azure"


def test_a_duty_is_proved_by_the_bullet_that_names_its_skill():
    work = [position("Nurse", "", "Documented care for patients.", "Entered orders in Epic.")]
    duty = need("Document care in the electronic health record", "duty")
    match = score(resume_of(work=work), job_of("Nurse", duty, "electronic health records"))
    assert "Epic" in proofs(match)[duty.name].evidence
