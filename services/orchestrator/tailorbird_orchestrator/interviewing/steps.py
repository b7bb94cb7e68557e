"""What each step of an interview does. Each skips what an earlier owner has stored."""

from typing import Any

from tailorbird.v1 import interviewer_pb2 as api
from tailorbird_orchestrator.interviewing.coaching import add_stronger_answers
from tailorbird_orchestrator.interviewing.evidence import find_open_questions
from tailorbird_orchestrator.interviewing.intake import complete
from tailorbird_orchestrator.interviewing.sitting import Sitting

_MAX_TITLE_CHARACTERS = 120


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


async def judge(sitting: Sitting, reply: int) -> None:
    if sitting.reply_to(sitting.awaited) != reply:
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


def _all_known(sitting: Sitting) -> dict[str, Any]:
    lease = sitting.lease
    return {"briefing": lease.briefing, "memory": sitting.memory, "interview": lease.interview}
