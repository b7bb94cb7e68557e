import random

import pytest

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Decision, EditKind, Verdict
from tailorbird_common.language.lists import split_list
from tailorbird_common.resume.edits import applied_edits, awaiting_confirmation
from tailorbird_common.resume.walk import all_entries, all_lines
from tests.rewriter.drafting.teacher import CALLS, POSTING, RESUME, TRACKS, TRAINED, start_teacher
from tests.rewriter.editing.tailoring import start, start_job


def body(run, words):
    id = run.entry_of(words)
    return next([at.text for at in e.body] for _, e in all_entries(run.resume) if e.id == id)


async def drafted():
    run = start_teacher()
    calls = run.id_of("families")
    lines = [(TRAINED, run.id_of("Trained"), run.id_of("guides")), (CALLS, calls), (TRACKS, calls)]
    return await run.submit({run.entry_of("prom"): [*lines, "Teach science to 140 students."]})


async def test_a_draft_merges_splits_drops_and_reorders():
    run = await drafted()
    assert body(run, "prom") == [TRAINED, CALLS, TRACKS, "Teach science to 140 students."]


async def test_rejecting_a_merge_or_a_drop_brings_back_just_its_lines():
    run = await drafted()
    run.edit_to(TRAINED).decision = Decision.DECISION_REJECTED
    assert "Wrote step-by-step guides for the gradebook." in run.lines
    assert "Chaperone prom." not in run.lines
    [drop] = [e for e in run.tailoring.edits if e.kind == EditKind.EDIT_KIND_LEAVE_OUT]
    drop.decision = Decision.DECISION_REJECTED
    assert {"Chaperone prom.", CALLS, TRACKS} <= set(run.lines)


async def test_a_merge_that_is_held_leaves_all_its_sources():
    run = start_teacher()
    before = body(run, "prom")
    lie = ("Trained 250 colleagues and wrote guides.", run.id_of("Trained"), run.id_of("guides"))
    await run.submit({run.entry_of("prom"): [*before[:2], lie, before[4]]})
    assert run.edit_to(lie[0]).verdict == Verdict.VERDICT_REFUSED
    assert body(run, "prom") == before


@pytest.mark.parametrize("cited", ["Answered", "families"])
async def test_a_line_cannot_take_a_fact_from_another_job(cited):
    run, lie = start_teacher(), "Answered customer questions and called 30 families a month."
    await run.submit({run.entry_of("Stocked"): [(lie, run.id_of("Answered"), run.id_of(cited))]})
    assert run.edit_to(lie).verdict == Verdict.VERDICT_REFUSED


async def test_the_candidates_own_words_stand_in_for_a_held_part_of_a_split():
    run = start_teacher()
    calls, lie = run.id_of("families"), "Call 300 families a month about their child's progress."
    await run.submit({run.entry_of("prom"): [(lie, calls), (TRACKS, calls)]})
    assert body(run, "prom") == [CALLS, TRACKS]
    assert run.edit_to(CALLS).split_id == run.edit_to(TRACKS).split_id != ""


async def test_a_split_waits_whole_if_the_own_words_would_repeat_its_other_part():
    old = "Handle employee complaints and write-ups and keep personnel files."
    run = start_job(old)
    held, line_id = "Handle 40 employee complaints and write-ups.", run.id_of("personnel")
    await run.submit(
        {run.entry_of("personnel"): [(held, line_id), ("Keep personnel files.", line_id)]}
    )
    assert body(run, "personnel") == [old]


async def test_one_duty_of_a_series_stands_in_for_its_held_rewording():
    run = start_job("Ordered stock, trained new cashiers on refund rules, and closed the store.")
    parts = ["Ordered stock.", "Trained 40 new cashiers on refund rules.", "Closed the store."]
    await run.submit({run.entry_of("stock"): [(part, run.id_of("stock")) for part in parts]})
    assert body(run, "stock") == [parts[0], "Trained new cashiers on refund rules.", parts[2]]


@pytest.mark.parametrize(
    ("old", "new", "titles"),
    [
        ("To obtain a steady job.", "Built billing dashboards.", ("OBJECTIVE:", "SUMMARY:")),
        ("做事细心，能吃苦。", "负责销售报表和客户回访。", ("自我评价", "个人简介")),
        ("做事细心，能吃苦。", "能吃苦，做事细心。", ("自我评价", "自我评价")),
    ],
)
async def test_a_new_summary_brings_the_plain_title_and_takes_it_back(old, new, titles):
    bullets = ["Built billing dashboards."] if old.isascii() else ["负责销售报表和客户回访。"] * 4
    run = start_job(*bullets, rest=f"## {titles[0]}\n{old}")
    await run.submit({"summary": [new]})
    assert run.lines[-2:] == [titles[1], new]
    run.edit_to(new).decision = Decision.DECISION_REJECTED
    assert run.lines[-2:] == [titles[0], old]


async def test_a_graded_list_that_is_held_loses_none_of_the_candidates_skills():
    run = start_job("负责销售报表。", rest="## 专业技能\n- Excel（VLOOKUP）、纷享销客、PPT")
    await run.submit(
        {"skills": ["系统：纷享销客、PPT", "分析：熟练使用Excel（VLOOKUP）、Power BI"]}
    )
    assert body(run, "PPT") == ["系统：纷享销客、PPT", "Excel（VLOOKUP）"]


async def test_an_achievement_joins_one_of_several_jobs_only_once_it_is_confirmed():
    award = "Won the district's award for the best science fair."
    run = start(RESUME.replace("Baking and hiking", award), POSTING)
    await run.submit({run.entry_of("prom"): ["Chaperone prom.", award]})
    [moved] = awaiting_confirmation(run.tailoring.edits)
    assert [each.kind for each in moved.findings] == ["moved_line"]
    assert award not in body(run, "prom")


async def test_each_unsupported_skill_is_held_alone_and_a_needed_one_is_not_lost():
    lists = ["Software: Canvas, Salesforce, Zoom", "Other: Spanish, Lesson planning"]
    run = await start_teacher().submit({"skills": lists})
    assert body(run, "Zoom") == ["Software: Canvas, Zoom", "Other: basic Spanish, Lesson planning"]
    assert run.edit_to("Salesforce").verdict == Verdict.VERDICT_REFUSED
    [spanish] = awaiting_confirmation(run.tailoring.edits)
    assert spanish.findings[0].span == "basic"
    spanish.decision = Decision.DECISION_ACCEPTED
    assert "Other: Spanish, Lesson planning" in run.lines

    rest = "## Skills\nGo, Kronos expertise, Rust, PMP"
    run = await start_job("Ran billing.", rest=rest).submit({"skills": ["Tools: Go, Kronos"]})
    assert body(run, "Kronos") == ["Tools: Go, Kronos, Rust, PMP"]


@pytest.mark.parametrize(
    ("own", "drafted", "shown"),
    [
        ("Go, SAP, Zoom", "Tools: SAP S/4HANA, Go", "Tools: SAP, Go"),
        ("Go\nLearning: Haskell", "Tools: Go, Haskell", "Learning: Haskell"),
        ("Go\nFamiliar with Docker, Helm", "Tools: Go, Helm", "Familiar with Docker, Helm"),
        ("Go\nLearning: Haskell, Zig", "Tools: Go, Haskell", "Learning: Haskell"),
        ("Other: Go, SQL (beginner)", "Data: SQL, Go", "Data: SQL (beginner), Go"),
        ("Go, basic SQL", "Tools: SQL (basic), Go", "Tools: SQL (basic), Go"),
    ],
)
async def test_the_candidates_own_wording_stands_in_for_a_skill_that_is_held(own, drafted, shown):
    run = start_job("Ran billing.", rest=f"## Skills\n{own}")
    assert shown in (await run.submit({"skills": [drafted]})).lines


async def test_a_confirmed_rewording_of_skills_takes_the_place_of_the_old_words():
    run = start_job("Ran billing.", rest="## Skills\n- Go, Git\n- Familiar with Docker, Helm")
    await run.submit({"skills": ["Languages: Go, Git", "Tools: Docker, Helm"]})
    assert run.lines[-1] == "Familiar with Docker, Helm"
    run.edit_to("Tools: Docker, Helm").decision = "DECISION_ACCEPTED"
    assert run.lines[-3:] == ["Skills", "Languages: Go, Git", "Tools: Docker, Helm"]

    run = start_job("Ran billing.", wants="ice machines", rest="## Skills\nGit, Jira, Excel")
    await run.answer("ice machines", reply="YES")
    await run.submit({"skills": ["Git, Jira, Excel, ice machines (descaling)"]})
    for text in ("Ice machines", "ice machines (descaling)"):
        run.edit_to(text).decision = "DECISION_ACCEPTED"
        assert run.lines[-2:] == ["Skills", f"Git, Jira, Excel, {text}"]


OWN_SKILLS = {
    "能看懂电气图纸，会用CAD，了解三菱PLC": ["电气图纸", "CAD", "三菱PLC"],
    "熟悉 Docker，了解 Go、Helm": ["Docker", "Go", "Helm"],
    "Learning: Haskell, Zig": ["Haskell", "Zig"],
    "Familiar with Python, Rust": ["Python", "Rust"],
    "SAP, basic SQL": ["SAP S/4HANA", "SQL"],
}


@pytest.mark.parametrize("seed", range(5))
async def test_each_listed_skill_is_the_drafts_or_exactly_the_candidates(seed):
    choose = random.Random(seed)
    own = [list(OWN_SKILLS)[seed], choose.choice(list(OWN_SKILLS))]
    names = sorted({name for line in own for name in OWN_SKILLS[line]})
    items = choose.sample(names, len(names) - 1)
    run = start_job("Ran billing.", rest="## Skills\n- " + "\n- ".join(dict.fromkeys(own)))
    await run.submit({"skills": [f"Tools: {', '.join(items[:2])}", ", ".join(items[2:])]})
    lines = [line.text for entry in run.resume.sections[-1].entries for line in entry.body]
    listed = [item.text for line in lines for item in split_list(line).items]
    assert listed and len(listed) == len(set(listed))
    assert set(listed) <= {*items, *(item.text for line in own for item in split_list(line).items)}
    assert not any("Helm" in line and "了解" not in line for line in lines)


async def test_no_reason_says_that_the_resume_lacks_a_word_that_it_has():
    run, lie = start_teacher(), "Answered questions from 30 families in Excel."
    await run.submit({run.entry_of("Stocked"): [lie, "Stocked shelves in SAP."]})
    assert {at.kind for at in run.edit_to(lie).findings} == {"borrowed_fact"}
    assert run.edit_to("Stocked shelves in SAP.").findings[0].kind == "new_skill"
    run = start_job("Never worked on RTUs.", "未接触过伺服故障", rest="## Skills\nBrazing")
    await run.submit({"skills": ["Equipment: Brazing, RTUs, 伺服"]})
    assert [run.edit_to(at).findings[0].kind for at in ("RTUs", "伺服")] == ["other_sense"] * 2


@pytest.mark.parametrize(
    ("rest", "part", "lie"),
    [
        ("## Skills\n- 熟悉 Docker\n- 了解 Go、Helm", "skills", "容器：熟悉 Docker、Helm"),
        ("## Skills\nTelemetry, cardiac care", "skills", "Telemetry, post-catheterization care"),
        ("## Certifications\n- ACLS (expired 2022; class booked)", "ACLS", "ACLS (class booked)"),
    ],
)
async def test_a_skill_or_a_licence_is_not_raised_to_what_the_posting_wants(rest, part, lie):
    run = start_job("Cared for cardiac patients.", wants="post-catheterization care", rest=rest)
    await run.submit({part if part == "skills" else run.entry_of(part): [lie]})
    assert lie not in run.lines
    assert any(edit.findings for edit in run.tailoring.edits)


async def test_an_open_offer_outlasts_a_new_draft():
    run = await start_teacher().answer("Salesforce", "I logged 60 donors in Salesforce", "YES")
    await run.submit({run.entry_of("prom"): ["Teach science to 140 students."]})
    assert [edit.verdict for edit in awaiting_confirmation(run.tailoring.edits)] == [
        Verdict.VERDICT_OFFERED
    ]


async def test_the_user_is_told_when_a_line_from_their_answer_is_not_reworded_or_moved():
    run = await start_teacher().answer("Salesforce", "I logged 60 donors in Salesforce", "YES")
    [offer] = awaiting_confirmation(run.tailoring.edits)
    offer.decision = Decision.DECISION_ACCEPTED
    for count, text in enumerate(["Recorded 60 donors in Salesforce.", offer.after], 1):
        await run.submit({offer.entry_id: [(text, offer.line_id)]})
        assert [at.code for at in run.warnings] == ["DRAFT_OWN_LINES_KEPT"] * count
        assert offer.after in run.lines


async def test_skills_that_a_regrouping_leaves_out_are_named():
    run = await start_teacher().submit({"skills": ["Software: Excel, Canvas, Zoom"]})
    assert run.tailoring.edits[0].reason.endswith("It leaves out: Lesson planning, basic Spanish.")


@pytest.mark.parametrize(
    ("headline", "shown"),
    [
        ("Teacher | Canvas | Excel", "Teacher | Canvas | Excel"),
        ("Teacher | Salesforce | Excel", "Teacher | Excel"),
        ("Senior Customer Success Manager", "Middle School Teacher"),
    ],
)
async def test_a_headline_claims_only_what_the_resume_shows(headline, shown):
    run = await start_teacher().submit({}, headline=headline)
    assert run.resume.person.headline == shown == run.lines[1]


LIMITED = """## Certifications
- CPR/AED, Red Cross (expired 2025)
- CHIA - studying
- 健康证，有效期至2023年5月
## Skills
Excel, some Tableau
Currently learning: Invisalign scanning
Languages: English, Spanish (conversational)"""


@pytest.mark.parametrize(
    ("line", "part", "text", "marks"),
    [
        ("Trained 11 new hires.", "summary", "Trained 11 new hires. CPR-certified.", ["CPR"]),
        ("Trained 11 new hires.", "summary", "Trained 11 new hires. Conversational Spanish.", []),
        (
            "Trained 11 new hires.",
            "summary",
            "Has an MBA and speaks Spanish. Uses Tableau and Invisalign scanning. Holds CHIA.",
            ["MBA", "Spanish", "Tableau", "Invisalign", "CHIA"],
        ),
        ("Trained 11 new hires.", "headline", "Trainer | Excel | Bilingual", ["Bilingual"]),
        ("负责欧洲12家客户的订单", "headline", "跟单｜欧美客户订单 · 健康证", ["欧美", "健康证"]),
        ("配合市场经理策划3场直播活动", "summary", "策划3场直播活动。", ["策划"]),
    ],
)
async def test_each_false_claim_of_a_summary_or_a_headline_is_marked(line, part, text, marks):
    run = start_job(line, rest=LIMITED)
    await (run.submit({}, headline=text) if part == "headline" else run.submit({part: [text]}))
    findings = run.edit_to(text).findings
    assert (text in run.lines) == (not marks)
    assert all(any(at.span and (at.span in m or m in at.span) for at in findings) for m in marks)
    assert [at.kind for at in findings[-1:]] == ["read_whole"] * bool(marks)


async def test_regrouped_skills_keep_a_languages_level_and_revive_no_licence():
    run = start_job(
        "跟进订单", rest="## 技能\n语言：大学英语四级，口语一般\n健康证，有效期至2023年5月"
    )
    await run.submit({"skills": ["语言：大学英语四级", "证书：健康证"]})
    assert any("四级" in line and "口语一般" in line for line in run.lines)
    assert all("2023" in line for line in run.lines if "健康证" in line)


async def test_a_doubt_names_the_dropped_words_that_caused_it():
    run, lie = (
        start_job("协助经理和供应商谈价，包材成本下降6%"),
        "与供应商开展价格谈判，包材成本下降6%",
    )
    await run.submit({run.entry_of("协助"): [lie]})
    assert [at.span for at in run.edit_to(lie).findings] == ["协助经理"]


async def test_a_later_draft_replaces_an_earlier_one_but_not_what_the_user_typed():
    run = await drafted()
    run.retype(run.id_of("science"), "Teach physics to 140 students.")
    await run.submit({run.entry_of("prom"): ["Teach 140 students.", "Chaperone prom."]})
    assert body(run, "prom") == ["Teach physics to 140 students.", "Chaperone prom."]
    assert run.edit_to(TRAINED).verdict == Verdict.VERDICT_SUPERSEDED
    run.retype(run.id_of("loves"), "Physics teacher.")
    await run.submit({"summary": ["Science teacher."]})
    assert [at.code for at in run.warnings] == ["DRAFT_OWN_LINES_KEPT"] * 2
    assert "Teach 140 students" in run.warnings[0].message
    assert "Science teacher" in run.warnings[1].message


async def test_a_line_may_rest_on_an_answer_and_is_tied_to_it():
    run = await start_teacher().answer("Salesforce", "I logged 60 donors in Salesforce", "YES")
    entry_id, line = run.tailoring.answers[0].question.entry_id, "Logged 60 donors in Salesforce."
    await run.submit({entry_id: [line], "skills": ["Software: Excel, Salesforce, Canvas"]})
    assert line in run.lines
    tied = [edit.after for edit in applied_edits(run.tailoring.edits) if edit.HasField("answer")]
    assert tied == [line, "Salesforce"]


async def test_a_draft_for_an_entry_that_the_resume_lacks_is_refused():
    with pytest.raises(TailorbirdError) as caught:
        await start_teacher().submit({"e99": ["Ran a bank."]})
    assert caught.value.reason is Reason.DRAFT_MISMATCH


@pytest.mark.parametrize("seed", range(8))
async def test_no_draft_loses_a_job_degree_or_licence_and_rejecting_all_gives_the_original(seed):
    run, choose = start_teacher(), random.Random(seed)
    original = run.tailoring.resume
    entries = {}
    for _, entry in all_entries(original):
        groups = (choose.sample(entry.body, choose.randint(0, len(entry.body))) for _ in range(2))
        entries[entry.id] = [
            (" ".join(at.text for at in group), *(at.id for at in group)) for group in groups
        ]
    order = [section.id for section in original.sections]
    await run.submit(entries, section_order=choose.sample(order, len(order)))
    headings = {line.text for _, entry in all_entries(original) for line in entry.heading}
    assert headings <= set(run.lines)
    assert "State Teaching License" in " ".join(run.lines)
    for edit in run.tailoring.edits:
        edit.decision = Decision.DECISION_REJECTED
    assert run.lines == [line.text for line in all_lines(original)]


async def test_a_word_that_makes_a_phrase_of_an_unmet_requirement_is_doubted():
    old, new = "Take radiographs of teeth.", "Take digital radiographs of teeth."
    run = start_job(old, wants="digital radiography")
    await run.submit({run.entry_of("teeth"): [(new, run.id_of("teeth"))]})
    assert run.edit_to(new).verdict == Verdict.VERDICT_DOUBTFUL
    assert old in run.lines
