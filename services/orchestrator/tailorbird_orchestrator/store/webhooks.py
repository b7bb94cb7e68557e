"""Tenants' webhooks, and the messages that wait to be delivered to them."""

import base64
import json
import secrets
import time
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.account_pb2 import Webhook
from tailorbird_orchestrator.store import jobs
from tailorbird_orchestrator.store.database import advisory_lock
from tailorbird_orchestrator.store.jobs import Job, Kind
from tailorbird_orchestrator.store.names import new_id, not_found
from tailorbird_orchestrator.store.schema import Caller
from tailorbird_orchestrator.store.webhook_tables import deliveries, webhooks

MAX_PER_TENANT = 10
# After each failure in turn; about a day in all.
RETRY_SECONDS = (5, 60, 300, 1_800, 7_200, 18_000, 28_800, 28_800)
_OF_TENANT = (
    select(webhooks.c.webhook)
    .where(webhooks.c.tenant == bindparam("tenant"))
    .order_by(webhooks.c.create_micros)
)


class Delivery(NamedTuple):
    id: str
    body: str
    failures: int
    # Both are None if the webhook has been deleted.
    webhook: Webhook | None
    secret: str | None


def add(db: Connection, tenant: str, url: str) -> tuple[Webhook, str]:
    """The new webhook, and its secret."""
    advisory_lock(db, f"webhooks {tenant}")
    if len(find(db, tenant)) >= MAX_PER_TENANT:
        message = f"A tenant has at most {MAX_PER_TENANT} webhooks; delete one first."
        raise TailorbirdError(Reason.WRONG_STATE, message)
    webhook = Webhook(id=new_id(), url=url)
    webhook.create_time.GetCurrentTime()
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    row = {"id": webhook.id, "create_micros": webhook.create_time.ToMicroseconds()}
    row |= {"secret": secret, "webhook": webhook, **Caller(tenant, "").columns}
    db.execute(insert(webhooks), row)
    return webhook, secret


def find(db: Connection, tenant: str) -> list[Webhook]:
    return list(db.scalars(_OF_TENANT, {"tenant": tenant}))


def remove(db: Connection, tenant: str, webhook_id: str) -> None:
    """Its unsent messages go to the newest other webhook of its address, so none is lost."""
    advisory_lock(db, f"webhooks {tenant}")
    others = {webhook.id: webhook.url for webhook in find(db, tenant)}
    if not (url := others.pop(webhook_id, None)):
        raise not_found("webhook", webhook_id)
    if successors := [other for other, address in others.items() if address == url]:
        unsent = update(deliveries).filter_by(webhook_id=webhook_id)
        db.execute(unsent.values(webhook_id=successors[-1]))
    db.execute(delete(webhooks).filter_by(id=webhook_id))


def announce(db: Connection, caller: Caller, event_type: str, ids: dict[str, str]) -> None:
    """Queue a message for each of the tenant's webhooks, in the transaction of the event itself."""
    message = {
        "type": event_type,
        "timestamp": datetime.now(UTC).isoformat(),
        "data": {"tenant": caller.tenant, "user": caller.user, **ids},
    }
    for webhook in find(db, caller.tenant):
        job = Job(Kind.DELIVERY, new_id())
        row = {"id": job.id, "webhook_id": webhook.id, "create_micros": time.time_ns() // 1000}
        db.execute(insert(deliveries), row | caller.columns | {"body": json.dumps(message)})
        jobs.submit(db, job)


def get_delivery(db: Connection, delivery_id: str) -> Delivery | None:
    query = select(*deliveries.c["id", "body", "failures"], *webhooks.c["webhook", "secret"])
    query = query.outerjoin_from(deliveries, webhooks, webhooks.c.id == deliveries.c.webhook_id)
    row = db.execute(query.where(deliveries.c.id == delivery_id)).first()
    return Delivery(*row) if row else None


def record_attempt(db: Connection, delivery: Delivery, failure: str = "") -> None:
    """A delivery that failed is queued again, until its tries are used up."""
    if failure and delivery.failures < len(RETRY_SECONDS):
        again = update(deliveries).filter_by(id=delivery.id, failures=delivery.failures)
        db.execute(again.values(failures=delivery.failures + 1, enqueued=False))
        jobs.submit(db, Job(Kind.DELIVERY, delivery.id), RETRY_SECONDS[delivery.failures])
    else:
        db.execute(delete(deliveries).filter_by(id=delivery.id))
    if failure and (webhook := delivery.webhook):
        webhook.last_failure = failure
        webhook.last_failure_time.GetCurrentTime()
        db.execute(update(webhooks).filter_by(id=webhook.id).values(webhook=webhook))
