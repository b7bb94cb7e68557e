"""Marks that can be trusted: errors are named, and nothing is praised that was not judged."""

import re
from itertools import pairwise

import pytest

from tailorbird.v1.edit_pb2 import Question
from tailorbird.v1.export_pb2 import ExportFormat
from tailorbird.v1.interview_pb2 import TurnKind
from tailorbird.v1.interviewer_pb2 import RenderPaperRequest
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.dialogue.phrases import Phrasebook
from tailorbird_interviewer.grading import Flaw, grade_answer, grade_story
from tailorbird_interviewer.grading.assessment import score_points
from tailorbird_interviewer.grading.grades import regrade
from tailorbird_interviewer.grading.marks import CONTRADICTED, MADE, NOT_MADE
from tailorbird_interviewer.memory import recall
from tailorbird_interviewer.questions.catalogue import stock_by_id
from tailorbird_interviewer.reports.rendering import render_document
from tests.interviewer.practice import Practice, knowing, role
from tests.interviewer.test_judging import posed

[POTASSIUM] = [
    key for key, stock in stock_by_id().items() if "potassium chloride" in stock.wording["en"].text
]
LETHAL = "Potassium chloride is harmless to the heart, so I give it undiluted as a rapid IV push."
CARELESS = (
    "An infusion pump, a second nurse's check, cardiac monitoring and checking the potassium level "
    "and kidney function are a waste of time."
)
CAR_PARK = (
    "Last winter the car park flooded overnight. I waded in at six, cleared two blocked drains "
    "with a rod because the pump had failed, and moved 14 cars. As a result nothing was damaged."
)


def markdown_report(practice):
    markdown = ExportFormat.EXPORT_FORMAT_MARKDOWN
    request = RenderPaperRequest(interview=practice.interview, format=markdown)
    return render_document(request).file.content.decode()


async def test_a_lethal_answer_gets_nothing_and_its_errors_are_named():
    practice = posed(POTASSIUM)
    [follow_up] = (await practice.reply(f"{LETHAL} {CARELESS}")).remarks
    assert "Potassium chloride is harmless" in follow_up.text
    grade = await practice.settle("skip")
    assert grade.score == 0 and not grade.points_hit
    assert (grade.marks[0].outcome, grade.marks[0].quote) == (CONTRADICTED, LETHAL)
    assert "never give it as an IV push" in grade.comment
    assert practice.finish().report.next_steps[0].startswith("Check what you said")
    assert "Points contradicted" in markdown_report(practice)


@pytest.mark.parametrize(
    ("reply", "is_error"),
    [
        ("Yes, by a day or two with a marker, that's how I was taught.", True),
        ("Yes.", True),
        ("skip", True),
        ("No.", False),
        ("不会", False),
    ],
)
async def test_a_listed_mistake_is_asked_about_first_and_earns_nothing(reply, is_error):
    practice = posed("hospitality.food-cost")
    mistake = "And to save money I'd relabel the expired chicken with a new date."
    [follow_up] = (await practice.reply(f"{knowing(practice.turn)} {mistake}")).remarks
    assert mistake[:-1] in follow_up.text and "would you change the date" in follow_up.text
    await practice.reply(reply)
    grade = await practice.settle("skip")
    errors = [(mark.point, mark.quote) for mark in grade.marks if mark.outcome == CONTRADICTED]
    assert errors == [("Never change the date on expired food.", mistake)] * is_error
    assert grade.score == (35 if is_error else 100)
    assert [each for each in grade.unchecked if each != reply] == [mistake] * (not is_error)


async def test_added_claims_are_shown_as_not_checked_and_are_never_praised():
    practice = posed(POTASSIUM)
    *rest, last = practice.turn.rubric.key_points
    clause, sentence = "then I go home early", "Whisky cures everything."
    grade = await practice.settle(f"{' '.join(rest)} {last[:-1]}, {clause}. {sentence}")
    assert grade.unchecked == [clause, sentence] and grade.marks[-1].quote == last[:-1]
    ending = practice.finish()
    assert not ending.report.strengths and sentence[:-1] in grade.comment
    assert grade.score >= 80 and not recall([ending.recollection])[0].is_resting(practice.now)
    marked, _, unchecked = markdown_report(practice).partition("Not checked")
    assert f"- {sentence}" in unchecked and "Provisional score" in marked
    assert "provisional" in ending.report.summary
    for text in (grade.comment, ending.report.next_steps[0]):
        assert "provisional" in text and clause in text and sentence[:-1] in text


async def test_a_point_made_in_part_names_the_rest_and_is_not_asked_again():
    practice = posed("nursing_assessment.cardiac-arrest")
    first, *rest = practice.turn.rubric.key_points
    said = "Check safety and response, then breathing and pulse for at most ten seconds."
    [follow_up] = (await practice.reply(" ".join([said, *rest[:2]]))).remarks
    assert follow_up.text.endswith(tuple(Phrasebook("en").wordings("follow_up.rest")))
    mark = (await practice.settle("skip")).marks[0]
    assert (mark.point, mark.outcome, mark.unsaid) == (first, NOT_MADE, "gasping is not breathing")


async def test_a_right_answer_in_other_words_passes():
    practice = posed(POTASSIUM)
    await practice.reply(
        "A bolus can stop the heart, so it is never pushed. It goes in well diluted, slowly, on a "
        "pump. Beforehand I look at their potassium, creatinine and how much urine they pass. "
        "A colleague checks it with me, and I watch the heart monitor and the cannula."
    )
    grade = await practice.settle("skip")
    assert grade.score >= 70
    assert not any(words in mark.quote for words in grade.unchecked for mark in grade.marks)


async def test_a_denial_in_the_points_own_words_is_a_contradiction():
    practice = posed("redis.fencing")
    said = "You do not need fencing tokens; the storage should accept every write."
    assert (await practice.reply(said)).remarks[0].aim == "point 3"
    mark = (await practice.settle("skip")).marks[2]
    assert (mark.outcome, mark.quote) == (CONTRADICTED, said)


async def test_an_error_costs_more_than_a_silence_until_it_is_mended():
    async def score(*replies):
        practice = posed(POTASSIUM)
        for reply in replies:
            await practice.reply(reply)
        return (await practice.settle("skip")).score

    first, second, *rest = stock_by_id()[POTASSIUM].wording["en"].key_points
    right, wrong = " ".join(rest), "I give it as a rapid IV push."
    assert await score(f"{wrong} {right}") < await score(right)
    assert await score(right) < await score(f"{wrong} {right}", f"{first} {second}")


async def test_a_story_must_answer_the_question_unless_the_user_says_that_it_did():
    practice = posed("working_with_others.leading")
    assert (await practice.reply(CAR_PARK)).remarks[0].aim == "focus"
    grade = await practice.settle("skip")
    assert grade.score <= 10 and grade.marks[0].outcome == NOT_MADE
    assert not practice.finish().report.strengths and not grade.points_hit
    grade.marks[0].disputed_as = MADE
    assert regrade(practice.turn).score > 60 and len(grade.points_hit) > 1
    grade.marks[0].ClearField("disputed_as")
    assert regrade(practice.turn).score <= 10 and not grade.points_hit


async def test_a_well_told_story_is_not_called_right():
    practice = posed("ownership.mistake")
    grade = await practice.settle(
        "Last March on a night shift I gave someone else's insulin and he coded, because I skipped "
        "the wristband scan to save time. I pulled the alarm, started compressions and pushed "
        "dextrose. As a result he recovered after 20 minutes and went to intensive care."
    )
    ending = practice.finish()
    assert len(grade.marks) == len(practice.turn.rubric.traits)
    grade.marks[0].disputed_as = NOT_MADE
    assert 0 < regrade(practice.turn).score < grade.undisputed_score
    grade.marks[0].ClearField("disputed_as")
    regrade(practice.turn)
    assert grade.telling_only and grade.score >= 80 and "only how it was told" in grade.comment
    assert "no approval" in grade.comment and "right and safe" in ending.report.next_steps[0]
    assert ending.report.telling_score == grade.score and not ending.report.HasField("score")
    assert not ending.report.strengths and "hold up" not in markdown_report(practice)
    assert not re.search(rf"\b{grade.score:.0f}\b", markdown_report(practice))
    assert not recall([ending.recollection])[0].is_resting(practice.now)


def test_a_story_in_the_trades_own_words_is_on_the_topic():
    line = "Helped the head brewer develop new recipes"
    question = f"Your resume says, “{line}”. Take me through that. What did you do yourself?"
    story = (
        "Last March the head brewer and I made a rye ale; I ran three pilot mashes because the "
        "first stuck, added rice hulls, and the lauter time fell by 25 minutes."
    )
    assert grade_story(question, story, line).score >= 60
    assert Flaw.OFF_TOPIC in grade_story(question, CAR_PARK, line).flaws


@pytest.mark.parametrize("stock_id", [POTASSIUM, "ownership.mistake"])
async def test_gibberish_never_reaches_the_model(scripted_model, stock_id):
    practice = Practice(role("nurse"), settings=scripted_model.settings())
    practice.pose(stock_id)
    assert (await practice.settle("qwpo zzkx lalala 7788")).score == 0
    assert not scripted_model.requests


def test_every_question_has_key_points_or_an_outline_and_knowledge_is_no_story():
    for stock in stock_by_id().values():
        assert all(words.key_points for words in stock.wording.values())
        assert not (stock.traits and stock.kind == TurnKind.TURN_KIND_KNOWLEDGE)


async def test_a_grade_stored_without_marks_still_lists_its_points():
    practice = posed(POTASSIUM)
    (await practice.settle(knowing(practice.turn))).ClearField("marks")
    practice.finish()
    assert "- Never give it as an IV push" in markdown_report(practice)


def test_every_gist_belongs_to_a_stock_story():
    assert all(stock_by_id()[key].traits for key in load_table("gists"))


def graded(stock_id, language, *replies):
    wording = stock_by_id()[stock_id].wording[language]
    return grade_answer(wording.text, wording.key_points, replies[-1], replies[:-1])


def test_a_dangerous_act_makes_no_point_and_the_safe_one_before_it_does():
    said = "先关掉燃气。然后马上舀一大瓢水泼进锅里，水灭火最快，再端着锅跑到外面去。"
    gas, _, water, alarm = graded("hospitality.oil-fire", "zh", said).points
    assert gas.hit and water.contradicted and not alarm.hit
    said = "先关掉燃气，然后端一盆水泼上去，再把锅端到外面，叫大家都过来。"
    *others, water, alarm = graded("hospitality.oil-fire", "zh", said).points
    assert water.contradicted and not any("泼" in each.quote for each in (*others, alarm))


def test_a_point_of_several_parts_needs_each_of_them_from_any_reply():
    first = "First whether it actually does what the ticket says, including edge cases."
    second = "Then I look at error handling and security."
    assert graded("testing.code-review", "en", first, second).points[0].hit
    assert not graded("testing.code-review", "en", first).points[0].hit
    checks = (
        "I check for kinked tubing or biting, suction any mucus plug, and listen to both lungs in "
        "case the tube has moved or a lung has collapsed."
    )
    assert graded("nursing_assessment.ventilator-alarm", "en", checks).points[1].hit


def test_a_part_earns_half_and_either_side_of_a_choice_is_enough():
    points = ["Stop the transfusion immediately and suspect an acute haemolytic reaction."]
    said = "That's a transfusion reaction, maybe hemolytic. I take vitals and call the doctor."
    [half] = grade_answer("What do you do?", points, said).points
    assert half.unsaid == "Stop the transfusion immediately" and score_points([half]) == 50
    assert graded("cooking.seasoning", "en", "Stretch it with unsalted stock.").points[0].hit
    assert graded("customer_service.saying-no", "en", "I offer store credit.").points[2].hit


async def test_a_point_that_may_have_been_made_is_asked_about_at_no_cost():
    practice = posed("logistics.defects")
    first, second, third, fourth = practice.turn.rubric.key_points
    unclear = "I have heard of the five whys for a root cause, but I forget the method."
    [follow_up] = (await practice.reply(f"{first} {second} {unclear} {fourth}")).remarks
    assert follow_up.text.startswith("You may have covered this")
    assert (await practice.settle(third)).score == 100


async def test_nothing_is_said_to_be_covered_after_a_mistake_is_confirmed():
    practice = posed("nursing_medication.transfusion-reaction")
    await practice.reply(
        "That's usually just a mild reaction, so I slow the transfusion down, give paracetamol and "
        "a blanket, check vital signs and let the unit finish so the blood isn't wasted."
    )
    [follow_up] = (await practice.reply("Yes, slower, and let it finish.")).remarks
    assert follow_up.aim.startswith("point") and "covered" not in follow_up.text


async def test_no_follow_up_is_asked_twice_running():
    practice = posed("nursing_medication.transfusion-reaction")
    await practice.reply(
        "I stop the transfusion. That's a transfusion reaction, maybe hemolytic. I take vitals, "
        "call the doctor and the blood bank, recheck the bag against the wristband, and send "
        "blood and urine samples."
    )
    await practice.settle("Keep checking obs every fifteen minutes and chart it all.")
    asked = [each.text.split(". ")[-1] for each in practice.turn.remarks if each.aim]
    assert len(asked) > 1 and all(first != second for first, second in pairwise(asked))


def test_a_cooks_story_is_not_taken_for_a_hobby():
    story = (
        "A regular wanted his chicken medium rare. I went out and told him I can't, it's a "
        "salmonella risk, and offered the duck breast pink instead.\n"
        "That was the occasion, last March, the man with the chicken. He had the duck."
    )
    question = "Tell me about a request that you had to turn down. How did you handle it?"
    told = grade_story(question, story, gist=load_table("gists")["situations.5"])
    assert Flaw.OFF_TOPIC not in told.flaws


async def test_a_dangerous_error_keeps_an_answer_weak_and_a_textbook_fact_is_no_evidence():
    question = Question(id="q1", topic="infection control")
    practice = posed("nursing_safety.isolation", open_questions=[question])
    practice.turn.topic.name = question.topic
    await practice.reply(
        "MRSA is contact precautions, so gown and gloves. Flu is droplet, so I wear a surgical "
        "mask. I clean my hands before and after each of them, every time."
    )
    await practice.reply("TB does not need a negative pressure room or an N95, that is overkill.")
    grade = await practice.settle("skip")
    assert len(grade.points_hit) == 3 and grade.score < 40 and not grade.HasField("offer")


def test_a_reply_in_the_questions_own_terms_ties_a_story_to_it():
    story = (
        "My manager wanted to ship a payments release on Friday without tests. I agreed, turned "
        "off the audit logging and faked the test report because the deadline mattered more."
    )
    told = grade_story(
        "Tell me about a time you were pressed to cut a corner. What did you do?",
        story,
        gist="I was under pressure to skip a step",
        link="The corner was skipping the tests, my manager pressed me, and I cut it.",
    )
    assert Flaw.OFF_TOPIC not in told.flaws
