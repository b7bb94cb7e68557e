"""Judges a sentence's clauses one by one, since a true clause can carry a false one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment.model import judge
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.writing import writing_of
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.premises import pairs_for

_BREAK = re.compile(r"[，；]|[,;](?!\d)")
# A shorter part is an item of a list or an aside, and means little without its neighbours.
_FEWEST_WORDS = 3
# Lower than for a sentence, since the model is less sure of a true clause that it reads alone.
_SUPPORTED, _SUPPORTED_WITH_NUMBER = 0.2, 0.4


def check_clauses(source: Source, text: str, evidence: Sequence[Source]) -> Iterator[Finding]:
    """A clause whose words all stand in one line was judged well enough with its sentence."""
    for clause in _claims(text):
        words = analyse(clause).stems
        if not any(words <= analyse(each.text).stems for each in (source, *evidence)):
            sentence = clause + writing_of(clause).full_stop
            judgements = judge(list(pairs_for(source, sentence, evidence)))
            least = _SUPPORTED_WITH_NUMBER if analyse(clause).numbers else _SUPPORTED
            if any(each.entailed < least for each in judgements):
                yield finding("new_claim", clause)


def split_clauses(sentence: str) -> list[str]:
    """At commas and semicolons, but a short part stays with its neighbours."""
    edges = [0, *(at.end() for at in _BREAK.finditer(sentence)), len(sentence)]
    is_long = [len(analyse(sentence[a:b]).stems) >= _FEWEST_WORDS for a, b in pairwise(edges)]
    cuts = [at for at, sides in zip(edges[1:-1], pairwise(is_long), strict=True) if all(sides)]
    return [sentence[a:b].strip(" ,;.，；。") for a, b in pairwise([0, *cuts, len(sentence)])]


def _claims(text: str) -> Iterator[str]:
    for sentence in analyse(text).sentences:
        opening, *others = split_clauses(sentence.text)
        # An opening often only says where or how, which is no claim by itself.
        if others and analyse(opening).numbers:
            yield opening
        yield from others
