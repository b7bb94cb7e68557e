"""Using one's own chat, and reviewing a whole draft, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tailorbird_gateway.app import PAGE
from tests.gateway.support import (
    PHONE,
    assert_usable,
    exported,
    follow,
    piece,
    press,
    tailor,
    upload,
)
from tests.rewriter.export.layouts import BULLETS, MORE
from tests.rewriter.export.word_files import JOB, table, word_file
from tests.support import model_scripts

RESUME, POSTING, CHINESE_RESUME = (
    (PAGE / f"examples/{name}.txt").read_text(encoding="utf-8")
    for name in ("resume.en", "posting.en", "resume.zh")
)
REPLY = """Here is your resume, tailored to the posting:

---
# Maya Okafor
Senior Backend Engineer

## Skills
- Backend: Django, Postgres, Kafka
- Tools: Docker, Linux, Git

## Experience
### Cedar Freight
Backend Engineer | Portland, OR | Mar 2022 - Present
- Built the shipment tracking API in Django, which serves 4 million requests a day.
- Moved 30 services to Kubernetes, cutting deploy time from 40 minutes to 8.
- Tuned Postgres indexes so that the slowest report runs in 3 seconds instead of 45.

### Harbour Lane Books
Software Developer | Eugene, OR | Jul 2019 - Feb 2022
- Built alerts in Grafana that caught 9 outages before customers did.
- Led the migration of the checkout to a REST API.

## Education
### Oregon State University
B.S. Computer Science | Sep 2015 - Jun 2019
---

Good luck with the application!
"""
# The lines of the sheet that are said to be in the resume.
LINES_SHOWN = """(sheet) => {
    const copy = sheet.cloneNode(true);
    copy.querySelectorAll("del, .piece-kind, h3:has(.tag)").forEach((one) => one.remove());
    return [...copy.querySelectorAll("header > p, h3, .entry-heading, .piece-text")]
        .map((line) => line.textContent);
}"""
CALL = """async ([method, request]) => {
    const { call } = await import("./page/lib/api.js");
    return call(method, { runId: location.hash.split("/")[2], ...request });
}"""


@pytest.fixture
def example(link, browse):
    def opened(**options):
        page = browse(link, **options)
        page.locator(".form-footer button[type=button]").click()
        page.locator(".card a[href$=edits]").click()
        return page

    return opened


def submit(page, headline="", sections=(), **entries):
    """A draft as an agent would send it. Entries, sections and sources are named by their words."""
    resume = page.evaluate(CALL, ["GetRun", {}])["result"]["resume"]
    parts = [entry for section in resume["sections"] for entry in section["entries"]]
    lines = [line for entry in parts for line in entry["body"]]

    def id_of(words, among):
        return next((one["id"] for one in among if words in str(one)), words)

    def line(text, *sources):
        return {"text": text, "sourceIds": [id_of(words, lines) for words in sources]}

    titles = [{"id": one["id"], "kind": one["kind"]} for one in resume["sections"]]
    draft = {
        "headline": headline,
        "sectionOrder": [id_of(kind, titles) for kind in sections],
        "entries": [
            {"entryId": id_of(name, parts), "lines": [line(*one) for one in written]}
            for name, written in entries.items()
        ],
    }
    page.evaluate(CALL, ["SubmitDraft", {"draft": draft}])
    page.reload()


def assert_exported_as_shown(page):
    expect(page.locator(".piece[aria-busy]")).to_have_count(0)
    shown = " ".join(page.locator(".resume").evaluate(LINES_SHOWN))
    text = exported(page)
    assert re.findall(r"\w+", shown.lower()) == re.findall(r"\w+", text.lower())
    return text


def test_a_chats_reply_becomes_checked_edits(example):
    page = example(permissions=["clipboard-read", "clipboard-write"])
    press(page, "Copy the prompt")
    expect(page.locator(".chat")).to_contain_text("Copied")
    prompt = page.evaluate("navigator.clipboard.readText()")
    assert "Juniper Pay" in prompt
    assert "maya.okafor@" not in prompt
    press(page, "See what is copied")
    expect(page.get_by_label("The prompt")).to_have_value(prompt)
    assert_usable(page)

    box, cut_off = page.get_by_label("The chat’s reply"), REPLY.partition(" serves 4")[0]
    box.fill(cut_off)
    press(page, "Check the reply")
    expect(page.get_by_role("alert")).to_contain_text("cut off")
    page.reload()
    expect(box).to_have_value(cut_off)

    box.fill(REPLY)
    press(page, "Check the reply")
    expect(page.locator(".chat + .banner")).to_contain_text("Refused: 2.")
    expect(box).to_be_hidden()
    page.get_by_label("Refused (2)").check()
    expect(page.locator(".version mark")).to_have_text(["Kafka", "30"])
    page.get_by_label("Needs you").check()
    expect(page.locator(".piece:not(.is-awaiting)")).to_have_count(0)
    assert_usable(page)
    press(piece(page, "Led the migration"), "It is true; use it")
    expect(piece(page, "You confirmed this.")).to_be_focused()
    page.get_by_label("Everything").check()
    text = assert_exported_as_shown(page)
    assert "Led the migration" in text
    assert not re.search("Kafka|30 services|lunch|Good luck", text)


def test_a_refused_clipboard_and_a_reply_in_a_file_on_a_chinese_phone(example):
    page = example(locale="zh-CN", **PHONE)
    page.evaluate("() => { navigator.clipboard.write = () => Promise.reject(new Error()); }")
    press(page, "复制提示词")
    prompt = page.get_by_label("提示词")
    expect(prompt).to_be_focused()
    assert prompt.evaluate("box => box.selectionEnd - box.selectionStart") > len(CHINESE_RESUME)

    picker = page.locator(".chat input[type=file]")
    picker.set_input_files(upload("other.md", REPLY.encode()))
    expect(page.get_by_role("alert")).to_contain_text("不是对当前简历的改写")
    assert_usable(page)
    reply = re.sub(r"\d+ ?个服务", "300个服务", CHINESE_RESUME)
    picker.set_input_files(upload("reply.md", reply.encode()))
    expect(page.locator(".chat + .banner")).to_contain_text("1 处未通过核对")
    assert "300个服务" not in assert_exported_as_shown(page)


def test_every_kind_of_edit_is_shown_as_it_is_exported(link, browse):
    page, resume = browse(link), f"{RESUME}\n## Interests\nBirdwatching and baking.\n"
    tailor(page, upload("resume.md", resume.encode()), POSTING, tab="edits")
    expect(page.locator(".resume")).to_be_visible()
    merged = "Tuned Postgres indexes, and built the shipment tracking API in Django."
    submit(
        page,
        headline="Backend Engineer | Django",
        sections=["SKILLS", "WORK", "EDUCATION"],
        Birdwatching=[],
        Cedar=[(merged, "Tuned", "shipment")],
        Harbour=[
            ("Built alerts in Grafana.", "Grafana"),
            ("Caught 9 outages before customers did.", "Grafana"),
            ("Participated in the migration of the checkout to a REST API.", "checkout"),
        ],
        skills=[("Backend: Django, Postgres",), ("Tools: Docker, Linux",)],
    )
    expect(piece(page, merged).locator(".sources li")).to_contain_text(["slowest", "4 million"])
    expect(page.locator("h3:has(.tag)")).to_have_text("Interests not included")
    held = page.locator(".is-awaiting", has_text="12 services")
    expect(held.locator(".findings")).to_contain_text("would no longer show")
    assert_usable(page)
    text = assert_exported_as_shown(page)
    assert re.search(r"\| Django.*Tools:.*12 services.*Grafana\.\n. Caught", text, re.S)

    press(held, "Use it anyway")
    press(page.locator(".is-left-out", has_text="lunch"), "Put it back")
    press(page.locator(".is-left-out", has_text="Birdwatching"), "Put it back")
    press(piece(page, merged), "Reject")
    press(page.locator(".piece", has_text="The sections are in a new order"), "Reject")
    headline = page.locator(".resume > header .piece")
    press(headline, "Retype")
    headline.get_by_label("Your wording").fill("Django Engineer")
    press(headline, "Save")
    expect(headline).to_contain_text("You typed it.")
    text = assert_exported_as_shown(page)
    assert re.search(r"Django Engineer.*lunch.*4 million.*Tools:.*Birdwatching", text, re.S)
    assert "12 services" not in text


def test_an_edit_that_the_own_word_file_cannot_hold_says_so_until_it_is_shortened(link, browse):
    page = browse(link)
    tailor(page, upload("cv.docx", word_file(JOB, table([BULLETS], exact_height=60))), tab="edits")
    line = piece(page, "Alpha")
    line.press("e")
    line.get_by_label("Your wording").fill(f"Alpha{MORE * 2}")
    press(line, "Save")
    page.get_by_label("Needs you (1)").check()
    expect(line).to_contain_text("does not fit its box")
    follow(line, "Take a new document")
    expect(page.get_by_role("link", name="A new document in this theme")).to_be_visible()
    page.go_back()
    press(line, "Shorten it")
    line.get_by_label("Your wording").fill("Alpha, in short.")
    press(line, "Save")
    expect(line.locator(".proposal")).to_have_count(0)


def test_a_models_run_shows_its_plan_and_tokens_and_still_offers_the_chat(
    start, browse, scripted_model
):
    scripted_model.script = model_scripts.honest
    page = browse(start(model="scripted", openai_base_url=scripted_model.url))
    tailor(page, upload("resume.md", RESUME.encode()), POSTING, tab="edits")
    expect(page.locator(".plan dd")).to_have_text(["the job", "A fit"])
    expect(page.locator(".run-heading")).to_contain_text(re.compile(r"[1-9][\d,]* tokens sent"))
    copy = page.get_by_role("button", name="Copy the prompt")
    expect(copy).to_be_hidden()
    page.get_by_text("Use the chat that you have").click()
    expect(copy).to_be_visible()
