from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.parsing import found_facts, true_facts
from benchmarks.resumes.samples import BUILT_IN, make_sample
from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Anchor
from tailorbird_common.resume.json_resume import to_json_resume
from tailorbird_common.resume.walk import all_lines
from tailorbird_parser.reading import read_file
from tailorbird_parser.reading.source import Cell, SourceDocument, SourceLine, Span, Style
from tailorbird_parser.structure.builder import build_resume
from tailorbird_parser.structure.lines.wrapping import join_wrapped
from tests.parser.reading.support import read
from tests.parser.structure.support import entries, jobs, parse, texts


def printed(text, left=50, right=500, **more):
    cells = [Cell([Span(text, Style(10))], left, right)]
    shape = {"wraps": True, "page": 1, "column_left": 50, "column_right": 500, "space_above": 2}
    return SourceLine(cells, **shape | more)


def outline(resume):
    return [(section.title.text, section.kind) for section in resume.sections]


def test_an_unknown_heading_is_a_section_under_its_own_title():
    resume = parse(
        """
        # Ana Tester
        ## Where I Have Been
        Cook, Quillon, 2019 - 2021
        ## Skills
        ### Languages
        Python
        ## Beyond the Desk
        Chess
        """,
        "resume.md",
    )
    assert outline(resume) == [
        ("Where I Have Been", pb.SECTION_KIND_WORK),
        ("Skills", pb.SECTION_KIND_SKILLS),
        ("Beyond the Desk", pb.SECTION_KIND_OTHER),
    ]


def test_a_label_in_a_job_is_no_section():
    job = "Cook, Quillon, 2019 - 2021\nAchievements:\n- Baked\n\n"
    assert outline(parse(f"EXPERIENCE\n{job}{job}")) == [("EXPERIENCE", pb.SECTION_KIND_WORK)]


def test_a_resume_with_no_titles():
    resume = parse(
        "Ana Tester\n\nCook, Quillon, 2019 - 2021\n- Baked\n\nBSc, Reed College, 2015 - 2019"
    )
    assert outline(resume) == [("", pb.SECTION_KIND_WORK), ("", pb.SECTION_KIND_EDUCATION)]


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        ("Kept the books of the", "Leeds office.", "Kept the books of the Leeds office."),
        ("Ran the infra-", "structure", "Ran the infrastructure"),
        ("Led a cross-", "functional team", "Led a cross-functional team"),
        ("负责订单系", "统的开发。", "负责订单系统的开发。"),
    ],
)
def test_wrapped_words_are_neither_glued_nor_split(first, second, whole):
    lines = [printed(first, 60, marker="•"), printed(second, 60, 130)]
    assert texts(join_wrapped(lines)) == [whole]


def test_a_line_with_room_left_has_not_wrapped():
    lines = [printed("Baked bread", 60, 150, marker="•"), printed("Head Cook", 50, 100)]
    assert len(join_wrapped(lines)) == 2


def test_typed_chinese_lines_of_like_length_have_not_wrapped():
    lines = [
        "跟进订单生产和出货，制作装箱单和发票，处理信用证交单等出口事务",
        "负责订舱和核对提单，熟悉常用的贸易术语以及各种付款方式",
        "英语可作为工作语言，能独立书写邮件；西班牙语刚开始自学",
        "熟练使用办公软件和邮件系统，持有驾照，也能接受长期出差",
        "会开车",
    ]
    assert texts(join_wrapped(read("\n".join(lines).encode()).lines)) == lines


def test_an_entry_goes_on_over_a_page():
    lines = [
        printed("EXPERIENCE", right=120),
        printed("Cook, Quillon, 2019 - 2021", right=200),
        printed("Baked bread for the", 60, marker="•"),
        printed("whole street", 60, 120, page=2, space_above=40),
        printed("Swept", 60, 90, marker="•", page=2),
    ]
    resume = build_resume(SourceDocument("resume.pdf", "pdf", lines))
    assert jobs(resume) == [("Quillon", "Cook", "2019", "2021")]
    assert texts(entries(resume)[0].body) == ["Baked bread for the whole street", "Swept"]


def test_doubtful_ocr_is_marked():
    lines = [printed("Ana Tester", right=120), printed("Sk1lls", right=90, confidence=0.4)]
    resume = build_resume(SourceDocument("scan.png", "image", lines))
    assert [(notice.code, notice.target_id) for notice in resume.notices] == [
        ("OCR_DOUBTFUL", "l2"),
        ("HISTORY_NOT_FOUND", ""),
    ]


@pytest.mark.parametrize("writer", BUILT_IN)
def test_generated_resumes_are_read_right(writer, tmp_path):
    right = total = 0
    for seed in range(10):
        sample = make_sample("development", writer, seed, tmp_path)
        wanted = true_facts(sample.candidate)
        found = found_facts(build_resume(read_file(sample.file)), sample.candidate)
        right += 2 * (wanted & found).total()
        total += wanted.total() + found.total()
    assert right / total > 0.93


PHRASES = """
Ana Tester;EXPERIENCE;Education;Skills;Contact;Projects;Languages;WORK;工作经历;实习/项目经历;姓名
张三;Sous Chef;Quillon Ltd;Reed College;BSc Physics;浙江大学 本科;2019 - 2021;May 2020;2018 –
Present;至今;Leeds, UK;2 years;Company;Dates;职位：;Skills: Go, SQL;ana@example.com;+44 20 7946 0958
Baked bread for the whole street.;and the infra-;structure;负责订单系统的开发。;• Swept floors
(;|;-;Dean's List 2015;毕业院校：浙江大学;中国银行;成都分行;2020 年;x;at
"""
PIECES = st.sampled_from(PHRASES.strip().replace("\n", ";").split(";"))
STYLES = st.builds(Style, st.sampled_from([10, 10, 14, 22]), st.booleans())
CELLS = st.lists(st.builds(Span, PIECES, STYLES), min_size=1, max_size=2)
LINES = st.builds(
    SourceLine,
    cells=st.lists(CELLS, min_size=1, max_size=3),
    marker=st.sampled_from(["", "", "", "•"]),
    wraps=st.booleans(),
    space_above=st.sampled_from([0, 2, 12]),
    column=st.sampled_from([0, 0, 0, 1]),
    column_right=st.just(500),
    heading_level=st.sampled_from([0, 0, 0, 0, 2]),
)


def placed(lines):
    """Give each cell a place on the page and an anchor of its own."""
    for number, line in enumerate(lines):
        line.cells = [
            Cell(
                spans,
                50 + 150 * i,
                50 + 150 * i + 10 * len(spans[0].text),
                [Anchor(line=number, start=i)],
            )
            for i, spans in enumerate(line.cells)
        ]
    return lines


def letters(lines):
    return Counter(filter(str.isalnum, "".join(texts(lines))))


def anchors(lines):
    return sorted((anchor.line, anchor.start) for line in lines for anchor in line.anchors)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(LINES, min_size=1, max_size=14).map(placed))
def test_every_line_lands_exactly_once(lines):
    resume = build_resume(SourceDocument("resume.pdf", "pdf", lines))
    landed = list(all_lines(resume))
    assert letters(landed) == letters(lines)
    assert anchors(landed) == anchors(lines)
    assert len({line.id for line in landed}) == len(landed)
    again = build_resume(SourceDocument("resume.json", "json", data=to_json_resume(resume)))
    assert texts(all_lines(again)) == texts(landed)


def test_a_title_is_known_in_the_singular():
    resume = parse("Ana Tester\n\nAcademic qualification\nBSc Physics, Reed College, 2015")
    assert [section.kind for section in resume.sections] == [pb.SECTION_KIND_EDUCATION]


def test_underlined_titles_neither_join_nor_split_their_neighbours():
    resume = parse(
        "Ana Tester\n\nEducation\n----\nBSc, Reed College, 2015\n\n"
        "Skills\n----\nInterests\tChess\nC ++\n\nExperience\n----\nCook, Quillon, 2019 - 2021"
    )
    titles = [section.title.text for section in resume.sections]
    assert titles == ["Education", "Skills", "Experience"]


def test_a_lower_heading_of_the_same_kind_stays_in_its_section():
    resume = parse("# 林晓\n## 项目经历\n### 科研项目\n- 建模\n### 开源项目\n- 插件", "resume.md")
    assert [len(section.entries) for section in resume.sections] == [2]


def test_bold_titles_stand_out_where_most_text_is_bold():
    resume = parse(
        "# Ana Tester\n## Experience\n**Head Chef at The Quillon Arms, Leeds, 2019 - 2021**\n\n"
        "**Details**\n\nana@example.com\n\n**Skills**\n\nMenu Planning",
        "resume.md",
    )
    assert resume.sections[-1].kind == pb.SECTION_KIND_SKILLS


JOB = "Ana Tester\n\nEXPERIENCE\nCook, Quillon Ltd, 2019 - 2021\n- Baked bread\n- Swept floors\n"


@pytest.mark.parametrize("case", [str.lower, str.title, str.upper])
def test_titles_after_the_last_job_are_found_in_any_case(case):
    skills = f"{case('skills')}: knife work / pastry / stock control / rotas, etc."
    resume = parse(f"{JOB}\n{skills}\n{case('education')}\nReed College 2016")
    kinds = [pb.SECTION_KIND_WORK, pb.SECTION_KIND_SKILLS, pb.SECTION_KIND_EDUCATION]
    assert [section.kind for section in resume.sections] == kinds
    assert texts(resume.sections[1].entries[0].body) == [skills]


@pytest.mark.parametrize(
    "rest",
    [
        "Skills: pastry, rotas",
        "\nSkills: pastry, rotas\n\nPorter, Fernway Ltd, 2017 - 2019\n- Washed pots",
        "\nSkills: pastry\n\nPorter, Fernway Ltd, 2017 - 2019\n- Washed pots\n\nSkills: mopping",
        "- Ran the apprentices' continuing\neducation\n- Washed pots",
        "- Looked after the apprentices, incl.\neducation\n- Washed pots",
    ],
)
def test_a_jobs_own_skills_and_the_end_of_its_sentence_stay_in_it(rest):
    assert outline(parse(JOB + rest)) == [("EXPERIENCE", pb.SECTION_KIND_WORK)]


@pytest.mark.parametrize(
    ("second", "count"),
    [
        ("Elm Tennis Club January 2012 Floor Management Assisted Managers", 2),
        ("Elm Tennis Club in January 2012 and after", 1),
        ("Microsoft Office 2016 Professional", 1),
    ],
)
def test_a_name_and_a_date_do_not_continue_a_bullet(second, count):
    bullet = printed("Answered the calls of members and guests at the front desk", marker="•")
    assert len(join_wrapped([bullet, printed(second, right=400)])) == count


def test_a_tradesmans_plain_headings_and_small_towns():
    resume = parse(
        """
        Ana Tester

        WORK HISTORY
        Press Operator, Quillon Plastics, Wauseon OH, 2016 - 2020
        Ran two presses

        SCHOOLS
        Delta High School, diploma 2015
        """
    )
    assert jobs(resume) == [("Quillon Plastics", "Press Operator", "2016", "2020")]
    assert ("SCHOOLS", pb.SECTION_KIND_EDUCATION) in outline(resume)


def test_a_documents_title_is_no_section():
    lines = [
        "**个人简历**",
        "姓名：周立强  出生年月：1991.05",
        "**工作经历**",
        "2019.04-至今 恒达机械有限公司 电工",
    ]
    resume = parse("\n\n".join(lines), "resume.md")
    assert outline(resume) == [("工作经历", pb.SECTION_KIND_WORK)]
