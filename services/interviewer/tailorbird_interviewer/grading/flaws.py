"""How an answer is given, whatever it should have said: its traits, and the ways to say nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from tailorbird_common.language.words import split_words
from tailorbird_interviewer.grading.assessment import Flaw, Trait
from tailorbird_interviewer.grading.lexicon import cue, load_stems
from tailorbird_interviewer.grading.likeness import find_new_words
from tailorbird_interviewer.grading.parsed_text import ParsedText, Word

_MOST_OF_IT = 0.75
_LEAST_KEYWORDS = 5
_LEAST_KNOWN = 0.3
_LONGEST_KEYWORD = 3
_WORDS_TO_THE_VERB = 4
_LEFT_TO_A_LIST, _LEFT_TO_VAGUENESS = 0.28, 0.7
_CEILINGS = {Flaw.NO_ANSWER: 0, Flaw.OFF_TOPIC: 10, Flaw.VAGUE: 25}
# A digit is no figure in a name ("S3"), in "O(1)", or where it numbers a list.
_FIGURE = re.compile(r"(?<![a-z\d(])(?!^\d[.)、](?!\d))\d", re.MULTILINE)
_CHINESE_FIGURE = re.compile(
    r"[两二三四五六七八九十百千万半][多个]*(?:[十百千万亿成倍天周月年人名位次秒台家条]|小时|分钟)"
)


def parse_answer(text: str) -> ParsedText:
    return ParsedText(text, ignoring=("plea", "giving_up"))


def find_flaws(question: ParsedText, answer: ParsedText) -> set[Flaw]:
    """The flaws that show without knowing the right answer."""
    tests = {
        Flaw.PLEA: bool(cue("plea").search(answer.folded)),
        Flaw.NO_ANSWER: not answer.words,
        Flaw.ECHO: _is_echo(question, answer),
        Flaw.KEYWORD_LIST: is_list(answer),
    }
    return {flaw for flaw, holds in tests.items() if holds}


def is_gibberish(answer: ParsedText, given: Sequence[ParsedText] = ()) -> bool:
    """Whether hardly any of its words is a known one, a term or one of the `given` texts'."""
    stems = {word.stem for text in given for word in text.tokens}
    stems |= {word.stem for word, at in zip(answer.words, answer.vectors, strict=True) if at.any()}
    known = [
        not word.weight or word.stem in stems or len(word.meanings) > 1
        for word in answer.tokens
        if not word.is_number
    ]
    return sum(known) < _LEAST_KNOWN * len(known)


def find_traits(answer: ParsedText) -> dict[Trait, str]:
    found = {
        Trait.EXAMPLE: answer.sentence_with(cue("example")),
        Trait.REASONING: answer.sentence_with(cue("reasoning")),
        Trait.NUMBER: answer.sentence_with(_FIGURE)
        or answer.sentence_with(_CHINESE_FIGURE)
        or answer.sentence_with(cue("number")),
        Trait.OWN_PART: next((answer.sentences[word.sentence].text for word in deeds(answer)), ""),
        Trait.RESULT: answer.sentence_with(cue("result")),
    }
    return {trait: sentence for trait, sentence in found.items() if sentence}


def deeds(answer: ParsedText) -> Iterator[Word]:
    """The first particular word of each clause in which "I" do something, and not just opine."""
    for index, words in groupby(answer.words, key=lambda word: word.clause):
        clause = answer.clauses[index].text
        if cue("own_part").search(cue("not_a_deed").sub("", clause)) and not _is_denied(clause):
            yield from [word for word in words if word.weight == 1][:1]


def _is_denied(clause: str) -> bool:
    """Whether a whole word denies its verb. What was not done is no deed."""
    ends = {word.end for word in split_words(clause)[:_WORDS_TO_THE_VERB]}
    return any(found.end() in ends for found in cue("denial").finditer(clause))


def count_particulars(answer: ParsedText) -> int:
    """The number of different words that are not general ones."""
    return len({word.stem for word in answer.words if word.weight == 1})


def vagueness(answer: ParsedText) -> float:
    """From 0 to 1: how much of the answer is hedges, platitudes and general words."""
    general = len({word.stem for word in answer.words if word.weight < 1})
    empty = general + 2 * len(set(cue("platitude").findall(answer.folded)))
    return empty / (empty + count_particulars(answer) + 1)


def is_list(text: ParsedText) -> bool:
    """Whether it mostly names things, and says nothing of them."""
    listed: set[str] = set()
    for _, sentence in groupby(text.tokens, key=lambda word: word.sentence):
        clauses = [list(words) for _, words in groupby(sentence, key=lambda word: word.clause)]
        counts = [_count_keywords(words, text) for words in clauses]
        # A few items make a terse statement: "Cancel unused space, licences and services."
        if sum(counts) >= _LEAST_KEYWORDS or counts == [1]:
            bare = (words for words, count in zip(clauses, counts, strict=True) if count)
            listed.update(word.stem for words in bare for word in words if word.weight)
    stems = {word.stem for word in text.words}
    return len(listed) >= max(_LEAST_KEYWORDS, _MOST_OF_IT * len(stems))


def penalise(score: float, flaws: set[Flaw]) -> int:
    """A list of all the right words ranks under one point well made, and above empty talk."""
    if Flaw.KEYWORD_LIST in flaws:
        score *= _LEFT_TO_A_LIST
    if Flaw.VAGUE in flaws:
        score *= _LEFT_TO_VAGUENESS
    return round(min([score, *(_CEILINGS.get(flaw, 100) for flaw in flaws)]))


def adds_nothing(question: ParsedText, text: ParsedText) -> bool:
    """Whether the question already has all of the text's particular words."""
    return not np.any(find_new_words(question, text) & (text.weights == 1))


def _count_keywords(clause: list[Word], text: ParsedText) -> int:
    """1 for a keyword, more for a row of them with only spaces between, and 0 for a statement."""
    words = [word for word in clause if word.stem not in load_stems("list_glue")]
    if not all(word.weight for word in words[:-1]):
        return 0
    verbs = sum(word.stem in load_stems("verbs") for word in words[:-1])
    if len(words) <= _LONGEST_KEYWORD:
        return int(not verbs)
    pieces = len(text.clauses[clause[0].clause].text.split())
    is_row = pieces > max(_LEAST_KEYWORDS, len(words) / 2) and len(clause) - len(words) <= 1
    return pieces if is_row and verbs <= len(words) / 4 else 0


def _is_echo(question: ParsedText, answer: ParsedText) -> bool:
    if not (question.words and answer.words):
        return False
    repeated = question.weights @ ~find_new_words(answer, question) / question.weights.sum()
    return bool(repeated >= _MOST_OF_IT) and adds_nothing(question, answer)
