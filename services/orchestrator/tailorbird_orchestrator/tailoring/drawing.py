"""Drawing on the candidate's profile: what they always say, and what bears on this posting."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.match_pb2 import Match
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird_common.resume.edits import piece_of, users_own_edits
from tailorbird_orchestrator.profiles import lines
from tailorbird_orchestrator.profiles.positions import find_entries
from tailorbird_orchestrator.runs.outcome import changed, with_result
from tailorbird_orchestrator.tailoring import editing, scoring
from tailorbird_orchestrator.tailoring.inheritance import edits_to_keep
from tailorbird_orchestrator.tailoring.journal import Journal

_MOST_IN_AN_ENTRY = 3
_WHERE = "You can see and delete all that your profile holds."


async def draw_edits(journal: Journal, result_key: str) -> StepResult:
    """The edits that the profile makes, with the score that follows and what to tell the user."""
    found = journal.found
    candidate = (await journal.profile(found.resume)).candidate
    if not candidate.facts:
        return StepResult()
    edits = await asyncio.to_thread(lines.edits_of, candidate, found.resume, found.job)
    # A rerun has these from its parent.
    edits = await _worth_adding(journal, found, edits, edits_to_keep(journal.inherited, found))
    result = StepResult(edits=editing.adopt(journal, f"{result_key}/profile", edits))
    if result.edits:
        result.match.CopyFrom(await scoring.score(journal, with_result(found, result)))
        message = f"{_count(len(result.edits), 'line')} of your own came from your profile."
        result.notices.add(code="PROFILE_LINES", message=f"{message} Each is an edit to review.")
    return result


async def draw_for_change(journal: Journal, result: StepResult, result_key: str) -> None:
    """Add to a change of the resume the lines of each job of the profile that it has brought in."""
    candidate = (await journal.profile(journal.found.resume)).candidate
    if not candidate.facts:
        return
    had = find_entries(candidate, journal.found.resume)
    new = {at.id for id, at in find_entries(candidate, result.resume).items() if id not in had}
    if new:
        found = with_result(journal.found, result)
        edits = await asyncio.to_thread(lines.edits_of, candidate, result.resume, found.job)
        edits = [edit for edit in edits if edit.entry_id in new]
        edits = await _worth_adding(journal, found, edits, users_own_edits(found.edits))
        result.edits.extend(editing.name_edits(f"{result_key}/profile", edits))


async def _worth_adding(
    journal: Journal, found: RunResult, edits: list[Edit], kept: list[Edit]
) -> list[Edit]:
    pieces, texts = set(map(piece_of, kept)), {edit.after for edit in kept}
    edits = [edit for edit in edits if piece_of(edit) not in pieces and edit.after not in texts]
    typed = [at for at in edits if at.decision or at.rule == lines.HELD_RULE]
    spare = [at for at in edits if at not in typed]
    return [*typed, *await _choose(journal, found, typed, spare)]


def tell_of_corrections(count: int) -> Iterator[Notice]:
    if count:
        message = f"This file got {_count(count, 'change')} that you made to an earlier one."
        yield Notice(code="PROFILE_CORRECTIONS", message=f"{message} {_WHERE}")


def tell_of_answers(count: int) -> Iterator[Notice]:
    if count:
        message = f"Your profile already answered {_count(count, 'question')} of this posting's."
        yield Notice(code="PROFILE_ANSWERS", message=f"{message} {_WHERE}")


async def _choose(
    journal: Journal, found: RunResult, typed: list[Edit], spare: list[Edit]
) -> list[Edit]:
    """Those that the scorer takes as a requirement's best proof, the ones that gain most first."""
    if not spare:
        return []

    async def score(edits: list[Edit]) -> Match:
        named = StepResult(edits=editing.name_edits("trial", edits))
        return await scoring.score(journal, with_result(found, named))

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
