from random import Random

import pytest

from tests.parser.reading.support import SENTENCE, codes, pdf, put, read, stack, texts

BODY = stack(50, 100, *[SENTENCE] * 4)
STUFFING = "Kubernetes Rust Haskell"
DARK_BAND = "q 0.1 g 40 570 300 40 re f Q\n"


@pytest.mark.parametrize(
    "hidden",
    [
        put(50, 200, STUFFING, setup="1 g"),
        put(50, 200, STUFFING, setup="0.98 g"),
        put(50, 200, STUFFING, setup="3 Tr"),
        put(50, 200, STUFFING, size=1),
        put(700, 200, STUFFING),
        put(50, 200, STUFFING) + "q 1 g 40 570 300 40 re f Q\n",
        DARK_BAND + put(50, 200, STUFFING, setup="0.1 g"),
    ],
    ids=["white", "nearly white", "unpainted", "tiny", "off the page", "covered", "dark on dark"],
)
def test_hidden_text_is_left_out_with_a_warning(hidden):
    document = read(pdf(BODY + hidden))
    assert [line.text for line in document.lines] == [SENTENCE] * 4
    assert codes(document.notices) == ["HIDDEN_TEXT"]


@pytest.mark.parametrize("ground", [DARK_BAND, "q 300 0 0 38 40 570 cm /Photo Do Q\n"])
def test_white_text_on_a_dark_ground_is_read(ground):
    document = read(pdf(BODY + ground + put(50, 200, "Ana Tester", setup="1 g")))
    assert (document.lines[-1].text, document.notices) == ("Ana Tester", [])


def test_a_scanner_s_invisible_text_is_used_as_it_is():
    invisible = "".join(put(50, 100 + 13 * row, SENTENCE, setup="3 Tr") for row in range(5))
    document = read(pdf("q 612 0 0 792 0 0 cm /Photo Do Q\n" + invisible))
    assert ([line.text for line in document.lines], document.notices) == ([SENTENCE] * 5, [])


def test_a_link_keeps_its_label_and_its_address():
    link = "/Annots[<</Subtype/Link/Rect[68 688 112 702]/A<</S/URI/URI(https://example.com/p)>>>>]"
    (line,) = read(pdf(put(50, 100, "See Portfolio for more"), entries=link)).lines
    assert [(link.label, link.url) for link in line.links] == [
        ("Portfolio", "https://example.com/p")
    ]
    broken = read(pdf(put(50, 100, "See Portfolio for more"), entries=link.replace(" 702", "")))
    assert (broken.lines[0].text, codes(broken.notices)) == (line.text, ["LINKS_UNREADABLE"])


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (put(50, 100, "WORK HISTORY", setup="3 Tc"), "WORK HISTORY"),
        (put(50, 100, "S K I L L S"), "SKILLS"),
        ("BT /F0 10 Tf -0.5 Tc 50 700 Td [(Chief)-140(of)-140(staff)] TJ ET", "Chief of staff"),
        (put(50, 100, "Cut costs by a lot", setup="9 Tw"), "Cut costs by a lot"),
        (put(50, 100, "Ana Tester") + put(50.3, 100.2, "Ana Tester"), "Ana Tester"),
        (put(50, 100, "20") + put(66.7, 100, "9") + put(61.1, 100, "1"), "2019"),
    ],
    ids=["letter-spaced", "typed apart", "tightly set", "justified", "drawn twice", "shuffled"],
)
def test_words_are_neither_split_nor_glued(page, expected):
    assert texts(pdf(page)) == [expected]


def test_a_bullet_drawn_as_a_shape_is_a_marker():
    (line,) = read(pdf("50 693 3 3 re f\n" + put(60, 100, SENTENCE))).lines
    assert (line.marker, line.text) == ("•", SENTENCE)


def test_size_and_weight_are_kept_for_each_stretch():
    (line,) = read(pdf(put(50, 100, "Tools:", 12, bold=True) + put(89, 100, "Excel", 12))).lines
    assert [(span.text, span.style.bold) for span in line.spans] == [
        ("Tools:", True),
        (" Excel", False),
    ]
    assert line.style.size == 12


@pytest.mark.parametrize("turn", ["0 1 -1 0 792 0", "0 -1 1 0 -400 700", "-1 0 0 -1 612 792"])
def test_a_page_on_its_side_is_read_upright(turn):
    assert texts(pdf(f"{turn} cm " + stack(50, 300, "Ana Tester", "Cook"))) == [
        "Ana Tester",
        "Cook",
    ]


def test_a_resume_with_a_19_mb_picture_is_read():
    photo = "q 100 0 0 100 450 650 cm /Photo Do Q\n"
    content = pdf(photo + BODY, pixels=Random(0).randbytes(4400**2), side=4400)
    document = read(content)
    assert len(content) > 19_000_000
    assert (len(document.lines), document.picture_count) == (4, 1)
    assert codes(document.ats_problems) == ["CONTACT_IN_PICTURE"]
