"""Taking a fact from an interview's answer back to the resume, once the user confirms it."""

from datetime import date

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import REPLY_NOT_SURE, REPLY_YES, Advice
from tailorbird.v1.interview_pb2 import Interview, Turn
from tailorbird.v1.interviews_pb2 import ConfirmEvidenceRequest
from tailorbird.v1.orchestrator_pb2 import AnswerQuestionsRequest, QuestionAnswer
from tailorbird.v1.rewriter_pb2 import SuggestRequest, Tailoring
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.interviewing.context import InterviewContext
from tailorbird_orchestrator.profiles.answers import to_stored
from tailorbird_orchestrator.profiles.reading import read_profile
from tailorbird_orchestrator.runs import review
from tailorbird_orchestrator.store import answers, candidates, interviews
from tailorbird_orchestrator.store.names import not_found
from tailorbird_orchestrator.store.schema import Caller


async def find_open_questions(context: InterviewContext) -> None:
    """For an interview with no run, find the questions that a run would have asked."""
    backend, lease, briefing = context.backend, context.lease, context.lease.briefing
    if not briefing.HasField("match"):
        return
    profile = await backend.database.read(read_profile, lease.caller, lease.interview.candidate_id)
    tailoring = Tailoring(
        resume=briefing.resume,
        job=briefing.job,
        match=briefing.match,
        answers=profile.confirmed(briefing.resume),
        today=date.today().isoformat(),
    )
    workers, request = backend.workers, SuggestRequest(tailoring=tailoring)
    advice = (await workers.follow(workers.rewriter.Suggest, request, context.listener)).result
    briefing.ClearField("open_questions")
    briefing.open_questions.extend(advice.questions)


async def confirm(backend: Backend, caller: Caller, request: ConfirmEvidenceRequest) -> str:
    """The id of the run that it was worked into; empty if the interview has none."""
    interview, turn = await backend.database.read(_offering_turn, caller, request)
    offer = turn.grade.offer
    if offer.confirmed:
        return interview.run_id
    offer.text, offer.confirmed = request.text or offer.text, True
    answer = QuestionAnswer(
        question_id=offer.question.id,
        reply=REPLY_YES,
        text=offer.text,
        entry_id=request.entry_id,
        # A figure belongs to its line. A skill goes under no job that the user did not name.
        no_entry=request.no_entry or bool(offer.question.topic and not request.entry_id),
    )
    await backend.database.read(_demand_unanswered, caller, interview, answer)
    if interview.run_id:
        given = AnswerQuestionsRequest(run_id=interview.run_id, answers=[answer])
        await review.answer_questions(backend, caller, given)
    await backend.database.write(_save, caller, interview.id, turn, answer)
    return interview.run_id


def _demand_unanswered(
    db: Connection, caller: Caller, interview: Interview, given: QuestionAnswer
) -> None:
    for stored in answers.find(db, caller, interview.candidate_id):
        answer = stored.answer
        is_another = answer.reply != REPLY_NOT_SURE and answer.text != given.text
        if answer.question.id == given.question_id and is_another:
            message = "You have answered that question since the interview, and that answer stays."
            raise TailorbirdError(Reason.WRONG_STATE, message)


def _offering_turn(
    db: Connection, caller: Caller, request: ConfirmEvidenceRequest
) -> tuple[Interview, Turn]:
    interview = interviews.get(db, caller, request.interview_id)
    for turn in interview.turns:
        if turn.number == request.turn_number and turn.grade.HasField("offer"):
            return interview, turn
    raise not_found("offer of evidence in question", str(request.turn_number))


def _save(
    db: Connection, caller: Caller, interview_id: str, turn: Turn, given: QuestionAnswer
) -> None:
    """With no run to take the answer, it is kept for the candidate's next one."""
    candidates.lock(db, caller)
    interview = interviews.header(db, caller, interview_id, lock=True)
    interviews.save_turn(db, caller, interview_id, turn)
    if not interview.run_id:
        resume = interviews.briefing_of(db, interview_id).resume
        found = RunResult(resume=resume, advice=Advice(questions=[turn.grade.offer.question]))
        identity = interviews.identity_of(db, interview_id)
        candidate_id = candidates.join(
            db, caller, identity._replace(resume=resume, said_id=identity.id)
        )
        stored = to_stored(caller, candidate_id, resume, review.to_answer(found, given))
        answers.save(db, caller, [stored])
