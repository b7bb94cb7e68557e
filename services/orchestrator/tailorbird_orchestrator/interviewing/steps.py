"""What each step of an interview does. Each skips what an earlier owner has stored."""

from typing import Any

from tailorbird.v1 import interviewer_pb2 as api
from tailorbird_orchestrator.interviewing.coaching import add_stronger_answers
from tailorbird_orchestrator.interviewing.context import InterviewContext
from tailorbird_orchestrator.interviewing.evidence import find_open_questions
from tailorbird_orchestrator.interviewing.intake import complete_briefing

_MAX_TITLE_CHARACTERS = 120


async def intake(context: InterviewContext) -> None:
    briefing = context.lease.briefing
    if not context.interview.topics:
        await complete_briefing(context.backend.workers, briefing)
        if not context.interview.run_id:
            await find_open_questions(context)
        title = briefing.job.title or briefing.profile.role or briefing.resume.person.headline
        context.interview.title = " ".join(title.split())[:_MAX_TITLE_CHARACTERS]
        await context.save()


async def screen_keywords(context: InterviewContext) -> None:
    if not context.interview.topics:
        workers, request = (
            context.backend.workers,
            api.PlanTopicsRequest(**_request_fields(context)),
        )
        planned = await workers.follow(workers.interviewer.PlanTopics, request, context.listener)
        context.interview.topics.extend(planned.result.topics)
        await context.save()


async def ask(context: InterviewContext) -> None:
    if context.open_turn or context.is_over:
        return
    workers, request = context.backend.workers, api.AskQuestionRequest(**_request_fields(context))
    turn = (await workers.follow(workers.interviewer.AskQuestion, request, context.listener)).result
    turn.number, remarks = len(context.interview.turns) + 1, list(turn.remarks)
    turn.ClearField("remarks")
    context.interview.turns.append(turn)
    await context.save_turn(remarks)


async def judge(context: InterviewContext, reply: int) -> None:
    if context.reply_to(context.awaited) != reply:
        return
    workers, turn = context.backend.workers, context.interview.turns[-1]
    request = api.JudgeReplyRequest(
        briefing=context.lease.briefing,
        turn=turn,
        cut_short=context.interview.cut_short,
        is_last=turn.number >= context.interview.question_count,
    )
    offered = {each.grade.offer.question.id for each in context.interview.turns}
    unsettled = [each for each in request.briefing.open_questions if each.id not in offered]
    request.briefing.ClearField("open_questions")
    request.briefing.open_questions.extend(unsettled)
    judged = await workers.follow(workers.interviewer.JudgeReply, request, context.listener)
    turn.remarks[-1].intent = judged.result.intent
    if judged.result.HasField("grade"):
        turn.grade.CopyFrom(judged.result.grade)
        turn.grade.SetInParent()
    await context.save_turn(judged.result.remarks)


async def review(context: InterviewContext) -> None:
    await add_stronger_answers(context)
    workers, request = context.backend.workers, api.WriteReportRequest(**_request_fields(context))
    written = await workers.ask(workers.interviewer.WriteReport, request)
    context.interview.report.CopyFrom(written.report)
    context.recollection = written.recollection if written.HasField("recollection") else None


async def remember(context: InterviewContext) -> None:
    # The report is stored with the memory or not at all, so a new owner may lack it.
    if not context.interview.HasField("report"):
        await review(context)
    await context.end()


def _request_fields(context: InterviewContext) -> dict[str, Any]:
    lease = context.lease
    return {"briefing": lease.briefing, "memory": context.memory, "interview": lease.interview}
