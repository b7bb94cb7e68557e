"""Finding the candidate's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_common.resume.walk import all_entries
from tailorbird_parser.lexicon import key_of, keywords, pattern, words_of
from tailorbird_parser.reading.source import SourceLine, Span
from tailorbird_parser.structure.lines.joining import join_lines
from tailorbird_parser.structure.lines.styles import body_style, same_size
from tailorbird_parser.structure.person.details import find_emails, labelled_values
from tailorbird_parser.structure.text.classify import (
    is_organization,
    role_likeness,
    split_label,
    without_brackets,
)
from tailorbird_parser.structure.text.places import is_place
from tailorbird_parser.structure.text.titles import guess_kind, title_kind

_NAME_WORD = r"[^\W\d_]+(?:[-'’.][^\W\d_]+)*\.?"
_LETTER_SPACED = r"(?:[^\W\d] +){3,}[^\W\d]"
_LATIN_NAME = re.compile(rf"{_NAME_WORD}(?: {_NAME_WORD}){{0,4}}|{_LETTER_SPACED}")
_CHINESE_NAME = re.compile(rf"(?:[{HAN}] *){{2,4}}|[{HAN}]{{2,6}}·[{HAN}·]{{2,10}}")
_AFTER_NAME = re.compile(r"\s*[,，|｜•/:：]\s*|\s+[-–—·]\s+|\s+(?=\S+@|[+(]?\d)")
_LIST_OF_FIELDS = re.compile(r"(?:[^|\d@]+\|){3,}[^|\d@]+")
_BETWEEN_PIECES = re.compile(rf"[\t,，、;；:：|｜]|(?<=[{HAN}]{{2}}) ")
_LABELLED_SCORE = 12
_LEAST_SCORE = 2


@dataclass(frozen=True)
class Name:
    text: str
    line: SourceLine
    score: float


def join_stacked_name(lines: list[SourceLine]) -> list[SourceLine]:
    """A given name above a family name, in the largest type, becomes one line."""
    largest = max((line.style.size for line in lines), default=0)
    if largest < 1.3 * body_style(lines).size:
        return lines

    def is_half(line: SourceLine) -> bool:
        is_large = line.style.size > 0.85 * largest and not has_chinese(line.text)
        return is_large and _is_name(line.text) and not role_likeness(line.text)

    for index, (above, below) in enumerate(pairwise(lines)):
        has_one_word = " " not in above.text or " " not in below.text
        if has_one_word and is_half(above) and is_half(below):
            return [*lines[:index], join_lines(above, below), *lines[index + 2 :]]
    return lines


def find_name(lines: Sequence[SourceLine]) -> Name | None:
    """The likeliest name, by its label, size, place and likeness to the email address."""
    best = max(_candidates(lines), key=lambda name: name.score, default=None)
    return best if best and best.score >= _LEAST_SCORE else None


def find_referees(resume: Resume) -> list[str]:
    """The names under "References" and the like."""
    employers = {entry.organization for _, entry in all_entries(resume) if entry.period.text}
    names = [
        _name_in(pattern("honorific").sub("", piece))
        for section, entry in all_entries(resume)
        if keywords("referee_titles").occurs_in(section.title.text)
        for line in (*entry.heading, *entry.body)
        for piece in _BETWEEN_PIECES.split(line.text)
    ]
    return [name for name in dict.fromkeys(names) if name not in employers and _is_person(name)]


def _is_person(name: str) -> bool:
    words = name.split()
    is_whole = has_chinese(name) or (
        len(words) > 1 and name[0].isupper() and words[-1][0].isupper()
    )
    return is_whole and not is_organization(name) and _word_score(name, name, " ") >= 0


def _candidates(lines: Sequence[SourceLine]) -> Iterator[Name]:
    body_size = body_style(lines).size
    emails = [email for line in lines for email in find_emails(line.text)]
    mailboxes = " ".join(key_of(email.partition("@")[0]) for email in emails)
    titles_passed, above = 0, ""
    for index, line in enumerate(lines):
        titles_passed += title_kind(line.text) not in (None, "contact")
        is_under_label = split_label(above, "person") == ("name", "")
        is_announced = is_under_label or above in keywords("document_titles")
        above = line.text
        for field, value in labelled_values(line.text):
            if field == "name" and (name := _labelled_name(value)):
                yield Name(name, line, max(_LABELLED_SCORE - 2 * titles_passed, 4))
        if line.page > 1 or len(line.text) > 160:
            continue
        is_announced |= any(at in keywords("personal_values") for at in line.text.split("/")[1:])
        position = (0 if titles_passed else 1.5 + 2 / (1 + index)) + (
            2.5 if is_announced else -bool(line.marker)
        )
        for spans in _candidate_spans(line):
            size = max((s.style.size for s in spans if key_of(s.text)), default=0)
            text = "".join(span.text if span.style.size > 0.7 * size else " " for span in spans)
            if name := _name_in(text):
                prominence = min(5 * (size / body_size - 1), 7) + 2 * (line.heading_level == 1)
                yield Name(name, line, position + prominence + _word_score(name, text, mailboxes))


def _candidate_spans(line: SourceLine) -> list[list[Span]]:
    """Each cell; or all as one, if a widely spaced name was read as several."""
    sizes = [cell.style.size for cell in line.cells]
    is_words = all(cell.text.isalpha() and _could_be_in_name(cell.text) for cell in line.cells)
    if 1 < len(sizes) < 4 and is_words and same_size(min(sizes), max(sizes)):
        return [[Span(line.text.replace("\t", " "), line.style)]]
    return [cell.spans for cell in line.cells]


def _could_be_in_name(word: str) -> bool:
    return len(word) == 1 or (not has_chinese(word) and _is_name(word) and not role_likeness(word))


def _word_score(name: str, whole: str, mailboxes: str) -> float:
    if has_chinese(name):
        if name[0] in keywords("surnames") and len(name) < 4:
            return 1.5
        return -1 - 6 * bool(role_likeness(name) or is_organization(name) or guess_kind(name))
    words = words_of(name)
    in_email = any(len(word) > 2 and word in mailboxes for word in words)
    is_given = bool(words) and words[0] in keywords("given_names")
    if in_email or is_given:
        return 2.5 * in_email + 1.5 * is_given - (len(words) == 1) - 2 * bool(role_likeness(name))
    is_surname = len(words) > 1 and keywords("trade_surnames").ends(name)
    is_title = role_likeness(whole if "/" in whole else name) and not is_surname
    # Many a town is also a family name.
    is_town = len(words) > 1 and is_place(name)
    is_phrase = is_organization(name) or guess_kind(name) or pattern("common_noun").search(name)
    is_phrase = is_phrase or is_town or _LIST_OF_FIELDS.fullmatch(whole)
    # A resume with no email address is likely to be anonymous.
    return (
        -6 * bool(is_title)
        - 3 * bool(is_phrase)
        - (len(words) == 1)
        - name.islower()
        - (not mailboxes) / 2
    )


def _labelled_name(value: str) -> str:
    """After a label, a name may be longer than Han names are, as a Mongolian one is."""
    bare = without_brackets(value)
    return _name_in(value) or (bare if re.fullmatch(f"[{HAN}]{{5,8}}", bare) else "")


def _name_in(text: str) -> str:
    text = pattern("around_name").sub("", without_brackets(text)).strip("\"“”'‘’ -—|")
    text = _AFTER_NAME.split(text)[0].strip()
    if has_chinese(text) and not _CHINESE_NAME.fullmatch(text):
        text = re.findall(f"[{HAN}·]+", text)[0]
    if not _is_name(text):
        return ""
    return text.replace(" ", "") if has_chinese(text) else text


def _is_name(text: str) -> bool:
    if not (_CHINESE_NAME if has_chinese(text) else _LATIN_NAME).fullmatch(text):
        return False
    is_label = split_label(text, "person")[0] or split_label(text, "entry")[0]
    is_keyword = text in keywords("document_titles") or text in keywords("personal_values")
    is_known = is_keyword or title_kind(text)
    return not (is_label or is_known or (is_place(text) and not text.encode().isalpha()))
