"""What steps found and what the user decided, one row each. A run's result is their sum."""

from collections.abc import Mapping

from sqlalchemy import Connection, func, insert, select

from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import Run, StepResult
from tailorbird_orchestrator.store import runs, schema
from tailorbird_orchestrator.store.database import upsert
from tailorbird_orchestrator.store.names import searchable
from tailorbird_orchestrator.store.runs import Lease
from tailorbird_orchestrator.store.schema import Caller, results


def add(
    db: Connection,
    lease: Lease,
    key: str,
    result: StepResult,
    *,
    event: Event | None = None,
    cache_key: str | None = None,
) -> None:
    """Store a result with the event that tells of it, and bring the run's summary up to date."""
    if event is None:
        runs.fence(db, lease)
    else:
        runs.append(db, lease, event)
    position = db.scalar(
        select(func.count(results.c.position)).where(results.c.run_id == lease.run.id)
    )
    values = {"position": position, "result": result}
    db.execute(
        upsert(db, results)
        .values(**lease.columns, key=key, cache_key=cache_key, **values)
        .on_conflict_do_update(
            index_elements=["run_id", "key"], set_=values, where=results.c.position.is_(None)
        )
    )
    if result.HasField("resume") or result.HasField("job") or result.HasField("match"):
        runs.save(db, lease, _summarise(runs.get(db, lease.caller, lease.run.id), result))


def add_inherited(
    db: Connection, caller: Caller, run: Run, inherited: Mapping[str, StepResult]
) -> None:
    for key, result in inherited.items():
        cache_key = db.scalar(
            select(results.c.cache_key).filter_by(run_id=run.parent_run_id, key=key)
        )
        row = {"run_id": run.id, "key": key, "cache_key": cache_key, "result": result}
        db.execute(insert(results), row | caller.columns)


def reached(db: Connection, run_id: str) -> dict[str, StepResult]:
    """The run's results by key, in the order in which they came."""
    has_position = (results.c.run_id == run_id) & results.c.position.is_not(None)
    query = select(results.c.key, results.c.result).where(has_position)
    return {row.key: row.result for row in db.execute(query.order_by(results.c.position))}


def inherited(db: Connection, run_id: str) -> dict[str, StepResult]:
    """The results that the run has from its parent, and has not come to yet."""
    has_no_position = (results.c.run_id == run_id) & results.c.position.is_(None)
    query = select(results.c.key, results.c.result).where(has_no_position)
    return {row.key: row.result for row in db.execute(query)}


def cached(db: Connection, caller: Caller, cache_key: str) -> StepResult | None:
    """A result that any of the tenant's runs holds. It goes with the last of them."""
    same_work = (results.c.tenant == caller.tenant) & (results.c.cache_key == cache_key)
    result: StepResult | None = db.scalar(select(results.c.result).where(same_work).limit(1))
    return result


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


def _summarise(run: Run, result: StepResult) -> Run:
    run.MergeFrom(
        Run(
            candidate=result.resume.person.name,
            job_title=result.job.title,
            company=result.job.company,
        )
    )
    if result.match.HasField("score"):
        run.score_after = result.match.score
        if not run.HasField("score_before"):
            run.score_before = result.match.score
    return run
