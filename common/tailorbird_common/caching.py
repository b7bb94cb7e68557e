"""Caches for work on texts that a run meets again and again."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from tailorbird_common.rpc.computing import give_way

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_LONGEST_LINE = 1_000


def text_cache(count: int, longest: int = _LONGEST_LINE) -> Callable[[Function], Function]:
    """An `lru_cache` that skips a long first argument, so that its memory has a bound."""

    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize=count)(function)

        @wraps(function)
        def call(text: str | bytes, *others: Any) -> Any:
            give_way()
            return (cached if len(text) <= longest else function)(text, *others)

        return cast(Function, call)

    return decorate


class cached_property(functools.cached_property[Value]):
    """Without Python 3.11's one lock for all instances, which would hold up other tenants."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
