"""Offers an answer's words as a line, which the candidate changes and confirms."""

from tailorbird.v1.edit_pb2 import Edit, EditKind, Verdict
from tailorbird_common.resume.edits import NEW_SUMMARY_ID
from tailorbird_rewriter.editing.answers import ReadAnswer
from tailorbird_rewriter.editing.keywords import names_term
from tailorbird_rewriter.editing.phrases import capitalised, split_stop
from tailorbird_rewriter.editing.working_copy import (
    CERTIFICATES,
    SKILLS,
    SUMMARY,
    Change,
    WorkingCopy,
)

OFFER_RULE = "answer"
OFFER_LINE = "answer-"
CONFIRMED_RULE = "skills_answered"


def answers_to_offer(working: WorkingCopy) -> list[ReadAnswer]:
    """Those that say more than yes, and have not been offered as they now read."""
    return [
        each
        for each in working.answers
        if each.is_yes and each.says_more_than_yes and not each.answer.entry_absent
        if working.is_in_focus(entry_for_words(working, each)) and not offers_of(working, each)
    ]


def entry_for_words(working: WorkingCopy, answer: ReadAnswer) -> str:
    """A list for a licence, or else the answer's job, or with no job the summary."""
    summaries = (at.id for at in working.entries(SUMMARY))
    ids = [list_for_licence(working, answer), answer.entry_id, *summaries, NEW_SUMMARY_ID]
    return next(filter(None, ids))


def list_for_licence(working: WorkingCopy, answer: ReadAnswer) -> str:
    """The id of the certificates, or else of the skills; empty for what is no licence."""
    lists = [*working.entries(CERTIFICATES), *working.entries(SKILLS)]
    # Under a heading, it would read as a part of that certificate.
    return next((at.id for at in lists if working.is_licence(answer) and not at.heading), "")


def offer_as_typed(working: WorkingCopy) -> None:
    working.record(*working.check([as_typed(working, each) for each in answers_to_offer(working)]))


def offers_of(working: WorkingCopy, answer: ReadAnswer) -> list[Edit]:
    """With any line of a draft that already says it."""
    return [
        edit
        for edit in working.edits_of(entry_for_words(working, answer))
        if edit.verdict != Verdict.VERDICT_REFUSED and edit.kind != EditKind.EDIT_KIND_ADD_ITEM
        if edit.rule != CONFIRMED_RULE or edit.typed_text
        if (
            (edit.line_id == offer_line_id(answer) or edit.fact_id)
            and answer.words in edit.evidence
            if edit.rule == OFFER_RULE
            else edit.answer == answer.answer
        )
    ]


def as_typed(working: WorkingCopy, answer: ReadAnswer) -> Change:
    """A new line of their words. They go in brackets after a line or a licence that was asked."""
    say, text = working.phrases.say, answer.line
    why = say("why.answer", term=answer.skill)
    if answer.line_id:
        body, stop = split_stop(
            working.text.get(answer.line_id, working.original_text[answer.line_id])
        )
        text = say("grammar.brackets", text=body, aside=split_stop(text)[0]) + stop
        why = say("why.answer_count")
    elif working.is_licence(answer) and not names_term(text, answer.skill):
        text = say("grammar.brackets", text=capitalised(answer.skill), aside=split_stop(text)[0])
    return Change(
        OFFER_RULE,
        entry_for_words(working, answer),
        why,
        offer_line_id(answer),
        text,
        [answer.requirement_id] if answer.requirement_id else [],
        evidence=working.facts_in(answer) if working.is_licence(answer) else [answer.words],
        answer=answer.answer,
        is_offer=True,
    )


def offer_line_id(answer: ReadAnswer) -> str:
    return answer.line_id or f"{OFFER_LINE}{answer.answer.question.id}"
