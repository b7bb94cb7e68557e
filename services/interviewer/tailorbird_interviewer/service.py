"""The gRPC face of the interviewer."""

from collections.abc import AsyncIterator
from datetime import date
from functools import partial

from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.interview_pb2 import AnswerScores, Grade, PreparationSheet, ProfileReview
from tailorbird.v1.interviewer_pb2 import (
    AskQuestionRequest,
    AskQuestionResponse,
    DescribeRecogniserRequest,
    ImproveAnswersRequest,
    ImproveAnswersResponse,
    InstallRecogniserRequest,
    JudgeReplyRequest,
    JudgeReplyResponse,
    PlanTopicsRequest,
    PlanTopicsResponse,
    RecogniseSpeechRequest,
    RegradeRequest,
    RenderPaperRequest,
    ReviewProfileRequest,
    ScoreAnswersRequest,
    TopicPool,
    WriteReportRequest,
    WriteReportResponse,
    WriteSheetRequest,
)
from tailorbird.v1.interviewer_pb2_grpc import InterviewerServiceServicer
from tailorbird.v1.speech_pb2 import DownloadProgress, SpeechSetup, Transcription
from tailorbird_common.model import ModelClient
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import stream_work
from tailorbird_common.rpc.serving import Context
from tailorbird_common.settings import Settings
from tailorbird_interviewer.dialogue.intake import review_profile
from tailorbird_interviewer.dialogue.replies import judge_reply
from tailorbird_interviewer.grading import grade_against, warm_up
from tailorbird_interviewer.grading.grades import regrade
from tailorbird_interviewer.questions.asking import ask_question
from tailorbird_interviewer.questions.topics import plan_topics
from tailorbird_interviewer.reports.coaching import improve_answers
from tailorbird_interviewer.reports.rendering import render_document
from tailorbird_interviewer.reports.report import write_report
from tailorbird_interviewer.reports.sheet import write_sheet
from tailorbird_interviewer.speech.recogniser import Recogniser


class InterviewerService(InterviewerServiceServicer):
    def __init__(self, settings: Settings, model: ModelClient) -> None:
        self._model = model
        self._recogniser = Recogniser(settings)

    async def ReviewProfile(self, request: ReviewProfileRequest, context: Context) -> ProfileReview:
        return await compute(review_profile, request.profile, request.language)

    async def PlanTopics(
        self, request: PlanTopicsRequest, context: Context
    ) -> AsyncIterator[PlanTopicsResponse]:
        # The first answer would otherwise wait for the grader's data.
        await compute(warm_up)
        plan = partial(plan_topics, request.briefing, request.memory, request.interview)
        yield PlanTopicsResponse(result=TopicPool(topics=await compute(plan)))

    async def AskQuestion(
        self, request: AskQuestionRequest, context: Context
    ) -> AsyncIterator[AskQuestionResponse]:
        work = partial(ask_question, request, self._model)
        async for response in stream_work(AskQuestionResponse, work):
            yield response

    async def JudgeReply(
        self, request: JudgeReplyRequest, context: Context
    ) -> AsyncIterator[JudgeReplyResponse]:
        work = partial(judge_reply, request, self._model)
        async for response in stream_work(JudgeReplyResponse, work):
            yield response

    async def ImproveAnswers(
        self, request: ImproveAnswersRequest, context: Context
    ) -> AsyncIterator[ImproveAnswersResponse]:
        work = partial(improve_answers, request, self._model)
        async for response in stream_work(ImproveAnswersResponse, work):
            yield response

    async def WriteReport(
        self, request: WriteReportRequest, context: Context
    ) -> WriteReportResponse:
        return await compute(write_report, request)

    async def Regrade(self, request: RegradeRequest, context: Context) -> Grade:
        return await compute(regrade, request.turn)

    async def WriteSheet(self, request: WriteSheetRequest, context: Context) -> PreparationSheet:
        return await compute(write_sheet, request.briefing, date.today())

    async def RenderPaper(self, request: RenderPaperRequest, context: Context) -> Export:
        return await compute(render_document, request)

    async def ScoreAnswers(self, request: ScoreAnswersRequest, context: Context) -> AnswerScores:
        scores = (grade_against(a.question, a.reference, a.answer) for a in request.answers)
        return await compute(AnswerScores, scores=scores)

    async def DescribeRecogniser(
        self, request: DescribeRecogniserRequest, context: Context
    ) -> SpeechSetup:
        return self._recogniser.describe()

    async def InstallRecogniser(
        self, request: InstallRecogniserRequest, context: Context
    ) -> AsyncIterator[DownloadProgress]:
        async for progress in self._recogniser.install():
            yield progress

    async def RecogniseSpeech(
        self, request: RecogniseSpeechRequest, context: Context
    ) -> Transcription:
        return await self._recogniser.transcribe(request.audio.content, request.language)
