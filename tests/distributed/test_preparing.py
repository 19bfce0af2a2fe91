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
    assert len(taken) < 40
    results.close()
