"""Weighs the rewrite's new words, and objects to those that add to the source."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from math import exp, prod

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_rewriter.facts.clues import Clues, gather_clues
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.lexicon import DATA
from tailorbird_rewriter.facts.passage import Word

WEIGHTS_FILE = DATA / "weights.toml"
TOLERATED_RISK = 0.4
"""The chance that some word is invented, above which a rewrite is refused."""


def check_additions(grounds: Grounds) -> Iterator[Finding]:
    risks = {word: _risk(clues) for word, clues in gather_clues(grounds).items()}
    if 1 - prod(1 - risk for risk in risks.values()) <= TOLERATED_RISK:
        return
    blamed = {
        word for word, risk in risks.items() if risk >= min(TOLERATED_RISK, max(risks.values()))
    }
    rewrite = grounds.rewrite
    for (_, is_new), run in groupby(rewrite.words, lambda word: (word.phrase, word in risks)):
        words = list(run)
        if is_new and not blamed.isdisjoint(words):
            yield finding(_kind(words, grounds), rewrite.quote(words))


def _risk(clues: Clues) -> float:
    weights = _weights()
    return 1 / (1 + exp(-sum(weights.get(name, 0) * value for name, value in clues.items())))


@cache
def _weights() -> dict[str, float]:
    groups = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return {f"{group}.{name}": weight for group in groups for name, weight in groups[group].items()}


def _kind(words: list[Word], grounds: Grounds) -> str:
    clause = grounds.rewrite.clause_of(words[0])
    if any("outcome" in word.marks and word.start <= words[0].start for word in clause):
        return "new_outcome"
    return "new_skill" if any(word.mention for word in words) else "new_claim"
