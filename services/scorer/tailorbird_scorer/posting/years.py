"""Finds years of experience: "5+ years of Python", "two (2) years", "3-5年以上"."""

import re
from collections.abc import Iterator, Sequence

from tailorbird.v1.job_pb2 import REQUIREMENT_KIND_SKILL, REQUIREMENT_KIND_YEARS
from tailorbird_common.language.words import fold, split_words, trim
from tailorbird_scorer.posting.finding import Finding, is_vague_word
from tailorbird_scorer.posting.outline import ASKING, Clause

_ENGLISH_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_CHINESE_NUMBERS = "一|二|三|四|五|六|七|八|九|十"
_VALUES = {"两": 2, "半": 0.5} | {
    word: value
    for words in (_ENGLISH_NUMBERS, _CHINESE_NUMBERS)
    for value, word in enumerate(words.split("|"), start=1)
}
_NUMBER = rf"(?:\d\d?(?:\.\d)?|\b(?:{_ENGLISH_NUMBERS})|{_CHINESE_NUMBERS}|两|半)"
_AMOUNT = re.compile(
    rf"""
    (?<![\d.]) (?P<least>{_NUMBER}) (?:\s*\(\d+\+?\))?           # two (2)
    (?: \s*(?:-|~|to|or|至|到)\s* {_NUMBER} )?                   # 3-5
    \s* (?:\+|plus|or\ more)? [\s-]*
    (?: (?P<months>months?\b|个月) | (?:years?|yrs?)\b'?s? | 年 )
    """,
    re.VERBOSE,
)
_UNIT = re.compile("year|yr|month|[年月]")
_NOT_EXPERIENCE_AFTER = re.compile(
    r"\s*(?:old|of age|or older|ago|degree|college|university|contract|warranty|term|program"
    r"|apprenticeship|diploma|of (?:hire|employment|starting)|[内后制级度薪假底终]|以[内下])"
)
_NOT_EXPERIENCE_BEFORE = re.compile(
    r"(?:\b(?:within|last|past|next|first|every|after|up to|less than|aged?)|[每近满第期])\s*\Z"
)
_EXPERIENCE = re.compile(r"experience|background|track record|经验|经历|从业|从事")
_SUBJECT_END = re.compile(
    r"[,;:(，；（。]|\.(?!\w)|\s-\s|者|优先|$"
    r"|\b(?:including|is|are|required|preferred|preferably|ideally|with at least|and at least)\b"
    rf"|\b(?:and|or|with)\s+(?:{_NUMBER}|an?)\b"
)
_LONGEST_SUBJECT = 80
_MOST_YEARS = 25


def find_years(clause: Clause, skills: Sequence[Finding]) -> Iterator[Finding]:
    """Each amount, with the skill or the words that it is an amount of in `years_of`."""
    text = fold(clause.text)
    if not _UNIT.search(text):
        return
    for match in _AMOUNT.finditer(text):
        years = _VALUES.get(match["least"]) or float(match["least"])
        years = round(years / 12, 2) if match["months"] else years
        if 0 < years <= _MOST_YEARS and _is_experience(clause, text, match):
            end = _end_of_subject(text, match.end())
            subject = _name_subject(clause.text, match, end, skills)
            yield Finding(REQUIREMENT_KIND_YEARS, "", match.start(), end, years, subject)


def name_years(years: float, subject: str, language: str) -> str:
    if language == "zh":
        return f"{years:g}年以上{subject or '工作'}经验"
    amount = f"{years * 12:.0f}+ months" if years < 1 else f"{years:g}+ years"
    return f"{amount} of {subject or 'experience'}"


def _is_experience(clause: Clause, text: str, amount: re.Match[str]) -> bool:
    if _NOT_EXPERIENCE_AFTER.match(text, amount.end()):
        return False
    if _NOT_EXPERIENCE_BEFORE.search(text[: amount.start()]):
        return False
    if _EXPERIENCE.search(text):
        return True
    is_asked = clause.purpose in ASKING or "+" in amount[0]
    return is_asked and not amount["months"] and not text[: amount.start()].endswith("for ")


def _end_of_subject(text: str, start: int) -> int:
    stop = _SUBJECT_END.search(text, start)
    end = stop.start() if stop else len(text)
    if end - start > _LONGEST_SUBJECT:
        experience = _EXPERIENCE.search(text, start, start + _LONGEST_SUBJECT)
        end = experience.end() if experience else start
    return trim(text, 0, end).end


def _name_subject(text: str, amount: re.Match[str], end: int, skills: Sequence[Finding]) -> str:
    named = [skill for skill in skills if skill.kind == REQUIREMENT_KIND_SKILL]
    for skill in named:
        if amount.end() <= skill.start < end:
            return skill.name
    words = [word for word in split_words(text[amount.end() : end]) if not is_vague_word(word.text)]
    if words:
        return text[amount.end() :][words[0].start : words[-1].end]
    # The skill may come first: "Python: 3 years".
    before = [skill for skill in named if not text[skill.end : amount.start()].strip(" :：(（-")]
    return before[0].name if before and before[0].end <= amount.start() else ""
