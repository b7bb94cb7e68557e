"""Every metric. No label holds a tenant, a user, an id or a text.

With no backend, these instruments do nothing. span_metrics.py feeds those that spans imply.
"""

from collections.abc import Iterable

from opentelemetry.metrics import CallbackOptions, Histogram, Observation, get_meter

from tailorbird.v1.edit_pb2 import VERDICT_DOUBTFUL, VERDICT_REFUSED, Edit

_meter = get_meter("tailorbird")

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320)
_TOKENS = tuple(4**power for power in range(10))

_runs_by_state: dict[str, int] = {}


def _timer(name: str, description: str) -> Histogram:
    return _meter.create_histogram(
        name, "s", description, explicit_bucket_boundaries_advisory=_SECONDS
    )


def _observe_queue(options: CallbackOptions) -> list[Observation]:
    counts = _runs_by_state.copy().items()
    return [Observation(count, {"tailorbird.run.state": state}) for state, count in counts]


_meter.create_observable_gauge(
    "tailorbird.queue.depth", [_observe_queue], "{run}", "Unfinished runs in the whole mesh."
)
CALLS_IN_FLIGHT = _meter.create_up_down_counter(
    "tailorbird.calls.in_flight", "{call}", "Calls that this process is serving."
)
FALLBACKS = _meter.create_counter(
    "tailorbird.model.fallbacks", "{fallback}", "Results that code made because the model failed."
)
REFUSED_EDITS = _meter.create_counter(
    "tailorbird.edits.refused", "{edit}", "Edits that the fact check refused."
)
DOUBTFUL_EDITS = _meter.create_counter(
    "tailorbird.edits.doubtful", "{edit}", "Edits that the fact check left to the user."
)
TOKENS = _meter.create_histogram(
    "gen_ai.client.token.usage",
    "{token}",
    "Tokens of one call to a model.",
    explicit_bucket_boundaries_advisory=_TOKENS,
)
QUEUE_TIME = _timer("tailorbird.queue.duration", "A run's wait for its first owner.")
RUN_TIME = _timer("tailorbird.run.duration", "One owner's time with a run.")
STEP_TIME = _timer("tailorbird.step.duration", "One step of a run or an interview.")
SERVED_TIME = _timer("rpc.server.call.duration", "One call, as its server saw it.")
CALLED_TIME = _timer("rpc.client.call.duration", "One call to a worker, as its caller saw it.")
DATABASE_TIME = _timer("db.client.operation.duration", "One transaction.")
MODEL_TIME = _timer("gen_ai.client.operation.duration", "One call to a model.")


def note_queue(*, waiting: int, running: int) -> None:
    _runs_by_state.update(waiting=waiting, running=running)


def count_held_back(edits: Iterable[Edit]) -> None:
    counters = {VERDICT_REFUSED: REFUSED_EDITS, VERDICT_DOUBTFUL: DOUBTFUL_EDITS}
    for edit in edits:
        if counter := counters.get(edit.verdict):
            kind = next((finding.kind for finding in edit.findings), "")
            counter.add(1, {"tailorbird.finding.kind": kind})
