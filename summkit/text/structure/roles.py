"""The role of each sentence: its block's or its line's, unless its section or its words say otherwise."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, groupby, pairwise, zip_longest

from summkit.text.candidates import Candidates
from summkit.text.document import HEADINGS, PROSE, Block, Role
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.rules.role_patterns import any_of, matched_role
from summkit.text.structure.line_roles import CAPTION, KEYWORDS, is_contents_entry, is_reference, line_roles

_SECTIONS: dict[Role, str] = {
    "reference": r"""(?:selected\ |list\ of\ )?r[eé]f[eé]rences?(?:\ cited|\ list|\ and\ notes)?|bibliogra\w+
        |(?:works|literature)\ cited|literatur(?:verzeichnis)?|referencias|sources|citations|further\ reading
        |external\ links|see\ also|related\ (?:publications|articles|posts|stories)""",
    "acknowledgement": r"""acknowledge?ments?(?:\ and\ \w+)?|remerciements|danksagung|agradecimientos
        |(?:author|authors)\W*\ contributions?|conflicts?\ of\ interests?|(?:declaration\ of\ )?competing\ interests?
        |about\ the\ authors?|data\ availability(?:\ statement)?""",
    "contents": r"(?:table\ of\ )?contents|list\ of\ (?:figures|tables|illustrations)|index|sommaire|inhalt\w*",
    "note": r"(?:foot|end)\ ?notes",
    "boilerplate": r"(?:legal|copyright)\ notices?|colophon|uncopyright|transcriber\W?s\ notes?",
}
# These also name sections that are a document's own matter. They count only at its end, or its front.
_AT_THE_END: dict[Role, str] = {"note": "notes", "acknowledgement": "funding|credits", "boilerplate": "licen[cs]e"}
_AT_AN_EDGE: dict[Role, str] = {"acknowledgement": "authors?", "boilerplate": "copyright|trademarks|imprint|notices"}
_SECTION, _LAST_SECTION, _OUTER_SECTION = (
    re.compile(rf"\W*(?:(?:\d+|[A-Z]|[IVX]+)\.?\s+)?(?:{any_of(each)})\W*\Z", re.VERBOSE | re.IGNORECASE)
    for each in (_SECTIONS, _AT_THE_END, _AT_AN_EDGE)
)
_SMALL_PART = 0.2
_CITED = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?:|\bdoi\b|ISBN")
_WORDING: dict[Role, re.Pattern[str]] = {
    "reference": _CITED,
    "note": re.compile(r"^\W*(?:\d|[a-z]\W)|^[*†‡¹²³⁴-⁹]"),
    "acknowledgement": re.compile(
        r"""thank|grat(?:eful|itude)|indebted|acknowledg|appreciat|colleagues|reviewers|all\ authors|manuscript
        |(?:supported|funded|sponsored)\ (?:\w+\ ){0,2}by|\b(?:funding|grants?)\b.*(?:from|\d{3})
        |(?:financial|technical)\ (?:support|assist)|declare
        |competing\ |\bdata\b.*available|remerci|\bdank|gefördert|agradec""",
        re.VERBOSE | re.IGNORECASE,
    ),
    "boilerplate": re.compile(r"licen[cs]|copyright|©|rights|warrant|liab|permission|trademark|publish|print", re.I),
}
"""What a paragraph has that belongs under such a heading."""
_NOTICE = re.compile(
    r"""subscri|abonn|suscr|newsletter|sign\ up|follow\ us|click\ (?:here|to)|cookies|advertis|sponsored|copyright|©
    |www\.|https?:|(?:is|and|strictly)\ confidential|internal\ use|(?:read|learn|find\ out)\ more
    |\bour\ (?:app|website|site|page|channel|podcast|shop)\b|\bthis\ (?:page|article|story|document|message|e-?mail)\b
    |continue[ds]\ (?:on|below|reading|after)""",
    re.VERBOSE | re.IGNORECASE,
)
_GUTENBERG = re.compile(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG.*")
_BOILERPLATE_COPIES = 3
_BOILERPLATE_SENTENCES = 2
_LONGEST_RUN = 4
_HEADING_WORDS = 6
_STANDFIRST_WORDS = 10
_SLOGAN, _LONGEST_NOTICE = 60, 200  # In characters.
_WORDS_A_CITATION = 60
_SHORT_SECTION = 5  # In sentences.


def sentence_roles(candidates: Candidates, starts: Sequence[int], cased: bool) -> list[Role]:
    """Return a role for each sentence. `starts` are the sentences that start a line."""
    roles = list(_block_roles(candidates)) if candidates.document.blocks else line_roles(candidates, starts, cased)
    if not HEADINGS.isdisjoint(roles):
        _mark_sections(candidates, starts, roles)
    if candidates.document.is_slides:  # A slide that is shown in steps repeats its items.
        _mark_footers(candidates, roles)
    else:
        _mark_boilerplate(candidates.sentences, starts, roles)
    if "PROJECT GUTENBERG" in candidates.text:
        _mark_wrapper(candidates, roles)
    return roles


def _block_roles(candidates: Candidates) -> Iterator[Role]:
    text, own = candidates.text, candidates.document.blocks
    blocks, end = zip_longest(own, own[1:]), 0
    role: Role = "body"
    in_front = False
    # A notice that has nothing but lines under its title has no byline.
    has_prose = any(role in PROSE and ends_on_stop(text[start:end]) for role, start, end in own)
    for start, _ in candidates.spans:
        while start >= end and (pair := next(blocks, None)):
            role, end = _typed_role(text, *pair), pair[0].end
            in_front = role == "title" or (in_front and not (role in PROSE and _is_wordy(text[pair[0].start : end])))
            role = "boilerplate" if in_front and has_prose and role == "body" else role
        yield role


def _is_wordy(block: str) -> bool:
    """Tell prose from the names, addresses and dates under a title."""
    words = block.split()
    named = sum(word[0].isupper() for word in words if len(word) > 3)
    return ends_on_stop(block) or 2 * named <= sum(len(word) > 3 and "@" not in word for word in words)


def _typed_role(text: str, block: Block, following: Block | None) -> Role:
    """Return a block's role, allowing for captions, contents and headings typed as ordinary paragraphs."""
    own = text[block.start : block.end]
    if block.role == "heading" and own[-1] == "." and sum(map(str.islower, own.split())) >= _STANDFIRST_WORDS:
        return "body"  # Newspapers set their opening sentence as a heading.
    if block.role not in ("body", "item"):
        return block.role
    if CAPTION.match(own):
        return "caption"
    if is_contents_entry(own):
        return "contents"
    if KEYWORDS.match(own):
        return "note"
    if len(own) < _SLOGAN and _SECTION.match(own):
        return "heading"
    if is_reference(own):
        return "reference"
    short = len(own) < _SLOGAN and own[-1].isalnum() and not own[0].islower() and block.role == "body"
    if short and following and following.role in PROSE and ends_on_stop(text[following.start : following.end]):
        return "heading" if len(own.split()) <= _HEADING_WORDS else "body"
    return block.role


def _mark_sections(candidates: Candidates, starts: Sequence[int], roles: list[Role]) -> None:
    """Give the text under "References" and the like its role."""
    sentences, plain = candidates.sentences, not candidates.document.blocks
    headings = [index for index, role in enumerate(roles) if role in HEADINGS]
    # In plain text, a line of a reference looks like a heading too.
    headings = [n for n in headings if not (plain and (_CITED.search(sentences[n]) or "," in sentences[n]))]
    for heading, after in pairwise([*headings, len(roles)]):
        name, late = sentences[heading], candidates.spans[heading][0] > 2 * len(candidates.text) / 3
        outer = (late or heading < len(roles) / 3) and after - heading < _SMALL_PART * len(roles)
        found = _SECTION.match(name) or (late and _LAST_SECTION.match(name)) or (outer and _OUTER_SECTION.match(name))
        if not (role := matched_role(found or None)):
            continue
        section = sentences[heading + 1 : after]
        if role == "reference" and not _cites(section):
            continue
        if role == "contents":
            section = section[: next((n for n, each in enumerate(section) if _is_prose(each)), None)]
        # A file's own headings bound its references and its authors' lives, whatever their wording.
        elif role in _WORDING and (plain or (role == "acknowledgement" and "author" not in name.lower())):
            paragraphs = [n - heading - 1 for n in starts[bisect_right(starts, heading) : bisect_left(starts, after)]]
            section = section[: _extent(section, paragraphs, role, late)]
        for index in range(heading + 1, heading + 1 + len(section)):
            roles[index] = role if roles[index] in PROSE else roles[index]


def _extent(section: Sequence[str], starts: Sequence[int], role: Role, late: bool) -> int:
    """Count the sentences that belong under the heading. No later heading need mark where the text itself goes on."""
    if late and len(starts) == 1 and len(section) <= _SHORT_SECTION:
        return len(section)
    paragraphs = [section[first:after] for first, after in pairwise([*starts, len(section)])]
    fitting = [bool(_WORDING[role].search(" ".join(each))) or not all(map(_is_prose, each)) for each in paragraphs]
    if role in ("reference", "note"):  # Any entry may read like prose, so only what follows the last one is.
        return sum(map(len, paragraphs[: max(compress(count(1), fitting), default=0)]))
    paragraphs = paragraphs[: fitting.index(False) if False in fitting else None]
    if paragraphs and len(last := paragraphs[-1]) > _SHORT_SECTION:
        paragraphs[-1] = last[: max(compress(count(1), map(_WORDING[role].search, last)), default=0)]
    return sum(map(len, paragraphs))


def _is_prose(sentence: str) -> bool:
    return ends_on_stop(sentence) and len(sentence.split()) > 3


def _cites(section: Sequence[str]) -> bool:
    """Tell whether it lists works. A manual's "References" or a river's "Sources" may be prose."""
    text = " ".join(section)
    listed = sum(len(each.split()) < 4 or not ends_on_stop(each) for each in section) > len(section) / 2
    return listed or len(_CITED.findall(text)) * _WORDS_A_CITATION >= len(text.split())


def _mark_boilerplate(sentences: Sequence[str], starts: Sequence[int], roles: list[Role]) -> None:
    """Mark the notices and running heads that come again and again.

    A whole sentence may be repeated because it matters. It stays in its paragraphs, and as a line it stays once.
    """
    if len(set(sentences)) > len(sentences) - _BOILERPLATE_COPIES + 1:
        return
    lines = [range(first, after) for first, after in pairwise([*starts, len(sentences)])]
    short = [line for line in lines if len(line) <= _BOILERPLATE_SENTENCES]
    in_short = set(chain.from_iterable(short))
    copies = Counter(each for index, each in enumerate(sentences) if index in in_short or len(each) < _SLOGAN)
    repeated = [copies[each] >= _BOILERPLATE_COPIES for each in sentences]
    alone = {index for line in short if all(map(repeated.__getitem__, line)) for index in line}
    kept = set[str]()
    for is_repeated, run in groupby(range(len(sentences)), key=repeated.__getitem__):
        # A longer run is a passage that was pasted twice.
        if is_repeated and len(indexes := list(run)) <= _LONGEST_RUN:
            for index in (n for n in indexes if roles[n] in PROSE and len(sentences[n]) < _LONGEST_NOTICE):
                sentence = sentences[index]
                if _NOTICE.search(sentence) or not _is_statement(sentence) or (index in alone and sentence in kept):
                    roles[index] = "boilerplate"
                kept.add(sentence)


def _mark_footers(candidates: Candidates, roles: list[Role]) -> None:
    """Mark the lines that come again and again under other headings, with or without the slide's number."""
    lines, heading, places = [each.strip("0123456789/| ") for each in candidates.sentences], "", set()
    for line, role in zip(lines, roles, strict=True):
        heading = line if role in HEADINGS else heading
        places.add((line, heading))
    copies = Counter(line for line, _ in places)
    for index, line in enumerate(lines):
        if roles[index] in PROSE and copies[line] >= _BOILERPLATE_COPIES:
            roles[index] = "boilerplate"


def _is_statement(sentence: str) -> bool:
    """Tell a statement from a running head, a label or the number of a law."""
    small = sum(word.isalpha() and word.islower() for word in sentence.split())
    if not ends_on_stop(sentence):
        return small >= _HEADING_WORDS
    return small > 2 or (3 * sum(map(str.isalpha, sentence)) > 2 * len(sentence) and sentence[0] != "[")


def _mark_wrapper(candidates: Candidates, roles: list[Role]) -> None:
    """Mark the notice and the licence that Project Gutenberg puts around every book."""
    marks = {found[1]: found for found in _GUTENBERG.finditer(candidates.text)}
    first = marks["START"].end() if "START" in marks else 0
    last = marks["END"].start() if "END" in marks else len(candidates.text)
    for index, (start, _) in enumerate(candidates.spans):
        if not first <= start < last:
            roles[index] = "boilerplate"
