"""A resume that was misread or mistyped says so, and a sound one is left in peace."""

from datetime import date

import pytest

from tailorbird_cli.views.parsed_resume import show_resume
from tailorbird_common.resume.years import months_worked
from tests.parser.structure.support import jobs, parse

YEAR = date.today().year
TOP = "Ana Tester\nana@example.org\n\n"
JOB = "EXPERIENCE\nClerk, Oak Bank, 2010 - 2015\n"
SCHOOL = "EDUCATION\nReed College, Bachelor of Arts"
ENGLISH = (
    "Reconciled the accounts of forty branches every month and",
    "reported the differences to the regional controller.",
)
CHINESE = ("负责四十家分行每月的账目核对工作，并将发现的差异", "汇报给区域财务负责人。")


def notices(text):
    return [(notice.code, notice.target_id) for notice in parse(TOP + text).notices]


@pytest.mark.parametrize(
    ("text", "is_said"),
    [
        (f"SUMMARY\nI kept the books of a plumber for many years.\n\n{SCHOOL}, 2010", True),
        (f"EXPERIENCE\nI kept the books of a plumber.\nThen I left for a bank.\n\n{SCHOOL}", True),
        (f"SUMMARY\nI kept the books of a plumber from 2012 to 2020.\n\n{SCHOOL}", True),
        ("自我评价\n做过多年账务工作。\n\n教育经历\n浙江大学 本科 2006-2010", True),
        (f"{SCHOOL}, Expected May {YEAR + 4}\n\nSKILLS\nExcel", False),
        (f"{SCHOOL}, {YEAR - 1}\n\nEXPERIENCE\nI am looking for my first job.", False),
        (f"{SCHOOL}\n\nSKILLS\nExcel", False),
        ("教育经历\n浙江大学 本科 2020.09-至今", False),
    ],
)
def test_lost_jobs_are_said_and_a_student_is_not_scolded(text, is_said):
    assert notices(text) == [("NO_JOBS_FOUND", "")] * is_said


@pytest.mark.parametrize(("halves", "space"), [(ENGLISH, " "), (CHINESE, "")])
def test_bullets_that_are_split_at_each_line_end_are_said(halves, space, capsys):
    split, whole = ("".join(f"• {mark.join(halves)}\n" * 3) for mark in ("\n• ", space))
    assert (notices(JOB + split), notices(JOB + whole)) == ([("BROKEN_LINES", "")], [])
    assert notices(JOB + f"• {halves[0].lower()}\n" * 6) == []
    show_resume("resume.txt", parse(TOP + JOB + split))
    printed = capsys.readouterr().out
    assert "Sentences seem to be split" in printed and "No problem" not in printed


@pytest.mark.parametrize(
    "dates",
    [
        *("Mar 2025 - Mar 2062", "03/2025 - 03/2062", "2025 - 2062", "2025.03-2062.03"),
        *("2025年3月-2206年3月", "Mar 1025 - Mar 2026", "Mar 1025 - Present"),
    ],
)
def test_a_mistyped_year_is_queried_on_its_entry(dates):
    text = f"EXPERIENCE\nBookkeeper, Alder Plumbing, {dates}\nCareer break, 2015 - 2025"
    resume = parse(TOP + text)
    assert [job[0] for job in jobs(resume)] == ["Alder Plumbing", "Career break"]
    assert notices(text) == [("DATES_UNLIKELY", "e1")]
    assert months_worked(resume, date(2026, 2, 1)) <= 12
