"""What a reply means. An answer that merely holds words such as "skip" is still an answer."""

import re
from collections.abc import Iterable
from functools import cache

from tailorbird.v1.interview_pb2 import Intent, Remark
from tailorbird_common.entailment.model import judge
from tailorbird_common.entailment.pairs import REQUESTS, makes_request
from tailorbird_common.language.words import content_stems, fold, split_clauses, split_sentences
from tailorbird_interviewer.data_files import cue, load_table

_LONGEST_REQUEST = 160
_LONGEST_QUESTION, _LEAD_IN = 240, 2
_MOST_STRAY_WORDS = 5
_PERHAPS, _SURELY = 0.4, 0.85
_INTENTS = {
    "end": Intent.INTENT_END,
    "hint": Intent.INTENT_HINT,
    "skip": Intent.INTENT_SKIP,
    "repeat": Intent.INTENT_REPEAT,
}
_MEANINGS = (*_INTENTS, "unknown")


def read_intent(reply: Remark) -> Intent.ValueType:
    """The intent that the client gave, or else what the words say."""
    return reply.intent or _INTENTS.get(_meaning(reply.text), Intent.INTENT_ANSWER)


def is_giving_up(text: str) -> bool:
    """Whether it says "I don't know", and no more."""
    return _meaning(text) == "unknown"


def guess_request(text: str, subject: str) -> Intent.ValueType:
    """What a short reply in unforeseen words wants. It is unspecified where we must ask."""
    stems = set(content_stems(text))
    otherwise = Intent.INTENT_CLARIFY if _is_question(text) else Intent.INTENT_ANSWER
    is_bare = len(stems) <= _MOST_STRAY_WORDS and stems.isdisjoint(content_stems(subject))
    if not is_bare or not _is_brief_and_direct(text) or is_giving_up(text):
        return otherwise
    judged = judge([makes_request(text, name) for name in REQUESTS])
    chance, name = max(zip((each.entailed for each in judged), REQUESTS, strict=True))
    # An interview cannot be reopened, so no guess ends one.
    if chance >= _SURELY and name in _INTENTS and name != "end":
        return _INTENTS[name]
    if otherwise == Intent.INTENT_CLARIFY:
        return otherwise
    is_likely = chance >= _PERHAPS and name in _INTENTS
    is_asking = is_likely or cue("asking", "intents").search(_plain(text))
    return Intent.INTENT_UNSPECIFIED if is_asking else Intent.INTENT_ANSWER


def _is_question(text: str) -> bool:
    """Whether it is short, and all that it says is put as a question."""
    sentences = [fold(sentence.text) for sentence in split_sentences(text)]
    stated = [each for each in sentences if not cue("question", "intents").search(each)]
    is_brief = len(text) <= _LONGEST_QUESTION and len(content_stems(" ".join(stated))) <= _LEAD_IN
    return is_brief and len(stated) < len(sentences) and not is_giving_up(text)


def _meaning(text: str) -> str:
    if not _is_brief_and_direct(text):
        return ""
    # "We've covered this, can we move on?" asks; "It was empty, move on" does not.
    plain = (_plain(clause.text) for clause in split_clauses(text))
    clauses = filter(cue("asking", "intents").search, plain)
    asked = (meaning for meaning in map(_sole_meaning, clauses) if meaning in _INTENTS)
    return _sole_meaning(_plain(text)) or next(asked, "")


def _is_brief_and_direct(text: str) -> bool:
    return len(text) <= _LONGEST_REQUEST and not cue("indirect", "intents").search(_plain(text))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text).replace("'", "")))


def _sole_meaning(plain: str) -> str:
    found, rest = _without_phrases(plain)
    if found and not rest:
        return found[0]
    bare = _words("courtesy").sub("", plain).strip()
    return next((name for name in _MEANINGS if _phrases(name, "alone").fullmatch(bare)), "")


def _without_phrases(plain: str) -> tuple[list[str], str]:
    """The meanings that it has phrases of, and what is left without those and their padding."""
    found = []
    for meaning in _MEANINGS:
        plain, count = _phrases(meaning, "phrases").subn(" ", plain)
        found += [meaning] * count
    return found, _words("courtesy", "padding").sub("", plain).strip()


@cache
def _phrases(meaning: str, kind: str) -> re.Pattern[str]:
    return _whole(load_table("intents")[meaning][kind])


@cache
def _words(*lists: str) -> re.Pattern[str]:
    words = [word for name in lists for word in load_table("intents")[name].split()]
    return _whole(sorted(words, key=len, reverse=True))


def _whole(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])(?:{'|'.join(patterns)})(?![a-z])")
