import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.helpers import write_rows

WORDS = "ferry pump crew dock tide crane".split()
HOSTILE = "=a|b_<i>*c*</i> & 5% \\x"


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    """A system that gives k of each reference's six words has a ROUGE-1 of 2k / (k + 6)."""
    references = [[f"{word}{row}" for word in WORDS] for row in range(30)]
    write_rows(Path("references.jsonl"), [{"id": i, "summary": " ".join(w)} for i, w in enumerate(references)])
    for name, count in {"weak": 2, "strong.seed1": 4, "strong.seed2": 6}.items():
        rows = [{"id": i, "summary": " ".join(words[:count])} for i, words in enumerate(references)]
        write_rows(Path(f"{name}.jsonl"), rows[::-1])


@pytest.fixture
def compare(cli):
    return lambda *arguments, fails=False: cli("compare", *arguments, "--references", "references.jsonl", fails=fails)


def test_seeds_are_grouped_and_their_spread_counts(compare):
    result = json.loads(compare("weak.jsonl", "strong.seed1.jsonl", "strong.seed2.jsonl", "--json").out)
    weak, strong = result["systems"]
    assert [(each["name"], each["runs"]) for each in (weak, strong)] == [("weak", 1), ("strong", 2)]
    assert weak["difference"] is None and weak["scores"]["rouge1"]["mean"] == pytest.approx(50)
    difference = strong["difference"]["rouge1"]
    # Student's t for seeds of 80 and 100: a standard error of 10, with one degree of freedom.
    assert difference["mean"] == pytest.approx(40) and difference["p"] == pytest.approx(0.156, abs=0.015)


def test_saved_scores_in_any_order_compare_as_predictions_do(cli, compare):
    lines = Path("references.jsonl").read_text().splitlines(keepends=True)
    Path("turned.jsonl").write_text("".join(lines[::-1]))
    rows = [{"id": i, "summary": " ".join(f"{word}{i}" for word in WORDS[: i % 6])} for i in range(30)]
    cli("score", write_rows(Path("mixed.jsonl"), rows), "turned.jsonl", "--scores", "saved.scores.json")
    result = json.loads(compare("mixed.jsonl", "saved.scores.json", "--json").out)
    assert result["systems"][1]["name"] == "saved"
    assert result["systems"][1]["difference"]["rouge1"]["interval"] == pytest.approx([0, 0], abs=1e-3)


def test_a_run_compares_with_its_own_evaluation(cli, trained, planted):
    cli("evaluate", trained.folder, planted, "--scores", "again.json")
    result = cli("compare", trained.folder, "again.json", "--measure", "compression", "--json")
    assert json.loads(result.out)["systems"][1]["difference"]["compression"]["p"] == 1
    assert "With one seed" in result.err


def test_names_stay_text_in_every_format(compare):
    Path(f"{HOSTILE.replace('/', '')}.jsonl").write_text(Path("strong.seed1.jsonl").read_text())
    name = HOSTILE.replace("/", "")
    tables = {
        kind: compare("weak.jsonl", f"{name}.jsonl", "--format", kind).out for kind in ("markdown", "csv", "LaTeX")
    }
    page = MarkdownIt("commonmark").enable("table").render(tables["markdown"])
    assert "<td>=a|b_&lt;i&gt;*c*&lt;i&gt; &amp; 5% \\x</td>" in page and page.count("<table>") == 2
    row = list(csv.DictReader(io.StringIO(tables["csv"])))[5]
    assert (row["system"], row["measure"], row["mean"], row["difference"]) == (f"'{name}", "rouge1", "80.0", "30.0")
    assert r"=a\textbar{}b\_\textless{}i\textgreater{}{*}c{*}" in tables["LaTeX"]
    assert r"\& 5\% \textbackslash{}x & 1 & 80.00 $\pm$ 0.00" in tables["LaTeX"]


def test_names_can_be_given_and_clashes_stay_apart(compare):
    Path("other").mkdir()
    shutil.copy("strong.seed1.jsonl", "other/weak.jsonl")
    arguments = ("weak.jsonl", "other/weak.jsonl", "both=strong.seed1.jsonl", "both=strong.seed2.jsonl")
    result = json.loads(compare(*arguments, "--baseline", "both", "--json").out)
    assert [(each["name"], each["runs"]) for each in result["systems"]] == [
        ("weak", 1),
        ("other/weak.jsonl", 1),
        ("both", 2),
    ]
    assert result["systems"][0]["difference"]["rouge1"]["mean"] == pytest.approx(-40)


def test_what_cannot_be_compared(cli, compare):
    cli("score", "weak.jsonl", "references.jsonl", "--protocol", "duc2004", "--scores", "duc.json")
    cli("score", "weak.jsonl", "strong.seed2.jsonl", "--scores", "fine.json")
    cli("score", "weak.jsonl", "strong.seed1.jsonl", "--scores", "elsewhere.json")
    Path("cut.json").write_text(Path("fine.json").read_text().replace('"rouge2":[', '"rouge2":[1,'))
    Path("short.txt").write_text("ferry\n")
    for arguments, message in (
        (["duc.json"], "was scored with"),
        (["elsewhere.json"], "only on the same documents"),
        (["cut.json"], "not a whole file of scores"),
        (["short.txt"], "short.txt: There are 1 predictions but 30"),
        (["weak.jsonl"], "are the same run"),
        (["absent.json"], "does not exist"),
        (["fine.json", "--baseline", "fien"], "'fine'"),
        (["fine.json", "--measure", "rogue1"], "'rouge1'"),
        (["fine.json", "--format", "html"], "not a format"),
    ):
        assert message in compare("weak.jsonl", *arguments, fails=True).err
    assert "--references" in cli("compare", "weak.jsonl", "fine.json", fails=True).err
