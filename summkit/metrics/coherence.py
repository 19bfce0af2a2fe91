"""How well a topic's words go together in some reference texts."""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from summkit.runtime.errors import SummkitError
from summkit.text import Language
from summkit.text.languages.english import ENGLISH


class Coherence(NamedTuple):
    """Each topic's C_V and NPMI, or None if it can't be measured; the number of texts; and the words that none has."""

    c_v: list[float | None]
    npmi: list[float | None]
    texts: int
    absent: list[str]


def coherence(topics: Sequence[Sequence[str]], references: Iterable[str], language: Language = ENGLISH) -> Coherence:
    """Compute gensim's C_V and NPMI with their default windows, over the texts' lower-cased content words.

    A word that no text has is left out of its topic. A topic is measured only if the texts have most of its words,
    since any two words that share their only text are perfectly coherent.
    """
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    reduced = (list(map(sys.intern, filter(language.is_content_word, language.tokens(text)))) for text in references)
    texts = [text for text in reduced if text]
    if not texts:
        raise SummkitError("The reference texts have no words but stop words, so coherence can't be measured.")
    dictionary = Dictionary(texts, prune_at=None)
    known = [[word for word in topic if word in dictionary.token2id] for topic in topics]
    scorable = {number: words for number, words in enumerate(known) if len(words) > max(len(topics[number]) / 2, 1)}

    def scores(measure: str) -> list[float | None]:
        options = {"texts": texts, "dictionary": dictionary, "coherence": measure, "processes": 1}
        values = CoherenceModel(topics=list(scorable.values()), **options).get_coherence_per_topic() if scorable else ()
        return list(map(dict(zip(scorable, map(float, values), strict=True)).get, range(len(topics))))

    absent = sorted({word for topic in topics for word in topic} - dictionary.token2id.keys())
    return Coherence(scores("c_v"), scores("c_npmi"), len(texts), absent)
