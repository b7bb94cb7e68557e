"""A connection test that sends what real calls send."""

from contextlib import aclosing

from pydantic import BaseModel

from tailorbird.v1.resume_pb2 import Person
from tailorbird_common.model.client import ModelClient
from tailorbird_common.model.prompt import Prompt, Role
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings


class _Echo(BaseModel):
    word: str


async def probe(settings: Settings) -> None:
    """Ask each model one question. Raises what a run would: TailorbirdError or ModelFailure."""
    async with aclosing(ModelClient(settings)) as client:
        for role in (Role.READER, Role.WRITER):
            prompt = Prompt("probe", role, "Repeat the word.", {"word": "ready"}, _Echo, 200)
            # The writer's replies are streamed.
            on_partial = (lambda reply, attempt: None) if role is Role.WRITER else None
            await client.ask(prompt, person=Person(), report=Reporter(), on_partial=on_partial)
