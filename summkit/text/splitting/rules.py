"""The default sentence splitter: rules for news, patents and papers, with nothing to download."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from summkit.text.splitting import abbreviations
from summkit.text.splitting.base import LineBreaks, Span, Splitter, trimmed
from summkit.text.splitting.line_breaks import passages

# A run of stops, with the quotes, brackets and citation marks that close on it, then the next word.
# `re` scans quickly for one class of characters, and more so for one character. "FIG. 2" is ruled out at once.
_AFTER_STOP = r"""(?:
    (?<=[。！？])[。！？”’」』）]*+
  | (?<!\ F(?:IG|ig)\.(?=\ \d))(?<![.!?…].)
    [.!?…]*+(?P<closers>(?:["'”’»)\]*_⁰¹²³⁴-⁹]|\[[\d,–-]{1,12}\]){0,6}+)(?=\s+(?P<next>\S{1,40}))
)"""
_RARE_STOPS = "!?…。！？"
_CANDIDATE = re.compile(f"[.{_RARE_STOPS}]{_AFTER_STOP}", re.VERBOSE)
_FULL_STOP = re.compile(rf"\.{_AFTER_STOP}", re.VERBOSE)
_DETACHED_CLOSERS = re.compile(r"(?:\s+(?:''|[”’)\]]|-rrb-)(?!\S))+")
_DETACHED_QUOTE = re.compile(r"""\s+(["'])(?!\S)""")
_OPENERS = "\"'“‘«([{`*_¿¡"
_WORD = re.compile(r"[^\W\d_]+")
_INITIALS = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]{1,2}|[a-z]")
_LABEL = re.compile(r"[(\[#]?(?:[A-Za-z]{0,3}[-.]?\d|[IVX]+\b|(?i:nos?\.)|[A-Z](?![a-z]|$)|PCT|WO|US|EP)")
_LIST_MARKER = re.compile(r"[-*#•(\s]*(?:\d{1,3}(?:\.\d{1,2})*|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})")
_CAPITAL_START = re.compile(r"\.(?:(?<=[a-z]{3}\.)|(?<=[a-z] \.))\s+[A-Z]")
_LOWER_START = re.compile(r"\.(?:(?<=[a-z]{3}\.)|(?<=[a-z] \.))\s+[a-z]")
_SHORTENED = abbreviations.NEVER_FINAL.union(abbreviations.BEFORE_LABEL, abbreviations.MAYBE_FINAL, ascii_lowercase)
_LONGEST_MARKER = 12  # No abbreviation is as long either.
_PLAIN_AFTER = _LONGEST_MARKER
_LONGEST_WORD = 40
_LONGEST_ASIDE = 150


@Splitter.register("rules")
class RuleSplitter(Splitter):
    """Rules for English news, patents and papers, cased or lower-cased, raw or tokenized."""

    def __init__(self, *, line_breaks: LineBreaks = "auto") -> None:
        self.line_breaks = line_breaks

    def split(self, text: str) -> list[Span]:
        cased = _starts_with_capitals(text)
        candidates = _CANDIDATE if any(map(text.__contains__, _RARE_STOPS)) else _FULL_STOP
        spans = []
        for start, end in passages(text, self.line_breaks):
            for cut in _sentence_ends(text, candidates.finditer(text, start, end), start, end, cased):
                spans.append((start, cut))
                start = cut
            spans.append((start, end))
        return trimmed(text, spans)


SUMMARY_SPLITTER = RuleSplitter(line_breaks="always")
"""A newline in a summary always separates sentences.

ROUGE-Lsum and stored models depend on where these rules cut, so that must not change.
"""


def _starts_with_capitals(text: str) -> bool:
    """Tell whether this writer starts sentences with a capital, judging by the start of the text."""
    sample = text[:20_000]
    if not (lower := len(_LOWER_START.findall(sample))) and _CAPITAL_START.search(sample):
        return True
    capitals = len(_CAPITAL_START.findall(sample))
    return capitals >= lower if capitals or lower > 1 else not sample.islower()


def _sentence_ends(text: str, candidates: Iterator[re.Match[str]], start: int, end: int, cased: bool) -> Iterator[int]:
    for match in candidates:
        (at, cut), following = match.span(), match["next"]
        if cut <= start:
            continue
        # Most are a lone stop between an ordinary word and a capital.
        plain = cut == at + 1 and at - start >= _PLAIN_AFTER and text[at] == "." and following[0].isupper()
        word = text[at - _LONGEST_MARKER : at].rpartition(" ")[2] if plain else ""
        if word.isalnum() and word.lower() not in _SHORTENED:
            if text.rfind("(", start, cut) > text.rfind(")", start, cut) and _inside_aside(text, start, match):
                continue
        elif following:
            if not _ends_sentence(text, start, match, cased):
                continue
            if text[match.start() - 1].isspace():
                cut = _past_detached_closers(text, start, cut, end)
        yield cut
        start = cut


def _ends_sentence(text: str, start: int, match: re.Match[str], cased: bool) -> bool:
    at, stop, following = match.start(), text[match.start() : match.start("closers")], match["next"]
    before = text[max(start, at - _LONGEST_WORD) : at]
    if following[0] in ",;:.!?" or not before.strip():
        return False
    first = following.lstrip(_OPENERS)
    if cased and first[:1].islower() and not _is_lower_case_name(first):
        return False
    word = before.rsplit(maxsplit=1)[-1].lstrip(_OPENERS)
    if before[-1].isspace() and stop in ".!?":
        # Tokenized text: abbreviations keep their own stop, but for a few that some corpora detach.
        return not (word.lower() in abbreviations.OFTEN_DETACHED and _is_abbreviated(word, following, cased))
    if stop != ".":
        return first[:1].isalpha() if cased else stop[-1] in "!?" and not match["closers"]
    if at - start < _LONGEST_MARKER and _LIST_MARKER.fullmatch(text, start, at):
        return False
    if _is_abbreviated(word, following, cased) and not (match["closers"] and first[:1].isupper()):
        return False
    return not _inside_aside(text, start, match)


def _is_lower_case_name(word: str) -> bool:
    """Recognize words such as mRNA, iPhone and p53, which start a sentence without a capital."""
    return any(letter.isupper() or letter.isdigit() for letter in word[1:3])


@lru_cache(maxsize=50_000)
def _is_abbreviated(word: str, following: str, cased: bool) -> bool:
    """Tell whether the stop after `word` belongs to the word alone."""
    word = re.split(r"[-–—/(\[]", word)[-1] if not word.isalpha() else word
    key = word.lower()
    plain_word = cased and key in abbreviations.ALSO_WORDS and word != word.capitalize()
    if key in abbreviations.NEVER_FINAL and not plain_word:
        return True
    if key in abbreviations.BEFORE_LABEL and _LABEL.match(following):
        return True
    if not (key in abbreviations.MAYBE_FINAL or _INITIALS.fullmatch(key)):
        return False
    first = following.lstrip(_OPENERS)
    letters = _WORD.match(first)
    if letters is None or first[letters.end() :].startswith("."):
        return True
    if cased:
        return letters[0].lower() not in abbreviations.FIRST_WORDS
    return letters[0] not in abbreviations.UNCASED_FIRST_WORDS


def _inside_aside(text: str, start: int, match: re.Match[str]) -> bool:
    """Tell whether the stop lies in a short bracket that opened in mid-sentence, as citations do."""
    at = match.end()
    opened = text.rfind("(", max(start + 2, at - _LONGEST_ASIDE), at)
    if opened < 0 or text.find(")", opened, at) >= 0:
        return False
    closed = text.find(")", at, at + _LONGEST_ASIDE)
    return closed >= 0 and text.count("(", at, closed) <= text.count("(", opened + 1, at) + 1


def _past_detached_closers(text: str, start: int, cut: int, end: int) -> int:
    """Move a cut past closing quotes and brackets, which stand apart from the stop in tokenized text."""
    if closers := _DETACHED_CLOSERS.match(text, cut, end):
        return closers.end()
    quote = _DETACHED_QUOTE.match(text, cut, end)
    if quote and (quote.end() == end or text[start:cut].split().count(quote[1]) % 2):
        return quote.end()
    return cut
