"""Stronger answers for the report: the interviewer writes them, and the rewriter checks them."""

from tailorbird.errors import TailorbirdError
from tailorbird.v1.edit_pb2 import VERDICT_SUPPORTED
from tailorbird.v1.interviewer_pb2 import ImproveAnswersRequest, ImprovedAnswer
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.rewriter_pb2 import CheckFactsRequest
from tailorbird_orchestrator.interviewing.context import InterviewContext
from tailorbird_orchestrator.workers import Workers


async def add_stronger_answers(context: InterviewContext) -> None:
    turns = {
        turn.number: turn for turn in context.interview.turns if turn.grade.maker == MAKER_MODEL
    }
    if not turns:
        return
    workers = context.backend.workers
    request = ImproveAnswersRequest(briefing=context.lease.briefing, turns=turns.values())
    improved = await workers.follow(workers.interviewer.ImproveAnswers, request, context.listener)
    for number, answer in improved.result.answers.items():
        if await _is_supported(workers, answer):
            turns[number].grade.stronger_answer = answer.text
        else:
            turns[number].grade.stronger_answer_withheld = True


async def _is_supported(workers: Workers, answer: ImprovedAnswer) -> bool:
    request = CheckFactsRequest(claims=answer.claims)
    try:
        checked = await workers.collect(workers.rewriter.CheckFacts, request)
    except TailorbirdError:
        # The report does not depend on the rewriter, and nothing unchecked is shown.
        return False
    return all(claim.verdict == VERDICT_SUPPORTED for claim in checked)
