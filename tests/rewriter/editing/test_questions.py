import pytest

from tailorbird_common.language.replies import is_denial
from tests.rewriter.editing.tailoring import start_job, start_pair

SKILLS = "## Skills\nGit, Python, Linux\n"


def start_engineer():
    return start_job("Wrote Python services.", rest=SKILLS)


@pytest.mark.parametrize(
    "reply", ["No", "n", "nope.", "I haven't", "Not yet", "没用过", "我不会", "否"]
)
def test_these_are_a_no(reply):
    assert is_denial(reply)


@pytest.mark.parametrize(
    "reply", ["Yes", "Node services", "No-code tools", "Notified users", "不少于5个"]
)
def test_these_are_not(reply):
    assert not is_denial(reply)


async def test_a_question_has_one_id_whatever_the_posting():
    one = await start_job("Wrote Python.", wants="k8s").advise()
    other = await start_job("Fixed bugs.", wants="Go, Terraform and Kubernetes").advise()
    assert one.questions[0].id in [question.id for question in other.questions]


@pytest.mark.parametrize(
    ("reply", "line"),
    [
        ("Yes, I wrote a log parser in Rust", "Wrote a log parser in Rust."),
        ("yes, I used it for a log parser.", "Used Rust for a log parser."),
        ("Yes, for a log parser", "Used Rust for a log parser."),
        ("Yes", "Python, Rust, Git, Linux"),
    ],
)
async def test_an_answer_is_worked_in_and_raises_the_score(reply, line):
    run = await start_engineer().edit()
    await run.advise()
    before = run.tailoring.match.score
    advice = await (await run.answer("Rust", reply)).advise()
    assert line in run.lines
    assert run.tailoring.match.score > before
    assert not [each for each in advice.questions if each.topic == "Rust"]
    assert not [each for each in advice.suggestions if each.supported]


@pytest.mark.parametrize(
    "reply",
    ["No", "Never used Rust", "I would like to learn Rust", "Yes, but only a little", "skip"],
)
async def test_less_than_a_yes_adds_nothing_and_is_not_asked_again(reply):
    run = await start_engineer().answer("Rust", reply)
    assert "Rust" not in " ".join(run.lines)
    assert not [each for each in (await run.advise()).questions if each.topic == "Rust"]


async def test_an_answer_that_cannot_be_used_is_pointed_out():
    run = await start_engineer().answer("Rust", "Yes, the parser is in Rust. It was fun.")
    assert "unused_answer" in [each.rule for each in (await run.advise()).suggestions]


@pytest.mark.parametrize(
    ("reply", "line"),
    [
        ("about 40 a week", "Answered about 40 support tickets a week for Python users."),
        ("40 or 50", "Answered support tickets (40 or 50) for Python users."),
        ("lots", "Answered support tickets for Python users."),
    ],
)
async def test_a_figure_is_set_beside_what_it_counts(reply, line):
    run = start_job("Answered support tickets for Python users.")
    assert line in (await run.answer("how many", reply)).lines


async def test_a_chinese_resume_is_asked_and_answered_in_chinese():
    run = await start_pair("backend_zh").answer("用过Kafka吗", "用过，我用它处理订单消息")
    assert "用Kafka处理订单消息。" in run.lines


async def test_a_yes_that_tells_of_something_else_adds_no_skill():
    run = start_job("Wrote Python services.", wants="Python and payroll", rest=SKILLS)
    await run.answer("payroll", "Yes, I moved our events onto Kafka")
    assert "Moved the events onto Kafka." in run.lines
    assert "payroll" not in " ".join(run.lines).lower()
