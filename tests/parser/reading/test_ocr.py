from random import Random

import pytest
import rendercv_fonts
import typst
from PIL import Image
from rapidfuzz.fuzz import ratio

from benchmarks.reading import photograph
from tailorbird.errors import Reason, TailorbirdError
from tailorbird_parser.reading.ocr import tesseract
from tests.parser.reading.support import (
    SENTENCE,
    codes,
    pdf,
    picture_of,
    put,
    read,
    saved,
    stack,
    texts,
    title,
)

LINES = ["Ana Tester", "Experience", "Harbour Kitchen\t2019 - 2021", SENTENCE, "Trained new cooks"]
RESUME = pdf(
    put(50, 70, LINES[0], size=22, bold=True)
    + title(50, 105, LINES[1])
    + put(480, 125, "2019 - 2021")
    + stack(50, 125, "Harbour Kitchen", f"•  {SENTENCE}", f"•  {LINES[4]}")
)
SHORT_WITH_PHOTO = pdf(
    "q 90 0 0 90 450 650 cm /Photo Do Q\n" + stack(50, 100, "Zoë Tester", "Cook")
)


def test_a_scanned_pdf_goes_through_the_same_layout():
    document = read(saved(picture_of(RESUME, 200), "PDF"))
    assert [line.text for line in document.lines] == LINES
    assert [line.marker for line in document.lines] == ["", "", "", "•", "•"]
    assert document.lines[0].style.size > 1.5 * document.lines[3].style.size
    assert codes(document.ats_problems) == ["NO_TEXT_LAYER"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda page: photograph(page, Random(1)),
        lambda page: page.rotate(90, expand=True),
        lambda page: page.point(lambda shade: 255 - shade),
    ],
    ids=["tilted and shadowed", "on its side", "light on dark"],
)
def test_a_poor_picture_is_cleaned_first(spoil):
    assert (
        ratio(" ".join(texts(saved(spoil(picture_of(RESUME, 250)), "JPEG"))), " ".join(LINES)) > 95
    )


def test_chinese_is_told_from_the_picture():
    lines = ["工作经历", "负责订单系统的设计与开发", "协助主管整理客户资料"]
    source = '#set text(font: "Noto Sans SC")\n' + "\n\n".join(lines)
    picture = picture_of(
        typst.compile(source.encode(), font_paths=[rendercv_fonts.path_of["Noto Sans"]]), 200
    )
    assert ratio("".join(texts(saved(picture, "PNG"))), "".join(lines)) > 95


@pytest.mark.parametrize("a_becomes", ["E061", "0044"], ids=["private use", "other letters"])
def test_a_text_layer_of_nonsense_is_read_from_the_picture(a_becomes):
    table = f"1 beginbfrange <61> <7A> <{a_becomes}> endbfrange"
    content = pdf(
        stack(50, 100, *[SENTENCE] * 4), pixels=table.encode(), font_entries="/ToUnicode 3 0 R"
    )
    document = read(content)
    assert [line.text for line in document.lines] == [SENTENCE] * 4
    assert "UNREADABLE_GLYPHS" in codes(document.ats_problems)


def test_a_short_resume_with_good_text_is_not_made_worse():
    document = read(SHORT_WITH_PHOTO)
    assert ([line.text for line in document.lines], document.notices) == (
        ["Zoë Tester", "Cook"],
        [],
    )


@pytest.mark.parametrize(
    "picture", [Image.new("L", (600, 800), 255), Image.effect_noise((60, 40), 70)]
)
def test_a_picture_with_no_text_is_refused(picture):
    with pytest.raises(TailorbirdError, match="cv has no readable text, even after OCR"):
        read(saved(picture, "PNG"))


def test_without_tesseract_a_scan_says_how_to_install_it_and_text_is_still_read(monkeypatch):
    monkeypatch.setattr(tesseract, "_languages", list)
    with pytest.raises(TailorbirdError, match="apt install tesseract-ocr") as refusal:
        read(saved(picture_of(RESUME), "PNG"))
    assert refusal.value.reason is Reason.OCR_MISSING
    assert texts(SHORT_WITH_PHOTO) == ["Zoë Tester", "Cook"]
