"""From what was asked, what a model knows and what a text shows, to the language whose rules are used."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from summkit.runtime.errors import option
from summkit.text.document import Document
from summkit.text.languages.base import Language, checked_language, is_covered, language_of
from summkit.text.languages.codes import AUTO, JOINER, UNKNOWN, name_of
from summkit.text.languages.detection import detected, is_latin, likeliest
from summkit.text.languages.english import ENGLISH

# Of the bytes, of which other scripts take two or three for a letter.
_SECOND_PERCENT, _SECOND_LATIN_PERCENT = 25, 33
_CORPUS_SHARE = 0.15
# In characters. Below these, CLD2 takes an English line that is full of names for Malay or Portuguese.
_SURE_OF_COVERED, _SURE = 20, 80


def found_code(text: str) -> str | None:
    """Detect a text's language, or return None. A second language is joined on if the first's rules fail it."""
    shares = detected(text)
    first = next(iter(shares), None)
    if first is None:
        return None
    if first != "en" and len(text) < (_SURE_OF_COVERED if is_covered(first) else _SURE) and is_latin(text):
        return None
    second, share = [*shares.items(), ("", 0)][1]
    if share < _SECOND_PERCENT or language_of(first).script:
        return first
    counts = language_of(second).script or (share >= _SECOND_LATIN_PERCENT and is_covered(second))
    return f"{first}{JOINER}{second}" if counts else first


def common_code(texts: Iterable[str], otherwise: str = ENGLISH.code) -> str:
    """Detect a corpus's commonest language, joined with any other that has a good share of it."""
    counts = Counter(filter(None, map(likeliest, texts)))
    codes = [code for code, count in counts.most_common() if count >= _CORPUS_SHARE * counts.total()]
    return JOINER.join(codes) or (UNKNOWN if counts else otherwise)


def general_rules(code: str) -> str:
    if code == UNKNOWN:
        advice = f"Name it with {option('language')}."
        return f"The language is unknown, so summkit follows Unicode's general rules. {advice}"
    return f"summkit has no rules of its own for {name_of(code)}, so it follows Unicode's general ones."


@dataclass(frozen=True)
class ExpectedLanguage:
    """What a summarizer takes a document's language to be."""

    code: str | None = None
    """The language of its training data."""
    english_only: bool = False
    """Whether it reads every text by English rules, as a model of format 1 does."""

    def choose(self, document: Document, asked: str | None) -> tuple[Language, list[str]]:
        """Return the document's language, and any warnings about it. `asked` is the user's choice."""
        text, own = document.text, checked_language(document.language) if document.language else None
        known = self.code.split(JOINER) if self.code else []
        named = asked not in (None, AUTO)
        code = asked if named else own if own not in (None, AUTO) else found_code(text)
        if self.english_only and asked is None:
            advice = f"For those of {name_of(code or '')}, add {option('language', code)}."
            return ENGLISH, [f"This summarizer uses English rules. {advice}"] * (code not in (None, ENGLISH.code))
        if code is None or (known and not named and code not in known and len(text) < _SURE and is_latin(text)):
            code = known[0] if known else ENGLISH.code
        notes = []
        if self.code and code.split(JOINER)[0] not in known:
            notes.append(
                f"The model was trained on {name_of(self.code)}, and the document is in {name_of(code)}, "
                "so the summary may be poor. The default method needs no training in any language."
            )
        if not is_covered(main := code.split(JOINER)[0]) and main not in known and asked != UNKNOWN:
            notes.append(general_rules(main))
        return language_of(code), notes
