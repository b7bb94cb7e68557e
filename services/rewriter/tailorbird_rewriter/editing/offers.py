"""Offers an answer's words as a line, which the candidate changes and confirms."""

from tailorbird.v1.edit_pb2 import Edit, Verdict
from tailorbird_rewriter.editing.answers import ReadAnswer
from tailorbird_rewriter.editing.phrases import split_stop
from tailorbird_rewriter.editing.working_copy import Change, WorkingCopy

OFFER_RULE = "answer"


def answers_to_offer(working: WorkingCopy) -> list[ReadAnswer]:
    """Those that say more than yes about a job, and have not been offered as they now read."""
    return [
        each
        for each in working.answers
        if each.is_yes and each.entry_id and each.says_more_than_yes
        if working.is_in_focus(each.entry_id) and not offers_of(working, each)
    ]


def offer_as_typed(working: WorkingCopy) -> None:
    working.record(*working.check([as_typed(working, each) for each in answers_to_offer(working)]))


def offers_of(working: WorkingCopy, answer: ReadAnswer) -> list[Edit]:
    """With any line of a draft that already says it."""
    return [
        edit
        for edit in working.edits_of(answer.entry_id)
        if edit.verdict != Verdict.VERDICT_REFUSED
        if (
            edit.line_id == _line_id(answer) and answer.words in edit.evidence
            if edit.rule == OFFER_RULE
            else edit.answer == answer.answer
        )
    ]


def as_typed(working: WorkingCopy, answer: ReadAnswer) -> Change:
    """A new line of just their words, or the line that was asked about with them in brackets."""
    say, text = working.phrases.say, answer.line
    why = say("why.answer", term=answer.skill)
    if answer.line_id:
        body, stop = split_stop(
            working.text.get(answer.line_id, working.original_text[answer.line_id])
        )
        text = say("grammar.brackets", text=body, aside=split_stop(text)[0]) + stop
        why = say("why.answer_count")
    return Change(
        OFFER_RULE,
        answer.entry_id,
        why,
        _line_id(answer),
        text,
        [answer.requirement_id] if answer.requirement_id else [],
        evidence=[answer.words],
        answer=answer.answer,
        is_offer=True,
    )


def _line_id(answer: ReadAnswer) -> str:
    return answer.line_id or f"answer-{answer.answer.question.id}"
