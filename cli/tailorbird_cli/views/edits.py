"""A run's edits: those that are applied, those that wait for the user, and those refused."""

from collections.abc import Iterable
from itertools import groupby

from rich.text import Text

from tailorbird.v1 import edit_pb2
from tailorbird.v1.edit_pb2 import Edit, WordDiff
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import Run, RunResult
from tailorbird_cli.views.diff import diff_text, marked
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.screen import (
    Part,
    counted,
    heading,
    in_colour,
    say,
    say_item,
    show_notice,
)
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEEDS_CONFIRMATION,
    SECTIONS_ID,
    edit_target,
    final_text,
)
from tailorbird_common.resume.walk import all_entries, all_lines, entry_label

_UNCONFIRMED_HEADINGS = {
    edit_pb2.VERDICT_DOUBTFUL: "In doubt, and left out unless you confirm it",
    edit_pb2.VERDICT_WITHDRAWN: "Would cost you a proof, and not applied unless you accept it",
    edit_pb2.VERDICT_OFFERED: "Offered, and left out unless you add it",
}
_DOCX_CHOICE = "To choose: runs decide with --retype or --reject, or runs export --theme modern."


def show_edits(run: Run) -> None:
    result, decide = run.result, f"tailorbird runs decide {run.id}"
    standing = _in_order(result, standing_edits(result))
    left_out = [edit for edit in standing if edit.kind == edit_pb2.EDIT_KIND_LEAVE_OUT]
    changes = [edit for edit in standing if edit not in left_out]
    if changes:
        by_model = sum(map(_is_by_model, changes))
        heading(counted(len(changes), "edit"), f", {by_model} by the model" * bool(by_model))
    elif not left_out:
        heading("No edit was made.")
    _show_by_entry(result, changes)
    if left_out:
        heading("Lines left out")
        for edit in left_out:
            say_item("  • ", edit.before, _notes(edit))
            _show_docx_notices(result, edit)
        say(f"To put one back: {decide} --reject ID", style="dim")
    unconfirmed = _in_order(result, proposed_edits(result))
    for verdict, title in _UNCONFIRMED_HEADINGS.items():
        if edits := [edit for edit in unconfirmed if edit.verdict == verdict]:
            heading(title)
            _show_by_entry(result, edits)
            say(f"To decide: {decide} --accept ID, --reject ID or --retype ID=TEXT", style="dim")
    if refused := refused_edits(result):
        heading("Refused by the fact check, and left out")
        for edit in refused:
            say(_marked(edit), (f"  ({edit.id})", "dim"), indent=4)
            show_findings(edit)
        say(f"If one is true, type it yourself: {decide} --retype ID=TEXT", style="dim")


def show_counts(run: Run) -> None:
    live = edits_by_id(run.result, run.result.applied_edit_ids)
    left_out = sum(edit.kind == edit_pb2.EDIT_KIND_LEAVE_OUT for edit in live)
    heading(
        f"{counted(len(live) - left_out, 'edit')} applied, {counted(left_out, 'line')} left out, "
        f"{len(run.result.awaiting_edit_ids)} waiting for you, "
        f"{len(refused_edits(run.result))} refused."
    )
    say(f"To go through them: tailorbird runs review {run.id}", style="dim")


def edits_by_id(result: RunResult, ids: Iterable[str]) -> list[Edit]:
    edits = {edit.id: edit for edit in result.edits}
    return [edits[id] for id in ids if id]


def standing_edits(result: RunResult) -> list[Edit]:
    return edits_by_id(result, (piece.standing_edit_id for piece in result.pieces))


def proposed_edits(result: RunResult) -> list[Edit]:
    return edits_by_id(result, (piece.proposed_edit_id for piece in result.pieces))


def edits_to_decide(result: RunResult) -> list[Edit]:
    """Those that wait come first, as the others need no decision."""
    groups = proposed_edits(result), standing_edits(result)
    return [edit for group in groups for edit in _in_order(result, group)]


def refused_edits(result: RunResult) -> list[Edit]:
    """Each text once, and none for a line that the user has since typed."""
    refused: dict[str, Edit] = {}
    for edit in result.edits:
        if edit.verdict == edit_pb2.VERDICT_REFUSED:
            refused[edit.after] = edit
        elif edit.typed_text:
            refused = {
                k: one for k, one in refused.items() if edit_target(one) != edit_target(edit)
            }
    return list(refused.values())


def entry_labels(resume: Resume) -> dict[str, str]:
    return {entry.id: entry_label(section, entry) for section, entry in all_entries(resume)}


def merged_lines(result: RunResult, edit: Edit) -> list[str]:
    return [line.text for line in all_lines(result.resume) if line.id in edit.merged_line_ids]


def show_edit(
    result: RunResult, edit: Edit, *, with_entry: bool = False, with_reason: bool = True
) -> None:
    if with_entry:
        _show_entry(result, edit.entry_id)
    change, old_lines = _change(result, edit)
    say_item("    • ", change, _notes(edit, with_maker=with_entry))
    for place, text in enumerate(old_lines):
        label = "Takes in: " if place or not edit.before else "Yours: "
        say(label, text, indent=8, style="dim")
    if with_reason and edit.reason:
        say(edit.reason, indent=8, style="dim")
    if edit.clearing_quotes:
        quotes = ", ".join(f"“{quote}”" for quote in edit.clearing_quotes)
        say(f"A reviewing model cleared a doubt by quoting {quotes}", indent=8, style="dim")
    show_findings(edit)
    _show_docx_notices(result, edit)


def show_findings(edit: Edit) -> None:
    for finding in edit.findings:
        say(f"! {finding.message}", indent=8, style="yellow")


def _show_by_entry(result: RunResult, edits: list[Edit]) -> None:
    """A reason that several edits share is given once."""
    reasons: set[str] = set()
    for entry_id, of_entry in groupby(edits, lambda edit: edit.entry_id):
        _show_entry(result, entry_id)
        for edit in of_entry:
            show_edit(result, edit, with_reason=edit.reason not in reasons)
            reasons.add(edit.reason)


def _show_entry(result: RunResult, entry_id: str) -> None:
    label = _tailored_labels(result).get(entry_id, "New section")
    is_entry = entry_id not in (HEADLINE_ID, SECTIONS_ID)
    say((label, "bold cyan"), (f"  ({entry_id})" * is_entry, "dim"), indent=2)


def _show_docx_notices(result: RunResult, edit: Edit) -> None:
    for notice in result.advice.docx_notices:
        if notice.target_id == edit.id:
            show_notice(notice, indent=8)
            say(_DOCX_CHOICE, indent=10, style="dim")


def _tailored_labels(result: RunResult) -> dict[str, str]:
    """In the tailored resume's order, and then the entries that its edits have emptied."""
    labels = {HEADLINE_ID: "Headline", SECTIONS_ID: "Sections"}
    for resume in (result.tailored, result.resume):
        labels |= entry_labels(resume)
    return labels


def _in_order(result: RunResult, edits: Iterable[Edit]) -> list[Edit]:
    entry_ids = list(_tailored_labels(result))
    line_places = {line.id: place for place, line in enumerate(all_lines(result.resume))}
    return sorted(
        edits,
        key=lambda edit: (
            entry_ids.index(edit.entry_id) if edit.entry_id in entry_ids else -1,
            line_places.get(edit.line_id, len(line_places)),
        ),
    )


def _change(result: RunResult, edit: Edit) -> tuple[Text, list[str]]:
    """The change, and the resume's lines that are to be shown under it."""
    diff = result.diffs_by_edit.get(edit.id, WordDiff())
    inline = diff_text(diff, in_colour=in_colour())
    match edit.kind:
        case edit_pb2.EDIT_KIND_REORDER:
            return _new_order(result, edit), []
        case edit_pb2.EDIT_KIND_ADD_ITEM:
            label = "In the list: " if edit.before else "Added to the list: "
            return Text.assemble(label, inline), []
        case edit_pb2.EDIT_KIND_LEAVE_OUT:
            return Text(f"Leave out: {edit.before}"), []
    text, merged = final_text(edit), merged_lines(result, edit)
    old_lines = [edit.before] * bool(edit.before) + merged
    if edit.verdict == edit_pb2.VERDICT_DOUBTFUL:
        return _marked(edit), old_lines
    if merged or (edit.before and diff.is_rewrite):
        return Text(text, "green"), old_lines
    return inline, []


def _new_order(result: RunResult, edit: Edit) -> Text:
    if edit.entry_id == SECTIONS_ID:
        titles = {
            section.id: section.title.text or enum_word(section, "kind")
            for resume in (result.resume, result.tailored)
            for section in resume.sections
        }
        order = ", ".join(titles[one] for one in edit.order if one in titles)
        return Text.assemble("Sections put in the order ", (order, "bold green"))
    old = [line.id for line in all_lines(result.resume) if line.id in edit.order]
    order = ", ".join(str(old.index(line_id) + 1) for line_id in edit.order if line_id in old)
    return Text.assemble("Lines put in the order ", (order, "bold green"))


def _marked(edit: Edit) -> Text:
    return marked(edit.after, [finding.span for finding in edit.findings])


def _is_by_model(edit: Edit) -> bool:
    return edit.maker == MAKER_MODEL and not edit.typed_text


def _notes(edit: Edit, *, with_maker: bool = False) -> Part:
    notes = [edit.id]
    if with_maker and _is_by_model(edit):
        notes.append("by the model")
    if edit.decision:
        notes.append(_decision_word(edit))
    return f"  ({', '.join(notes)})", "dim"


def _decision_word(edit: Edit) -> str:
    is_rejected = edit.decision == edit_pb2.DECISION_REJECTED
    if edit.verdict in NEEDS_CONFIRMATION:
        return "dismissed" if is_rejected else "confirmed"
    if is_rejected and edit.kind == edit_pb2.EDIT_KIND_LEAVE_OUT:
        return "put back"
    return enum_word(edit, "decision")
