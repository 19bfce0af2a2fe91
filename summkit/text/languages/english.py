"""English, by our own rules. Stored models depend on its sentences, tokens and stems."""

import re
from collections.abc import Iterable
from itertools import filterfalse, repeat

from summkit.text import tokens as english
from summkit.text.languages.base import Language, language_of
from summkit.text.letters import CHUNK
from summkit.text.rules import completeness, dangling_references, focus_words
from summkit.text.rules.facts import NUMBER_WORDS, Facts
from summkit.text.splitting.base import Span, Splitter
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.tokens import SPOKEN_WORDS, STOP_WORDS, is_content_word

_BRITISH = re.compile(r"(?<=\w{3})(?:is(?=e|ing|at)|our)")
_DENIAL = re.compile(r"\b(?:not?|never|neither|none|without|cannot)\b|n['’]t\b", re.IGNORECASE)
_VERB = re.compile(r" (?:is|are|was|were|has|have|had|can|will|may|must|shall|should|would|could|\w+ed) ")


@Language.register("en")
class English(Language):
    """Rules for news, patents and papers, Porter's stems as ROUGE takes them, and words between spaces."""

    counts_closed_headings = True
    has_simple_tokens = True
    is_inflected = False
    subwords_per_word = 2
    filler_words = SPOKEN_WORDS
    stop_words = STOP_WORDS

    tokens = staticmethod(english.tokenize)
    stem = staticmethod(english.stem)
    words = staticmethod(english.lowered_words)
    words_of_each = staticmethod(english.words_of_each)
    is_closed = staticmethod(english.is_closed)
    is_content_word = staticmethod(is_content_word)
    ends_sentence = staticmethod(completeness.ends_on_stop)
    antecedent = staticmethod(dangling_references.english_antecedent)
    subject_words = staticmethod(focus_words.english_subject)
    forms_of = staticmethod(focus_words.english_forms)
    facts = staticmethod(Facts)

    def sentence_ends(self, passage: str) -> Iterable[int]:
        return [end for _, end in SUMMARY_SPLITTER.split(passage)]

    def word_ends(self, text: str) -> Iterable[int]:
        return map(re.Match.end, CHUNK.finditer(text))

    def count_words(self, text: str) -> int:
        return len(text.split())

    def is_stop_word(self, word: str) -> bool:
        return word in STOP_WORDS

    def term(self, word: str) -> str | None:
        is_term = word not in STOP_WORDS and len(word) > 1 and not word.isdigit()
        return word.removesuffix("s")[: english.TERM_LETTERS] if is_term else None

    def content_words(self, sentence: str) -> frozenset[str]:
        words = filterfalse(STOP_WORDS.__contains__, english.lowered_words(sentence))
        return frozenset(map(str.removesuffix, words, repeat("s")))

    def split(self, text: str, splitter: Splitter) -> list[Span]:
        return splitter.split(text)

    def grade(self, sentence: str, cased: bool, closed: bool, words: int) -> completeness.Grade:
        return completeness.english_grade(sentence, cased)

    def split_uncased(self, sentence: str) -> list[str]:
        lowered = sentence.lower() if len(sentence.lower()) == len(sentence) else sentence
        return [sentence[start:end] for start, end in SUMMARY_SPLITTER.split(lowered)]

    def cuts_by_dictionary(self, word: str) -> bool:
        return False

    def can_count_words(self, sentence: str) -> bool:
        return sentence.isascii()

    def can_name_section(self, token: str) -> bool:
        return token.isalpha() and len(token) > 3

    def may_have_verb(self, sentence: str) -> bool:
        return _VERB.search(sentence) is not None

    def denies(self, sentence: str) -> bool:
        return _DENIAL.search(sentence) is not None

    def number_value(self, word: str) -> int | None:
        return NUMBER_WORDS.get(word)

    def respell(self, text: str) -> str:
        return _BRITISH.sub(lambda part: "iz" if part[0] == "is" else "or", text)


ENGLISH = language_of("en")


def stored_language(code: str | None) -> Language:
    """Return a model's language. Format 1 stored no code, and read all text by English rules."""
    return language_of(code) if code else ENGLISH
