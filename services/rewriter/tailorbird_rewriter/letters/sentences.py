"""From a text to its sentences, and from the sentences that may be sent back to a text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision, Verdict
from tailorbird.v1.letters_pb2 import Letter, LetterSentence, SentenceState
from tailorbird.v1.progress_pb2 import Notice
from tailorbird_common.language.words import split_sentences
from tailorbird_rewriter.letters.options import excess
from tailorbird_rewriter.letters.wording import read_job_line, say

BLANK = re.compile(r"\[[^\[\]\n]+\]|【[^【】\n]+】")
INCLUDED = SentenceState.SENTENCE_STATE_INCLUDED
HELD = SentenceState.SENTENCE_STATE_HELD
COLONS = (":", "：")
MOST_SENTENCES = 200

_MOST_CHARACTERS = 20_000
_ITEM = re.compile(r"[-*•·]\s+|•")
ENDS = (".", "!", "?", "。", "！", "？")
_NOTICES = {
    "LETTER_UNFILLED": "Marked places that you have yet to fill in or leave out: {}.",
    "LETTER_HELD_BACK": "Sentences that are held back until you decide on them: {}.",
    "LETTER_SHORTENED": "Sentences that are left out to keep within the limit: {}.",
    "LETTER_TOO_LONG": "It has {}.",
    "LETTER_TYPED_DOUBT": "Sentences of your own that the check found no support for: {}.",
}


def split_text(text: str) -> list[LetterSentence]:
    sentences: list[LetterSentence] = []
    paragraph = 0
    for row, raw in enumerate(text.strip().splitlines()):
        line = " ".join("".join(c if c.isprintable() else " " for c in raw).split())
        paragraph += not line and bool(sentences) and sentences[-1].paragraph == paragraph
        marker = _ITEM.match(line)
        sentences += [
            LetterSentence(text=piece, paragraph=paragraph, line=row, is_item=bool(marker))
            for piece in _split_line(line[marker.end() if marker else 0 :])
        ]
    if len(sentences) > MOST_SENTENCES:
        raise TailorbirdError(Reason.BAD_REQUEST, f"A letter may have {MOST_SENTENCES} sentences.")
    for place, sentence in enumerate(sentences, 1):
        sentence.id = f"s{place}"
    return sentences


def _split_line(line: str) -> Iterator[str]:
    """A marked place is never split, and one that stands between sentences is a sentence."""
    covered = BLANK.sub(lambda found: "_" * len(found[0]), line)
    # A list's "1." is no sentence.
    ends = {at.end for at in split_sentences(covered) if not at.text[:-1].isdigit()}
    for found in BLANK.finditer(line):
        before = line[: found.start()].rstrip()
        if (not before or len(before) in ends) and found[0][:-1].endswith(ENDS):
            ends.add(found.end())
    cuts = sorted({0, *ends, len(line)})
    return filter(None, (line[start:end].strip() for start, end in pairwise(cuts)))


def require_short(text: str) -> None:
    if len(text) > _MOST_CHARACTERS:
        message = f"A letter's text may have {_MOST_CHARACTERS:,} characters."
        raise TailorbirdError(Reason.BAD_REQUEST, message)


def compose(letter: Letter) -> None:
    """Sets the letter's text, each sentence's state, and the notices that follow from them."""
    shown: dict[str, str] = {}
    states: dict[str, SentenceState.ValueType] = {}
    for sentence in letter.sentences:
        sentence.state = states[sentence.id] = _state(sentence, states, shown)
        is_waiting = sentence.state in (HELD, SentenceState.SENTENCE_STATE_DEPENDENT)
        if sentence.state == INCLUDED:
            shown[sentence.id] = sentence.text
        elif is_waiting and sentence.stand_in:
            shown[sentence.id] = sentence.stand_in
    for sentence in _orphaned_lead_ins(letter.sentences, shown):
        sentence.state = SentenceState.SENTENCE_STATE_DEPENDENT
        del shown[sentence.id]
    sentences = [each for each in letter.sentences if each.id in shown]
    shown |= _continued_stand_ins(sentences, shown, letter.options.language)
    letter.text = _join(sentences, shown)
    kept = [notice for notice in letter.notices if notice.code not in _NOTICES]
    letter.ClearField("notices")
    letter.notices.extend([*kept, *_notices(letter)])


def _state(
    sentence: LetterSentence, states: dict[str, SentenceState.ValueType], shown: dict[str, str]
) -> SentenceState.ValueType:
    if sentence.decision == Decision.DECISION_REJECTED:
        return SentenceState.SENTENCE_STATE_REJECTED
    if sentence.typed:
        return INCLUDED
    if not sentence.decision and sentence.over_limit:
        return SentenceState.SENTENCE_STATE_OVER_LIMIT
    if not sentence.decision and sentence.verdict != Verdict.VERDICT_SUPPORTED:
        return HELD
    # Under another job's name it would be false.
    lacks_job = sentence.job_named_in and sentence.job_named_in not in shown
    if lacks_job or states.get(sentence.refers_to, INCLUDED) != INCLUDED:
        return SentenceState.SENTENCE_STATE_DEPENDENT
    return INCLUDED


def _orphaned_lead_ins(
    sentences: Sequence[LetterSentence], shown: dict[str, str]
) -> list[LetterSentence]:
    """Those that lead in to a proof or to a list, of which nothing is left."""
    found = []
    for place, sentence in enumerate(sentences):
        items = takewhile(lambda each: each.is_item, sentences[place + 1 :])
        led = [each.id for each in items if sentence.text.endswith(COLONS)]
        led += filter(None, [sentence.leads_to])
        if led and shown.keys().isdisjoint(led) and sentence.state == INCLUDED:
            found += [sentence] * (not sentence.typed)
    return found


def _continued_stand_ins(
    sentences: Sequence[LetterSentence], shown: dict[str, str], language: str
) -> dict[str, str]:
    """New words for each stand-in whose job the sentence before it has just named."""
    reworded, form = {}, ""
    for previous, sentence in pairwise(sentences):
        before, own = (read_job_line(language, shown[at.id]) for at in (previous, sentence))
        if before and own and before[1] == own[1] and sentence.state != INCLUDED:
            goes_on = previous.paragraph == sentence.paragraph and form != "_more"
            form = "_more" if goes_on else "_there"
            reworded[sentence.id] = say(language, own[0] + form, line=own[2])
        else:
            form = ""
    return reworded


def space_after(text: str) -> str:
    """Chinese sentences follow each other with none."""
    return " " * bool(text and text.rstrip("’”")[-1:].isascii())


def _join(sentences: Sequence[LetterSentence], shown: dict[str, str]) -> str:
    text, last = "", None
    for sentence in sentences:
        if last and sentence.line == last.line:
            text += space_after(text)
        else:
            text += ("\n" if sentence.paragraph == last.paragraph else "\n\n") if last else ""
            text += "- " * sentence.is_item
        text, last = text + shown[sentence.id], sentence
    return text


def _count_waiting(sentences: Sequence[LetterSentence]) -> int:
    """Those that are held back, and those that are hidden with one."""
    waiting = {each.id for each in sentences if each.state == HELD}
    for each in sentences:
        needed = {each.refers_to, each.job_named_in, each.leads_to}
        if each.state == SentenceState.SENTENCE_STATE_DEPENDENT and needed & waiting:
            waiting.add(each.id)
    return len(waiting)


def _notices(letter: Letter) -> Iterator[Notice]:
    included = [each for each in letter.sentences if each.state == INCLUDED]
    states = [each.state for each in letter.sentences]
    offered = [at for at in letter.sentences if at.state == HELD and BLANK.fullmatch(at.stand_in)]
    details = {
        "LETTER_UNFILLED": sum(len(each.blanks) for each in included) + len(offered),
        "LETTER_HELD_BACK": _count_waiting(letter.sentences),
        "LETTER_SHORTENED": states.count(SentenceState.SENTENCE_STATE_OVER_LIMIT),
        "LETTER_TOO_LONG": excess(letter.text, letter.options),
        "LETTER_TYPED_DOUBT": sum(each.typed and bool(each.findings) for each in included),
    }
    for code, detail in details.items():
        if detail:
            yield Notice(code=code, message=_NOTICES[code].format(detail))
