"""Starting, understanding, deciding and taking away, in Chromium."""

import io
import re
import zipfile

import docx
import pypdf
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from tailorbird_gateway.app import PAGE
from tests.gateway.support import (
    PHONE,
    SOURCES,
    answer_yes,
    assert_usable,
    begin,
    card,
    downloaded,
    follow,
    open_tab,
    piece,
    press,
    score,
    tailor,
    upload,
)
from tests.support.mesh import JOB, OTHER_TRADE, RESUME


def exported(page, name="Plain text"):
    open_tab(page, "download")
    return downloaded(page, page.get_by_role("link", name=name).first)


def retype(line, text):
    line.get_by_role("button", name="Retype").first.click()
    line.get_by_label("Your wording").fill(text)


def test_the_example_is_explained_decided_and_taken_away(page):
    expect(page.get_by_role("heading", level=1)).to_contain_text("without inventing")
    assert_usable(page)
    press(page, "Try the example")
    press(page, "Kubernetes: Met")
    expect(page.locator(".evidence")).to_contain_text("12 services to Kubernetes")
    press(page.locator(".gaps").first, "Terraform")
    expect(page.get_by_role("button", name="Terraform: Not found")).to_be_focused()
    expect(page.locator(".breakdown")).to_contain_text("Skills")
    assert_usable(page)

    follow(page, "Review the edits")
    first, line = score(page).inner_text(), piece(page, "12 services")
    expect(line.locator("ins").last).to_have_text("Kubernetes")
    # Deciding on an order moves lines, so each edit is found by its id.
    edits = [page.locator(f"#{one.get_attribute('id')}") for one in page.locator(".is-open").all()]
    for edit in edits:
        press(edit, "Reject")
    expect(score(page)).to_have_text(page.locator(".score-panel .was").inner_text())
    expect(page.locator(".is-open")).to_have_count(0)
    for edit in edits:
        press(edit, "Accept")
    expect(page.locator(".is-rejected")).to_have_count(0)
    expect(score(page)).to_have_text(first)

    retype(piece(page, "engineering lunch"), "Organised lunches for 90 people.")
    page.keyboard.press("Enter")
    expect(piece(page, "90 people").locator(".findings")).to_contain_text("90")
    answer_yes(card(page, "Terraform"), "Provisioned our clusters with Terraform.")
    press(page, "Add this line")
    expect(piece(page, "Provisioned our clusters")).to_contain_text("You confirmed this.")
    assert float(score(page).inner_text()) > float(first)
    press(card(page, "AWS"), "No")
    expect(card(page, "AWS").get_by_role("status")).to_contain_text("was not added")
    assert_usable(page)
    press(page, "Accept all")

    follow(page, "Go to the download")
    picture = page.locator(".preview img").first
    modern = picture.get_attribute("src")
    page.get_by_label("Classic").check()
    expect(picture).not_to_have_attribute("src", modern)
    assert_usable(page)
    files = dict(downloaded(page, link) for link in page.locator(".downloads a").all())
    by_kind = {name.rpartition(".")[2]: content for name, content in files.items()}
    assert sorted(by_kind) == ["docx", "json", "md", "pdf", "txt"]
    text = pypdf.PdfReader(io.BytesIO(by_kind["pdf"])).pages[0].extract_text()
    assert "90 people" in text
    assert "Redis" not in text


def test_a_chinese_resume_on_a_dark_phone_is_named_for_the_job_or_as_uploaded(start, browse):
    page = browse(start(), locale="zh-CN", color_scheme="dark", **PHONE)
    resume = upload("仓储简历 é.md", (PAGE / "examples/resume.zh.txt").read_bytes())
    tailor(page, resume, (PAGE / "examples/posting.zh.txt").read_text(encoding="utf-8"))
    press(page, "Kubernetes: 已满足")
    for tab, text in {"match": "得分构成", "edits": "接受", "steps": "读取简历"}.items():
        open_tab(page, tab)
        expect(page.locator("main")).to_contain_text(text)
        assert_usable(page)
        assert not re.findall(r"[a-z]+ [a-z]+ [a-z]+", page.locator("body").inner_text())
    open_tab(page, "download")
    expect(page.get_by_label("文件名")).to_have_value(re.compile(".+_.+"))
    for_job = page.get_by_label("文件名").input_value()
    assert exported(page, "纯文本")[0] == f"{for_job}.txt"
    press(page, "沿用原文件名")
    name, content = exported(page, "纯文本")
    assert name == "仓储简历 é.txt"
    assert "迁移到Kubernetes" in content.decode()
    press(page, "English")
    page.reload()
    expect(page.get_by_role("heading", name="Take it away")).to_be_visible()


def test_markup_in_a_resume_a_posting_or_a_name_stays_text(page):
    markup = "<script>document.title='run'</script><img src=x onerror=alert(1)>"
    text = f"Ana Tester\n\nExperience\nAcme | Analyst | 2020 - 2023\n- Used SQL for {markup}\n"
    tailor(page, upload("<b>cv.txt", text.encode()), f"{JOB.read_text()}\nAbout {markup}")
    for tab in ("match", "edits"):
        open_tab(page, tab)
        expect(page.locator(".sheet")).to_contain_text(markup)
        assert page.locator("main :is(script, img, b)").count() == 0
    follow(page, "History")
    expect(page.locator(".rows")).to_contain_text("<b>cv.txt")


def test_an_own_word_file_comes_back_with_its_edits_and_screenshots_are_a_posting(page):
    document, file = docx.Document(), io.BytesIO()
    for line in RESUME.read_text().splitlines():
        depth = len(line) - len(line.lstrip("#"))
        style = f"Heading {depth}" if depth else "List Bullet" if line[:1] == "-" else None
        document.add_paragraph(line.lstrip("#- "), style)
    document.save(file)
    page.locator(".drop input").set_input_files(upload("priya.docx", file.getvalue()))
    parts = ("Data Analyst\nRequirements\nStrong PostgreSQL skills", "Experience with Python")
    shots = [upload(f"{number}.png", _picture(text)) for number, text in enumerate(parts)]
    page.locator(".posting-input input").set_input_files(shots)
    press(page, "Tailor my resume")
    expect(page.locator(".posting")).to_contain_text(re.compile("PostgreSQL.*Python", re.S))
    name, content = exported(page, "tracked changes")
    assert re.fullmatch(r"Priya.+\.docx", name)
    assert b"<w:ins " in zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml")


def _picture(text):
    image, file = Image.new("L", (900, 260), "white"), io.BytesIO()
    ImageDraw.Draw(image).multiline_text(
        (30, 30), text, font=ImageFont.load_default(40), spacing=20
    )
    image.save(file, "png")
    return file.getvalue()


def test_a_reading_is_corrected_a_step_redone_and_the_posting_changed(page):
    tailor(page, tab="edits")
    press(piece(page, "claim records"), "Reject")
    open_tab(page, "reading")
    page.get_by_label("Name", exact=True).fill("Priya N. Raman")
    assert_usable(page)
    page.get_by_label("Name", exact=True).press("Enter")
    expect(page.locator(".run-heading")).to_contain_text("Priya N. Raman")
    # Every step rested on the old resume, so the first rerun does them all.
    open_tab(page, "steps")
    press(page, "Redo from here: Finish the whole")
    expect(page.locator(".posting")).to_be_visible()

    open_tab(page, "steps")
    press(page, "Redo from here: Finish the whole")
    expect(page.locator(".posting")).to_be_visible()
    open_tab(page, "edits")
    expect(piece(page, "claim records")).to_contain_text("Rejected")
    open_tab(page, "steps")
    expect(page.locator(".timeline > li").first).to_contain_text("kept from last time")
    page.get_by_label("The posting", exact=True).fill(OTHER_TRADE)
    press(page, "Tailor again")
    expect(page.get_by_role("heading", level=1)).to_have_text("Head Chef")
    expect(page.locator(".posting")).to_be_visible()
    expect(page.locator(".banner")).to_contain_text("poor fit")
    expect(page.locator(".gaps").first).to_contain_text("Experience in this line of work")
    follow(page, "The run before scored")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Senior Data Analyst")


def test_two_tabs_show_their_conflict_and_lose_neither_edit(page):
    tailor(page, tab="edits")
    other = page.context.new_page()
    other.goto(page.url)
    mine, theirs = piece(page, "weekly sales"), piece(other, "weekly sales")
    retype(mine, "Made weekly sales dashboards.")
    retype(theirs, "Ran weekly sales dashboards.")
    press(theirs, "Save")
    expect(theirs).to_contain_text("You typed it.")

    press(mine, "Save")
    expect(mine.get_by_role("alert")).to_contain_text("another tab")
    expect(mine.locator("ins").first).to_have_text("Ran")
    expect(mine.get_by_label("Your wording")).to_have_value("Made weekly sales dashboards.")
    press(mine, "Use mine")
    expect(mine.locator("ins").first).to_have_text("Made")
    mine.locator("summary").click()
    expect(mine.locator(".version").first).to_contain_text("Ran weekly sales dashboards.")


def test_edits_are_decided_by_keyboard_alone(page):
    def tab_to(text):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(text):
                return page.keyboard.press("Enter")
        raise AssertionError(f"{text} cannot be reached")

    expect(page.locator(".drop")).to_be_visible()
    tab_to("Try the example")
    expect(page.locator(".posting")).to_be_visible()
    tab_to("Python")
    expect(page.locator(".evidence")).to_be_visible()
    tab_to("Review the edits")
    expect(page.locator(".resume")).to_be_visible()
    tab_to("Reject")
    expect(page.locator(".is-rejected")).to_have_count(1)
    page.keyboard.type("ja")
    expect(page.locator(".is-accepted")).to_be_focused()


def test_what_cannot_be_used_is_explained_and_costs_no_typing(page, tmp_path):
    page.locator(".posting-input textarea").fill(SOURCES["job"]["text"])
    press(page, "Tailor my resume")
    expect(page.get_by_role("alert")).to_have_text("Add your resume first.")
    (tmp_path / "huge.pdf").write_bytes(bytes(21 * 1024 * 1024))
    page.locator(".drop input").set_input_files(tmp_path / "huge.pdf")
    expect(page.get_by_role("alert").first).to_contain_text("20 MB")

    begin(page, upload("broken.pdf", b"%PDF-1.7 nothing more"))
    expect(page.locator(".split").get_by_role("alert")).to_contain_text("broken.pdf")
    assert_usable(page)
    follow(page, "Use another resume")
    page.locator(".drop input").set_input_files(RESUME)
    press(page, "Tailor my resume")
    expect(page.locator(".posting")).to_contain_text("Fernhill Market")


def test_postings_are_ranked_with_their_shared_gaps(page):
    tailor(page)
    follow(page, "Compare")
    page.get_by_role("button", name="resume.md").click()
    page.get_by_label("Posting 1", exact=True).fill(f"{OTHER_TRADE}- Airflow.")
    page.get_by_label("Posting 2", exact=True).fill("?")
    page.get_by_role("button", name="Fernhill Market").click()
    press(page, "Compare")
    expect(page.locator(".ranking h3")).to_have_text(["Senior Data Analyst, Growth", "Head Chef"])
    expect(page.locator(".ranking .gaps")).to_contain_text("Airflow")
    expect(page.locator(".ranking")).to_contain_text("1 posting could not be read")
    assert_usable(page)
    press(page, "Tailor: Head Chef")
    expect(page.get_by_role("heading", level=1)).to_have_text("Head Chef")


def test_the_history_is_reopened_changed_exported_and_erased(page):
    tailor(page, tab="edits")
    press(card(page, "Airflow"), "No")
    expect(page.locator(".outcome")).to_contain_text("Taken as a no")
    follow(page, "History")
    expect(page.locator(".group h2")).to_have_text("Fernhill Market")
    assert_usable(page)
    follow(page, "Senior Data Analyst")
    expect(page.locator(".posting")).to_be_visible()

    follow(page, "History")
    open_tab(page, "data")
    _, everything = downloaded(page, page.get_by_role("link", name="Download everything"))
    assert zipfile.ZipFile(io.BytesIO(everything)).namelist()
    open_tab(page, "answers")
    press(page, "Change")
    page.get_by_label("Yes", exact=True).check()
    page.get_by_role("textbox").fill("For nightly loads.")
    press(page, "Save")
    expect(page.locator("p.serif")).to_have_text("Yes · For nightly loads.")
    for tab, emptied in {"answers": "No stored answers", "runs": "Nothing tailored yet"}.items():
        open_tab(page, tab)
        page.get_by_role("button", name="Delete").click()
        press(page.get_by_role("dialog"), "Delete")
        expect(page.get_by_text(emptied)).to_be_visible()

    follow(page, "Tailor a resume")
    tailor(page)
    follow(page, "History")
    open_tab(page, "data")
    press(page, "Erase everything")
    press(page.get_by_role("dialog"), "Erase everything")
    expect(page.locator(".drop")).to_be_visible()
    follow(page, "History")
    expect(page.get_by_text("Nothing tailored yet")).to_be_visible()
