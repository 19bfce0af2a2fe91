"""The three pages, in a real browser. The texts are model-written."""

import json
import shutil
from pathlib import Path

import pytest

import summkit
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from tests.browser.conftest import TOKEN, watching
from tests.helpers import parse_rows
from tests.languages.samples import article
from tests.report.test_summary_page import MARKUP
from tests.summarizer.test_overview import LONG_REPORT, PARTS

PHONE = {"width": 360, "height": 640}
FERRY = (
    "The ferry left the harbour at dawn with forty passengers. A pump failed in the middle of the bay. "
    "The crew repaired the pump within an hour. Tickets will be refunded to all the passengers."
)
ORCHARD = "The orchard had its best harvest in ten years. Most of the apples will be pressed for cider."
LONG = "\n\n".join(f"Boat {number} was painted in week {number} of the year." for number in range(80))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, name):
    return page.get_by_label(name, exact=True)


def answered(page, act):
    """The request that `act` makes, once the page has dealt with its answer."""
    with page.expect_response("**/view") as response:
        act()
    page.wait_for_selector("#result[aria-busy=false]", state="attached")
    return response.value.request


def summarize(page, text=None):
    if text is not None:
        field(page, "Text to summarize").fill(text)
    return answered(page, button(page, "Summarize").click)


def sentences(page):
    return page.locator(".summary ol a").all_text_contents()


def texts(summary):
    return [sentence.text for sentence in summary.sentences]


def alert(page):
    return page.get_by_role("alert").text_content()


def outdated(page):
    return page.locator("#outdated").text_content()


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        page.locator("#choose").click()
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in files.items()])
    page.get_by_role("button", name=f"Remove {list(files)[-1]}").wait_for()


def tab_to(page, target, key="Tab"):
    for _ in range(30):
        page.keyboard.press(key)
        if target.evaluate("each => each === document.activeElement"):
            # The text's outline is drawn on the box around it.
            outline = "each => getComputedStyle(each.id === 'text' ? each.parentNode : each).outlineStyle"
            assert target.evaluate(outline) == "solid"
            return
    pytest.fail(f"{key} never reaches {target}")


def in_view(locator):
    box = locator.bounding_box()
    return 0 <= box["y"] < locator.page.viewport_size["height"]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def follow_last_link_and_back(page):
    link = page.locator(".summary ol a").last
    assert not in_view(page.locator("mark").last)
    link.click()
    source = page.locator("mark:target")
    assert source.text_content() == link.text_content() and in_view(source)
    page.get_by_role("link", name="Back to sentence").last.click()
    assert page.locator("li:target a").text_content() == link.text_content() and in_view(link)


@pytest.fixture
def themes(planted):
    """Three documents as one, so that it has several topics."""
    documents = [row["document"] for row in parse_rows((planted / "test.jsonl").read_text())]
    return " ".join(documents[:3])


def test_a_long_document_opens_on_its_overview_whose_parts_lead_to_their_sources(page):
    choose(page, {"year.md": LONG_REPORT})
    summarize(page)
    assert button(page, "Overview").get_attribute("aria-pressed") == "true"
    assert page.locator(".title").text_content() == "The harbour's year"
    assert page.locator(".sections dt").all_text_contents() == list(PARTS)
    page.set_viewport_size(PHONE)
    assert not scrolls_sideways(page)
    for part in (".title", ".phrases li", ".sections dt", ".sections dd"):
        link = page.locator(f"{part} a").last
        link.click()
        source = page.locator("article :target")
        assert link.text_content() in source.text_content() and in_view(source)

    answered(page, button(page, "Summary").click)
    assert sentences(page) and not page.locator(".sections").count()
    assert not outdated(page)
    summarize(page)  # The choice holds for this document.
    assert button(page, "Summary").get_attribute("aria-pressed") == "true"


def test_a_short_text_opens_on_its_summary_and_a_focus_has_no_overview(page):
    summarize(page, FERRY)
    assert not page.locator(".overview").count()
    answered(page, button(page, "Overview").click)
    assert "pump" in page.locator(".phrases a").all_text_contents()
    field(page, "Focus").fill("tickets")
    summarize(page)
    assert page.locator(".ranking").text_content().startswith("Ranked by ")
    assert not page.locator(".overview").count() and not button(page, "Overview").is_visible()


def test_the_sample_takes_one_click_and_nothing_is_stored(page):
    answered(page, button(page, "Try a sample").click)
    sample = field(page, "Text to summarize").input_value()
    assert sentences(page) == texts(summkit.load().summarize(sample)) == page.locator("mark").all_text_contents()
    assert page.get_by_role("status").text_content() == "Summarized in 3 sentences."
    assert page.locator("#model option").all_text_contents() == ["the default method", "tiny"]
    assert page.locator(".facts").text_content().endswith("by the default method")
    assert page.get_by_role("heading", level=1).all_text_contents() == ["summkit"]
    summary, document = (page.locator(each).bounding_box() for each in (".summary", ".document"))
    assert summary["y"] == document["y"] and summary["x"] + summary["width"] < document["x"]

    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert page.evaluate("sessionStorage.length") == 0
    field(page, "Text to summarize").fill(FERRY)
    assert button(page, "Try a sample").is_hidden() and "the text that you gave before" in outdated(page)
    field(page, "Text to summarize").fill(sample)
    assert not outdated(page)


def test_each_option_reaches_the_server(page):
    assert summarize(page, FERRY).post_data_json == {"document": FERRY, "model": "coverage"}
    for unit, label, typed, sent in (
        ("Percent", "Percent of the document", "50", {"ratio": 0.5}),
        ("Words", "Number of words", "20", {"words": 20}),
        ("Sentences", "Number of sentences", "1", {"sentences": 1}),
    ):
        field(page, "Length").select_option(label=unit)
        field(page, label).fill(typed)
        assert "other options" in outdated(page)
        assert summarize(page).post_data_json == {"document": FERRY, "model": "coverage", **sent}
        assert not outdated(page)

    field(page, "Focus").fill("tickets")
    assert field(page, "Language").is_hidden()
    button(page, "More").click()
    field(page, "Language").fill("en")
    page.get_by_label("Verify").check()
    assert summarize(page).post_data_json["language"] == "en"
    assert sentences(page) == ["Tickets will be refunded to all the passengers."]
    assert page.locator(".sound").text_content() == "supported 100%"


def test_a_model_is_not_asked_for_what_it_does_not_honour(page):
    models = [{"name": "coverage", "honours": ["focus"], "topics": []}, {"name": "tiny", "honours": [], "topics": []}]
    page.route("**/models", lambda route: route.fulfill(json=models))
    page.reload()
    field(page, "Focus").fill("tickets")
    field(page, "Model").select_option("tiny")
    assert field(page, "Focus").is_disabled() and field(page, "Topic").is_hidden()
    assert summarize(page, FERRY).post_data_json == {"document": FERRY, "model": "tiny"}
    assert page.locator("span[data-topic]").count() and not page.locator("button[data-topic]").count()


def test_a_topic_steers_and_lets_go_by_keyboard_alone(page, trained, themes):
    model = summkit.load(trained.folder)
    general = texts(model.summarize(themes))
    tab_to(page, field(page, "Text to summarize"))
    page.keyboard.insert_text(themes)
    tab_to(page, field(page, "Model"))
    page.keyboard.press("ArrowDown")
    tab_to(page, button(page, "Summarize"))
    answered(page, lambda: page.keyboard.press("Enter"))
    assert sentences(page) == general

    numbers = [int(each.get_attribute("data-topic")) for each in page.locator("[data-topic]").all()]
    number = next(each for each in numbers if texts(model.summarize(themes, topic=each)) != general)
    topic = page.get_by_role("button", name=f"Topic {number}:")
    tab_to(page, topic)
    answered(page, lambda: page.keyboard.press("Space"))
    assert sentences(page) == texts(model.summarize(themes, topic=number))
    assert topic.get_attribute("aria-pressed") == "true" and field(page, "Topic").input_value() == str(number)
    answered(page, lambda: page.keyboard.press("Space"))
    assert sentences(page) == general and topic.get_attribute("aria-pressed") == "false"

    tab_to(page, page.locator(".summary ol a").last, "Shift+Tab")
    page.keyboard.press("Enter")
    assert page.locator("mark:target").text_content() == general[-1]
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert page.locator("li:target a").text_content() == general[-1]

    # A topic is of the model that is shown, but the text is the one that the form holds by now.
    field(page, "Text to summarize").fill(FERRY)
    field(page, "Model").select_option("coverage")
    assert answered(page, topic.click).post_data_json == {"document": FERRY, "model": "tiny", "topic": number}
    field(page, "Model").select_option("coverage")
    assert "topic" not in summarize(page).post_data_json


def test_files_are_chosen_dropped_and_removed(page):
    offered, listed = page.locator("#chooser").get_attribute("accept"), page.locator("#formats").text_content()
    assert {*DOCUMENT_SUFFIXES, ".csv"} <= set(offered.split(",")) & set(listed.split())
    field(page, "Text to summarize").fill(LONG)
    choose(page, {"ferry.md": f"# News\n\n{FERRY}", "spare.txt": "Not wanted."})
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "orchard.txt", { lastModified: 1 }));
        const taken = (type) => !document.body.dispatchEvent(
            new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
        return taken("dragover") && taken("drop");
    }"""
    assert page.evaluate(drop, ORCHARD) and page.evaluate(drop, ORCHARD)
    assert page.locator("#files bdi").all_text_contents() == ["ferry.md", "spare.txt", "orchard.txt"]
    button(page, "Remove spare.txt").press("Enter")
    assert page.locator(":focus").get_attribute("aria-label") == "Remove orchard.txt"
    summarize(page)
    assert sorted(page.locator(".sources .name").all_text_contents()) == ["ferry.md", "orchard.txt"]

    assert page.evaluate(drop, ORCHARD.replace("cider", "juice"))  # With the same name, size and date.
    button(page, "Remove orchard (2).txt").wait_for()
    assert "the files that you gave before" in outdated(page)
    summarize(page)
    assert "orchard (2).txt" in page.locator(".sources .name").all_text_contents()

    button(page, "Remove orchard (2).txt").click()
    button(page, "Remove orchard.txt").click()
    summarize(page)
    assert page.locator(".summary .name").text_content() == "ferry.md" and not page.locator(".sources").count()
    assert page.locator("article .heading").text_content() == "News"
    button(page, "Remove ferry.md").click()
    assert page.locator(":focus").input_value() == LONG


def test_a_summary_is_copied_and_downloaded(page, cli):
    Path("ferry.txt").write_text(FERRY)
    printed = cli("summarize", "ferry.txt").out
    choose(page, {"ferry.txt": FERRY})
    summarize(page)
    for format in ("txt", "json", "html"):
        with page.expect_download() as download:
            button(page, f"Download .{format}").click()
        assert download.value.suggested_filename == f"ferry.summary.{format}"
        saved, written = download.value.path().read_text(), {"txt": "text", "json": "jsonl"}.get(format, format)
        read = json.loads if format == "json" else str
        assert read(saved) == read(cli("summarize", "ferry.txt", "--format", written).out)

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("window.clipboard = navigator.clipboard")
    for setup in ("", "Object.defineProperty(navigator, 'clipboard', { value: undefined })"):
        page.evaluate(f"{setup}; document.querySelector('#status').textContent = ''; clipboard.writeText('other')")
        button(page, "Copy").click()
        page.get_by_text("Copied the summary.").wait_for()
        assert page.evaluate("clipboard.readText()") == printed
        assert page.locator(":focus").text_content() == "Copy"


def test_warnings_and_errors_are_shown_in_place(page):
    button(page, "Summarize").click()
    assert "nothing to summarize" in alert(page)
    field(page, "Focus").fill("ferry volcanoes")
    summarize(page, FERRY)
    (warning,) = summkit.load().summarize(FERRY, focus="ferry volcanoes").warnings
    assert page.locator(".summary .warning:has(~ ol)").text_content() == warning and not alert(page)
    assert warning in page.get_by_role("status").text_content()

    for refuse, words in (
        (lambda route: route.fulfill(status=429, json={"detail": MARKUP}), MARKUP),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "status 502"),
        (lambda route: route.abort(), "did not answer"),
    ):
        page.route("**/view", refuse, times=1)
        button(page, "Summarize").click()
        page.get_by_role("alert").get_by_text(words).wait_for()
        assert sentences(page)

    choose(page, {"old.doc": FERRY})
    summarize(page)
    assert "old.doc" in alert(page) and "Save it as .docx" in alert(page)
    assert not sentences(page) and button(page, "Copy").is_hidden()

    button(page, "Remove old.doc").click()
    assert not alert(page)
    Path("gone.txt").write_text(FERRY)
    page.locator("#chooser").set_input_files("gone.txt")
    Path("gone.txt").unlink()
    button(page, "Summarize").click()
    page.get_by_role("alert").get_by_text("gone.txt can't be read").wait_for()
    Path("gone.txt").write_text(ORCHARD)
    page.locator("#chooser").set_input_files("gone.txt")
    page.get_by_role("alert").get_by_text("gone.txt").wait_for(state="detached")
    assert page.locator("#files bdi").all_text_contents() == ["gone.txt"]

    with Path("film.txt").open("wb") as file:
        file.truncate(60_000_000)
    page.locator("#chooser").set_input_files("film.txt")
    button(page, "Remove film.txt").wait_for()
    button(page, "Summarize").click()
    page.get_by_role("alert").get_by_text("film.txt has 60.0 MB, and this server takes 50.0 MB").wait_for()


@pytest.mark.parametrize("fails", [False, True])
def test_a_late_answer_never_replaces_a_newer_one(page, fails):
    summarize(page, ORCHARD)
    # The first answer is read in full and then held, so that it is too late to call its request off.
    page.evaluate(
        """fails => {
            const json = Response.prototype.json;
            Response.prototype.json = async function () {
                Response.prototype.json = json;
                const answer = await json.call(this);
                await new Promise((resolve) => { window.release = resolve; document.body.dataset.held = ""; });
                return fails ? null : answer;
            };
        }""",
        fails,
    )
    field(page, "Text to summarize").fill(FERRY)
    field(page, "Text to summarize").press("Control+Enter")
    page.wait_for_selector("[data-held]")
    assert page.get_by_role("status").text_content() == "Summarizing…"
    assert page.locator("#result").get_attribute("aria-busy") == "true"
    assert page.locator("#actions button:disabled").count() == 4  # They would give the summary of the orchard.
    summarize(page, ORCHARD)
    page.evaluate("release(); new Promise((resolve) => setTimeout(resolve))")
    assert sentences(page) == texts(summkit.load().summarize(ORCHARD)) and not alert(page)


def test_text_and_names_stay_text(page):
    field(page, "Focus").fill(MARKUP)
    summarize(page, MARKUP)
    assert page.locator(".about").text_content() == f"Focus: {MARKUP}"
    assert sentences(page) and all(each in MARKUP for each in sentences(page))
    name = "<img src=x onerror=alert(1)> &amp;.txt"
    choose(page, {name: MARKUP})
    summarize(page)
    assert page.locator("#files bdi").text_content() == page.locator(".summary .name").text_content() == name
    assert not page.locator("body img, body script").count()


def test_a_phone_has_it_all_without_scrolling_sideways(page, themes):
    page.set_viewport_size(PHONE)
    button(page, "More").click()
    field(page, "Length").select_option(label="Sentences")
    field(page, "Focus").fill("boat 79")
    summarize(page, f"{LONG} See {'x' * 200}.")
    assert in_view(page.locator(".summary ol")) and not scrolls_sideways(page)
    follow_last_link_and_back(page)

    field(page, "Model").select_option("tiny")
    choose(page, {f"{'y' * 120}.txt": themes, "ferry.txt": FERRY})
    summarize(page)
    assert page.locator("button[data-topic]").count() and not scrolls_sideways(page)
    page.locator("button[data-topic]").last.evaluate("each => each.scrollIntoView()")
    assert not in_view(page.locator(".summary ol"))
    answered(page, page.locator("button[data-topic]").last.click)
    assert in_view(page.locator(".summary ol"))


def test_right_to_left_text_starts_at_the_right(page):
    summarize(page, f"BBC {article('ar')}")
    from_the_right = """list => {
        const name = new Range(), sentence = list.querySelector("a").firstChild;
        name.setStart(sentence, 0);
        name.setEnd(sentence, 3);
        return [name.toString(), list.getBoundingClientRect().right - name.getBoundingClientRect().right];
    }"""
    name, distance = page.locator(".summary ol").evaluate(from_the_right)
    assert name == "BBC" and distance < 40
    assert page.locator("article").evaluate("each => getComputedStyle(each).direction") == "rtl"
    field(page, "Text to summarize").fill(article("he"))
    assert field(page, "Text to summarize").evaluate("each => getComputedStyle(each).direction") == "rtl"


def test_the_token_is_asked_for_and_kept_in_memory_only(tab, url):
    with watching(tab, url) as page:
        field(page, "Token").wait_for()
        assert button(page, "Summarize").is_hidden()
        for wrong in ("wrong", "пароль"):
            page.get_by_role("alert").evaluate("each => each.replaceChildren()")
            field(page, "Token").fill(wrong)
            page.keyboard.press("Enter")
            page.get_by_role("alert").get_by_text("not this server's token").wait_for()
        field(page, "Token").fill(TOKEN)
        page.keyboard.press("Enter")
        field(page, "Token").wait_for(state="hidden")
        summarize(page, FERRY)
        assert sentences(page) and not alert(page)
        page.reload()
        field(page, "Token").wait_for()
        assert field(page, "Text to summarize").input_value() == ""


def test_the_stand_alone_pages_work_from_a_file_and_have_the_same_look(tab, url, cli, trained):
    def look(page):
        return page.locator("body").evaluate("each => [getComputedStyle(each).background, getComputedStyle(each).font]")

    with watching(tab, url) as page:
        light = look(page)
        page.emulate_media(color_scheme="dark")
        assert (dark := look(page)) != light
        field(page, "Token").wait_for()
    cli("summarize", "--focus", "boat 79", "-o", "summary.html", stdin=LONG.encode())
    curves = shutil.copytree(trained.folder, Path("run")) / "metrics.jsonl"
    curves.write_text(curves.read_text().splitlines(keepends=True)[0])  # Each plot takes time.
    cli("report", "run")
    tab.set_viewport_size(PHONE)
    with watching(tab, Path("summary.html").resolve().as_uri()) as summary:
        assert look(summary) == dark and not scrolls_sideways(summary)
        follow_last_link_and_back(summary)
    with watching(tab, Path("report.html").resolve().as_uri()) as report:
        assert look(report) == dark and not scrolls_sideways(report)
        assert report.get_by_role("cell", name="Lead, equal length").is_visible()
        widths = report.locator("img").evaluate_all("images => images.map((each) => each.naturalWidth)")
        assert widths and all(widths)
