import shutil
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tailorbird_cli.mesh import PRIVATE_PORT, in_thread, serve_orchestrator
from tailorbird_cli.page.standalone import serve_standalone
from tailorbird_common.settings import Settings
from tailorbird_gateway.server import serve_gateway
from tests.gateway.support import PROXY_NAME

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def start(stores):
    """Starts the page alone with some settings changed, and gives its link."""
    with ExitStack() as stack:
        yield lambda **changes: stack.enter_context(
            in_thread(serve_standalone(Settings(**stores, **changes), PRIVATE_PORT))
        )


@pytest.fixture
def link(start):
    return start()


@pytest.fixture
def hosted(stores):
    """The address of a gateway that is a client of an orchestrator."""
    with in_thread(serve_orchestrator(Settings(**stores), PRIVATE_PORT)) as target:
        settings = Settings(target=target, page_hosts=PROXY_NAME)
        with in_thread(serve_gateway(settings, PRIVATE_PORT)) as address:
            yield f"http://{address}"


@pytest.fixture
def visit():
    """Opens a link without a browser, and gives a client that holds its cookie."""
    with ExitStack() as stack:

        def opened(link):
            client = httpx.Client(base_url=link.partition("?")[0], timeout=60, trust_env=False)
            stack.enter_context(client).get(link)
            return client

        yield opened


@pytest.fixture
def http(start, visit):
    return visit(start())


# Playwright keeps an event loop running in this thread, which no async test may meet.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--host-resolver-rules=MAP {PROXY_NAME} 127.0.0.1", "--no-proxy-server"],
        )


@pytest.fixture
def browse(browser):
    """Opens a link in a new browser. A script's error or a breach of the policy fails the test."""
    faults = []

    def heed(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    with ExitStack() as stack:

        def opened(link, **options):
            context = stack.enter_context(browser.new_context(**{"locale": "en-US", **options}))
            context.set_default_timeout(PATIENCE_MS)
            context.on("console", heed)
            context.on("weberror", lambda error: faults.append(error.error))
            page = context.new_page()
            # Home is the start screen only until there is an application.
            page.goto(link if "#" in link else f"{link}#/tailor")
            return page

        yield opened
    assert faults == []


@pytest.fixture
def page(start, browse):
    return browse(start())
