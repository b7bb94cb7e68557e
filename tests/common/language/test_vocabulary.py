from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird_common.language.vocabulary import TermKind, Vocabulary, comparable, load_vocabulary


def found(text):
    return [mention.term.name for mention in load_vocabulary().find(text)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Uses C++, C# and .NET.", ["C++", "C#", ".NET"]),
        ("Good recruiter, JavaScript", ["JavaScript"]),
        ("Go, R", ["Go", "R"]),
        ("k8s, Postgres, Python (daily)", ["Kubernetes", "PostgreSQL", "Python"]),
        ("熟悉Python和数据分析", ["Python", "data analysis"]),
        ("python, go and rust", ["Python", "Go", "Rust"]),
        ("Wrote services in Go and C.", ["Go", "C"]),
        ("strong excel skills", ["Excel"]),
        ("ＰＹＴＨＯＮ3 and data visualisations", ["Python", "data visualization"]),
        ("Wound care in the ICU; BLS", ["wound care", "critical care", "BLS"]),
        ("Go further, excel at R&D and react to the rest of the C-suite", []),
        ("Graduated in Spring 2020", []),
        ("参与社会计划", []),
    ],
)
def test_find(text, names):
    assert found(text) == names


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("PostgreSQL", "SQL"),
        ("Prometheus", "observability"),
        ("CET-6", "CET-4"),
        ("博士", "bachelor's degree"),
        ("bank reconciliation", "会计"),
        ("A.A.S.", "associate degree"),
    ],
)
def test_implications_go_one_way(narrow, wide):
    vocabulary = load_vocabulary()
    narrow, wide = vocabulary.lookup(narrow), vocabulary.lookup(wide)
    assert wide in vocabulary.implied_by(narrow)
    assert narrow not in vocabulary.implied_by(wide)


@pytest.mark.parametrize(
    ("held", "other"),
    [("Form I-9", "E-Verify"), ("Sage 50", "Sage Intacct"), ("dental assisting", "dental hygiene")],
)
def test_a_neighbouring_term_is_not_the_same(held, other):
    vocabulary = load_vocabulary()
    (held,), (other,) = vocabulary.find(held), vocabulary.find(other)
    assert other.term not in {held.term, *vocabulary.implied_by(held.term)}


def test_names_by_language():
    vocabulary = load_vocabulary()
    assert vocabulary.lookup("Accounts  Payable").name_in("zh") == "应付账款"
    assert vocabulary.lookup("应付账款").name_in("en") == "accounts payable"
    assert vocabulary.lookup("Go语言").name_in("zh") == "Go"


def test_a_new_file_adds_terms(tmp_path):
    file = tmp_path / "bees.txt"
    file.write_text("beekeeping | 养蜂\n[tool]\nSmoker? > beekeeping\n", encoding="utf-8")
    vocabulary = Vocabulary([file])
    (mention,) = vocabulary.find("A smoker used a Smoker")
    assert (mention.start, mention.term.kind, mention.term.trade) == (16, TermKind.TOOL, "bees")
    assert vocabulary.implied_by(mention.term) == {vocabulary.lookup("养蜂")}


def test_the_data_is_sound():
    """No name is given twice, and implications name real terms and make no circle."""
    vocabulary = load_vocabulary()
    uses = Counter(comparable(name) for term in vocabulary.terms for name in term.names)
    assert [name for name, count in uses.items() if count > 1] == []
    for term in vocabulary.terms:
        assert all(name == name.strip() and not {"|", ">"} & set(name) for name in term.names)
        assert [vocabulary.lookup(name).name for name in term.implies] == list(term.implies)
        assert term not in vocabulary.implied_by(term)


def test_every_plain_name_is_found():
    vocabulary = load_vocabulary()
    names = [(name, term.name) for term in vocabulary.terms for name in term.names]
    assert [name for name, usual in names if found(name) != [usual]] == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Go", "C", "++", "SQL", "会计", "s", " ", ",", "İ", "ﬁ", "-"])))
def test_mentions_are_in_order_and_quote_the_text(parts):
    text, reached = "".join(parts), 0
    for mention in load_vocabulary().find(text):
        assert mention.start >= reached
        assert mention.words == text[mention.start : mention.end]
        reached = mention.end
