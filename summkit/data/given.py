"""Training data that a program hands over: one table, or a dict of splits."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from summkit.data.readers.base import SPLITS, WHOLE_FILE, split_name
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.memory import has_columns, is_named, records
from summkit.documents.tables.reading import rows_of
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import owner_only, replacing

GIVEN_FOLDER = "given"


class Given:
    """One table, or one for each split. A split may also be a file."""

    def __init__(self, data: Any, what: str = "data") -> None:
        self.what = what
        self.splits = _splits(data, what)
        self._spilled: dict[str, dict[str, str]] = {}

    def table(self, split: str | None) -> tuple[str, Any]:
        """Return the split to score, and its table, or None where it is held out from another as in training."""
        name = split_name(split or (WHOLE_FILE if WHOLE_FILE in self.splits else "test"))
        holds_out = "validation" not in self.splits and self.splits.keys() & {WHOLE_FILE, "train"}
        if holds_out and name in ("train", "validation"):
            return name, None
        if name not in self.splits:
            fix = f"Choose one with {option('split')}."
            raise SummkitError(f"The {self.what} has no split '{name}' (found: {', '.join(self.splits)}). {fix}")
        return name, self.splits[name]

    def spilled(self, cache: Path, fields: Fields) -> dict[str, Any]:
        """Copy the columns that are used into the cache, and return a reader block for the copy.

        Names come from the content, so the same rows resume a run.
        """
        if (key := repr(fields)) not in self._spilled:  # A generator can be read only once.
            files = {
                split: Path(each) if is_named(each) else self._spill(split, cache, fields)
                for split, each in self.splits.items()
            }
            self._spilled[key] = {"train" if split == WHOLE_FILE else split: str(file) for split, file in files.items()}
        return {"type": "files"} | self._spilled[key]

    def _spill(self, split: str, cache: Path, fields: Fields) -> Path:
        name, digest = self.what if split == WHOLE_FILE else split, hashlib.sha256()
        folder = cache / GIVEN_FOLDER
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as waiting:
            for row in rows_of(records(self.splits[split], name), fields):
                record = {row.columns[role]: value for role, value in row.values.items()}
                line = f"{json.dumps(record, ensure_ascii=False, default=str)}\n".encode(errors="backslashreplace")
                digest.update(line)
                waiting.write(line)
            path = folder / digest.hexdigest()[:16] / f"{name}.jsonl"
            if not path.exists():
                path.parent.mkdir(0o700, exist_ok=True)
                waiting.seek(0)
                with replacing(path) as scratch, open(scratch, "wb", opener=owner_only) as file:
                    shutil.copyfileobj(waiting, file)
        return path


def _splits(data: Any, what: str) -> dict[str, Any]:
    named = {key: split_name(str(key)) for key in data} if isinstance(data, Mapping) else {}
    if not (set(named.values()) & set(SPLITS) or (named and all(map(has_columns, data.values())))):
        return {WHOLE_FILE: data}
    if unknown := [key for key, name in named.items() if name not in SPLITS]:
        raise SummkitError(f"The {what} has a split '{unknown[0]}'. Name it {' or '.join(SPLITS)}, or leave it out.")
    if len(set(named.values())) < len(named):
        raise SummkitError(f"The {what} has one split under two names: {', '.join(map(str, named))}.")
    return {name: data[key] for key, name in named.items()}
