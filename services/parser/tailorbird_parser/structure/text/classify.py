"""Tells from its words what a piece of text is: a sentence, a job title, an employer, a school."""

import re
from functools import lru_cache

from tailorbird_common.language.dates import PeriodMention, locate_period
from tailorbird_common.language.words import has_chinese, is_stop_word
from tailorbird_parser.lexicon import key_of, keywords, labels, pattern, regex, words_of

_COUNT = rf"(?<![\d.])\d{{1,2}}\+?\s*{regex('duration_unit')}"
DURATION = re.compile(
    rf"(?:[(（] ?)?(?:{_COUNT}(?:,?\s*{_COUNT})?|{regex('short_duration')})(?: ?[)）])?", re.I
)

LABEL_END = re.compile(r"[:：\t]")
WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")

_BRACKETED = re.compile(r" ?[(（][^()（）]*[)）]")
_PIECE_BREAK = re.compile(r"[\t|｜•·]| [-–—] ")
_LABEL = re.compile(r" ?(?P<label>[^:：\t]{1,70}?) ?(?:(?P<colon>[:：])\s*|\t|$)")
_LONGEST_NAME_WORDS = 14
_LONGEST_DEGREE_AND_SCHOOL = 20
_LONGEST_CHINESE_NAME = 28
_LONGEST_CHINESE_CLAUSES = 16


def without_brackets(text: str) -> str:
    return _BRACKETED.sub("", text).strip()


@lru_cache(maxsize=4096)
def split_label(text: str, group: str) -> tuple[str, str]:
    """The field that a leading label names, and what follows; or "" and all of the text."""
    match = _LABEL.match(text)
    field = labels(group).get(key_of(match["label"])) if match else None
    # With no colon, "Supervisor" is a job.
    if not (match and field) or (not match["colon"] and match["label"] in keywords("roles")):
        return "", text
    return field, text[match.end() :]


@lru_cache(maxsize=4096)
def is_prose(text: str) -> bool:
    """Whether it reads as a sentence, and not as names and titles."""
    words = WEB_ADDRESS.sub("", without_brackets(text))
    pieces = (piece.strip() for piece in _PIECE_BREAK.split(words))
    return any(
        _is_chinese_prose(piece) if has_chinese(piece) else _is_english_prose(piece)
        for piece in pieces
        if piece
    )


def _is_english_prose(text: str) -> bool:
    words = text.split()
    content_words = [word for word in words[1:] if word[0].isalpha() and not is_stop_word(word)]
    lower = sum(word.islower() for word in content_words)
    if len(words) > _LONGEST_NAME_WORDS:
        return lower > 2 or len(words) > 2 * _LONGEST_NAME_WORDS
    if not lower:
        return False
    if text[-1] in ".!;" and not keywords("legal_forms").ends(text) and len(words) > 2:
        return 2 * lower >= len(content_words)
    if (role_likeness(text) >= 3 and len(words) < 8) or words[0] in keywords("degrees"):
        return False
    opens_with_verb = words[0].endswith(("ed", "ing")) or words[0] in keywords("verbs")
    return 2 * lower > len(content_words) and len(words) >= (3 if opens_with_verb else 6)


def _is_chinese_prose(text: str) -> bool:
    if "。" in text or text.endswith(("；", ";")):
        return True
    is_role = len(text) < 8 and keywords("roles").ends(text)
    if text.startswith(keywords("verbs").chinese) and not is_role:
        return True
    clauses = re.split("[，,；]", text)
    if len(clauses) > 1 and len(text) > _LONGEST_CHINESE_CLAUSES:
        return not any(map(is_organization, clauses))
    return max(map(len, text.split())) > _LONGEST_CHINESE_NAME


def is_organization(text: str) -> bool:
    """Whether it surely names a company or another body."""
    name = without_brackets(text)
    if has_chinese(name):
        return keywords("organizations").ends(name) or keywords("company").occurs_in(name)
    return keywords("legal_forms").ends(name) or keywords("organizations").occurs_in(name)


def is_team(text: str) -> bool:
    """Whether it names a part of a company, as "Data team" and "Payments" do."""
    return keywords("departments").ends(text) or text in keywords("teams")


@lru_cache(maxsize=4096)
def role_likeness(text: str) -> float:
    """3 for "Director of Sales", whose main noun is a role; 1.5 if a role is named elsewhere."""
    title = without_brackets(text)
    if has_chinese(title):
        if any(map(keywords("roles").ends, re.split(r"[/、&\s-]", title))):
            return 3 if keywords("roles").ends(title) else 2
        return 1.5 if any(len(n) > 1 and n in title for n in keywords("roles").chinese) else 0
    if any(map(keywords("roles").ends, (pattern("after_role").split(title)[0], title))):
        return 3
    return 1.5 if keywords("roles").occurs_in(text) else 0


@lru_cache(maxsize=4096)
def organization_likeness(text: str) -> float:
    """3 for "Acme Ltd", 1 for a name with no keyword, and less for a team or a job title."""
    name = without_brackets(text)
    if role_likeness(text) >= 3 and not keywords("organizations").ends(name):
        return 0 if is_organization(name) else -0.8
    if is_organization(name):
        return 3
    if is_team(name):
        return 0
    if keywords("trades").ends(name):
        return 1.6
    return 1 - role_likeness(text) / 3


def mentions_school(text: str) -> bool:
    text = pattern("school_diploma").sub("", text)
    return keywords("schools").occurs_in(text) or bool(pattern("school_ending").search(text))


def mentions_degree(text: str) -> bool:
    text = pattern("state_like_a_degree").sub("", text)
    first_word = "".join(words_of(text)[:1])
    return keywords("degrees").occurs_in(text) or first_word in keywords("leading_degrees")


def opens_with_degree(text: str) -> bool:
    """Whether it begins with a degree and its school, whatever remarks run on after them."""
    words = text.split()[:_LONGEST_DEGREE_AND_SCHOOL]
    if has_chinese(text) or not mentions_degree(" ".join(words[:3]).partition(",")[0]):
        return False
    return mentions_school(" ".join(words)) and not is_prose(" ".join(words[:8]))


def opens_with_name_and_date(text: str) -> bool:
    """As "Elm Tennis Club May 2012 Coach" does, where no word ties the date into a sentence."""
    dates = locate_period(text)
    if not dates or dates.period.text.isdigit() or not text[dates.end :].lstrip()[:1].isupper():
        return False
    words = text[: dates.start].split()
    is_name = len(words) > 1 and all(word[0].isupper() or word == "&" for word in words)
    return is_name and not dates.period.text[0].islower() and ". " not in text[: dates.start]


def is_year_between_words(text: str, dates: PeriodMention) -> bool:
    """As in "Expo 2020 Dubai", where the year is part of a name."""
    before, after = text[: dates.start].rstrip(" "), text[dates.end :].lstrip(" ")
    return len(dates.period.text) == 4 and before[-1:].isalpha() and after[:1].isalpha()


def is_duration(text: str) -> bool:
    """Whether all of it is a length of time, such as "2 yrs 3 mos"."""
    return DURATION.fullmatch(text.strip()) is not None


@lru_cache(maxsize=4096)
def field_hints(text: str) -> frozenset[str]:
    """Which of "role", "organization", "school" and "degree" its words point to."""
    found = {
        "role": role_likeness(text) >= 1.5,
        "organization": is_organization(text),
        "school": mentions_school(text),
        "degree": mentions_degree(text),
    }
    return frozenset(name for name, is_named in found.items() if is_named)
