import pytest

from tailorbird.v1.edit_pb2 import Answer, Decision, Reply, Verdict
from tailorbird.v1.resume_pb2 import Entry
from tailorbird_common.resume.edits import awaiting_confirmation
from tailorbird_rewriter.editing.answers import _job_of
from tests.rewriter.editing.tailoring import start, start_job

SKILLS = "## Skills\nPython, Git, Linux\n"
BULLET = "Built 12 billing tools in Python."


def start_engineer(skill="Rust", rest=""):
    return start_job(BULLET, wants=skill, rest=rest + SKILLS)


def start_chinese(skill):
    resume = (
        "# 周岚\n\n## 工作经历\n### 云帆公司\n运营专员 | 2020.04 - 至今\n- 负责店铺日常运营\n\n"
        "## 专业技能\n文案、摄影、排版\n"
    )
    return start(resume, f"运营专员\n\n任职要求\n1. 熟练使用{skill}。")


async def answered(skill, text="", reply="UNSPECIFIED"):
    run = start_engineer(skill) if text.isascii() else start_chinese(skill)
    await run.answer("", text, reply)
    advice = await run.advise()
    [outcome] = advice.outcomes
    return run, outcome, advice


async def test_a_question_has_one_id_whatever_the_posting():
    one = await start_job("Wrote Python.", wants="k8s").advise()
    other = await start_job("Fixed bugs.", wants="Go, Terraform and Kubernetes").advise()
    assert one.questions[0].id in [question.id for question in other.questions]


def wanting(run, *names, language="en"):
    """The run with one requirement, or alternatives, in exactly these words."""
    job = run.tailoring.job
    job.language = language
    job.requirements.clear()
    for number, name in enumerate(names, 1):
        job.requirements.add(
            id=f"r{number}",
            name=name,
            quote=name,
            kind="REQUIREMENT_KIND_SKILL",
            required=True,
            group="g1" * (len(names) > 1),
        )
    return run


async def test_a_skill_that_the_vocabulary_lacks_is_asked_about():
    [question] = (await wanting(start_engineer(), "kiln firing").advise()).questions
    assert question.topic == "kiln firing"


@pytest.mark.parametrize(
    ("name", "posting_language", "resume_language", "written"),
    [
        ("XLOOKUP", "en", "en", "XLOOKUP"),
        ("XLOOKUP", "en", "zh", "XLOOKUP"),
        ("kubernetes", "en", "en", "Kubernetes"),
        ("剪映", "zh", "zh", "剪映"),
        ("剪映", "zh", "en", "CapCut"),
        ("QA", "zh", "zh", "QA"),
        ("project management", "en", "zh", "项目管理"),
    ],
)
async def test_the_postings_words_are_asked_and_written(
    name, posting_language, resume_language, written
):
    run = start_engineer() if resume_language == "en" else start_chinese("用友")
    [question] = (await wanting(run, name, language=posting_language).advise()).questions
    assert question.topic == written
    await run.answer("", reply="YES")
    assert [edit.after for edit in run.edits("skills_answered")] == [written]


async def test_a_yes_to_one_tool_never_writes_another_of_its_family():
    earlier = await wanting(start_engineer(), "VLOOKUP").answer("", reply="YES")
    run = wanting(start_engineer(), "XLOOKUP")
    run.tailoring.answers.extend(earlier.tailoring.answers)
    assert not any("XLOOKUP" in line for line in (await run.edit()).lines)


@pytest.mark.parametrize(
    ("given", "added"),
    [
        ({"reply": "REPLY_YES", "choice": "BigQuery"}, ["BigQuery"]),
        ({"text": "bigquery"}, ["BigQuery"]),
        ({"text": "I used BigQuery every day"}, ["BigQuery"]),
        ({"reply": "REPLY_YES"}, []),
    ],
)
async def test_alternatives_are_one_question_whose_yes_says_which(given, added):
    run = wanting(start_engineer(), "Snowflake", "BigQuery")
    [question] = (await run.advise()).questions
    assert question.topic == "Snowflake or BigQuery"
    assert question.alternatives == ["Snowflake", "BigQuery"]
    run.tailoring.answers.add(question=question, **given)
    await run.edit()
    assert [edit.after for edit in run.edits("skills_answered")] == added
    advice = await run.advise()
    assert advice.questions == ([] if added else [question])
    assert ("which" in advice.outcomes[0].message) == (not added)


async def test_no_alternative_is_asked_about_twice():
    earlier = await wanting(start_engineer(), "Snowflake", "BigQuery").answer("", reply="NO")
    for names, topics in ((["BigQuery"], []), (["Snowflake", "Redshift"], ["Redshift"])):
        run = wanting(start_engineer(), *names)
        run.tailoring.answers.extend(earlier.tailoring.answers)
        assert [question.topic for question in (await run.advise()).questions] == topics


async def test_a_bare_yes_adds_the_skill_and_nothing_else():
    run, outcome, advice = await answered("Rust", reply="YES")
    [edit] = run.tailoring.edits
    assert run.lines[-1] == "Python, Git, Linux, Rust"
    assert edit.answer == outcome.answer
    assert outcome.message == "Rust was added to your skills."
    assert not [each for each in advice.suggestions if each.supported]
    assert not advice.questions


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        ("Rust", "Yes"),
        ("A/B testing", "Yes we A/B tested the homepage animations"),
        ("Airflow", "No problem, I used Airflow daily"),
        ("用友", "没错，我用过"),
        ("数据透视表", "天天用，每周用数据透视表做周报"),
    ],
)
async def test_words_that_mean_yes_add_the_skill(skill, text):
    run, outcome, advice = await answered(skill, text)
    assert outcome.reply == Reply.REPLY_YES
    assert outcome.answer.question.topic in run.lines[-1]
    assert not advice.questions


@pytest.mark.parametrize(
    ("skill", "text", "reply"),
    [
        ("Rust", "", "NO"),
        ("Rust", "Yes, I wrote a lot of Rust", "NO"),
        ("Rust", "No", "UNSPECIFIED"),
        ("Figma", "Our designers hand off in Figma, I don't design in it", "UNSPECIFIED"),
        ("Kubernetes", "My colleague ran the Kubernetes cluster", "UNSPECIFIED"),
        ("用友", "同事用过用友", "UNSPECIFIED"),
    ],
)
async def test_a_no_adds_nothing_and_closes_the_question(skill, text, reply):
    run, outcome, advice = await answered(skill, text, reply)
    assert not run.tailoring.edits
    assert outcome.reply == Reply.REPLY_NO
    assert not advice.questions


@pytest.mark.parametrize(
    ("text", "reply"),
    [("", "NOT_SURE"), ("I am not sure", "UNSPECIFIED"), ("记不清了", "UNSPECIFIED")],
)
async def test_doubt_adds_nothing_and_leaves_the_question_open(text, reply):
    run, outcome, advice = await answered("Kafka", text, reply)
    assert not run.tailoring.edits
    assert outcome.reply == Reply.REPLY_NOT_SURE
    assert outcome.message
    assert advice.questions == [outcome.answer.question]


async def test_the_users_words_are_a_line_only_once_they_confirm_it():
    chat = "剪映是吧？用过，剪过几十条抖音短视频"
    run, outcome, _ = await answered("剪映", chat)
    [offer] = awaiting_confirmation(run.tailoring.edits)
    assert (offer.after, offer.verdict) == (chat, Verdict.VERDICT_OFFERED)
    assert "抖音" not in "".join(run.lines)
    assert "确认后" in outcome.message
    offer.decision, offer.typed_text = Decision.DECISION_RETYPED, "用剪映剪辑抖音短视频数十条"
    assert offer.typed_text in (await run.edit()).lines
    assert len(run.edits("answer")) == 1
    assert "你确认的" in (await run.advise()).outcomes[0].message


async def test_free_text_is_offered_under_the_employer_that_it_names():
    earlier = "### Acme Logistics\nData Analyst | Jan 2016 - Dec 2018\n- Made reports.\n\n"
    text = "Yes, I used it at Acme to schedule our nightly loads."
    run = await start_engineer("Airflow", earlier).answer("Airflow", text)
    run.edits("answer")[0].decision = Decision.DECISION_ACCEPTED
    assert run.lines[run.lines.index("Made reports.") + 1] == text.replace("Yes, I used", "Used")


async def test_a_yes_that_belongs_to_no_job_still_adds_the_skill():
    run = start_engineer("Kubernetes")
    [question] = (await run.advise()).questions
    question.entry_id = ""
    run.tailoring.answers.add(question=question, reply="REPLY_YES", text="I run a home cluster")
    await run.edit()
    assert {edit.after for edit in run.tailoring.edits} == {"Kubernetes", "Run a home cluster"}
    assert "Run a home cluster" not in run.lines
    assert "offered under Summary" in (await run.advise()).outcomes[0].message


async def test_rejecting_a_confirmed_skill_takes_no_other_away():
    run = start_job("Deployed services with Terraform.", wants="Terraform and Kafka", rest=SKILLS)
    await (await run.finish()).answer("Kafka", reply="YES")
    assert run.lines[-1] == "Python, Git, Linux, Terraform, Kafka"
    run.edits("skills_answered")[0].decision = Decision.DECISION_REJECTED
    assert (await run.edit()).lines[-1] == "Python, Git, Linux, Terraform"
    assert "rejected" in (await run.advise()).outcomes[0].message


async def test_a_tool_is_not_listed_among_spoken_languages():
    run = start_job(BULLET, wants="Kafka", rest="## Languages\nEnglish, French, Spanish\n")
    lines = (await run.answer("Kafka", reply="YES")).lines
    assert lines[-3:] == ["English, French, Spanish", "Skills", "Kafka"]


async def test_a_retracted_edit_is_made_again_by_a_new_yes():
    run, _, _ = await answered("Rust", reply="YES")
    run.tailoring.edits[0].verdict = Verdict.VERDICT_RETRACTED
    assert (await run.edit()).lines[-1].endswith("Rust")


async def test_an_answer_for_another_posting_changes_and_says_nothing():
    earlier, _, _ = await answered("Rust", reply="YES")
    run = start_engineer("Kafka")
    run.tailoring.answers.extend(earlier.tailoring.answers)
    assert not (await run.edit()).tailoring.edits
    assert not (await run.advise()).outcomes


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("About 40 a week.", ["Answered support tickets for Python users (About 40 a week)."]),
        ("lots", []),
    ],
)
async def test_a_figure_is_offered_beside_its_line(text, offers):
    line = "Answered support tickets for Python users."
    run = await start_job(line).answer("how many", text)
    advice = await run.advise()
    assert line in run.lines
    assert [edit.after for edit in awaiting_confirmation(run.tailoring.edits)] == offers
    assert any("how many" in each.text for each in advice.questions) == (not offers)
    assert advice.outcomes[0].message


@pytest.mark.parametrize(
    ("text", "is_added"),
    [("I had it but it lapsed in 2022", False), ("Sitting for it in June", False), ("Yes", True)],
)
async def test_only_a_plain_yes_adds_a_licence(text, is_added):
    run, _, _ = await answered("PALS", text)
    assert ("PALS" in run.lines[-1]) == is_added
    assert not awaiting_confirmation(run.tailoring.edits)


async def test_an_offered_line_leaves_out_the_opening_yes():
    run, _, _ = await answered("Rust", "Yeah, wrote the log parser in Rust")
    [offer] = awaiting_confirmation(run.tailoring.edits)
    assert offer.after == "Wrote the log parser in Rust"


@pytest.mark.parametrize(
    ("confirmed", "later"),
    [
        ("NetSuite", "Oracle NetSuite"),
        ("inventory accounting", "accounting for inventory"),
        ("Tableau", "Tableau Server administration"),
        ("NetSuite", "ERP"),
    ],
)
async def test_a_confirmed_skill_is_on_a_later_resume_however_it_is_asked_for(confirmed, later):
    earlier = await wanting(start_engineer(), confirmed).answer("", reply="YES")
    run = wanting(start_engineer(), later)
    run.tailoring.answers.extend(earlier.tailoring.answers)
    assert (await run.edit()).lines[-1].lower() == f"python, git, linux, {confirmed.lower()}"
    assert not (await run.advise()).questions


@pytest.mark.parametrize(("link", "topics"), [("in", []), ("and", ["dashboards"])])
async def test_work_that_is_asked_for_only_in_a_denied_tool_is_not_asked_about(link, topics):
    earlier = await start_engineer("Power BI").answer("", reply="NO")
    run = start_engineer(f"Linux.\n- Dashboards {link} Microsoft PowerBI")
    run.tailoring.answers.extend(earlier.tailoring.answers)
    assert [question.topic for question in (await run.advise()).questions] == topics


async def test_a_new_skill_has_its_lists_case_and_goes_before_the_languages():
    rest = "## Skills\nExcel, payroll, accounts payable, Spanish (conversational)\n"
    for name in ("inventory accounting", "Kronex scheduling"):
        run = wanting(start_job(BULLET, rest=rest), name.capitalize())
        await run.answer("", reply="YES")
        assert (
            run.lines[-1] == f"Excel, payroll, accounts payable, {name}, Spanish (conversational)"
        )


async def test_an_employer_that_ends_with_a_full_stop_gets_no_second():
    run = start_engineer()
    run.tailoring.resume.sections[0].entries[0].organization = "Fernway Co."
    await run.answer("Rust", "Wrote the log parser in Rust", "YES")
    run.edits("answer")[0].decision = Decision.DECISION_ACCEPTED
    assert (await run.advise()).outcomes[0].message.endswith("under Fernway Co.")


@pytest.mark.parametrize(
    ("text", "job"),
    [
        ("Not at Northgate, but at Roundhay I wrote scripts", "school"),
        ("Not at Northgate, only at home", ""),
        ("At Northgate, and not at Roundhay", "office"),
    ],
)
def test_an_answer_is_not_filed_under_a_job_that_it_denies(text, job):
    jobs = [
        Entry(id="office", organization="Northgate"),
        Entry(id="school", organization="Roundhay"),
    ]
    answer = Answer(question={"entry_id": "office"}, text=text, reply="REPLY_YES")
    assert _job_of(answer, jobs) == job
