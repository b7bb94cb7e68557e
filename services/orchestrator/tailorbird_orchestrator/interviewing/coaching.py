"""Stronger answers for the report: the interviewer writes them, and the rewriter checks them."""

from tailorbird.errors import TailorbirdError
from tailorbird.v1.edit_pb2 import VERDICT_SUPPORTED, Claim
from tailorbird.v1.interviewer_pb2 import ImproveAnswersRequest, ImprovedAnswer
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.rewriter_pb2 import CheckFactsRequest
from tailorbird_common.language.writing import FULL_STOPS, writing_of
from tailorbird_orchestrator.interviewing.context import InterviewContext
from tailorbird_orchestrator.workers import Workers

_STOPS = "".join(FULL_STOPS) + "?!？！"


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
        grade = turns[number].grade
        grade.stronger_answer = await _checked_text(workers, answer)
        grade.stronger_answer_withheld = not grade.stronger_answer


async def _checked_text(workers: Workers, answer: ImprovedAnswer) -> str:
    """A sentence that fails is left out, or gives way to the candidate's own. Empty if all fail."""
    request = CheckFactsRequest(claims=answer.claims)
    try:
        checked = await workers.collect(workers.rewriter.CheckFacts, request)
    except TailorbirdError:
        # The report does not depend on the rewriter, and nothing unchecked is shown.
        return ""
    if not any(each.verdict == VERDICT_SUPPORTED for each in checked):
        return ""
    writing = writing_of(answer.text)
    kept = (
        each.claim.rewrite if each.verdict == VERDICT_SUPPORTED else _own_sentence(each.claim)
        for each in checked
    )
    sentences = (
        text[0].upper() + text[1:] + ("" if text[-1] in _STOPS else writing.full_stop)
        for text in kept
        if text
    )
    return writing.space.join(dict.fromkeys(sentences))


def _own_sentence(claim: Claim) -> str:
    """Its source, if that is one whole sentence of the answer. Joined fragments read as broken."""
    source = claim.source.rstrip(_STOPS)
    return next((said for said in claim.evidence if said.rstrip(_STOPS) == source), "")
