"""Every table that holds users' rows, found from the schema so that none is ever forgotten.

A table is a *part* if each of its rows is deleted with a row of another, and else a *whole*.
One that declares `info={"outlives_user": True}` holds no text, and goes with its tenant.
"""

from sqlalchemy import ColumnElement, ForeignKey, Index, Table, select

from tailorbird_orchestrator.store import (  # noqa: F401
    application_tables,
    candidate_tables,
    interview_tables,
    letter_tables,
    schema,
    tenant_tables,
    webhook_tables,
)
from tailorbird_orchestrator.store.schema import Caller

# Only erasure, export and retention search by these.
Index("ix_documents_user", schema.documents.c.tenant, schema.documents.c.user_id)
Index("ix_api_keys_user", schema.api_keys.c.tenant, schema.api_keys.c.user_id)
for _dated in (schema.runs, interview_tables.interviews, schema.answers):
    Index(f"ix_{_dated.name}_create_micros", _dated.c.create_micros)


def user_tables() -> list[Table]:
    return [table for table in schema.metadata.sorted_tables if "user_id" in table.c]


def wholes() -> list[Table]:
    """In the order in which to delete from them.

    Those with owners come first: once an owner's row is gone, it can write to no other table.
    """
    found = [
        table
        for table in reversed(user_tables())
        if _link_to_whole(table) is None and not table.info.get("outlives_user")
    ]
    return sorted(found, key=lambda table: "epoch" not in table.c)


def rows_of(user: Caller, table: Table) -> ColumnElement[bool]:
    """A part's rows are found through their wholes, which have an index of users."""
    link = _link_to_whole(table)
    if link is None:
        return user.owns(table)
    return link.parent.in_(select(link.column).where(rows_of(user, link.column.table)))


def _link_to_whole(table: Table) -> ForeignKey | None:
    links = (key for key in table.foreign_keys if key.ondelete == "CASCADE")
    return next((link for link in links if not link.parent.nullable), None)
