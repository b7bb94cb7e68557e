"""The order of an interview's steps.

intake ─► screen_keywords ─► ask ─► wait ─► judge ─► review ─► remember
                              ▲       ▲── follow up ─┤
                              └──── next question ───┘

The graph is interrupted at `wait`, and resumed with the candidate's reply.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, Interrupt, interrupt

from tailorbird_common.observability import tracing
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_orchestrator.interviewing import steps
from tailorbird_orchestrator.interviewing.context import InterviewContext
from tailorbird_orchestrator.store import interviews
from tailorbird_orchestrator.store.checkpoints import FencedSaver


class State(TypedDict, total=False):
    """Remarks are rows, named here by their sequence, so no text enters a checkpoint."""

    # The remark that the candidate is to reply to; 0 once the question is graded.
    awaited: int
    reply: int
    is_over: bool


def build_graph() -> StateGraph[State, InterviewContext, State, State]:
    graph = StateGraph(State, context_schema=InterviewContext)
    for step in (steps.intake, steps.screen_keywords, steps.ask, steps.review, steps.remember):
        graph.add_node(step.__name__, _node(step))
    graph.add_node(wait)
    graph.add_node(judge)

    graph.add_edge(START, "intake")
    graph.add_edge("intake", "screen_keywords")
    graph.add_edge("screen_keywords", "ask")
    graph.add_conditional_edges("ask", next_step, ["wait", "review"])
    graph.add_edge("wait", "judge")
    graph.add_conditional_edges("judge", next_step)
    graph.add_edge("review", "remember")
    graph.add_edge("remember", END)
    return graph


async def next_step(state: State) -> Literal["wait", "ask", "review"]:
    if state["awaited"]:
        return "wait"
    return "review" if state["is_over"] else "ask"


async def wait(state: State) -> State:
    return State(reply=interrupt(state["awaited"]))


async def judge(state: State, runtime: Runtime[InterviewContext]) -> State:
    with tracing.step_span("judge"):
        await steps.judge(runtime.context, state["reply"])
    return _progress(runtime.context)


async def run_graph(context: InterviewContext) -> None:
    """Go on until it is the candidate's turn, or the interview has ended."""
    lease = context.lease
    current_tenant.set(lease.caller.tenant)
    fence = partial(interviews.fence, lease=lease)
    saver = FencedSaver(context.backend.database, lease.interview.id, fence)
    graph = _compiled_graph().copy({"checkpointer": saver})

    async def run(given: State | Command[Any] | None) -> Sequence[Interrupt]:
        # Steps store their own rows, so one checkpoint at the stop is enough.
        output = await graph.ainvoke(
            given, saver.config, context=context, durability="exit", version="v2"
        )
        return output.interrupts

    saved = await graph.aget_state(saver.config)
    interrupts = saved.interrupts or await run(None if saved.next else State())
    # A quick reply raises the epoch before the checkpoint is stored, which leaves it a turn behind.
    while interrupts and (reply := context.reply_to(interrupts[0].value)):
        interrupts = await run(Command(resume={interrupts[0].id: reply}))


@cache
def _compiled_graph() -> CompiledStateGraph[State, InterviewContext, State, State]:
    tracing.keep_langsmith_off()
    return build_graph().compile()


def _node(step: Callable[[InterviewContext], Awaitable[None]]) -> Any:
    async def node(state: State, runtime: Runtime[InterviewContext]) -> State:
        with tracing.step_span(step.__name__):
            await step(runtime.context)
        return _progress(runtime.context)

    return node


def _progress(context: InterviewContext) -> State:
    return State(awaited=context.awaited, is_over=context.is_over)
