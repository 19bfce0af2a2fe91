"""Which reader a file gets. Each gives blocks with roles."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from summkit.documents.opening import damaged, format_suffix, read_text
from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import naming_missing_packages
from summkit.text.document import MAX_CHARACTERS, Document
from summkit.text.languages.choosing import found_code

_MODULES = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".tex", ".latex"), "latex"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    ".pdf": "pdf",
    ".docx": "docx",
    ".odt": "odt",
    ".pptx": "pptx",
    ".epub": "epub",
    ".eml": "mail",
}
_PLAIN = ("", ".txt", ".text", ".rst")
_UNSUPPORTED = {
    **dict.fromkeys((".doc", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".odp"), ".pptx"),
    **dict.fromkeys((".xls", ".ods"), ".xlsx"),
    **dict.fromkeys((".mobi", ".azw3"), ".epub"),
    ".msg": ".eml",
    ".zip": "a folder",
}
DOCUMENT_SUFFIXES = (*filter(None, _PLAIN), *_MODULES)


def is_document(path: Path) -> bool:
    """Whether the name is that of a document, also of one that can't be read."""
    return format_suffix(path) in (*_MODULES, *_PLAIN, *_UNSUPPORTED)


def read_document(path: Path, encoding: str, with_notes: bool = False) -> Document:
    """Read a file by its format, and find its language. A file of no known format is plain text."""
    document = _read(path, encoding, with_notes)
    return replace(document, language=found_code(document.text), source=str(path))


def _read(path: Path, encoding: str, with_notes: bool) -> Document:
    suffix = format_suffix(path)
    if suffix in _UNSUPPORTED:
        raise SummkitError(f"{path} is in a format that summkit doesn't read. Save it as {_UNSUPPORTED[suffix]}.")
    if suffix not in _MODULES:
        return Document(read_text(path, encoding, MAX_CHARACTERS))
    with naming_missing_packages(str(path)):
        module = import_module(f"{__package__}.{_MODULES[suffix]}")
        try:
            return module.read(path, with_notes) if suffix == ".pptx" else module.read(path, encoding)
        except SummkitError:
            raise
        except Exception as error:  # The parsers, and the libraries below them, share no base class.
            raise damaged(path, error) from error
