"""Reading emails."""

import email
import email.policy
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from summkit.documents.decoding import decoded
from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.html_blocks import page_blocks
from summkit.documents.opening import too_large
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS, PROSE, Role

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
    r"(?i)(?:(?:best|kind|warm) )?(?:regards|wishes|best|cheers|(?:yours )?sincerely|yours \w+|(?:many )?thanks)[,!.]?"
)
_FLOWED = re.compile(r"(?<!\n--) \r?\n(?:>+ ?)?(?=[^\r\n])")
_GREETING = re.compile(r"(?:hi|hello|dear|hey|good (?:morning|afternoon|evening))\b[^.?]{0,40}[,!:]?", re.IGNORECASE)


@FileFormat.register("mail")
class Mail(FileFormat):
    """Reads an email. The sender's own words are its body; what it quotes and its signature are only shown."""

    suffixes = (".eml",)

    def read(self, file: InputFile) -> Blocks:
        path, content = file.path, file.read_bytes(limit=200_000_000).removeprefix(b"\xef\xbb\xbf").lstrip()
        content = _PADDED.sub(rb"\1", re.sub(rb"\r\n?", b"\n", content))
        message: Any = email.message_from_bytes(content, policy=email.policy.default)
        if not any(name in message for name in ("from", "to", "subject", "date", "content-type")):
            raise SummkitError(f"{path} is not an email, for it has no headers. If it is plain text, name it .txt.")
        if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
            raise SummkitError(f"{path} is encrypted. Save a decrypted copy.")
        plain = _blocks(("body", text) for text in _texts(message, "plain", file))
        found = (block for page in _texts(message, "html", file) for block in page_blocks(page)[0])
        html = _blocks(("body" if role == "table" else role, text) for role, text, *_ in found)  # Tables are layout.
        # Some senders' plain part only says that the message is in HTML.
        least_share = 1 if plain and "HTML" in plain[0][1] else 0.25
        blocks = html if _words(plain) < least_share * _words(html) else plain
        if names := [part.get_filename() or "a message" for part in message.iter_attachments() if part.is_attachment()]:
            console.warn(f"{path}: its attachments are not read ({', '.join(names)}). Save them, and name them too.")
        self.title = str(message.get("subject", ""))
        return [("boilerplate", self.title), *_with_a_body(blocks, path)]


def _with_a_body(blocks: list[tuple[Role, str]], path: Path) -> list[tuple[Role, str]]:
    quoted = [text for role, text in blocks if role == "quoted"]
    forwards = any((found := _EARLIER.match(text)) and found["forward"] for text in quoted)
    fewest_words = 8 if forwards else 1  # Beside a forwarded message, a few words are only a "FYI".
    if not quoted or _words([each for each in blocks if each[0] in PROSE]) >= fewest_words:
        return blocks
    console.warn(f"{path} has next to no words of its sender's, so this summarizes the message that it passes on.")
    return [("body" if role == "quoted" else role, text) for role, text in blocks]


def _words(blocks: list[tuple[Role, str]]) -> int:
    return sum(len(text.split()) for _, text in blocks)


def _texts(part: Any, kind: str, file: InputFile) -> Iterator[str]:
    """Yield the parts of one kind. A picture in the middle of a mail cuts its text into several."""
    if part.get_content_maintype() == "multipart":
        for each in part.iter_parts():
            yield from _texts(each, kind, file)
    elif part.get_content_type() == f"text/{kind}" and not part.is_attachment():
        declared = part.get_content_charset("us-ascii")
        is_overruled = declared == "us-ascii" or file.encoding != "utf-8"
        text = decoded(part.get_payload(decode=True), str(file.path), file.encoding if is_overruled else declared)
        if len(text) > MAX_CHARACTERS:
            raise too_large(file.path)
        gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        yield _FLOWED.sub(gap, text) if str(part.get_param("format")).lower() == "flowed" else text


def _blocks(found: Iterable[tuple[Role, str]]) -> list[tuple[Role, str]]:
    lines = [(role, line) for role, text in found for line in [*text.splitlines(), ""]]
    runs = groupby(_mark_signature(list(_mark_quotes(lines))), key=lambda line: line[0] if line[1].strip() else None)
    return [(role, "\n".join(text.strip() for _, text in run)) for role, run in runs if role]


def _mark_quotes(lines: list[tuple[Role, str]]) -> Iterator[tuple[Role, str]]:
    """Give quoted lines their role. A reply may stand above, below or between them."""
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


def _mark_signature(lines: list[tuple[Role, str]]) -> list[tuple[Role, str]]:
    """Mark as boilerplate the greeting, and what follows "-- " or a farewell and a name."""
    own = {index: line.strip() for index, (role, line) in enumerate(lines) if role in PROSE and line.strip()}
    signature = False
    for place, (index, (text, following)) in enumerate(zip(own, pairwise([*own.values(), ""]), strict=True)):
        named = len(following.split()) <= 5 and not following.endswith((".", "?", "!"))
        signature = signature and not text.upper().startswith(("PS", "P.S"))
        signature |= bool(place and (text == "--" or (named and _FAREWELL.fullmatch(text))))
        if signature or (not place and following and _GREETING.fullmatch(text)):
            lines[index] = ("boilerplate", text)
    return lines
