"""One model at one endpoint, and what has been learnt about it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import openai
from langchain_openai import ChatOpenAI
from opentelemetry.trace import SpanKind

from tailorbird.errors import TailorbirdError
from tailorbird_common.model import refusals
from tailorbird_common.model.completion import Completion, Turns, stream_reply, whole_reply
from tailorbird_common.model.connection import client_options, http_options, open_http
from tailorbird_common.model.dialect import Dialect, names_a_parameter
from tailorbird_common.model.limit import CallLimiter
from tailorbird_common.model.listing import list_models
from tailorbird_common.model.prompt import ModelFailure, Prompt, read_object, without_reasoning
from tailorbird_common.observability import tracing
from tailorbird_common.rpc.budget import spent_budget
from tailorbird_common.settings import Settings

OnText = Callable[[str], None]

_PAUSES_SECONDS = (0.25, 1.0)
# For a 429 that names no time. Providers count calls by the second and by the minute.
_THROTTLE_PAUSES_SECONDS = (2.0, 10.0)
_LONGEST_PAUSE_SECONDS = 600
# Tokens added to the cap of a reasoning model. The next is tried once one has proved too few.
_REASONING_BUDGETS = (4_096, 16_384, 32_768)


class Endpoint:
    def __init__(self, settings: Settings, model: str, limiter: CallLimiter) -> None:
        tracing.keep_langsmith_off()
        self._settings = settings
        self._model = model
        self._limiter = limiter
        self._dialect = Dialect()
        self._ignores_schema = False
        self._reasoning_budget = 0
        self._http = open_http(settings)
        self._chat = ChatOpenAI(
            model=model,
            stream_chunk_timeout=None,
            use_responses_api=False,
            openai_proxy=None,
            http_async_client=self._http,
            # Never used, but the default one fails to be made under some proxies.
            http_client=openai.DefaultHttpxClient(**http_options(settings)),
            **client_options(settings),
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def complete(
        self, prompt: Prompt[Any], turns: Turns, on_text: OnText | None
    ) -> Completion:
        """One reply within the timeout, retried in another dialect or after a pause if need be."""
        if spent_budget.get():
            raise ModelFailure("the token budget is spent.")
        dialect, outages, was_refused = self._dialect, 0, False
        while True:
            try:
                completion = await self._send_within_limit(prompt, turns, dialect, on_text)
            except ModelFailure:
                raise
            except (TimeoutError, openai.APITimeoutError):
                raise ModelFailure(
                    f"the model took over {self._settings.model_timeout:g} s; "
                    "raise TAILORBIRD_MODEL_TIMEOUT to wait longer."
                ) from None
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if self._reasoning_budget and dialect.cap_name and refusals.is_too_long(error):
                    # Some servers count the cap against the context.
                    dialect = replace(dialect, cap_name="")
                    continue
                await self._raise_if_final(error)
                # A first 400 that names none of our parameters may be chance, so it is retried.
                if was_refused or names_a_parameter(refusals.error_text(error)):
                    dialect = _after_refusal(dialect, error, is_watched=on_text is not None)
                was_refused = True
            # Whatever else an endpoint does wrong: no answer, a 5xx, a broken stream, a web page.
            except Exception as error:
                await self._raise_if_final(error)
                pauses = _pauses_after(error)
                if outages == len(pauses):
                    raise ModelFailure(refusals.describe_outage(error)) from None
                await asyncio.sleep(pauses[outages])
                outages += 1
            else:
                self._dialect = dialect
                return replace(completion, asked_model=self._model)

    async def _send_within_limit(
        self, prompt: Prompt[Any], turns: Turns, dialect: Dialect, on_text: OnText | None
    ) -> Completion:
        async with self._limiter.slot(self._model):
            try:
                return await self._send(prompt, turns, dialect, on_text)
            except openai.APIStatusError as error:
                # Set before the slot is released, so that the next call waits too.
                if (seconds := refusals.retry_after(error)) > 0:
                    await self._limiter.pause(self._model, min(seconds, _LONGEST_PAUSE_SECONDS))
                raise

    async def _send(
        self, prompt: Prompt[Any], turns: Turns, dialect: Dialect, on_text: OnText | None
    ) -> Completion:
        system = dialect.system_text(prompt, ignores_schema=self._ignores_schema)
        messages = [("system", system), *turns]
        budget = self._reasoning_budget
        streamed = dialect.is_streamed(is_watched=on_text is not None)
        body = dialect.parameters(prompt, prompt.max_tokens + budget, streamed=streamed)
        attributes = {
            tracing.MODEL_OPERATION: "chat",
            tracing.MODEL_PROVIDER: "openai",
            tracing.MODEL_NAME: self._model,
            tracing.MODEL_MAX_TOKENS: prompt.max_tokens + budget,
            tracing.MODEL_TEMPERATURE: prompt.role.value,
            tracing.PROMPT: prompt.name,
        }
        with tracing.span(f"chat {self._model}", attributes, kind=SpanKind.CLIENT) as span:
            async with asyncio.timeout(self._settings.model_timeout):
                if streamed:
                    show = on_text or (lambda text: None)
                    completion = await stream_reply(self._chat, messages, body, show)
                else:
                    completion = await whole_reply(self._chat, messages, body)
            span.set_attributes(
                {
                    tracing.MODEL_INPUT_TOKENS: completion.input_tokens,
                    tracing.MODEL_OUTPUT_TOKENS: completion.output_tokens,
                    tracing.MODEL_FINISH_REASONS: [completion.finish_reason or "unknown"],
                    tracing.MODEL_RESPONSE_NAME: completion.model or self._model,
                }
            )
        if completion.finish_reason == "content_filter":
            raise ModelFailure(f"{refusals.FILTERED}.")
        self._raise_reasoning_budget(completion, prompt, budget)
        # Some endpoints accept `response_format`, and never show it to the model.
        if system == prompt.instructions and not completion.cut_short:
            completion.lacked_schema = not _fits_schema(completion.text, prompt)
            self._ignores_schema |= completion.lacked_schema
        return completion

    def _raise_reasoning_budget(
        self, completion: Completion, prompt: Prompt[Any], budget: int
    ) -> None:
        answer = without_reasoning(completion.text)
        # A token is at least a character, so a shorter answer did not use up the cap by itself.
        was_cut_thinking = completion.cut_short and len(answer) < prompt.max_tokens
        if was_cut_thinking or completion.reasoning_tokens:
            too_small = budget if completion.cut_short else 0
            larger = (size for size in _REASONING_BUDGETS if size > too_small)
            self._reasoning_budget = max(self._reasoning_budget, next(larger, budget))

    async def _raise_if_final(self, error: Exception) -> None:
        """Raises if asking again would not help."""
        if final := refusals.refused_text(error) or refusals.refused_account(error):
            raise final from None
        if not isinstance(error, openai.APIStatusError) or error.status_code not in range(400, 429):
            return
        text, is_sure = refusals.error_text(error), refusals.says_no_such_model(error)
        # Each provider words this in its own way, so its list settles a refusal that names a model.
        if is_sure or (self._model in text and not names_a_parameter(text)):
            offered: list[str] = []
            with suppress(TailorbirdError):
                offered = await list_models(self._settings)
            if is_sure or (offered and self._model not in offered):
                raise refusals.no_such_model(self._model, offered, error) from None


def _after_refusal(dialect: Dialect, error: openai.APIError, *, is_watched: bool) -> Dialect:
    was_streamed = dialect.is_streamed(is_watched=is_watched)
    if changed := dialect.after_refusal(refusals.error_text(error), was_streamed=was_streamed):
        return changed
    message = f"the model's endpoint refused the request{refusals.code_of(error)}."
    raise ModelFailure(message) from None


def _pauses_after(error: Exception) -> tuple[float, ...]:
    is_throttle = isinstance(error, openai.RateLimitError) and refusals.retry_after(error) <= 0
    return _THROTTLE_PAUSES_SECONDS if is_throttle else _PAUSES_SECONDS


def _fits_schema(text: str, prompt: Prompt[Any]) -> bool:
    try:
        fields = read_object(text)
        return len(prompt.reply.model_validate(fields).model_fields_set) == len(fields)
    except ValueError:
        return False
