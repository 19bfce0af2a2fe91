import gzip
import hashlib
import json
from pathlib import Path

import pytest

from summkit.data.sources import choose_split, open_source, source_config
from summkit.documents.example import Example
from summkit.runtime.errors import SummkitError
from tests.helpers import write_rows


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())


def rows(count):
    return [{"id": str(index), "document": f"Text {index}.", "summary": "Gist."} for index in range(count)]


def ids(reader, split):
    return [example.id for example in reader.read(split)]


def test_one_file_gives_a_seeded_split_that_keeps_copies_together():
    path = write_rows(Path("all.jsonl"), rows(50) + [row | {"id": f"copy of {row['id']}"} for row in rows(50)])
    train, held = ids(open_source(path), "train"), ids(open_source(path), "validation")
    assert (len(train), len(held)) == (90, 10)
    assert held[5:] == [f"copy of {id}" for id in held[:5]]
    assert not set(train) & set(held)
    assert ids(open_source(path, {"split_seed": 1}), "validation") != held


def test_two_rows_are_enough_and_one_is_not():
    reader = open_source(write_rows(Path("two.jsonl"), rows(2)))
    assert sorted(ids(reader, "train") + ids(reader, "validation")) == ["0", "1"]
    with pytest.raises(SummkitError, match="too few"):
        ids(open_source(write_rows(Path("one.jsonl"), rows(1))), "train")


@pytest.mark.parametrize(
    "names",
    [
        ["Train.jsonl", "Dev.jsonl", "TEST.jsonl"],
        ["news_train.jsonl", "news.val.jsonl", "news-test.jsonl"],
        ["train/part0.jsonl", "valid/part0.jsonl", "test/part0.jsonl"],
        [f"data/{split}-00000-of-00001.jsonl" for split in ("train", "validation", "test")],
    ],
)
def test_a_folder_of_splits(names):
    for count, name in enumerate(names, start=1):
        write_rows(Path("corpus", name), rows(count))
    reader = open_source("corpus")
    assert [len(ids(reader, split)) for split in ("train", "validation", "test")] == [1, 2, 3]


def test_shards_join_but_rival_files_are_refused():
    for name in ("train-0.jsonl", "train-1.jsonl"):
        write_rows(Path("corpus", name), rows(2))
    assert len(ids(open_source("corpus"), "train")) == 4
    write_rows(Path("corpus/train_old.jsonl"), rows(2))
    with pytest.raises(SummkitError, match=r"several files.*train_old\.jsonl"):
        open_source("corpus")


def test_cnndm(capsys):
    url = "http://example.org/ferry"
    name = hashlib.sha1(url.encode()).hexdigest()
    write(f"c/dailymail/stories/{name}.story", "It stopped.\n\nIt ran.\n\n@highlight\n\nStopped\n\n@highlight\n\nRan\n")
    write("c/url_lists/all_val.txt", f"{url}\r\nhttp://example.org/absent\r\n")
    reader = open_source("c")
    assert reader.splits() == ["validation"]
    assert list(reader.read("validation")) == [Example(name, "It stopped.\n\nIt ran.", ("Stopped\nRan",))]
    assert "1 of the 2 stories" in capsys.readouterr().err


def test_bigpatent():
    for section in "ay":
        record = {"publication_number": section, "abstract": "A hinge.", "description": "It turns."}
        write(f"b/val/{section}/data000.gz", json.dumps(record) + "\n")
    assert list(open_source("b").read("validation")) == [Example(id, "It turns.", ("A hinge.",)) for id in "ay"]


def test_xsum_with_and_without_the_official_split(capsys):
    for id in "123":
        text = f"[SN]URL[SN]\nu\n\n[SN]FIRST-SENTENCE[SN]\nGist.\n\n[SN]RESTBODY[SN]\nBody {id}.\nEnd.\n"
        write(f"x/bbc-summary-data/{id}.summary", text)
    assert sorted(id for split in ("train", "validation", "test") for id in ids(open_source("x"), split)) == list("123")
    assert "not the official one" in capsys.readouterr().err
    write(
        "x/XSum-TRAINING-DEV-TEST-SPLIT-90-5-5.json", json.dumps({"train": ["1"], "validation": ["3"], "test": ["2"]})
    )
    assert list(open_source("x").read("test")) == [Example("2", "Body 2.\nEnd.", ("Gist.",))]


def test_scientific_papers():
    paper = {"article_id": "P1", "article_text": ["a b .", "c ."], "abstract_text": ["<S> a . </S>", "<S> c . </S>"]}
    write("p/test.txt", json.dumps(paper | {"labels": None}) + "\n")
    assert list(open_source("p").read("test")) == [Example("P1", ["a b .", "c ."], ("a .\nc .",))]


def test_reddit_tifu():
    posts = [
        {"id": f"p{n}", "selftext_without_tldr": f"story {n}", "tldr": "gist" if n < 20 else None, "trimmed_title": "t"}
        for n in range(30)
    ]
    path = write_rows(Path("tifu_all_tokenized_and_filtered.json"), posts)
    for version, sizes in (("long", [16, 2, 2]), ("short", [24, 3, 3])):
        reader = open_source(path, {"version": version})
        assert [len(ids(reader, split)) for split in reader.splits()] == sizes
        assert len(ids(reader, choose_split(reader, "all"))) == sum(sizes)
        assert choose_split(reader, None) == "test"


def test_duc2004():
    write("d/input.txt", "first .\nsecond .\n")
    for number in range(4):
        write(f"d/task1_ref{number}.txt", f"a{number}\nb{number}\n")
    assert list(open_source("d").read("test"))[1] == Example("2", "second .", ("b0", "b1", "b2", "b3"))
    write("d/task1_ref2.txt", "a2\n")
    with pytest.raises(SummkitError, match=r"task1_ref2\.txt has 1"):
        list(open_source("d").read("test"))


def test_aclsum_has_250_papers():
    reader = open_source("aclsum")
    papers = [paper for split in reader.splits() for paper in reader.read(split)]
    assert len({paper.id for paper in papers}) == 250
    assert all(len(paper.document) > len(paper.references[0]) for paper in papers)


def test_a_local_folder_wins_over_a_benchmark_of_its_name():
    assert source_config("xsum")["name"] == "EdinburghNLP/xsum"
    Path("xsum").mkdir()
    assert source_config("xsum")["type"] == "files"
