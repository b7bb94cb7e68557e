"""Idempotency: finding the run or interview that a repeated request has already made."""

from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Column, Connection, select

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.interviews_pb2 import StartInterviewRequest
from tailorbird.v1.orchestrator_pb2 import CreateRunRequest, RerunRequest
from tailorbird_orchestrator.store.names import digest
from tailorbird_orchestrator.store.schema import Caller


@dataclass(frozen=True)
class RequestStamp:
    key: str | None
    content_digest: str

    @classmethod
    def of(cls, request: CreateRunRequest | RerunRequest | StartInterviewRequest) -> Self:
        return cls(digest(request.request_id) if request.request_id else None, digest(request))


def find_repeat(db: Connection, column: Column[Any], caller: Caller, stamp: RequestStamp) -> Any:
    """A column of the row that this request has already made, or None."""
    if stamp.key is None:
        return None
    table = column.table
    same_key = caller.owns(table) & (table.c.request_key == stamp.key)
    first = db.execute(select(column, table.c.request_digest).where(same_key)).first()
    if first and first.request_digest != stamp.content_digest:
        message = "That request_id was already used for a different request."
        raise TailorbirdError(Reason.REQUEST_ID_REUSED, message)
    return first[0] if first else None
