"""Asking a model a question: masked, checked against a schema, and asked again if need be."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from tailorbird.v1.resume_pb2 import Person
from tailorbird_common.loading import load
from tailorbird_common.model.limit import CallLimiter, open_limiter
from tailorbird_common.model.masking import Mask
from tailorbird_common.model.prompt import (
    ModelFailure,
    Prompt,
    Reply,
    Role,
    describe_fault,
    read_object,
    read_reply,
    without_reasoning,
)
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings

if TYPE_CHECKING:
    from tailorbird_common.model.endpoint import Endpoint

OnPartial = Callable[[dict[str, Any], int], None]

_ATTEMPTS = 3
_CAP_FACTOR_AFTER_CUT_OFF = 4
_REPLY_CHARACTERS_QUOTED = 2_000


class ModelClient:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._endpoints: dict[str, Endpoint] = {}
        self._limiter: CallLimiter | None = None

    async def aclose(self) -> None:
        for endpoint in self._endpoints.values():
            await endpoint.aclose()
        if self._limiter:
            await self._limiter.close()

    def name(self, role: Role) -> str:
        """The model for a role; empty if none is set."""
        if role is Role.WRITER and self._settings.model:
            return self._settings.writer_model or self._settings.model
        return self._settings.model

    def available(self, role: Role) -> bool:
        return bool(self.name(role))

    async def ask(
        self,
        prompt: Prompt[Reply],
        *,
        person: Person,
        report: Reporter,
        check: Callable[[Reply], object] | None = None,
        on_partial: OnPartial | None = None,
    ) -> Reply:
        """The model's reply, or ModelFailure.

        `check` runs in a thread, and raises ValueError to have the reply asked for again.
        `on_partial` gets the reply so far and the attempt's number, as it streams.
        """
        endpoint = await self._endpoint(self.name(prompt.role))
        mask = Mask(person)
        data = json.dumps(mask.hide(prompt.data), ensure_ascii=False, separators=(",", ":"))
        question = turns = [("user", data)]
        raised_limit = prompt.max_tokens * _CAP_FACTOR_AFTER_CUT_OFF
        for attempt in range(1, _ATTEMPTS + 1):
            on_text = on_partial and partial(_show_partial, mask, on_partial, attempt)
            completion = await endpoint.complete(prompt, turns, on_text)
            report.used(completion.usage)
            try:
                if completion.cut_short:
                    prompt = replace(prompt, max_tokens=raised_limit)
                    raise ValueError("it was too long, and was cut off")
                reply = read_reply(prompt.reply, mask.restore(read_object(completion.text)))
                if completion.lacked_schema:
                    raise ValueError("it does not follow the schema")
                if check:
                    await compute(check, reply)
            except ValueError as error:
                answer = without_reasoning(completion.text)[:_REPLY_CHARACTERS_QUOTED]
                fault = mask.hide(describe_fault(error))
                correction = [
                    ("assistant", mask.hide(answer)),
                    ("user", f"That reply cannot be used: {fault}. Send only the mended JSON."),
                ]
                # Endpoints refuse an empty turn. A first cut-off only needs the higher cap.
                is_first_cut = completion.cut_short and attempt == 1
                turns = question + correction if answer and not is_first_cut else question
            else:
                return reply
        raise ModelFailure(f"the model's reply could not be used, {_ATTEMPTS} times in a row.")

    async def _endpoint(self, model: str) -> "Endpoint":
        if model not in self._endpoints:
            # Loading langchain takes a second, in which other calls should go on.
            module = await asyncio.to_thread(load, f"{__package__}.endpoint")
            self._limiter = self._limiter or open_limiter(self._settings)
            if model not in self._endpoints:
                self._endpoints[model] = module.Endpoint(self._settings, model, self._limiter)
        return self._endpoints[model]


def _show_partial(mask: Mask, on_partial: OnPartial, attempt: int, text: str) -> None:
    # A draft of the wrong shape is not shown; the whole reply is judged when it ends.
    with suppress(ValueError, TypeError, AttributeError, KeyError):
        on_partial(mask.restore(read_object(text, partial=True)), attempt)
