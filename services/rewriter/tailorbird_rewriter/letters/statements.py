"""Splits a sentence by whom each part is about, since each is checked against other sources.

A clause is about the candidate unless its words show that it is a courtesy or about the employer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.lists import LEVEL
from tailorbird_common.language.words import fold, has_chinese
from tailorbird_rewriter.letters.evidence import Evidence, Jobs
from tailorbird_rewriter.letters.wording import words_of

_BREAK = re.compile(
    r"(?<!\d)[,:]|[,:](?!\d)|;| ?-{2}| - "
    r"|(?= (?:and|but|so|because|while|where) (?:i\b|at |you|would ))"
)
# Where a courtesy may end, and a claim begin, with no comma between them.
_AFTER_A_COURTESY = re.compile(r" (?=(?:with|as|because|and|after|your) )|(?=贵)")
_BEFORE_A_SUBJECT = re.compile(r"^(?:(?:and|but|so|because|as) |看到|注意到|这个|该|此)*")
_COVER = "§"


class About(Enum):
    NOBODY = auto()
    CANDIDATE = auto()
    EMPLOYER = auto()


@dataclass
class Statement:
    text: str
    about: About
    jobs: Jobs = frozenset()


def split_statements(sentence: str, evidence: Evidence) -> list[Statement]:
    covered = re.sub(evidence.reader_pattern, lambda at: _COVER * len(at[0]), fold(sentence))
    found: list[Statement] = []
    opening, has_subject = 0, False
    for start, end in _clauses(covered):
        clause, text = covered[start:end], sentence[start:end]
        last = found[-1] if found else None
        about = _about(clause, last.about if last else About.NOBODY)
        named = evidence.named_jobs(text) if about == About.CANDIDATE else []
        jobs = frozenset(id for mention in named for id in mention.jobs)
        is_subject = bool(re.match(r"\W*(?:\w+ ){0,5}?i\b", clause, re.ASCII))
        # A job that is named later may be where the deed was done, but not so in Chinese.
        looks_ahead = has_chinese(clause) or words_of("current", "earlier").search(clause)
        is_other_job = last and jobs - last.jobs and (last.jobs or looks_ahead)
        # A date that opens the sentence is said of the job that follows.
        follows_date = _is_date(sentence[opening:start])
        is_new = (is_subject and has_subject) or (is_other_job and not follows_date)
        if last and last.about == about and not is_new:
            last.text, last.jobs = sentence[opening:end], last.jobs | jobs
            has_subject |= is_subject
        else:
            found.append(Statement(text, about, jobs))
            opening, has_subject = start, is_subject
    return found


def _is_date(text: str) -> bool:
    date = locate_period(text)
    return date is not None and not re.search(r"\w", text[: date.start] + text[date.end :])


def _clauses(covered: str) -> Iterator[tuple[int, int]]:
    edges = [0, *(edge for at in _BREAK.finditer(covered) for edge in at.span()), len(covered)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if not _is_courtesy(covered[start:end]):
            cuts = [at.start() for at in _AFTER_A_COURTESY.finditer(covered, start, end)]
            if cut := next((at for at in cuts[::-1] if _is_courtesy(covered[start:at])), 0):
                yield start, cut
                start = cut
        if re.search(rf"[\w{_COVER}]", covered[start:end]):
            yield start, end


def _is_courtesy(clause: str) -> bool:
    is_deed = re.search(rf"(?:\bi |我)(?:{words_of('deeds').pattern}|write (?!to ))", clause)
    has_act = bool(words_of("acts").search(clause))
    return has_act and not is_deed and _has_only(clause, "acts", "courtesy")


def _has_only(clause: str, *classes: str) -> bool:
    return not re.search(r"\w", words_of(*classes).sub("", clause))


def _about(clause: str, before: About) -> About:
    # An aside such as "if you have time" or a name that is addressed.
    is_aside = before == About.NOBODY and re.match(r" ?(?:if |如|若|方便)|\W+$", clause)
    if _is_courtesy(clause) or (is_aside and _has_only(clause, "courtesy")):
        return About.NOBODY
    if words_of("candidate").search(clause):
        return About.CANDIDATE
    # The employer is the subject, and not merely spoken to.
    subject = _BEFORE_A_SUBJECT.sub("", clause.strip())
    if subject.removeprefix("the ").startswith(_COVER) or words_of("employer").match(subject):
        return About.EMPLOYER
    # Chinese leaves out "I", so a clause that could be a claim to a skill is taken for one.
    may_be_own = has_chinese(clause) and (LEVEL.search(clause) or re.search(r"[\d过有]", clause))
    return About.EMPLOYER if before == About.EMPLOYER and not may_be_own else About.CANDIDATE
