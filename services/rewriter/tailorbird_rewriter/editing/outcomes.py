"""Tells the candidate what was done with each answer."""

from collections.abc import Iterable, Iterator

from tailorbird.v1.edit_pb2 import Answer, AnswerOutcome, Decision, Edit, Reply, Verdict
from tailorbird_common.language.words import fold
from tailorbird_common.requirements import name_key
from tailorbird_rewriter.editing.answers import ReadAnswer
from tailorbird_rewriter.editing.listable import is_surely_listable
from tailorbird_rewriter.editing.offers import (
    entry_for_words,
    list_for_licence,
    offer_line_id,
    offers_of,
)
from tailorbird_rewriter.editing.questions import OpenQuestion
from tailorbird_rewriter.editing.rules.skills import is_certified, is_listed
from tailorbird_rewriter.editing.working_copy import CERTIFICATES, WorkingCopy


def outcomes(working: WorkingCopy) -> Iterator[AnswerOutcome]:
    """Call it once the rules have run on the working copy."""
    say = working.phrases.say
    # An answer may also deny another alternative. It is told of once, by what comes first.
    first: dict[str, ReadAnswer] = {}
    for each in working.answers:
        first.setdefault(each.answer.question.id, each)
    for each in first.values():
        entry = working.label(entry_for_words(working, each))
        keys = _outcome_keys(working, each)
        sentences = (say(f"outcome.{key}", term=each.skill, entry=entry) for key in keys)
        message = say("grammar.space").join(sentences)
        outcome = AnswerOutcome(answer=each.answer, reply=each.reply, message=message)
        if each.is_yes and each.skill and not is_surely_listable(working, each.skill):
            outcome.met_requirement_ids.extend(
                id
                for id, asked in working.requirements.items()
                if name_key(asked.name) in each.keys and not asked.years
            )
        yield outcome


def similar_outcomes(
    working: WorkingCopy, questions: Iterable[OpenQuestion]
) -> Iterator[AnswerOutcome]:
    """The questions that an earlier answer probably covers, to stand among the answered ones."""
    for question, _, gap in questions:
        if gap:
            key = "outcome.similar_no" if gap.similar_denied else "outcome.similar_yes"
            yield AnswerOutcome(
                answer=Answer(question=question),
                message=working.phrases.say(key, earlier=gap.similar_to, term=question.topic),
                similar_to=gap.similar_to,
                similar_denied=gap.similar_denied,
            )


def _outcome_keys(working: WorkingCopy, answer: ReadAnswer) -> list[str]:
    if answer.reply == Reply.REPLY_NO:
        return ["no" if answer.skill else "no_count"]
    if answer.needs_choice:
        return ["which"]
    if not answer.is_yes:
        if answer.answer.reply == Reply.REPLY_NOT_SURE:
            return ["not_sure"]
        return ["unclear" if answer.skill else "no_figure"]
    done = [_done_with_skill(working, answer)] if answer.skill else []
    return done + ([_done_with_words(working, answer)] if answer.says_more_than_yes else [])


def _done_with_skill(working: WorkingCopy, answer: ReadAnswer) -> str:
    skill, entry_id = answer.skill, list_for_licence(working, answer)
    if entry_id and fold(skill) in fold(working.text.get(offer_line_id(answer), "")):
        return _added_to(working, entry_id)
    if is_listed(working, skill):
        return "listed"
    if is_certified(working, skill):
        return "certified"
    edit = working.item_edit(skill)
    if edit is None:
        return "not_added" if is_surely_listable(working, skill) else "noted"
    if edit.decision == Decision.DECISION_REJECTED:
        return "skill_rejected"
    if edit.verdict != Verdict.VERDICT_SUPPORTED and not edit.decision:
        return "skill_offered"
    return _added_to(working, edit.entry_id)


def _added_to(working: WorkingCopy, entry_id: str) -> str:
    return "licence_added" if working.place(entry_id)[0].kind in CERTIFICATES else "added"


def _done_with_words(working: WorkingCopy, answer: ReadAnswer) -> str:
    if answer.answer.entry_absent:
        return "no_job"
    *_, last = Edit(), *offers_of(working, answer)
    if not last.decision:
        return "written" if last.verdict == Verdict.VERDICT_SUPPORTED else "offered"
    return "offer_rejected" if last.decision == Decision.DECISION_REJECTED else "confirmed"
