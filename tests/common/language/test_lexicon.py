from tailorbird_common.language.lexicon import LEXICON, Lexicon


def test_another_language_is_another_file(tmp_path):
    (tmp_path / "en.toml").write_text(
        'stop = "."\n[words]\nnow = "now, today"\n[patterns]\nto = "to"'
    )
    (tmp_path / "fr.toml").write_text('stop = " !"\n[patterns]\nto = ["a", "au"]')
    lexicon = Lexicon(tmp_path)
    assert lexicon.regex("to") == "(?:to|a|au)"
    assert lexicon.words("now") == ("now", "today")
    assert [lexicon.of(code)["stop"] for code in ("fr", "en", "")] == [" !", ".", "."]


def test_every_language_has_all_that_is_written_from():
    for tables in LEXICON.languages.values():
        for name in ("writing", "section_titles", "posting_labels"):
            assert tables[name].keys() == LEXICON.of("en")[name].keys()
