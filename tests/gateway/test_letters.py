"""A run's Letter tab, in Chromium."""

from playwright.sync_api import expect

from tests.gateway.support import PHONE, assert_usable, press, tailor
from tests.letters.samples import DOUBTFUL, FALSE, HONEST, REPLY


def test_a_pasted_letter_is_settled_edited_and_downloaded_on_a_phone(start, browse):
    page = browse(start(), **PHONE)
    tailor(page, tab="letters")
    reply = page.get_by_label("The chat’s reply")
    reply.fill(REPLY[: REPLY.index("store managers")])
    press(page, "Check the reply")
    expect(page.get_by_role("alert")).to_contain_text("stops before its end")
    reply.fill(REPLY)
    press(page, "Check the reply")
    sheet = page.locator(".letter-sheet")
    expect(sheet).to_contain_text(HONEST)
    expect(sheet).not_to_contain_text(DOUBTFUL)
    assert_usable(page)

    press(page, "It is true")
    expect(sheet).to_contain_text(DOUBTFUL)
    refused = page.locator(".proposal", has_text=FALSE)
    expect(refused.get_by_role("button")).to_have_text(["Retype", "Leave it out"])
    press(refused, "Retype")
    expect(page.get_by_label("Write the sentence as it should be.")).to_have_value(FALSE)
    press(page.locator("form.proposal"), "Back")
    page.get_by_role("link", name="Plain text").click()
    expect(page.get_by_role("dialog")).to_contain_text("[Why do you want this job?")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download anyway").click()
    assert "[Why do you want this job?" in download.value.path().read_text()
    page.get_by_label("Why do you want this job?").fill("I shop with you.")
    press(page, "Put it in")
    expect(sheet).to_contain_text("I shop with you.")
    page.get_by_role("link", name="Plain text").click()
    expect(page.get_by_role("dialog")).to_contain_text(FALSE)
    press(page, "Go back and decide")
    press(refused, "Leave it out")
    expect(page.get_by_text("1 sentence is left out")).to_be_visible()
    expect(page.locator(".letters .notices")).to_have_count(0)
    press(page, "Edit the text")
    sheet.fill(sheet.input_value().replace("I shop", "My family shops"))
    page.reload()
    press(page, "Save")
    with page.expect_download() as download:
        page.get_by_role("link", name="Plain text").click()
    assert download.value.suggested_filename.endswith("_Cover-Letter.txt")
    assert f"{DOUBTFUL}\n\nMy family shops with you." in download.value.path().read_text()

    page.get_by_role("radio", name="Greeting").check()
    page.get_by_label("Why do you want this job?").fill("I shop with you")
    page.get_by_label("When can you start?").fill("I can start in May.")
    page.locator(".letter-form button[type=submit]").first.click()
    expect(sheet).to_contain_text("I shop with you. I can start in May.")
