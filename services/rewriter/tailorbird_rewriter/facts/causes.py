"""Finds a rewrite that takes credit for a result which its sources only set beside the work.

To the entailment model, any work that is followed by a result seems to be its cause. So it reads
the result's clause alone, where "turnover fell" and "which cut turnover" differ.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment import pairs
from tailorbird_common.entailment.model import chance_entailed
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.numbers.quantities import RELATIVE
from tailorbird_rewriter.facts.findings import finding

_YES, _NO = 0.7, 0.5
_OWN_DEED = 0.4


class _Clause(NamedTuple):
    text: str
    sentence: str


def check_causes(source: Source, text: str, evidence: Sequence[Source]) -> Iterator[Finding]:
    for claimed in _clauses(text):
        told = _with_same_change(claimed, [source, *evidence]) or _joined_result(claimed, source)
        if (
            any(clause != claimed for clause in told)
            and any(chance >= _YES for chance in _chances_of_credit(claimed))
            and all(map(_only_happened, told))
        ):
            yield finding("new_outcome", claimed.text)


def _clauses(text: str) -> list[_Clause]:
    sentences = (sentence.text for sentence in analyse(text).sentences)
    return [_Clause(at.text, whole) for whole in sentences for at in analyse(whole).clauses]


def _changes(text: str) -> set[float]:
    """The amounts that may measure a result: a share, a multiple, or where a change ended."""
    numbers = analyse(text).numbers
    return {at.amount for at in numbers if at.role == "new" or at.dimension in RELATIVE}


def _with_same_change(claimed: _Clause, sources: Sequence[Source]) -> list[_Clause]:
    changes = _changes(claimed.text)
    clauses = (clause for each in sources if changes for clause in _clauses(each.text))
    return [clause for clause in clauses if changes & _changes(clause.text)]


def _joined_result(claimed: _Clause, source: Source) -> list[_Clause]:
    """A result with no figure comes last, and the rewrite puts it in one clause with the work."""
    clauses, said = _clauses(source.text), analyse(claimed.text).stems
    if len(clauses) < 2 or analyse(clauses[-1].text).numbers:
        return []
    work, result = (analyse(at.text).stems for at in clauses[-2:])
    return clauses[-1:] if said & (work - result) and said & (result - work) else []


def _only_happened(result: _Clause) -> bool:
    """Whether it is a result, and neither its clause nor its sentence makes it the candidate's."""
    return (
        all(chance < _NO for chance in _chances_of_credit(result))
        and chance_entailed(pairs.states_result(result.text)) >= _YES
        and chance_entailed(pairs.done_by_oneself(result.text)) < _OWN_DEED
        and not _follows_directly(result.sentence)
    )


def _follows_directly(sentence: str) -> bool:
    """As a faster query follows from an index, with no word for it. Two wordings must agree."""
    is_caused = chance_entailed(pairs.caused_the_change(sentence)) >= _NO
    return is_caused and chance_entailed(pairs.claims_cause(sentence)) >= _YES


def _chances_of_credit(clause: _Clause) -> Iterator[float]:
    """In several wordings, as each misses some ways of stating a cause."""
    return map(chance_entailed, pairs.takes_credit(clause.text, clause.sentence))
