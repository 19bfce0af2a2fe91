"""Steering by a model's topics. Each planted theme becomes one."""

import json
import random
import re
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import summkit
from summkit.data.shard import Shard
from summkit.testing import check_model, tiny_experiment, write_tiny_backbone
from summkit.testing.planted import CUE, THEMES
from summkit.text import Candidates
from summkit.topics.bags import Bags
from summkit.topics.description import TopicReport
from summkit.topics.steerable import Joined
from tests.helpers import SMALL


def theme_of(words):
    words = [word.strip(".") for word in words]
    return max(THEMES, key=lambda theme: sum(word in THEMES[theme] for word in words))


def topics_by_theme(model):
    found = {theme_of(words): topic for topic, words in enumerate(TopicReport(model, "").top_words(5))}
    assert found.keys() == THEMES.keys()
    return found


def mixed(themes, seed=0, each=4):
    """Sentences of the themes in turn. Every other one of a theme has the cue."""
    generator = random.Random(seed)
    openings = ([CUE, "The"] * each)[:each]
    return " ".join(f"{first} {' '.join(generator.sample(THEMES[n], 4))}." for first in openings for n in themes)


def test_the_steered_extractor_picks_the_key_sentences_of_the_topic(steered):
    model = steered.load()
    topics = topics_by_theme(model)
    for seed, pair in enumerate(permutations(THEMES, 2)):
        for theme in pair:
            summary = model.summarize(mixed(pair, seed), topic=topics[theme], sentences=2)
            assert [(each.text.split()[0], theme_of(each.text.split())) for each in summary.sentences] == [
                (CUE, theme)
            ] * 2
            assert not summary.warnings and theme_of(summary.topic_words) == theme
    assert steered.results["scores"]["model"]["rouge1"] > 90


def test_the_end_of_a_long_document_is_read(steered):
    model = steered.load()
    text = f"{mixed(['harbour'], each=600)} {mixed(['orchard'])}"
    assert model.max_sentences < 600
    for asked in ({"topic": topics_by_theme(model)["orchard"]}, {"focus": "apple cider pear plum"}):
        summary = model.summarize(text, sentences=1, **asked)
        assert theme_of(summary.text.split()) == "orchard" and not any("read the" in each for each in summary.warnings)
        assert len(model.summarize(text, sentences=100, **asked).sentences) == 100


def test_a_model_that_never_learned_to_is_steered_by_its_passages(themed):
    overrides = {"stages.topics.epochs": 3, "stages.actor_critic": None, "final_split": None}
    Path("tiny.json").write_text(json.dumps(tiny_experiment(themed)))
    model = summkit.train("tiny.json", overrides=overrides).load()
    for theme, topic in topics_by_theme(model).items():
        summary = model.summarize(mixed(THEMES), topic=topic, sentences=3)
        assert [theme_of(each.text.split()) for each in summary.sentences] == [theme] * 3


def test_by_topic_gives_the_largest_topics_first(steered):
    text = f"{mixed(['railway'], each=2)} {mixed(['orchard'], each=9)}"
    summaries = steered.load().summarize(text, by_topic=2)
    assert [theme_of(each.topic_words) for each in summaries] == ["orchard", "railway"]
    assert [[theme_of(s.text.split()) for s in each.sentences] for each in summaries] == [
        ["orchard"] * 2,
        ["railway"] * 2,
    ]


def test_a_topics_share_is_that_of_its_passages(steered, cli):
    Path("two.txt").write_text(f"{mixed(['railway'], each=4)} {mixed(['orchard'], each=12)}")
    (found,) = json.loads(cli("topics", steered.folder, "--document", "two.txt", "--json").out)["mixtures"]
    shares = {theme: found["mixture"][topic] for theme, topic in topics_by_theme(steered.load()).items()}
    assert shares == pytest.approx({"railway": 0.25, "orchard": 0.75, "harbour": 0}, abs=0.01)
    page = cli("summarize", "two.txt", "-m", steered.folder, "--format", "html").out
    assert re.findall(r'class="share">(\d+)%', page) == ["75", "25"]


def test_a_heading_stands_only_over_sentences_of_its_topic(steered):
    text = f"{mixed(['railway'], each=2)} {mixed(['orchard'], each=9)}"
    *present, absent = steered.load().summarize(text, by_topic=3, sentences=4)
    assert [[theme_of(s.text.split()) for s in each.sentences] for each in present] == [
        ["orchard"] * 4,
        ["railway"] * 2,
    ]
    assert (theme_of(absent.topic_words), absent.sentences) == ("harbour", [])
    assert absent.warnings == [f"The document has no passage on topic {absent.topic}."]


def test_by_topic_says_nothing_twice(steered):
    """Each sentence has all the themes, so that every topic would want the same two."""
    text = " ".join(f"{CUE if n < 2 else 'The'} {' '.join(each[n] for each in THEMES.values())}." for n in range(9))
    said = [each.text for summary in steered.load().summarize(text, by_topic=3) for each in summary.sentences]
    assert len(said) == len(set(said)) == 6
    assert [each.text for each in steered.load().summarize("The ferry apple.", by_topic=2)] == ["The ferry apple."] * 2


def test_a_topic_that_the_document_lacks_is_said(steered):
    model = steered.load()
    topics = topics_by_theme(model)
    (warning,) = model.summarize(mixed(["harbour"]), topic=topics["orchard"]).warnings
    assert f"little of topic {topics['orchard']}" in warning and f"largest topics are {topics['harbour']}" in warning
    assert "so this is a general summary" in model.summarize("Nothing known is here.", topic=0).warnings[0]
    assert [each.warnings for each in model.summarize("", by_topic=2)] == [["The document is empty."]] * 2


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"topic": 3}, "this model's are 0 to 2. See: summkit topics"),
        ({"topic": -1}, "no topic -1"),
        ({"topic": "ferry"}, "give a focus"),
        ({"by_topic": 0}, "from 1 to"),
        ({"by_topic": 4}, "3 topics"),
        ({"topic": 1, "by_topic": 2}, "only one"),
    ],
)
def test_a_wrong_topic_is_refused(steered, asked, said):
    with pytest.raises(summkit.SummkitError, match=said):
        steered.load().summarize("Yes.", **asked)


def test_the_number_of_topics_follows_the_data_and_stays_with_the_weights(planted, themed):
    short = SMALL | {"stages.supervised.max_steps": 1, "stages.topics.max_steps": 1, "final_split": None}
    short |= {"rouge_limit": 1, "stages.supervised.batch_size": 2, "stages.topics.batch_size": 2}
    small = summkit.train("steered", data=planted, output="small", overrides=short)
    assert small.load().topic_model.topics == 5
    for name, start, count in (
        ("new", {}, 9),
        ("on", {"start_from": "small"}, 5),
        ("from", {"topics_from": "small"}, 5),
    ):
        run = summkit.train("steered", data=themed, output=name, overrides=short | start)
        assert run.load().topic_model.topics == count


def test_a_joined_row_has_all_of_both_documents_in_their_order():
    class Sentences(Bags):
        def __call__(self, shard):
            for document, source in zip(shard.documents, shard.sources, strict=True):
                assert [" ".join(shard.words[n] for n in each) for each in source.lists()] == document.sentences
                yield {"numbers": np.array([each.split()[1:] for each in document.sentences], dtype=int)}

    splitter = summkit.load().splitter
    shard = Shard.tokenize([Candidates.split([f"s {d} {n}" for n in range(1 + 3 * d)], splitter) for d in range(5)])
    vocabulary = summkit.text.vocabulary.Vocabulary(["s"])
    for own, row in enumerate(Joined([Sentences(vocabulary)], Bags(vocabulary))(shard)):
        documents, places = row["joined_numbers"].T
        assert len(set(documents[:2])) == 2 == len(set(documents)) and own in documents
        assert all(places[documents == each].tolist() == list(range(1 + 3 * each)) for each in documents)


def test_the_abstractor_learns_to_follow_a_topic_without_passages(themed):
    """It reads all of both themes, so only what it learned can choose between them."""
    Path("tiny.json").write_text(json.dumps(tiny_experiment(themed, write_tiny_backbone(Path("bart").absolute()))))
    stage = {"epochs": 6, "optimizer.lr": 0.02, "validate_every": 1000}
    overrides = {
        "model.steered_share": 0.7,
        "stages.topics": {"epochs": 3, "optimizer.lr": 0.01},
        "stages.supervised": stage,
        "rouge_limit": 2,
        "final_split": None,
    }
    model = summkit.train("tiny.json", overrides=overrides).load()
    model.narrow = lambda candidates, length: candidates
    topics = topics_by_theme(model)
    for pair in permutations(THEMES, 2):
        written = [model.summarize(mixed(pair, each=2), topic=topics[theme]).text for theme in pair]
        assert tuple(theme_of(text.split()) for text in written) == pair


@pytest.mark.parametrize("backbone", [None, "t5"])
def test_a_steered_model_passes_the_harness(backbone):
    check_model({"model.steered_share": 0.5}, backbone)
