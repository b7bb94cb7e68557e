from itertools import cycle, pairwise

import pytest

from tailorbird.v1.interview_pb2 import Briefing, RemarkKind, TopicOrigin, TurnKind
from tailorbird_common.resume.walk import all_lines
from tailorbird_interviewer.dialogue.tone import is_professional
from tailorbird_interviewer.dialogue.turns import question_of
from tailorbird_interviewer.questions.trade import suited_areas
from tailorbird_interviewer.reports.sheet import write_sheet
from tests.interviewer.practice import START, VAGUE, Practice, knowing, pair, role
from tests.rewriter.editing.tailoring import start_job

BRIEFINGS = {
    "nurse": lambda: pair("nurse"),
    "backend": lambda: pair("backend_zh"),
    "a trade that the bank lacks": lambda: role("zookeeper"),
    "a resume alone": lambda: Briefing(resume=pair("accountant").resume, language="en"),
    "a posting alone": lambda: Briefing(job=pair("backend_zh").job, language="zh"),
}


@pytest.mark.parametrize("name", BRIEFINGS)
async def test_fifty_questions_keep_every_rule(name):
    practice, is_known = Practice(BRIEFINGS[name](), 50), cycle([True, True, False, False, True])
    await practice.sit(lambda turn: knowing(turn) if next(is_known) else "skip")
    turns = practice.turns
    assert len({question_of(turn) for turn in turns}) == 50
    assert len({turn.topic.name for turn in turns}) >= 45
    for before, after in pairwise(turns):
        assert before.topic.area != after.topic.area
        assert abs(before.difficulty - after.difficulty) <= 1
    said = [r for turn in turns for r in turn.remarks if r.kind != RemarkKind.REMARK_KIND_REPLY]
    assert all(remark.text and is_professional(remark.text) for remark in said)
    assert sum(remark.kind == RemarkKind.REMARK_KIND_GREETING for remark in said) == 1
    assert all(turn.reason and turn.rubric.key_points and turn.rubric.hint for turn in turns)


@pytest.mark.parametrize("name", BRIEFINGS)
def test_even_one_question_has_a_pool_of_fifteen(name):
    topics = Practice(BRIEFINGS[name](), 1).interview.topics
    assert len({topic.name.lower() for topic in topics}) == len(topics) >= 15


@pytest.mark.parametrize("seed", "abc")
@pytest.mark.parametrize(("name", "has_code"), [("nurse", False), ("backend_zh", True)])
async def test_ten_questions_open_with_the_resume_and_mix_the_kinds(name, has_code, seed):
    briefing = pair(name)
    practice = Practice(briefing, seed=seed)
    await practice.sit(knowing)
    opening = question_of(practice.turns[0])
    assert any(f"“{line.text.rstrip('.；。')}”" in opening for line in all_lines(briefing.resume))
    kinds = {turn.kind for turn in practice.turns}
    assert len(kinds) == 4 + has_code
    assert (TurnKind.TURN_KIND_CODE in kinds) == has_code
    assert TopicOrigin.TOPIC_ORIGIN_GAP in {topic.origin for topic in practice.interview.topics}


async def test_a_named_weak_spot_comes_first_under_the_banks_name():
    turn = await Practice(role("后端工程师，5年，薄弱点：RDB 与 AOF", "zh")).ask()
    assert turn.topic.name == "Redis 持久化"


async def test_difficulty_follows_the_answers():
    strong, weak = (Practice(role("backend engineer, 5 years")) for _ in range(2))
    await strong.sit(knowing)
    await weak.sit(lambda turn: VAGUE)
    assert sum(t.difficulty for t in strong.turns) > sum(t.difficulty for t in weak.turns) + 4


async def test_a_personal_line_is_not_asked_about_and_braces_stay_text():
    resume = start_job("Took maternity leave for a year", "Wrote {line} parsers").tailoring.resume
    practice = Practice(Briefing(resume=resume, language="en"), 20)
    await practice.sit(lambda turn: "skip")
    asked = " ".join(map(question_of, practice.turns))
    assert "Wrote {line} parsers" in asked and "maternity" not in asked


@pytest.mark.parametrize(
    ("title", "has", "lacks"),
    [
        ("Java后端", {"databases", "code"}, {"frontend"}),
        ("高级Java开发工程师", {"java", "databases", "code"}, {"frontend"}),
        ("nurse assistant", {"nursing_safety"}, {"nursing_medication"}),
        ("行政总厨", {"hospitality"}, {"administration"}),
        ("retail sales associate", {"customer_service"}, {"sales", "code"}),
    ],
)
def test_a_title_is_given_its_own_trade(title, has, lacks):
    areas = suited_areas(role(title))
    assert has <= areas
    assert not lacks & areas


def test_a_postings_scraps_are_neither_asked_about_nor_on_the_sheet():
    briefing = role("cook")
    scraps = ["please read on", "lift up to 50 lbs", "you will love our team", "food items"]
    for name in [*scraps, "plan weekly menus"]:
        kind = "REQUIREMENT_KIND_SKILL" if name == "food items" else "REQUIREMENT_KIND_DUTY"
        briefing.job.requirements.add(id=name, name=name, kind=kind, required=True)
        briefing.match.gaps.add(requirement_id=name, name=name)
    asked = {topic.requirement_id for topic in Practice(briefing).interview.topics}
    assert asked == {"", "plan weekly menus"}
    sheet = str(write_sheet(briefing, START.date()))
    assert [scrap for scrap in scraps if scrap in sheet] == []
