"""Merged, split, dropped and moved lines and sections, and the headline, in the user's own DOCX."""

import pytest

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Edit
from tailorbird_common.documents.docx_anchors import W
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEW_SKILLS_ID,
    NEW_SUMMARY_ID,
    SECTIONS_ID,
    apply_edits,
)
from tailorbird_rewriter.export import unwritten_edits
from tests.rewriter.export.layouts import BULLETS, LATER, LAYOUTS, MORE
from tests.rewriter.export.resumes import (
    body_lines,
    export,
    find,
    insert_after,
    leave_out,
    new_section,
    paragraph_texts,
    parse,
    replace,
)
from tests.rewriter.export.word_files import (
    JOB,
    appearance,
    body_of,
    bold,
    bold_text,
    bullet,
    paragraph,
    resolve,
    run,
    table,
    text_box,
    title,
    word_file,
)

INTERESTS = title("Interests") + bullet("Chess") + bullet("Hiking")


def merge(resume, words, other, text):
    edit = replace(resume, words, "")
    edit.after = text
    edit.merged_line_ids.append(find(resume, other)[1].id)
    return edit


def split(resume, words, first, second):
    edits = [replace(resume, words, ""), insert_after(resume, words, second)]
    edits[0].after = first
    edits[1].evidence.append(edits[0].before)
    return edits


def headline(kind, **fields):
    return Edit(kind=kind, entry_id=HEADLINE_ID, verdict="VERDICT_SUPPORTED", **fields)


def order_of(resume, *titles):
    ids = {section.title.text: section.id for section in resume.sections}
    order = [ids[each] for each in titles]
    return Edit(
        kind="EDIT_KIND_REORDER", entry_id=SECTIONS_ID, order=order, verdict="VERDICT_SUPPORTED"
    )


def texts(content):
    return list(filter(None, paragraph_texts(content)))


def unwritten(original, resume, edits):
    for number, edit in enumerate(edits):
        edit.id = f"edit-{number}"
    return unwritten_edits(resume, edits, File(content=original))


def written(original, resume, edits):
    """The file with every edit, once its tracked form is shown to accept and reject cleanly."""
    assert not unwritten(original, resume, edits)
    plain = export(resume, "docx", edits, original).file.content
    tracked = export(resume, "docx", edits, original, track_changes=True).file.content
    assert texts(resolve(tracked, accept=True)) == texts(plain)
    rejected = appearance(resolve(tracked, accept=False))
    assert [at for at in rejected if at[1]] == [at for at in appearance(original) if at[1]]
    for content in (plain, tracked):
        ids = body_of(content).xpath(".//*[@w:author]/@w:id")
        assert len(ids) == len(set(ids))
    return plain


@pytest.mark.parametrize("layout", LAYOUTS)
def test_merged_and_split_lines_keep_their_bold_words(layout):
    resume = parse(LAYOUTS[layout])
    edits = [
        merge(resume, "Bravo", "Alpha", "Built the tracker, which cut costs by 40%."),
        *split(resume, "Charlie", "Wrote the manual.", "Trained new staff."),
    ]
    content = written(LAYOUTS[layout], resume, edits)
    assert body_lines(parse(content)) == body_lines(apply_edits(resume, edits))
    assert "40%" in bold_text(content)


@pytest.mark.parametrize(
    "interests",
    [INTERESTS, table([title("Interests")]) + bullet("Chess") + bullet("Hiking")],
    ids=["paragraph", "table"],
)
def test_an_emptied_section_loses_its_title(interests):
    original = word_file(JOB, BULLETS, interests, LATER)
    resume = parse(original)
    content = written(original, resume, [leave_out(resume, "Chess"), leave_out(resume, "Hiking")])
    assert appearance(content) == appearance(LAYOUTS["bullets"])


def test_an_emptied_section_can_end_the_document_after_a_table():
    original = word_file(JOB, table([BULLETS]), INTERESTS)
    resume = parse(original)
    content = written(original, resume, [leave_out(resume, "Chess"), leave_out(resume, "Hiking")])
    assert texts(content) == texts(original)[:-3]
    assert body_of(content)[-2].tag == f"{W}p"


def test_a_new_line_that_is_left_out_again_is_not_written():
    resume = parse(LAYOUTS["bullets"])
    added, cut = insert_after(resume, "Alpha", "Delta."), leave_out(resume, "Alpha")
    cut.line_id = added.line_id
    assert texts(written(LAYOUTS["bullets"], resume, [added, cut])) == texts(LAYOUTS["bullets"])


def test_a_new_headline_is_set_like_the_line_under_the_name_and_can_be_replaced():
    resume = parse(LAYOUTS["bullets"])
    new = headline(
        "EDIT_KIND_INSERT", line_id="new", after_line_id=resume.header[0].id, after="Data Engineer"
    )
    content = written(LAYOUTS["bullets"], resume, [new])
    second = body_of(content).findall(f"{W}p")[1]
    assert (second.text, second.style) == ("Data Engineer", None)
    resume = parse(content)
    other = headline("EDIT_KIND_REPLACE", line_id=resume.header[1].id, before="Data", after="Lead")
    assert texts(written(content, resume, [other]))[1] == "Lead Engineer"


@pytest.mark.parametrize(
    "original",
    [
        word_file(JOB, BULLETS, INTERESTS, LATER),
        word_file(table([JOB + BULLETS + INTERESTS + LATER]), paragraph()),
        word_file(table([JOB + BULLETS], [INTERESTS], [LATER]), paragraph()),
    ],
    ids=["paragraphs", "one cell", "rows"],
)
def test_sections_move_with_their_edits(original):
    resume = parse(original)
    edits = [
        order_of(resume, "Interests", "Education", "Experience"),
        replace(resume, "Chess", "Go"),
        leave_out(resume, "Bravo"),
        insert_after(resume, "Charlie", "Delta: ran the night shift."),
        insert_after(resume, "Hiking", "Rowing"),
    ]
    content = written(original, resume, edits)
    again = parse(content)
    assert [at.title.text for at in again.sections] == ["Interests", "Education", "Experience"]
    before_last, last = body_of(content)[-3:-1]
    assert last.text or before_last.tag == f"{W}tbl" or not body_of(original)[-2].text
    assert body_lines(again) == body_lines(apply_edits(resume, edits))


def test_new_sections_take_their_place_in_the_order():
    original = word_file(LATER, JOB, BULLETS)
    resume = parse(original)
    edits = [
        insert_after(resume, "Charlie", "Delta: ran the night shift."),
        new_section(NEW_SUMMARY_ID, "Summary", "An engineer."),
        new_section(NEW_SKILLS_ID, "Skills", "Go, C"),
    ]
    titles = ["Summary", "Skills", "Experience", "Education"]
    edits.append(order_of(apply_edits(resume, edits), *titles))
    again = parse(written(original, resume, edits))
    assert [section.title.text for section in again.sections] == titles
    assert body_lines(again) == body_lines(apply_edits(resume, edits))


@pytest.mark.parametrize(
    "original",
    [
        word_file(table([INTERESTS, JOB + BULLETS + LATER]), paragraph()),
        word_file(paragraph(text_box(INTERESTS + JOB + BULLETS + LATER, top=200, height=500))),
    ],
    ids=["two columns", "text box"],
)
def test_sections_that_cannot_move_are_reported(original):
    resume = parse(original)
    edits = [order_of(resume, "Experience", "Education", "Interests")]
    assert [at.code for at in unwritten(original, resume, edits)] == ["EDIT_HAS_NO_PLACE"]
    assert appearance(export(resume, "docx", edits, original).file.content) == appearance(original)


def test_regrouped_skills_run_across_a_grid():
    rows = (list(map(paragraph, row.split())) for row in ("Python Git SQL", "Docker Go Linux"))
    original = word_file(JOB, BULLETS, title("Skills"), table(*rows), paragraph())
    resume = parse(original)
    lines = ["Languages: Python, Go, SQL", "Tools: Docker, Git, Linux"]
    edits = [merge(resume, "Python", "Docker", lines[0]), insert_after(resume, "Python", lines[1])]
    content = written(original, resume, edits)
    assert texts(content)[-3:] == ["Skills", *lines]
    assert body_of(content).xpath(".//w:gridSpan/@w:val") == ["3", "3"]


@pytest.mark.parametrize(
    "skills",
    [
        paragraph(bold("Technical: "), "Python, Git, Go, Jira"),
        table([paragraph(bold("Technical")), paragraph("Python, Git, Go, Jira")]) + paragraph(),
    ],
    ids=["paragraph", "column"],
)
def test_the_labels_of_regrouped_skills_are_set_like_the_old_one(skills):
    original = word_file(JOB, BULLETS, title("Skills"), skills)
    resume = parse(original)
    edits = split(resume, "Python", "Languages: Python, Go", "Tools: Git, Jira")
    content = written(original, resume, edits)
    assert "".join(filter(str.isalpha, bold_text(content).split("40%")[1])) == "LanguagesTools"
    assert texts(content)[-1].endswith("Git, Jira")


@pytest.mark.parametrize(
    "make_edits",
    [
        lambda resume: [merge(resume, "Alpha", "Bravo", f"Cut costs{MORE}.")],
        lambda resume: split(resume, "Alpha", "Cut costs.", f"Saved 40%{MORE}."),
    ],
    ids=["merge", "split"],
)
def test_no_half_of_a_merge_or_a_split_is_written_alone(make_edits):
    original = word_file(JOB, table([BULLETS], exact_height=55))
    resume = parse(original)
    edits = make_edits(resume)
    assert [at.target_id for at in unwritten(original, resume, edits)] == [at.id for at in edits]
    assert texts(export(resume, "docx", edits, original).file.content) == texts(original)


def test_a_model_does_not_put_another_skill_beside_a_rating_bar():
    rows = ([paragraph(at), paragraph("<w:r><w:drawing/></w:r>")] for at in ("Excel", "Python"))
    original = word_file(JOB, BULLETS, title("Skills"), table(*rows), paragraph())
    resume = parse(original)
    edit = replace(resume, "Excel", "SQL")
    edit.maker = "MAKER_MODEL"
    assert [at.code for at in unwritten(original, resume, [edit])] == ["EDIT_BESIDE_PICTURE"]


def test_in_a_chinese_template_each_answer_is_written_or_offers_a_choice():
    """One box holds all the text, and a rule is drawn over it under the second title."""
    job = (
        title("工作经历")
        + paragraph("2019.09 - 2023.06\t武汉映山科技有限公司\t会计")
        + paragraph("1. 负责费用报销审核和凭证录入。")
    )
    rest = title("自我评价") + paragraph("工作认真负责，能够承受较大的工作压力。") * 6
    original = word_file(
        paragraph(
            text_box(job + paragraph() * 3 + rest, top=200, height=500),
            text_box(paragraph(), top=395, height=2),
        )
    )
    resume = parse(original)
    answers = ["负责增值税纳税申报。", "使用金蝶完成月末结账。", "编制年度预算。"]
    edits = [insert_after(resume, "凭证", answer) for answer in answers]
    for number, edit in enumerate(edits):
        edit.line_id = f"answer-{number}"
    edits.append(replace(resume, "录入", "录入" + "，核对往来账目" * 8))
    notices = unwritten(original, resume, edits)
    result = export(resume, "docx", edits, original)
    paragraphs = paragraph_texts(result.file.content)
    missing = [edit for edit in edits if edit.after not in "".join(paragraphs)]
    assert missing == edits[1:]
    assert [at.target_id for at in notices] == [edit.id for edit in missing]
    assert [at.message for at in notices] == [at.message for at in result.notices]
    assert len({at.message for at in notices}) == 3
    assert paragraphs.index("自我评价") == paragraph_texts(original).index("自我评价")

    length = int(notices[-1].message.partition("缩短到约 ")[2].split()[0])
    edits[-1].after = edits[-1].after[:length]
    assert edits[-1].id not in [at.target_id for at in unwritten(original, resume, edits)]


def test_splitting_a_run_with_the_users_tracked_formatting_repeats_no_revision_id():
    theirs = '<w:i/><w:rPrChange w:id="7" w:author="Ana"><w:rPr/></w:rPrChange>'
    original = word_file(JOB, BULLETS, bullet(run("Delta: ran the night shift.", theirs)))
    resume = parse(original)
    for track in (False, True):
        edits = [replace(resume, "night", "day")]
        content = export(resume, "docx", edits, original, track_changes=track).file.content
        ids = body_of(content).xpath(".//*[@w:author]/@w:id")
        assert len(ids) == len(set(ids)) > 1
