"""The three verdicts, and correcting a posting, in the page."""

import pytest
from playwright.sync_api import expect

from tests.gateway.support import (
    PHONE,
    assert_usable,
    card,
    open_tab,
    press,
    score,
    tailor,
    upload,
)
from tests.support import claims
from tests.support.claims import PERHAPS, PERHAPS_LINE


def begin_with(page, resume, posting, tab=""):
    tailor(page, upload("cv.md", resume.encode()), posting, tab)


@pytest.mark.parametrize(
    ("device", "words"),
    [({}, ("Yes", "No", "Undo")), ({**PHONE, "locale": "zh-CN"}, ("是", "否", "撤销"))],
)
def test_one_tap_settles_a_perhaps_and_another_undoes_it(start, browse, device, words):
    page, (yes, no, undo) = browse(start(), **device), (f"{word}: {PERHAPS}" for word in words)
    begin_with(page, *claims.with_a_perhaps())
    perhaps, first = card(page, PERHAPS), score(page).inner_text()
    expect(perhaps).to_contain_text(PERHAPS_LINE)
    expect(page.locator("aside .gaps")).not_to_contain_text(PERHAPS)
    assert_usable(page)
    press(perhaps, yes)
    expect(page.locator("p .requirement.is-met", has_text=PERHAPS)).to_be_visible()
    assert float(score(page).inner_text()) > float(first)
    page.reload()
    press(perhaps, undo)
    expect(score(page)).to_have_text(first)
    page.locator("[role=button].is-perhaps").click()
    press(page.locator(".evidence"), no)
    expect(page.locator("aside .gaps")).to_contain_text(PERHAPS)
    assert_usable(page)
    page.locator("[role=button].is-met", has_text="Java").click()
    page.locator(".evidence .settle button").click()
    expect(page.locator("aside .gaps")).to_contain_text("Java")
    press(page.locator(".evidence"), f"{words[2]}: Java")
    expect(page.locator("[role=button].is-met", has_text="Java")).to_be_visible()
    open_tab(page, "edits")
    expect(card(page, "Terraform")).to_be_visible()
    expect(card(page, PERHAPS)).to_have_count(0)


def test_the_reading_is_corrected_and_the_score_follows(page):
    begin_with(page, claims.resume(), claims.posting("Java", "Snowflake or BigQuery"))
    page.locator(".ask-headings").get_by_label("Company").fill("<b>Oakmere</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".run-heading")).to_contain_text("<b>Oakmere</b>")
    expect(page.locator(".ask-headings")).to_have_count(0)
    first, group = score(page).inner_text(), "Snowflake or BigQuery"
    press(page, "BigQuery: Not found")
    press(page, f"Make it preferred: {group}")
    expect(score(page)).not_to_have_text(first)
    press(page, f"Make it required: {group}")
    expect(score(page)).to_have_text(first)
    press(page, f"Strike it: {group}")
    expect(page.locator(".struck li")).to_have_count(1)
    expect(page.locator(".legend")).to_contain_text("0 not found")
    assert_usable(page)
    press(page.locator(".posting"), f"Put it back: {group}")
    expect(score(page)).to_have_text(first)
    missed = page.get_by_label("A requirement that was missed")
    missed.fill("Java")
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("already have that")
    missed.fill("Rust")
    page.reload()
    press(page, "Add")
    expect(page.get_by_role("button", name="Rust: Not found")).to_be_visible()
    expect(missed).to_have_value("")


def test_a_yes_to_alternatives_says_which(page):
    begin_with(page, claims.resume(), claims.posting("Java", "Snowflake or BigQuery"), "edits")
    question = card(page, "Snowflake or BigQuery")
    press(question, "Yes")
    question.get_by_label("BigQuery", exact=True).check()
    press(question, "Add my answer")
    expect(question).to_contain_text("BigQuery was added to your skills.")
    assert_usable(page)
