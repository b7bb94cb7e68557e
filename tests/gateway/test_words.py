"""The page's words."""

import json
import re

from tailorbird import Reason
from tailorbird_gateway.app import PAGE


def phrases(language):
    def flatten(group, path):
        for name, value in group.items():
            if isinstance(value, dict):
                yield from flatten(value, f"{path}{name}.")
            else:
                yield path + name, str(value)

    parts = (json.loads(path.read_bytes()) for path in (PAGE / "words" / language).iterdir())
    return dict(pair for part in parts for pair in flatten(part, ""))


def test_both_languages_have_the_same_phrases_with_the_same_blanks():
    def blanks(language):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in phrases(language).items()}

    assert blanks("en") == blanks("zh")


def test_every_phrase_that_the_page_names_and_every_reason_has_words():
    known = phrases("zh")
    groups = "|".join({key.partition(".")[0] for key in known})
    scripts = " ".join(path.read_text(encoding="utf-8") for path in PAGE.rglob("*.js"))
    named = re.findall(rf'"((?:{groups})\.[\w.]+)"', scripts)
    named += [f"errors.{reason}" for reason in Reason]
    assert [key for key in named if not any(one.startswith(key) for one in known)] == []
