"""Overruling a mark, and updating the score, the report and the memory."""

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.interview_pb2 import INTERVIEW_STATE_ENDED, Interview, PointOutcome, Turn
from tailorbird.v1.interviewer_pb2 import RegradeRequest, WriteReportRequest, WriteReportResponse
from tailorbird.v1.interviews_pb2 import DisputeMarkRequest
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store import interviews, memory
from tailorbird_orchestrator.store.names import not_found
from tailorbird_orchestrator.store.schema import Caller


async def dispute(backend: Backend, caller: Caller, request: DisputeMarkRequest) -> None:
    if request.outcome not in PointOutcome.values():
        raise TailorbirdError(Reason.BAD_REQUEST, "That is not an outcome.")
    workers = backend.workers
    while True:
        reporting = await backend.database.read(_report_request, caller, request.interview_id)
        before = Interview(turns=reporting.interview.turns)
        turn = _overrule(reporting.interview, request)
        grade = await workers.ask(workers.interviewer.Regrade, RegradeRequest(turn=turn))
        turn.grade.CopyFrom(grade)
        written = await workers.ask(workers.interviewer.WriteReport, reporting)
        if await backend.database.write(_save, caller, request.interview_id, before, turn, written):
            return


def demand_ended(interview: Interview) -> None:
    if interview.state != INTERVIEW_STATE_ENDED:
        message = f"Interview {interview.id} has no report yet; end it first."
        raise TailorbirdError(Reason.WRONG_STATE, message)


def _report_request(db: Connection, caller: Caller, interview_id: str) -> WriteReportRequest:
    interview = interviews.get(db, caller, interview_id)
    demand_ended(interview)
    remembered = memory.find(db, caller, interview.candidate_id)
    ended = interview.end_time.ToMicroseconds()
    return WriteReportRequest(
        briefing=interviews.briefing_of(db, interview.id),
        memory=[each for each in remembered if each.time.ToMicroseconds() < ended],
        interview=interview,
    )


def _overrule(interview: Interview, request: DisputeMarkRequest) -> Turn:
    outcome = request.outcome or PointOutcome.POINT_OUTCOME_MADE
    for turn in interview.turns:
        if turn.number == request.turn_number and 0 < request.mark_number <= len(turn.grade.marks):
            mark = turn.grade.marks[request.mark_number - 1]
            mark.disputed_as = outcome
            if outcome == mark.outcome:
                mark.ClearField("disputed_as")
            return turn
    raise not_found(f"mark {request.mark_number} in question", str(request.turn_number))


def _save(
    db: Connection,
    caller: Caller,
    interview_id: str,
    before: Interview,
    turn: Turn,
    written: WriteReportResponse,
) -> bool:
    """False if a grade has changed meanwhile, so that the report must be written again."""
    interview = interviews.header(db, caller, interview_id, lock=True)
    if interviews.with_turns(db, Interview(id=interview_id)).turns != before.turns:
        return False
    interview.report.CopyFrom(written.report)
    interviews.save_ended(db, interview)
    interviews.save_turn(db, caller, interview_id, turn)
    memory.revise(db, interview, written.recollection)
    return True
