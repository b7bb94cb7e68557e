import pytest

from tailorbird_common.documents.docx_anchors import index_paragraphs
from tests.parser.reading.support import (
    SENTENCE,
    codes,
    paragraph,
    read,
    run,
    saved,
    table,
    text_box,
    texts,
    word,
)


def test_a_header_a_table_and_a_text_box_are_each_read_once():
    document = word(
        paragraph("Ana Tester"),
        table(["Harbour Kitchen", "2019 - 2021"]),
        paragraph(text_box(90, 400, "Baking, Grilling")),
    )
    document.sections[0].header.paragraphs[0].text = "ana@example.com"
    source = read(saved(document))
    assert [line.text for line in source.lines] == [
        "ana@example.com",
        "Ana Tester",
        "Harbour Kitchen\t2019 - 2021",
        "Baking, Grilling",
    ]
    assert codes(source.ats_problems) == ["TEXT_BOXES", "CONTACT_IN_HEADER"]


def test_text_boxes_stored_bottom_to_top_are_read_top_to_bottom():
    boxes = [text_box(60, y, text) for y, text in ((300, "Baking"), (270, "Skills"), (60, "Ana"))]
    assert texts(saved(word(paragraph(*boxes)))) == ["Ana", "Skills", "Baking"]


def test_text_boxes_in_two_columns_are_read_a_column_at_a_time():
    left, right = ("Skills", "Baking", "Grilling"), ("Experience", "Harbour Kitchen", "Cook")
    boxes = paragraph(text_box(320, 100, *right), text_box(40, 100, *left))
    assert texts(saved(word(boxes))) == [*left, *right]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [["Skills", "Experience"], ["Baking", "Pike Cafe\nCook"]],
            ["Skills", "Baking", "Experience", "Pike Cafe", "Cook"],
        ),
        ([["Pike Cafe\nCook", "2019 - 2021\nLeeds"]], ["Pike Cafe\t2019 - 2021", "Cook\tLeeds"]),
        ([["工\n作\n经\n历", "星澜\n店长"]], ["工作经历", "星澜", "店长"]),
        ([["姓    名", "王芳", "", "性别", "女"]], ["姓 名\t王芳\t性别\t女"]),
    ],
    ids=["columns", "an entry", "an upright title", "a form"],
)
def test_a_table_is_read_as_what_it_is_used_for(rows, expected):
    assert texts(saved(word(table(*rows)))) == expected


def test_tracked_changes_are_accepted_and_content_controls_are_opened():
    changed = paragraph("Led ", f"<w:del>{run('two')}</w:del>", f"<w:ins>{run('six')}</w:ins>")
    source = read(saved(word(f"<w:sdt><w:sdtContent>{changed}</w:sdtContent></w:sdt>")))
    assert ([line.text for line in source.lines], codes(source.notices)) == (
        ["Led six"],
        ["TRACKED_CHANGES"],
    )


@pytest.mark.parametrize("look", ["<w:vanish/>", '<w:color w:val="FFFFFF"/>', '<w:sz w:val="2"/>'])
def test_hidden_text_is_left_out_with_a_warning(look):
    source = read(saved(word(paragraph(SENTENCE, run(" Kubernetes", look)))))
    assert ([line.text for line in source.lines], codes(source.notices)) == (
        [SENTENCE],
        ["HIDDEN_TEXT"],
    )


def test_white_text_on_shading_is_read():
    look = '<w:color w:val="FFFFFF"/><w:shd w:fill="223344"/>'
    assert texts(saved(word(paragraph(run("Ana Tester", look))))) == ["Ana Tester"]


def test_links_are_kept_in_both_of_word_s_forms():
    def field(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    instruction = '<w:r><w:instrText>HYPERLINK "https://example.com/b"</w:instrText></w:r>'
    document = word(
        paragraph(f'<w:hyperlink r:id="link">{run("Portfolio")}</w:hyperlink>'),
        paragraph(field("begin"), instruction, field("separate"), "Blog", field("end"), " too"),
    )
    document.part.rels.add_relationship("hyperlink", "https://example.com/p", "link", True)
    links = [link for line in read(saved(document)).lines for link in line.links]
    assert [(link.label, link.url) for link in links] == [
        ("Portfolio", "https://example.com/p"),
        ("Blog", "https://example.com/b"),
    ]


def test_styles_give_headings_and_bullets():
    document = word()
    document.add_heading("Skills", 1)
    document.add_paragraph("Baking", "List Bullet")
    heading, bullet = read(saved(document)).lines
    assert (heading.heading_level, heading.style.bold, bullet.marker) == (1, True, "•")


def test_each_anchor_leads_back_to_its_cell_s_text():
    document = word(
        paragraph("• Baked ", run("bread", "<w:b/>")), paragraph(text_box(60, 300, "Hi"))
    )
    document.add_paragraph("Pike Cafe\t2019\nCook")
    paragraphs = index_paragraphs(document)
    cells = [cell for line in read(saved(document)).lines for cell in line.cells]
    anchored = [paragraphs[a.paragraph].text[a.start : a.end] for c in cells for a in c.anchors]
    assert (
        anchored
        == [cell.text for cell in cells]
        == ["Baked bread", "Pike Cafe", "2019", "Cook", "Hi"]
    )


def test_an_upright_title_leaves_the_lines_beside_it_apart():
    jobs = ["2015-2019 青禾银行 柜员", "2020-2022 青禾集团 主任"]
    document = word(table(["工作\n经历", "\n".join(jobs)]))
    assert texts(saved(document)) == ["工作经历", *jobs]
