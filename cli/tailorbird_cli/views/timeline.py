"""A run as it happens: finished steps scroll up, and those under way stay below them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from tailorbird.v1 import edit_pb2, run_pb2
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.match_pb2 import Match
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.run_pb2 import StepResult
from tailorbird_cli.views.edits import entry_labels
from tailorbird_cli.views.screen import console, counted, say, say_item, show_notice
from tailorbird_common.requirements import is_duty, rows_of
from tailorbird_common.resume.walk import all_entries

_TITLES = {
    run_pb2.STEP_PARSE_RESUME: "Read the resume",
    run_pb2.STEP_ANALYZE_JOB: "Read the posting",
    run_pb2.STEP_EVALUATE_MATCH: "Score",
    run_pb2.STEP_DEEP_GAP_ANALYZE: "Study the gaps",
    run_pb2.STEP_GENERATE_SUGGESTIONS: "Suggest",
    run_pb2.STEP_REWRITE_SECTIONS: "Rewrite",
    run_pb2.STEP_COMPOSE_FINAL: "Finish",
}
_TITLE_WIDTH = 18
_HELD_BACK = {
    edit_pb2.VERDICT_DOUBTFUL: "in doubt",
    edit_pb2.VERDICT_OFFERED: "offered",
    edit_pb2.VERDICT_REFUSED: "refused",
}


@dataclass
class _RunningStep:
    spinner: Spinner
    title: str
    next_steps: str


def show_timeline(events: Iterable[Event]) -> None:
    timeline = _Timeline()
    if not console.is_terminal:
        for event in events:
            timeline.take(event)
        return
    with Live(console=console, transient=True, refresh_per_second=15) as live:
        for event in events:
            timeline.take(event)
            live.update(timeline.running_steps())


class _Timeline:
    def __init__(self) -> None:
        self._steps: dict[tuple[int, int, str], _RunningStep] = {}
        self._labels: dict[str, str] = {}
        self._warnings: set[str] = set()

    def take(self, event: Event) -> None:
        place = (event.step, event.round, event.entry_id)
        match event.WhichOneof("kind"):
            case "run_created":
                say(f"Run {event.run_id}", style="dim")
                _show_place(event.run_created.queue_place)
            case "queue_place":
                _show_place(event.queue_place)
            case "step_started":
                next_steps = " or ".join(_TITLES[step].lower() for step in event.step_started.next)
                self._steps[place] = _RunningStep(Spinner("dots"), _TITLES[event.step], next_steps)
                self._show_activity(place, self._labels.get(event.entry_id, ""))
            case "note":
                self._show_activity(place, event.note)
            case "draft":
                self._show_activity(place, f"draft: {event.draft.text}")
            case "provisional_match":
                self._show_activity(
                    place, f"{_score(event.provisional_match)} until the model has judged"
                )
            case "notice" if event.notice.message not in self._warnings:
                self._warnings.add(event.notice.message)
                show_notice(event.notice)
            case "step_finished":
                self._steps.pop(place, None)
                self._show_finished(event)

    def running_steps(self) -> RenderableType:
        steps = list(self._steps.values())
        coming = [
            Text(f"  next: {step.next_steps}", "dim") for step in steps[-1:] if step.next_steps
        ]
        return Group(*(step.spinner for step in steps), *coming)

    def _show_activity(self, place: tuple[int, int, str], activity: str) -> None:
        if step := self._steps.get(place):
            step.spinner.update(
                text=Text.assemble(step.title.ljust(_TITLE_WIDTH), (activity, "dim"))
            )

    def _show_finished(self, event: Event) -> None:
        finished, result = event.step_finished, event.step_finished.result
        if result.HasField("resume"):
            self._labels = entry_labels(result.resume)
        found = _describe(event.step, result)
        if event.entry_id:
            found = f"{self._labels.get(event.entry_id, 'New section')}: {found}"
        cost = [
            "kept" if finished.inherited else f"{finished.duration.ToMilliseconds() / 1000:.2f} s"
        ]
        if result.usage.calls:
            cost.append(counted(result.usage.input_tokens + result.usage.output_tokens, "token"))
        title = _TITLES[event.step] + (
            " again" if event.round > 1 and not result.HasField("match") else ""
        )
        mark = "✓ " if console.is_terminal else ""
        say_item(
            Text.assemble((mark, "green"), title.ljust(_TITLE_WIDTH)),
            found,
            (f"  ({', '.join(cost)})", "dim"),
        )


def _show_place(place: int) -> None:
    if place:
        say(f"Queued in place {place}, until your earlier runs end.", style="dim")


def _describe(step: run_pb2.Step.ValueType, result: StepResult) -> str:
    match step:
        case run_pb2.STEP_PARSE_RESUME:
            entries = sum(bool(entry.heading) for _, entry in all_entries(result.resume))
            sections = counted(len(result.resume.sections), "section")
            return _listed(result.resume.person.name, sections, counted(entries, "entry"))
        case run_pb2.STEP_ANALYZE_JOB:
            rows = rows_of(result.job.requirements)
            duties = sum(map(is_duty, rows))
            asked = counted(len(rows) - duties, "requirement")
            return _listed(result.job.title, asked, counted(duties, "duty") if duties else "")
        case run_pb2.STEP_DEEP_GAP_ANALYZE:
            return result.gap_analysis.verdict
        case run_pb2.STEP_GENERATE_SUGGESTIONS:
            suggestions = counted(len(result.advice.suggestions), "suggestion")
            return _listed(suggestions, counted(len(result.advice.questions), "question"))
        case run_pb2.STEP_REWRITE_SECTIONS:
            verdicts = Counter(edit.verdict for edit in result.edits)
            held = (f"{verdicts[one]} {word}" for one, word in _HELD_BACK.items() if verdicts[one])
            return _listed(counted(verdicts[edit_pb2.VERDICT_SUPPORTED], "edit"), *held)
        case _:
            judged = "judged by the model" if result.match.maker == MAKER_MODEL else ""
            unsure = sum(gap.perhaps for gap in result.match.gaps)
            met, missing = len(result.match.matched), len(result.match.gaps) - unsure
            tally = f"{met} met, {unsure} perhaps, {missing} not found"
            return _listed(_score(result.match), tally, judged)


def _score(match: Match) -> str:
    return f"{match.score:.1f}" if match.HasField("score") else "cannot be assessed"


def _listed(*parts: str) -> str:
    return ", ".join(filter(None, parts))
