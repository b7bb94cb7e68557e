"""Jobs, summaries and answers carry to a later application, whatever its file or its wording."""

import pytest

from tailorbird import Reason
from tailorbird.v1 import candidates_pb2 as api
from tailorbird.v1.edit_pb2 import REPLY_NO, REPLY_YES, VERDICT_DOUBTFUL, Answer
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.letters_pb2 import WriteLetterRequest
from tailorbird.v1.match_pb2 import Gap, Match
from tailorbird.v1.orchestrator_pb2 import EditResumeRequest, StoredAnswer
from tailorbird.v1.resume_pb2 import CORRECTION_ACTION_ADD, SECTION_KIND_WORK, Resume
from tailorbird.v1.rewriter_pb2 import Tailoring
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_common.entailment.topics import is_named_in
from tailorbird_common.requirements import are_same_words, have_same_subject, name_key
from tailorbird_common.resume.edits import awaiting_confirmation
from tailorbird_orchestrator.profiles import similar_answers, targeting
from tailorbird_orchestrator.runs import perhaps
from tailorbird_rewriter.editing.answers import read_answers
from tests.account.belongings import refused
from tests.orchestrator.test_profiles import (
    DEPLOYED,
    PASTRY,
    PLATFORM,
    TEXT,
    TYPED,
    add,
    answer,
    ask,
    codes,
    line_id,
    lines_under,
    profile,
    retype,
)
from tests.orchestrator.test_review import rerun, text_of, topics
from tests.support.mesh import JOB

CROWN = {"organization": "Crown Logistics", "role": "Planner", "start": "2025-09", "end": "present"}
NEWER = TEXT.replace("25 people", "31 people")


def edit(client, run, *corrections, undo=False):
    request = EditResumeRequest(run_id=run.id, corrections=corrections, undo=undo)
    return client.call(client.rpc.EditResume, request)


def work(run):
    return next(at for at in run.result.resume.sections if at.kind == SECTION_KIND_WORK)


def adding(field, target_id="", **more):
    return {"action": CORRECTION_ACTION_ADD, "field": field, "target_id": target_id, **more}


def held(run):
    return [at for at in awaiting_confirmation(run.result.edits) if at.fact_id]


def employers(client, run):
    return [one.names[0].organization for one in profile(client, run).positions]


def test_an_added_job_and_section_reach_a_newer_file_once(client):
    first = client.start(TEXT, PLATFORM).result()
    known = employers(client, first)
    edit(client, first, adding("entry", work(first).id, fields={"organization": "Junk"}))
    edit(client, first, undo=True)
    assert employers(client, first) == known

    new = adding("entry", work(first).id, fields=CROWN), adding("section", value="Awards")
    first = edit(client, first, *new)
    job, awards = work(first).entries[-1], first.result.resume.sections[-1]
    lines = adding("line", job.id, value=PASTRY), adding("line", awards.id, value="Gold Whisk")
    edit(client, first, *lines)

    second = client.start(NEWER, JOB).result()
    carried = work(second).entries[0]
    assert (carried.role, carried.period.start, carried.period.ongoing) == ("Planner", "2025-09", 1)
    assert lines_under(second, "Crown Logistics") == [PASTRY]
    assert second.result.resume.sections[-1].title.text == "Awards"
    assert text_of(client, second).count("Gold Whisk") == 1

    has_it = text_of(client, second).replace("Crown Logistics", "Crown Logistics Group")
    third = client.start(has_it.replace("Planner", "Scheduler"), JOB).result()
    assert third.candidate_id == first.candidate_id
    assert [text_of(client, third).count(at) for at in ("Crown", PASTRY, "Whisk")] == [1, 1, 1]

    [added] = [at for at in profile(client, first).facts if "Crown" in at.text]
    whose = {"candidate_id": first.candidate_id, "fact_id": added.position_id}
    ask(client, "DeleteFact", **whose)
    assert "Crown" not in text_of(client, client.start(NEWER, JOB).result())
    with refused(Reason.NOT_FOUND):
        ask(client, "DeleteFact", **whose)


def test_a_job_that_is_added_or_corrected_brings_in_its_lines(client):
    first = client.start(TEXT, PLATFORM).result()
    answered = answer(
        client, first, "Kubernetes", REPLY_YES, "I did deploys w/ Kubernetes, 40 stores"
    )
    [offer] = [at for at in answered.result.edits if "40 stores" in at.after]
    retype(client, first, DEPLOYED, edit_id=offer.id)
    add(client, first, PASTRY, "Lakeshore Grocers", always=True)
    job = work(first).entries[0]
    fields = {"organization": job.organization, "role": job.role, "start": job.period.start}

    second = client.start(TEXT.replace("Lakeshore", "Hilltop"), PLATFORM).result()
    [notice] = [at for at in second.result.notices if at.code == "PROFILE_LINES_UNUSED"]
    assert "Lakeshore Grocers" in notice.message
    renaming = {"target_id": job.id, "field": "organization", "value": job.organization}
    for change in (adding("entry", work(second).id, fields=fields), renaming):
        edited = edit(client, second, change)
        assert lines_under(edited, job.organization)[-2:] == [DEPLOYED, PASTRY]
        assert not any("w/" in at.after for at in edited.result.edits)
        assert "PROFILE_LINES_UNUSED" not in codes(edited)
        undone = edit(client, second, undo=True)
        assert PASTRY not in text_of(client, undone) and "PROFILE_LINES_UNUSED" in codes(undone)


def test_a_pasted_reply_repeats_nothing_and_what_was_typed_or_confirmed_carries(client):
    plain = TEXT.replace("Priya Raman\n", "Priya Raman\nAnalyst\n", 1)
    first = client.start(plain, PLATFORM).result()
    handle = client.run(first.id)
    answered = answer(client, first, "Kubernetes", REPLY_YES, f"I d{DEPLOYED[1:]}")
    [offer] = [at for at in answered.result.edits if at.after == DEPLOYED]
    retype(client, first, DEPLOYED.replace("Deployed", "Shipped"), edit_id=offer.id)
    line = next(at for at in work(first).entries[0].body if "offsite" in at.text)
    bold = line.text.rstrip(".") + ", which transformed morale and retention."
    cited = f"{DEPLOYED} [f{offer.answer.question.id[:4]}]"
    reply = plain.replace(line.text, f"{bold} [{line.id}]\n- {cited}")
    pasted = handle.submit_draft(reply.replace("\nAnalyst\n", "\nData Analyst\n", 1))
    assert [at[:7] for at in lines_under(pasted, "Lakeshore Grocers") if "40 st" in at] == [
        "Shipped"
    ]

    [doubted] = [at for at in pasted.result.edits if at.after == bold]
    assert doubted.verdict == VERDICT_DOUBTFUL
    handle.decide(doubted.id, accept=True)
    headline = next(at for at in pasted.result.edits if at.entry_id == "headline")
    retype(client, first, "Pricing Analyst", edit_id=headline.id)
    summary = first.result.resume.sections[0].entries[0].body[0]
    retype(client, first, "Analyst of nine years.", line_id=line_id(first, summary.text))

    second = client.start(f"{plain}, R", JOB).result()
    text = text_of(client, second)
    assert bold in text and summary.text in text
    assert {at.after for at in held(second)} == {"Pricing Analyst", "Analyst of nine years."}
    assert not any(at.after in text for at in held(second))
    same = text_of(client, client.start(f"{plain}, R", PLATFORM).result())
    assert all(at in same for at in (bold, "Pricing Analyst", "Analyst of nine years."))
    again = client.run(second.id).submit_draft(reply)
    assert text_of(client, again).count(bold) == 1
    assert not any(at.verdict == VERDICT_DOUBTFUL for at in again.result.edits if at.after == bold)
    assert any(at.kind == api.FACT_KIND_REWORDING for at in profile(client, first).facts)


def test_an_answer_is_not_asked_for_again_in_other_words_and_writes_no_fragment(client):
    posting = "Supervisor\nRequirements\n- Experience with HACCP or food safety.\n- Strong SQL."
    first = client.start(TEXT, f"{posting}\n- Experience with ice machines").result()
    answer(client, first, "HACCP or food safety", REPLY_NO)
    answer(client, first, "ice machines", REPLY_YES)
    later = "Supervisor\nRequirements\n- HACCP\n- Food safety knowledge\n- Terraform"
    second = client.start(TEXT, f"{later}\n- Experience with ice makers").result()
    assert set(topics(second)) - {""} == {"Terraform"}

    [similar] = [at for at in second.result.advice.outcomes if at.similar_to]
    assert similar.similar_to == "ice machines"
    for reply, is_met in ((None, False), (REPLY_YES, True), (REPLY_NO, False)):
        run = client.run(second.id).answer(similar.answer.question.id, reply) if reply else second
        assert any("ice makers" in at.name for at in run.result.after.matched) == is_met
        assert "ice makers" not in text_of(client, run).lower()

    third = client.start(
        NEWER, "Supervisor\nRequirements\n- Experience with floor scrubbers"
    ).result()
    answer(client, third, next(filter(None, topics(third))), REPLY_NO)
    fourth = client.start(
        NEWER, "Supervisor\nRequirements\n- Experience with floor scrubbing machines"
    ).result()
    [asked] = [at for at in fourth.result.advice.questions if at.topic]
    assert "floor scrubbers" in asked.earlier_no and asked.earlier_no in asked.text


COOK = """Marisol Okafor
mokafor@example.com

OBJECTIVE
Hard working cook looking for a position.

WORK HISTORY
Lead Line Cook, The Copper Kettle, March 2021 - Present
- Cut food waste about 12% by changing prep lists
- Trained 6 new cooks on station set up

CERTIFICATIONS
ServSafe Food Handler (2024)

SKILLS
Saute, grill, butchery, knife skills
"""


def test_a_confirmed_certificate_item_and_summary_reach_a_posting_in_other_words(client):
    def start(*wanted):
        return client.start(COOK, "\n- ".join(["Sous Chef\nRequirements", *wanted])).result()

    licence, passed = "ServSafe Manager certification", "Passed the exam in October 2024"
    first = start(licence, "Knowledge of HACCP", "Experience with ice machines")
    handle = client.run(first.id)
    answer(client, first, licence, REPLY_YES, passed)
    answer(client, first, "HACCP", REPLY_NO)
    edits = answer(client, first, "ice machines", REPLY_YES).result.edits
    offers = {at.after.lower(): at.id for at in awaiting_confirmation(edits)}
    handle.decide(offers[f"{licence} ({passed})".lower()], accept=True)
    retype(client, first, "Hoshizaki ice machines", edit_id=offers["ice machines"])
    summary = "Lead line cook. Cut food waste about 12% by changing prep lists."
    old = "Hard working cook looking for a position."
    edits = handle.submit_draft(COOK.replace(old, summary)).result.edits
    typed = summary.replace("Lead", "Steady lead")
    retype(client, first, typed, edit_id=next(at.id for at in edits if at.after == summary))

    spelt_out = "Hazard Analysis and Critical Control Points (HACCP) procedures"
    for wanted in (
        ("Current ServSafe Food Protection Manager certificate", "Familiar with HACCP plans"),
        ("Must be ServSafe Manager certified", spelt_out),
    ):
        run = start(*wanted, "Experience with ice machines")
        text = text_of(client, run)
        assert [text.count(at) for at in (licence, passed, "Hoshizaki ice machines")] == [1, 1, 1]
        assert not any(topics(run))
        assert all(at.similar_to for at in run.result.after.gaps if at.perhaps)
    [offer] = held(run)
    text = text_of(client, client.run(run.id).decide(offer.id, accept=True))
    assert typed in text and old not in text

    reply = "Hello, I am applying for the Sous Chef role. I am ServSafe Manager certified."
    asked = WriteLetterRequest(run_id=run.id, kind="LETTER_KIND_GREETING", reply=reply)
    assert "Manager certified" in client.call(client.letter_rpc.WriteLetter, asked).text


@pytest.mark.parametrize(
    ("answered", "asked", "is_named"),
    [
        ("HACCP", "HACCP plans", True),
        ("WMS系统", "WMS仓储管理", True),
        ("5S管理", "仓库现场5S", True),
        ("Excel macros", "Excel pivot tables", False),
        ("sales", "sales tax", False),
    ],
)
def test_a_topic_that_has_an_answered_name_in_it_is_probably_the_same(answered, asked, is_named):
    assert is_named_in(answered, asked) == is_named


@pytest.mark.parametrize(
    ("denied", "asked", "kind", "is_covered"),
    [
        ("CPA", "会计专业", "MAJOR", False),
        ("CPA", "会计核算经验", "SKILL", False),
        ("用友U8", "用友ERP系统", "SKILL", True),
        ("用友U8", "用友NC", "SKILL", False),
        ("工业机器人维修", "工业机器人维护", "SKILL", True),
        ("chiller repair", "Chiller maintenance", "SKILL", True),
        ("chiller repair", "boiler maintenance", "SKILL", False),
        ("chiller repair", "chiller sales", "SKILL", False),
        ("幼小衔接课程", "幼小衔接", "SKILL", True),
        ("英语教学", "英语", "LANGUAGE", False),
    ],
)
def test_a_no_covers_only_what_it_names(denied, asked, kind, is_covered):
    job = Job(requirements=[{"id": "r1", "name": asked, "kind": f"REQUIREMENT_KIND_{kind}"}])
    match = Match(gaps=[Gap(requirement_id="r1")])
    said = StoredAnswer(answer={"question": {"topic": denied}, "reply": REPLY_NO})
    similar_answers.mark_similar(match, job, [said], Resume())
    assert match.gaps[0].similar_denied == is_covered
    assert not (is_covered and match.gaps[0].earlier_no)


@pytest.mark.parametrize(
    ("one", "other", "is_same", "has_same_subject"),
    [
        ("蒙氏教学法", "蒙特梭利教育", True, True),
        ("DOT medical card", "DOT medical certificate", True, True),
        ("P endorsement", "passenger endorsement", True, True),
        ("幼小衔接课程", "幼小衔接工作", False, True),
        ("奥尔夫教学", "奥尔夫", False, True),
        ("DOT medical card", "DOT medical", False, False),
        ("社会工作", "社会教育", False, False),
    ],
)
def test_names_that_differ_by_a_general_word(one, other, is_same, has_same_subject):
    assert are_same_words(one, other) == is_same
    assert have_same_subject(one, other) == has_same_subject


TEACHER = """周晓雯
zhou@example.com

工作经历
2018.08-2021.07 杭州小树幼儿园 配班老师
- 配合主班老师开展小班教学，照顾28名幼儿午睡、进餐
"""


def test_a_refused_line_does_not_meet_nearly_the_same_requirement(client):
    def start(name):
        run = client.start(
            TEACHER, f"幼儿教师\n任职要求：\n1、熟悉{name}；\n2、会弹钢琴。"
        ).result()
        return run, next(at.id for at in run.result.job.requirements if at.name == name)

    def gap_in(match, id):
        return next(at for at in match.gaps if at.requirement_id == id)

    first, id = start("幼小衔接课程")
    client.run(first.id).settle(id, shown=False)
    same, id = start("幼小衔接工作")
    assert gap_in(same.result.before, id).denied and gap_in(same.result.after, id).denied
    assert "幼小衔接工作" not in topics(same)
    alike, id = start("幼小衔接指导")
    for gap in (gap_in(alike.result.before, id), gap_in(alike.result.after, id)):
        assert gap.perhaps and gap.earlier_no == "幼小衔接课程"
    confirmed = client.run(alike.id).settle(id, shown=True)
    assert id in {at.requirement_id for at in confirmed.result.after.matched}


@pytest.mark.parametrize(
    ("duty", "is_shown"),
    [("Oversee inventory and place orders", True), ("Negotiate with vendors", False)],
)
def test_a_confirmed_line_is_not_asked_about_for_the_same_duty_in_other_words(duty, is_shown):
    line = "Help the chef with weekly inventory and produce orders from Sysco"
    job = Job(requirements=[{"id": "r1", "name": duty, "kind": "REQUIREMENT_KIND_DUTY"}])
    match = Match(gaps=[Gap(requirement_id="r1", perhaps=True, nearest_line=line)])
    asked = {"requirement_keys": ["key"], "alternatives": ["Manage inventory and ordering"]}
    said = StoredAnswer(answer={"question": asked, "reply": REPLY_YES}, line=line)
    assert bool(perhaps.shown_by_earlier_yes(match, RunResult(job=job), [said])) == is_shown


@pytest.mark.parametrize("is_licence", [True, False])
def test_only_a_yes_to_a_licence_makes_its_confirmed_line_a_proof(is_licence):
    name = "中级会计职称"
    job = Job(requirements=[{"id": "r1", "name": name, "kind": "REQUIREMENT_KIND_LICENCE"}])
    line = {"kind": "EDIT_KIND_INSERT", "line_id": "l9", "after": f"{name}（2023年9月考过的）"}
    line |= {"verdict": "VERDICT_OFFERED", "decision": "DECISION_ACCEPTED"}
    line["answer"] = {"question": {"topic": name, "is_licence": is_licence}}
    match = Match(gaps=[Gap(requirement_id="r1", perhaps=True)])
    assert bool(perhaps.shown_by_answers(match, job, RunResult(edits=[line]).edits)) == is_licence


@pytest.mark.parametrize(("answered", "is_listed"), [("安全员证", True), ("安全员", False)])
def test_a_licence_keeps_its_confirmed_name_and_is_not_made_of_work(answered, is_listed):
    job = Job(requirements=[{"id": "r1", "name": "安全员证书", "kind": "REQUIREMENT_KIND_LICENCE"}])
    given = Answer(question={"id": "q", "topic": answered}, reply=REPLY_YES)
    found = read_answers(Tailoring(job=job, answers=[given]), "zh")
    assert [at.skill for at in found] == [answered] * is_listed


@pytest.mark.parametrize(
    ("answered", "asked", "is_met"),
    [("EPA 608 Universal certification", "EPA Section 608", True), ("CDL", "Class A CDL", False)],
)
def test_a_higher_grade_meets_the_plain_licence(answered, asked, is_met):
    job = Job(requirements=[{"id": "r1", "name": asked, "kind": "REQUIREMENT_KIND_LICENCE"}])
    given = Answer(question={"id": "q", "topic": answered}, reply=REPLY_YES)
    found = read_answers(Tailoring(job=job, answers=[given]), "en")
    assert any(name_key(asked) in at.keys for at in found) == is_met


def test_what_was_accepted_of_a_reply_is_neither_doubted_nor_offered_raw_again(client):
    posting = "Sous Chef\nRequirements\n- Experience with ice machines"
    first = client.start(COOK, posting).result()
    said = "yeah I clean and descale the ice machines every week"
    edits = answer(client, first, "ice machines", REPLY_YES, said).result.edits
    line = "Clean and descale the ice machines every week"
    cited = f"- {line} [f{edits[-1].answer.question.id[:4]}]\n- Trained"
    reply = COOK.replace("- Trained", cited).replace("knife skills", "knife skills, plating")
    edits = client.run(first.id).submit_draft(reply).result.edits
    for text in (line, "plating"):
        client.run(first.id).decide(next(at.id for at in edits if at.after == text), accept=True)

    second = client.start(COOK, f"{posting}\n- HACCP").result()
    assert line in text_of(client, second) and "plating" not in text_of(client, second)
    assert not any("yeah" in at.after.lower() for at in second.result.edits)
    again = client.run(second.id).submit_draft(reply)
    assert [text_of(client, again).count(at) for at in (line, "plating")] == [1, 1]
    [item] = [at for at in again.result.edits if at.after == "plating"]
    assert item.verdict == VERDICT_DOUBTFUL
    assert "plating" not in text_of(client, client.run(second.id).decide(item.id, accept=False))


def read(name, reply, text="", **question):
    job = Job(requirements=[{"id": "r1", "name": name, "kind": "REQUIREMENT_KIND_SKILL"}])
    given = Answer(question={"id": "q", "topic": name, **question}, reply=reply, text=text)
    given.choice = name if given.question.alternatives else ""
    return job, given, list(read_answers(Tailoring(job=job, answers=[given]), "en"))


@pytest.mark.parametrize(
    ("answered", "asked", "replies"),
    [
        ("SQL", "SQL取数", {REPLY_NO}),
        ("Excel", "advanced Excel", {REPLY_NO}),
        ("CRM系统", "CRM", {REPLY_NO, REPLY_YES}),
        ("food safety", "Food safety knowledge", {REPLY_NO, REPLY_YES}),
        ("人才测评", "人才测评工具", {REPLY_NO}),
        ("chillers", "Chiller", {REPLY_NO, REPLY_YES}),
        ("sales", "sales tax", set()),
    ],
)
def test_an_answer_or_a_settled_perhaps_spreads_only_where_it_follows(answered, asked, replies):
    for reply in (REPLY_NO, REPLY_YES):
        job, given, found = read(asked, reply, topic=answered)
        match = Match(gaps=[{"requirement_id": "r1", "perhaps": True}])
        perhaps.mark_answered(match, job, [], [StoredAnswer(answer=given)])
        said = {"question": {"requirement_keys": [name_key(answered)]}, "reply": reply}
        run = RunResult(job=job, resume={"header": [{"id": "l1", "text": "A line"}]})
        settled = perhaps.find_settled(run, [], [StoredAnswer(answer=said, line="A line")])
        is_answered = any(name_key(asked) in each.keys for each in found)
        assert [is_answered, not match.gaps[0].perhaps, bool(settled)] == [reply in replies] * 3


@pytest.mark.parametrize(
    ("shown", "asked", "replies"),
    [
        ("California RDA license", "RDA license", {REPLY_YES}),
        ("advanced Excel", "Excel", {REPLY_YES}),
        ("制造业", "制造行业", {REPLY_NO, REPLY_YES}),
        ("RDA license", "California RDA license", {REPLY_NO}),
        ("RDA license", "RDH license", set()),
    ],
)
def test_a_line_that_shows_one_thing_shows_a_less_specific_one(shown, asked, replies):
    for reply in (REPLY_NO, REPLY_YES):
        job, _, found = read(asked, reply, topic=shown)
        said = {"question": {"requirement_keys": [name_key(shown)]}, "reply": reply}
        run = RunResult(job=job, resume={"header": [{"id": "l1", "text": "A line"}]})
        settled = perhaps.find_settled(run, [], [StoredAnswer(answer=said, line="A line")])
        assert bool(settled) == (reply in replies)
        assert any(name_key(asked) in each.keys for each in found) == (reply in replies)


@pytest.mark.parametrize(("words", "is_denied"), [("北森没用过，Moka用了三年", 1), ("用了三年", 0)])
def test_a_choice_whose_words_deny_the_other_is_a_no_to_it(words, is_denied):
    job = Job(requirements=[{"id": "r1", "name": "北森系统", "kind": "REQUIREMENT_KIND_SKILL"}])
    question = {"id": "q", "topic": "北森或Moka系统", "alternatives": ["北森", "Moka系统"]}
    given = Answer(question=question, reply=REPLY_YES, choice="Moka系统", text=words)
    found = read_answers(Tailoring(job=job, answers=[given]), "zh")
    assert [(at.reply, at.requirement_id) for at in found] == [(REPLY_NO, "r1")] * is_denied
    match = Match(gaps=[{"requirement_id": "r1", "perhaps": True}])
    perhaps.mark_answered(match, job, [], [StoredAnswer(answer=given)])
    assert match.gaps[0].perhaps != is_denied


def test_a_line_confirmed_for_a_skill_meets_it_in_other_words(client):
    first = client.start(TEXT, "Analyst\nRequirements\n- Knowledge of HIPAA\n- SQL").result()
    words = "Complete annual HIPAA training and handle patient records releases."
    answered = answer(client, first, "HIPAA", REPLY_YES, words)
    [offer] = [at for at in answered.result.edits if at.after == words]
    client.run(first.id).decide(offer.id, accept=True)
    later = client.start(TEXT, "Analyst\nRequirements\n- Familiar with HIPAA regulations").result()
    [proof] = later.result.after.matched
    assert "HIPAA" in proof.name and not proof.confirmed
    assert not any("HIPAA" in topic for topic in topics(later))


def posting(company):
    return PLATFORM.replace("\n", f"\nCompany: {company}\n", 1)


def warns_of_employer(run):
    return any(at.code == "OTHER_EMPLOYER_NAMED" for at in run.result.notices)


def test_what_the_editor_was_told_of_one_employer_goes_to_no_other(client):
    first = client.start(TEXT, posting("Oak Park Dental Care")).result()
    earlier = client.start(TEXT, posting("Elm Foods")).result()
    aimed = {
        "target_id": line_id(first, "offsite"),
        "field": "text",
        "value": "Ran it as Oak Park does.",
    }
    headline = {"target_id": "person", "field": "headline", "value": "Analyst for Oak Park"}
    added = adding("line", work(first).entries[0].id, value="Keen to join Oak Park.")
    first = edit(client, first, aimed, headline, added)
    assert text_of(client, first).count("Oak Park") == 3

    same_file, newer = (
        client.start(at, posting("Delta Grove")).result() for at in (TEXT, f"{TEXT}, R")
    )
    caught_up = edit(client, earlier, adding("line", work(first).entries[0].id, value=PASTRY))
    for run in (same_file, newer, caught_up):
        assert "Oak" not in text_of(client, run) and "offsite" in text_of(client, run)
    pasted = client.run(same_file.id).submit_draft(text_of(client, first))
    assert "Oak" not in text_of(client, pasted)
    undone = next(at for at in same_file.result.edits if at.before == added["value"])
    assert "Keen to" in text_of(client, client.run(same_file.id).decide(undone.id, accept=False))


def test_a_line_that_names_an_employer_waits_in_a_run_for_another(client):
    first = client.start(TEXT, posting("Oak Park Dental Care")).result()
    aimed = "Ran the quarterly offsite for 25 people, as Oak Park does."
    retype(client, first, aimed, line_id=line_id(first, "offsite"))
    also = client.start(TEXT, posting("Oak Park Dental Care") + "\n- R").result()
    assert aimed in text_of(client, also)

    moved, _ = rerun(client, first, job={"text": posting("Elm Foods")})
    for run in (moved, rerun(client, moved)[0]):
        [waiting] = awaiting_confirmation(run.result.edits)
        assert waiting.after == aimed and "Oak Park Dental Care" in waiting.reason
        assert "Oak" not in text_of(client, run) and not warns_of_employer(run)

    second = client.start(TEXT, posting("Delta Grove")).result()
    [offer] = held(second)
    assert "Oak Park Dental Care" in offer.reason and "Oak" not in text_of(client, second)
    assert "Oak" not in text_of(client, rerun(client, second)[0])
    assert aimed in text_of(client, client.run(second.id).decide(offer.id, accept=True))
    assert aimed in text_of(client, rerun(client, second)[0])
    elsewhere = {"text": posting("Elm Foods")}
    assert "Oak" not in text_of(client, rerun(client, second, job=elsewhere)[0])
    retype(client, second, aimed.replace("Ran", "Led"), edit_id=offer.id)
    assert warns_of_employer(rerun(client, second, job=elsewhere)[0])
    third = client.start(TEXT, JOB).result()
    assert "Oak" not in text_of(client, third)
    retype(client, third, TYPED, edit_id=held(third)[0].id)
    assert TYPED in text_of(client, client.start(TEXT, PLATFORM).result())


@pytest.mark.parametrize(
    ("company", "text", "is_named"),
    [
        ("深圳市瀚森智能科技有限公司", "希望加入瀚森", True),
        ("深圳市瀚森智能科技有限公司", "负责深圳市的招聘", False),
        ("深圳市德普新材料", "为深圳市德普新材料招聘", False),
        ("Oak Park Dental Care", "Ordered supplies for Oakland", False),
    ],
)
def test_an_employer_is_known_by_a_short_name_unless_it_is_their_own(company, text, is_named):
    own = "深圳市德普新材料股份有限公司"
    resume = Resume(sections=[{"entries": [{"organization": own, "heading": [{"text": own}]}]}])
    assert targeting.names_employer(text, company, resume) == is_named


def test_a_corrected_headline_that_is_not_the_jobs_title_is_pointed_out():
    header = [{"text": "求职意向：招聘主管", "text_as_read": "求职意向：人事专员"}]
    resume = Resume(person={"headline": "招聘主管"}, header=header)
    assert list(targeting.tell_of_headline(resume, Job(title="高级招聘专员")))
    assert not list(targeting.tell_of_headline(resume, Job(title="招聘主管")))


@pytest.mark.parametrize(
    ("topic", "others", "words", "line", "skill"),
    [
        ("RFM模型", [], "我用RFM模型把用户分成8层", "用RFM模型把用户分成8层", "RFM模型"),
        ("5S", [], "Yes, I led a 5S cleanup.", "Led a 5S cleanup.", "5S"),
        ("SAP", [], "我们用SAP管理库存", "我们用SAP管理库存", "SAP"),
        ("数据分析工具", ["神策"], "用过神策看漏斗，SQL不会", "用过神策看漏斗", "神策"),
        (
            "FIFO",
            [],
            "I ran FIFO counts. I never did standard costing though.",
            "Ran FIFO counts.",
            "FIFO",
        ),
        ("盘点", [], "每月盘点仓库，不过标准成本没做过。", "每月盘点仓库。", "stocktaking"),
        ("盘点", [], "每月盘点仓库，从未出错", "每月盘点仓库，从未出错", "stocktaking"),
        ("dbt", [], "Tried dbt, but not in production", "Tried dbt, but not in production", "dbt"),
        ("dbt", [], "Moved to dbt, replacing Excel", "Moved to dbt, replacing Excel", "dbt"),
        (
            "data visualization",
            [],
            "I built 9 charts in Tableau but never used Power BI.",
            "Built 9 charts in Tableau.",
            "Tableau",
        ),
    ],
)
def test_an_answer_is_offered_as_a_resume_would_have_it(topic, others, words, line, skill):
    *_, [found] = read(topic, REPLY_YES, words, alternatives=others and [*others, topic])
    assert (found.line, found.skill) == (line, skill)


def test_what_is_met_is_not_asked_and_what_was_advised_is_not_doubted(client):
    weak = "Responsible for month-end journal entries and accruals for 3 entities."
    first = client.start(
        TEXT.replace("- Organised the", f"- {weak}\n- Organised the"), PLATFORM
    ).result()
    summary = first.result.resume.sections[0].entries[0].body[0]
    run = retype(client, first, "Analyst with Terraform experience.", line_id=summary.id)
    assert "Terraform" in topics(first)
    assert "Terraform" in {at.name for at in run.result.after.matched}
    assert "Terraform" not in topics(run)

    posted = weak.replace("Responsible for", "Posted")
    for text, spans in ((posted, []), (posted.replace("3", "8"), ["8"])):
        run = retype(client, first, text, line_id=line_id(first, weak))
        [typed] = [at for at in run.result.edits if at.typed_text == text]
        assert [at.span for at in typed.findings] == spans
