"""Reading and summarizing a file without the command, which takes longer to start than these files take to read."""

from pathlib import Path

import pytest

from summkit import SummkitError
from summkit.documents.formats.reading import read_document
from summkit.documents.inputs import Inputs
from summkit.extractive.methods.coverage import Coverage


def read(name, encoding="utf-8"):
    return read_document(Path(name), encoding)


def picked(name, **length):
    """The sentences of the file's summary, whose offsets must be true."""
    document = read(name)
    sentences = Coverage().summarize(document, **length).sentences
    assert all(document[each.start : each.end] == each.text for each in sentences)
    return [" ".join(each.text.split()) for each in sentences]


def refusal(name):
    with pytest.raises(SummkitError) as raised:
        list(Inputs([Path(name)]))
    return str(raised.value)
