"""Tells the candidate what was done with each answer."""

from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import AnswerOutcome, Decision, Edit, Reply, Verdict
from tailorbird_rewriter.editing.answers import ReadAnswer
from tailorbird_rewriter.editing.offers import offers_of
from tailorbird_rewriter.editing.rules.skills import CERTIFICATES, is_certified, is_listed
from tailorbird_rewriter.editing.working_copy import WorkingCopy


def outcomes(working: WorkingCopy) -> Iterator[AnswerOutcome]:
    """Call it once the rules have run on the working copy."""
    say = working.phrases.say
    # An answer may also deny another alternative. It is told of once, by what comes first.
    first: dict[str, ReadAnswer] = {}
    for each in working.answers:
        first.setdefault(each.answer.question.id, each)
    for each in first.values():
        entry = working.label(each.entry_id) if each.entry_id else ""
        keys = _outcome_keys(working, each)
        sentences = (say(f"outcome.{key}", term=each.skill, entry=entry) for key in keys)
        message = say("grammar.space").join(sentences)
        yield AnswerOutcome(answer=each.answer, reply=each.reply, message=message)


def _outcome_keys(working: WorkingCopy, answer: ReadAnswer) -> list[str]:
    if answer.reply == Reply.REPLY_NO:
        return ["no" if answer.skill else "no_count"]
    if answer.needs_choice:
        return ["which"]
    if not answer.is_yes:
        if answer.answer.reply == Reply.REPLY_NOT_SURE:
            return ["not_sure"]
        return ["unclear" if answer.skill else "no_figure"]
    done = [_done_with_skill(working, answer.skill)] if answer.skill else []
    return done + ([_done_with_words(working, answer)] if answer.says_more_than_yes else [])


def _done_with_skill(working: WorkingCopy, skill: str) -> str:
    if is_listed(working, skill):
        return "listed"
    if is_certified(working, skill):
        return "certified"
    edit = working.item_edit(skill)
    if edit is None or edit.verdict != Verdict.VERDICT_SUPPORTED:
        return "not_added"
    if edit.decision == Decision.DECISION_REJECTED:
        return "skill_rejected"
    return "licence_added" if working.place(edit.entry_id)[0].kind in CERTIFICATES else "added"


def _done_with_words(working: WorkingCopy, answer: ReadAnswer) -> str:
    if not answer.entry_id:
        return "no_job"
    *_, last = Edit(), *offers_of(working, answer)
    if not last.decision:
        return "written" if last.verdict == Verdict.VERDICT_SUPPORTED else "offered"
    return "offer_rejected" if last.decision == Decision.DECISION_REJECTED else "confirmed"
