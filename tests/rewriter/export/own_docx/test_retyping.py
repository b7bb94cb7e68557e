"""What a user types keeps the look of their resume."""

import io

import docx
import pytest

from tailorbird_common.resume.columns import restore_tabs
from tailorbird_common.resume.corrections import correct_resume
from tests.rewriter.export.resumes import codes, export, parse, text_of
from tests.support.corrections import act, id_of, setting


@pytest.mark.parametrize(
    ("old", "typed", "kept"),
    [
        ("Lead\t2018 - Present", "Head Cook May 2019 - 2023", "Head Cook\tMay 2019 - 2023"),
        ("Acme\tDayton, OH", "Acme Corp   Dayton, OH", "Acme Corp\tDayton, OH"),
        (
            "2019.03-至今\t青禾\t运营",
            "2019.03-2023.08\u3000青禾 主管",
            "2019.03-2023.08\t青禾\t主管",
        ),
        ("Shipping Lead\t2018 - 2020", "Shipping Lead Hand", "Shipping Lead Hand"),
        ("Acme Paper\tDayton", "Acme Paper", "Acme Paper"),
        ("Lead\t2018 - 2020", "Lead, 2018 - 2020", "Lead, 2018 - 2020"),
    ],
)
def test_a_heading_keeps_the_gaps_between_the_columns_that_it_still_has(old, typed, kept):
    assert restore_tabs(old, typed) == kept


def test_a_retyped_heading_and_a_new_job_keep_their_look_and_stay_with_their_lines():
    document = docx.Document()
    for text in ("Ana Tester", "ana@example.com", "EXPERIENCE"):
        document.add_paragraph(text)
    heading = document.add_paragraph()
    heading.add_run("Shipping Lead").bold = True
    heading.add_run("\tMarch 2018 - Present")
    document.add_paragraph("Miami Valley Paper Co.")
    for count in range(70):
        document.add_paragraph(f"Loaded {count} trailers a night.", style="List Bullet")
    document.save(file := io.BytesIO())
    read = parse(file.getvalue())
    job = read.sections[0].entries[0]
    fields = {"role": "Supervisor", "organization": "Crown", "start": "2023-09", "end": "present"}
    changes = [
        *setting(job.heading[0].id, text="Shipping Lead March 2018 - August 2023"),
        *setting(id_of(read, "Loaded 0"), text="- Ran the dock."),
        act("add", job.id, field="line", value="1、Kept the books."),
        act("add", job.id, field="entry", fields=fields, before=True),
    ]
    own = export(correct_resume(read, changes), "docx", original=file.getvalue())
    assert "LAYOUT_NOT_KEPT" not in codes(own)
    written = {one.text: one for one in docx.Document(io.BytesIO(own.file.content)).paragraphs}
    for role, dates in (
        ("Shipping Lead", "March 2018 - August 2023"),
        ("Supervisor", "September 2023 - Present"),
    ):
        assert "".join(run.text for run in written[f"{role}\t{dates}"].runs if run.bold) == role
    assert written["Miami Valley Paper Co."].paragraph_format.keep_with_next
    assert not written["Ran the dock."].paragraph_format.keep_with_next
    assert not written["Kept the books."].paragraph_format.keep_with_next


def test_bare_details_among_labelled_ones_get_labels():
    document = docx.Document()
    header = (
        "周雨桐",
        "女 | 1995年6月 | 现居：杭州",
        "电话：138-5712-0046 | 邮箱：zhou@example.com",
    )
    for text in (*header, "专业技能", "用户运营、数据分析"):
        document.add_paragraph(text)
    document.save(file := io.BytesIO())
    text = text_of(export(parse(file.getvalue()), "text"))
    assert "性别：女" in text
    assert "出生年月：1995年6月" in text
