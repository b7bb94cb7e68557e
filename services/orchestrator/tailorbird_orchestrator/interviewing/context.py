"""What an interview's steps work on: the interview so far, and the methods that store it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlalchemy import Connection

from tailorbird.v1 import interview_pb2
from tailorbird.v1.interview_pb2 import REMARK_KIND_REPLY, Interview, Recollection, Remark, Turn
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.runs.outcome import add_usage
from tailorbird_orchestrator.store import interviews, memory, threads
from tailorbird_orchestrator.store.interviews import Lease
from tailorbird_orchestrator.workers import Listener


@dataclass
class InterviewContext:
    backend: Backend
    lease: Lease
    memory: list[Recollection]
    listener: Listener = field(default_factory=Listener)
    # What the `review` step found, until `remember` stores it with the end of the interview.
    recollection: Recollection | None = None

    @property
    def interview(self) -> Interview:
        return self.lease.interview

    @property
    def open_turn(self) -> Turn | None:
        turns = self.interview.turns
        return turns[-1] if turns and not turns[-1].HasField("grade") else None

    @property
    def awaited(self) -> int:
        """The sequence of the interviewer's last remark in the open turn, or 0."""
        remarks = self.open_turn.remarks if self.open_turn else ()
        return max((one.sequence for one in remarks if one.kind != REMARK_KIND_REPLY), default=0)

    @property
    def is_over(self) -> bool:
        turns = self.interview.turns
        if not turns or self.open_turn:
            return not turns and self.interview.cut_short
        was_ended = any(remark.intent == interview_pb2.INTENT_END for remark in turns[-1].remarks)
        return was_ended or self.interview.cut_short or len(turns) >= self.interview.question_count

    def reply_to(self, sequence: int) -> int:
        """The sequence of the candidate's stored reply to a remark, or 0."""
        said = (remark for turn in self.interview.turns for remark in turn.remarks)
        replies = {remark.sequence for remark in said if remark.kind == REMARK_KIND_REPLY}
        return sequence + 1 if sequence + 1 in replies else 0

    async def save(self) -> None:
        self._add_usage_and_notices()
        await self.backend.database.write(interviews.save, self.lease, briefing=self.lease.briefing)

    async def save_turn(self, remarks: Sequence[Remark]) -> None:
        """Store the last turn with these remarks added. If it is open, the candidate is next."""
        interview = self.interview
        turn = interview.turns[-1]
        # The reply that was just judged now has its intent.
        judged = turn.remarks[-1:]
        known = len(turn.remarks)
        said_before = sum(len(one.remarks) for one in interview.turns)
        for sequence, remark in enumerate(remarks, said_before + 1):
            remark.sequence, remark.turn_number = sequence, turn.number
            turn.remarks.append(remark)
        if self.open_turn:
            interview.state = interview_pb2.INTERVIEW_STATE_WAITING
            interview.awaited_sequence = turn.remarks[-1].sequence
        self._add_usage_and_notices()

        def store(db: Connection) -> None:
            caller = self.lease.caller
            interviews.save(db, self.lease)
            interviews.save_turn(db, caller, interview.id, turn)
            for reply in judged:
                interviews.save_remark(db, interview.id, reply)
            interviews.add_remarks(db, caller, interview.id, turn.remarks[known:])

        await self.backend.database.write(store)
        self.backend.wakeups.wake(interview.id)

    async def end(self) -> None:
        interview, recollection = self.interview, self.recollection
        interview.state = interview_pb2.INTERVIEW_STATE_ENDED
        interview.end_time.FromDatetime(datetime.now(UTC))
        self._add_usage_and_notices()

        def store(db: Connection) -> None:
            interviews.save(db, self.lease)
            threads.remove(db, interview.id)
            for turn in interview.turns:
                if turn.grade.stronger_answer or turn.grade.stronger_answer_withheld:
                    interviews.save_turn(db, self.lease.caller, interview.id, turn)
            if recollection:
                memory.add(db, self.lease.caller, interview, recollection)

        await self.backend.database.write(store)
        self.backend.wakeups.wake(interview.id)

    def _add_usage_and_notices(self) -> None:
        reported, self.listener = self.listener, Listener()
        add_usage(self.interview.usage, reported.usage)
        for notice in reported.notices:
            if notice not in self.interview.notices:
                self.interview.notices.append(notice)
