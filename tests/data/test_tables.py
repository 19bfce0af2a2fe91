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
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from summkit.documents.tables.fields import Fields
from summkit.documents.tables.reading import read_rows
from summkit.runtime.errors import SummkitError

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
        ("a.csv", "text,body,summary\na,b,c", "'text' or 'body'.*'text', 'body', 'summary'.*document_field="),
        ("a.csv", "x;y\na;b", "columns are 'x', 'y'.*document_field="),
        ("a.csv", "document,document,summary\na,b,c", "'document' or 'document'"),
        ("a.csv", "document,summary\na,b\nFirst, second,c", "line 3: the row has 3 cell"),
        ("a.csv", "document,summary\nonly one", "line 2: the row has 1 cell"),
        ("a.csv", 'document,summary\n"never closed,b\nc,d', "line 2: broken quoting"),
        ("a.csv", delimited().encode("cp1252"), "not utf-8 text.*encoding"),
        ("a.parquet", "", "a.parquet is empty"),
        ("a.csv", "document,summary\na,b".encode("utf-16-le"), "not utf-8 text.*encoding"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-20], "can't be read"),
        ("a.parquet", "text", "not a readable Parquet file"),
        ("a.ods", "", r"Save it as \.jsonl"),
        ("a.xlsx", "", "a.xlsx is empty"),
    ],
    ids=range(19),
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


TYPED = [
    ("1", '"We are sorry," said the captain.', "He is sorry."),
    ("2", '"It will not happen again, he said.', 'A 12" pipe'),
    ("3", "Nobody believed him", 'They said "no"'),
    ("4", '"Never closed', "The end."),
]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_tab_separated_text_is_read_as_typed(end):
    assert read("a.tsv", end.join(map("\t".join, [HEADER, *TYPED]))) == TYPED


def test_a_quoted_cell_with_indented_paragraphs_is_one_cell():
    rows = [("a", "Yes.", "It left.\n\t\tA storm came.\n\t\tIt got home."), ("b", "No.", "It stayed.")]
    assert read("a.tsv", delimited(rows=rows, delimiter="\t")) == rows


CELLS = st.text('ab ",;\t\n\r', max_size=8).map("x{}x".format)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",\t"))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    rows = [(str(number), *cells) for number, cells in enumerate(rows)]
    assert read("a.csv", delimited(rows=rows, delimiter=separator)) == rows


DEEP = "[" * 3000 + "]" * 3000


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    ("value", "message"),
    [(DEEP, "levels deep"), (DEEP[2100:-2100], "levels deep"), ("9" * 5000, "digits")],
    ids=range(3),
)
def test_json_past_a_limit(name, value, message):
    with pytest.raises(SummkitError, match=message):
        read(name, f'{{"document": {value}, "summary": "a"}}')


HUGE = {
    "a.jsonl.gz": ('{"document": "', "word "),
    "a.json.gz": ('[{"document": "', "word "),
    "a.csv.gz": ("document,summary\n", "word "),
    "a.tsv.gz": ('document\tsummary\n"', "word " * 199 + "word\n"),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_row_is_refused_before_its_end_is_read(name):
    """The file is damaged 100 MB into the row, so reading on would be another error."""
    start, middle = HUGE[name]
    piece = gzip.compress((middle * (1_000_000 // len(middle))).encode())
    with pytest.raises(SummkitError, match="passes the limit of 64,000,000"):
        read(name, gzip.compress(start.encode()) + piece * 100 + b"damaged")


def test_a_huge_parquet_row_is_refused_unread_or_passed_over(monkeypatch):
    monkeypatch.setattr("summkit.documents.tables.parquet.MAX_ROW_CHARACTERS", 300_000)
    errors = []
    Path("a.parquet").write_bytes(parquet())
    assert [row.id for row in read_rows([Path("a.parquet")], Fields(), on_error=errors.append)] == ["007", "9"]
    assert "row 2: a row passes the limit" in str(errors)
    monkeypatch.setattr("summkit.documents.tables.parquet.MAX_ROW_CHARACTERS", 100_000)
    monkeypatch.delattr(pq.ParquetFile, "iter_batches")
    with pytest.raises(SummkitError, match="passes the limit"):
        read("a.parquet", parquet())
