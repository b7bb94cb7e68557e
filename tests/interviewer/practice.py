"""Sits an interview as the orchestrator would run it, on resumes that the real parser has read."""

from datetime import datetime, timedelta
from functools import cache

from tailorbird.v1.interview_pb2 import Briefing, Interview, Profile, Remark, RemarkKind
from tailorbird.v1.interviewer_pb2 import AskQuestionRequest, JudgeReplyRequest, WriteReportRequest
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.dialogue.replies import judge_reply
from tailorbird_interviewer.questions.asking import ask_question, write_turn
from tailorbird_interviewer.questions.catalogue import stock_by_id
from tailorbird_interviewer.questions.choosing import Choice
from tailorbird_interviewer.questions.topics import plan_topics
from tailorbird_interviewer.reports.report import write_report
from tailorbird_scorer.matching import score_match
from tests.rewriter.editing.tailoring import TODAY, start_pair

START = datetime(2026, 1, 15, 9)
SECONDS_TO_REPLY = 40
PERSISTENCE = "redis.rdb-and-aof"
VAGUE = "It depends. I always do my best, work hard and communicate well with the team."
STORY = (
    "Last spring our billing job failed twice a week. I traced it to a lock on the ledger table "
    "and rewrote the job in small batches, because a retry would only have hidden the fault. "
    "I tested it on a copy of production and wrote a runbook for the night shift. As a result, "
    "failures fell from 8 a month to 0, and invoices went out two days earlier."
)


@cache
def pair(name):
    tailoring = start_pair(name).tailoring
    resume, job = tailoring.resume, tailoring.job
    match = score_match(resume, job, TODAY)
    return Briefing(resume=resume, job=job, match=match, language=resume.language)


def role(text, language="en"):
    return Briefing(profile=Profile(role=text), language=language)


def knowing(turn):
    """A strong candidate's answer."""
    solutions = {question.id: question.solution for question in load_code_questions()}
    if turn.rubric.traits:
        return f"{turn.topic.name}: {STORY}"
    return solutions.get(turn.rubric.source_id) or " ".join(turn.rubric.key_points)


class Practice:
    def __init__(self, briefing, count=10, memory=(), settings=None, seed="first", day=0):
        self.known = {"briefing": briefing, "memory": memory}
        self.now = START + timedelta(days=day)
        self.interview = Interview(
            id=seed, question_count=count, language=briefing.language, create_time=self.now
        )
        self.interview.topics.extend(plan_topics(briefing, memory, self.interview))
        self.model = ModelClient(settings or Settings(model="", writer_model=""))
        self.news = []
        self.turns = self.interview.turns

    @property
    def turn(self):
        return self.turns[-1]

    @property
    def warnings(self):
        return [each.notice for each in self.news if each.HasField("notice")]

    async def ask(self):
        request = AskQuestionRequest(interview=self.interview, **self.known)
        return self._open(await ask_question(request, self.model, Reporter(self.news.append)))

    def pose(self, stock_id):
        """Ask one stock question, whatever the interviewer would have chosen."""
        request = AskQuestionRequest(interview=self.interview, **self.known)
        stock = stock_by_id()[stock_id]
        choice = Choice(self.interview.topics[-1], stock, b"")
        turn = self._open(write_turn(request, choice))
        turn.topic.name = stock.wording[self.interview.language].topic
        return turn

    async def reply(self, text, **fields):
        self.now += timedelta(seconds=SECONDS_TO_REPLY)
        reply = self._add(Remark(kind=RemarkKind.REMARK_KIND_REPLY, text=text, **fields))
        request = JudgeReplyRequest(briefing=self.known["briefing"], turn=self.turn)
        reaction = await judge_reply(request, self.model, Reporter(self.news.append))
        reply.intent = reaction.intent
        for remark in reaction.remarks:
            self._add(remark)
        if reaction.HasField("grade"):
            self.turn.grade.CopyFrom(reaction.grade)
        return reaction

    async def settle(self, text):
        """Say the same until the question closes."""
        while not self.turn.HasField("grade"):
            await self.reply(text)
        return self.turn.grade

    async def sit(self, candidate):
        while len(self.turns) < self.interview.question_count:
            await self.settle(candidate(await self.ask()))
        return self.finish()

    def finish(self):
        ending = write_report(WriteReportRequest(interview=self.interview, **self.known))
        self.interview.report.CopyFrom(ending.report)
        ending.recollection.time = self.now
        return ending

    def _open(self, turn):
        self.turns.append(turn)
        self.turn.remarks[-1].time = self.now
        return self.turn

    def _add(self, remark):
        self.turn.remarks.append(remark)
        self.turn.remarks[-1].time = self.now
        return self.turn.remarks[-1]
