"""Every method that the protos declare, whenever it was added, keeps out those it should."""

import importlib
from dataclasses import fields
from functools import partial

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass

from tailorbird import Reason, TailorbirdError
from tailorbird.transport import call_metadata, open_channel
from tailorbird.v1.account_pb2 import RevokeKeyRequest
from tailorbird_cli.mesh import PRIVATE_PORT, WORKERS, in_thread, serve_workers
from tailorbird_common.settings import Settings
from tests.account.belongings import (
    PRIVATE_WORDS,
    Belongings,
    export_user,
    rows_by_table,
    store_one_of_everything,
)
from tests.support.mesh import OTHER_TRADE, ROOT

FILES = [
    importlib.import_module(f"tailorbird.v1.{path.stem}_pb2").DESCRIPTOR
    for path in sorted((ROOT / "protos").rglob("*.proto"))
]
METHODS = [m for file in FILES for one in file.services_by_name.values() for m in one.methods]
OF_WORKERS = [m for m in METHODS if m.containing_service.name[:-7].lower() in WORKERS]
PUBLIC = [method for method in METHODS if method not in OF_WORKERS]

OPERATORS_ONLY = {"CreateKey", "ListKeys", "RevokeKey", "DownloadSpeechModel"}
OPERATORS_ONLY |= {"SetPlan", "ListPlans", "DeleteTenant"}
PLATFORMS_ONLY = {"CreateWebhook", "ListWebhooks", "DeleteWebhook"}
STORED_IDS = {field.name for field in fields(Belongings)}
# Ids that mean something only inside a run or a request.
LOCAL_IDS = {"request_id", "edit_id", "entry_id", "line_id", "question_id", "target_id"}
LOCAL_IDS |= {"fact_id", "position_id"}
# A tenant's, and no user's; test_webhooks.py tries another's.
LOCAL_IDS |= {"webhook_id"}

# Here an id only narrows a search of the caller's own rows, and another's finds nothing.
FILTERS = {("GetMemory", "candidate_id"), ("Rerun", "candidate_id"), ("ListRuns", "candidate_id")}
# Each user chooses their own ids.
FILTERS |= {("CreateCandidate", "candidate_id")}

OWN_RESUME = "# Eve Else\n## Experience\n### Chef, The Inn, 2015 - 2024\n- Planned the menus."
TEXT = {"text": OWN_RESUME}
RUN = {"resume": TEXT, "job": {"text": OTHER_TRADE}}
RENAMING = {"corrections": [{"target_id": "person", "field": "name", "value": "Eve"}]}
# What a request needs if it is to get as far as looking its id up.
NEEDS = {
    "Tailor": {"run": RUN},
    "CreateRun": RUN,
    "UpdateAnswer": {"text": "No"},
    "CorrectResume": RENAMING,
    "EditResume": RENAMING,
    "CreateApplication": {"fields": {"title": "Chef"}},
    "UpdateApplication": {"fields": {"title": "Chef"}},
    "CreateFact": {"text": "Ran the pass"},
    "UpdateFact": {"text": "Ran the pass"},
    "WriteLetter": {"kind": "LETTER_KIND_LETTER"},
    "GetLetterPrompt": {"kind": "LETTER_KIND_LETTER"},
    "CorrectRun": {"corrections": [{"title": "Chef"}]},
    "SettleGaps": {"settlements": [{"requirement_id": "r1"}]},
    "Verify": {"original": TEXT, "rewritten": TEXT},
    "StartInterview": {"intake": {"resume": TEXT}},
    "PrepareInterview": {"intake": {"resume": TEXT}},
    "SubmitAnswer": {"text": "Hello", "reply_to": 2},
    "DisputeMark": {"turn_number": 1, "mark_number": 1},
    "ConfirmEvidence": {"text": "Hello", "turn_number": 1},
}


def call(target, method, request, metadata):
    """The reason for the refusal, or None; and every byte of the answer."""
    with open_channel(target) as channel:
        stub = channel.unary_stream(f"/{method.containing_service.full_name}/{method.name}")
        try:
            return None, b"".join(stub(request.SerializeToString(), metadata=metadata, timeout=120))
        except grpc.RpcError as failure:
            error = TailorbirdError.from_rpc(failure, "It")
            return error.reason, error.message.encode()


def new_request(method):
    return GetMessageClass(method.input_type)(**NEEDS.get(method.name, {}))


def id_paths(message, above=()):
    """Such as ("run", "resume", "document_id")."""
    for field in message.fields:
        if field.message_type and not field.is_repeated:
            yield from id_paths(field.message_type, (*above, field.name))
        elif field.name.endswith("_id") and field.name not in LOCAL_IDS:
            assert field.name in STORED_IDS, f"Is {field.full_name} stored, or local?"
            yield (*above, field.name)


def requests_for(method, belongings, own_run_id):
    """A request for each place in which the method can name what is another's."""
    for *parents, name in id_paths(method.input_type):
        part = request = new_request(method)
        if method.name == "Rerun" and name != "run_id":
            request.run_id = own_run_id
        for parent in parents:
            part = getattr(part, parent)
        if parents == ["intake"]:
            part.Clear()
        setattr(part, name, getattr(belongings, name))
        yield name, request
    if "subject" in method.input_type.fields_by_name:
        ann = {"tenant": "acme", "user": "ann"}
        yield "subject", GetMessageClass(method.input_type)(subject=ann)


def test_the_walk_finds_every_service():
    assert len({method.containing_service for method in OF_WORKERS}) == len(WORKERS)
    public = {method.containing_service.name for method in PUBLIC}
    assert public >= {"OrchestratorService", "InterviewService", "AccountService"}


def test_every_public_method_refuses_no_key_a_wrong_key_and_a_revoked_one(operator, new_key):
    revoked = new_key("acme")
    operator.call(operator.account_rpc.RevokeKey, RevokeKeyRequest(key=revoked))
    for method in PUBLIC:
        for metadata in ((), call_metadata(""), call_metadata("wrong"), call_metadata(revoked)):
            reason, _ = call(operator.target, method, new_request(method), metadata)
            assert reason == Reason.KEY_REJECTED, method.name


def test_every_method_of_a_worker_takes_only_the_mesh_token(stores, api_key):
    settings = Settings(**stores, mesh_token="token")
    with in_thread(serve_workers(settings, list(WORKERS), PRIVATE_PORT)) as address:
        for method in OF_WORKERS:
            for metadata in ((), call_metadata(""), call_metadata("toke"), call_metadata(api_key)):
                reason, _ = call(address, method, new_request(method), metadata)
                assert reason == Reason.KEY_REJECTED, method.name


@pytest.mark.both_stores
def test_no_method_shows_or_changes_what_is_anothers(stores, client, api_key, new_key, connect):
    hers = store_one_of_everything(connect(client, api_key, "ann"))
    before = rows_by_table(stores, "ann")
    strangers = {
        "another tenant's user of the same name": (new_key("rival"), "ann"),
        "a bound key that names her in a header": (new_key("acme", "bob"), "ann"),
    }
    for who, (key, user) in strangers.items():
        stranger = connect(client, key, user)
        own_run = stranger.start(OWN_RESUME, OTHER_TRADE).result()
        ask = partial(call, client.target, metadata=call_metadata(key, user))
        # The stranger makes a candidate of her id late, and deletes themselves last of all.
        last = {"CreateCandidate": 1, "DeleteUser": 2}
        for method in sorted(PUBLIC, key=lambda method: last.get(method.name, 0)):
            for name, request in requests_for(method, hers, own_run.id):
                reason, answer = ask(method, request)
                if (method.name, name) not in FILTERS:
                    assert reason == Reason.NOT_FOUND, (who, method.name, name, answer)
                assert not any(word.encode() in answer for word in PRIVATE_WORDS)
            reason, answer = ask(method, new_request(method))
            barred = OPERATORS_ONLY | PLATFORMS_ONLY if "bound" in who else OPERATORS_ONLY
            assert (reason == Reason.NOT_ALLOWED) == (method.name in barred)
            if method.name == "ExportUser":
                archive = export_user(stranger)
                answer = b"".join(map(archive.read, archive.namelist()))
            secrets = (*PRIVATE_WORDS, hers.run_id, hers.interview_id, hers.document_id)
            assert not any(word.encode() in answer for word in secrets), (who, method.name)
    assert rows_by_table(stores, "ann") == before
