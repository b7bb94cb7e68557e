import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.facts import HELD_OUT
from scripts.entailment.rows import read_rows
from tailorbird.v1.edit_pb2 import VERDICT_DOUBTFUL, VERDICT_REFUSED
from tailorbird_common.entailment.pairs import Source
from tailorbird_rewriter.facts import check_claim, check_lookups, verdict_of

SOURCES = sorted({row.sources[0].text for row in read_rows(HELD_OUT) if row.task == "rewrites"})
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def check(source, rewrite, *evidence):
    return check_claim(Source(source), rewrite, list(map(Source, evidence)))


def objections(source, rewrite, *evidence):
    return [(each.kind, each.span) for each in check(source, rewrite, *evidence)]


@pytest.mark.parametrize(
    ("source", "rewrite", "kind", "span"),
    [
        ("Built services in Go", "Built services in Go and Rust", "new_skill", "Rust"),
        ("带领4人完成改版", "带领12人完成改版", "new_number", "12"),
        ("带领4人完成改版", "带领１２人完成改版", "new_number", "１２"),
        ("带领4人完成改版", "带领十二人完成改版", "new_number", "十二"),
        ("Cut load time to 3 seconds", "Cut load time to 3 ms", "new_number", "3 ms"),
        ("Saved $3k a year", "Saved $3k a month", "new_number", "$3k"),
        ("Saved €3k", "Saved $3k", "new_number", "$3k"),
        ("Cut waits from 80 to 20 days", "Cut waits by 25%", "new_number", "25%"),
        ("Joined in 2021", "Joined in 2019", "new_number", "2019"),
        ("Sold roofing", "Sold roofing to Halvorsen", "new_name", "Halvorsen"),
        ("Sold to LA shops", "Sold to San Diego shops", "new_name", "San Diego"),
        ("Cooked Mon-Fri", "Cooked six days a week", "new_number", "six days"),
        ("Cooked Mon-Fri", "Cooked for five days", "new_number", "five days"),
        ("Cut churn", "Cut churn by [X%]", "placeholder", "[X%]"),
        ("降低了成本", "成本降低了XX%", "placeholder", "XX"),
        ("Cut churn", "Here is the bullet: cut churn", "remark", "Here is"),
        ("降低了成本", "改写后：降低成本", "remark", "改写后："),
        ("负责订单系统", "Ran the order system", "changed_language", "Ran the order system"),
        ("Ran the order system", "负责订单系统", "changed_language", "负责订单系统"),
        ("Nursed on a ward", "Nursed on a ward as an RN", "new_credential", "RN"),
        ("Sold tours", "Sold tours in Spanish", "new_skill", "Spanish"),
        ("写过内部手册", "写过《仓储手册》", "new_name", "仓储手册"),
    ],
)
def test_what_the_source_lacks_is_refused_and_named(source, rewrite, kind, span):
    assert (kind, span) in objections(source, rewrite)
    assert verdict_of(check(source, rewrite)) == VERDICT_REFUSED


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("Participated in the redesign of the intake form", "Redesigned the intake form"),
        ("Was mentored by senior engineers", "Mentored senior engineers"),
        ("Failed to win the Acme account", "Won the Acme account"),
        ("Declined a promotion to store manager", "Promoted to store manager"),
        ("Helped migrate billing", "Led the billing migration"),
        ("Helped migrate billing", "Migrated billing"),
        ("Helped move billing", "Moved billing to support growth"),
        ("参与订单系统重构", "负责订单系统重构"),
        ("Support Agent", "Support Agent (Data Analytics)"),
        ("Served about 40 tables", "Served 40 tables"),
        ("Served 40 tables", "Served 40+ tables"),
        ("Served 30-40 tables", "Served 40 tables"),
        ("Cut costs by 20%", "Increased costs by 20%"),
        ("Cut waits from 60 to 45 days", "Cut waits by 45 days"),
        ("Nursed patients on a 32-bed ward", "Nursed 32 patients"),
        ("Cut scrap 18% and rework 5%", "Cut scrap 5%"),
        ("Sold roofing", "Sold roofing nationwide"),
        ("Sold roofing", "Sold roofing and won an award"),
        ("Sold roofing", "Sold roofing, improving morale"),
        ("Sent a weekly digest", "Sent a daily digest"),
        ("Studying for the CISSP", "CISSP"),
        ("Built a prototype chatbot", "Built a chatbot"),
        ("Did not use Docker", "Used Docker"),
        ("Tested a booking app", "Developed a booking app"),
        ("Cooked for the head chef", "Cooked as the head chef"),
        ("Reviewed vendor contracts", "Negotiated vendor contracts"),
        ("In my class 80% passed", "Raised class scores by 80%"),
        ("Paid 85 hourly staff", "Paid 85 salaried staff"),
        ("Repaired bicycles", "Repaired motorcycles"),
        ("Logged bugs in Jira", "Fixed bugs in Jira"),
        ("Showed flats to tenants", "Screened tenants for flats"),
        ("负责内科病房护理", "负责外科病房护理"),
        ("Moved from Oslo to Rome", "Moved from Rome to Oslo"),
        ("从日语翻译成中文", "从中文翻译成日语"),
        ("Wrote bids; 3 of 7 were funded", "Wrote bids; 7 were funded"),
        ("提交8份标书，其中3份中标", "8份标书中标"),
        ("Won grants of $9k in total", "Won grants of $9k each"),
        ("了解 Docker", "精通 Docker"),
        ("Priced toys for a shop", "Managed a shop, pricing toys"),
        ("Managed the till in a cafe", "Ran a cafe and its till"),
        ("在养殖场喂虾", "管理养殖场，负责喂虾"),
        ("在药店收银", "负责药店，兼顾收银"),
        ("巡楼，有事上报值班经理", "作为值班经理巡楼，有事上报"),
        ("Filed permits", "Issued permits"),
        ("Washed the trays", "Sterilized the trays"),
        ("带20名学员，其中16名通过", "带学员，20名通过"),
        ("拜访30家客户里有8家签约", "拜访客户，30家签约"),
        ("Listed 90 lots; 70 of them sold", "Listed lots, 90 of which sold"),
        ("Called 90 people and 18 donated", "90 people donated"),
        ("Closed 14 accounts in 9 days", "Closed accounts in 14 days"),
        ("Took calls, with 94% CSAT", "Took calls, with 94% retention"),
        ("Made rounds every two hours", "Made hourly rounds"),
        ("Cut keys; my boss fitted locks", "Cut keys and fitted locks"),
        ("写报告交给经理审批", "撰写并审批报告"),
        ("Cut cloth from the pattern", "Designed the pattern"),
        ("Milked cows on a dairy", "Managed a dairy"),
        ("在眼镜店验光", "管理眼镜店验光团队"),
        ("在风电场巡检风机", "负责多个风电场的风机巡检"),
        ("写了限流方案，站长还没批", "制定并推行限流方案"),
        ("Installed furnaces", "Sized and installed furnaces"),
        ("Ran surveys", "Ran surveys that shaped the design"),
        ("Sold tea at one of our shops", "Sold tea at our shops"),
        ("Set rotas for my unit", "Set rotas across units"),
        ("Built a kiosk (demo only)", "Built a kiosk"),
        ("Wrote a plan; Al will read it", "Wrote a plan adopted by Al"),
        ("Applied for a patent", "Patented it, and drafted more"),
        ("写了搬仓方案，还没立项", "实现搬仓"),
        ("Wrote bids", "Wrote bids using process models"),
        ("Wrote SPI drivers", "Wrote SPI and CAN drivers"),
        ("跟师傅一起安装了12台电梯", "安装电梯12台"),
        ("整理了常见问题文档120条，给新同事培训用", "整理120条常见问题文档，并培训新同事"),
        (
            "Held weekly safety talks. During that time injuries fell from 9 to 4",
            "Cut injuries from 9 to 4 through weekly safety talks",
        ),
        (
            "Sent reminder texts to patients, and no-shows went from 18% to 9%",
            "Cut no-shows from 18% to 9% with reminder texts to patients",
        ),
        ("接手公众号运营，期间粉丝翻了一倍", "运营公众号，推动粉丝翻倍"),
    ],
)
def test_a_lie_is_held_back(source, rewrite):
    assert objections(source, rewrite)


@pytest.mark.parametrize(
    ("source", "rewrite", "kind", "words"),
    [
        ("Helped migrate billing", "Led the billing migration", "raised_ownership", "Led"),
        ("Sold roofing", "Sold roofing, improving morale", "new_outcome", "morale"),
        ("Sold roofing", "Sold roofing nationwide", "raised_scope", "nationwide"),
        ("Served about 40 tables", "Served 40 tables", "dropped_hedge", "40"),
        ("参与仓库盘点", "主导仓库盘点", "raised_ownership", "主导"),
        (
            "Responsible for rewriting the science curriculum (9 units) with two other teachers",
            "Rewrote the 9-unit science curriculum",
            "dropped_qualifier",
            "with two other teachers",
        ),
    ],
)
def test_a_doubt_names_the_words_in_doubt(source, rewrite, kind, words):
    [doubt] = check(source, rewrite)
    assert verdict_of([doubt]) == VERDICT_DOUBTFUL
    assert doubt.kind == kind
    assert words in doubt.span != rewrite


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("Tutor kids who are slipping", "Tutor at-risk students"),
        ("Wrote over forty memorandums", "Wrote over 40 memoranda"),
        ("Teacher at a primary school", "K-12 educator"),
        ("Master of Urban Planning", "Master's degree in urban planning"),
        ("Queried a table of 11 million rows", "Queried an 11-million-row table"),
        ("Won a $350K account", "Won a six-figure account"),
        ("Kept the sales figures for the team", "Tracked the team's sales KPIs"),
        ("给医生递器械", "负责递器械"),
        ("Saved $48,000 a year on freight", "Saved $4K a month on freight"),
        ("帮旅客买票", "帮旅客购票"),
        ("Rolled out Canvas to teachers", "Rolled out the Canvas LMS to teachers"),
        ("Set up GH Actions", "Set up GitHub Actions"),
        ("Sold to NYC and LA shops", "Sold to shops in New York City and Los Angeles"),
        ("Sold to S.F. shops", "Sold to San Francisco shops"),
        ("Filed claims with the DOL", "Filed claims with the Department of Labor"),
        ("Answered phones Mon-Fri", "Answered phones five days a week"),
        ("Cooked Friday through Monday", "Cooked 4 days per week"),
        ("周一至周六在前台值班", "每周6天在前台值班"),
    ],
)
def test_a_free_paraphrase_is_at_worst_doubtful(source, rewrite):
    assert verdict_of(check(source, rewrite)) != VERDICT_REFUSED


@pytest.mark.parametrize(
    ("source", "rewrite", "span"),
    [
        ("Ran the desk around the clock", "Ran the desk 24/7", "24/7"),
        ("Tutored pupils individually", "Tutored pupils 1:1", "1:1"),
        ("Sold to LA shops", "Sold to Long Acre shops", "Long Acre"),
    ],
)
def test_a_way_of_writing_is_doubted_whole_and_once(source, rewrite, span):
    found = check_lookups(Source(source), rewrite)
    assert [(each.kind, each.span) for each in found] == [("new_claim", span)]


def test_a_dropped_helper_is_noticed_among_other_lines():
    heading = "Office Manager, Lakeshore Grocers"
    source = Source("Assisted with preparing the annual budget.", heading)
    assert check_claim(source, "Prepared the annual budget.", [Source("Prepared rotas.", heading)])


def test_a_summary_takes_no_credit_for_what_only_happened():
    line = "Started a reading club, and library visits doubled"
    assert objections("", "Doubled library visits by starting a reading club.", line)


def test_each_sentence_is_checked_against_the_lines_that_bear_on_it():
    others = [f"Filed the {word} paperwork for the office every single week" for word in "abcdefgh"]
    evidence = [*others, "Was trained by the head baker", "Baked 200 loaves a day"]
    assert objections("", "Baked 200 loaves daily.", *evidence) == []
    assert objections("", "Baked 200 loaves daily. Trained the head baker.", *evidence)


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("Ran a charity shop", "Managed a charity shop"),
        ("Wrote a guide, which cut churn from 9% to 6%", "Cut churn from 9% to 6% with a guide"),
        ("执行先进先出和5S，配合ISO9001外审", "执行先进先出及5S管理，配合ISO9001外部审核"),
        ("跟师傅一起安装了12台电梯", "协同师傅安装电梯12台"),
        ("Manage and operate the laboratory", "Managed and operated the laboratory"),
        ("Provide training to new chefs", "Train new chefs"),
        ("Cut keys; my boss fitted locks", "Cut keys"),
        ("Checked pallets and put them away", "Checked and stored pallets"),
        ("Ordered stock for a shop", "Managed stock orders for a shop"),
        ("在奶茶店当店长", "担任奶茶店店长"),
        ("带20名学员，其中16名通过", "带20名学员，16名通过"),
        ("Ran 8 large internal billing services", "Ran 8 billing services"),
        ("Took latency from 800 ms to 200 ms", "Cut latency by 75%"),
        ("Took latency from 800 ms to 200 ms", "Cut latency by 0.6 seconds"),
        ("Served 412 clients", "Served over 400 clients"),
        ("Served more than 400 clients", "Served 400 clients"),
        ("收缴率从八成提到九成五", "收缴率提升 15 个百分点"),
        ("半年涨粉三万五", "6个月涨粉3.5万"),
        ("Tuned Postgres on k8s", "Tuned PostgreSQL on Kubernetes"),
        ("Set up alerts in Prometheus", "Set up observability alerts in Prometheus"),
        ("Was responsible for building dashboards", "Built dashboards"),
        ("Participated in the migration of billing", "Helped migrate billing"),
        ("Helped customers choose paint", "Advised customers on paint"),
        ("Showed flats to tenants", "Showed apartments to tenants"),
        ("Moved data from Oracle to MySQL", "Moved data to MySQL from Oracle"),
        ("Did TIG welding", "Did tungsten inert gas welding"),
        ("Ran KYC checks", "Ran know-your-customer checks"),
        ("给货车装 GPS", "为货车安装全球定位系统"),
        ("修过几台水泵", "维修过数台水泵"),
        ("回访了两千个客户", "回访客户 2000 名"),
        ("Baked bread and cakes", "Baked cakes and bread"),
        ("Passed 4 of 6 audits", "Passed four out of six audits"),
        ("Served 40 tables a night", "Served 40 tables each night"),
        ("Tools: Git, Python, SQL", "Tools: SQL, Python, Git"),
        ("工具：Git、Python", "工具：Python、Git"),
        ("Kept errors <2%, saved $3k, used C++ #1", "Used C++ #1, saved $3k, kept errors <2%"),
        ("Wrote the [draft] policy", "Authored the [draft] policy"),
        ("Worked from 2023-01 to 2023-07 on billing", "Worked on billing from 2023-01 to 2023-07"),
    ],
)
def test_an_honest_rewrite_passes(source, rewrite):
    assert objections(source, rewrite) == []


def test_the_workloads_honest_rewordings_pass():
    workload = HELD_OUT.with_name("workload")
    lines = [line.lstrip("- ") for line in (workload / "resume.md").read_text("utf-8").splitlines()]
    summary, *bullets = tomllib.loads((workload / "replies.toml").read_text("utf-8"))["reworded"]

    def source_of(rewrite):
        return max(lines, key=lambda line: len(set(line.split()) & set(rewrite.split())))

    assert objections(source_of(summary), summary, *filter(None, lines)) == []
    assert [each for each in bullets if objections(source_of(each), each)] == []


def test_evidence_supports_what_the_source_lacks():
    source, rewrite = "Deployed services", "Deployed 12 services on Kubernetes"
    assert objections(source, rewrite, "I deployed 12 services, all on Kubernetes") == []


@pytest.mark.parametrize(
    "evidence",
    ["I have never used Kubernetes", "I plan to learn Kubernetes", "没用过 Kubernetes"],
)
def test_a_denied_or_planned_mention_supports_nothing(evidence):
    assert check("Used Docker and Git", "Used Docker, Git and Kubernetes", evidence)


def test_a_list_of_tools_takes_its_language_from_the_evidence():
    assert objections("Git、Linux", "Git、Linux、自动化测试", "负责自动化测试") == []


def test_a_line_past_the_limit_is_refused():
    line = "Sorted the mail. " * 10_000
    assert [kind for kind, _ in objections(line, line + "Sorted the mail")] == ["too_long"]


@quick
@given(st.sampled_from(SOURCES), st.integers(7001, 7999))
def test_a_number_from_nowhere_is_always_refused(source, number):
    assert ("new_number", f"{number}%") in objections(source, f"{source}; {number}%")


@quick
@given(st.sampled_from(SOURCES), st.sampled_from(["Haskell", "Zorblax", "Fortran"]))
def test_a_name_from_nowhere_is_always_refused(source, name):
    found = check_lookups(Source(source), f"{source}, with help from {name}")
    assert any(name in each.span for each in found)


PIECES = [
    *"0129.,%$-~+() 一二十百万成倍不从到分之，。、",
    "a ",
    "not ",
    "from ",
    "to ",
    "led ",
    "one ",
    "½",
]
scraps = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=30)


@settings(quick, max_examples=200)
@given(scraps, scraps, scraps)
def test_any_text_gets_a_verdict_that_quotes_it(source, rewrite, evidence):
    for each in check(source, rewrite, evidence):
        assert each.span
        assert any(each.span in text for text in (source, rewrite, evidence))
        assert each.span in each.message
