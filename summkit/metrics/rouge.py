"""ROUGE-1, -2, -L and -Lsum, equal to the rouge-score package's with stemming on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from rapidfuzz.distance import LCSseq

from summkit.text import Language
from summkit.text.languages.english import ENGLISH
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.tokens import stem

MEASURES = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_ENGLISH_WORD = re.compile("[a-z0-9]+")

Words = Literal["english", "unicode"] | Language
"""How ROUGE finds words."""


class MatchCounts(NamedTuple):
    """How many words, or pairs of words, two texts share, and how many each has."""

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
        return 2 * self.shared / max(self.predicted + self.reference, 1)


def rouge(prediction: str, references: Sequence[str], tokenizer: Words = "english") -> dict[str, float]:
    """Return each measure's F1 from 0 to 1, against the reference that suits it best."""
    found = zip(MEASURES, overlaps(prediction, references, tokenizer), strict=True)
    return {name: max(overlap.f1 for overlap in each) for name, each in found}


def overlaps(prediction: str, references: Sequence[str], tokenizer: Words) -> Iterator[tuple[MatchCounts, ...]]:
    """Yield, for each measure, the overlap with each reference."""
    tokenizer = "english" if tokenizer is ENGLISH else tokenizer
    predicted = _sentences(prediction, tokenizer)
    return zip(*(_compare(predicted, _sentences(reference, tokenizer)) for reference in references), strict=True)


def rouge_words(text: str, tokenizer: Words = "english") -> list[str]:
    """Return the stemmed words that ROUGE compares."""
    if isinstance(tokenizer, Language):
        return list(map(tokenizer.stem, tokenizer.words(text)))
    if tokenizer == "english":
        return [stem(word) for word in _ENGLISH_WORD.findall(text.lower())]
    words = _unicode_word().findall(unicodedata.normalize("NFKC", text).casefold())
    return [stem(word) if word.isascii() else word for word in words]


def discarded_share(text: str) -> float:
    """Return the share of a text's letters that the English tokenizer throws away."""
    if text.isascii():
        return 0.0
    letters = [character for character in unicodedata.normalize("NFC", text) if character.isalpha()]
    return sum(not letter.isascii() for letter in letters) / max(len(letters), 1)


@cache
def _unicode_word() -> re.Pattern[str]:
    # Chinese and Japanese have no spaces, so each character counts as a word.
    unspaced = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    marks = "".join(chr(code) for code in range(0x10000) if unicodedata.category(chr(code))[0] == "M")
    return re.compile(rf"[{unspaced}]|(?:[^\W_{unspaced}]|[{marks}])+")


def _sentences(text: str, tokenizer: Words) -> list[list[str]]:
    text = unicodedata.normalize("NFC", text).replace("<n>", "\n")  # PEGASUS writes its line breaks so.
    spans = (tokenizer if isinstance(tokenizer, Language) else ENGLISH).split(text, SUMMARY_SPLITTER)
    return [rouge_words(text[start:end], tokenizer) for start, end in spans]


def _compare(predicted: list[list[str]], reference: list[list[str]]) -> tuple[MatchCounts, ...]:
    ours, theirs = list(chain(*predicted)), list(chain(*reference))
    unigrams = Counter(ours) & Counter(theirs)
    bigrams = Counter(pairwise(ours)) & Counter(pairwise(theirs))
    on_lcs = Counter(words[index] for words in reference for index in _union_lcs(words, predicted))
    return (
        MatchCounts(unigrams.total(), len(ours), len(theirs)),
        MatchCounts(bigrams.total(), max(len(ours) - 1, 0), max(len(theirs) - 1, 0)),
        MatchCounts(LCSseq.similarity(ours, theirs), len(ours), len(theirs)),
        MatchCounts((on_lcs & unigrams).total(), len(ours), len(theirs)),
    )


def _union_lcs(reference: list[str], predicted: list[list[str]]) -> set[int]:
    """Return the indices of the reference's words that lie on its longest common subsequence with some sentence.

    A column of the usual table is one integer, with a bit for each reference word (Hyyrö 2004). Ties between
    subsequences fall as they do in rouge-score.
    """
    masks = dict.fromkeys(reference, 0)
    for index, word in enumerate(reference):
        masks[word] |= 1 << index
    found, everything = set(), (1 << len(reference)) - 1
    for sentence in predicted:
        column, columns = everything, []
        for word in sentence:
            hits = column & masks.get(word, 0)
            columns.append(column := ((column + hits) | (column - hits)) & everything)
        i, j = len(reference) - 1, len(sentence) - 1
        while i >= 0 and j >= 0:
            if reference[i] == sentence[j]:
                found.add(i)
                i, j = i - 1, j - 1
            elif columns[j] >> i & 1:  # Reference word i did not make the subsequence longer.
                i -= 1
            else:
                j -= 1
    return found
