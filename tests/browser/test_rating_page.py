"""The rating page, in a real browser. The texts are model-written, and the answers are test data."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.browser.conftest import PREFIX, TOKEN, watching
from tests.browser.test_pages import PHONE, button, field
from tests.helpers import write_rows
from tests.rating.conftest import saved, study_app, write_study
from tests.server.serving import serving


@contextmanager
def rating(tab, token=None):
    from starlette.applications import Starlette
    from starlette.routing import Mount

    app = Starlette(routes=[Mount(PREFIX, study_app(token=token))])
    with serving(app) as origin, watching(tab, f"{origin}{PREFIX}/") as page:
        field(page, "Your name").fill("Ann")
        page.keyboard.press("Enter")
        yield page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def reach(page, words):
    page.get_by_role("status").get_by_text(words).wait_for()


def pressed(page):
    return page.locator("[aria-pressed=true]").all_text_contents()


def writer(page, number):
    return "heron" if "mended" in page.locator(f"#summary-{number}").text_content() else "walrus"


@pytest.fixture(autouse=True)
def study(in_scratch_folder):
    write_study(2)


def test_the_keyboard_alone_rates_corrects_and_finishes(tab):
    with rating(tab) as page:
        reach(page, "Document 1 of 2")
        first, second = writer(page, 1), writer(page, 2)
        press(page, "1", "t", "2", "1", "Enter")  # The fourth key has no question left to answer.
        reach(page, "Document 2 of 2 · 1 done")
        assert [row["preferred"] for row in saved()] == [first, "tie", second] and pressed(page) == []
        press(page, "ArrowLeft")
        reach(page, "Document 1 of 2")
        assert pressed(page) == ["Summary 1", "Tie", "Summary 2"]
        press(page, "ArrowUp", "ArrowUp", "2", "ArrowRight")
        reach(page, "Document 2 of 2")
        assert [(row["criterion"], row["preferred"]) for row in saved()[3:]] == [("fluency", second)]
        page.reload()
        reach(page, "Document 2 of 2 · 1 done")
        press(page, "T", "t", "t", "Enter")
        page.get_by_text("You have rated every document").wait_for()
        assert len(saved()) == 7


def test_an_answer_that_is_not_saved_is_said_and_asked_again(tab):
    with rating(tab) as page:
        reach(page, "Document 1 of 2")
        page.evaluate("window.real = fetch; window.fetch = async () => new Response('A page of a proxy'); null")
        press(page, "1")
        page.get_by_role("alert").get_by_text("That answer is not saved").wait_for()
        assert pressed(page) == saved() == []
        page.evaluate("window.fetch = window.real; null")
        press(page, "t", "ArrowRight")
        reach(page, "Document 2 of 2 · 0 done")
        assert [(row["criterion"], row["preferred"]) for row in saved()] == [("informativeness", "tie")]


def test_a_phone_gives_the_token_and_shows_markup_as_text(tab):
    markup = f"<img src=x onerror=alert(1)> {'long' * 60}"
    write_rows(Path("docs.jsonl"), [{"document": markup * 30}] * 2)
    write_rows(Path("heron.jsonl"), [{"summary": markup}] * 2)
    tab.set_viewport_size(PHONE)
    with rating(tab, TOKEN) as page:
        field(page, "Token").fill(TOKEN)
        button(page, "Start").click()
        reach(page, "Document 1 of 2")
        assert page.locator("#text").text_content() == markup * 30
        assert markup in page.locator(".candidate p").all_text_contents()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        for tie in button(page, "Tie").all():
            assert tie.bounding_box()["height"] >= 44
            tie.click()
        button(page, "Next").click()
        reach(page, "Document 2 of 2 · 1 done")
        assert page.evaluate("scrollY") == 0 and len(saved()) == 3
