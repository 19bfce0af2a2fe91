"""The bundled experiments' own data path, against a stand-in for the Hub on this machine."""

import json
import random
import shutil
import socket
import subprocess
import sys
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import datasets
import huggingface_hub
import pytest

from benchmarks.hub_stand_in import Hub, write_repository
from summkit.api.jobs import dry_run
from summkit.config.validation import resolve
from summkit.data import corpus as corpus_module
from summkit.data.corpus import Corpus
from summkit.data.readers import Reader, hub
from summkit.data.sources import BENCHMARKS
from summkit.runtime.errors import SummkitError
from summkit.runtime.processes import local_map
from summkit.testing.planted import planted_row
from summkit.text import Splitter
from summkit.training import forecast

SIZES = {"train": 480, "validation": 30, "test": 30}
BIGPATENT = BENCHMARKS["bigpatent"]


@cache
def patents(split, seed=0):
    """The noise keeps a file from being read whole along with its footer."""
    generator, rows = random.Random(f"{split}{seed}"), []
    for number in range(SIZES[split]):
        row, noise = planted_row(generator, ""), generator.randbytes(2000).hex()
        rows.append({"description": f"Row {number} of {split}. {row['document']} {noise}.", "abstract": row["summary"]})
    return rows


def publish(folder, seed=0, splits=SIZES):
    shutil.rmtree(folder, ignore_errors=True)
    write_repository(folder, "all", {split: (patents(split, seed), SIZES[split]) for split in splits}, 80, 20)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """BigPatent's, with six training files of four groups each. This process knows no other Hub."""
    publish(tmp_path / "hub")
    with Hub(BIGPATENT["name"], tmp_path / "hub").serving() as serving:
        monkeypatch.setenv("SUMMKIT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for owner, name, value in [
            (huggingface_hub.constants, "ENDPOINT", serving.url),
            (
                huggingface_hub.constants,
                "HUGGINGFACE_CO_URL_TEMPLATE",
                serving.url + "/{repo_id}/resolve/{revision}/{filename}",
            ),
            (huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "home/hub")),
            (huggingface_hub.constants, "HF_HUB_OFFLINE", False),
            (datasets.config, "HF_ENDPOINT", serving.url),
            (datasets.config, "HF_HUB_OFFLINE", False),
            (datasets.config, "HF_DATASETS_CACHE", tmp_path / "home/datasets"),
            (datasets.config, "DOWNLOADED_DATASETS_PATH", tmp_path / "home/downloads"),
            (datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False),
            (datasets.config, "USE_PARQUET_EXPORT", False),
            (corpus_module, "SHARD_CHARACTERS", 150_000),
        ]:
            monkeypatch.setattr(owner, name, value)
        monkeypatch.setattr("huggingface_hub.utils._http.time", SimpleNamespace(sleep=lambda _: None, time=lambda: 0))
        yield serving
    new_command()


def new_command():
    hub._remote_builder.cache_clear()
    huggingface_hub.HfFileSystem.clear_instance_cache()


def prepare(map_function=map, cache="cache", **options):
    """The language is named, since the noise looks like none, and would be split slowly."""
    source = resolve(Reader, BIGPATENT | options)
    return Corpus.prepare(source, resolve(Splitter, "rules"), Path(cache), map_function, language="en")


def fail_halfway(stand_in):
    stand_in.drops = (stand_in.sent["all/train-00002-of-00006.parquet"] > 200_000 for _ in count())


def texts(corpus, split="train"):
    return [document.text for document in corpus.documents(split)]


def sent_of(stand_in, split):
    """The share of the split's bytes."""
    files = list(stand_in.folder.glob(f"all/{split}-*"))
    return sum(stand_in.sent[f"all/{file.name}"] for file in files) / sum(file.stat().st_size for file in files)


@pytest.mark.parametrize("map_function", [map, local_map])
def test_every_row_arrives_once_and_in_order_and_is_not_kept_twice(stand_in, map_function):
    stand_in.drops = iter([False, True, False, False, True, True] * 4)
    corpus = prepare(map_function)
    assert next(stand_in.drops, None) is None
    for split in SIZES:
        assert texts(corpus, split) == [row["description"] for row in patents(split)]
    assert sum(path.stat().st_size for path in Path("home").rglob("*")) < 100_000


def test_it_goes_on_after_an_outage_without_fetching_what_it_has(stand_in):
    fail_halfway(stand_in)
    with pytest.raises(SummkitError, match=r"(?s)Can't read .*train-0000.*same command goes on"):
        prepare()
    finished = {path: path.stat().st_mtime_ns for path in Path("cache").glob("*/text/*.arrow")}
    stand_in.drops = iter(())
    stand_in.sent.clear()
    resumed = prepare()
    assert finished and all(path.stat().st_mtime_ns == time for path, time in finished.items())
    assert (
        stand_in.sent["all/train-00000-of-00006.parquet"] < 70_000 < stand_in.sent["all/train-00005-of-00006.parquet"]
    )
    unbroken = prepare(cache="unbroken")
    assert (resumed.rows, resumed.totals) == (unbroken.rows, unbroken.totals)


@pytest.mark.parametrize("options", [{}, {"limit": 480}, {"train": "train[:100%]"}])
def test_shards_of_two_commits_are_never_mixed(stand_in, options):
    fail_halfway(stand_in)
    with pytest.raises(SummkitError):
        prepare(**options)
    assert list(Path("cache").glob("*/text/train-*.arrow"))
    publish(stand_in.folder, seed=1)
    stand_in.drops, stand_in.commit = iter(()), "2" * 40
    new_command()
    assert sorted(texts(prepare(**options))) == sorted(row["description"] for row in patents("train", seed=1))


def test_evaluating_two_rows_reads_no_training_file(stand_in, cli):
    assert json.loads(cli("evaluate", "lead", "bigpatent", "--limit", 2, "--json").out)["count"] == 2
    assert sent_of(stand_in, "train") == sent_of(stand_in, "validation") == 0 < sent_of(stand_in, "test")


def test_a_missing_split_or_column_is_found_before_any_work(stand_in, cli):
    assert "no column 'claims'" in cli("train", "tae_tr_bigpatent", "--document-field", "claims", fails=True).err
    publish(stand_in.folder, splits=["train", "validation"])
    stand_in.commit = "2" * 40
    new_command()
    stand_in.sent.clear()
    message = cli("train", "tae_tr_bigpatent", fails=True).err
    assert "no split 'test' (it has: train, validation)" in message and "data.test=null" in message
    assert sent_of(stand_in, "train") == 0 and not Path("cache").exists()


def test_it_says_first_what_it_needs_and_stops_if_the_disk_is_too_small(stand_in, cli, monkeypatch):
    said = cli("train", "tae_tr_bigpatent", "--dry-run").err.splitlines()
    assert said[0].startswith("Downloading 2 MB of NortheasternUniversity/big_patent")
    assert "480 train, 30 validation, 30 test rows" in said[0]
    assert [line.split()[0] for line in said[1:4]] == ["The", "Preparing", "Training"]
    assert "Downloading" not in cli("train", "tae_tr_bigpatent", "--dry-run").err

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3e6))
    message = cli("train", "tae_tr_bigpatent", "--set", "cache=small", fails=True).err
    assert "needs about 7 MB, and its disk has 3 MB free" in message and "data.limit" in message
    assert not Path("small").exists() and not Path("runs").exists()


def test_a_limit_takes_a_seeded_sample_over_the_files(stand_in):
    corpus = prepare(limit=20)
    numbers = [int(text.split()[1]) for text in texts(corpus)]
    assert len(set(numbers)) == 20 and min(numbers) < 240 <= max(numbers)
    assert sum(bool(stand_in.sent[f"all/{file.name}"]) for file in stand_in.folder.glob("all/train-*")) == 2
    assert corpus.notes[:2] == [
        "data.limit takes 20 train rows from a seeded choice of 2 of the 6 files, and from others where those end.",
        "data.limit takes the first 20 validation rows.",
    ]
    assert prepare(cache="again", limit=20).rows == corpus.rows
    assert sorted(texts(prepare(limit=481))) == sorted(texts(prepare()))


def test_a_dry_run_of_a_large_corpus_plans_for_all_of_it_from_a_sample(stand_in, cli, monkeypatch):
    for module in (forecast, dry_run):
        monkeypatch.setattr(module, "LARGE_BYTES", 1000)
    monkeypatch.setattr(dry_run, "_ROWS", 10)
    done = cli("train", "tae_tr_bigpatent", "--dry-run")
    counts = {line.split()[0]: line.split()[1] for line in done.out.splitlines() if len(line.split()) > 1}
    assert [counts[split] for split in SIZES] == ["480", "30", "30"]
    assert "Stage supervised: up to 300 steps of 8 documents (5.0 epochs)" in done.out
    assert "at most 10 rows of each split" in done.err
    (manifest,) = Path("cache").glob("*/corpus.json")
    assert json.loads(manifest.read_text())["splits"]["train"]["documents"] == 10


def test_offline_never_passes_off_another_revision(stand_in, monkeypatch):
    datasets.load_dataset(BIGPATENT["name"], "all")
    for module in (huggingface_hub.constants, datasets.config):
        monkeypatch.setattr(module, "HF_HUB_OFFLINE", True)
    stand_in.sent.clear()
    for revision in ("2" * 40, "v2.0"):
        with pytest.raises(SummkitError, match=f"commit {stand_in.commit}.*'{revision}'"):
            prepare(revision=revision)
    for revision in (None, "main", stand_in.commit):
        assert len(texts(prepare(revision=revision))) == 480
    assert not stand_in.sent


def test_other_formats_slices_and_a_local_clone(stand_in):
    wanted = [row["description"] for row in patents("train")]
    assert texts(prepare(name=str(stand_in.folder))) == wanted
    assert texts(prepare(train="train[:10%]")) == wanted[:48]
    assert sent_of(stand_in, "train") < 0.6
    assert texts(prepare(train="train[70:95] + train[-3:]")) == wanted[70:95] + wanted[-3:]
    for split in SIZES:
        for file in stand_in.folder.glob(f"all/{split}-*"):
            file.unlink()
        (stand_in.folder / f"all/{split}-0.jsonl").write_text("\n".join(map(json.dumps, patents(split))))
    stand_in.commit = "2" * 40
    new_command()
    assert texts(prepare(cache="json")) == wanted


def test_news_has_other_columns(tmp_path):
    """In a process of its own, which finds the stand-in as a user's would find a mirror."""
    news = ({"article": row["description"], "highlights": row["abstract"], "id": "x"} for row in patents("train"))
    write_repository(tmp_path / "hub", "3.0.0", dict.fromkeys(SIZES, (news, 12)), 8, 4)
    with Hub(BENCHMARKS["cnndm"]["name"], tmp_path / "hub").serving() as serving:
        command = [sys.executable, "-m", "summkit", "evaluate", "lead", "cnndm", "--json"]
        done = subprocess.run(command, env=serving.environment(tmp_path / "home"), capture_output=True, text=True)
    assert json.loads(done.stdout)["count"] == 12, done.stderr


def test_a_hub_that_never_answers_is_reported(stand_in, cli, monkeypatch):
    monkeypatch.setattr(hub, "_PATIENCE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        message = cli("train", "tae_tr_cnndm", "--dry-run", fails=True).err
    assert "abisee/cnn_dailymail" in message and "--data PATH" in message


def test_the_tests_keep_out_of_the_users_own_hub_cache():
    assert "summkit-tests-" in huggingface_hub.constants.HF_HUB_CACHE
