import math
import statistics

import pytest

from summkit.api.jobs.search import Tuning
from summkit.config.validation import resolve
from summkit.data.corpus import Corpus
from summkit.runtime.errors import ConfigError
from summkit.testing import tiny_experiment
from summkit.training.search.proposals import Proposals
from summkit.training.search.settings import Search
from summkit.training.search.trials import Trial

FUSIONS = ["tr", {"type": "twd", "embedding_size": {"grid": [8, 16]}}]


def search(**config):
    return resolve(Search, config).build()


def points(settings, count, seed=0):
    return [trial.settings for trial in map(Proposals(settings, seed).propose, range(1, count + 1))]


def test_a_grid_covers_each_combination_once():
    grid = search(method="grid", space={"fusion": {"grid": FUSIONS}, "seed": {"choice": [1, 2]}, "fixed": [3]})
    fusions = ["tr", {"type": "twd", "embedding_size": 8}, {"type": "twd", "embedding_size": 16}]
    expected = [{"fusion": fusion, "seed": seed, "fixed": [3]} for fusion in fusions for seed in (1, 2)]
    assert points(grid, grid.trials) == expected


def test_random_draws_follow_their_ranges():
    space = {
        "lr": {"range": [1e-5, 1e-1], "log": True},
        "size": {"range": [1, 3], "integer": True},
        "a": {"grid": [0, 1]},
    }
    drawn = points(search(space=space), 200, seed=7)
    assert statistics.median(math.log10(point["lr"]) for point in drawn) == pytest.approx(-3, abs=0.4)
    assert all(1e-5 <= point["lr"] <= 1e-1 for point in drawn)
    assert {point["size"] for point in drawn} == {1, 2, 3}
    assert [point["a"] for point in drawn] == [0, 1] * 100
    assert points(search(space=space), 1, seed=7) == drawn[:1] != points(search(space=space), 1, seed=8)


@pytest.mark.parametrize("method", ["grid", "random"])
def test_a_stored_search_goes_on_with_the_next_point_of_its_grid(method):
    resumed = Proposals(search(method=method, space={"seed": {"grid": [5, 6, 7]}}), 1)
    for number in (1, 2):
        resumed.recall(Trial(number, {"seed": 4 + number}))
    resumed.learn(Trial(1, {}), 30.0)
    resumed.learn(Trial(2, {}), None)
    assert resumed.propose(3).settings == {"seed": 7}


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
    first, resumed, trials = Proposals(settings, 1), Proposals(settings, 1), []
    for number in range(1, 41):
        trials.append(first.propose(number))
        resumed.recall(trials[-1])
        for proposals in (first, resumed):
            proposals.learn(trials[-1], -abs(trials[-1].settings["x"] - 8))
    assert statistics.median(abs(trial.settings["x"] - 8) for trial in trials[20:]) < 1.5  # 3 at random.
    assert resumed.propose(41) == first.propose(41)


def test_each_trial_has_the_corpus_of_its_own_language(planted):
    tuning = Tuning(tiny_experiment(planted) | {"search": {"space": {"language": {"grid": ["en", "de"]}}}}, {})
    trials = map(Proposals(tuning.search, 0).propose, (1, 2))
    assert [Corpus(tuning._prepare(trial)[1]).language for trial in trials] == ["en", "de"]
