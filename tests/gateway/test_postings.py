"""Giving postings on the page: by link, by file, and several at once."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfWriter

from tests.gateway.support import PHONE, assert_usable, follow, press, upload
from tests.support.job_site import PLAIN, JobSite, page, record
from tests.support.mesh import JOB, RESUME


@pytest.fixture
def site():
    with JobSite({"/1": page("", record()), "/2": page(PLAIN), "/wall": (403, {}, "")}) as site:
        yield site


@pytest.fixture
def link(start):
    return start(fetch_private_networks="127.0.0.1")


def locked_pdf():
    writer, content = PdfWriter(), io.BytesIO()
    writer.add_blank_page(200, 200)
    writer.encrypt("secret")
    writer.write(content)
    return upload("locked.pdf", content.getvalue())


def runs(http):
    return http.post("api/ListRuns", json={}).json()["runs"]


def test_a_link_is_fetched_and_mended_and_the_next_job_needs_only_a_posting(
    link, browse, visit, site
):
    tab, http = browse(link, **PHONE), visit(link)
    box = tab.get_by_label("The posting", exact=True)
    expect(tab.get_by_role("link", name="No resume yet?")).to_have_attribute("href", "#/new")
    tab.locator(".drop input").set_input_files(RESUME)
    box.fill(f"{site.url}/1")
    expect(tab.locator(".posting-link")).to_contain_text("127.0.0.1")
    mended = box.input_value().replace("Excel", "Sage")
    box.fill(mended)

    tab.locator(".posting-input input").set_input_files(locked_pdf())
    press(tab, "Tailor my resume")
    expect(tab.locator(".posting-input + .problem")).to_contain_text("locked.pdf is protected")
    press(tab, "Remove: locked.pdf")
    expect(box).to_have_value(mended)
    assert_usable(tab)
    press(tab, "Tailor my resume")
    expect(tab.locator(".posting")).to_contain_text("Sage")

    tab.evaluate("location.hash = '#/tailor'")
    expect(tab.locator(".last-used button")).to_have_attribute("aria-pressed", "true")
    box.fill(f"{site.url}/wall")
    expect(tab.get_by_role("alert")).to_contain_text("paste the posting's text")
    assert not box.evaluate("box => box.checkValidity()")
    box.fill(JOB.read_text())
    press(tab, "Tailor my resume")
    expect(tab.locator(".posting")).to_contain_text("Fernhill Market")
    second, first = runs(http)
    assert [run["job"]["link"] for run in (first, second)] == [f"{site.url}/1", f"{site.url}/wall"]
    assert first["resume"]["id"] == second["resume"]["id"]


def test_compare_takes_several_postings_and_tailors_what_is_shown_once(link, browse, visit, site):
    tab, http = browse(link), visit(link)
    follow(tab, "Compare")
    tab.get_by_label("Posting 1", exact=True).fill(f"{site.url}/1\n{site.url}/2\n")
    expect(tab.locator(".posting-link")).to_have_count(2)
    press(tab, "Add a posting")
    files = [upload(f"{name}.txt", JOB.read_bytes()) for name in "abc"]
    tab.locator(".posting-input input").last.set_input_files(files)
    tab.locator(".drop input").set_input_files(upload("old.txt", b"Ana Ruiz\nSkills\nSQL, Excel"))
    press(tab, "Compare")
    rows = tab.locator(".ranking .rows > li")
    expect(rows).to_have_count(5)
    expect(rows.filter(has_text="Posting 4 · b.txt")).to_contain_text("Senior Data Analyst")
    expect(tab.locator(".ranking section > .notices")).to_contain_text("No job")
    assert_usable(tab)

    tab.locator(".drop input").set_input_files(upload("new.md", RESUME.read_bytes()))
    expect(tab.locator(".ranking")).to_contain_text("the resume that you had before")
    # The run is made, but the reply is lost.
    tab.route(
        "**/CreateRun",
        lambda route: (route.fetch(), route.abort()),
        times=1,
    )
    press(tab, "Tailor: Head Chef")
    expect(rows.get_by_role("alert")).to_be_visible()
    press(tab, "Tailor: Head Chef")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Head Chef")
    [run] = runs(http)
    assert (run["resume"]["name"], run["job"]["link"]) == ("new.md", f"{site.url}/2")

    follow(tab, "Compare")
    press(tab, "Compare")
    expect(tab.locator(".ranking .banner")).to_have_count(0)
    expect(rows).to_have_count(5)
    tab.reload()
    rows.filter(has_text="b.txt").get_by_role("button").click()
    expect(tab.locator(".posting")).to_contain_text("Fernhill Market")
    assert runs(http)[0]["resume"]["id"] == run["resume"]["id"]


def test_a_saved_application_fills_the_posting(link, browse, visit):
    posting = {"text": JOB.read_text(), "link": "https://jobs.test/7"}
    saved = visit(link).post("api/CreateApplication", json={"posting": posting}).json()
    tab = browse(f"{link}#/tailor/{saved['id']}")
    expect(tab.get_by_label("The posting", exact=True)).to_have_value(saved["postingText"])
    expect(tab.locator(".posting-link a")).to_have_attribute("href", posting["link"])
