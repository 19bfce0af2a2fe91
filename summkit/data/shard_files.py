"""Writing and reading a shard's two files in the cache: its rows, and its words with their counts."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from summkit.config.validation import resolve
from summkit.data.arrow import ListColumn, list_column, map_columns, write_columns
from summkit.data.identity import key_and_words, row_digest
from summkit.data.shard import Sentences, Shard
from summkit.documents.example import Example
from summkit.runtime.batching import chunks
from summkit.runtime.files import read_json
from summkit.runtime.processes import Map
from summkit.text import Candidates, Language, Request, Splitter
from summkit.text.candidates import LIST_OF_TEXTS
from summkit.text.digests.arranging import condensed
from summkit.text.digests.pool import pool_of
from summkit.text.document import Document, as_document, as_json
from summkit.text.languages.english import stored_language
from summkit.text.splitting.rules import SUMMARY_SPLITTER

MANIFEST = "corpus.json"
"""The corpus's description, which lies beside the folder of the shards."""
_SHARDS_A_JOB = 64


def _words_file(path: Path) -> Path:
    return path.with_suffix(".words.arrow")


def write_shard(path: Path, examples: Sequence[Example], splitter: Splitter, language: Language) -> None:
    """Split and tokenize. The rows' file comes last, so that its presence means a finished shard."""
    documents = [_as_model_input(example.split(splitter, language), language) for example in examples]
    shard = Shard.tokenize(documents, language)
    sources = [source.tokens for source in shard.sources]
    in_documents = np.zeros(len(shard.words), dtype=np.int64)
    for tokens in sources:
        in_documents[tokens.astype(np.intp)] += 1  # Once, however often a token repeats.
    words = {
        "word": pa.array(shard.words, pa.large_string()),
        "count": np.bincount(np.concatenate(sources), minlength=len(shard.words)),
        "documents": in_documents,
    }
    write_columns(_words_file(path), words)
    keys, sizes = zip(*(key_and_words(document.text) for document in documents), strict=True)
    rows = {
        "id": pa.array([json.dumps(example.id, default=str) for example in examples], pa.string()),
        "digest": np.array(list(map(row_digest, examples)), dtype=np.uint64),
        "key": np.array(keys, dtype=np.uint64),
        "document": pa.array([document.text for document in documents], pa.large_string()),
        "references": pa.array([document.references for document in documents], pa.list_(pa.string())),
        "focus": pa.array([example.request.focus for example in examples], pa.string()),
        "sources": pa.array(list(map(_sources_of, examples)), pa.large_string()),
        "language": pa.array([language.code] * len(documents), pa.string()),
        "spans": list_column([np.fromiter(chain.from_iterable(document.spans), np.int32) for document in documents]),
        "tokens": list_column(sources),
        "lengths": list_column([source.lengths for source in shard.sources]),
        "summary_tokens": list_column([summary.tokens for summary in shard.summaries]),
        "summary_lengths": list_column([summary.lengths for summary in shard.summaries]),
        "words": np.array(sizes if language.has_simple_tokens else [language.count_words(d.text) for d in documents]),
        "lists_of_texts": np.array([LIST_OF_TEXTS in "".join(each.warnings) for each in documents], dtype=np.int8),
        "summary_words": np.array([language.count_words(document.references[0]) for document in documents]),
    }
    write_columns(path, rows)


def _as_model_input(document: Candidates, language: Language) -> Candidates:
    """Condense a set of documents to what a model is given when it summarizes them, so that it learns from that."""
    if not document.members:
        return document
    best = Candidates.split(condensed(document).spoken(), SUMMARY_SPLITTER, document.references, language=language)
    return replace(best, request=document.request, warnings=())


def _sources_of(example: Example) -> str | None:
    return None if example.sources is None else json.dumps(list(map(as_json, example.sources)), ensure_ascii=False)


class StoredDocuments(Sequence[Candidates]):
    """A shard's documents, whose text is read only when asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.columns = map_columns(path)
        self._names = frozenset(self.columns.schema.names)
        self.spans = ListColumn(self.columns["spans"])
        self.language = stored_language(self._cell("language", 0))

    def __len__(self) -> int:
        return self.columns.num_rows

    def __getitem__(self, row: Any) -> Any:
        text = self.columns["document"][row].as_py()
        spans = [(start, end) for start, end in self.spans[row].reshape(-1, 2).tolist()]
        references, request = self._cell("references", row), Request(self._cell("focus", row))
        return Candidates(Document(text), spans, references, request=request, language=self.language)

    def ids(self) -> list[str | int]:
        """Return the rows' ids, or nothing if the entry is from before they were stored."""
        return list(map(json.loads, self.columns["id"].to_pylist())) if "id" in self._names else []

    def whole(self, row: int) -> Candidates:
        """Return a row as `evaluate` reads it: a row of several documents has them all."""
        document = self[row]
        if (texts := self._cell("sources", row)) is None:
            return document
        sources = list(map(as_document, json.loads(texts)))
        return pool_of(sources, self._splitter, document.references, document.request, self.language)

    @cached_property
    def _splitter(self) -> Splitter:
        return resolve(Splitter, read_json(self.path.parents[1] / MANIFEST)["splitter"]).build()

    def _cell(self, column: str, row: int) -> Any:
        """Return None for a column that the first release's entries lack. They are still opened for their texts."""
        return self.columns[column][row].as_py() if column in self._names else None


@dataclass(frozen=True)
class Slice:
    """Some documents of a shard. It is small enough to send to any process that sees the cache."""

    path: Path
    rows: range
    with_queries: bool

    def documents(self) -> list[Candidates]:
        documents = map(StoredDocuments(self.path).whole, self.rows)
        return [each if self.with_queries else each.but(request=Request()) for each in documents]


def slices(paths: Iterable[Path], words: int, with_queries: bool, first: int | None = None) -> list[Slice]:
    """Cut the shards into slices of about that many words. With `first`, they cover only that many documents."""
    counts = ((path, row, size) for path in paths for row, size in enumerate(map_columns(path)["words"].to_pylist()))
    return [
        Slice(path, range(rows[0][1], rows[-1][1] + 1), with_queries)
        for path, of_shard in groupby(islice(counts, first), itemgetter(0))
        for rows in chunks(of_shard, itemgetter(2), words, words)
    ]


def read_shard(path: Path) -> Shard:
    documents = StoredDocuments(path)

    def sentences(prefix: str) -> list[Sentences]:
        tokens, lengths = (ListColumn(documents.columns[prefix + name]) for name in ("tokens", "lengths"))
        return [Sentences(tokens[row], lengths[row]) for row in range(len(documents))]

    words = map_columns(_words_file(path))["word"].to_pylist()
    return Shard(words, documents, sentences(""), sentences("summary_"), documents.language)


def sentence_counts(path: Path) -> np.ndarray:
    return np.diff(ListColumn(map_columns(path)["lengths"]).offsets).astype(np.int32)


def shard_totals(path: Path) -> dict[str, int]:
    columns = map_columns(path)
    queries = Counter(columns["focus"].drop_null().to_pylist())
    return {name: int(columns[name].to_numpy().sum()) for name in ("words", "summary_words", "lists_of_texts")} | {
        "sentences": len(columns["lengths"].values),
        "tokens": len(columns["tokens"].values),
        "summary_sentences": len(columns["summary_lengths"].values),
        "sets": columns.num_rows - columns["sources"].null_count,
        "queries": queries.total(),
        "other_queries": queries.total() - max(queries.values(), default=0),  # Than the commonest.
    }


class WordCounts(NamedTuple):
    """How often each word occurs, and in how many documents. The commonest is first, and ties are alphabetical."""

    words: list[str]
    counts: np.ndarray
    document_counts: np.ndarray


def merge_word_counts(shards: Sequence[Path], map_function: Map, target: Path) -> None:
    """Write the sums of the shards' counts. Many shards are first summed in groups, in parallel."""
    groups = chunks(map(_words_file, shards), lambda path: 1, _SHARDS_A_JOB, _SHARDS_A_JOB)
    words = _summed(map_function(lambda files: _summed(map(map_columns, files)), groups))
    write_columns(target, {name: words[name] for name in words.schema.names})


def _summed(batches: Iterable[pa.RecordBatch]) -> pa.RecordBatch:
    """Add up counts. To bound memory, only a million words are kept between steps: far more than any vocabulary."""
    merged: list[pa.RecordBatch] = []
    for some in chunks(batches, lambda batch: 1, 8, 8):
        words = pa.Table.from_batches([*merged, *some]).group_by("word", use_threads=False)
        sums = words.aggregate([("count", "sum"), ("documents", "sum")])
        table = pa.table({"word": sums["word"], "count": sums["count_sum"], "documents": sums["documents_sum"]})
        table = table.sort_by([("count", "descending"), ("word", "ascending")]).slice(0, 1_000_000)
        merged = table.combine_chunks().to_batches()
    return merged[0]
