"""Checking a webhook's address, and sending it a message signed as Standard Webhooks says."""

import asyncio
import logging
from datetime import UTC, datetime

import httpx2
from standardwebhooks import Webhook as Signer

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_common.settings import Settings
from tailorbird_common.web.guard import NotPublic, public_client
from tailorbird_orchestrator.store import webhooks
from tailorbird_orchestrator.store.database import Database
from tailorbird_orchestrator.store.names import digest

_log = logging.getLogger(__name__)

_MAX_URL_CHARACTERS = 2_000
_ANSWER_SECONDS = 15
_NOT_PUBLIC = (
    "The address is not on the public internet, or in TAILORBIRD_WEBHOOK_PRIVATE_NETWORKS."
)


async def check_address(settings: Settings, url: str) -> None:
    """Only the guard's own check is made, so nothing is sent."""
    try:
        address = httpx2.URL(url)
        is_plain = address.scheme in ("http", "https") and address.host and not address.userinfo
        is_plain = is_plain and 0 < (address.port or 80) < 2**16
    except (httpx2.InvalidURL, ValueError):
        is_plain = False
    if not is_plain or len(url) > _MAX_URL_CHARACTERS:
        message = (
            f"A webhook's address is an http or https URL of up to {_MAX_URL_CHARACTERS:,}"
            " characters, with no user or password."
        )
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    unsent = httpx2.MockTransport(lambda request: httpx2.Response(204))
    try:
        async with public_client(settings.webhook_private_networks, transport=unsent) as client:
            await client.post(url)
    except NotPublic:
        raise TailorbirdError(Reason.BAD_REQUEST, _NOT_PUBLIC) from None


async def deliver(database: Database, client: httpx2.AsyncClient, delivery_id: str) -> None:
    """One attempt. `client` is a `public_client`."""
    if not (delivery := await database.read(webhooks.get_delivery, delivery_id)):
        return
    failure = ""
    if delivery.webhook and delivery.secret:
        # One event has one id at every webhook, so a receiver with two can drop the repeat.
        now, message_id = datetime.now(UTC), f"msg_{digest(delivery.body)}"
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(delivery.secret).sign(message_id, now, delivery.body),
        }
        # Built apart from the client, so that no receiver's cookie is sent to another.
        request = httpx2.Request(
            "POST", delivery.webhook.url, headers=headers, content=delivery.body
        )
        if failure := await _send(client, request):
            tries = delivery.failures + 1
            _log.warning("Webhook %s failed at try %d: %s", delivery.webhook.id, tries, failure)
    await database.write(webhooks.record_attempt, delivery, failure)


async def _send(client: httpx2.AsyncClient, request: httpx2.Request) -> str:
    """Why it failed, if it did. The answer's body is not read, and a redirect is a failure."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            response = await client.send(request, stream=True)
            await response.aclose()
    except NotPublic:
        return _NOT_PUBLIC
    except TimeoutError:
        return f"It gave no answer in {_ANSWER_SECONDS} s."
    except httpx2.HTTPError as error:
        return f"It could not be reached ({type(error).__name__})."
    finally:
        client.cookies.clear()
    return "" if response.is_success else f"It answered with status {response.status_code}."
