"""A focus, with trained summarizers."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

import summkit
from summkit.config.validation import resolve
from summkit.data.shard import Shard
from summkit.testing import tiny_experiment, write_tiny_backbone
from summkit.testing.planted import THEMES, planted_row
from summkit.text import Candidates, Request
from summkit.training.experiment import Experiment
from summkit.training.train import set_up
from tests.extractive.test_bertsum import bertsum, write_encoder
from tests.helpers import SMALL, write_rows
from tests.steering.test_focus import REPORT, SUBJECTS
from tests.steering.test_topics import mixed, theme_of


def sentence(generator, words):
    return f"The {' '.join(generator.sample(words, 4))}."


def by_theme(generator):
    """The query names a theme by a word that no document has."""
    sentences = {theme: sentence(generator, THEMES[theme]) for theme in generator.sample(list(THEMES), 3)}
    theme = generator.choice(list(THEMES))
    return {"document": " ".join(sentences.values()), "query": theme, "summary": sentences[theme]}


def after_the_match(generator):
    """The answer follows the sentence that has the query's word, which matching alone would take."""
    names, place = generator.sample([f"item{n}" for n in range(500)], 6), generator.randrange(5)
    sentences = [f"The {name} {' '.join(generator.sample(THEMES['harbour'], 3))}." for name in names]
    return {"document": " ".join(sentences), "query": names[place], "summary": sentences[place + 1]}


def corpus(make_row, name="query", train=240):
    generator = random.Random(0)
    for split, count in {"train": train, "validation": 8, "test": 40}.items():
        rows = [make_row(generator) for _ in range(count)]
        write_rows(Path("data", f"{split}.jsonl"), [{name: row.pop("query"), **row} for row in rows])
    return "data"


@pytest.mark.parametrize("make_row", [by_theme, after_the_match])
def test_an_extractor_learns_what_its_queries_want(cli, make_row):
    quick = {"stages.supervised.batch_size": 8, "stages.supervised.optimizer.lr": 0.01}
    run = summkit.train("recommended", data=corpus(make_row), overrides=SMALL | quick)

    def rouge2(model, *options):
        return json.loads(cli("evaluate", model, "data", "--sentences", 1, "--json", *options).out)["rouge2"]

    assert rouge2(run, "--focus-field", "query") > 90
    assert max(rouge2(run), rouge2("coverage", "--focus-field", "query")) < 60
    assert run.results["scores"]["model"]["rouge2"] > 80 and not run.results["warnings"]


@pytest.mark.parametrize("queries", [["Summarize this."], ["red", "blue"]])
def test_queries_that_tell_nothing_do_not_make_it_deaf_to_a_focus(queries):
    def make_row(generator):
        return planted_row(generator, "") | {"query": generator.choice(queries)}

    quick = {"stages.supervised.batch_size": 12, "stages.supervised.optimizer.lr": 0.006}
    run = summkit.train("recommended", data=corpus(make_row, train=120), overrides=SMALL | quick)
    advised = any("{'model.learn_focus': False}" in each for each in run.results["warnings"])
    assert advised == (len(queries) > 1)
    model = summkit.load(run, overrides={"model.learn_focus": False} if advised else {})
    text = " ".join(mixed([theme], each=8) for theme in THEMES)
    for theme, words in THEMES.items():
        assert theme_of(model.summarize(text, focus=" ".join(words[:3]), sentences=1).text.split()) == theme


def far_down(generator):
    """The answer lies past the opening of a long document, after the sentence that has the query's word."""
    row = after_the_match(generator)
    return row | {"document": " ".join([*(sentence(generator, THEMES["railway"]) for _ in range(20)), row["document"]])}


@pytest.mark.parametrize("kind", ["extractive", "abstractive", "hybrid"])
def test_training_reads_of_a_long_document_what_summarizing_does(kind, monkeypatch):
    backbone = None if kind == "extractive" else write_tiny_backbone(Path("bart").absolute())
    limit = {"model.max_source_tokens": 40} if backbone else {"model.max_sentences": 12}
    data = Path(corpus(lambda generator: far_down(generator) | {"query": generator.choice(THEMES["harbour"])}, train=8))
    setup = set_up(resolve(Experiment, tiny_experiment(data.absolute(), backbone), {"model.type": kind} | limit))
    model, read, method = setup.model, [], "generate" if backbone else "encode"
    original = getattr(model, method)
    monkeypatch.setattr(model, method, lambda rows: read.extend(rows) or original(rows))
    dataset, name = (
        setup.corpus.dataset("train", setup.stages["supervised"].read_featurizers()),
        "source_ids" if backbone else "word_ids",
    )
    asked = [(n, each) for n, each in enumerate(setup.corpus.documents("train")) if each.request.focus in each.text]
    assert asked
    for number, document in asked:
        model.summarize(document.text, focus=document.request.focus)
        ids = dataset[number][name].tolist()
        assert ids == read.pop()[name].tolist()
        words = (
            model.subwords.decode(ids).replace(".", "").split()
            if backbone
            else [model.vocabulary.words[n] for n in ids]
        )
        assert words.count(document.request.focus) > bool(backbone)  # An abstractor's first is the query itself.


def test_an_abstractor_learns_what_its_queries_want():
    def make_row(generator):
        """Each query has an answer of its own, which no passage gives."""
        query, theme = generator.choice([("ferry", "orchard"), ("tide", "railway")])
        return {"document": "The ferry tide dock. The tide ferry mast.", "query": query, "summary": THEMES[theme][0]}

    config = tiny_experiment(Path(corpus(make_row, train=8)).absolute(), write_tiny_backbone(Path("bart").absolute()))
    Path("tiny.json").write_text(json.dumps(config))
    stage = {"epochs": 100, "optimizer.lr": 0.004, "validate_every": 1000, "batch_size": 8, "micro_batch_size": None}
    run = summkit.train("tiny.json", overrides={"stages.supervised": stage, "stages.topics": None, "final_split": None})
    model, text = summkit.load(run), make_row(random.Random())["document"]
    assert [model.summarize(text, focus=each).text.lower().strip(".") for each in ("ferry", "tide")] == [
        "apple",
        "engine",
    ]
    assert "read only its first" in " ".join(model.summarize(text, focus="ferry " * 200).warnings)


def test_bertsum_learns_what_its_queries_want():
    def make_row(generator):
        """Both queries match the same sentence, and want another each."""
        themes, (query, theme) = (
            generator.sample(list(THEMES), 3),
            generator.choice([("ferry", "orchard"), ("tide", "railway")]),
        )
        sentences = {each: sentence(generator, THEMES[each]) for each in themes} | {"harbour": "The ferry tide dock."}
        return {"document": " ".join(sentences.values()), "query": query, "summary": sentences[theme]}

    overrides = bertsum(write_encoder(Path("encoder").absolute()), rate_scale=1, dropout=False)
    overrides |= {"stages.supervised": {"epochs": 5, "optimizer.lr": 0.005}, "precision": "fp32"}
    overrides |= {"model.sentence_encoder.trained_layers": None, "model.extractor.picks": 1}
    run = summkit.train("bertsum_small", data=corpus(make_row, train=96), overrides=overrides)
    assert run.results["scores"]["model"]["rouge2"] > 80 and not run.results["warnings"]


def test_another_column_can_be_named_and_learning_turned_off(cli):
    train = [
        "train",
        "recommended",
        "--data",
        corpus(by_theme, "question", train=24),
        "--dry-run",
        "--set",
        "model.word2vec=null",
    ]
    assert "quer" not in cli(*train).err
    train += ["--focus-field", "question"]
    assert "the queries of 24 of 24 training rows" in cli(*train).err
    assert "does not learn from" in cli(*train, "--set", "model.learn_focus=false").err


@pytest.mark.parametrize("writes", [False, True])
def test_a_run_from_before_queries_resumes_without_them(planted, writes):
    config = tiny_experiment(planted, write_tiny_backbone(Path("bart").absolute()) if writes else None)
    (experiment := Path("tiny.json")).write_text(json.dumps(config | {"final_split": "validation"}))
    options = {"data": corpus(by_theme, train=16), "output": "run"}
    before = summkit.train(experiment, overrides={"model.learn_focus": False}, **options).results["scores"]
    config = json.loads(Path("run/config.json").read_text())
    del config["model"]["learn_focus"]
    Path("run/config.json").write_text(json.dumps(config))
    Path("run/run.json").write_text(json.dumps(json.loads(Path("run/run.json").read_text()) | {"first_format": 2}))
    assert summkit.train(experiment, resume=True, **options).results["scores"] == before


def test_an_extractor_without_queries_still_follows_a_focus(trained):
    model = summkit.load(trained, overrides={"model.max_sentences": 6})
    for subject, sentences in SUBJECTS.items():
        summary = model.summarize(REPORT, focus=subject, sentences=2)
        assert len(set(summary.text.splitlines()) & set(sentences)) == 2 and not summary.warnings


@pytest.mark.parametrize("kind", ["checkpoint", "abstractive", "hybrid"])
def test_an_abstractor_reads_the_passages_that_the_focus_chose(planted, kind, monkeypatch):
    backbone, read = write_tiny_backbone(Path("bart").absolute()), []
    if kind == "checkpoint":
        model = summkit.load(backbone)
    else:
        model = set_up(resolve(Experiment, tiny_experiment(planted, backbone), {"model.type": kind})).model
    generate = model.generate
    monkeypatch.setattr(model, "generate", lambda rows: read.extend(rows) or generate(rows))
    text = " ".join(mixed([theme], each=20) for theme in THEMES)
    summary = model.summarize(text, focus="apple cider")
    sentences = model.subwords.decode(read[0]["source_ids"].tolist()).split(".")[:-1]
    assert len(sentences) > 1 and {theme_of(each.split()) for each in sentences} == {"orchard"}
    assert all(theme_of(text[each.start : each.end].split()) == "orchard" for each in summary.sentences)


def test_a_query_column_changes_nothing_that_a_hybrid_trains_on(planted):
    model = {"model.type": "hybrid", "model.max_source_tokens": 16}
    config = tiny_experiment(planted, write_tiny_backbone(Path("bart").absolute()))
    passages = set_up(resolve(Experiment, config, model)).model.training_source()
    plain = Candidates.split(f"Notably ferry\n\n{mixed(THEMES)}", summkit.load().splitter, ["Yes."])
    first, second = passages(Shard.tokenize([plain, replace(plain, request=Request("apple"))]))
    assert first["source_ids"].tolist() == second["source_ids"].tolist()
