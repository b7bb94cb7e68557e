"""A letter, a greeting or an answer, and what became of its sentences."""

import sys
from typing import Any

from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.letters_pb2 import Letter, LetterSentence, SentenceState
from tailorbird_cli.views.json_lines import enum_word, to_row
from tailorbird_cli.views.screen import complain, print_verbatim, say

_EXCERPT_LENGTH = 60
_LEFT_OUT = {
    SentenceState.SENTENCE_STATE_REJECTED: "rejected",
    SentenceState.SENTENCE_STATE_OVER_LIMIT: "over the limit",
    SentenceState.SENTENCE_STATE_DEPENDENT: "left out with the sentence that it goes on from",
}


def letter_row(letter: Letter) -> dict[str, Any]:
    sentences = [
        to_row(each, with_defaults=True)
        | {name: enum_word(each, name) for name in ("verdict", "decision", "state")}
        for each in letter.sentences
    ]
    words = {name: enum_word(letter, name) for name in ("kind", "maker")}
    return to_row(letter, with_defaults=True) | words | {"sentences": sentences}


def show_letter(letter: Letter) -> None:
    """Only the text goes to standard output, so that it can be piped."""
    print_verbatim(letter.text)
    sys.stdout.flush()
    complain("")
    included = SentenceState.SENTENCE_STATE_INCLUDED
    for each in letter.sentences:
        if each.state != included or each.blanks or each.findings:
            complain("\n".join(_describe(each)), "yellow")
    for notice in letter.notices:
        complain(f"! {notice.message}", "yellow")
    complain(f"Stored as {letter.id}. To change it: {_next_commands(letter)}.", "dim")


def _next_commands(letter: Letter) -> str:
    """They name a sentence that can be confirmed, and one that has to be retyped or filled in."""
    held = [at for at in letter.sentences if at.state == SentenceState.SENTENCE_STATE_HELD]
    doubtful = [at.id for at in held if at.verdict == Verdict.VERDICT_DOUBTFUL]
    unfilled = [
        at
        for at in letter.sentences
        if at.blanks and at.state == SentenceState.SENTENCE_STATE_INCLUDED
    ]
    to_type = [at.id for at in [*unfilled, *held] if at.id not in doubtful]
    options = [f"--accept {id}" for id in doubtful[:1]]
    options += [f"--retype {id}=TEXT" for id in to_type[:1]]
    decide = f"tailorbird write decide {letter.id} {' '.join(options)}, or " if options else ""
    return f"{decide}tailorbird write edit {letter.id} FILE"


def show_sentences(letter: Letter) -> None:
    for sentence in letter.sentences:
        say("\n".join(_describe(sentence)))


def show_headline(letter: Letter) -> None:
    about = letter.options.question or " ".join(letter.text.split())
    excerpt = about[:_EXCERPT_LENGTH] + "…" * (len(about) > _EXCERPT_LENGTH)
    day = letter.create_time.ToDatetime().date().isoformat()
    say((letter.id, "cyan"), f"  {enum_word(letter, 'kind'):8}  ", (day, "dim"), f"  {excerpt}")


def _describe(sentence: LetterSentence) -> list[str]:
    lines = [f"{sentence.id} ({_status(sentence)}): {sentence.text}"]
    lines += [f"    {each.message}" for each in sentence.findings]
    is_waiting = sentence.state in (
        SentenceState.SENTENCE_STATE_HELD,
        SentenceState.SENTENCE_STATE_DEPENDENT,
    )
    return lines + [f"    In its place: {sentence.stand_in}"] * bool(
        is_waiting and sentence.stand_in
    )


def _status(sentence: LetterSentence) -> str:
    if sentence.state in _LEFT_OUT:
        return _LEFT_OUT[sentence.state]
    if sentence.state == SentenceState.SENTENCE_STATE_HELD:
        return f"{enum_word(sentence, 'verdict')}, held back"
    if sentence.blanks:
        return "to fill in"
    if sentence.typed:
        return "yours"
    return "supported" if sentence.verdict == Verdict.VERDICT_SUPPORTED else "confirmed"
