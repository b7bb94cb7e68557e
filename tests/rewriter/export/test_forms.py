"""A Chinese resume that is one table, with a cell for each label and each value."""

import io
import re

import docx
import pytest

from tailorbird_common.documents.docx_anchors import W
from tailorbird_common.resume.corrections import correct_resume
from tests.rewriter.editing.tailoring import start
from tests.rewriter.export.resumes import codes, export, parse, text_of
from tests.rewriter.export.word_files import appearance, body_of, resolve
from tests.support.corrections import act

HEADER = [
    "姓  名|周晓雯|性  别|女|照片",
    "出生年月|1993.06|民  族||",
    "婚  否||学  历|本科|",
    "联系电话|138-0731-2246|电子邮箱|zhou@example.com|",
    "现居地|深圳龙岗|求职意向|人事专员|",
]
SECTIONS = [
    "工作经历",
    "2018.04-2022.02|深圳市联创电子有限公司|招聘专员",
    "1、负责技术员招聘，年均入职320人；\n2、组织新员工入职培训，每月2期。",
    "2014.07-2018.03|长沙恒达商贸有限公司|人事助理",
    "1、办理员工入离职手续及档案管理；\n2、负责考勤统计，办理社保增减员。",
    "自我评价",
    "本人性格开朗，工作认真负责，有较强的沟通能力和团队合作精神。",
]
DUTIES = ["负责研发岗位招聘，年均到岗85人；", "对接6家猎头，推行内推奖励；", "每月编制招聘报表。"]


def form(header=HEADER):
    document = docx.Document()
    table = document.add_table(rows=0, cols=5, style="Table Grid")
    for row in (*header, *SECTIONS):
        texts, cells = row.split("|"), table.add_row().cells
        if len(texts) < len(cells):
            cells[len(texts) - 1].merge(cells[-1])
        for cell, text in zip(cells, texts, strict=False):
            first, *rest = text.split("\n")
            cell.paragraphs[0].add_run(first).bold = row in ("工作经历", "自我评价")
            for line in rest:
                cell.add_paragraph(line)
    document.save(file := io.BytesIO())
    return file.getvalue()


def rows_of(content):
    rows = body_of(content).iter(f"{W}tr")
    return [
        "|".join("\n".join(at.text for at in cell.p_lst) for cell in row.tc_lst) for row in rows
    ]


def with_new_job(resume, near, before):
    heading = "2022.03-至今\t德普材料有限公司\t招聘主管"
    near_id = resume.sections[0].entries[near].id
    resume = correct_resume(
        resume, [act("add", near_id, field="entry", value=heading, before=before)]
    )
    job = next(at for at in resume.sections[0].entries if at.heading[0].added)
    return correct_resume(resume, [act("add", job.id, field="line", value=at) for at in DUTIES])


@pytest.mark.parametrize("format_name", ["pdf", "docx", "text"])
def test_labels_are_joined_to_their_values(format_name):
    text = text_of(export(parse(form()), format_name))
    assert text.partition("工作经历")[0].replace("|", " ").split() == [
        "周晓雯",
        "求职意向：人事专员",
        "性别：女",
        "出生年月：1993.06",
        "学历：本科",
        "联系电话：138-0731-2246",
        "电子邮箱：zhou@example.com",
        "现居地：深圳龙岗",
    ]


def test_values_without_labels_are_not_paired():
    header = [
        "周晓雯",
        "本科|五年经验|英语四级|随时到岗",
        "电话|138-0731-2246|邮箱|zhou@example.com",
    ]
    text = text_of(export(parse(form(header)), "text"))
    assert re.findall(r"\w+：", text) == ["电话：", "邮箱："]


async def test_a_headline_does_not_repeat_the_label_beside_it():
    original = form()
    run = start("周晓雯", "招聘主管\n\n任职要求\n1、三年以上招聘经验。")
    run.tailoring.resume.CopyFrom(parse(original))
    await run.submit({}, headline="求职意向：招聘主管")
    resume, edits = run.tailoring.resume, run.tailoring.edits
    own = export(resume, "docx", edits, original).file.content
    assert "现居地|深圳龙岗|求职意向|招聘主管|" in rows_of(own)
    assert text_of(export(resume, "text", edits)).splitlines()[1] == "求职意向：招聘主管"


@pytest.mark.parametrize(("near", "before", "row"), [(0, True, 1), (0, False, 3), (1, False, 5)])
def test_a_new_job_has_its_neighbours_form(near, before, row):
    original = form()
    resume = with_new_job(parse(original), near, before)
    numbered = [f"{number}、{duty}" for number, duty in enumerate(DUTIES, 1)]
    new = ["2022.03-至今|德普材料有限公司|招聘主管", "\n".join(numbered)]
    own = export(resume, "docx", original=original)
    assert not codes(own)
    assert rows_of(own.file.content) == [*HEADER, *SECTIONS[:row], *new, *SECTIONS[row:]]
    tracked = export(resume, "docx", original=original, track_changes=True).file.content
    assert appearance(resolve(tracked, accept=False)) == appearance(original)
    assert "".join(numbered) in "".join(text_of(export(resume, "text")).split())


def test_a_job_that_is_moved_or_deleted_leaves_no_empty_row():
    original = form()
    resume = parse(original)
    first, second = (entry.id for entry in resume.sections[0].entries)
    for change, rows in [
        (act("move", first, destination_id=second), (0, 3, 4, 1, 2, 5, 6)),
        (act("delete", first), (0, 3, 4, 5, 6)),
    ]:
        own = export(correct_resume(resume, [change]), "docx", original=original)
        assert rows_of(own.file.content) == [*HEADER, *(SECTIONS[at] for at in rows)]
