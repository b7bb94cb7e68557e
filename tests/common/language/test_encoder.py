import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.language.encoder import BUILT_IN_FOLDER, load_encoder


def similarity(encoder, one, other):
    first, second = encoder.encode([one, other])
    return float(first @ second)


@pytest.mark.parametrize(
    ("text", "alike", "unlike"),
    [
        ("Cooked meals for guests", "Prepared food in a restaurant", "Audited tax returns"),
        ("Cared for patients on a surgical ward", "负责外科病房的患者护理", "负责每月核对总账"),
        ("会计", "财务核算", "厨师"),
        ("Python", "Java", "snake"),
    ],
)
def test_like_meanings_are_near_in_and_across_languages(text, alike, unlike):
    encoder = load_encoder()
    assert similarity(encoder, text, alike) > similarity(encoder, text, unlike) + 0.1


def test_order_repeats_and_words_of_grammar_change_nothing():
    plain, shuffled = load_encoder().encode(["audit payroll", "Payroll, the payroll and an audit"])
    assert np.array_equal(plain, shuffled)


def test_words_run_together_are_found():
    encoder = load_encoder()
    assert encoder.find_words("accountingexperience") == encoder.find_words("accounting experience")


def test_focus_favours_the_words_of_a_trade():
    encoder = load_encoder()
    words = encoder.find_words("responsible experienced nurse")
    [nurse] = encoder.encode(["nurse"])
    assert encoder.combine([words], focus=2)[0] @ nurse > encoder.combine([words])[0] @ nurse


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text())
def test_any_text_is_a_unit_vector_or_zero(text):
    assert round(float(np.linalg.norm(load_encoder().encode([text]))), 4) in (0, 1)


def test_another_folder_is_used(tmp_path):
    (tmp_path / "words.txt").write_text("cook\nledger\n")
    np.save(tmp_path / "vectors.npy", np.array([[9, 0], [9, 0]], np.int8))
    np.save(tmp_path / "weights.npy", np.ones((2, 2)))
    assert similarity(load_encoder(tmp_path), "cook", "ledger") == 1


def test_a_folder_without_an_encoder_names_the_setting(tmp_path):
    with pytest.raises(TailorbirdError, match="TAILORBIRD_ENCODER_FOLDER") as raised:
        load_encoder(tmp_path)
    assert raised.value.reason is Reason.BAD_SETTING


def test_the_built_in_table_is_small():
    assert sum(file.stat().st_size for file in BUILT_IN_FOLDER.iterdir()) < 20_000_000
