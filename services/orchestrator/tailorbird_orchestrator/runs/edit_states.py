"""What clients need to show a run's edits. It is worked out on each read, and never stored."""

from collections.abc import Sequence

from tailorbird.v1.edit_pb2 import Edit, EditTarget, Verdict
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_common.language.diff import word_diff
from tailorbird_common.resume.edits import (
    apply_edits,
    awaiting_confirmation,
    edit_target,
    final_text,
    latest_edits,
    unconfirmed_edits,
)
from tailorbird_common.resume.walk import all_lines

_OUTDATED = (Verdict.VERDICT_RETRACTED, Verdict.VERDICT_SUPERSEDED)


def add_edit_states(result: RunResult) -> None:
    if not result.HasField("resume"):
        return
    result.tailored.CopyFrom(apply_edits(result.resume, result.edits))
    result.pieces.extend(_pieces(result.edits))
    result.awaiting_edit_ids.extend(edit.id for edit in awaiting_confirmation(result.edits))
    for edit in result.edits:
        if text := final_text(edit):
            result.diffs_by_edit[edit.id].CopyFrom(word_diff(edit.before, text))
    originals = {line.id: line.text for line in all_lines(result.resume)}
    for line in all_lines(result.tailored):
        if originals.get(line.id, line.text) != line.text:
            result.diffs_by_line[line.id].CopyFrom(word_diff(originals[line.id], line.text))


def _pieces(edits: Sequence[Edit]) -> list[EditTarget]:
    standing = {edit.id for edit in latest_edits(edits)}
    proposed = {edit.id for edit in unconfirmed_edits(edits)}
    pieces: dict[str, EditTarget] = {}
    for edit in edits:
        if edit.verdict in _OUTDATED and edit.id not in standing:
            continue
        key = ":".join(edit_target(edit))
        piece = pieces.setdefault(key, EditTarget(key=key))
        if edit.id in standing:
            piece.standing_edit_id = edit.id
        elif edit.id in proposed:
            piece.proposed_edit_id = edit.id
        else:
            piece.other_edit_ids.insert(0, edit.id)
    return list(pieces.values())
