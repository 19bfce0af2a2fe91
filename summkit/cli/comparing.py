"""What `compare` and `study` share: printing a comparison."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from summkit import console
from summkit.errors import SummkitError
from summkit.report import tables

_FORMATS = {"markdown": tables.as_markdown, "csv": tables.as_csv, "latex": tables.as_latex}


def printer(table_format: str, as_json: bool) -> Callable[[Mapping[str, Any]], None]:
    """Checks the choice now, before any slow work."""
    name = table_format.lower()
    if name not in ("text", *_FORMATS):
        raise SummkitError(f"'{table_format}' is not a format of tables: choose text, {', '.join(_FORMATS)}.")
    if as_json and name != "text":
        raise SummkitError("Give --json or --format, and not both.")

    def show(result: Mapping[str, Any]) -> None:
        if as_json:
            print(json.dumps(result, indent=2))
        elif name in _FORMATS:
            print(console.printable(_FORMATS[name](result)), end="")
        else:
            for table in tables.comparison_tables(result):
                console.print_table(*table)
                print()
            print(console.printable(result["signature"]))
        if single := [each["name"] for each in result["systems"] if each["runs"] == 1 and each["seeds"] != [None]]:
            console.note(f"With one seed, these intervals cover only the choice of documents: {', '.join(single)}.")

    return show
