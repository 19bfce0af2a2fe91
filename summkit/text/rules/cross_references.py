"""English sentences that send the reader to another part of the document."""

import re

from summkit.text.tokens import lowered_words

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
    r"(?:Fig\.|Figure|Table|Section|Appendix) (?:[A-Z]\d*|[IVX]+)\b(?![-'’])"
)
"""Only capitals tell "Table A" from "table a motion"."""
_ELSEWHERE_WORDS = frozenset(
    """above below earlier later aforementioned foregoing aspect aspects claim claims embodiment embodiments
    clause clauses section subsection chapter see refer""".split()
)
"""Without one of these, only the start need be looked at."""


def points_elsewhere(sentence: str) -> bool:
    """Tell whether it refers to a figure, a table or another section, or is a question."""
    if sentence.endswith(("?", "？", "؟")) or _LETTERED.match(sentence):
        return True
    anywhere = not _ELSEWHERE_WORDS.isdisjoint(lowered_words(sentence))
    return (_ELSEWHERE.search if anywhere else _ELSEWHERE.match)(sentence.lower()) is not None
