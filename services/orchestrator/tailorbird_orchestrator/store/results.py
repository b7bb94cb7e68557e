"""What steps found and what the user decided, one row each. A run's result is their sum."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import Run, StepResult
from tailorbird_orchestrator.store import documents, runs, schema
from tailorbird_orchestrator.store.names import searchable
from tailorbird_orchestrator.store.runs import Lease
from tailorbird_orchestrator.store.schema import Caller, results

_OF_RUN = results.c.run_id == bindparam("run")
_NEXT_POSITION = select(func.count(results.c.position)).where(_OF_RUN).scalar_subquery()
_ADD = insert(results).values(position=_NEXT_POSITION)
_REACH = (
    update(results)
    .where(_OF_RUN, results.c.key == bindparam("reached"), results.c.position.is_(None))
    .values(position=_NEXT_POSITION)
)
_BY_KEY = select(results.c.key, results.c.result).where(_OF_RUN)
_REACHED = _BY_KEY.where(results.c.position.is_not(None)).order_by(results.c.position)
_INHERITED = _BY_KEY.where(results.c.position.is_(None))
_CACHED = (
    select(results.c.result)
    .filter_by(tenant=bindparam("tenant"), cache_key=bindparam("cache_key"))
    .limit(1)
)


class NewResult(NamedTuple):
    key: str
    result: StepResult
    cache_key: str | None = None
    is_inherited: bool = False


def add(
    db: Connection, lease: Lease, new: Sequence[NewResult], events: Sequence[Event] = ()
) -> None:
    """Store results with the events that tell of them, and bring the run's summary up to date."""
    runs.append(db, lease, *events)
    for key, result, cache_key, is_inherited in new:
        row = {"run": lease.run.id, "result": result}
        if is_inherited:
            db.execute(_REACH, {**row, "reached": key})
        else:
            shared = _shareable(cache_key, result)
            db.execute(_ADD, {**row, **lease.columns, "key": key, "cache_key": shared})
        if lease.run.HasField("end_time") and result.HasField("resume"):
            # The user has edited it, for later runs too.
            documents.save_corrected_resume(db, lease.caller, lease.run.resume.id, result.resume)
    if summarised := [one.result for one in new if _changes_summary(one.result)]:
        runs.save(
            db, lease, reduce(_summarise, summarised, runs.get(db, lease.caller, lease.run.id))
        )


def add_inherited(
    db: Connection, caller: Caller, run: Run, inherited: Mapping[str, StepResult]
) -> None:
    for key, result in inherited.items():
        cache_key = db.scalar(
            select(results.c.cache_key).filter_by(run_id=run.parent_run_id, key=key)
        )
        shared = _shareable(cache_key, result)
        row = {"run_id": run.id, "key": key, "cache_key": shared, "result": result}
        db.execute(insert(results), row | caller.columns)


def reached(db: Connection, run_id: str) -> dict[str, StepResult]:
    """The run's results by key, in the order in which they came."""
    return {row.key: row.result for row in db.execute(_REACHED, {"run": run_id})}


def inherited(db: Connection, run_id: str) -> dict[str, StepResult]:
    """The results that the run has from its parent, and has not come to yet."""
    return {row.key: row.result for row in db.execute(_INHERITED, {"run": run_id})}


def cached(db: Connection, caller: Caller, cache_key: str) -> StepResult | None:
    """A result that any of the tenant's runs holds. It goes with the last of them."""
    same_work = {"tenant": caller.tenant, "cache_key": cache_key}
    result: StepResult | None = db.scalar(_CACHED, same_work)
    return result


def resume_of(db: Connection, run_id: str) -> Resume | None:
    """The run's resume as it was read, or as the user last edited it."""
    found = (one for one in reversed(reached(db, run_id).values()) if one.HasField("resume"))
    return next((one.resume for one in found), None)


def latest_resume(db: Connection, caller: Caller, document_id: str) -> Resume | None:
    """A document as the newest run of it read it."""
    query = (
        select(results.c.result)
        .join(schema.runs)
        .where(caller.owns(results), results.c.key.startswith("parse_resume/"))
        .where(schema.runs.c.resume_document_id == searchable(document_id))
    )
    result = db.scalar(query.order_by(schema.runs.c.create_micros.desc()).limit(1))
    return result.resume if result else None


def _changes_summary(result: StepResult) -> bool:
    return result.HasField("resume") or result.HasField("job") or result.HasField("match")


def _summarise(run: Run, result: StepResult) -> Run:
    if result.HasField("resume"):
        run.candidate = result.resume.person.name
    if result.HasField("job"):
        run.job_title, run.company = result.job.title, result.job.company
    if result.HasField("before"):
        # With every requirement struck, there is no score.
        run.ClearField("score_before")
        run.ClearField("score_after")
    if result.before.HasField("score"):
        run.score_before = result.before.score
    if result.match.HasField("score"):
        run.score_after = result.match.score
        if not run.HasField("score_before"):
            run.score_before = result.match.score
    return run


def _shareable(cache_key: str | None, result: StepResult) -> str | None:
    """A posting's analysis is shared within a tenant, and one user's corrections must not be."""
    return None if result.job.corrections else cache_key
