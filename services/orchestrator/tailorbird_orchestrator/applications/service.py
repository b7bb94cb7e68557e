"""The gRPC face of applications."""

import asyncio

from google.protobuf.empty_pb2 import Empty

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import applications_pb2 as api
from tailorbird.v1.applications_pb2 import Application
from tailorbird.v1.applications_pb2_grpc import ApplicationServiceServicer
from tailorbird.v1.document_pb2 import Document, Source
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.orchestrator_pb2 import ReadJobRequest
from tailorbird.v1.run_pb2 import Run
from tailorbird_common.documents.exports import new_export
from tailorbird_common.rpc.serving import Context
from tailorbird_orchestrator import assessments
from tailorbird_orchestrator.access.callers import caller
from tailorbird_orchestrator.applications import fields, records, sending, spreadsheet
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tailorbird_orchestrator.store import application_matching, applications


class ApplicationService(ApplicationServiceServicer):
    def __init__(self, backend: Backend, runs: Lifecycle) -> None:
        self._backend = backend
        self._database = backend.database
        self._runs = runs

    async def ListApplications(
        self, request: api.ListApplicationsRequest, context: Context
    ) -> api.ListApplicationsResponse:
        fields.check_date("today", request.today)
        if request.due_only and not request.today:
            raise TailorbirdError(Reason.BAD_REQUEST, "due_only needs today's date.")
        for status in request.statuses:
            fields.check_status(status)
        return await self._database.read(records.page, caller(), request)

    async def GetApplication(
        self, request: api.GetApplicationRequest, context: Context
    ) -> Application:
        fields.check_date("today", request.today)
        return await self._get(request.application_id, request.today)

    async def CreateApplication(
        self, request: api.CreateApplicationRequest, context: Context
    ) -> Application:
        own = fields.checked(request.fields)
        read = await self._read_posting(request.posting)
        if not (read.posting_text or read.link or own.get("title") or own.get("link")):
            raise TailorbirdError(Reason.BAD_REQUEST, "Give the posting, its title or its link.")
        saving = application_matching.save_posting
        return await self._get(await self._database.write(saving, caller(), read, own))

    async def UpdateApplication(
        self, request: api.UpdateApplicationRequest, context: Context
    ) -> Application:
        values = fields.checked(request.fields)
        if values:
            await self._database.write(
                applications.change, caller(), request.application_id, values
            )
        return await self._get(request.application_id)

    async def DeleteApplication(
        self, request: api.DeleteApplicationRequest, context: Context
    ) -> Empty:
        await self._database.erase(
            records.remove, caller(), request.application_id, force=request.force
        )
        return Empty()

    async def MarkSent(
        self, request: api.MarkSentRequest, context: Context
    ) -> api.MarkSentResponse:
        notices = await sending.mark_sent(self._backend, self._runs, caller(), request)
        application = await self._get(request.application_id, request.today)
        return api.MarkSentResponse(application=application, notices=notices)

    async def GetSentFile(self, request: api.GetSentFileRequest, context: Context) -> Export:
        named = (caller(), request.application_id, request.file)
        return new_export(await self._database.read(applications.sent_file, *named))

    async def DeleteSentFile(
        self, request: api.DeleteSentFileRequest, context: Context
    ) -> Application:
        named = (caller(), request.application_id, request.file)
        await self._database.erase(applications.remove_sent, *named)
        return await self._get(request.application_id)

    async def ExportApplications(
        self, request: api.ExportApplicationsRequest, context: Context
    ) -> Export:
        found = [one async for one in spreadsheet.every_application(self._database, caller())]
        return new_export(await asyncio.to_thread(spreadsheet.to_csv, found))

    async def _get(self, application_id: str, today: str = "") -> Application:
        return await self._database.read(records.read, caller(), application_id, today)

    async def _read_posting(self, posting: Source) -> Application:
        fields.checked(api.ApplicationFields(link=posting.link))
        as_if_run = Run(job=Document(link=posting.link))
        if not posting.WhichOneof("content"):
            return application_matching.describe(as_if_run, "")
        job = (await assessments.read_job(self._backend, caller(), ReadJobRequest(job=posting))).job
        as_if_run.job_title, as_if_run.company = job.title, job.company
        return application_matching.describe(as_if_run, job.text)
