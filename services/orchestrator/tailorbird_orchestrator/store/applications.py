"""Applications, and the files that were sent with them.

A user's changes hold their `queue.lock`, as the end and the deletion of a run do.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1 import applications_pb2 as api
from tailorbird.v1.applications_pb2 import Application, SentFile
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.run_pb2 import Run
from tailorbird_orchestrator.applications.fields import posting_key
from tailorbird_orchestrator.store import pages, queue, schema
from tailorbird_orchestrator.store.application_tables import (
    application_runs,
    applications,
    sent_files,
)
from tailorbird_orchestrator.store.names import new_id, not_found
from tailorbird_orchestrator.store.schema import Caller

MAX_SENT_FILES = 20

_CLOSED = (api.APPLICATION_STATUS_REJECTED, api.APPLICATION_STATUS_WITHDRAWN)
_DETAILS = ("posting_text", "notes", "sent_files")
_RUNS = (
    select(application_runs.c.application_id, schema.runs.c.run)
    .join(schema.runs)
    .order_by(schema.runs.c.create_micros.desc())
)


def get(db: Connection, caller: Caller, application_id: str, *, lock: bool = False) -> Application:
    """As it is stored: without what comes from its runs."""
    query = select(applications.c.application, applications.c.details)
    query = query.with_for_update() if lock else query
    is_it = caller.owns_row(applications, application_id)
    if not (row := db.execute(query.where(is_it)).first()):
        raise not_found("application", application_id)
    application: Application = row.application
    application.MergeFrom(row.details)
    return application


def page(
    db: Connection, caller: Caller, request: api.ListApplicationsRequest
) -> api.ListApplicationsResponse:
    columns = applications.c
    wanted: list[ColumnElement[bool]] = []
    if request.statuses:
        wanted.append(columns.status.in_(set(request.statuses)))
    if request.due_only:
        wanted += [columns.follow_up_date.between("0", request.today), ~columns.status.in_(_CLOSED)]
    if request.run_id:
        wanted.append(columns.id == id_of_run(db, request.run_id))
    found, token = pages.page(
        db,
        columns.application,
        caller,
        request.page_size,
        request.page_token,
        *wanted,
        order_by=columns.first_micros,
    )
    runs = runs_of(db, [one.id for one in found])
    for application in found:
        add_standing(application, runs.get(application.id, []), request.today)
    return api.ListApplicationsResponse(applications=found, next_page_token=token)


def add_standing(application: Application, runs: Sequence[Run], today: str) -> None:
    application.due = "" < application.follow_up_date <= today and application.status not in _CLOSED
    if runs:
        application.latest_run_id = runs[0].id
        if runs[0].HasField("score_after") and not application.HasField("score"):
            application.score = runs[0].score_after


def runs_of(db: Connection, application_ids: Sequence[str]) -> dict[str, list[Run]]:
    """By application, the newest first."""
    found: dict[str, list[Run]] = {}
    for row in db.execute(_RUNS.where(application_runs.c.application_id.in_(application_ids))):
        found.setdefault(row.application_id, []).append(row.run)
    return found


def details_of(db: Connection, application_ids: Sequence[str]) -> dict[str, Application]:
    query = select(applications.c.id, applications.c.details)
    rows = db.execute(query.where(applications.c.id.in_(application_ids)))
    return {row.id: row.details for row in rows}


def id_of_run(db: Connection, run_id: str) -> str:
    query = select(application_runs.c.application_id).filter_by(run_id=run_id)
    return db.scalar(query) or ""


def new() -> Application:
    application = Application(id=new_id(), status=api.APPLICATION_STATUS_SAVED)
    application.create_time.GetCurrentTime()
    return application


def save(db: Connection, caller: Caller, application: Application, **more: str) -> None:
    """`more` are the values of further columns."""
    application.update_time.GetCurrentTime()
    values = {field.name: value for field, value in application.ListFields()}
    details = {name: values.pop(name) for name in _DETAILS if name in values}
    row: dict[str, Any] = {
        "create_micros": application.update_time.ToMicroseconds(),
        "first_micros": application.create_time.ToMicroseconds(),
        "status": application.status,
        "follow_up_date": application.follow_up_date,
        "link": application.link,
        "posting_key": posting_key(application.posting_text),
        "application": Application(**values),
        "details": Application(**details),
        **more,
    }
    if not db.execute(update(applications).filter_by(id=application.id), row).rowcount:
        db.execute(insert(applications), {"id": application.id, **caller.columns, **row})


def change(
    db: Connection, caller: Caller, application_id: str, values: Mapping[str, object]
) -> None:
    application = _to_change(db, caller, application_id)
    for name, value in values.items():
        setattr(application, name, value)
    save(db, caller, application)


def remove(db: Connection, application_id: str) -> None:
    db.execute(delete(applications).filter_by(id=application_id))


def add_sent(
    db: Connection,
    caller: Caller,
    request: api.MarkSentRequest,
    files: Iterable[tuple[SentFile, bytes]],
) -> None:
    application = _to_change(db, caller, request.application_id)
    rows = []
    for sent, content in files:
        if all(sent.digest != earlier.digest for earlier in application.sent_files):
            application.sent_files.append(sent)
            rows.append({"application_id": application.id, "id": sent.id, "content": content})
    check_file_count(len(application.sent_files))
    _keep_sent_score(application)
    if application.status == api.APPLICATION_STATUS_SAVED:
        application.status = api.APPLICATION_STATUS_APPLIED
    application.apply_date = application.apply_date or request.today
    application.follow_up_date = request.follow_up_date or application.follow_up_date
    save(db, caller, application)
    if rows:
        db.execute(insert(sent_files), [row | caller.columns for row in rows])


def check_file_count(count: int) -> None:
    if count > MAX_SENT_FILES:
        message = f"An application keeps at most {MAX_SENT_FILES} sent files."
        raise TailorbirdError(Reason.BAD_REQUEST, message)


def sent_file(db: Connection, caller: Caller, application_id: str, file_id: str) -> File:
    sent = _find_sent(get(db, caller, application_id), file_id)
    query = select(sent_files.c.content).filter_by(application_id=application_id, id=sent.id)
    if (content := db.scalar(query)) is None:
        raise not_found("sent file", file_id)
    return File(name=sent.name, content=content)


def remove_sent(db: Connection, caller: Caller, application_id: str, file_id: str) -> None:
    application = _to_change(db, caller, application_id)
    application.sent_files.remove(_find_sent(application, file_id))
    _keep_sent_score(application)
    save(db, caller, application)
    db.execute(delete(sent_files).filter_by(application_id=application_id, id=file_id))


def _to_change(db: Connection, caller: Caller, application_id: str) -> Application:
    queue.lock(db, caller)
    application = get(db, caller, application_id, lock=True)
    application.kept = True
    return application


def _keep_sent_score(application: Application) -> None:
    """It is stored apart from the files, which a list does not read."""
    application.ClearField("score")
    for sent in application.sent_files:
        if sent.HasField("score"):
            application.score = sent.score


def _find_sent(application: Application, file_id: str) -> SentFile:
    for sent in application.sent_files:
        if sent.id == file_id:
            return sent
    raise not_found("sent file", file_id)
