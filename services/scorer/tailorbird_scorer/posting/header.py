"""Finds a posting's title, employer and level."""

import re
from typing import NamedTuple

from tailorbird_common.language.words import HAN, fold, has_chinese
from tailorbird_scorer.posting.cues import find_cues, lists_of, phrases_of
from tailorbird_scorer.posting.outline import Purpose, outline

_LABELLED = re.compile(
    r"^[\W_]*(?P<label>[\w ]{2,16}?)\W*?[:：][ \t*]*(?P<value>[^\n]{2,60})$", re.M
)
_NAME = r"[A-Z][\w&'’.-]*(?: (?:of |& )?[A-Z][\w&'’.-]*){0,4}"
_HIRED = re.compile(rf"\s*(?:[a-z-]+,? ){{0,3}}(?P<title>{_NAME}|[{HAN}]{{2,10}})")
_HIRED_IN_LOWER_CASE = re.compile(
    r" (?:\w+ed )?(?P<title>[a-z]+(?: [a-z]+){0,2}?) (?:to|who|with|for)\b"
)
_HIRED_IN_CHINESE = re.compile(rf"招聘】?(?P<title>[{HAN}]{{2,10}}?)(?:[一两\d]+[名人]|若干|$)")
_EMPLOYER = re.compile(
    rf"{_NAME},? (?:LLC|Inc|Ltd|GmbH)\.?|[{HAN}（）]{{2,}}(?:公司|集团|医院|学校)"
)
# "Cook at Marlowe", or "Cook - Marlowe - Leeds".
_TITLE_AT_COMPANY = re.compile(
    rf"(?P<title>.+?) (?:at|@|[-–|](?= {_NAME} [-–|] )) (?P<company>{_NAME})"
)
_COMPANY_IN_PROSE = re.compile(
    rf"""
      ^\W*About\ (?!Us|You|The|This|Our)(?P<about>{_NAME})\W*$
    | (?:^|(?<=\.\ ))(?!This|The|It|There|Our|Experience)(?P<subject>{_NAME})
      \ is\ (?:hiring|seeking|looking|an\ equal|a\ leading)
    | (?P<chinese>[{HAN}（）]{{4,20}}?(?:有限责任公司|有限公司))
    """,
    re.VERBOSE | re.M,
)
_FIELD_BREAK = re.compile(r"\s+[-–—|·•]\s+|\t|,\s|\s\(")
_CHINESE_BAIT = re.compile(
    r"""
      ^[诚急]?聘\s*
    | (?: \s+(?=.*[+＋\d休险薪]) | [+＋]包 | (?:稳定|[高底月])?薪资?\d | \d{4} | \d+[kK] ) .*
    """,
    re.VERBOSE,
)
_PLACE = re.compile(r"(?:remote|hybrid|on-?site|full.time|part.time)\b|[\w .]+, [A-Z]{2}\b", re.I)
_MOST_WORDS_IN_A_TITLE = 12
_LONGEST_CHINESE_TITLE = 30
_LINES_OF_HEADER = 12


class Header(NamedTuple):
    title: str
    company: str
    level: str


def read_header(text: str) -> Header:
    lines = [line.strip(" \t#*") for line in text.splitlines() if line.strip()]
    top = "\n".join(lines[:_LINES_OF_HEADER])
    title, company = _labelled(top, "title"), _labelled(top, "company")
    if len(lines) > 1 and _is_name(lines[0]):
        if both := _TITLE_AT_COMPANY.match(lines[0]):
            title, company = both["title"], company or both["company"]
        else:
            title = _without_bait(lines[0])
            company = company or _company_under_title(lines[1], text)
    title = title or _title_in_prose(text)
    company = company or next(filter(_EMPLOYER.fullmatch, top.splitlines()), "")
    if not company and (match := _COMPANY_IN_PROSE.search(text)):
        company = match["about"] or match["subject"] or match["chinese"]
    return Header(title, company, _level(title))


def _without_bait(title: str) -> str:
    """Chinese boards put pay and perks in the title: "诚聘 行政专员 5k+双休"."""
    return _CHINESE_BAIT.sub("", title) if has_chinese(title) else title


def _labelled(text: str, field: str) -> str:
    labels = phrases_of("header", field)
    matches = _LABELLED.finditer(text)
    return next((match["value"].strip() for match in matches if fold(match["label"]) in labels), "")


def _is_name(line: str) -> bool:
    """Whether the line is short, and is no sentence, heading or list item."""
    if line.endswith((".", "。", "?", "!", "；", ";")) or re.search(
        "[:：]|^(?:\\W|\\d[.、])", line
    ):
        return False
    too_long = len(line) > _LONGEST_CHINESE_TITLE and has_chinese(line)
    if too_long or len(line.split()) > _MOST_WORDS_IN_A_TITLE:
        return False
    clauses = outline(line.partition("(")[0])
    return bool(clauses) and not any(
        clause.section is not Purpose.GENERAL
        or clause.cues.has("necessity")
        or clause.cues.has("sentence", "demand")
        for clause in clauses
    )


def _company_under_title(line: str, text: str) -> str:
    """A name on the second line is the employer's if a place follows it, or it comes again."""
    name, *rest = _FIELD_BREAK.split(line)
    is_name = _is_name(line.partition(" · ")[0]) and re.fullmatch(rf"{_NAME}|[{HAN}]+", name)
    if not is_name or _PLACE.match(line):
        return ""
    is_repeated = text.count(name) > 1 and not text.lstrip().startswith(name)
    return name if rest or is_repeated else ""


def _title_in_prose(text: str) -> str:
    ends = [cue.end for cue in find_cues(text).of("header", "hiring")]
    matches = [form.match(text, end) for form in (_HIRED, _HIRED_IN_LOWER_CASE) for end in ends]
    matches.append(_HIRED_IN_CHINESE.search(text.partition("\n")[0]))
    return next((match["title"].rstrip(".") for match in matches if match), "")


def _level(title: str) -> str:
    named = {cue.name for cue in find_cues(title).of("level")}
    return next((level for level in lists_of("level") if level in named), "")
