"""Documents, runs and what belongs to them, answers and keys."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, kind: Any, *arguments: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *arguments, nullable=False, **options)


def _create_table(name: str, *items: Any) -> None:
    op.create_table(name, _required("tenant", sa.Text), _required("user_id", sa.Text), *items)


def _create_part_of_run(name: str, *items: Any) -> None:
    run = sa.ForeignKey("runs.id", ondelete="CASCADE")
    _create_table(name, _required("run_id", sa.Text, run, primary_key=True), *items)


def upgrade() -> None:
    _create_table(
        "documents",
        _required("id", sa.Text, primary_key=True),
        _required("kept", sa.Boolean),
        _required("document", sa.LargeBinary),
        sa.Column("corrected_resume", sa.LargeBinary),
        _required("source", sa.LargeBinary),
    )
    _create_table(
        "runs",
        _required("id", sa.Text, primary_key=True),
        sa.Column("request_key", sa.Text),
        _required("request_digest", sa.Text),
        _required("resume_document_id", sa.Text, sa.ForeignKey("documents.id"), index=True),
        _required("job_document_id", sa.Text, sa.ForeignKey("documents.id"), index=True),
        _required("create_micros", sa.BigInteger),
        _required("ended", sa.Boolean, index=True),
        _required("epoch", sa.Integer),
        _required("last_sequence", sa.Integer),
        _required("trace_parent", sa.Text),
        _required("run", sa.LargeBinary),
        sa.UniqueConstraint("tenant", "user_id", "request_key", name="uq_runs_request"),
        sa.Index("ix_runs_newest", "tenant", "user_id", "create_micros", "id"),
    )
    _create_part_of_run(
        "events",
        _required("sequence", sa.Integer, primary_key=True),
        _required("event", sa.LargeBinary),
    )
    _create_part_of_run(
        "results",
        _required("key", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer),
        sa.Column("cache_key", sa.Text, index=True),
        _required("result", sa.LargeBinary),
    )
    _create_part_of_run(
        "checkpoints",
        _required("checkpoint_id", sa.Text),
        _required("encoding", sa.Text),
        _required("value", sa.LargeBinary),
    )
    _create_part_of_run(
        "checkpoint_writes",
        _required("checkpoint_id", sa.Text, primary_key=True),
        _required("task_id", sa.Text, primary_key=True),
        _required("position", sa.Integer, primary_key=True),
        _required("encoding", sa.Text),
        _required("value", sa.LargeBinary),
    )
    _create_table(
        "answers",
        _required("id", sa.Text, primary_key=True),
        _required("candidate_id", sa.Text),
        _required("create_micros", sa.BigInteger),
        _required("answer", sa.LargeBinary),
        sa.Index("ix_answers_candidate", "tenant", "user_id", "candidate_id"),
    )
    _create_table(
        "api_keys",
        _required("digest", sa.Text, primary_key=True),
        _required("create_micros", sa.BigInteger),
    )
