"""An interview as its candidate sees it: started, answered, taken up again and ended."""

import unicodedata
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import interview_pb2
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.interview_pb2 import Interview, Remark
from tailorbird.v1.speech_pb2 import Delivery
from tailorbird_common.observability import tracing
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.coordination.runner import JobRunner
from tailorbird_orchestrator.interviewing.intake import read_intake
from tailorbird_orchestrator.profiles.identity import THE_USER
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tailorbird_orchestrator.store import candidates, interviews
from tailorbird_orchestrator.store.jobs import Job, Kind
from tailorbird_orchestrator.store.names import new_id, not_found
from tailorbird_orchestrator.store.repeats import RequestStamp
from tailorbird_orchestrator.store.schema import Caller

_DEFAULT_QUESTIONS = 10
_MAX_QUESTIONS = 100
_MAX_ANSWER_CHARACTERS = 20_000
_SPOKEN_SECONDS = (0.1, 86_400)
_INTENTS_NEEDING_TEXT = (
    interview_pb2.INTENT_UNSPECIFIED,
    interview_pb2.INTENT_ANSWER,
    interview_pb2.INTENT_CLARIFY,
)


class Conversations:
    def __init__(self, backend: Backend, runs: Lifecycle, runner: JobRunner) -> None:
        self._backend = backend
        self._database = backend.database
        self._runs = runs
        self._runner = runner

    async def start(self, caller: Caller, request: api.StartInterviewRequest) -> str:
        if not 0 <= request.question_count <= _MAX_QUESTIONS:
            message = f"An interview has 1 to {_MAX_QUESTIONS} questions."
            raise TailorbirdError(Reason.BAD_REQUEST, message)
        stamp = RequestStamp.of(request)
        if first_id := await self._database.read(interviews.find_repeated, caller, stamp):
            return first_id
        chosen = request.candidate_id
        is_known = chosen == THE_USER or await self._database.read(
            candidates.exists, caller, chosen
        )
        if chosen and not is_known:
            raise not_found("candidate", chosen)
        interview, briefing, identity = await read_intake(
            self._backend, self._runs, caller, request.intake, use_model=True
        )
        if chosen:
            identity = identity._replace(id=chosen, said_id=chosen)
        interview.MergeFrom(
            Interview(
                id=new_id(),
                state=interview_pb2.INTERVIEW_STATE_THINKING,
                question_count=request.question_count or _DEFAULT_QUESTIONS,
                trace_id=tracing.current_trace_id(),
            )
        )
        interview.create_time.FromDatetime(datetime.now(UTC))
        parent = tracing.current_trace_parent()
        return await self._database.write(
            interviews.add, caller, interview, briefing, identity, stamp, parent
        )

    async def reply(self, caller: Caller, request: api.SubmitAnswerRequest) -> None:
        """Store a reply. It is judged only afterwards, so no outage loses it."""
        if request.intent not in interview_pb2.Intent.values():
            raise TailorbirdError(Reason.BAD_REQUEST, "That is not an intent.")
        lacks_text = request.intent in _INTENTS_NEEDING_TEXT and not request.text.strip()
        if lacks_text or len(request.text) > _MAX_ANSWER_CHARACTERS:
            message = f"An answer is 1 to {_MAX_ANSWER_CHARACTERS:,} characters."
            raise TailorbirdError(Reason.BAD_REQUEST, message)
        if request.HasField("delivery"):
            _check_delivery(request.delivery)
        request.text = unicodedata.normalize("NFC", request.text)
        await self._database.write(_store_reply, caller, request, tracing.current_trace_parent())

    async def watch(
        self, caller: Caller, interview_id: str, sequence: int
    ) -> AsyncIterator[api.InterviewUpdate]:
        """A step that had failed is tried again, once."""
        may_retry = True
        with self._backend.wakeups.watching(interview_id) as wait:
            while True:
                said, interview = await self._database.read(
                    _read_updates, caller, interview_id, sequence
                )
                for remark in said:
                    sequence = remark.sequence
                    yield api.InterviewUpdate(interview_id=interview_id, remark=remark)
                if interview.state != interview_pb2.INTERVIEW_STATE_THINKING:
                    yield api.InterviewUpdate(interview_id=interview_id, interview=interview)
                    return
                if interview.HasField("failure"):
                    if not may_retry:
                        failure = interview.failure
                        raise TailorbirdError.from_reason_name(failure.reason, failure.message)
                    parent = tracing.current_trace_parent()
                    await self._database.write(_retry, caller, interview_id, parent)
                self._runner.want(Job(Kind.TURN, interview_id))
                may_retry = False
                await wait()

    async def get(self, caller: Caller, interview_id: str) -> Interview:
        return await self._database.read(
            lambda db: _for_client(db, interviews.header(db, caller, interview_id))
        )

    async def end(self, caller: Caller, interview_id: str) -> Interview:
        """The interviewer first finishes its turn, so that a stored answer is graded."""
        while True:
            try:
                *_, last = [update async for update in self.watch(caller, interview_id, 0)]
            except TailorbirdError:
                if await self._database.write(_cut_short, caller, interview_id):
                    continue
                raise
            if last.interview.state == interview_pb2.INTERVIEW_STATE_ENDED:
                return last.interview
            ending = api.SubmitAnswerRequest(
                interview_id=interview_id,
                reply_to=last.interview.awaited_sequence,
                intent=interview_pb2.INTENT_END,
            )
            try:
                await self.reply(caller, ending)
            except TailorbirdError as error:
                # An answer came first from elsewhere.
                if error.reason != Reason.WRONG_STATE:
                    raise

    async def delete(self, caller: Caller, interview_id: str) -> None:
        await self._database.erase(_remove, caller, interview_id)
        self._backend.wakeups.wake(interview_id)


def _check_delivery(delivery: Delivery) -> None:
    least, most = _SPOKEN_SECONDS
    if not (least <= delivery.seconds <= most and 0 <= delivery.fillers <= delivery.words):
        message = "A delivery is the sum of those that Transcribe gave."
        raise TailorbirdError(Reason.BAD_REQUEST, message)


def _store_reply(
    db: Connection, caller: Caller, request: api.SubmitAnswerRequest, trace_parent: str
) -> None:
    interview = interviews.header(db, caller, request.interview_id, lock=True)
    said = interviews.remarks_after(db, interview.id, max(request.reply_to, 1) - 1)
    if said and request.reply_to == interview.awaited_sequence == said[0].sequence:
        reply = Remark(
            sequence=request.reply_to + 1,
            turn_number=said[0].turn_number,
            kind=interview_pb2.REMARK_KIND_REPLY,
            text=request.text,
            intent=request.intent,
            delivery=request.delivery if request.HasField("delivery") else None,
        )
        interviews.add_remarks(db, caller, interview.id, [reply])
        interviews.make_due(db, interview, trace_parent)
    elif not (request.reply_to > 0 and len(said) > 1 and _is_repeat(said[1], request)):
        raise TailorbirdError(Reason.WRONG_STATE, _why_not_awaited(interview, request.reply_to))


def _is_repeat(stored: Remark, request: api.SubmitAnswerRequest) -> bool:
    is_reply = stored.kind == interview_pb2.REMARK_KIND_REPLY
    has_same_intent = request.intent in (interview_pb2.INTENT_UNSPECIFIED, stored.intent)
    return is_reply and has_same_intent and stored.text == request.text


def _why_not_awaited(interview: Interview, reply_to: int) -> str:
    if interview.state == interview_pb2.INTERVIEW_STATE_ENDED:
        return f"Interview {interview.id} has ended."
    return (
        f"Interview {interview.id} is not waiting for a reply to remark {reply_to}; "
        "it may have been answered elsewhere."
    )


def _retry(db: Connection, caller: Caller, interview_id: str, trace_parent: str) -> None:
    interview = interviews.header(db, caller, interview_id, lock=True)
    if interview.HasField("failure"):
        interviews.make_due(db, interview, trace_parent)


def _cut_short(db: Connection, caller: Caller, interview_id: str) -> bool:
    """Have a failed interview go straight to its report. False if that has been tried."""
    interview = interviews.header(db, caller, interview_id, lock=True)
    if not interview.HasField("failure") or interview.cut_short:
        return False
    interview.cut_short = True
    interviews.make_due(db, interview, tracing.current_trace_parent())
    return True


def _read_updates(
    db: Connection, caller: Caller, interview_id: str, sequence: int
) -> tuple[list[Remark], Interview]:
    interview = interviews.header(db, caller, interview_id)
    if interview.state == interview_pb2.INTERVIEW_STATE_THINKING:
        return interviews.remarks_after(db, interview.id, sequence), interview
    said = (remark for turn in _for_client(db, interview).turns for remark in turn.remarks)
    return [remark for remark in said if remark.sequence > sequence], interview


def _for_client(db: Connection, interview: Interview) -> Interview:
    for turn in interviews.with_turns(db, interview).turns:
        turn.ClearField("rubric")
    return interview


def _remove(db: Connection, caller: Caller, interview_id: str) -> None:
    candidates.lock(db, caller)
    candidate_id = interviews.header(db, caller, interview_id).candidate_id
    interviews.remove(db, caller, interview_id)
    candidates.tidy(db, caller, candidate_id)
