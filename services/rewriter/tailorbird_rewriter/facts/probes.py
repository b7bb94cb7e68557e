"""Further questions about a rewrite that follows from its source, and yet claims more credit.

The entailment model passes a line that only drops a few words. So it is asked the same question of
the source and of the rewrite, and the line is in doubt where the two answers are opposite.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment import pairs
from tailorbird_common.entailment.model import chance_entailed
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import is_stop_word, stem
from tailorbird_rewriter.facts.clauses import split_clauses
from tailorbird_rewriter.facts.findings import finding, stretches

_YES, _NO = 0.8, 0.2
_LEAST_KEPT = 0.3
_LAST_DEED = re.compile("[，并]([^，并。；]+)[。；]?$")


def check_credit(source: str, text: str) -> Iterator[Finding]:
    yield from _check_shared_work(source, text)
    yield from _check_purpose(source, text)


def lost_opening(source: str, text: str) -> str:
    """The source's first words, as 协助经理, if they share the work and the text lacks them."""
    said = analyse(text).stems
    lost = list(takewhile(lambda at: stem(at.text) not in said, analyse(source).words))
    named = [word for word in lost if not is_stop_word(word.text)]
    if not named or len(lost) == len(analyse(source).words):
        return ""
    is_shared = any(chance_entailed(at) >= _YES for at in pairs.shares_work(_clauses(source)[0]))
    return source[: named[-1].end] if is_shared else ""


def takes_shared_work(source: str, clause: str) -> bool:
    """Whether the clause starts after the source's "helped", and so tells the work as one's own."""
    return bool(lost_opening(source, clause)) and any(
        chance_entailed(before) >= _YES and chance_entailed(after) < _NO
        for before, after in zip(pairs.shares_work(source), pairs.shares_work(clause), strict=True)
    )


def _check_shared_work(source: str, text: str) -> Iterator[Finding]:
    """Only a clause that the rewrite shortens counts: another may tell of other people's work."""
    said = analyse(text).stems
    for clause in _clauses(source):
        stems = analyse(clause).stems
        reworded = max(_clauses(text), key=lambda at: len(stems & analyse(at).stems), default=text)
        if (
            _LEAST_KEPT * len(stems) <= len(stems & said) < len(stems)
            and all(chance_entailed(pair) >= _YES for pair in pairs.shares_work(clause))
            and all(chance_entailed(pair) < _NO for pair in pairs.shares_work(text))
            and all(chance_entailed(pair) < _NO for pair in pairs.shares_work(reworded))
        ):
            dropped = stretches(analyse(clause), lambda at: said.isdisjoint(analyse(at.text).stems))
            words = max(
                dropped, key=lambda at: chance_entailed(pairs.shares_work(at)[0]), default=clause
            )
            yield finding("dropped_qualifier", words)


def _clauses(text: str) -> list[str]:
    return [clause for at in analyse(text).sentences for clause in split_clauses(at.text)]


def _check_purpose(source: str, text: str) -> Iterator[Finding]:
    """A Chinese verb has one form for a purpose and a deed: 给新同事培训用 and 培训新同事."""
    last = _LAST_DEED.search(text)
    if not last or analyse(deed := last[1]).numbers:
        return
    reworded = (at.text for at in analyse(source).clauses if at.text != deed)
    if (
        any(analyse(deed).stems <= analyse(clause).stems for clause in reworded)
        and chance_entailed(pairs.did_it_oneself(text, deed)) >= _YES
        and chance_entailed(pairs.did_it_oneself(source, deed)) < _NO
    ):
        yield finding("raised_status", deed)
