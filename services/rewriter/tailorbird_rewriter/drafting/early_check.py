"""Checks a reply's finished lines while the model is still writing the rest.

The verdicts are thrown away. The entailment model remembers its answers, so the check of the whole
reply then has little left to work out.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from tailorbird.v1.draft_pb2 import DraftLine
from tailorbird_common.background import in_background
from tailorbird_common.rpc.computing import compute
from tailorbird_rewriter.drafting.checking import check_lines, with_sources
from tailorbird_rewriter.drafting.sources import Sources


@asynccontextmanager
async def checking_early(sources: Sources) -> AsyncIterator[Callable[[str, DraftLine], None]]:
    """Gives a function that takes a part and a finished line of it, as often as it is seen."""
    waiting: asyncio.Queue[tuple[str, DraftLine]] = asyncio.Queue()
    seen = set[str]()

    def add(part: str, line: DraftLine) -> None:
        if line.text not in seen:
            seen.add(line.text)
            waiting.put_nowait((part, line))

    def check(part: str, line: DraftLine) -> None:
        check_lines(sources, with_sources(sources, part, [line]))

    async def check_in_turn() -> None:
        while True:
            await compute(check, *await waiting.get())

    async with in_background(check_in_turn()):
        yield add
