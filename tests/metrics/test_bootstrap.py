"""Simulations in which the truth is known."""

import numpy as np
import pytest
from scipy import stats

from summkit.metrics.bootstrap import estimate

TRIALS = 2000


def simulate(seeds, between_seeds, gain=0.0, documents=80):
    """Each trial is a column. Documents differ greatly in difficulty, and their scores are skewed."""
    generator = np.random.default_rng(1)
    difficulty = generator.gamma(8, 5, (1, documents, TRIALS))

    def system(count):
        suited = generator.normal(0, 3, (1, documents, TRIALS))
        luck = generator.normal(0, between_seeds, (count, 1, TRIALS))
        return difficulty + suited + luck + generator.gamma(4, 2, (count, documents, TRIALS))

    return system(seeds[0]) + gain, system(seeds[1])


@pytest.mark.parametrize(("seeds", "between"), [((1, 1), 0), ((3, 3), 0), ((3, 3), 0.5), ((3, 3), 3), ((5, 3), 1)])
def test_equal_systems_are_called_different_about_one_time_in_twenty(seeds, between):
    found = estimate(*simulate(seeds, between), resamples=1000)
    assert 0.03 < (found.p < 0.05).mean() < 0.07
    assert ((found.p < 0.05) == (np.abs(found.mean) > found.margin)).mean() > 0.995


def test_one_run_each_agrees_with_the_paired_t_test():
    system, baseline = simulate((1, 1), 0, gain=2.5)
    found, expected = estimate(system, baseline, resamples=2000), stats.ttest_rel(system[0], baseline[0])
    assert np.abs(found.p - expected.pvalue).max() < 0.05
    assert found.margin == pytest.approx(expected.confidence_interval().high - found.mean, rel=0.12)
    assert (found.p < 0.05).mean() > 0.8


def test_a_measure_has_the_same_p_value_beside_any_others():
    system, baseline = (each[..., :3] for each in simulate((3, 3), 1))
    assert estimate(system, baseline).p[2] == estimate(system[..., 2:], baseline[..., 2:]).p[0]


def test_a_system_does_not_differ_from_itself():
    system = np.random.default_rng(0).random((1, 20, 2))
    for runs in (system, system.repeat(2, axis=0)):
        found = estimate(runs, runs)
        assert (found.mean.tolist(), found.margin.tolist(), found.p.tolist()) == ([0, 0], [0, 0], [1, 1])
