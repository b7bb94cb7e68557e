"""Postings that were once misread, and the trained tagger's own data."""

import numpy as np
import pytest

from scripts.tagger.labels import TRAINING, read_blocks, read_written
from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird_common.requirements import is_duty, row_name, rows_of
from tailorbird_parser.tasks import parse_resume
from tailorbird_scorer.posting import analyze_posting
from tailorbird_scorer.posting.entities import Entity
from tailorbird_scorer.posting.items import Item, with_list_roles
from tailorbird_scorer.posting.tagger.model import Kind, Role
from tailorbird_scorer.posting.years import read_years
from tests.scorer.posting.test_analysis import EXAMPLES, listed, requirements

JOB = """About the job
We print packaging for regional bakeries, and need someone to keep our books.

What you'll do
Run the monthly payroll for 80 staff
Reconcile supplier statements

What you bring
3+ years in bookkeeping
Confident with Xero and Excel

Nice to have
AAT Level 3
"""
PAGE = f"""Skip to main content
Home
My Network
Jobs
Messaging
Notifications
Tarnwick Print logo
Tarnwick Print
Bookkeeper
Leeds, England · 2 days ago · 41 applicants
Easy Apply
Save
{JOB}See less
Similar jobs
Senior Python Developer
Holloway Systems
Manchester (Remote)
Salesforce Administrator
Brightwater Group
Voluntary Self-Identification of Disability
Form CC-305
Disabilities include, but are not limited to: Autism, Post-traumatic stress disorder (PTSD)
Privacy · Terms · Help
"""


def test_a_whole_page_reads_as_its_posting_does():
    job = analyze_posting("", PAGE)
    assert (job.title, job.company) == ("Bookkeeper", "Tarnwick Print")
    assert listed(PAGE) == listed(JOB) == "3+ years in bookkeeping, Xero, Excel, AAT Level 3?"
    assert sum(map(is_duty, rows_of(job.requirements))) == 2


def test_a_heading_names_the_job_rather_than_a_sentence_about_it():
    heading = "Staff Nurse\nAldermoor Hospitals NHS Trust\n"
    story = "Linnet Ward has 24 beds. We are looking for a Band 5 nurse to join us.\n"
    job = analyze_posting("", f"{heading}{story}Requirements\n- NMC registration")
    assert (job.title, job.company) == tuple(heading.splitlines())


def test_a_long_list_keeps_every_known_name():
    tools = (
        "Python, Java, Rust, Kafka, Redis, Docker, Kubernetes, Terraform, Ansible, Jenkins, "
        "PostgreSQL, MySQL, MongoDB, Linux, Git, Jira, Grafana, Prometheus, Airflow, Snowflake"
    )
    lines = (f"- Experience with {tool}\n" for tool in tools.split(", "))
    assert listed(f"Requirements\n{''.join(lines)}") == tools


def test_a_title_and_a_company_that_are_not_given_stay_empty():
    job = analyze_posting("", "Requirements\n- Experience with Excel\n- A driver's license")
    assert (job.title, job.company) == ("", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("With 30 years of experience in housebuilding, Oakmere is hiring. Please read on.", ""),
        ("No CPA necessary; Excel is required.", "Excel"),
        ("You must know Excel. We have stopped using Xero.", "Excel"),
        ("You must know Excel. You don't need to know Rust.", "Excel"),
        ("Requirements\n- A swift worker who can spark interest in our spring range", ""),
        (
            "Requirements\n- bachelor's degree in accounting, cpa preferred",
            "bachelor's degree, accounting, cpa?",
        ),
        ("任职要求：\n1、熟练使用剪映、金蝶；\n2、会用XLOOKUP", "剪映, 金蝶, XLOOKUP"),
        ("任职要求：\n1、熟悉小红书运营；\n2、会用Excel", "小红书运营, Excel"),
        (
            "Requirements\n- Knowledge of medical terminology, procedures, and standards",
            "medical terminology",
        ),
        (
            "Requirements\n- Experience working with structured and unstructured data",
            "structured and unstructured data",
        ),
        ("Requirements\nConfident with payroll.2+ years in retail", "payroll, 2+ years in retail"),
        ("任职要求：\n1、熟练使用用友", "用友"),
        ("任职要求：\n1、会用Excel；\n2、不要求会日语。", "Excel"),
    ],
)
def test_only_what_is_asked_is_listed_and_in_the_postings_words(text, expected):
    assert listed(text) == expected


def test_a_posting_given_as_the_resume_is_refused_by_name():
    file = File(name="job.txt", content=(EXAMPLES / "job.txt").read_bytes())
    with pytest.raises(TailorbirdError, match="looks like a job posting") as refusal:
        parse_resume(file, lambda note: None)
    assert refusal.value.reason is Reason.NOT_A_RESUME


def test_chinese_alternatives_are_named_in_chinese():
    job = analyze_posting("", "任职要求：\n1、工商管理、会计等相关专业")
    assert [row_name(row, job.language) for row in rows_of(job.requirements)] == ["工商管理或会计"]


def test_either_of_two_professions_will_do():
    text = "We are seeking Registered Nurses and Licensed Practical Nurses for our night team."
    assert len(rows_of(requirements(text, "licence"))) <= 1


def test_years_within_years_are_both_kept():
    text = "Requirements\n- At least five years in construction, two of them in site supervision"
    found = [(each.years, each.years_of) for each in requirements(text)]
    assert found == [(5, "construction"), (2, "site supervision")]


@pytest.mark.parametrize(
    ("amount", "years"),
    [
        *[("3-5 years", 3), ("two (2) years", 2), ("one to three years", 1), ("1.5 yrs", 1.5)],
        *[("Six months", 0.5), ("a year", 1), ("两年以上", 2), ("半年", 0.5), ("18个月", 1.5)],
        ("40 years", 0),
    ],
)
def test_an_amount_is_its_least(amount, years):
    assert read_years(amount) == years


def test_the_training_data_is_well_formed():
    assert len(list(read_written())) > 300
    pages = [lines for file in TRAINING.glob("pages/*.txt") for _, lines in read_blocks(file)]
    assert all("\n".join(lines).count("{posting}") == 1 for lines in pages)


@pytest.mark.parametrize(("chance", "role"), [(0.6, Role.PREFERRED), (0.95, Role.REQUIRED)])
def test_a_doubtful_must_have_among_preferred_items_is_preferred(chance, role):
    def item(required):
        roles = np.array([0, required, 1 - required, 0, 0], np.float32)
        return Item("SQL", Role(roles.argmax()), [Entity(Kind.SKILL, 0, 3, roles, 0, False, 1)])

    first, *_ = with_list_roles([item(chance), item(0.2), item(0.1)])
    assert first.entities[0].roles.argmax() == role


@pytest.mark.parametrize(("must", "may"), [("E", "D"), ("Essential", "desirable")])
def test_a_mark_at_the_end_of_a_line_says_whether_it_is_required(must, may):
    lines = f"Excel ({may})\nPayroll ({must})\nXero ({may})\nChairing audit meetings ({must})"
    found = requirements(f"Finance Officer\n\nPerson specification\n{lines}\n")
    assert [each.required for each in found] == [False, True, False, True]
    assert not any("(" in each.name for each in found)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Tutor\n\nEssential\n• Qualified Teacher Status\n• A degree", "Qualified Teacher Status"),
        ("Engineer\n\nRequirements\n- Python\n- Observability in production", "Observability"),
        ("Clerk\n\nRequirements\n- Preparing Schedules 1, 2 and 3", "Schedules 1, 2 and 3"),
        ("任职要求：\n1、有线下活动策划经验；\n2、本科学历。", "线下活动策划"),
        ("任职要求：\n1、本科学历，主管药师及以上职称；\n2、会用Excel。", "主管药师"),
    ],
)
def test_a_short_requirement_is_neither_lost_nor_cut(text, name):
    assert any(each.name.endswith(name) for each in requirements(text))


@pytest.mark.parametrize(
    ("heading", "title", "company"),
    [
        ("Buyer\nGlass City Packaging, Toledo, OH", "Buyer", "Glass City Packaging"),
        ("Adjuster\nBrightwell Insurance - Dayton, OH", "Adjuster", "Brightwell Insurance"),
        (
            "公司：浙江明远电器有限公司\n职位：主办会计\n审核会计凭证",
            "主办会计",
            "浙江明远电器有限公司",
        ),
    ],
)
def test_a_name_in_a_heading_of_several_fields_is_read_whole(heading, title, company):
    job = analyze_posting("", f"{heading}\nRequirements\n- Excel")
    assert (job.title, job.company) == (title, company)


@pytest.mark.parametrize(("words", "major"), [("会计专业本科", "会计"), ("财会类本科", "财会")])
def test_a_major_is_parted_from_its_degree(words, major):
    assert listed(f"任职要求：\n1、{words}，五年以上工作经验").startswith(f"{major}, 本科")


def test_listed_licences_are_each_needed_and_an_acronym_is_one_with_its_words():
    assert listed("任职要求：\n1、持有高压电工证、低压电工证；") == "高压电工证, 低压电工证"
    job = analyze_posting("", "Requirements\n- Knowledge of BAS (building automation)")
    assert len(rows_of(job.requirements)) == 1


def test_a_licences_state_is_no_licence_by_itself():
    job = analyze_posting("", "Requirements\n- Active Maryland LGPC or LCPC license")
    assert [each.name for each in job.requirements] == ["Maryland LGPC", "LCPC license"]


def test_an_item_inside_a_list_of_preferred_ones_is_preferred():
    bonus = "加分项\n1. 持有VDA6.3审核员证书；\n2. 六西格玛黑带；\n3. 会使用Minitab。"
    job = analyze_posting("", f"任职要求\n1. 本科学历；\n2. 熟悉SPC。\n{bonus}")
    assert [each.name for each in job.requirements if each.required] == ["本科学历", "SPC"]


def test_a_requirement_keeps_what_narrows_it():
    posting = "Preschool Teacher\nPreferred\n- Experience with children with special needs"
    assert "special needs" in listed(posting)


def test_a_language_is_kept_beside_its_frameworks():
    posting = "Requirements\n- Strong Python skills, including Django or Flask"
    assert listed(posting) == "Python, Django|Flask"
