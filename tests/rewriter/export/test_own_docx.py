"""The user's own DOCX comes back with only the edited words changed."""

import io
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision
from tailorbird_common.docx_anchors import W
from tailorbird_common.resume.edits import NEW_SKILLS_ID, NEW_SUMMARY_ID, apply_edits
from tests.rewriter.export.resumes import (
    body_lines,
    codes,
    export,
    find,
    insert_after,
    leave_out,
    new_section,
    paragraph_texts,
    parse,
    reorder,
    replace,
)
from tests.rewriter.export.word_files import (
    BREAK,
    JOB,
    LINK,
    appearance,
    body_of,
    bold,
    bold_text,
    bullet,
    field_link,
    link,
    paragraph,
    resolve,
    run,
    table,
    text_box,
    title,
    word_file,
)

ALPHA = ["Alpha: cut costs by ", bold("40%"), " in one year."]
BRAVO = ["Bravo: built ", link("the tracker"), " for 300 customers."]
CHARLIE = ["Char", "lie: wrote ", field_link("the manual"), " for new staff."]
LINES = [ALPHA, BRAVO, CHARLIE]
BULLETS = "".join(bullet(*line) for line in LINES)
LATER = (
    title("Education")
    + paragraph(bold("Oregon State University"))
    + paragraph("B.S. Physics | 2015 - 2019")
)
LAYOUTS = {
    "bullets": word_file(JOB, BULLETS, LATER),
    "bullets at the end": word_file(JOB, BULLETS),
    "last bullet spaced": word_file(
        JOB,
        bullet(*ALPHA),
        bullet(*BRAVO),
        bullet(*CHARLIE, settings='<w:spacing w:after="400"/>'),
        LATER,
    ),
    "typed numbers": word_file(
        JOB, *(paragraph(f"{n}. ", *line) for n, line in enumerate(LINES, 1)), LATER
    ),
    "line breaks": word_file(
        JOB, paragraph("• ", *ALPHA, BREAK, "• ", *BRAVO, BREAK, "• ", *CHARLIE), LATER
    ),
    "one cell": word_file(table([JOB + BULLETS]), LATER),
    "a row each": word_file(JOB, table(*([bullet(*line)] for line in LINES)), LATER),
    "text box": word_file(paragraph(text_box(JOB + BULLETS, top=200, height=400))),
}
NAMES = ["Alpha", "Bravo", "Charlie"]
MORE = " and then some more words that take up a good deal of room on the page" * 3


def edited(original, make_edits, **options):
    resume = parse(original)
    return export(resume, "docx", make_edits(resume), original, **options)


@st.composite
def edit_plans(draw):
    """A function from a resume to edits of every kind."""
    words = st.lists(st.sampled_from(["fast", "SQL", "40%", "<b>&amp;", "数据", "the"]), max_size=3)
    rewordings = {
        name: (draw(st.integers(1, 8)), draw(st.integers(0, 3)), draw(words))
        for name in draw(st.sets(st.sampled_from(NAMES)))
    }
    order = draw(st.permutations(NAMES))
    gone = draw(st.sets(st.sampled_from(NAMES), max_size=2))
    followed = draw(st.sets(st.sampled_from(NAMES), max_size=2))

    def make(resume):
        edits = [reorder(resume, *order)]
        for name, (start, length, new) in sorted(rewordings.items()):
            text = find(resume, name)[1].text
            parts = text.split(" ")
            parts[start : start + length] = new
            edits.append(replace(resume, text, " ".join([*parts, "now."])))
        edits += [
            insert_after(resume, name, f"Added after {name[0]} here.") for name in sorted(followed)
        ]
        return edits + [leave_out(resume, name) for name in sorted(gone)]

    return make


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=5, derandomize=True, deadline=None)
@given(make_edits=edit_plans())
def test_any_edits_are_written_and_can_be_rejected_in_word(layout, make_edits):
    original = LAYOUTS[layout]
    resume = parse(original)
    edits = make_edits(resume)
    plain = export(resume, "docx", edits, original)
    tracked = export(resume, "docx", edits, original, track_changes=True).file.content

    wanted = apply_edits(resume, edits)
    assert set(codes(plain)) <= {"LINK_REWORDED"}
    for content in (plain.file.content, resolve(tracked, accept=True)):
        written = parse(content)
        assert body_lines(written) == body_lines(wanted)
        assert [line.marker for line in written.sections[0].entries[0].body] == [
            line.marker for line in wanted.sections[0].entries[0].body
        ]
    assert appearance(resolve(tracked, accept=False)) == appearance(original)


def test_rejecting_every_edit_gives_the_original_byte_for_byte():
    original = LAYOUTS["bullets"]
    resume = parse(original)
    edits = [replace(resume, "cut", "reduced"), leave_out(resume, "Bravo")]
    for edit in edits:
        edit.decision = Decision.DECISION_REJECTED
    assert export(resume, "docx", edits, original, track_changes=True).file.content == original


def test_only_the_edited_words_change():
    original = LAYOUTS["bullets"]
    result = edited(original, lambda resume: [replace(resume, "cut", "reduced")]).file.content
    assert appearance(result) == appearance(
        word_file(JOB, BULLETS.replace("cut", "reduced"), LATER)
    )
    before, after = (zipfile.ZipFile(io.BytesIO(content)) for content in (original, result))
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
        "word/document.xml"
    ]


def test_a_bold_figure_stays_bold_when_it_moves_and_new_words_are_plain():
    text = "Alpha: 40% lower costs in one year."
    result = edited(
        LAYOUTS["bullets"], lambda resume: [replace(resume, find(resume, "Alpha")[1].text, text)]
    )
    assert text in paragraph_texts(result.file.content)
    assert bold_text(result.file.content) == bold_text(LAYOUTS["bullets"])


def test_a_skill_put_first_is_not_set_like_its_bold_label():
    original = word_file(
        JOB, BULLETS, title("Skills"), paragraph(bold("Programming languages: "), "Go, C")
    )
    result = edited(original, lambda resume: [replace(resume, "Go, C", "SQL, Go, C")]).file.content
    assert "Programming languages: SQL, Go, C" in paragraph_texts(result)
    assert bold_text(result) == bold_text(original)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_links_keep_their_words_through_rewording_and_reordering(layout):
    result = edited(
        LAYOUTS[layout],
        lambda resume: [
            replace(resume, "the tracker for", "the tracker quickly for"),
            replace(resume, "the manual for", "the manual alone for"),
            reorder(resume, "Charlie", "Bravo", "Alpha"),
        ],
    )
    links = [
        (each.label, each.url)
        for line in find(parse(result.file.content), "Alpha")[0].body
        for each in line.links
    ]
    assert links == [("the manual", LINK), ("the tracker", LINK)]


def test_rewording_a_link_is_reported():
    result = edited(
        LAYOUTS["bullets"], lambda resume: [replace(resume, "the tracker", "a service")]
    )
    assert codes(result) == ["LINK_REWORDED"]


def test_a_lead_in_stays_first_and_typed_numbers_count_afresh():
    items = [
        paragraph(text)
        for text in ("1、负责门店日常运营管理。", "2、培训新员工十二名。", "3、完成月度盘点工作。")
    ]
    original = word_file(JOB, paragraph("主要工作如下："), *items)
    result = edited(original, lambda resume: [reorder(resume, "盘点", "运营", "培训")])
    assert paragraph_texts(result.file.content)[-4:] == [
        "主要工作如下：",
        "1、完成月度盘点工作。",
        "2、负责门店日常运营管理。",
        "3、培训新员工十二名。",
    ]


def test_the_space_under_a_list_stays_under_it():
    result = edited(
        LAYOUTS["last bullet spaced"], lambda resume: [reorder(resume, "Charlie", "Alpha", "Bravo")]
    )
    (spaced,) = body_of(result.file.content).xpath("w:p[w:pPr/w:spacing]")
    assert spaced.text.startswith("Bravo")


def test_both_copies_of_a_text_box_are_edited():
    result = edited(LAYOUTS["text box"], lambda resume: [replace(resume, "cut", "reduced")])
    boxes = body_of(result.file.content).iter(f"{W}txbxContent")
    assert ["reduced" in "".join(box.itertext()) for box in boxes] == [True, True]


@pytest.mark.parametrize(
    "original",
    [
        word_file(paragraph(text_box(JOB + BULLETS, top=200, height=165))),
        word_file(JOB, table([BULLETS], exact_height=60)),
        word_file(
            paragraph(
                text_box(JOB + BULLETS, top=200, height=165, grows=True),
                text_box(LATER, top=375, height=120),
            )
        ),
    ],
    ids=["fixed box", "fixed row", "box above another"],
)
def test_an_edit_that_does_not_fit_is_reported_and_the_others_are_written(original):
    resume = parse(original)
    long = replace(resume, "one year", f"one year{MORE}")
    result = export(resume, "docx", [long, replace(resume, "built", "made")], original)
    assert [(each.code, each.target_id) for each in result.notices] == [
        ("EDIT_DOES_NOT_FIT", long.line_id)
    ]
    assert body_lines(parse(result.file.content))[:2] == [
        long.before,
        "Bravo: made the tracker for 300 customers.",
    ]


def test_a_line_left_out_makes_room_for_a_longer_one():
    original = word_file(JOB, table([BULLETS], exact_height=55))

    def longer(resume):
        return replace(resume, "one year", f"one year{MORE[:60]}")

    assert codes(edited(original, lambda resume: [longer(resume)])) == ["EDIT_DOES_NOT_FIT"]
    assert (
        codes(edited(original, lambda resume: [longer(resume), leave_out(resume, "Bravo")])) == []
    )


def test_a_box_with_nothing_under_it_grows():
    original = word_file(paragraph(text_box(JOB + BULLETS, top=200, height=165, grows=True)))
    result = edited(original, lambda resume: [replace(resume, "one year", f"one year{MORE}")])
    assert codes(result) == []


def test_text_does_not_slide_under_a_title_that_is_drawn_over_its_box():
    blank = paragraph() * 3
    original = word_file(
        paragraph(
            text_box(JOB + BULLETS + blank + paragraph("Python, Go, SQL") * 3, top=200, height=400),
            text_box(title("Skills"), top=365, height=40),
        )
    )
    result = edited(original, lambda resume: [leave_out(resume, "Bravo")])
    texts = paragraph_texts(result.file.content)
    assert "Bravo" not in "".join(texts)
    assert texts.index("Python, Go, SQL") == paragraph_texts(original).index("Python, Go, SQL")


def test_skills_are_not_moved_away_from_their_rating_bars():
    bar = "<w:r><w:drawing/></w:r>"
    rows = ([paragraph(skill), paragraph(bar)] for skill in ("Excel", "Photoshop", "Python"))
    original = word_file(JOB, BULLETS, title("Skills"), table(*rows), paragraph())
    result = edited(original, lambda resume: [reorder(resume, "Python", "Excel")])
    assert codes(result) == ["EDIT_BESIDE_PICTURE"]
    assert appearance(result.file.content) == appearance(original)


def test_an_anchor_that_leads_to_other_words_is_not_written_to():
    resume = parse(LAYOUTS["bullets"])
    other = word_file(JOB, BULLETS.replace("40%", "45%"), LATER)
    result = export(resume, "docx", [replace(resume, "cut", "reduced")], other)
    assert codes(result) == ["EDIT_LINE_NOT_FOUND"]
    assert appearance(result.file.content) == appearance(other)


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


@pytest.mark.parametrize("layout", ["bullets", "text box"])
def test_a_tracked_change_holds_just_its_words_and_has_its_reason_as_a_comment(layout):
    content = edited(
        LAYOUTS[layout], lambda resume: [replace(resume, "cut", "reduced")], track_changes=True
    ).file.content
    body = body_of(content)
    assert set(body.xpath(".//w:del//w:delText/text()")) == {"cut"}
    assert set(body.xpath(".//w:ins//w:t/text()")) == {"reduced"}
    assert [each.text for each in docx.Document(io.BytesIO(content)).comments] == [
        "The posting asks for it."
    ]
    assert len(body.xpath("w:p/w:r/w:commentReference")) == 1
    ids = body.xpath(".//w:ins/@w:id | .//w:del/@w:id")
    assert len(ids) == len(set(ids))


def test_an_edit_within_the_users_own_tracked_insertion_does_not_nest():
    theirs = f'<w:ins w:id="1" w:author="Ana">{run("Delta: ran the night shift.")}</w:ins>'
    original = word_file(JOB, BULLETS, bullet(theirs))
    content = edited(
        original, lambda resume: [replace(resume, "night", "busy day")], track_changes=True
    ).file.content
    assert paragraph_texts(content)[-1] == "Delta: ran the busy day shift."
    assert not body_of(content).xpath(".//w:ins//w:ins")
    ids = body_of(content).xpath(".//w:ins/@w:id")
    assert len(ids) == len(set(ids))


def test_an_added_page_is_reported():
    result = edited(
        LAYOUTS["bullets"], lambda resume: [replace(resume, "one year", f"one year{MORE * 20}")]
    )
    assert codes(result) == ["PAGE_ADDED"]


def test_naming_a_theme_gives_a_new_document():
    result = edited(LAYOUTS["text box"], lambda _: [], theme="classic")
    assert not body_of(result.file.content).xpath(".//w:txbxContent")
    assert body_lines(parse(result.file.content)) == body_lines(parse(LAYOUTS["text box"]))


def test_an_original_that_is_no_docx_is_refused():
    resume = parse(LAYOUTS["bullets"])
    with pytest.raises(TailorbirdError) as caught:
        export(resume, "docx", [leave_out(resume, "Bravo")], b"not a zip")
    assert caught.value.reason == Reason.FILE_UNREADABLE
