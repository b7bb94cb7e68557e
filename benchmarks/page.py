"""How heavy and how quick the page is, with no model: python -m benchmarks.page"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tailorbird_cli.mesh import PRIVATE_PORT, in_thread
from tailorbird_cli.page.standalone import serve_standalone
from tailorbird_common.settings import Settings

REPEATS = 30
BYTES_LOADED = """
    () => performance.getEntries().reduce((bytes, entry) => bytes + (entry.transferSize ?? 0), 0)
"""
# From a click on one edit to the frame after the one that shows another score.
MILLISECONDS_TO_NEW_SCORE = """
    ([place, button]) => new Promise((done) => {
        const started = performance.now();
        const painted = () => setTimeout(() => done(performance.now() - started));
        const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(painted);
        });
        const changes = { characterData: true, childList: true, subtree: true };
        observer.observe(document.querySelector(".score-panel .now"), changes);
        document.querySelectorAll(".piece:has(.reject)")[place].querySelector(button).click();
    })
"""


def show_weight(name: str, page: Page) -> None:
    page.wait_for_load_state("networkidle")
    print(f"{name:48}{page.evaluate(BYTES_LOADED) / 1000:6.0f} KB")


def find_scoring_edit(page: Page) -> int:
    """The place of an edit that moves the score. It and those before it are left rejected."""
    page.locator(".piece .reject").first.wait_for()
    score = page.locator(".score-panel .now")
    for place, piece in enumerate(page.locator(".piece:has(.reject)").all()):
        earlier = score.inner_text()
        piece.locator(".reject").click()
        piece.locator(".reject[aria-pressed=true]").wait_for()
        if score.inner_text() != earlier:
            return place
    raise SystemExit("No edit of the example moves the score, so there is nothing to time.")


def time_decisions(page: Page) -> None:
    page.get_by_role("button", name="Try the example").click()
    page.get_by_role("link", name="Review the edits").click()
    place = find_scoring_edit(page)
    times, started = [], time.process_time()
    for _ in range(REPEATS):
        times.append(page.evaluate(MILLISECONDS_TO_NEW_SCORE, [place, ".accept"]))
        page.evaluate(MILLISECONDS_TO_NEW_SCORE, [place, ".reject"])
    processor = (time.process_time() - started) / (2 * REPEATS)
    print(f"{'accepting an edit to its new score, median':48}{median(times):6.0f} ms")
    print(f"{f'the slowest of {REPEATS}':48}{max(times):6.0f} ms")
    print(f"{'CPU time of the services, for each':48}{processor * 1000:6.0f} ms")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        in_thread(serve_standalone(Settings(home=Path(home), model=""), PRIVATE_PORT)) as link,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for locale in ("zh-CN", "en-US"):
            page = browser.new_page(locale=locale)
            page.goto(link)
            page.locator(".drop").wait_for()
            show_weight(f"first load, {locale}, with headers", page)
        time_decisions(page)


if __name__ == "__main__":
    main()
