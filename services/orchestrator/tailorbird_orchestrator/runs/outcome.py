"""A run's result is the sum of its steps' results, in the order in which they came."""

from collections.abc import Container, Iterable

from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.match_pb2 import Match
from tailorbird.v1.progress_pb2 import Notice, Usage
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird_common.resume.edits import applied_edits

_REPLACED_FIELDS = ("resume", "job", "judgements", "gap_analysis", "advice")


def sum_up(results: Iterable[StepResult]) -> RunResult:
    found = RunResult()
    for result in results:
        absorb(found, result)
    return found


def with_result(found: RunResult, result: StepResult) -> RunResult:
    """What would have been found, were this result added."""
    trial = RunResult()
    trial.CopyFrom(found)
    absorb(trial, result)
    return trial


def absorb(found: RunResult, result: StepResult) -> None:
    _drop_notices(found, result.outdated_notices)
    if result.HasField("before"):
        _replace_original_score(found, result.before)
    if result.HasField("resume"):
        _drop_notices(
            found, [one for one in found.resume.notices if one not in result.resume.notices]
        )
    for field, value in result.ListFields():
        if field.name in _REPLACED_FIELDS:
            getattr(found, field.name).CopyFrom(value)
    if result.HasField("match"):
        # A warning of a gap goes once the gap is closed.
        earlier = (*found.before.notices, *found.after.notices)
        _drop_notices(found, [one for one in earlier if one not in result.match.notices])
        found.after.CopyFrom(result.match)
        if not found.HasField("before"):
            found.before.CopyFrom(result.match)
    found.MergeFrom(RunResult(judgements_by_edit=result.judgements_by_edit))
    for notice in (*result.notices, *result.match.notices):
        if notice not in found.notices:
            found.notices.append(notice)
    add_usage(found.usage, result.usage)
    edits = updated_edits(found.edits, result.edits)
    found.edits.clear()
    found.edits.extend(edits)
    found.applied_edit_ids[:] = [edit.id for edit in applied_edits(edits)]


def _replace_original_score(found: RunResult, before: Match) -> None:
    """What was said of the earlier score goes with it."""
    _drop_notices(found, found.before.notices)
    found.notices.extend(before.notices)
    found.ClearField("gap_analysis")
    found.before.CopyFrom(before)


def _drop_notices(found: RunResult, outdated: Container[Notice]) -> None:
    notices = [notice for notice in found.notices if notice not in outdated]
    found.notices.clear()
    found.notices.extend(notices)


def updated_edits(edits: Iterable[Edit], changes: Iterable[Edit]) -> list[Edit]:
    """An edit that has changed keeps its place, so it supersedes no more than it did."""
    return list({edit.id: edit for edit in (*edits, *changes)}.values())


def changed(edit: Edit, **fields: object) -> Edit:
    kept = {field.name: value for field, value in edit.ListFields()}
    return Edit(**{**kept, **fields})


def add_usage(total: Usage, more: Usage) -> None:
    for field, count in more.ListFields():
        if field.name != "model":
            setattr(total, field.name, getattr(total, field.name) + count)
