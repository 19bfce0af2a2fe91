"""Reading a mailbox as one thread of mails."""

import email
import re
from email.message import Message
from email.parser import BytesHeaderParser

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.mail import (
    date_of,
    header,
    mail_bytes,
    passages_of,
    sender_of,
    warn_of_attachments,
)
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import Place, TooLarge, written_date

# The `mailbox` module reads only from the disk, which an upload may not reach. It also cuts at any "From ".
_SEPARATOR = re.compile(rb"^From (?:(?=.*\d:\d\d).*+|\S*+)\n(?=[\w-]+:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_EXPUNGED = 0x8  # Thunderbird's flag on a deleted message, which stays in the file until that is compacted.


@FileFormat.register("mbox")
class Mbox(FileFormat):
    """Reads a mailbox's messages in the order of their dates, each as its sender's."""

    suffixes = (".mbox", ".mbx")

    def read(self, file: InputFile) -> Blocks:
        before, *sources = _SEPARATOR.split(mail_bytes(file))
        if before:
            raise SummkitError(f'{file.path} is no mailbox, for it doesn\'t begin with "From ". Name one mail .eml.')
        heads = [BytesHeaderParser().parsebytes(source.partition(b"\n\n")[0]) for source in sources]
        # A mail that was both sent and received is there twice.
        kept = {header(head, "message-id") or n: n for n, head in enumerate(heads) if not _is_deleted(head)}
        dates = {n: date_of(heads[n]) for n in sorted(kept.values())}
        attachments: list[str] = []
        for n in sorted(dates, key=lambda n: dates[n] or n) if all(dates.values()) else dates:
            sender, subject, date = sender_of(heads[n]), header(heads[n], "subject"), written_date(dates[n])
            self.title = self.title or subject
            yield "heading", ", ".join(filter(None, [sender, date, subject])), Place(speaker=sender or None, date=date)
            message = email.message_from_bytes(_ESCAPED.sub(rb"\1", sources[n]))
            try:
                found = passages_of(message, f"Message {n + 1:,} of {file.path}", file, attachments)
            except TooLarge:
                raise
            except SummkitError as error:
                console.warn(f"{error} The other messages are read.")
            else:
                yield from ((role, text, Place(speaker=writer or None, date=date)) for role, text, writer in found)
        warn_of_attachments(file, attachments)


def _is_deleted(head: Message) -> bool:
    flags = re.fullmatch("[0-9a-fA-F]{4}", header(head, "x-mozilla-status"))
    return "D" in header(head, "x-status") or bool(flags and int(flags[0], 16) & _EXPUNGED)
