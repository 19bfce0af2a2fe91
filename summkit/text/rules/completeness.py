"""Telling a whole sentence from a phrase, from half a sentence, and from a stock phrase such as thanks."""

import re
from collections.abc import Callable
from enum import IntEnum

from summkit.text.document import EQUATION
from summkit.text.splitting.citations import MARKS
from summkit.text.splitting.line_breaks import CLOSERS, DANGLING, STOPS, TYPED_STOPS
from summkit.text.tokens import has_words

_CLOSERS = CLOSERS + "*_ "
_CLOSED = re.compile(
    rf"""(?:[{STOPS}]|{TYPED_STOPS})(?:\s?[{CLOSERS}\]*_]|\s-rrb-)*(?:(?<![\d.]\.){MARKS})?\Z""", re.VERBOSE
)
_FIRST_WORD = re.compile(r"(?:[-*+–—•]\s+|\(?(?:[a-z]|[ivx]{2,4})[.)]\s+)?[\"'“‘«(\[*_]*(\w[\w-]*)")
_CUT_SHORT = re.compile(r"\b(?:(?<!and )(?<!of )figs?|eqs?|refs?|seq|e\.g|i\.e|vs|cf|viz) ?\.\Z", re.IGNORECASE)
_OPENED = re.compile(r"(?<![:;])(?<![:;][ -])\(")
"""Not a sad face's."""
_GOES_ON = frozenset(
    "which whereas wherein whereby where or nor than et were was is found showed reported studied measured".split()
)
_ANNOUNCES = re.compile(
    r"\b(?:as follows|(?:the|as) following\b(?! (?:\w*day|morning|evening|night|week|month|year|season|spring|summer)))"
)
_NOT_PROSE = re.compile(r"[=∑∫∂∈∀∃√≡⊂⊆∇⊗{}\\|_^\ufffd\ue000-\uf8ff\U0001d400-\U0001d7ff]")
_DEBRIS = re.compile(r"[∑∏∫∂∈∀∃√≡⊂⊆∇⊗˜ˆ\ufffd\0-\x08\ue000-\uf8ff]")
_GAPS = (EQUATION, ". ..", "?. . .", "?...", ", ,", "(cid:", "____", "\\frac", "\\begin{")
_LOOSE_SIGN = re.compile(r"\(?[A-Za-zΑ-ω\U0001d400-\U0001d7ff]\d?(?:\(\w\))?[,.)]*|[=+−×·<>≤≥≠≈→|^]")
_LONE_SIGN = re.compile(r" \(?[^\saI]\d?[ ,.()]")
_LOOSE_SHARE = 0.15
_VERB_LIKE = re.compile(
    r"\b(?:the|an?|we|i|you|he|she|it|they|this|is|are|was|were|be|has|have|had|can|will|may|must|do|did|not)\b"
    r"|\w(?:ed|['’]\w+)\b|[a-hj-rtv-z]s (?!of |and |for )"
)
_NOUN_PHRASE = re.compile(r" (?:of|and|for) ")
_HOLES = ("://", EQUATION, " () ")
_PAUSES = ",;:，、；：،؛"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE_NUMBERS = 3
_RUN_ON = 1200
_FEWEST_WORDS = 3
_HEADING_WORDS, _TITLE_WORDS = 9, 16
_MOST_SYMBOLS = 3
_STOCK = re.compile(
    r"""(?:
        (?:we|i|the\ authors?)\ (?:\w+\ ){0,4}(?:thanks?\ (?!you|god)|(?:grateful|indebted)\ to\b
            |acknowledges?\ .{0,60}(?:support|help|fund|assist|contribution))
      | this\ (?:work|research|study|project|material|invention)\ (?:(?!not\ )\w+\ ){1,4}
        (?:supported\ (?!by\ the\ (?:data|evidence))|funded|government\ support)
      | the\ authors?\ (?:declares?|ha(?:ve|s)\ no\ (?:con|comp|fin|rel))|acknowledge?ments?\ ?[.:]
      | (?:many\ )?thanks?(?:\ you)?(?:\ all|\ very\ much)?\ (?:for\ |to\ (?:all|every))
    ) | (?:
        (?:copyright\ )?(?:©|\(c\)\ ?\d{4})|copyright\ \d{4}|all\ rights\ reserved|page\ \d+(?:\ of\ \d+)?\Z
      | (?:subscribe|sign\ up)\ (?:now\ |here\ |today\ )?(?:to|for)\ (?:our|my|the)\ |click\ here|follow\ us\ on
      | share\ this\ (?:article|post|story|page)|(?:we|this\ (?:web)?site)\ uses?\ cookies|advertisement\W*\Z
      | scroll\ down\ for\ video|permission\ to\ make\ digital|sent\ from\ my\ |read\ more\ ?[:.]
      | this\ (?:work|article)\ is\ (?:licensed|distributed)\ under|this\ is\ an\ open[-\ ]+access\ article
      | (?:additional\ )?reporting\ by\ .*(?:editing|writing)\ by
      | subtitles\ by\ |produced\ by\ .*proofread|you\ are\ receiving\ this
      | permission\ is\ (?:hereby\ granted|granted\ to\ (?:copy|make))|a\ copy\ of\ the\ licen[cs]e
      | this\ (?:e-?mail|message)\b.{0,60}\b(?:confidential|intended\ (?:only|solely))
    )""",
    re.VERBOSE,
)


class Grade(IntEnum):
    BROKEN = 0
    """Part of a sentence, one that announces what follows it, or no words at all."""
    LOOSE = 1
    """A phrase, a formula, or a sentence without its stop: what slides and chats are made of."""
    WHOLE = 2


def ends_on_stop(sentence: str) -> bool:
    """Tell whether it ends on a stop, which closing quotes and footnote marks may follow."""
    return sentence[-1] in STOPS or _CLOSED.search(sentence, max(len(sentence) - 60, 0)) is not None


def english_grade(sentence: str, cased: bool) -> Grade:
    """Grade a sentence by its wording. `cased` says that this writer starts sentences with a capital."""
    words, lowered, closed = sentence.split(), sentence.lower(), ends_on_stop(sentence)
    if not has_words(sentence):
        return Grade.BROKEN
    if not closed and len(sentence) > _RUN_ON:
        return Grade.WHOLE  # A raw transcript. If it is picked, it is cut into pieces, with a warning.
    if _starts_midway(sentence, cased and closed) or _ends_midway(sentence, words[-1], closed):
        return Grade.BROKEN
    found = "follow" in lowered and _ANNOUNCES.search(lowered)
    if (found and ":" not in lowered[found.end() :]) or ". . . . ." in sentence:
        return Grade.BROKEN
    grade = _grade_by_marks(sentence, closed, len(words))
    return min(grade, Grade.LOOSE) if len(words) <= _HEADING_WORDS and _is_label(sentence, lowered, words) else grade


def general_grade(sentence: str, cased: bool, closed: bool, words: int) -> Grade:
    """Grade a sentence of any language by its capitals, brackets and stops."""
    if not has_words(sentence):
        return Grade.BROKEN
    if not closed and len(sentence) > _RUN_ON:
        return Grade.WHOLE
    first = _FIRST_WORD.match(sentence)
    lacks_capital = cased and closed and first and first[1].islower() and first[1].isalpha() and len(first[1]) > 1
    unclosed = len(_OPENED.findall(sentence)) + sentence.count("（") > sentence.count(")") + sentence.count("）")
    if lacks_capital or unclosed or sentence[0] in _PAUSES + ")）]=%" or (sentence[-1] in _PAUSES + "-" and not closed):
        return Grade.BROKEN
    numbers, grade = len(_NUMBER.findall(sentence)), _grade_by_marks(sentence, closed, words)
    is_date_line = numbers >= _DATE_NUMBERS and words <= _DATE_NUMBERS * numbers and _YEAR.search(sentence)
    return min(grade, Grade.LOOSE) if is_date_line or words < _FEWEST_WORDS else grade


def _grade_by_marks(sentence: str, closed: bool, words: int) -> Grade:
    """Find the best grade that a sentence's stop, dots and symbols allow."""
    symbols = len(_NOT_PROSE.findall(sentence))
    if "......" in sentence or symbols > max(words, _MOST_SYMBOLS):
        return Grade.BROKEN
    has_holes = sentence.rstrip(_CLOSERS).endswith(("...", "…")) or any(map(sentence.__contains__, _HOLES))
    return Grade.LOOSE if not closed or has_holes or symbols > _MOST_SYMBOLS else Grade.WHOLE


def _starts_midway(sentence: str, needs_capital: bool) -> bool:
    if sentence[0] in ",;:)]=%" or (sentence[0] == "." and not sentence[1:2].isupper()):
        return True
    first = _FIRST_WORD.match(sentence)
    if not first or not first[1].islower():
        return False
    # Names such as p53 and e-mail keep their small letter.
    return first[1] in _GOES_ON or (needs_capital and first[1].isalpha())


def _ends_midway(sentence: str, last: str, closed: bool) -> bool:
    if "(" in sentence and len(_OPENED.findall(sentence)) > sentence.count(")") + sentence.count("）"):
        return True
    if closed:
        return _CUT_SHORT.search(sentence, max(len(sentence) - 12, 0)) is not None
    return last in DANGLING or last.removesuffix("**").endswith((":", ",", ";", "-", "："))


def _is_label(sentence: str, lowered: str, words: list[str]) -> bool:
    """Tell whether a short text with a stop is a run-in heading, such as "Cell culture." or "Step 2."."""
    if not sentence.isascii() and not any(letter.isascii() and letter.isalpha() for letter in sentence):
        return False  # Words can't be counted in every script.
    if sum(any(map(str.isalpha, word)) for word in words) < _FEWEST_WORDS:
        return True
    if _VERB_LIKE.search(lowered):
        return False
    return _NOUN_PHRASE.search(lowered) is not None or all(not word[0].islower() for word in words)


def has_formula(sentence: str, is_stop_word: Callable[[str], bool]) -> bool:
    """Tell whether a formula has left a hole in it, or loose letters and signs that nobody could read."""
    if _DEBRIS.search(sentence, 1) or any(map(sentence.__contains__, _GAPS)):
        return True
    if not _LONE_SIGN.search(sentence):
        return False
    words = sentence.split()
    signs = [word for word in words if len(word) < 2 or (len(word) < 7 and not word.isalpha())]
    if len(signs) < (most := max(_MOST_SYMBOLS, _LOOSE_SHARE * len(words))):
        return False
    return sum(not is_stop_word(word.lower()) for word in filter(_LOOSE_SIGN.fullmatch, signs)) >= most


def is_title_case(sentence: str) -> bool:
    """Tell whether only its small words lack a capital, as in a run-in heading or an address that ends on a stop."""
    words = sentence.split(maxsplit=_TITLE_WORDS)
    if len(words) > _TITLE_WORDS or sentence[-1] != "." or sentence.isupper() or not sentence.isascii():
        return False
    return all(word in DANGLING or not word.islower() for word in words) and len(words) > _FEWEST_WORDS


def is_stock_phrase(sentence: str) -> bool:
    return _STOCK.match(sentence[:120].lower()) is not None
