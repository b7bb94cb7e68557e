"""A proxy that the environment names sees nothing that is meant for this machine."""

import asyncio
import os
import socket
from contextlib import aclosing, closing, suppress

import pytest

from tailorbird import TailorbirdError
from tailorbird_common.model import ModelClient
from tailorbird_common.model.proxies import is_local
from tests.common.test_model_client import GOOD, ask
from tests.support.mesh import JOB, RESUME
from tests.support.model_scripts import honest
from tests.support.scripted_model import ScriptedModel


@pytest.fixture
def proxy(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    server = ScriptedModel()
    server.address = f"127.0.0.1:{server.server_port}"
    yield server
    server.close()


@pytest.mark.parametrize(
    ("variable", "scheme", "host"),
    [
        ("http_proxy", "http", "127.0.0.1"),
        ("HTTP_PROXY", "http", "localhost"),
        ("ALL_PROXY", "http", "127.0.0.1"),
        ("ALL_PROXY", "socks5", "localhost"),
        ("OPENAI_PROXY", "http", "127.0.0.1"),
    ],
)
async def test_a_model_here_is_called_directly(
    scripted_model, proxy, monkeypatch, variable, scheme, host
):
    monkeypatch.setenv(variable, f"{scheme}://{proxy.address}")
    scripted_model.reply_in_turn(GOOD)
    url = scripted_model.url.replace("127.0.0.1", host)
    assert await ask(ModelClient(scripted_model.settings(openai_base_url=url))) == GOOD["words"]
    assert proxy.paths == []


@pytest.fixture
def far_model(scripted_model, proxy, monkeypatch):
    """The scripted model, taken for one elsewhere."""
    monkeypatch.setattr("tailorbird_common.model.proxies.is_local", lambda url: False)
    scripted_model.reply_in_turn(GOOD)
    return scripted_model


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
async def test_a_model_elsewhere_is_reached_through_socks(far_model, monkeypatch, scheme):
    asked = []

    async def pipe(reader, writer):
        with closing(writer), suppress(ConnectionError):
            while data := await reader.read(65_536):
                writer.write(data)

    async def relay(reader, writer):
        await reader.readexactly(3)
        writer.write(b"\x05\x00")
        request = await reader.readexactly(10)
        asked.append((socket.inet_ntoa(request[4:8]), int.from_bytes(request[8:])))
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        from_model, to_model = await asyncio.open_connection(*far_model.server_address)
        await asyncio.gather(pipe(reader, to_model), pipe(from_model, writer))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as socks:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{socks.sockets[0].getsockname()[1]}")
        async with aclosing(ModelClient(far_model.settings())) as client:
            assert await ask(client) == GOOD["words"]
    assert asked == [far_model.server_address]


async def test_a_model_elsewhere_keeps_the_proxy_unless_excepted(far_model, proxy, monkeypatch):
    proxy.reply_in_turn({"words": ["by proxy"]})
    monkeypatch.setenv("http_proxy", proxy.address)
    assert await ask(ModelClient(far_model.settings())) == ["by proxy"]
    monkeypatch.setenv("NO_PROXY", "fd00::/8,127.0.0.1")
    assert await ask(ModelClient(far_model.settings())) == GOOD["words"]


async def test_a_proxy_of_an_unknown_kind_is_a_bad_setting(far_model, proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://{proxy.address}")
    with pytest.raises(TailorbirdError, match="proxy must be"):
        await ask(ModelClient(far_model.settings()))
    assert far_model.paths == []


def test_only_this_machine_and_its_network_are_nearby():
    near = "127.1 0.0.0.0 [::1] [::ffff:127.0.0.1] LOCALHOST. 192.168.1.9 10.0.0.2 ollama mac.local"
    far = "api.example.com localhost.example.com 127.0.0.1.example.com 8.8.8.8 [2606:4700::1]"
    assert [host for host in near.split() if not is_local(f"http://{host}:11434/v1")] == []
    assert [host for host in far.split() if is_local(f"https://{host}/v1")] == []


def test_a_command_reaches_its_services_and_its_model_past_a_proxy(command, scripted_model, proxy):
    scripted_model.script = honest
    names = ("http_proxy", "https_proxy", "grpc_proxy", "ALL_PROXY")
    command.environment |= dict.fromkeys(names, f"http://{proxy.address}")
    command.environment |= scripted_model.environment()
    assert command.rows("tailor", RESUME, "--job", JOB)
    assert scripted_model.requests
    assert proxy.paths == []
