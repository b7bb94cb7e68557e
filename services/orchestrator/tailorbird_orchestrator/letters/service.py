"""The gRPC face of letters."""

from google.protobuf.empty_pb2 import Empty

from tailorbird.v1 import letters_pb2 as api
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.letters_pb2 import Letter
from tailorbird.v1.letters_pb2_grpc import LetterServiceServicer
from tailorbird.v1.rewriter_pb2 import (
    DraftLetterRequest,
    ReviseLetterRequest,
    Tailoring,
    WriteLetterPromptRequest,
)
from tailorbird_common.rpc.serving import Context
from tailorbird_orchestrator.access.callers import caller
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.letters.exporting import export_letter
from tailorbird_orchestrator.runs.lifecycle import Lifecycle, demand_success
from tailorbird_orchestrator.store import letters, runs
from tailorbird_orchestrator.store.runs import Lease
from tailorbird_orchestrator.tailoring import editing
from tailorbird_orchestrator.tailoring.run_context import RunContext
from tailorbird_orchestrator.workers import Listener


class LetterService(LetterServiceServicer):
    def __init__(self, backend: Backend, runs: Lifecycle) -> None:
        self._backend = backend
        self._database = backend.database
        self._workers = backend.workers

    async def WriteLetter(self, request: api.WriteLetterRequest, context: Context) -> Letter:
        drafting = DraftLetterRequest(tailoring=await self._describe(request.run_id), asked=request)
        await self._database.read(letters.demand_room, caller(), request.run_id)
        earlier = await self._database.read(letters.changed_by_candidate, caller(), request.run_id)
        drafting.earlier.extend(earlier)
        workers, listener = self._workers, Listener()
        letter = (await workers.follow(workers.rewriter.DraftLetter, drafting, listener)).result
        letter.MergeFrom(Letter(notices=listener.notices, usage=listener.usage))
        return await self._database.write(letters.add, caller(), request.run_id, letter)

    async def GetLetterPrompt(
        self, request: api.GetLetterPromptRequest, context: Context
    ) -> api.GetLetterPromptResponse:
        tailoring = await self._describe(request.run_id)
        asking = WriteLetterPromptRequest(tailoring=tailoring, asked=request)
        prompt = await self._workers.ask(self._workers.rewriter.WriteLetterPrompt, asking)
        return api.GetLetterPromptResponse(text=prompt.text)

    async def ListLetters(
        self, request: api.ListLettersRequest, context: Context
    ) -> api.ListLettersResponse:
        await self._database.read(runs.get, caller(), request.run_id)
        found = await self._database.read(letters.of_run, caller(), request.run_id)
        return api.ListLettersResponse(letters=found)

    async def GetLetter(self, request: api.GetLetterRequest, context: Context) -> Letter:
        return await self._database.read(letters.get, caller(), request.letter_id)

    async def EditLetter(self, request: api.EditLetterRequest, context: Context) -> Letter:
        letter = await self._database.read(letters.get, caller(), request.letter_id)
        if request.revision not in (0, letter.revision):
            raise letters.changed_elsewhere()
        tailoring = await self._describe(letter.run_id)
        revising = ReviseLetterRequest(tailoring=tailoring, letter=letter, asked=request)
        revised = await self._workers.ask(self._workers.rewriter.ReviseLetter, revising)
        return await self._database.write(letters.save, caller(), revised, letter.revision)

    async def ExportLetter(self, request: api.ExportLetterRequest, context: Context) -> Export:
        return await export_letter(self._backend, caller(), request.letter_id, request.options)

    async def DeleteLetter(self, request: api.DeleteLetterRequest, context: Context) -> Empty:
        await self._database.erase(letters.remove, caller(), request.letter_id)
        return Empty()

    async def _describe(self, run_id: str) -> Tailoring:
        run = await self._database.read(runs.get, caller(), run_id)
        demand_success(run)
        # It only reads, so it needs no lease of its own.
        run_context = await RunContext.open(
            self._backend, Lease(caller(), run, epoch=0, trace_parent="")
        )
        return await editing.build_tailoring(run_context, run_context.found)
