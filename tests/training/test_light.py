"""Training the light model, and keeping the best of the default method, the light model and a network."""

import csv
import json
import random
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

import summkit
from summkit.data.arrow import Dataset
from summkit.testing.planted import THEMES, planted_row
from summkit.training.light import contest
from summkit.training.light.run import LightSetup
from summkit.training.reading import load_experiment
from summkit.training.results.choice import Choice
from summkit.training.run_tables import choice_sentence
from tests.helpers import SMALL, parse_rows, python, write_rows

FEW_STEPS = SMALL | {"stages.supervised.max_steps": 1, "stages.supervised.optimizer.lr": 1e-9}


def pairs(count, summary=None, seed=0):
    generator = random.Random(seed)
    rows = [planted_row(generator, str(number)) for number in range(count)]
    return [row | {"summary": summary(row["document"])} for row in rows] if summary else rows


@pytest.fixture(scope="module")
def run(planted, tmp_path_factory):
    return summkit.train("light", data=planted, output=tmp_path_factory.mktemp("runs") / "light")


def test_it_learns_a_house_style_and_says_by_how_much(run):
    scores, choice = run.results["scores"], run.results["choice"]
    assert scores["model"]["rouge1"] > 80 > 70 > scores["default_method_words"]["rouge1"]
    assert run.results["warnings"] == []
    assert (choice["kept"], choice["documents"], choice["folds"]) == ("light", 60, 5)
    lead = choice["leads"]["default"]
    assert (
        f"kept the light model. By cross-validation on 60 documents, its ROUGE-1 is {choice['rouge1']:.2f}"
        in run.outcome()
    )
    assert f"+{lead['mean']:.2f} ± {lead['margin']:.2f} against the default method" in run.outcome()


def test_its_scores_are_those_of_evaluate_and_its_rows_those_of_a_network(run, planted, trained):
    assert summkit.evaluate(run, planted).rouge1 == pytest.approx(run.results["scores"]["model"]["rouge1"])
    assert len({json.loads((each.folder / "run.json").read_text())["rows"] for each in (run, trained)}) == 1


def test_its_archive_is_json_without_the_training_text_and_loads_no_heavy_library(run):
    files = {path.name: json.loads(path.read_text()) for path in run.archive.iterdir() if path.name != "README.md"}
    assert files.keys() == {"archive.json", "columns.json", "light.json"}
    assert not any(word in json.dumps(files) for word in THEMES["harbour"])
    code = "import summkit, sys; summkit.load(sys.argv[1]).summarize('The tide rose.'); print(*sys.modules)"
    assert not {"torch", "sklearn", "scipy"} & set(python(code, run.folder).split())


def test_a_damaged_archive_is_named(run):
    Path("model").mkdir()
    Path("model/archive.json").write_bytes((run.archive / "archive.json").read_bytes())
    Path("model/light.json").write_text('{"words": 20, "weights": {"length": 1}}')
    with pytest.raises(summkit.SummkitError, match=r"light\.json is damaged"):
        summkit.load("model")


def test_it_learns_the_length():
    def words(sentences):
        data = pairs(40, lambda text: ". ".join(text.split(". ")[:sentences]))
        model = summkit.train("light", data=data, output=str(sentences)).load()
        return fmean(len(model.summarize(row["document"]).text.split()) for row in pairs(20, seed=1))

    assert words(1) < 7 and words(4) > 14  # A sentence has 4.5 words.


def test_it_keeps_the_default_method_where_that_is_as_good(cli):
    default, sample = summkit.load(), Path(__file__).parents[2] / "docs" / "sample.txt"
    done = summkit.train("light", data=pairs(40, lambda text: default.summarize(text).text))
    assert done.results["choice"]["kept"] == "default" and "kept the default method" in done.outcome()
    assert done.load().summarize(sample) == default.summarize(sample)
    assert not any("does not beat" in each for each in done.results["warnings"])


def test_a_handful_of_pairs_teach_only_a_length():
    done = summkit.train("light", data=pairs(6, lambda text: text.partition(". ")[0]))
    assert "at least ten pairs" in done.outcome() and done.load().weights is None


def test_references_that_no_extract_has_point_to_finetune(cli):
    write_rows(Path("in.jsonl"), pairs(20, lambda text: "Someone describes " + text.split()[1]))
    assert "try: summkit train finetune" in cli("train", "light", "--data", "in.jsonl").err


def test_a_spreadsheets_columns_are_remembered(cli):
    with Path("in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Ref", "Alpha", "Beta"], *(row.values() for row in pairs(20))])
    cli("train", "light", "--data", "in.csv", "--document-field", "Alpha", "--summary-field", "Beta")
    cli("summarize", "in.csv", "-m", "runs/light", "-o", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    assert len(rows) == 20 and all(row["summary"].split("\n")[0] in row["Alpha"] for row in rows)


def test_a_large_corpus_is_sampled_aloud_and_empty_rows_are_counted(cli, planted):
    write_rows(Path("in.jsonl"), [*pairs(40), {"document": "", "summary": "Yes."}])
    done = cli("train", "light", "--data", "in.jsonl", "--set", "max_pairs=12", "--dry-run")
    assert "takes 12 of the 36 train rows" in done.err and "Skipped 1 train row(s)" in done.err
    assert not Path("runs").exists()


def test_it_learns_from_a_teacher_and_joins_a_study_and_a_report(cli, planted, run):
    taught = summkit.train("light", data=[{"document": row["document"]} for row in pairs(30)], teacher=run)
    assert taught.results["scores"]["model"]["rouge1"] > 90
    assert "light" in cli("study", "light", "--data", planted, "--seeds", 1).out
    assert "The run kept the light model" in cli("report", run, "-o", "-").out


def test_what_it_cannot_do_is_refused(cli, planted, run):
    assert "without Ray" in cli("train", "light", "--data", planted, "--workers", 2, fails=True).err
    assert "no settings to search" in cli("tune", "light", "--data", planted, fails=True).err
    assert "Leave out --from" in cli("train", "light", "--data", planted, "--from", run, fails=True).err
    assert "no network to start from" in cli("train", "recommended", "--data", planted, "--from", run, fails=True).err


def test_copies_of_a_document_are_held_out_together():
    spec = load_experiment("light", write_rows(Path("in.jsonl"), pairs(20) * 3))
    rounds = contest.Contest(LightSetup.read(spec.build(), None), spec.options["model"]).rounds
    texts = [{document.text for document in each.documents} for each in rounds]
    assert len(rounds) == 6 and sum(map(len, texts)) == len(set().union(*texts)) == 20


@pytest.mark.parametrize(
    ("light", "network", "kept"),
    [(-0.1, 1.5, "default"), (0.1, 1.5, "light"), (2.4, 2.5, "network"), (3, 2.5, "light")],
)
def test_a_network_must_be_ahead_and_clearly_beat_the_default_method(light, network, kept):
    scores = {"default": np.full(100, 30.0), "light": np.full(100, 30 + light)}
    choice = Choice(scores | {"network": 30 + network + np.tile([10, -10], 50)}, 0, 40, 40)  # Its margin is 2.
    assert choice.kept == kept
    assert ("is not clearly better" in choice_sentence(choice.report())) == (network < 2)


def test_recommended_hands_over_the_light_model_where_its_network_loses(planted, monkeypatch):
    sizes, build = [], Dataset.__init__

    def counting(self, files, lengths, without=()):
        build(self, files, lengths, without)
        sizes.extend([(len(self), tuple(without))] * bool(without))

    monkeypatch.setattr(Dataset, "__init__", counting)
    monkeypatch.setattr(contest, "_ENOUGH_HELD_OUT", 25)
    done = summkit.train("recommended", data=planted, overrides=FEW_STEPS)
    choice = done.results["choice"]
    assert choice["kept"] == "light" and choice["leads"]["network"]["mean"] > 10 and choice["folds"] == 2
    assert len(set(sizes)) == 2 and all(size + len(without) == 48 for size, without in sizes)
    assert "stage supervised" not in done.outcome()
    test = parse_rows((planted / "test.jsonl").read_text())
    assert summkit.evaluate(done, test).rouge1 == pytest.approx(done.results["scores"]["model"]["rouge1"])
    assert summkit.evaluate(done.folder / "network", test).rouge1 < 70 < 80 < done.results["scores"]["model"]["rouge1"]
    kept, aside = ((done.folder / name / "README.md").read_text() for name in ("model", "network"))
    assert "# A light summarizer" in kept and f"| model | {done.results['scores']['model']['rouge1']:.2f} |" in kept
    assert "stage supervised" in aside and "which it set aside" in aside and "| model |" not in aside

    monkeypatch.setattr(contest, "_ENOUGH_HELD_OUT", 0)
    monkeypatch.setattr(Choice, "kept", "network")
    more = summkit.train("recommended", data=planted, overrides=FEW_STEPS, start_from=done, output="more")
    assert "choice" not in more.results
    with pytest.raises(summkit.SummkitError, match="kept a simpler model than runs/recommended/network"):
        summkit.load(done, overrides={"model.max_sentences": 5})
    again = summkit.train("recommended", data=planted, overrides=FEW_STEPS, resume=True)
    assert not (again.folder / "network").exists() and not (again.archive / "light.json").exists()
    assert type(again.load()).__name__ == "NeuralExtractive" and "stage supervised" in again.outcome()


def test_an_experiment_that_changes_the_model_does_not_fall_back(planted):
    Path("mine.jsonnet").write_text("(import 'recommended.jsonnet') + {model+: {dropout: 0}}")
    falls = [load_experiment(each, planted).build().falls_back for each in ("recommended", "mine.jsonnet", "steered")]
    assert falls == [True, False, False]
    assert not load_experiment("recommended", planted, {"model.topic_model": "gsm"}).build().falls_back


def test_a_document_without_sentence_ends_is_learned_from():
    rows = pairs(20)
    rows[3]["document"] = "It began well. " + " ".join(random.Random(0).choices(THEMES["orchard"], k=600))
    assert summkit.train("light", data=rows).results["choice"]["documents"] == 20


def test_the_quickstart_clearly_wins_and_warns_of_nothing(cli):
    makefile = (Path(__file__).parents[2] / "Makefile").read_text()
    command = makefile.partition("$(BIN)/summkit train ")[2].partition(" -o ")[0]
    assert "Warning" not in cli("train", *command.split(), "-o", "run").err
    for rival in ("lead_3", "lead_equal_length", "default_method", "default_method_words"):
        ours, theirs = (json.loads(Path(f"run/scores/{each}.json").read_text())["columns"] for each in ("model", rival))
        gains = np.subtract(ours["rouge1"], theirs["rouge1"])
        assert gains.mean() > 3 * gains.std() / np.sqrt(len(gains))
    summary = cli("summarize", Path(__file__).parents[2] / "docs" / "sample.txt", "-m", "run").out
    assert "outperforms the keyword baseline" in summary


def test_validation_documents_that_it_trained_on_are_no_evidence():
    rows = pairs(20)
    copies = [row | {"document": row["document"].upper()} for row in rows]
    assert summkit.train("light", data={"train": rows, "validation": copies}).results["choice"]["documents"] == 20


def test_sets_of_documents_leave_the_network_and_the_default_method(monkeypatch, capsys):
    monkeypatch.setattr(contest, "_ENOUGH_HELD_OUT", 0)
    rows = [{"sources": [a["document"], b["document"]], "summary": a["summary"]} for a, b in pairwise(pairs(21))]
    choice = summkit.train("recommended", data=rows, sources_field="sources", overrides=FEW_STEPS).results["choice"]
    assert (choice["kept"], list(choice["leads"])) == ("default", ["network"])
    assert "can't learn from the 18 rows that have several documents" in capsys.readouterr().err


def test_a_table_that_has_been_summarized_is_not_trained_on_by_mistake(cli):
    with Path("in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Ticket ID", "Conversation", "Agent Summary"], *(r.values() for r in pairs(12))])
    assert "'Agent Summary' as the summary" in cli("train", "light", "--data", "in.csv").err
    cli("summarize", "in.csv", "-o", "out.csv")
    refusal = cli("train", "light", "--data", "out.csv", "-o", "other", fails=True).err
    assert "the summary could be 'summary' or 'Agent Summary'" in refusal
    scores = (cli("evaluate", "runs/light", each).out for each in ("in.csv", "out.csv"))
    assert next(scores) == next(scores)
