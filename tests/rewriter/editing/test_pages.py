"""What a page limit cuts, and in which order."""

from tailorbird.v1.document_pb2 import File
from tailorbird_common.resume.edits import apply_edits
from tailorbird_rewriter.editing.pages import fit_pages
from tailorbird_rewriter.editing.working_copy import WorkingCopy
from tailorbird_rewriter.export import count_pages
from tailorbird_scorer.matching import score_match
from tests.rewriter.editing.tailoring import TODAY, start
from tests.rewriter.export.resumes import body_lines, find, parse, replace
from tests.rewriter.export.word_files import JOB, bullet, paragraph, title, word_file

POSTING = """Senior Accountant

Responsibilities
- Prepare monthly bank reconciliations.
- Run the month-end close.

Requirements
- Experience with QuickBooks.
"""
DUTIES = ["Prepared monthly bank reconciliations for 12 accounts.", "Ran the month-end close."]
TOOLS = "Tools: Photoshop, Figma, Canva, Slack, Zoom, Trello, Notion, Asana, Miro, QuickBooks"
SURPLUS = ["Typing", "Filing", "Faxing"]
HOBBIES = ["Chess", "Hiking"]
LICENCE = "Licensed forklift operator"


def accountant(chores):
    """The duties come last, where a cut from the end would take them first."""
    bullets = [f"Watered the plants on floor {floor}." for floor in range(chores)] + DUTIES
    return word_file(
        JOB,
        *map(bullet, bullets),
        title("Skills"),
        *map(bullet, [TOOLS, *SURPLUS, LICENCE]),
        title("Interests"),
        *map(bullet, HOBBIES),
        title("Education"),
        paragraph("Oregon State University"),
        paragraph("B.S. Accounting | 2015 - 2019"),
    )


def one_page(content, make_edits=lambda _: []):
    run, original = start("# Ana", POSTING, max_pages=1), File(content=content)
    tailoring = run.tailoring
    tailoring.resume.CopyFrom(parse(content))
    tailoring.edits.extend(make_edits(tailoring.resume))
    tailoring.match.CopyFrom(score_match(run.resume, tailoring.job, TODAY))
    assert count_pages(tailoring.resume, tailoring.edits, original) > 1
    working = WorkingCopy(tailoring)
    fit_pages(working, original, run.report)
    assert count_pages(tailoring.resume, working.edits, original) == 1
    return body_lines(apply_edits(tailoring.resume, working.edits))


def chores_in(lines):
    return sum("plants" in line for line in lines)


def test_hobbies_go_before_anything_else():
    lines = one_page(accountant(13))
    assert not set(HOBBIES) & set(lines)
    assert {TOOLS, *SURPLUS} <= set(lines)
    assert chores_in(lines) == 13


def test_surplus_skills_go_before_bullets_and_the_postings_duties_and_a_licence_stay():
    lines = one_page(accountant(35))
    assert not {*HOBBIES, *SURPLUS} & set(lines)
    assert "Tools: Photoshop, Figma, Canva, Slack, Zoom, Trello, QuickBooks" in lines
    assert {*DUTIES, LICENCE} <= set(lines)
    assert 13 < chores_in(lines) < 35


def test_merged_lines_do_not_come_back_when_their_host_is_cut_or_shortened():
    def merges(resume):
        chore = replace(resume, "floor 33", "floors 33 and 34")
        chore.merged_line_ids.append(find(resume, "floor 34")[1].id)
        tools = replace(resume, "Miro", "Miro, Typing")
        tools.merged_line_ids.append(find(resume, "Typing")[1].id)
        return [chore, tools]

    text = " ".join(one_page(accountant(35), merges))
    assert "QuickBooks" in text
    assert not any(words in text for words in ("33", "34", "Typing"))
