"""Listing the documents in a folder."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.formats.reading import is_document
from summkit.documents.opening import format_suffix
from summkit.documents.own_output import is_own_output
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.reading import is_table, read_rows
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import is_open_as

# Hidden files, and the locks that Word keeps beside open documents.
_NOT_DOCUMENTS = (".", "~$")
_SAVED_PARTS = re.compile(r"[_.-][^\W_]+\Z")


def list_folder(folder: Path, fields: Fields, output: Path | None = None) -> tuple[list[Path], list[str]]:
    """Return the documents and tables below a folder, and warnings about the other files.

    `output` is where this job will write. A subfolder that can't be listed is returned too, and fails when it is read.
    """
    wanted, others = list[Path](), list[Path]()
    for path, is_listed in sorted(_walk(folder)):
        if not is_open_as(path, sys.stdout):
            (wanted if is_table(path) or is_document(path) or not is_listed else others).append(path)

    strays = dict.fromkeys(_stray_pictures(wanted))
    wanted = [path for path in wanted if path not in strays]

    @cache
    def row_ids() -> set[str]:
        ids = set[str]()
        for table in filter(is_table, wanted):
            with suppress(SummkitError):
                ids.update(str(row.name) for row in read_rows([table], fields, on_error=lambda error: None))
        return ids

    names = {path.name for path in wanted}

    def is_source(name: str) -> bool:
        return Path(re.sub(r":\d+$", "", name)).name in names or name in row_ids()

    outputs = dict.fromkeys(path for path in wanted if is_own_output(path, is_source))
    if len(outputs) == len(wanted):  # Then it is the summaries that are to be read.
        outputs.clear()
    mentioned = [path for path in outputs if not (output and path.resolve() == output.resolve())]
    reasons = {
        "are not documents by their names": others,
        "seem to be pictures rather than scanned pages, and are left out": list(strays),
        "were written by summkit and are left out": mentioned,
    }
    warnings = [f"{len(each):,} file(s) in {folder} {why}, such as {each[0]}." for why, each in reasons.items() if each]
    return [path for path in wanted if path not in outputs], warnings


def _stray_pictures(paths: list[Path]) -> list[Path]:
    """Return the logos, photos and figures among documents. In a folder of pictures alone, each is meant."""
    pictures = [path for path in paths if DOCUMENT_SUFFIXES.get(format_suffix(path)) == "image"]
    if len(pictures) in (0, len(paths)):
        return []
    try:
        from summkit.documents.formats.image import shows_page
    except ModuleNotFoundError:
        return pictures
    # A browser saves the parts of NAME.html in NAME_files, or the same in the user's language.
    pages = {path.with_suffix("") for path in paths if DOCUMENT_SUFFIXES.get(format_suffix(path)) == "html"}
    return [path for path in pictures if Path(_SAVED_PARTS.sub("", str(path.parent))) in pages or not shows_page(path)]


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each file with True, and each folder that can't be listed with False. Links are followed, each once."""
    seen, errors = {folder.resolve()}, list[OSError]()
    for parent, folders, files in os.walk(folder, onerror=errors.append, followlinks=True):
        inside = [Path(parent, name) for name in sorted(folders) if not name.startswith(_NOT_DOCUMENTS)]
        folders.clear()
        for path in sorted(inside, key=os.path.islink):
            if path.resolve() not in seen:
                seen.add(path.resolve())
                folders.append(path.name)
        for path in (Path(parent, name) for name in files if not name.startswith(_NOT_DOCUMENTS)):
            # A broken link is a file that can't be read. Unlike pathlib, os.path raises nothing where access is denied.
            if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113
                yield path, True
    yield from ((Path(error.filename), False) for error in errors)
