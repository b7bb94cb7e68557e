"""Grades an answer against key points."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from tailorbird import Reason, TailorbirdError
from tailorbird_common.data_files import read_toml
from tailorbird_common.language.words import split_sentences
from tailorbird_interviewer.grading.assessment import Assessment, Flaw, PointResult, score_points
from tailorbird_interviewer.grading.flaws import (
    adds_nothing,
    count_particulars,
    find_flaws,
    is_gibberish,
    is_list,
    parse_answer,
    penalise,
    vagueness,
)
from tailorbird_interviewer.grading.lexicon import DATA
from tailorbird_interviewer.grading.likeness import topicality
from tailorbird_interviewer.grading.parsed_text import ParsedText, parse_cached
from tailorbird_interviewer.grading.points import mark_points
from tailorbird_interviewer.grading.traits import find_traits
from tailorbird_interviewer.grading.word_overlap import Overlap, measure_overlap

WEIGHTS_FILE = DATA / "weights.toml"

# The weights predict human grades, which run high. This range of them is mapped to 0 to 1.
_NOTHING, _EVERYTHING = 0.66, 0.92
# The share of the score that is for the points' words. A lone point is a whole reference answer,
# which may be made in part, and the model cannot say how much of it.
_FOR_WORDS, _FOR_WORDS_OF_A_LONE_POINT = 0.3, 0.8
_DOUBTED = (0.7, 0.9)
_MOSTLY = 0.55
# What an attempt earns before it makes any point, as its topicality goes from one to the other.
_ATTEMPT, _UNRELATED, _ON_TOPIC = 0.16, 0.25, 0.55
# A short answer can be right with none of the reference's words, so a long one needs more.
_OFF_TOPIC, _OFF_TOPIC_AT_LENGTH, _AT_LENGTH = 0.12, 0.36, 10
_VAGUE, _VAGUE_WITH_NO_POINT = 0.7, 0.4
_LONGEST_LIST_REFERENCE = 6
_SENTENCES_OF_ONE_POINT, _MOST_POINTS = 2, 12
_LONGEST_REFERENCE, _LONGEST_ANSWER = 4_000, 20_000


def grade_answer(
    question: str, key_points: Sequence[str], answer: str, earlier: Sequence[str] = ()
) -> Assessment:
    """Each key point weighs the same. `earlier` are the replies before a follow-up."""
    asked, said = parse_cached(question), parse_answer("\n".join([*earlier, answer]))
    points = [point for point in map(parse_cached, key_points) if point.words]
    flaws = find_flaws(asked, said)
    if is_gibberish(said, [asked, *points]):
        flaws.add(Flaw.NO_ANSWER)
    # To "A or B?" the right answer is made of the question's own words.
    if all(adds_nothing(asked, point) for point in points) and asked.folded not in said.folded:
        flaws.discard(Flaw.ECHO)
    if not points or flaws & {Flaw.NO_ANSWER, Flaw.ECHO}:
        return Assessment(0, tuple(map(PointResult, key_points)), flaws=frozenset(flaws))
    if _asks_for_list(points):
        flaws.discard(Flaw.KEYWORD_LIST)

    replies = list(map(parse_answer, [*earlier, answer])) if earlier else [said]
    results = mark_points(points, replies)
    wording = fmean(map(_word_score, measure_overlap(asked, points, said)))
    on_topic = topicality([asked, *points], said)
    if any(result.contradicted for result in results):
        flaws.add(Flaw.CONTRADICTION)
    elif max(wording, score_points(results) / 100) < _MOSTLY:
        flaws |= _flaws_of_content(said, on_topic, any(result.hit for result in results))
    if flaws & {Flaw.KEYWORD_LIST, Flaw.OFF_TOPIC, Flaw.VAGUE}:
        results = [each if each.contradicted else PointResult(each.point) for each in results]

    score = score_points(results)
    # Shared words earn nothing in an answer that contradicts a point.
    if Flaw.CONTRADICTION not in flaws:
        attempt = max(wording, float(np.interp(on_topic, [_UNRELATED, _ON_TOPIC], [0, 1])))
        by_words = 100 * (_ATTEMPT * attempt + (1 - _ATTEMPT) * wording)
        by_words *= float(np.interp(max(each.doubt for each in results), _DOUBTED, [1, 0.2]))
        if len(points) == 1:
            score += _FOR_WORDS_OF_A_LONE_POINT * (by_words - score)
        else:
            score += _FOR_WORDS * max(0, by_words - score)
    by_point = {result.point: result for result in results}
    quotes = [
        each.quote for each in sorted(results, key=lambda at: (not at.contradicted, not at.hit))
    ]
    return Assessment(
        penalise(score, flaws),
        tuple(by_point.get(point, PointResult(point)) for point in key_points),
        find_traits(said),
        frozenset(flaws),
        next(filter(None, quotes), ""),
    )


def grade_against(question: str, reference: str, answer: str) -> float:
    """From 0 to 100. A short reference is one key point, and a longer has one in each sentence."""
    if max(len(question), len(reference)) > _LONGEST_REFERENCE or len(answer) > _LONGEST_ANSWER:
        raise TailorbirdError(
            Reason.BAD_REQUEST,
            f"An answer may have {_LONGEST_ANSWER:,} characters, and a question or a reference "
            f"{_LONGEST_REFERENCE:,}.",
        )
    return float(grade_answer(question, split_reference(reference), answer).score)


def split_reference(reference: str) -> list[str]:
    sentences = [sentence.text for sentence in split_sentences(reference)]
    return sentences if _SENTENCES_OF_ONE_POINT < len(sentences) <= _MOST_POINTS else [reference]


def load_weights() -> dict[str, float]:
    return read_toml(WEIGHTS_FILE)


def _word_score(overlap: Overlap) -> float:
    weights = load_weights()
    features = overlap.features._asdict()
    grade = weights["base"] + sum(weights[name] * feature for name, feature in features.items())
    return float(np.interp(grade, [_NOTHING, _EVERYTHING], [0, 1]) * overlap.distinctness)


def _flaws_of_content(answer: ParsedText, on_topic: float, has_point: bool) -> set[Flaw]:
    if vagueness(answer) >= (_VAGUE if has_point else _VAGUE_WITH_NO_POINT):
        return {Flaw.VAGUE}
    is_long = count_particulars(answer) >= _AT_LENGTH
    is_off_topic = on_topic < (_OFF_TOPIC_AT_LENGTH if is_long else _OFF_TOPIC)
    return {Flaw.OFF_TOPIC} if is_off_topic and not has_point else set()


def _asks_for_list(points: list[ParsedText]) -> bool:
    is_short = sum(len(point.words) for point in points) <= _LONGEST_LIST_REFERENCE
    return is_short or all(map(is_list, points))
