"""What a rerun takes from its parent: earlier results, and the user's decisions."""

from collections.abc import Iterable, Mapping

from tailorbird.v1 import run_pb2
from tailorbird.v1.edit_pb2 import (
    DECISION_ACCEPTED,
    DECISION_REJECTED,
    DECISION_RETYPED,
    EDIT_KIND_ADD_ITEM,
    VERDICT_RETRACTED,
    VERDICT_SUPERSEDED,
    Edit,
)
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.run_pb2 import RunResult, Step, StepResult
from tailorbird_common.language.words import fold
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEEDS_CONFIRMATION,
    NOT_ENTRIES,
    edit_target,
    final_text,
    latest_edits,
)
from tailorbird_common.resume.rebase import Rebase
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_orchestrator.profiles import lines, targeting
from tailorbird_orchestrator.runs.outcome import changed, sum_up
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.tailoring.step_context import ResultId, step_named

# The names of results that a review adds, after the run has ended.
DECISIONS, ANSWERS, INSTRUCTION = "decisions", "answers", "instruction"
CORRECTIONS, SETTLEMENTS, DRAFT = "corrections", "settlements", "draft"
# Changes of the resume: the user's, their undoing, and those synced from another run.
# The values are stored, and so cannot change.
RESUME_CHANGES = EDITED, UNDONE, SYNCED = "edited", "undone", "caught_up"
REVIEWS = DECISIONS, ANSWERS, INSTRUCTION, CORRECTIONS, SETTLEMENTS, DRAFT, *RESUME_CHANGES
# The edits that the user decided on, and those that are the user's own work.
_DECIDED, _OWN = "decided", "own"
# The posting as the user corrected it.
_CORRECTED = "corrected"
# The edits of the draft that the user submitted, with the resume that they were checked against.
_SUBMITTED = "submitted"
# Steps run in the order in which the proto lists them. A new one's number may be higher.
_position = Step.values().index

Results = Mapping[str, StepResult]


def results_to_inherit(
    parent: Results, older: Results, from_step: Step.ValueType, redone: set[Step.ValueType]
) -> dict[str, StepResult]:
    """What a rerun from a step inherits, by key. `older` is what the parent inherited."""
    result_ids = {key: ResultId.from_key(key) for key in parent}
    if any(result_id.name in RESUME_CHANGES for result_id in result_ids.values()):
        redone = redone | {run_pb2.STEP_PARSE_RESUME}
    if any(result_id.name in (ANSWERS, DRAFT) for result_id in result_ids.values()):
        # The parent's suggestions were made before these.
        from_step = min(from_step, run_pb2.STEP_GENERATE_SUGGESTIONS, key=_position)
    if redone or any(
        result_id.name in (CORRECTIONS, SETTLEMENTS) for result_id in result_ids.values()
    ):
        from_step = min(from_step, run_pb2.STEP_EVALUATE_MATCH, key=_position)
    inherited = {
        key: parent[key]
        for key, result_id in result_ids.items()
        if result_id.name not in REVIEWS and _comes_before(result_id, from_step, redone)
    }
    found = sum_up(parent.values())
    job = found.job if found.HasField("job") else corrected_job(older)
    if job.corrections:
        for result in (one for one in inherited.values() if one.HasField("job")):
            result.job.CopyFrom(job)
        inherited[_CORRECTED] = StepResult(job=job)
    edits = list(found.edits)
    earlier_own = older.get(_OWN, StepResult()).edits
    # A parent that failed or was cancelled had not yet added these.
    edits += [edit for edit in earlier_own if all(edit.id != other.id for other in edits)]
    own_ids = {edit.id for edit in earlier_own}
    own_ids |= {
        e.id for key in parent if result_ids[key].name == INSTRUCTION for e in parent[key].edits
    }
    own = [e for e in latest_edits(edits) if e.decision == DECISION_RETYPED or e.id in own_ids]
    # These may have had a decision in an earlier run, which has been taken back since.
    undone = (*NEEDS_CONFIRMATION, VERDICT_RETRACTED)
    decided = list(older.get(_DECIDED, StepResult()).edits)
    decided += [edit for edit in edits if edit.decision or edit.verdict in undone]
    if run_pb2.STEP_ANALYZE_JOB in redone:
        # To confirm a line for one posting was not to confirm it for another.
        decided = [edit for edit in decided if edit.rule != lines.HELD_RULE]
    resume = found.resume if found.HasField("resume") else older.get(_OWN, StepResult()).resume
    inherited[_DECIDED] = StepResult(edits=decided)
    # If the parent never applied these edits, keep the posting that they were written for.
    is_unused = earlier_own and {e.id for e in own}.isdisjoint(e.id for e in found.edits)
    origin = older[_OWN].job if is_unused else found.job
    inherited[_OWN] = (
        StepResult(edits=map(_as_own, own), resume=resume, job=origin) if own else StepResult()
    )
    if run_pb2.STEP_ANALYZE_JOB not in redone and (draft := _submitted(parent, older, found)):
        inherited[_SUBMITTED] = draft
    for key in inherited.keys() & parent.keys():
        for edit in inherited[key].edits:
            edit.CopyFrom(with_inherited_decision(inherited, edit))
    return inherited


def has_submitted_draft(inherited: Results) -> bool:
    return _SUBMITTED in inherited


def corrected_job(inherited: Results) -> Job:
    return inherited.get(_CORRECTED, StepResult()).job


def with_inherited_decision(inherited: Results, edit: Edit) -> Edit:
    """A decision carries over where the original and the proposed text are unchanged."""
    for earlier in reversed(inherited.get(_DECIDED, StepResult()).edits):
        if _proposal(earlier) == _proposal(edit):
            is_new_doubt = edit.verdict in NEEDS_CONFIRMATION and edit.verdict != earlier.verdict
            if is_new_doubt and earlier.decision == DECISION_ACCEPTED:
                # To accept what had passed the check was not to confirm it.
                return edit
            return changed(edit, decision=earlier.decision, typed_text=earlier.typed_text)
    return edit


def with_earlier_rejections(earlier: Iterable[Edit], edits: Iterable[Edit]) -> list[Edit]:
    """What the user has rejected does not come back by being submitted again."""
    rejected = [_proposal(edit) for edit in earlier if edit.decision == DECISION_REJECTED]
    return [
        changed(edit, decision=DECISION_REJECTED)
        if not edit.id and _proposal(edit) in rejected
        else edit
        for edit in edits
    ]


def edits_to_keep(inherited: Results, found: RunResult) -> list[Edit]:
    """What the user typed; and what they submitted or asked for, where its lines are as before."""
    originals = {line.id: line.text for line in all_lines(found.resume)}
    edits = []
    for result in (
        inherited[key] for key in (_SUBMITTED, _OWN) if inherited.get(key, StepResult()).edits
    ):
        rebase = Rebase(result.resume if result.HasField("resume") else found.resume, found.resume)
        edits += [
            edit
            for edit in rebase.edits(result.edits)
            if edit.verdict != VERDICT_SUPERSEDED
            if edit.decision == DECISION_RETYPED or not rebase.needs_check(edit)
        ]
    entry_ids = {entry.id for _, entry in all_entries(found.resume)} | set(NOT_ENTRIES)

    def is_as_it_was(edit: Edit) -> bool:
        if edit.entry_id == HEADLINE_ID:
            return edit.before in originals.get(edit.line_id, "")
        is_item = edit.kind == EDIT_KIND_ADD_ITEM
        return is_item or originals.get(edit.line_id, "") == edit.before

    origin = inherited.get(_OWN, StepResult()).job
    kept = (edit for edit in edits if edit.entry_id in entry_ids and is_as_it_was(edit))
    return [_held_if_for_another(edit, origin, found) for edit in kept]


def _held_if_for_another(edit: Edit, origin: Job, found: RunResult) -> Edit:
    """A line that names the parent's employer needs confirming when the employer changes."""
    text, is_other = final_text(edit), fold(origin.company) != fold(found.job.company)
    if edit.decision == DECISION_REJECTED or not (
        is_other and targeting.names_employer(text, origin.company, found.resume)
    ):
        return edit
    held = changed(edit, after=text, findings=[], evidence=[text])
    lines.hold(held, targeting.typed_for(origin), found.resume)
    return held


def _submitted(parent: Results, older: Results, found: RunResult) -> StepResult | None:
    earlier = older.get(_SUBMITTED)
    if earlier and not {edit.id for edit in earlier.edits} & {edit.id for edit in found.edits}:
        # The parent failed or was cancelled before it came to them.
        return earlier
    results = [one for key, one in parent.items() if ResultId.from_key(key).name == DRAFT]
    ids = {edit.id for one in filter(None, [earlier, *results]) for edit in one.edits}
    edits = [
        changed(edit, id=digest(_SUBMITTED, edit.id)[: len(edit.id)])
        for edit in found.edits
        if edit.id in ids and edit.maker == MAKER_MODEL
        if edit.verdict not in (VERDICT_SUPERSEDED, VERDICT_RETRACTED)
    ]
    return StepResult(edits=edits, resume=found.resume) if edits else None


def _comes_before(
    result_id: ResultId, from_step: Step.ValueType, redone: set[Step.ValueType]
) -> bool:
    step = step_named(result_id.name)
    if step in (run_pb2.STEP_PARSE_RESUME, run_pb2.STEP_ANALYZE_JOB):
        # Neither needs the other.
        return step != from_step and step not in redone
    follows_a_rewrite = result_id.round > (0 if step == run_pb2.STEP_EVALUATE_MATCH else 1)
    if follows_a_rewrite:
        step = max(step, run_pb2.STEP_REWRITE_SECTIONS, key=_position)
    return _position(step) < _position(from_step)


def _as_own(edit: Edit) -> Edit:
    """Under an id that no step of the rerun gives out."""
    return changed(edit, id=digest(_OWN, *edit_target(edit))[: len(edit.id)])


def _proposal(edit: Edit) -> object:
    return edit_target(edit), edit.before, edit.after, list(edit.order), list(edit.merged_line_ids)
