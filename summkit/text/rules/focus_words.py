"""The words of a focus that name its subject, and the forms that they take in a text."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from summkit.text.letters import is_spaceless, without_accents
from summkit.text.tokens import STOP_WORDS, TERM_LETTERS, lowered_words, stem

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w)['’](?:s|t|d|m|ll|re|ve)\b", re.IGNORECASE)
_HOW_LONG = re.compile(r"\b(how) (?:long|often)\b", re.IGNORECASE)
_FUNCTION_LETTERS = 3
_PARTICULAR = frozenset("who whom whose when where why how which".split())
_OPENERS = frozenset(
    """what who whom whose when where why how which is are was were do does did can could please tell give list
    summarize summarise describe explain discuss compare outline""".split()
)
# In a question, these say what to do or name the document itself.
_ABOUT_ALL = frozenset(
    """summary overview contrast discussed discussing discussion discussions talk talked talking mention mentioned
    think thought happen happens happened know main key overall entire point points topic topics subject gist
    document text article paper report meeting story plot setting book""".split()
)
_WANTS_ALL = re.compile(
    r"""(?:(?:the\ )?(?:summary|overview|gist|tl\ ?dr|(?:key|main)\ (?:points?|ideas?))
    |worum\ geht\ es|zusammenfassung|fasse|de\ quoi\ (?:parle|s\ agit)|résum(?:e|é|ez)|de\ qué\ trata|resum(?:e|en))
    (?:\ (?:es|in|de[mn]|das|il|le|l|cet?|el|diese[mn]|este
        |text[eo]?|do[ck]umento?|artikel|article|artículo|zusammen))*""",
    re.VERBOSE,
)
_FRAMING = _OPENERS | _ABOUT_ALL
# These are a question's subject only if it has no other.
_VAGUE = frozenset(
    """opinion opinions view views perspective significance importance role relationship group team respond
    response general""".split()
)
_OPEN_ENDED = _VAGUE | frozenset(
    """discuss discussed discussing discussion discussions say said says talk talked talking mention mentioned think
    thinks thought happen happens happened feel felt throughout story plot conclusion conclusions verdict
    findings results takeaway takeaways message""".split()
)
_ASKING = _PARTICULAR | frozenset("what is are was were do does did can could may must should will has have".split())
_INSTRUCTING = _OPENERS - _ASKING
_LONGEST_QUESTION = 20
_LEAD_IN = re.compile(r"^\W*(?:please )?(?:(?:(?:can|could) you )?tell me,? |i (?:want|need) to know )?", re.IGNORECASE)
_COUNT = (
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)ty|hundred|thousand|[mb]illion|dozen|half|third|quarter)s?\b"
)
_PERIOD = r"(?:second|minute|hour|day|night|week|month|year|decade|centur(?:y|ie))s?\b"
_DISTANCE = r"(?:f(?:ee|oo)t|inch|yard|mile|\w*met(?:er|re)|[cmk]?m\b|page|word)"
_SO_MANY = rf"(?:{_COUNT}|\b(?:an?|several|few|many)\b).{{0,12}}"
_MONTH = r"(?-i:\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec))"
_KINDS_OF_ANSWER = [
    (re.compile(question, re.IGNORECASE), re.compile(answer, re.IGNORECASE))
    for question, answer in (
        (
            r"^what (?:is|was|are|were) .*\b(?:price|salary|fee)\b|^how much .*\b(?:costs?|pay|paid|earn|charge)\b",
            r"[$€£¥₹]|\d[.,]\d\d\b|\b(?:dollar|euro|pound|cent|pence|yen|rupee"
            r"|usd|eur|gbp|[mb]illion|thousand|free(?= of|\W*$))s?\b",
        ),
        (r"^(?:for )?how long\b", rf"{_SO_MANY}(?:{_PERIOD}|{_DISTANCE})|\b(?:until|since|indefinitely)\b"),
        (
            r"^how often\b",
            rf"{_PERIOD}|\b(?:daily|quarterly|annual|once|twice|whenever|each|every)|(?:hour|week|month|year)ly",
        ),
        (r"^how (?:many|much|old|tall|far|deep|high|heavy)\b|^what (?:share|percent|proportion)", _COUNT),
        (r"^when (?:was|were|did)\b|\b(?:what|which) (?:year|date)\b", rf"\d|{_MONTH}|{_PERIOD}"),
    )
]
# A word of this many letters is also looked for inside others: "Kosten" in "Baukosten".
_PART_OF_COMPOUND = 5
_PART_WITHOUT_VOWELS = 3
_LONGEST_ENDING = 5


def english_subject(focus: str) -> list[str]:
    """Return a focus's distinct subject words. Only a name such as "May" or "WHO" keeps its capitals."""
    typed = _WORD.findall(_ENDING.sub("", _HOW_LONG.sub(r"\1", unicodedata.normalize("NFC", focus))))
    words: list[str] = []
    for place, word in enumerate(typed):
        if word.lower() not in STOP_WORDS:
            words += (piece for each in lowered_words(word) for piece in _pieces(each))
        elif _is_name(typed, place):
            words.append(word)
        elif place == len(typed) - 1 > 0 and typed[place - 1].lower() == "the":  # Such as "the mine".
            words.append(word.lower())
    if _is_question(focus):
        plain = [word for word in words if word not in _FRAMING]
        others = [] if asks_for_all(focus) else [word for word in words if word not in _OPENERS]
        words = [word for word in plain if word not in _VAGUE] or plain or others
    return list(dict.fromkeys(words))


def general_subject(typed: list[str], is_stop_word: Callable[[str], bool]) -> list[str]:
    """Pick a focus's subject words. Lists of stop words also have nouns, and a reader may ask in English."""
    words = [word for word in typed if not is_stop_word(word)]
    if len(typed) > 1 and typed[0] in _OPENERS and typed[0] in words:
        words = [word for word in words if word not in STOP_WORDS and word not in _FRAMING]
    longer = [word for word in typed if len(word) > _FUNCTION_LETTERS or len(typed) == 1]
    return words or [word for word in longer if word not in STOP_WORDS]


def asks_for_all(focus: str, subject: Sequence[str] = ()) -> bool:
    """Tell whether a question wants a general summary, as "What is the plot?" does and "Where was it?" doesn't."""
    first, *others = _WORD.findall(focus.lower())
    if _WANTS_ALL.fullmatch(" ".join([first, *others])):
        return True
    asks = first in _OPENERS - _PARTICULAR and bool(others) and not subject
    return asks and (first.startswith("summar") or others[-1] == "about" or not _ABOUT_ALL.isdisjoint(others))


def asks_for_a_fact(focus: str) -> bool:
    """Tell a question that a sentence could answer from a subject, an instruction, or "What did they say about it?"."""
    words = _WORD.findall(_LEAD_IN.sub("", focus.lower()))
    if len(words) < 2 or words[1] == "about" or words[:3] == ["what", "is", "this"]:
        return False
    is_question = words[0] in _ASKING or (words[0] not in _INSTRUCTING and not set("?？؟").isdisjoint(focus))
    return is_question and len(words) <= _LONGEST_QUESTION and _OPEN_ENDED.isdisjoint(words)


def kind_of_answer(question: str) -> re.Pattern[str] | None:
    """Return what the answer must hold, if an English question wants money, a period, a number or a date."""
    return next((answer for asked, answer in _KINDS_OF_ANSWER if asked.search(_LEAD_IN.sub("", question))), None)


def _is_question(focus: str) -> bool:
    """Tell whether it is a question or an instruction. A bare phrase, such as "meeting rooms", is all subject."""
    first, *others = _WORD.findall(focus.lower())
    return bool(others) and (first in _OPENERS or "?" in focus)


def _is_name(typed: list[str], place: int) -> bool:
    """Tell by its capitals whether a word is a name. They show nothing at the start, or on every word."""
    word = typed[place]
    if len(word) < 2 or word.islower():
        return False
    if len(typed) == 1 or (word.isupper() and not all(map(str.isupper, typed))):
        return True
    return place > 0 and any(map(str.islower, typed)) and word.lower() not in _OPENERS


def _pieces(word: str) -> list[str]:
    """Cut a word of a script without spaces into pairs of characters."""
    return [word[n : n + 2] for n in range(len(word) - 1)] or [word] if is_spaceless(word) else [word]


def english_forms(words: Sequence[str], among: Sequence[str]) -> Iterator[list[int]]:
    # Stemming is slow, and only words that begin alike could match, or those of another script.
    alike: dict[str, list[int]] = {word[:2].lower(): [] for word in words} | {"": []}
    for number, word in enumerate(among):
        if (opening := word[:2] if word.isascii() else "") in alike:
            alike[opening].append(number)
    for word in map(str.lower, words):
        yield [number for number in {*alike[word[:2]], *alike[""]} if _is_form_of(word, among[number])]


def _is_form_of(word: str, other: str) -> bool:
    if is_spaceless(other):
        return word in other
    if not word.isascii():
        return other.startswith(word[:TERM_LETTERS])
    return word[:2] == other[:2] and (stem(word) == stem(other) or word.removesuffix("s") == other.removesuffix("s"))


def general_forms(words: Sequence[str], among: Sequence[str], stem: Callable[[str], str]) -> Iterator[list[int]]:
    """Match words by their stems or, since stemmers miss irregular endings, by how they begin."""
    stems = list(map(stem, among))
    for word in words:
        root, has_case = stem(word), word != word.upper()
        is_part = word.isalpha() and len(word) >= (_PART_OF_COMPOUND if has_case else _PART_WITHOUT_VOWELS)
        found = [number for number, other in enumerate(among) if stems[number] == root or (is_part and word in other)]
        yield found or (_like_at_the_start(word, among, has_case) if is_part else [])


def _like_at_the_start(word: str, among: Sequence[str], has_case: bool) -> list[int]:
    """Find the words that match but for the last two letters, or but for a missing ending."""
    word, least = without_accents(word), _PART_OF_COMPOUND if has_case else _PART_WITHOUT_VOWELS
    opening, others = word[: max(len(word) - 2, least)], map(without_accents, among)
    shortest = max(len(word) - _LONGEST_ENDING, _PART_OF_COMPOUND)
    return [
        number
        for number, other in enumerate(others)
        if other.startswith(opening) or (len(other) >= shortest and word.startswith(other))
    ]
