"""Choosing the settings that a search tries next."""

from typing import Any

import optuna

from summkit.training.search.settings import Search, draw
from summkit.training.search.trials import Trial


class Proposals:
    """Draws each trial's settings with Optuna. Only the method "optuna" learns from earlier trials."""

    def __init__(self, search: Search, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.search, self.seed = search, seed
        self.study = optuna.create_study(direction="maximize")
        self.asked: dict[int, Any] = {}

    def propose(self, number: int) -> Trial:
        # A seed for each trial, so that a resumed search doesn't repeat its first draws.
        seed, space = (self.seed * 100_003 + number) % 2**32, self.search.space
        if self.search.method == "optuna":
            # The default of ten random trials would be all of a small search.
            self.study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=5)
        else:
            # Optuna's own grids are shuffled, and a stored search knows its points by their trials' numbers.
            space = self.search.grid[(number - 1) % len(self.search.grid)]
            self.study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed))
        asked = self.asked[number] = self.study.ask()
        return Trial(number, draw(space, asked), drawn=asked.params)

    def recall(self, trial: Trial) -> None:
        """Take note of a trial that was proposed before the search resumed."""
        self.study.enqueue_trial(trial.drawn)
        self.propose(trial.number)

    def learn(self, trial: Trial, score: float | None) -> None:
        """Take note of a trial's best score, or of its failure."""
        asked = self.asked.pop(trial.number)
        asked.study.tell(asked, score, optuna.trial.TrialState.FAIL if score is None else None)
