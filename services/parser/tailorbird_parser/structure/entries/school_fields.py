"""The school, degree and field of study in the heading of an education entry."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_parser.lexicon import keywords, pattern, regex
from tailorbird_parser.structure.entries.fragments import Fragment
from tailorbird_parser.structure.text.classify import (
    mentions_degree,
    mentions_school,
    without_brackets,
)
from tailorbird_parser.structure.text.places import is_campus, is_known_place

_MARK = rf"\s*[,，:：;]\s*|\s[-–—－/]+\s|\s?—\s?|{regex('school_link')}"
_GAP_IN_CHINESE = rf"(?<=[{HAN}）)])[\s/·-]+(?=[{HAN}])|\s+(?=[{HAN}])"
_PART_BREAK = re.compile(f"({_MARK}|{_GAP_IN_CHINESE})")
_SUBJECT_AROUND = re.compile(r"(.{4,60}) (.{8,80}) \1")
_GRADE = pattern("grade", r"^[\d./: %]+$")


@dataclass(frozen=True)
class SchoolFields:
    school: str = ""
    degree: str = ""
    major: str = ""
    last_line: int = 0


def read_school(fragments: Sequence[Fragment]) -> SchoolFields:
    parts = [part for fragment in fragments for part in _parts(fragment)]
    parts = [half for part in parts for half in _without_subject(part, parts)]
    school = _labelled(parts, "organization") or _likeliest_school(parts)
    others = [part for part in parts if part is not school]
    degrees = (part for part in others if mentions_degree(part.text))
    degree = _labelled(others, "degree") or next(degrees, None)
    unclaimed = [part for part in others if _has_no_keyword(part)]
    if not school and unclaimed:
        school = _school_with_no_keyword(unclaimed, degree)
        unclaimed = [part for part in unclaimed if part is not school]
    title, subject = _split_degree(degree.text) if degree else ("", "")
    major = _labelled(others, "major") or (unclaimed[0] if unclaimed and not subject else None)
    used = [part.line for part in (school, degree, major) if part]
    return SchoolFields(
        school.text if school else "", title, major.text if major else subject, max(used, default=0)
    )


def is_faculty(text: str) -> bool:
    """Whether it could be a part of a university, as "College of Engineering" is."""
    return pattern("faculty").match(text) is not None


def _without_subject(part: Fragment, parts: Sequence[Fragment]) -> list[Fragment]:
    """Split a subject off the school's name, if the heading also gives that subject by itself."""
    if (twice := _SUBJECT_AROUND.fullmatch(part.text)) and mentions_school(twice[2]):
        return [replace(part, text=text) for text in twice.groups()]
    for other in parts if mentions_school(part.text) else ():
        rest = part.text.removeprefix(f"{other.text} ")
        if rest != part.text and " " in rest and _has_no_keyword(other) and other.line == part.line:
            return [replace(part, text=other.text), replace(part, text=rest)]
    return [part]


def _has_no_keyword(part: Fragment) -> bool:
    tests = (mentions_degree, mentions_school, is_known_place, _GRADE.search)
    return not part.field and not any(test(part.text) for test in tests)


def _labelled(parts: Sequence[Fragment], field: str) -> Fragment | None:
    return next((part for part in parts if part.field == field), None)


def _likeliest_school(parts: Sequence[Fragment]) -> Fragment | None:
    """A university before one of its faculties, and either before "MSc, School Psychology"."""
    schools = [part for part in parts if mentions_school(part.text) and not part.field]
    return min(
        schools,
        key=lambda part: (mentions_degree(part.text), is_faculty(part.text)),
        default=None,
    )


def _school_with_no_keyword(parts: list[Fragment], degree: Fragment | None) -> Fragment | None:
    """What stands apart from the degree; a part that follows it closely is its subject."""
    if not degree:
        return parts[0]
    apart = [part for part in parts if (part.line, part.position) != (degree.line, degree.position)]
    if apart:
        return next((part for part in apart if part.line != degree.line), apart[0])
    has_subject = bool(_split_degree(degree.text)[1])
    if has_chinese(parts[0].text):
        return parts[0] if len(parts) > 1 else None
    return parts[-1] if has_subject or len(parts) > 1 else None


def _parts(fragment: Fragment) -> list[Fragment]:
    if fragment.field:
        return [fragment]
    texts: list[str] = []
    pieces = _PART_BREAK.split(fragment.text)
    for mark, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if texts and _continues_name(texts[-1], mark, piece):
            texts[-1] += mark + piece
        elif piece:
            texts.append(piece)
    return [replace(fragment, text=part) for text in texts for part in _split_school(text) if part]


def _continues_name(before: str, mark: str, piece: str) -> bool:
    if before.count("(") > before.count(")") or before.count("（") > before.count("）"):
        return True
    if not mentions_school(before) or mentions_degree(piece) or has_chinese(piece):
        return False
    # "University of Texas at Austin", "University of California, Berkeley"
    return mark == " at " or (is_known_place(piece) and is_campus(before, piece))


def _split_school(text: str) -> list[str]:
    """Part a school from the degree or subject that it runs into."""
    if has_chinese(text):
        school = pattern("school_name").match(text)
        if not school:
            return [text]
        name = pattern("address_before_school").sub("", school[0])
        return [name, text[school.end() :].strip("（）() ")]
    if not (mentions_school(text) and mentions_degree(text)):
        return [text]
    if (bare := without_brackets(text)) != text and mentions_school(bare) != mentions_degree(bare):
        return [bare, text.replace(bare, "").strip(" ()")]
    words = text.split()
    first = next((i for i, word in enumerate(words) if word in keywords("degrees")), 0)
    before, after = " ".join(words[:first]), " ".join(words[first:])
    # "High School Diploma" is one thing.
    return [before, after] if mentions_school(before) and len(words) > 3 else [text]


def _split_degree(text: str) -> tuple[str, str]:
    """Part "B.S. in Physics", "BSc Physics" or "物理学（本科）" into the degree and its subject."""
    if has_chinese(text):
        degree = next((word for word in keywords("degrees").chinese if word in text), "")
        subject = pattern("degree_word").sub("", text.replace(degree, "")).strip(" （）()/")
        return (degree, subject) if degree and len(subject) > 2 else (text, "")
    if linked := pattern("degree_in_subject").fullmatch(text):
        return linked[1], linked[2]
    first, _, rest = text.partition(" ")
    is_short_form = (
        first in keywords("degrees") and sum(map(str.isupper, first)) > 1 and len(first) < 7
    )
    return (first, rest) if is_short_form and not rest.casefold().startswith("of ") else (text, "")
