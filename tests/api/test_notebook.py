"""In a real Jupyter kernel."""

import nbformat
import pytest
from lxml import html
from nbclient import NotebookClient

from summkit.runtime.environment import environment
from tests.api.test_data_in_memory import QUICK

MARKUP = "<img src=x onerror=alert(1)> costs $5 & $6."


@pytest.fixture(scope="module")
def outputs(experiment, all_forked, tmp_path_factory):
    """Each cell's, by its name. `frames` has every picture of a progress bar."""
    folder, frames = tmp_path_factory.mktemp("notebook"), []
    cells = {
        "start": "import summkit, summkit.runtime.notebook; summkit.runtime.notebook._SECONDS_A_FRAME = 0",
        "summary": f"summkit.load().summarize({MARKUP!r}, focus='<b>costs</b> of otters', verify=True)",
        "scores": "scores = summkit.score(['a b', 'c'], ['a', 'c']); scores",
        "comparison": f"summkit.compare({{{MARKUP!r}: scores, 'other': summkit.score(['a', 'c'], ['a', 'c'])}})",
        "run": f"summkit.train({str(experiment)!r}, overrides={QUICK!r})",
    }

    class Watching(NotebookClient):
        def process_message(self, message, *arguments):
            if message["msg_type"] in ("display_data", "update_display_data"):
                frames.append(message["content"]["data"].get("text/html", ""))
            return super().process_message(message, *arguments)

    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells.values())))
    client = Watching(book, kernel_name="python3", resources={"metadata": {"path": folder}})
    client.create_kernel_manager().transport = "ipc"
    client.km.ip = str(folder / "kernel")
    with environment(all_forked):
        client.execute(cleanup_kc=True)
    return dict(zip(cells, (cell.outputs for cell in book.cells), strict=True)) | {"frames": frames}


def shown(outputs):
    (result,) = (each for each in outputs if each.output_type == "execute_result")
    return html.fromstring(result.data["text/html"])


def rows(page):
    return [[cell.text for cell in row] for row in page.iter("tr")]


def test_a_summary_shows_its_sentences_and_warnings_as_text(outputs):
    page = shown(outputs["summary"])
    assert [each.text_content() for each in page.iter("li")] == [f"{MARKUP} supported 100%"]
    assert "Focus: <b>costs</b> of otters" in page.text_content() and "Warning: " in page.text_content()
    assert not page.findall(".//img") and "tex2jax_ignore" in page.classes


def test_scores_and_comparisons_are_tables(outputs):
    assert rows(shown(outputs["scores"]))[1][:2] == ["ROUGE-1", "83.33"]
    page = shown(outputs["comparison"])
    assert [row[0] for row in rows(page)[:3]] == ["system", MARKUP, "other"] and not page.findall(".//img")


def test_a_run_shows_its_baselines(outputs):
    names = [row[0] for row in rows(shown(outputs["run"]))]
    assert {"model", "Lead-3", "Lead, equal length"} <= set(names)


def test_bars_move_and_leave_nothing_behind(outputs):
    bars = [bar for frame in outputs["frames"] for bar in html.fromstring(frame).iter("progress")]
    assert {("0", "2"), ("1", "2"), ("2", "2")} <= {(bar.get("value"), bar.get("max")) for bar in bars}
    (left,) = (each for each in outputs["run"] if each.output_type == "display_data")
    assert not html.fromstring(left.data["text/html"]).text_content()
    notes = "".join(each.text for each in outputs["run"] if each.get("name") == "stdout")
    assert "supervised" in notes and "\x1b" not in notes
