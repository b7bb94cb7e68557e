"""Finds the lines that a new line was made of, by their words and their meaning."""

from collections.abc import Mapping, Sequence

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.encoder import load_encoder

# Under this similarity, two lines are not about the same thing.
RELATED = 0.25
# Over this, one is plainly a rewording of the other.
REWORDED = 0.5
_MERGED = 0.6
_FEWEST_NEW_WORDS = 2
_SHARE_OF_A_SHORT_LINE = 0.3


def share_in(text: str, other: str) -> float:
    """How much of the text's wording the other has."""
    stems = analyse(text).stems
    return len(stems & analyse(other).stems) / (len(stems) or 1)


def similarities(text: str, others: Sequence[str]) -> list[float]:
    """From 0 to 1. A part of a line is still like the whole, as lines are split and merged."""
    encoder = load_encoder()
    meanings = encoder.encode(others) @ encoder.encode([text])[0]
    return [
        (max(float(meaning), 0) + share_in(text, other) + share_in(other, text)) / 3
        for meaning, other in zip(meanings, others, strict=True)
    ]


def find_sources(text: str, candidates: Mapping[str, str]) -> list[str]:
    """The ids of those that it draws on, the chief one first."""
    scores = dict(zip(candidates, similarities(text, list(candidates.values())), strict=True))
    ranked = sorted(scores, key=lambda id: -scores[id])
    if not ranked or scores[ranked[0]] < RELATED:
        return []
    line = analyse(text)
    if candidates[ranked[0]] == text:
        return ranked[:1]
    specifics = [*(at.words for at in line.terms), *(word.text for word in line.names)]
    specifics += [text[at.start : at.end] for at in line.numbers]
    decisive = analyse(" ".join(specifics)).stems
    found, left = ranked[:1], line.stems - analyse(candidates[ranked[0]]).stems
    for id in ranked[1:]:
        stems = analyse(candidates[id]).stems
        new = left & stems
        is_merged = share_in(candidates[id], text) >= _MERGED
        is_enough = len(new) >= min(_FEWEST_NEW_WORDS, _SHARE_OF_A_SHORT_LINE * len(stems))
        if is_merged or (new and is_enough) or new & decisive:
            found.append(id)
            left -= new
    return found
