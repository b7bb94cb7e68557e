"""The parser's gRPC service."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.parser_pb2 import (
    CheckOcrRequest,
    CheckOcrResponse,
    ExtractTextRequest,
    ExtractTextResponse,
    ParseResumeRequest,
    ParseResumeResponse,
    ReadPhotoRequest,
    ReadPhotoResponse,
)
from tailorbird.v1.parser_pb2_grpc import ParserServiceServicer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.loading import importing
from tailorbird_common.model import ModelClient, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter, stream_work
from tailorbird_common.rpc.serving import Context
from tailorbird_common.settings import Settings
from tailorbird_parser import tasks
from tailorbird_parser.reading.formats import is_short_text
from tailorbird_parser.reading.source import OnProgress
from tailorbird_parser.reading.subprocess_pool import Argument, Result, SubprocessPool


class ParserService(ParserServiceServicer):
    def __init__(self, settings: Settings, model: ModelClient) -> None:
        self._model = model
        self._pool = SubprocessPool()

    async def ParseResume(
        self, request: ParseResumeRequest, context: Context
    ) -> AsyncIterator[ParseResumeResponse]:
        async def parse(report: Reporter) -> Resume:
            resume = await self._run(tasks.parse_resume, request.file, [request.file], report)
            if not (request.use_model and self._model.available(Role.READER)):
                return resume
            with importing:
                from tailorbird_parser.structure.model_pass import refine_resume

            return await refine_resume(resume, self._model, report)

        async for response in stream_work(ParseResumeResponse, parse):
            yield response

    async def ExtractText(
        self, request: ExtractTextRequest, context: Context
    ) -> AsyncIterator[ExtractTextResponse]:
        async def extract(report: Reporter) -> str:
            files = list(request.files)
            text, notices = await self._run(tasks.read_posting, files, files, report)
            for notice in notices:
                report.warn(notice.code, notice.message)
            return text

        async for response in stream_work(ExtractTextResponse, extract):
            yield response

    async def ReadPhoto(self, request: ReadPhotoRequest, context: Context) -> ReadPhotoResponse:
        file = request.file
        photo = await self._pool.run(tasks.read_photo, file, file.name, lambda text: None)
        return ReadPhotoResponse(photo=photo)

    async def CheckOcr(self, request: CheckOcrRequest, context: Context) -> CheckOcrResponse:
        with importing:
            from tailorbird_parser.reading.ocr.tesseract import check_installation

        await asyncio.to_thread(check_installation)
        return CheckOcrResponse()

    async def _run(
        self,
        task: Callable[[Argument, OnProgress], Result],
        argument: Argument,
        files: Sequence[File],
        report: Reporter,
    ) -> Result:
        """A short text is read by Python code alone, so it needs no subprocess."""
        if len(files) <= 1 and all(map(is_short_text, files)):
            return await compute(task, argument, report.note)
        return await self._pool.run(task, argument, files[0].name, report.note)
