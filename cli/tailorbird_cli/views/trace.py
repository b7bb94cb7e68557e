"""Where a run's time went: a bar for each step, and for each of its calls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from tailorbird.v1.account_pb2 import Trace, TracedStep
from tailorbird.v1.progress_pb2 import Call
from tailorbird_cli.views.screen import console, counted, heading, say

_BAR_CELLS = 32
_LEAST_BAR_CELLS = 10
_LABEL_CELLS = 36


class _Row(NamedTuple):
    label: str
    start: Timestamp
    end: Timestamp
    style: str
    note: str = ""

    @property
    def seconds(self) -> float:
        return max(0, _between(self.start, self.end))


def show_trace(trace: Trace) -> None:
    first_start = trace.steps[0].start_time if trace.steps else trace.end_time
    queue = _Row("queue and start", trace.start_time, first_start, "dim")
    took = _duration(_between(trace.start_time, trace.end_time))
    heading(f"Where {took} went", (f"  (trace {trace.trace_id})", "not bold dim"))
    rows = [queue, *(row for step in trace.steps for row in _rows(step))]
    _draw(rows, trace.start_time, trace.end_time)


def show_step(step: TracedStep) -> None:
    _draw(list(_rows(step)), step.start_time, step.end_time)


def _rows(step: TracedStep) -> Iterator[_Row]:
    label = " ".join(filter(None, (step.name, step.entry_id, "again" * (step.round > 1))))
    tokens = step.usage.input_tokens + step.usage.output_tokens
    note = counted(tokens, "token") if tokens else "inherited" * step.inherited
    style, note = ("cyan", note) if step.finished else ("yellow", "not finished")
    yield _Row(label, step.start_time, step.end_time, style, note)
    for call in step.calls:
        style = "red" if call.error else "magenta" if call.prompt else "blue"
        yield _Row(_call_label(call), call.start_time, call.end_time, style, call.error)


def _call_label(call: Call) -> str:
    if call.prompt:
        return f"    {call.prompt}: {call.name.removeprefix('chat ')}"
    service, _, method = call.name.rpartition(".")[2].partition("Service/")
    return f"  {service.lower()}.{method}"


def _draw(rows: Sequence[_Row], start: Timestamp, end: Timestamp) -> None:
    label_cells = min(max(len(row.label) for row in rows), _LABEL_CELLS)
    room = console.width - label_cells - max(len(row.note) for row in rows) - len("   999 ms    ")
    cells = max(_LEAST_BAR_CELLS, min(room, _BAR_CELLS))
    cells_a_second = cells / max(_between(start, end), 1e-6)
    full, empty = "█·" if console.is_terminal else "#."
    for row in rows:
        # A worker's clock may differ from the orchestrator's, so a bar is kept in bounds.
        before = max(0, min(int(_between(start, row.start) * cells_a_second), cells - 1))
        length = max(1, min(round(row.seconds * cells_a_second), cells - before))
        say(
            f"{row.label[:label_cells]:{label_cells}} ",
            (empty * before, "dim"),
            (full * length, row.style),
            (empty * (cells - before - length), "dim"),
            f" {_duration(row.seconds):>7}",
            (f"  {row.note}".rstrip(), "dim"),
            indent=2,
        )


def _between(start: Timestamp, end: Timestamp) -> float:
    return (end.ToNanoseconds() - start.ToNanoseconds()) / 1e9


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
