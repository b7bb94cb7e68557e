"""One request to a chat endpoint, and what came back."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage
from langchain_openai import ChatOpenAI

from tailorbird.v1.progress_pb2 import Usage

Turns = list[tuple[str, str]]

# Each update is parsed, sent on and stored, so updates are limited to a reader's pace.
_SHOW_EVERY_SECONDS = 0.2


@dataclass
class Completion:
    text: str = ""
    finish_reason: str | None = None
    # The model, as the endpoint names it.
    model: str | None = None
    # The model, as the settings name it.
    asked_model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    # The part of the output tokens that went on reasoning, if the endpoint says.
    reasoning_tokens: int = 0
    # Whether the model seems to have answered without being shown the schema.
    lacked_schema: bool = False

    @property
    def cut_short(self) -> bool:
        return self.finish_reason == "length"

    @property
    def usage(self) -> Usage:
        return Usage(
            calls=1,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            model=self.asked_model,
        )

    def add(self, message: AIMessage) -> None:
        """Takes a whole reply, or the next chunk of one."""
        self.text += message.text
        self.finish_reason = message.response_metadata.get("finish_reason") or self.finish_reason
        self.model = message.response_metadata.get("model_name") or self.model
        # Some endpoints give a running count in every chunk, so the last counts and not the sum.
        if tokens := message.usage_metadata:
            self.input_tokens = tokens["input_tokens"]
            # Gemini counts its thinking in the total alone.
            rest = tokens["total_tokens"] - self.input_tokens
            self.output_tokens = max(tokens["output_tokens"], rest)
            stated = tokens.get("output_token_details", {}).get("reasoning", 0)
            self.reasoning_tokens = stated or self.output_tokens - tokens["output_tokens"]


async def whole_reply(chat: ChatOpenAI, messages: Turns, body: dict[str, Any]) -> Completion:
    completion = Completion()
    completion.add(await chat.ainvoke(messages, extra_body=body))
    return completion


async def stream_reply(
    chat: ChatOpenAI, messages: Turns, body: dict[str, Any], on_text: Callable[[str], None]
) -> Completion:
    """Calls `on_text` with the text so far."""
    completion, shown, next_update = Completion(), "", 0.0
    async for chunk in chat.astream(messages, extra_body=body, stream_usage=False):
        completion.add(chunk)
        if completion.text != shown and time.monotonic() >= next_update:
            on_text(shown := completion.text)
            next_update = time.monotonic() + _SHOW_EVERY_SECONDS
    if completion.text != shown:
        on_text(completion.text)
    return completion
