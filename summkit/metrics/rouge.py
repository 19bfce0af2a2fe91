"""ROUGE-1, -2, -L and -Lsum, equal to the rouge-score package's with stemming on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from rapidfuzz.distance import LCSseq

from summkit.metrics.lcs import ReferenceSentence
from summkit.text import Language
from summkit.text.languages.english import ENGLISH
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.tokens import stem

MEASURES = ("rouge1", "rouge2", "rougeL", "rougeLsum")

Words = Literal["english", "unicode"] | Language
"""How ROUGE finds words."""

_ENGLISH_WORD = re.compile(r"[a-z0-9]+")

Sentences = list[list[str]]


class Overlap(NamedTuple):
    """Counts of words or pairs of words."""

    shared: int
    predicted: int
    reference: int

    @property
    def precision(self) -> float:
        return self.shared / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.shared / max(self.reference, 1)

    @property
    def f1(self) -> float:
        return f1(*self)


def rouge(prediction: str, references: Sequence[str], tokenizer: Words = "english") -> dict[str, float]:
    """Each measure's F1 from 0 to 1, against the reference that suits it best."""
    found = zip(MEASURES, overlaps(prediction, references, tokenizer), strict=True)
    return {name: max(overlap.f1 for overlap in each) for name, each in found}


def overlaps(prediction: str, references: Sequence[str], tokenizer: Words) -> Iterator[tuple[Overlap, ...]]:
    """For each measure, its overlap with each reference."""
    tokenizer = "english" if tokenizer is ENGLISH else tokenizer
    predicted = _sentences(prediction, tokenizer)
    return zip(*(_compare(predicted, _sentences(reference, tokenizer)) for reference in references), strict=True)


def rouge_words(text: str, tokenizer: Words = "english") -> list[str]:
    """The stemmed words that ROUGE compares."""
    if isinstance(tokenizer, Language):
        return list(map(tokenizer.stem, tokenizer.words(text)))
    if tokenizer == "english":
        return [stem(word) for word in _ENGLISH_WORD.findall(text.lower())]
    words = _unicode_word().findall(unicodedata.normalize("NFKC", text).casefold())
    return [stem(word) if word.isascii() else word for word in words]


def discarded_share(text: str) -> float:
    """The share of a text's letters that the English tokenizer throws away."""
    if text.isascii():
        return 0.0
    letters = [character for character in unicodedata.normalize("NFC", text) if character.isalpha()]
    return sum(not letter.isascii() for letter in letters) / max(len(letters), 1)


def f1(overlap: float, predicted: int, reference: int) -> float:
    return 2 * overlap / (predicted + reference) if overlap else 0.0


@cache
def _unicode_word() -> re.Pattern[str]:
    # Chinese and Japanese have no spaces, so each character counts as a word.
    unspaced = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    marks = "".join(chr(code) for code in range(0x10000) if unicodedata.category(chr(code))[0] == "M")
    return re.compile(rf"[{unspaced}]|(?:[^\W_{unspaced}]|[{marks}])+")


def _sentences(text: str, tokenizer: Words) -> Sentences:
    text = unicodedata.normalize("NFC", text).replace("<n>", "\n")  # PEGASUS writes its line breaks so.
    spans = (tokenizer if isinstance(tokenizer, Language) else ENGLISH).split(text, SUMMARY_SPLITTER)
    return [rouge_words(text[start:end], tokenizer) for start, end in spans]


def _compare(predicted: Sentences, reference: Sentences) -> tuple[Overlap, ...]:
    ours, theirs = list(chain(*predicted)), list(chain(*reference))
    unigrams = Counter(ours) & Counter(theirs)
    bigrams = Counter(pairwise(ours)) & Counter(pairwise(theirs))
    return (
        Overlap(unigrams.total(), len(ours), len(theirs)),
        Overlap(bigrams.total(), max(len(ours) - 1, 0), max(len(theirs) - 1, 0)),
        Overlap(LCSseq.similarity(ours, theirs), len(ours), len(theirs)),
        Overlap((_union_lcs(predicted, reference) & unigrams).total(), len(ours), len(theirs)),
    )


def _union_lcs(predicted: Sentences, reference: Sentences) -> Counter[str]:
    """The reference words that lie on a longest common subsequence with some predicted sentence."""
    hits: Counter[str] = Counter()
    for words in reference:
        sentence = ReferenceSentence(words)
        positions = set(chain.from_iterable(map(sentence.matches, predicted)))
        hits.update(words[position] for position in positions)
    return hits
