"""Locks for what all the threads of a process share."""

import os
import threading
from contextlib import ContextDecorator


class Lock(ContextDecorator):
    """A re-entrant lock that also decorates functions. In a forked process it starts free, whoever held it."""

    def __init__(self) -> None:
        self._free()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._free)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def _free(self) -> None:
        self._lock = threading.RLock()


global_state = Lock()
"""Held to train or to build a network, which draw on torch's one random generator, and to use Ray."""

networks = Lock()
"""Held to run a network outside training, and to load a checkpoint, for which transformers changes torch's default
type. Whoever needs both takes `global_state` first."""
