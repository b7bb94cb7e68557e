"""Turns the entailment model's doubt into the words in doubt."""

from collections.abc import Iterator
from heapq import nlargest

import numpy as np

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment.model import Fault, Judgement, load_model
from tailorbird_common.entailment.pairs import Pair
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, is_stop_word
from tailorbird_rewriter.facts.findings import finding

# The least chance that the sentence follows, times the chance that its worst token has no fault.
_SUPPORTED = 0.5
# A word is named if its chance of a fault is at least this share of the worst word's.
_SHARE_OF_WORST = 0.4
_WORDS_BRIDGED = 1
_MOST_DOUBTS = 2
_OF_WHOLE_CLAIMS = (Fault.CLAIM, Fault.CHANGED, Fault.STATUS)
_KINDS = {
    Fault.CLAIM: "new_claim",
    Fault.OUTCOME: "new_outcome",
    Fault.OWNERSHIP: "raised_ownership",
    Fault.SCOPE: "raised_scope",
    Fault.STATUS: "raised_status",
    Fault.CHANGED: "changed_fact",
    Fault.NUMBER: "moved_number",
}


def find_doubts(pair: Pair, judgement: Judgement) -> Iterator[Finding]:
    sentence = pair.claim
    if judgement.entailed * judgement.faults[:, Fault.NONE].min(initial=1) >= _SUPPORTED:
        return
    if not len(judgement.faults):
        yield finding("new_claim", sentence)
        return
    words = analyse(sentence).words
    starts, ends = np.array(load_model().tokens.places(sentence)).T
    faults = np.array(
        [
            judgement.faults[(starts < word.end) & (word.start < ends), 1:].max(0, initial=0)
            for word in words
        ]
    )
    chances = faults.sum(1)
    faulty = np.flatnonzero(chances >= _SHARE_OF_WORST * chances.max())
    runs = np.split(faulty, np.flatnonzero(np.diff(faulty) > 1 + _WORDS_BRIDGED) + 1)
    worst = nlargest(_MOST_DOUBTS, runs, key=lambda run: chances[run].sum())
    for run in sorted(worst, key=min):
        named = [words[at] for at in run if not is_stop_word(words[at].text)]
        named = named or [words[at] for at in run]
        fault = Fault(1 + faults[run].sum(0).argmax())
        start, end = named[0].start, named[-1].end
        if fault in _OF_WHOLE_CLAIMS and fold(sentence[start:end]) in fold(pair.premise):
            # The source has these words too, so the fault is in what their clause says of them.
            around = [at for at in analyse(sentence).clauses if at.start < end and start < at.end]
            start, end = (around[0].start, around[-1].end) if around else (start, end)
        yield finding(_KINDS[fault], sentence[start:end])
