"""A run's life as its user sees it: created, watched, cancelled, done again, exported, deleted."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import orchestrator_pb2 as api
from tailorbird.v1 import run_pb2
from tailorbird.v1.document_pb2 import Source
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.export_pb2 import EXPORT_FORMAT_DOCX, EXPORT_FORMAT_PDF, Export
from tailorbird.v1.resume_pb2 import Correction, Resume
from tailorbird.v1.rewriter_pb2 import RenderRequest
from tailorbird.v1.run_pb2 import Run
from tailorbird_common.observability import tracing
from tailorbird_common.resume.corrections import correct_resume, is_corrected
from tailorbird_common.rpc.computing import compute
from tailorbird_orchestrator.access.plans import allowance
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.coordination.runner import JobRunner
from tailorbird_orchestrator.requests import reading
from tailorbird_orchestrator.requests.sources import check_source
from tailorbird_orchestrator.runs.edit_states import add_edit_states
from tailorbird_orchestrator.runs.file_names import application_file_name
from tailorbird_orchestrator.runs.outcome import sum_up
from tailorbird_orchestrator.store import candidates, documents, labels, queue, results, runs, usage
from tailorbird_orchestrator.store.jobs import Job, Kind
from tailorbird_orchestrator.store.names import new_id, not_found
from tailorbird_orchestrator.store.repeats import RequestStamp
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.tailoring.inheritance import results_to_inherit
from tailorbird_orchestrator.workers import Listener

# This process wakes the watchers of a run that it executes, so they have little to poll for.
_OWN_RUN_POLL_SECONDS = 5


class Lifecycle:
    def __init__(self, backend: Backend, runner: JobRunner) -> None:
        self._backend = backend
        self._database = backend.database
        self._runner = runner

    async def create(self, caller: Caller, request: api.CreateRunRequest) -> Run:
        return await self._start(caller, request, RequestStamp.of(request))

    async def rerun(self, caller: Caller, request: api.RerunRequest) -> Run:
        if request.from_step not in run_pb2.Step.values():
            raise TailorbirdError(Reason.BAD_REQUEST, "from_step is not a step.")
        if request.forget_corrections and request.corrections:
            raise TailorbirdError(Reason.BAD_REQUEST, "Forget corrections or add some, not both.")
        stamp = RequestStamp.of(request)
        if first := await self._database.read(runs.find_repeated, caller, stamp):
            return first
        parent = await self._database.read(runs.get, caller, request.run_id)
        if not parent.HasField("end_time"):
            raise TailorbirdError(Reason.WRONG_STATE, f"Run {parent.id} has not ended yet.")
        again = api.CreateRunRequest(
            resume=Source(document_id=parent.resume.id),
            job=request.job if request.HasField("job") else Source(document_id=parent.job.id),
            options=request.options if request.HasField("options") else parent.options,
        )
        corrected = await self._corrected(caller, parent.resume.id, request.corrections)

        def inherit(db: Connection, run: Run) -> None:
            """In the transaction that stores the run, so that a refused rerun changes nothing."""
            if corrected or request.forget_corrections:
                documents.save_corrected_resume(db, caller, run.resume.id, corrected)
            reached = results.reached(db, parent.id)
            resume = documents.corrected_resume(db, caller, run.resume.id)
            redone = {run_pb2.STEP_ANALYZE_JOB} if request.HasField("job") else set()
            if request.forget_corrections or (resume and resume != sum_up(reached.values()).resume):
                redone.add(run_pb2.STEP_PARSE_RESUME)
            from_step = request.from_step or run_pb2.STEP_GENERATE_SUGGESTIONS
            kept = results_to_inherit(reached, results.inherited(db, parent.id), from_step, redone)
            results.add_inherited(db, caller, run, kept)

        return await self._start(caller, again, stamp, parent.id, inherit)

    async def correct(self, caller: Caller, request: api.CorrectResumeRequest) -> Resume:
        resume = await self._corrected(caller, request.document_id, request.corrections)
        if resume is None:
            raise TailorbirdError(Reason.BAD_REQUEST, "The request has no corrections.")
        await self._database.write(
            documents.save_corrected_resume, caller, request.document_id, resume
        )
        return resume

    async def get(self, caller: Caller, run_id: str) -> Run:
        run = await self._database.read(_with_result, caller, run_id)
        await compute(add_edit_states, run.result)
        return run

    async def page(self, caller: Caller, request: api.ListRunsRequest) -> api.ListRunsResponse:
        found, token = await self._database.read(runs.page, caller, request)
        return api.ListRunsResponse(runs=found, next_page_token=token)

    async def watch(self, caller: Caller, run_id: str, sequence: int) -> AsyncIterator[Event]:
        """Each watcher reads the database at its own pace, so a slow one holds up nobody."""
        database, wakeups = self._database.patient(), self._backend.wakeups
        job = Job(Kind.RUN, run_id)
        with wakeups.watching(run_id) as wait:
            # The first is always a read, which finds only the caller's own run.
            events, is_over = await database.read(runs.events_after, caller, run_id, sequence)
            while True:
                for event in events:
                    sequence = event.sequence
                    yield event
                if is_over:
                    return
                self._runner.want(job)
                if len(events) < runs.EVENTS_PER_READ:
                    is_own = self._runner.is_executing(job)
                    await wait(_OWN_RUN_POLL_SECONDS if is_own else None)
                events, is_over = list(wakeups.following(run_id, sequence)), False
                if not events:
                    events, is_over = await database.read(
                        runs.events_after, caller, run_id, sequence
                    )

    async def cancel(self, caller: Caller, run_id: str) -> Run:
        run = await self._database.write(runs.cancel, caller, run_id)
        self._stop(run_id)
        return run

    async def delete(self, caller: Caller, run_id: str) -> None:
        await self._database.erase(runs.remove, caller, run_id)
        self._stop(run_id)

    async def export(self, caller: Caller, request: api.ExportRunRequest) -> Export:
        run = await self._database.read(_with_result, caller, request.run_id)
        demand_success(run)
        resume, workers = run.result.resume, self._backend.workers
        original = await reading.editable_original(self._backend, caller, run, resume)
        rendering = RenderRequest(
            resume=resume,
            edits=run.result.edits,
            original=original,
            options=request.options,
        )
        # The user's own file may have no place for a correction.
        may_be_new_docx = request.options.format == EXPORT_FORMAT_DOCX and (
            request.options.theme or not original or is_corrected(resume)
        )
        if may_be_new_docx or request.options.format == EXPORT_FORMAT_PDF:
            rendering.photo = await reading.read_photo(self._backend, caller, run)
        export = await workers.ask(workers.rewriter.Render, rendering)
        export.file.name = application_file_name(run, export.file.name)
        return export

    def _stop(self, run_id: str) -> None:
        self._runner.stop(Job(Kind.RUN, run_id))
        self._backend.wakeups.wake(run_id)

    async def _corrected(
        self, caller: Caller, document_id: str, corrections: Sequence[Correction]
    ) -> Resume | None:
        if not corrections:
            return None
        # Corrections name ids of the reading that the user last saw.
        seen = (
            await self._database.read(documents.corrected_resume, caller, document_id)
            or await self._database.read(results.latest_resume, caller, document_id)
            or await reading.read_resume(
                self._backend, caller, Source(document_id=document_id), Listener(), use_model=False
            )
        )
        corrected = correct_resume(seen, corrections)
        corrected.revision = new_id()
        return corrected

    async def _start(
        self,
        caller: Caller,
        request: api.CreateRunRequest,
        stamp: RequestStamp,
        parent_id: str = "",
        inherit: Callable[[Connection, Run], None] | None = None,
    ) -> Run:
        check_source(request.resume, "resume")
        check_source(request.job, "posting")
        if request.options.max_pages < 0:
            raise TailorbirdError(Reason.BAD_REQUEST, "max_pages cannot be negative.")
        labels.check(request.options.labels)
        new = Run(
            id=new_id(),
            state=run_pb2.RUN_STATE_QUEUED,
            options=request.options,
            parent_run_id=parent_id,
            trace_id=tracing.current_trace_id(),
        )
        trace_parent = tracing.current_trace_parent()

        def store(db: Connection) -> Run:
            queue.lock(db, caller)
            if first := runs.find_repeated(db, caller, stamp):
                return first
            candidate_id = request.options.candidate_id
            if candidate_id and not parent_id and not candidates.exists(db, caller, candidate_id):
                raise not_found("candidate", candidate_id)
            # Documents are always locked in the order of their ids, so that none deadlocks.
            inputs = [(request.resume, new.resume), (request.job, new.job)]
            for source, document in sorted(
                inputs, key=lambda one: documents.describe(caller, one[0]).id
            ):
                document.CopyFrom(documents.add(db, caller, source))
            allowed = allowance(db, self._backend.settings, caller.tenant)
            if not self._runner.has_engine:
                # Nobody may be executing what the user's earlier commands left.
                allowed = replace(allowed, runs_at_once=None)
            runs.add(db, caller, new, stamp, trace_parent, allowed)
            usage.count_run(db, caller)
            if inherit:
                inherit(db, new)
            return new

        run = await self._database.write(store)
        self._runner.want(Job(Kind.RUN, run.id))
        return run


def demand_success(run: Run) -> None:
    if run.state != run_pb2.RUN_STATE_SUCCEEDED:
        state = runs.state_name(run)
        raise TailorbirdError(Reason.WRONG_STATE, f"Run {run.id} has not succeeded: it is {state}.")


def _with_result(db: Connection, caller: Caller, run_id: str) -> Run:
    run = runs.get(db, caller, run_id)
    run.result.CopyFrom(sum_up(results.reached(db, run.id).values()))
    return run
