"""An answer about one name of a skill, asked about under another."""

from tailorbird_common.entailment.topics import are_probably_same, no_holds_for, yes_holds_for


def test_an_answer_holds_for_another_name_of_its_term_but_a_yes_not_for_more():
    assert no_holds_for("CPA license", "Certified Public Accountant")
    assert not yes_holds_for("Microsoft Excel", "advanced Excel")


def test_other_words_are_probably_the_same_and_a_neighbour_is_not():
    assert are_probably_same("clean driving record", "clean motor vehicle record")
    assert are_probably_same("高压电工证", "高压电工操作证")
    for one, other in (("低压电工证", "高压电工证"), ("BLS", "ACLS"), ("Java", "JavaScript")):
        assert not (are_probably_same(one, other) or yes_holds_for(one, other))
