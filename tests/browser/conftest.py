"""One browser and one server for all the tests. Each test gets a fresh page, which is watched for anything amiss."""

import os
import shutil
from contextlib import contextmanager

import pytest

from tests.server.serving import light_app, serving

TOKEN = "the-token-of-these-tests"
PREFIX = "/tools/summkit"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
).split()
# Fewer processes, and no emulated GPU. A --disable-features here would replace Playwright's, which keeps it quiet too.
LEAN = "--in-process-gpu --disable-software-rasterizer --disable-site-isolation-trials".split()


def missing(what):
    (pytest.fail if os.environ.get("SUMMKIT_REQUIRE_BROWSER") == "1" else pytest.skip)(f"needs {what}")


# Not for the session: while Playwright runs, it keeps an event loop in this thread, and asyncio.run would fail.
@pytest.fixture(scope="module")
def browser():
    named = os.environ.get("SUMMKIT_BROWSER")
    path = next(filter(None, map(shutil.which, [named] if named else BROWSERS)), None)
    if not path:
        missing("Chromium, on PATH or in $SUMMKIT_BROWSER")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("the package playwright")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET + LEAN)


@pytest.fixture(scope="module")
def url(browser, trained, all_forked):
    """Of a server that has a token and is mounted under a prefix, so that every test shows both to work."""
    from starlette.applications import Starlette
    from starlette.routing import Mount

    app = light_app({"coverage": "coverage", "tiny": trained.folder}, token=TOKEN, workers=1)
    with serving(Starlette(routes=[Mount(PREFIX, app)], lifespan=app.router.lifespan_context), all_forked) as origin:
        yield f"{origin}{PREFIX}/"


@contextmanager
def watching(page, url):
    """Opens `url`, which must ask for nothing outside it and log no error."""
    faults = []

    def on_request(request):
        if not request.url.startswith((url, "data:", "blob:")):
            faults.append(f"asked for {request.url}")

    def on_message(message):
        # Chromium itself logs each refusal of the server's, and some tests ask for those.
        refusal = message.text.startswith("Failed to load") and message.location["url"].endswith(("view", "models"))
        if message.type in ("error", "warning") and not refusal:
            faults.append(message.text)

    listeners = {"request": on_request, "console": on_message, "pageerror": lambda error: faults.append(str(error))}
    for event, listener in listeners.items():
        page.on(event, listener)
    page.goto(url)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not faults


@pytest.fixture(scope="module")
def shared_tab(browser):
    return browser.new_page()


@pytest.fixture
def tab(shared_tab):
    """One tab, set back for each test, since a new one takes longer than most tests."""
    shared_tab.unroute_all()
    shared_tab.set_extra_http_headers({})
    shared_tab.set_viewport_size({"width": 1280, "height": 720})
    shared_tab.emulate_media(color_scheme="light")
    return shared_tab


@pytest.fixture
def page(tab, url):
    """The server's page, for a user whose token is sent already."""
    tab.set_extra_http_headers({"Authorization": f"Bearer {TOKEN}"})
    with watching(tab, url) as page:
        page.wait_for_selector("#model option", state="attached")
        yield page
