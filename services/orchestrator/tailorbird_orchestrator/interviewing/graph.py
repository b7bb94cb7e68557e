"""The order of an interview's steps.

intake ─► screen_keywords ─► ask ─► wait ─► judge ─► review ─► remember
                              ▲       ▲── follow up ─┤
                              └──── next question ───┘

It stops at `wait`, in a checkpoint. Each step stores what it finds and skips what is already
stored, so the checkpoint is written only when the graph stops.
"""

from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import Any, Literal, TypedDict

from langgraph.errors import EmptyInputError
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from tailorbird.v1 import interviewer_pb2 as api
from tailorbird_common.observability import tracing
from tailorbird_common.rpc.computing import current_tenant
from tailorbird_orchestrator.interviewing.coaching import add_stronger_answers
from tailorbird_orchestrator.interviewing.evidence import find_open_questions
from tailorbird_orchestrator.interviewing.intake import complete
from tailorbird_orchestrator.interviewing.sitting import Sitting
from tailorbird_orchestrator.store import interview_tables, interviews
from tailorbird_orchestrator.store.checkpoints import Checkpointer

_MAX_TITLE_CHARACTERS = 120


class State(TypedDict):
    """An id alone. All that was said is rows, which the sitting holds."""

    interview_id: str


async def intake(sitting: Sitting) -> None:
    briefing = sitting.lease.briefing
    if not sitting.interview.topics:
        await complete(sitting.backend.workers, briefing)
        if not sitting.interview.run_id:
            await find_open_questions(sitting)
        title = briefing.job.title or briefing.profile.role or briefing.resume.person.headline
        sitting.interview.title = " ".join(title.split())[:_MAX_TITLE_CHARACTERS]
        await sitting.save()


async def screen_keywords(sitting: Sitting) -> None:
    if not sitting.interview.topics:
        workers, request = sitting.backend.workers, api.PlanTopicsRequest(**_all_known(sitting))
        planned = await workers.follow(workers.interviewer.PlanTopics, request, sitting.listener)
        sitting.interview.topics.extend(planned.result.topics)
        await sitting.save()


async def ask(sitting: Sitting) -> None:
    if sitting.open_turn or sitting.is_over:
        return
    workers, request = sitting.backend.workers, api.AskQuestionRequest(**_all_known(sitting))
    turn = (await workers.follow(workers.interviewer.AskQuestion, request, sitting.listener)).result
    turn.number, remarks = len(sitting.interview.turns) + 1, list(turn.remarks)
    turn.ClearField("remarks")
    sitting.interview.turns.append(turn)
    await sitting.say(remarks)


async def wait(state: State, runtime: Runtime[Sitting]) -> None:
    """The stored reply ends the wait, and not a resume value, which could answer the next one."""
    sitting = runtime.context
    if sitting.open_turn and not sitting.has_reply:
        interrupt(sitting.interview.awaited_sequence)


async def judge(sitting: Sitting) -> None:
    if not sitting.has_reply:
        return
    workers, turn = sitting.backend.workers, sitting.interview.turns[-1]
    request = api.JudgeReplyRequest(
        briefing=sitting.lease.briefing,
        turn=turn,
        cut_short=sitting.interview.cut_short,
        is_last=turn.number >= sitting.interview.question_count,
    )
    offered = {each.grade.offer.question.id for each in sitting.interview.turns}
    unsettled = [each for each in request.briefing.open_questions if each.id not in offered]
    request.briefing.ClearField("open_questions")
    request.briefing.open_questions.extend(unsettled)
    judged = await workers.follow(workers.interviewer.JudgeReply, request, sitting.listener)
    turn.remarks[-1].intent = judged.result.intent
    if judged.result.HasField("grade"):
        turn.grade.CopyFrom(judged.result.grade)
        turn.grade.SetInParent()
    await sitting.say(judged.result.remarks)


async def after_judging(
    state: State, runtime: Runtime[Sitting]
) -> Literal["wait", "ask", "review"]:
    sitting = runtime.context
    return "wait" if sitting.open_turn else "review" if sitting.is_over else "ask"


async def review(sitting: Sitting) -> None:
    await add_stronger_answers(sitting)
    workers, request = sitting.backend.workers, api.WriteReportRequest(**_all_known(sitting))
    written = await workers.ask(workers.interviewer.WriteReport, request)
    sitting.interview.report.CopyFrom(written.report)
    sitting.recollection = written.recollection if written.HasField("recollection") else None


async def remember(sitting: Sitting) -> None:
    # The report is stored with the memory or not at all, so a new owner may lack it.
    if not sitting.interview.HasField("report"):
        await review(sitting)
    await sitting.end()


def build_graph() -> StateGraph[State, Sitting, State, State]:
    graph = StateGraph(State, context_schema=Sitting)
    for step in (intake, screen_keywords, ask, judge, review, remember):
        graph.add_node(step.__name__, _traced(step))
    graph.add_node(wait)
    graph.add_edge(START, "intake")
    graph.add_edge("intake", "screen_keywords")
    graph.add_edge("screen_keywords", "ask")
    graph.add_edge("ask", "wait")
    graph.add_edge("wait", "judge")
    graph.add_conditional_edges("judge", after_judging)
    graph.add_edge("review", "remember")
    graph.add_edge("remember", END)
    return graph


async def run_graph(sitting: Sitting) -> None:
    """Go on until it is the candidate's turn, or the interview has ended."""
    lease = sitting.lease
    current_tenant.set(lease.caller.tenant)
    fence = partial(interviews.fence, lease=lease)
    checkpointer = Checkpointer(
        sitting.backend.database, interview_tables.CHECKPOINTS, lease.columns, fence
    )
    graph = _compiled_graph().copy({"checkpointer": checkpointer})
    run = partial(graph.ainvoke, config=checkpointer.config, context=sitting, durability="exit")
    try:
        await run(None)
    except EmptyInputError:
        await run(State(interview_id=lease.interview.id))


@cache
def _compiled_graph() -> CompiledStateGraph[State, Sitting, State, State]:
    tracing.keep_langsmith_off()
    return build_graph().compile()


def _traced(step: Callable[[Sitting], Awaitable[None]]) -> Any:
    async def node(state: State, runtime: Runtime[Sitting]) -> None:
        with tracing.step_span(step.__name__):
            await step(runtime.context)

    return node


def _all_known(sitting: Sitting) -> dict[str, Any]:
    lease = sitting.lease
    return {"briefing": lease.briefing, "memory": sitting.memory, "interview": lease.interview}
