"""A report on a phone."""

import shutil
from pathlib import Path

from tests.browser.conftest import watching
from tests.cli.test_study_table import experiment, save

PHONE = {"width": 360, "height": 640}
FAULTS = """() => [...document.querySelectorAll("main *")].filter((each) => {
    const box = each.getBoundingClientRect(), style = getComputedStyle(each);
    const overflows = style.display !== "inline" && each.scrollWidth > each.clientWidth + 1;
    return box.width && (box.left < 0 || box.right > innerWidth || overflows || parseFloat(style.fontSize) < 11);
}).map((each) => each.outerHTML.slice(0, 80))"""


def test_nothing_in_a_study_or_a_run_needs_scrolling_sideways(cli, tab, trained):
    experiment("an_experiment_whose_name_is_much_wider_than_any_phone", [30.0, 30.1, 30.2])
    experiment("other", [33.0, 33.1, 33.5])
    save("default_method", "default method", 20.0)
    curves = shutil.copytree(trained.folder, Path("run")) / "metrics.jsonl"
    curves.write_text(curves.read_text().splitlines(keepends=True)[0])  # Each plot takes time.
    cli("report", "study", "run")
    tab.set_viewport_size(PHONE)
    with watching(tab, Path("report.html").resolve().as_uri()) as report:
        report.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true })")
        assert report.evaluate(FAULTS) == []
        table = report.locator("table").first
        heading, best = table.get_by_text("ROUGE-2"), table.locator("tr:has(strong) td[data-label='ROUGE-2']")
        assert best.inner_text().split() == ["33.20", "±", "0.26†"]
        assert best.bounding_box()["x"] == heading.bounding_box()["x"]
