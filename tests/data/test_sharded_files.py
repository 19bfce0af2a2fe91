"""Local sources of many files: read by every process, sampled, and forecast."""

import gzip
import shutil
from functools import partial
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from summkit.api.jobs import dry_run
from summkit.config.validation import resolve
from summkit.data import corpus as corpus_module
from summkit.data import preparing
from summkit.data.corpus import Corpus
from summkit.data.parts import UnreachableError
from summkit.data.readers import Reader
from summkit.data.readers.benchmarks import BigPatentReader
from summkit.data.readers.files import FilesReader
from summkit.data.sources import source_config
from summkit.runtime.errors import SummkitError
from summkit.runtime.processes import forked_map
from summkit.text import Splitter
from summkit.training import forecast
from tests.helpers import DOC, write_rows


def rows(split, first, count):
    numbers = range(first, first + count)
    return [{"description": f"{split} {n} {DOC}", "abstract": "A pump.", "publication_number": n} for n in numbers]


def write(layout, files=9, size=10):
    for split, name in {"train": "train", "validation": "val", "test": "test"}.items():
        for number in range(files if split == "train" else 1):
            own = rows(split, number * size, size)
            path = (
                Path("data", name, "abcdefghy"[number], "data.gz")
                if layout == "gz"
                else Path("data", f"{split}-{number}.{layout}")
            )
            write_rows(path, own)
            if layout == "gz":
                path.write_bytes(gzip.compress(path.read_bytes()))
            elif layout == "parquet":
                pq.write_table(pa.Table.from_pylist(own), path, row_group_size=4)
    return Path("data")


def prepare(data, map_function=map, **options):
    source = resolve(Reader, source_config(data) | options)
    return Corpus.prepare(source, resolve(Splitter, "rules"), Path("cache"), map_function)


def numbers(corpus, split="train"):
    return [int(document.text.split()[1]) for document in corpus.documents(split)]


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(corpus_module, "SHARD_CHARACTERS", 500)


@pytest.mark.parametrize("layout", ["jsonl", "gz", "parquet"])
def test_the_other_processes_read_the_files(layout, monkeypatch):
    data, read_here, examples_of = write(layout), [], preparing.examples_of
    monkeypatch.setattr(preparing, "examples_of", lambda parts: read_here.extend(parts) or examples_of(parts))
    forked = partial(forked_map, processes=2)
    corpus = prepare(data, forked)
    assert numbers(corpus) == list(range(90))
    assert len(list(corpus.folder.glob("text/train-*.json"))) > 3
    assert sum(part.extent.rows or 10 for part in read_here) <= 20  # The held-out splits are too small to share.


def test_workers_that_lack_the_files_are_sent_their_rows(capsys):
    data = write("jsonl")

    def elsewhere(function, items):
        for item in items:
            hidden = data.rename("hidden")
            result = function(item)
            hidden.rename(data)
            yield result

    assert numbers(prepare(data, elsewhere)) == list(range(90))
    assert capsys.readouterr().err.count("The workers can't read train's files") == 1


def test_a_job_that_fails_once_is_given_to_the_workers_again(monkeypatch, capsys):
    examples_of, calls = preparing.examples_of, count()

    def flaky(parts):
        if next(calls) in (1, 4, 5):  # The first call finds the language.
            raise UnreachableError("away")
        yield from examples_of(parts)

    monkeypatch.setattr(preparing, "examples_of", flaky)
    assert numbers(prepare(write("jsonl"))) == list(range(90))
    assert not capsys.readouterr().err


def test_a_broken_row_is_named_by_the_worker_that_meets_it():
    data = write("jsonl")
    (data / "train-7.jsonl").write_text('{"description": "Yes.", "abstract": "Yes."}\n{"descr')
    with pytest.raises(SummkitError, match=r"train-7.jsonl, line 2"):
        prepare(data, partial(forked_map, processes=2))


@pytest.mark.parametrize(("layout", "base"), [("jsonl", FilesReader), ("gz", BigPatentReader)])
def test_a_subclass_with_its_own_read_is_not_bypassed(layout, base):
    class Even:
        def read(self, split):
            return (each for each in super().read(split) if each.id % 2 == 0)

        @classmethod
        def recognises(cls, path):
            return base is BigPatentReader and path.name == "own"

    Reader.register(f"even_{layout}")(type("EvenRows", (Even, base), {}))
    data = write(layout).rename("own")
    assert numbers(prepare(data, type=f"even_{layout}")) == list(range(0, 90, 2))
    assert numbers(prepare(data, type=f"even_{layout}", limit=3)) == [0, 2, 4]


@pytest.mark.parametrize("layout", ["jsonl", "gz", "parquet"])
def test_a_sample_comes_from_all_over_and_opens_few_files(layout):
    data = write(layout)
    taken = numbers(prepare(data, limit=9))
    assert sorted(number // 30 for number in taken) == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    files = sorted(path for path in data.rglob("*") if path.is_file() and "train" in str(path))
    for number in set(range(9)) - {number // 10 for number in taken}:
        files[number].write_bytes(b"unread")
    shutil.rmtree("cache")
    assert numbers(prepare(data, limit=9)) == taken


def test_one_file_gives_its_first_rows_and_says_so():
    path = write_rows(Path("all.jsonl"), rows("all", 0, 100))
    with path.open("a") as file:
        file.write("{broken\n")
    corpus = prepare(path, limit=20)
    assert len(numbers(corpus)) == 20 and max(numbers(corpus) + numbers(corpus, "validation")) < 25
    assert corpus.notes[0] == "data.limit takes 20 train rows from among the first of the file."


def test_a_large_source_is_forecast_and_dry_run_on_a_sample(cli, experiment, monkeypatch):
    for module in (forecast, dry_run):
        monkeypatch.setattr(module, "LARGE_BYTES", 1000)
    monkeypatch.setattr(dry_run, "_ROWS", 6)
    monkeypatch.setattr("summkit.data.readers.base._hash", None)
    done = cli("train", experiment, "--data", write("parquet"), "--set", "cache=cache", "--dry-run")
    assert done.err.startswith("Reading 90 train, 10 validation, 10 test rows")
    assert "up to 6 steps of 16 documents" in done.out
    assert cli("train", experiment, "--data", "data", "--set", "cache=cache", "--dry-run").out == done.out

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10))
    assert "SUMMKIT_CACHE" in cli("prepare", experiment, "--data", "data", "--set", "cache=other", fails=True).err
