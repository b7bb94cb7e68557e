"""The flaws of an answer that show without its key points, and what they cost."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tailorbird_interviewer.grading.assessment import Flaw
from tailorbird_interviewer.grading.lexicon import cue, load_stems
from tailorbird_interviewer.grading.likeness import find_new_words
from tailorbird_interviewer.grading.parsed_text import ParsedText, Word

FEW_WORDS = 3
_MOST_OF_IT = 0.75
_LEAST_KEYWORDS = 5
_LEAST_KNOWN = 0.3
_LONGEST_KEYWORD = 3
_LEFT_TO_A_LIST, _LEFT_TO_VAGUENESS = 0.28, 0.7
_CEILINGS = {Flaw.NO_ANSWER: 0, Flaw.OFF_TOPIC: 10, Flaw.VAGUE: 25}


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
