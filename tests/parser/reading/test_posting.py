import json

from tailorbird.v1.document_pb2 import File
from tailorbird_parser.reading.posting import extract_text
from tests.parser.reading.support import pdf, picture_of, put, saved, stack

DUTIES = [
    "Plan menus with the head chef",
    "Order from local suppliers",
    "Train the junior cooks",
    "Keep food safety records",
]


def text_of(*contents):
    return extract_text([File(name="job", content=each) for each in contents], print)[0]


def test_wrapped_lines_are_joined_and_bullets_are_not():
    page = stack(
        50, 100, "• Run the kitchen of a busy harbour restaurant and", "   train its cooks"
    )
    assert text_of(pdf(page + put(50, 126, "• Order stock"))) == (
        "- Run the kitchen of a busy harbour restaurant and train its cooks\n- Order stock"
    )


def test_a_saved_page_gives_its_main_text_without_menus_or_scripts():
    page = """<!DOCTYPE html><nav>Jobs Login</nav><script>go()</script><main><h1>Sous
      Chef</h1><a>Apply now</a><ul><li>Plan <b>menus</b> &amp; costs<li>Train</ul></main>"""
    assert text_of(page.encode()) == "Sous Chef\n- Plan menus & costs\n- Train"


def test_a_job_board_s_own_record_of_the_posting_is_preferred():
    record = {"@type": "JobPosting", "title": "Chef", "description": "&lt;p&gt;Cook&lt;/p&gt;"}
    page = f'<html><script type="application/ld+json">{json.dumps(record)}</script><p>More jobs'
    assert text_of(page.encode()) == "Chef\nCook"


def test_screenshots_lose_their_overlap_and_the_app_s_buttons():
    def screenshot(duties):
        bars = put(50, 90, "9:41") + put(50, 220, "Save") + put(150, 220, "Easy Apply")
        page = picture_of(pdf(bars + stack(50, 130, *(f"•  {duty}" for duty in duties))), 200)
        return saved(page.crop((100, 200, 800, 650)), "PNG")

    text = text_of(screenshot(DUTIES[:3]), screenshot(DUTIES[1:]))
    assert text.splitlines() == [f"- {duty}" for duty in DUTIES]
