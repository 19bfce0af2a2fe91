"""reStructuredText, MyST and notebooks read as the page that is made from them."""

import json
from pathlib import Path

import pytest

from tests.documents.reading import refusal
from tests.helpers import blocks

RST = """\
Pumps
=====

.. A comment.
.. |firm| replace:: Acme
.. toctree::
   :maxdepth: 2

   hidden/page

|firm| builds the :py:class:`~pumps.Pump`, as :ref:`night-jobs` says [#]_.
It moves :math:`3 \\times 10^3` litres :cite:p:`ops`.

.. warning:: Never run
   it dry.

.. dropdown:: Details
   :open:

   It is **red**.

.. code-block:: python
   :caption: A start

   start()

.. figure:: pump.png
   :figwidth: wide

   The pump at rest.

- It is quiet.

.. [#] At night.
"""
MYST = """\
(pumps)=
# Pumps

% A comment.

```{toctree}
:maxdepth: 2
hidden/page
```

Acme builds the {py:class}`~pumps.Pump`, as {ref}`night-jobs` says[^1]. It moves $3 \\times 10^3$ litres {cite:p}`ops`.

:::{warning} Never run it dry.
:::

````{dropdown} Details
---
open: true
---
It is **red**.
````

```{code-block} python
:caption: A start

start()
```

```{figure} pump.png
:figwidth: wide

The pump at rest.
```

- It is quiet.

[^1]: At night.
"""
PAGE = [
    ("heading", "Pumps"),
    ("body", "Acme builds the Pump, as night jobs says. It moves 3 × 10³ litres."),
    ("body", "Never run it dry."),
    ("heading", "Details"),
    ("body", "It is red."),
    ("code", "start()"),
    ("caption", "The pump at rest."),
    ("item", "It is quiet."),
    ("note", "At night."),
]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("name", "source"), [("a.rst", RST), ("a.md", MYST)], ids=["rst", "myst"])
def test_both_of_sphinxs_languages_give_one_page(name, source, end):
    Path(name).write_text(source, newline=end)
    assert blocks(name) == PAGE


@pytest.mark.parametrize(
    "source",
    [":::note\n{}\n:::", "::: {{.callout-note}}\n{}\n:::", "!!! note\n    {}", "```{{r setup}}\nx <- 1\n```\n\n{}"],
)
def test_the_boxes_of_other_dialects(source):
    Path("a.md").write_text(source.format("It is red."))
    assert [text for role, text in blocks("a.md") if role == "body"] == ["It is red."]


def test_plain_markdown_keeps_its_prices_and_percentages():
    text = "It costs $5, or $10 with a rise of 100\n% a year."
    Path("a.md").write_text(f":::tip\n{text}\n:::\n\n\\begin{{align}}\nx = 1\n\\end{{align}}")
    assert [(role, each) for role, each in blocks("a.md") if role != "code"] == [("body", text)]


@pytest.mark.parametrize(
    ("name", "source"),
    [("a.rst", ".. include:: b.txt\n\n.. raw:: html\n   :file: b.txt\n"), ("a.md", "```{include} b.txt\n```\n")],
)
def test_another_file_is_named_and_not_read(name, source, capsys):
    Path("b.txt").write_text("It is private.")
    Path(name).write_text(f"{source}\nIt is red.")
    assert blocks(name) == [("body", "It is red.")]
    assert "include b.txt" in capsys.readouterr().err


def test_a_table_that_docutils_rejects_is_kept():
    Path("a.rst").write_text("It is red.\n\n=== ===\nPump size\n=== ===\n")
    assert any("Pump size" in text for _, text in blocks("a.rst"))


def test_a_notebook_of_either_version():
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/markdown": ["It is ", "**quiet**."]}}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": "It is $\\frac{1}{2}$ red."},
        {"cell_type": "markdown", "metadata": {"tags": ["remove-cell"]}, "source": "It is a draft."},
        {"cell_type": "code", "metadata": {}, "source": ["start()"], "outputs": [shown]},
    ]
    Path("a.ipynb").write_text(json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}))
    assert blocks("a.ipynb") == [("body", "It is [equation] red."), ("code", "start()"), ("body", "It is quiet.")]
    sheets = [{"metadata": {}, "cells": [{"cell_type": "heading", "level": 1, "metadata": {}, "source": ["Pumps"]}]}]
    Path("a.ipynb").write_text(json.dumps({"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": sheets}))
    assert blocks("a.ipynb") == [("heading", "Pumps")]
    Path("a.ipynb").write_text('{"cells": [')
    assert refusal("a.ipynb").startswith("a.ipynb is damaged")
