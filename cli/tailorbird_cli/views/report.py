"""What came of a run: the scores, each edit with its reason, and what is still missing."""

from datetime import UTC
from itertools import groupby

from rich.text import Text

from tailorbird.v1 import edit_pb2
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.progress_pb2 import MAKER_MODEL, Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import Run, RunResult
from tailorbird_cli.views.diff import word_diff
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.scores import show_gaps, show_scores
from tailorbird_cli.views.screen import console, counted, heading, say
from tailorbird_common.resume.edits import apply_edits, final_text, latest_edits
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines, entry_label

_QUESTIONS_SHOWN = 5


def show_headline(run: Run) -> None:
    created = run.create_time.ToDatetime(UTC).astimezone().strftime("%Y-%m-%d %H:%M")
    scores = f"{run.score_before:.0f} → {run.score_after:.0f}  " * run.HasField("score_before")
    job = " at ".join(filter(None, (run.job_title, run.company))) or run.job.name
    what = f"{run.candidate or run.resume.name}: {job}"
    say((run.id, "cyan"), (f"  {created}  ", "dim"), f"{enum_word(run, 'state'):9}  {scores}{what}")


def show_notice(notice: Notice, indent: int = 0) -> None:
    say(f"! {notice.message}", indent=indent, style="yellow")


def show_result(run: Run) -> None:
    result = run.result
    show_scores({"Before": result.before, "After": result.after})
    if result.gap_analysis.poor_fit:
        say(result.gap_analysis.verdict, style="yellow")
    _show_edits(result)
    _show_refused(result)
    show_gaps("Still missing", result.after.gaps, result.gap_analysis)
    if questions := result.advice.questions[:_QUESTIONS_SHOWN]:
        heading("Only you can answer these")
        for question in questions:
            say(question.text, (f"  {question.id}", "dim"), indent=2)
        say(f"To answer, and to decide on each edit: tailorbird runs review {run.id}", style="dim")


def current_edits(result: RunResult) -> list[Edit]:
    """Those that the user can decide on, in the resume's order."""
    entry_ids = list(_tailored_labels(result))
    line_places = {line.id: place for place, line in enumerate(all_lines(result.resume))}
    return sorted(
        latest_edits(result.edits),
        key=lambda edit: (
            entry_ids.index(edit.entry_id) if edit.entry_id in entry_ids else -1,
            line_places.get(edit.line_id, len(line_places)),
        ),
    )


def show_edit(result: RunResult, edit: Edit, *, with_entry: bool = False) -> None:
    if with_entry:
        _show_entry(result, edit.entry_id)
    say(_change(result, edit), indent=4)
    notes = ["by the model"] if edit.maker == MAKER_MODEL and not edit.typed_text else []
    notes += [enum_word(edit, "decision")] if edit.decision else []
    say(f"{edit.reason}  ({', '.join([edit.id, *notes])})", indent=6, style="dim")
    show_findings(edit)


def show_findings(edit: Edit) -> None:
    for finding in edit.findings:
        say(f"! {finding.message}", indent=6, style="yellow")


def entry_labels(resume: Resume) -> dict[str, str]:
    return {entry.id: entry_label(section, entry) for section, entry in all_entries(resume)}


def experience_entries(result: RunResult) -> dict[str, str]:
    entries = all_entries(result.resume)
    return {e.id: entry_label(section, e) for section, e in entries if section.kind in EXPERIENCE}


def _show_edits(result: RunResult) -> None:
    edits = current_edits(result)
    heading(counted(len(edits), "edit") if edits else "No edit was made.")
    for entry_id, of_entry in groupby(edits, lambda edit: edit.entry_id):
        _show_entry(result, entry_id)
        for edit in of_entry:
            show_edit(result, edit)


def _show_refused(result: RunResult) -> None:
    refused = {e.after: e for e in result.edits if e.verdict == edit_pb2.VERDICT_REFUSED}
    if refused:
        heading("Refused by the fact check, and left out")
    for edit in refused.values():
        say(edit.after, (f"  ({edit.id})", "dim"), indent=4)
        show_findings(edit)


def _show_entry(result: RunResult, entry_id: str) -> None:
    label = _tailored_labels(result).get(entry_id, "New section")
    say((label, "bold cyan"), (f"  ({entry_id})", "dim"), indent=2)


def _tailored_labels(result: RunResult) -> dict[str, str]:
    return entry_labels(apply_edits(result.resume, result.edits))


def _change(result: RunResult, edit: Edit) -> Text:
    if edit.kind == edit_pb2.EDIT_KIND_REORDER:
        old = [line.id for line in all_lines(result.resume) if line.id in edit.order]
        order = ", ".join(str(old.index(line_id) + 1) for line_id in edit.order if line_id in old)
        return Text.assemble("Lines put in the order ", (order, "bold green"))
    in_colour = console.is_terminal and not console.no_color
    return word_diff(edit.before, final_text(edit), in_colour=in_colour)
