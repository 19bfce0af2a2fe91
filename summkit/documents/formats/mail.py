"""An email. The sender's own words are its body; what it quotes and its signature are only shown."""

import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from summkit.documents.formats.building import Builder
from summkit.documents.formats.html_blocks import page_blocks
from summkit.documents.opening import WIDER_ENCODINGS, not_text, read_bytes, too_long
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, PROSE, Document, Role

_MOST_BYTES = 200_000_000
_HEADERS = ("from", "to", "subject", "date", "content-type")
# Spaces that editors and gateways add to a line, where they would undo its meaning.
_PADDED = re.compile(rb"(=|^content-transfer-encoding: *[\w-]+|^)[ \t]++$", re.MULTILINE | re.IGNORECASE)
_ATTRIBUTION = re.compile(
    r"""^(?:(?:On|Le|El|Em)\ [^\n]{1,200}?(?:\n[^\n>]{0,200}?)?\b(?:wrote|a\ écrit|escribió|escreveu)\ ?
    | (?:Am|Op)\ [^\n]{1,80}\ (?:schrieb|schreef)\ [^\n]{1,120}|[^\n>@]{0,80}@[^\n]{0,80}\ (?:wrote|writes)):\ *$""",
    re.MULTILINE | re.VERBOSE,
)
# After one of these, the rest is an earlier message.
_EARLIER = re.compile(
    r"""^(?:-{2,30}\ ?(?:original\ message|ursprüngliche\ nachricht|message\ d'origine)
    | (?P<forward>-{2,30}\ ?forwarded\ message|begin\ forwarded\ message:)
    | (?:_{10,80}\n{1,3})?\*?(?:from|von|de)\ ?:(?:[^\n]{0,300}\n{1,2}){1,4}?
        \*?(?:sent|subject|gesendet|betreff|envoyé|enviado)\ ?:)""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_FAREWELL = re.compile(
    r"(?:(?:best|kind|warm) )?(?:regards|wishes|best|cheers|(?:yours )?sincerely|yours \w+|(?:many )?thanks)[,!.]?",
    re.IGNORECASE,
)
_NAME_WORDS = 5
_FEWEST_OWN_WORDS = 8
"""Beside a forwarded message. Fewer are only a "FYI"."""
_STUB_SHARE = 0.25
_FLOWED = re.compile(r"(?<!\n--) \r?\n(?:>+ ?)?(?=[^\r\n])")
_GREETING = re.compile(r"(?:hi|hello|dear|hey|good (?:morning|afternoon|evening))\b[^.?]{0,40}[,!:]?", re.IGNORECASE)


def read(path: Path, encoding: str) -> Document:
    content = read_bytes(path, _MOST_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip()
    content = _PADDED.sub(rb"\1", re.sub(rb"\r\n?", b"\n", content))
    message: Any = email.message_from_bytes(content, policy=email.policy.default)
    if not any(name in message for name in _HEADERS):
        raise SummkitError(f"{path} is not an email, for it has no headers. If it is plain text, name it .txt.")
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise SummkitError(f"{path} is encrypted. Save a decrypted copy.")
    plain, html = (_blocks(_texts(message, kind, path, encoding), kind) for kind in ("plain", "html"))
    # Some senders' plain part only says that the message is in HTML.
    share = 1 if any("HTML" in text for _, text in plain[:1]) else _STUB_SHARE
    blocks = html if _words(plain) < share * _words(html) else plain
    if names := [part.get_filename() or "a message" for part in message.iter_attachments() if part.is_attachment()]:
        console.warn(f"{path}: its attachments are not read ({', '.join(names)}). Save them, and name them too.")
    quoted = [text for role, text in blocks if role == "quoted"]
    forwards = any((found := _EARLIER.match(text)) and found["forward"] for text in quoted)
    if quoted and _words([each for each in blocks if each[0] in PROSE]) < (_FEWEST_OWN_WORDS if forwards else 1):
        console.warn(f"{path} has next to no words of its sender's, so this summarizes the message that it passes on.")
        blocks = [("body" if role == "quoted" else role, text) for role, text in blocks]
    builder = Builder(path)
    builder.add("boilerplate", str(message.get("subject", "")))
    for role, text in blocks:
        builder.add(role, text)
    return builder.finish()


def _words(blocks: list[tuple[Role, str]]) -> int:
    return sum(len(text.split()) for _, text in blocks)


def _texts(part: Any, kind: str, path: Path, encoding: str) -> Iterator[str]:
    """A picture in the middle of a mail cuts its text into several parts."""
    if part.get_content_maintype() == "multipart":
        for each in part.iter_parts():
            yield from _texts(each, kind, path, encoding)
    elif part.get_content_type() == f"text/{kind}" and not part.is_attachment():
        declared = part.get_content_charset("us-ascii")
        charset = encoding if declared == "us-ascii" or encoding != "utf-8" else WIDER_ENCODINGS.get(declared, declared)
        try:
            text = part.get_payload(decode=True).decode(charset)
        except (UnicodeError, LookupError) as error:
            raise not_text(str(path), charset, error) from error
        if len(text) > MAX_CHARACTERS:
            raise too_long(path)
        gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        yield _FLOWED.sub(gap, text) if str(part.get_param("format")).lower() == "flowed" else text


def _blocks(texts: Iterable[str], kind: str) -> list[tuple[Role, str]]:
    found: list[tuple[Role, str]] = [("body", text) for text in texts]
    if kind == "html":  # Tables are how a mail is laid out.
        pages = (page_blocks(text)[0] for _, text in found)
        found = [("body" if each.role == "table" else each.role, each.text) for page in pages for each in page]
    lines = [(role, line) for role, text in found for line in [*text.splitlines(), ""]]
    runs = groupby(_signed_off(list(_quoting(lines))), key=lambda line: line[0] if line[1].strip() else None)
    return [(role, "\n".join(text.strip() for _, text in run)) for role, run in runs if role]


def _quoting(lines: list[tuple[Role, str]]) -> Iterator[tuple[Role, str]]:
    """A reply may stand above, below or between the quoted lines."""
    text, marked_up = "\n".join(line for _, line in lines), any(role == "quoted" for role, _ in lines)
    earlier = found.start() if (found := _EARLIER.search(text)) else len(text)
    attributions = set[int]()
    for found in _ATTRIBUTION.finditer(text, 0, earlier):
        attributions.update((found.start(), text.rfind("\n", 0, found.end()) + 1))
        if not (marked_up or text[found.end() : found.end() + 20].lstrip().startswith(">")):
            earlier = min(earlier, found.start())
    offset = 0
    for role, line in lines:
        quoted = offset >= earlier or offset in attributions or line.lstrip().startswith(">")
        yield ("quoted", line.lstrip("> ")) if quoted else (role, line)
        offset += len(line) + 1


def _signed_off(lines: list[tuple[Role, str]]) -> list[tuple[Role, str]]:
    """The greeting, and what follows "-- " or a farewell and a name, are furniture."""
    own = [index for index, (role, line) in enumerate(lines) if role in PROSE and line.strip()]
    texts, signature = [lines[index][1].strip() for index in own], False
    for place, (index, text) in enumerate(zip(own, texts, strict=True)):
        following = texts[place + 1] if place + 1 < len(texts) else ""
        named = len(following.split()) <= _NAME_WORDS and not following.endswith((".", "?", "!"))
        signature = signature and not text.upper().startswith(("PS", "P.S"))
        signature |= bool(place and (text == "--" or (named and _FAREWELL.fullmatch(text))))
        if signature or (not place and following and _GREETING.fullmatch(text)):
            lines[index] = ("boilerplate", text)
    return lines
