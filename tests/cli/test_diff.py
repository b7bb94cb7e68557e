from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird_cli.views.diff import diff_text
from tailorbird_common.language.diff import word_diff

TEXT = st.text("ab 1,.数据🙂", max_size=30)


def test_neighbouring_changes_read_as_one():
    diff = diff_text(word_diff("Was asked to run tests", "Ran tests in Go"), in_colour=False)
    assert diff.plain == "[-Was asked to run-]{+Ran+} tests{+ in Go+}"


def test_a_line_that_is_mostly_new_or_very_long_is_a_rewrite():
    assert not word_diff("负责订单服务的开发", "负责支付服务的开发").is_rewrite
    assert word_diff("Helped with tests", "Automated regression tests").is_rewrite
    assert len(word_diff("a b " * 2000, "b a " * 2000).hunks) == 1


@settings(derandomize=True)
@given(TEXT, TEXT)
def test_a_diff_holds_both_texts(before, after):
    diff = diff_text(word_diff(before, after), in_colour=True)

    def keeping(style):
        hidden = {i for span in diff.spans if span.style != style for i in range(*span[:2])}
        return "".join(character for i, character in enumerate(diff.plain) if i not in hidden)

    assert (keeping("red strike"), keeping("bold green")) == (before, after)
