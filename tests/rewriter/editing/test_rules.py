import pytest

from tailorbird.v1.edit_pb2 import Decision, EditKind
from tailorbird_common.language.words import fold, split_words
from tailorbird_common.resume.edits import applied_edits
from tailorbird_common.resume.walk import all_entries
from tailorbird_rewriter.editing.phrases import read_table
from tailorbird_rewriter.editing.rules.filler import without_filler
from tailorbird_rewriter.editing.rules.skills import styled_like
from tests.rewriter.editing.tailoring import start, start_job, start_pair

SKILLS = "## Skills\nGit, Jira, Linux\n"
TRADES = ["nurse", "accountant", "backend_zh", "chef", "sales", "accountant_zh"]


@pytest.mark.parametrize("trade", TRADES)
async def test_code_writes_no_word_that_is_not_the_resumes_or_the_postings(trade):
    run = start_pair(trade)
    first = await run.advise()
    before, known = run.tailoring.match.score, fold(" ".join(run.lines) + run.tailoring.job.text)
    await run.finish()
    edits = applied_edits(run.tailoring.edits)
    is_asked = any(gap.perhaps for gap in run.tailoring.match.gaps)
    assert edits or is_asked or any(not each.supported for each in first.suggestions)
    assert not [at for e in edits for at in split_words(e.after) if fold(at.text) not in known]
    assert all(edit.kind != EditKind.EDIT_KIND_INSERT for edit in edits)
    assert run.tailoring.match.score >= before
    assert all(edit.reason and edit.rule and edit.maker for edit in edits)
    assert all(each.where and each.why and each.how for each in first.suggestions)
    points = [each.points_at_stake for each in first.suggestions]
    assert points == sorted(points, reverse=True)


@pytest.mark.parametrize("trade", TRADES)
async def test_what_is_met_is_not_suggested_again(trade):
    run = await start_pair(trade).edit()
    assert not [each for each in (await run.advise()).suggestions if each.supported]


@pytest.mark.parametrize("trade", TRADES)
async def test_rejecting_every_edit_gives_the_original_and_none_comes_back(trade):
    run = await start_pair(trade).finish()
    for edit in run.tailoring.edits:
        edit.decision = Decision.DECISION_REJECTED
    assert run.resume == run.tailoring.resume
    assert (await run.edit()).resume == run.tailoring.resume


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Successfully passed the audit.", "Passed the audit."),
        ("Successfully and safely moved the lab.", None),
        ("Rebuilt the rota in order to cut overtime.", "Rebuilt the rota to cut overtime."),
        ("Kept the files in order to audit standards.", None),
        ("Got consent from parents in order to film.", None),
        ("Counted stock on a weekly basis.", "Counted stock weekly."),
        ("Was responsible for building reports in Excel.", None),
        ("通过使用金蝶成功地将月结缩短至5天", "使用金蝶将月结缩短至5天"),
        ("对老客户进行定期回访", None),
    ],
)
def test_filler_is_only_deleted(before, after):
    assert without_filler(before) == (after or before)


async def test_no_line_is_retold_and_no_summary_is_pasted_together():
    run = start_job(
        "Responsible for: negotiating rents for new or renewing tenants, collecting rent, cash "
        "flow management, and resolving complaints",
        "Communicate with CPAs when tax issues arise",
        "Analyze & reconcile accounts",
        "Cut costs by 20% in 3 offices.",
        wants="cash flow management and reconciliation",
        rest="## Summary\nAccountant.\n",
    )
    before = run.lines
    assert set(before) <= set((await run.finish()).lines)
    assert not [e for e in run.tailoring.edits if e.kind == EditKind.EDIT_KIND_INSERT]


@pytest.mark.parametrize(
    ("wants", "before", "after"),
    [
        ("Kubernetes", "Moved 9 services to k8s.", "Moved 9 services to Kubernetes."),
        ("k8s", "Moved 9 services to Kubernetes.", None),
        ("Kubernetes", "Ran Kubernetes and wrote k8s operators.", None),
        ("Power BI", "Built reports in PowerBI.", "Built reports in Power BI."),
        ("Microsoft Excel", "Built an MS Excel model.", None),
        ("XLOOKUP", "Matched orders with VLOOKUP.", None),
        ("ICD-10", "Coded claims in ICD-9.", None),
        ("SEO", "Led search engine optimization.", "Led search engine optimization (SEO)."),
        ("accounts payable", "Taught AP to 30 seniors in high school.", None),
        ("Python", "Cleaned claims with pandas.", None),
        ("customer service", "Managed four client service officers.", None),
    ],
)
async def test_the_postings_name_is_used_only_for_the_same_thing(wants, before, after):
    assert (after or before) in (await start_job(before, wants=wants).finish()).lines


async def test_a_reason_covers_all_of_its_edit():
    run = await start_job("Successfully moved billing to k8s.", wants="Kubernetes").finish()
    [edit] = run.tailoring.edits
    assert edit.after == "Moved billing to Kubernetes."
    assert "fewer words" in edit.reason
    assert "k8s" in edit.reason


@pytest.mark.parametrize(
    ("line", "skill"),
    [
        ("Transfer unstable patients to the ICU", "ICU"),
        ("Escalated outages to the team that runs Kubernetes", "Kubernetes"),
        ("Scheduled loads with cron instead of Airflow", "Airflow"),
        ("Did not use Terraform", "Terraform"),
        ("I have yet to use QuickBooks", "QuickBooks"),
        ("Ball python keeper", "Python"),
        ("Kept the office tidy and ordered office supplies", "Microsoft Office"),
    ],
)
async def test_a_skill_that_is_only_mentioned_is_not_added(line, skill):
    run = await start_job(line, wants=skill, rest=SKILLS).finish()
    assert run.lines[-1] == "Git, Jira, Linux"


async def test_each_added_skill_is_one_edit_that_quotes_its_proof():
    lines = ["Wrote a log parser in Rust.", "Deployed services with Terraform."]
    run = await start_job(*lines, wants="Rust, Terraform and Linux", rest=SKILLS).finish()
    rust, terraform = run.edits("skills_added")
    assert run.lines[-1] == "Linux, Git, Jira, Rust, Terraform"
    assert lines[0][:-1] in rust.reason
    assert "Terraform" not in rust.reason
    rust.decision = run.edits("skills_first")[0].decision = Decision.DECISION_REJECTED
    assert (await run.finish()).lines[-1] == "Git, Jira, Linux, Terraform"
    run.retype(terraform.line_id, "Vim; Git")
    assert run.lines[-1] == "Vim; Git; Terraform"


async def test_a_tool_is_not_added_under_its_neighbours_name():
    run = await start_job("Coded 80 claims a day in ICD-9.", wants="ICD-10", rest=SKILLS).finish()
    assert "ICD-10" not in " ".join(run.lines)


async def test_a_proof_moves_up_but_never_past_a_first_line_with_a_figure():
    proof = "Wrote Python and Rust services."
    run = await start_job("Organised a party.", proof).finish()
    assert run.lines[-2:] == [proof, "Organised a party."]
    assert proof[:-1] in run.edits("relevant_first")[0].reason
    assert (await start_job("Won 31 new clients.", proof).finish()).lines[-1] == proof


@pytest.mark.parametrize(
    "bullets",
    [
        ["Organised a party.", "Sent the figures to the", "Python and Rust teams that I led."],
        ["Ran the help desk:", "Answered calls.", "Wrote Python and Rust services."],
    ],
)
async def test_a_wrapped_sentence_and_a_lead_in_stay_where_they_are(bullets):
    assert (await start_job(*bullets).finish()).lines[-3:] == bullets


async def test_a_proved_skill_joins_the_list_of_its_kind():
    skills = "## Skills\nLanguages: Go, Java, C\nData: MySQL, Oracle, SQLite\n"
    run = await start_job("Tuned PostgreSQL queries.", wants="PostgreSQL", rest=skills).finish()
    assert run.lines[-2:] == ["Languages: Go, Java, C", "Data: MySQL, Oracle, SQLite, PostgreSQL"]


@pytest.mark.parametrize("skills", ["Java > Go > Python", "Java, Go, some knowledge of Python"])
async def test_a_graded_list_keeps_its_order(skills):
    assert skills in (await start_job("Fixed bugs.", rest=f"## Skills\n{skills}\n").finish()).lines


async def test_a_line_stays_with_the_one_that_leans_on_it():
    bullets = ["Organised a party.", "This took a month.", "Wrote Python and Rust services."]
    run = await start_job(*bullets).finish()
    assert [line for line in run.lines if line in bullets] == bullets


async def test_a_numbered_chinese_list_keeps_its_numbers_and_its_closing_stop():
    run = await start_pair("backend_zh").finish()
    body = next(entry.body for _, entry in all_entries(run.resume) if len(entry.body) == 4)
    assert [line.marker[0] + line.text[-1] for line in body] == ["1；", "2；", "3；", "4。"]


async def test_a_list_with_one_capital_keeps_it_first():
    rest = "## Skills\nBudgeting, forecasting, payroll\n"
    run = await start_job("Fixed bugs.", wants="payroll", rest=rest).finish()
    assert "Payroll, budgeting, forecasting" in run.lines


def long_resume(jobs, bullets):
    chore = "- Sorted the post and watered the plants on every floor of the building, round {}.\n"
    entries = (
        f"### Firm {chr(65 + job)} Ltd\nEngineer | {2020 - job} - {2021 - job}\n"
        + "".join(map(chore.format, range(bullets)))
        for job in range(jobs)
    )
    return f"# Ana Tester\n\n## Experience\n{''.join(entries)}- Tried a script in Rust.\n"


async def test_a_page_limit_leaves_out_bullets_but_no_job_and_no_proof():
    posting = "Engineer\n\nRequirements\n- Experience with Rust."
    run = await start(long_resume(3, 25), posting, max_pages=1).finish()
    left_out = [e for e in run.tailoring.edits if e.kind == EditKind.EDIT_KIND_LEAVE_OUT]
    assert 0 < len(left_out) < 60
    assert "Tried a script in Rust." in run.lines
    assert all(entry.body for _, entry in all_entries(run.resume))
    assert not run.warnings


async def test_a_page_limit_out_of_reach_is_reported():
    posting = "Engineer\n\nRequirements\n- Experience with Rust."
    run = await start(long_resume(24, 2), posting, max_pages=1).finish()
    assert [notice.code for notice in run.warnings] == ["TOO_MANY_PAGES"]


def test_both_languages_have_the_same_phrases():
    en, zh = ({k: set(v) for k, v in read_table(f"phrases.{x}").items()} for x in ("en", "zh"))
    assert en == zh


async def test_an_acronym_does_not_make_a_list_title_case():
    rest = "## Skills\nWord, US GAAP, Excel\n"
    run = await start_job("Ran accounts payable.", wants="accounts payable", rest=rest).edit()
    assert "Word, US GAAP, Excel, Accounts payable" in run.lines


@pytest.mark.parametrize(
    ("skills", "joins"),
    [
        ("Excel, Word, R (basic), Python", True),
        ("Sourcing, Outlook", True),
        ("Excel, Word, basic R", False),
        ("Quick to learn, and keen to help", False),
    ],
)
async def test_a_skill_joins_a_short_list_and_one_with_a_grade_in_brackets(skills, joins):
    run = start_job("Wrote a log parser in Rust.", wants="Rust", rest=f"## Skills\n{skills}\n")
    assert (await run.edit()).lines[-1] == (f"{skills}, Rust" if joins else "Rust")


@pytest.mark.parametrize(
    ("items", "styled"),
    [
        ("Telemetry, patient education, Cerner, teamwork", "wound care"),
        ("Charting, IV therapy, Spanish, Cerner, triage", "wound care"),
        ("Telemetry, Patient education, Cerner", "Wound care"),
        ("Telemetry, Patient Education, Cerner", "Wound Care"),
    ],
)
def test_names_do_not_hide_the_case_of_a_list(items, styled):
    assert styled_like("wound care", items.split(", ")) == styled


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["BLS, ACLS"], ["BLS, ACLS, PALS"]),
        (["BLS, studying for CCRN"], ["BLS, studying for CCRN", "PALS"]),
        (["In progress: CCRN, ACLS"], ["In progress: CCRN, ACLS", "PALS"]),
        (["BLS, 2023", "ACLS, 2022"], ["BLS, 2023", "ACLS, 2022", "PALS"]),
    ],
)
async def test_a_confirmed_licence_goes_among_the_certificates(before, after):
    rest = "## Certifications\n" + "".join(f"- {line}\n" for line in before) + SKILLS
    run = await start_job("Fixed bugs.", wants="PALS", rest=rest).answer("PALS", reply="YES")
    assert run.lines[-len(after) - 2 :] == [*after, "Skills", "Git, Jira, Linux"]
    [outcome] = (await run.advise()).outcomes
    assert outcome.message == "PALS was added to your certificates."


@pytest.mark.parametrize("title", ["Certifications", "Skills"])
async def test_a_licence_and_the_words_about_it_share_one_line(title):
    run = start_job("Fixed bugs.", wants="PALS", rest=f"## {title}\nBLS, ACLS\n")
    await run.answer("PALS", "Renewed in May 2025", "YES")
    assert run.lines[-2:] == ["BLS, ACLS", "PALS"]
    run.edit_to("PALS (Renewed in May 2025)").decision = "DECISION_ACCEPTED"
    assert (await run.edit()).lines[-2:] == ["BLS, ACLS", "PALS (Renewed in May 2025)"]


async def test_an_item_from_the_profile_goes_to_the_list_where_a_draft_has_it():
    run = start_job("Fixed bugs in Go.", wants="Rust", rest="## Skills\nTools: Git, Jira, Excel\n")
    await run.answer("Rust", reply="YES")
    item = run.edit_to("Rust")
    item.fact_id, item.decision = "f1", "DECISION_ACCEPTED"
    lists = ["Languages: Rust, Go", "Tools: Git, Jira, Excel"]
    assert (await run.submit({"skills": lists})).lines[-3:] == ["Skills", *lists]


@pytest.mark.parametrize(
    "skills",
    [
        "Excel、Photoshop；养猫，爱跑步",
        "Git, Jira; cats, hiking",
        "Git, Jira, Redis; currently learning Kotlin",
        "Figma、Sketch、正在自学Blender",
    ],
)
async def test_a_skill_is_not_added_after_hobbies_or_plans(skills):
    run = start_job("Wrote a log parser in Rust.", wants="Rust", rest=f"## Skills\n{skills}\n")
    assert (await run.edit()).lines[-2:] == [skills, "Rust"]


LONG_LIST = (
    "Charting, digital x-rays, infection control, impressions, patient education, Spanish (fluent)"
)
REMARK = "References available upon request"
CERTIFICATES = "企业人力资源管理师（三级）、大学英语四级、C1驾照"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([LONG_LIST, REMARK], [LONG_LIST.replace("Spanish", "Rust, Spanish"), REMARK]),
        (["Excel, Word, basic R", REMARK], ["Excel, Word, basic R", "Rust", REMARK]),
        ([REMARK], ["Rust", REMARK]),
        (
            ["Git, Jira, Go", "Hiring, sales, audit"],
            ["Git, Jira, Go, Rust", "Hiring, sales, audit"],
        ),
        (["Excel、PPT、钉钉", CERTIFICATES], ["Excel、PPT、钉钉、Rust", CERTIFICATES]),
        (
            [CERTIFICATES, "熟练使用Excel、PPT、钉钉"],
            [CERTIFICATES, "熟练使用Excel、PPT、钉钉", "其他技能：Rust"],
        ),
    ],
)
async def test_a_skill_joins_the_most_like_list_or_follows_the_last(before, after):
    rest = "## Skills\n" + "\n\n".join(before)
    run = await start_job("Wrote a log parser in Rust.", wants="Rust", rest=rest).edit()
    assert run.lines[-len(after) :] == after
