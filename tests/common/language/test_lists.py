import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird_common.language.lists import split_list


@pytest.mark.parametrize(
    ("text", "label", "items", "separator"),
    [
        (
            "Tools: Go (fast, daily), C#, and .NET.",
            "Tools",
            ["Go (fast, daily)", "C#", ".NET"],
            ", ",
        ),
        ("编程语言：Go、Python、SQL", "编程语言", ["Go", "Python", "SQL"], "、"),
        ("Cloud\tAWS | CI/CD", "Cloud", ["AWS", "CI/CD"], " | "),
        ("SQL · Go\tFigma · Excel", "", ["SQL", "Go", "Figma", "Excel"], " · "),
        ("Served 1,200 guests", "", ["Served 1,200 guests"], ""),
        ("https://example.com", "", ["https://example.com"], ""),
    ],
)
def test_split_list(text, label, items, separator):
    listed = split_list(text)
    assert (listed.label, [item.text for item in listed.items]) == (label, items)
    assert listed.separator == separator


@settings(derandomize=True, deadline=None)
@given(st.text("ab ,、:()|\t."))
def test_items_are_at_their_offsets(text):
    assert all(text[item.start : item.end] == item.text for item in split_list(text).items)
