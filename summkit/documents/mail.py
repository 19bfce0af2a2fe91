"""An email. The sender's own words are its body; what it quotes and its signature are only shown."""

import email
import email.policy
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from summkit import console
from summkit.documents.building import Builder
from summkit.documents.html_blocks import page_blocks
from summkit.documents.opening import not_text, read_bytes, too_long
from summkit.errors import SummkitError
from summkit.text.blocks import PROSE, Role, Structured
from summkit.text.document import MAX_CHARACTERS

_MOST_BYTES = 200_000_000
_HEADERS = ("from", "to", "subject", "date", "content-type")
_ATTRIBUTION = re.compile(
    r"^(?:(?:On|Le|Am|El|Il|Op|Em) [^\n]*(?:\n[^\n>]*)?"
    r"(?:wrote|a écrit|schrieb|escribió|ha scritto|schreef|escreveu)\b[^\n]{0,80}"
    r"|[^\n>]{0,80}@[^\n]{0,80} (?:wrote|writes)): *$",
    re.MULTILINE,
)
# After one of these, the rest is an earlier message.
_EARLIER = re.compile(
    r"""^(?:-{2,}\ ?(?:original\ message|forwarded\ message|ursprüngliche\ nachricht|message\ d'origine)\ ?-*
    |begin\ forwarded\ message:
    |(?:_{10,}\s+)?\*?(?:from|von|de)\ ?:[^\n]*\s+\*?(?:sent|date|to|gesendet|envoyé|enviado)\ ?:)""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_SIGNATURE = re.compile(
    r"-- ?|(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|cheers|(?:yours )?sincerely|yours \w+|thanks),",
    re.IGNORECASE,
)
_SIGNATURE_LINES = 15
_GREETING = re.compile(r"(?:hi|hello|dear|hey|good (?:morning|afternoon|evening))\b[^.?]{0,40}[,!:]?", re.IGNORECASE)


def read(path: Path, encoding: str) -> Structured:
    content = read_bytes(path, _MOST_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip()
    message: Any = email.message_from_bytes(content, policy=email.policy.default)
    if not any(name in message for name in _HEADERS):
        raise SummkitError(f"{path} is not an email, for it has no headers. If it is plain text, name it .txt.")
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise SummkitError(f"{path} is encrypted. Save a decrypted copy.")
    blocks = next(filter(None, (_blocks(message.get_body((kind,)), path, encoding) for kind in ("plain", "html"))), [])
    if names := [part.get_filename() or "a message" for part in message.iter_attachments() if part.is_attachment()]:
        console.warn(f"{path}: its attachments are not read ({', '.join(names)}). Save them, and name them too.")
    if not any(role in PROSE for role, _ in blocks) and any(role == "quoted" for role, _ in blocks):
        console.warn(f"{path} has no words of its sender's, so this summarizes the message that it passes on.")
        blocks = [("body" if role == "quoted" else role, text) for role, text in blocks]
    builder = Builder(path)
    builder.add("furniture", str(message.get("subject", "")))
    for role, text in blocks:
        builder.add(role, text)
    return builder.finish()


def _blocks(part: Any, path: Path, encoding: str) -> list[tuple[Role, str]]:
    if part is None:
        return []
    charset = part.get_content_charset() or encoding
    try:
        text = part.get_payload(decode=True).decode(charset)
    except (UnicodeError, LookupError) as error:
        raise not_text(str(path), charset, error) from error
    if len(text) > MAX_CHARACTERS:
        raise too_long(path)
    lines: list[tuple[Role, str]] = [("body", line) for line in text.splitlines()]
    if part.get_content_subtype() == "html":
        lines = [each for block in page_blocks(text)[0] for each in ((block.role, block.text), (block.role, ""))]
    elif str(part.get_param("format")).lower() == "flowed":
        gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        lines = [("body", line) for line in re.sub(r"(?<!\n--) \r?\n(?:>+ ?)?(?=[^\r\n])", gap, text).splitlines()]
    runs = groupby(_sorted_out(lines), key=lambda line: line[0] if line[1].strip() else None)
    return [(role, "\n".join(text.strip() for _, text in run)) for role, run in runs if role]


def _sorted_out(lines: list[tuple[Role, str]]) -> Iterator[tuple[Role, str]]:
    """A reply may stand above, below or between the quoted lines."""
    text = "\n".join(line for _, line in lines)
    earlier = found.start() if (found := _EARLIER.search(text)) else len(text)
    attributions = set[int]()
    for found in _ATTRIBUTION.finditer(text, 0, earlier):
        following = text[found.end() : found.end() + 20].lstrip()
        attributions.update(range(found.start(), found.end()))
        if not following.startswith(">") and all(role != "quoted" for role, _ in lines):
            earlier = min(earlier, found.start())
    offset, signature, opened = 0, 0, False
    for role, line in lines:
        if offset >= earlier or offset in attributions or line.lstrip().startswith(">"):
            role, line, signature = "quoted", line.lstrip("> "), 0
        elif role in PROSE and line.strip():
            signature = _SIGNATURE_LINES if opened and _SIGNATURE.fullmatch(line.strip()) else signature
            if (signature > 0 and not line.upper().startswith(("PS", "P.S"))) or (
                not opened and _GREETING.fullmatch(line.strip())
            ):
                role, signature = "furniture", signature - 1
            else:
                opened, signature = True, 0
        yield role, line
        offset = text.find("\n", offset) + 1
