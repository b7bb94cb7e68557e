"""Using the page as a person does, and a reverse proxy to put in front of it."""

import json
import socket
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.mesh import JOB, RESUME

PROXY_NAME = "jobs.test"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SOURCES = {"resume": {"text": RESUME.read_text()}, "job": {"text": JOB.read_text()}}


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name).filter(has_not_text="Tailorbird").first.click()


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def begin(page, resume=RESUME, posting=SOURCES["job"]["text"]):
    page.locator(".drop input").set_input_files(resume)
    page.locator(".posting-input textarea").fill(posting)
    page.locator("button[type=submit]").click()


def tailor(page, resume=RESUME, posting=SOURCES["job"]["text"], tab=""):
    begin(page, resume, posting)
    expect(page.locator(".posting")).to_be_visible()
    if tab:
        open_tab(page, tab)


def open_tab(page, name):
    page.locator(f".tabs a[href$={name}]").click()


def piece(page, text):
    return page.locator(".piece:not(:has(.piece-kind))", has_text=text).last


def card(page, topic):
    return page.locator(".card", has=page.get_by_role("heading", name=topic, exact=True))


def answer_yes(question, words="", where=None):
    press(question, "Yes")
    if where:
        question.get_by_label("Where it was").select_option(label=where)
    question.get_by_role("textbox").fill(words)
    press(question, "Add my answer")


def score(page):
    return page.locator(".score-panel .now")


def downloaded(page, control):
    """The name and the content of the file that a click gives."""
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def exported(page):
    open_tab(page, "download")
    _, content = downloaded(page, page.locator(".downloads a[href*=FORMAT_TEXT]"))
    open_tab(page, "edits")
    return content.decode()


def assert_usable(page):
    """axe finds no serious fault, nothing spills sideways, and every phrase has its words."""
    violations = Axe().run(page).response["violations"]
    serious = [one for one in violations if one["impact"] in ("serious", "critical")]
    assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    text = page.locator("body").inner_text()
    assert not [leak for leak in ("undefined", "NaN", "_KIND_", "[object") if leak in text]


def blocks(response):
    """A stream's events, each as its fields."""
    fields = (block.split("\n") for block in response.text.strip().split("\n\n"))
    return [dict(line.split(": ", 1) for line in lines) for lines in fields]


def finished_run(http):
    request = {"runId": http.post("api/CreateRun", json=SOURCES).json()["id"]}
    *_, ended, _ = blocks(http.post("api/WatchRun", json=request))
    return json.loads(ended["data"])["runEnded"]


class Proxy(ThreadingHTTPServer):
    """Serves a gateway under another name and a folder."""

    def __init__(self, link):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.upstream = urlsplit(link).netloc
        self.url = f"http://{PROXY_NAME}:{self.server_port}/tools/tailorbird/"
        self.streams = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def cut_streams(self):
        for stream in self.streams[:]:
            with suppress(OSError):
                stream.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class _Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        if not self.path.startswith("/tools/tailorbird/"):
            self.send_error(404)
            return
        path = self.path.removeprefix("/tools/tailorbird")
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        with (
            closing(HTTPConnection(self.server.upstream)) as upstream,
            suppress(OSError, HTTPException),
        ):
            upstream.request(self.command, path, body, dict(self.headers))
            response = upstream.getresponse()
            if "event-stream" in response.getheader("content-type", ""):
                self.server.streams.append(self.connection)
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            while chunk := response.read1():
                self.wfile.write(chunk)

    do_GET = do_POST = do_DELETE = forward

    def log_message(self, *arguments):
        pass
