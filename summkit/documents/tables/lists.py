"""A list of documents in one cell of a table."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

_MULTI_NEWS = "|||||"
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
# One by one, since NumPy prints an array without commas, and Python would join its texts into one.
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_STRING.pattern})[,\s]*+)++\]")


def listed_texts(cell: Any) -> list[Any]:
    """CSV has no lists, so they come as JSON, as pandas prints them, or with the separator of Multi-News."""
    if not isinstance(cell, str):
        return [] if cell is None else cell if isinstance(cell, list) else [cell]
    if (text := cell.strip()).startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(text, strict=False)
        with suppress(ValueError, SyntaxError):
            if _PRINTED_LIST.fullmatch(text):
                return list(map(ast.literal_eval, _STRING.findall(text)))
    return list(filter(str.strip, cell.split(_MULTI_NEWS)))
