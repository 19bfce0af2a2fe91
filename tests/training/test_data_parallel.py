import json
import sys
from functools import partial

import pytest
import torch
from torch.multiprocessing import start_processes

from benchmarks.experiments import NAMES, bundled
from summkit.config.experiment_files import find_experiment, read_experiment
from tests.training.workers import check_workers


def test_three_workers_take_the_steps_of_one_overlap_their_exchange_and_resume_exactly(experiment, monkeypatch):
    """Three, since only from there on does the order of a sum matter."""
    if sys.platform == "linux" and not torch.cuda.is_available():  # Forks need not import torch again.
        monkeypatch.setattr(torch.multiprocessing, "spawn", partial(start_processes, start_method="fork"))
    check_workers(experiment, 3, "cpu")


@pytest.mark.parametrize("name", NAMES)
def test_the_gpu_report_has_the_bundled_experiments(name):
    """If not, run: python -m benchmarks.experiments"""
    assert json.loads(bundled(name).read_text()) == read_experiment(find_experiment(name))
