"""What the sync and the async client have in common."""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import grpc
from google.protobuf.message import Message

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.sources import Sourceable, to_source
from tailorbird.tls import Tls
from tailorbird.transport import DEFAULT_USER, call_metadata
from tailorbird.v1 import export_pb2, run_pb2
from tailorbird.v1.draft_pb2 import ResumeDraft
from tailorbird.v1.edit_pb2 import Reply
from tailorbird.v1.export_pb2 import ExportOptions
from tailorbird.v1.orchestrator_pb2 import (
    AnswerQuestionsRequest,
    CreateRunRequest,
    SettleGapsRequest,
    SubmitDraftRequest,
)
from tailorbird.v1.run_pb2 import Run, RunOptions

Request = TypeVar("Request", bound=Message)
Response = TypeVar("Response", bound=Message)

DEFAULT_TIMEOUT_SECONDS = 660.0
FORMATS = {
    "docx": export_pb2.EXPORT_FORMAT_DOCX,
    "pdf": export_pb2.EXPORT_FORMAT_PDF,
    "md": export_pb2.EXPORT_FORMAT_MARKDOWN,
    "txt": export_pb2.EXPORT_FORMAT_TEXT,
    "json": export_pb2.EXPORT_FORMAT_JSON,
}
_LONGEST_PAUSE_SECONDS = 2.0


class Connection:
    """Where calls go, and who makes them."""

    def __init__(
        self,
        target: str = "",
        api_key: str = "",
        *,
        user: str = DEFAULT_USER,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
        reconnect_seconds: float = 30,
        tls: Tls | Literal[False] | None = None,
    ) -> None:
        """The target and the key default to TAILORBIRD_TARGET and TAILORBIRD_API_KEY.

        `user` names a platform's end user. `timeout` is the deadline of every call but a watch,
        which instead gives up after `reconnect_seconds` without a connection. `tls` defaults to
        what TAILORBIRD_TLS_* say, and False turns it off.
        """
        self.target = target or os.environ.get("TAILORBIRD_TARGET", "")
        self._api_key = (api_key or os.environ.get("TAILORBIRD_API_KEY", "")).strip()
        self.tls = Tls.from_environment() if tls is None else tls or None
        self._user = user
        self._timeout = timeout
        self.reconnect_seconds = reconnect_seconds
        if not self.target:
            raise TailorbirdError(Reason.BAD_SETTING, "Give a target, or set TAILORBIRD_TARGET.")
        if not user:
            # Most likely a missing id, and all who lack one would share their resumes.
            raise TailorbirdError(
                Reason.BAD_SETTING, "The user is empty; name one, or leave it out."
            )
        headers = self._api_key + user
        if not (headers.isascii() and headers.isprintable()):
            raise TailorbirdError(Reason.BAD_SETTING, "An API key and a user are printable ASCII.")

    @contextmanager
    def _calling(self, *, has_deadline: bool = True) -> Iterator[dict[str, Any]]:
        timeout = self._timeout if has_deadline else None
        try:
            yield {"timeout": timeout, "metadata": call_metadata(self._api_key, self._user)}
        except grpc.RpcError as error:
            raise TailorbirdError.from_rpc(error, f"The orchestrator at {self.target}") from None


class Backoff:
    """How long to wait before reconnecting, and when to give up."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._last_failure = self._outage_start = float("-inf")

    def pause_after(self, error: TailorbirdError) -> float:
        now = time.monotonic()
        if now - self._last_failure > self._seconds:
            # The connection had held since the last failure, so this is a new outage.
            self._outage_start = now
        self._last_failure = now
        if error.reason != Reason.UNAVAILABLE or now - self._outage_start >= self._seconds:
            raise error
        return min(0.1 + now - self._outage_start, _LONGEST_PAUSE_SECONDS, self._seconds / 2)

    def reset(self) -> None:
        self._last_failure = float("-inf")


def create_run_request(
    resume: Sourceable, job: Sourceable, options: RunOptions | None, request_id: str
) -> CreateRunRequest:
    return CreateRunRequest(
        resume=to_source(resume),
        job=to_source(job),
        options=options,
        request_id=request_id or uuid.uuid4().hex,
    )


def answer_request(
    run_id: str,
    question_id: str,
    reply: Reply.ValueType,
    text: str,
    entry_id: str | None,
    choice: str,
) -> AnswerQuestionsRequest:
    request = AnswerQuestionsRequest(run_id=run_id)
    request.answers.add(
        question_id=question_id,
        reply=reply,
        text=text,
        entry_id=entry_id or "",
        no_entry=entry_id is None,
        choice=choice,
    )
    return request


def settle_request(run_id: str, requirement_id: str, shown: bool | None) -> SettleGapsRequest:
    replies = {True: Reply.REPLY_YES, False: Reply.REPLY_NO, None: Reply.REPLY_UNSPECIFIED}
    request = SettleGapsRequest(run_id=run_id)
    request.settlements.add(requirement_id=requirement_id, reply=replies[shown])
    return request


def draft_request(run_id: str, draft: Sourceable | ResumeDraft) -> SubmitDraftRequest:
    if isinstance(draft, ResumeDraft):
        return SubmitDraftRequest(run_id=run_id, draft=draft)
    return SubmitDraftRequest(run_id=run_id, reply=to_source(draft))


def export_options(extension: str, options: ExportOptions | None) -> ExportOptions:
    export_format = FORMATS.get(extension.lower().lstrip("."))
    if export_format is None:
        raise TailorbirdError(Reason.BAD_REQUEST, f"The formats are {', '.join(FORMATS)}.")
    chosen = ExportOptions()
    chosen.CopyFrom(options or ExportOptions())
    chosen.format = export_format
    return chosen


def succeeded(run: Run) -> Run:
    """The run, or the error that ended it."""
    if run.state == run_pb2.RUN_STATE_FAILED:
        raise TailorbirdError.from_reason_name(run.failure.reason, run.failure.message)
    if run.state == run_pb2.RUN_STATE_CANCELLED:
        raise TailorbirdError(Reason.CANCELLED, f"Run {run.id} was cancelled.")
    return run
