from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird_scorer.posting import analyze_posting

EXAMPLES = Path(__file__).parents[3] / "examples"


def requirements(text, kind=""):
    found = analyze_posting("job.txt", text).requirements
    return [each for each in found if RequirementKind.Name(each.kind).endswith(kind.upper())]


def listed(text):
    """All but the duties, as "required, preferred?, either|or"."""
    groups = {}
    for each in requirements(text):
        if each.kind != RequirementKind.REQUIREMENT_KIND_DUTY:
            name = each.name + ("" if each.required else "?")
            groups.setdefault(each.group or each.id, {})[name] = None
    return ", ".join("|".join(names) for names in groups.values())


@pytest.mark.parametrize(
    ("ask", "is_kept"),
    [
        ("Has chaired disciplinary hearings", True),
        ("Able to read wiring diagrams", True),
        ("Has a sunny outlook", False),
    ],
)
def test_an_ask_that_is_a_deed_is_kept(ask, is_kept):
    assert bool(requirements(f"Clerk\n\nRequirements\n- {ask}\n")) == is_kept


def test_the_example():
    text = (EXAMPLES / "job.txt").read_text(encoding="utf-8")
    job = analyze_posting("job.txt", text)
    assert (job.title, job.company, job.level) == (
        "Senior Data Analyst, Growth",
        "Fernhill Market",
        "senior",
    )
    assert listed(text) == (
        "4+ years of experience in data analysis, SQL, PostgreSQL?, Python, "
        "data cleaning, forecasting, A/B testing, data visualization, Bachelor's degree, "
        "Statistics|Economics, dbt?, Airflow?, Snowflake?|BigQuery?"
    )
    assert len(requirements(text, "duty")) == 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TIG welding on stainless steel", "TIG welding on stainless steel"),
        ("Uses C++, C# and .NET.", "C++, C#, .NET"),
        ("Go, R", "Go, R"),
        ("Requirements\n- Experience running services on Kubernetes.", "Kubernetes"),
        ("Kubernetes, PostgreSQL, Python", "Kubernetes, PostgreSQL, Python"),
        ("熟悉Python和数据分析", "Python, 数据分析"),
        ("Degree not required. Python is essential. Java is no longer needed.", "Python"),
        ("No degree required, and you don't need Java. You must know SQL.", "SQL"),
        ("You know SQL. Rust is not required but would be a plus.", "SQL, Rust?"),
        ("Excel is required; SAP is a plus.", "Excel, SAP?"),
        ("You know SQL (PostgreSQL preferred) and Docker (a plus).", "SQL, PostgreSQL?, Docker?"),
        ("Bachelor's degree required, Master's preferred.", "Bachelor's degree, Master's?"),
        ("You know Java, Kotlin or Scala, and Docker.", "Java|Kotlin|Scala, Docker"),
        ("You know Java or Kotlin and React or Vue.", "Java|Kotlin, React|Vue"),
        ("You must know Python. You know Python or Java.", "Python"),
        ("Experience with tools such as Jira, Trello and Asana.", "Jira|Trello|Asana"),
        ("Requirements\n- Payroll\nBenefits: Dental, Equity, Excel training", "Payroll"),
        ("You must know Excel. We offer Spanish lessons and health insurance.", "Excel"),
        ("Duties\n- Greet guests and track paid time off", ""),
        ("Requirements\n- Baking\n- Female, 20 to 30 years old", "Baking"),
        ("Requirements\n- Know the Italian market\n- Fluent French", "Italian market, French"),
        ("You will work closely with finance and marketing to run payroll.", ""),
        (
            "任职要求：1、年龄25-35岁，限男性；2、学历不限；3、会使用Excel，有驾照者优先",
            "Excel, 驾照?",
        ),
        ("任职要求：精通Java、Go、Python中至少一种，无需英语", "Java|Go|Python"),
    ],
)
def test_what_is_asked_for(text, expected):
    assert listed(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Trading for 40 years. You have 7+ years in accounting, including 1 year of payroll.",
            [(7, "accounting"), (1, "payroll")],
        ),
        ("At least two (2) years of nursing experience.", [(2, "nursing")]),
        ("You have 3-5 years of Python.", [(3, "Python")]),
        ("Requirements\n- 6 months of retail experience\n- 18 years of age", [(0.5, "retail")]),
        ("We are a bakery with 20 years of experience. You can bake.", []),
        (
            "任职要求：五年以上工作经验，其中2年以上团队管理经验，2025年毕业",
            [(5, ""), (2, "团队管理")],
        ),
    ],
)
def test_years(text, expected):
    assert [(each.years, each.years_of) for each in requirements(text, "years")] == expected


def test_a_work_permit_is_a_condition():
    (only,) = requirements("You must already hold a permit to work in Norway.")
    assert only.kind == RequirementKind.REQUIREMENT_KIND_CONDITION
    assert only.required
    assert "Norway" in only.quote


def test_or_equivalent():
    text = (
        "Bachelor's degree in Biology or equivalent experience. You know Kafka or similar, and SQL."
    )
    taken = {each.name: each.or_equivalent for each in requirements(text)}
    assert taken == {"Bachelor's degree": True, "Biology": True, "Kafka": True, "SQL": False}


def test_a_nurse():
    text = """ICU Nurse at Mercy General
    Qualifications:
    * Current RN license and BLS certification
    * BSN preferred
    * Experience with ventilator management and Epic
    * A valid wound ostomy certification
    * Able to work weekends"""
    assert listed(text) == (
        "RN license, BLS certification, BSN?, ventilator management, Epic, "
        "wound ostomy certification, Able to work weekends"
    )
    assert analyze_posting("", text).company == "Mercy General"


def test_a_chinese_posting_on_one_line():
    text = (
        "成本会计 8k+双休\n1、负责月末结账； 2、完成领导交办的其他工作。 任职资格： "
        "1.本科及以上学历，会计、财政税收等相关专业； 2.3年以上工作经验，熟悉作业成本法； "
        "3.英语六级，持有中级会计职称者优先； 4.能适应出差，应届生亦可。 "
        "福利待遇：五险一金，Excel培训"
    )
    assert analyze_posting("", text).title == "成本会计"
    assert listed(text) == (
        "本科, 会计|财政税收, 3年以上, 作业成本法, 英语六级, 中级会计职称?, 能适应出差"
    )
    assert [each.quote for each in requirements(text, "duty")] == ["负责月末结账"]


def test_lower_case_with_no_line_breaks():
    text = (
        "we are a family bakery. responsibilities: · bake bread daily · clean the ovens "
        "qualifications: · 2+ years of baking experience · servsafe preferred "
        "benefits: free lunch"
    )
    assert listed(text) == "2+ years of baking, servsafe?"
    assert len(requirements(text, "duty")) == 2


def test_wrapped_lines_are_joined():
    text = (
        "In this role it would be an advantage if you had some experience of project\nmanagement."
    )
    assert listed(text) == "project management?"


def test_skills_that_no_list_knows():
    text = "Requirements\n- Experience with Zorblax and Quuxify.\n- Knowledge of soil mechanics."
    assert listed(text) == "Zorblax, Quuxify, soil mechanics"


def test_an_ask_with_no_named_skill_is_kept():
    (only,) = requirements("Requirements\n- Ability to calm an upset guest.")
    assert only.quote == "calm an upset guest"


def test_the_last_line_of_a_long_posting_is_read():
    text = "Benefits\n" + "Our staff enjoy lunch on the roof every day.\n" * 300
    assert listed(text + "You must have Terraform experience.") == "Terraform"


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        (" \n\u200b", "is empty"),
        ("https://example.com/jobs/42?ref=a\n", "web address"),
        ((EXAMPLES / "resume.md").read_text(encoding="utf-8"), "looks like a resume"),
        (
            "张三\n13800138000\n工作经历\n某公司 会计 2020.01-至今\n"
            "教育背景\n某大学 2015.09-2019.06",
            "looks like a resume",
        ),
    ],
    ids=["empty", "address", "resume", "chinese resume"],
)
def test_mistakes_are_named(text, mistake):
    with pytest.raises(TailorbirdError, match=f"^job.txt .*{mistake}") as caught:
        analyze_posting("job.txt", text)
    assert caught.value.reason is Reason.NOT_A_POSTING


PARTS = [
    *[
        "Requirements",
        "Benefits:",
        "Nice to have",
        "任职要求：",
        "Python",
        "Go",
        ".NET",
        "degree in",
    ],
    *["3+ years", "not required", "a plus", "熟悉", "相关专业", "licence", "weekends", "or", "C"],
    *" \n,.()、；-•1",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=30), st.sampled_from(["", " "]))
def test_every_quote_is_from_the_posting(parts, space):
    job = analyze_posting("", "Cook " + space.join(parts))
    assert len({each.id for each in job.requirements}) == len(job.requirements)
    for each in job.requirements:
        assert each.name
        assert each.quote
        assert each.quote in each.sentence
        assert each.sentence in job.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Electrician\nPay\n$30 an hour\nOn site.\n- Conduit bending\n- Knowledge of NEC",
            "Conduit bending, NEC",
        ),
        ("Must have 2+ years in a high volume kitchen.", "2+ years in a high volume kitchen"),
        ("Requirements\n- Completion of a 4-year apprenticeship", "4-year apprenticeship"),
        ("Requirements\n- Own hand tools", "Own hand tools"),
        ("Requirements\n- BLS\n- ACLS within 6 months of hire", "BLS, ACLS?"),
        ("Requirements\n- Fluent English, German optional", "English, German?"),
        ("Duties\n- Delegates tasks to LPNs", ""),
        ("Duties\n- Document care in Cerner", "Cerner?"),
        ("任职要求：熟悉会计准则，无需出差。", "会计准则"),
        ("本店招聘川菜厨师一名，须持健康证，懂成本控制。", "健康证, 成本控制"),
    ],
)
def test_postings_of_other_trades(text, expected):
    assert listed(text) == expected


@pytest.mark.parametrize(
    ("top", "title", "company"),
    [
        (
            "Skip to content\nIndeed\nClerk\nLake Foods · Ohio · 2 weeks ago · Over 100 applicants",
            "Clerk",
            "Lake Foods",
        ),
        ("Sous Chef - Marlowe Hotel - Leeds", "Sous Chef", "Marlowe Hotel"),
        ("Electrician\n4.1 stars\nLone Star LLC", "Electrician", "Lone Star LLC"),
        ("We are looking for an experienced line cook to join us.", "line cook", ""),
        ("职位详情\n护士\n8-12K\n杭州康宁医院", "护士", "杭州康宁医院"),
        ("【招聘】设备电工", "设备电工", ""),
    ],
)
def test_the_header_is_found_as_job_boards_lay_it_out(top, title, company):
    job = analyze_posting("job.txt", f"{top}\nYou must know Excel.")
    assert (job.title, job.company) == (title, company)


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        ("Current TX RN license", "TX RN license"),
        ("Bilingual French/German", "French, German"),
        ("Bilingual in French or German", "French|German"),
    ],
)
def test_one_ask_is_neither_cut_up_nor_made_a_choice(ask, expected):
    assert listed(f"Team member\n\nRequirements\n- {ask}\n") == expected


@pytest.mark.parametrize(
    ("items", "years"),
    [
        ("1.大专以上学历；\n2.3年以上销售经验；", 3),
        ("1.3年以上销售经验；\n2.大专以上学历；", 3),
        ("大专以上学历；\n2.5年以上销售经验；", 2.5),
    ],
)
def test_an_items_number_is_no_part_of_its_years(items, years):
    assert [each.years for each in requirements(f"任职要求：\n{items}", "years")] == [years]


def test_a_graduate_of_a_school_is_one_degree():
    text = "Nurse\n\nRequirements\n- Graduate of an accredited nursing program\n"
    assert len(requirements(text, "degree")) == 1


def test_a_number_of_people_is_part_of_a_skill():
    assert "销售团队" in listed("任职要求：\n1、本科学历；\n2、带过10人以上销售团队；")


def test_a_lone_adjective_of_a_duty_is_no_skill():
    assert "automated" not in listed(
        "Marketer\n\nThe day to day\n- Build automated welcome journeys\n"
    )


def test_a_chinese_title_after_its_label_is_whole():
    text = "公司：星河科技有限公司\n职位：高级Java开发工程师\n\n任职要求\n1. 熟悉Java和MySQL"
    assert analyze_posting("", text).title == "高级Java开发工程师"


def test_a_sites_notice_is_not_the_company():
    text = "测试工程师\n职位要求\n1、熟悉Python；\n投递\n相关职位\n沪公网安备 31010502001234号"
    assert analyze_posting("", text).company == ""


def test_items_under_a_heading_of_extras_are_preferred():
    text = "采购专员\n任职资格\n1. 熟练使用Excel。\n\n加分项\n持有CPSM证书；会使用Tableau。"
    assert listed(text) == "Excel, CPSM证书?, Tableau?"
    text = (
        "机械工程师\n任职资格\n1. 有设备现场调试经验。\n加分项\n- 有锂电行业经验\n- 有团队管理经验"
    )
    assert listed(text).endswith("锂电行业?, 团队管理?")


def test_a_licence_is_named_without_its_holder():
    assert listed("维修工\n任职要求\n1、持有电工证者优先。") == "电工证?"


def test_what_a_clause_says_outranks_its_neighbours():
    found = requirements(
        "招聘主管\n任职要求：\n1、5年以上招聘经验，有制造业经验，有团队管理经验；\n"
        "2、英语六级优先，沟通能力强，抗压能力强。"
    )
    named = {each.name: each for each in found}
    assert [each.name for each in found if not each.required] == ["英语六级"]
    assert named["团队管理"].kind == RequirementKind.REQUIREMENT_KIND_SKILL
