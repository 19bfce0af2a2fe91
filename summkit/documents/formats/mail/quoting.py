"""Telling a sender's own words from the history that a reply quotes, and from a message that is forwarded."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from summkit.documents.formats.mail.boilerplate import Lines, with_boilerplate
from summkit.text.document import Role

_ATTRIBUTION = re.compile(
    r"""(?:(?:On|Le|El|Em)\ .{1,300}\b(?:wrote|a\ écrit|escribió|escreveu)\s?
    | (?:Am|Op)\ .{1,80}\ (?:schrieb|schreef)\ .{1,120} | [^@]{0,80}@.{0,80}\ (?:wrote|writes)
    # In any language, it has a year, a time and an address.
    | (?=.*\b20\d\d)(?=.*\d[:.]\d\d).{1,160}<\s?[^\s@]+@[^\s>]+\s?>.{0,30})[:：]""",
    re.VERBOSE,
)
_FIELD = re.compile(r"\*?([^\W\d_][^\d:：*]{0,24}?)\s?\*?[:：]\*?\s*(.*)")
_DATE = re.compile(r"(?=.*\d[:.h]\d\d)(?:.*(?:19|20|25)\d\d|.*\d[/.-]\d\d?[/.-]\d)")
_FROM = frozenset(
    """from von de da van fra från frá od lähettäjä feladó kimden saatja nuo no nga dari từ από от від من מאת จาก
    发件人 寄件者 寄件人 差出人 送信者 보낸사람 dela""".split()
)
_SENT_OR_SUBJECT = frozenset("sent subject gesendet betreff envoyé objet enviado asunto".split())
_RULE = re.compile(r"[-_]{10,}|-{2,30} ?[^-]{4,40}-{2,30}")
_ORIGINAL = re.compile(r"(?i)-{2,30} ?(?:original message|ursprüngliche nachricht|message d'origine)")
_FORWARDED = re.compile(r"(?i)-{2,30} ?forwarded message|begin forwarded message:")
_PREFIXES = re.compile(r"(?:\[[^\]]{1,30}\]\s*|\w{1,8}(?:\[\d+\])?\s?[:：]\s*)*")
# "VS:" is left out, for it means a forward in Danish but a reply in Finnish.
_FORWARDS = re.compile(
    r"(?i)(?:\[[^\]]{1,30}\]\s*)*(?:fwd?|wg|tr|rv|enc|i|vb|vl|pd|doorst|ilt|i̇lt|转发|轉寄|転送|전달)\s?[:：]"
)
_DEEPEST = 20


class Passage(NamedTuple):
    role: Role
    text: str
    sender: str


def passages(blocks: Iterable[tuple[Role, str]], sender: str, subject: str) -> Iterator[Passage]:
    """Cut a message's text into paragraphs, each with its role and with the sender whose message it is in."""
    lines: Lines = [(role, line.strip()) for role, text in blocks for line in [*text.splitlines(), ""]]
    for _ in range(_DEEPEST):
        start, fields = _earlier_message(lines, subject)
        opening = lines[start][1] if start < len(lines) else ""
        forwards = _FORWARDED.match(opening) or (fields and _FORWARDS.match(subject))
        yield from _paragraphs(with_boilerplate(_with_quotes(lines[:start])), sender)
        if not forwards:
            lines = lines[start:]
            break
        if not fields:  # Apple's Mail sets the header and the message as a quotation.
            lines[start:] = [("body", line.removeprefix(">").strip()) for _, line in lines[start:]]
            fields = _fields(lines, next((n for n in range(start + 1, len(lines)) if lines[n][1]), start))
        after = max(fields, default=start) + 1
        sender = re.split(r"\s*[<\[]", next(iter(fields.values()), ("", ""))[1].lstrip("<"))[0].strip("\"'> ")
        subject = next((value for _, value in fields.values() if _bare(value) == _bare(subject)), "")
        yield from _paragraphs([("boilerplate", line) for _, line in lines[start:after]], sender)
        lines = [("body" if lines[after - 1][0] == role else role, line) for role, line in lines[after:]]
    yield from _paragraphs([("quoted", line.lstrip("> ")) for _, line in lines], sender)


def _paragraphs(lines: Lines, sender: str) -> Iterator[Passage]:
    runs = groupby(lines, key=lambda line: line[0] if line[1] else None)
    return (Passage(role, "\n".join(text for _, text in run), sender) for role, run in runs if role)


def _earlier_message(lines: Lines, subject: str) -> tuple[int, dict[int, tuple[str, str]]]:
    """Find the line from which on all is an earlier message, and the fields of that message's header, if it has one."""
    marked_up = any(role == "quoted" for role, _ in lines)
    filled = [index for index, (_, line) in enumerate(lines) if line]
    for place, index in enumerate(filled):
        role, line = lines[index]
        following = filled[min(place + 1, len(filled) - 1)]
        if role == "quoted" and not (_FORWARDED.match(line) or _FORWARDS.match(subject)):
            continue
        header = following if _RULE.fullmatch(line) or _FORWARDED.match(line) else index
        fields = _fields(lines, header)
        if (
            _FORWARDED.match(line)
            or _ORIGINAL.match(line)
            or _is_header(list(fields.values()), subject, header > index)
        ):
            return index, fields
        if not marked_up and (length := _attribution(lines, index)):
            below = next((text for _, text in lines[index + length : index + length + 4] if text), "")
            if not below.startswith(">"):
                return index, {}
    return len(lines), {}


def _fields(lines: Lines, start: int) -> dict[int, tuple[str, str]]:
    """Read the run of lines such as "From: Ada" that starts here. The key is each one's last line."""
    fields: dict[int, tuple[str, str]] = {}
    is_spaced = start + 1 < len(lines) and not lines[start + 1][1]  # HTML may have a paragraph for each.
    for index, (_, line) in enumerate(lines[start : start + 30], start):
        if found := _FIELD.fullmatch(line):
            fields[index] = "".join(found[1].split()).casefold(), found[2]
        elif line and index - 1 in fields and ("@" in line or ";" in line):  # A long list of addresses is wrapped.
            fields[index] = fields.pop(index - 1)
        elif line or not is_spaced:
            break
    return fields


def _is_header(fields: list[tuple[str, str]], subject: str, under_rule: bool) -> bool:
    """Tell a mail's header, in any language, from the particulars of a journey or of a meeting."""
    if len(fields) < 2:
        return False
    (label, sender), *rest = fields
    if label in _FROM and any(name in _SENT_OR_SUBJECT for name, _ in rest):
        return True
    dated = [bool(_DATE.match(value[:100])) for _, value in islice(rest, 4)]
    same_subject = bool(_bare(subject)) and any(_bare(value) == _bare(subject) for _, value in rest)
    signs = (label in _FROM, same_subject, "@" in sender, under_rule, dated[0] and len(rest) > 2)
    return len(rest) > 1 and any(dated) and any(signs[:2]) and sum(signs) > 1


def _bare(subject: str) -> str:
    return _PREFIXES.sub("", subject, count=1).strip()


def _attribution(lines: Lines, index: int) -> int:
    """Count the lines of an "On Monday, Ben wrote:" that starts here. A long one is wrapped."""
    first, second, *_ = [*(line for _, line in lines[index : index + 2]), ""]
    if not first or first[0] == ">" or len(first) > 300:
        return 0
    if first[-1] in ":：" and _ATTRIBUTION.fullmatch(first):
        return 1
    is_wrapped = second.endswith((":", "：")) and second[0] != ">" and not first.endswith((".", "?", "!"))
    return 2 if is_wrapped and not _ATTRIBUTION.fullmatch(second) and _ATTRIBUTION.fullmatch(f"{first} {second}") else 0


def _with_quotes(lines: Lines) -> Lines:
    """Give quoted lines, and what introduces them, their role. A reply may stand above, below or between them."""
    quoted = {index for index, (_, line) in enumerate(lines) if line.startswith(">")}
    for index, (_, line) in enumerate(lines):
        introduces = line.endswith((":", "：")) and {index + 1, index + 2} & quoted and _DATE.match(line[:200])
        quoted.update(range(index, index + (_attribution(lines, index) or bool(introduces))))
    return [("quoted", line.lstrip("> ")) if n in quoted else (role, line) for n, (role, line) in enumerate(lines)]
