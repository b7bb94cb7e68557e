"""How each language spaces and punctuates what we write, from the lexicon's `[writing]`."""

from dataclasses import dataclass

from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.words import has_chinese


@dataclass(frozen=True)
class Writing:
    """Each mark comes with the spaces that go round it."""

    is_han: bool  # Such a language has no italics, needs taller lines and keeps Latin tool names.
    space: str  # between words
    full_stop: str
    colon: str
    brackets: list[str]
    list_separator: str
    group_separator: str  # between items that have commas of their own
    or_separator: str
    field_separator: str  # between the fields of a heading
    degree_separator: str  # between a degree and its subject
    counters: str  # what numbers a list in place of digits
    sample_period: str  # from January 2020 until now, for a resume with no dates to copy
    other_title: str  # for a section of no known kind


WRITINGS = {code: Writing(**tables["writing"]) for code, tables in LEXICON.languages.items()}
FULL_STOPS = tuple(each.full_stop for each in WRITINGS.values())
COLONS = tuple(each.colon.strip() for each in WRITINGS.values())


def writing(language: str) -> Writing:
    return WRITINGS.get(language, WRITINGS["en"])


def language_by_script(text: str) -> str:
    """For a name or a phrase, which is too short for `detect_language` to count words in."""
    return "zh" if has_chinese(text) else "en"


def writing_of(text: str) -> Writing:
    return writing(language_by_script(text))
