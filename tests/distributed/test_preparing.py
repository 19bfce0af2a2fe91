import os
from pathlib import Path

from summkit.data import corpus
from summkit.runtime.processes import local_map
from summkit.testing import write_planted_corpus
from tests.distributed.commands import Command

SMALL_SHARDS = (
    "from summkit.data import corpus; corpus.SHARD_CHARACTERS = 3000; from summkit.cli.main import main; main()"
)


def cached_files(cache):
    return {path.relative_to(cache): path.read_bytes() for path in Path(cache).rglob("*.arrow")}


def test_every_way_of_preparing_gives_the_same_cache(cli, experiment, monkeypatch):
    """In one process, and in two runs that race, each on all the local cores. test_one_ray.py has the third way."""
    data = write_planted_corpus(Path("data"), train=300)
    arguments = ["prepare", experiment, "--data", data, "--set"]
    racing = [Command(*arguments, "cache=shared", program=("-c", SMALL_SHARDS)) for _ in range(2)]
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 3000)
    cli(*arguments, "cache=alone", "--workers", 1)
    for command in racing:
        command.finish()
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


def test_without_fork_the_local_map_starts_fresh_processes(monkeypatch):
    monkeypatch.setattr("summkit.runtime.processes.can_fork", bool)
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    numbers, processes = zip(*local_map(lambda number: (number, os.getpid()), range(9)), strict=True)
    assert numbers == tuple(range(9)) and os.getpid() not in processes
