"""Suggestions: what the rules can still do, what a model could add, and what is missing."""

import asyncio
from collections.abc import Iterator
from functools import partial

from tailorbird.v1.draft_pb2 import Plan
from tailorbird.v1.edit_pb2 import Advice, Suggestion
from tailorbird.v1.progress_pb2 import Maker
from tailorbird.v1.rewriter_pb2 import SuggestRequest, Tailoring
from tailorbird_common.model import ModelClient, ModelFailure, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting.sources import SUMMARY_PART, Sources
from tailorbird_rewriter.drafting.writer import Writer
from tailorbird_rewriter.editing.answers import short_hash
from tailorbird_rewriter.editing.line_advice import advise_on_lines
from tailorbird_rewriter.editing.offers import answers_to_offer, as_typed
from tailorbird_rewriter.editing.outcomes import outcomes, similar_outcomes
from tailorbird_rewriter.editing.questions import find_questions
from tailorbird_rewriter.editing.rules import apply_rules
from tailorbird_rewriter.editing.working_copy import Change, WorkingCopy
from tailorbird_rewriter.export import unwritten_edits

# The rules of the suggestions that have the model write an entry, or the summary and the skills.
DRAFT_RULE, OVERVIEW_RULE = "model_entry", "model_overview"

_MOST_QUESTIONS = 6
# These raise the score. A new order, or fewer words, only helps the reader.
_RULES_THAT_SCORE = {"alias", "skills_added", "skills_answered", "answer"}


async def suggest(request: SuggestRequest, model: ModelClient, report: Reporter) -> Advice:
    tailoring, has_model = request.tailoring, model.available(Role.WRITER)
    by_code = compute(draft_advice, tailoring, has_model=has_model)
    if request.make_plan and has_model:
        sources = Sources(WorkingCopy(tailoring))
        advice, plan = await asyncio.gather(by_code, _plan(sources, model, report))
        if plan is not None:
            _apply_plan(plan, advice, sources)
    else:
        advice = await by_code
        advice.MergeFrom(Advice(plan=tailoring.plan if tailoring.HasField("plan") else None))
    advice.suggestions.sort(key=lambda suggestion: -suggestion.points_at_stake)
    if request.HasField("original") and tailoring.edits:
        unwritten = partial(unwritten_edits, tailoring.resume, tailoring.edits, request.original)
        advice.docx_notices.extend(await compute(unwritten))
    return advice


def draft_advice(tailoring: Tailoring, *, has_model: bool) -> Advice:
    """A rule's suggestion is a change that was tried and passed, so it can surely be made."""
    working = WorkingCopy(tailoring)
    questions = find_questions(working)
    unanswered = [each for each in questions if not each.similar][:_MOST_QUESTIONS]
    by_rules = [_from_change(working, change) for change in apply_rules(working)]
    offers = [_from_change(working, as_typed(working, each)) for each in answers_to_offer(working)]
    for offer in offers:
        offer.needs_model = has_model
    asked_about = {each.question.line_id for each in unanswered}
    asked_about |= {answer.line_id for answer in working.answers if answer.is_yes}
    return Advice(
        suggestions=[
            *by_rules,
            *offers,
            *(each.suggestion for each in unanswered),
            *advise_on_lines(working, asked_about),
        ],
        questions=[each.question for each in unanswered],
        outcomes=[*outcomes(working), *similar_outcomes(working, questions)],
        maker=Maker.MAKER_CODE,
    )


def _from_change(working: WorkingCopy, change: Change) -> Suggestion:
    scores = change.rule in _RULES_THAT_SCORE
    return Suggestion(
        id=short_hash(change.rule, change.entry_id, change.line_id, *change.requirement_ids),
        entry_id=change.entry_id,
        line_id=change.line_id,
        requirement_ids=change.requirement_ids,
        where=working.where(change.entry_id, change.line_id),
        why=change.why,
        how=change.how or working.phrases.say("how.write", text=change.text),
        points_at_stake=working.points(change.requirement_ids) if scores else 0,
        supported=True,
        rule=change.rule,
    )


async def _plan(sources: Sources, model: ModelClient, report: Reporter) -> Plan | None:
    try:
        return await Writer(sources, model, report).plan()
    except ModelFailure as failure:
        report.fell_back("The resume was edited without the model", failure)
        return None


def _apply_plan(plan: Plan, advice: Advice, sources: Sources) -> None:
    """The overview's call runs the rules for the summary and the skills, so they get no other."""
    kept = [
        each
        for each in advice.suggestions
        if not each.supported
        or not (sources.is_overview(each.entry_id) or each.entry_id in plan.dropped_entry_ids)
    ]
    planned = Advice(suggestions=[*_planned(plan, sources), *kept], plan=plan)
    advice.ClearField("suggestions")
    advice.MergeFrom(planned)
    advice.maker = Maker.MAKER_MODEL


def _planned(plan: Plan, sources: Sources) -> Iterator[Suggestion]:
    working, say = sources.working, sources.working.phrases.say
    notes = {sources.entries(SUMMARY_PART)[0].id: plan.pitch}
    notes |= {id: plan.entries[id] for id in sources.places if id in plan.entries}
    for entry_id, note in notes.items():
        # An entry that was rewritten on the user's instruction stays so.
        if entry_id in plan.entries and working.is_drafted(entry_id):
            continue
        rule = DRAFT_RULE if entry_id in plan.entries else OVERVIEW_RULE
        yield Suggestion(
            id=short_hash(rule, entry_id),
            entry_id=entry_id,
            where=working.label(entry_id),
            why=say(f"why.{rule}"),
            how=note or say("how.model_entry"),
            supported=True,
            rule=rule,
            needs_model=True,
        )
