import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird_common.language.words import (
    content_stems,
    detect_language,
    fold,
    split_sentences,
    split_words,
    stem,
)


def texts(spans):
    return [span.text for span in spans]


def test_names_and_numbers_stay_whole():
    words = split_words("Ran C++, C#, .NET and Node.js for 1,200 users.")
    assert texts(words) == ["Ran", "C++", "C#", ".NET", "and", "Node.js", "for", "1,200", "users"]


def test_chinese_is_split_into_words():
    assert texts(split_words("负责Python服务的开发")) == ["负责", "Python", "服务", "的", "开发"]


@pytest.mark.parametrize(
    "forms",
    [
        "manage manages managed managing management",
        "analyse analyzed analysis analyses",
        "lead led leading",
        "plan plans planned",
        "optimize optimised optimization",
        "query queries",
    ],
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_content_stems_leave_out_grammar():
    assert content_stems("The cleaning of records") == content_stems("cleaned record")


def test_fold_makes_plain_text():
    assert fold("Ｐｙｔｈｏｎ１２ Café’s") == "python12 cafe's"


@pytest.mark.parametrize(
    ("text", "language"),
    [("熟悉 Python、Docker 和 Kubernetes", "zh"), ("Zhang San (张三), backend engineer", "en")],
)
def test_language(text, language):
    assert detect_language(text) == language


def test_abbreviations_end_no_sentence():
    sentences = split_sentences("A B.S. in art, e.g. design. Go!\nNext line。好")
    assert texts(sentences) == ["A B.S. in art, e.g. design.", "Go!", "Next line。", "好"]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text("数据分析 aB.+#1,。\n"))
def test_offsets_point_at_the_text(text):
    assert len(fold(text)) == len(text)
    for span in split_words(text) + split_sentences(text):
        assert span.text == text[span.start : span.end] != ""
