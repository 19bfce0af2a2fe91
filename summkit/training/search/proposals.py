"""Which settings a search tries next."""

from typing import Any

from summkit.training.search.settings import Search
from summkit.training.search.space import draw
from summkit.training.search.trials import Trial

# Optuna's default of ten random trials would be all of a small search.
_RANDOM_TRIALS = 5


class Proposals:
    """Random and grid search, in which a trial's settings depend on its number alone."""

    def __init__(self, search: Search, seed: int) -> None:
        self.search = search
        self.seed = seed

    def propose(self, number: int) -> Trial:
        return Trial(number, self.search.point(number, self.seed))

    def recall(self, trial: Trial) -> None:
        """Take note of a trial that was proposed before the search resumed."""

    def learn(self, trial: Trial, score: float | None) -> None:
        """Take note of a trial's best score, or of its failure."""


class OptunaProposals(Proposals):
    """Tree-structured Parzen estimators, which favour settings like those of the best trials so far."""

    def __init__(self, search: Search, seed: int) -> None:
        import optuna

        super().__init__(search, seed)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.study = optuna.create_study(direction="maximize")
        self.asked: dict[int, Any] = {}

    def propose(self, number: int) -> Trial:
        import optuna

        # A seed for each trial, so that a resumed search doesn't repeat its first draws.
        seed = (self.seed * 100_003 + number) % 2**32
        self.study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
        asked = self.asked[number] = self.study.ask()
        return Trial(number, draw(self.search.space, asked), drawn=asked.params)

    def recall(self, trial: Trial) -> None:
        self.study.enqueue_trial(trial.drawn)
        self.propose(trial.number)

    def learn(self, trial: Trial, score: float | None) -> None:
        import optuna

        state = optuna.trial.TrialState.FAIL if score is None else None
        self.study.tell(self.asked.pop(trial.number), score, state)


def proposals_for(search: Search, seed: int) -> Proposals:
    return (OptunaProposals if search.method == "optuna" else Proposals)(search, seed)
