"""The edits that the candidate's profile makes to a run's resume."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator

from tailorbird.v1.candidates_pb2 import Candidate, TypedFor
from tailorbird.v1.edit_pb2 import VERDICT_SUPERSEDED, Edit
from tailorbird.v1.match_pb2 import Match
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird_common.language.words import fold
from tailorbird_common.resume.edits import apply_edits, edit_target, users_own_edits
from tailorbird_common.resume.walk import all_lines
from tailorbird_orchestrator.profiles import lines, targeting
from tailorbird_orchestrator.profiles.positions import find_entries
from tailorbird_orchestrator.runs.outcome import changed, with_result
from tailorbird_orchestrator.tailoring import editing, scoring
from tailorbird_orchestrator.tailoring.inheritance import edits_to_keep
from tailorbird_orchestrator.tailoring.run_context import RunContext

_MOST_IN_AN_ENTRY = 3
_WHERE = "You can see and delete all that your profile holds."


async def edits_from_profile(context: RunContext, result_key: str) -> StepResult:
    """The edits that the profile makes, with the score that follows and what to tell the user."""
    found = context.found
    candidate = (await context.profile(found.resume)).candidate
    if not candidate.facts:
        return StepResult()
    edits = await asyncio.to_thread(lines.edits_of, candidate, found.resume, found.job)
    # A rerun has these from its parent.
    kept = edits_to_keep(context.inherited, found)
    edits = await _worth_adding(context, found, edits, kept)
    others = _other_employers(candidate, found)
    undone = _undoing(found.resume, others, [*kept, *edits])
    result = StepResult(
        edits=editing.assign_ids_and_decisions(context, f"{result_key}/profile", [*edits, *undone])
    )
    if result.edits:
        result.match.CopyFrom(await scoring.score(context, with_result(found, result)))
    if edits:
        message = f"{_count(len(edits), 'line')} of your own came from your profile."
        result.notices.add(code="PROFILE_LINES", message=f"{message} Each is an edit to review.")
    # No edit reaches a job's heading, and a rerun keeps whatever was typed in its parent.
    for line in all_lines(apply_edits(found.resume, [*result.edits, *kept])) if others else ():
        if other := targeting.origin_named(line.text, others, found.resume):
            message = (
                f"The resume names another employer, {other.company}. Check it before you send it."
            )
            result.notices.add(
                code="OTHER_EMPLOYER_NAMED", message=message, particulars=other.company
            )
    return result


async def add_edits_from_profile(context: RunContext, result: StepResult, result_key: str) -> None:
    """Add to a change of the resume the lines of each job of the profile that it has brought in."""
    candidate = (await context.profile(context.found.resume)).candidate
    if not candidate.facts:
        return
    found, had = with_result(context.found, result), find_entries(candidate, context.found.resume)
    own, edits = users_own_edits(found.edits), []
    if new := {at.id for id, at in find_entries(candidate, found.resume).items() if id not in had}:
        edits = await asyncio.to_thread(lines.edits_of, candidate, found.resume, found.job)
        edits = await _worth_adding(context, found, [at for at in edits if at.entry_id in new], own)
    # The change may have been made through another application's run.
    decided = [at for at in found.edits if at.decision and at.verdict != VERDICT_SUPERSEDED]
    edits += _undoing(found.resume, _other_employers(candidate, found), [*decided, *edits])
    result.edits.extend(editing.name_edits(f"{result_key}/profile", edits))


def _other_employers(candidate: Candidate, found: RunResult) -> list[TypedFor]:
    named = targeting.employers_named(candidate, found.resume)
    return [at for at in named if fold(at.company) != fold(found.job.company)]


def _undoing(resume: Resume, others: list[TypedFor], edits: list[Edit]) -> list[Edit]:
    """For the lines that the user has not already decided on."""
    decided = {edit.line_id for edit in edits if edit.decision}
    undone = lines.without_other_employers(resume, others) if others else ()
    return [edit for edit in undone if edit.line_id not in decided]


async def _worth_adding(
    context: RunContext, found: RunResult, edits: list[Edit], kept: list[Edit]
) -> list[Edit]:
    pieces, texts = set(map(edit_target, kept)), {edit.after for edit in kept}
    edits = [edit for edit in edits if edit_target(edit) not in pieces and edit.after not in texts]
    typed = [at for at in edits if at.decision or at.rule == lines.HELD_RULE]
    spare = [at for at in edits if at not in typed]
    return [*typed, *await _choose(context, found, typed, spare)]


def correction_notices(count: int) -> Iterator[Notice]:
    if count:
        message = f"This file got {_count(count, 'change')} that you made to an earlier one."
        yield Notice(code="PROFILE_CORRECTIONS", message=f"{message} {_WHERE}")


def answer_notices(count: int) -> Iterator[Notice]:
    if count:
        message = f"Your profile already answered {_count(count, 'question')} of this posting's."
        yield Notice(code="PROFILE_ANSWERS", message=f"{message} {_WHERE}")


async def _choose(
    context: RunContext, found: RunResult, typed: list[Edit], spare: list[Edit]
) -> list[Edit]:
    """Those that the scorer takes as a requirement's best proof, the ones that gain most first."""
    if not spare:
        return []

    async def score(edits: list[Edit]) -> Match:
        named = StepResult(edits=editing.name_edits("trial", edits))
        return await scoring.score(context, with_result(found, named))

    without, with_all = await asyncio.gather(score(typed), score([*typed, *spare]))
    stakes = {proof.requirement_id: proof.points_at_stake for proof in without.matched}
    stakes |= {gap.requirement_id: gap.points_at_stake for gap in without.gaps}
    proved = defaultdict(list)
    for proof in with_all.matched:
        proved[proof.line_id].append(proof.requirement_id)
    proofs = [changed(at, requirement_ids=proved[at.line_id]) for at in spare if proved[at.line_id]]
    proofs.sort(key=lambda edit: -sum(stakes.get(id, 0) for id in edit.requirement_ids))
    chosen, counts = [], Counter[str]()
    for edit in proofs:
        counts[edit.entry_id] += 1
        if counts[edit.entry_id] <= _MOST_IN_AN_ENTRY:
            chosen.append(edit)
    return chosen


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
