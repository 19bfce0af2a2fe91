"""Which of the sentence ends that a library proposes are real, judged by the look of the words around them."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator

from summkit.text.languages.abbreviations import is_abbreviation
from summkit.text.languages.proposals import LONGEST_QUOTATION
from summkit.text.letters import folded, is_spaceless
from summkit.text.splitting.line_breaks import CLOSERS

_OPENERS = "\"'“‘’„‚«»‹([¿¡—–- \xa0\u202f"
_LATE_CLOSERS = re.compile(f"[{CLOSERS}]+(?:\\s+|\\Z)")
_WORD = re.compile(r"[^\W\d_]+")
_LAST = re.compile(r"[^\s\"“„«»(\[]*\Z")
_NUMBER = re.compile(r"\d{1,3}|[IVX]{1,5}")
_ADDRESS = re.compile(r"www\.|[/@\\]|\w\.\w+\.\w")
_SHORTENED = re.compile("[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]{2,4}|им|ул|([A-Z])\\1")
_LABEL = re.compile(r"\d|[IVX]{2,}\b|[^\W\d_]\.")
"""A number or an initial."""
_SPELLED_LETTER = re.compile(r"[\u0600-\u06d3]{1,3}۔")
"""Urdu spells its initials out, and puts a full stop after each."""
_DOTTED = re.compile(r"(?:[^\W\d_]{1,3}\.)+[^\W\d_]{1,2}|[a-z]\.[a-z]{3}")
_CLIPPED = re.compile("['’][a-z][ -]")
_PARTICLE = re.compile("[\u3041-\u3096가-힣]")
_OWN_STOPS = "।۔។။"
_TITLE_LETTERS = 3
_SHORT_LETTERS = 4
_LONGEST_ABBREVIATION = 9
_NEAR = 40


class Cuts:
    """Filters proposed sentence ends. In doubt it joins two sentences. With `ordinals`, "3." means "third"."""

    def __init__(
        self, passage: str, code: str, stop_words: Container[str], ordinals: bool = False, nouns: bool = False
    ) -> None:
        self.passage = passage
        self.code = code
        self.stop_words = stop_words
        self.ordinals = ordinals
        self.nouns = nouns
        """Whether they have capitals, as titles do."""
        self.cased = not (first := _WORD.search(passage)) or not first[0].islower()
        own_stops = sum(map(passage.count, _OWN_STOPS))
        self.has_own_stop, self.prefers_own_stop = own_stops > 0, own_stops > passage.count(". ")

    def sound(self, cuts: Iterable[int]) -> Iterator[int]:
        start = 0
        for cut in map(self._at_quotes, cuts):
            if start < cut < len(self.passage) and self._holds(start, cut):
                yield cut
                start = cut

    def _at_quotes(self, cut: int) -> int:
        """Move a cut after Urdu's closing ‘‘, or before the ’s with which a Dutch sentence may open."""
        if self.passage[cut - 2 : cut] in (" ’", " '") and self.passage[cut : cut + 1].strip():
            return cut - 1
        late = None if self.passage[cut - 1 : cut].isspace() else _LATE_CLOSERS.match(self.passage, cut)
        return late.end() if late else cut

    def _holds(self, start: int, cut: int) -> bool:
        sides = self.passage[max(start, cut - _NEAR) : cut], self.passage[cut : cut + _NEAR]
        before, after = (unicodedata.normalize("NFC", side) for side in sides)
        glued, before, after = not (before[-1].isspace() or after[0].isspace()), before.rstrip(), after.lstrip()
        first = after.lstrip(_OPENERS)
        if not (_WORD.search(before) or before[-2:-1].isdigit()) or not after or after[0] in ",;:،、，.!?":
            return False
        starts_small = self.cased and first[:3].islower() and first[0].islower()
        if starts_small and not (_CLIPPED.match(after) or before[-1] in "。！？।"):
            return False
        if before.endswith("၊") or self._is_inside_urdu(start, cut, after):
            return False
        if glued:
            return self._holds_without_space(self.passage[start], before, after)
        return not before.endswith(".") or before.endswith("..") or self._is_full_stop(before[:-1], first)

    def _is_inside_urdu(self, start: int, cut: int, after: str) -> bool:
        """Tell whether a cut falls between Urdu initials, or inside a quotation."""
        if not self.has_own_stop:
            return False
        before = self.passage[max(start, cut - LONGEST_QUOTATION) : cut].rstrip()
        quoted = before.rfind("’’") > before.rfind("‘‘") and "‘‘" in self.passage[cut : cut + LONGEST_QUOTATION]
        last = before[before.rfind("۔", 0, -1) + 1 :].strip()
        return quoted or bool(_SPELLED_LETTER.match(after) or _SPELLED_LETTER.fullmatch(last))

    def _holds_without_space(self, opening: str, before: str, after: str) -> bool:
        """Judge a cut with no space at it, as in Chinese, in Japanese and between paragraphs from the web."""
        bare = before.rstrip(CLOSERS)
        # Who said it, or a particle, follows a quotation.
        if bare != before and (_PARTICLE.match(after) or (opening in "“「" and is_spaceless(after[0]))):
            return False
        if bare.endswith(("。", "！", "？", "｡", *_OWN_STOPS)):
            return True
        word, first = _last(bare), after.lstrip(_OPENERS)
        if bare.endswith(" -"):
            return True
        if is_spaceless(bare[-2:]):
            return not (self.has_own_stop or first[:1].isascii())
        is_dateline = after[0] in "-–—" and (word.endswith(").") or word.isupper())  # "Madrid (EFE).- The"
        if is_dateline or _ADDRESS.search(word + after.split()[0]):
            return False
        if is_spaceless(first[:1]) or not first[:1].isalpha():
            return False
        shortened = bare.endswith(".") and not self._is_full_stop(bare[:-1], first)
        return not (shortened or first[0].islower())

    def _is_full_stop(self, before: str, following: str) -> bool:
        word = _last(before)
        earlier = folded(_last(before.removesuffix(word).rstrip()))
        if not word.isascii() and word[-1] < "가" and self._is_spelled_title(word, opens=not earlier):
            return False
        # The Russian list of stop words has "Москва", which follows "г." for "city" and for "year".
        opens = self._opens(following) and not (len(word) == 1 and word.islower() and following[:6].isalpha())
        if _NUMBER.fullmatch(word) and (self.ordinals or not earlier):
            return opens and bool(earlier) and (earlier not in self.stop_words or not word.isdigit())
        if word.isdigit():
            return not (self.ordinals and following[:1].isdigit())
        if opens:
            return True
        last = re.split(r"[.'’]-?", word)[-1]
        if _DOTTED.fullmatch(word) or self._looks_shortened(last, earlier, following):
            return False
        return not any(map(self._is_listed, {last, word}))

    def _is_listed(self, word: str) -> bool:
        """Tell whether it is a known abbreviation, other than one that is a common word too, or an acronym."""
        may_be = 1 < len(word) <= _LONGEST_ABBREVIATION and word.replace(".", "").isalpha() and not word.isupper()
        return may_be and word[-1] < "\u3040" and word not in self.stop_words and is_abbreviation(word, self.code)

    def _is_spelled_title(self, word: str, opens: bool) -> bool:
        """Tell whether "." ends a title. A script with its own stop, such as Hindi's, mostly keeps it for those."""
        syllables = sum(map(str.isalpha, word)) - word.count("\u094d")  # That sign joins two of Hindi's letters.
        is_short = syllables == 1 and folded(word) not in self.stop_words
        return self.prefers_own_stop or (is_short and (opens or self.has_own_stop))

    def _opens(self, following: str) -> bool:
        """Tell whether the next word is one such as "The" or "But", which follows a sentence and no abbreviation."""
        word = _WORD.match(following)
        return bool(word and word[0].istitle() and folded(word[0]) in self.stop_words and not _LABEL.match(following))

    def _looks_shortened(self, word: str, earlier: str, following: str) -> bool:
        """Recognize an initial, a title such as "Av.", "art." before a number, or "Mrd." after none."""
        if not word.isalpha() or "\u3040" <= word[0] <= "힣":
            return False
        is_title = word.istitle() and len(word) <= _TITLE_LETTERS
        may_be_noun = self.nouns and not (_SHORTENED.fullmatch(word.lower()) or _LABEL.match(following))
        if len(word) == 1 or (is_title and not may_be_noun):
            return True
        if earlier[-1:].isdigit() and not following[:1].isdigit():
            return False
        labels = len(word) <= _SHORT_LETTERS and word.islower() and word not in self.stop_words
        return bool(_SHORTENED.fullmatch(word) or (labels and _LABEL.match(following)))


def _last(text: str) -> str:
    found = _LAST.search(text)
    return found[0] if found else ""
