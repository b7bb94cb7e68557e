"""A credential is read whole, and is met only at the grade that is asked for."""

import pytest

from tailorbird_scorer.posting import analyze_posting
from tests.scorer.matching.documents import gaps, job_of, need, notices, resume_of, score
from tests.scorer.matching.test_mentions import asking
from tests.scorer.matching.test_verdicts import verdicts


@pytest.mark.parametrize(
    ("ask", "held", "verdict"),
    [
        ("持有高中数学教师资格证", "小学数学教师资格证", "perhaps"),
        ("持有高中数学教师资格证", "高级中学数学教师资格证", "met"),
        ("具有高中及以上物理教师资格证", "高中物理教师资格证", "met"),
        ("普通话二级甲等以上", "普通话二级乙等", "missing"),
        ("普通话二级甲等以上", "普通话一级乙等", "met"),
        ("Active Oregon RN license", "Registered Nurse, Nevada", "perhaps"),
        ("Active Oregon RN license", "Registered Nurse, Oregon", "met"),
        ("Professional certification (CPA or CMA)", "CPA", "met"),
    ],
)
def test_a_credential_is_one_requirement_with_its_grade(ask, held, verdict):
    job = asking(ask) if ask.isascii() else analyze_posting("", f"教师\n任职要求\n1. {ask}；")
    found = verdicts(score(resume_of(certificates=held), job))
    assert [found[name] for name in found if any(at.name in name for at in job.requirements)] == [
        verdict
    ]


@pytest.mark.parametrize(
    ("name", "held", "instead"),
    [
        ("OSHA 30 card", "OSHA 10", "OSHA 10"),
        ("Class A CDL", "CDL Class B", "CDL Class B"),
        ("forklift certification", "Forklift operator (expired 2022)", ""),
    ],
)
def test_a_lower_or_lapsed_credential_is_the_nearest_line(name, held, instead):
    gap = gaps(score(resume_of(certificates=held), job_of("", need(name, "licence"))))[name]
    assert (gap.nearest_line, gap.shown_instead) == (held, instead)
    assert not (instead and gap.perhaps)


def test_a_state_alone_is_no_licence_and_neither_is_a_thing_that_is_used():
    job = asking("Current Arizona or compact RN license", "Experience with ZEREX preferred")
    licences = [at.name for at in job.requirements if at.kind == need("", "licence").kind]
    assert licences
    assert all("RN license" in name for name in licences)


@pytest.mark.parametrize(("name", "is_must_have"), [("Senior", False), ("Rigging permit", True)])
def test_only_a_plain_credential_is_a_must_have(name, is_must_have):
    match = score(resume_of(skills="Welding"), job_of("", need(name, "licence")))
    assert ("MUST_HAVE_MISSING" in notices(match)) == is_must_have


@pytest.mark.parametrize(
    ("name", "line", "is_met"),
    [
        ("CPA", "中级会计师；CPA已通过会计、税法两科；熟练使用Excel、金蝶", False),
        ("CPA", "注册会计师（已过3门）", False),
        ("CPA", "passed 2 of 4 CPA sections", False),
        ("CFA", "CFA Level I candidate", False),
        ("ACCA", "ACCA (9/13 papers)", False),
        ("BLS", "BLS, American Heart Association, expires 05/2028", True),
        ("BLS", "BLS (American Heart Association), expires 2028", True),
        ("CPR", "CPR/AED, Red Cross (expired 2024)", False),
        ("BLS", "BLS, American Heart Association, exp. 03/2023", False),
        ("ServSafe Manager", "ServSafe Manager, valid through 2022", False),
        ("电工证", "电工证，有效期2018.05-2024.05", False),
        ("BLS", "BLS (expires 2028), ACLS (expired 2021)", True),
        ("OSHA 10", "OSHA 10; First Aid, expired 2021", True),
        ("CPA", "CPA, passed all 4 sections", True),
        ("CPA", "Licensed CPA in Texas; passed 2 of 3 CFA exams", True),
    ],
)
def test_a_partly_earned_or_expired_credential_is_not_met(name, line, is_met):
    match = score(resume_of(certificates=line), job_of("", need(name, "licence")))
    assert (verdicts(match)[name] == "met") == is_met
