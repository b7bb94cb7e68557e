"""The user's own DOCX comes back with only the edited words changed."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision
from tailorbird.v1.resume_pb2 import Correction
from tailorbird_common.documents.docx_anchors import W
from tailorbird_common.resume.corrections import correct_resume
from tailorbird_common.resume.edits import apply_edits
from tests.rewriter.export.layouts import BULLETS, LATER, LAYOUTS, NAMES, edited
from tests.rewriter.export.resumes import (
    body_lines,
    codes,
    export,
    find,
    insert_after,
    leave_out,
    paragraph_texts,
    parse,
    reorder,
    replace,
)
from tests.rewriter.export.word_files import (
    JOB,
    LINK,
    appearance,
    body_of,
    bold,
    bold_text,
    paragraph,
    resolve,
    title,
    word_file,
)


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


def test_an_anchor_that_leads_to_other_words_is_not_written_to():
    resume = parse(LAYOUTS["bullets"])
    other = word_file(JOB, BULLETS.replace("40%", "45%"), LATER)
    result = export(resume, "docx", [replace(resume, "cut", "reduced")], other)
    assert codes(result) == ["EDIT_LINE_NOT_FOUND"]
    assert appearance(result.file.content) == appearance(other)


def test_naming_a_theme_gives_a_new_document():
    result = edited(LAYOUTS["text box"], lambda _: [], theme="classic")
    assert not body_of(result.file.content).xpath(".//w:txbxContent")
    assert body_lines(parse(result.file.content)) == body_lines(parse(LAYOUTS["text box"]))


def test_an_original_that_is_no_docx_is_refused():
    resume = parse(LAYOUTS["bullets"])
    with pytest.raises(TailorbirdError) as caught:
        export(resume, "docx", [leave_out(resume, "Bravo")], b"not a zip")
    assert caught.value.reason == Reason.FILE_UNREADABLE


@pytest.mark.parametrize("layout", LAYOUTS)
def test_corrected_lines_are_written_with_or_without_an_edit(layout):
    original = LAYOUTS[layout]
    read = parse(original)
    lines = [read.header[0], find(read, "Alpha")[1], find(read, "Bravo")[1]]
    texts = ["Anna Tester", "Alpha: cut costs by 45% in one year.", lines[2].text.replace("3", "5")]
    resume = correct_resume(
        read,
        [
            Correction(target_id=line.id, field="text", value=text)
            for line, text in zip(lines, texts, strict=True)
        ],
    )
    for edits in ([], [replace(resume, "built", "made"), reorder(resume, "Bravo", "Alpha")]):
        result = export(resume, "docx", edits, original)
        written = parse(result.file.content)
        assert not result.notices
        assert written.person.name == "Anna Tester"
        assert body_lines(written) == body_lines(apply_edits(resume, edits))
        tracked = export(resume, "docx", edits, original, track_changes=True).file.content
        assert appearance(resolve(tracked, accept=False)) == appearance(original)
