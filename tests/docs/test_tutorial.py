"""Runs every block of the tutorial, in order, on fewer papers.

The set-up, the server and curl run in real shells. The server is forked with torch loaded.
The other commands run in this process, which loads torch once.
"""

import csv
import json
import re
import shlex
from contextlib import ExitStack, chdir
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.docs.pages import PROGRAMS, ROOT, blocks_of, run_here, run_shell, serving

PAGE = "docs/tutorial.md"
SMALLER = {
    "papers[:200]": "papers[:24]",
    "papers[200:]": "papers[200:208]",
    "--data train.csv": "--data train.csv --set stages.topics.epochs=8 --set stages.supervised.epochs=1 "
    "--set model.word2vec.max_tokens=20000 --set model.max_sentences=60",
}


def follow(changes, cli, capsys, forked):
    """What each command printed, with what the page shows below it. The working folder stands for the clone."""
    Path(".venv/bin").mkdir(parents=True)
    Path(".venv/bin/activate").write_text(f"export PATH={shlex.quote(PROGRAMS)}:$PATH\n")
    Path("docs").symlink_to(ROOT / "docs")
    set_up, *blocks = blocks_of(PAGE)
    folder = run_shell(f"{set_up.code}pwd").stdout.strip()
    assert {old: sum(each.code.count(old) for each in blocks) for old in changes} == dict.fromkeys(changes, 1)

    printed, shown, address = {}, {}, None
    with chdir(folder), ExitStack() as stack:
        for block in blocks:
            code = block.code
            for old, new in changes.items():
                code = code.replace(old, new)
            if block.language in ("text", "json"):
                shown[list(printed)[-1]] = block.code
            elif block.file:
                Path(block.file).write_text(code, encoding="utf-8")
            elif code.startswith("summkit serve"):
                address, printed[block.code] = stack.enter_context(serving(code, forked))
            else:
                assert block.language == "sh", f"Nothing would run this block:\n{code}"
                printed[block.code] = run_here(code, cli, capsys, address)
        with build_opener(ProxyHandler({})).open(address, timeout=60) as reply:
            assert 'id="model"' in reply.read().decode()
    return printed, shown


def by_words(outputs, words):
    (found,) = [text for command, text in outputs.items() if words in command]
    return found


def without_figures(text):
    return re.sub(r"[-+<±\d.─\s]+", " ", text).split()


def scores(table, name):
    (row,) = re.findall(rf"^{name} +(\d.*)", table, flags=re.MULTILINE)
    return [float(each) for each in re.findall(r"\d+\.\d+", row)]


def test_the_tutorial_runs_and_prints_what_it_says(cli, capsys, all_forked):
    printed, shown = follow(SMALLER, cli, capsys, all_forked)
    folder = Path("runs/tutorial")
    sample, paper = ((folder / name).read_text(encoding="utf-8") for name in ("sample.txt", "paper.txt"))

    def ids(name):
        with (folder / name).open(encoding="utf-8", newline="") as file:
            return {row["id"]: row["document"] for row in csv.DictReader(file)}

    train, held_out = ids("train.csv"), ids("held_out.csv")
    assert paper in held_out.values()
    assert not train.keys() & held_out.keys()

    # A smaller model has other figures, but its tables have the same rows and columns.
    closing, comparison = by_words(printed, "summkit train"), by_words(printed, "compare_models")
    assert without_figures(closing) == without_figures(by_words(shown, "summkit train"))
    assert without_figures(comparison) == without_figures(by_words(shown, "compare_models"))
    assert 10 < scores(closing, "model")[0] < scores(closing, "oracle")[0]
    gain = float(re.search(r"^trained +ROUGE-1 +(\S+)", comparison, flags=re.MULTILINE)[1])
    assert gain == pytest.approx(scores(comparison, "trained")[0] - scores(comparison, "default")[0], abs=0.016)

    sentences = by_words(printed, "--sentences 3").splitlines()
    assert len(sentences) == 3
    assert all(each in sample for each in sentences)
    assert "<mark" in (folder / "paper.html").read_text(encoding="utf-8")

    assert by_words(printed, "--focus") == by_words(shown, "--focus")
    topics = dict(re.findall(r"^(\d+) +([a-z].*)", by_words(printed, "summkit topics"), flags=re.MULTILINE))
    steered = re.findall(r"^Topic (\d+): (.*)\n(.*)", by_words(printed, "--by-topic"), flags=re.MULTILINE)
    assert len({number for number, _, _ in steered}) == len({sentence for _, _, sentence in steered}) == 2
    for number, words, sentence in steered:
        assert words.replace(",", "").split() == topics[number].split()[:6]
        assert sentence in paper

    assert by_words(printed, "summkit serve") == by_words(shown, "summkit serve")
    reply, expected = (json.loads(by_words(each, "curl")) for each in (printed, shown))
    for row in (reply, expected):
        del row["sentences"][0]["score"]
    assert reply == expected
