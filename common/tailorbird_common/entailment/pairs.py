"""How each of the product's questions is put to the model. Training uses the same wording."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from tailorbird_common.language.words import detect_language, has_chinese
from tailorbird_common.language.writing import writing

REQUESTS = {
    "end": "I want to end the interview.",
    "hint": "I want a hint.",
    "skip": "I want to skip this question.",
    "repeat": "I want to hear the question again.",
    "unknown": "I do not know the answer.",
    "clarify": "I am asking what I may assume.",
    "answer": "I am answering the question.",
}
MANNERS = {
    "personal": "This asks about the candidate's private life.",
    "rude": "This is rude to the candidate.",
    "proper": "This is polite, and about work.",
}


class Pair(NamedTuple):
    premise: str
    claim: str


class Source(NamedTuple):
    """A line of a resume, or an answer, with the heading of the job that it is about."""

    text: str
    heading: str = ""


def supports(sources: Iterable[Source], line: str) -> Pair:
    return Pair(_premise(sources), line)


def shows_skill(source: Source, skill: str) -> Pair:
    return Pair(_premise([source]), _has_skill(skill))


def is_skilled_in(item: str, skill: str) -> Pair:
    """Whether a list's item, such as "basic SQL" or "SQL expert", claims the skill in full."""
    claim = f"熟练掌握{skill}" if detect_language(item) == "zh" else f"Skilled in {skill}"
    return supports([Source(item)], claim)


def confirms_skill(reply: str, skill: str) -> Pair:
    question = f"你用过{skill}吗？" if detect_language(reply) == "zh" else f"Have you used {skill}?"
    return Pair(f"{question} {reply}", _has_skill(skill))


def states_result(line: str) -> Pair:
    return Pair(line, "This states a result.")


def shares_work(line: str) -> list[Pair]:
    """In two wordings, as either alone may take a client or a supplier for a co-worker."""
    claims = ("This was done jointly with colleagues.", "I did this together with other people.")
    if detect_language(line) == "zh":
        claims = ("这是与同事共同完成的。", "这是我和别人一起做的。")
    return [supports([Source(line)], claim) for claim in claims]


def claims_cause(line: str) -> Pair:
    is_chinese = detect_language(line) == "zh"
    claim = "这个结果是我的工作带来的。" if is_chinese else "My work caused the result."
    return supports([Source(line)], claim)


def caused_the_change(line: str) -> Pair:
    claim = "这个变化是我造成的。" if has_chinese(line) else "I caused the change."
    return supports([Source(line)], claim)


def takes_credit(clause: str, sentence: str) -> list[Pair]:
    asked = [(clause, "I take credit for the result.")]
    if has_chinese(sentence):
        # Chinese often gives the cause a clause of its own, which opens with 通过 or 因为.
        asked = [(clause, "这是我的功劳。"), (sentence, "这里说明了原因。")]
    return [claims_cause(clause), *(supports([Source(text)], claim) for text, claim in asked)]


def did_it_oneself(line: str, deed: str) -> Pair:
    return supports([Source(line)], f"{deed}的人是我。")


def done_by_another(line: str, skill: str) -> Pair:
    is_chinese = detect_language(line) == "zh"
    claim = f"{skill}是别人做的。" if is_chinese else "Someone else did this work."
    return supports([Source(line)], claim)


def done_by_oneself(clause: str) -> Pair:
    claim = "这是我做的。" if detect_language(clause) == "zh" else "I did this."
    return supports([Source(clause)], claim)


def uses_skill(line: str, skill: str) -> Pair:
    """Worded as a rewrite of the line, where the model is strict about who did what."""
    claim = f"使用{skill}" if detect_language(line) == "zh" else f"Used {skill}"
    return supports([Source(line)], claim)


def makes_point(answer: str, point: str) -> Pair:
    return Pair(answer, f"Point: {point}")


def answers_question(story: str, question: str) -> Pair:
    return Pair(story, f"This answers: {question}")


def makes_request(reply: str, request: str) -> Pair:
    return Pair(reply, REQUESTS[request])


def has_manner(sentence: str, manner: str) -> Pair:
    return Pair(sentence, MANNERS[manner])


def _has_skill(skill: str) -> str:
    return f"I have experience: {skill}"


def _premise(sources: Iterable[Source]) -> str:
    parts = []
    for heading, lines in groupby(sources, key=lambda source: source.heading):
        parts += [f"{heading}:"] if heading else []
        parts += [_with_full_stop(line.text) for line in lines if line.text.strip()]
    return " ".join(parts)


def _with_full_stop(text: str) -> str:
    return text.rstrip(" .。;；") + writing(detect_language(text)).full_stop
