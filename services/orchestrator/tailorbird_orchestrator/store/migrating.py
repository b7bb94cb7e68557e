"""Bringing the tables up to this release's revision."""

import sqlalchemy as sa
from sqlalchemy import Connection

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_orchestrator.store.schema import REVISION

_POSTGRES_MIGRATION_LOCK = 0x7A11_0B1D


def migrate_postgres(db: Connection) -> None:
    # A migration may take its time, and others wait for it.
    db.exec_driver_sql("SET LOCAL application_name = 'tailorbird migration'")
    db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    db.exec_driver_sql("SET LOCAL lock_timeout = 0")
    db.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_MIGRATION_LOCK)))
    migrate(db)


def migrate(db: Connection) -> None:
    is_new = not sa.inspect(db).has_table("alembic_version")
    revision = "" if is_new else db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if revision == REVISION:
        return
    if revision > REVISION:
        message = "This data was written by a newer Tailorbird; upgrade to open it."
        raise TailorbirdError(Reason.BAD_SETTING, message)
    # Loaded only now, as it is slow to import and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", f"{__package__}:migrations")
    command.upgrade(config, REVISION)
