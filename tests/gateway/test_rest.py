"""The REST API, as a platform calls it."""

import base64
import io
import json
import re
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from zipfile import ZipFile

import httpx
import jsonschema
import pytest
from google.protobuf import json_format
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird import Client, Reason, TailorbirdError
from tailorbird.sources import MAX_FILE_BYTES
from tailorbird.transport import MAX_MESSAGE_BYTES
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_common.settings import Settings
from tailorbird_gateway import transcoding
from tailorbird_gateway.rest.openapi import document
from tailorbird_gateway.rest.routes import ROUTES, is_map
from tailorbird_gateway.server import serve_gateway
from tailorbird_gateway.upstream import METHODS
from tests.account.belongings import PRIVATE_WORDS, store_one_of_everything
from tests.account.test_every_rpc import OPERATORS_ONLY, PUBLIC, new_request
from tests.gateway.support import SOURCES, blocks
from tests.support.mesh import create_key
from tests.support.model_scripts import honest
from tests.support.scripted_model import Reply


def connect(stack, address, key):
    headers = {"authorization": f"Bearer {key}", "tailorbird-user": "ann"}
    base = f"http://{address}/v1/"
    return stack.enter_context(
        httpx.Client(base_url=base, headers=headers, timeout=60, trust_env=False)
    )


def serve_both(stack, settings, key):
    target = stack.enter_context(in_thread(serve_orchestrator(settings, PRIVATE_PORT)))
    address = stack.enter_context(in_thread(serve_gateway(Settings(target=target), PRIVATE_PORT)))
    return target, connect(stack, address, key)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A platform's client that acts for Ann, and the ids of one of everything of hers."""
    settings = Settings(home=str(tmp_path_factory.mktemp("home")))
    key = create_key(settings, "acme")
    with ExitStack() as stack:
        target, api = serve_both(stack, settings, key)
        with Client(target, key, user="ann") as client:
            yield api, store_one_of_everything(client)


def send(api, route, ids, **options):
    fields = json_format.MessageToDict(new_request(route.method))
    place = {"json" if route.has_body else "params": fields}
    url = api.base_url.join(route.path.format_map(defaultdict(lambda: "x", ids)))
    return api.request(route.http_method, url, **place, **options)


def assert_is_a(name, data):
    """With no field that the document lacks."""
    schemas = document()["components"]["schemas"]
    closed = {name: {**one, "additionalProperties": False} for name, one in schemas.items()}
    schema = {"$ref": f"#/components/schemas/{name}", "components": {"schemas": closed}}
    jsonschema.Draft202012Validator(schema).validate(data)


def test_each_public_method_has_one_route_and_none_has_moved():
    names = sorted(route.method.name for route in ROUTES)
    assert names == sorted({method.name for method in PUBLIC} - OPERATORS_ONLY)
    places = {(route.http_method, re.sub(r"\{\w+\}", "", route.path)) for route in ROUTES}
    assert len(places) == len(ROUTES)
    released = Path(__file__).with_name("rest_routes.txt").read_text().splitlines()
    assert set(released) <= {f"{one.http_method} {one.path} {one.method.name}" for one in ROUTES}
    for route in ROUTES:
        for field in route.query_fields().values():
            is_list_of_objects = field.is_repeated and field.message_type and not is_map(field)
            assert not is_list_of_objects, f"A query cannot hold {field.full_name}"


def test_the_document_is_open_to_all_and_has_every_comment(shared):
    served = httpx.get(shared[0].base_url.join("openapi.json"), trust_env=False)
    assert served.json() == document()
    assert not re.search(r'"description":""|: \\n|: "', served.text)
    schemas = document()["components"]["schemas"]
    assert set(re.findall(r'"#/components/schemas/(\w+)"', served.text)) <= set(schemas)
    assert schemas["File"]["properties"]["name"]["description"].startswith("The name that")


def test_every_route_needs_a_key_and_hides_what_is_anothers(shared):
    api, hers = shared
    ids = {name.replace("_id", "Id"): value for name, value in asdict(hers).items()}
    with httpx.Client(base_url=api.base_url, trust_env=False) as keyless:
        for route in ROUTES:
            for headers in ({}, {"authorization": "Bearer wrong"}):
                response = send(keyless, route, ids, headers=headers)
                assert response.status_code == 401, route.path
                assert response.json()["reason"] == "KEY_REJECTED"
    for route in ROUTES:
        if route.pattern.groups:
            response = send(api, route, ids, headers={"tailorbird-user": "bob"})
            assert response.status_code == 404, route.path
            assert "route" not in response.json()["message"]
            assert not any(word in response.text for word in PRIVATE_WORDS)
    for route in ROUTES:
        if route.http_method == "GET" and not (route.method.server_streaming or route.gives_file):
            response = send(api, route, ids)
            assert response.status_code == 200 or "/x" in response.url.path, route.path
            name = route.method.output_type.name if response.is_success else "ApiError"
            assert_is_a(name, response.json())


def test_the_pages_secrets_open_nothing_and_its_guard_holds(start, visit, stores):
    link = start()
    page = visit(link)
    assert page.post("api/ListRuns").status_code == 200
    token = {"authorization": f"Bearer {link.partition('token=')[2]}"}
    assert page.get("v1/runs").status_code == page.get("v1/runs", headers=token).status_code == 401
    key = {"authorization": f"Bearer {create_key(Settings(**stores), 'local', 'local')}"}
    page.post("v1/candidates", json={"candidateId": "org:7@a"}, headers=key)
    assert "org:7@a" in page.post("api/ListCandidates").text
    for id_ in ("org:7@a", "org%3A7%40a"):
        assert page.get(f"v1/candidates/{id_}", headers=key).json()["id"] == "org:7@a"
    for foreign in ({"origin": "https://other.test"}, {"host": "other.test"}):
        assert page.get("v1/runs", headers=key | foreign).status_code == 403
    assert page.post("v1/keys", headers=key).status_code == 404


def test_a_stream_resumes_and_a_refusal_has_its_status(shared):
    api, hers = shared
    watch = f"runs/{hers.run_id}:watch"
    whole = blocks(api.get(watch))
    assert whole[-1]["event"] == "end"
    for block in whole[:-1]:
        assert_is_a("Event", json.loads(block["data"]))
    resumed = api.get(watch, params={"afterSequence": 2}, headers={"last-event-id": "5"})
    assert blocks(resumed) == whole[5:]
    twice = api.post("tailor", json={"run": SOURCES}, headers={"last-event-id": "5"})
    assert (twice.status_code, "requestId" in twice.text) == (400, True)


def test_a_failure_mid_stream_is_an_event_and_a_quota_says_when(stores, scripted_model):
    scripted_model.script = lambda request: Reply(honest(request), delay=600)
    model = {"model": "scripted", "openai_base_url": scripted_model.url}
    settings = Settings(**stores, **model, plan="free")
    with ExitStack() as stack:
        _, api = serve_both(stack, settings, create_key(settings, "acme"))
        run = api.post("runs", json=SOURCES).json()
        with api.stream("GET", f"runs/{run['id']}:watch") as response:
            refused = api.post("runs", json=SOURCES)
            assert api.delete(f"runs/{run['id']}").json() == {}
            response.read()
        scripted_model.released.set()
    last = blocks(response)[-1]
    assert (last["event"], json.loads(last["data"])["reason"]) == ("failure", "NOT_FOUND")
    assert (refused.status_code, refused.json()["reason"]) == (429, "QUOTA_SPENT")
    assert 0 <= int(refused.headers["retry-after"]) - refused.json()["retrySeconds"] < 1


def test_every_kind_of_export_says_its_type(shared):
    api, hers = shared
    pdf, markdown = {"format": "EXPORT_FORMAT_PDF"}, {"format": "EXPORT_FORMAT_MARKDOWN"}
    for path, request, mime_type in (
        (f"runs/{hers.run_id}:export", {"options": pdf}, "application/pdf"),
        (f"letters/{hers.letter_id}:export", {"options": markdown}, "text/markdown"),
        (f"interviews/{hers.interview_id}:export", markdown, "text/markdown"),
        ("exportApplications", {}, "text/csv"),
    ):
        export = api.post(path, json=request).json()
        file = api.post(path, json=request, params={"alt": "media"})
        assert export["mimeType"] == file.headers["content-type"] == mime_type
        assert base64.b64decode(export["file"]["content"])[:8] == file.content[:8]
    archive = api.post("exportUser?alt=media")
    assert "applications.csv" in ZipFile(io.BytesIO(archive.content)).namelist()


def test_the_largest_file_can_be_sent(shared):
    def upload(size):
        file = {"name": "a.pdf", "content": base64.b64encode(b"%PDF-".ljust(size)).decode()}
        return shared[0].post("documents", json={"source": {"file": file}})

    assert upload(MAX_FILE_BYTES).json()["sizeBytes"] >= MAX_FILE_BYTES
    for size, reason in ((MAX_FILE_BYTES + 1, "FILE"), (MAX_MESSAGE_BYTES, "MESSAGE")):
        response = upload(size)
        assert (response.status_code, response.json()["reason"]) == (413, f"{reason}_TOO_LARGE")


def test_a_mistake_is_named_and_not_quoted(shared):
    api, hers = shared
    run = f"runs/{hers.run_id}"
    for call, body, named in (
        ("POST runs", {"resume": {"text": ["Ana"]}}, "resume.text must be a string"),
        ("POST runs", {"resume": {"Ana": 1}}, "resume has an unknown field"),
        ("POST runs", {"job": {"text": "Ana", "documentId": "a"}}, "job takes only one of"),
        ("POST runs", ["Ana"], "must be an object"),
        (f"POST {run}:decideEdits", {"decisions": [{}, {"decision": "Ana"}]}, "[1].decision"),
        (f"POST {run}:cancel", {"runId": "Ana"}, "runId differs"),
        ("GET runs?pageSize=Ana", None, "pageSize must be"),
        ("GET runs?pageSize=1&pageSize=2", None, "pageSize more than once"),
        ("GET applications?dueOnly=true&statuses=Ana", None, "statuses[0]"),
        ("DELETE user?user=Ana", None, "subject.user"),
        ("DELETE user?subject.user=", None, "subject.user is empty"),
        ("GET runs?labels=Ana", None, "labels[NAME]"),
        ("GET runs?createdAfter=2027-01-01", None, "a time such as"),
        ("POST runs", {"resume": {"file": {"content": "data:text/plain;base64,QW5h"}}}, "base64"),
        ("DELETE user", {"subject": {"user": "Ana"}}, "has no body"),
    ):
        response = api.request(*call.split(), json=body)
        assert response.status_code == 400, call
        assert named in response.json()["message"]
        assert "Ana" not in response.text
    assert api.get("runs", headers={"tailorbird-user": ""}).status_code == 400
    assert api.get("runs", headers=[("tailorbird-user", name) for name in "ab"]).status_code == 400
    assert api.put(run).headers["allow"] == "DELETE, GET"


NAMES = st.sampled_from(["resume", "file", "content", "parts", "files", "text", "options", "Ana"])
VALUES = st.recursive(
    st.sampled_from([None, True, 1.5, 10**400, "Ana", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
)


# The shared server's DBOS draws its jitter from `random` meanwhile.
@pytest.mark.filterwarnings("ignore:Do not use the `random` module")
@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(NAMES, VALUES, max_size=2))
def test_any_json_is_parsed_or_explained(data):
    try:
        transcoding.parse(METHODS["CreateRun"], json.dumps(data))
    except TailorbirdError as error:
        assert (error.reason, "Ana" in error.message) == (Reason.BAD_REQUEST, False)
