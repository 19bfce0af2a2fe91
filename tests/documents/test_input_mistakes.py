"""A file that is empty, misnamed or passed in the wrong way gets a message that says what to do."""

import json
import os
import sys
from pathlib import Path

import pytest

import summkit
from summkit.data.sources import Given
from summkit.documents.inputs import Inputs
from summkit.documents.tables.fields import Fields
from summkit.runtime.errors import SummkitError
from summkit.text.document import as_document


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.csv"])
@pytest.mark.parametrize("content", ["", "\ufeff\r\n"])
def test_an_empty_table_has_no_rows(name, content):
    Path(name).write_bytes(content.encode())
    with pytest.raises(SummkitError, match=f"^{name} has no rows: the table is empty.$"):
        list(Inputs([Path(name)]))


def test_a_json_list_under_the_name_of_json_lines_is_read_once_renamed():
    Path("a.jsonl").write_text(json.dumps([{"text": "It rained."}], indent=2))
    with pytest.raises(SummkitError, match=r"line 1: .* name it \.json\."):
        list(Inputs([Path("a.jsonl")]))
    assert [each.text for each in Inputs([Path("a.jsonl").rename("a.json")])] == ["It rained."]


def test_a_files_name_among_predictions_is_refused_with_advice_that_works():
    Path("a.txt").write_text("It rained.\n")
    with pytest.raises(SummkitError, match=r"predictions, row 1: 'a\.txt' names a file.* in the place of the list"):
        summkit.score(["a.txt"], ["It rained."])
    assert summkit.score(Path("a.txt"), ["It rained."]).rouge1 == 100


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have only names that are text.")
def test_a_documents_source_is_text_though_its_files_name_is_not():
    path = Path(os.fsdecode(b"caf\xe9.txt"))
    path.write_text("It rained.")
    assert summkit.read(path).source == r"caf\udce9.txt"


def test_a_document_in_memory_keeps_its_given_sentences_for_training(tmp_path):
    rows = [{"document": as_document(["It rained", "and it snowed"]), "summary": "Rain."}]
    copy = Path(Given(rows).spilled(tmp_path, Fields())["train"])
    assert json.loads(copy.read_text()) == {"document": ["It rained", "and it snowed"], "summary": "Rain."}
