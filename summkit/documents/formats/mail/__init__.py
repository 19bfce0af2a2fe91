"""Reading emails: each sender's own words, without the history that they quote, their signatures and notices."""

import base64
import email
import email.errors
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from typing import Any

from summkit.documents.decoding import codec_for, decoded
from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.html_blocks import page_blocks
from summkit.documents.formats.mail.quoting import Passage, passages
from summkit.documents.opening import too_large
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, PROSE, Place, Role, written_date

# Spaces that editors and gateways add to a line, where they would undo its meaning.
_PADDED = re.compile(rb"(=|^content-transfer-encoding: *[\w-]+|^)[ \t]++$", re.MULTILINE | re.IGNORECASE)
_FLOWED = re.compile(r"(?<!\n--) \r?\n(?:>+ ?)?(?=[^\r\n])")
_HEADER_CELL = re.compile(r":\s*</th>\s*<td[^<>]*>", re.IGNORECASE)  # Thunderbird sets a header as a table.
_NO_LABELS = (None, "", "us-ascii", "unknown-8bit", "x-unknown", "default")  # A program gives these if it can't tell.
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_COVER_NOTE = re.compile(r"(?i)\b(?:fyi|below|attached|forward\w*|fwd?)\b")
_COVER_NOTE_WORDS = 8


@FileFormat.register("mail")
class Mail(FileFormat):
    """Reads an email. Its sender's words, and those of a message that it forwards, are its body."""

    suffixes = (".eml",)

    def read(self, file: InputFile) -> Blocks:
        message = email.message_from_bytes(mail_bytes(file))
        if not any(name in message for name in ("from", "to", "subject", "date", "content-type")):
            raise SummkitError(
                f"{file.path} is not an email, for it has no headers. If it is plain text, name it .txt."
            )
        attachments: list[str] = []
        found = passages_of(message, str(file.path), file, attachments)
        warn_of_attachments(file, attachments)
        if any(each.role == "quoted" for each in found) and not any(each.role in PROSE for each in found):
            console.warn(f"{file.path} has no words of its sender's, so this summarizes the message that it quotes.")
            found = [Passage("body" if role == "quoted" else role, text, "") for role, text, _ in found]
        self.title, self.sender, self.date = header(message, "subject"), sender_of(message) or None, date_of(message)
        yield "boilerplate", self.title
        forwards = not {each.sender for each in found} <= {sender_of(message), ""}
        date = written_date(self.date)
        for role, text, sender in found:
            yield role, text, Place(speaker=(forwards and sender) or None, date=date)


def mail_bytes(file: InputFile) -> bytes:
    """Read a file of mail, with the line ends and the lack of a byte-order mark that the parser needs."""
    content = file.read_bytes(limit=200_000_000)
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = decoded(content, str(file.path), "utf-16").encode()
    return _PADDED.sub(rb"\1", re.sub(rb"\r\n?", b"\n", content.removeprefix(b"\xef\xbb\xbf").lstrip()))


def passages_of(message: Message, name: str, file: InputFile, attachments: list[str]) -> list[Passage]:
    """Return a message's text and that of the messages inside it. The names of its other parts go to `attachments`."""
    if message.get_content_type() in _ENCRYPTED:
        raise SummkitError(f"{name} is encrypted. Save a decrypted copy.")
    plain, html, inner = list[tuple[Role, str]](), list[tuple[Role, str]](), list[Passage]()
    for part in _parts(message):
        kind, is_attached = part.get_content_type(), part.get_content_disposition() == "attachment"
        kind = "text/plain" if kind.startswith("multipart/") else kind  # Its boundaries are missing.
        if kind in ("message/rfc822", "message/global"):
            inner += passages_of(_enclosed(part), name, file, attachments)
        elif kind == "text/plain" and not is_attached:
            plain.append(("body", _text(part, name, file)))
        elif kind == "text/html" and not is_attached:  # A mail's tables are layout.
            blocks = page_blocks(_HEADER_CELL.sub(": ", _text(part, name, file)))[0]
            html += (("body" if role == "table" else role, text) for role, text, *_ in blocks)
        elif (is_attached or (part.get_filename() and not kind.startswith("image/"))) and "signature" not in kind:
            attachments.append(_unescaped(part.get_filename() or kind))
    # Some senders' plain part only says that the message is in HTML.
    least_share = 1 if plain and "HTML" in plain[0][1][:300] else 0.25
    chosen, sender = html if _words(plain) < least_share * _words(html) else plain, sender_of(message)
    people = " ".join(header(message, each) for each in ("from", "to", "cc")) if "to" in message else ""
    found = [*passages(chosen, sender, header(message, "subject"), people), *inner]
    own = " ".join(each.text for each in found if each.sender == sender and each.role in PROSE)
    if (
        len(own.split()) < _COVER_NOTE_WORDS
        and _COVER_NOTE.search(own)
        and any(each.sender != sender for each in found)
    ):
        return [each._replace(role="boilerplate") if each.sender == sender else each for each in found]
    return found


def warn_of_attachments(file: InputFile, names: list[str]) -> None:
    if names := list(dict.fromkeys(names)):
        listed = ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")
        console.warn(f"{file.path}: its attachments are not read ({listed}). Save them as files to summarize them.")


def header(message: Message, name: str) -> str:
    return _unescaped(_raw_header(message, name))


def sender_of(message: Message) -> str:
    raw = _raw_header(message, "from")
    name, address = parseaddr(raw)
    # Some programs put no quotes around "Marsh, Ada".
    return _unescaped(name or (address if "@" in address else raw.partition("<")[0])).strip("\"' ")


def date_of(message: Message) -> datetime | None:
    try:
        date = parsedate_to_datetime(header(message, "date"))
    except ValueError:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _raw_header(message: Message, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(value[:2000].encode(errors="surrogateescape").decode(errors="replace").split())


def _unescaped(value: str) -> str:
    """Decode a header's words such as `=?windows-874?B?…?=`. The parser's own way knows only Python's labels."""
    with suppress(LookupError, ValueError, email.errors.HeaderParseError):
        pieces = [each for each in decode_header(value) if isinstance(each[0], bytes)]
        codecs = [codec_for(b"", label.partition("*")[0]) if label else "raw-unicode-escape" for _, label in pieces]
        return (
            "".join(piece.decode(codec, "replace") for (piece, _), codec in zip(pieces, codecs, strict=True)) or value
        )
    return value


def _parts(part: Any) -> Iterator[Any]:
    """Yield the parts in order, but not those of a message inside. A picture in a mail cuts its text into several."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for each in part.get_payload():
            yield from _parts(each)
    else:
        yield part


def _enclosed(part: Any) -> Message:
    message = part.get_payload(0)
    if header(part, "content-transfer-encoding").lower() == "base64":  # The standard forbids this, yet it is done.
        return email.message_from_bytes(base64.b64decode(message.get_payload() + "==").replace(b"\r\n", b"\n"))
    return message


def _text(part: Any, name: str, file: InputFile) -> str:
    content, declared = part.get_payload(decode=True), part.get_content_charset()
    if declared in _NO_LABELS or file.encoding != "utf-8":
        text = decoded(content, name, file.encoding, declared)
    else:
        text = decoded(content, name, declared)
    if len(text) > MAX_CHARACTERS:
        raise too_large(file.path)
    gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return _FLOWED.sub(gap, text) if str(part.get_param("format")).lower() == "flowed" else text


def _words(blocks: list[tuple[Role, str]]) -> int:
    return sum(len(text.split()) for _, text in blocks)
