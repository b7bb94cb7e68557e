"""New lines and sections in the user's own DOCX are set like those around them."""

import io

import docx
import pytest

from tailorbird.v1.edit_pb2 import Edit
from tailorbird_common.documents.docx_anchors import W
from tailorbird_common.resume.edits import NEW_SKILLS_ID, NEW_SUMMARY_ID
from tests.rewriter.export.layouts import BULLETS, LAYOUTS, MORE, edited
from tests.rewriter.export.resumes import (
    codes,
    export,
    find,
    new_section,
    paragraph_texts,
    parse,
    replace,
    text_of,
)
from tests.rewriter.export.word_files import (
    JOB,
    appearance,
    body_of,
    paragraph,
    resolve,
    run,
    table,
    text_box,
    title,
    word_file,
)


@pytest.mark.parametrize(
    "original",
    [
        LAYOUTS["bullets"],
        LAYOUTS["one cell"],
        word_file(
            table([title("Experience")], [JOB.removeprefix(title("Experience")) + BULLETS]),
            paragraph(),
        ),
    ],
    ids=["paragraphs", "one cell", "rows"],
)
def test_a_new_summary_is_set_like_the_users_own_sections(original):
    def summary(_):
        return [new_section(NEW_SUMMARY_ID, "Summary", "Engineer with 3 years in freight.")]

    result = edited(original, summary)
    paragraphs = [(each.text, each.style) for each in body_of(result.file.content).iter(f"{W}p")]
    assert paragraphs[2:5] == [
        ("Summary", "Heading1"),
        ("Engineer with 3 years in freight.", None),
        ("Experience", "Heading1"),
    ]
    tracked = edited(original, summary, track_changes=True).file.content
    assert appearance(resolve(tracked, accept=False)) == appearance(original)


def test_a_summary_in_place_of_an_objective_brings_its_title():
    def summary(resume):
        edit = replace(resume, "To obtain a steady job.", "Engineer with 3 years in freight.")
        edit.section_title = "Summary"
        return [edit]

    original = word_file(
        title("Objective"), paragraph(run("To obtain a steady job.")), JOB, BULLETS
    )
    written = " ".join(paragraph_texts(edited(original, summary).file.content))
    assert "Summary Engineer with 3 years in freight." in written
    tracked = edited(original, summary, track_changes=True).file.content
    assert appearance(resolve(tracked, accept=False)) == appearance(original)


def test_a_new_last_section_can_be_rejected_in_word():
    original = LAYOUTS["bullets at the end"]
    tracked = edited(
        original, lambda _: [new_section(NEW_SKILLS_ID, "Skills", "Go, C")], track_changes=True
    ).file.content
    assert paragraph_texts(resolve(tracked, accept=True))[-2:] == ["Skills", "Go, C"]
    assert appearance(resolve(tracked, accept=False)) == appearance(original)


def test_a_section_that_has_no_place_among_floating_titles_is_reported():
    job = JOB.removeprefix(title("Experience")) + BULLETS
    original = word_file(
        paragraph(
            text_box(title("Experience"), top=200, height=50), text_box(job, top=255, height=300)
        )
    )
    result = edited(original, lambda _: [new_section(NEW_SUMMARY_ID, "Summary", "An engineer.")])
    assert codes(result) == ["EDIT_HAS_NO_PLACE"]


def test_an_entry_with_no_bullets_gets_its_first():
    original = LAYOUTS["bullets"]
    resume = parse(original)
    edit = new_section(resume.sections[1].entries[0].id, "", "Tutored 12 students.")
    last = body_of(export(resume, "docx", [edit], original).file.content).findall(f"{W}p")[-1]
    assert (last.text, last.style) == ("Tutored 12 students.", "ListBullet")


WITH_SKILLS = word_file(JOB, BULLETS, title("Skills"), paragraph(run("Git, Jira, Linux")))


def items(*names, **place):
    kind, verdict = "EDIT_KIND_ADD_ITEM", "VERDICT_SUPPORTED"
    return [
        Edit(kind=kind, verdict=verdict, after=at, reason=f"For {at}.", **place) for at in names
    ]


def skills_edits(resume):
    entry, line = find(resume, "Jira")
    added = items("Go", "Rust", "Ada", entry_id=entry.id, line_id=line.id)
    added[1].decision = "DECISION_REJECTED"
    new = {"line_id": "more", "after_line_id": line.id, "section_title": "Other"}
    added += items("Payroll", "Budgeting", entry_id=entry.id, **new)
    return [*added, replace(resume, "Git, Jira", "Jira, Git")]


@pytest.mark.parametrize("format_name", ["docx", "pdf", "markdown", "text", "json"])
def test_added_items_reach_every_export(format_name):
    resume = parse(WITH_SKILLS)
    text = text_of(export(resume, format_name, skills_edits(resume), WITH_SKILLS))
    assert all(name in text for name in ("Go", "Ada", "Payroll", "Budgeting"))
    assert "Rust" not in text


def test_added_items_are_tracked_each_with_its_reason():
    result = edited(WITH_SKILLS, skills_edits, track_changes=True)
    tracked = result.file.content
    lines = ["Jira, Git, Linux, Go, Ada", "Other: Payroll, Budgeting"]
    assert paragraph_texts(resolve(tracked, accept=True))[-2:] == lines
    assert appearance(resolve(tracked, accept=False)) == appearance(WITH_SKILLS)
    comments = {each.text for each in docx.Document(io.BytesIO(tracked)).comments}
    assert {"For Go.", "For Ada.", "For Payroll.", "For Budgeting."} <= comments
    assert not codes(result)


def test_items_make_a_section_in_the_users_own_docx():
    new = items("Go", "C", entry_id=NEW_SKILLS_ID, line_id="more", section_title="Skills")
    content = edited(LAYOUTS["bullets"], lambda _: new).file.content
    assert paragraph_texts(content)[-2:] == ["Skills", "Go, C"]


def test_an_item_that_does_not_fit_is_reported_and_the_others_are_written():
    original = word_file(
        JOB, BULLETS, title("Skills"), table([paragraph(run("Git, Jira, Linux"))], exact_height=16)
    )

    def add(resume):
        entry, line = find(resume, "Jira")
        return items("Go", MORE.strip(), "C", entry_id=entry.id, line_id=line.id)

    result = edited(original, add)
    assert codes(result) == ["EDIT_DOES_NOT_FIT"]
    assert "Git, Jira, Linux, Go, C" in paragraph_texts(result.file.content)
