"""Telling other kinds of file from plain text, by their names and their first bytes."""

import re
from pathlib import Path
from typing import NamedTuple

from summkit.runtime.errors import SummkitError


class _Kind(NamedTuple):
    suffixes: str
    name: str
    step: str
    is_document: bool = True  # In a folder, a document that can't be read is an error. The rest are only counted.


_AS_TEXT = "To read it as it stands, end its name in .txt"
_UNREAD = (
    _Kind("doc dot", "a Word 97–2003 document", "Save it as .docx"),
    _Kind("rtf", "a Rich Text document", "Save it as .docx"),
    _Kind("pages wpd wps fodt sxw", "a word processor's document", "Save it as .docx"),
    _Kind("ppt pps odp fodp key", "a presentation", "Save it as .pptx"),
    _Kind("xls xlsb ods fods numbers", "a spreadsheet", "Save it as .xlsx"),
    _Kind("mobi azw azw3 fb2", "an e-book", "Save it as .epub"),
    _Kind("ps eps djvu xps oxps", "a print-ready document", "Save it as .pdf"),
    _Kind("msg pst ost", "an Outlook file", "Save its mail as .eml or .mbox"),
    _Kind("emlx", "a message of Apple's Mail", "Drag it out of Mail, which saves it as .eml"),
    _Kind("mht mhtml webarchive", "a web archive", "Save the page as .html"),
    _Kind("adoc asciidoc", "an AsciiDoc document", "Convert it to .html"),
    _Kind("org", "an Org document", "Export it as .html"),
    _Kind("textile wiki mediawiki", "a page of wiki markup", "Convert it to .html"),
    _Kind("typ", "a Typst document", "Compile it to .pdf"),
    _Kind("ass ssa ttml dfxp", "a file of subtitles", "Save it as .srt or .vtt"),
    _Kind("zip", "a ZIP archive", "Unpack it, and use the files inside"),
    _Kind("tar tgz 7z rar", "an archive", "Unpack it, and use the files inside", False),
    _Kind("gz bz2 xz zst", "a compressed file", "Unpack it first", False),
    _Kind("xml rss atom", "an XML file", "Save its text as .txt or .html", False),
    _Kind("svg", "an SVG drawing", "Save it as .pdf", False),
    _Kind("heic heif", "a HEIF photo", "If it shows a page, save it as .jpg", False),
    _Kind("mp3 m4a wav flac ogg opus aac", "a sound recording", "Transcribe it to .vtt, .srt or .txt", False),
    _Kind("mp4 m4v mov mkv webm avi wmv", "a video", "Transcribe it to .vtt, .srt or .txt", False),
    _Kind("ics", "a calendar", "Copy its text into a .txt file", False),
    _Kind("vcf", "a file of contacts", "Copy its text into a .txt file", False),
    _Kind("bib", "a BibTeX bibliography", _AS_TEXT, False),
    _Kind("yaml yml toml ini", "a file of settings", _AS_TEXT, False),
    _Kind("py js ts css java c cpp h cs go rs rb php sh sql r", "source code", _AS_TEXT, False),
)
_BY_SUFFIX = {f".{suffix}": kind for kind in _UNREAD for suffix in kind.suffixes.split()}
UNREAD_DOCUMENTS = frozenset(suffix for suffix, kind in _BY_SUFFIX.items() if kind.is_document)

# How the formats that are made of text begin. A group has the name of its suffix.
_OPENING = re.compile(
    r"""\s*(?:(?P<pdf>%PDF-\d) | (?P<ps>%!PS) | (?P<rtf>\{\\rtf\d) | (?P<ics>BEGIN:VCALENDAR) | (?P<vcf>BEGIN:VCARD)
    | (?P<html>(?:<\?xml[^>]*+>\s*|<!--.*?-->\s*)?(?i:<!doctype\ html|<html[\s>]))
    | (?P<xml><\?xml\ )
    | (?P<tex>(?:%[^\r\n]*+\s*)*+\\documentclass\b)
    | (?P<ipynb>\{\s*"(?:cells"\s*:\s*\[|nbformat"))
    | (?P<mbox>From\ \S++\ +\w{3}\ \w{3}\ [^\r\n]++\s+[\w-]+:)
    | (?P<eml>(?:[\w-]+:[^\n]*+\n(?:[\ \t][^\n]*+\n)*+)*?
        (?i:mime-version:\ 1\.0|message-id:\s+<|return-path:\ <|received:\ (?:from|by)\ ))
    | (?P<vtt>WEBVTT\b))""",
    re.VERBOSE | re.DOTALL,
)


def suffix_by_opening(text: str) -> str | None:
    """Return the suffix of the format that this text is written in, or None for plain text."""
    found = _OPENING.match(text[:4000])
    return f".{found.lastgroup}" if found else None


def suffix_by_signature(content: bytes) -> str | None:
    """Return the suffix of the binary format that these bytes are in, if it is a known one."""
    import filetype

    extension = filetype.guess_extension(content)
    return f".{extension}" if extension else None


def is_unread(suffix: str) -> bool:
    return suffix in _BY_SUFFIX


def unread_kind(name: str | Path, suffix: str) -> SummkitError:
    """Refuse a file by the name of its kind, with a step that leads to one that can be read."""
    if suffix == ".xlsx":  # It comes here only without its suffix.
        return SummkitError(f"{name} is a spreadsheet (.xlsx). To read its rows, end its name in .xlsx.")
    if not (kind := _BY_SUFFIX.get(suffix)):
        return SummkitError(f"{name} is a {suffix} file, which summkit doesn't read.")
    return SummkitError(f"{name} is {kind.name} ({suffix}), which summkit doesn't read. {kind.step}.")
