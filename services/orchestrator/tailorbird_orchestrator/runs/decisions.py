"""Accepting, rejecting and retyping a run's edits."""

import asyncio
from collections.abc import Iterable

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.edit_pb2 import Claim, Edit, Finding
from tailorbird.v1.rewriter_pb2 import CheckFactsRequest
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_common.resume.decisions import check_decision
from tailorbird_common.resume.edits import (
    applied_edits,
    edit_target,
    latest_edits,
    unconfirmed_edits,
)
from tailorbird_common.resume.typed_text import one_line
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines
from tailorbird_orchestrator.runs.outcome import changed
from tailorbird_orchestrator.store.names import not_found
from tailorbird_orchestrator.tailoring.run_context import RunContext

_TEXT_EDITS = (edit_pb2.EDIT_KIND_REPLACE, edit_pb2.EDIT_KIND_INSERT, edit_pb2.EDIT_KIND_ADD_ITEM)


async def decide(context: RunContext, decisions: Iterable[api.EditDecision]) -> list[Edit]:
    decided = [await _decide(context, decision) for decision in decisions]
    decided += _rest_of_splits(context.found, decided)
    # A line that was left out comes back when it is retyped.
    typed = {("presence", edit.line_id) for edit in decided if edit.typed_text}
    dropped = (edit for edit in applied_edits(context.found.edits) if edit_target(edit) in typed)
    return decided + [changed(edit, decision=edit_pb2.DECISION_REJECTED) for edit in dropped]


async def _decide(context: RunContext, decision: api.EditDecision) -> Edit:
    # A long list of decisions must not hold up other calls.
    await asyncio.sleep(0)
    check_decision(decision)
    edit = _edit_named(context.found, decision)
    edits, piece = context.found.edits, edit_target(edit)
    standing = [one for one in latest_edits(edits) if edit_target(one) == piece]
    unconfirmed = [one for one in unconfirmed_edits(edits) if edit_target(one) == piece]
    views = [api.SeenEdit(edit_id=one.id, decision=one.decision) for one in standing + unconfirmed]
    if not standing:
        views.append(api.SeenEdit())
    if decision.HasField("seen") and decision.seen not in views:
        raise TailorbirdError(Reason.CONFLICT, "That line has been changed elsewhere meanwhile.")
    if edit.verdict == edit_pb2.VERDICT_RETRACTED:
        message = f"Edit {edit.id} was made of an answer that has changed since."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    if edit.verdict == edit_pb2.VERDICT_SUPERSEDED:
        raise TailorbirdError(Reason.WRONG_STATE, f"A later draft has replaced edit {edit.id}.")
    if decision.decision == edit_pb2.DECISION_RETYPED:
        return await _retype(context, edit, one_line(decision.typed_text, "typed text"))
    if edit not in standing + unconfirmed:
        message = f"Edit {edit.id} was refused or superseded, so it can only be retyped."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    if decision.decision == edit_pb2.DECISION_ACCEPTED and edit.typed_text:
        return changed(edit, decision=edit_pb2.DECISION_RETYPED)
    return changed(edit, decision=decision.decision)


def _rest_of_splits(found: RunResult, decided: list[Edit]) -> list[Edit]:
    """The other parts of each split line that a decision applies, or takes out."""
    was_live = set(found.applied_edit_ids)
    turns = {
        edit.split_id: edit.decision
        for edit in sorted(decided, key=lambda edit: edit.decision == edit_pb2.DECISION_REJECTED)
        if edit.split_id and not edit.typed_text
        if bool(applied_edits([edit])) != (edit.id in was_live)
    }
    return [
        changed(edit, decision=turns[edit.split_id])
        for edit in [*latest_edits(found.edits), *unconfirmed_edits(found.edits)]
        if edit.split_id in turns and not edit.typed_text
    ]


def _edit_named(found: RunResult, decision: api.EditDecision) -> Edit:
    if not decision.line_id:
        edit = next((edit for edit in found.edits if edit.id == decision.edit_id), None)
        if edit is None:
            raise not_found("edit", decision.edit_id)
        return edit
    if decision.edit_id or decision.decision != edit_pb2.DECISION_RETYPED:
        raise TailorbirdError(Reason.BAD_REQUEST, "A line_id is for retyping, without an edit_id.")
    for _, entry in all_entries(found.resume):
        for line in entry.body:
            if line.id == decision.line_id:
                live = (edit for edit in applied_edits(found.edits) if edit.line_id == line.id)
                return Edit(
                    kind=edit_pb2.EDIT_KIND_REPLACE,
                    entry_id=entry.id,
                    line_id=line.id,
                    before=line.text,
                    merged_line_ids=[id for edit in live for id in edit.merged_line_ids],
                    rule="typed",
                )
    raise not_found("line", decision.line_id)


async def _retype(context: RunContext, edit: Edit, text: str) -> Edit:
    """A new edit, which supersedes the others of its line. The check warns, and never refuses."""
    if edit.kind not in _TEXT_EDITS:
        raise TailorbirdError(Reason.BAD_REQUEST, f"Edit {edit.id} has no line to retype.")
    is_offer = edit.verdict == edit_pb2.VERDICT_OFFERED or bool(edit.typed_text)
    resume = context.found.resume
    jobs = {entry.id for section, entry in all_entries(resume) if section.kind in EXPERIENCE}
    whole = [] if edit.entry_id in jobs else [line.text for line in all_lines(resume)]
    advice = (at for result in context.results.values() for at in result.advice.suggestions)
    advised = {at.rule for at in advice if at.line_id == edit.line_id}
    if "stale_objective" in advised:
        whole += [context.found.job.title, context.found.job.company]
    claim = Claim(source=edit.before, evidence=[*edit.evidence, *whole], rewrite=text)
    workers = context.backend.workers
    [checked] = await workers.collect(
        workers.rewriter.CheckFacts, CheckFactsRequest(claims=[claim])
    )
    return changed(
        edit,
        id="",
        verdict=edit_pb2.VERDICT_SUPPORTED,
        decision=edit_pb2.DECISION_RETYPED,
        typed_text=text,
        # An item is known by its proposed text, whatever is typed for it.
        after=edit.after if edit.kind == edit_pb2.EDIT_KIND_ADD_ITEM else text,
        reason="You typed it.",
        findings=[at for at in checked.findings if not _was_advised(at, text, advised)],
        clearing_quotes=[],
        # Only a line that was made for an answer goes when that answer changes.
        answer=edit.answer if is_offer and edit.HasField("answer") else None,
    )


def _was_advised(finding: Finding, text: str, rules: set[str]) -> bool:
    """Whether it objects to the very words that our advice asked the user to add."""
    if "no_result" in rules and finding.kind in ("new_outcome", "new_number"):
        return True
    is_opening = text.startswith(finding.span) and finding.span != text.rstrip(".。")
    return is_opening and not rules.isdisjoint({"weak_opener", "mixed_tenses"})
