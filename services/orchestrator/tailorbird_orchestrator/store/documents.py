"""Stored resumes and postings."""

from datetime import UTC, datetime
from hashlib import sha256

from sqlalchemy import (
    BindParameter,
    Connection,
    bindparam,
    delete,
    exists,
    select,
    update,
)

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import Document, Source
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_orchestrator.requests.sources import files_of, name_of
from tailorbird_orchestrator.store.database import upsert
from tailorbird_orchestrator.store.names import digest, not_found, searchable
from tailorbird_orchestrator.store.schema import Caller, documents, runs

_IN_USE = exists().where(runs.c.resume_document_id == documents.c.id) | exists().where(
    runs.c.job_document_id == documents.c.id
)
_NAMED: dict[str, BindParameter[str]] = {
    name: bindparam(name) for name in ("id", "tenant", "user_id")
}
_SOURCE = select(documents.c.source).filter_by(**_NAMED)
_CORRECTED = select(documents.c.corrected_resume).filter_by(**_NAMED)


def describe(caller: Caller, source: Source) -> Document:
    """A user's same content is one document under any name, so that corrections carry over."""
    if source.document_id:
        return Document(id=source.document_id)
    digests = [sha256(file.content).hexdigest() for file in files_of(source)]
    document = Document(
        id=digest(caller.tenant, caller.user, *digests)[:24],
        name=name_of(source),
        size_bytes=source.ByteSize(),
        file_digests=digests,
        link=source.link,
    )
    document.create_time.FromDatetime(datetime.now(UTC))
    return document


def add(db: Connection, caller: Caller, source: Source, *, kept: bool = False) -> Document:
    """Store a source, or find it. Its row is then locked, so it cannot be deleted meanwhile."""
    document, keeping = describe(caller, source), {"kept": documents.c.kept | kept}
    if source.document_id:
        statement = update(documents).where(caller.owns_row(documents, document.id)).values(keeping)
        found: Document | None = db.scalar(statement.returning(documents.c.document))
        if found is None:
            raise not_found("document", document.id)
        return found
    stored = {"document": document, "source": source}
    db.execute(
        upsert(db, documents)
        .values(id=document.id, **caller.columns, kept=kept, **stored)
        .on_conflict_do_update(index_elements=["id"], set_=keeping | stored)
    )
    return document


def content(db: Connection, caller: Caller, source: Source) -> Source:
    """The source itself, or the stored one that it names."""
    if not source.document_id:
        return source
    stored: Source | None = db.scalar(_SOURCE, _naming(caller, source.document_id))
    if stored is None:
        raise not_found("document", source.document_id)
    return stored


def corrected_resume(db: Connection, caller: Caller, document_id: str) -> Resume | None:
    resume: Resume | None = db.scalar(_CORRECTED, _naming(caller, document_id))
    return resume


def save_corrected_resume(
    db: Connection, caller: Caller, document_id: str, resume: Resume | None
) -> None:
    db.execute(
        update(documents)
        .where(caller.owns_row(documents, document_id))
        .values(corrected_resume=resume)
    )


def remove(db: Connection, caller: Caller, document_id: str) -> None:
    add(db, caller, Source(document_id=document_id or "?"))
    if not db.execute(
        delete(documents).where(caller.owns_row(documents, document_id), ~_IN_USE)
    ).rowcount:
        message = "A run still uses that document; delete the run first."
        raise TailorbirdError(Reason.WRONG_STATE, message)


def remove_if_unused(db: Connection, document_ids: list[str]) -> None:
    named = documents.c.id.in_(document_ids)
    # Waits for any run that is being created or deleted with them, so that the check sees it.
    db.execute(select(documents.c.id).where(named).order_by(documents.c.id).with_for_update())
    db.execute(delete(documents).where(named, ~documents.c.kept, ~_IN_USE))


def _naming(caller: Caller, document_id: str) -> dict[str, str]:
    return {"id": searchable(document_id), **caller.columns}
