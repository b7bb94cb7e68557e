from tailorbird.v1.edit_pb2 import Claim
from tailorbird.v1.resume_pb2 import Person
from tailorbird_common.model import ModelClient
from tailorbird_common.progress import Reporter
from tailorbird_common.settings import Settings
from tailorbird_rewriter.facts import model_objections

CLAIMS = [
    Claim(id="a", source="Fixed pumps", rewrite="Repaired pumps"),
    Claim(id="b", source="Filed pleadings", rewrite="Drafted and filed pleadings"),
]


async def ask(settings):
    news = []
    found = await model_objections(CLAIMS, ModelClient(settings), Person(), Reporter(news.append))
    spans = {id: [each.span for each in findings] for id, findings in found.items()}
    return spans, [each.notice.code for each in news if each.HasField("notice")]


async def test_one_call_covers_every_edit(scripted_model):
    scripted_model.reply_in_turn({"objections": [{"row": 2, "words": "Drafted"}]})
    assert await ask(scripted_model.settings()) == ({"b": ["Drafted"]}, [])
    (request,) = scripted_model.requests
    assert request.data["1"] == ["Repaired pumps", "Fixed pumps"]


async def test_words_that_the_model_made_up_are_not_shown(scripted_model):
    scripted_model.reply_in_turn({"objections": [{"row": 1, "words": "visit my site"}]})
    assert await ask(scripted_model.settings()) == ({"a": ["Repaired pumps"]}, [])


async def test_an_unusable_opinion_is_reported(scripted_model):
    scripted_model.reply_in_turn({"objections": [{"row": 9, "words": "pumps"}]})
    assert await ask(scripted_model.settings()) == ({}, ["MODEL_FALLBACK"])


async def test_with_no_model_there_is_no_opinion():
    assert await ask(Settings()) == ({}, [])
