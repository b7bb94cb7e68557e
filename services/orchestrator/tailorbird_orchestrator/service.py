"""The gRPC face of the orchestrator."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from google.protobuf.empty_pb2 import Empty

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1.document_pb2 import Document, Source
from tailorbird.v1.edit_pb2 import Answer, CheckedClaim
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.orchestrator_pb2_grpc import OrchestratorServiceServicer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.rewriter_pb2 import RenderRequest
from tailorbird.v1.run_pb2 import Run
from tailorbird.v1.scorer_pb2 import DescribeScorerRequest
from tailorbird_common.resume.composing import compose
from tailorbird_common.rpc.serving import Context
from tailorbird_orchestrator import assessments
from tailorbird_orchestrator.access.callers import caller, create_key, is_bound
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.requests import links, reading
from tailorbird_orchestrator.requests.replies import check_reply, fill_in
from tailorbird_orchestrator.requests.sources import check_source
from tailorbird_orchestrator.runs import review
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tailorbird_orchestrator.runs.resume_editing import edit_resume
from tailorbird_orchestrator.store import answers, documents


class OrchestratorService(OrchestratorServiceServicer):
    def __init__(self, backend: Backend, runs: Lifecycle) -> None:
        self._backend = backend
        self._database = backend.database
        self._runs = runs

    async def Tailor(self, request: api.TailorRequest, context: Context) -> AsyncIterator[Event]:
        run = await self._runs.create(caller(), request.run)
        async for event in self._runs.watch(caller(), run.id, request.after_sequence):
            yield event

    async def CreateRun(self, request: api.CreateRunRequest, context: Context) -> Run:
        return await self._runs.create(caller(), request)

    async def GetRun(self, request: api.GetRunRequest, context: Context) -> Run:
        return await self._runs.get(caller(), request.run_id)

    async def ListRuns(
        self, request: api.ListRunsRequest, context: Context
    ) -> api.ListRunsResponse:
        return await self._runs.page(caller(), request)

    async def WatchRun(
        self, request: api.WatchRunRequest, context: Context
    ) -> AsyncIterator[Event]:
        async for event in self._runs.watch(caller(), request.run_id, request.after_sequence):
            yield event

    async def CancelRun(self, request: api.CancelRunRequest, context: Context) -> Run:
        return await self._runs.cancel(caller(), request.run_id)

    async def DeleteRun(self, request: api.DeleteRunRequest, context: Context) -> Empty:
        await self._runs.delete(caller(), request.run_id)
        return Empty()

    async def ExportRun(self, request: api.ExportRunRequest, context: Context) -> Export:
        return await self._runs.export(caller(), request)

    async def Rerun(self, request: api.RerunRequest, context: Context) -> Run:
        return await self._runs.rerun(caller(), request)

    async def DecideEdits(self, request: api.DecideEditsRequest, context: Context) -> Run:
        await review.decide_edits(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def AnswerQuestions(self, request: api.AnswerQuestionsRequest, context: Context) -> Run:
        await review.answer_questions(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def ReviseEntry(self, request: api.ReviseEntryRequest, context: Context) -> Run:
        await review.revise_entry(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def GetPrompt(
        self, request: api.GetPromptRequest, context: Context
    ) -> api.GetPromptResponse:
        text = await review.get_prompt(self._backend, caller(), request.run_id)
        return api.GetPromptResponse(text=text)

    async def SubmitDraft(self, request: api.SubmitDraftRequest, context: Context) -> Run:
        await review.submit_draft(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def CorrectRun(self, request: api.CorrectRunRequest, context: Context) -> Run:
        await review.correct_posting(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def EditResume(self, request: api.EditResumeRequest, context: Context) -> Run:
        await edit_resume(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def SettleGaps(self, request: api.SettleGapsRequest, context: Context) -> Run:
        await review.settle_gaps(self._backend, caller(), request)
        return await self._runs.get(caller(), request.run_id)

    async def ListAnswers(
        self, request: api.ListAnswersRequest, context: Context
    ) -> api.ListAnswersResponse:
        return api.ListAnswersResponse(answers=await self._database.read(answers.find, caller()))

    async def UpdateAnswer(
        self, request: api.UpdateAnswerRequest, context: Context
    ) -> api.StoredAnswer:
        def change(answer: Answer) -> None:
            fill_in(answer, request.reply, request.text, request.choice)

        check_reply(request.reply, request.text)
        return await self._database.erase(answers.change, caller(), request.answer_id, change)

    async def DeleteAnswer(self, request: api.DeleteAnswerRequest, context: Context) -> Empty:
        await self._database.erase(answers.remove, caller(), request.answer_id)
        return Empty()

    async def CreateDocument(
        self, request: api.CreateDocumentRequest, context: Context
    ) -> Document:
        check_source(request.source, "document")
        return await self._database.write(documents.add, caller(), request.source, kept=True)

    async def DeleteDocument(self, request: api.DeleteDocumentRequest, context: Context) -> Empty:
        await self._database.erase(documents.remove, caller(), request.document_id)
        return Empty()

    async def CorrectResume(self, request: api.CorrectResumeRequest, context: Context) -> Resume:
        return await self._runs.correct(caller(), request)

    async def FetchPosting(self, request: api.FetchPostingRequest, context: Context) -> Source:
        return await links.fetch_posting(self._backend, caller(), request.url)

    async def ComposeResume(self, request: api.ComposeResumeRequest, context: Context) -> Export:
        resume, workers = await asyncio.to_thread(compose, request.answers), self._backend.workers
        rendering = RenderRequest(resume=resume, options=request.options)
        return await workers.ask(workers.rewriter.Render, rendering)

    async def ReadResume(self, request: api.ReadResumeRequest, context: Context) -> Resume:
        return await assessments.read_resume(self._backend, caller(), request)

    async def ReadJob(self, request: api.ReadJobRequest, context: Context) -> api.ReadJobResponse:
        return await assessments.read_job(self._backend, caller(), request)

    async def CorrectJob(self, request: api.CorrectJobRequest, context: Context) -> Job:
        if not request.HasField("job"):
            raise TailorbirdError(Reason.BAD_REQUEST, "Give the job that ReadJob returned.")
        return await reading.correct_job(self._backend.workers, request.job, request.corrections)

    async def Compare(
        self, request: api.CompareRequest, context: Context
    ) -> AsyncIterator[api.CompareResponse]:
        async with aclosing(assessments.compare(self._backend.workers, request)) as responses:
            async for response in responses:
                yield response

    async def Verify(
        self, request: api.VerifyRequest, context: Context
    ) -> AsyncIterator[CheckedClaim]:
        for checked in await assessments.verify(self._backend, caller(), request):
            yield checked

    async def DescribeSetup(self, request: api.DescribeSetupRequest, context: Context) -> api.Setup:
        setup = api.Setup(user=caller().user, key_is_bound=is_bound())
        if not request.caller_only:
            workers = self._backend.workers
            scorer = await workers.ask(workers.scorer.DescribeScorer, DescribeScorerRequest())
            setup.model, setup.writer_model = scorer.model, scorer.writer_model
            setup.model_host = scorer.model_host
        return setup

    async def CreateKey(
        self, request: api.CreateKeyRequest, context: Context
    ) -> api.CreateKeyResponse:
        return api.CreateKeyResponse(key=await create_key(self._database, request))
