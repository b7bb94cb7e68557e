"""What holds for every service and every method of the contract."""

import subprocess
import sys

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tailorbird import Reason, TailorbirdError
from tailorbird.transport import call_metadata, open_channel
from tailorbird.v1 import orchestrator_pb2, parser_pb2, rewriter_pb2, scorer_pb2
from tailorbird.v1.event_pb2 import Event
from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator, serve_workers
from tailorbird_common.settings import Settings
from tailorbird_orchestrator.runs.lifecycle import Lifecycle
from tests.support.mesh import ROOT
from tests.support.servers import eventually

CONTRACTS = {
    "orchestrator": orchestrator_pb2,
    "parser": parser_pb2,
    "scorer": scorer_pb2,
    "rewriter": rewriter_pb2,
}


@pytest.fixture(params=CONTRACTS)
def service(request, stores):
    """A service's descriptor, and a channel to it alone."""
    name, settings = request.param, Settings(**stores, mesh_token="token")
    serving = (
        serve_orchestrator(settings, PRIVATE_PORT)
        if name == "orchestrator"
        else serve_workers(settings, [name], PRIVATE_PORT)
    )
    [descriptor] = CONTRACTS[name].DESCRIPTOR.services_by_name.values()
    with in_thread(serving) as address, open_channel(address) as channel:
        yield descriptor, channel


def test_the_stubs_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/make_stubs.py", tmp_path], check=True)

    def stubs(folder):
        return {path.name: path.read_text() for path in folder.glob("tailorbird/v1/*_pb2*")}

    assert stubs(tmp_path) == stubs(ROOT / "sdk"), "run `make stubs`"


def test_health_and_reflection_need_no_key(service):
    descriptor, channel = service
    for name in ("", descriptor.full_name):
        check = health_pb2.HealthCheckRequest(service=name)
        assert health_pb2_grpc.HealthStub(channel).Check(check, timeout=30).status == 1
    reflected = ProtoReflectionDescriptorDatabase(channel)
    assert descriptor.full_name in reflected.get_services()
    assert reflected.FindFileContainingSymbol(descriptor.full_name).name == descriptor.file.name


@pytest.mark.parametrize("metadata", [(), call_metadata(""), call_metadata("wrong")])
def test_every_method_refuses_a_missing_or_wrong_key_with_a_reason(service, metadata):
    descriptor, channel = service
    for method in descriptor.methods:
        call = channel.unary_stream(f"/{descriptor.full_name}/{method.name}")
        request = GetMessageClass(method.input_type)().SerializeToString()
        with pytest.raises(grpc.RpcError) as raised:
            list(call(request, metadata=metadata, timeout=30))
        assert raised.value.code() == grpc.StatusCode.UNAUTHENTICATED
        details = dict(raised.value.trailing_metadata())["grpc-status-details-bin"]
        info = error_details_pb2.ErrorInfo()
        assert status_pb2.Status.FromString(details).details[0].Unpack(info)
        assert (info.reason, info.domain) == ("KEY_REJECTED", "tailorbird")


def test_a_bugs_text_reaches_neither_the_client_nor_the_log(client, monkeypatch, caplog):
    secret = "Ana Tester"

    async def fail(*arguments):
        raise KeyError(secret)

    monkeypatch.setattr(Lifecycle, "get", fail)
    with pytest.raises(TailorbirdError) as raised:
        client.run("any").get()
    assert raised.value.reason == Reason.INTERNAL
    assert "KeyError" in caplog.text
    assert secret not in raised.value.message + caplog.text


def test_a_client_that_leaves_mid_stream_ends_its_call_quietly(client, monkeypatch, caplog):
    closed = []

    async def flood(*arguments):
        try:
            while True:
                yield Event(note="news")
        finally:
            closed.append(True)

    monkeypatch.setattr(Lifecycle, "watch", flood)
    for _ in range(10):
        next(client.run("any").events())
    eventually(lambda: len(closed) == 10)
    assert caplog.text == ""


def test_only_a_command_beside_the_database_makes_keys(client):
    with pytest.raises(TailorbirdError) as raised:
        client.call(client.rpc.CreateKey, orchestrator_pb2.CreateKeyRequest(tenant="rival"))
    assert raised.value.code == grpc.StatusCode.PERMISSION_DENIED


def test_the_client_imports_none_of_the_services_libraries():
    heavy = "{'langgraph', 'sqlalchemy', 'pydantic', 'numpy', 'tailorbird_common'}"
    check = f"import sys, tailorbird; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
