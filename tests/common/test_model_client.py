import pytest
from pydantic import BaseModel

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.resume_pb2 import Person
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.rpc.progress import Reporter
from tailorbird_common.settings import Settings
from tests.support.scripted_model import Reply
from tests.support.servers import closed_port

GOOD = {"words": ["one", "two"]}


class Words(BaseModel):
    words: list[str]


async def ask(client, role=Role.READER, text="one two", person=None, report=None, **options):
    prompt = Prompt("split", role, "Split the text.", {"text": text}, Words, max_tokens=50)
    reply = await client.ask(
        prompt, person=person or Person(), report=report or Reporter(), **options
    )
    return reply.words


@pytest.fixture
def client(scripted_model):
    return ModelClient(scripted_model.settings())


def test_a_key_alone_turns_no_model_on():
    client = ModelClient(Settings(openai_api_key="sk-test", writer_model="writer"))
    assert not client.available(Role.READER)
    assert not client.available(Role.WRITER)


async def test_each_role_has_its_model_and_temperature_and_every_call_a_schema(scripted_model):
    scripted_model.reply_in_turn(GOOD)
    client = ModelClient(scripted_model.settings(model="cheap", writer_model="writer"))
    await ask(client, Role.READER)
    await ask(client, Role.WRITER)
    bodies = [request.body for request in scripted_model.requests]
    assert [(b["model"], b["temperature"]) for b in bodies] == [("cheap", 0), ("writer", 0.2)]
    assert bodies[0]["response_format"]["json_schema"]["schema"]["required"] == ["words"]


@pytest.mark.parametrize("accepted", ["json_object", None])
async def test_a_refused_json_mode_is_changed_and_remembered(scripted_model, client, accepted):
    def script(request):
        mode = request.body.get("response_format", {}).get("type")
        return GOOD if mode == accepted else Reply(status=400, error={"message": "unavailable"})

    scripted_model.script = script
    assert await ask(client) == ["one", "two"]
    scripted_model.requests.clear()
    await ask(client)
    [request] = scripted_model.requests
    assert "JSON" in request.body["messages"][0]["content"]
    assert '"words"' in request.body["messages"][0]["content"]


@pytest.mark.parametrize("parameter", ["temperature", "max_tokens", "stream_options"])
async def test_a_refused_parameter_is_left_out_and_remembered(scripted_model, client, parameter):
    refusal = Reply(status=400, error={"message": f"Unsupported parameter: '{parameter}'"})
    scripted_model.script = lambda request: refusal if parameter in request.body else GOOD
    for _ in range(2):
        assert await ask(client, on_partial=lambda *_: None) == ["one", "two"]
    assert [parameter in r.body for r in scripted_model.requests] == [True, False, False]
    assert scripted_model.requests[-1].prompt == "split"


async def test_a_bad_reply_is_asked_again_with_what_was_wrong(scripted_model, client):
    scripted_model.reply_in_turn({"words": "one two"}, GOOD)
    news = []
    assert await ask(client, report=Reporter(news.append)) == ["one", "two"]
    assert "words: Input should be a valid list" in scripted_model.requests[1].text
    assert [progress.usage.calls for progress in news] == [1, 1]
    assert all(progress.usage.input_tokens for progress in news)


@pytest.mark.parametrize(
    "reply",
    [
        "Let me think about this.",
        '{"words": ["one", "tw',
        '<think>{"words": []}',
        Reply(GOOD, finish_reason="length"),
    ],
)
async def test_a_bad_reply_is_asked_again_at_most_twice(scripted_model, client, reply):
    scripted_model.reply_in_turn(reply)
    with pytest.raises(ModelFailure, match="could not be used"):
        await ask(client)
    assert len(scripted_model.requests) == 3


async def test_reasoning_and_fences_around_a_reply_are_ignored(scripted_model, client):
    scripted_model.reply_in_turn(
        '<think>{hmm}</think>So {"words": x} it is.\n```json\n{"words": ["one"]}\n```'
    )
    assert await ask(client) == ["one"]


async def test_a_quick_stream_is_shown_seldom_and_then_whole(scripted_model, client, monkeypatch):
    monkeypatch.setattr("tailorbird_common.model.completion._SHOW_EVERY_SECONDS", 1e6)
    reply, drafts = {"words": ["word"] * 50}, []
    scripted_model.reply_in_turn(reply)
    await ask(client, on_partial=lambda draft, attempt: drafts.append(draft))
    assert drafts[1:] == [reply]


async def test_a_reply_streams_with_its_attempt_and_its_tokens(scripted_model, client, monkeypatch):
    monkeypatch.setattr("tailorbird_common.model.completion._SHOW_EVERY_SECONDS", 0)
    scripted_model.reply_in_turn({"wrong": "shape"}, {"words": ["a rather long first word"]})
    drafts, news = [], []
    await ask(client, on_partial=lambda *draft: drafts.append(draft), report=Reporter(news.append))
    assert ({"words": ["a rather lon"]}, 2) in drafts
    assert drafts[0][1] == 1
    assert news[-1].usage.output_tokens > 0


async def test_a_timeout_names_the_setting(scripted_model):
    scripted_model.reply_in_turn(Reply(GOOD, delay=30))
    with pytest.raises(ModelFailure, match="TAILORBIRD_MODEL_TIMEOUT"):
        await ask(ModelClient(scripted_model.settings(model_timeout=0.2)))


def test_one_setting_lengthens_the_deadlines_on_the_way():
    assert Settings(model_timeout=900).call_timeout > 3 * 900


async def test_a_passing_outage_is_ridden_out(scripted_model, client):
    loading = Reply(status=503, error={"message": "model is loading, worker not found"})
    scripted_model.reply_in_turn(loading, Reply(status=400), GOOD)
    assert await ask(client) == ["one", "two"]
    assert scripted_model.requests[-1].prompt == "split"


async def test_a_content_filter_is_not_taken_for_a_wrong_key(scripted_model, client):
    scripted_model.reply_in_turn(Reply(status=403, error={"message": "Flagged by moderation"}))
    with pytest.raises(ModelFailure, match="content filter"):
        await ask(client)


async def test_an_endpoint_that_is_down_is_a_failure_to_fall_back_from():
    with closed_port() as port:
        url = f"http://127.0.0.1:{port}/v1"
        with pytest.raises(ModelFailure, match="could not be reached"):
            await ask(ModelClient(Settings(model="any", openai_base_url=url)))


@pytest.mark.parametrize(
    ("status", "error", "reason"),
    [
        (401, {"message": "Incorrect API key provided: sk-secret"}, Reason.MODEL_KEY_REJECTED),
        (404, {"code": "model_not_found"}, Reason.MODEL_NOT_FOUND),
        (400, {"message": "Model Not Exist"}, Reason.MODEL_NOT_FOUND),
        (429, {"code": "insufficient_quota"}, Reason.MODEL_QUOTA_SPENT),
    ],
)
async def test_a_wrong_key_or_name_is_an_error(scripted_model, client, status, error, reason):
    scripted_model.reply_in_turn(Reply(status=status, error=error))
    with pytest.raises(TailorbirdError) as raised:
        await ask(client)
    assert raised.value.reason == reason
    assert "sk-secret" not in raised.value.message
    assert len(scripted_model.requests) == 1


async def test_the_base_url_is_used_as_given(scripted_model):
    scripted_model.reply_in_turn(GOOD)
    url = scripted_model.url.replace("/v1", "/api")
    await ask(ModelClient(scripted_model.settings(openai_base_url=url)))
    assert scripted_model.requests[0].path == "/api/chat/completions"


async def test_a_name_is_masked_when_asking_again_too_and_comes_back(scripted_model, client):
    def object_once(reply):
        if len(scripted_model.requests) == 1:
            raise ValueError(f"'{reply.words[0]}' is wrong")

    scripted_model.script = lambda request: {"words": [request.data["text"]]}
    person = Person(name="Ana Tester")
    words = await ask(client, text="Ana Tester ran it", person=person, check=object_once)
    assert words == ["Ana Tester ran it"]
    assert len(scripted_model.requests) == 2
    assert not any("Tester" in request.text for request in scripted_model.requests)
