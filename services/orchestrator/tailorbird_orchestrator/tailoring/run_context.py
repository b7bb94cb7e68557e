"""What a run's steps and reviews work on: its results so far, and the method that adds one."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection

from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import RunResult, StepResult
from tailorbird.v1.scorer_pb2 import DescribeScorerRequest, DescribeScorerResponse
from tailorbird_common.observability import metrics
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.profiles import updating
from tailorbird_orchestrator.profiles.reading import Profile, read_profile
from tailorbird_orchestrator.runs.outcome import absorb
from tailorbird_orchestrator.store import candidates, results, runs
from tailorbird_orchestrator.store.results import NewResult
from tailorbird_orchestrator.store.runs import Lease
from tailorbird_orchestrator.tailoring.outbox import Outbox


@dataclass
class RunContext:
    backend: Backend
    lease: Lease

    def __post_init__(self) -> None:
        self.found = RunResult()
        self.results: dict[str, StepResult] = {}
        self.inherited: dict[str, StepResult] = {}
        # The last attempt at each entry's draft, an earlier owner's too.
        self.draft_attempts: Counter[str] = Counter()
        self.has_resume = asyncio.Event()
        self.outbox = Outbox(self.backend, self.lease)
        self._scorer: DescribeScorerResponse | None = None
        self._profile: Profile | None = None

    @classmethod
    async def open(cls, backend: Backend, lease: Lease) -> Self:
        context = cls(backend, lease)
        await backend.database.read(context._load)
        return context

    @property
    def today(self) -> str:
        """The day that the run began, so that its scores do not drift."""
        return self.lease.run.create_time.ToDatetime().date().isoformat()

    async def scorer(self) -> DescribeScorerResponse:
        if self._scorer is None:
            workers = self.backend.workers
            self._scorer = await workers.ask(workers.scorer.DescribeScorer, DescribeScorerRequest())
        return self._scorer

    async def profile(self, resume: Resume) -> Profile:
        """It is read once, so whatever adds to it calls `forget_profile`."""
        if self._profile is None:
            database, run = self.backend.database, self.lease.run
            if not (run.candidate_id or run.HasField("end_time")):
                run.candidate_id = await database.write(updating.join, self.lease, resume)
            self._profile = await database.read(self._read_profile)
        return self._profile

    def forget_profile(self) -> None:
        self._profile = None

    async def answers(self, resume: Resume) -> list[StoredAnswer]:
        return (await self.profile(resume)).answers

    async def record(
        self, key: str, result: StepResult, event: Event | None = None, cache_key: str | None = None
    ) -> None:
        if event:
            self.outbox.add_event(event)
        await self.outbox.store(NewResult(key, result, cache_key, key in self.inherited))
        if key not in self.inherited:
            known = {edit.id for edit in self.found.edits}
            metrics.count_held_back(edit for edit in result.edits if edit.id not in known)
        self._keep(key, result)

    def _keep(self, key: str, result: StepResult) -> None:
        self.results[key] = result
        absorb(self.found, result)
        if result.HasField("resume"):
            self.has_resume.set()

    def _read_profile(self, db: Connection) -> Profile:
        caller = self.lease.caller
        # The run may have been given another candidate since it was taken up.
        return read_profile(db, caller, candidates.id_of_run(db, self.lease.run.id))

    def _load(self, db: Connection) -> None:
        for key, result in results.reached(db, self.lease.run.id).items():
            self._keep(key, result)
        self.inherited = results.inherited(db, self.lease.run.id)
        if not self.lease.run.HasField("end_time"):
            for event in runs.all_events(db, self.lease):
                self.draft_attempts |= {event.draft.entry_id: event.draft.attempt}
