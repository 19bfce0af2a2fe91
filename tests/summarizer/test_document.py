import dataclasses
import pickle
from pathlib import Path

import pytest

import summkit
from summkit.text import Block, Document

PROSE = "The harbour pump failed on Monday. Engineers fitted a new valve within a day."


@pytest.fixture
def document():
    Path("log.md").write_text(f"# Harbour log\n\n{PROSE}\n")
    return summkit.read("log.md")


def test_a_file_is_read_with_its_structure_its_language_and_its_name(document):
    assert document.text == f"Harbour log\n\n{PROSE}"
    assert [document[start:end] for _, start, end in document.blocks] == ["Harbour log", PROSE]
    assert (document.title, document.language, document.source) == ("Harbour log", "en", "log.md")


def test_it_stands_for_its_text(document):
    assert (str(document), f"{document}", len(document)) == (document.text, document.text, len(document.text))
    assert document[:7] == "Harbour" and "new valve" in document and "ferry" not in document


def test_it_is_a_value(document):
    with pytest.raises(dataclasses.FrozenInstanceError):
        document.text = ""
    assert {document} == {pickle.loads(pickle.dumps(document)), summkit.read("log.md")}
    assert document != Document(document.text)


def test_blocks_made_by_hand_count():
    first = PROSE.index(" Eng")
    made = Document(PROSE, [Block("caption", 0, first), Block("body", first + 1, len(PROSE))])
    assert summkit.load("lead").summarize(made, sentences=1).text == PROSE[first + 1 :]


def test_its_own_language_counts_unless_another_is_asked_for():
    assert summkit.load().summarize(Document(PROSE, language="German")).language == "de"
    assert summkit.load().summarize(Document(PROSE, language="de"), language="fr").language == "fr"


def test_one_document_is_not_many(document):
    for method in (summkit.load().summarize_many, summkit.load().summarize_together):
        with pytest.raises(summkit.SummkitError, match="For one, call summarize"):
            method(document)


@pytest.mark.parametrize("block", [("paragraph", 0, 5), ("body", 0, 500), ("body", 5, 2)])
def test_an_impossible_block_is_refused(block):
    with pytest.raises(summkit.SummkitError, match="block"):
        Document(PROSE, [block])


def test_a_misspelled_option_is_named():
    with pytest.raises(summkit.SummkitError, match="Did you mean 'sentences'"):
        summkit.load().summarize(PROSE, sentence=1)


def test_a_mistake_names_options_as_the_caller_wrote_them(cli):
    with pytest.raises(summkit.SummkitError, match="verifier= names the model for verify=True and grounded=True"):
        summkit.load().summarize(PROSE, verifier="mine")
    said = cli("summarize", "--verifier", "mine", stdin=PROSE.encode(), fails=True).err
    assert "--verifier names the model for --verify and --grounded" in said
