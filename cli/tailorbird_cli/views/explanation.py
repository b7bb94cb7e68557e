"""Why one edit was made, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tailorbird import Reason, TailorbirdError
from tailorbird.v1 import edit_pb2
from tailorbird.v1.account_pb2 import Trace, TracedStep
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.job_pb2 import Requirement
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.run_pb2 import Run
from tailorbird_cli.views.edits import merged_lines, show_edit, show_findings
from tailorbird_cli.views.json_lines import print_row, to_row
from tailorbird_cli.views.screen import heading, say
from tailorbird_cli.views.trace import show_step
from tailorbird_common.resume.edits import edit_target


@dataclass(frozen=True)
class Explanation:
    run: Run
    edit: Edit
    requirements: Sequence[Requirement]
    # Other tries at the same line.
    refused: Sequence[Edit]
    # None for an edit that was made in review.
    step: TracedStep | None

    @property
    def is_applied(self) -> bool:
        return self.edit.id in self.run.result.applied_edit_ids


def explain_edit(run: Run, trace: Trace, edit_id: str) -> Explanation:
    result = run.result
    edit = next((edit for edit in result.edits if edit.id == edit_id), None)
    if edit is None:
        message = f"Run {run.id} has no edit {edit_id[:80]!r}; `runs show` gives their ids."
        raise TailorbirdError(Reason.NOT_FOUND, message)
    attempts = [
        one for one in result.edits if edit_target(one) == edit_target(edit) and one != edit
    ]
    return Explanation(
        run,
        edit,
        [one for one in result.job.requirements if one.id in edit.requirement_ids],
        [one for one in attempts if one.verdict == edit_pb2.VERDICT_REFUSED],
        next((step for step in trace.steps if edit.id in step.edit_ids), None),
    )


def print_explanation(explained: Explanation) -> None:
    print_row(
        {
            "runId": explained.run.id,
            "edit": to_row(explained.edit),
            "applied": explained.is_applied,
            "requirements": [to_row(one) for one in explained.requirements],
            "refusedAttempts": [to_row(one) for one in explained.refused],
            "traceId": explained.run.trace_id,
            "step": to_row(explained.step) if explained.step else None,
        }
    )


def show_explanation(explained: Explanation) -> None:
    edit = explained.edit
    show_edit(explained.run.result, edit, with_entry=True)
    _section("Outcome", [_outcome(explained)])
    wanted = [f"{one.name}: “{one.sentence or one.quote}”" for one in explained.requirements]
    _section("Requirement", wanted or ["None in particular: it is for the resume as a whole."])
    evidence = [f"The line itself: “{edit.before}”"] * bool(edit.before)
    sources = dict.fromkeys([*merged_lines(explained.run.result, edit), *edit.evidence])
    evidence += [f"“{text}”" for text in sources]
    _section("Evidence", evidence or ["None is needed: it adds no words."])
    _section("Made by", [_maker(edit)])
    _section("Refused attempts", ["None."] * (not explained.refused))
    for attempt in explained.refused:
        say(attempt.after, (f"  ({attempt.id})", "dim"), indent=2)
        show_findings(attempt)
    _section("Span", [_span(explained)])
    if explained.step:
        show_step(explained.step)


def _section(title: str, lines: Sequence[str]) -> None:
    heading(title)
    for line in lines:
        say(line, indent=2)


def _outcome(explained: Explanation) -> str:
    if explained.is_applied:
        return "It is in the tailored resume."
    if explained.edit.verdict == edit_pb2.VERDICT_REFUSED:
        return "The fact check refused it."
    if explained.edit.verdict == edit_pb2.VERDICT_SUPERSEDED:
        return "A later draft took its place."
    if explained.edit.verdict == edit_pb2.VERDICT_RETRACTED:
        return "The answer that it was made of has changed."
    if explained.edit.id in explained.run.result.awaiting_edit_ids:
        return "It is not applied until you accept it."
    if explained.edit.decision == edit_pb2.DECISION_REJECTED:
        return "You rejected it."
    return "A later edit took its place."


def _maker(edit: Edit) -> str:
    if edit.typed_text:
        return f"You, in place of what {edit.rule} proposed."
    steps = ", then ".join(edit.rule.split("+"))
    return (
        f"The model, by the prompt {steps}." if edit.maker == MAKER_MODEL else f"The rule {steps}."
    )


def _span(explained: Explanation) -> str:
    if explained.step and not explained.step.inherited:
        return f"{explained.edit.span_id}, in trace {explained.run.trace_id}"
    trace = (
        f"run {explained.run.parent_run_id}" if explained.step else "the review call that made it"
    )
    return f"{explained.edit.span_id}, in the trace of {trace}"
