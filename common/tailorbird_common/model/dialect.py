"""The form of request that an endpoint accepts, which is learnt from its refusals."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

from langchain_core.utils.function_calling import convert_to_openai_function

from tailorbird_common.model.prompt import Prompt

_JSON_MODES = ("json_schema", "json_object", "")
# OpenAI's newer models refuse the first, and Ollama ignores the second.
_CAP_NAMES = ("max_tokens", "max_completion_tokens", "")
_OPTIONAL_PARAMETERS = ("temperature", "stream_options")
_STREAMING = re.compile(r"\bstream(?:ing)?\b", re.I)
_PARAMETER = re.compile(
    "|".join(["response_format", "json", "stream", *_CAP_NAMES[:-1], *_OPTIONAL_PARAMETERS]), re.I
)
_as_function: Callable[..., dict[str, Any]] = cache(convert_to_openai_function)


@dataclass(frozen=True)
class Dialect:
    json_mode: str = _JSON_MODES[0]
    cap_name: str = _CAP_NAMES[0]
    refused_parameters: frozenset[str] = frozenset()
    # Some models answer only in a stream, and some never; None where either will do.
    streams: bool | None = None

    def after_refusal(self, text: str, *, was_streamed: bool) -> Self | None:
        """What to try after a 400; None if nothing is left."""
        if self.cap_name and self.cap_name in text:
            return replace(self, cap_name=_CAP_NAMES[_CAP_NAMES.index(self.cap_name) + 1])
        named = {name for name in _OPTIONAL_PARAMETERS if name in text}
        if named - self.refused_parameters:
            return replace(self, refused_parameters=self.refused_parameters | named)
        if self.streams is None and _STREAMING.search(text):
            return replace(self, streams=not was_streamed)
        if self.json_mode:
            return replace(self, json_mode=_JSON_MODES[_JSON_MODES.index(self.json_mode) + 1])
        return None

    def is_streamed(self, *, is_watched: bool) -> bool:
        return is_watched if self.streams is None else self.streams

    def system_text(self, prompt: Prompt[Any], *, ignores_schema: bool) -> str:
        if self.json_mode == "json_schema" and not ignores_schema:
            return prompt.instructions
        schema = json.dumps(schema_of(prompt), separators=(",", ":"))
        return f"{prompt.instructions}\nReply with one JSON object of this schema: {schema}"

    def parameters(self, prompt: Prompt[Any], cap: int, *, streamed: bool) -> dict[str, Any]:
        """Sent as they are: langchain would rename the cap, and drop a cut or fenced reply."""
        body: dict[str, Any] = {"temperature": prompt.role.value}
        if self.cap_name:
            body[self.cap_name] = cap
        if streamed:
            body["stream_options"] = {"include_usage": True}
        if self.json_mode:
            body["response_format"] = {"type": self.json_mode}
        if self.json_mode == "json_schema":
            schema = {"name": prompt.name, "strict": True, "schema": schema_of(prompt)}
            body["response_format"]["json_schema"] = schema
        return {name: value for name, value in body.items() if name not in self.refused_parameters}


def names_a_parameter(text: str) -> bool:
    return _PARAMETER.search(text) is not None


def schema_of(prompt: Prompt[Any]) -> dict[str, Any]:
    return dict(_as_function(prompt.reply, strict=True)["parameters"])
