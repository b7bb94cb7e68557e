"""The model client against each provider's stand-in."""

import json
from contextlib import aclosing

import pytest
from pydantic import BaseModel

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.resume_pb2 import Person
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.model.listing import find_local_servers, list_models
from tailorbird_common.model.probe import probe
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_gateway.app import PAGE
from tests.common.test_model_client import GOOD, ask
from tests.support import providers
from tests.support.providers import ALL, HOSTED, KEY, refusal
from tests.support.scripted_model import Reply
from tests.support.servers import closed_port


def each(*kinds):
    return pytest.mark.parametrize("provider", kinds, indirect=True, ids=lambda kind: kind.__name__)


@pytest.fixture
def provider(request):
    server = request.param()
    yield server
    server.close()


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("tailorbird_common.model.endpoint._THROTTLE_PAUSES_SECONDS", (0, 0))


async def failure_of(settings, kind=TailorbirdError):
    async with aclosing(ModelClient(settings)) as client:
        with pytest.raises(kind) as raised:
            await ask(client)
    return raised.value


@each(*ALL)
@pytest.mark.parametrize("streamed", [False, True])
async def test_it_answers_and_what_was_learnt_is_remembered(provider, streamed):
    news = []
    options = {"on_partial": lambda *_: None} if streamed else {}
    async with aclosing(ModelClient(provider.settings())) as client:
        assert await ask(client, **options) == GOOD["words"]
        provider.requests.clear()
        assert await ask(client, report=Reporter(news.append), **options) == GOOD["words"]
    [request] = provider.requests
    assert request.body[provider.cap_name] > provider.thinks
    [used] = [progress.usage for progress in news]
    assert (used.input_tokens, used.output_tokens) == (10, 5 + provider.thinks)


@each(*ALL)
async def test_the_pages_test_passes(provider):
    provider.answer = lambda request: {"word": request.data["word"]}
    await probe(provider.settings())
    assert provider.requests[-1].data == {"word": "ready"}


@each(*ALL)
async def test_a_wrong_name_is_an_error_at_once_that_names_the_right_ones(provider):
    error = await failure_of(provider.settings(model="deepseek-chat"))
    assert error.reason is Reason.MODEL_NOT_FOUND
    assert len(provider.requests) == 1
    has_list = not isinstance(provider, providers.DatedAzure)
    assert (provider.models[0] if has_list else "TAILORBIRD_MODEL") in error.message


@each(*HOSTED)
async def test_a_wrong_key_is_an_error_that_does_not_quote_it(provider):
    error = await failure_of(provider.settings(openai_api_key="sk-wrong"))
    assert error.reason is Reason.MODEL_KEY_REJECTED
    assert "sk-wrong" not in error.message


@each(*(kind for kind in ALL if kind is not providers.DatedAzure))
async def test_its_models_are_listed(provider):
    assert await list_models(provider.settings()) == sorted(provider.models)


@each(providers.OpenAI, providers.Anthropic, providers.Gemini)
async def test_a_list_tells_a_wrong_key(provider):
    with pytest.raises(TailorbirdError, match="refused OPENAI_API_KEY"):
        await list_models(provider.settings(openai_api_key="sk-wrong"))


@pytest.mark.parametrize("listing", [Reply(status=404), "<html>", {"data": [1]}, []])
async def test_what_is_no_list_is_not_taken_for_an_empty_one(scripted_model, listing):
    scripted_model.listing = lambda request: listing
    with pytest.raises(TailorbirdError, match="no list of models"):
        await list_models(scripted_model.settings())


@each(providers.Ollama)
async def test_local_servers_are_found_and_are_sent_no_key(provider):
    heard, listing = [], provider.listing
    provider.listing = lambda request: heard.append(request.headers) or listing(request)
    with closed_port() as port:
        addresses = f"http://127.0.0.1:{port}/v1, {provider.url}"
        found = await find_local_servers(Settings(local_servers=addresses, openai_api_key=KEY))
    assert found == {provider.url: sorted(provider.models)}
    assert heard
    assert KEY not in str(heard)


def test_the_deepseek_preset_is_a_name_that_it_lists():
    presets = json.loads((PAGE / "providers.json").read_bytes())
    assert presets["DeepSeek"]["model"] in providers.DeepSeek.models


@each(providers.Anthropic)
async def test_a_reply_made_without_the_schema_is_not_taken_for_an_empty_one(provider):
    class Changes(BaseModel):
        words: list[str] = []

    prompt = Prompt("split", Role.READER, "Split the text.", {}, Changes, max_tokens=50)
    async with aclosing(ModelClient(provider.settings())) as client:
        reply = await client.ask(prompt, person=Person(), report=Reporter())
    assert reply.words == GOOD["words"]


@each(providers.DeepSeek)
async def test_a_long_thinker_gets_more_room_twice(provider):
    provider.thinks = 10_000
    async with aclosing(ModelClient(provider.settings())) as client:
        assert await ask(client) == GOOD["words"]
    assert {len(request.body["messages"]) for request in provider.requests} == {2}


@each(providers.Ollama)
async def test_room_to_think_that_overflows_the_context_is_given_up(provider):
    too_large = refusal(400, "'max_tokens' is too large. The maximum context length is 4096.")
    provider.objection = lambda body: body.get("max_tokens", 0) > 4_096 and too_large
    async with aclosing(ModelClient(provider.settings())) as client:
        assert await ask(client) == GOOD["words"]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (refusal(429, "You have no credits remaining.", "credit_balance_exhausted"), None),
        (refusal(429, "You exceeded your current quota.", "insufficient_quota"), None),
        (refusal(400, "Make sure your account is in good standing.", "Arrearage"), None),
        (refusal(429, "Free allocated quota exceeded.", "insufficient_quota"), None),
        (refusal(403, "The free tier is exhausted.", "AllocationQuota.FreeTierOnly"), None),
        (refusal(400, "Your credit balance is too low."), "invalid_request_error"),
        (refusal(402, "Insufficient Balance", kind="unknown_error"), "unknown_error"),
    ],
)
async def test_no_credit_is_an_error_with_the_providers_code(scripted_model, reply, code):
    scripted_model.reply_in_turn(reply)
    error = await failure_of(scripted_model.settings())
    assert error.reason is Reason.MODEL_QUOTA_SPENT
    assert f"({code or reply.error['code']})" in error.message
    assert len(scripted_model.requests) == 1


@pytest.mark.usefixtures("pauses")
@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (refusal(429, "Allocated quota exceeded.", "insufficient_quota"), "insufficient_quota"),
        (
            providers.Gemini.error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
            "RESOURCE_EXHAUSTED",
        ),
    ],
)
async def test_a_throttle_is_waited_out_or_named(scripted_model, reply, code):
    scripted_model.reply_in_turn(reply, GOOD, reply)
    assert await ask(ModelClient(scripted_model.settings())) == GOOD["words"]
    failure = await failure_of(scripted_model.settings(), ModelFailure)
    assert f"limiting calls, with status 429 ({code})" in str(failure)


async def test_geminis_delay_is_read_from_its_body(scripted_model):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "300s"}]
    reply = providers.Gemini.error(429, "RESOURCE_EXHAUSTED", "Quota exceeded.", details=details)
    scripted_model.reply_in_turn(reply)
    assert "asked for no calls" in str(await failure_of(scripted_model.settings(), ModelFailure))


@pytest.mark.parametrize(
    "reply",
    [
        refusal(400, "The response was filtered.", "content_filter"),
        refusal(400, "Input data may contain inappropriate content.", "data_inspection_failed"),
        Reply("", finish_reason="content_filter"),
    ],
)
async def test_a_filtered_text_is_not_sent_again(scripted_model, reply):
    scripted_model.reply_in_turn(reply)
    assert "content filter" in str(await failure_of(scripted_model.settings(), ModelFailure))
    assert len(scripted_model.requests) == 1
