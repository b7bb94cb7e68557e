"""Which application a run or a saved posting belongs to: the same posting, and the same person."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.applications_pb2 import Application
from tailorbird.v1.run_pb2 import Run, RunResult
from tailorbird_orchestrator.applications.fields import NAME_CHARACTERS, is_web_address, posting_key
from tailorbird_orchestrator.profiles.identity import Identity, choose_id, identify
from tailorbird_orchestrator.runs.outcome import sum_up
from tailorbird_orchestrator.store import applications, queue
from tailorbird_orchestrator.store.application_tables import application_runs
from tailorbird_orchestrator.store.application_tables import applications as table
from tailorbird_orchestrator.store.schema import Caller, results

# An application's fields that come from its runs, with their names there.
_FROM_RUN = {"title": "job_title", "company": "company", "candidate": "candidate"}


def save_posting(db: Connection, caller: Caller, read: Application, own: Mapping[str, Any]) -> str:
    """The application's id. `read` is what the posting says, and `own` what the user does."""
    queue.lock(db, caller)
    wanted = applications.new()
    wanted.MergeFrom(read)
    wanted.MergeFrom(Application(kept=True, **own))
    if same := _of_posting(db, caller, wanted):
        stored = applications.get(db, caller, same[0].id, lock=True)
        if any(value and getattr(stored, name) != value for name, value in own.items()):
            message = f"That posting is already saved, as application {stored.id}; change it there."
            raise TailorbirdError(Reason.CONFLICT, message)
        wanted = _filled(stored, wanted)
        wanted.kept = True
    applications.save(db, caller, wanted)
    return wanted.id


def join(db: Connection, caller: Caller, run: Run) -> None:
    """Give a run that has succeeded its application, under its user's `queue.lock`."""
    found = _found_by(db, run)
    known = identify(run, found.resume)
    identity = Identity(run.candidate_id or known.id, known.marks)
    application = applications.new()
    application.MergeFrom(describe(run, found.job.text))
    application.create_time.CopyFrom(run.create_time)
    same_posting = _of_posting(db, caller, application)
    row = _of_person(db, run, identity, [one for one in same_posting if one.candidate_id])
    row = row or next((one for one in same_posting if not one.candidate_id), None)
    if row:
        application = _filled(applications.get(db, caller, row.id, lock=True), application)
    is_claimed = row and row.candidate_id
    whose = {} if is_claimed else {"candidate_id": identity.id, "marks": identity.marks}
    applications.save(db, caller, application, **whose)
    link = {"run_id": run.id, "application_id": application.id}
    db.execute(insert(application_runs), link | caller.columns)


def describe(run: Run, posting_text: str) -> Application:
    names = {ours: getattr(run, its)[:NAME_CHARACTERS] for ours, its in _FROM_RUN.items()}
    link = run.job.link if is_web_address(run.job.link) else ""
    return Application(posting_text=posting_text, link=link, **names)


def follow(db: Connection, caller: Caller, earlier: Run, run: Run) -> None:
    """A corrected title, company or name reaches the application, unless it has one of its own."""
    was, now = describe(earlier, ""), describe(run, "")
    if was == now or not (application_id := applications.id_of_run(db, run.id)):
        return
    application = applications.get(db, caller, application_id, lock=True)
    for name in _FROM_RUN:
        if getattr(application, name) == getattr(was, name):
            setattr(application, name, getattr(now, name))
    applications.save(db, caller, application)


def remove_if_unused(db: Connection, application_id: str) -> None:
    if not application_id or applications.runs_of(db, [application_id]):
        return
    # Retention may have just deleted it.
    stored = db.scalar(select(table.c.application).filter_by(id=application_id))
    if stored and not stored.kept:
        applications.remove(db, application_id)


def _found_by(db: Connection, run: Run) -> RunResult:
    query = select(results.c.result).where(
        results.c.run_id == run.id, results.c.position.is_not(None)
    )
    return sum_up(db.scalars(query.order_by(results.c.position)))


def _of_posting(db: Connection, caller: Caller, wanted: Application) -> list[Row[Any]]:
    """The newest first."""
    key, columns = posting_key(wanted.posting_text), table.c
    query = select(
        *(columns[name] for name in ("id", "posting_key", "candidate_id", "marks", "application"))
    ).where(caller.owns(table))
    if key:
        alike = columns.posting_key.in_([key, ""])
        query = query.where(alike | (columns.link == wanted.link) if wanted.link else alike)

    def is_same(row: Row[Any]) -> bool:
        stored = row.application
        if key and key == row.posting_key:
            return True
        has_title = stored.title.casefold() == wanted.title.casefold()
        has_texts = bool(key and row.posting_key)
        # A page's text changes from day to day, and one page may list several jobs.
        if stored.link and stored.link == wanted.link:
            return has_title or not (has_texts or (stored.title and wanted.title))
        has_company = stored.company.casefold() == wanted.company.casefold()
        is_named = bool(stored.title and stored.company) and has_title and has_company
        return is_named and not (has_texts or (stored.link and wanted.link))

    return list(filter(is_same, db.execute(query.order_by(columns.first_micros.desc()))))


def _of_person(
    db: Connection, run: Run, identity: Identity, rows: Sequence[Row[Any]]
) -> Row[Any] | None:
    if not rows:
        return None
    by_id = {row.id: row for row in rows}
    # A rerun is of the same resume, whatever was corrected in it.
    if parents := by_id.get(applications.id_of_run(db, run.parent_run_id)):
        return parents
    earlier, marks = applications.runs_of(db, list(by_id)), {}
    for row in rows:
        theirs = {one.candidate_id for one in earlier.get(row.id, [])} - {""}
        if identity.id in (theirs or {row.candidate_id}):
            return row
        # Marks decide only where no run says whose it is, as after its runs were deleted.
        if row.marks and not theirs:
            marks[row.id] = [row.marks]
    return by_id.get(choose_id(identity, marks))


def _filled(stored: Application, fresh: Application) -> Application:
    """What is stored stays, and only what it lacks is added."""
    for name in ("posting_text", "link", *_FROM_RUN):
        setattr(stored, name, getattr(stored, name) or getattr(fresh, name))
    return stored
