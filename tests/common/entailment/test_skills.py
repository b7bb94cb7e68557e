"""Whether a line shows a skill."""

import pytest

from tailorbird.v1.edit_pb2 import Reply
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import SKILLS_HEADING, read_reply, show_skills

CHORES = ", ".join(f"checked the stock on shelf {number}" for number in range(150))


def is_shown(text, skill, heading=""):
    [showing] = show_skills([(Source(text, heading), skill)])
    return showing.is_shown


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Python, Go, AWS (EC2 and S3)", True),
        ("Languages: Rust, Go", True),
        ("Yet to learn: Rust, Go", False),
        ("No experience with Rust, Go", False),
    ],
)
def test_a_listed_name_stands_unless_the_list_takes_it_back(line, expected):
    assert is_shown(line, "Go", SKILLS_HEADING) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Supported designers as they drew plans in AutoCAD", False),
        ("Assisted the architect while he drew the plans in AutoCAD", False),
        ("Supported designers by drawing plans in AutoCAD", True),
    ],
)
def test_what_someone_else_did_is_not_shown(line, expected):
    assert is_shown(line, "AutoCAD") == expected


def test_a_tool_must_be_named_or_implied():
    asked = [(Source("Built the shop in Django"), skill) for skill in ("Python", "Java")]
    assert [(at.is_shown, at.words) for at in show_skills(asked)] == [(True, "Django"), (False, "")]


def test_a_skill_is_found_in_a_line_too_long_for_the_model():
    assert is_shown(f"{CHORES}, built the sales reports in Tableau, {CHORES}", "Tableau")


def test_every_sentence_that_names_it_is_read():
    assert is_shown("Read about Kafka. Built our order pipeline on Kafka.", "Kafka")


@pytest.mark.parametrize("reply", ["No, only used ANSYS in class", "没有，只在上课时用过ANSYS"])
def test_a_reply_that_opens_with_a_no_is_no_yes(reply):
    assert read_reply(reply, "ANSYS") != Reply.REPLY_YES
