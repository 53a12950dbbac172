"""A real Chromium for the tests of every page. Import both fixtures into a conftest.py or a test module."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 120_000  # a limit for a busy machine, never a measurement
# This list replaces Playwright's own. The address bar's hidden pages would double the cost of each window.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,PaintHolding,HttpsUpgrades,"
    "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,LensOverlay"
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    f"--disable-features={UNWANTED}",
]


@pytest.fixture(scope="module")
def browser():
    """For a module, not the session: Playwright's event loop would stay in the way of other tests' asyncio.run."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium isn't on PATH: install it to run the browser tests")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a page in a new profile. A console error, or a request to another host, fails the test.

    `allow` lists pieces of the console errors that the test causes on purpose, such as "422".
    """
    contexts, problems = [], []

    def visit(url, device=DESKTOP, allow=()):
        def check_message(message):
            told = f"{message.text} ({message.location['url']})"
            if message.type == "error" and not any(piece in told for piece in allow):
                problems.append(told)

        def check_request(request):
            address = urlsplit(request.url)
            if address.scheme not in ("data", "blob", "file") and address.hostname != "127.0.0.1":
                problems.append(f"A request to another host: {request.url}")

        context = browser.new_context(**device, reduced_motion="reduce")
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", check_message)
        context.on("request", check_request)
        context.on("weberror", lambda error: problems.append(error.error.stack or error.error.message))
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    found = list(problems)
    for context in contexts:
        context.close()
    assert found == []
