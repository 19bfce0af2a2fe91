"""What a word can be in a key phrase, judged without a tagger: by lists of small words, and by endings."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from summkit.text import letters
from summkit.text.languages.base import Language
from summkit.text.rules.speech import SMALL_TALK

_LETTER = (
    r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0ecd\u102b-\u103e\u17b4-\u17d3]"
)
# An elided article, as in "l'analyse", is a word of its own. "e-mail", "Node.js" and "don't" are one word each.
_WORD = re.compile(rf"(?:[cdjlnstCDJLNST]|qu|[dn]?[ae]ll)['’](?=\w)|{_LETTER}+(?:[-'’.&/]{_LETTER}+)*|\S")
# A dictionary cuts the loan words that it doesn't know into syllables.
_KATAKANA = re.compile("([\u30a1-\u30fa\u30fc]+)")
_LINKS = frozenset("of de du d' d’ del di della da do dos van".split())
_BEFORE_NOUNS = {
    "en": "the a an of in on for with from by about between into its their our your his her my each any these no",
    "de": "der die das den dem des ein eine einer eines einem einen im am zum zur vom von mit für in auf bei",
    "es": "el la los las un una de del al en con por su sus",
    "fr": "le la les l' l’ un une de du des d' d’ au aux en dans sur par avec son sa ses leur ce cette ces",
    "it": "il lo la i gli le l' l’ un una di del della dei delle nel nella al alla con in",
    "nl": "de het een van in op met voor",
    "pt": "o a os as um uma de do da dos das no na nos nas ao à em com pelo pela seu sua",
}
_BEFORE_VERBS = frozenset("to i we you he she it they who which can could will would may must shall should not".split())
_AFTER_VERBS = frozenset("the a an it them its their his her our your you us me him this these up out".split())
_NO_ENGLISH_NOUN = re.compile(r"(?:[^e]ed|[^pi]ly|ous|\w\w[ai]ble|ful|less|ical|ier|['’]\w+)\Z")
_NO_PART = frozenset(
    """mr mrs ms dr prof al pp vol ibid bzw fig inside like http https www siehe falls
    觉得 其实 可能 东西 很多 一下 知道 看到 进行 比如说 就是说 非常 表示 已经 事情 应该 时候 刚才 包括 特别""".split()
)
_EVERYDAY = """bit day days week weeks month months time times people person guy guys stuff sort idea ideas question
    questions figure table chapter paragraph appendix slide slides step example examples total type types term terms
    form set main real big bad nice easy hard able fine pretty feel start talk talking agree deal range wide quick
    huge additional previous current different following percent level manner matter
    report study addition morning provide include includes equation january february march april june july
    august september october november december monday tuesday wednesday thursday friday saturday sunday"""


class Word(NamedTuple):
    """A word's part in a phrase. `stem` is empty if it can have none, or can only link two others, as "of" does."""

    stem: str
    is_link: bool = False
    is_everyday: bool = True
    can_end: bool = False
    opens: float = 0.5
    """How likely it is that a noun phrase starts right after it."""
    closes: float = 1.0
    """How likely it is that one ends right before it."""


def words_in(text: str, language: Language, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int, Word]]:
    """Yield each word and each mark of `text[start:end]`, with its offsets."""
    for found in _WORD.finditer(text, start, len(text) if end is None else end):
        if not letters.is_spaceless(written := found[0]):
            yield *found.span(), _judged(written, language)
            continue
        at = found.start()
        for run in _KATAKANA.split(written):
            for piece in [run] if _KATAKANA.match(run) else letters.tokens_of(run):
                yield at, (at := at + len(piece)), _judged(piece, language)


def knows_articles(language: Language) -> bool:
    return language.for_text("").code in _BEFORE_NOUNS


@lru_cache(maxsize=100_000)
def _judged(written: str, language: Language) -> Word:
    if not written[0].isalnum():
        return Word("")
    lowered, rules = language.fold(written), language.for_text(written)
    is_english, pieces = rules.code == "en", re.split("['’]", lowered)[0].split("-")
    is_stop = all(language.is_stop_word(each) or each in rules.filler_words or len(each) < 2 for each in pieces)
    is_stop = language.is_stop_word(lowered) if letters.is_spaceless(lowered) else is_stop
    is_code = "_" in lowered or re.match(r"\w\.|[\d\W]*\Z|\d+(?:st|nd|rd|th)\Z", lowered)
    before_nouns = _BEFORE_NOUNS.get(rules.code, "").split()
    if is_stop or is_code or lowered in _NO_PART or lowered in before_nouns:
        opens = 1 if lowered in before_nouns or not before_nouns else 0.3 * (lowered not in _BEFORE_VERBS)
        return Word("", lowered in _LINKS, opens=opens, closes=not (is_english and lowered in _AFTER_VERBS))
    is_everyday = is_english and lowered in _everyday_english()
    if is_english:
        can_end = not _NO_ENGLISH_NOUN.search(lowered) or (
            written[0].isupper() and written.endswith(("ly", "le", "er"))
        )
    else:
        can_end = written[0].isupper() or not rules.capitalizes_nouns
    # Within a run of words, a phrase mostly goes on, unless the neighbour is an everyday adjective or a verb.
    return Word(rules.stem(lowered), False, is_everyday, can_end, 0.4 if is_everyday else 0.1, 0.1 if can_end else 0.8)


@cache
def _everyday_english() -> frozenset[str]:
    """Return the words that are no phrase alone. Other languages have theirs among their stop words."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords("en")).union(_EVERYDAY.split(), SMALL_TALK) - {"microsoft", "netscape"}
