"""Scoring a resume with its edits, always by the method that scored the original."""

import asyncio
from collections.abc import Iterable, Sequence

from tailorbird.v1.edit_pb2 import (
    EDIT_KIND_ADD_ITEM,
    EDIT_KIND_INSERT,
    VERDICT_WITHDRAWN,
    Advice,
    Edit,
    Finding,
)
from tailorbird.v1.match_pb2 import (
    GAP_CATEGORY_EXPERIENCE,
    GAP_CATEGORY_SOFT_SKILL,
    Judgement,
    Judgements,
    Match,
    Proof,
)
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird.v1.scorer_pb2 import ScoreMatchesRequest
from tailorbird_common.requirements import rows_by_id
from tailorbird_common.resume.edits import applied_edits, apply_edits
from tailorbird_orchestrator.profiles import lines, similar_answers, targeting
from tailorbird_orchestrator.runs import perhaps
from tailorbird_orchestrator.runs.outcome import changed, updated_edits, with_result
from tailorbird_orchestrator.tailoring.gaps import analyze_gaps, is_low
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.workers import Listener

_MET, _UNMET = 3, 0


async def score(context: RunContext, found: RunResult) -> Match:
    return await _score_version(context, found, found.edits)


def met_by_answers(advice: Advice) -> set[str]:
    """The requirements that count on the candidate's word alone."""
    return {id for outcome in advice.outcomes for id in outcome.met_requirement_ids}


async def depends_on_answers(context: RunContext) -> bool:
    """Whether the original's score includes, or should include, an answer to an unsure match."""
    found = context.found
    stored = await context.answers(found.resume)
    settled = await asyncio.to_thread(perhaps.find_settled, found, (), stored)
    return bool(settled or perhaps.refusals(found, stored)) or perhaps.has_marks(found.before)


async def score_original(context: RunContext, result: StepResult, listener: Listener) -> None:
    """Add the original's score to a result, with the analysis of its gaps, if it has changed."""
    found = with_result(context.found, result)
    original = RunResult(resume=found.resume, job=found.job, judgements=found.judgements)
    before = await score(context, original)
    if before == found.before:
        return
    result.before.CopyFrom(before)
    if is_low(before):
        workers = context.backend.workers
        analysis = await analyze_gaps(workers, found.resume, found.job, before, listener)
        result.gap_analysis.CopyFrom(analysis)


async def withdraw_harmful(
    context: RunContext, found: RunResult, suspects: Iterable[str]
) -> tuple[list[Edit], Match]:
    """The suspect edits that cost a requirement its proof, held for the user, and the score."""
    suspect_ids = set(suspects)
    withdrawn: list[Edit] = []
    while True:
        edits = updated_edits(found.edits, withdrawn)
        match = await _score_version(context, found, edits)
        # What the user chose stands.
        live = [
            edit for edit in applied_edits(edits) if edit.id in suspect_ids and not edit.decision
        ]
        lost = {
            edit.id: proof for edit in live if (proof := _proof_lost(edit, found.before, match))
        }
        splits = {
            edit.split_id: lost[edit.id] for edit in live if edit.id in lost and edit.split_id
        }
        more = [
            _withdrawn(edit, proof)
            for edit in live
            if (proof := lost.get(edit.id) or splits.get(edit.split_id))
        ]
        if not more:
            return withdrawn, match
        withdrawn += more


def _proof_lost(edit: Edit, before: Match, now: Match) -> Proof | None:
    """The proof of a requirement that the edit removed.

    Soft skills do not count. Nor does a duty in a reworded line, as the scorer may miss it.
    """
    is_addition = edit.kind in (EDIT_KIND_INSERT, EDIT_KIND_ADD_ITEM)
    taken = {*([] if is_addition else [edit.line_id]), *edit.merged_line_ids}
    spared = {GAP_CATEGORY_SOFT_SKILL, *([GAP_CATEGORY_EXPERIENCE] if edit.after else [])}
    missing = {at.requirement_id for at in now.gaps if not (at.perhaps or at.category in spared)}
    proofs = (at for at in before.matched if at.requirement_id in missing and at.line_id in taken)
    return next(proofs, None)


def _withdrawn(edit: Edit, proof: Proof) -> Edit:
    message = (
        f"With it, the resume would no longer show “{proof.name}”, which the posting asks for."
    )
    lost = Finding(kind="lost_proof", span=proof.name, message=message)
    return changed(edit, verdict=VERDICT_WITHDRAWN, findings=[*edit.findings, lost])


async def _score_version(context: RunContext, found: RunResult, edits: Sequence[Edit]) -> Match:
    stored = await context.answers(found.resume)
    settled = await asyncio.to_thread(perhaps.find_settled, found, found.edits, stored)
    judgements = _judgements_in_force(found, perhaps.judgements_of(settled))
    # A judgement of a merged line applies to the line that it was merged into.
    merged_into = {id: edit.line_id for edit in applied_edits(edits) for id in edit.merged_line_ids}
    for judgement in judgements.judgements:
        judgement.line_id = merged_into.get(judgement.line_id, judgement.line_id)
    request = ScoreMatchesRequest(
        resumes=[apply_edits(found.resume, edits)],
        jobs=[found.job],
        judgements=judgements,
        today=context.today,
    )
    workers = context.backend.workers
    [pair] = await workers.collect(workers.scorer.ScoreMatches, request)
    shown = await asyncio.to_thread(perhaps.shown_by_answers, pair.match, found.job, edits)
    shown += await asyncio.to_thread(perhaps.shown_by_earlier_yes, pair.match, found, stored)
    said = met_by_answers(found.advice) & {gap.requirement_id for gap in pair.match.gaps}
    said -= {one.requirement_id for one in shown}
    refused = perhaps.refusals(found, stored)
    doubted = await asyncio.to_thread(perhaps.doubted_proofs, pair.match, refused)
    answered = met_by_answers(found.advice) | {one.id for each in settled for one in each.row}
    doubted = [at for at in doubted if at.requirement_id not in answered]
    if shown or said or doubted:
        unwritten = [
            Judgement(requirement_id=id, level=_MET, by_candidate=True) for id in sorted(said)
        ]
        rows = rows_by_id(found.job.requirements)
        unmet = [
            Judgement(requirement_id=one.id, level=_UNMET, line_id=at.line_id, by_candidate=True)
            for at in doubted
            for one in rows[at.requirement_id]
        ]
        in_force = [*judgements.judgements, *shown, *unwritten, *unmet]
        by_id = {one.requirement_id: one for one in in_force}
        request.judgements.CopyFrom(Judgements(judgements=by_id.values()))
        [pair] = await workers.collect(workers.scorer.ScoreMatches, request)
        # The user confirmed no unsure match here, so there is none to undo.
        for proof in pair.match.matched:
            proof.confirmed &= all(one.requirement_id != proof.requirement_id for one in shown)
            if proof.requirement_id in said:
                proof.line_id = proof.evidence = ""
    perhaps.mark_doubted(pair.match, doubted)
    await asyncio.to_thread(perhaps.mark_answered, pair.match, found.job, settled, stored)
    await asyncio.to_thread(
        similar_answers.mark_similar, pair.match, found.job, stored, found.resume
    )
    # Here, so that it goes when a change of the resume has the original scored again.
    candidate = (await context.profile(found.resume)).candidate
    pair.match.notices.extend(lines.tell_of_unplaced(candidate, found.resume))
    pair.match.notices.extend(targeting.tell_of_headline(found.resume, found.job))
    return pair.match


def _judgements_in_force(found: RunResult, by_candidate: Iterable[Judgement]) -> Judgements:
    applied = (edit_id for edit_id in found.applied_edit_ids if edit_id in found.judgements_by_edit)
    layers = [found.judgements, *(found.judgements_by_edit[edit_id] for edit_id in applied)]
    latest = {one.requirement_id: one for layer in layers for one in layer.judgements}
    latest |= {one.requirement_id: one for one in by_candidate}
    # A struck requirement's judgement stays stored, in case the requirement is restored.
    struck = {one.id for one in found.job.struck}
    return Judgements(judgements=[one for id, one in latest.items() if id not in struck])
