"""The user's changes to a letter. What they type is checked only to warn them."""

from collections.abc import Iterator

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision, Verdict
from tailorbird.v1.letters_pb2 import Letter, LetterSentence, SentenceDecision
from tailorbird.v1.rewriter_pb2 import ReviseLetterRequest
from tailorbird_common.resume.decisions import check_decision
from tailorbird_common.resume.typed_text import one_line
from tailorbird_rewriter.facts import finding
from tailorbird_rewriter.letters.checking import Checked, check_sentence
from tailorbird_rewriter.letters.evidence import Evidence, gather
from tailorbird_rewriter.letters.outline import blanks_in
from tailorbird_rewriter.letters.sentences import (
    BLANK,
    ENDS,
    INCLUDED,
    MOST_SENTENCES,
    compose,
    require_short,
    split_text,
)

_LONGEST_FRAME = 40


def revise_letter(request: ReviseLetterRequest) -> Letter:
    letter, asked = request.letter, request.asked
    if bool(asked.decisions) == bool(asked.text.strip()) or len(asked.decisions) > MOST_SENTENCES:
        message = f"Give either the whole text, or 1 to {MOST_SENTENCES} decisions."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    evidence = gather(request.tailoring, letter.options)
    typed = set(_replace_text(letter, asked.text, evidence)) if not asked.decisions else set()
    for decision in asked.decisions:
        typed.update(_decide(letter, decision, evidence))
    _check_typed(typed, letter, evidence)
    compose(letter)
    return letter


def _decide(letter: Letter, decision: SentenceDecision, evidence: Evidence) -> Iterator[str]:
    """Gives the sentence's id if it is now to be checked."""
    sentence = next((each for each in letter.sentences if each.id == decision.sentence_id), None)
    if sentence is None:
        message = f"The letter has no sentence {decision.sentence_id[:80]!r}."
        raise TailorbirdError(Reason.NOT_FOUND, message)
    check_decision(decision)
    if decision.decision == Decision.DECISION_RETYPED:
        fills_place = bool(sentence.blanks or BLANK.fullmatch(sentence.stand_in))
        _retype(sentence, one_line(decision.typed_text, "typed text"), evidence)
        yield from [sentence.id] * (not fills_place)
    elif (
        decision.decision == Decision.DECISION_ACCEPTED
        and sentence.verdict == Verdict.VERDICT_REFUSED
    ):
        message = f"Sentence {sentence.id} was refused, so it can only be retyped."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    elif sentence.typed and decision.decision != Decision.DECISION_REJECTED:
        sentence.decision = Decision.DECISION_RETYPED
    else:
        sentence.decision = decision.decision


def _retype(sentence: LetterSentence, text: str, evidence: Evidence) -> None:
    sentence.CopyFrom(
        LetterSentence(
            id=sentence.id,
            text=text,
            typed=True,
            verdict=Verdict.VERDICT_SUPPORTED,
            decision=Decision.DECISION_RETYPED,
            blanks=blanks_in(text, evidence),
            paragraph=sentence.paragraph,
            line=sentence.line,
            is_item=sentence.is_item,
        )
    )


def _replace_text(letter: Letter, text: str, evidence: Evidence) -> Iterator[str]:
    """Gives the ids of the sentences that are new. The others keep what was found of them."""
    kept = {each.text: each for each in letter.sentences if each.state == INCLUDED}
    shown = {each.text for each in split_text(letter.text)}
    require_short(text)
    sentences = split_text(text)
    for sentence in sentences:
        _retype(sentence, sentence.text, evidence)
        if old := kept.get(sentence.text):
            sentence.typed = old.typed
            sentence.decision = old.decision or Decision.DECISION_ACCEPTED
            sentence.verdict = old.verdict
            known = LetterSentence(
                findings=old.findings, evidence=old.evidence, clearing_quotes=old.clearing_quotes
            )
            sentence.MergeFrom(known)
        elif sentence.text not in shown:
            yield sentence.id
    letter.ClearField("sentences")
    letter.sentences.extend(sentences)


def _check_typed(typed: set[str], letter: Letter, evidence: Evidence) -> None:
    """New words may also change which job the sentences after them seem to be about."""
    previous = Checked(LetterSentence())
    for sentence in letter.sentences if typed else ():
        if not (sentence.typed or sentence.state == INCLUDED or sentence.job_named_in in typed):
            continue
        trial = LetterSentence(id=sentence.id, text=sentence.text, paragraph=sentence.paragraph)
        previous = check_sentence(trial, previous, evidence)
        is_frame = not sentence.text.endswith(ENDS) and len(sentence.text) < _LONGEST_FRAME
        if sentence.id in typed and not (sentence.blanks or is_frame):
            sentence.MergeFrom(LetterSentence(findings=trial.findings, evidence=trial.evidence))
        elif typed & {sentence.job_named_in, trial.job_named_in} and not sentence.decision:
            moved = [at for at in trial.findings if not sentence.clearing_quotes]
            if moved and not (sentence.findings or sentence.typed):
                sentence.findings.append(finding("moved_line", moved[0].span))
                sentence.verdict = Verdict.VERDICT_DOUBTFUL
