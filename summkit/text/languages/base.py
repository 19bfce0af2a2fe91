"""The interface of languages, which is also Unicode's own rules for any of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, filterfalse, islice, pairwise
from typing import Any, ClassVar

from summkit.config import Component
from summkit.text import letters
from summkit.text.languages.codes import JOINER, checked_code
from summkit.text.languages.cuts import Cuts
from summkit.text.languages.detection import likeliest
from summkit.text.languages.proposals import after_spaces, as_plain, unicode_ends, without_invisible
from summkit.text.rules.completeness import Grade, ends_on_stop, general_grade
from summkit.text.rules.facts import Facts, ForeignFacts
from summkit.text.rules.focus_words import general_forms, general_subject
from summkit.text.splitting.base import Span, Splitter, trimmed
from summkit.text.splitting.line_breaks import Lines, passages
from summkit.text.splitting.rules import RuleSplitter
from summkit.text.tokens import STOP_WORDS, TERM_LETTERS

_ALL_QUOTED = re.compile(r"""["“„«»「][^"“”„«»「」]*["”“»«」][.。]?""")
_UNLISTED_SCRIPTS = {"km": "KHMER", "lo": "LAO", "my": "MYANMAR"}


class Language(Component):
    """The rules by which text in one language is read.

    This base class follows Unicode's rules, with whatever stop words and stemmer the libraries have for the code.
    A subclass overrides what it knows better, such as `sentence_ends`, `tokens`, `stop_words`, `stem` or `word_ends`.

    Examples:
        >>> @Language.register("bo")
        ... class Tibetan(Language):
        ...     def sentence_ends(self, passage: str) -> list[int]:
        ...         return [found.end() for found in re.finditer("།+", passage)]
    """

    kind = "language"
    capitalizes_nouns: ClassVar[bool] = False
    counts_closed_headings: ClassVar[bool] = False
    """Whether a heading that ends on a stop, such as a question, counts as a sentence in telling prose from a list."""
    has_simple_tokens: ClassVar[bool] = False
    """Whether tokens are just runs of letters and digits, and words end at spaces. Preparing data is faster then."""
    is_inflected: ClassVar[bool] = True
    """Whether its words change their form so much that trained features compare their stems."""
    subwords_per_word: ClassVar[int] = 5
    """A generous estimate of the pieces into which a chat model's tokenizer cuts a word."""
    filler_words: ClassVar[frozenset[str]] = frozenset()
    """Words of speech, such as "um", that a report of it never has."""
    _wrap: ClassVar[str] = " "
    """What a line break inside a paragraph stands for."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return language_of, (self.code,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.code!r})"

    def sentence_ends(self, passage: str) -> Iterable[int]:
        """Return the offsets at which sentences end in a paragraph, which has no line breaks."""
        return Cuts(passage, self.code, self.stop_words).sound(unicode_ends(passage, self.code))

    def tokens(self, text: str) -> list[str]:
        """Return the words in lower case, and each other mark alone."""
        return letters.tokens_of(self.fold(text))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """The words that say nothing about a subject, spelled as `tokens` spells them."""
        import stopwordsiso

        return frozenset(map(self.fold, stopwordsiso.stopwords(self.code)))

    def stem(self, word: str) -> str:
        """Return the stem of a word in lower case."""
        return _stemmer(self.code)(word)

    def word_ends(self, text: str) -> Iterable[int]:
        """Return the offsets at which words end. A length in words counts these."""
        return letters.word_ends(text)

    def count_words(self, text: str) -> int:
        if type(self).word_ends is Language.word_ends and not letters.is_spaceless(text):
            return len(text.split())
        return sum(1 for _ in self.word_ends(text))

    def first_words(self, text: str, count: int) -> str:
        return text[: max(islice(self.word_ends(text), count), default=0)]

    def words(self, text: str) -> list[str]:
        return [token for token in self.tokens(text) if token[0].isalnum()]

    def words_of_each(self, sentences: Sequence[str]) -> list[list[str]]:
        return list(map(self.words, sentences))

    @cached_property
    def script(self) -> str | None:
        """The name of the language's script, or None for Latin letters."""
        scripts = Counter(map(letters.script_of, sorted(self.stop_words)))
        return scripts.most_common(1)[0][0] if scripts else _UNLISTED_SCRIPTS.get(self.code)

    def for_text(self, text: str) -> "Language":
        """Return the language of one word or sentence, which only a mixture has to choose."""
        return self

    def is_stop_word(self, word: str) -> bool:
        """Tell whether it is a stop word. Within another script, English ones count too."""
        return word in self.stop_words or (word in STOP_WORDS and self.script is not None)

    def is_content_word(self, token: str) -> bool:
        """Tell whether the token could name a topic."""
        if self.is_stop_word(token) or not token[0].isalpha() or any(map(str.isdigit, token)):
            return False
        return len(token) > (1 if letters.is_spaceless(token) or "가" <= token[0] <= "힣" else 2)

    def term(self, word: str) -> str | None:
        """Return the short stem that the methods count, or None for stop words, numbers and single letters."""
        if self.is_stop_word(word) or word.isdigit() or (len(word) < 2 and not "\u3400" <= word <= "힣"):
            return None
        return self.stem(word)[:TERM_LETTERS]

    def content_words(self, sentence: str) -> frozenset[str]:
        """Return the stems by which to tell whether two sentences say the same."""
        return frozenset(self.stem(word) for word in self.words(sentence) if not self.is_stop_word(word))

    def is_closed(self, sentence: str) -> bool:
        """Tell whether it ends as a whole sentence does, which headings and cut sentences don't."""
        return ends_on_stop(sentence)

    def ends_sentence(self, sentence: str) -> bool:
        """Tell the same as `is_closed`, but allow footnote marks after the stop."""
        return self.is_closed(sentence)

    def grade(self, sentence: str, cased: bool, closed: bool, words: int) -> Grade:
        """Grade a sentence as whole, loose or broken, given whether its text has capitals, its stop and its length."""
        return general_grade(sentence, cased, closed, words)

    def antecedent(self, text: str, start: int, end: int) -> str | None:
        """Return what `text[start:end]` needs before it: None, "" for the previous sentence, or a word."""
        return "" if _ALL_QUOTED.fullmatch(text[start:end]) else None  # The one before a quotation names its speaker.

    def subject_words(self, focus: str) -> list[str]:
        """Return the distinct words of a question or a phrase that name its subject."""
        return general_subject(list(dict.fromkeys(self.words(focus))), self.is_stop_word)

    def forms_of(self, words: Sequence[str], among: Sequence[str]) -> Iterator[list[int]]:
        """Yield, for each of `words`, the places of its inflected forms `among` a text's distinct words."""
        return general_forms(words, among, self.stem)

    def facts(self, source: str) -> Facts | ForeignFacts:
        """Collect a source's names and numbers, to find those of a summary that it lacks."""
        return ForeignFacts(source, lambda w: self.stem(self.fold(w) or w), self.is_stop_word, self.capitalizes_nouns)

    def split_uncased(self, sentence: str) -> list[str]:
        """Split a model's sentence further, where it holds others that start without a capital."""
        return [sentence]

    def cuts_by_dictionary(self, word: str) -> bool:
        """Tell whether the word may be cut otherwise inside a sentence, as in scripts without spaces."""
        return letters.is_spaceless(word)

    def can_count_words(self, sentence: str) -> bool:
        return True

    def can_name_section(self, token: str) -> bool:
        return self.is_content_word(token)

    def may_have_verb(self, sentence: str) -> bool:
        return True

    def denies(self, sentence: str) -> bool:
        return False

    def number_value(self, word: str) -> int | None:
        return None

    def respell(self, text: str) -> str:
        """Spell regional variants of a word in one way."""
        return text

    def fold(self, text: str) -> str:
        return letters.folded(text)

    def split(self, text: str, splitter: Splitter) -> list[Span]:
        """Find the sentences. The built-in splitter only says which line breaks count; any other does it all."""
        if type(splitter) is not RuleSplitter:
            return splitter.split(text)
        spans, visible = list[Span](), without_invisible(text)
        for start, end in passages(visible, splitter.line_breaks, Lines.of_any_script(self.first_words)):
            passage = as_plain(visible[start:end], self._wrap)
            cuts = chain([0], sorted(after_spaces(passage, self.sentence_ends(passage))), [end - start])
            spans += ((start + first, start + after) for first, after in pairwise(cuts))
        return trimmed(visible, spans)


class Mixture(Language):
    """Several languages together, the commonest first. A word goes by the first that has its script."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.parts = {each: language_of(each) for each in code.split(JOINER)}
        self.main = next(iter(self.parts.values()))
        self.stop_words = frozenset[str]().union(*(each.stop_words for each in self.parts.values()))

    def sentence_ends(self, passage: str) -> Iterable[int]:
        return (self.parts.get(likeliest(passage) or "") or self.for_text(passage)).sentence_ends(passage)

    def tokens(self, text: str) -> list[str]:
        part = self.for_text(text)
        return super().tokens(text) if part.has_simple_tokens and letters.script_of(text) else part.tokens(text)

    def stem(self, word: str) -> str:
        return self.for_text(word).stem(word)

    def for_text(self, text: str) -> Language:
        script = letters.script_of(text)
        return next((each for each in self.parts.values() if each.script == script), self.main)

    def is_stop_word(self, word: str) -> bool:
        script = letters.script_of(word)
        return any(each.is_stop_word(word) for each in self.parts.values() if script or not each.script)

    def term(self, word: str) -> str | None:
        return None if self.is_stop_word(word) else self.for_text(word).term(word)

    def content_words(self, sentence: str) -> frozenset[str]:
        return frozenset(filterfalse(self.is_stop_word, self.for_text(sentence).content_words(sentence)))

    def is_closed(self, sentence: str) -> bool:
        return super().is_closed(sentence) or self.for_text(sentence).is_closed(sentence)


@cache
def language_of(code: str) -> Language:
    """Return the language of a checked code, or the mixture of several codes that are joined."""
    if JOINER in code:
        return Mixture(code)
    return Language.by_name(code)(code) if is_covered(code) else Language(code)


def is_covered(code: str) -> bool:
    return code == "en" or code in Language.list_available()


def checked_language(typed: str) -> str:
    return checked_code(typed, Language.list_available())


@cache
def _stemmer(code: str) -> Any:
    """Return Snowball's stemmer for the language, or one that changes nothing."""
    import Stemmer

    try:
        return lru_cache(maxsize=200_000)(Stemmer.Stemmer(code, 0).stemWord)
    except KeyError:
        return str
