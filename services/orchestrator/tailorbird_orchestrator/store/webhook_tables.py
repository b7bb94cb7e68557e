"""The tables of tenants' webhooks, and of what has still to be sent to them."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text, false

from tailorbird.v1.account_pb2 import Webhook
from tailorbird_orchestrator.store.schema import Proto, caller_columns, metadata

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant", Text, nullable=False, index=True),
    # Empty, as for a platform's key.
    Column("user_id", Text, nullable=False),
    Column("create_micros", BigInteger, nullable=False),
    # Not hashed, as it signs each message.
    Column("secret", Text, nullable=False),
    Column("webhook", Proto(Webhook), nullable=False),
    info={"outlives_user": True},
)

deliveries = Table(
    "webhook_deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    *caller_columns(),
    # No foreign key: a delivery goes with its user, and is dropped if its webhook is gone.
    Column("webhook_id", Text, nullable=False),
    Column("create_micros", BigInteger, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("enqueued", Boolean, nullable=False, server_default=false(), index=True),
    Column("body", Text, nullable=False),
    Index("ix_webhook_deliveries_user", "tenant", "user_id"),
)
