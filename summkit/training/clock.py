"""When a stage logs and saves, however slow its steps are."""

from time import monotonic
from typing import NamedTuple

from summkit.training.group import Group

LOG_SECONDS = 15
SAVE_SECONDS = 180
LOG_STEPS = 50
_SECONDS_BETWEEN_AGREEMENTS = 5


class Due(NamedTuple):
    log: bool = False
    save: bool = False


class Clock:
    """Tells every worker alike what is due. They all go by the leader's time."""

    def __init__(self, group: Group) -> None:
        self.group = group
        self._logged = self._saved = self._agreed = monotonic()
        self._steps, self._steps_to_agreement = 0, 1

    def tick(self) -> Due:
        """Count a step. To agree, workers must wait for their devices, so they do that only every few seconds."""
        self._steps += 1
        if self.group.size > 1 and self._steps < self._steps_to_agreement:
            return Due()
        now = monotonic()
        due = Due(now - self._logged >= LOG_SECONDS, now - self._saved >= SAVE_SECONDS)
        steps = int(_SECONDS_BETWEEN_AGREEMENTS * self._steps / max(now - self._agreed, 1e-6))
        due, self._steps_to_agreement = self.group.gather((due, min(steps, LOG_STEPS)))[0]
        self._steps, self._agreed = 0, now
        return due

    def logged(self) -> None:
        self._logged = monotonic()

    def saved(self) -> None:
        self._saved = monotonic()
