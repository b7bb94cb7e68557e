"""The tables. Columns hold what is searched on; the rest of a row is one protobuf message."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from google.protobuf.message import Message
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)

from tailorbird.v1.document_pb2 import Document, Source
from tailorbird.v1.event_pb2 import Event
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird.v1.run_pb2 import Run, StepResult
from tailorbird_orchestrator.store.names import searchable

# The newest file in migrations/versions.
REVISION = "0012"


@dataclass(frozen=True)
class Caller:
    """Whom a row belongs to."""

    tenant: str
    user: str

    @property
    def columns(self) -> dict[str, str]:
        return {"tenant": self.tenant, "user_id": self.user}

    def owns(self, table: Table) -> ColumnElement[bool]:
        return (table.c.tenant == self.tenant) & (table.c.user_id == self.user)

    def owns_row(self, table: Table, row_id: str) -> ColumnElement[bool]:
        return self.owns(table) & (table.c.id == searchable(row_id))


class Phase(StrEnum):
    """Of an unfinished run: behind its user's earlier runs, or free to be executed."""

    WAITING = "waiting"
    READY = "ready"


class Proto(TypeDecorator[Any]):
    impl = LargeBinary
    cache_ok = True

    def __init__(self, message_type: type[Message]) -> None:
        super().__init__()
        self.message_type = message_type

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.SerializeToString()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Message | None:
        return None if value is None else self.message_type.FromString(value)


def caller_columns() -> list[Column[str]]:
    return [Column("tenant", Text, nullable=False), Column("user_id", Text, nullable=False)]


def job_columns() -> list[Column[Any]]:
    """The process that last took the job, and whether the engine has it; see jobs.py."""
    enqueued = Column("enqueued", Boolean, nullable=False, server_default=false())
    return [Column("owner", Text), enqueued]


def _part_of_run() -> list[Column[str]]:
    run_id = Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True)
    return [run_id, *caller_columns()]


metadata = MetaData()

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    *caller_columns(),
    # Uploaded by itself, and so not deleted with its last run.
    Column("kept", Boolean, nullable=False),
    Column("document", Proto(Document), nullable=False),
    Column("corrected_resume", Proto(Resume)),
    Column("source", Proto(Source), nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    *caller_columns(),
    Column("request_key", Text),
    Column("request_digest", Text, nullable=False),
    Column("resume_document_id", Text, ForeignKey("documents.id"), nullable=False, index=True),
    Column("job_document_id", Text, ForeignKey("documents.id"), nullable=False, index=True),
    Column("create_micros", BigInteger, nullable=False),
    Column("ended", Boolean, nullable=False),
    # A Phase; null once it has ended.
    Column("phase", Text),
    # How many runs its user may have going; null for a run that is outside the queue.
    Column("at_once", Integer),
    Column("deaths", Integer, nullable=False, server_default="0"),
    Column("epoch", Integer, nullable=False),
    *job_columns(),
    Column("last_sequence", Integer, nullable=False),
    Column("trace_parent", Text, nullable=False),
    # Empty until its resume is read.
    Column("candidate_id", Text, nullable=False, server_default=""),
    # A RunState, as in the run itself.
    Column("state", Integer, nullable=False, server_default="0"),
    Column("run", Proto(Run), nullable=False),
    UniqueConstraint("tenant", "user_id", "request_key", name="uq_runs_request"),
    Index("ix_runs_newest", "tenant", "user_id", "create_micros", "id"),
    Index("ix_runs_candidate", "tenant", "user_id", "candidate_id"),
    Index("ix_runs_queue", "phase", "tenant", "user_id", "create_micros"),
)

run_labels = Table(
    "run_labels",
    metadata,
    *_part_of_run(),
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

charges = Table(
    "charges",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("tenant", Text, nullable=False),
    # A digest of the user's name.
    Column("user_id", Text, nullable=False, index=True),
    Column("create_micros", BigInteger, nullable=False, index=True),
    info={"outlives_user": True},
)

erasures = Table(
    "erasures",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("tenant", Text, nullable=False),
    # A digest of the user's name.
    Column("user_id", Text, nullable=False),
    Column("create_micros", BigInteger, nullable=False),
    info={"outlives_user": True},
)

events = Table(
    "events",
    metadata,
    *_part_of_run(),
    Column("sequence", Integer, primary_key=True),
    Column("event", Proto(Event), nullable=False),
)

results = Table(
    "results",
    metadata,
    *_part_of_run(),
    Column("key", Text, primary_key=True),
    # Its place among the run's results; null while it is inherited and not yet reached.
    Column("position", Integer),
    # Set where other runs may use the result too: these rows are the cache.
    Column("cache_key", Text, index=True),
    Column("result", Proto(StepResult), nullable=False),
)

# The tables of LangGraph's savers refer to this one; see threads.py.
checkpoint_threads = Table(
    "checkpoint_threads",
    metadata,
    Column("id", Text, primary_key=True),
    *caller_columns(),
    Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), index=True),
    Column("interview_id", Text, ForeignKey("interviews.id", ondelete="CASCADE"), index=True),
    Column("create_micros", BigInteger, nullable=False),
    Index("ix_checkpoint_threads_user", "tenant", "user_id"),
)

answers = Table(
    "answers",
    metadata,
    Column("id", Text, primary_key=True),
    *caller_columns(),
    Column("candidate_id", Text, nullable=False),
    Column("create_micros", BigInteger, nullable=False),
    Column("answer", Proto(StoredAnswer), nullable=False),
    Index("ix_answers_candidate", "tenant", "user_id", "candidate_id"),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("digest", Text, primary_key=True),
    *caller_columns(),
    Column("create_micros", BigInteger, nullable=False),
    Column("expire_micros", BigInteger),
)
