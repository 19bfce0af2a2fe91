"""English, by our own rules. Stored models depend on its sentences, tokens and stems."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, repeat

from summkit.text import tokens
from summkit.text.languages.base import Language, language_of
from summkit.text.letters import CHUNK
from summkit.text.rules import completeness, dangling_references, facts, questions, word_forms
from summkit.text.splitting.base import Span, Splitter
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.stop_words import SPOKEN_WORDS, STOP_WORDS, is_content_word

_BRITISH = re.compile(r"(?<=\w{3})(?:is(?=e|ing|at)|our)")
_DENIAL = re.compile(r"\b(?:not?|never|neither|none|without|cannot)\b|n['’]t\b", re.IGNORECASE)
_VERB = re.compile(r" (?:is|are|was|were|has|have|had|can|will|may|must|shall|should|would|could|\w+ed) ")


@Language.register("en")
class English(Language):
    """Rules for news, patents and papers, Porter's stems as ROUGE takes them, and words between spaces."""

    has_simple_tokens = True
    is_inflected = False
    subwords_per_word = 2
    filler_words = SPOKEN_WORDS
    stop_words = STOP_WORDS

    def sentence_ends(self, passage: str) -> Iterable[int]:
        return [end for _, end in SUMMARY_SPLITTER.split(passage)]

    def tokens(self, text: str) -> list[str]:
        return tokens.tokenize(text)

    def stem(self, word: str) -> str:
        return tokens.stem(word)

    def word_ends(self, text: str) -> Iterable[int]:
        return map(re.Match.end, CHUNK.finditer(text))

    def count_words(self, text: str) -> int:
        return len(text.split())

    def words(self, text: str) -> list[str]:
        return tokens.lowered_words(text)

    def words_of_each(self, sentences: Sequence[str]) -> list[list[str]]:
        return tokens.words_of_each(sentences)

    def is_stop_word(self, word: str) -> bool:
        return word in STOP_WORDS

    def is_content_word(self, token: str) -> bool:
        return is_content_word(token)

    def term(self, word: str) -> str | None:
        return (
            None
            if word in STOP_WORDS or len(word) < 2 or word.isdigit()
            else word.removesuffix("s")[: tokens.TERM_LETTERS]
        )

    def content_words(self, sentence: str) -> frozenset[str]:
        words = filterfalse(STOP_WORDS.__contains__, tokens.lowered_words(sentence))
        return frozenset(map(str.removesuffix, words, repeat("s")))

    def is_closed(self, sentence: str) -> bool:
        return tokens.is_closed(sentence)

    def split(self, text: str, splitter: Splitter) -> list[Span]:
        return splitter.split(text)

    def ends_sentence(self, sentence: str) -> bool:
        return completeness.ends_on_stop(sentence)

    def grade(self, sentence: str, cased: bool, closed: bool, words: int) -> completeness.Grade:
        return completeness.english_grade(sentence, cased)

    def antecedent(self, text: str, start: int, end: int) -> str | None:
        return dangling_references.english_antecedent(text, start, end)

    def subject_words(self, focus: str) -> list[str]:
        return questions.english_subject(focus)

    def forms_of(self, words: Sequence[str], among: Sequence[str]) -> Iterator[list[int]]:
        return word_forms.english_forms(words, among)

    def facts(self, source: str) -> facts.Facts:
        return facts.Facts(source)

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
        return facts.number_value(word)

    def respell(self, text: str) -> str:
        return _BRITISH.sub(lambda part: "iz" if part[0] == "is" else "or", text)


ENGLISH = language_of("en")


def stored_language(code: str | None) -> Language:
    """Return a model's language. Format 1 stored no code, and read all text by English rules."""
    return language_of(code) if code else ENGLISH
