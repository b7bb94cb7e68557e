"""The gRPC face of candidates."""

from google.protobuf.empty_pb2 import Empty

from tailorbird.v1 import candidates_pb2 as api
from tailorbird.v1.candidates_pb2 import Candidate, Fact
from tailorbird.v1.candidates_pb2_grpc import CandidateServiceServicer
from tailorbird_common.rpc.serving import Context
from tailorbird_orchestrator.access.callers import caller
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.profiles import managing
from tailorbird_orchestrator.runs.lifecycle import Lifecycle


class CandidateService(CandidateServiceServicer):
    def __init__(self, backend: Backend, runs: Lifecycle) -> None:
        self._database = backend.database

    async def ListCandidates(
        self, request: api.ListCandidatesRequest, context: Context
    ) -> api.ListCandidatesResponse:
        return await self._database.read(managing.page, caller(), request)

    async def GetCandidate(self, request: api.GetCandidateRequest, context: Context) -> Candidate:
        return await self._database.read(managing.show, caller(), request.candidate_id)

    async def CreateCandidate(
        self, request: api.CreateCandidateRequest, context: Context
    ) -> Candidate:
        return await self._database.write(managing.create, caller(), request)

    async def DeleteCandidate(self, request: api.DeleteCandidateRequest, context: Context) -> Empty:
        await self._database.erase(managing.remove, caller(), request.candidate_id)
        return Empty()

    async def MergeCandidates(
        self, request: api.MergeCandidatesRequest, context: Context
    ) -> Candidate:
        return await self._database.write(managing.merge, caller(), request)

    async def CreateFact(self, request: api.CreateFactRequest, context: Context) -> Fact:
        return await self._database.write(managing.add_fact, caller(), request)

    async def UpdateFact(self, request: api.UpdateFactRequest, context: Context) -> Fact:
        return await self._database.erase(managing.change_fact, caller(), request)

    async def DeleteFact(self, request: api.DeleteFactRequest, context: Context) -> Empty:
        await self._database.erase(managing.remove_fact, caller(), request)
        return Empty()
