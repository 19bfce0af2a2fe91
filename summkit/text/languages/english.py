"""English, by our own rules. Its sentences, tokens and stems are those of the first release, and must stay so."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse, repeat

from summkit.text import tokens
from summkit.text.languages.base import TERM_LETTERS, Language, language_of
from summkit.text.languages.letters import CHUNK
from summkit.text.splitting.base import Span, Splitter
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.stop_words import STOP_WORDS, is_content_word


@Language.register("en")
class English(Language):
    """Rules for news, patents and papers, Porter's stems as ROUGE takes them, and words between spaces."""

    is_english = True
    stop_words = STOP_WORDS

    def sentence_ends(self, passage: str) -> Iterable[int]:
        return [end for _, end in SUMMARY_SPLITTER.split(passage)]

    def tokens(self, text: str) -> list[str]:
        return tokens.tokenize(text)

    def stem(self, word: str) -> str:
        return tokens.stem(word)

    def word_ends(self, text: str) -> Iterable[int]:
        return map(re.Match.end, CHUNK.finditer(text))

    def _length(self, text: str) -> int:
        return len(text.split())

    def _words(self, text: str) -> list[str]:
        return tokens.lowered_words(text)

    def _words_of_each(self, sentences: Sequence[str]) -> list[list[str]]:
        return tokens.words_of_each(sentences)

    def _is_stop(self, word: str) -> bool:
        return word in STOP_WORDS

    def _is_content(self, token: str) -> bool:
        return is_content_word(token)

    def _term(self, word: str) -> str | None:
        """Without Porter's rules, as in the first release."""
        return None if word in STOP_WORDS or len(word) < 2 or word.isdigit() else word.removesuffix("s")[:TERM_LETTERS]

    def _content(self, sentence: str) -> frozenset[str]:
        words = filterfalse(STOP_WORDS.__contains__, tokens.lowered_words(sentence))
        return frozenset(map(str.removesuffix, words, repeat("s")))

    def _is_closed(self, sentence: str) -> bool:
        return tokens.is_closed(sentence)

    def _spans(self, text: str, splitter: Splitter) -> list[Span]:
        return splitter.split(text)


ENGLISH = language_of("en")


def stored_language(code: str | None) -> Language:
    """The first release stored no code, and read all text by English rules."""
    return language_of(code) if code else ENGLISH
