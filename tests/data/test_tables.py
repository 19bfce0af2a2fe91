import bz2
import csv
import gzip
import io
import json
import lzma
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from summkit.data.fields import Fields
from summkit.data.tables import read_rows
from summkit.errors import SummkitError

ROWS = [
    ("007", 'A pump, "the big one", failed;\ncrews came.', "Café shut."),
    ("008", "Long. " * 90_000 + "End.", "NA"),
    ("9", "=1+1", "null"),
]
HEADER = ("id", "document", "summary")
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def delimited(header=HEADER, rows=ROWS, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows])
    return buffer.getvalue()


def parquet():
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), sink)
    return sink.getvalue()


def read(name, content, encoding="utf-8", **fields):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    examples = (row.example() for row in read_rows([Path(name)], Fields(**fields), encoding))
    return [(example.id, example.document, *example.references) for example in examples]


FILES = {
    "a.jsonl": LINES,
    "blank_lines.jsonl": "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "wrapped_as_documents.json": json.dumps({"documents": RECORDS}),
    "lines.json": LINES,
    "pandas.json": json.dumps({name: dict(enumerate(row[name] for row in RECORDS)) for name in HEADER}),
    "a.csv": delimited(),
    "a.tsv": delimited(delimiter="\t"),
    "spreadsheet.CSV": "\ufeff" + delimited(delimiter=";"),
    "hint.csv": "sep=;\r\n" + delimited(delimiter=";"),
    "mac.csv": delimited(lineterminator="\r"),
    "tabs.csv": delimited(delimiter="\t"),
    "titled.csv": "Summary,,\r\nExported today, by hand\r\n\r\n" + delimited() + ",,\r\n\r\n",
    "spaced.csv": delimited((" ID", "Article ", "HIGHLIGHTS")),
    "other_names.csv": delimited(("Article ID", "text", "abstract")),
    "trailing.csv": delimited((*HEADER, ""), [(*row, "") for row in ROWS]),
    "joined.csv": delimited(rows=ROWS[:1]) + delimited(rows=ROWS[1:]),
    "a.parquet": parquet(),
    "a.parquet.gz": gzip.compress(parquet()),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "a.csv.bz2": bz2.compress(delimited().encode()),
    "a.json.xz": lzma.compress(json.dumps(RECORDS).encode()),
    "a.jsonl.zst": pa.compress(LINES.encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_rows(name):
    assert read(name, FILES[name]) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + "\n{oops\n", r"a\.jsonl, line 5: broken JSON"),
        ("a.json", '[\n{"document": "a",}]', r"a\.json, line \d: broken JSON"),
        ("a.jsonl", "[1]\n", "line 1: expected an object"),
        ("a.jsonl", '{"document": 5, "summary": "a"}', "line 1: the document must be text"),
        ("a.jsonl", '{"document": "\\ud83d", "summary": "a"}', "half of a Unicode character"),
        ("a.jsonl", LINES + '{"document": "a"}', "line 4: no column looks like the summary"),
        ("a.csv", "text,body,summary\na,b,c", "'text' or 'body'.*'text', 'body', 'summary'.*--document-field"),
        ("a.csv", "x;y\na;b", "columns are 'x', 'y'.*--document-field"),
        ("a.csv", "document,document,summary\na,b,c", "'document' or 'document'"),
        ("a.csv", "document,summary\na,b\nFirst, second,c", "line 3: the row has 3 cell"),
        ("a.csv", "document,summary\nonly one", "line 2: the row has 1 cell"),
        ("a.csv", 'document,summary\n"never closed,b\nc,d', "line 2: broken quoting"),
        ("a.csv", delimited().encode("cp1252"), "not utf-8 text.*--encoding"),
        ("a.csv", delimited().encode("utf-16"), "not utf-8 text.*--encoding"),
        ("a.csv", "document,summary\na,b".encode("utf-16-le"), "not utf-8 text.*--encoding"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-20], "can't be read"),
        ("a.parquet", "text", "not a readable Parquet file"),
        ("a.xlsx", "", r"Save it as \.jsonl"),
    ],
    ids=range(18),
)
def test_a_bad_file_names_the_cause(name, content, message):
    with pytest.raises(SummkitError, match=message):
        read(name, content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(encoding):
    assert read("a.csv", delimited().encode(encoding), encoding) == ROWS


def test_named_columns_win_in_any_letter_case():
    content = "Key,Text,Body,Gist\nk,a,b,c"
    assert read("a.csv", content, document="body", summary="Gist", id="key") == [("k", "b", "c")]


def test_lists_nulls_and_missing_ids():
    content = '{"document": ["One.", "Two."], "summary": ["a", "b"]}\n{"document": null, "summary": " "}'
    assert read("a.jsonl", content) == [("1", ["One.", "Two."], "a", "b"), ("2", "")]
