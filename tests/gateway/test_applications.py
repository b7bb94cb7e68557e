"""Applications in the page, and the history and the masthead when things go wrong."""

import io
import re

from playwright.sync_api import expect
from pypdf import PdfReader

from tailorbird_common.settings import Settings
from tests.gateway.support import (
    PHONE,
    SOURCES,
    assert_usable,
    downloaded,
    finished_run,
    follow,
    open_tab,
    press,
)
from tests.support.mesh import OTHER_TRADE, RESUME, create_key
from tests.support.model_scripts import honest, is_rewrite
from tests.support.scripted_model import Reply


def test_a_posting_is_saved_tailored_sent_and_followed_up_on_a_phone(start, browse):
    page = browse(f"{start()}#/", timezone_id="America/Los_Angeles", **PHONE)
    expect(page.locator(".drop")).to_be_visible()
    follow(page, "Applications")
    follow(page, "Save a posting")
    page.locator("textarea").fill(SOURCES["job"]["text"])
    press(page, "Save")
    follow(page, "Tailor a resume")
    page.locator(".drop input").set_input_files(RESUME)
    page.locator("button[type=submit]").click()
    expect(page.locator(".posting")).to_be_visible()

    page.locator(".wordmark").click()
    expect(page.locator(".applications li")).to_have_count(1)
    follow(page, "Download and send")
    page.get_by_label("Classic").check()
    sent = downloaded(page, page.locator(".downloads a[href*=FORMAT_PDF]"))
    expect(page.locator(".mark-sent")).to_contain_text("PDF · Classic")
    press(page, "Mark as sent")
    expect(page.get_by_text("the files are kept")).to_be_visible()
    follow(page, "Open the application")
    kept = downloaded(page, page.locator(".sent-files a"))
    # Each PDF holds the second in which it was made.
    assert (kept[0], drawing_of(kept[1])) == (sent[0], drawing_of(sent[1]))

    page.get_by_label("Follow up on").fill("2020-03-01")
    page.get_by_label("Notes").fill("<b>Ask Dana</b>")
    page.get_by_text("Title, company and link").click()
    page.get_by_label("Link", exact=True).fill("javascript:alert(1)")
    page.get_by_label("Follow up on").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The link must")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    page.get_by_label("Link", exact=True).fill("https://jobs.example/41")
    page.reload()
    expect(page.get_by_label("Notes")).to_have_value("<b>Ask Dana</b>")
    press(page, "Save")
    expect(page.locator(".next-step")).to_contain_text("Mar 1, 2020")
    assert_usable(page)

    follow(page, "Applications")
    expect(page.locator(".is-due li")).to_contain_text("Senior Data Analyst")
    assert_usable(page)
    _, table = downloaded(page, page.get_by_role("link", name="spreadsheet"))
    assert b"Ask Dana" in table
    follow(page, "Follow up")
    press(page, "Done; remind me in a week")
    press(page, "I have an interview")
    expect(page.locator(".next-step a")).to_have_attribute("href", re.compile("#/practise/."))
    press(page, "Delete this application")
    press(page.get_by_role("dialog"), "Delete this application")
    expect(page.get_by_text("No applications yet")).to_be_visible()
    press(page, "More")
    follow(page, "Model")
    expect(page).to_have_url(re.compile("#/model"))


def test_a_letter_and_the_score_of_what_was_sent_outlast_a_later_run(start, visit, browse):
    link = start()
    http = visit(link)
    first = finished_run(http)
    writing = {"runId": first["id"], "kind": "LETTER_KIND_GREETING"}
    greeting = http.post("api/WriteLetter", json=writing).json()
    http.post("api/EditLetter", json={"letterId": greeting["id"], "text": "Could we talk?"})
    letter = http.post("api/WriteLetter", json={**writing, "kind": "LETTER_KIND_LETTER"}).json()
    second = finished_run(http)
    page = browse(f"{link}#/runs/{second['id']}/download")
    expect(page.get_by_label("Message to a recruiter · written for another")).to_be_checked()
    expect(page.get_by_label("Cover letter")).not_to_be_checked()
    expect(page.locator(".mark-sent")).to_contain_text("may differ from what you sent")
    page.evaluate(f"location.hash = '#/runs/{first['id']}/letters'")
    page.locator("a[href*=ExportLetter][href*=FORMAT_TEXT]").click()
    downloaded(page, page.get_by_role("link", name="Download anyway"))
    http.post("api/EditLetter", json={"letterId": letter["id"], "text": "Dear Sam, hello."})
    page.evaluate(f"location.hash = '#/runs/{second['id']}/download'")
    expect(page.locator(".mark-sent")).to_contain_text("You have changed a letter")
    press(page, "Mark as sent")
    follow(page, "Open the application")
    expect(page.locator(".sent-files li")).to_have_count(3)

    deleting = {"action": "CORRECTION_ACTION_DELETE"}
    sections = http.post("api/GetRun", json={"runId": second["id"]}).json()["result"]["resume"][
        "sections"
    ]
    corrections = [{**deleting, "targetId": one["id"]} for one in sections[1:]]
    cut = http.post("api/EditResume", json={"runId": second["id"], "corrections": corrections})
    [listed] = http.post("api/ListApplications", json={}).json()["applications"]
    assert listed["score"] == second["scoreAfter"] > cut.json()["scoreAfter"]


def test_the_history_shows_the_rest_when_the_only_match_is_deleted(start, visit, browse):
    link = start()
    http = visit(link)
    finished_run(http)
    for _ in range(7):
        http.post("api/CreateRun", json={**SOURCES, "job": {"text": OTHER_TRADE}})
    page = browse(f"{link}#/history")
    page.get_by_role("searchbox").fill("Fernhill")
    expect(page.locator(".rows li")).to_have_count(1)
    page.get_by_role("button", name="Delete").click()
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".rows li")).to_have_count(7)


def test_the_history_follows_a_run_that_is_under_way(start, visit, browse, scripted_model):
    scripted_model.script = lambda request: Reply(honest(request), delay=120 * is_rewrite(request))
    link = start(model="scripted", openai_base_url=scripted_model.url)
    visit(link).post("api/CreateRun", json=SOURCES)
    page = browse(f"{link}#/history")
    expect(page.locator(".rows .tag")).to_have_text("under way")
    scripted_model.released.set()
    expect(page.locator(".rows .now")).to_be_visible()


def test_a_download_and_a_sign_out_say_that_the_server_is_away(hosted, stores, browse):
    page = browse(hosted, **PHONE)
    page.get_by_label("Your key").fill(create_key(Settings(**stores), "acme", "ana"))
    press(page.locator("form"), "Sign in")
    expect(page.locator(".user")).to_have_text("ana")
    follow(page, "History")
    open_tab(page, "data")
    page.context.set_offline(True)
    follow(page, "Download everything")
    expect(page.locator("main .problem")).to_contain_text("cannot be reached")
    press(page, "More")
    press(page, "Sign out")
    expect(page.get_by_text("You are still signed in.")).to_be_in_viewport()


def drawing_of(pdf):
    return [page.get_contents().get_data() for page in PdfReader(io.BytesIO(pdf)).pages]
