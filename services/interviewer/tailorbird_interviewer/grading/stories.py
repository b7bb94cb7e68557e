"""Grades an account of the candidate's own work, which no reference can foretell."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from tailorbird_common.entailment.model import chance_entailed
from tailorbird_common.entailment.pairs import answers_question, states_result
from tailorbird_common.language.words import read_data_lines
from tailorbird_interviewer.grading.assessment import Assessment, Flaw, Trait
from tailorbird_interviewer.grading.entailment import LIKELY, SURE, judge_point, readable
from tailorbird_interviewer.grading.flaws import (
    find_flaws,
    is_gibberish,
    parse_answer,
    penalise,
    vagueness,
)
from tailorbird_interviewer.grading.lexicon import DATA, cue
from tailorbird_interviewer.grading.likeness import find_new_words, topicality
from tailorbird_interviewer.grading.parsed_text import ParsedText, Word, parse_cached
from tailorbird_interviewer.grading.traits import find_traits

_SHARES = {
    Trait.OWN_PART: 5,
    Trait.RESULT: 4,
    Trait.REASONING: 3,
    Trait.NUMBER: 3,
    Trait.EXAMPLE: 2,
}
_WORTH_OF_TRAITS, _WORTH_OF_DETAIL = 50, 50
# Counted in different words that are neither general nor in the question.
_LEAST_DETAIL, _ENOUGH_FOR_TRAITS, _FULL_DETAIL = 4, 14, 24
_VAGUE, _VAGUE_IF_BARE = 0.47, 0.37
# Stories seldom name their subject, so only one that shows next to no sign of it is off the topic.
_SHOWS_GIST, _ANSWERS_QUESTION, _NEAR_SUBJECT = 0.25, 0.2, 0.15
_SURELY_SHOWS_GIST = 0.8
_LEISURELY, _AT_WORK = 0.25, 0.5


def grade_story(
    question: str,
    answer: str,
    context: str = "",
    *,
    wanted: Sequence[Trait] = (),
    gist: str = "",
    link: str = "",
) -> Assessment:
    """How it was told, if it answers the question. `gist` is what any such answer says.

    `link` is the reply to being asked how the story bears on the question. It settles a doubt.
    """
    told = grade_telling(question, answer, context, wanted=wanted)
    if not told.score or Flaw.VAGUE in told.flaws:
        return told
    chance = _chance_on_topic(question, answer, context, gist)
    if gist and Trait.OWN_PART not in told.traits:
        # A gist says "I", and a story of "we" may be on the topic all the same.
        chance = max(chance, _chance_on_topic(question, answer, context, gist.replace("I ", "We ")))
    if link and chance < _SURELY_SHOWS_GIST:
        # The reply may speak to the question in its own terms, and not in the gist's.
        linked = _chance_on_topic(question, link, context, gist), _chance_of_answer(question, link)
        # A poor reply does not undo a story that is more likely than not on the topic.
        chance = max(*linked, chance if chance >= LIKELY else 0)
    if chance >= _SHOWS_GIST:
        # A story of "we" is asked for the candidate's own part instead.
        is_doubted = chance < _SURELY_SHOWS_GIST and Trait.OWN_PART in told.traits
        return replace(told, may_be_off_topic=is_doubted)
    flaws = {*told.flaws, Flaw.OFF_TOPIC}
    return replace(told, score=penalise(told.score, flaws), flaws=frozenset(flaws))


def grade_telling(
    question: str, answer: str, context: str = "", *, wanted: Sequence[Trait] = ()
) -> Assessment:
    """The score is for detail, and for the `wanted` traits, which are all of them by default.

    `context` is what the question is about, such as a resume's line. Repeating it earns nothing.
    """
    given, said = ParsedText(f"{question}\n{context}"), parse_answer(answer)
    flaws = find_flaws(parse_cached(question), said) | find_flaws(ParsedText(context), said)
    if not said.vectors.any() or is_gibberish(said, [given]):
        flaws.add(Flaw.NO_ANSWER)
    if flaws & {Flaw.ECHO, Flaw.NO_ANSWER}:
        return Assessment(0, flaws=frozenset(flaws))

    shares = {trait: _SHARES[trait] for trait in wanted or Trait}
    details = _details(given, said)
    traits = find_traits(said)
    if len(details) < _LEAST_DETAIL or _is_vague(said, traits, shares):
        flaws.add(Flaw.VAGUE)
    if Flaw.KEYWORD_LIST in flaws:
        traits = {}
    # What one did, told in detail, is an example without being called one.
    if Trait.OWN_PART in traits and len(details) >= _ENOUGH_FOR_TRAITS:
        traits.setdefault(Trait.EXAMPLE, traits[Trait.OWN_PART])

    if Trait.RESULT in wanted and not flaws:
        # An outcome is often told with no word that announces it, and comes last.
        last = said.sentences[-1].text
        if Trait.RESULT not in traits and chance_entailed(states_result(readable(last))) >= SURE:
            traits[Trait.RESULT] = last

    shown = sum(shares.get(trait, 0) for trait in traits) / sum(shares.values())
    score = _WORTH_OF_DETAIL * min(1, len(details) / _FULL_DETAIL) ** 0.5
    score += _WORTH_OF_TRAITS * shown * min(1, len(details) / _ENOUGH_FOR_TRAITS)
    fullest = Counter(word.sentence for word in details or said.words).most_common(1)[0][0]
    return Assessment(
        penalise(score, flaws),
        traits=traits,
        flaws=frozenset(flaws),
        quote=said.sentences[fullest].text,
    )


def _details(given: ParsedText, answer: ParsedText) -> list[Word]:
    is_new = find_new_words(given, answer)
    words = (word for word, new in zip(answer.words, is_new, strict=True) if new)
    return list({word.stem: word for word in words if word.weight == 1}.values())


def _is_vague(answer: ParsedText, traits: Collection[Trait], wanted: Collection[Trait]) -> bool:
    if not set(traits) <= {Trait.OWN_PART}:
        return vagueness(answer) >= _VAGUE
    # Asked what happened, it says what usually does.
    is_habit = Trait.RESULT in wanted and cue("habit").search(answer.folded) is not None
    return is_habit or vagueness(answer) >= _VAGUE_IF_BARE


def _chance_on_topic(question: str, answer: str, context: str, gist: str) -> float:
    # After a reminder of the question, the answer to it is in the last line. Otherwise it is in
    # the first, and what a follow-up added must not hide it.
    lines = answer.strip().splitlines()
    parts = list(dict.fromkeys(map(readable, (answer, lines[0], lines[-1]))))
    subject = parse_cached(f"{question}\n{context}")
    parts = [
        part
        for part in parts
        # One person's hobby is another's trade, so the model may overrule the words.
        if ParsedText(part).words
        and (not _is_leisure(subject, part) or _chance_of_answer(question, part) >= SURE)
    ]
    if gist:
        return max((judge_point(part, gist).entailed for part in parts), default=0)
    return not subject.words or any(
        topicality([subject], ParsedText(part)) >= _NEAR_SUBJECT
        or _chance_of_answer(question, part) >= _ANSWERS_QUESTION
        for part in parts
    )


def _chance_of_answer(question: str, text: str) -> float:
    return chance_entailed(answers_question(readable(text), question))


def _is_leisure(subject: ParsedText, text: str) -> bool:
    """The words suggest a hobby, and the model finds that it was not done at work."""
    said = ParsedText(text)
    on_topic = topicality([subject], said) if subject.words else 1
    work, leisure = (topicality([_read_theme(name)], said) for name in ("work", "leisure"))
    return leisure - work - on_topic / 3 > _LEISURELY and chance_of_work(text) < _AT_WORK


def chance_of_work(text: str) -> float:
    return judge_point(text, "I did this in my job").entailed


@cache
def _read_theme(name: str) -> ParsedText:
    return ParsedText(" ".join(read_data_lines(DATA / f"{name}.txt")))
