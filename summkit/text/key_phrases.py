"""Finding the phrases that name what a text is about, as the text writes them.

As in RAKE (Rose et al. 2010), a phrase lies within a run of words that no stop word or punctuation breaks. There is
no tagger, so a phrase's neighbours tell whether it is a whole noun phrase: "the" before it, or a comma after it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from summkit.text import letters
from summkit.text.candidates import Candidates
from summkit.text.languages.base import Language
from summkit.text.rules.completeness import is_stock_phrase
from summkit.text.splitting.base import Span

_SAMPLED_CHARACTERS = 50_000
"""The phrases of a longer text are counted in an even sample, in which any that matters still recurs."""
_MOST_WORDS = 4
_MOST_CHARACTERS = 40
_LETTER = (
    r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0ecd\u102b-\u103e\u17b4-\u17d3]"
)
# An elided article, as in "l'analyse", is a word of its own. "e-mail", "Node.js" and "don't" are one word each.
_WORD = re.compile(rf"\b(?:[cdjlnst]|qu|[dn]?[ae]ll)['’](?=\w)|{_LETTER}+(?:[-'’.&/_]{_LETTER}+)*", re.IGNORECASE)
_LINKS = frozenset("of de du des d' d’ del di della da do das dos van 的 の".split())
"""These may stand inside a phrase, as in "projet de loi"."""
_BEFORE_NOUNS = {
    "en": "the a an of in on for with from by about between into its their our your his her my each any these no",
    "de": "der die das den dem des ein eine einer eines einem einen im am zum zur vom von mit für in auf bei",
    "es": "el la los las un una de del al en con por su sus",
    "fr": "le la les l' l’ un une de du des d' d’ au aux en dans sur par avec son sa ses leur ce cette ces",
    "it": "il lo la i gli le l' l’ un una di del della dei delle nel nella al alla con in",
    "nl": "de het een van in op met voor",
    "pt": "o a os as um uma de do da dos das no na nos nas ao à em com pelo pela seu sua",
}
_AFTER_VERBS = {"en": "the a an that to it them its their his her our your you us me him this these up out"}
_NO_ENGLISH_NOUN = re.compile(r"(?:[^e]ed|[^pi]ly|ous|[ai]ble|ful|less|ical|['’]\w+)\Z(?<!\btable)")
_EVERYDAY = """bit day days week weeks month months time times people person guy guys stuff sort idea ideas question
    questions figure table chapter paragraph appendix slide mr mrs ms dr prof al pp vol ibid following total type
    types term terms form set main real big bad nice easy hard able fine pretty feel start talk talking agree"""


class Phrase(NamedTuple):
    """A phrase on one line, the first place where the text has it so, and its words' stems."""

    text: str
    span: Span
    stems: tuple[str, ...]
    score: float


class _Word(NamedTuple):
    lowered: str
    stem: str
    """Empty for a word that can't be part of a phrase."""
    is_common: bool
    can_end: bool


@dataclass
class _Tally:
    spans: list[Span] = field(default_factory=list)
    opens: float = 0
    closes: float = 0


def key_phrases(candidates: Candidates, most: int, title: str = "") -> list[Phrase]:
    """Return at most that many phrases, the best first, of which no two are nearly the same."""
    return distinct(scored_phrases(candidates, range(len(candidates.spans)), title), most)


def part_phrases(candidates: Candidates, parts: Sequence[range], most: int) -> list[list[Phrase]]:
    """Return, for each run of sentences, the phrases that set it apart from the others."""
    found = [scored_phrases(candidates, part, characters=_SAMPLED_CHARACTERS // 4) for part in parts]
    totals = defaultdict[tuple[str, ...], float](float)
    for phrases in found:
        for each in phrases:
            totals[each.stems] += each.score
    return [distinct([p._replace(score=p.score**2 / totals[p.stems]) for p in each], most) for each in found]


def scored_phrases(
    candidates: Candidates, indexes: range, title: str = "", characters: int = _SAMPLED_CHARACTERS
) -> list[Phrase]:
    """Score each phrase of those sentences by how often it stands whole, and by how specific its words are."""
    text, language = candidates.text, candidates.language
    size = candidates.spans[indexes[-1]][1] - candidates.spans[indexes[0]][0] if indexes else 0
    tallies = defaultdict[tuple[str, ...], _Tally](_Tally)
    for index in indexes[:: size // characters + 1]:
        start, end = candidates.spans[index]
        if not is_stock_phrase(candidates.sentences[index]):
            _count(text, start, min(end, start + characters), language, tallies)
    speakers = {
        word.stem for name in {turn.speaker for turn in candidates.turns} for *_, word in _words(name, language)
    }
    named = {word.stem for *_, word in _words(title, language)}
    phrases = []
    for stems, tally in tallies.items():
        whole = min(tally.opens, tally.closes)
        if not whole or (len(tally.spans) < 2 and size > 3000 and not named.issuperset(stems)):
            continue
        if speakers.issuperset(stems):
            continue
        forms = [" ".join(letters.without_wraps(text[start:end]).split()) for start, end in tally.spans[:20]]
        form = max(forms, key=lambda each: forms.count(each) - 0.7 * forms.count(each) * each[0].isupper())
        if weight := _specificity(form, language):
            score = (whole * len(tally.spans)) ** 0.4 * weight * (1.5 if named.issuperset(stems) else 1)
            phrases.append(Phrase(form, tally.spans[forms.index(form)], stems, score))
    return phrases


def distinct(phrases: Sequence[Phrase], most: int) -> list[Phrase]:
    """Take the best phrases, passing over any that is part of a better one, holds one, or abbreviates one."""
    taken: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda each: -each.score):
        if len(taken) == most or (taken and phrase.score < 0.05 * taken[0].score):
            break
        if not any(_are_alike(phrase, each) for each in taken):
            taken.append(phrase)
    return taken


def _are_alike(one: Phrase, other: Phrase) -> bool:
    short, long = sorted((one, other), key=lambda each: len(each.text))
    ours, theirs = set(short.stems), set(long.stems)
    initials = "".join(stem[0] for stem in long.stems)
    is_inside = re.sub(r"\W", "", short.text.lower()) in re.sub(r"\W", "", long.text.lower())
    return is_inside or 2 * len(ours & theirs) > min(len(ours), len(theirs)) or short.stems == (initials,)


def _specificity(form: str, language: Language) -> float:
    """Weigh a phrase by its words. Several words, or a name, say more than one everyday word."""
    words = [word for *_, word in _words(form, language) if word.stem]
    telling = sum(not word.is_common for word in words)
    if not telling or len(form) > _MOST_CHARACTERS:
        return 0
    if letters.is_spaceless(form):
        return min(len(form) - 1, 4) ** 1.2 / 2
    if len(words) > 1:
        return 1.5 + 0.5 * min(telling, 2)
    is_name = form[0].isupper() and not language.capitalizes_nouns
    return 0 if len(form) < 3 else 1.1 if is_name else min(len(form) / 10, 1)


def _count(text: str, start: int, end: int, language: Language, tallies: dict[tuple[str, ...], _Tally]) -> None:
    """Tally each phrase of one sentence, with the signs that a noun phrase opens and closes there."""
    before_nouns, after_verbs = _neighbours(language.for_text("").code)
    for clause in _clauses(text, start, end, language):
        for first, (opening, _, word) in enumerate(clause):
            if not word.stem:
                continue
            previous = clause[first - 1][2] if first else None
            if previous and previous.stem and not previous.is_common:
                opens = 0.15
            else:
                opens = 1 if not before_nouns or (previous and previous.lowered in before_nouns) else 0.3
            stems: tuple[str, ...] = ()
            for last in range(first, min(first + _MOST_WORDS, len(clause))):
                _, closing, word = clause[last]
                if not word.stem:
                    if word.lowered in _LINKS and clause[last - 1][2].stem:
                        continue
                    break
                stems += (word.stem,)
                following = clause[last + 1][2] if last + 1 < len(clause) else None
                tally = tallies[stems]
                tally.spans.append((opening, closing))
                tally.opens += opens
                if word.can_end and not (following and following.lowered in after_verbs):
                    tally.closes += 0.15 if following and following.stem and following.can_end else 1


def _clauses(text: str, start: int, end: int, language: Language) -> Iterator[list[tuple[int, int, _Word]]]:
    """Yield the runs of words that have only spaces between them."""
    clause: list[tuple[int, int, _Word]] = []
    for each in _words(text, language, start, end):
        if clause and (gap := text[clause[-1][1] : each[0]]) != " " and (gap.strip() or len(gap) > 2 or gap == "\t"):
            yield clause
            clause = []
        clause.append(each)
    yield clause


def _words(text: str, language: Language, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int, _Word]]:
    for found in _WORD.finditer(text, start, len(text) if end is None else end):
        if not letters.is_spaceless(found[0]):
            yield *found.span(), _judged(found[0], language)
            continue
        at = found.start()
        for piece in letters.tokens_of(found[0]):
            yield at, (at := at + len(piece)), _judged(piece, language)


@lru_cache(maxsize=100_000)
def _judged(written: str, language: Language) -> _Word:
    lowered, rules = language.fold(written), language.for_text(written)
    head = re.split("['’]", lowered)[0]
    is_stop = language.is_stop_word(head) or head in rules.filler_words or lowered in _LINKS
    if is_stop or not any(map(str.isalpha, head)) or "_" in lowered or (len(lowered) < 2 and lowered.isascii()):
        return _Word(lowered, "", True, False)
    is_english = rules.code == "en"
    can_end = not (is_english and _NO_ENGLISH_NOUN.search(lowered) and not (written[0].isupper() and head == lowered))
    return _Word(lowered, rules.stem(lowered), is_english and lowered in _everyday_english(), can_end)


@cache
def _neighbours(code: str) -> tuple[Collection[str], Collection[str]]:
    return frozenset(_BEFORE_NOUNS.get(code, "").split()), frozenset(_AFTER_VERBS.get(code, "").split())


@cache
def _everyday_english() -> frozenset[str]:
    """Return the words that are no phrase alone. Other languages have theirs among their stop words."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords("en")).union(_EVERYDAY.split()) - {"microsoft", "netscape"}
