"""Finds the earlier answer that is probably about a gap, so that the gap is not asked afresh."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import REPLY_NO, REPLY_YES
from tailorbird.v1.job_pb2 import Job, Requirement
from tailorbird.v1.match_pb2 import Gap, Match
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird_common.entailment.topics import are_probably_same, is_named_in, is_spelt_out
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.requirements import name_key, rows_by_id


class _Said(NamedTuple):
    name: str
    is_no: bool
    line: str
    """The line of a settled perhaps; empty for an answer to a question."""


def mark_similar(match: Match, job: Job, stored: Iterable[StoredAnswer]) -> None:
    """It meets no requirement and moves no score. It may call the entailment model."""
    earlier = sorted((said for one in stored for said in _said_in(one)), key=lambda at: at.is_no)
    rows = rows_by_id(job.requirements)
    for gap in (gap for gap in match.gaps if not gap.denied):
        row = rows.get(gap.requirement_id, ())
        similar = (at for at in earlier if any(_may_cover(at, gap, one) for one in row))
        if said := next(similar, None):
            gap.similar_to, gap.similar_denied = said.name, said.is_no


def _said_in(stored: StoredAnswer) -> Iterator[_Said]:
    answer, question = stored.answer, stored.answer.question
    names = [answer.choice] if answer.choice else question.alternatives or [question.topic]
    # A yes to "A or B" does not say which.
    if answer.reply == REPLY_NO or (answer.reply == REPLY_YES and len(names) == 1):
        line = stored.line if question.requirement_keys else ""
        yield from (_Said(name, answer.reply == REPLY_NO, line) for name in names if name)


def _may_cover(said: _Said, gap: Gap, asked: Requirement) -> bool:
    name = asked.name
    # Under the very same name, an answer has already carried wherever it holds.
    if name_key(said.name) == name_key(name):
        return False
    # A no about one line says nothing of another, nor a no to "advanced Excel" of Excel.
    is_other_line = said.line and gap.perhaps and said.line != gap.nearest_line
    term = load_vocabulary().lookup(name)
    if said.is_no and (is_other_line or (term and term.kind is TermKind.TOOL)):
        return False
    is_named = is_named_in(said.name, name) or is_spelt_out(said.name, name, asked.sentence)
    return is_named or are_probably_same(said.name, name)
