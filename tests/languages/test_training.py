import json
import random
from pathlib import Path

import numpy as np
import pytest

import summkit
from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.extractive.labels import RecallLabels
from summkit.extractive.sentence_features import Centrality
from summkit.testing import tiny_experiment
from summkit.text import Candidates, Request
from summkit.text.splitting.rules import RuleSplitter
from tests.helpers import DOC, summary_of, tiny_setup, write_rows
from tests.languages.samples import CASES, SAMPLES, article


def rows(code, count):
    generator = random.Random(count)
    for number in range(count):
        chosen = generator.sample(SAMPLES[code]["sentences"], 5)
        yield {"document": " ".join(chosen), "summary": chosen[number % 2]}


def corpus(folder, *codes):
    for split, count in (("train", 16), ("validation", 4), ("test", 5)):
        write_rows(folder / f"{split}.jsonl", [row for code in codes for row in rows(code, count)])
    return folder


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    folder = tmp_path_factory.mktemp("french")
    (folder / "tiny.json").write_text(json.dumps(tiny_experiment(corpus(folder / "data", "fr"))))
    return summkit.train(folder / "tiny.json", output=folder / "run", overrides={"rouge_tokenizer": "auto"})


def test_training_finds_the_language_and_the_archive_keeps_it(french, cli):
    model = french.load()
    assert model.language == "fr" and french.results["scores"]["model"]["settings"]["tokenizer"] == "fr"
    words = set(model.topic_model.vocabulary.words)
    assert "pont" in words and not words & {"les", "des", "une", "dans", "pour"}
    summary = model.summarize(article("fr"), sentences=2)
    assert summary.warnings == [] and set(summary.text.split("\n")) <= set(SAMPLES["fr"]["sentences"])
    again = json.loads(cli("evaluate", french.folder, french.folder.parent / "data", "--json").out)
    assert again["rouge1"] == pytest.approx(french.results["scores"]["model"]["rouge1"])


def test_a_text_too_short_to_tell_is_in_the_models_language(french):
    summary = french.load().summarize("M. Roux, 3 km. Bon.")
    assert (summary.language, summary.warnings) == ("fr", [])


def test_a_model_that_is_given_another_language_warns(french, trained, cli):
    row = summary_of(cli, CASES / "zh.txt", "-m", french.folder, "--words", 12)
    assert row["summary"].count("。") == 1 and "trained on French, and the document is in Chinese" in row["warnings"][0]
    assert "is in English" in french.load().summarize(f"{DOC} {DOC}").warnings[0]
    assert "is in German" in french.load().summarize(article("fr"), language="de").warnings[0]
    assert "trained on English" in trained.load().summarize(article("fr")).warnings[0]


def test_an_archive_of_the_first_release_keeps_its_rules_and_says_so():
    archive = next((Path(__file__).parents[1] / "compatibility/stored/1").glob("*/model/archive.json")).parent
    summary = summkit.load(archive).summarize(article("hi"), sentences=1)
    assert summary.language is None and "add language='hi'" in summary.warnings[0]


def test_labels_compare_the_languages_words_and_stems():
    for text, reference in [
        ("市长表示资金已经到位。去年的洪水淹没了住宅。", "洪水淹没住宅"),
        ("Город спит спокойно. Новые мосты закрыты.", "Новый мост закрыли"),
    ]:
        document = Candidates.split(text, RuleSplitter(), [reference], request=Request(language="auto"))
        (row,) = featurize(Shard.tokenize([document], document.language), [RecallLabels(10)])
        assert row["labels"].tolist() == [1]


def test_a_mixed_corpus_has_both_languages(tmp_path):
    setup = tiny_setup(corpus(tmp_path / "data", "de", "zh"))
    assert set(setup.model.language.split("+")) == {"de", "zh"}
    assert {len(each.spans) for each in setup.documents("train")} == {5}
    assert not {"die", "der", "我们"} & set(setup.model.topic_model.vocabulary.words)


def test_a_corpus_that_seems_to_be_in_another_language_is_doubted(tmp_path, capsys):
    assert tiny_setup(corpus(tmp_path / "data", "de"), {"language": "French"}).model.language == "fr"
    assert "seems to be in German. If it is, add language='de'." in " ".join(capsys.readouterr().err.split())
    with pytest.raises(summkit.ConfigError, match="language: 'xq' is no language"):
        tiny_setup(tmp_path / "data", {"language": "xq"})


def test_a_word_recurs_in_another_form():
    def figures(text):
        document = Candidates.split(text, RuleSplitter(), request=Request(language="ru"))
        return np.array(next(Centrality.measure(Shard.tokenize([document], document.language))))

    assert np.array_equal(figures("Мост закрыт. Мосты строят."), figures("Мост закрыт. Мост строят."))
    assert not np.array_equal(figures("Мост закрыт. Мосты строят."), figures("Мост закрыт. Школу строят."))
