"""The tables of LangGraph's savers, in place of our own.

The savers' `setup()` cannot run in a transaction, so the tables are made here; a test compares
them. The old checkpoints are dropped: a graph with none starts again, and skips what is stored.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for prefix in ("", "interview_"):
        op.drop_table(f"{prefix}checkpoints")
        op.drop_table(f"{prefix}checkpoint_writes")
    _add_threads()
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    content = sa.LargeBinary if is_sqlite else JSONB
    _add_savers_table(
        "checkpoints",
        sa.Column("checkpoint_id", sa.Text, primary_key=True),
        sa.Column("parent_checkpoint_id", sa.Text),
        sa.Column("checkpoint", content),
        sa.Column("metadata", content),
    )
    _add_savers_table(
        "writes" if is_sqlite else "checkpoint_writes",
        sa.Column("checkpoint_id", sa.Text, primary_key=True),
        sa.Column("task_id", sa.Text, primary_key=True),
        sa.Column("idx", sa.Integer, primary_key=True),
        sa.Column("task_path", sa.Text),
        sa.Column("channel", sa.Text),
        sa.Column("value" if is_sqlite else "blob", sa.LargeBinary),
    )
    if not is_sqlite:
        _add_savers_table(
            "checkpoint_blobs",
            sa.Column("channel", sa.Text, primary_key=True),
            sa.Column("version", sa.Text, primary_key=True),
            sa.Column("blob", sa.LargeBinary),
        )


def _add_threads() -> None:
    op.create_table(
        "checkpoint_threads",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user_id", sa.Text, nullable=False),
        sa.Column("run_id", sa.Text, _deleted_with("runs"), index=True),
        sa.Column("interview_id", sa.Text, _deleted_with("interviews"), index=True),
        sa.Column("create_micros", sa.BigInteger, nullable=False),
        sa.Index("ix_checkpoint_threads_user", "tenant", "user_id"),
    )
    for kind, is_unfinished in (
        ("run", "NOT ended"),
        ("interview", "NOT EXISTS (SELECT 1 FROM recollections WHERE interview_id = id)"),
    ):
        op.execute(
            f"INSERT INTO checkpoint_threads (id, {kind}_id, tenant, user_id, create_micros)"
            f" SELECT id, id, tenant, user_id, create_micros FROM {kind}s WHERE {is_unfinished}"
        )


def _add_savers_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("thread_id", sa.Text, _deleted_with("checkpoint_threads"), primary_key=True),
        sa.Column("checkpoint_ns", sa.Text, primary_key=True),
        *columns,
        sa.Column("type", sa.Text),
    )


def _deleted_with(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
