import re
from collections import Counter
from typing import get_args

import pytest

from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import Language, content_stems, has_chinese
from tailorbird_interviewer.bank import Kind, load_areas, load_bank

LANGUAGES = get_args(Language)


def wordings(language):
    return [(question.id, question.wording[language]) for question in load_bank()]


def share_given_away(key_point, prompt, question):
    """How much of what the key point adds to the question is in the prompt."""
    new = set(content_stems(key_point)) - set(content_stems(question))
    return len(new & set(content_stems(prompt))) / len(new)


def test_the_bank_is_large_and_not_only_for_programmers():
    bank = load_bank()
    nursing = [question for question in bank if "nursing" in question.terms]

    assert len(bank) >= 210
    assert sum(not question.for_programmers for question in bank) >= 0.4 * len(bank)
    assert len(nursing) >= 15
    assert len({question.area for question in nursing}) >= 3


def test_ids_and_texts_are_unique():
    names = Counter(question.id for question in load_bank())
    names.update(wording.text for language in LANGUAGES for _, wording in wordings(language))

    assert [name for name, count in names.items() if count > 1] == []


def test_every_area_is_named_in_both_languages_and_has_every_level():
    for area in load_areas().values():
        levels = {question.level for question in load_bank() if question.area == area.id}

        assert set(area.name) == set(LANGUAGES), area.id
        assert levels == {1, 2, 3}, area.id
        assert not area.titles or set(map(has_chinese, area.titles)) == {True, False}, area.id


def test_every_question_has_a_known_kind_and_a_term_of_the_vocabulary():
    for question in load_bank():
        assert question.kind in get_args(Kind), question.id
        assert any(map(load_vocabulary().lookup, question.terms)), question.id


def test_a_topic_has_one_name_in_each_language():
    pairs = {(each.wording["en"].topic, each.wording["zh"].topic) for each in load_bank()}

    assert len(pairs) == len({en for en, _ in pairs}) == len({zh for _, zh in pairs})


def test_both_languages_have_three_to_five_key_points_with_a_follow_up_each():
    for question in load_bank():
        en, zh = question.wording["en"], question.wording["zh"]
        lists = en.key_points, en.follow_ups, zh.key_points, zh.follow_ups

        assert {len(set(each)) for each in lists} in ({3}, {4}, {5}), question.id
        assert len(en.mistakes) == len(zh.mistakes), question.id


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_sentence_is_whole_and_in_its_language(language):
    for name, wording in wordings(language):
        for sentence in (wording.text, wording.hint, *wording.key_points, *wording.follow_ups):
            assert has_chinese(sentence) == (language == "zh"), name
            assert re.search(r"[.?。？]$", sentence), name


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_follow_up_or_hint_gives_a_key_point_away(language):
    leaks = [
        (name, prompt, key_point)
        for name, wording in wordings(language)
        for prompt in (wording.hint, *wording.follow_ups)
        for key_point in wording.key_points
        if share_given_away(key_point, prompt, wording.text) >= 0.4
    ]

    assert leaks == []
