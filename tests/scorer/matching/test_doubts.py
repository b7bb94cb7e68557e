"""Where the entailment model is too easily satisfied, or is shown the wrong line."""

import pytest

from tests.scorer.matching.documents import (
    gaps,
    job_of,
    need,
    position,
    proofs,
    resume_of,
    score,
    study,
)
from tests.scorer.matching.test_mentions import asking, worker
from tests.scorer.matching.test_verdicts import verdicts


@pytest.mark.parametrize(
    ("skill", "line"),
    [
        ("calibrating spectrometers", "Calibrate scales, pipettes and thermometers each week"),
        ("administering chemotherapy", "Administer oral and IV doses on schedule"),
        ("planning paid media campaigns", "Paid the invoices of the paid media agency"),
        ("Python", "与 Python 后端对接接口，参加需求评审"),
        ("Go", "跟 Go 服务端联调登录接口"),
        ("vector databases", "Wrote SQL against the customer registry"),
        ("heparin", "Managed warfarin dosing for 40 patients"),
    ],
)
def test_a_line_without_the_point_of_a_skill_does_not_meet_it(skill, line):
    assert verdicts(score(worker(line), job_of("", skill)))[skill] != "met"


@pytest.mark.parametrize(
    ("skill", "line"),
    [
        (need("external audits"), "Pull schedules and answer requests from external auditors"),
        (need("跨部门沟通能力", "soft_skill"), "与美工、客服、仓储部门协调上新节奏"),
    ],
)
def test_a_line_with_its_words_in_another_form_is_found(skill, line):
    assert verdicts(score(worker(line), job_of("", skill)))[skill.name] != "missing"


def test_a_lower_degree_is_named():
    match = score(resume_of(education=[study("大专", "会计")]), job_of("", need("本科", "degree")))
    assert gaps(match)["本科"].shown_instead == "大专"
    resume = resume_of(education=[study("Diploma", "Industrial Maintenance")])
    assert verdict(resume, "Bachelor's degree") == "missing"


def test_own_work_beside_a_partner_is_met():
    assert "Python" in proofs(
        score(worker("与产品经理一起用 Python 开发报表"), job_of("", "Python"))
    )


def test_a_denied_tool_is_no_perhaps_for_work_with_it():
    resume = resume_of(skills="熟练 Java、MySQL；听说过 Kafka，没在项目里用过")
    assert verdicts(score(resume, job_of("", "Kafka项目")))["Kafka项目"] == "missing"


def test_years_of_a_deed_are_not_met_by_its_tool():
    job = asking("4+ years designing and debugging PLC programs (Allen-Bradley)")
    years = [each for each in job.requirements if each.years]
    assert [each.years_of.endswith("PLC programs") for each in years] == [True]
    match = score(worker("Reset faults on Allen-Bradley panels"), job)
    assert years[0].name in gaps(match)


@pytest.mark.parametrize(
    ("skill", "line"),
    [
        ("Excel", "Excel: pivot tables, XLOOKUP"),
        ("Node.js", "Express + MongoDB 搭建后台服务并上线"),
        ("titrating vasoactive medications", "Titrate norepinephrine and vasopressin drips"),
        ("CMMS", "Logged every repair in Fiix"),
        ("前端性能优化", "图片懒加载，列表页打开时间缩短一半"),
    ],
)
def test_a_label_or_an_implied_name_is_met(skill, line):
    assert skill in proofs(score(worker(line), job_of("", skill)))


def test_a_family_of_majors_is_met_by_a_member():
    job = asking("本科及以上，计算机相关专业")
    assert "计算机" in proofs(score(resume_of(education=[study("本科", "信息管理")]), job))


def test_a_licence_is_proved_by_the_certificate_before_the_title():
    resume = resume_of(
        work=[position("Registered Nurse", "2018 - Present", "Cared for 5 patients a shift")],
        certificates="RN, Ohio, expires 2027",
    )
    match = score(resume, job_of("", need("RN license", "licence")))
    assert proofs(match)["RN license"].evidence == "RN, Ohio, expires 2027"


def test_a_duty_is_met_by_the_second_of_two_near_lines():
    duty = "负责全盘账务及月度结账"
    lines = "配合会计师事务所审计账务，报表由总部编制", "一人做全盘账，每月初完成结账"
    assert duty in proofs(score(worker(*lines), job_of("", need(duty, "duty"))))


def verdict(resume, ask):
    [only] = (at for name, at in verdicts(score(resume, asking(ask))).items() if name in ask)
    return only


@pytest.mark.parametrize(
    ("ask", "less", "enough"),
    [
        (
            "Experience as a Scrum Master",
            "Planned each sprint with the Scrum Master",
            "Served as Scrum Master for two teams",
        ),
        (
            "Experience leading a CRM migration",
            "Logged each sales call in the CRM",
            "Led the migration of our CRM to a new vendor",
        ),
        ("具备PLC编程能力", "更换PLC模块并检查接线", "编写包装线的PLC程序"),
    ],
)
def test_a_noun_alone_does_not_meet_a_role_or_a_deed(ask, less, enough):
    assert verdict(worker(less), ask) != "met"
    assert verdict(worker(enough), ask) == "met"


@pytest.mark.parametrize(
    ("ask", "skills", "expected"),
    [
        ("精通MATLAB", "Python（熟练）、MATLAB（了解）", "perhaps"),
        ("精通Python", "Python（熟练）、MATLAB（了解）", "met"),
        ("Advanced Excel", "Word, Excel (basic)", "perhaps"),
        ("Strong machine learning", "Python, machine learning", "met"),
        ("Fluent English", "CET-6", "perhaps"),
        ("Oracle", "Forecasting\tOracle\tVendor Relations", "met"),
        ("Knowledge of budgeting and forecasting", "Forecasting, Excel, Budgeting", "perhaps"),
    ],
)
def test_a_list_meets_the_level_that_it_claims(ask, skills, expected):
    match = score(resume_of(skills=skills), asking(ask))
    assert {at for name, at in verdicts(match).items() if name in ask} == {expected}


@pytest.mark.parametrize(
    ("skill", "line", "is_missing"),
    [
        ("步进电机", "负责步进电机、联轴器、轴承的计算选型", False),
        ("NetSuite", "Sat on the board that oversaw the NetSuite rollout", False),
        ("NetSuite", "Never used NetSuite", True),
    ],
)
def test_a_line_with_its_words_is_asked_about_unless_it_denies_it(skill, line, is_missing):
    assert (verdicts(score(worker(line), job_of("", skill)))[skill] == "missing") == is_missing


def test_a_student_meets_a_degree_that_is_to_be_under_way():
    degree = study("B.A.", "Economics, expected May 2099")
    resume = resume_of(education=[degree])
    assert verdict(resume, "Currently enrolled in a Bachelor's degree") == "met"
    assert verdict(resume, "Bachelor's degree") != "met"


def test_a_chinese_major_belongs_to_the_family_that_opens_its_name():
    resume = resume_of(education=[study("本科", "材料成型及控制工程")])
    assert score(resume, job_of("", need("材料", "major", or_equivalent=True))).matched


def test_a_spelled_out_acronym_is_asked_about():
    resume = worker("Raised first pass yield on two lines")
    found = verdicts(score(resume, job_of("", "FPY", "OTD")))
    assert (found["FPY"], found["OTD"]) == ("perhaps", "missing")


def test_using_a_tool_is_not_having_led_its_rollout():
    job = asking("Led a Workday Payroll rollout")
    assert "Led" not in [each.name for each in job.requirements]
    assert job.requirements
    assert not proofs(score(worker("Entered timesheets in Workday Payroll"), job))


def test_leading_a_team_counts_as_years_of_managing_one():
    job = job_of("", need("3年团队管理", "years", years=3, years_of="团队管理"))
    assert proofs(score(worker("带领8人团队完成门店改造"), job))


@pytest.mark.parametrize(
    ("tool", "line", "verdict"),
    [
        ("Epic", "Epic super user during go-live, helped train 40 staff", "perhaps"),
        ("Excel", "Excel at calming upset customers", "missing"),
    ],
)
def test_a_tool_that_opens_a_bullet_is_asked_about(tool, line, verdict):
    assert verdicts(score(worker(line), job_of("", tool)))[tool] == verdict


def test_years_under_a_title_of_the_field_are_not_missing():
    resume = worker("Changed bearings, belts and gearboxes", role="Maintenance Helper")
    years = need("5+ years", "years", years=5, years_of="industrial maintenance")
    assert verdicts(score(resume, job_of("", years)))["5+ years"] != "missing"


def test_a_duty_that_two_bullets_show_is_not_missing():
    resume = worker("负责增值税、企业所得税申报及年度汇算清缴", "办理出口退税，年退税额约600万元")
    duty = "负责税务申报与出口退税"
    assert verdicts(score(resume, job_of("", need(duty, "duty"))))[duty] != "missing"


def test_a_duty_is_not_met_by_half_of_it_nor_missing_for_other_words():
    resume = worker("Responsible for month-end close", "Brought food cost from 34% to 29%")
    duties = "Lead monthly close and prepare tax returns", "Control food costs and reduce waste"
    found = verdicts(score(resume, job_of("", *(need(duty, "duty") for duty in duties))))
    assert found[duties[0]] == "perhaps"
    assert found[duties[1]] != "missing"


def test_a_certificate_does_not_meet_a_skill_in_other_words():
    resume = resume_of(certificates="Instructional Design Certificate (in progress)")
    assert not score(resume, job_of("", "backward design")).matched


def test_a_line_with_a_key_word_comes_near_a_gap():
    line = "Assist refrigeration contractor during annual shutdown"
    duties = ["Operate and maintain the ammonia refrigeration system", "Write the annual budget"]
    found = gaps(score(worker(line), job_of("", *(need(duty, "duty") for duty in duties))))
    assert [found[duty].nearest_line for duty in duties] == [line, ""]


def test_enough_years_in_the_trade_are_asked_about():
    resume = resume_of(
        work=[
            position("Lead Dental Assistant", "Jan 2021 - Present", "Charted root canals."),
            position("Dental Assistant", "Jan 2018 - Dec 2020", "Gave chairside assistance."),
            position("Cashier", "Jan 2010 - Dec 2017", "Handled cash in a busy store."),
        ]
    )
    asked = [(5, "chairside"), (9, "chairside"), (5, "Excel")]
    years = [need(f"{n} {field}", "years", years=n, years_of=field) for n, field in asked]
    matches = [score(resume, job_of("Dental Assistant", each)) for each in years]
    found = [gaps(match)[each.name] for match, each in zip(matches, years, strict=True)]
    assert [gap.perhaps for gap in found] == [True, False, False]
    assert found[0].nearest_line.startswith("Lead Dental Assistant")


def test_years_in_the_trade_do_not_stand_for_a_speciality():
    ward = position("Registered Nurse", "Jan 2019 - Present", "Transfer patients to the ICU.")
    asked = need("2 years of ICU", "years", years=2, years_of="ICU")
    assert not gaps(score(resume_of(work=[ward]), job_of("ICU Nurse", asked)))[asked.name].perhaps


def test_a_required_soft_skill_is_not_called_nice_to_have():
    asks = need("negotiation", "soft_skill"), need("empathy", "soft_skill", required=False)
    found = gaps(score(worker("Fixed bugs"), job_of("", *asks)))
    assert found["negotiation"].severity > found["empathy"].severity


@pytest.mark.parametrize(
    ("skill", "broader", "whole"),
    [
        (
            "managing pediatric patients",
            "Assessed and gave medications to 5-6 adult patients per shift",
            "Managed 5 patients a shift in pediatrics",
        ),
        ("supervising union employees", "Supervised 12 employees", "Led 15 unionized workers"),
        ("海外客户开发", "开发本地客户30家", "开拓欧美市场，新签国外客户20家"),
        ("ECMO patients", "Cared for 4 telemetry patients", "Cared for patients on ECMO"),
        (
            "standard cost accounting",
            "Prepare monthly financial statements under US GAAP",
            "Ran cost accounting for the plant and set its standard costs",
        ),
        ("PLC programming", "Reset faults on Allen-Bradley PLCs", "Wrote ladder logic for PLCs"),
    ],
)
def test_only_a_line_that_shows_the_whole_of_a_skill_meets_it(skill, broader, whole):
    found = [verdicts(score(worker(line), job_of("", skill)))[skill] for line in (broader, whole)]
    assert [verdict == "met" for verdict in found] == [False, True]


def test_years_in_a_broad_field_do_not_meet_a_narrow_one():
    lines = "Prepare financial statements under US GAAP", "Main contact for external auditors"
    asked = need("2 years", "years", years=2, years_of="public accounting")
    match = score(worker(*lines, role="Senior Accountant"), job_of("Accounting Manager", asked))
    assert verdicts(match)["2 years"] != "met"


def test_a_verb_cut_from_its_object_is_no_requirement():
    job = asking("Hands-on experience managing ECMO patients", "Registered Nurse")
    assert ["ECMO" in each.name for each in job.requirements] == [True]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Run programs written by the engineering team in Mastercam", "perhaps"),
        ("Programmed 40 parts in Mastercam", "met"),
    ],
)
def test_a_tool_is_asked_about_where_the_work_wanted_with_it_is_not_shown(line, expected):
    job = asking("Ability to write programs in Mastercam")
    assert verdicts(score(worker(line), job))["Mastercam"] == expected


def test_a_tool_is_asked_about_where_a_line_has_the_short_name_of_its_kind():
    assert verdicts(score(worker("用CAD绘制竣工图"), job_of("", "AutoCAD")))["AutoCAD"] == "perhaps"


@pytest.mark.parametrize(
    ("line", "expected"),
    [("a few words of kitchen Spanish", "perhaps"), ("English, Spanish (C1)", "met")],
)
def test_fluency_is_asked_about_where_a_remark_does_not_show_it(line, expected):
    match = score(resume_of(skills=line), asking("Fluent Spanish"))
    assert verdicts(match)["Spanish"] == expected


@pytest.mark.parametrize(("degree", "expected"), [("本科（函授）", "perhaps"), ("本科", "met")])
def test_part_time_study_is_asked_about_where_full_time_is_wanted(degree, expected):
    job = job_of("", need("本科", "degree"))
    job.requirements[0].sentence = "全日制本科及以上学历"
    assert verdicts(score(resume_of(education=[study(degree, "机械")]), job))["本科"] == expected
