"""How an entry's heading is cut into its parts."""

import pytest

from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.outline.body import body_lines
from tailorbird_rewriter.export.outline.headings import heading_lines
from tailorbird_rewriter.export.outline.lines import text_of


def cells(text, **fields):
    entry = Entry(heading=[Line(text=text)], **fields)
    blocks = heading_lines(Section(entries=[entry]), entry, "stacked")
    return [text_of(cell) for block in blocks for cell in block.cells]


def test_a_doubled_label_is_set_once():
    found = cells("Reed College | GPA: GPA: 3.8 | Major GPA: 3.9", organization="Reed College")
    assert found == ["Reed College", "GPA: 3.8", "Major GPA: 3.9"]


@pytest.mark.parametrize("kind", ["SKILLS", "CERTIFICATES"])
def test_a_closing_note_on_references_is_no_item_of_a_list(kind):
    texts = ["Git, Jira, Go", "Hiring, sales, audit", "References available on request"]
    entry = Entry(body=[Line(text=text) for text in texts])
    lines = body_lines(Section(kind=f"SECTION_KIND_{kind}"), entry, "en")
    assert [bool(line.marker) for line in lines] == [True, True, False]


def test_no_empty_section_is_printed_and_no_statement_is_lost():
    kinds, titles = ["AWARDS", "OTHER"], ["Awards", "CDL CLASS A"]
    sections = [
        {"kind": f"SECTION_KIND_{kind}", "title": {"text": text}}
        for kind, text in zip(kinds, titles, strict=True)
    ]
    [line] = outline(Resume(sections=sections))
    assert (line.kind.name, text_of(line.cells[0])) == ("PARAGRAPH", titles[-1])


def test_only_chinese_parts_the_major_from_the_degree():
    chinese = {"organization": "浙江大学", "major": "国际经济与贸易", "degree": "学士"}
    assert cells("浙江大学 国际经济与贸易 学士", **chinese) == list(chinese.values())
    english = {"organization": "Reed College", "major": "Physics", "degree": "BSc"}
    assert cells("Reed College, BSc Physics", **english) == ["Reed College", "BSc Physics"]
