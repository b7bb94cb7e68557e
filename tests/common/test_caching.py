from tailorbird_common.caching import text_cache


def test_only_short_texts_are_kept():
    read = []

    @text_cache(10, longest=3)
    def shout(text, mark):
        read.append(text)
        return text.upper() + mark

    texts = ["go", "go", "python", "python"]
    assert [shout(text, "!") for text in texts] == ["GO!", "GO!", "PYTHON!", "PYTHON!"]
    assert read == ["go", "python", "python"]
