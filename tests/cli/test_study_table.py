"""A study's table, from files of scores whose truth is known."""

import csv
import io
import json
import re
import shutil
import subprocess
from pathlib import Path
from statistics import stdev

import lxml.html
import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats

import summkit
from summkit.metrics.rouge import MEASURES
from summkit.metrics.scoring.score_file import ScoreFile

DOCUMENTS = 60
DIFFICULTY = np.linspace(-5, 5, DOCUMENTS)
AWKWARD = ["[a]_b & 5% #1 {x} $y^2~\\z", '*t "q" `g` a--b <i>|', "λ naïve ą 中文 🚀 \x07"]


def save(stem, system, mean, seed=None, words=50):
    """`mean` is one number, or one for each document."""
    columns = dict.fromkeys(MEASURES, mean + DIFFICULTY) | {"words": words + DIFFICULTY}
    columns["unsupported"] = columns["rouge1"]
    config = seed and {"corpus": "same", "system": system}
    ScoreFile("tokenizer:english|summkit:0", list(range(DOCUMENTS)), columns, system, seed, config).save(
        Path("study", f"{stem}.json")
    )


def experiment(name, means, words=50, stem=None):
    for seed, mean in enumerate(means, start=1):
        save(f"{stem or name}.seed{seed}", name, mean, seed, words)
        save(f"lead_equal_length.{stem or name}.seed{seed}", None, words / 2, words=words)


@pytest.fixture(autouse=True)
def study(in_scratch_folder):
    experiment("plain", [30.0, 30.1, 30.2])
    experiment("better", [33.0, 33.1, 33.5], words=52)
    experiment("lucky_seed", [29.0, 30.0, 39.0])
    experiment("few_documents", [30.1 + np.tile([41, -39], DOCUMENTS // 2)] * 3)
    experiment("once", [32.0], words=80)
    save("lead_3", "Lead-3", 9.0)
    save("default_method", "default method", 34.0)
    save("oracle", "oracle", 60.0)
    Path("study/.order.json").write_text(json.dumps(["plain", "once", "lucky_seed", "better", "few_documents"]))


def column(found, measure="rouge1"):
    """Each system's cell, and the systems in bold, as Markdown renders them."""
    table = summkit.compare(found, measures=measure).to_table("markdown")
    page = lxml.html.fromstring(MarkdownIt("commonmark").enable("table").render(table))
    rows = page.find(".//tbody")
    bold = [row[0].text for row in rows if row[2].find("strong") is not None]
    return {row[0].text: row[2].text_content() for row in rows}, bold


def test_a_mark_needs_both_the_seeds_and_the_documents():
    cells, bold = column("study")
    assert list(cells.items()) == [
        ("Lead-3", "9.00‡"),
        ("Lead, equal length to plain", "25.00 ± 0.00‡"),
        ("Lead, equal length to once", "40.00†"),
        ("default method", "34.00†"),
        ("plain", "30.10 ± 0.10"),
        ("once", "32.00(†)"),
        ("lucky_seed", f"32.67 ± {stdev([29, 30, 39]):.2f}"),
        ("better", f"33.20 ± {stdev([33, 33.1, 33.5]):.2f}†"),
        ("few_documents", "31.10 ± 0.00"),
        ("oracle", "60.00†"),
    ]
    assert bold == ["Lead, equal length to once"]
    assert column("study", "unsupported")[1] == ["Lead-3"]
    lengths, bold = column("study", "words")
    assert lengths["once"] == "80.00" and not bold


def test_lead_at_equal_length_is_paired_with_its_runs_seed_by_seed():
    for seed, mean in enumerate([28.0, 29.0, 38.0], start=1):
        save(f"lead_equal_length.plain.seed{seed}", None, mean)
        save(f"plain.seed{seed}", "plain", mean + seed / 100 + 1, seed)
    found = summkit.compare("study").differences["Lead, equal length to plain"]["rouge1"]
    expected = stats.ttest_1samp([-1.01, -1.02, -1.03], 0).confidence_interval()
    assert found.interval == pytest.approx(tuple(expected), abs=0.003)


def test_every_format_has_the_deviation_and_says_what_the_marks_mean(cli):
    for name in ("text", "markdown", "latex"):
        said = " ".join(cli("compare", "study", "--format", name).out.split())
        assert "is lower than plain" in said and "variance between seeds" in said and "single seed" in said
    assert "**40.00†**" in cli("compare", "study").out
    found = summkit.compare("study", baseline="once")
    assert found.scores["plain"]["rouge1"].deviation == pytest.approx(0.1)
    assert found.scores["once"]["rouge1"].deviation is None
    assert re.search(r"default method +34.00\(†\)", str(found))
    rows = csv.DictReader(io.StringIO(found.to_table("csv")))
    assert {row["system"]: row["deviation"] for row in rows if row["measure"] == "rouge1"}["plain"] == "0.1"

    latex = cli("compare", "study", "--format", "latex", "--measure", "rouge1").out
    assert latex.count(r"\begin{table}") == 1 and latex.count(r"\midrule") == 3 and latex.count(r"\textbf") == 1
    assert r"better & 3 & 33.20{\scriptsize$\pm$0.26}\textsuperscript{$\dagger$} \\" in latex
    assert r"Lead-3 &  & \phantom{0}9.00\textsuperscript{$\ddagger$} \\" in latex


def test_a_stored_study_has_no_order_and_says_what_it_lacks(cli):
    done = cli("compare", Path(__file__).parents[2] / "benchmarks/studies/patents", "--json")
    assert json.loads(done.out)["baseline"] == "tae_basic_bigpatent" and "default_method.json" in done.err
    Path("study/.order.json").write_text("{}")
    assert "is damaged" in cli("compare", "study", fails=True).err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_the_latex_compiles_with_awkward_names():
    for number, name in enumerate(AWKWARD):
        experiment(name, [31, 32], stem=f"odd{number}")
    table = summkit.compare("study", baseline=AWKWARD[-1]).to_table("latex")
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout
    assert "[U+4E2D]" in (text := summkit.read("paper.pdf").text) and "& 5% #1" in text and "a--b" in text
