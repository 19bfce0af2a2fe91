"""The Python functions, against the commands and against rouge-score."""

import json
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from rouge_score.rouge_scorer import RougeScorer

import summkit
from summkit import SummkitError
from tests.helpers import DOC, SENTENCES, python, summary_of, write_rows

CASES = Path(__file__).parents[1] / "documents" / "cases"
REFERENCES = ["The pump failed. Crews fixed it overnight.", "The ferry sails again on Friday.", "Nobody was hurt."]
GOOD = ["Crews fixed the pump overnight.", "The ferry sails on Friday.", "Nobody was badly hurt."]
POOR = ["The ferry stopped.", "It was Monday.", ""]


@pytest.mark.parametrize("name", ["running_head.pdf", "talk.srt", "boiler.txt"])
def test_a_path_is_read_and_summarized_as_the_command_does(cli, name):
    row, text = summary_of(cli, CASES / name, "--sentences", 2), summkit.read(str(CASES / name))
    assert text.text == row.pop("document")
    for given in (CASES / name, text):
        assert summkit.load().summarize(given, sentences=2).to_row(row["id"]) == row


@pytest.mark.parametrize(
    "call",
    [
        lambda lead: lead.summarize("a.txt"),
        lambda lead: lead.summarize(["a.txt", DOC]),
        lambda lead: list(lead.summarize_many([DOC, "a.txt"])),
        lambda lead: lead.summarize_together([DOC, str(Path("a.txt").absolute())]),
        lambda lead: summkit.score(["a.txt"], [DOC]),
        lambda lead: summkit.score([DOC], [DOC], ["a.txt"]),
    ],
)
def test_a_string_that_only_names_a_file_is_refused(call):
    lead = summkit.load("lead")
    call(lead)
    Path("a.txt").write_text(DOC)
    with pytest.raises(summkit.SummkitError, match=r"a\.txt' names a file.* Path"):
        call(lead)


def test_a_word_that_is_also_a_folders_name_is_text():
    Path("data").mkdir()
    assert summkit.load().summarize("data").text == "data"


def test_a_folder_or_a_list_of_paths_makes_a_digest(cli):
    Path("news").mkdir()
    for name, text in (("a.txt", DOC), ("b.md", f"# Wall\n\n{REFERENCES[2]} The council voted for a flood wall.")):
        Path("news", name).write_text(text)
    expected = json.loads(cli("summarize", "news", "--together", "--words", 40, "--format", "jsonl").out)["sentences"]
    for given in (Path("news"), sorted(Path("news").iterdir())):
        assert summkit.load().summarize_together(given, words=40).to_row("")["sentences"] == expected


def test_what_is_no_single_file_gets_its_cause():
    Path("rows.csv").write_text(f"text\n{DOC}\n")
    Path("old.txt").write_bytes("Café".encode("cp1252"))
    causes = {"none.pdf": "does not exist", "rows.csv": "is a table", ".": "is a folder", "old.txt": "not utf-8 text"}
    for name, said in (causes | {DOC * 9: "does not exist"}).items():
        with pytest.raises(SummkitError, match=said):
            summkit.load().summarize(Path(name))
    assert summkit.read("old.txt", encoding="cp1252").text == "Café"


def test_score_agrees_with_rouge_score():
    found, theirs = summkit.score(GOOD, REFERENCES), RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    for name in theirs.rouge_types:
        expected = [100 * theirs.score(*pair)[name].fmeasure for pair in zip(REFERENCES, GOOD, strict=True)]
        assert found.by_document[name] == pytest.approx(expected)
        assert getattr(found, name) == pytest.approx(fmean(expected))
    assert (found.count, found.words) == (3, pytest.approx(14 / 3))


def test_score_takes_summaries_series_tables_and_files(cli):
    expected = summkit.score(GOOD, REFERENCES)
    frame = pd.DataFrame({"id": [1, 2, 3], "mine": GOOD, "summary": REFERENCES})
    Path("good.txt").write_text("\n".join(GOOD))
    Path("references.txt").write_text("\n".join(REFERENCES))
    assert summkit.score(summkit.load("lead").summarize_many(GOOD), frame["summary"]) == expected
    assert summkit.score(frame.set_index("id")["mine"][::-1], frame) == expected
    assert summkit.score(frame[::-1], {"test": frame}, prediction_field="mine") == expected
    assert summkit.score(Path("good.txt"), [[each, "Something else."] for each in REFERENCES]) == expected
    assert expected.to_dict() == json.loads(cli("score", "good.txt", "references.txt", "--json").out)
    assert f"{expected}\n" == cli("score", "good.txt", "references.txt").out


def test_documents_bring_the_metrics_that_need_them():
    Path("a.txt").write_text(DOC)
    assert "compression" not in summkit.score(GOOD, REFERENCES).other
    table = [{"document": DOC, "summary": each} for each in REFERENCES]
    found = summkit.score(GOOD, REFERENCES, [DOC, Path("a.txt"), SENTENCES])
    assert "compression" in found.other and found == summkit.score(GOOD, table)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((GOOD[:2], REFERENCES), "2 predictions but 3 references"),
        ((GOOD, REFERENCES, [DOC]), "1 documents but 3 references"),
        ((GOOD, REFERENCES, DOC), "a list of texts or of paths"),
        ((GOOD, REFERENCES, dict.fromkeys("abc", DOC)), "a list of texts or of paths"),
        ((GOOD[0], REFERENCES[0]), "texts go in a list"),
        (("typo.txt", REFERENCES), "typo.txt can't be read"),
        (([1, 2, 3], REFERENCES), "predictions, row 1: the prediction must be text"),
        ((set(GOOD), REFERENCES), "not as {"),
    ],
)
def test_what_cannot_be_paired_is_refused(arguments, said):
    with pytest.raises(SummkitError, match=said):
        summkit.score(*arguments)


def test_evaluate_gives_the_commands_figures_for_a_run_or_a_loaded_model(trained, planted, cli):
    printed = json.loads(cli("evaluate", trained, planted, "--sentences", 1, "--json").out)
    found = summkit.evaluate(trained, planted, sentences=1)
    assert found.to_dict() == printed and found.rouge2 == printed["rouge2"] > 0
    assert summkit.evaluate(trained.load(), planted, sentences=1) == found
    table = found.to_frame().set_index("measure")
    assert table.loc["rouge2"].tolist() == [printed["rouge2"], *printed["intervals"]["rouge2"]]
    with pytest.raises(SummkitError, match="pass its name or its folder"):
        summkit.evaluate(trained.load(), planted, workers=2)


@pytest.mark.parametrize(("code", "spelled"), [("fr", "French"), ("fr", "fr-CA"), ("en", "en-US")])
def test_a_language_scores_alike_however_it_is_spelled(code, spelled):
    rows = [{"document": "Les bateaux arrivent. They are sailing.", "summary": "Le bateau arrive. It sails."}]
    assert summkit.evaluate("lead", rows, language=spelled) == summkit.evaluate("lead", rows, language=code)


def test_arguments_of_the_wrong_kind_get_their_cause(capsys):
    rows, scores = pd.DataFrame([[DOC, SENTENCES[0]]] * 2), summkit.score(GOOD, REFERENCES)
    found = summkit.evaluate(summkit.load(), rows, document_field=0, summary_field=1, limit=np.int64(2))
    assert json.loads(json.dumps(found.to_dict()))["settings"]["model"] == "coverage"
    for call, said in {
        lambda: summkit.evaluate(rows, "lead"): "the model first",
        lambda: summkit.evaluate("lead", rows, limit=2.5): "whole number",
        lambda: summkit.compare(scores, summkit.load()): "Pass evaluate",
        lambda: summkit.compare(scores, scores, baseline=scores): "by its name",
    }.items():
        with pytest.raises(SummkitError, match=said):
            call()
    summkit.compare(scores, scores, metrics=["faithfulness"])
    assert "scored already" in capsys.readouterr().err


def test_compare_gives_the_commands_result_whatever_holds_the_scores(cli):
    write_rows(Path("references.jsonl"), [{"summary": each} for each in REFERENCES])
    scored = {"poor": summkit.score(POOR, REFERENCES), "good": summkit.score(GOOD, REFERENCES)}
    for name, texts in (("poor", POOR), ("good", GOOD)):
        write_rows(Path(f"{name}.jsonl"), [{"prediction": each} for each in texts])
    command = ["compare", "poor.jsonl", "good.jsonl", "--references", "references.jsonl"]
    found = summkit.compare(scored)
    assert found.to_dict() == json.loads(cli(*command, "--json").out)
    assert found == summkit.compare({"poor": POOR, "good": GOOD}, references=REFERENCES)
    assert found == summkit.compare([Path("poor.jsonl"), "good.jsonl"], references=REFERENCES)
    assert found.differences.keys() == {"good"}
    assert found.differences["good"]["rouge1"].mean == pytest.approx(scored["good"].rouge1 - scored["poor"].rouge1)
    for name in ("text", "markdown", "csv", "latex"):
        assert found.to_table(name) == cli(*command, "--format", name).out
    Path("table.csv").write_text(found.to_table("csv"))
    pd.testing.assert_frame_equal(found.to_frame(), pd.read_csv("table.csv"), atol=1e-4, check_dtype=False)


def test_results_are_named_by_their_models_and_a_list_of_them_is_seeds(trained, planted):
    one, two, oracle = (summkit.evaluate(m, planted, sentences=n) for m, n in (("lead", 1), ("lead", 2), ("oracle", 2)))
    assert list(summkit.compare(one, two, oracle, trained).scores) == ["lead", "lead 2", "oracle", "tiny"]
    found = summkit.compare({"oracle": oracle, "both": [one, two]}, measures="rouge1")
    assert found.scores["both"]["rouge1"].mean == pytest.approx((one.rouge1 + two.rouge1) / 2)
    with pytest.raises(SummkitError, match="only on the same documents"):
        summkit.compare(one, summkit.evaluate("lead", planted, limit=3))
    with pytest.raises(SummkitError, match="the same run"):
        summkit.compare({"twice": [one, one]})


@pytest.mark.parametrize("name", ["out.txt", "out.jsonl", "out.html"])
def test_summarize_writes_what_the_command_does(cli, name):
    write_rows(Path("in.jsonl"), [{"body": DOC, "ask": "pump"}, {"body": REFERENCES[0], "ask": "crews"}])
    flags = "--sentences 1 --document-field body --focus-field ask".split()
    cli("summarize", "in.jsonl", "-m", "lexrank", "-o", f"command.{name}", *flags)
    summkit.summarize("in.jsonl", model="lexrank", output=name, sentences=1, document_field="body", focus_field="ask")
    assert Path(name).read_text() == Path(f"command.{name}").read_text() and "pump" in Path(name).read_text()


def test_summarize_takes_a_loaded_model_but_cannot_resume_with_one():
    Path("a.txt").write_text(DOC)
    summkit.summarize([Path("a.txt")], model=summkit.load("lead"), output="out.jsonl", sentences=1)
    assert json.loads(Path("out.jsonl").read_text())["summary"] == SENTENCES[0]
    with pytest.raises(SummkitError, match=r"resume=True .* the model's name"):
        summkit.summarize("a.txt", model=summkit.load("lead"), output="out.jsonl", resume=True)


def test_describe_topics_gives_what_the_command_prints(cli, trained):
    Path("a.txt").write_text("The ferry left the dock.")
    printed = json.loads(cli("topics", trained, "--top", 3, "--document", "a.txt", "--json").out)
    assert summkit.describe_topics(trained, top=3, documents="a.txt") == printed


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: summkit.evaluate("lead", [], sentence=1), "no keyword 'sentence'. Did you mean 'sentences'"),
        (lambda: summkit.summarize("-", ouput="a.txt"), "Did you mean 'output'"),
        (lambda: summkit.score(GOOD, REFERENCES, words=5), "score has no keyword 'words'"),
        (lambda: summkit.score(GOOD, REFERENCES, protocol="duc"), "not a protocol"),
        (lambda: summkit.compare(GOOD, POOR), "add references='DATA'"),
        (lambda: summkit.summarize(DOC * 9), "names no file"),
        (lambda: summkit.summarize("-", format="pdf"), "not a format"),
        (lambda: summkit.summarize("-", with_document=True), "with_document=True .* format='jsonl'"),
        (lambda: summkit.report(), "nothing to report"),
    ],
)
def test_a_mistake_is_named_in_pythons_terms(call, said):
    with pytest.raises(SummkitError, match=said):
        call()


def test_every_exported_name_is_found():
    names = set(dir(summkit)) - {"__version__"}
    assert all(getattr(summkit, name).__module__.startswith("summkit.") for name in names)
    assert {"summarize", "prepare", "Options"} <= names and not hasattr(summkit, "Path")
    assert isinstance(summkit.read(CASES / "boiler.txt"), summkit.Document)


def test_importing_and_scoring_load_nothing_heavy():
    start = "import sys, summkit.cli.main; print('numpy' in sys.modules)"
    early, *modules = python(f"{start}; summkit.score(['a b'], ['a']); print(*sys.modules)").split()
    assert early == "False" and not {"torch", "pandas", "IPython", "ray"} & set(modules)
