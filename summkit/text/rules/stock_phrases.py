"""Thanks, copyright notices and other stock phrases, which say nothing about a document's subject."""

import re

_STOCK = re.compile(
    r"""(?:
        (?:we|i|the\ authors?)\ (?:\w+\ ){0,4}(?:thanks?\ (?!you|god)|(?:grateful|indebted)\ to\b
            |acknowledges?\ .{0,60}(?:support|help|fund|assist|contribution))
      | this\ (?:work|research|study|project|material|invention)\ (?:(?!not\ )\w+\ ){1,4}
        (?:supported\ (?!by\ the\ (?:data|evidence))|funded|government\ support)
      | the\ authors?\ (?:declares?|ha(?:ve|s)\ no\ (?:con|comp|fin|rel))|acknowledge?ments?\ ?[.:]
      | (?:many\ )?thanks?(?:\ you)?(?:\ all|\ very\ much)?\ (?:for\ |to\ (?:all|every))
    ) | (?:
        (?:copyright\ )?(?:©|\(c\)\ ?\d{4})|copyright\ \d{4}|all\ rights\ reserved|page\ \d+(?:\ of\ \d+)?\Z
      | (?:subscribe|sign\ up)\ (?:now\ |here\ |today\ )?(?:to|for)\ (?:our|my|the)\ |click\ here|follow\ us\ on
      | share\ this\ (?:article|post|story|page)|(?:we|this\ (?:web)?site)\ uses?\ cookies|advertisement\W*\Z
      | scroll\ down\ for\ video|permission\ to\ make\ digital|sent\ from\ my\ |read\ more\ ?[:.]
      | this\ (?:work|article)\ is\ (?:licensed|distributed)\ under|this\ is\ an\ open[-\ ]+access\ article
      | (?:additional\ )?reporting\ by\ .*(?:editing|writing)\ by
      | subtitles\ by\ |produced\ by\ .*proofread|you\ are\ receiving\ this
      | permission\ is\ (?:hereby\ granted|granted\ to\ (?:copy|make))|a\ copy\ of\ the\ licen[cs]e
      | this\ (?:e-?mail|message)\b.{0,60}\b(?:confidential|intended\ (?:only|solely))
    )""",
    re.VERBOSE,
)


def is_stock_phrase(sentence: str) -> bool:
    return _STOCK.match(sentence[:120].lower()) is not None
