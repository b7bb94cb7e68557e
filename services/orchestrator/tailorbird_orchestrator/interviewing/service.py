"""The gRPC face of interviews."""

from collections.abc import AsyncIterator

from google.protobuf.empty_pb2 import Empty

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import interviewer_pb2 as worker_api
from tailorbird.v1 import interviews_pb2 as api
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.interview_pb2 import AnswerScores, Interview, InterviewReport, ProfileReview
from tailorbird.v1.interviews_pb2_grpc import InterviewServiceServicer
from tailorbird.v1.run_pb2 import Run
from tailorbird.v1.speech_pb2 import DownloadProgress, SpeechSetup, Transcription
from tailorbird_common.rpc.serving import Context
from tailorbird_orchestrator.access.callers import LOCAL, caller
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.coordination.runner import JobRunner
from tailorbird_orchestrator.interviewing import disputes, evidence, intake
from tailorbird_orchestrator.interviewing.conversation import Conversations
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tailorbird_orchestrator.store import memory, pages
from tailorbird_orchestrator.store.interview_tables import interviews
from tailorbird_orchestrator.store.names import not_found

Updates = AsyncIterator[api.InterviewUpdate]


class InterviewService(InterviewServiceServicer):
    def __init__(self, backend: Backend, runs: Lifecycle, runner: JobRunner) -> None:
        self._backend = backend
        self._database = backend.database
        self._workers = backend.workers
        self._interviewer = backend.workers.interviewer
        self._runs = runs
        self._interviews = Conversations(backend, runs, runner)

    async def CheckProfile(
        self, request: api.CheckProfileRequest, context: Context
    ) -> ProfileReview:
        return await intake.review_profile(self._workers, request.profile, request.language)

    async def StartInterview(self, request: api.StartInterviewRequest, context: Context) -> Updates:
        interview_id = await self._interviews.start(caller(), request)
        async for update in self._interviews.watch(caller(), interview_id, 0):
            yield update

    async def SubmitAnswer(self, request: api.SubmitAnswerRequest, context: Context) -> Updates:
        await self._interviews.reply(caller(), request)
        async for update in self._interviews.watch(
            caller(), request.interview_id, request.reply_to
        ):
            yield update

    async def WatchInterview(self, request: api.WatchInterviewRequest, context: Context) -> Updates:
        watch = self._interviews.watch(caller(), request.interview_id, request.after_sequence)
        async for update in watch:
            yield update

    async def GetInterview(self, request: api.GetInterviewRequest, context: Context) -> Interview:
        return await self._interviews.get(caller(), request.interview_id)

    async def ListInterviews(
        self, request: api.ListInterviewsRequest, context: Context
    ) -> api.ListInterviewsResponse:
        found, token = await self._database.read(
            pages.page, interviews.c.interview, caller(), request.page_size, request.page_token
        )
        for interview in found:
            interview.ClearField("topics")
            if interview.report.feedback_prompt:
                interview.report.ClearField("feedback_prompt")
            if interview.report.HasField("score"):
                interview.report.CopyFrom(InterviewReport(score=interview.report.score))
        return api.ListInterviewsResponse(interviews=found, next_page_token=token)

    async def EndInterview(self, request: api.EndInterviewRequest, context: Context) -> Interview:
        return await self._interviews.end(caller(), request.interview_id)

    async def DeleteInterview(self, request: api.DeleteInterviewRequest, context: Context) -> Empty:
        await self._interviews.delete(caller(), request.interview_id)
        return Empty()

    async def ExportInterview(
        self, request: api.ExportInterviewRequest, context: Context
    ) -> Export:
        interview = await self._interviews.get(caller(), request.interview_id)
        disputes.demand_ended(interview)
        paper = worker_api.RenderPaperRequest(interview=interview, format=request.format)
        return await self._workers.ask(self._interviewer.RenderPaper, paper)

    async def ConfirmEvidence(self, request: api.ConfirmEvidenceRequest, context: Context) -> Run:
        run_id = await evidence.confirm(self._backend, caller(), request)
        return await self._runs.get(caller(), run_id) if run_id else Run()

    async def DisputeMark(self, request: api.DisputeMarkRequest, context: Context) -> Interview:
        await disputes.dispute(self._backend, caller(), request)
        return await self._interviews.get(caller(), request.interview_id)

    async def PrepareInterview(
        self, request: api.PrepareInterviewRequest, context: Context
    ) -> api.PrepareInterviewResponse:
        briefing = await intake.brief_for_sheet(self._backend, self._runs, caller(), request.intake)
        writing = worker_api.WriteSheetRequest(briefing=briefing)
        sheet, export = await self._workers.ask(self._interviewer.WriteSheet, writing), None
        if request.format:
            paper = worker_api.RenderPaperRequest(sheet=sheet, format=request.format)
            export = await self._workers.ask(self._interviewer.RenderPaper, paper)
        return api.PrepareInterviewResponse(sheet=sheet, export=export)

    async def GradeAnswers(
        self, request: api.GradeAnswersRequest, context: Context
    ) -> AnswerScores:
        scoring = worker_api.ScoreAnswersRequest(answers=request.answers)
        return await self._workers.ask(self._interviewer.ScoreAnswers, scoring)

    async def DescribeSpeech(
        self, request: api.DescribeSpeechRequest, context: Context
    ) -> SpeechSetup:
        asking = worker_api.DescribeRecogniserRequest()
        setup = await self._workers.ask(self._interviewer.DescribeRecogniser, asking)
        setup.may_download = caller() == LOCAL
        return setup

    async def DownloadSpeechModel(
        self, request: api.DownloadSpeechModelRequest, context: Context
    ) -> AsyncIterator[DownloadProgress]:
        if caller() != LOCAL:
            message = "The speech model is set by whoever runs the mesh."
            raise TailorbirdError(Reason.NOT_ALLOWED, message)
        asking = worker_api.InstallRecogniserRequest()
        async for progress in self._workers.stream(self._interviewer.InstallRecogniser, asking):
            yield progress

    async def Transcribe(self, request: api.TranscribeRequest, context: Context) -> Transcription:
        asking = worker_api.RecogniseSpeechRequest(audio=request.audio, language=request.language)
        return await self._workers.ask(self._interviewer.RecogniseSpeech, asking)

    async def GetMemory(
        self, request: api.GetMemoryRequest, context: Context
    ) -> api.GetMemoryResponse:
        whose = (caller(), request.candidate_id)
        return api.GetMemoryResponse(
            recollections=await self._database.read(memory.find, *whose),
            candidate_names=await self._database.read(memory.candidate_names, *whose),
        )

    async def EraseMemory(self, request: api.EraseMemoryRequest, context: Context) -> Empty:
        erased = await self._database.erase(memory.erase, caller(), request.candidate_id)
        if request.candidate_id and not erased:
            raise not_found("memory of candidate", request.candidate_id)
        return Empty()
