"""Filling the HTML templates, with all of the users' text escaped."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2

from summkit.runtime import console
from summkit.text.letters import direction


def fill(template: str, **values: Any) -> Iterator[str]:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_printable,
    )
    environment.filters["direction"] = direction
    return environment.get_template(template).generate(**values)


def _printable(value: Any) -> Any:
    return console.printable(re.sub(r"\r\n?|\f", "\n", value)) if type(value) is str else value
