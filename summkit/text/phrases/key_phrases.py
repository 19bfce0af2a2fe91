"""Finding the phrases that name what a text is about, as the text writes them.

As in RAKE (Rose et al. 2010), a phrase lies within a run of words that no stop word or punctuation breaks. Its
neighbours tell whether it is a whole noun phrase: "the" before it, or a comma after it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from summkit.text import letters
from summkit.text.candidates import Candidates
from summkit.text.languages.base import Language
from summkit.text.phrases.words import Word, knows_articles, words_in
from summkit.text.rules.completeness import is_stock_phrase
from summkit.text.rules.notices import is_notice
from summkit.text.splitting.base import Span

_SAMPLE = 24_000
"""In characters. A longer text's phrases are counted in an even sample, in which any that matters still recurs."""
_SHORT_TEXT = 3000
"""In characters. In a longer text, what is said only once is no key phrase."""
_STRETCHES = 8
_MOST_WORDS = 4
_MOST_CHARACTERS = 40
_LEAST_WHOLE = 0.2
"""A phrase that stands whole less often than this is a piece of another, or a verb."""
_NEARLY = 0.7
_NO_WORD = Word("")

Stems = tuple[str, ...]


class Phrase(NamedTuple):
    """A phrase on one line, a place where the text has it so, its words' stems and its score."""

    text: str
    span: Span
    stems: Stems
    score: float


@dataclass(slots=True)
class _Tally:
    spans: list[Span] = field(default_factory=list)
    """The places where it may be a noun phrase, which are those that it is quoted from."""
    count: int = 0
    opens: float = 0
    closes: float = 0


def key_phrases(candidates: Candidates, most: int, title: str = "") -> list[Phrase]:
    """Return at most that many phrases, the best first, of which no two are nearly the same."""
    return _distinct(_scored(candidates, range(len(candidates.spans)), _SAMPLE, title), most)


def part_phrases(candidates: Candidates, parts: Sequence[range], most: int) -> list[list[Phrase]]:
    """Return, for each run of sentences, the phrases that set it apart from the others."""
    found = [list(_scored(candidates, part, 2 * _SAMPLE // max(len(parts), 4))) for part in parts]
    totals = defaultdict[Stems, float](float)
    for phrases in found:
        for each in phrases:
            totals[each.stems] += each.score
    return [_distinct([p._replace(score=p.score**2 / totals[p.stems]) for p in each], most) for each in found]


def _scored(candidates: Candidates, part: range, sample: int, title: str = "") -> Iterator[Phrase]:
    """Score each phrase of those sentences by how often it stands whole, and by how specific its words are."""
    text, language = candidates.text, candidates.language
    size = sum(len(each) - each.count("\r") for each in candidates.sentences[part.start : part.stop])
    sample //= 1 + (language.script == "CJK")  # Each character says more, and takes longer to read.
    # A running head, or a heading that every chapter has, counts once.
    sampled = {candidates.sentences[index]: candidates.spans[index] for index in reversed(part[:: size // sample + 1])}
    tallies = defaultdict[Stems, _Tally](_Tally)
    for start, end in sorted(span for line, span in sampled.items() if not (is_stock_phrase(line) or is_notice(line))):
        _count(text, list(words_in(text, language, start, min(end, start + sample))), tallies)
    speakers = _stems(" ".join({turn.speaker for turn in candidates.turns}), language)
    named = _stems(title, language)
    # One mention is little proof of a phrase: it takes an article before it, or else it must be a single word.
    longest_once = 0 if size > _SHORT_TEXT else 2 if knows_articles(language) else 1
    for stems, tally in tallies.items():
        count, whole = tally.count, min(tally.opens, tally.closes)
        is_proved = whole >= _LEAST_WHOLE * count if count > 1 else whole >= 0.5 and len(stems) <= longest_once
        if not (is_proved and tally.spans) or speakers.issuperset(stems):
            continue
        forms = [" ".join(letters.without_wraps(text[start:end]).split()) for start, end in tally.spans[:20]]
        # Headings and the starts of sentences have capitals that the phrase itself lacks.
        counted = Counter(forms)
        form = max(
            counted, key=lambda each: counted[each] * (0.2 if each.isupper() else 0.3 if each[0].isupper() else 1)
        )
        if weight := _specificity(form, language):
            # What the whole text is about comes up all through it, and not only in one passage.
            spread = len({_STRETCHES * start // len(text) for start, _ in tally.spans})
            score = (whole * count) ** 0.35 * spread**0.25 * weight * (1.5 if named.issuperset(stems) else 1)
            yield Phrase(form, tally.spans[forms.index(form)], stems, score)


def _stems(text: str, language: Language) -> set[str]:
    return {word.stem for *_, word in words_in(text, language)}


def _count(text: str, words: Sequence[tuple[int, int, Word]], tallies: dict[Stems, _Tally]) -> None:
    """Tally each phrase of one sentence, with the signs that a noun phrase opens and closes there."""
    kinds = [*(word for *_, word in words), _NO_WORD]
    for first, word in enumerate(kinds):
        stems: Stems = ()
        for last in range(first, min(first + _MOST_WORDS, len(words))) if word.stem else ():
            if last > first and words[last][0] - words[last - 1][1] > 2:  # The gap between two columns.
                break
            if kinds[last].stem:
                tally = tallies[stems := (*stems, kinds[last].stem)]
                # Nothing tells "Track students" from "Track records" at the start of a sentence.
                opens = 0.1 if not first and last and text[words[1][0]].islower() else kinds[first - 1].opens
                closes = kinds[last].can_end * kinds[last + 1].closes
                tally.count, tally.opens, tally.closes = tally.count + 1, tally.opens + opens, tally.closes + closes
                if opens and closes > _LEAST_WHOLE:
                    tally.spans.append((words[first][0], words[last][1]))
            elif not (kinds[last].is_link and kinds[last - 1].stem):
                break


def _specificity(form: str, language: Language) -> float:
    """Weigh a phrase by its words. Several words, or a name, say more than one everyday word."""
    words = [word for *_, word in words_in(form, language) if word.stem]
    telling = sum(not word.is_everyday for word in words)
    if not telling or len(form) > _MOST_CHARACTERS or form.lstrip("0123456789") in ("am", "pm"):
        return 0
    if letters.is_spaceless(form):
        return min(len(form) - 1, 4) ** 1.2 / 2
    if len(words) > 1:
        return 2.4 if telling > 1 else 1.6
    is_name = form[0].isupper() and not language.capitalizes_nouns
    return 0 if len(form) < 3 and form.isascii() else 1.2 if is_name else min(len(form) / 10, 1)


def _distinct(phrases: Iterable[Phrase], most: int) -> list[Phrase]:
    """Take the best phrases that are not alike. A phrase gives way to one that holds it and is nearly as good."""
    taken: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda each: -each.score)[: 6 * most]:
        if len(taken) == most and phrase.score <= _NEARLY * taken[-1].score:
            break
        alike = [each for each in taken if _are_alike(phrase, each)]
        if not alike and len(taken) < most:
            taken.append(phrase)
        elif len(alike) == 1 and set(alike[0].stems) < set(phrase.stems) and phrase.score > _NEARLY * alike[0].score:
            taken[taken.index(alike[0])] = phrase._replace(score=alike[0].score)
    return taken


def _are_alike(one: Phrase, other: Phrase) -> bool:
    """Tell whether they share most of their words, or whether one is part of the other or its initials."""
    ours, theirs = ({stem[:5] for stem in each.stems} for each in (one, other))
    short, long = sorted((one, other), key=lambda each: len(each.text))
    bare, around = (re.sub(r"\W", "", each.text.lower()) for each in (short, long))
    is_initials = len(long.stems) > 1 and "".join(stem[0] for stem in long.stems) in (bare, bare[:-1])
    return is_initials or bare in around or 2 * len(ours & theirs) > min(len(ours), len(theirs))
