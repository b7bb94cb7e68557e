from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird_cli.views.diff import word_diff

TEXT = st.text("ab 1,数据", max_size=30)


def test_neighbouring_changes_read_as_one():
    diff = word_diff("Was asked to run tests", "Ran tests in Go", in_colour=False)
    assert diff.plain == "[-Was asked to run-]{+Ran+} tests{+ in Go+}"


@settings(derandomize=True)
@given(TEXT, TEXT)
def test_a_diff_holds_both_texts(before, after):
    diff = word_diff(before, after, in_colour=True)

    def keeping(style):
        hidden = {i for span in diff.spans if span.style != style for i in range(*span[:2])}
        return "".join(character for i, character in enumerate(diff.plain) if i not in hidden)

    assert (keeping("red strike"), keeping("bold green")) == (before, after)
