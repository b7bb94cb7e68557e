"""Interview reports in Chromium, on one server. The interviews are sat over HTTP."""

import json

import pytest
from playwright.sync_api import expect

from tests.gateway.support import PHONE, assert_usable, blocks, follow, press, score
from tests.support import claims
from tests.support.scripted_model import Reply

CARELESS = "I never check the drug or the dose against the order; that is a waste of time."
CAREFUL = "给药前我会对照医嘱，核对药名、剂量、用法和时间。"
FACT = "At Harbour Books I deployed 6 services on Kubernetes."
NURSE = {"role": "Registered nurse", "weakSpots": ["Medication safety"]}


@pytest.fixture
def http(link, visit):
    return visit(link)


@pytest.fixture
def report(link, browse, http):
    """Ends an interview, and opens its report."""

    def opened(sitting, **options):
        http.post("api/EndInterview", json={"interviewId": sitting.now["id"]}).raise_for_status()
        page = browse(f"{link}#/interviews/{sitting.now['id']}", **options)
        expect(page.locator(".graded").first).to_be_visible()
        return page

    return opened


class Sitting:
    def __init__(self, http, count=20, **intake):
        self._http = http
        self._talk("StartInterview", intake=intake, questionCount=count)

    def _talk(self, method, **request):
        *_, last, _ = blocks(self._http.post(f"api/{method}", json=request))
        self.now = json.loads(last["data"])["interview"]
        self.turn = self.now["turns"][-1]

    def say(self, **reply):
        to = {"interviewId": self.now["id"], "replyTo": self.now["awaitedSequence"]}
        self._talk("SubmitAnswer", **to, **reply)

    def answer(self, text, where):
        """Skip to a question whose turn holds `where`, and leave its follow-ups unanswered."""
        while where not in json.dumps(self.turn, ensure_ascii=False):
            self.say(intent="INTENT_SKIP")
        number = self.turn["number"]
        self.say(text=text)
        if self.now["awaitedSequence"] and self.turn["number"] == number:
            self.say(intent="INTENT_SKIP")
        return self


def documents(name="Ana Tester", title="Engineer"):
    resume = claims.resume().replace("Ana Tester", name)
    posting = claims.posting("Java", "Kubernetes", title=title)
    return {"resume": {"text": resume}, "job": {"text": posting}}


def tailored(http, sources):
    request = {"runId": http.post("api/CreateRun", json=sources).json()["id"]}
    http.post("api/WatchRun", json=request)
    return request


def test_an_error_is_named_and_quoted_and_a_dispute_moves_the_score(http, report):
    page = report(Sitting(http, profile=NURSE).answer(CARELESS, "giving a medication"))
    graded = page.locator(".graded", has_text="giving a medication")
    mark = graded.locator(".marks > li").first
    expect(mark.locator(".tag")).to_have_text("Error")
    expect(mark).to_contain_text("Check the drug, dose, route and time")
    expect(mark.locator("blockquote")).to_contain_text(CARELESS)
    expect(score(page)).to_have_text("0")
    mark.get_by_role("button", name="Dispute").click()
    assert_usable(page)
    press(mark, "I made this point")
    expect(mark.locator(".tag")).to_have_text("Made")
    expect(graded).to_contain_text("You disputed this grade, which was 0.")
    expect(score(page)).not_to_have_text("0")
    follow(page, "See your progress")
    expect(page.locator("tr", has_text="unproven")).to_contain_text("Medication safety")
    page.go_back()
    mark.get_by_role("button", name="Undo").click()
    expect(mark.locator(".tag")).to_have_text("Error")
    expect(score(page)).to_have_text("0")


def test_marks_and_the_prompt_for_a_chat_in_chinese_on_a_phone(http, report):
    sitting = Sitting(http, profile=NURSE, language="zh").answer(CAREFUL, "给药时")
    permissions = ["clipboard-read", "clipboard-write"]
    page = report(sitting, locale="zh-CN", permissions=permissions, **PHONE)
    expect(page.locator(".marks > li", has_text="答到了")).to_contain_text(CAREFUL)
    press(page, "复制提示词")
    expect(page.get_by_text("已复制")).to_be_visible()
    assert CAREFUL in page.evaluate("navigator.clipboard.readText()")
    assert_usable(page)


def test_a_fact_goes_under_the_job_that_is_picked_and_its_story_has_no_score(http, report):
    run = tailored(http, documents())
    page = report(Sitting(http, **run).answer(FACT, "TURN_KIND_PROJECT"), **PHONE)
    expect(page.locator(".score-panel")).to_contain_text("no score for knowledge")
    expect(page.locator(".score-panel .telling")).to_contain_text("How your stories were told")
    expect(page.locator(".graded .telling")).to_contain_text("does not say whether")
    expect(page.locator(".score-panel .now, .graded .bar")).to_have_count(0)

    expect(page.get_by_label("Your wording")).to_have_value(FACT)
    job = page.get_by_label("Which job does it belong to?")
    expect(job).to_have_value("")
    assert_usable(page)
    job.select_option(job.locator("option", has_text="Harbour Books").get_attribute("value"))
    press(page, "It is true; use it")
    follow(page, "See what it adds")
    entry = page.locator(".entry", has_text="Packed 200 orders")
    press(entry, "Add this line")
    expect(entry.locator(".piece-text", has_text="6 services on Kubernetes")).to_be_visible()
    expect(page.locator(".entry", has_text="Northwind")).not_to_contain_text("Kubernetes")


def test_an_offer_whose_question_was_since_answered_changes_nothing(http, report):
    run = tailored(http, documents())
    sitting = Sitting(http, **run).answer(FACT, "TURN_KIND_PROJECT")
    page = report(sitting)
    [offer] = [
        turn["grade"]["offer"] for turn in sitting.now["turns"] if "offer" in turn.get("grade", {})
    ]
    denial = {"questionId": offer["question"]["id"], "reply": "REPLY_NO"}
    before = http.post("api/AnswerQuestions", json={**run, "answers": [denial]}).json()["result"]
    page.get_by_label("Which job does it belong to?").select_option(label="None of these")
    press(page, "It is true; use it")
    expect(page.get_by_role("alert")).to_contain_text("answered")
    assert http.post("api/GetRun", json=run).json()["result"] == before


def test_practising_again_keeps_the_person_and_the_job(http, report):
    sitting = Sitting(http, **documents("Bea Okafor", "Platform Engineer"))
    tailored(http, documents("Carl Jensen"))
    page = report(sitting.answer(FACT, "TURN_KIND_PROJECT"))
    page.get_by_label("Which job does it belong to?").select_option(label="None of these")
    press(page, "It is true; use it")
    expect(page.get_by_text("kept for the next time")).to_be_visible()
    press(page, "Practise again")
    expect(page.locator(".interview h1")).to_have_text("Platform Engineer")
    again = http.post("api/GetInterview", json={"interviewId": page.url.rpartition("/")[2]}).json()
    assert again["id"] != sitting.now["id"]
    assert again["candidateId"] == sitting.now["candidateId"]
    follow(page, "Practise")
    expect(page.locator(".banner").first).to_contain_text("Bea Okafor")
    expect(page.get_by_label("The job").locator("option").first).to_contain_text("Carl Jensen")


def test_two_answers_of_five_are_not_compared_with_last_time(http, report):
    def sit(count):
        sitting = Sitting(http, count, profile={"role": "Line cook, 3 years"})
        while sitting.now["awaitedSequence"] and (count > 5 or sitting.turn["number"] < 3):
            sitting.answer("I keep raw meat below cooked food, and wash my hands first.", "")
        return sitting

    sit(6)
    expect(report(sit(6)).locator(".score-panel")).to_contain_text("since last time")
    page = report(sit(5))
    expect(page.locator(".score-panel")).not_to_contain_text("since last time")


@pytest.mark.parametrize(
    ("retold", "shown"),
    [
        ("I check the drug and the dose against the order.", "it passed the fact check"),
        ("I checked 400 doses against the order at Mercy Hospital.", "is not shown"),
    ],
)
def test_a_models_correction_and_stronger_answer(
    start, visit, browse, scripted_model, retold, shown
):
    right, wrong = "I check the drug and the dose against the order.", "Tablets cannot do harm."
    replies = {
        "interview_grade": {
            "answers_question": True,
            "hits": [{"point": 2, "words": right}],
            "contradictions": [],
            "cleared": [1, 2, 3, 4],
            "errors": [{"words": wrong, "correction": "Any medicine can do harm."}],
            "score": 30,
            "comment": "One check is right, and one claim is wrong.",
        },
        "interview_improve": {"sentences": [{"made_from": [right], "text": retold}]},
    }
    scripted_model.script = lambda request: replies.get(request.prompt, Reply("{}"))
    link = start(model="scripted", openai_base_url=scripted_model.url)
    sitting = Sitting(visit(link), 1, profile=NURSE).answer(f"{right} {wrong}", "medication")
    page = browse(f"{link}#/interviews/{sitting.now['id']}", color_scheme="dark")
    expect(page.locator(".graded")).to_contain_text(shown)
    expect(page.get_by_text("Mercy Hospital")).to_have_count(0)
    expect(page.get_by_role("button", name="Copy the prompt")).to_have_count(0)
    mark = page.locator(".marks > li", has_text="Any medicine can do harm.")
    expect(mark.locator(".tag")).to_have_text("Error")
    assert_usable(page)
    mark.get_by_role("button", name="Dispute").click()
    press(mark, "That was no error")
    expect(mark.locator(".tag")).to_have_text("Disputed")
