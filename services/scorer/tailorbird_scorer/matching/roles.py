"""What a job title proves: a data analyst has done data analysis, and a cook has cooked."""

import re

from tailorbird_common.caching import text_cache
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import fold

# The endings of a person's title and of their activity: "analyst" and "analysis".
_PERSON_AND_ACTIVITY = (
    ("", "ing"),
    ("e", "ing"),
    ("er", ""),
    ("er", "ing"),
    ("er", "ment"),
    ("er", "ement"),
    ("or", "ing"),
    ("or", "ion"),
    ("ant", "ing"),
    ("yst", "ysis"),
    ("ist", "y"),
)
_PART_OR_GRADE = re.compile(r"[,/()|&]| - |\b(?:i{1,3}|iv|\d)\b")


@text_cache(1_000)
def practices_of(role: str) -> tuple[Term, ...]:
    actions = [
        title.removesuffix(person) + action
        for title in map(str.strip, _PART_OR_GRADE.split(fold(role)))
        for person, action in _PERSON_AND_ACTIVITY
        if title.endswith(person)
    ]
    return tuple(
        mention.term
        for action in actions
        for mention in load_vocabulary().find(action)
        if mention.end == len(action) and mention.term.kind is TermKind.SKILL
    )
