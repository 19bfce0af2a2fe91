"""The files of a folder of documents."""

from pathlib import Path

from summkit import console
from summkit.data.tables import is_table
from summkit.documents.formats import is_document

# Hidden files, and the locks that Word keeps beside open documents.
_NOT_DOCUMENTS = (".", "~$")


def files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """Those that are documents or tables by their names, and the others that are not hidden."""
    wanted, others = list[Path](), list[Path]()
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(_NOT_DOCUMENTS) for part in path.relative_to(folder).parts)
        if not hidden and (path.is_file() or not path.exists()):  # A broken link is a file that can't be read.
            (wanted if is_table(path) or is_document(path) else others).append(path)
    return wanted, others


def name_of(path: Path) -> str:
    """As a document's id. A file's name need not be valid text."""
    return str(path).encode(errors="backslashreplace").decode()


def warn_of_others(folder: Path | None, others: list[Path]) -> None:
    if others:
        console.warn(f"{len(others):,} file(s) in {folder} are not documents by their names, such as {others[0]}.")
