"""What users with no model need: strong proofs, honest gaps, fair checks and a plain header."""

import io
import re

import docx

from tailorbird import FORMATS
from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.letters_pb2 import Letter
from tailorbird.v1.rewriter_pb2 import RenderLetterRequest
from tailorbird_rewriter.facts import finding
from tailorbird_rewriter.letters.checking import _as_written
from tailorbird_rewriter.letters.rendering import render_letter
from tailorbird_rewriter.letters.sentences import compose
from tailorbird_rewriter.letters.wording import ANSWER, GREETING
from tests.letters.test_writing import MECHANIC, analyst, codes, find, framed, revise, write
from tests.rewriter.editing.tailoring import start
from tests.support.mesh import JOB

RESUME = """周雨桐
女 | 1995年6月 | 13812345678 | zhou@example.com | 微信：zyt_95

工作经历
2023.09-至今 杭州米粒优选科技有限公司 高级用户运营
- 负责App 80万会员的分层运营，次月留存从31%提升到38%
2016.03-2023.08 杭州青禾电子商务有限公司 用户运营专员
- 用Excel整理每周用户数据，输出周报给运营总监
- 搭建企业微信社群40个，覆盖用户1.2万人，月均社群GMV 35万元

自我评价
9年互联网运营经验，擅长用户分层。
"""
POSTING = """用户运营
岗位职责：
- 搭建用户分层体系
- 私域社群及会员运营，提升留存、复购
任职要求：
- 能用SQL取数，熟练使用Excel
"""


def places(letter):
    return [at for each in letter.sentences for at in each.blanks]


async def test_an_answer_keeps_a_place_for_each_part_that_is_not_plainly_answered():
    run = start(RESUME, POSTING)
    question = "请介绍一个你最有成就感的项目，并说明期望薪资和到岗时间（200字以内）"
    letter = await write(run, ANSWER, question=question, why="期望22K")
    assert all(each in letter.text for each in ("80万会员", "期望22K"))
    project, pay = places(letter)
    assert "项目" in project
    assert "到岗时间" in pay
    for limit in (12, 30, 60):
        short = await write(run, ANSWER, question=question, why="期望22K", max_characters=limit)
        assert places(short)[0] in short.text
        assert "LETTER_UNFILLED" in codes(short)
    assert "社群40个" in (await write(run, ANSWER, question="你有社群运营经验吗？")).text

    run, why = analyst(), "I can start in May."
    question = "What salary do you expect, and when can you start?"
    letter = await write(run, ANSWER, question=question, why=why)
    assert letter.text == f"{why} [Your answer: What salary do you expect?]"
    letter = await write(run, ANSWER, question="Describe your experience with Kubernetes.")
    assert [letter.text] == places(letter)
    letter = await write(run, ANSWER, question="Describe a time you improved a report.", why=why)
    assert "margin report" in letter.text
    assert places(letter)


async def test_a_greeting_says_who_writes_and_gives_the_strongest_line():
    run = start(RESUME, POSTING)
    letter = await write(run, GREETING)
    assert letter.text.startswith(
        "您好！我对用户运营岗位很感兴趣。"
        "我目前在杭州米粒优选科技担任高级用户运营。任职以来，负责App 80万"
    )
    assert "Excel" not in letter.text
    assert "任职以来" not in revise(run, letter, "担任", "REJECTED").text


async def test_a_careers_years_may_stand_beside_the_current_job_and_are_not_its_own():
    run = start(MECHANIC, JOB.read_text())
    true = "I work at Valley Packing, with 10 years of work experience."
    lies = [
        "I work at Valley Packing, with 14 years of work experience.",
        "I work at Valley Packing, with 10 years of work experience there.",
        "I have 10 years of work experience at Valley Packing.",
        "At Valley Packing, with 10 years of work experience, I repair conveyors.",
    ]
    letter = await write(run, reply=framed(true, *lies))
    assert "borrowed_fact" not in {each.kind for each in find(letter, true).findings}
    assert {find(letter, each).verdict for each in lies} == {Verdict.VERDICT_REFUSED}


async def test_code_counts_the_years_under_a_title_and_passes_an_admitted_gap():
    true = [
        "我在青禾担任用户运营专员7年多，用Excel整理每周用户数据。",
        "我有2年高级用户运营经验。",
        "我没用过SQL。",
    ]
    lies = ["我有7年高级用户运营经验。", "我担任用户运营专员7年多，管理9人。", "我没有不会的SQL。"]
    reply = "\n\n".join(["我想应聘用户运营岗位。", *true, *lies])
    letter = await write(start(RESUME, POSTING), GREETING, reply, max_characters=500)
    assert [bool(at.findings) for at in letter.sentences[1:]] == [False] * 3 + [True] * 3


async def test_a_skill_that_was_said_no_to_is_refused_and_the_users_own_line_is_no_echo():
    run = await start(RESUME, POSTING).answer("SQL", "", "NO")
    run.tailoring.answers.add(question={"id": "fact"}, text="用过神策看漏斗，SQL不会", is_fact=True)
    own = "在青禾电商，我搭建企业微信社群40个，月均社群GMV 35万元。"
    reply = f"您好！我想应聘用户运营岗位。岗位负责私域社群。{own}\n\n我能熟练使用SQL取数。"
    letter = await write(run, GREETING, reply)
    assert "echoed_posting" not in {each.kind for each in find(letter, own).findings}
    assert find(letter, "SQL").verdict == Verdict.VERDICT_REFUSED


def test_a_reason_quotes_the_clause_of_a_word_of_grammar():
    for word, clause in (("向", "向流失用户发券"), ("for", "and sent coupons for lapsed users")):
        assert _as_written(finding("new_outcome", word), f"RFM, {clause}.").span == clause


async def test_a_letters_header_has_only_contact_details_and_stands_clear_of_the_text():
    run = start(RESUME, POSTING)
    request = RenderLetterRequest(
        letter=await write(run), resume=run.resume, options={"format": FORMATS["docx"]}
    )
    lines = docx.Document(io.BytesIO(render_letter(request).file.content)).paragraphs
    first = next(at for at, line in enumerate(lines) if line.text.startswith("尊敬的"))
    header = " ".join(line.text for line in lines[:first])
    assert all(each in header for each in ("周雨桐", "13812345678", "zhou@", "微信：zyt_95"))
    assert not any(each in header for each in ("女", "1995"))
    assert lines[first].paragraph_format.space_before


async def test_an_outline_tells_a_past_job_as_past_and_has_whole_names_and_sentences():
    run = start(RESUME.replace("杭州青禾", "杭州市青禾"), POSTING)
    greeting = (await write(run, GREETING, max_characters=200)).text
    assert "此前在杭州市青禾电子商务有限公司，" in greeting
    assert "其间" not in greeting
    letter = (await write(run, why="我常用你们的App")).text
    assert "。我有9年互联网运营经验，擅长用户分层。" in letter
    assert "\n此前，我在杭州市青禾电子商务有限公司担任" in letter
    assert "\n我常用你们的App。\n" in letter


async def test_an_outline_states_the_years_and_the_licences_that_the_posting_names():
    resume = MECHANIC + (
        "\nSUMMARY\nHard working technician with 10 years in food plants, seeking growth.\n"
        "\nCERTIFICATIONS\n- CPR, American Heart Association\n- Food Handler Card\n"
        "- Valid Ohio forklift license\n"
    )
    posting = "Technician\n\nRequirements\n- CPR certification\n- Commercial driver's license\n"
    posting += "- Forklift license\n"
    letter = (await write(start(resume, posting), why="I live nearby")).text
    assert "Hard working" not in letter and "seeking" not in letter
    assert re.search(r"I have been a .* at Valley Packing since 20\d\d\. There I [a-z]", letter)
    assert "include CPR, American Heart Association and a valid Ohio forklift license.\n" in letter
    assert "Previously, I was a Maintenance Helper at" in letter
    assert "\nI live nearby.\n" in letter


async def test_a_sentence_that_is_hidden_with_one_held_back_is_counted():
    reply = framed("At Valley Packing, I managed 9 people. This made me repair conveyors.")
    run = start(MECHANIC, JOB.read_text())
    letter = revise(run, await write(run, reply=reply), "This made", "ACCEPTED")
    assert "This made" not in letter.text
    [notice] = (each for each in letter.notices if each.code == "LETTER_HELD_BACK")
    assert notice.message.endswith(": 2.")


def test_stand_ins_of_one_job_name_it_once():
    stand_ins = [f"From my work at Acme: “{at}.”" for at in ("Help", "Cook", "Close")]
    held = [{"id": at, "text": "Held.", "stand_in": at} for at in stand_ins]
    letter = Letter(sentences=held, options={"language": "en"})
    compose(letter)
    assert letter.text == f"{stand_ins[0]} Also: “Cook.” From my work there: “Close.”"
