"""The `>>>` examples in the API reference are true."""

import doctest
import pkgutil
import re
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from registrable import Registrable

import summkit
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from tests.docs.pages import ROOT

PAGES = "".join((ROOT / page).read_text(encoding="utf-8") for page in ("docs/api.md", "docs/api-plugins.md"))
NAMES = re.findall(r"^::: (\S+)$", PAGES, flags=re.MULTILINE)


@pytest.fixture(autouse=True)
def forget_the_examples_components():
    with mock.patch.dict(DOCUMENT_SUFFIXES):
        yield
    for classes in Registrable._registry.values():
        for name in [name for name, cls in classes.items() if cls.__module__ == "example"]:
            del classes[name]


@pytest.mark.parametrize("name", NAMES)
def test_it_is_described_and_its_examples_hold(name):
    described = pkgutil.resolve_name(name)
    assert described.__doc__ and not described.__doc__.startswith(f"{described.__name__}(")
    known = {"__name__": "example", "summkit": summkit, "Path": Path, "re": re, "np": np, "torch": torch}
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(described, extraglobs=known):
        assert not runner.run(example).failed


def test_the_reference_has_every_exported_name():
    assert {f"summkit.{name}" for name in summkit.__all__} - set(NAMES) == {"summkit.__version__"}
