"""Jobs that the engine queues and a process owns, and webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for table in ("runs", "interviews"):
        op.add_column(table, sa.Column("owner", sa.Text))
        op.add_column(table, _enqueued())
    op.execute("UPDATE runs SET phase = 'ready' WHERE phase = 'owned'")
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("tenant", sa.Text, nullable=False, index=True),
        sa.Column("user_id", sa.Text, nullable=False),
        sa.Column("create_micros", sa.BigInteger, nullable=False),
        sa.Column("secret", sa.Text, nullable=False),
        sa.Column("webhook", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "webhook_deliveries",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("tenant", sa.Text, nullable=False),
        sa.Column("user_id", sa.Text, nullable=False),
        sa.Column("webhook_id", sa.Text, nullable=False),
        sa.Column("create_micros", sa.BigInteger, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False, server_default="0"),
        _enqueued(),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("ix_webhook_deliveries_enqueued", "enqueued"),
        sa.Index("ix_webhook_deliveries_user", "tenant", "user_id"),
    )


def _enqueued() -> sa.Column[bool]:
    return sa.Column("enqueued", sa.Boolean, nullable=False, server_default=sa.false())
