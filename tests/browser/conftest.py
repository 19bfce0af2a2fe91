"""One browser and one server for all the tests. Each test gets a fresh tab, which is watched for anything amiss."""

import os
import shutil
from contextlib import contextmanager

import pytest

from tests.server.serving import serving

TOKEN = "the-token-of-these-tests"
PREFIX = "/tools/summkit"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
).split()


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
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def url(browser, trained):
    """Of a server that has a token and is mounted under a prefix, so that every test shows both to work."""
    from starlette.applications import Starlette
    from starlette.routing import Mount

    from summkit.server import create_app

    app = create_app({"coverage": "coverage", "tiny": trained.folder}, token=TOKEN, workers=1)
    with serving(Starlette(routes=[Mount(PREFIX, app)], lifespan=app.router.lifespan_context)) as origin:
        yield f"{origin}{PREFIX}/"


@contextmanager
def watched(browser, url, **options):
    """A tab at `url`, which must ask for nothing outside it and log no error."""
    with browser.new_context(**options) as context:
        page, faults = context.new_page(), []

        def on_request(request):
            if not request.url.startswith((url, "data:", "blob:")):
                faults.append(f"asked for {request.url}")

        def on_message(message):
            # Chromium itself logs each refusal of the server's, and some tests ask for those.
            refusal = message.text.startswith("Failed to load") and message.location["url"].endswith(("view", "models"))
            if message.type in ("error", "warning") and not refusal:
                faults.append(message.text)

        page.on("request", on_request)
        page.on("console", on_message)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        yield page
    assert not faults


@pytest.fixture
def page(browser, url):
    """The server's page, for a user whose token is sent already."""
    with watched(browser, url, extra_http_headers={"Authorization": f"Bearer {TOKEN}"}) as page:
        page.wait_for_selector("#model option", state="attached")
        yield page
