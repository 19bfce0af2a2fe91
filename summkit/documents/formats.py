"""The text of a document, whatever its format. Headings, paragraphs and list items end in a blank line."""

from importlib import import_module
from pathlib import Path

from summkit.documents.opening import format_suffix, read_text
from summkit.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

_MODULES = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".pdf": "pdf",
    ".docx": "docx",
}
_PLAIN = ("", ".txt", ".text", ".rst")
_UNSUPPORTED = (".doc", ".odt", ".rtf", ".epub", ".ppt", ".pptx", ".xls", ".xlsx", ".ods", ".zip")


def is_document(path: Path) -> bool:
    """Whether the name is that of a document, also of one that can't be read."""
    return format_suffix(path) in (*_MODULES, *_PLAIN, *_UNSUPPORTED)


def read_document(path: Path, encoding: str) -> str:
    """A file of no known format is plain text."""
    suffix = format_suffix(path)
    if suffix in _UNSUPPORTED:
        raise SummkitError(f"{path} is in a format that summkit doesn't read. Save it as .docx, .pdf, .txt or .csv.")
    if suffix not in _MODULES:
        return read_text(path, encoding, MAX_CHARACTERS)
    try:
        module = import_module(f"{__package__}.{_MODULES[suffix]}")
    except ImportError as error:
        raise SummkitError(f"{path} needs more packages ({error}). Run: pip install 'summkit[documents]'") from error
    try:
        return module.read(path, encoding)
    except SummkitError:
        raise
    except Exception as error:  # The parsers, and the libraries below them, share no base class.
        raise SummkitError(f"{path} is damaged, locked by a password or not a {suffix} file ({error}).") from error
