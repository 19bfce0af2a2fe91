"""The interface of languages, which is also Unicode's own rules for any of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, filterfalse, islice, pairwise
from typing import Any, ClassVar

from summkit.config import Component
from summkit.text.languages import letters
from summkit.text.languages.codes import JOINER, checked_code
from summkit.text.languages.cuts import Cuts
from summkit.text.languages.detection import likeliest
from summkit.text.languages.masks import after_spaces, as_plain, without_invisible
from summkit.text.languages.proposals import unicode_ends
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.splitting.base import Span, Splitter, trimmed
from summkit.text.splitting.line_breaks import Lines, passages
from summkit.text.splitting.rules import RuleSplitter
from summkit.text.stop_words import STOP_WORDS

# Cutting stems short also joins what a stemmer leaves apart, such as a noun and its verb.
TERM_LETTERS = 6
_UNLISTED_SCRIPTS = {"km": "KHMER", "lo": "LAO", "my": "MYANMAR"}


class Language(Component):
    """Unicode's rules, with whatever stop words and stemmer the libraries have for the code."""

    kind = "language"
    is_english: ClassVar[bool] = False
    """Whether the rules that read English wording apply."""
    _capitalizes_nouns: ClassVar[bool] = False
    _wrap: ClassVar[str] = " "
    """What a line break inside a paragraph stands for."""

    def __init__(self, code: str) -> None:
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return language_of, (self.code,)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.code!r})"

    def sentence_ends(self, passage: str) -> Iterable[int]:
        """Where to cut a paragraph, which has no line breaks."""
        return Cuts(passage, self.stop_words).sound(unicode_ends(passage, self.code))

    def tokens(self, text: str) -> list[str]:
        """Its words in lower case, and each other mark alone."""
        return letters.tokens_of(self._folded(text))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Spelled as `tokens` spells them."""
        import stopwordsiso

        return frozenset(map(self._folded, stopwordsiso.stopwords(self.code)))

    def stem(self, word: str) -> str:
        return _stemmer(self.code)(word)

    def word_ends(self, text: str) -> Iterable[int]:
        """Where each word ends that a length counts."""
        return letters.word_ends(text)

    def _length(self, text: str) -> int:
        if type(self).word_ends is Language.word_ends and not letters.is_spaceless(text):
            return len(text.split())
        return sum(1 for _ in self.word_ends(text))

    def _first_words(self, text: str, count: int) -> str:
        return text[: max(islice(self.word_ends(text), count), default=0)]

    def _words(self, text: str) -> list[str]:
        return [token for token in self.tokens(text) if token[0].isalnum()]

    def _words_of_each(self, sentences: Sequence[str]) -> list[list[str]]:
        return list(map(self._words, sentences))

    @cached_property
    def _script(self) -> str | None:
        """As `script_of` names it. None is for Latin letters."""
        scripts = Counter(map(letters.script_of, sorted(self.stop_words)))
        return scripts.most_common(1)[0][0] if scripts else _UNLISTED_SCRIPTS.get(self.code)

    def _of(self, text: str) -> "Language":
        """The language of a word or a sentence, which only a mixture has to choose."""
        return self

    def _is_stop(self, word: str) -> bool:
        """Latin letters in another script are mostly English."""
        return word in self.stop_words or (word in STOP_WORDS and self._script is not None)

    def _is_content(self, token: str) -> bool:
        """Whether it could name a topic."""
        if self._is_stop(token) or not token[0].isalpha() or any(map(str.isdigit, token)):
            return False
        return len(token) > (1 if letters.is_spaceless(token) or "가" <= token[0] <= "힣" else 2)

    def _term(self, word: str) -> str | None:
        """What the methods count it as. None is for stop words, numbers and single letters."""
        if self._is_stop(word) or word.isdigit() or (len(word) < 2 and not "\u3400" <= word <= "힣"):
            return None
        return self.stem(word)[:TERM_LETTERS]

    def _content(self, sentence: str) -> frozenset[str]:
        """Its words and numbers, to tell whether two sentences say the same."""
        return frozenset(self.stem(word) for word in self._words(sentence) if not self._is_stop(word))

    def _is_closed(self, sentence: str) -> bool:
        """Whether it ends as a whole sentence does, which headings and cut sentences don't."""
        return ends_on_stop(sentence)

    def _folded(self, text: str) -> str:
        return letters.folded(text)

    def _spans(self, text: str, splitter: Splitter) -> list[Span]:
        """The built-in splitter only says which line breaks count. Any other was chosen to do it all."""
        if type(splitter) is not RuleSplitter:
            return splitter.split(text)
        spans, visible = list[Span](), without_invisible(text)
        for start, end in passages(visible, splitter.line_breaks, Lines.of_any_script(self._first_words)):
            passage = as_plain(visible[start:end], self._wrap)
            cuts = chain([0], sorted(after_spaces(passage, self.sentence_ends(passage))), [end - start])
            spans += ((start + first, start + after) for first, after in pairwise(cuts))
        return trimmed(visible, spans)


class Mixture(Language):
    """Several in one document, set or corpus, the commonest first. A word goes by the first that has its script."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.parts = {each: language_of(each) for each in code.split(JOINER)}
        self.main = next(iter(self.parts.values()))
        self.stop_words = frozenset[str]().union(*(each.stop_words for each in self.parts.values()))

    def sentence_ends(self, passage: str) -> Iterable[int]:
        return (self.parts.get(likeliest(passage) or "") or self._of(passage)).sentence_ends(passage)

    def tokens(self, text: str) -> list[str]:
        part = self._of(text)
        return super().tokens(text) if part.is_english and letters.script_of(text) else part.tokens(text)

    def stem(self, word: str) -> str:
        return self._of(word).stem(word)

    def _of(self, text: str) -> Language:
        script = letters.script_of(text)
        return next((each for each in self.parts.values() if each._script == script), self.main)

    def _is_stop(self, word: str) -> bool:
        script = letters.script_of(word)
        return any(each._is_stop(word) for each in self.parts.values() if script or not each._script)

    def _term(self, word: str) -> str | None:
        return None if self._is_stop(word) else self._of(word)._term(word)

    def _content(self, sentence: str) -> frozenset[str]:
        return frozenset(filterfalse(self._is_stop, self._of(sentence)._content(sentence)))

    def _is_closed(self, sentence: str) -> bool:
        return super()._is_closed(sentence) or self._of(sentence)._is_closed(sentence)


@cache
def language_of(code: str) -> Language:
    """Of a checked code, or of several that are joined."""
    if JOINER in code:
        return Mixture(code)
    return Language.by_name(code)(code) if is_covered(code) else Language(code)


def is_covered(code: str) -> bool:
    return code == "en" or code in Language.list_available()


def checked_language(typed: str) -> str:
    return checked_code(typed, Language.list_available())


@cache
def _stemmer(code: str) -> Any:
    """Snowball's."""
    import Stemmer

    try:
        return lru_cache(maxsize=200_000)(Stemmer.Stemmer(code, 0).stemWord)
    except KeyError:
        return str
