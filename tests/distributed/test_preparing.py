import multiprocessing
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest

from summkit.data import corpus
from summkit.runtime import console
from summkit.runtime.processes import forked_map, local_map
from summkit.testing import write_planted_corpus
from summkit.training.distributed.maps import ray_map
from tests.distributed.commands import Command


def cached_files(cache):
    return {path.relative_to(cache): path.read_bytes() for path in Path(cache).rglob("*.arrow")}


def test_every_way_of_preparing_gives_the_same_cache(cli, experiment, monkeypatch):
    """In one process, and in two runs that race, each on all the local cores. test_one_ray.py has the third way."""
    data = write_planted_corpus(Path("data"), train=300)
    arguments = ["prepare", experiment, "--data", data, "--set"]
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 3000)
    racing = [
        multiprocessing.get_context("fork").Process(target=cli, args=[*arguments, "cache=shared"]) for _ in range(2)
    ]
    for process in racing:
        process.start()
    cli(*arguments, "cache=alone", "--workers", 1)
    for process in racing:
        process.join()
        assert process.exitcode == 0
    assert len(cached_files("alone")) > 60
    assert cached_files("alone") == cached_files("shared")


def test_the_local_map_reads_only_a_little_ahead():
    taken = []
    results = local_map(abs, (taken.append(number) or -number for number in range(10_000)))
    assert [next(results) for _ in range(10)] == list(range(10))
    assert len(taken) <= 10 + 2 * os.cpu_count()
    results.close()


def test_local_processes_end_with_a_parent_that_is_killed():
    program = "import time; from summkit.runtime.processes import forked_map; list(forked_map(time.sleep, [99] * 3, 3))"
    command = Command(program=("-c", program))
    command.wait_until(lambda: len(command.processes()) == 4)
    command.process.kill()
    command.process.communicate(timeout=30)  # It ends when the last process has let go of the pipes.
    assert not command.processes()


def test_a_forked_process_can_warn_though_the_bars_were_being_drawn():
    def warns(name):
        thread = threading.Thread(target=console.warn, args=(name,), daemon=True)
        thread.start()
        thread.join(5)
        return not thread.is_alive()

    with ThreadPoolExecutor(1) as drawing:
        drawing.submit(console._stderr._lock.acquire).result()
        try:
            assert list(forked_map(warns, ["one", "two"], 2)) == [True, True]
        finally:
            drawing.submit(console._stderr._lock.release)


def test_without_fork_the_local_map_starts_fresh_processes(monkeypatch):
    monkeypatch.setattr("summkit.runtime.processes.can_fork", bool)
    monkeypatch.setattr("summkit.runtime.plugins.loaded_files", {})  # Those of earlier tests would import torch.
    monkeypatch.setattr("summkit.runtime.plugins.loaded_modules", set())
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    numbers, processes = zip(*local_map(lambda number: (number, os.getpid()), range(9)), strict=True)
    assert numbers == tuple(range(9)) and os.getpid() not in processes


@pytest.mark.parametrize(("gpus", "at_once"), [(0, 4), (1, 2)])
def test_rays_map_takes_no_more_cards_than_workers(gpus, at_once, monkeypatch):
    """Ray starts every task that fits, so the limit is in how many it is given."""
    remote = mock.Mock()
    monkeypatch.setitem(sys.modules, "ray", mock.Mock(remote=lambda **_: lambda _: mock.Mock(remote=remote)))
    next(iter(ray_map(2, gpus=gpus)(abs, range(9))))
    assert remote.call_count == at_once
