"""Fetching a posting for a caller."""

import asyncio
from functools import partial

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import Source
from tailorbird_common.loading import importing
from tailorbird_orchestrator.assessments import read_job
from tailorbird_orchestrator.backend import Backend
from tailorbird_orchestrator.store.schema import Caller


async def fetch_posting(backend: Backend, caller: Caller, url: str) -> Source:
    if not backend.settings.fetch_postings:
        message = "This server does not fetch links. Open the link, and paste the posting's text."
        raise TailorbirdError(Reason.LINKS_OFF, message)
    with importing:
        from tailorbird_common.web import guard, postings

    # Loading the certificate authorities would hold up other calls.
    client = await asyncio.to_thread(guard.public_client, backend.settings.fetch_private_networks)
    return await postings.fetch_posting(url, client, partial(read_job, backend, caller))
