import hashlib
import shutil
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from summkit.config.validation import resolve
from summkit.data import corpus as corpus_module
from summkit.data import shard_files
from summkit.data.corpus import Corpus
from summkit.data.identity import key_and_words
from summkit.data.readers import Reader
from summkit.data.shard import number_tokens
from summkit.data.word_vectors import Word2Vec
from summkit.extractive.sentence_batch import WordIds
from summkit.testing.planted import THEMES, write_planted_corpus
from summkit.text import Splitter
from summkit.text.tokens import tokenize
from summkit.text.vocabulary import Vocabulary
from tests.helpers import parse_rows, write_rows


def prepare(data, splitter="rules", cache="cache", **options):
    return Corpus.prepare(resolve(Reader, {"path": str(data)}), resolve(Splitter, splitter), Path(cache), **options)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(corpus_module, "SHARD_CHARACTERS", 600)


def test_rows_and_counts_survive_sharding(planted, small_shards):
    corpus = prepare(planted)
    assert corpus.totals["train"]["shards"] > 10
    texts = [row["document"] for row in parse_rows((planted / "train.jsonl").read_text())]
    tokens = [text.lower().replace(".", " .").split() for text in texts]
    assert [document.text for document in corpus.documents("train")] == texts

    counted = corpus.word_counts
    assert dict(zip(counted.words, counted.counts, strict=True)) == Counter(word for row in tokens for word in row)
    assert dict(zip(counted.words, counted.document_counts, strict=True)) == Counter(
        w for row in tokens for w in set(row)
    )
    vocabulary = Vocabulary(["<pad>", "<unk>", *counted.words])
    dataset = corpus.dataset("train", [WordIds(vocabulary, 60, 100)])
    assert [[vocabulary.words[id] for id in dataset[row]["word_ids"]] for row in range(len(dataset))] == tokens
    assert not dataset[0]["word_ids"].flags.writeable  # A view of the file, not a copy.


def test_the_key_follows_content_and_settings_but_not_location(planted):
    folder = prepare(planted).folder
    moved = Path(shutil.copytree(planted, "moved"))
    assert prepare(moved).folder == folder
    assert prepare(moved, {"line_breaks": "never"}).folder != folder
    (moved / "train.jsonl").write_text((moved / "train.jsonl").read_text().replace("ferry", "barge"))
    assert prepare(moved).folder != folder


def test_nothing_is_prepared_twice(planted):
    vocabulary = Vocabulary(["<pad>", "<unk>", "the"])
    prepare(planted).dataset("train", [WordIds(vocabulary, 60, 100)])
    again = prepare(planted, map_function=lambda *_: pytest.fail("work was repeated"))
    assert len(again.dataset("train", [WordIds(vocabulary, 60, 100)])) == 48
    assert len(prepare(planted).dataset("train", [WordIds(vocabulary, 2, 1)])[0]["word_ids"]) == 2


def test_an_interrupted_preparation_keeps_its_shards(planted, small_shards, monkeypatch):
    written, write_shard = [], shard_files.write_shard

    def interrupt_once(path, *arguments):
        written.append(path)
        if len(written) == 5:
            raise KeyboardInterrupt
        write_shard(path, *arguments)

    monkeypatch.setattr(shard_files, "write_shard", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        prepare(planted)
    resumed = prepare(planted)
    assert [path for path, times in Counter(written).items() if times > 1] == [written[4]]
    assert resumed.totals == prepare(planted, cache="unbroken").totals


def test_empty_rows_are_skipped_and_counted():
    rows = [{"document": document, "summary": summary} for document, summary in [("", "a"), ("Yes.", "a"), ("b", " ")]]
    for split in ("train", "validation", "test"):
        write_rows(Path(f"data/{split}.jsonl"), rows)
    totals = prepare("data").totals
    assert [totals["train"][key] for key in ("documents", "without_document", "without_summary")] == [1, 1, 1]
    assert totals["test"]["documents"] == 2


def test_word2vec_puts_words_of_one_theme_together():
    corpus = prepare(write_planted_corpus(Path("data"), train=300))
    vocabulary = Vocabulary([word for words in THEMES.values() for word in words] + ["absent"])
    *vectors, absent = Word2Vec(epochs=20).vectors(corpus, vocabulary, 16)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = (unit @ unit.T - 2 * np.eye(30)).argmax(1)
    assert np.array_equal(nearest // 10, np.arange(30) // 10)
    assert not absent.any()


@given(st.lists(st.text(st.characters() | st.sampled_from("aZ9_ .\n\0İΣé—\xa0\u2003\ud800"), max_size=12), max_size=8))
def test_tokenizing_many_sentences_equals_tokenizing_each(sentences):
    with mock.patch("summkit.data.shard._BYTES_AT_ONCE", 20):
        words, tokens, lengths = number_tokens(sentences)
    expected = list(map(tokenize, sentences))
    assert lengths.tolist() == list(map(len, expected))
    assert [words[token] for token in tokens] == [token for sentence in expected for token in sentence]
    assert words == list(dict.fromkeys(token for sentence in expected for token in sentence))


@given(st.text(st.characters() | st.sampled_from("aZ \n\x1c\xa0\u2003\u3000İΣσÉ?\ud800"), max_size=30))
def test_words_and_letters_from_bytes_equal_those_of_the_text(text):
    letters = "".join(text.lower().split()).encode(errors="replace")
    assert key_and_words(text) == (int.from_bytes(hashlib.sha256(letters).digest()[:8]), len(text.split()))


def test_counts_merged_in_groups_equal_those_merged_at_once(planted, small_shards, monkeypatch):
    whole = prepare(planted).word_counts
    monkeypatch.setattr("summkit.data.shard_files._SHARDS_A_JOB", 3)
    corpus = prepare(planted, cache="groups")
    assert (corpus.word_counts.words, corpus.word_counts.counts.tolist()) == (whole.words, whole.counts.tolist())
    assert [path.name for path in corpus.folder.glob("counts-*/*.arrow")] == ["counts.arrow"]


def test_word2vec_takes_every_core_only_for_much_text(planted, monkeypatch):
    corpus, vocabulary, threads = prepare(planted), Vocabulary(["the", "ferry"]), []
    monkeypatch.setattr("loky.cpu_count", lambda: 5)
    monkeypatch.setattr(Word2Vec, "_train", lambda *arguments: threads.append(arguments[-1]) or np.zeros(1))
    Word2Vec(threads="auto").vectors(corpus, vocabulary, 4)
    monkeypatch.setattr("summkit.data.word_vectors._FEW_TOKENS", 100)
    Word2Vec(threads="auto").vectors(corpus, vocabulary, 4)
    Word2Vec(threads="auto", window=2).vectors(corpus, vocabulary, 4)
    Word2Vec(threads=1, window=2).vectors(corpus, vocabulary, 4)  # It is not given the vectors of many threads.
    assert threads == [1, 5, 5, 1]
