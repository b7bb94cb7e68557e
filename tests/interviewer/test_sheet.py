"""The preparation sheet of someone who comes back to a trade."""

import pytest

from tailorbird.v1.interview_pb2 import Briefing
from tailorbird.v1.job_pb2 import Job, Requirement, RequirementKind
from tailorbird.v1.resume_pb2 import Entry, Line, Period, Resume, Section, SectionKind
from tailorbird_interviewer.reports.sheet import write_sheet
from tailorbird_scorer.matching import score_match
from tests.interviewer.practice import TODAY

IN_PASSING = (
    "Completion of certain milestones such as obtaining an advanced degree or certification "
    "does not guarantee a promotion."
)
CARD = "A food handler card is required."


def job(role, start, end, *lines):
    body = [Line(id=f"{role}{number}", text=text) for number, text in enumerate(lines)]
    period = Period(start=start, end=end, ongoing=not end)
    return Entry(id=role, role=role, organization="Larch Hotel", period=period, body=body)


def sheet_for(*jobs, language="en"):
    resume = Resume(sections=[Section(kind=SectionKind.SECTION_KIND_WORK, entries=jobs)])
    wanted = [
        ("advanced degree", RequirementKind.REQUIREMENT_KIND_DEGREE, IN_PASSING),
        ("food handler card", RequirementKind.REQUIREMENT_KIND_LICENCE, CARD),
    ]
    posting = Job(
        title="Line Cook",
        text=f"Cook on the grill and keep to food safety rules. {CARD} {IN_PASSING}",
        requirements=[
            Requirement(id=name, name=name, quote=name, kind=kind, sentence=text, required=True)
            for name, kind, text in wanted
        ],
    )
    match = score_match(resume, posting, TODAY)
    return write_sheet(Briefing(resume=resume, job=posting, match=match, language=language), TODAY)


DESK = job("Front Desk Manager", "2019-01", "", "Cut check-in time by 30% at the front desk.")
KITCHEN = job("Sous Chef", "2014-01", "2018-12", "Worked the grill and fry stations.")


def test_the_introduction_is_about_this_trade():
    sheet = sheet_for(DESK, KITCHEN)
    assert "Sous Chef at Larch Hotel until 2018. I worked the grill" in sheet.introduction
    assert "desk" not in sheet.introduction.lower() and "5 years" in sheet.introduction
    assert "Front Desk Manager" in sheet.questions[0].question
    places = {each.place for question in sheet.questions for each in question.material}
    assert places == {"Sous Chef · Larch Hotel"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_there_are_five_questions_and_no_gap_that_the_posting_does_not_state(language):
    sheet = sheet_for(DESK, KITCHEN, language=language)
    assert len(sheet.questions) == 5 and any(each.key_points for each in sheet.questions)
    assert [(gap.name, f"{gap.posting_words}.") for gap in sheet.gaps] == [
        ("food handler card", CARD)
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Promoted from porter to cook.", "I was promoted from porter to cook."),
        ("Prepares sauces for the grill.", "I prepare sauces for the grill."),
    ],
)
def test_a_line_is_put_in_the_first_person(line, said):
    assert said in sheet_for(job("Cook", "2020-01", "", line)).introduction
