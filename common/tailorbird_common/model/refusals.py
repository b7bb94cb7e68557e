"""What an endpoint's error means. Its text may quote a key or a resume, so only a code is shown."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from email.utils import parsedate_to_datetime

import openai

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.model.prompt import ModelFailure

FILTERED = "the endpoint's content filter refused the text"

_NO_SUCH_MODEL = re.compile(
    r"model.{0,80}not.(?:exist|found)|(?:invalid|unknown|not a valid).model", re.I
)
_MODERATED = re.compile(
    "moderation|flagged|content.(?:filter|policy|exists.risk)|data.?inspection.?failed", re.I
)
_TOO_LONG = re.compile(
    "context.(?:length|window|size)|prompt is too long|input tokens exceed|range of input length",
    re.I,
)
_BAD_KEY = re.compile(r"api.key.not.valid|(?:valid|incorrect).api.key", re.I)
_NO_CREDIT = re.compile(
    "insufficient_quota|credit.balance|(?:spend|usage)_limit_exceeded|billing_(?:hard|not)|"
    "arrearage|FreeTierOnly",
    re.I,
)
# Qwen gives its limit on tokens a minute the code that OpenAI gives an empty account.
_THROTTLED = re.compile("(?<!free )allocated quota exceeded|#token-limit", re.I)
_CODE = re.compile(r"[A-Za-z][A-Za-z_.]{2,60}")
_RETRY_DELAY = re.compile(r"retryDelay\W+([\d.]+)s")
_MODELS_NAMED = 8


def refused_text(error: Exception) -> ModelFailure | None:
    """The failure, if the endpoint refuses this text for its length or its content."""
    if not isinstance(error, openai.APIError) or getattr(error, "status_code", 0) >= 500:
        return None
    if is_too_long(error):
        return ModelFailure("the text is too long for the model's context.")
    if _MODERATED.search(error_text(error)):
        return ModelFailure(f"{FILTERED}{code_of(error)}.")
    return None


def is_too_long(error: openai.APIError) -> bool:
    return _TOO_LONG.search(error_text(error)) is not None


def refused_account(error: Exception) -> TailorbirdError | None:
    """No credit, or a wrong key. Falling back would hide what only the user can mend."""
    if not isinstance(error, openai.APIStatusError) or error.status_code >= 500:
        return None
    text = error_text(error)
    is_spent = _NO_CREDIT.search(text) and not _THROTTLED.search(text)
    if error.status_code == 402 or is_spent:
        message = f"The account behind OPENAI_API_KEY has no credit left{code_of(error)}."
        return TailorbirdError(Reason.MODEL_QUOTA_SPENT, message)
    is_forbidden = error.status_code == 403 and not _NO_SUCH_MODEL.search(text)
    if error.status_code == 401 or is_forbidden or _BAD_KEY.search(text):
        message = f"The model's endpoint refused OPENAI_API_KEY{code_of(error)}."
        return TailorbirdError(Reason.MODEL_KEY_REJECTED, message)
    return None


def says_no_such_model(error: openai.APIStatusError) -> bool:
    return error.status_code in (404, 405) or bool(_NO_SUCH_MODEL.search(error_text(error)))


def no_such_model(model: str, offered: Sequence[str], error: Exception) -> TailorbirdError:
    nearest = get_close_matches(model, offered, _MODELS_NAMED, cutoff=0)
    more = f" and {len(offered) - len(nearest)} more" * (len(offered) > len(nearest))
    # Azure lists models, but is called by the names of their deployments.
    is_listed = model in offered
    advice = (
        f"It offers {', '.join(nearest)}{more}."
        if offered and not is_listed
        else "Check TAILORBIRD_MODEL, TAILORBIRD_WRITER_MODEL and OPENAI_BASE_URL."
    )
    message = f"The endpoint has no model named {model}{code_of(error)}. {advice}"
    return TailorbirdError(Reason.MODEL_NOT_FOUND, message)


def describe_outage(error: Exception) -> str:
    if isinstance(error, openai.RateLimitError):
        return f"the model's endpoint is limiting calls, with status 429{code_of(error)}."
    if isinstance(error, openai.APIStatusError):
        return f"the model's endpoint answered with status {error.status_code}{code_of(error)}."
    if isinstance(error, openai.APIConnectionError):
        return "the model's endpoint, OPENAI_BASE_URL, could not be reached."
    return "the model's endpoint did not answer as an OpenAI-compatible one does."


def retry_after(error: openai.APIStatusError) -> float:
    """The header holds seconds or a date. Gemini has none, and gives the delay in its body."""
    if error.status_code != 429 and error.status_code < 500:
        return 0
    in_body = _RETRY_DELAY.search(error_text(error))
    asked = error.response.headers.get("retry-after", in_body[1] if in_body else "")
    with suppress(ValueError):
        return float(asked)
    with suppress(ValueError):
        return parsedate_to_datetime(asked).timestamp() - time.time()
    return 0


def error_text(error: openai.APIError) -> str:
    """All that the endpoint said, wherever in the body it put it."""
    return str(error.body or error.message)


def code_of(error: Exception) -> str:
    """The provider's own code in brackets, to look up in its documents; empty if it gave none."""
    body = getattr(error, "body", None)
    # Gemini wraps its error in a list.
    if isinstance(body, list) and body and isinstance(body[0], dict):
        body = body[0].get("error")
    codes = (
        [body.get(name) for name in ("code", "status", "type")] if isinstance(body, dict) else []
    )
    return next((f" ({c})" for c in codes if isinstance(c, str) and _CODE.fullmatch(c)), "")
