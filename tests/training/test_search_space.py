import math
import statistics

import pytest

from summkit.api.jobs.search import Tuning
from summkit.config.validation import resolve
from summkit.data.corpus import Corpus
from summkit.runtime.errors import ConfigError
from summkit.testing import tiny_experiment
from summkit.training.search.proposals import proposals_for
from summkit.training.search.settings import Search
from summkit.training.search.trials import Trial

FUSIONS = ["tr", {"type": "twd", "embedding_size": {"grid": [8, 16]}}]


def search(**config):
    return resolve(Search, config).build()


def test_a_grid_covers_each_combination_once():
    grid = search(method="grid", space={"fusion": {"grid": FUSIONS}, "seed": {"choice": [1, 2]}, "fixed": [3]})
    fusions = ["tr", {"type": "twd", "embedding_size": 8}, {"type": "twd", "embedding_size": 16}]
    expected = [{"fusion": fusion, "seed": seed, "fixed": [3]} for fusion in fusions for seed in (1, 2)]
    assert [grid.point(number, 0) for number in range(1, grid.trials + 1)] == expected


def test_random_draws_follow_their_ranges():
    space = {
        "lr": {"range": [1e-5, 1e-1], "log": True},
        "size": {"range": [1, 3], "integer": True},
        "a": {"grid": [0, 1]},
    }
    points = [search(space=space).point(number, 7) for number in range(1, 401)]
    assert statistics.median(math.log10(point["lr"]) for point in points) == pytest.approx(-3, abs=0.3)
    assert all(1e-5 <= point["lr"] <= 1e-1 for point in points)
    assert {point["size"] for point in points} == {1, 2, 3}
    assert [point["a"] for point in points] == [0, 1] * 200
    assert search(space=space).point(1, 7) == points[0] != search(space=space).point(1, 8)


@pytest.mark.parametrize(
    ("dimension", "message"),
    [
        ({"range": [2, 1]}, "low end"),
        ({"range": [0, 1], "log": True}, "above zero"),
        ({"range": 3}, r"\[low, high\]"),
        ({"range": [0, 1], "lg": True}, "no option lg"),
        ({"choice": []}, "at least one"),
    ],
)
def test_a_mistaken_dimension(dimension, message):
    with pytest.raises(ConfigError, match=f"space.x: .*{message}"):
        search(space={"x": dimension})


def test_optuna_homes_in_and_recalls_its_trials():
    settings = search(method="optuna", space={"x": {"range": [0, 10]}, "fusion": {"choice": FUSIONS}})
    first, resumed, trials = proposals_for(settings, 1), proposals_for(settings, 1), []
    for number in range(1, 41):
        trials.append(first.propose(number))
        resumed.recall(trials[-1])
        for proposals in (first, resumed):
            proposals.learn(trials[-1], -abs(trials[-1].settings["x"] - 8))
    assert statistics.median(abs(trial.settings["x"] - 8) for trial in trials[20:]) < 1.5  # 3 at random.
    assert resumed.propose(41) == first.propose(41)


def test_each_trial_has_the_corpus_of_its_own_language(planted):
    tuning = Tuning(tiny_experiment(planted) | {"search": {"space": {"language": {"grid": ["en", "de"]}}}}, {})
    trials = [Trial(number, tuning.search.point(number, 0)) for number in (1, 2)]
    assert [Corpus(tuning._prepare(trial)[1]).language for trial in trials] == ["en", "de"]
