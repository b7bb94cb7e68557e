"""Finds degrees, fields of study, and licences that the vocabulary does not know."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from tailorbird.v1.job_pb2 import (
    REQUIREMENT_KIND_DEGREE,
    REQUIREMENT_KIND_LANGUAGE,
    REQUIREMENT_KIND_LICENCE,
    REQUIREMENT_KIND_MAJOR,
    REQUIREMENT_KIND_SKILL,
)
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import HAN, Span, is_stop_word, split_words, trim
from tailorbird_scorer.posting.finding import Finding, is_vague, is_vague_word, overlaps
from tailorbird_scorer.posting.outline import Clause

_ANY_DEGREE = re.compile(r"(?<!high )(?<!\d )\bdegree\b(?! of\b)", re.I)
_FIELDS_AFTER_DEGREE = re.compile(
    r"""
    (?: \W* (?:degree|level|or\ higher|or\ above|or\ equivalent|preferably|ideally|required) )*
    [\s,)]* (?: from\ an?\ accredited\ \w+ (?:\ or\ \w+)? \s )?
    (?: in | within ) \s (?!case\b)
    (?P<fields> [^.;:()]{2,140}? )
    (?= [.;:()] | \se\.g | $ | \d | \b(?:with|from|is|are|plus|required|preferred|and\ an?|and\ at|
        experience|equivalent|related|similar|relevant\ field)\b )
    """,
    re.VERBOSE | re.I,
)
_DEGREE_AFTER_FIELD = re.compile(r"\s+(?:degree|major)\b", re.I)
_CHINESE_MAJOR = re.compile(
    rf"""
      类?等?(?:相关|相近|有关)?类?专业
      (?= [^{HAN}] | $ | 毕业|背景|优先|在[校读]|[本专]科|[大中]专|[硕博]士|[学或者] )
    | 相关 (?=本科|硕士|博士)
    """,
    re.VERBOSE,
)
_CHINESE_FIELDS_START = re.compile(
    r".*(?:学历|学位|水平|以上|毕业|[:：（(]|具有|具备|经验|能力|岁|不限)"
)
_FIELD_SEPARATOR = re.compile(r"[,/\\、，或及和]|\b(?:or|and|an?|the|in)\b|$", re.I)
_FIELD_KINDS = (REQUIREMENT_KIND_SKILL, REQUIREMENT_KIND_LANGUAGE)
_LONGEST_FIELD_IN_WORDS = 3

_LICENCE = re.compile(r" (?:certification|certificate|licen[cs]e|licensure|permit)\b", re.I)
_WORDS_BEFORE_LICENCE = re.compile(r"(?:[A-Za-z][\w'’+-]* ){0,2}[A-Za-z][\w'’+-]*$")
_CHINESE_LICENCE = re.compile(
    rf"(?:持有|持|具有|具备|取得|有)(?P<name>[{HAN}A-Za-z\d]{{2,10}}?(?:证书|证|职称))(?![券明据])"
)


def find_education(clause: Clause, terms: Sequence[Finding], language: str) -> list[Finding]:
    """`terms`, with those that are fields of study marked so, and what else was found."""
    text = clause.text
    if not (
        clause.cues.has("about", "study")
        or any(term.kind == REQUIREMENT_KIND_DEGREE for term in terms)
    ):
        return list(terms)
    degrees = [term for term in terms if term.kind == REQUIREMENT_KIND_DEGREE]
    fields = [*_english_fields(clause, degrees), *_chinese_fields(text)]
    found = [
        term._replace(kind=REQUIREMENT_KIND_MAJOR)
        if term.kind in _FIELD_KINDS
        and (overlaps(term, fields) or _DEGREE_AFTER_FIELD.match(text, term.end))
        else term
        for term in terms
    ]
    for field in fields:
        words = [word.text for word in split_words(field.text)]
        is_plain = len(words) <= _LONGEST_FIELD_IN_WORDS and not any(map(is_stop_word, words))
        if is_plain and not overlaps(field, found) and not _is_vague_field(field.text):
            term = load_vocabulary().lookup(field.text)
            name = term.name_in(language) if term else field.text
            found.append(Finding(REQUIREMENT_KIND_MAJOR, name, field.start, field.end))
    if not degrees and (match := _ANY_DEGREE.search(text)):
        bachelor = load_vocabulary().lookup("bachelor's degree")
        name = bachelor.name_in(language) if bachelor else match[0]
        found.append(Finding(REQUIREMENT_KIND_DEGREE, name, *match.span()))
    return found


def find_licences(text: str) -> Iterator[Finding]:
    """Whatever is called a licence or a certificate: "a current asbestos removal licence"."""
    for match in _CHINESE_LICENCE.finditer(text):
        if not is_vague(match["name"].removesuffix("书").removesuffix("证")):
            yield Finding(REQUIREMENT_KIND_LICENCE, match["name"], *match.span("name"))
    for match in _LICENCE.finditer(text):
        lead = _WORDS_BEFORE_LICENCE.search(text, 0, match.start())
        if lead and (words := list(takewhile(_is_telling, reversed(split_words(lead[0]))))):
            start = lead.start() + words[-1].start
            yield Finding(REQUIREMENT_KIND_LICENCE, text[start : match.end()], start, match.end())


def _is_telling(word: Span) -> bool:
    return not is_vague_word(word.text)


def _is_vague_field(field: str) -> bool:
    # 管理 is a field of study, though it is too vague to be a skill.
    return field != "管理" and (is_vague(field) or len(field) < 2)


def _english_fields(clause: Clause, degrees: Sequence[Finding]) -> Iterator[Span]:
    ends = {degree.end for degree in degrees} | {c.end for c in clause.cues.of("about", "study")}
    matches = (_FIELDS_AFTER_DEGREE.match(clause.text, end) for end in ends)
    for start, end in sorted({match.span("fields") for match in matches if match}):
        yield from _split_fields(clause.text, start, end)


def _chinese_fields(text: str) -> Iterator[Span]:
    for match in _CHINESE_MAJOR.finditer(text):
        lead = _CHINESE_FIELDS_START.match(text, 0, match.start())
        fields = list(_split_fields(text, lead.end() if lead else 0, match.start()))
        while fields and len(fields[-1].text) <= len("电气工程自动化"):
            field = fields.pop()
            yield trim(text, field.start, field.end, "类等的 ")


def _split_fields(text: str, start: int, end: int) -> Iterator[Span]:
    for separator in _FIELD_SEPARATOR.finditer(text, start, end):
        if (field := trim(text, start, separator.start())).text:
            yield field
        start = separator.end()
