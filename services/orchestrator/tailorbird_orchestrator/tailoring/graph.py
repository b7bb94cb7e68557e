"""The order of a run's steps.

parse_resume ─┐                     score < 60
              ├─► evaluate_match ─► deep_gap_analyze ─► generate_suggestions ─► rewrite_sections
analyze_job ──┘     │   ▲    └────── otherwise ─────────────────▲               (one per entry)
                    │   └───────────────────────────────────────────────────────────────┘
                    └─► compose_final, once there is no more room to improve
"""

from functools import cache, partial
from typing import Any, Literal, TypedDict

from langgraph.errors import GraphRecursionError
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Advice
from tailorbird.v1.run_pb2 import StepResult
from tailorbird_common.observability.tracing import keep_langsmith_off
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_orchestrator.store import runs
from tailorbird_orchestrator.store.checkpoints import FencedSaver
from tailorbird_orchestrator.tailoring import steps
from tailorbird_orchestrator.tailoring.gaps import is_low
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.tailoring.step_context import ResultId, Work, perform

MAX_ROUNDS = 2
RECURSION_LIMIT = 30
_SECOND_ROUND_POINTS = 2


class State(TypedDict, total=False):
    """What the routers read. The steps' results are rows, so no text enters a checkpoint."""

    round: int
    is_low_score: bool
    entries_to_rewrite: list[str]


class Rewrite(TypedDict):
    round: int
    entry_id: str


def build_graph() -> StateGraph[State, RunContext, State, State]:
    graph = StateGraph(State, context_schema=RunContext)
    graph.add_node("parse_resume", _node(steps.parse_resume))
    graph.add_node("analyze_job", _node(steps.analyze_job))
    graph.add_node("evaluate_match", evaluate_match)
    graph.add_node("deep_gap_analyze", _node(steps.deep_gap_analyze))
    graph.add_node("generate_suggestions", generate_suggestions)
    graph.add_node("rewrite_sections", rewrite_sections)
    graph.add_node("compose_final", _node(steps.compose_final))

    graph.add_edge(START, "parse_resume")
    graph.add_edge(START, "analyze_job")
    graph.add_edge(["parse_resume", "analyze_job"], "evaluate_match")
    graph.add_conditional_edges("evaluate_match", after_evaluation)
    graph.add_edge("deep_gap_analyze", "generate_suggestions")
    graph.add_conditional_edges(
        "generate_suggestions", after_suggestions, ["rewrite_sections", "compose_final"]
    )
    graph.add_edge("rewrite_sections", "evaluate_match")
    graph.add_edge("compose_final", END)
    return graph


async def after_evaluation(
    state: State,
) -> Literal["deep_gap_analyze", "generate_suggestions", "compose_final"]:
    if state["round"] == 0:
        return "deep_gap_analyze" if state["is_low_score"] else "generate_suggestions"
    if state["round"] < MAX_ROUNDS and state["entries_to_rewrite"]:
        return "generate_suggestions"
    return "compose_final"


async def after_suggestions(state: State) -> list[Send] | str:
    rewrites = [
        Send("rewrite_sections", Rewrite(round=state["round"], entry_id=entry_id))
        for entry_id in state["entries_to_rewrite"]
    ]
    return rewrites or "compose_final"


async def evaluate_match(state: State, runtime: Runtime[RunContext]) -> State:
    result = await _perform(runtime, steps.evaluate_match, state["round"])
    entry_ids = _worth_rewriting(result.advice, state["round"] + 1)
    return State(is_low_score=is_low(result.match), entries_to_rewrite=entry_ids)


async def generate_suggestions(state: State, runtime: Runtime[RunContext]) -> State:
    round_ = state["round"] + 1
    result = await _perform(runtime, steps.generate_suggestions, round_)
    return State(round=round_, entries_to_rewrite=_worth_rewriting(result.advice, round_))


async def rewrite_sections(state: Rewrite, runtime: Runtime[RunContext]) -> None:
    await _perform(runtime, steps.rewrite_sections, state["round"], state["entry_id"])


async def run_graph(context: RunContext) -> None:
    """Run from the start, or carry on from the last checkpoint."""
    lease = context.lease
    current_tenant.set(lease.caller.tenant)
    saver = FencedSaver(context.backend.database, lease.run.id, partial(runs.fence, lease=lease))
    # Given its input again, a graph would start afresh.
    start = None if await saver.aget_tuple(saver.config) else State(round=0)
    graph = _compiled_graph().copy({"checkpointer": saver})
    try:
        await graph.ainvoke(
            start,
            {**saver.config, "recursion_limit": RECURSION_LIMIT},
            context=context,
            durability="sync",
        )
    except GraphRecursionError:
        message = f"The run was stopped because it had not finished after {RECURSION_LIMIT} steps."
        raise TailorbirdError(Reason.TOO_MANY_STEPS, message) from None


@cache
def _compiled_graph() -> CompiledStateGraph[State, RunContext, State, State]:
    keep_langsmith_off()
    return build_graph().compile()


def _worth_rewriting(advice: Advice, round_: int) -> list[str]:
    least_points = _SECOND_ROUND_POINTS if round_ > 1 else 0
    worthwhile = (
        s for s in advice.suggestions if s.supported and s.points_at_stake >= least_points
    )
    return list(dict.fromkeys(suggestion.entry_id for suggestion in worthwhile))


def _node(work: Work) -> Any:
    """A node for a step that leaves the state as it is."""

    async def node(state: State, runtime: Runtime[RunContext]) -> None:
        await _perform(runtime, work, state["round"])

    return node


async def _perform(
    runtime: Runtime[RunContext], work: Work, round_: int, entry_id: str = ""
) -> StepResult:
    result_id = ResultId(work.__name__, round_, entry_id)
    return await perform(runtime.context, result_id, work, _successors(result_id.name))


def _successors(name: str) -> list[str]:
    graph = _compiled_graph().builder
    joined = [end for starts, end in graph.waiting_edges if name in starts]
    direct = [end for start, end in graph.edges if start == name and end != END]
    chosen = [end for branch in graph.branches[name].values() for end in branch.ends or ()]
    return [*joined, *direct, *map(str, chosen)]
