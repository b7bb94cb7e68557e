"""How a letter is read: its sentences, their clauses, its dates and its recipient."""

import pytest

from tailorbird_common.entailment.pairs import Source
from tailorbird_rewriter.facts import check_claim
from tailorbird_rewriter.letters.sentences import split_text
from tests.letters.test_writing import analyst, find, write
from tests.rewriter.editing.tailoring import start

HIRING = "负责研发、销售岗位招聘，年均到岗85人"
TRAINING = "我给销售岗设计了结构化面试题库和评分表，还培训过15个面试官"
RESUME = f"""周晓雯

工作经历
2022.03-至今 深圳市德普新材料有限公司 高级招聘专员
- {HIRING}
- {TRAINING}
"""


async def test_a_letters_false_clause_is_held_back_beside_a_true_one():
    true = "我为销售岗设计了结构化面试题库，培训了15名面试官。"
    false = "我还为销售岗设计了结构化面试题库，带过15人的招聘团队。"
    run = start(RESUME, "招聘主管\n任职要求：\n- 有团队管理经验\n")
    letter = await write(run, reply=f"我想应聘招聘主管岗位。\n\n{true}\n\n{false}\n\n谢谢！")
    assert true in letter.text
    assert find(letter, false).findings
    assert "团队" not in letter.text


def test_a_resume_lines_false_clause_is_doubted_beside_a_true_one():
    channels = "维护BOSS直聘、前程无忧、智联招聘等渠道"
    source, others = Source(f"{channels}，对接4家劳务公司", "招聘专员, 德普"), [Source(HIRING)]
    assert check_claim(source, f"{channels}，带过4人的招聘团队。", others)
    assert not check_claim(source, f"{channels}，与4家劳务公司对接。", others)


async def test_a_true_starting_month_passes_in_another_form_and_a_wrong_one_does_not():
    true = "2022年3月起，我在德普新材料担任高级招聘专员。"
    run, false = (
        start(RESUME, "招聘主管\n任职要求：\n- 有团队管理经验\n"),
        true.replace("3月", "1月"),
    )
    letter = await write(run, reply=f"我想应聘招聘主管岗位。\n\n{true}\n\n{false}\n\n谢谢！")
    assert true in letter.text and false not in letter.text


ACCOUNTANT = """王晓敏

工作经历
2020.04-至今 杭州恒达机电有限公司 总账会计
- 每月申报出口退税
2016.07-2020.03 宁波海润商贸有限公司 出纳/会计助理
- 办理现金及银行收付
"""


async def test_years_in_a_field_are_counted_by_titles_and_an_ended_title_is_not_todays():
    true = ["我有9年财会工作经验。", "我是总账会计。"]
    false = [
        "我有12年财会工作经验。",
        "我有5年出口退税经验。",
        "我有9年财会和审计经验。",
        "我是出纳。",
    ]
    reply = "\n\n".join(["我想应聘会计岗位。", *true, *false, "谢谢！"])
    letter = await write(start(ACCOUNTANT, "会计\n任职要求：\n- 熟悉Excel\n"), reply=reply)
    assert [at for at in true + false if find(letter, at).findings] == false


def test_an_abbreviation_ends_a_sentence_only_where_another_begins():
    sentences = [
        "I am applying to Harbor Foods Inc.",
        "I worked at Acme Inc. as a clerk in the U.S.",
        "I taught at John F. Kennedy High School, ranked No. 3.",
    ]
    assert [each.text for each in split_text(" ".join(sentences))] == sentences


@pytest.mark.parametrize(
    ("ending", "salutation"),
    [
        ("Send resume and letter to Karen Novak.", "Dear Karen Novak,"),
        ("Contact: Dr. O'Neil, 555-0100", "Dear Dr. O'Neil,"),
        ("Send your resume to Human Resources.", "Dear Hiring Manager,"),
        ("Send your resume to Fernhill Market.", "Dear Hiring Manager,"),
    ],
)
async def test_a_letter_is_addressed_to_the_person_whom_the_posting_names(ending, salutation):
    run = analyst()
    run.tailoring.job.text += f"\n{ending}"
    assert (await write(run)).text.startswith(salutation)


async def test_a_chinese_postings_contact_is_addressed():
    letter = await write(start(RESUME, "招聘主管\n任职要求：\n- 有团队管理经验\n联系人：王女士"))
    assert letter.text.startswith("尊敬的王女士：")
