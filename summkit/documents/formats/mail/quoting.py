"""Telling a sender's own words from the history that a reply quotes, and from a message that is forwarded."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from summkit.documents.formats.mail.boilerplate import SIGNATURE_MARK, Lines, with_boilerplate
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
_TAGS = r"(?i)(?:\[[^\]]{1,30}\]\s*|ext(?:ernal)?:\s*)*"
_FORWARD_PREFIX = re.compile(
    rf"{_TAGS}(?:fwd?|wg|tr|rv|enc|i|vb|vl|pd|doorst|ilt|továbbítás|πρθ|转发|轉寄|転送|전달)\s?[:：]"
)
# "VS:" is in neither list, for it means a forward in Danish but a reply in Finnish.
_REPLY_PREFIX = re.compile(rf"{_TAGS}(?:re?|res|aw|sv|antw|odp|ynt|válasz|απ|答复|回复|回覆|회신)\s?[:：\[]")
_QUOTED = re.compile(r">|[A-Z]{2,3}>(?: |\Z)")  # Some programs put the writer's initials first.
_DEEPEST = 20
_Fields = dict[int, tuple[str, str]]
"""A header's labels and values. The key is each field's last line."""


class Passage(NamedTuple):
    role: Role
    text: str
    sender: str


def passages(blocks: Iterable[tuple[Role, str]], sender: str, subject: str, people: str) -> Iterator[Passage]:
    """Cut a message's text into paragraphs, each with its role and with the sender whose message it is in.

    `people` are the names and addresses of its sender and its recipients, if it lists those.
    """
    lines: Lines = [(role, line) for role, text in blocks for line in [*text.splitlines(), ""]]
    lines = [(role, line if line == SIGNATURE_MARK else line.strip()) for role, line in lines]
    for _ in range(_DEEPEST):
        lines = _with_plain_forward(lines, subject)
        start, fields = _earlier_message(lines, subject)
        yield from _paragraphs(with_boilerplate(_with_quotes(lines[:start])), sender)
        after, author = max(fields, default=start) + 1, _author(fields)
        is_marked = start < len(lines) and _FORWARDED.match(lines[start][1])
        if forwards := is_marked or (fields and _is_forward(subject, author, people)):
            sender, people = re.split(r"\s*[<\[]", author.lstrip("<"))[0].strip("\"'> "), ""
            subject = next((value for _, value in fields.values() if _bare(value) == _bare(subject)), "")
        yield from _paragraphs([("boilerplate", line) for _, line in lines[start:after]], sender)
        lines = lines[after:]
        if not forwards:
            break
    yield from _paragraphs([("quoted", line.lstrip("> ")) for _, line in lines], sender)


def _is_forward(subject: str, author: str, people: str) -> bool:
    """Tell by the subject or, failing that, by whether the earlier message's author is left out, as in no reply."""
    if _FORWARD_PREFIX.match(subject) or _REPLY_PREFIX.match(subject):
        return bool(_FORWARD_PREFIX.match(subject))
    names = re.findall(r"\w{2,}", re.sub(r"@\S+", "", author).casefold())
    return bool(people and names) and not any(name in re.sub(r"@\S+", "", people).casefold() for name in names)


def _author(fields: _Fields) -> str:
    """Return the value of "From:". Most programs put it first, and Thunderbird after the subject and the date."""
    values = [value for label, value in fields.values() if label in _FROM] + [value for _, value in fields.values()]
    return values[0] if values else ""


def _with_plain_forward(lines: Lines, subject: str) -> Lines:
    """Take the quotation marks off a forwarded message, as Apple's Mail sets it and its header."""
    first = next((n for n, (role, line) in enumerate(lines) if line and (role == "quoted" or line[0] == ">")), None)
    if first is None:
        return lines
    before = next((line for _, line in reversed(lines[:first]) if line), "")
    if not (_FORWARDED.match(before) or _FORWARD_PREFIX.match(subject)):
        return lines
    plain: Lines = [
        ("body" if role == "quoted" else role, line.removeprefix(">").strip()) for role, line in lines[first:]
    ]
    opening = [n for n, (_, line) in enumerate(plain[:6]) if line][:2]
    has_header = any(label in _FROM for n in opening for label, _ in _fields(plain, n).values())
    return lines[:first] + plain if has_header else lines


def _paragraphs(lines: Lines, sender: str) -> Iterator[Passage]:
    runs = groupby(lines, key=lambda line: line[0] if line[1] else None)
    return (Passage(role, "\n".join(text for _, text in run), sender) for role, run in runs if role)


def _earlier_message(lines: Lines, subject: str) -> tuple[int, _Fields]:
    """Find the line from which on all is an earlier message, and the fields of that message's header, if it has one."""
    marked_up = any(role == "quoted" for role, _ in lines)
    filled = [index for index, (_, line) in enumerate(lines) if line]
    for place, index in enumerate(filled):
        role, line = lines[index]
        following = filled[min(place + 1, len(filled) - 1)]
        if role == "quoted":
            continue
        introduces = line.endswith((":", "：")) and _FORWARD_PREFIX.match(subject) and line.count(" ") in (2, 3, 4)
        header = following if _RULE.fullmatch(line) or _FORWARDED.match(line) or introduces else index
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


def _fields(lines: Lines, start: int) -> _Fields:
    """Read the run of lines such as "From: Ada" that starts here."""
    fields: _Fields = {}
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
    (label, sender), *rest = sorted(fields, key=lambda field: under_rule and field[0] not in _FROM)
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
    quoted = {index for index, (_, line) in enumerate(lines) if _QUOTED.match(line)}
    for index, (_, line) in enumerate(lines):
        introduces = line.endswith((":", "：")) and {index + 1, index + 2} & quoted and _DATE.match(line[:200])
        quoted.update(range(index, index + (_attribution(lines, index) or bool(introduces))))
    return [("quoted", line.lstrip("> ")) if n in quoted else (role, line) for n, (role, line) in enumerate(lines)]
