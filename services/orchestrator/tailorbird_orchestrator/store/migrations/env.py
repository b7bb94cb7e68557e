"""Alembic's entry point. The caller opens the transaction and holds the migration lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
