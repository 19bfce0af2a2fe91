"""A shard's two files in the cache: its rows, and its words with their counts."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from summkit.config.validation import resolve
from summkit.data.arrow import ListColumn, list_column, map_columns, write_columns
from summkit.data.identity import document_key, row_digest
from summkit.data.shard import Sentences, Shard
from summkit.data.spacing import Spaced
from summkit.documents.example import Example
from summkit.runtime.batching import chunks
from summkit.runtime.files import read_json
from summkit.text import Candidates, Language, Request, Splitter
from summkit.text.candidates import LIST_OF_TEXTS
from summkit.text.digests.arranging import condensed
from summkit.text.digests.pool import pool_of
from summkit.text.document import Document, as_document, as_json
from summkit.text.languages.english import stored_language
from summkit.text.splitting.rules import SUMMARY_SPLITTER

MANIFEST = "corpus.json"
"""Beside the folder of the shards."""


def words_file(path: Path) -> Path:
    return path.with_suffix(".words.arrow")


def write_shard(path: Path, examples: Sequence[Example], splitter: Splitter, language: Language) -> None:
    """Split and tokenize. The rows' file comes last, so that its presence means a finished shard."""
    documents = [_as_read(example.split(splitter, language), language) for example in examples]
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
    write_columns(words_file(path), words)
    measured = [
        (document_key(text), text.word_count() if language.has_simple_tokens else language.count_words(text.text))
        for text in (Spaced(each.text) for each in documents)
    ]
    rows = {
        "digest": np.array(list(map(row_digest, examples)), dtype=np.uint64),
        "key": np.array([key for key, _ in measured], dtype=np.uint64),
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
        "words": np.array([count for _, count in measured]),
        "lists_of_texts": np.array([LIST_OF_TEXTS in "".join(each.warnings) for each in documents], dtype=np.int8),
        "summary_words": np.array([language.count_words(document.references[0]) for document in documents]),
    }
    write_columns(path, rows)


def _as_read(document: Candidates, language: Language) -> Candidates:
    """Of several documents, a model learns from what it will be given when it summarizes."""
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

    def whole(self, row: int) -> Candidates:
        """As `evaluate` reads it: a row of several documents has them all."""
        document = self[row]
        if (texts := self._cell("sources", row)) is None:
            return document
        sources = list(map(as_document, json.loads(texts)))
        return pool_of(sources, self._splitter, document.references, document.request, self.language)

    @cached_property
    def _splitter(self) -> Splitter:
        return resolve(Splitter, read_json(self.path.parents[1] / MANIFEST)["splitter"]).build()

    def _cell(self, column: str, row: int) -> Any:
        """The first release's entries, which are still opened for their texts, lack some columns."""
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
    """Of about that many words each. With `first`, they cover only that many documents."""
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

    words = map_columns(words_file(path))["word"].to_pylist()
    return Shard(words, documents, sentences(""), sentences("summary_"), documents.language)


def sentence_counts(path: Path) -> np.ndarray:
    return np.diff(ListColumn(map_columns(path)["lengths"]).offsets).astype(np.int32)


def shard_totals(path: Path) -> Counter[str]:
    columns = map_columns(path)
    queries = Counter(columns["focus"].drop_null().to_pylist())
    return Counter(
        documents=columns.num_rows,
        sentences=len(columns["lengths"].values),
        tokens=len(columns["tokens"].values),
        words=int(columns["words"].to_numpy().sum()),
        lists_of_texts=int(columns["lists_of_texts"].to_numpy().sum()),
        sets=columns.num_rows - columns["sources"].null_count,
        queries=queries.total(),
        other_queries=queries.total() - max(queries.values(), default=0),  # Than the commonest.
        summary_sentences=len(columns["summary_lengths"].values),
        summary_words=int(columns["summary_words"].to_numpy().sum()),
    )
