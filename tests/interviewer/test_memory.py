from datetime import timedelta

import pytest

from tailorbird.v1.interview_pb2 import Recollection, TopicOrigin, TopicResult, TurnKind
from tailorbird_common.resume.walk import all_lines
from tailorbird_interviewer.bank import load_areas
from tailorbird_interviewer.dialogue.turns import question_of
from tailorbird_interviewer.questions.catalogue import stock_by_id
from tests.interviewer.practice import (
    SECONDS_TO_REPLY,
    START,
    STORY,
    VAGUE,
    Practice,
    knowing,
    pair,
    role,
)


def remembered(topic, score, day=0):
    result = TopicResult(topic=topic, score=score)
    return Recollection(time=START + timedelta(days=day), score=score, topics=[result])


@pytest.mark.parametrize("name", ["nurse", "backend_zh"])
async def test_weak_topics_return_with_new_questions_and_mastered_ones_rest(name):
    first = Practice(pair(name))
    ending = await first.sit(lambda turn: VAGUE if turn.number <= 3 else knowing(turn))
    second = Practice(pair(name), memory=[ending.recollection], seed="second", day=1)
    report = (await second.sit(knowing)).report
    weak = {turn.topic.name for turn in first.turns[:3]}
    mastered = {
        turn.topic.name
        for turn in first.turns
        if turn.grade.score >= 80 and not turn.grade.telling_only
    }
    asked = {turn.topic.name for turn in second.turns}
    assert weak <= asked and mastered and not mastered & asked
    assert not set(map(question_of, first.turns)) & set(map(question_of, second.turns))
    assert report.previous_score == ending.report.score
    known = {turn.topic.name for turn in second.turns if not turn.grade.telling_only}
    assert weak & known <= {
        change.topic for change in report.changes if change.after > change.before
    }


@pytest.mark.parametrize(
    ("then", "language", "now"),
    [
        ("RDB 与 AOF", "en", "Redis persistence"),
        ("Redis persistence", "zh", "Redis 持久化"),
    ],
)
async def test_a_weak_topic_is_found_under_another_name(then, language, now):
    turn = await Practice(role("backend engineer", language), memory=[remembered(then, 20)]).ask()
    assert (turn.topic.name, turn.topic.origin) == (now, TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT)


@pytest.mark.parametrize(
    ("scores", "days_later", "rests"),
    [([90], 6, True), ([90], 8, False), ([90, 90], 8, True), ([90, 90], 15, False)],
)
def test_each_success_doubles_the_rest(scores, days_later, rests):
    memory = [remembered("RDB 与 AOF", score, day) for day, score in enumerate(scores)]
    practice = Practice(
        role("backend engineer, AOF, Redis"), 50, memory, day=len(scores) - 1 + days_later
    )
    [topic] = [each for each in practice.interview.topics if each.name == "Redis persistence"]
    assert (topic.priority < 0) == rests


PROGRAMMING = ("code.", *(f"{a.id}." for a in load_areas().values() if a.for_programmers))
TRADES = {
    "nurse": ({"en": "Registered nurse, 5 years", "zh": "护士，5年"}, ("nursing_",)),
    "programmer": ({"en": "Programmer, 4 years", "zh": "程序员，4年"}, PROGRAMMING),
    "cook": ({"en": "Line cook, 3 years", "zh": "厨师，3年"}, ("cooking.", "hospitality.")),
}


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_each_trade_is_asked_its_own_questions_whatever_was_skipped_before(language):
    memory = []
    for day, (name, (words, own)) in enumerate(TRADES.items()):
        practice = Practice(role(words[language], language), memory=memory, seed=name, day=day)
        memory.append((await practice.sit(lambda turn: "skip")).recollection)
        asked = [turn.rubric.source_id for turn in practice.turns]
        others = tuple(area for _, areas in TRADES.values() if areas != own for area in areas)
        assert sum(each.startswith(own) for each in asked) >= 5, asked
        assert not any(each.startswith(others) for each in asked), asked


def test_every_knowledge_question_has_key_points():
    knowledge = [s for s in stock_by_id().values() if s.kind == TurnKind.TURN_KIND_KNOWLEDGE]
    assert knowledge and all(each.key_points for s in knowledge for each in s.wording.values())


@pytest.mark.parametrize(("stack", "returns"), [(["Zxqv tuning"], True), ([], False)])
def test_a_topic_outside_the_bank_returns_where_the_job_names_it(stack, returns):
    briefing = role("backend engineer")
    briefing.profile.stack.extend(stack)
    first = Practice(briefing, memory=[remembered("Zxqv tuning", 20)]).interview.topics[0]
    assert (first.origin == TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT) == returns


def test_a_topic_since_mastered_is_weak_no_longer():
    memory = [remembered("RDB 与 AOF", 10), remembered("Redis persistence", 90, day=1)]
    topics = Practice(role("backend engineer"), memory=memory, day=2).interview.topics
    assert TopicOrigin.TOPIC_ORIGIN_WEAK_SPOT not in {topic.origin for topic in topics}


async def test_memory_has_habits_and_no_resume_or_answer_text():
    briefing = pair("nurse")
    recollection = (await Practice(briefing, 12).sit(lambda turn: STORY)).recollection
    stored = recollection.SerializeToString()
    lines = [line.text for line in all_lines(briefing.resume) if len(line.text) > 20]
    private = [*(text[:20] for text in lines), "Okafor", "Riverside", "billing"]
    assert [text for text in private if text.encode() in stored] == []
    assert recollection.habits.seconds_per_answer == SECONDS_TO_REPLY
    assert recollection.habits.words_per_answer > 40 and recollection.habits.example_share == 1
