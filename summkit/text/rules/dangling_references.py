"""Sentences that can't be understood without another part of their document. Only English wording shows that."""

import re
from operator import and_

from summkit.text.tokens import STOP_WORDS, lowered_words

ANY = " "
"""What "Rents also rose." needs: it can't open a summary, but may follow any sentence."""

_ITSELF = r"""(?:(?:present|current|short|brief|new|retrospective|prospective|pilot|case|systematic|technical)\ ){0,2}
    (?:study|paper|article|work|report|review|research(?!\ \w*[^sd\W]\ \w+ed\b)
    |invention|disclosure|application|patent|document|book|guide
    |manual|handbook|chapter|thesis|essay|post|letter|survey|project|publication|tutorial|talk|proposal|rule|policy
    |memo|memorandum|lesson|lecture|presentation|episode|vignette|booklet|textbook|notebook|documentation|dissertation
    |library|package|repository|notice|specification|year|month|week|weekend|morning|evening|season|summer|winter
    |spring|autumn)s?\b"""
_CONNECTIVE = r"""
    however|but|and|yet|so|thus|hence|therefore|then|also|moreover|furthermore|further(?=\ ?,)|besides|additionally
  | nevertheless|nonetheless|still(?=\ ?,)|instead(?!\ of)|otherwise|meanwhile|meantime|likewise|similarly|conversely
  | consequently|accordingly|alternatively|subsequently|thereafter|afterwards?|later|next(?=\ ?,)|finally|lastly
  | second(?:ly)?(?=\ ?,)|third(?:ly)?(?=\ ?,)|fourth(?:ly)?(?=\ ?,)|again|indeed|rather(?!\ than)|namely|specifically
  | plus|even\ so|after\ all
  | (?:first|last|paradoxically|ironically|crucially|regrettably)(?=\ ?,)|in\ (?:all|both|each)\ cases?
  | as\ we\ have\ seen|to\ take\ (?:an|one)\ example|all\ (?:the\ )?other
  | (?:ideally|notably|importantly|interestingly|surprisingly|unfortunately|briefly|together)(?=\ ?,)
  | taken\ together|collectively|altogether|optionally|preferably|eventually|of\ note|what's\ more|elsewhere
  | in\ (?:addition|contrast|comparison)(?!\ (?:to|with))|by\ (?:contrast|comparison|way\ of\ example|then|doing\ so)
  | in\ (?:fact|particular|turn|other\ words|response(?=\ ?,)|doing\ so|the\ meantime|brief|either\ case|any\ case)
  | on\ the\ (?:other\ hand|contrary)|at\ the\ same\ time|as\ (?:such|a\ (?:result|consequence)(?!\ of))
  | for\ (?:example|instance)|e\.g|i\.e|more\ (?:specifically|particularly|precisely|importantly|recently|generally)
  | since\ then|not\ only\ that|if\ (?:so|not)(?=\ ?,)|asked|regardless(?=\ ?,)|even\ more
  | as\ (?:an?|one|another)\ (?:\w+\ )?example|now\ that|here\ (?:is|are)
  | here(?=\ ?,\ (?!we\b|i\b))|thereby|to\ be\ (?:more\ )?(?:specific|precise)|in\ so\ doing|yes|no(?=\ ?,)
  | (?:[\w-]+\ ){1,3}(?:later|earlier|afterwards?)(?=\ ?,)|the\ (?:next|following|previous)\ (?:day|morning|week|year)
"""
_POINTING = r"""
    he|she|they|his|her|hers|their|its|him|them|that|those(?!\ (?:who|with))|such|both(?!\ [^,.]{1,40}\ and\ )
  | one\ (?:possible|such|other|is(?!\ \w+ed\b))|a\ (?:related|similar|further)
  | (?:\w+\ ){1,2}of\ (?:them|those)|(?:further|additional)(?=\ \w+\ )|an\ even|(?:second|third)\ is|many(?=\ \w+ed\b)
  | (?:moments|minutes|hours|days|weeks|months|years)\ later
  | (?:because|when|while|although|after|since|once|now)\ (?:they|he|she)
  | neither(?!\ [^,.]{1,40}\ nor\ )|another|others?|each(?=\ (?:is|was|has|had))|said|similar
  | the\ (?:latter|former|other|others|rest|remaining|same|second|third|pair|couple|two|trio|duo|resulting|above)
"""
# "It" that stands for nothing: "It is known that", "It takes an hour to".
_EMPTY_IT = r"""
    (?!\ (?:found|said|\w+ed)\ that)
    (?:\ |['’]s\ )(?:(?:is|was|has|had|have|been|be|not|now|also|often|long|still|well|widely|generally|very|[a-z]+ly
        |can|could|may|might|will|would|should|must|seems|appears|remains|becomes|became)\ ){0,4}
    (?:[a-z]+(?:ed|wn|ble|ant|ent|ary|ial|ult|ful)|clear|unclear|likely|true|hard|easy|found|thought|said|time|worth
        |seems|appears|turns\ out|an?\ (?:object|aim|aspect|goal)\b.{0,60}?)\ (?:that|to|whether|how|if|why)\b
"""
_OPENING = re.compile(
    rf"""(?:[-*•]\ )?[\W_]{{0,4}}(?:(?:{_CONNECTIVE}|{_POINTING})\b(?!-)|it\b(?!{_EMPTY_IT})|[2-9b-f]\ ?\))""",
    re.VERBOSE,
)
_POINTER = re.compile(
    rf"""\b(?:(?:this|these)\ (?!{_ITSELF})|such\ (?!as\b|that\b)|the\ (?:same|two|three)\ (?!as\b|time\b)
        |(?:at|by|in|of|to|on|for|from|with|after|since|during|despite|using)\ (?:that|those|both)
         \ (?!who|with|of|which|in\b|the\b|an?\b|[^,.]{{1,40}}\ and\ )
    )(?P<noun>[\w-]+(?:\ [\w-]+)?)""",
    re.VERBOSE,
)
_ASIDE = re.compile(
    r"the above |^[^,]{3,40}, (?:that \w+ (?:will|is|was|has)|they) |\bthat is the |"
    r", (?:however|too|though|meanwhile|therefore|for example|for instance|in turn) ?[,.]"
    r"|the (?:latter|former(?= ?[,.]| is | was | has )|next \w+ (?:day|week|month|year)s)|(?:this|these) ?[,.]"
)
_ASIDE_WORDS = frozenset(
    "above that they however too though meanwhile therefore example instance turn latter former next this these".split()
)
_ADDS = re.compile(
    r"\b(?:also|additionally|therefore|thus|then|instead(?! of)|likewise|added|adding"
    r"|further(?= \w+(?:s|ed)\b| (?:compris|includ))|further(?<=[yn] further))\b"
)
_POINTER_WORDS = frozenset("this these such same two three that those both".split())
_ADDING_WORDS = frozenset("also additionally therefore thus then instead likewise added adding further".split())
_VERBS = """is|are|was|were|has|have|had|can|could|may|might|will|would|shall|should|must|do|does|did|said|says|\\w+ed
    |suggests?|shows?|indicates?|includes?|comprises?|provides?|consists?|contains?|comes?|came|took|made|found|led"""
# A subject with "the" and nothing that says which: "The genes were ...", "In one case, the imager has ...".
_BARE_SUBJECT = re.compile(
    rf"""(?:[^,]{{3,50}},\ |In\ (?:\S+\ ){{0,3}}(?:embodiment|aspect|variant|example|case)s?\ )?
    (?:(?:[Aa]t\ least\ )?(?:[Oo]ne|[Ee]ach|[Ss]ome)\ of\ )?[Tt]he[ ]
    (?P<noun>
        (?:(?!(?:of|for|in|on|at|to|by|from|with|between|that|which|who|and|or|most|only|present)\ )[a-z-]+\ ){{0,2}}?
        (?!(?:also|further|then)\b)[a-z][a-z-]+
    )(?:\ \d+)?(?:\ ?,|\ (?:(?:also|further|then)\ )?(?:{_VERBS})\b|\ [a-z]+s\ (?:an?|the)\ )""",
    re.VERBOSE,
)
_ANOTHER = re.compile(
    r"""(?:in|at|on|for|under|according\ to)\ (?:(?:yet|still|some|certain|various)\ )?
    (?:other|another|(?:an?\ )?(?:further|alternative|additional)|a\ (?:second|third|related))\ (?P<noun>[a-z-]+)""",
    re.VERBOSE,
)
_KNOWN = frozenset(
    """invention disclosure matter paper article author inventor aim purpose goal
    world government police public""".split()
)
_NAMES = re.compile(r"[A-Z][a-z]{2,}\b(?: [A-Z][a-z]+)*")
_THIS_STUDY = re.compile(r"(?:in )?this (?:study|work|report|review) ", re.IGNORECASE)
_OTHERS_WORK = re.compile(r"et al\b|colleagues|\b(?:a|another|one) (?:\w+ ){0,3}(?:study|review|trial|report)\b")
_SENTENCE, _MEMORY = 300, 50_000
"""How far back the last sentence, and an earlier mention, are looked for. In characters."""
_CLAUSE = re.compile(r", (?:and|but) |[;:]")
_PERSONS = ("he", "she", "his", "her", "him")
_PERSON = re.compile(rf"\b(?:{'|'.join(_PERSONS)})\b")
_NAME = re.compile(r"\s[A-Z][a-z]|^\W*[A-Z][a-z]+\s+(?:[a-z]+(?:ed|s|d)\b|,)")
_SOMEONE = re.compile(
    r"\ban? (?:\S+ ){0,6}?(?!prior|after|other|under)"
    r"(?:\w{2,}(?:er|or|ist|ian|ent|ant)|\w*man|\w*male|boy|girl|child|son|old)\b|\bwho\b"
)
_SAID_BY_PRONOUN = re.compile(
    r"""[,"”'’]\s*(?:he|she|they)\s+(?:\w+ly\s+)?(?:said|says|told|added|wrote|asked|\w+ed)\b"""
)
_SAID = re.compile(r"\b(?:said|says|told|wrote|according to)\b")
_EARLY_WORDS = 11
_EARLY = 60
"""In characters. Past them, "this" and "also" mostly point inside their own sentence."""
_ELSEWHERE = re.compile(
    r"""^\W*(?:(?:in|see|from|as\ (?:\w+\ ){1,3}in|referring\ (?:now\ )?to)\ )?
        (?:figs?\b|figures?|tables?|examples?|eqs?\b|equations?|sections?|appendix|listing|algorithm)[\ .]*\(?\d
      | \b(?:described|discussed|mentioned|noted|shown|listed|given|defined|stated|outlined|dealt\ with|see|as)
        \ (?:above|below|earlier|later)\b
      | ^(?:earlier|later)\ in\ this|\b(?:next|previous|following|preceding)\ (?:section|chapter|subsection)
      | (?:^|,\ |\()(?:please\ )?(?:see|refer\ to)\ (?!that|how|what|if|whether)(?![^()]*\))
      | ^for\ more\ (?:information|details)
      | ^(?:this|the\ (?:rest|remainder)\ of\ (?:this|the))\ (?:section|\w+\ is\ (?:organi[sz]ed|structured))
      | \b(?:aforementioned|above[-\ ]+mentioned|foregoing)
      | ^(?:see|below|above|note(?=\ ?[.:]))\b
      | \b(?:any\ (?:one\ )?of|the\ (?:\w+\ ){1,3}of)\ (?:aspect|claim|embodiment|clause|example)s?\ \d""",
    re.VERBOSE,
)
_LETTERED = re.compile(
    r"\W*(?:(?:In|See|From|As (?:\w+ ){1,3}in) )?"
    r"(?:Fig\.|Figure|Table|Section|Appendix) (?:[A-Z]\d*|[IVX]+)\b(?![-'’]\D)"
)
"""Only capitals tell "Table A" from "table a motion"."""
_ELSEWHERE_WORDS = frozenset(
    """above below earlier later aforementioned foregoing aspect aspects claim claims embodiment embodiments
    clause clauses section subsection chapter see refer""".split()
)
"""Without one of these, only the start need be looked at."""


def english_antecedent(text: str, start: int, end: int) -> str | None:
    """Return what a summary must have before the sentence `text[start:end]`, or None.

    "However, ...", "These results ..." and "..., he said" need the very sentence before them, which "" stands for.
    "The genes were ...", "In another trial, ..." and "Smith said ..." need any sentence with that word.
    """
    sentence = text[start:end]
    need = _need_by_wording(sentence)
    if need is None and _THIS_STUDY.match(sentence) and _OTHERS_WORK.search(text, max(start - _SENTENCE, 0), start):
        return ""
    if need and need != ANY:
        since = max(start - _MEMORY, 0)
        return need if any(text.find(form, since, start) >= 0 for form in (need, need.title())) else ""
    return _surname(text, start, end) if need is None else need


def _surname(text: str, start: int, end: int) -> str | None:
    """Find a name that stands alone here, but came after another when the text first had it."""
    since = max(start - _MEMORY, 0)
    for name in _NAMES.findall(text, start, end):
        if " " not in name and name.lower() not in STOP_WORDS and (first := text.find(name, since, start)) > 0:
            before = text[max(first - 20, 0) : first].rsplit(" ", 2)[-2:]
            if not before[-1] and before[0].istitle() and before[0].isalpha() and before[0].lower() not in STOP_WORDS:
                return name.lower().removesuffix("s")
    return None


def _need_by_wording(sentence: str) -> str | None:
    text = " ".join(sentence.split())
    lowered, words = text.lower(), set(lowered_words(text))
    if _OPENING.match(lowered) or _points_back(lowered, words) or _is_unattributed(text, lowered):
        return ""
    if _has_unknown_person(text, lowered, words):
        return ""
    subject = _BARE_SUBJECT.match(text) or _ANOTHER.match(lowered)
    noun = subject["noun"].replace("-", " ").split()[-1].removesuffix("s") if subject else None
    if adding := _adding_word(lowered, words):
        return (noun or ANY) if adding in ("also", "additionally", "further") else ""
    return None if noun in _KNOWN and not _ANOTHER.match(lowered) else noun


def _has_unknown_person(text: str, lowered: str, words: set[str]) -> bool:
    if words.isdisjoint(_PERSONS) or not (person := _PERSON.search(lowered)):
        return False
    if lowered.startswith("as a") and lowered.find(", ") + 2 == person.start():
        return True
    if text == lowered and _may_name_someone(lowered[: person.start()]):
        return False
    return not (_NAME.search(text, 0, person.start()) or _SOMEONE.search(lowered, 0, person.start()))


def _may_name_someone(lowered: str) -> bool:
    """Guess, without capitals to go by: a name opens a clause with no article before it, or is two words in a row."""
    clauses = (
        [word not in STOP_WORDS and word.isalpha() for word in each.split()] for each in re.split("[,:]", lowered)
    )
    return any(named[0] or any(map(and_, named, named[1:])) for named in clauses if named)


def _points_back(lowered: str, words: set[str]) -> bool:
    if not words.isdisjoint(_POINTER_WORDS):
        for found in _POINTER.finditer(lowered):
            at = found.start()
            # Late in a sentence, it may point at something in the same one.
            named = any(word[:5] in lowered[:at] for word in found["noun"].split() if len(word) > 3)
            if at < _EARLY or not (named or _CLAUSE.search(lowered, 0, at)):
                return True
    return not words.isdisjoint(_ASIDE_WORDS) and _ASIDE.search(lowered, 0, 2 * _EARLY) is not None


def _adding_word(lowered: str, words: set[str]) -> str | None:
    if words.isdisjoint(_ADDING_WORDS):
        return None
    if not (adds := _ADDS.search(lowered, 0, len(" ".join(lowered.split()[:_EARLY_WORDS])))):
        return None
    # "Not only ... but also", "if ... then" and "also known as" are complete in themselves.
    before, after = lowered[: adds.start()], lowered[adds.end() :]
    paired = before.endswith(("and ", "but ", "( ", "(", "or ")) or before.startswith("if ")
    return None if paired or after.startswith((" known", " called", " referred")) else adds[0]


def _is_unattributed(text: str, lowered: str) -> bool:
    """Tell whether it is, or ends, a quotation whose speaker it doesn't name."""
    opens = text[0] in "\"“‘'`"
    if not opens and '"' not in text and "”" not in text:
        return False
    if _SAID_BY_PRONOUN.search(lowered):
        return True
    if opens:
        closes_midway = text[-1] not in "\"”’'" and re.search("[\"”]|['’] ", text[1:])
        return not (closes_midway or _SAID.search(lowered))
    return text.count("”") > text.count("“") or (text.count('"') % 2 == 1 and text[-1] == '"')


def points_elsewhere(sentence: str) -> bool:
    """Tell whether it refers to a figure, a table or another section, or is a question."""
    if sentence.endswith(("?", "？", "؟")) or _LETTERED.match(sentence):
        return True
    anywhere = not _ELSEWHERE_WORDS.isdisjoint(lowered_words(sentence))
    return (_ELSEWHERE.search if anywhere else _ELSEWHERE.match)(sentence.lower()) is not None
