"""sumy's LexRank, for the benchmarks that compare with it."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace

from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words


def ranked_by_sumy(sentences: Sequence[str], language: str, to_words: Callable[[str], list[str]]) -> list[int]:
    """`to_words` is in place of sumy's tokenizers, which need downloads."""
    method, order = LexRankSummarizer(Stemmer(language)), list[int]()
    method.stop_words = get_stop_words(language)
    tokenizer = SimpleNamespace(to_words=to_words)
    parsed = ObjectDocumentModel([Paragraph([Sentence(text, tokenizer) for text in sentences])])
    # sumy hands its ranked sentences to a callable that stands for a count.
    method(parsed, lambda ranked: order.extend(each.order for each in ranked) or [])
    return order
