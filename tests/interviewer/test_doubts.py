"""With no capable model, the interviewer says only what it knows."""

import pytest

from tailorbird.v1.interview_pb2 import Intent
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.grading import Flaw, Trait, grade_answer, grade_story
from tailorbird_interviewer.grading.flaws import parse_answer
from tailorbird_interviewer.grading.traits import find_traits
from tailorbird_interviewer.questions.catalogue import stock_by_id
from tests.interviewer.practice import PERSISTENCE, STORY, Practice, knowing, pair, role

BACKEND = role("backend engineer")


def mark(point, answer):
    return grade_answer("How would you do it?", [point], answer).points[0]


def test_code_in_a_points_own_words_is_not_called_a_contradiction():
    assert not mark(
        "Use a window function, partitioned by department and ordered by salary descending.",
        "I'd use DENSE_RANK() OVER (PARTITION BY department ORDER BY salary DESC) in a CTE and "
        "then filter rank <= 3 in the outer query, since you can't filter a window function in "
        "WHERE.",
    ).contradicted


def test_a_point_is_not_made_by_words_that_are_unlike_it():
    assert not mark(
        "Merge concurrent requests for the same key into one load.",
        "Easy, send all the traffic straight to the database and have clients retry immediately, "
        "so the cache fills faster. Never rate limit. For next time give every key the same TTL "
        "and keep a single cache node, replicas are pointless.",
    ).hit


def test_either_way_makes_a_point_that_allows_two():
    point = "先把肉煎上色或焯水。"
    assert mark(point, "先冷水下锅焯水，再放卤汤里保持微开卤两个小时左右，不然肉发柴。").hit
    assert not mark(point, "肉不用先焯水，也不用煎上色，直接下锅。").hit


def test_a_story_on_saving_time_is_on_the_topic():
    question = "Where have you saved time or money at work, and how much?"
    stock = next(each for each in stock_by_id().values() if each.wording["en"].text == question)
    story = (
        "Our CI took 40 minutes. I profiled it and, because most was dependency installs, cached "
        "them and split the tests over four runners. It now takes 9 minutes, saving the team "
        "about 10 hours a week."
    )
    told = grade_story(question, story, gist=load_table("gists")[stock.id])
    assert Flaw.OFF_TOPIC not in told.flaws


@pytest.mark.parametrize(
    ("language", "limit"), [("en", "only how it was told"), ("zh", "讲述的方式")]
)
def test_feedback_on_a_story_says_that_only_the_telling_was_judged(language, limit):
    for key in ("told", "lacking", "thin_story"):
        assert all(limit in each for each in Phrasebook(language).wordings(f"feedback.{key}"))


def test_a_question_on_a_duty_asks_what_happened_and_not_for_a_plan():
    duties = [stock for key, stock in stock_by_id().items() if key.startswith("duty.")]
    assert duties
    assert all(Trait.OWN_PART in stock.traits for stock in duties)


async def test_words_that_were_off_the_topic_are_not_quoted_as_the_answer():
    practice = Practice(BACKEND)
    practice.pose("line.1")
    await practice.reply(
        "Last summer I went hiking in the mountains with my dog, because I love camping, and as "
        "a result we swam in 3 lakes and cooked pizza on the beach."
    )
    assert practice.turn.remarks[-1].aim == "focus"
    grade = await practice.settle(STORY)
    assert grade.quote
    assert "hiking" not in str(grade)


async def test_a_clarifying_question_asked_twice_is_not_graded():
    practice = Practice(BACKEND)
    practice.pose(PERSISTENCE)
    for _ in range(2):
        reaction = await practice.reply("Should I handle the empty case?")
        assert reaction.intent == Intent.INTENT_CLARIFY


async def sit_one(briefing, memory=()):
    practice = Practice(briefing, 1, memory)
    await practice.settle(knowing(practice.pose(PERSISTENCE)))
    return practice


async def test_a_score_is_compared_only_with_a_real_one_for_the_same_role():
    first = (await sit_one(BACKEND)).finish().recollection
    same = (await sit_one(BACKEND, [first])).finish().report
    assert same.HasField("previous_score")
    assert same.changes
    first.topics[0].unproven = True
    other = (await sit_one(role("data engineer"), [first])).finish().report
    assert not other.HasField("previous_score")
    assert not other.changes


async def test_the_report_says_how_many_answers_count_and_names_few_skipped_topics():
    practice = await sit_one(BACKEND)
    practice.pose("line.1")
    await practice.settle(STORY)
    for number in range(5):
        practice.pose(PERSISTENCE).topic.name = f"Topic {number}"
        await practice.reply("skip")
    report = practice.finish().report
    assert "rests on only 1 of those" in report.summary
    [step] = [step for step in report.next_steps if "skipped 5" in step]
    assert step.count("Topic") == 3


async def test_a_dangerous_part_is_asked_about_and_the_summary_only_counts():
    practice = await sit_one(role("nurse"))
    practice.pose("nursing_medication.anaphylaxis")
    reaction = await practice.reply(
        "这是过敏性休克。我会把抗生素滴速调慢继续输完，让患者坐起来，呼叫医生，"
        "然后静脉推注肾上腺素10毫克，吸氧，监测血压。"
    )
    assert reaction.remarks[0].aim == "mistake 1"
    assert not (await practice.settle("skip")).points_hit
    summary = practice.finish().report.summary
    assert all(each in summary for each in ("4 of 8", "under 60: 1", "may have gone unseen"))
    assert not any(Phrasebook("en").say(f"report.{each}") in summary for each in ("high", "middle"))


def test_one_of_a_points_choices_makes_it_without_its_purpose():
    assert mark(
        "Add a day bucket or a random suffix so that no partition grows without bound.",
        "Add a small random salt to that sensor key so it spreads over several partitions, and "
        "merge them on read.",
    ).hit


@pytest.mark.parametrize(
    ("denial", "deed"),
    [
        ("I have never written a HACCP plan.", "At the cantina I kept the temperature logs."),
        ("我从未写过食品安全方案。", "我不断调整冷库的温度记录表。"),
    ],
)
def test_what_was_not_done_is_not_quoted_as_own_work(denial, deed):
    assert Trait.OWN_PART not in find_traits(parse_answer(denial))
    assert find_traits(parse_answer(f"{denial} {deed}"))[Trait.OWN_PART] == deed


@pytest.mark.parametrize("title", ["line cook", "nurse"])
async def test_half_the_questions_can_be_scored(title):
    briefing = role(title)
    briefing.resume.CopyFrom(pair("nurse").resume)
    practice = Practice(briefing, 6)
    await practice.sit(lambda turn: "skip")
    assert sum(not turn.rubric.traits for turn in practice.turns) >= 3


@pytest.mark.parametrize(("reply", "is_wrong"), [("会。", True), ("不会。", False)])
async def test_unchecked_words_bring_a_question_about_the_nearest_mistake(reply, is_wrong):
    practice = Practice(role("cook"))
    turn = practice.pose("hospitality.oil-fire")
    reaction = await practice.reply(
        "先关掉燃气，再用锅盖从侧面盖上去把火闷灭。火要是控制不住就报警，让大家撤出去。"
        "然后我把锅端到后门外面去。"
    )
    assert "carry" in reaction.remarks[0].text
    await practice.reply(reply)
    grade = turn.grade if turn.HasField("grade") else await practice.settle("skip")
    assert any(each.point.startswith("Never carry") for each in grade.marks) == is_wrong
