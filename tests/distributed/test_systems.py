"""Other versions of Ray, and other systems, as far as they can be imitated without starting anything."""

import sys
from types import ModuleType

import pytest

from summkit.distributed import cluster
from summkit.errors import SummkitError


def test_a_ray_that_does_not_tell_where_it_listens_is_not_started(monkeypatch):
    ray = ModuleType("ray")
    ray.is_initialized = lambda: False
    monkeypatch.setitem(sys.modules, "ray", ray)
    with pytest.raises(SummkitError, match="imported before"), cluster.connect(None, 1, "cpu"):
        pass
