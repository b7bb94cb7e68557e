"""The limits on a request's size, and on each user's calls that can reach a model."""

import math
from datetime import timedelta

from google.protobuf.message import Message

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.interviews_pb2 import TranscribeRequest
from tailorbird.v1.orchestrator_pb2 import CompareRequest
from tailorbird_common.limits import check_request
from tailorbird_orchestrator.access.callers import LOCAL, caller
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store.names import digest

MODEL_METHODS = frozenset(
    {
        *("Tailor", "CreateRun", "Rerun", "AnswerQuestions", "ReviseEntry", "CorrectRun"),
        *("SubmitDraft", "WriteLetter", "FetchPosting"),
        *("ReadResume", "ReadJob", "Compare"),
        *("StartInterview", "SubmitAnswer", "EndInterview", "PrepareInterview", "ConfirmEvidence"),
        *("Diagnose", "Transcribe"),
    }
)
# Five seconds of a recording.
_AUDIO_BYTES_PER_REQUEST = 160_000


async def check_limits(backend: Backend, method: str, request: Message) -> None:
    await check_request(request)
    may_call_model = method in MODEL_METHODS and getattr(request, "use_model", True)
    # The local user pays for their own model.
    if not may_call_model or caller() == LOCAL:
        return
    limit = backend.settings.model_requests_per_minute
    cost = _cost(request)
    if wait := await backend.rates.spend(digest(caller().tenant, caller().user), cost, limit):
        message = (
            f"You have reached the limit of requests that may use a model, {limit} a minute; "
            f"try again in {math.ceil(wait)} s."
        )
        raise TailorbirdError(Reason.RATE_LIMITED, message, timedelta(seconds=wait))


def _cost(request: Message) -> int:
    if isinstance(request, TranscribeRequest):
        return 1 + len(request.audio.content) // _AUDIO_BYTES_PER_REQUEST
    return len(request.resumes) * len(request.jobs) if isinstance(request, CompareRequest) else 1
