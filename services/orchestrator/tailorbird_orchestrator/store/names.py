"""Making and checking rows' ids."""

import hashlib
import secrets

from google.protobuf.message import Message

from tailorbird.errors import Reason, TailorbirdError


def new_id() -> str:
    return secrets.token_hex(8)


def digest(*parts: str | Message) -> str:
    whole = hashlib.sha256()
    for part in parts:
        data = (
            part.encode() if isinstance(part, str) else part.SerializeToString(deterministic=True)
        )
        whole.update(len(data).to_bytes(8))
        whole.update(data)
    return whole.hexdigest()


def not_found(noun: str, name: str) -> TailorbirdError:
    return TailorbirdError(Reason.NOT_FOUND, f"There is no {noun} {name[:80]!r}.")


def searchable(name: str) -> str:
    """A caller's id as a query can take it: Postgres refuses a NUL, which no id holds."""
    return name.replace("\0", "?")
