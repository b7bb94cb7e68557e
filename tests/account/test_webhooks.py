"""Webhooks, sent to receivers that the tests start on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tailorbird import InterviewHandle, Reason
from tailorbird.v1 import account_pb2 as api
from tailorbird.v1.interviews_pb2 import Intake
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.store import webhooks
from tests.account.belongings import PRIVATE_WORDS, refused, rows_by_table, sql_rows
from tests.support.mesh import JOB, served
from tests.support.servers import eventually

LOOPBACK = {"webhook_private_networks": "127.0.0.1/32"}
RESUME = "# Priya Raman\n## Experience\n### Analyst, Lakeshore, 2020 - 2024\n- Wrote SQL reports."
ROLE = Intake(profile={"role": "Data analyst, 4 years, SQL and Python"})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 204
        self.server.received.append((body, dict(self.headers)))
        self.send_response(status)
        self.send_header("location", self.server.url)
        self.send_header("set-cookie", "session=1")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.received, server.statuses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def create(client, url, **fields):
    request = api.CreateWebhookRequest(url=url, **fields)
    return client.call(client.account_rpc.CreateWebhook, request)


def listed(client, **fields):
    return client.call(client.account_rpc.ListWebhooks, api.ListWebhooksRequest(**fields)).webhooks


def end_an_interview(client):
    handle = InterviewHandle(client).start(ROLE, 1)
    handle.answer("skip")
    assert not handle.is_waiting
    return handle.interview.id


def workflows(stores):
    return sql_rows(stores, "SELECT * FROM workflow_status") + sql_rows(
        stores, "SELECT * FROM workflow_input"
    )


@pytest.mark.both_stores
def test_an_end_is_sent_signed_and_retried_and_erasure_leaves_the_engine_nothing(
    serve, stores, api_key, connect, receiver, monkeypatch
):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0.01, 3_600))
    client = connect(serve(**LOOPBACK), api_key, "ann@example.com")
    created = create(client, receiver.url)
    receiver.statuses += [307]
    run = client.start(RESUME, JOB).result()
    eventually(lambda: len(receiver.received) == 2)
    (body, first), (same_body, second) = receiver.received
    assert (body, first["webhook-id"]) == (same_body, second["webhook-id"])
    assert "cookie" not in map(str.lower, second)
    message = Webhook(created.secret).verify(body, second)
    whose = {"tenant": "acme", "user": "ann@example.com"}
    assert (message["type"], message["data"]) == ("run.succeeded", whose | {"runId": run.id})
    with pytest.raises(WebhookVerificationError):
        Webhook(created.secret).verify(body.replace(b"ann", b"bob"), second)
    [webhook] = listed(client)
    assert "307" in webhook.last_failure
    assert created.secret not in str(webhook)

    receiver.statuses += [500, 500]
    interview_id = end_an_interview(client)
    eventually(lambda: sql_rows(stores, "SELECT failures FROM webhook_deliveries") == [(2,)])
    message = json.loads(receiver.received[-1][0])
    assert message["type"] == "interview.ended"
    assert message["data"] == whose | {"interviewId": interview_id}
    assert (kept := workflows(stores))
    assert not any(word in str(kept) for word in (*PRIVATE_WORDS, *whose.values(), receiver.url))

    client.call(client.account_rpc.DeleteUser, api.DeleteUserRequest())
    assert not any(rows_by_table(stores, whose["user"]).values())
    # The header names the user too, so a mistyped one does not pass for a deletion.
    with refused(Reason.NOT_FOUND):
        client.call(client.account_rpc.DeleteUser, api.DeleteUserRequest())
    eventually(lambda: not workflows(stores))
    assert (len(receiver.received), len(listed(client))) == (4, 1)


def test_a_server_sends_what_a_command_ended_and_checks_the_address_each_time(
    stores, command, operator, new_key, receiver, monkeypatch
):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", ())
    command.environment["TAILORBIRD_WEBHOOK_PRIVATE_NETWORKS"] = "127.0.0.1/32"
    [created] = command.rows("webhooks", "create", receiver.url)
    interview_id = end_an_interview(operator)
    key = new_key("local")
    with served(Settings(**stores, **LOOPBACK), key):
        [(body, headers)] = eventually(lambda: receiver.received)
        eventually(lambda: not rows_by_table(stores, "local")["webhook_deliveries"])
    assert Webhook(created["secret"]).verify(body, headers)["data"]["interviewId"] == interview_id

    end_an_interview(operator)
    with served(Settings(**stores), key):
        eventually(lambda: not rows_by_table(stores, "local")["webhook_deliveries"])
    assert len(receiver.received) == 1
    assert "not on the public internet" in command("webhooks", "list").stdout
    assert command.rows("webhooks", "delete", created["webhook"]["id"]) == [{"deleted": True}]
    assert not listed(operator)


def test_a_new_secret_for_an_address_takes_over_its_unsent_messages(
    stores, command, operator, new_key, receiver
):
    command.environment["TAILORBIRD_WEBHOOK_PRIVATE_NETWORKS"] = "127.0.0.1/32"
    [old] = command.rows("webhooks", "create", receiver.url)
    interview_id = end_an_interview(operator)
    [new] = command.rows("webhooks", "create", receiver.url)
    removal = api.DeleteWebhookRequest(webhook_id=old["webhook"]["id"])
    operator.call(operator.account_rpc.DeleteWebhook, removal)
    with served(Settings(**stores, **LOOPBACK), new_key("local")):
        [(body, headers)] = eventually(lambda: receiver.received)
    assert Webhook(new["secret"]).verify(body, headers)["data"]["interviewId"] == interview_id


def test_only_a_tenant_manages_its_webhooks_which_go_with_it(
    serve, stores, operator, new_key, connect, receiver
):
    client = serve(**LOOPBACK)
    with_password = receiver.url.replace("//", "//a:b@")
    for url in ("", "hook", "ftp://127.0.0.1/", "http://[", with_password, receiver.url * 100):
        with refused(Reason.BAD_REQUEST):
            create(client, url)
    with refused(Reason.BAD_REQUEST):
        create(operator, receiver.url, tenant="acme")
    ids = [create(client, receiver.url).webhook.id for _ in range(webhooks.MAX_PER_TENANT)]
    with refused(Reason.WRONG_STATE):
        create(client, receiver.url)

    rival = connect(client, new_key("rival"))
    assert not listed(rival)
    for tenant in ("", "acme"):
        with refused(Reason.NOT_FOUND):
            request = api.DeleteWebhookRequest(webhook_id=ids[0], tenant=tenant)
            rival.call(rival.account_rpc.DeleteWebhook, request)
    with refused(Reason.NOT_FOUND):
        create(rival, receiver.url, tenant="acme")
    end_an_interview(rival)
    assert not sql_rows(stores, "SELECT id FROM webhook_deliveries")
    assert not receiver.received

    assert [one.id for one in listed(operator, tenant="acme")] == ids
    operator.call(operator.account_rpc.DeleteTenant, api.DeleteTenantRequest(tenant="acme"))
    assert not listed(operator, tenant="acme")
