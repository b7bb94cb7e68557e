"""The order of a run's steps.

parse_resume ─┐                     score < 60
              ├─► evaluate_match ─► deep_gap_analyze ─► generate_suggestions ─► rewrite_sections
analyze_job ──┘     │   ▲    └────── otherwise ─────────────────▲               (one per entry)
                    │   └───────────────────────────────────────────────────────────────┘
                    └─► compose_final, once there is no more room to improve
"""

import operator
from functools import cache
from typing import Annotated, Any, Literal, TypedDict

from langgraph.errors import GraphRecursionError
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.observability.tracing import keep_langsmith_off
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_orchestrator.tailoring import steps
from tailorbird_orchestrator.tailoring.checkpoints import RunCheckpointer
from tailorbird_orchestrator.tailoring.gaps import is_low
from tailorbird_orchestrator.tailoring.journal import Journal
from tailorbird_orchestrator.tailoring.stage import Place, Work, perform

MAX_ROUNDS = 2
RECURSION_LIMIT = 30


class State(TypedDict, total=False):
    """Ids alone. The results that they name are rows, which the journal holds."""

    round: Annotated[int, operator.add]
    result_keys: Annotated[list[str], operator.add]
    entry_id: str


Graph = StateGraph[State, Journal, State, State]


def build_graph() -> Graph:
    graph = Graph(State, context_schema=Journal)
    _add_step(graph, steps.parse_resume)
    _add_step(graph, steps.analyze_job)
    _add_step(graph, steps.evaluate_match)
    _add_step(graph, steps.deep_gap_analyze)
    _add_step(graph, steps.generate_suggestions, begins_round=True)
    _add_step(graph, steps.rewrite_sections)
    _add_step(graph, steps.compose_final)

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
    state: State, runtime: Runtime[Journal]
) -> Literal["deep_gap_analyze", "generate_suggestions", "compose_final"]:
    found = runtime.context.found
    if state["round"] == 0:
        return "deep_gap_analyze" if is_low(found.before) else "generate_suggestions"
    if state["round"] < MAX_ROUNDS and steps.entries_to_rewrite(found.advice, state["round"] + 1):
        return "generate_suggestions"
    return "compose_final"


async def after_suggestions(state: State, runtime: Runtime[Journal]) -> list[Send] | str:
    entry_ids = steps.entries_to_rewrite(runtime.context.found.advice, state["round"])
    rewrites = [
        Send("rewrite_sections", State(round=state["round"], entry_id=e)) for e in entry_ids
    ]
    return rewrites or "compose_final"


async def run_graph(journal: Journal) -> None:
    """Run from the start, or carry on from the last checkpoint."""
    current_tenant.set(journal.lease.caller.tenant)
    checkpointer = RunCheckpointer(journal)
    config = checkpointer.config
    # Given its input again, a graph would start afresh.
    start = None if await checkpointer.aget_tuple(config) else State(round=0)
    graph = _compiled_graph().copy({"checkpointer": checkpointer})
    try:
        await graph.ainvoke(
            start,
            {**config, "recursion_limit": RECURSION_LIMIT},
            context=journal,
            durability="sync",
        )
    except GraphRecursionError:
        message = f"The run was stopped because it had not finished after {RECURSION_LIMIT} steps."
        raise TailorbirdError(Reason.TOO_MANY_STEPS, message) from None


@cache
def _compiled_graph() -> CompiledStateGraph[State, Journal, State, State]:
    keep_langsmith_off()
    return build_graph().compile()


def _add_step(graph: Graph, work: Work, *, begins_round: bool = False) -> None:
    name = work.__name__

    async def node(state: State, runtime: Runtime[Journal]) -> Any:
        place = Place(name, state["round"] + begins_round, state.get("entry_id", ""))
        await perform(runtime.context, place, work, _successors(graph, name))
        return State(round=int(begins_round), result_keys=[place.key])

    graph.add_node(name, node)


def _successors(graph: Graph, name: str) -> list[str]:
    joined = [end for starts, end in graph.waiting_edges if name in starts]
    direct = [end for start, end in graph.edges if start == name and end != END]
    chosen = [end for branch in graph.branches[name].values() for end in branch.ends or ()]
    return [*joined, *direct, *map(str, chosen)]
