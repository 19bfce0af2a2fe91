from pathlib import Path

from summkit.runtime.processes import local_map
from summkit.testing import write_planted_corpus
from tests.distributed.commands import Command

SMALL_SHARDS = (
    "from summkit.data import corpus; corpus.SHARD_CHARACTERS = 3000; from summkit.cli.main import main; main()"
)


def cached_files(cache):
    return {path.relative_to(cache): path.read_bytes() for path in Path(cache).rglob("*.arrow")}


def test_every_way_of_preparing_gives_the_same_cache(experiment):
    """In one process; on Ray; and in two runs that race, each on all the local cores."""
    data = write_planted_corpus(Path("data"), train=300)

    def prepare(cache, *options):
        return Command(
            "prepare", experiment, "--data", data, "--set", f"cache={cache}", *options, program=("-c", SMALL_SHARDS)
        )

    for command in [prepare("alone", "--workers", 1), prepare("shared"), prepare("shared")]:
        command.finish()
    prepare("on_ray", "--workers", 2).finish()
    assert len(cached_files("alone")) > 60
    assert cached_files("alone") == cached_files("shared") == cached_files("on_ray")


def test_the_local_map_reads_only_a_little_ahead():
    taken = []
    results = local_map(abs, (taken.append(number) or -number for number in range(10_000)))
    assert [next(results) for _ in range(10)] == list(range(10))
    assert len(taken) < 40
    results.close()
