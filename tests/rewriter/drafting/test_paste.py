import re

import pytest

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision, Verdict
from tailorbird.v1.resume_pb2 import DETAIL_KIND_LOCATION
from tailorbird_rewriter.drafting.submission import write_prompt
from tests.rewriter.drafting.teacher import CALLS, REPLY, TRACKS, TRAINED, start_teacher
from tests.rewriter.editing.tailoring import PAIRS, start, start_job, start_pair

OPENING = "Sure! Here is your resume, tailored to the role:\n\n"
NOTES = "- I left out that you chaperone prom.\n- Moved your Canvas training to the top.\n"
CLOSING = "Would you like a cover letter as well?\n"
TAGGED = REPLY.replace(f"- {CALLS}", f"- {CALLS} [l13]").replace("- Present", "- Present [e2]")


async def test_a_chats_resume_becomes_checked_edits():
    run = await start_teacher().paste(REPLY)
    assert [section.title.text for section in run.resume.sections] == (
        ["Summary", "Skills", "Experience", "Certifications", "Education"]
    )
    assert {TRAINED, CALLS, TRACKS, "Software: Excel, Canvas, Zoom"} <= set(run.lines)
    assert {"Teach science to 140 students.", "State Teaching License"} <= set(run.lines)
    assert {"Chaperone prom.", "Baking and hiking"}.isdisjoint(run.lines)
    refused = [e.after for e in run.tailoring.edits if e.verdict == Verdict.VERDICT_REFUSED]
    assert refused == ["Teach science to 400 students.", "Salesforce"]


@pytest.mark.parametrize(
    "reply",
    [
        f"{OPENING}---\n\n{REPLY}\n---\n\n**What I changed**\n{NOTES}\n{CLOSING}",
        f"{OPENING}```markdown\n{REPLY}```\n\n{NOTES}",
        f"{OPENING}{REPLY}\n## What I changed\n{NOTES}",
        f"<think>\nThey want Salesforce.\n</think>\n{REPLY}\n{CLOSING}",
        REPLY.replace("\n## ", "\n---\n\n## "),
        REPLY.replace("\n## ", "\n---\n\n## ") + f"\n---\n\n{CLOSING}",
        OPENING + re.sub(r"(?m)^#+ |\*\*", "", REPLY).replace("\n", "\r\n"),
        TAGGED,
        "Claude said:\nHere it is.\n" + REPLY.replace("Imogen Achterberg", "[[P1]]"),
    ],
    ids=[
        "rules",
        "fence",
        "heading",
        "thinking",
        "ruled",
        "ruled remark",
        "rendered",
        "ids",
        "page",
    ],
)
async def test_remarks_and_the_way_it_was_copied_change_nothing(reply):
    plain, run = await start_teacher().paste(REPLY), await start_teacher().paste(reply)
    assert run.lines == plain.lines
    assert [e.after for e in run.tailoring.edits] == [e.after for e in plain.tailoring.edits]


@pytest.mark.parametrize(("ending", "is_kept"), [("", True), ("\n\n---\n", False)])
async def test_a_reply_that_may_be_cut_off_among_the_skills_loses_none(ending, is_kept):
    skills = re.search(r"## Skills\n.*?\n\n", REPLY, re.DOTALL)[0]
    reply = f"{REPLY.replace(skills, '')}\n## Skills\n- **Software:** Excel, Canvas{ending}"
    run = await start_teacher().paste(reply)
    assert TRAINED in run.lines
    assert any("basic Spanish" in line for line in run.lines) == is_kept


@pytest.mark.parametrize(
    "last_words",
    ["Canvas, Zo", "and wrote step-by-step gu", TRACKS, "phone and", "email.", "## Education"],
)
async def test_a_reply_that_is_cut_off_changes_nothing(last_words):
    run = start_teacher()
    with pytest.raises(TailorbirdError) as caught:
        await run.paste(REPLY[: REPLY.rindex(last_words) + len(last_words)])
    assert caught.value.reason is Reason.DRAFT_CUT_OFF
    assert not run.tailoring.edits


@pytest.mark.parametrize("other", ["teacher", "sales", "nurse_zh"])
async def test_a_reply_for_another_resume_changes_nothing(other):
    with pytest.raises(TailorbirdError) as caught:
        await start_teacher().paste((PAIRS / f"{other}.md").read_text("utf-8"))
    assert caught.value.reason is Reason.DRAFT_MISMATCH


async def test_a_reply_of_too_many_lines_is_refused():
    with pytest.raises(TailorbirdError, match="600 lines"):
        await start_teacher().paste(REPLY.replace(f"- {TRACKS}\n", f"- {TRACKS}\n" * 600))


async def test_an_invented_job_and_a_raised_title_are_not_taken():
    job = "### Account Manager | Initech | Jan 2012 - May 2013\n- Renewed software contracts.\n\n"
    reply = REPLY.replace("## Certifications", f"{job}## Certifications")
    run = await start_teacher().paste(reply.replace("### Sales Assistant", "### Sales Manager"))
    assert not any("Manager" in line or "Renewed" in line for line in run.lines)
    assert "Initech" in run.warnings[0].message


@pytest.mark.parametrize("pair", ["nurse", "backend_zh"])
async def test_the_resume_in_the_prompt_comes_back_as_no_change(pair):
    run = start_pair(pair)
    person, prompt = run.tailoring.resume.person, write_prompt(run.tailoring)
    private = [at.value for at in person.details if at.kind != DETAIL_KIND_LOCATION]
    assert not [at for at in (person.name, *private) if at in prompt]
    assert run.tailoring.job.text in prompt
    await run.paste(re.search(r"<resume>\n(.*?)\n\n", prompt, re.DOTALL)[1] + "\n\n---\nDone.")
    assert not run.edits("rewrite") + run.edits("summary")


async def test_a_rewritten_line_ends_as_the_others_of_its_own_job_do():
    resume = """# 周晓
## 工作经历
### 蜀味食品有限公司 会计 2021.04-至今
- 核对供应商账目；
- 申报增值税；
- 计提折旧；
- 盘点存货。
### 恒信咨询有限公司 会计 2018.08-2021.03
- 给35家客户做账
- 办理工商年报和社保
"""
    run, lines = (
        start(resume, "会计\n任职要求\n- 熟悉Excel"),
        ["给35家客户做账。", "办理工商年报及社保。"],
    )
    await run.submit({run.entry_of("35家"): lines})
    assert run.lines[-2:] == ["给35家客户做账", "办理工商年报及社保"]


async def test_what_applies_while_a_rewording_is_held_loses_nothing_that_the_draft_kept():
    old = "Trainer. Available nights and weekends."
    run = start_job("Trained 11 new hires.", "Ran billing.", rest=f"## Summary\n{old}")
    new = "Trained 11 new hires. Ran billing. Available nights and weekends in 40 states."
    assert old in (await run.submit({"summary": [new]})).lines

    run = start_job("核对账目", rest="## 技能\n- 中级会计职称备考中，已过《经济法》一科\n- Excel")
    held = "中级会计职称（已通过《经济法》）"
    await run.submit({"skills": [f"证书：{held}、Excel"]})
    assert "证书：中级会计职称备考中、已过《经济法》一科、Excel" in run.lines
    run.edit_to(held).decision = Decision.DECISION_ACCEPTED
    assert f"证书：{held}、Excel" in run.lines
