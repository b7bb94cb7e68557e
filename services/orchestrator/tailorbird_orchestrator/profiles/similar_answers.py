"""Finds the earlier answer that is probably about a gap, so that the gap is not asked afresh."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import REPLY_NO, REPLY_YES
from tailorbird.v1.job_pb2 import Job, Requirement
from tailorbird.v1.match_pb2 import Match
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.entailment.topics import are_probably_same, is_named_in, is_spelt_out
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import stem
from tailorbird_common.requirements import (
    are_same_words,
    have_same_subject,
    key_of,
    name_key,
    rows_by_id,
)
from tailorbird_common.resume.walk import all_lines


class _Said(NamedTuple):
    name: str
    is_no: bool
    line: str
    """The line of a settled perhaps; empty for an answer to a question."""


def mark_similar(match: Match, job: Job, stored: Iterable[StoredAnswer], resume: Resume) -> None:
    """It meets no requirement and moves no score. It may call the entailment model."""
    earlier = sorted((said for one in stored for said in _said_in(one)), key=lambda at: at.is_no)
    answered = {name_key(at.name) for at in earlier if not at.line}
    rows, originals = rows_by_id(job.requirements), {at.id: at.text for at in all_lines(resume)}
    for gap in (gap for gap in match.gaps if not gap.denied):
        # A no about one line says nothing of another. An edit does not make it another.
        lines = ("", gap.nearest_line, originals.get(gap.nearest_line_id))
        about_it = [at for at in earlier if not (at.is_no and gap.perhaps) or at.line in lines]
        row = rows.get(gap.requirement_id, ())
        unanswered = [at for at in row if is_plain(key_of(at)) and key_of(at) not in answered]
        similar = (at for at in about_it if any(_may_cover(at, one) for one in unanswered))
        if said := next(similar, None):
            gap.similar_to, gap.similar_denied = said.name, said.is_no
        else:
            alike = (at for at in about_it if at.is_no and _is_like_any(at.name, unanswered))
            gap.earlier_no = next((at.name for at in alike), "")


def is_plain(key: str) -> bool:
    """A key of years or of a major has a colon, and only an answer to that very key holds."""
    return ":" not in key


def _said_in(stored: StoredAnswer) -> Iterator[_Said]:
    answer, question = stored.answer, stored.answer.question
    names = [answer.choice] if answer.choice else question.alternatives or [question.topic]
    # A yes to "A or B" does not say which.
    is_clear = answer.reply == REPLY_NO or (answer.reply == REPLY_YES and len(names) == 1)
    if is_clear and all(map(is_plain, question.requirement_keys)):
        line = stored.line if question.requirement_keys else ""
        yield from (_Said(name, answer.reply == REPLY_NO, line) for name in names if name)


def _may_cover(said: _Said, asked: Requirement) -> bool:
    """A yes leads to a question, so a likeness will do. A no ends the asking, and needs a name."""
    name = asked.name
    # Under the very same name, an answer has already carried wherever it holds.
    if are_same_words(said.name, name):
        return False
    if have_same_subject(said.name, name):
        return True
    if _is_version_of(said.name, name) or _is_upkeep_of_same(said.name, name):
        return True
    # A no to "advanced Excel" says nothing of Excel.
    if said.is_no and _is_tool(load_vocabulary().lookup(name)):
        return False
    is_named = is_named_in(said.name, name) or is_spelt_out(said.name, name, asked.sentence)
    return is_named or (not said.is_no and are_probably_same(said.name, name))


def _is_like_any(answered: str, asked: Iterable[Requirement]) -> bool:
    others = (at.name for at in asked if not are_same_words(at.name, answered))
    return any(are_probably_same(answered, name) for name in others)


def _is_upkeep_of_same(answered: str, asked: str) -> bool:
    """As "chiller repair" and "chiller maintenance" are."""
    upkeep = set(map(stem, LEXICON.words("upkeep")))
    ours, theirs = analyse(answered).stems, analyse(asked).stems
    return bool(ours & upkeep and theirs & upkeep) and ours - upkeep == theirs - upkeep != set()


def _is_version_of(answered: str, asked: str) -> bool:
    """As "用友U8" is of "用友ERP系统", which names no other version."""
    tools = [at for at in analyse(answered).terms if _is_tool(at.term)]
    if len(tools) != 1 or not re.fullmatch(r" ?\w?\d+", answered.removeprefix(tools[0].words)):
        return False
    theirs = analyse(asked)
    known = " ".join(at.words for at in theirs.terms)
    has_version = bool(theirs.numbers) or any(at.text not in known for at in theirs.names)
    return not has_version and [at.term for at in theirs.terms[:1]] == [tools[0].term]


def _is_tool(term: Term | None) -> bool:
    return term is not None and term.kind is TermKind.TOOL
