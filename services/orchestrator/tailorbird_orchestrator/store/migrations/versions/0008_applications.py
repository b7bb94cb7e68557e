"""Where a user has applied. Each run that has succeeded gets its application."""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

from tailorbird.v1.applications_pb2 import APPLICATION_STATUS_SAVED, Application
from tailorbird.v1.run_pb2 import RUN_STATE_SUCCEEDED, Run, StepResult
from tailorbird_orchestrator.applications.fields import NAME_CHARACTERS, posting_key
from tailorbird_orchestrator.profiles.identity import choose_id, identify
from tailorbird_orchestrator.runs.outcome import sum_up
from tailorbird_orchestrator.store.names import new_id

revision = "0008"
down_revision = "0007"

_OF_USER = "tenant = :tenant AND user_id = :user_id"
_STEPS = "SELECT result FROM results WHERE run_id = :id AND position IS NOT NULL ORDER BY position"


def _required(name: str, kind: Any, *arguments: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *arguments, nullable=False, **options)


def _part_of(noun: str, **options: Any) -> sa.Column[Any]:
    whole = sa.ForeignKey(f"{noun}s.id", ondelete="CASCADE")
    return _required(f"{noun}_id", sa.Text, whole, **options)


def _texts(*names: str, **options: Any) -> list[sa.Column[Any]]:
    return [_required(name, sa.Text, **options) for name in names]


def upgrade() -> None:
    applications = op.create_table(
        "applications",
        _required("id", sa.Text, primary_key=True),
        *_texts("tenant", "user_id"),
        _required("create_micros", sa.BigInteger, index=True),
        _required("first_micros", sa.BigInteger),
        _required("status", sa.Integer),
        *_texts("follow_up_date", "link", "posting_key"),
        *_texts("candidate_id", "marks", server_default=""),
        _required("application", sa.LargeBinary),
        _required("details", sa.LargeBinary),
        sa.Index("ix_applications_newest", "tenant", "user_id", "first_micros", "id"),
    )
    links = op.create_table(
        "application_runs",
        _part_of("run", primary_key=True),
        _part_of("application", index=True),
        *_texts("tenant", "user_id"),
    )
    op.create_table(
        "sent_files",
        _part_of("application", primary_key=True),
        _required("id", sa.Text, primary_key=True),
        *_texts("tenant", "user_id"),
        _required("content", sa.LargeBinary),
    )
    for user in _execute("SELECT DISTINCT tenant, user_id FROM runs").mappings().all():
        rows, application_of = _group_runs(dict(user))
        pairs = [{"run_id": run, "application_id": one} for run, one in application_of.items()]
        op.bulk_insert(applications, [row | dict(user) for row in rows])
        op.bulk_insert(links, [pair | dict(user) for pair in pairs])


def _group_runs(user: dict[str, str]) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The rows of a user's applications, and the application of each run."""
    rows: dict[str, dict[str, Any]] = {}
    application_of: dict[str, str] = {}
    by_posting: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    query = f"SELECT run FROM runs WHERE {_OF_USER} ORDER BY create_micros"
    for run in map(Run.FromString, _execute(query, **user).scalars().all()):
        if run.state != RUN_STATE_SUCCEEDED:
            continue
        found = sum_up(map(StepResult.FromString, _execute(_STEPS, id=run.id).scalars()))
        identity, key = identify(run, found.resume), posting_key(found.job.text)
        same = by_posting[key]
        marks = {one: [row["marks"]] for one, row in same.items() if row["marks"]}
        choices = [
            application_of.get(run.parent_run_id),
            *(one for one, row in same.items() if row["candidate_id"] == identity.id),
            choose_id(identity, marks),
        ]
        chosen = next((one for one in choices if one and one in same), new_id())
        row = rows[chosen] = same.setdefault(
            chosen,
            {
                "id": chosen,
                "first_micros": run.create_time.ToMicroseconds(),
                "status": APPLICATION_STATUS_SAVED,
                "follow_up_date": "",
                "link": "",
                "posting_key": key,
                "candidate_id": identity.id,
                "marks": identity.marks,
                "details": Application(posting_text=found.job.text).SerializeToString(),
            },
        )
        # The newest run has the latest corrections.
        application = Application(
            id=chosen,
            title=run.job_title[:NAME_CHARACTERS],
            company=run.company[:NAME_CHARACTERS],
            candidate=run.candidate[:NAME_CHARACTERS],
            status=APPLICATION_STATUS_SAVED,
            update_time=run.end_time,
        )
        application.create_time.FromMicroseconds(row["first_micros"])
        row["application"] = application.SerializeToString()
        row["create_micros"] = run.end_time.ToMicroseconds()
        application_of[run.id] = chosen
    return list(rows.values()), application_of


def _execute(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)
