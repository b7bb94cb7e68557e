"""Finds an answer's example, reasoning, number, own part and result."""

import re
from collections.abc import Iterator
from itertools import groupby

from tailorbird_common.language.words import split_words
from tailorbird_interviewer.grading.assessment import Trait
from tailorbird_interviewer.grading.lexicon import cue
from tailorbird_interviewer.grading.parsed_text import ParsedText, Word

_WORDS_TO_THE_VERB = 4
# A digit is no figure in a name ("S3"), in "O(1)", or where it numbers a list.
_FIGURE = re.compile(r"(?<![a-z\d(])(?!^\d[.)、](?!\d))\d", re.MULTILINE)
_CHINESE_FIGURE = re.compile(
    r"[两二三四五六七八九十百千万半][多个]*(?:[十百千万亿成倍天周月年人名位次秒台家条]|小时|分钟)"
)


def find_traits(answer: ParsedText) -> dict[Trait, str]:
    found = {
        Trait.EXAMPLE: answer.sentence_with(cue("example")),
        Trait.REASONING: answer.sentence_with(cue("reasoning")),
        Trait.NUMBER: answer.sentence_with(_FIGURE)
        or answer.sentence_with(_CHINESE_FIGURE)
        or answer.sentence_with(cue("number")),
        Trait.OWN_PART: next(
            (answer.sentences[word.sentence].text for word in _own_actions(answer)), ""
        ),
        Trait.RESULT: answer.sentence_with(cue("result")),
    }
    return {trait: sentence for trait, sentence in found.items() if sentence}


def _own_actions(answer: ParsedText) -> Iterator[Word]:
    """The first particular word of each clause in which "I" do something, and not just opine."""
    for index, words in groupby(answer.words, key=lambda word: word.clause):
        clause = answer.clauses[index].text
        if cue("own_part").search(cue("not_a_deed").sub("", clause)) and not _is_denied(clause):
            yield from [word for word in words if word.weight == 1][:1]


def _is_denied(clause: str) -> bool:
    """Whether a whole word denies its verb. What was not done is not their own part."""
    ends = {word.end for word in split_words(clause)[:_WORDS_TO_THE_VERB]}
    return any(found.end() in ends for found in cue("denial").finditer(clause))
