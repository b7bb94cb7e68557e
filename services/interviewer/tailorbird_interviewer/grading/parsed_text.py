"""A question, a key point or an answer, as the words that the grader compares."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tailorbird_common.language.encoder import Vector, load_encoder
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import (
    Span,
    fold,
    has_chinese,
    is_stop_word,
    split_sentences,
    split_words,
    stem,
)
from tailorbird_interviewer.grading.lexicon import cue, load_meanings, load_stems

GENERAL_WEIGHT = 0.35
_LONGEST_PHRASE = 4
_PAUSE = re.compile(r"[,;:、()]|\s-+\s")


class Word(NamedTuple):
    """`weight` is 0 for a word of grammar, low for a general word, and otherwise 1."""

    text: str
    stem: str
    meanings: frozenset[str]
    weight: float
    sentence: int
    clause: int
    is_number: bool


class ParsedText:
    """`tokens` are all the words of a text, and `words` those that carry meaning.

    A clause that holds one of the cues named in `ignoring` gives neither.
    """

    def __init__(self, text: str, ignoring: Sequence[str] = ()) -> None:
        self.text = text
        self.folded = fold(text)
        self.sentences = split_sentences(text)
        self.clauses = self._split_clauses()
        ignored = {
            index
            for index, clause in enumerate(self.clauses)
            if any(cue(name).search(clause.text) for name in ignoring)
        }
        self.tokens = [word for word in self._read_tokens() if word.clause not in ignored]
        # "No" and "Both" are whole answers.
        self.words = [word for word in self.tokens if word.weight] or [
            word._replace(weight=GENERAL_WEIGHT) for word in self.tokens
        ]
        self.weights = np.array([word.weight for word in self.words])
        self.is_number = np.array([word.is_number for word in self.words], bool)
        self.is_chinese = np.array([has_chinese(word.text) for word in self.words], bool)
        self.vectors = np.array([_vector(word.text) for word in self.words], np.float32)

    def sentence_with(self, pattern: re.Pattern[str]) -> str:
        """The first sentence whose folded text holds the pattern, or else nothing."""
        found = (s for s in self.sentences if pattern.search(self.folded, s.start, s.end))
        return next((sentence.text for sentence in found), "")

    def _split_clauses(self) -> list[Span]:
        turns = [*_PAUSE.finditer(self.folded), *cue("new_clause").finditer(self.folded)]
        starts = {0, *(each.start for each in self.sentences), *(turn.start() for turn in turns)}
        bounds = pairwise([*sorted(starts), len(self.text)])
        return [Span(self.folded[start:end], start, end) for start, end in bounds]

    def _read_tokens(self) -> Iterator[Word]:
        spans = split_words(self.folded)
        stems = [stem(span.text) for span in spans]
        sentence_starts = [sentence.start for sentence in self.sentences]
        clause_starts = [clause.start for clause in self.clauses]
        for span, key, meanings in zip(spans, stems, self._meanings(spans, stems), strict=True):
            yield Word(
                span.text,
                key,
                frozenset(meanings),
                _weight(span.text),
                sentence=max(0, bisect_right(sentence_starts, span.start) - 1),
                clause=bisect_right(clause_starts, span.start) - 1,
                is_number=span.text[0].isdigit() or bool(cue("number").fullmatch(span.text)),
            )

    def _meanings(self, spans: Sequence[Span], stems: Sequence[str]) -> list[set[str]]:
        """Each word's stem, and the listed meanings and terms of the phrases that it is in."""
        meanings, listed = [{key} for key in stems], load_meanings()
        for first in range(len(stems)):
            for end in range(first + 1, min(first + _LONGEST_PHRASE, len(stems)) + 1):
                if found := listed.get("".join(stems[first:end])):
                    for each in meanings[first:end]:
                        each.update(found)
        ends = [span.end for span in spans]
        for mention in load_vocabulary().find(self.text):
            for each in meanings[
                bisect_right(ends, mention.start) : bisect_right(ends, mention.end)
            ]:
                each.add(f"={mention.term.name}")
        return meanings


@lru_cache(maxsize=256)
def parse_cached(text: str) -> ParsedText:
    """For questions and key points, which come again. An answer is read once."""
    return ParsedText(text)


def _weight(word: str) -> float:
    if is_stop_word(word) or stem(word) in load_stems("filler"):
        return 0
    return GENERAL_WEIGHT if stem(word) in load_stems("general") else 1


@lru_cache(maxsize=20_000)
def _vector(word: str) -> Vector:
    vector: Vector = load_encoder().encode([word])[0]
    return vector
