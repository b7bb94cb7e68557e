"""The tables of interviews, and of what is remembered of them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from tailorbird.v1.interview_pb2 import Briefing, Interview, Recollection, Remark, Turn
from tailorbird_orchestrator.store.schema import Proto, caller_columns, job_columns, metadata


def _part_of_interview() -> list[Column[str]]:
    whole = ForeignKey("interviews.id", ondelete="CASCADE")
    return [Column("interview_id", Text, whole, primary_key=True), *caller_columns()]


interviews = Table(
    "interviews",
    metadata,
    Column("id", Text, primary_key=True),
    *caller_columns(),
    Column("request_key", Text),
    Column("request_digest", Text, nullable=False),
    Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), index=True),
    Column("create_micros", BigInteger, nullable=False),
    # It is the interviewer's turn, and some replica should take it.
    Column("due", Boolean, nullable=False, index=True),
    Column("epoch", Integer, nullable=False),
    *job_columns(),
    # Owners that took it up and stored nothing.
    Column("tries", Integer, nullable=False),
    Column("trace_parent", Text, nullable=False),
    Column("candidate_id", Text, nullable=False, server_default=""),
    # Of its resume; see identity.py.
    Column("marks", Text, nullable=False, server_default=""),
    # Without its turns.
    Column("interview", Proto(Interview), nullable=False),
    Column("briefing", Proto(Briefing), nullable=False),
    UniqueConstraint("tenant", "user_id", "request_key", name="uq_interviews_request"),
    Index("ix_interviews_newest", "tenant", "user_id", "create_micros", "id"),
)

turns = Table(
    "interview_turns",
    metadata,
    *_part_of_interview(),
    Column("number", Integer, primary_key=True),
    # Without its remarks.
    Column("turn", Proto(Turn), nullable=False),
)

remarks = Table(
    "interview_remarks",
    metadata,
    *_part_of_interview(),
    # A reply takes the number after its question's, so a question cannot have two.
    Column("sequence", Integer, primary_key=True),
    Column("remark", Proto(Remark), nullable=False),
)

recollections = Table(
    "recollections",
    metadata,
    *_part_of_interview(),
    Column("candidate_id", Text, nullable=False),
    Column("create_micros", BigInteger, nullable=False),
    Column("recollection", Proto(Recollection), nullable=False),
    Index("ix_recollections_candidate", "tenant", "user_id", "candidate_id"),
)
